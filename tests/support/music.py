"""Quick synthetic tracks whose beats are known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.io import wavfile

from beat_trailer.messages.music import Beat

RATE = 22_050
ROOTS_HZ = (110.0, 87.31, 130.81, 98.0)
DECAY_S = 3.5


@dataclass(frozen=True)
class Track:
    path: Path
    beats_s: np.ndarray
    """The last one is the final hit."""
    downbeats_s: np.ndarray


def write_building_track(path, seconds=40.0, bpm=120.0, *, metre=4, build_db=18.0, silence_s=0.0):
    """Drums and chords that grow louder by the phrase, then a final hit and its decay.

    The first beat is a downbeat at `silence_s`, and as much silence follows the `seconds` of music.
    """
    bars = int((seconds - DECAY_S) * bpm / 60 / metre)
    beats_s = silence_s + np.arange(bars * metre + 1) * 60 / bpm
    return write_track_on(path, beats_s, seconds + 2 * silence_s, metre=metre, build_db=build_db)


def write_track_on(path, beats_s, seconds, *, metre=4, build_db=18.0, hats=0.1, stray_s=None):
    """The same music on any beats. `hats` is the level of the cymbal on every off-beat.

    A soft stray note comes `stray_s` after the final hit.
    """
    random = np.random.default_rng(0)
    sound = np.zeros(round(seconds * RATE))
    phrases = max((len(beats_s) - 2) // (4 * metre), 1)
    for beat, (at_s, gap_s) in enumerate(zip(beats_s[:-1], np.diff(beats_s), strict=True)):
        bar, in_bar = divmod(beat, metre)
        gain = 10 ** (-build_db * max(1 - bar // 4 / phrases / 0.75, 0) / 20)
        if in_bar == 0:
            _add(sound, at_s, gain * _chord(ROOTS_HZ[bar % 4], metre * gap_s, 0.7))
        _add(sound, at_s, gain * (1 if in_bar == 0 else 0.6) * _kick())
        _add(sound, at_s, gain * (0.2 if in_bar % 2 else 0.1) * _noise(random, 0.12))
        _add(sound, at_s + gap_s / 2, gain * hats * np.diff(_noise(random, 0.05), 2) / 2)
    _add(sound, beats_s[-1], 1.6 * _chord(ROOTS_HZ[0], DECAY_S, 1.2))
    _add(sound, beats_s[-1], _kick())
    _add(sound, beats_s[-1], 0.3 * _noise(random, 2.0))
    if stray_s:
        _add(sound, beats_s[-1] + stray_s, 0.5 * _chord(ROOTS_HZ[2], 0.5, 3.0))
    _write(path, sound)
    return Track(Path(path), beats_s, beats_s[::metre])


def write_free_track(path, seconds=40.0):
    """Bells at random times over a drone. `beats_s` holds when they are struck."""
    random = np.random.default_rng(1)
    strikes_s = np.cumsum(random.uniform(0.5, 1.15, int(2 * seconds)))
    strikes_s = strikes_s[strikes_s < seconds - DECAY_S]
    sound = 0.3 * _chord(ROOTS_HZ[0], seconds, 0.05)
    for at_s in strikes_s:
        _add(sound, at_s, _chord(220 * 2 ** (random.integers(12) / 12), 2.0, 3.0))
    _write(path, sound)
    return Track(Path(path), strikes_s, strikes_s[:0])


def write_drone(path, seconds=40.0, level=1.0):
    """One held chord, or silence at level 0."""
    _write(path, level * _chord(ROOTS_HZ[0], seconds, 0))
    return Path(path)


def _chord(root_hz, seconds, decay):
    t = np.arange(round(seconds * RATE)) / RATE
    tones = sum(np.sin(2 * np.pi * root_hz * ratio * t) for ratio in (1, 2, 3, 4, 6))
    return 0.1 * tones * np.exp(-decay * t) * np.minimum((seconds - t) / 0.03, 1)


def _kick():
    t = np.arange(RATE // 4) / RATE
    return np.sin(2 * np.pi * (50 * t + 3 * (1 - np.exp(-30 * t)))) * np.exp(-25 * t)


def _noise(random, seconds):
    count = round(seconds * RATE)
    return random.standard_normal(count) * np.exp(-6 * np.arange(count) / count)


def _add(sound, at_s, note):
    room = sound[round(at_s * RATE) :][: len(note)]
    room += note[: len(room)]


def _write(path, sound):
    wavfile.write(path, RATE, (29_000 * sound / max(np.abs(sound).max(), 1)).astype(np.int16))


def steady_beats(bpm, energies, metre):
    """One beat for each energy."""
    return [
        Beat(
            at_s=n * 60 / bpm,
            bar=n // metre,
            in_bar=n % metre,
            source_bar=0,
            energy=energy,
            accent=0,
        )
        for n, energy in enumerate(energies)
    ]
