"""Clauses about which parts of the film may be used, and about its spoilers."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.request.context import Meaning, Scope
from beat_trailer.tools.editing.request.frames import Clause, Mention
from beat_trailer.tools.editing.request.items import wants_removal

FILM_END_S = 86_400.0
"""Stands for the end of the film, whose length a request does not know."""
CAUTIOUS_SHARE = 0.35
"""For "no spoilers", which asks for more than is hidden anyway."""


def read_film(clause: Clause, scope: Scope) -> Meaning | None:
    if (
        clause.names("music")
        or (scope.topic and scope.topic.noun == "music")
        or (clause.subject and clause.subject.noun == "music")
    ):
        return None
    return _limit(clause) or _spoilers(clause, scope) or _ranges(clause, scope)


def _hiding(share: float, scope: Scope) -> Meaning:
    """A request to hide something never shows more than before."""
    now = scope.cut.rules.spoiler_share if scope.context else 0
    if share <= now:
        return Meaning(
            replies=[
                f'The last {now:.0%} of the story stays hidden; "spoiler limit 10%" would change that.'
            ]
        )
    return Meaning([ops.SetSpoilerShare(share=round(min(share, 0.95), 3))])


def _limit(clause: Clause) -> Meaning | None:
    if not clause.take(where=lambda m: m.noun == "limit") and not (
        clause.subject and clause.subject.noun == "limit"
    ):
        return None
    if (percent := clause.take_amount("percent")) and percent.value < 100:
        return Meaning([ops.SetSpoilerShare(share=percent.value / 100)])
    return (
        Meaning([ops.SetSpoilerShare(share=0)])
        if wants_removal(clause) and not clause.has("not")
        else None
    )


def _spoilers(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    named = subject is not None and subject.noun == "spoilers"
    ending = (
        subject is not None and subject.noun in ("end", "climax", "film") and not subject.is_precise
    )
    if named and clause.has("allowed", "praise") and not clause.has("not", "no"):
        return Meaning([ops.SetSpoilerShare(share=0)])
    if named and (
        wants_removal(clause) or clause.has("no", "excess", "less") or "free" in clause.text.lower()
    ):
        return _hiding(CAUTIOUS_SHARE, scope)
    if clause.does("hide") and (ending or clause.has("excess")):
        if clause.has("allowed") and not clause.has("not"):
            return Meaning([ops.SetSpoilerShare(share=0)])
        meaning = _hiding(CAUTIOUS_SHARE, scope)
        meaning.implied = not clause.has("not", "wish") and "gives" in clause.text.lower()
        return meaning
    left_out = clause.has("not", "no") or "leave out" in clause.text.lower() or clause.does("avoid")
    if (
        subject
        and ending
        and (subject.noun == "end" or subject.of_film)
        and subject.noun != "film"
        and wants_removal(clause)
        and (left_out or subject.of_film)
    ):
        return _hiding(CAUTIOUS_SHARE, scope)
    if (
        subject
        and subject.noun == "film"
        and clause.has("all")
        and clause.does("use")
        and not clause.has("not")
        and not clause.find(where=lambda m: m.is_precise)
    ):
        return Meaning([ops.UseOnly(film=[])])
    return None


def _ranges(clause: Clause, scope: Scope) -> Meaning | None:
    def is_range(mention: Mention) -> bool:
        return bool(
            mention.span
            or mention.share
            or (mention.times and mention.role in ("before", "after", "from", "until"))
            or (mention.noun == "middle" and mention.role in ("before", "after"))
        )

    ranges = [m for m in clause.mentions if is_range(m)] or [
        m for m in [clause.subject] if m and is_range(m)
    ]
    only = not clause.has("not", "no") and (
        clause.has("only", "just")
        and not wants_removal(clause)
        and clause.does("use", "keep", "cut", "show")
        or any(
            words in clause.text.lower()
            for words in ("stick to", "keep to", "stay within", "stay in", "limit", "restrict")
        )
    )
    out = wants_removal(clause) or clause.has("no") and not clause.has("be")
    subject = clause.subject
    marked = ranges and (ranges[0].of_film or clause.names("film"))
    if (
        not ranges
        or not (only or out)
        or (
            subject
            and subject not in ranges
            and (
                (subject.words and not marked)
                or subject.is_precise
                or subject.noun not in ("", "clip", "film", "it", "act", "trailer")
            )
        )
    ):
        return None
    length_s = scope.cut.length_s if scope.context and not scope.cut.mostly_gaps else 0
    latest = max(max(m.span or m.times or [0]) for m in ranges)
    said = any(m.of_film for m in ranges) or clause.names("film") or latest > length_s
    if (
        not (
            said
            or only
            or clause.does("use", "avoid")
            or clause.has("no")
            or "footage" in clause.text.lower()
        )
        or "of the trailer" in clause.text.lower()
    ):
        return None
    for mention in clause.mentions:
        mention.used |= (
            mention in ranges or mention is subject or mention.noun in ("film", "clip", "end")
        )
    first = ranges[0]
    if first.share or first.noun == "middle":
        start, end = first.share or (0.5, 0.5)
        start, end = (
            (end, 1)
            if first.role == "after"
            else (0, start)
            if first.role == "before"
            else (start, end)
        )
        if (end == 1) != only:
            return _hiding(1 - end if only else 1 - start, scope)
        story_s = scope.material.facts.rate.seconds(scope.material.facts.credits_frame)
        return Meaning(
            [ops.KeepOut(film=Span(start_s=0, end_s=story_s * (start if only else end)))]
        )
    spans = [_span(mention, scope) for mention in ranges]
    if (
        len(ranges) == 2
        and [m.role for m in ranges] == ["after", "before"]
        and spans[0].overlaps(spans[1])
    ):
        spans = [Span(start_s=spans[0].start_s, end_s=spans[1].end_s)]
    return Meaning(
        [ops.UseOnly(film=spans)] if only else [ops.KeepOut(film=span) for span in spans]
    )


def _span(mention: Mention, scope: Scope) -> Span:
    start_s, end_s = mention.span or (mention.times[0], mention.times[0])
    if start_s < 0:
        start_s, end_s = max(scope.material.facts.length_s + start_s, 0), FILM_END_S
    if mention.role == "after" or (mention.role == "from" and not mention.span):
        return Span(start_s=end_s, end_s=FILM_END_S)
    return (
        Span(start_s=0, end_s=start_s)
        if mention.role in ("before", "until")
        else Span(start_s=start_s, end_s=end_s)
    )
