"""The one way to change a cut, and the one place that guards spoilers, locks and the length."""

from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from typing import Any

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Clip, Cue, Cut, FilmSound, Line
from beat_trailer.store.cut_file import first_fault
from beat_trailer.tools.editing.changes import listed
from beat_trailer.tools.editing.guard import hidden
from beat_trailer.tools.editing.items import (
    AnyItem,
    changed,
    find,
    find_as,
    name,
    named_ids,
    sentence,
    without,
)
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import (
    cards,
    cues,
    inserting,
    lines,
    outline,
    overlays,
    pace,
    picture,
    recutting,
    removing,
    retiming,
    rules,
    sound,
    speaker,
    transitions,
)
from beat_trailer.tools.editing.operations.mending import mended
from beat_trailer.tools.editing.operations.places import slates_under
from beat_trailer.tools.editing.operations.row import Row
from beat_trailer.tools.editing.operations.words import NoRoom
from beat_trailer.tools.editing.sound.following import with_cues_following

FOLLOW_NEIGHBOURS = {"opens_with", "transition_frames", "fade_out_frames", "reason"}
"""A lock does not hold these: a dissolve cannot outlast the clip before it."""
NEW_BEATS = (ops.SetLength, ops.SetMusicRange)
"""These move every item to new beats, so through them a lock only keeps an item in the cut."""
REFITTING = (*NEW_BEATS, ops.ReplaceMusic, ops.SetSound, ops.SetOutline)
"""A cue that one of these changes is still BEAT's own."""


class Locked(InputError):
    """An operation would change locked items."""

    def __init__(self, cut: Cut, items: Sequence[AnyItem]) -> None:
        names = listed([name(cut, item) for item in items])
        state = "is locked; unlock it" if len(items) == 1 else "are locked; unlock them"
        super().__init__(sentence(f"{names} {state} first"))
        self.ids = [item.id for item in items]


def apply(cut: Cut, operations: Sequence[ops.Operation], material: Material) -> Cut:
    """The cut after all of the operations, perhaps with gaps. Raises `InputError` if any one of
    them is refused.

    Cuts stay on the beat, the length stays exact, no locked item changes, and nothing that the
    rules hide comes in.
    """
    for op in operations:
        named = [find(cut, id_) for id_ in named_ids(op)]
        if (locked := [x for x in named if x.locked]) and not isinstance(op, ops.Lock | ops.Unlock):
            raise Locked(cut, locked[:1])
        try:
            after = _carried_out(cut, op, material)
        except NoRoom:
            _blame_locks(cut, op, material)
            raise
        _check_locks(cut, after, op)
        _check_hidden(cut, after, material)
        if fault := first_fault(after):
            raise InputError(f"That cannot be done, because {fault}.")
        cut = after
    return cut


def _carried_out(cut: Cut, op: ops.Operation, material: Material) -> Cut:
    after = HANDLERS[type(op)](cut, op, material)
    if not isinstance(op, REFITTING):
        after = cues.with_changed_cues_owned(cut, after)
    new_edit = isinstance(op, NEW_BEATS) and after.music_parts != cut.music_parts
    return with_cues_following(cut, mended(cut, after, material), material.facts.music, new_edit)


def _blame_locks(cut: Cut, op: ops.Operation, material: Material) -> None:
    """Raise `Locked` for the items that the operation would change, if only they had no locks."""
    locked = [item for item in cut.items() if item.locked]
    unlocked = cut
    for item in locked:
        unlocked = changed(unlocked, item, locked=False)
    if locked:
        with suppress(NoRoom):
            _check_locks(cut, _carried_out(unlocked, op, material), op, ignoring={"locked"})


def _check_locks(
    before: Cut, after: Cut, op: ops.Operation, ignoring: Set[str] = frozenset()
) -> None:
    """Raise `Locked` for the locked items that went or changed."""
    free = FOLLOW_NEIGHBOURS.union(ignoring)
    now = {item.id: item for item in after.items()}

    def kept(item: AnyItem) -> bool:
        if item.id not in now or isinstance(op, NEW_BEATS):
            return item.id in now
        return item.model_dump(exclude=free) == now[item.id].model_dump(exclude=free)

    broken = [item for item in before.items() if item.locked and not kept(item)]
    if broken and not isinstance(op, ops.Unlock):
        raise Locked(before, broken)


def _check_hidden(before: Cut, after: Cut, material: Material) -> None:
    """What was put in by hand may stay, but no operation adds to it."""
    facts = material.facts
    old, new = (
        facts.flags([*cut.sources(), *(effect.source for effect in cut.effects)])
        for cut in (before, after)
    )
    if (new & ~old & facts.flags(hidden(material, after.rules))).any():
        raise InputError("That would show or play a part of the film that is kept out.")


def _move(cut: Cut, op: ops.Move, material: Material) -> Cut:
    item = find(cut, op.id)
    if isinstance(item, Line):
        return lines.move_line(cut, item, op.to, material)
    if isinstance(item, Cue | FilmSound):
        return cues.move(cut, item, op.to)
    if isinstance(item, Clip):
        return picture.move(cut, item, op.to, material)
    if item.role != "tagline":
        raise _cannot(
            cut, item, "moved, since it rides the last hit; hold it to bring it up sooner"
        )
    if Row(cut, material).index(item) is None:
        return overlays.lay_over(cut, item, op.to, material)
    return picture.move(cut, item, op.to, material)


def _swap(cut: Cut, op: ops.Swap, material: Material) -> Cut:
    one, other = find(cut, op.id), find(cut, op.other)
    if one == other:
        raise _cannot(cut, one, "swapped with itself")
    if isinstance(one, Line) and isinstance(other, Line):
        return lines.swap_lines(cut, one, other, material)
    movable: list[Clip | Card] = [*cut.clips, *cut.taglines]
    pair, row = [item for item in movable if item in (one, other)], Row(cut, material)
    laid_over = [item for item in pair if isinstance(item, Card) and row.index(item) is None]
    if len(laid_over) == 2:
        return overlays.swap(cut, laid_over[0], laid_over[1], material)
    if len(pair) == 2 and not laid_over:
        return picture.swap(cut, pair[0], pair[1], material)
    raise _cannot(cut, one, f"swapped with {name(cut, other)}; move them one at a time")


def _resize(cut: Cut, op: ops.Trim | ops.Hold, material: Material) -> Cut:
    item, by_s = find(cut, op.id), op.by_s if isinstance(op, ops.Hold) else -op.by_s
    if isinstance(item, Line):
        raise _cannot(cut, item, "made shorter or longer, since it is played whole")
    if isinstance(item, Cue | FilmSound):
        return cues.resize(cut, item, by_s, op.edge, material)
    if cut.title and item in slates_under(cut, cut.title):
        item = cut.title
    if isinstance(item, Card) and Row(cut, material).index(item) is None:
        return overlays.resize(cut, item, by_s, op.edge, material)
    other = find_as(cut, op.other, Clip) if op.other else None
    if other == item:
        raise _cannot(cut, item, "given its own time")
    if other and op.edge and (other.at_frame < item.at_frame) != (op.edge == "start"):
        raise InputError(sentence(f"{name(cut, other)} is not on the side of that {op.edge}"))
    resize = picture.hold if isinstance(op, ops.Hold) else picture.trim
    after = resize(cut, item, op.by_s, op.edge, material, other)
    if other and not any(
        x.id == other.id and (other.frames - x.frames) * by_s > 0 for x in after.clips
    ):
        why = "is too short" if by_s > 0 else "has no more frames"
        raise InputError(
            sentence(f"{name(cut, other)} {why}, or words lie in the way; name another")
        )
    return after


def _remove(cut: Cut, op: ops.Remove, material: Material) -> Cut:
    item = find(cut, op.id)
    if isinstance(item, Clip):
        after = removing.remove_clip(cut, item, op.because, material)
        other = find_as(after, op.other, Clip) if op.other else None
        if joined := removing.without_gaps(after, material, other) if op.join or other else after:
            return joined
        raise _cannot(cut, item, "closed up, since the other clips cannot be held that long")
    if isinstance(item, Card):
        return cards.remove_card(cut, item)
    return lines.remove_line(cut, item) if isinstance(item, Line) else without(cut, item)


def _lock(cut: Cut, op: ops.Lock | ops.Unlock, material: Material) -> Cut:
    return changed(cut, find(cut, op.id), locked=isinstance(op, ops.Lock))


def _set_crop(cut: Cut, op: ops.SetCrop, material: Material) -> Cut:
    return changed(cut, find_as(cut, op.id, Clip), focus=op.centre)


def _cannot(cut: Cut, item: AnyItem, done: str) -> InputError:
    return InputError(sentence(f"{name(cut, item)} cannot be {done}"))


HANDLERS: dict[type, Callable[[Cut, Any, Material], Cut]] = {
    ops.Move: _move,
    ops.Swap: _swap,
    ops.Trim: _resize,
    ops.Hold: _resize,
    ops.Remove: _remove,
    ops.Lock: _lock,
    ops.Unlock: _lock,
    ops.SetCrop: _set_crop,
    ops.Slip: picture.slip,
    ops.Insert: inserting.insert,
    ops.Replace: inserting.replace_clip,
    ops.RemoveRange: removing.remove_range,
    ops.SetTransition: transitions.set_transition,
    ops.AddBlack: picture.add_black,
    ops.AddCard: cards.add_card,
    ops.SetCard: cards.set_card,
    ops.SetTitle: cards.set_title,
    ops.SetSlate: cards.set_slate,
    ops.SetTaglines: cards.set_taglines,
    ops.SetCardStyle: cards.set_card_style,
    ops.AddLine: lines.add_line,
    ops.ShowSpeaker: speaker.show_speaker,
    ops.FindLines: lines.find_lines,
    ops.NoDialogue: lines.no_dialogue,
    ops.SetLevel: cues.set_level,
    ops.StopMusic: cues.stop_music,
    ops.HearFilm: sound.hear_film,
    ops.AddCue: cues.add_cue,
    ops.SetSound: cues.set_sound,
    ops.SetMusicRange: retiming.set_music_range,
    ops.ReplaceMusic: cues.replace_music,
    ops.SetPace: pace.set_pace,
    ops.SetLength: retiming.set_length,
    ops.Refill: rules.refill,
    ops.SetPart: outline.set_part,
    ops.SetOutline: recutting.set_outline,
    ops.SetMood: rules.set_mood,
    ops.SetSubject: rules.set_subject,
    ops.KeepOut: rules.keep_out,
    ops.UseOnly: rules.use_only,
    ops.BanShot: removing.ban_shot,
    ops.SetSpoilerShare: rules.set_spoiler_share,
}
