"""When something happens in a shot, and how much happens in it, from picture and sound."""

from dataclasses import dataclass

import numpy as np
import scipy

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.base import Rate
from beat_trailer.messages.film import Shot
from beat_trailer.messages.story import Moment
from beat_trailer.tools.analysis.survey.survey import Survey

BLOW_S, BEFORE_S, AROUND_S = 0.12, 0.5, 3.0
"""How long a moment is, the sound before it that it must top, and the motion around it."""
APART_S = 0.75
SPEECH_REACH_S = 0.15
FLAT_CONTRAST = 12.0
"""Added to a frame's contrast before its motion is divided by it, or noise would be motion."""
FAST = 0.12
"""The change in a 24th of a second, as a share of the contrast, that is plainly fast."""
LEAP_DB = 12.0
"""A rise in level that is plainly a blow."""
LOUD_PERCENTILE, QUIET_DB = 95, 20.0
"""Which of the film's levels is loud, and how far under that a sound counts for nothing."""
WEAKEST, LOUD = 0.15, 0.35
ACTION_MIDDLE, ACTION_WEIGHTS = (0.9, 0.6, 0.038), (4.5, 2.0, 40.0)
"""For the root of motion, noise and the `INTENSE` degree: what is halfway to action, and the log
odds that each unit more adds."""


@dataclass(frozen=True)
class Activity:
    """A value for each frame of the film."""

    rate: Rate
    motion: Floats
    """1 is plainly fast, in a bright picture or a dim one, at any frame rate."""
    noise: Floats
    """From 0 to 1 for the film's loudest. Speech counts as 0."""
    leap: Floats
    """From 0 to 1: how far and to how high the sound rises at this frame."""
    audible: bool


def measure_activity(survey: Survey, rate: Rate) -> Activity:
    motion = survey.motion / (survey.contrast + FLAT_CONTRAST) * np.sqrt(rate.fps / 24) / FAST
    level, speech = survey.loudness_db, _speech(survey, rate)
    power = 10 ** (level.astype(float) / 10)
    blow, before = (max(rate.frame(each), 1) for each in (BLOW_S, BEFORE_S))
    now_db, before_db = _decibels(power, 0, blow), _decibels(power, -before, 0)
    audible = bool(np.ptp(level) > 1)
    height = (1 + (now_db - np.percentile(level, LOUD_PERCENTILE)) / QUIET_DB).clip(0, 1)
    noise = height * ~speech * audible
    return Activity(
        rate, motion, noise, noise * ((now_db - before_db) / LEAP_DB).clip(0, 1), audible
    )


def find_moments(activity: Activity, shot: Shot) -> list[Moment]:
    """The peaks of sudden motion and sudden sound. The two together count for most."""
    rate = activity.rate
    # The first frame's motion is the cut itself.
    frames = slice(shot.clear_first_frame + 1, shot.clear_last_frame + 1)
    if frames.stop - frames.start < 3:
        return []
    blow = 2 * rate.frame(BLOW_S / 2) + 1
    # The filter's running sum can leave a still frame a hair under zero.
    motion = scipy.ndimage.uniform_filter1d(activity.motion[frames], blow).clip(0)
    usual = scipy.ndimage.median_filter(
        motion, min(rate.frame(AROUND_S), len(motion)), mode="reflect"
    )
    seen = 0.7 * np.tanh(np.sqrt(motion) - np.sqrt(usual)).clip(0) / np.tanh(1)
    heard = activity.leap[frames]
    near = scipy.ndimage.maximum_filter1d(seen, 2 * blow + 1)
    strength = np.maximum(seen, 1 - (1 - near * (heard > WEAKEST)) * (1 - 0.8 * heard)).clip(0, 1)
    apart = max(rate.frame(APART_S), 1)
    # Slow to import, and the story is usually cached.
    from scipy.signal import find_peaks

    peaks, _ = find_peaks(np.r_[0, strength], height=WEAKEST, distance=apart)
    loud = scipy.ndimage.maximum_filter1d(heard, blow) >= LOUD
    return [
        Moment(frame=frames.start + at, strength=round(strength[at], 2), loud=bool(loud[at]))
        for at in (peaks - 1).tolist()
    ]


def action_of(activity: Activity, shot: Shot, intense: float) -> float:
    """From 0 to 1. `intense` is the mean `INTENSE` degree of the shot's stills."""
    frames = slice(shot.clear_first_frame + 1, shot.clear_last_frame + 1)
    if frames.start >= frames.stop:
        return 0.0
    motion = np.sqrt(activity.motion[frames].clip(0, 2)).mean()
    noise = activity.noise[frames].mean() if activity.audible else min(motion, 1)
    evidence = np.subtract((motion, noise, intense), ACTION_MIDDLE) @ ACTION_WEIGHTS
    return round(float(scipy.special.expit(evidence)), 2)


def _speech(survey: Survey, rate: Rate) -> Flags:
    speech = np.zeros(survey.facts.frames, bool)
    for span in survey.facts.speech:
        first = max(rate.frame(span.start_s - SPEECH_REACH_S), 0)
        speech[first : rate.frame(span.end_s)] = True
    return speech


def _decibels(power: Floats, first: int, end: int) -> Floats:
    """For each frame, the level from `first` up to `end` frames after it."""
    padded = np.pad(power, (max(-first, 0), max(end - 1, 0)), "edge")
    return 10 * np.log10(
        np.convolve(padded, np.ones(end - first), "valid")[: len(power)] / (end - first)
    )
