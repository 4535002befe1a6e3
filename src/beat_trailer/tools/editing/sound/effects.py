"""Choosing the clips whose own sound is heard: the film's roars, crashes and blows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beat_trailer.messages.cut import Clip, Cut, FilmSound, Placed
from beat_trailer.tools.editing.grid import step_at
from beat_trailer.tools.editing.guard import story_end
from beat_trailer.tools.editing.items import added
from beat_trailer.tools.editing.material import Facts, Material

EVERY_S, WORDLESS_EVERY_S = 13.0, 8.0
"""Seconds of trailer for each effect, in a cut with lines and in one without."""
SURROUNDINGS_S = 3.0
STANDS_OUT_DB, MOST_STANDING_DB = 5.0, 20.0
AUDIBLE_DB = 25.0
"""A sound further than this below the film's loud moments is only the noise of a room."""
SMALLER_SHARE = 0.2
"""An effect is lowered by this share of what it lies below them, so that a step is not a crash."""
SHORTEST_S, LONGEST_S = 0.33, 2.5
SPEECH_CLEARANCE_S = 0.3
APART_S = 1.0
FAINT_WORTH, FAINT_UNTIL = 5.0, 0.75
"""A burst that is worth less is taken only while the cut has under this share of its effects."""
AUDITIONS_EACH = 4
"""How many bursts may be listened to for each effect that is wanted."""


class Burst(NamedTuple):
    clip: Clip
    lies: Placed
    below_db: float
    """How far it lies below the film's loud moments."""
    worth: float
    """In decibels: how far it stands out, with allowances for its size, picture and place."""


def suited_effects(cut: Cut) -> int:
    every_s = EVERY_S if cut.lines else WORDLESS_EVERY_S
    return int(np.ceil(cut.rules.sound.get("effects", 0) * cut.length_s / every_s - 0.25))


def with_effects(cut: Cut, material: Material, clips: Sequence[Clip], count: int) -> Cut:
    """The cut with up to `count` more effects, in sync with the best of these clips.

    None lies under a line or in a stop, or is speech or score as far as can be told.
    """
    facts, rate = material.facts, cut.rate
    if count <= 0 or facts.film.sound is None:
        return cut
    wanted, tries = len(cut.effects) + count, AUDITIONS_EACH * count
    best_first = sorted(_bursts(cut, material, clips), key=lambda burst: -burst.worth)
    for clip, lies, below_db, worth in best_first:
        if len(cut.effects) >= wanted * (FAINT_UNTIL if worth < FAINT_WORTH else 1) or not tries:
            break
        if any(_widened(lies, rate.frame(APART_S)).overlaps(x.placed(rate)) for x in cut.effects):
            continue
        tries -= 1
        first = clip.source_frame + lies.at_frame - clip.at_frame
        if material.services.audition(facts.span(first, first + lies.frames)).is_effect:
            at_sample = rate.sample(lies.at_frame)
            effect = FilmSound(
                at_sample=at_sample,
                samples=rate.sample(lies.end_frame) - at_sample,
                source_sample=rate.sample(first),
                gain_db=-round(SMALLER_SHARE * below_db),
                featured=True,
                reason="chosen",
            )
            cut = added(cut, effect)
    return cut


def _bursts(cut: Cut, material: Material, clips: Sequence[Clip]) -> list[Burst]:
    """For each clip that has one, the sound that stands out most where it could be heard."""
    facts, rate = material.facts, cut.rate
    end = story_end(material, cut.rules)
    loud_db = float(np.percentile(facts.survey.loudness_db[: max(end, 1)], 95))
    moments = [x for shot in material.services.story(end).shots for x in shot.moments]
    taken, clearance = np.zeros(cut.frames, bool), rate.frame(SPEECH_CLEARANCE_S)
    for heard in (*cut.lines, *cut.effects, *(x for x in cut.cues if x.kind == "stop")):
        lies = _widened(heard.placed(rate), clearance)
        taken[lies.at_frame : lies.end_frame] = True
    speech = np.convolve(facts.speech, np.ones(2 * clearance + 1), "same") > 0
    found = []
    for clip in (clip for clip in clips if clip.speed == 1):
        free = ~taken[clip.at_frame : clip.end_frame] & ~speech[clip.source_frames]
        if not (burst := _burst(facts, clip.source_frame, free)):
            continue
        frames, level_db, standing_db = burst
        if (below_db := max(loud_db - level_db, 0)) > AUDIBLE_DB:
            continue
        seen = [x.strength for x in moments if x.frame - clip.source_frame in frames]
        worth = (
            min(standing_db, MOST_STANDING_DB)
            - 0.6 * below_db
            + 8 * max(seen, default=0)
            + 4 * step_at(cut, clip.at_frame).energy
            + 4 * min(rate.seconds(len(frames)), 1)
        )
        lies = Placed(at_frame=clip.at_frame + frames.start, frames=len(frames))
        found.append(Burst(clip, lies, below_db, worth))
    return found


def _burst(facts: Facts, start: int, free: np.ndarray) -> tuple[range, float, float] | None:
    """The loudest free moment from `start` on, from its rise to its decay: its frames counted from
    there, its level, and how far that is above the surroundings."""
    rate, loudness_db = facts.rate, facts.survey.loudness_db
    levels, shortest = loudness_db[start : start + len(free)], rate.frame(SHORTEST_S)
    # A sound that peaks on the last frames would be cut off as it began.
    peaks = np.flatnonzero(free[: len(free) - shortest // 2])
    if not len(peaks):
        return None
    peak, reach = int(peaks[levels[peaks].argmax()]), rate.frame(SURROUNDINGS_S)
    surroundings = loudness_db[max(start + peak - reach, 0) : start + peak + reach]
    # Digital silence would make any sound stand out without limit.
    behind_db = max(float(np.percentile(surroundings, 25)), float(levels[peak]) - 40)

    def around(ends: np.ndarray) -> tuple[int, int]:
        at = np.flatnonzero(ends)
        return int(at[at < peak].max(initial=-1)) + 1, int(at[at > peak].min(initial=len(free)))

    lowest, highest = around(~free)
    rise, decay = around(levels < behind_db + 3)
    first = max(rise - 2, peak - rate.frame(LONGEST_S / 2), lowest)
    end = min(max(decay, first + 2 * shortest), first + rate.frame(LONGEST_S), highest)
    level_db = float(np.percentile(levels[first:end], 85))
    if end - first < shortest or level_db < behind_db + STANDS_OUT_DB:
        return None
    return range(first, end), level_db, level_db - behind_db


def _widened(lies: Placed, by: int) -> Placed:
    first = max(lies.at_frame - by, 0)
    return Placed(at_frame=first, frames=lies.end_frame + by - first)
