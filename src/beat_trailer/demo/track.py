"""A synthesised cue for the demonstration: a quiet opening, a build, a climax and a last hit."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq
from scipy.io import wavfile

from beat_trailer.store.files import replacing

Wave = NDArray[np.floating]

RATE = 32_000
BPM = 100
BEAT_S = 60 / BPM
BARS = 20
DECAY_S = 4.0
CHORDS = ((50, 53, 57), (46, 50, 53), (48, 53, 57), (48, 52, 55))
"""D minor, B flat, F and C, as MIDI notes."""
ROOTS = (38, 34, 41, 36)
TUNE = (
    ((0, 74, 1.5), (1.5, 76, 0.5), (2, 77, 2)),
    ((0, 77, 1.5), (1.5, 76, 0.5), (2, 74, 2)),
    ((0, 72, 1), (1, 77, 1), (2, 81, 2)),
    ((0, 79, 2), (2, 77, 1), (3, 76, 1)),
)
"""For each chord: the beat, the note and its length in beats."""
PHRASE_GAINS = (0.42, 0.52, 0.68, 0.88, 1.0)


def write_track(path: Path) -> None:
    """Write the cue, the same every time, as a stereo WAV file."""
    mix = np.zeros((round((4 * BARS * BEAT_S + DECAY_S) * RATE), 2), np.float32)
    for bar in range(BARS):
        for beat, wave, gain, pan in _bar(bar):
            _play(mix, 4 * bar + beat, wave, gain * PHRASE_GAINS[bar // 4], pan)
    for wave, gain, pan in _last_hit():
        _play(mix, 4 * BARS, wave, gain, pan)
    mix += 0.35 * _hall(mix)
    mix[-RATE:] *= np.linspace(1, 0, RATE, dtype=np.float32)[:, None]
    mix = np.tanh(1.3 * mix / np.abs(mix).max())
    with replacing(path) as temporary:
        wavfile.write(temporary, RATE, (32_000 * mix).astype(np.int16))


def _bar(bar: int) -> list[tuple[float, Wave, float, float]]:
    """The bar's notes: beat, sound, gain and pan. Each phrase adds instruments to the last."""
    phrase, place = divmod(bar, 4)
    chord, root = CHORDS[place], ROOTS[place]
    notes = [(0.0, _bowed(note, 4, phrase), 0.11, n - 1.0) for n, note in enumerate(chord)]
    notes.append((0, _plucked(root, 2.4, 1.2), 0.35, 0))
    for step, voice in enumerate((0, 1, 2, 1, 0, 2, 1, 2)):
        wave = _plucked(chord[voice] + 12, 1.2, 4)
        notes.append((step / 2, wave, 0.12 if step % 2 else 0.22, 0.5 * (voice - 1)))
    if phrase >= 1:
        notes += [(beat, _drum(48), 0.7 if beat == 0 else 0.45, 0) for beat in (0, 2)]
    if phrase >= 2:
        notes += [(step / 2, _plucked(root, 0.3, 7), 0.26, 0) for step in range(8)]
        notes += [(beat, _drum(95), 0.4, -0.2) for beat in (1, 3)]
        notes += [(step / 2, _hiss(0.08, 6000), 0.04, 0.4) for step in range(8)]
    if phrase >= 3:
        notes += [(beat, _bowed(note, beats, 5), 0.2, 0.1) for beat, note, beats in TUNE[place]]
        notes += [(beat, _hiss(0.25, 1200), 0.16, 0) for beat in (1, 3)]
    if phrase >= 4:
        notes += [(at, _bowed(note - 12, beats, 5), 0.17, -0.3) for at, note, beats in TUNE[place]]
        notes += [(beat, _drum(48), 0.45, 0) for beat in (1, 1.5, 3)]
    if phrase >= 2 and place == 0:
        notes.append((0, _hiss(3, 3500), 0.11, -0.3))
    if phrase >= 1 and place == 3:
        notes.append((2, _hiss(2 * BEAT_S, 3500)[::-1], 0.06, 0.3))
        notes += [(3 + n / 4, _drum(120 - 14 * n), 0.22, 0.5 - n / 3) for n in range(1, 4)]
    return notes


def _last_hit() -> list[tuple[Wave, float, float]]:
    notes = (26, 38, 45, 50, 57, 62, 65, 74)
    chord = [
        (_plucked(note, DECAY_S, 0.9), 0.27, 0.4 * (n % 3 - 1)) for n, note in enumerate(notes)
    ]
    return [*chord, (_drum(44), 1.1, 0), (_hiss(DECAY_S, 2500), 0.16, 0)]


def _play(mix: Wave, beat: float, wave: Wave, gain: float, pan: float) -> None:
    room = mix[round(beat * BEAT_S * RATE) :][: len(wave)]
    angle = np.pi / 4 * (1 + 0.7 * pan)
    for channel, share in enumerate((np.cos(angle), np.sin(angle))):
        room[:, channel] += float(gain * share) * wave[: len(room)]


def _time(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE), dtype=np.float32) / RATE


def _partial(note: float, harmonic: int, t: Wave) -> Wave:
    return np.sin(2 * np.pi * 440 * 2 ** ((note - 69) / 12) * harmonic * t)


def _shaped(wave: Wave, attack_s: float, release_s: float) -> Wave:
    t = _time(len(wave) / RATE)
    return wave * np.minimum(np.minimum(t / attack_s, t[::-1] / release_s), 1)


@cache
def _plucked(note: int, seconds: float, decay: float) -> Wave:
    t = _time(seconds)
    partials = [_partial(note, n, t) * np.exp(-decay * n**0.6 * t) / n**1.3 for n in range(1, 9)]
    return _shaped(np.sum(partials, axis=0), 0.002, 0.05)


@cache
def _bowed(note: int, beats: float, brightness: int) -> Wave:
    """Three players, slightly out of tune with one another."""
    t = _time(beats * BEAT_S + 0.15)
    partials = [
        _partial(note + detune, n, t + player) / n**1.2
        for player, detune in enumerate((-0.08, 0, 0.07))
        for n in range(1, 4 + brightness)
    ]
    return _shaped(np.sum(partials, axis=0) / 2, 0.03 * beats, 0.2)


@cache
def _drum(hertz: float) -> Wave:
    t = _time(0.8)
    skin = np.sin(2 * np.pi * hertz * (t + 0.05 * (1 - np.exp(-35 * t)))) * np.exp(-7 * t)
    return _shaped(skin + 0.12 * _hiss(0.8, 400) * np.exp(-70 * t), 0.001, 0.1)


@cache
def _hiss(seconds: float, above_hz: float) -> Wave:
    """Decaying noise: a hi-hat, a snare or a cymbal, by its length and colour."""
    t = _time(seconds)
    ratio = rfftfreq(len(t), 1 / RATE) / above_hz
    white = np.random.default_rng(len(t)).standard_normal(len(t))
    noise = irfft(rfft(white) * ratio**2 / (1 + ratio**3), len(t))
    return (noise / noise.std() * np.exp(-7 * t / seconds)).astype(np.float32)


def _hall(mix: Wave) -> Wave:
    t = _time(2.5)
    echoes = np.random.default_rng(0).standard_normal((len(t), 2), np.float32)
    echoes *= (np.exp(-2.8 * t) * (t > 0.02))[:, None]
    size = next_fast_len(len(mix) + len(t), real=True)
    hertz = rfftfreq(size, 1 / RATE)[:, None]
    colour = (hertz / (hertz + 150) / (1 + hertz / 5000)).astype(np.float32)
    response = rfft(echoes / np.linalg.norm(echoes, axis=0), size, axis=0) * colour
    return irfft(rfft(mix, size, axis=0) * response, size, axis=0)[: len(mix)]
