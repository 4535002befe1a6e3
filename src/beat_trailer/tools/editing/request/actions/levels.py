"""Clauses that make the music, the dialogue or the effects louder or quieter."""

import re

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import MOST_GAIN_DB
from beat_trailer.tools.editing.request.actions.items import meaning_of, targets
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup.places import take_range
from beat_trailer.tools.editing.request.lookup.shots import is_person
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of, range_of
from beat_trailer.tools.editing.request.syntax.frames import CUES, Clause, Mention

STEP_DB = 4.0
STEMS = ("music", "dialogue", "effects")
OF_LOUDNESS = re.compile(r"loud|quiet|audible|hear|volume|noisy|drown|make out")

LOUDSPEAKERS = ("phone", "laptop", "speaker", "headphone", "tv")


def read_level(clause: Clause, scope: Scope) -> Meaning | None:
    ducks = clause.does("duck") or clause.has("ducking") or _goes_on_about_ducking(clause, scope)
    if ducks and (clause.has("not", "no", "off") or clause.does("stop", "remove")):
        raise Declined('Speech needs some ducking to be heard; "duck less" makes it shallower.')
    stem, (sign, implied) = "music" if ducks else _stem(clause, scope), _sign(clause, ducks)
    if not (stem and sign) or clause.has("not"):
        return None
    of_level = clause.want("level", "size") or clause.does("raise", "lower") or clause.counts("db")
    placed = clause.want("time") or clause.find("to", "at", "before", "after")
    heard = stem == "cue" or clause.says("bump") or any(o.clause.want("level") for o in scope.done)
    turned = heard and clause.has("up", "down") and not placed
    if stem in ("line", "cue") and not (of_level or turned):
        return None
    by_db = sign * min(_decibels(clause) or STEP_DB * clause.degree, MOST_GAIN_DB)
    clause.take_nouns("sound")
    if stem == "cue":
        cues = targets(clause, scope)
        return meaning_of(
            cues, lambda xs: [ops.SetLevel(of="effects", by_db=by_db, id=x.id) for x in xs], implied
        )
    if stem == "music":
        return Meaning(_music(clause, scope, by_db, ducks), implied=implied)
    clause.take_nouns("music")
    if stem == "line" and len(lines := targets(clause, scope).items) < max(len(scope.cut.lines), 2):
        return Meaning(
            [ops.SetLevel(of="dialogue", by_db=by_db, id=x.id) for x in lines], implied=implied
        )
    during = _around(take_range(clause, scope, items=True))
    op = ops.SetLevel(of="effects" if stem == "effects" else "dialogue", by_db=by_db, during=during)
    return Meaning([op], implied=implied)


def _goes_on_about_ducking(clause: Clause, scope: Scope) -> bool:
    """As "ease off" does after "the music dips too much under the lines"."""
    complained = any(outcome.clause.has("ducking") for outcome in scope.done)
    return complained and all(mention.noun == "it" for mention in clause.mentions)


def _stem(clause: Clause, scope: Scope) -> str:
    """One of `STEMS`, "line", "cue", or nothing if the clause is about no sound."""
    subject, kind = clause.subject, kind_of(clause.subject, scope)
    if kind in (*STEMS, "line", "hit", "swell"):
        return "cue" if kind in CUES else kind
    unnamed = kind in ("", "trailer", "part", "it")
    if unnamed or kind in ("sound", "stop"):
        roles = ("", "of", "in", "for", *["over"] * (kind == "sound"))
        if other := clause.take(*roles, where=lambda m: m.noun in STEMS):
            return other.noun
    if kind == "sound":
        return "music"
    if not (clause.want("level") and OF_LOUDNESS.search(clause.text.lower())):
        return ""
    speaks = clause.has("actor") or bool(subject and is_person(subject.words))
    levelled = any(op.op == "set_level" for op in scope.memory.operations)
    if speaks or (clause.does("hear") and not levelled and (unnamed or kind == "clip")):
        return "dialogue"
    return "music" if unnamed else ""


def _sign(clause: Clause, ducks: bool) -> tuple[int, bool]:
    """1 for louder, -1 for quieter or 0, and whether that is only implied."""
    want = clause.want("level") or (
        clause.want("size") if clause.is_about("music", *CUES) else None
    )
    if ducks:
        eased = clause.has("less", "excess") or clause.says("too") or clause.does("limit", "lower")
        eased = eased or clause.tags.get("mood") == "gentle" or clause.says("softer", "lighter")
        complains = clause.has("excess", "enough") or clause.says("too")
        return (1 if eased else -1) * (complains or not clause.is_remark), clause.is_remark
    if clause.does("lower", "limit") or clause.has("down"):
        return -1, False
    if clause.does("raise") or clause.has("up") or clause.says("forward", "audible"):
        return 1, False
    if want:
        return want.sign, want.implied
    if clause.has("back") and clause.does("cut", "put", "move", "make"):
        return -1, False
    if clause.has("excess", "less"):
        return -1, clause.has("excess")
    if clause.typed_sign:
        return clause.typed_sign, False
    if clause.counts("db"):
        return -1 if clause.does("cut", "remove") else 1, False
    pushed = clause.does("move") and not (
        clause.want("time") or clause.find("to", "before", "after")
    )
    return int(clause.has("more") or pushed), False


def _decibels(clause: Clause) -> float:
    if amount := clause.take_amount("db"):
        return amount.value
    number = clause.take(
        "", "by", where=lambda m: len(m.numbers) == 1 and not (m.noun or m.is_ordinal)
    )
    return number.numbers[0] if number else 0


def _music(clause: Clause, scope: Scope, by_db: float, ducks: bool) -> list[ops.Operation]:
    """Under speech, it is the ducking that changes."""
    subject = clause.subject

    def is_speech(mention: Mention) -> bool:
        return kind_of(mention, scope) in ("line", "dialogue") and (ducks or mention is not subject)

    def is_speaker(mention: Mention) -> bool:
        spoken_of = mention.noun in ("it", "them") and mention.role == "over"
        return spoken_of or (
            mention is not subject and not mention.noun and is_person(mention.words)
        )

    under = next(filter(is_speech, clause.mentions), None)
    clause.take_all(where=lambda m: m is under or m.noun == "music")
    if (
        under
        and not under.is_general
        and under.noun != "dialogue"
        and not is_person(under.words.removesuffix("'s"))
    ):
        return [ops.SetLevel(of="ducking", by_db=by_db, id=x.id) for x in find(under, scope).items]
    if (
        ducks
        or under
        or clause.says("speak", "speaks", "talk", "talks")
        or clause.does("say")
        or clause.find("over", "", where=is_speaker)
    ):
        clause.take_all(where=lambda m: m.noun in ("it", "them") or m.is_description)
        return [
            ops.SetLevel(of="ducking", by_db=by_db, during=take_range(clause, scope, items=True))
        ]
    clause.take_all(where=lambda m: m.words.lower().startswith(LOUDSPEAKERS))
    over = clause.take("over", where=lambda m: m.is_description)
    during = range_of(over, scope) if over else take_range(clause, scope, items=True)
    if during is None and subject and subject.is_part:
        during = range_of(subject, scope)
    if during and not during.length_s:
        during = range_of(Mention(noun="clip", times=[during.start_s]), scope)
    if during is None and clause.find("before", "after"):
        raise Unread
    return [ops.SetLevel(of="music", by_db=by_db, during=during)]


def _around(span: Span | None) -> Span | None:
    """A single time stands for the second on each side of it."""
    if span is None or span.length_s:
        return span
    return Span(start_s=max(span.start_s - 1, 0), end_s=span.end_s + 1)
