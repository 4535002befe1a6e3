"""What one clause means: it finds the subject, and asks each kind of reader in turn."""

from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.request.cards import read_cards
from beat_trailer.tools.editing.request.context import Meaning, Scope, Unread
from beat_trailer.tools.editing.request.film import read_film
from beat_trailer.tools.editing.request.follow_ups import brought_back
from beat_trailer.tools.editing.request.frames import PRONOUNS, Clause, Mention
from beat_trailer.tools.editing.request.items import read_item
from beat_trailer.tools.editing.request.lines import read_lines
from beat_trailer.tools.editing.request.picture import read_picture, read_transition
from beat_trailer.tools.editing.request.places import ITEM_KINDS
from beat_trailer.tools.editing.request.sound import read_sound
from beat_trailer.tools.editing.request.targets import kind_of, referent
from beat_trailer.tools.editing.request.whole import is_length, read_subjects, read_whole

STATED = (ops.SetTitle, ops.SetCard, ops.Swap, ops.SetSpoilerShare, ops.KeepOut)
"""A statement can order these, as "the film is called Tide" does."""
MOST_STRAY_WORDS = 3
ABOUT_ONE_ITEM = (
    ops.Trim,
    ops.Hold,
    ops.Insert,
    ops.AddCard,
    ops.StopMusic,
    ops.AddLine,
    ops.Replace,
    ops.Move,
)
"""After these, "make it shorter" is about the item. After any other it is about the trailer."""


def read_clause(clause: Clause, scope: Scope) -> Meaning | None:
    """None for a clause that asks for nothing. Raises `Declined` for one that is not carried out."""
    if not (
        clause.mentions
        or clause.verbs
        or clause.wants
        or clause.amounts
        or clause.tags
        or clause.has("out", "dull", "dislike", "up", "down")
    ):
        return None
    if clause.has("opens with verb"):
        raise Unread
    clause.subject = _subject(clause, scope)
    meaning = _meaning(clause, scope)
    if meaning and meaning.operations:
        _check_accounted_for(clause, scope)
        stated = all(isinstance(op, STATED) for op in meaning.operations)
        meaning.implied |= clause.is_remark and not stated
    return meaning


def _meaning(clause: Clause, scope: Scope) -> Meaning | None:
    readers = (read_film, brought_back, read_lines, read_cards, read_sound, read_transition)
    for reader in readers:
        if meaning := reader(clause, scope):
            return meaning
    subject, kind = clause.subject, kind_of(clause.subject, scope)
    if is_length(subject, clause) and not (scope.topic and scope.topic.is_precise):
        return read_whole(clause, scope)
    if kind in ("clip", "it") and (
        meaning := read_picture(clause, scope) or read_subjects(clause, scope)
    ):
        return meaning
    many = (
        subject is not None
        and kind == "clip"
        and (subject.plural or len(subject.numbers) > 2)
        and not subject.words
    )
    if many and (
        clause.want("pace")
        or "mood" in clause.tags
        or (subject and not subject.is_precise and not clause.does("lock", "unlock"))
    ):
        return read_whole(clause, scope)
    if kind in ITEM_KINDS:
        return read_item(clause, scope)
    if kind == "trailer" and clause.does("lock", "unlock") and scope.context:
        locks = clause.does("lock")
        items = scope.cut.clips if locks else [item for item in scope.cut.items() if item.locked]
        return Meaning([(ops.Lock if locks else ops.Unlock)(id=item.id) for item in items])
    return (
        read_whole(clause, scope)
        if kind in ("", "trailer", "part", "pace", "mood", "rest")
        else None
    )


def own_subject(clause: Clause) -> Mention | None:
    """The first mention with no preposition, or failing that the first that one could belong to."""
    bare = [m for m in clause.mentions if not m.role and m.noun != "there"]
    things = [m for m in bare if m.noun not in (*PRONOUNS, "trailer", "film") or m.is_precise]
    if (
        things
        and clause.has("unknown opening")
        and things[0] is clause.mentions[0]
        and not things[0].noun
        and things[1:]
        and not things[1].listed
        and not things[1].quote
    ):
        things = things[1:] if clause.verbs or things[1].is_precise else things
    pronoun = next((m for m in bare if m.noun in PRONOUNS), None)
    if (
        clause.does("say")
        and things[1:]
        and things[0].is_description
        and clause.has("wish")
        and not things[1].quote
    ):
        things = things[1:]
    if (
        pronoun
        and things
        and bare.index(pronoun) < bare.index(things[0])
        and things[0].is_description
        and not things[0].definite
        and clause.wants
    ):
        things = []
    first = next(iter(things), None) or pronoun or next(iter(bare), None)
    others = [
        m
        for m in clause.mentions
        if m.role in ("off", "from", "in", "for", "over", "of", "at", "to") and m is not first
    ]
    pointed = [m for m in others if m.noun in ("clip", "card", "title", "line", "it") or m.numbers]
    if first is None or (
        first.noun in ("trailer", "it")
        and clause.does("lock", "slip", "trim", "hold") | clause.has("same")
        and pointed
    ):
        parts = [
            m
            for m in others
            if m.role in ("off", "from") and (m.is_part or m.times or m.is_description)
        ]
        parts += [m for m in clause.mentions if m.role == "without"]
        return next(iter(pointed or parts), first)
    return first


def _subject(clause: Clause, scope: Scope) -> Mention | None:
    subject = own_subject(clause)
    if subject:
        subject.used = True
        if edge := clause.take(
            "",
            "as",
            where=lambda m: (
                m.numbers in ([1], [-1]) and m.follows in ("be", "role") and not m.words
            ),
        ):
            clause.flags.add("first" if edge.numbers == [1] else "last")
        subject = _made_precise(subject, clause)
    if subject and subject.is_ordinal and not subject.noun and not subject.words and scope.topic:
        if scope.lost or not (
            scope.topic_was_ordinal or kind_of(scope.topic, scope) in ("card", "line")
        ):
            raise Unread
        subject.noun = {"card": "card", "line": "line"}.get(kind_of(scope.topic, scope), "")
    pointing = (
        subject is not None
        and subject.noun in ("clip", "card", "line")
        and subject.definite
        and not (subject.is_precise or subject.words)
        and not clause.find("before", "after", "in", "between")
    )
    if pointing and scope.lost:
        raise Unread
    if (
        pointing
        and subject
        and scope.topic
        and (
            kind_of(scope.topic, scope) == subject.noun or (scope.topic.is_part and subject.plural)
        )
    ):
        return scope.topic
    if (
        pointing
        and subject
        and subject.noun != "clip"
        and not scope.topic
        and scope.context
        and clause.text.lower().count("th")
        and (focus := _focus(scope))
        and kind_of(focus, scope) == subject.noun
        and (
            " that " in f" {clause.text.lower()} "
            or "those" in clause.text.lower()
            or not subject.plural
        )
    ):
        return focus
    if subject and subject.noun not in PRONOUNS:
        return subject
    return _inherited(clause, scope, subject)


def _made_precise(subject: Mention, clause: Clause) -> Mention:
    """ "her face, number 4" and "the two of them in clip 6" are the clip."""
    if (
        subject.is_precise
        or subject.noun not in ("", "clip", "them")
        or clause.does("replace", "swap", "use", "put", "add", "show")
        and clause.find("in", "at", "for")
    ):
        return subject
    if (
        clause.does("remove", "cut")
        and not subject.noun
        and not clause.amounts
        and clause.find("in", "from", "of", where=lambda m: m.numbers)
    ):
        raise Unread
    number = clause.take(
        "",
        "in",
        "of",
        where=lambda m: (
            m.numbers
            and not m.is_ordinal
            and m.numbers[0] > 0
            and not m.listed
            and m.noun in ("", "clip")
            and not (m.follows == "be")
        ),
    )
    if (
        number is None
        and subject.words
        and not clause.does("move", "put", "add", "open", "close")
        and not clause.find("before", "after", "between")
    ):
        timed = clause.take("at", where=lambda m: m.times and not m.noun and not m.of_film)
        subject.times = timed.times if timed else []
    return number or subject


def _focus(scope: Scope) -> Mention | None:
    present = {item.id for item in scope.cut.items()} if scope.context else set()
    ids = [id_ for id_ in scope.known.memory.focus if id_ in present] if present else []
    return Mention(ids=ids, plural=len(ids) > 1) if ids else None


def _inherited(clause: Clause, scope: Scope, pronoun: Mention | None) -> Mention | None:
    """What a clause with a pronoun or no subject is about. None stands for the whole trailer."""
    long = any(a.unit == "seconds" and a.value >= 10 and a.role != "by" for a in clause.amounts)
    topic_kind = kind_of(scope.topic, scope)
    feel = (
        "mood" in clause.tags
        and not (clause.want("light") and topic_kind == "clip")
        and not ("style" in clause.tags and topic_kind in ("card", "lettering"))
    )
    general = long or clause.does("rename") or (feel and topic_kind != "part")
    if (
        clause.want("pace")
        and not clause.want("length")
        and topic_kind not in ("part", "clip", "card")
    ):
        general = True
    if pronoun is None and clause.joint != "." and (clause.want("pace") or feel) and scope.acted:
        general = True
    if scope.lost and not (long or clause.does("rename")):
        raise Unread
    if general or (scope.topic and scope.topic.is_description and scope.ruled):
        return None
    if (
        scope.topic
        and pronoun is None
        and scope.acted
        and clause.has("wish")
        and not clause.verbs
        and not clause.wants
        and not clause.amounts
    ):
        return None
    if scope.topic:
        return scope.topic
    if not scope.context:
        return None
    memory, focus = scope.known.memory, _focus(scope)
    if memory.shots_s and pronoun and clause.does("put", "add", "use", "open", "close"):
        return pronoun
    if (
        pronoun
        and pronoun.noun == "it"
        and clause.joint == "."
        and clause.sentence
        and not scope.acted
        and scope.remarked
        and clause.amounts
    ):
        raise Unread
    lengthwise = (
        clause.want("length")
        or clause.amounts
        or "factor" in clause.tags
        or clause.does("trim", "tighten")
        or clause.want("pace")
    )
    after_one = not memory.operations or any(
        isinstance(op, ABOUT_ONE_ITEM) for op in memory.operations
    )
    resized = any(isinstance(op, ops.Trim | ops.Hold) for op in memory.operations)
    if lengthwise and not (
        focus
        and after_one
        and (pronoun or resized or clause.amounts)
        and not clause.does("tighten")
    ):
        return None
    level = next((op for op in memory.operations if isinstance(op, ops.SetLevel)), None)
    if level and (clause.want("level") or clause.has("up", "down")) and not level.id:
        return Mention(noun=level.of.replace("ducking", "music"))
    if focus:
        return focus
    asks_of_item = clause.does(
        "remove", "move", "lock", "unlock", "swap", "replace", "slip", "cut"
    ) and not clause.find(where=lambda m: m.is_part)
    if pronoun and asks_of_item and not clause.has("all"):
        return referent(pronoun, scope)
    return Mention(noun="trailer") if clause.has("all") and clause.does("lock", "unlock") else None


def _check_accounted_for(clause: Clause, scope: Scope) -> None:
    """Whatever is exact in a clause must have played a part, or it may have been misread."""
    left = [
        m for m in clause.mentions if not m.used and m is not clause.subject and m.role != "not"
    ]
    exact = [
        m
        for m in left
        if m.is_precise
        or m.noun in ("card", "title", "line", "music", "dialogue", "effects", "sound")
        or (m.is_part and m.noun != "act")
        or m.role in ("except", "before", "after", "between", "until")
    ]
    stray = sum(len(m.words.split()) for m in left if m.role not in ("for", "over", "as"))
    if (
        clause.has("unknown verb")
        and not clause.is_remark
        and not (
            clause.subject
            and clause.subject.is_precise
            and clause.verbs
            and clause.verbs[0] not in ("make", "put", "use")
        )
        and not clause.has("speaker")
    ):
        raise Unread
    if exact or stray > MOST_STRAY_WORDS or any(not amount.used for amount in clause.amounts):
        raise Unread
    if (
        clause.has("unknown opening")
        and not clause.verbs
        and not clause.has("be")
        and clause.mentions[0] in left
        and not clause.wants
    ):
        raise Unread
