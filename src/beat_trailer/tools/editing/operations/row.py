"""The picture as a row of entries that an operation rearranges, and then settles on the beats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Card, Clip, Cut, Gap, Line
from beat_trailer.messages.operations import Place
from beat_trailer.progress import note
from beat_trailer.tools.editing.items import AnyItem, with_ids
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import entries as gives
from beat_trailer.tools.editing.operations.entries import MOST_CLOSING_BLACK_S, Entry, entries_of
from beat_trailer.tools.editing.operations.footage import Need, rooms
from beat_trailer.tools.editing.operations.layout import lay_out
from beat_trailer.tools.editing.operations.places import (
    closing_cards,
    frame_of,
    neighbour,
    over_picture,
    slates_under,
)
from beat_trailer.tools.editing.operations.slots import (
    EntrySlot,
    Filler,
    FillerSlot,
    Grid,
    Obstacle,
)
from beat_trailer.tools.editing.operations.words import (
    NoRoom,
    Words,
    line_at,
    overlapping,
    settle_words,
)

NEW_CLIPS = Filler(price=12, longest_s=12, scrap=3)
ANOTHER_LAST_IMAGE = 40.0
"""The price of a new clip that ends the trailer because the last image cannot."""
CROWDING_COST = 6.0
"""For words that land where others lie, which must then move."""
BYSTANDER = 40.0
"""The further cost of resizing an entry, when another was named to take up the time."""
FARTHEST_NUDGE_S = 3.0
ON_TIME = 10.0
"""The drift of an entry that was put at a time."""


class Row:
    """Change `entries`, then call `settle`. Every word of the cut is an entry, is tied to one, or
    is floating."""

    def __init__(self, cut: Cut, material: Material) -> None:
        self.cut, self.material = cut, material
        self.entries = entries_of(cut, material.facts)
        self._as_found = list(self.entries)
        carried = {entry.id for entry in self.entries}
        carried |= {tie.line.id for entry in self.entries for tie in entry.ties}
        if cut.title and cut.title.id in carried:
            carried |= {slate.id for slate in slates_under(cut, cut.title)}
        self.floating: list[Words] = [each for each in cut.words if each.id not in carried]
        """Words that keep their time whatever the picture does, unless they are crowded out."""
        self.reserved = {each.id for each in cut.words if each.locked}
        """The ids of the floating and tied words that must not move."""
        self.reserved |= {card.id for card in closing_cards(cut)}
        self.new_clips: Filler | None = NEW_CLIPS
        self.by_stress: Mapping[str, float] = {}
        """What a cut costs on each kind of beat. By default all are alike, so that little moves."""
        self.may_end_early: bool | None = None
        """Whether the last image or the title may end before the music has died away. With None,
        the last image may if nothing else works."""

    def index(self, item: AnyItem) -> int | None:
        """Of the item's own entry, if it has one."""
        return next((n for n, entry in enumerate(self.entries) if entry.id == item.id), None)

    def index_of(self, item: Clip | Card) -> int:
        """Of a clip, or of a card that is on black."""
        return [entry.id for entry in self.entries].index(item.id)

    def index_at(self, frame: int) -> int:
        """Of the entry that lay at this frame, or else of the last that began before it."""
        return max((n for n, e in enumerate(self.entries) if e.item.at_frame <= frame), default=0)

    @property
    def ending(self) -> int:
        """The index of the title on black, or else of whatever follows the last image."""
        for index, entry in enumerate(self.entries):
            if isinstance(entry.item, Card) and entry.item.role != "tagline":
                return index
        return max((n for n, entry in enumerate(self.entries) if entry.is_picture), default=-1) + 1

    def update(self, index: int, **fields: Any) -> None:
        self.entries[index] = replace(self.entries[index], **fields)

    def balance(self, other: Clip | None, frames: int) -> None:
        """Have this clip, if one is given, grow or shrink by these frames before any other does."""
        if other:
            for index, entry in enumerate(self.entries):
                if entry.give.miss == 0:
                    resize = entry.give.resize + BYSTANDER
                    self.update(index, give=entry.give._replace(resize=resize))
            entry = self.entries[index := self.index_of(other)]
            give = gives.MEASURED._replace(miss=gives.MEASURED.miss / 2)
            self.update(index, frames=max(entry.frames + frames, entry.least), give=give)

    def reserve(self, words: Words) -> None:
        """Add words that stay exactly where they are, while the rest makes room."""
        self.floating.append(words)
        self.reserved.add(words.id)

    def discard(self, items: Sequence[AnyItem]) -> None:
        """Take these out of the row, be they entries, tied lines or floating words."""
        ids = {item.id for item in items}
        self.floating = [words for words in self.floating if words.id not in ids]
        self.entries = [
            replace(entry, ties=tuple(tie for tie in entry.ties if tie.line.id not in ids))
            for entry in self.entries
            if entry.id not in ids
        ]

    def insert(self, entry: Entry, place: Place) -> None:
        """Put the entry there. A time inside a gap splits it; any other goes to the nearest cut."""
        if item := neighbour(self.cut, place):
            index = self._beside(item, after=place.where == "after")
        elif place.where == "at":
            at_frame = frame_of(self.cut, place.at_s)
            entry = replace(entry, at_frame=at_frame, give=entry.give._replace(drift=ON_TIME))
            index = self._split_at(at_frame)
        else:
            index = 0 if place.where == "start" else self._before_title()
        if entry.is_picture and index > self.ending:
            index = self.ending
            note("No clip can follow the title, so it is the last before it.")
        if place.where == "after" and index:
            self.update(index - 1, joins_next=True)
        self.entries.insert(index, replace(entry, joins_next=place.where in ("before", "end")))

    def overwrite(self, entry: Entry) -> None:
        """Put the entry exactly where it wants to be, over whatever picture lay there."""
        self.lift(entry.at_frame, entry.at_frame + entry.frames)
        index = sum(each.at_frame < entry.at_frame for each in self.entries)
        self.entries.insert(index, replace(entry, give=gives.FIRM))

    def lift(self, first: int, end: int) -> None:
        """Take these frames of picture and black out of the row. Cards stay, and a clip that holds
        all of the frames keeps its longer side. No scrap is left, but for the trailer's opening."""
        left, shortest = [], self.cut.rate.frame(gives.SCRAP_S)
        for entry in self.entries:
            item = entry.item
            if isinstance(item, Card) or item.end_frame <= first or end <= item.at_frame:
                left.append(entry)
                continue
            before, after = first - item.at_frame, item.end_frame - end
            give = entry.give._replace(drop=min(entry.give.drop, gives.CHOSEN.drop))
            head = replace(entry, frames=before, most=before, keeps="start", give=give)
            tail = replace(entry, at_frame=end, frames=after, most=after, keeps="end", give=give)
            sides = [side for side in (head, tail) if side.frames >= shortest]
            if item.at_frame == 0 and before > 0:
                sides = [head] if isinstance(item, Clip) or tail not in sides else [head, tail]
            elif isinstance(item, Clip):
                sides = sorted(sides, key=lambda side: side.frames)[-1:]
            if not sides:
                self.floating += [tie.line for tie in entry.ties]
            left += sides
        self.entries = left

    def settle(self, target: Cut | None = None) -> Cut:
        """The cut with the entries laid out, on `target`'s music and length if one is given.

        Raises `NoRoom` if they cannot be.
        """
        cut = target or self.cut
        kept = [entry for entry in self._as_found if self._keeps_edges(entry, cut)]
        in_decay = bool(self.may_end_early) or len(self.entries) > self.ending + 1
        grid = Grid(cut, kept, in_decay, self.by_stress)
        slots = list(self._slots(grid))
        laid = lay_out(slots, grid.edges, self._overhangs())
        if laid is None:
            if self.may_end_early is not None or not self._ends_on_picture:
                raise NoRoom
            self.may_end_early = True
            return self.settle(target)
        items: list[AnyItem | Gap] = []
        floating = list(self.floating)
        for slot, frames in zip(slots, laid, strict=True):
            if frames:
                items += self._placed(slot, frames)
            elif isinstance(slot, EntrySlot):
                floating += [tie.line for tie in slot.entry.ties]
        kinds = {"clips": Clip, "cards": Card, "gaps": Gap, "lines": Line}
        update = {name: [x for x in items if isinstance(x, kind)] for name, kind in kinds.items()}
        cut = cut.model_copy(update=update)
        settled = with_ids(settle_words(cut, self.material, floating, self.reserved, self.cut))
        return settled if target else self._keeping_lines_in_turn(cut, settled)

    def _keeping_lines_in_turn(self, laid: Cut, settled: Cut) -> Cut:
        """If a line was crowded out past another, such as its answer, or far from its pictures,
        the picture makes room instead where it can."""
        loose = [each for each in self.floating if isinstance(each, Line)]
        due = [line.id for line in sorted([*laid.lines, *loose], key=lambda line: line.at_sample)]
        now = [line.id for line in settled.lines if line.id in due]
        crowded = {line.id for line in loose if line not in settled.lines} - self.reserved
        was = {line.id: line.at_sample for line in loose}
        shifts = (abs(x.at_sample - was[x.id]) for x in settled.lines if x.id in crowded)
        if not crowded or (due == now and max(shifts) <= FARTHEST_NUDGE_S * SAMPLE_RATE):
            return settled
        self.reserved |= crowded
        try:
            return self.settle()
        except NoRoom:
            return settled

    def rooms(self) -> dict[int, range]:
        """By the index of each clip's entry, the film frames that it may show."""
        needs = {
            index: Need(
                entry.item,
                entry.frames,
                [tie.line.source for tie in entry.ties if tie.in_sync],
                entry.talks,
            )
            for index, entry in enumerate(self.entries)
            if isinstance(entry.item, Clip)
        }
        return dict(zip(needs, rooms(self.cut, self.material, list(needs.values())), strict=True))

    @property
    def _ends_on_picture(self) -> bool:
        """Whether there is no title or slate on black."""
        return not any(isinstance(e.item, Card) and e.item.role != "tagline" for e in self.entries)

    def _keeps_edges(self, entry: Entry, target: Cut) -> bool:
        """On new beats, only what is locked and what follows the last hit keeps its own edges."""
        cut = self.cut
        if (target.frames, target.hit_frame) != (cut.frames, cut.hit_frame):
            return False
        still = entry.give.move == inf or entry.item.at_frame >= cut.hit_frame
        return still or target.steps == cut.steps

    def _slots(self, grid: Grid) -> Iterator[EntrySlot | FillerSlot]:
        spare, ending, obstacles = self.rooms(), self.ending, self._obstacles()
        open_ended = bool(self.may_end_early) and self._ends_on_picture
        for index, entry in enumerate(self.entries):
            clashing = self._clashing_already(entry)
            beside = [each.item.end_frame for each in self.entries[:index][-1:]]
            beside += [each.item.at_frame for each in self.entries[index + 1 : index + 2]]
            yield EntrySlot(
                entry,
                spare.get(index, range(0)),
                grid,
                [each for each in obstacles if each.id not in clashing],
                beside,
                under_words=bool(clashing),
                ends_freely=open_ended and index + 1 == ending,
            )
            if self.new_clips and index + 1 < ending and not entry.joins_next:
                yield FillerSlot(self.new_clips, is_gap=True, grid=grid)
        if self.may_end_early and not (open_ended and ending < len(self.entries)):
            yield from self._after_the_last(grid, open_ended and not closing_cards(self.cut))

    def _after_the_last(self, grid: Grid, untitled: bool) -> Iterator[FillerSlot]:
        """Black while the music dies away. With no title to show, only a little, or a new clip."""
        black_s = grid.rate.seconds(grid.edges[-1] - grid.hit_frame)
        if untitled:
            if self.new_clips:
                price = max(self.new_clips.price, ANOTHER_LAST_IMAGE)
                yield FillerSlot(Filler(price, longest_s=black_s), is_gap=True, grid=grid)
            black_s = min(black_s, MOST_CLOSING_BLACK_S)
        yield FillerSlot(Filler(price=2, longest_s=black_s), is_gap=False, grid=grid)

    def _overhangs(self) -> list[int]:
        """How long after a cut words may end: a second, not at all, or in time for a line that
        begins before its clip."""
        rate = self.cut.rate
        offsets = [
            tie.line.placed(rate).at_frame - entry.item.at_frame
            for entry in self.entries
            for tie in entry.ties
        ]
        return sorted({rate.frame(1), 0, min([0, *offsets])})

    def _obstacles(self) -> list[Obstacle]:
        tied = [tie.line for entry in self.entries for tie in entry.ties]
        words = [*self.floating, *(line for line in tied if line.id in self.reserved)]
        return [
            Obstacle(x.id, self.cut.place_of(x), inf if x.id in self.reserved else CROWDING_COST)
            for x in words
        ]

    def _clashing_already(self, entry: Entry) -> set[str]:
        """The ids of the words that a hand edit laid over this entry's own."""
        own = {entry.id, *(tie.line.id for tie in entry.ties)}
        found = (overlapping(self.cut, each) for each in self.cut.words if each.id in own)
        return set[str]().union(*found) - own

    def _placed(self, slot: EntrySlot | FillerSlot, frames: range) -> Iterator[AnyItem | Gap]:
        """What the slot puts into the cut by lying on these frames."""
        place = {"at_frame": int(frames.start), "frames": len(frames)}
        if isinstance(slot, FillerSlot):
            if slot.is_gap:
                yield Gap(at_frame=frames.start, frames=len(frames))
            return
        entry, item, rate = slot.entry, slot.entry.item, self.cut.rate
        ends = np.array(frames.start), np.array(frames.stop)
        for tie in entry.ties:
            yield line_at(tie.line, int(entry.line_start(tie, *ends, slot.room, rate)), rate)
        if isinstance(item, Clip):
            source_frame = int(entry.source(*ends, slot.room))
            yield item.model_copy(update=place | {"source_frame": source_frame})
        elif isinstance(item, Card | Gap):
            yield item.model_copy(update=place)
        if isinstance(item, Card) and item.id:
            moved = frames != range(item.at_frame, item.end_frame)
            for slate in slates_under(self.cut, item):
                yield slate.model_copy(update=place) if moved else slate

    def _beside(self, item: AnyItem, after: bool) -> int:
        if (index := self.index(item)) is not None:
            return index + 1 if after else index
        if not after and item == self.cut.title:
            return self._before_title()
        lies = self.cut.place_of(item)
        return self.index_at(lies.end_frame - 1) + 1 if after else self.index_at(lies.at_frame)

    def _before_title(self) -> int:
        """Where the title lies over the picture, that picture is told to stay under it."""
        title = self.cut.title
        if not (title and over_picture(self.cut, title)):
            return self.ending
        self._split_at(title.at_frame)
        under = (n for n, entry in enumerate(self.entries) if entry.at_frame <= title.at_frame)
        index = max(under, default=0)
        entry = self.entries[index]
        if entry.at_frame + entry.frames <= title.at_frame:
            return index + 1
        if entry.give.move < inf:
            give = entry.give._replace(move=gives.TITLE.move, drop=gives.LAST_IMAGE.drop)
            self.update(index, at_frame=title.at_frame, give=give)
        return index

    def _split_at(self, frame: int) -> int:
        """The index for what should begin at this frame. A gap that holds it is split there."""
        if not self.entries:
            return 0
        index = self.index_at(frame)
        entry = self.entries[index]
        before, after = frame - entry.item.at_frame, entry.item.end_frame - frame
        if isinstance(entry.item, Gap) and not entry.item.one_clip and before > 0 and after > 0:
            halves = replace(entry, frames=before), replace(entry, at_frame=frame, frames=after)
            self.entries[index : index + 1] = halves
            return index + 1
        return index + 1 if after < before else index
