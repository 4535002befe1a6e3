"""Clauses that ask for something back that an earlier request took out."""

from collections.abc import Sequence
from typing import TypeVar

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Clip, Cut, Line
from beat_trailer.tools.editing.request.actions.lines import put_back
from beat_trailer.tools.editing.request.context import Meaning, Scope
from beat_trailer.tools.editing.request.lookup import wording
from beat_trailer.tools.editing.request.lookup.moments import moment_in
from beat_trailer.tools.editing.request.lookup.shots import clips_like
from beat_trailer.tools.editing.request.lookup.targets import kind_of
from beat_trailer.tools.editing.request.syntax.frames import Clause, Mention

Worded = TypeVar("Worded", Line, Card)


def read_return(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    back = clause.has("back") and (clause.does("put", "add") or clause.has("wish"))
    if not (subject and scope.context and (back or clause.does("restore"))):
        return None
    if clause.find("to", "before", "after") or clause.amounts or clause.has("not"):
        return None
    operations = _words(subject, scope) or _footage(subject, scope)
    return Meaning(operations) if operations else None


def _words(subject: Mention, scope: Scope) -> list[ops.Operation]:
    memory, cut, kind = scope.memory, scope.cut, kind_of(subject, scope)
    said = subject.quote or subject.words
    if subject.noun == "title":
        titles = [card for card in memory.gone_cards if card.role == "title"]
        return [ops.SetTitle(text=card.text) for card in titles[:1]]
    quoted = kind == "quote" or any(wording.is_within(said, x.text) for x in memory.gone_lines)
    if (kind == "line" or quoted) and (lines := _by_words(said, memory.gone_lines, cut.lines)):
        return [put_back(line, scope) for line in lines[: None if subject.plural else 1]]
    cards = _by_words(said, memory.gone_cards, cut.cards) if kind in ("card", "quote") else []
    return [
        ops.AddCard(text=card.text, to=_where_it_was(card, cut))
        for card in cards[: None if subject.plural else 1]
    ]


def _by_words(said: str, gone: Sequence[Worded], present: Sequence[Worded]) -> list[Worded]:
    absent = [item for item in gone if item.text not in [each.text for each in present]]
    found = (
        wording.by_keywords(said, [item.text for item in absent]) if said else range(len(absent))
    )
    return [absent[index] for index in found]


def _footage(subject: Mention, scope: Scope) -> list[ops.Operation]:
    """A rule that keeps it out is lifted too. Numbers are those before the last change."""
    cut, previous, gone = scope.cut, scope.known.previous, scope.memory.gone_clips
    if kind_of(subject, scope) != "clip" or not (subject.words or subject.numbers):
        return []
    if subject.numbers and previous:
        numbered = enumerate(previous.clips, 1)
        clips = [clip for number, clip in numbered if number in subject.numbers and clip in gone]
    else:
        clips = clips_like(scope, subject.words, gone)[0][: None if subject.plural else 1]
    lifted = [
        ops.SetSubject(phrase=rule.phrase, stance="any")
        for rule in cut.rules.subjects
        if rule.stance != "more" and wording.by_keywords(rule.phrase, [subject.words])
    ]
    return [*lifted, *(_returned(clip, cut) for clip in clips)]


def _returned(clip: Clip, cut: Cut) -> ops.Operation:
    film_s = moment_in(clip.source_frame, clip, cut)
    for holder in cut.clips:
        if holder.at_frame == clip.at_frame and holder.reason == "chosen" and not holder.locked:
            return ops.Replace(id=holder.id, film_s=film_s)
    return ops.Insert(
        film_s=film_s, to=_where_it_was(clip, cut), seconds=cut.rate.seconds(clip.frames)
    )


def _where_it_was(item: Clip | Card, cut: Cut) -> ops.Place:
    return ops.Place(where="at", at_s=min(cut.rate.seconds(item.at_frame), cut.length_s))
