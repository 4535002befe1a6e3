"""The cues that BEAT gives a cut: a low start, a drop, a stop, hits and swells.

Each has a purpose, by which `Cut.designed` knows it. The track's own levels decide which are needed
and how deep they go, so that a track with a shape is not given a second one.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beat_trailer.messages.cut import Cue, Cut, Line
from beat_trailer.messages.rules import SoundPart
from beat_trailer.tools.analysis.music.analysis import MusicAnalysis
from beat_trailer.tools.editing.exchanges import key_line
from beat_trailer.tools.editing.grid import edges_of, step_at
from beat_trailer.tools.editing.items import added, changed, without
from beat_trailer.tools.editing.sound.levels import MusicLevels
from beat_trailer.tools.editing.sound.places import accent_frame, before_any_stop, cue_on, moment_of

RISE, DROP, STOP = "low start", "drop for the key line", "stop before the title"
RETURN = "hit after the key line"
HIT_ON, SWELL_INTO = "hit on ", "swell into "
"""These are followed by what the cue is on."""
TITLE_SWELL = SWELL_INTO + "title"

SLIGHTEST_RISE_DB = 2
MORE_SHAPE_DB = 8.0
"""How much deeper the rise and the drop are for each whole step of the rule."""
DROP_TO_DB, DROP_DEPTHS_DB = 20.0, (5.0, 12.0)
"""A drop takes the music this far below its loudest passage, by the least and the most given."""
DROP_FROM_S = 20
"""A shorter trailer has too little music to spare for a drop, unless more shape is asked for."""
OWN_BREAK_DB, OWN_JUMP_DB = 18.0, 6.0
"""A track that falls or leaps this far by itself needs no stop or hit there."""
STOP_S, LONGEST_STOP_S = 0.75, 1.3
HIT_S, TITLE_HIT_S, SWELL_S = 1.8, 3.0, 2.2
TITLE_HIT_DB, LESSER_HIT_DB = 3.0, -2.0
HIT_EVERY_S, SWELL_EVERY_S, APART_S = 30.0, 35.0, 4.0
GENTLE_STYLES, GENTLE_SHARE = ("playful", "elegant"), 0.4
"""A film whose tone gave it this lettering gets this share of the hits and swells."""


def part_of(purpose: str) -> SoundPart:
    if purpose in (RISE, DROP, STOP):
        return "shape"
    return "swells" if purpose.startswith(SWELL_INTO) else "hits"


def with_design(
    cut: Cut, music: MusicAnalysis, among: Callable[[str], bool] = lambda purpose: True
) -> Cut:
    """The cut with the cues that its music and its rules call for, among these purposes.

    BEAT's own come, go and change. What the user has changed, locked or removed stays so.
    """
    wanted = dict(Designer(cut, MusicLevels(cut, music)).cues())
    for purpose in filter(among, dict.fromkeys([*cut.designed, *wanted])):
        present = next((cue for cue in cut.cues if cue.id == cut.designed.get(purpose)), None)
        if purpose not in cut.designed:
            known = {cue.id for cue in cut.cues}
            cut = added(cut, wanted[purpose].model_copy(update={"reason": "chosen"}))
            (new,) = {cue.id for cue in cut.cues} - known
            cut = cut.model_copy(update={"designed": cut.designed | {purpose: new}})
        elif present is None or not is_own(present):
            continue
        elif purpose in wanted:
            fields = wanted[purpose].model_dump(include={"at_sample", "samples", "on", "gain_db"})
            cut = changed(cut, present, **fields)
        else:
            cut = withdrawn(cut, present)
    return cut


def is_own(cue: Cue) -> bool:
    return cue.reason == "chosen" and not cue.locked


def withdrawn(cut: Cut, *cues: Cue) -> Cut:
    """The cut without these cues. Unlike those that the user removes, they may be added again."""
    ids = {cue.id for cue in cues}
    designed = {purpose: id_ for purpose, id_ in cut.designed.items() if id_ not in ids}
    return without(cut, *cues).model_copy(update={"designed": designed})


def cue_for(cut: Cut, purpose: str, on: str) -> Cue | None:
    """Where the cue with this purpose lies, or None if the cut lacks what it is on."""
    frame, moment = cut.rate.frame, moment_of(cut, on)
    if moment is None:
        return None
    if purpose == RISE:
        return cue_on(cut, "rise", 0, moment, on)
    if purpose == STOP:
        return cue_on(cut, "stop", _stop_start(cut), moment, on)
    if purpose in (DROP, RETURN):
        if not (line := next((line for line in cut.lines if line.id == on), None)):
            return None
        first, end = _around(cut, line)
        if purpose == DROP:
            return cue_on(cut, "level", first, end, on)
        return cue_on(cut, "hit", end, end + frame(HIT_S), on)
    if purpose.startswith(HIT_ON):
        length = frame(TITLE_HIT_S if on == "title" else HIT_S)
        return cue_on(cut, "hit", moment, moment + length, on)
    end = _silence_before_title(cut) if on == "title" else moment
    return cue_on(cut, "swell", end - frame(SWELL_S), end, on)


def big_moments(cut: Cut) -> list[str]:
    """What a hit or a swell could be on, best first: the title, the climax, cards on black, the
    escalation, and then the cuts on the music's strongest downbeats."""

    def force(frame: int) -> float:
        step = step_at(cut, frame)
        return step.accent + step.energy + (step.stress == "downbeat")

    cards = [card.id for card in cut.taglines if not any(map(card.overlaps, cut.clips))]
    clips = [clip.id for clip in sorted(cut.clips, key=lambda clip: -force(clip.at_frame))]
    found = ["title", "climax", *reversed(cards), "escalation", *clips]
    return [on for on in found if 0 < (moment_of(cut, on) or 0) <= cut.hit_frame]


def is_spoken_over(cut: Cut, first: int, end: int) -> bool:
    heard = (line.placed(cut.rate) for line in cut.lines)
    return any(lies.at_frame < end and first < lies.end_frame for lies in heard)


@dataclass(frozen=True)
class Designer:
    cut: Cut
    levels: MusicLevels

    def cues(self) -> Iterator[tuple[str, Cue]]:
        """Each cue that is called for, after its purpose."""
        for purpose, on, gain_db in (*self._shape(), *self._hits(), *self._swells()):
            if cue := cue_for(self.cut, purpose, on):
                yield purpose, cue.model_copy(update={"gain_db": gain_db})

    def _shape(self) -> Iterator[tuple[str, str, float]]:
        cut, hit, second = self.cut, self.cut.hit_frame, self.cut.rate.frame(1)
        if not (amount := cut.rules.sound.get("shape")):
            return
        more_db = MORE_SHAPE_DB * (amount - 1)
        climax = moment_of(cut, "climax")
        rise_db = self.levels.rise_db(climax or hit) + more_db
        if rise_db >= SLIGHTEST_RISE_DB:
            yield RISE, "climax" if climax else "title", -round(rise_db)
        if line := self._key_line:
            first, end = _around(cut, line)
            lowered_db = max(rise_db, 0) * max(1 - first / (climax or hit), 0)
            below_db = self.levels.loudest - self.levels.during(first, end) + lowered_db
            if below_db < DROP_TO_DB:
                yield (
                    DROP,
                    line.id,
                    -round(np.clip(DROP_TO_DB - below_db, *DROP_DEPTHS_DB) + more_db),
                )
        either_side = (
            self.levels.during(hit - 4 * second, hit),
            self.levels.during(hit, hit + second // 2),
        )
        if min(either_side) - self.levels.during(hit - second // 2, hit - 1) < OWN_BREAK_DB:
            yield STOP, "title", 0

    def _hits(self) -> Iterator[tuple[str, str, float]]:
        cut, second = self.cut, self.cut.rate.frame(1)
        options = [(HIT_ON + on, on) for on in big_moments(cut)]
        if self._key_line and cut.rules.sound.get("shape"):
            options.insert(1, (RETURN, self._key_line.id))
        count = self._count("hits", 1 + cut.length_s / HIT_EVERY_S)
        for purpose, on, at in self._spread("hit", options, count):
            jump_db = self.levels.during(at, at + second // 2) - self.levels.during(
                at - second, at - 1
            )
            if on == "title":
                yield purpose, on, TITLE_HIT_DB * (not self._is_gentle)
            elif purpose == RETURN:
                yield purpose, on, 0
            elif jump_db < OWN_JUMP_DB:
                yield purpose, on, LESSER_HIT_DB

    def _swells(self) -> Iterator[tuple[str, str, float]]:
        struck = {"title", "climax", *(on for _, on, _ in self._hits())}
        moments = sorted(big_moments(self.cut), key=lambda on: on not in struck)
        options = [(SWELL_INTO + on, on) for on in moments]
        count = self._count("swells", self.cut.length_s / SWELL_EVERY_S)
        return ((purpose, on, 0) for purpose, on, _ in self._spread("swell", options, count))

    def _spread(
        self, kind: str, options: list[tuple[str, str]], count: int
    ) -> Iterator[tuple[str, str, int]]:
        """The first options, with their frames, that are clear of speech and of one another.

        Those that the cut has had come first, so that none is exchanged for another.
        """
        cut, rate = self.cut, self.cut.rate
        ours = set(cut.designed.values())
        taken = [accent_frame(cut, x) for x in cut.cues if x.kind == kind and x.id not in ours]
        for purpose, on in sorted(options, key=lambda option: option[0] not in cut.designed):
            if count <= 0 or not (cue := cue_for(cut, purpose, on)):
                continue
            at, half = accent_frame(cut, cue), rate.frame(0.5)
            loud = (at, at + half) if kind == "hit" else (at - 2 * half, at)
            if on != "title" and (is_spoken_over(cut, *loud) or rate.seconds(at) < APART_S):
                continue
            if all(rate.seconds(abs(at - other)) >= APART_S for other in taken):
                taken.append(at)
                count -= 1
                yield purpose, on, at

    def _count(self, part: SoundPart, usual: float) -> int:
        amount = self.cut.rules.sound.get(part, 0)
        usual = max(round(usual * (GENTLE_SHARE if self._is_gentle else 1)), 1)
        return math.ceil(usual * amount) if amount >= 1 else max(int(usual * amount), bool(amount))

    @property
    def _is_gentle(self) -> bool:
        return self.cut.card_style in GENTLE_STYLES

    @cached_property
    def _key_line(self) -> Line | None:
        """The line that has the drop keeps it."""
        cut = self.cut
        if round(cut.length_s) < DROP_FROM_S and cut.rules.sound.get("shape", 0) <= 1:
            return None
        held = {cue.on for cue in cut.cues if cue.id == cut.designed.get(DROP)}
        return next((line for line in cut.lines if line.id in held), None) or key_line(cut)


def _stop_start(cut: Cut) -> int:
    """Whole beats before the last hit, unless the beats are too slow for that."""
    hit, frame = cut.hit_frame, cut.rate.frame
    beats = [x for x in edges_of(cut.steps) if frame(STOP_S) <= hit - x <= frame(LONGEST_STOP_S)]
    return max(beats, default=hit - frame(1))


def _silence_before_title(cut: Cut) -> int:
    """Where a stop before the last hit begins, or the track's own break, or else that hit."""
    own_break = "shape" in cut.rules.sound and STOP not in cut.designed
    return before_any_stop(cut, cut.hit_frame, _stop_start(cut) if own_break else None)


def _around(cut: Cut, line: Line) -> tuple[int, int]:
    """From the beat before a line to one soon after it: a cut if there is one, or a strong beat."""
    lies, frame, edges = line.placed(cut.rate), cut.rate.frame, edges_of(cut.steps)
    first = max((edge for edge in edges if edge <= lies.at_frame - frame(0.2)), default=0)
    cuts = {edge for clip in cut.clips for edge in (clip.at_frame, clip.end_frame)}

    def cost(edge: int) -> float:
        strong = step_at(cut, edge).stress != "beat"
        spoken = is_spoken_over(cut, lies.end_frame, edge + frame(0.5))
        late_s = cut.rate.seconds(edge - lies.end_frame)
        return late_s - 0.9 * (edge in cuts) - 0.4 * strong + 2 * spoken + 1.5 * (late_s < 0.2)

    after = [edge for edge in edges if edge >= lies.end_frame]
    return first, min(after, key=cost, default=lies.end_frame)
