"""Where a clause puts something, and for which part of the trailer it speaks."""

from dataclasses import replace

from beat_trailer.messages.base import Span
from beat_trailer.messages.operations import Place
from beat_trailer.tools.editing.request.context import Scope, Unread
from beat_trailer.tools.editing.request.lookup.targets import (
    ITEM_KINDS,
    find,
    is_film_time,
    kind_of,
    range_of,
    referent,
)
from beat_trailer.tools.editing.request.lookup.timeline import lying_in, seconds_of
from beat_trailer.tools.editing.request.syntax.frames import (
    LENGTHS,
    PRONOUNS,
    Clause,
    Mention,
    Test,
)

POSITIONS = ("at", "to", "in", "over", "as", "for")
START, END = Place(where="start"), Place(where="end")


def take_place(clause: Clause, scope: Scope, kind: str) -> Place | None:
    """The most exact place that the clause gives for a "clip", "card", "new card" or "line"."""
    place = _beside(clause, scope, kind) or _position(clause, scope, kind) or _edge(clause, scope)
    if place:
        # In "back in the set-up, after 6", the act only says the same less exactly.
        clause.take_all(*POSITIONS, where=lambda m: m.is_part and not m.span)
    return place


def take_range(clause: Clause, scope: Scope, items: bool = False) -> Span | None:
    """The part of the trailer that the clause is limited to. With `items`, a clip can be one."""

    def bounds(mention: Mention) -> bool:
        kind = kind_of(mention, scope)
        named = kind in ITEM_KINDS and (not mention.is_description or (items and mention.definite))
        return mention is not clause.subject and (named or kind in ("part", "there"))

    def is_whole(mention: Mention) -> bool:
        return mention.is_part or (bounds(mention) and (items or len(mention.numbers) > 1))

    if both := clause.take_all("between", where=bounds):
        spans = [range_of(each, scope) for each in both]
        if len(both[0].numbers) > 2 or both[0].span:
            return spans[0]
        if len(both[0].numbers) == 2:
            spans = [range_of(Mention(numbers=[number]), scope) for number in both[0].numbers]
        return _span(spans[0].end_s, spans[-1].start_s)
    if span := _open_range(clause, scope, bounds):
        clause.take("at", "in", where=lambda m: m.is_part)
        return span
    roles = ("in", "at", "for", "over", "from", "of", "off")
    parts = clause.take_all(*roles, where=lambda m: m is not clause.subject and is_whole(m))
    if not parts and scope.topic and clause.take_nouns("there"):
        parts = [_there(scope)]
    spans = [range_of(each, scope) for each in parts]
    return _span(min(s.start_s for s in spans), max(s.end_s for s in spans), 0) if spans else None


def _open_range(clause: Clause, scope: Scope, bounds: Test) -> Span | None:
    """As in "after clip 3", "until the title" and "from the first card to the second"."""

    def starts(mention: Mention) -> bool:
        one = not mention.is_part and len(mention.numbers) < 2
        return bool(bounds(mention)) and (mention.role == "after" or one or bool(clause.find("to")))

    first = clause.take("after", "from", where=starts)
    last = clause.take("before", "until", *["to"] * bool(first), where=bounds)
    if not (first or last):
        return None
    start_s, end_s = 0.0, scope.cut.length_s
    if first:
        span = range_of(first, scope)
        start_s = span.end_s if first.role == "after" else span.start_s
    if last:
        span = range_of(last, scope)
        end_s = span.end_s if last.role == "to" else span.start_s
    return _span(start_s, end_s)


def _span(start_s: float, end_s: float, least_s: float = 0.01) -> Span:
    if end_s - start_s < least_s:
        raise Unread
    return Span(start_s=start_s, end_s=end_s)


def _beside(clause: Clause, scope: Scope, kind: str) -> Place | None:
    def is_place(mention: Mention) -> bool:
        named = kind_of(mention, scope) in (*ITEM_KINDS, "part", "quote", *PRONOUNS)
        return mention is not clause.subject and (named or _is_everything(mention))

    if both := clause.take_all("between", where=is_place):
        return _next_to(both[0], scope, after=True, item=0)
    clause.take_all("not", where=lambda m: m.noun in PRONOUNS)
    anchors = clause.take_all("after", "before", where=is_place)
    if not anchors:
        return None
    anchor = min(anchors, key=lambda m: (not m.is_precise, m.role != "after"))
    after = anchor.role == "after"
    if _is_everything(anchor):
        return END if after else START
    if anchor.noun == "title" and not after and kind == "clip" and clause.has("last"):
        return END
    place = _next_to(anchor, scope, after, item=-1 if after else 0)
    offset = next((a for a in clause.amounts if not (a.role or a.used)), None)
    if kind != "line" or not (place.id and offset):
        return place
    offset.used, span, offset_s = True, range_of(anchor, scope), seconds_of(offset, scope.cut)
    return Place(
        where="at", at_s=span.end_s + offset_s if after else max(span.start_s - offset_s, 0)
    )


def _is_everything(mention: Mention) -> bool:
    """As in "before everything else" and "before any picture"."""
    any_clip = mention.noun == "clip" and mention.is_general and not mention.definite
    return any_clip or mention.noun in ("trailer", "rest")


def _next_to(anchor: Mention, scope: Scope, after: bool, item: int) -> Place:
    anchor, cut = referent(anchor, scope), scope.cut
    if anchor.noun == "end" or (anchor.noun == "title" and not cut.title):
        return Place(where="after", id=cut.title.id) if after and cut.title else END
    if anchor.is_part or anchor.is_bare_time:
        span = range_of(anchor, scope)
        return Place(where="at", at_s=span.end_s if after else span.start_s)
    return Place(where="after" if after else "before", id=find(anchor, scope).items[item].id)


def _position(clause: Clause, scope: Scope, kind: str) -> Place | None:
    def is_named(mention: Mention) -> bool:
        return mention is not clause.subject and not is_film_time(mention, scope)

    named = [m for m in clause.mentions if not m.used and m.role in POSITIONS and is_named(m)]
    for mention in sorted(named, key=lambda m: not m.is_precise):
        if place := _at(mention, clause, scope, kind):
            mention.used = True
            return place
    if (
        kind != "clip"
        and scope.topic
        and clause.subject is not scope.topic
        and clause.take_nouns("there")
    ):
        return _at(replace(referent(_there(scope), scope), role="over"), clause, scope, kind)
    seconds = next((a for a in clause.amounts if a.role == "to" and a.unit in LENGTHS), None)
    if seconds and clause.does("move", "delay"):
        seconds.used = True
        return Place(where="at", at_s=seconds_of(seconds, scope.cut))
    return None


def _at(mention: Mention, clause: Clause, scope: Scope, kind: str) -> Place | None:
    cut, role = scope.cut, mention.role
    if mention.noun == "end" or (mention.numbers == [-1] and role in ("as", "for", "to")):
        last = max(cut.cards, key=lambda card: (card.end_frame, card.role != "slate"), default=None)
        return (
            Place(where="after", id=last.id) if kind == "new card" and last and cut.title else END
        )
    if mention.is_part:
        return _in_part(mention, clause, scope, kind)
    if mention.is_bare_time and role != "for":
        return Place(where="at", at_s=mention.times[0])
    if mention.numbers == [1] and role in ("as", "for", "to"):
        return START
    over = kind != "clip" and (role == "over" or (role in ("in", "at") and mention.definite))
    exact = mention.is_precise and not (
        mention.times or mention.quote or (role, kind) == ("for", "clip")
    )
    if not (over or exact) or (mention.noun in PRONOUNS and not (scope.topic or scope.focus)):
        return None
    if mention.noun == "title" and over and kind != "line":
        return _next_to(mention, scope, after=True, item=-1)
    if kind_of(referent(mention, scope), scope) not in ("clip", "card"):
        return None
    return Place(where="at", at_s=range_of(mention, scope).start_s)


def _in_part(part: Mention, clause: Clause, scope: Scope, kind: str) -> Place:
    cut, span = scope.cut, range_of(part, scope)
    edge = part.edge or ("start" if clause.has("first") or clause.does("open") else "")
    edge = edge or ("end" if clause.has("last") or clause.does("close") else "")
    inside = part.noun == "opening" and part.role in ("in", "over") and kind == "clip"
    if part.noun in ("start", "opening") and edge != "end" and not inside:
        return START
    if edge == "end" and (clips := lying_in(cut, cut.clips, span)):
        return Place(where="after", id=clips[-1].id)
    middle = not edge and part.noun and part.role in ("in", "to", "at")
    return Place(where="at", at_s=span.start_s + span.length_s / 2 * bool(middle))


def _edge(clause: Clause, scope: Scope) -> Place | None:
    """A place that a single word gives, as "first", "next" and "open on" do."""
    if clause.has("next") and (scope.topic or scope.focus):
        return _next_to(Mention(noun="it"), scope, after=True, item=-1)
    first = clause.has("first") or clause.does("open")
    first = first or (clause.does("start") and clause.names("there"))
    last = clause.has("last") or clause.does("close")
    if not (first or last):
        return None
    if part := clause.take("", "of", where=lambda m: m.is_part and m is not clause.subject):
        return _in_part(part, clause, scope, "clip")
    return START if first else END


def _there(scope: Scope) -> Mention:
    """The time or the part that the request last named, or else what it was last about."""
    said = [mention for outcome in scope.done for mention in outcome.clause.mentions]
    places = [m for m in said if m.is_bare_time or (m.is_part and m.noun != "act")]
    return places[-1] if places else Mention(noun="it")
