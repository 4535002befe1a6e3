"""Whether each stretch of speech is low or high, which tells a speaker from a listener."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.media import Film
from beat_trailer.messages.story import CLEAR_FACE, Character, Register, Story, Voice
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.pictures.wording import MEN, WOMEN
from beat_trailer.tools.analysis.survey.survey import Survey
from beat_trailer.tools.media.sound import stream_mix_and_voice

VERSION = 1
RATE, WINDOW, HOP, TRANSFORM = 8_000, 400, 160, 1024
BLOCK = HOP * 4096
PERIODS = np.arange(18, 115)
"""In samples: from 444 down to 70 Hz."""
VOICED, FEWEST_VOICED = 0.5, 5
"""The autocorrelation at which a window has a pitch, and how many of them a stretch needs."""
OCTAVE_COST = 0.04
LOW_HZ, HIGH_HZ = 140, 190
"""Between these a voice may be a man's or a woman's."""
OUTVOTES = 3
"""Characters have the voice that suits their looks, unless the other is heard this much more."""


def find_voices(film: Film, survey: Survey, cache: Cache) -> list[Voice]:
    """The survey's stretches of speech that are plainly low or plainly high."""

    def build(folder: Path) -> None:
        np.save(folder / "pitch.npy", np.fromiter(_pitches(film, survey), np.float32))

    pitches = np.load(cache.entry("voices", (VERSION, survey.key), build) / "pitch.npy")
    return [
        Voice(
            first_frame=film.rate.frame(span.start_s),
            end_frame=film.rate.frame(span.end_s),
            pitch="low" if pitch < LOW_HZ else "high",
        )
        for span, pitch in zip(survey.facts.speech, pitches, strict=False)
        if 0 < pitch < LOW_HZ or pitch > HIGH_HZ
    ]


def with_voices(story: Story, voices: list[Voice]) -> Story:
    """The story with the voices that lie in it, and each grown person's register."""
    end_frame = story.scenes[-1].end_frame if story.scenes else 0
    voices = [voice for voice in voices if voice.first_frame < end_frame]
    heard: Counter[tuple[int, Register]] = Counter()
    for voice in voices:
        frames = range(voice.first_frame, voice.end_frame)
        for each in story.appearances(frames):
            heard[each.character, voice.pitch] += each.overlap(frames) * (each.face >= CLEAR_FACE)

    def register(character: Character) -> Register | None:
        if character.looks_like not in (*WOMEN, *MEN) or character.looks_like == "a boy":
            return None
        low, high = heard[character.id, "low"], heard[character.id, "high"]
        is_low = low > OUTVOTES * high if character.looks_like in WOMEN else high <= OUTVOTES * low
        return "low" if is_low else "high"

    characters = [each.model_copy(update={"voice": register(each)}) for each in story.characters]
    return story.model_copy(update={"characters": characters, "voices": voices})


def pitch_hz(samples: Floats) -> float:
    """The median pitch of the louder part of some speech at `RATE`, or 0 if it has none."""
    if len(samples) < WINDOW:
        return 0.0
    windows, taper = sliding_window_view(samples, WINDOW)[::HOP], np.hanning(WINDOW)
    spectra = abs(np.fft.rfft(windows * taper, TRANSFORM))
    spectra[:, : TRANSFORM // PERIODS[-1] + 1] = 0
    # A power under 2 keeps one strong harmonic from deciding alone.
    repeats, of_taper = np.fft.irfft(spectra**1.3), np.correlate(taper, taper, "full")[WINDOW - 1 :]
    likeness = repeats[:, PERIODS] / (repeats[:, :1] + 1e-12) * of_taper[0] / of_taper[PERIODS]
    voiced = (likeness.max(axis=1) > VOICED) & (repeats[:, 0] > 0.2 * repeats[:, 0].max())
    periods = PERIODS[(likeness[voiced] - OCTAVE_COST * np.log2(PERIODS)).argmax(axis=1)]
    return float(RATE / np.median(periods)) if len(periods) >= FEWEST_VOICED else 0.0


def _pitches(film: Film, survey: Survey) -> Iterator[float]:
    """For each stretch of speech in turn, from one pass over the sound."""
    waiting = survey.facts.speech[::-1]
    if not (film.sound and waiting):
        return
    held, held_from = np.zeros(0, np.float32), 0
    for _, voice in stream_mix_and_voice(film.sound, RATE, BLOCK):
        held = np.concatenate([held, voice])
        while waiting and (end := int(waiting[-1].end_s * RATE) - held_from) <= len(held):
            yield pitch_hz(held[max(int(waiting.pop().start_s * RATE) - held_from, 0) : end])
        if not waiting:
            return
        spent = int(np.clip(waiting[-1].start_s * RATE - held_from, 0, len(held)))
        held, held_from = held[spent:], held_from + spent
