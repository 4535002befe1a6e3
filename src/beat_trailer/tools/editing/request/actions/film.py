"""Clauses about which parts of the film may be used, and about its spoilers."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.request.actions.items import wants_removal
from beat_trailer.tools.editing.request.context import Meaning, Scope
from beat_trailer.tools.editing.request.syntax.frames import Clause, Mention

FILM_END_S = 86_400.0
"""Stands for the end of the film, whose length a request does not know."""
CAUTIOUS_SHARE = 0.35
"""For "no spoilers", which asks for more than is hidden anyway."""
UNSPECIFIC = ("film", "clip", "end", "start")
KEEP_TO = ("stick to", "keep to", "stay within", "stay in", "limit", "restrict")


def read_film(clause: Clause, scope: Scope) -> Meaning | None:
    if clause.names("music") or (scope.topic and scope.topic.noun == "music"):
        return None
    return _limit(clause) or _spoilers(clause, scope) or _ranges(clause, scope)


def _hiding(share: float, scope: Scope) -> Meaning:
    """A request to hide something never shows more than before."""
    now = scope.cut.rules.spoiler_share if scope.context else 0
    if share > now:
        return Meaning([ops.SetSpoilerShare(share=round(min(share, 0.95), 3))])
    return Meaning(replies=[f'The last {now:.0%} of the story stays hidden; see "spoiler limit".'])


def _limit(clause: Clause) -> Meaning | None:
    if not (clause.is_about("limit") or clause.take_nouns("limit")):
        return None
    if (percent := clause.take_amount("percent")) and percent.value < 100:
        return Meaning([ops.SetSpoilerShare(share=percent.value / 100)])
    lifted = wants_removal(clause) and not clause.has("not")
    return Meaning([ops.SetSpoilerShare(share=0)]) if lifted else None


def _spoilers(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    named = clause.is_about("spoilers")
    ending = clause.is_about("end", "climax", "film") and not (subject and subject.is_precise)
    allowed = clause.has("allowed", "praise") and not clause.has("not", "no")
    if allowed and (named or (ending and clause.does("hide"))):
        return Meaning([ops.SetSpoilerShare(share=0)])
    if named and (
        wants_removal(clause) or clause.has("no", "excess", "less") or clause.says("free")
    ):
        return _hiding(CAUTIOUS_SHARE, scope)
    if clause.does("hide") and (ending or clause.has("excess")):
        meaning = _hiding(CAUTIOUS_SHARE, scope)
        meaning.implied = clause.is_remark
        return meaning
    unshown = clause.has("not", "no") or clause.says("leave out") or clause.does("avoid")
    of_film = subject is not None and subject.of_film
    if ending and wants_removal(clause) and (of_film or (unshown and clause.is_about("end"))):
        return _hiding(CAUTIOUS_SHARE, scope)
    whole = clause.is_about("film") and (clause.has("all") or clause.says("whole", "entire"))
    if whole and clause.does("use") and not clause.has("not") and len(clause.mentions) == 1:
        return Meaning([ops.UseOnly(film=[])])
    return None


def _ranges(clause: Clause, scope: Scope) -> Meaning | None:
    ranges = [mention for mention in clause.mentions if _is_range(mention)]
    ranges = ranges or [subject for subject in [clause.subject] if subject and _is_range(subject)]
    out = wants_removal(clause) or (clause.has("no") and not (clause.has("be") or clause.is_remark))
    out = out or (clause.has("not") and clause.has("wish") and clause.does("put"))
    limits = clause.has("only", "just") and clause.does("use", "keep", "cut", "show")
    only = not (out or clause.has("not")) and (limits or clause.says(*KEEP_TO))
    if not (ranges and (only or out) and _are_of_film(ranges, only, clause, scope)):
        return None
    clause.take_all(where=lambda m: m in ranges or (m.noun in UNSPECIFIC and not m.numbers))
    exact = [mention for mention in ranges if mention.span or mention.times]
    if not exact:
        return _share(ranges[0], only, scope)
    spans = [_span(mention, scope) for mention in exact]
    if [mention.role for mention in exact] == ["after", "before"] and spans[0].overlaps(spans[1]):
        spans = [Span(start_s=spans[0].start_s, end_s=spans[1].end_s)]
    return Meaning(
        [ops.UseOnly(film=spans)] if only else [ops.KeepOut(film=each) for each in spans]
    )


def _is_range(mention: Mention) -> bool:
    opens = mention.role in ("before", "after", "from", "until")
    halfway = mention.noun == "middle" and mention.role in ("before", "after")
    return bool(mention.span or mention.share or (mention.times and opens) or halfway)


def _are_of_film(ranges: list[Mention], only: bool, clause: Clause, scope: Scope) -> bool:
    """And not of the trailer, as in "no snow after 0:30" and "cut from 0:10 to 0:15"."""
    length_s = scope.cut.length_s if scope.context and not scope.cut.mostly_gaps else 0
    beyond = max(max(m.span or m.times or [0]) for m in ranges) > length_s
    marked = any(mention.of_film for mention in clause.mentions) or clause.names("film")
    subject = clause.subject
    if subject and subject not in ranges:
        other = subject.is_precise or subject.noun not in (
            "",
            "clip",
            "film",
            "it",
            "act",
            "trailer",
        )
        if other or (subject.words and not (marked or beyond)):
            return False
    sourced = only or clause.does("use", "avoid") or clause.has("no") or clause.says("footage")
    return (beyond or marked or sourced) and not any(mention.of_trailer for mention in ranges)


def _share(mention: Mention, only: bool, scope: Scope) -> Meaning:
    start, end = mention.share or (0.5, 0.5)
    start, end = {"after": (end, 1), "before": (0, start)}.get(mention.role, (start, end))
    if (end == 1) != only:
        return _hiding(1 - end if only else 1 - start, scope)
    facts = scope.material.facts
    end_s = facts.rate.seconds(facts.credits_frame) * (start if only else end)
    return Meaning([ops.KeepOut(film=Span(start_s=0, end_s=end_s))])


def _span(mention: Mention, scope: Scope) -> Span:
    start_s, end_s = mention.span or (mention.times[0], mention.times[0])
    if start_s < 0:
        start_s, end_s = max(scope.material.facts.length_s + start_s, 0), FILM_END_S
    if mention.role == "after" or (mention.role == "from" and not mention.span):
        return Span(start_s=end_s, end_s=FILM_END_S)
    if mention.role in ("before", "until"):
        return Span(start_s=0, end_s=start_s)
    return Span(start_s=start_s, end_s=end_s)
