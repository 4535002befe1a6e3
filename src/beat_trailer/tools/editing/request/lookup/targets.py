"""What a mention means in a cut: which items, or which range of the trailer."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.cut import Card, Clip, Cue, Cut, FilmSound, Line
from beat_trailer.tools.editing.changes import listed, numbered
from beat_trailer.tools.editing.items import AnyItem, name
from beat_trailer.tools.editing.request.context import Declined, Scope, Unread
from beat_trailer.tools.editing.request.lookup import wording
from beat_trailer.tools.editing.request.lookup.shots import clips_like, is_a_toss_up
from beat_trailer.tools.editing.request.lookup.timeline import (
    at_time,
    by_number,
    lying_in,
    part_range,
    span_of,
)
from beat_trailer.tools.editing.request.syntax.frames import CARDS, CUES, PRONOUNS, Mention

KINDS = {Clip: "clip", Card: "card", Line: "line", Cue: "stop", FilmSound: "effects"}
ITEM_KINDS = ("clip", "card", "line", *CUES)

LOOSE_EDGE = 1 / 3
"""The share of the trailer in which a clip is still "near the start", or the end."""


@dataclass
class Found:
    items: Sequence[AnyItem]
    others: Sequence[AnyItem] = field(default_factory=list)
    """What else a mention of one thing could mean, the likeliest first."""


def kind_of(mention: Mention | None, scope: Scope) -> str:
    """One of `ITEM_KINDS`, "part" for a range, "quote" for new words, or else its own noun."""
    if mention is None:
        return ""
    if mention.ids:
        item = _by_ids(mention, scope.cut)[0]
        return item.kind if isinstance(item, Cue) and item.is_sound else KINDS[type(item)]
    if mention.noun in CARDS:
        return "card"
    if mention.noun in ("line", "stop") or (mention.noun == "dialogue" and mention.is_precise):
        on_card = (
            mention.quote and scope.context and _kind_by_words(mention, scope, "line") == "card"
        )
        return "card" if on_card and mention.definite else mention.noun.replace("dialogue", "line")
    if mention.is_part:
        return "part"
    if scope.context and mention.is_description and _is_spoken(mention, scope):
        return "line"
    if mention.noun not in ("", "clip"):
        return mention.noun
    if scope.context and (kind := _kind_by_words(mention, scope)):
        return kind
    return "quote" if mention.quote else "clip"


def is_film_time(mention: Mention, scope: Scope) -> bool:
    """Whether its times are the film's: it says so, or the trailer is not that long."""
    latest = max(mention.span or mention.times or [0])
    beyond = scope.context is not None and latest > scope.cut.length_s
    return bool(mention.span or mention.times) and (mention.of_film or beyond)


def find(mention: Mention, scope: Scope, within: Span | None = None) -> Found:
    """Raises `Declined` if words or a description fit nothing, and `InputError` for a number."""
    mention = referent(mention, scope)
    cut, kind = scope.cut, kind_of(mention, scope)
    if mention.ids:
        return Found(_by_ids(mention, cut))
    if kind == "part":
        return Found(lying_in(cut, cut.clips, range_of(mention, scope)))
    if mention.noun in ("title", "slate") and not mention.numbers:
        if not (cards := [card for card in cut.cards if card.role == mention.noun]):
            raise Declined(f"The cut has no {mention.noun}.")
        return Found(cards)
    if kind == "quote":
        raise Declined(f'No line or card of the cut has the words "{mention.quote}".')
    worded = bool(mention.quote or mention.words or mention.times or mention.near)
    kin: dict[str, Sequence[AnyItem]] = {
        "clip": cut.clips,
        "card": cut.cards if worded and not mention.plural else cut.taglines,
        "line": cut.lines,
        **{noun: [cue for cue in cut.cues if cue.kind == noun] for noun in CUES},
    }
    if kind not in kin:
        raise Unread
    items = lying_in(cut, kin[kind], within) if within else kin[kind]
    return _near(mention, items, scope) if mention.near else _among(mention, items, scope)


def range_of(mention: Mention, scope: Scope) -> Span:
    """The trailer time of a part, or from the first to the last of some items."""
    mention, cut = referent(mention, scope), scope.cut
    if mention.noun == "act" and not mention.words:
        return _act_of_topic(scope)
    if mention.noun == "act":
        mention = Mention(words=mention.words, plural=True)
    elif mention.is_part or mention.noun == "trailer":
        return part_range(mention, cut)
    if mention.is_bare_time:
        return Span(start_s=mention.times[0], end_s=mention.times[-1])
    if not (items := find(mention, scope).items):
        raise Unread
    return span_of(cut, items)


def referent(mention: Mention, scope: Scope) -> Mention:
    """A pronoun as what it stands for, and any other mention as it is."""
    if mention.noun not in PRONOUNS or mention.words:
        return mention
    if scope.lost:
        raise Unread
    if meant := scope.topic or scope.focus:
        return meant
    raise Declined("It is not clear what that refers to. Give a clip's number, or a line's words.")


def _kind_by_words(mention: Mention, scope: Scope, first: str = "card") -> str:
    """ "card" or "line" if the mention has the words of one, as "the legend one" may."""
    kin: dict[str, Sequence[Card | Line]] = {"card": scope.cut.cards, "line": scope.cut.lines}
    for kind in sorted(kin, key=lambda kind: kind != first):
        texts = [item.text for item in kin[kind]]
        if mention.quote and wording.by_quote(mention.quote, texts):
            return kind
        loose = (
            mention.is_one and mention is not scope.topic and kind_of(scope.topic, scope) == kind
        )
        if loose and not mention.numbers and wording.by_keywords(mention.words, texts):
            return kind
        if mention.is_description and any(wording.is_within(mention.words, t) for t in texts):
            return kind
    return ""


def _is_spoken(mention: Mention, scope: Scope) -> bool:
    """As "she says she is lost" is, if a line of the cut has such words."""
    texts = [line.text for line in scope.cut.lines]
    return bool(wording.by_keywords(wording.what_is_said(mention.words), texts))


def _by_ids(mention: Mention, cut: Cut) -> list[AnyItem]:
    if not (items := [item for item in cut.items() if item.id in mention.ids]):
        raise Unread
    return items


def _act_of_topic(scope: Scope) -> Span:
    if not scope.topic or scope.topic.noun == "act":
        raise Unread
    cut, span = scope.cut, range_of(scope.topic, scope)
    act = Mention(noun=cut.act_at(cut.rate.frame(span.start_s)))
    return span if scope.topic.is_part else part_range(act, cut)


def _near(mention: Mention, items: Sequence[AnyItem], scope: Scope) -> Found:
    """For a mention with a place that says which one is meant."""
    near, plain, cut = mention.near, replace(mention, near=None), scope.cut
    assert near
    span, unnamed = range_of(near, scope), plain.is_general and not plain.plural
    if near.role in ("before", "after"):
        before = near.role == "before"
        side = Span(start_s=0, end_s=span.start_s) if before else _from(span.end_s, cut)
        items = lying_in(cut, items, side)
        nearest = items[::-1] if before else items
        if unnamed or plain.count or _is_next_door(plain, nearest[:1], scope):
            return Found(nearest[: plain.count or 1][:: -1 if before else 1])
    elif near.noun in ("start", "end") and not near.edge:
        edge_s = LOOSE_EDGE * cut.length_s
        ends = near.noun == "end"
        loose = _from(cut.length_s - edge_s, cut) if ends else Span(start_s=0, end_s=edge_s)
        items = lying_in(cut, items, loose if not plain.plural else span)
        if unnamed:
            return Found(items[-1:] if ends else items[:1])
    elif near.role == "over":
        items = [item for item in items if span_of(cut, [item]).overlaps(span)]
        if unnamed and items:
            return Found([max(items, key=lambda item: _shared_s(span_of(cut, [item]), span))])
    else:
        items = lying_in(cut, items, span)
    return _among(plain, items, scope)


def _from(start_s: float, cut: Cut) -> Span:
    return Span(start_s=start_s, end_s=cut.length_s)


def _shared_s(one: Span, other: Span) -> float:
    return min(one.end_s, other.end_s) - max(one.start_s, other.start_s)


def _is_next_door(mention: Mention, neighbour: Sequence[AnyItem], scope: Scope) -> bool:
    """Whether "the bridge before the title" can be the very clip before it."""
    clips = [item for item in neighbour if isinstance(item, Clip)]
    one = mention.is_description and not mention.plural
    return one and any(clips_like(scope, mention.words, clips))


def _among(mention: Mention, items: Sequence[AnyItem], scope: Scope) -> Found:
    cut, kind = scope.cut, kind_of(mention, scope)
    if kind == "clip":
        return _clips(mention, [item for item in items if isinstance(item, Clip)], scope)
    if not items:
        raise Declined(f"The cut has no {kind} there.")
    if kind in CUES and not (mention.numbers or mention.times):
        spoken_of = (m for o in scope.done for m in o.clause.mentions if m.noun == kind)
        if (
            items[1:]
            and not mention.plural
            and any(m.near or m.times for m in spoken_of if m is not mention)
        ):
            raise Declined(f"Which one? The cut has {listed([name(cut, x) for x in items])}.")
        return Found(items) if mention.plural else Found(items[-1:], items[:-1])
    texts = [getattr(item, "text", "") for item in items]
    chosen = items
    if mention.numbers:
        chosen = by_number(mention.numbers, items, kind)
    elif mention.times:
        chosen = [at_time(at_s, cut, items, kind) for at_s in mention.times]
    elif mention.quote:
        chosen = [items[index] for index in wording.by_quote(mention.quote, texts)[:1]]
    elif mention.words and (fits := wording.by_keywords(mention.words, texts, 0.2)):
        chosen = [items[index] for index in fits]
    elif mention.words and mention.count != len(items):
        chosen = []
    if len(chosen) == 1 or (chosen and (mention.plural or mention.numbers or mention.times)):
        return Found(chosen, [item for item in items if item not in chosen])
    raise Declined(f"Which {kind}? The cut has {listed([name(cut, item) for item in items])}.")


def _clips(mention: Mention, clips: list[Clip], scope: Scope) -> Found:
    cut = scope.cut
    if mention.numbers and not (mention.words and mention.is_ordinal):
        return Found(by_number(mention.numbers, clips if mention.is_ordinal else cut.clips, "clip"))
    if mention.times:
        return Found([_timed_clip(mention, at_s, scope) for at_s in mention.times])
    if not mention.words:
        if mention.plural or len(clips) == 1:
            return Found(clips)
        if (meant := referent(Mention(noun="it"), scope)).is_general:
            raise Unread
        return find(meant, scope)
    sure, perhaps = clips_like(scope, mention.words, clips)
    in_order = sorted(sure, key=clips.index)
    if mention.numbers:
        edge = by_number(mention.numbers, clips, "clip")
        fits = not sure or all(clip in (*sure, *perhaps) for clip in edge)
        return Found(edge if fits else by_number(mention.numbers, in_order, "such clip"))
    if len(perhaps) == 1 and not sure and mention.noun == "clip" and not mention.plural:
        return Found(perhaps)  # The user has said that there is such a shot.
    if not sure:
        hint = f"; it might be {numbered(cut, perhaps[:3])}" if perhaps else ""
        raise Declined(f'No clip clearly shows "{mention.words}"{hint}. Give the clip\'s number.')
    if not (mention.plural or mention.count) and is_a_toss_up(scope, mention.words, clips):
        either = numbered(cut, [*sure, *perhaps][:2])
        raise Declined(f'"{mention.words}" fits {either} equally. Give the clip\'s number.')
    if mention.count > 1:
        return Found(sorted([*sure, *perhaps][: mention.count], key=clips.index))
    return Found(in_order) if mention.plural else Found(sure[:1], [*sure[1:], *perhaps][:4])


def _timed_clip(mention: Mention, at_s: float, scope: Scope) -> Clip:
    cut = scope.cut
    if mention.of_film or at_s > cut.length_s:
        moment = Span(start_s=at_s - 0.5, end_s=at_s + 1)
        if clip := next((c for c in cut.clips if c.source(cut.rate).overlaps(moment)), None):
            return clip
        if not (mention.of_film or mention.noun):
            raise Unread
        raise InputError(
            f"The trailer lasts {cut.length_s:g} s, and no clip shows {clock(at_s)} of the film."
        )
    exact = at_time(at_s, cut, cut.clips, "clip")
    if not mention.words:
        return exact
    near = lying_in(cut, cut.clips, Span(start_s=at_s - 1.5, end_s=at_s + 2))
    sure, perhaps = clips_like(scope, mention.words, near)
    shown = Span(start_s=at_s, end_s=at_s + 1)
    then = [clip for clip in (*sure, *perhaps) if span_of(cut, [clip]).overlaps(shown)]
    return next(iter(then or sure), exact)
