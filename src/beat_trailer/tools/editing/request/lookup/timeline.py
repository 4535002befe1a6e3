"""Picking a cut's items by number and by time, and measuring its parts."""

from collections.abc import Sequence
from typing import TypeVar

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.cut import Cut
from beat_trailer.tools.editing.grid import step_at
from beat_trailer.tools.editing.items import AnyItem
from beat_trailer.tools.editing.request.context import Declined
from beat_trailer.tools.editing.request.syntax.frames import Amount, Mention

Some = TypeVar("Some", bound=AnyItem)

PART_ACTS = {"start": ("opening",), "middle": ("set-up", "escalation"), "end": ("climax",)}


def seconds_of(amount: Amount, cut: Cut, at_frame: int = 0) -> float:
    """Beats and bars are as long as they are at this frame."""
    step = step_at(cut, at_frame)
    bar = sum(each.frames for each in cut.steps if each.bar == step.bar)
    frames = {"frames": 1, "beats": step.frames, "bars": bar}.get(amount.unit)
    return amount.value if frames is None else cut.rate.seconds(amount.value * frames)


def span_of(cut: Cut, items: Sequence[AnyItem]) -> Span:
    """The trailer time from the first to the last of them."""
    places = [cut.place_of(item) for item in items]
    first, end = min(each.at_frame for each in places), max(each.end_frame for each in places)
    return Span(start_s=cut.rate.seconds(first), end_s=cut.rate.seconds(end))


def lying_in(cut: Cut, items: Sequence[Some], span: Span) -> list[Some]:
    """Those whose middle is in the span."""
    spans = ((item, span_of(cut, [item])) for item in items)
    return [x for x, own in spans if span.start_s <= own.start_s + own.length_s / 2 < span.end_s]


def by_number(numbers: list[int], items: Sequence[Some], noun: str) -> list[Some]:
    if not items:
        raise Declined(f"There is no {noun} there yet.")
    for number in numbers:
        if not 1 <= abs(number) <= len(items):
            counted = f"{len(items)} {noun}{'s' * (len(items) != 1)}"
            raise InputError(f"The cut has {counted}, so there is no number {abs(number)}.")
    return [items[number - (number > 0)] for number in numbers]


def at_time(at_s: float, cut: Cut, items: Sequence[Some], noun: str) -> Some:
    """A whole second stands for all of that second, as a player shows it."""
    start, reach = at_s * cut.rate.fps, cut.rate.fps * (1 if at_s == int(at_s) else 0.15)

    def overlap(item: Some) -> float:
        lies = cut.place_of(item)
        return min(lies.end_frame, start + reach) - max(lies.at_frame, start)

    best = max(items, key=overlap, default=None)
    if best is None or overlap(best) <= (0 if noun == "clip" else -cut.rate.fps):
        raise InputError(f"The cut has no {noun} at {clock(at_s)}.")
    return best


def part_range(mention: Mention, cut: Cut) -> Span:
    """For the trailer, an act, a share or a span of time."""
    length_s = cut.length_s
    if mention.span:
        start_s, end_s = mention.span
        start_s, end_s = (length_s + start_s, length_s) if start_s < 0 else (start_s, end_s)
        if start_s >= length_s:
            raise InputError(
                f"The trailer lasts {length_s:g} s, and has nothing at {clock(start_s)}."
            )
        return Span(start_s=max(start_s, 0), end_s=min(end_s, length_s))
    if mention.share or mention.noun == "trailer":
        start, end = mention.share or (0, 1)
        return Span(start_s=start * length_s, end_s=end * length_s)
    names = PART_ACTS.get(mention.noun, (mention.noun,))
    spans = [span for name, span in acts_of(cut) if name in names]
    if not spans:
        raise Declined(f"The cut has no {mention.noun}.")
    return Span(start_s=spans[0].start_s, end_s=spans[-1].end_s)


def acts_of(cut: Cut) -> list[tuple[str, Span]]:
    edges_s = [*(cut.rate.seconds(act.at_frame) for act in cut.acts), cut.length_s]
    return [
        (act.name, Span(start_s=edges_s[index], end_s=edges_s[index + 1]))
        for index, act in enumerate(cut.acts)
    ]
