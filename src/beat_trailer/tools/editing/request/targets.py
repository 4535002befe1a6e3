"""What a mention means in a cut: which items, or which range of the trailer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.cut import Card, Clip, Cue, Cut, FilmSound, Line
from beat_trailer.tools.editing.changes import listed, numbered
from beat_trailer.tools.editing.items import AnyItem, name
from beat_trailer.tools.editing.request import wording
from beat_trailer.tools.editing.request.context import Declined, Scope, Unread
from beat_trailer.tools.editing.request.frames import ACTS, CARDS, PRONOUNS, Mention
from beat_trailer.tools.editing.request.shots import clips_like

Some = TypeVar("Some", bound=AnyItem)

KINDS: dict[type, str] = {
    Clip: "clip",
    Card: "card",
    Line: "line",
    Cue: "stop",
    FilmSound: "effects",
}
PART_ACTS = {"start": ("opening",), "middle": ("set-up", "escalation"), "end": ("climax",)}


@dataclass
class Found:
    items: list[AnyItem]
    others: list[AnyItem] = field(default_factory=list)
    """What else a mention of one thing could mean, the likeliest first."""


def kind_of(mention: Mention | None, scope: Scope) -> str:
    """ "clip", "card", "line" or "stop" for items, "part" for a range, or else its own noun."""
    if mention is None:
        return ""
    if mention.ids:
        return KINDS[type(_by_ids(mention, scope.cut)[0])]
    if mention.noun in CARDS:
        return "card"
    if mention.noun in ("clip", "line", "stop") and not (mention.noun == "clip" and mention.words):
        return "part" if mention.noun == "clip" and mention.span else mention.noun
    if mention.is_part:
        return "part"
    if mention.noun not in ("", "clip"):
        return "line" if mention.noun == "dialogue" and mention.is_precise else mention.noun
    for kind, items in (
        (("card", scope.cut.cards), ("line", scope.cut.lines)) if scope.context else ()
    ):
        texts = [item.text for item in items]
        if mention.quote and wording.by_quote(mention.quote, texts):
            return kind
        if not mention.is_precise and any(wording.is_within(mention.words, text) for text in texts):
            return kind
    return "quote" if mention.quote else "clip"


def find(mention: Mention, scope: Scope, within: Span | None = None) -> Found:
    """Raises `Declined` if a description or words fit nothing, and `InputError` if a number does."""
    cut, kind = scope.cut, kind_of(mention, scope)

    def among(items: Sequence[Some]) -> list[Some]:
        return [item for item in items if within is None or _middle_in(cut, item, within)]

    if mention.ids:
        return Found(_by_ids(mention, cut))
    if kind == "part":
        span = range_of(mention, scope)
        return Found([clip for clip in cut.clips if _middle_in(cut, clip, span)])
    if mention.noun in ("title", "slate") and not mention.numbers:
        role = "title" if mention.noun == "title" else "slate"
        if not (cards := [card for card in cut.cards if card.role == role]):
            raise Declined(f"The cut has no {role}.")
        return Found(list(cards))
    if kind == "clip":
        return _clips(mention, scope, among(cut.clips))
    if kind == "card":
        return _worded(mention, cut, among(cut.cards if mention.quote else cut.taglines), "card")
    if kind == "line":
        return _worded(mention, cut, among(cut.lines), "line")
    if kind == "stop" and (cues := among([cue for cue in cut.cues if cue.kind == "stop"])):
        return Found(list(cues) if mention.plural else cues[-1:], list(cues[:-1]))
    if kind == "quote":
        raise Declined(f'No line or card of the cut has the words "{mention.quote}".')
    raise Unread


def range_of(mention: Mention, scope: Scope) -> Span:
    """The trailer time of a part, or from the first to the last of some items."""
    cut = scope.cut
    length_s, seconds = cut.length_s, cut.rate.seconds
    if mention.span:
        start_s, end_s = mention.span
        start_s, end_s = (length_s + start_s, length_s) if start_s < 0 else (start_s, end_s)
        if start_s >= length_s:
            raise InputError(
                f"The trailer lasts {length_s:g} s, and has nothing at {clock(start_s)}."
            )
        return Span(start_s=max(start_s, 0), end_s=min(end_s, length_s))
    if mention.share:
        return Span(start_s=mention.share[0] * length_s, end_s=mention.share[1] * length_s)
    if mention.noun == "trailer":
        return Span(start_s=0, end_s=length_s)
    if mention.noun in (*ACTS, *PART_ACTS):
        names = PART_ACTS.get(mention.noun, (mention.noun,))
        ends = [*(act.at_frame for act in cut.acts[1:]), cut.frames]
        acts = [
            (act.at_frame, end)
            for act, end in zip(cut.acts, ends, strict=False)
            if act.name in names
        ]
        if not acts:
            raise Declined(f"The cut has no {mention.noun}.")
        return Span(start_s=seconds(acts[0][0]), end_s=seconds(acts[-1][1]))
    if mention.noun == "act" and not mention.words:
        if not scope.topic or scope.topic.noun == "act":
            raise Unread
        if scope.topic.is_part:
            return range_of(scope.topic, scope)
        return range_of(
            Mention(noun=cut.act_at(cut.rate.frame(range_of(scope.topic, scope).start_s))), scope
        )
    if mention.times and not (mention.noun or mention.words):
        return Span(start_s=mention.times[0], end_s=mention.times[-1])
    described = Mention(words=mention.words, plural=True) if mention.noun == "act" else mention
    places = [cut.place_of(item) for item in find(described, scope).items]
    if not places:
        raise Unread
    return Span(
        start_s=seconds(min(p.at_frame for p in places)),
        end_s=seconds(max(p.end_frame for p in places)),
    )


def referent(mention: Mention, scope: Scope) -> Mention:
    """A pronoun as what it stands for, and any other mention as it is."""
    if mention.noun not in PRONOUNS:
        return mention
    if scope.lost:
        raise Unread
    if scope.topic:
        return scope.topic
    present = {item.id for item in scope.cut.items()}
    if ids := [id_ for id_ in scope.known.memory.focus if id_ in present]:
        return Mention(ids=ids, plural=len(ids) > 1)
    raise Declined("It is not clear what that refers to. Give a clip's number, or a line's words.")


def _by_ids(mention: Mention, cut: Cut) -> list[AnyItem]:
    if not (items := [item for item in cut.items() if item.id in mention.ids]):
        raise Unread
    return items


def _middle_in(cut: Cut, item: AnyItem, span: Span) -> bool:
    lies = cut.place_of(item)
    return span.start_s <= cut.rate.seconds(lies.at_frame + lies.frames / 2) < span.end_s


def _numbered(mention: Mention, items: Sequence[Some], noun: str) -> list[Some]:
    if not items:
        raise Declined(f"There is no {noun} there yet.")
    for number in mention.numbers:
        if not 1 <= abs(number) <= len(items):
            plural = "s" * (len(items) != 1)
            raise InputError(
                f"The cut has {len(items)} {noun}{plural}, so there is no number {abs(number)}."
            )
    return [items[number - (number > 0)] for number in mention.numbers]


def _at_time(at_s: float, cut: Cut, items: Sequence[Some], noun: str) -> Some:
    """A whole second stands for all of that second, as a player shows it."""
    start, reach = at_s * cut.rate.fps, cut.rate.fps * (1 if at_s == int(at_s) else 0.15)

    def overlap(item: Some) -> float:
        lies = cut.place_of(item)
        return min(lies.end_frame, start + reach) - max(lies.at_frame, start)

    best = max(items, key=overlap, default=None)
    if best is None or overlap(best) <= (0 if noun == "clip" else -cut.rate.fps):
        raise InputError(f"The cut has no {noun} at {clock(at_s)}.")
    return best


def _clips(mention: Mention, scope: Scope, clips: list[Clip]) -> Found:
    cut = scope.cut
    if mention.numbers and not (mention.words and mention.is_ordinal):
        return Found(list(_numbered(mention, clips if mention.is_ordinal else cut.clips, "clip")))
    if mention.times:
        return Found([_timed_clip(mention, at_s, scope) for at_s in mention.times])
    if not mention.words:
        if mention.plural:
            return Found(list(clips))
        if len(clips) == 1:
            return Found(list(clips))
        return find(referent(Mention(noun="it"), scope), scope)
    sure, perhaps = clips_like(scope, mention.words, clips)
    if mention.numbers:
        edge = _numbered(mention, clips, "clip")
        fits = all(clip in (*sure, *perhaps) for clip in edge) or not sure
        return Found(
            list(edge if fits else _numbered(mention, sorted(sure, key=clips.index), "such clip"))
        )
    if not sure:
        hint = f"; it might be {numbered(cut, perhaps[:3])}" if perhaps else ""
        raise Declined(f'No clip clearly shows "{mention.words}"{hint}. Give the clip\'s number.')
    if mention.plural:
        return Found(sorted(sure, key=clips.index))
    return Found(list(sure[:1]), [*sure[1:], *perhaps][:4])


def _timed_clip(mention: Mention, at_s: float, scope: Scope) -> Clip:
    cut = scope.cut
    if mention.of_film or at_s > cut.length_s:
        moment = Span(start_s=at_s - 0.5, end_s=at_s + 1)
        if clip := next((c for c in cut.clips if c.source(cut.rate).overlaps(moment)), None):
            return clip
        if not mention.of_film and not mention.noun:
            raise Unread
        raise InputError(
            f"The trailer lasts {cut.length_s:g} s, and no clip shows {clock(at_s)} of the film."
        )
    if mention.words:
        near = [
            c for c in cut.clips if _middle_in(cut, c, Span(start_s=at_s - 1.5, end_s=at_s + 2))
        ]
        sure, perhaps = clips_like(scope, mention.words, near)
        exact = _at_time(at_s, cut, cut.clips, "clip")
        return sure[0] if sure and exact not in (*sure, *perhaps) else exact
    return _at_time(at_s, cut, cut.clips, "clip")


def _worded(mention: Mention, cut: Cut, items: Sequence[Card] | Sequence[Line], noun: str) -> Found:
    things: list[Card | Line] = list(items)
    texts = [item.text for item in things]
    if mention.numbers:
        chosen = _numbered(mention, things, noun)
    elif mention.times:
        chosen = [_at_time(at_s, cut, things, noun) for at_s in mention.times]
    elif mention.quote:
        chosen = [things[index] for index in wording.by_quote(mention.quote, texts)[:1]]
    elif mention.words:
        chosen = [things[index] for index in wording.by_keywords(mention.words, texts, 0.34)]
    else:
        chosen = things
    if len(chosen) == 1 or (chosen and (mention.plural or mention.numbers or mention.times)):
        return Found(list(chosen), [item for item in things if item not in chosen])
    if not things:
        raise Declined(f"The cut has no {noun}s.")
    raise Declined(f"Which {noun}? The cut has {listed([name(cut, item) for item in things])}.")
