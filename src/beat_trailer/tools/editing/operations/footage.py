"""Which film frames a clip may show: around its own, or around a moment that was asked for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, runs
from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.tools.editing.grid import shortest_clip
from beat_trailer.tools.editing.guard import SPOILERS, hidden, permitted_frames, usable_frames
from beat_trailer.tools.editing.material import Facts, Material

MUTE_TALK_S = 0.25
"""Less speech than this in a muted clip goes unnoticed."""
NEAR_S = 1.0
FARTHEST_S = 30.0


class Need(NamedTuple):
    """A clip that may have to show more of its shot."""

    clip: Clip
    frames: int
    """How long it wants to be."""
    heard: Sequence[Span]
    """The film time of the lines that it is in sync with."""
    talking: bool
    """Whether it shows muted speech already."""


def talks(facts: Facts, clip: Clip) -> bool:
    """Whether enough is said during the clip's frames for a mouth to be seen moving."""
    return facts.rate.seconds(facts.speech[clip.source_frames].sum()) > MUTE_TALK_S


def film_frame(facts: Facts, film_s: float) -> int:
    """The frame that shows at this time of the film. Raises `InputError` past its end."""
    if film_s >= facts.length_s:
        raise InputError(
            f"The film lasts {clock(facts.length_s)} and has nothing at {clock(film_s)}."
        )
    return int(film_s * facts.rate.fps + 1e-6)


def rooms(cut: Cut, material: Material, needs: Sequence[Need]) -> list[range]:
    """For each clip, the frames that it may show: its own and the free ones beside them.

    No two rooms overlap. Speech is left out, but for the lines that a clip is in sync with.
    """
    facts, reach = material.facts, material.facts.rate.frame(FARTHEST_S)
    usable, permitted = usable_frames(material, cut.rules), permitted_frames(material, cut.rules)
    permitted &= ~facts.flags(cut.rules.bans)
    taken = np.zeros(len(usable), bool)
    for need in needs:
        taken[need.clip.source_frames] = True
    found: dict[int, range] = {}
    # Two clips of one shot may want the same frames, and the one that must grow the most is first.
    for index in sorted(range(len(needs)), key=lambda n: needs[n].clip.frames - needs[n].frames):
        clip, _, heard, talking = needs[index]
        near = slice(max(clip.source_frame - reach, 0), clip.source_end + reach)
        # A clip that the user put where BEAT would not look can grow there too.
        by_user = clip.reason == "request" and not usable[clip.source_frames].any()
        free = (permitted if by_user else usable)[near] & ~taken[near]
        if not talking:
            free &= ~facts.speech[near] | facts.flags(heard)[near]
        before = _leading(free[: clip.source_frame - near.start][::-1])
        after = _leading(free[clip.source_end - near.start :])
        found[index] = range(clip.source_frame - before, clip.source_end + after)
        taken[found[index].start : found[index].stop] = True
    return [found[index] for index in range(len(needs))]


def run_at(cut: Cut, material: Material, film_s: float) -> range:
    """The frames around a moment that the user asked for, whatever BEAT's detectors guess of it.

    It stays clear of text and speech where that is possible within a second of the moment. Raises
    `InputError` if a rule hides the moment.
    """
    facts, frame = material.facts, film_frame(material.facts, film_s)
    for exclusion in hidden(material, cut.rules):
        if exclusion.overlaps(facts.span(frame, frame + 1)):
            kept_out = exclusion.reason not in (SPOILERS, "the credits")
            way = 'say "use the whole film"' if kept_out else "lower the spoiler limit"
            raise InputError(
                f"{clock(film_s)} of the film is excluded ({exclusion.reason}); to use it, {way}."
            )
    first, end = facts.in_shot(frame, frame + 1, FARTHEST_S)
    usable = usable_frames(material, cut.rules.model_copy(update={"bans": []}))
    permitted = permitted_frames(material, cut.rules)
    choices: list[tuple[Flags, float, float]] = [
        (usable & ~facts.speech, NEAR_S, 0.0),
        (permitted & ~facts.speech, NEAR_S, 0.0),
        (permitted & ~facts.speech, NEAR_S, NEAR_S),
        (permitted, 0.0, FARTHEST_S),
    ]
    for flags, least_s, within_s in choices:
        least = max(facts.rate.frame(least_s), shortest_clip(facts.rate))
        found = [
            range(a, b) for a, b in (first + runs(flags[first:end])).tolist() if b - a >= least
        ]
        distances = [max(run.start - frame, frame - run.stop + 1, 0) for run in found]
        if found and min(distances) <= facts.rate.frame(within_s):
            return found[int(np.argmin(distances))]
    raise InputError(f"The shot at {clock(film_s)} of the film is too short to be a clip.")


def _leading(flags: Flags) -> int:
    """How many are set before the first that is not."""
    return int(np.argmin(np.r_[flags, False]))
