"""Whether a moment of the film's sound can be heard in a trailer: not speech, and not its score."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.media import Sound
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.survey.listen import sound_key
from beat_trailer.tools.media.isolation import isolate
from beat_trailer.tools.media.sound import Samples
from beat_trailer.tools.models.silero import RATE, STEP, Silero

VERSION = 1
WINDOW = 4096
"""A quarter of a second, which parts the notes of a low chord."""
RUMBLE_HZ = 100
LEAST_KEPT_DB, MOST_NOTES_DB, MOST_SPEECH_S = -7.0, -20.0, 0.1


class Audition(Message):
    """A stretch of the film's sound, as it is once the score has been filtered out."""

    kept_db: float
    """What the filter leaves of it: near 0 for an effect, and far below for music alone."""
    notes_db: float
    """The held notes that are left, against the whole."""
    speech_s: float
    """Speech that the score hid from the survey."""

    @property
    def is_effect(self) -> bool:
        clear = self.kept_db >= LEAST_KEPT_DB and self.notes_db <= MOST_NOTES_DB
        return clear and self.speech_s <= MOST_SPEECH_S


def audition(sound: Sound, span: Span, cache: Cache) -> Audition:
    def listen() -> Audition:
        first, end = round(span.start_s * RATE), round(span.end_s * RATE)
        before, after, stretch = isolate(sound, first, end - first, RATE)
        chances = Silero().chances(after * np.float32(0.5 / max(np.abs(after).max(), 1e-6)))
        speaking = chances[stretch.start // STEP : stretch.stop // STEP] > 0.5
        return Audition(
            kept_db=_ratio_db(_power(after[stretch]), _power(before[stretch])),
            notes_db=_ratio_db(_notes_power(after, stretch), _power(after[stretch])),
            speech_s=speaking.sum() * STEP / RATE,
        )

    key = (VERSION, sound_key(sound, cache.digest(sound.path)), span)
    return cache.message("audition", key, Audition, listen)


def _notes_power(sound: Samples, stretch: slice) -> float:
    """A note is a narrow peak that keeps its pitch. A roar's wanders, and a crash has none."""
    around = sound[stretch.start - WINDOW : stretch.stop + WINDOW]
    frames = sliding_window_view(around, WINDOW)[:: WINDOW // 4] * np.hanning(WINDOW)
    power = np.abs(np.fft.rfft(frames))[:, : WINDOW // 4] ** 2 * 16 / (3 * WINDOW**2)
    nearby = sliding_window_view(np.pad(power, ((0, 0), (15, 15)), "reflect"), 31, axis=1)
    peaks = np.where(power > 6 * np.median(nearby, axis=2), power, 0)
    held = sliding_window_view(peaks[:, RUMBLE_HZ * WINDOW // RATE :], 4, axis=0).min(axis=2)
    return float(held.sum(axis=1).mean())


def _power(sound: Samples) -> float:
    """Without rumble, which masks no note."""
    spectrum = np.fft.rfft(sound)[RUMBLE_HZ * len(sound) // RATE :]
    return float((np.abs(spectrum) ** 2).sum() * 2 / len(sound) ** 2)


def _ratio_db(power: float, against: float) -> float:
    return round(float(10 * np.log10(power / (against + 1e-14) + 1e-9)), 1)
