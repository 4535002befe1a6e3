"""The paper's bars: stretches between the change points of a tempogram, each one beat long."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from beat_trailer.aligner.arrays import Floats, Ints, unit
from beat_trailer.messages.base import Span
from beat_trailer.messages.media import Sound
from beat_trailer.messages.music import Bar, MusicFacts
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.music import analysis, bars
from beat_trailer.tools.analysis.music.analysis import MusicAnalysis, analyse_music
from beat_trailer.tools.analysis.music.spectrum import FPS, RATE, means, measure
from beat_trailer.tools.media.sound import read_sound

VERSION = 1
BAR_S, SHORTEST_BAR_S = 2.0, 0.5
WINDOW = round(4.46 * FPS)
"""As long as the 384 frames at 22,050 Hz and hop 256 that the paper's predecessors use."""
EVERY = 10
"""Frames between the tempogram's rows. Under so long a window, closer ones hardly differ."""
BLOCK_S = 180
"""The search is cubic in its length, so a longer track is searched a block at a time."""
ON_BEAT_S = 0.1


def change_point_analysis(sound: Sound, cache: Cache) -> MusicAnalysis:
    """`Bar.energy` is the paper's: RMS amplitude, from 0 in the quietest bar to 1."""
    tracked = analyse_music(sound, cache)
    key = (VERSION, analysis.VERSION, cache.digest(sound.path), sound.stream, sound.start_s)
    folder = cache.entry("change-points", key, lambda to: _analyse(sound, tracked.audible, to))
    with np.load(folder / "arrays.npz") as arrays:
        edges_s, features, chroma = arrays["edges_s"], arrays["features"], arrays["chroma"]
    starts_s = edges_s[:-1]
    on_beat = np.abs(starts_s[:, None] - tracked.beats_s) <= ON_BEAT_S
    return replace(
        tracked,
        facts=_facts(tracked, edges_s, bars.section_starts(features)),
        bar_features=features,
        beat_chroma=chroma,
        accents=(on_beat * tracked.accents).max(axis=1),
    )


def tempogram(onsets: Floats) -> Floats:
    """The autocorrelation around every `EVERY`th frame, each row scaled to a peak of 1."""
    windows = sliding_window_view(np.pad(onsets, WINDOW // 2), WINDOW)[: len(onsets) : EVERY]
    spectra = scipy.fft.rfft(windows * np.hanning(WINDOW).astype(np.float32), 1024)
    correlation = scipy.fft.irfft(np.abs(spectra) ** 2)[:, :WINDOW]
    return correlation / (correlation[:, :1] + 1e-12)


def change_points(rows: Floats) -> Ints:
    """The first row of each stretch. There is one stretch for every `BAR_S`."""
    import ruptures

    rate = FPS / EVERY
    search = ruptures.KernelCPD(kernel="linear", min_size=round(SHORTEST_BAR_S * rate))
    starts = []
    for block in np.array_split(np.arange(len(rows)), math.ceil(len(rows) / rate / BLOCK_S)):
        changes = max(round(len(block) / rate / BAR_S) - 1, 1)
        starts += block[[0, *search.fit(rows[block]).predict(changes)[:-1]]].tolist()
    return np.array(starts)


def _analyse(sound: Sound, audible: Span, folder: Path) -> None:
    with stage("Finding the music's change points"):
        samples = np.nan_to_num(read_sound(sound, rate=RATE, channels=1)[:, 0], posinf=0, neginf=0)
        spectrum = measure(samples)
        first, end = round(audible.start_s * FPS), round(audible.end_s * FPS)
        starts = first + EVERY * change_points(tempogram(spectrum.rises[first:end].mean(axis=1)))
        edges_s = np.r_[starts, end] / FPS
        np.savez(
            folder / "arrays.npz",
            edges_s=edges_s,
            features=bars.describe(spectrum, edges_s),
            chroma=unit(means(spectrum.chroma, edges_s[:-1], edges_s[1:]) ** 2),
        )


def _facts(tracked: MusicAnalysis, edges_s: Floats, section_starts: Ints) -> MusicFacts:
    starts_s, ends_s = edges_s[:-1], edges_s[1:]
    rms = np.sqrt(means(tracked.power, starts_s, ends_s))
    energy = (rms - rms.min()) / (np.ptp(rms) + 1e-12)
    sections = np.searchsorted(section_starts, np.arange(len(rms)), "right") - 1
    section_ends_s = [*starts_s[section_starts[1:]], ends_s[-1]]
    return MusicFacts(
        duration_s=tracked.facts.duration_s,
        bpm=None,
        beats_s=starts_s.tolist(),
        downbeats_s=starts_s.tolist(),
        bars=[
            Bar(start_s=start_s, end_s=end_s, beats=1, energy=round(level, 3), section=section)
            for start_s, end_s, level, section in zip(
                starts_s, ends_s, energy, sections.tolist(), strict=True
            )
        ],
        sections=[
            Span(start_s=start_s, end_s=end_s)
            for start_s, end_s in zip(starts_s[section_starts], section_ends_s, strict=True)
        ],
    )
