"""What one clause means: it finds the subject, and asks each kind of reader in turn."""

from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.request.actions.card_text import read_card_text
from beat_trailer.tools.editing.request.actions.effects import read_effects
from beat_trailer.tools.editing.request.actions.film import read_film
from beat_trailer.tools.editing.request.actions.footage import read_footage
from beat_trailer.tools.editing.request.actions.items import read_lock, read_removal, read_swap
from beat_trailer.tools.editing.request.actions.leftovers import check_accounted_for
from beat_trailer.tools.editing.request.actions.lengths import is_length, read_resize
from beat_trailer.tools.editing.request.actions.lettering import read_lettering
from beat_trailer.tools.editing.request.actions.levels import read_level
from beat_trailer.tools.editing.request.actions.lines import read_lines
from beat_trailer.tools.editing.request.actions.moves import read_move
from beat_trailer.tools.editing.request.actions.music import read_music
from beat_trailer.tools.editing.request.actions.returns import read_return
from beat_trailer.tools.editing.request.actions.subjects import read_subjects
from beat_trailer.tools.editing.request.actions.transitions import read_transition
from beat_trailer.tools.editing.request.actions.whole import read_whole
from beat_trailer.tools.editing.request.context import Meaning, Scope, Unread
from beat_trailer.tools.editing.request.discourse import subject_of
from beat_trailer.tools.editing.request.lookup.targets import ITEM_KINDS, kind_of
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, SOUNDS, Clause, Mention

BY_MATTER = (
    *(read_film, read_return, read_lines, read_card_text, read_lettering),
    *(read_music, read_effects, read_level, read_transition),
)
"""Each knows its own clauses, whatever their subject, and returns None for any other."""
OF_ITEMS = (read_swap, read_resize, read_removal, read_move, read_lock)
STATED = (ops.SetTitle, ops.SetCard, ops.Swap, ops.SetSpoilerShare, ops.KeepOut)
"""A statement can order these, as "the film is called Tide" does."""
COMPLAINTS = ("dislike", "dull", "lack", "excess", "enough", "against mood", "allowed", "no")


def read_clause(clause: Clause, scope: Scope) -> Meaning | None:
    """None for a clause that asks for nothing. Raises `Declined` for one that is not done."""
    if clause.has("opens with verb"):
        raise Unread
    if not _says_anything(clause):
        return None
    clause.subject = subject_of(clause, scope)
    if clause.says("lift") and clause.is_about(*SOUNDS) and not clause.has("out", "off"):
        clause.verbs = ["raise"]  # A clip that is lifted goes, but a sound comes up.
    meaning = _meaning(clause, scope)
    if meaning and meaning.operations:
        check_accounted_for(clause, meaning, scope)
        stated = all(isinstance(op, STATED) for op in meaning.operations)
        meaning.implied |= clause.is_remark and not stated
    return meaning


def _says_anything(clause: Clause) -> bool:
    """Of a remark: only if it finds fault, gives words or a length, or has a verb that orders."""
    if clause.is_remark:
        seen_or_heard = clause.does_only("show", "hear") and not clause.says("cant", "cannot")
        orders = clause.verbs and not seen_or_heard
        gives = clause.amounts or any(mention.quote for mention in clause.mentions)
        return bool(
            orders or gives or clause.wants or clause.has(*COMPLAINTS) or clause.names("spoilers")
        )
    terse = clause.has("out", "up", "down", "different", "another")
    return bool(
        terse or clause.mentions or clause.verbs or clause.wants or clause.amounts or clause.tags
    )


def _meaning(clause: Clause, scope: Scope) -> Meaning | None:
    for reader in BY_MATTER:
        if meaning := reader(clause, scope):
            return meaning
    subject, kind = clause.subject, kind_of(clause.subject, scope)
    if is_length(subject, clause) and not (scope.topic and scope.topic.is_precise):
        return read_whole(clause, scope)
    of_film = subject is not None and subject.of_film and clause.does("add")
    if (of_film or kind in ("clip", "it", "runner_up")) and (
        meaning := read_footage(clause, scope) or read_subjects(clause, scope)
    ):
        return meaning
    if subject and kind in ITEM_KINDS and not _is_a_stretch(subject, kind, clause):
        return next(filter(None, (reader(clause, scope) for reader in OF_ITEMS)), None)
    whole = kind in ("", "trailer", "part", "pace", "mood", "rest", "clip")
    return read_whole(clause, scope) if whole else None


def _is_a_stretch(subject: Mention, kind: str, clause: Clause) -> bool:
    """Whether clips stand for the trailer or a part of it, as in "the shots are too fast"."""
    if kind != "clip" or subject.words or not (subject.plural or len(subject.numbers) > 2):
        return False
    if clause.want("pace") or "mood" in clause.tags:
        return True
    one_by_one = clause.does("lock", "unlock") or clause.is_measured or subject.near
    ranged = clause.does("remove", "cut") and clause.find(*BESIDE, "from")
    return not (subject.is_precise or one_by_one or ranged)
