"""A clip, card, gap or stretch of black in the picture's row, and how readily it gives way."""

import math
from dataclasses import dataclass, replace
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints
from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Card, Clip, Cut, Gap, Line, Placed
from beat_trailer.tools.editing.grid import jitter, shortest_clip
from beat_trailer.tools.editing.length import reading_s
from beat_trailer.tools.editing.material import Facts
from beat_trailer.tools.editing.operations.footage import talks

SCRAP_S = 0.7
"""A clip shorter than this looks like a mistake, unless the pace around it is as fast."""
SHORTEST_TITLE_S = 2.0
MOST_CLOSING_BLACK_S = 1.5
"""More black than this at the end looks as if the trailer had broken off."""
ENDLESS = 10**7

Keeps = Literal["time", "start", "middle", "end"]


class Give(NamedTuple):
    """What each kind of change costs. The layout makes the changes that cost least in all."""

    move: float = 0.25
    drift: float = 0.0
    """For each second that it starts from where it wants to."""
    resize: float = 1.0
    """For a length that differs from the wanted one by more than `jitter`."""
    stretch: float = 0.8
    """For each octave between its length and the wanted one, and for that squared."""
    miss: float = 0.0
    """For each second between its length and the wanted one."""
    grow: float = 0.0
    """For lasting longer than it did."""
    scrap: float = 3.0
    """For being resized to less than `SCRAP_S`."""
    drop: float = 14.0


CHOSEN = Give()
IN_SYNC = Give(move=1, resize=4, drop=30)
REQUESTED = Give(resize=5, stretch=2, drop=60)
FIRST_IMAGE = Give(resize=2, scrap=10, drop=1000)
LAST_IMAGE = FIRST_IMAGE._replace(resize=6)
CARD = Give(move=0.6, resize=7, stretch=3, drop=inf)
TITLE = Give(move=25, resize=2, drop=inf)
BLACK = Give(resize=8, scrap=0, drop=60)
GAP = Give(move=0, resize=0.01, stretch=0, drop=0.02)
ONE_CLIP_GAP = Give(move=0.1, resize=0.5, stretch=0.4, drop=6)
FIRM = Give(move=inf, resize=inf, drop=inf)
PLACED = Give(move=0, resize=8, stretch=4, drop=inf)
"""What an operation puts somewhere."""
MEASURED = Give(move=0, resize=0, stretch=0, miss=60, scrap=0, drop=inf)
"""What an operation gives a length."""


class Tie(NamedTuple):
    """A line that goes where its entry goes."""

    line: Line
    in_sync: bool


@dataclass(frozen=True)
class Entry:
    item: Clip | Card | Gap | Placed
    """As it lay before. A plain `Placed` is black."""
    at_frame: int
    """Where it wants to start, as `frames` is how long it wants to be."""
    frames: int
    give: Give
    least: int = 1
    most: int = ENDLESS
    keeps: Keeps = "time"
    """Which of a clip's film frames stay when its length changes. With "time", an edge that does
    not move keeps its frame."""
    ties: tuple[Tie, ...] = ()
    talks: bool = False
    """Whether a mouth moves in it with no voice, so that no line may lie over it."""
    joins_next: bool = False
    """Whether no new clip may come between it and the next entry."""

    @property
    def id(self) -> str | None:
        return self.item.id if isinstance(self.item, Clip | Card) else None

    @property
    def is_picture(self) -> bool:
        return isinstance(self.item, Clip | Gap)

    def as_requested(self) -> "Entry":
        return replace(self, item=self.item.model_copy(update={"reason": "request"}))

    def change_cost(self, first: Ints, end: Ints, rate: Rate) -> Floats:
        """What lying from `first` to `end` costs, by `give`. Infinite outside its bounds."""
        give, frames = self.give, np.maximum(end - first, 1)
        missed = np.abs(frames - self.frames)
        resized = missed > (0 if give.resize == inf else jitter(rate, self.frames))
        octaves = np.abs(np.log2(frames / self.frames))
        cost = give.stretch * (octaves + octaves**2) + give.miss * missed / rate.fps
        cost += give.drift * np.abs(first - self.at_frame) / rate.fps
        cost[first != self.at_frame] += give.move
        cost[resized] += give.resize
        cost[frames > self.item.frames] += give.grow
        cost[resized & (frames < SCRAP_S * rate.fps)] += give.scrap
        cost[(frames < self.least) | (frames > self.most)] = inf
        return cost

    def source(self, first: Ints, end: Ints, room: range) -> Ints:
        """The film frame that a clip starts on if it lies here, using only the frames of `room`."""
        clip = self.item
        assert isinstance(clip, Clip)
        needed = np.ceil((end - first) * clip.speed - 1e-6).astype(int)
        spare = clip.source_end - clip.source_frame - needed
        skipped = {
            "start": 0,
            "middle": spare // 2,
            "end": spare,
            "time": np.where(end == clip.end_frame, spare, 0),
        }[self.keeps]
        return np.maximum(np.minimum(clip.source_frame + skipped, room.stop - needed), room.start)

    def line_start(self, tie: Tie, first: Ints, end: Ints, room: range, rate: Rate) -> Ints:
        """The frame that a tied line starts on if the entry lies here."""
        start = first + tie.line.placed(rate).at_frame - self.item.at_frame
        if tie.in_sync and isinstance(self.item, Clip):
            return start + self.item.source_frame - self.source(first, end, room)
        return start


def entries_of(cut: Cut, facts: Facts) -> list[Entry]:
    """The cut's picture from its first frame to its last, with each entry wanting to stay."""
    found = _clip_entries(cut, facts)
    for gap in cut.gaps:
        give, least = ONE_CLIP_GAP if gap.one_clip else GAP, shortest_clip(cut.rate)
        found.append(Entry(gap, gap.at_frame, gap.frames, give, min(least, gap.frames)))
    for card in sorted(cut.cards, key=lambda card: card.role != "title"):
        if not any(card.overlaps(entry.item) for entry in found):
            found.append(card_entry(card, cut.rate))

    row, done = [], 0
    for entry in sorted(found, key=lambda entry: entry.at_frame):
        if done < entry.at_frame:
            row.append(_black_entry(cut, done, entry.at_frame))
        row.append(entry)
        done = entry.item.end_frame
    if done < cut.frames:
        row.append(_black_entry(cut, done, cut.frames))
    return row


def card_entry(card: Card, rate: Rate) -> Entry:
    """A card on black, which gets no shorter than it takes to read."""
    least_s, give = SHORTEST_TITLE_S, TITLE
    if card.role == "tagline":
        least_s, give = reading_s(card.text), CARD
    least = min(math.ceil(least_s * rate.fps), card.frames)
    return Entry(card, card.at_frame, card.frames, FIRM if card.locked else give, least)


def _clip_entries(cut: Cut, facts: Facts) -> list[Entry]:
    """A line is tied to one of the clips that it is in sync with: a locked one if there is any."""
    found, untied = [], list(cut.lines)
    spoken = [line.placed(cut.rate) for line in cut.lines]
    for clip in sorted(cut.clips, key=lambda clip: not clip.locked):
        heard = any(clip.overlaps(lies) for lies in spoken)
        lines = [line for line in untied if heard and cut.in_sync(clip, line)]
        untied = [line for line in untied if line not in lines]
        entry = Entry(
            clip,
            clip.at_frame,
            clip.frames,
            _give_of(cut, clip, in_sync=bool(lines)),
            least=min(shortest_clip(cut.rate), clip.frames),
            ties=tuple(Tie(line, in_sync=True) for line in lines),
            talks=not heard and talks(facts, clip),
        )
        found.append(entry)
    return found


def _give_of(cut: Cut, clip: Clip, in_sync: bool) -> Give:
    """For each kind of change, the highest cost among the things that the clip is."""
    applies = {
        CHOSEN: True,
        IN_SYNC: in_sync,
        REQUESTED: clip.reason == "request",
        FIRST_IMAGE: clip.id == cut.clips[0].id,
        LAST_IMAGE: clip.id == cut.clips[-1].id,
        FIRM: clip.locked,
    }
    gives = [give for give, holds in applies.items() if holds]
    return Give(*(max(costs) for costs in zip(*gives, strict=True)))


def _black_entry(cut: Cut, first: int, end: int) -> Entry:
    """Black never grows. What a shortened title left after it is free for the taking."""
    frames = end - first
    left_over = end == cut.frames and any(card.end_frame == first for card in cut.cards)
    give = GAP._replace(scrap=0) if left_over else BLACK
    most = frames + jitter(cut.rate, frames)
    return Entry(Placed(at_frame=first, frames=frames), first, frames, give, most=most)
