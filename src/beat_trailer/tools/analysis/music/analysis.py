"""Everything about a track that does not depend on the request, computed once."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, Ints, unit
from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span
from beat_trailer.messages.media import Sound
from beat_trailer.messages.music import Bar, MusicFacts
from beat_trailer.progress import note, stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.music import bars
from beat_trailer.tools.analysis.music.beats import find_beats
from beat_trailer.tools.analysis.music.metre import find_downbeats
from beat_trailer.tools.analysis.music.spectrum import (
    FPS,
    HOP,
    RATE,
    Spectrum,
    decibels,
    means,
    measure,
    weighted_power,
)
from beat_trailer.tools.media.sound import read_sound

VERSION = 7
BPM_RANGE = (40, 300)
SILENCE_DB = -70
BELOW_PEAK_DB = 45
"""Sound this far below the track's loudest is as good as silence."""
SHORTEST_S, LONGEST_S = 4, 3600


@dataclass(frozen=True)
class MusicAnalysis:
    path: str
    facts: MusicFacts
    bar_features: Floats
    """Bars by `bars.FEATURES` acoustic descriptors, comparable between tracks."""
    beat_chroma: Floats
    """Beats by pitch classes, as unit vectors."""
    accents: Floats
    """How hard each beat hits, from 0 to 1."""
    power: Floats
    """The mean square of the sound, `spectrum.FPS` times a second."""
    loudness: Floats
    """The same, with each frequency weighted as the ear hears it."""

    @cached_property
    def beats_s(self) -> Floats:
        return np.array(self.facts.beats_s)

    @cached_property
    def downbeats(self) -> Ints:
        """Each bar's first beat, as an index into the beats."""
        return np.searchsorted(self.beats_s, self.facts.downbeats_s)

    @cached_property
    def sections(self) -> Ints:
        """Each bar's section."""
        return np.array([bar.section for bar in self.facts.bars])

    @cached_property
    def new_section(self) -> Flags:
        """Whether each bar begins a section."""
        return np.diff(self.sections, prepend=-1) > 0

    @cached_property
    def places(self) -> Ints:
        """Each bar's place in its phrase, from 0."""
        return bars.places_in_phrase(self.sections)

    @cached_property
    def intensity_db(self) -> Floats:
        """Each bar's, relative to the track's loud bars."""
        return bars.intensity_db(self.bar_features)

    @cached_property
    def sustained_db(self) -> Floats:
        """Intensity without its swing from bar to bar."""
        return bars.sustained(self.intensity_db, self.sections)

    @cached_property
    def audible(self) -> Span:
        return _audible(self.power)


def analyse_music(sound: Sound, cache: Cache, bpm: float | None = None) -> MusicAnalysis:
    """The track's analysis. `bpm` imposes a constant tempo, refined by up to half a BPM."""
    if bpm is not None and not BPM_RANGE[0] <= bpm <= BPM_RANGE[1]:
        raise InputError(
            f"A tempo of {bpm:g} BPM cannot be cut to; give one from {BPM_RANGE[0]} to "
            f"{BPM_RANGE[1]}, or none to have it found."
        )
    if sound.duration_s > LONGEST_S:
        raise InputError(
            f"{sound.path} lasts {sound.duration_s / 60:.0f} minutes and music may last "
            f"{LONGEST_S // 60}; cut out the part that you want and give that."
        )
    if sound.inverted:
        note(
            f"The channels of {Path(sound.path).name} cancel each other, so the right is inverted."
        )
    track = (cache.digest(sound.path), sound.model_dump_json(exclude={"path"}))
    key = (VERSION, track, bpm and float(bpm))
    folder = cache.entry("music", key, lambda folder: _analyse(sound, bpm, folder))
    facts = MusicFacts.model_validate_json((folder / "facts.json").read_bytes())
    if facts.bpm is None:
        note(f"{Path(sound.path).name} has no steady pulse, so its onsets serve as beats.")
    with np.load(folder / "arrays.npz") as arrays:
        return MusicAnalysis(sound.path, facts, **arrays)


def _analyse(sound: Sound, bpm: float | None, folder: Path) -> None:
    with stage("Analysing the music") as advance:
        samples = np.nan_to_num(read_sound(sound, rate=RATE, channels=1)[:, 0], posinf=0, neginf=0)
        if not len(samples) or np.abs(samples).max() < 10 ** (SILENCE_DB / 20):
            raise InputError(f"{sound.path} is silent; give a track with music in it.")
        advance(0.3)
        spectrum = measure(samples)
        audible = _audible(spectrum.power)
        if audible.length_s < SHORTEST_S:
            raise InputError(
                f"{sound.path} has only {audible.length_s:.1f} s of music; give a track at "
                "least as long as the trailer."
            )
        advance(0.5)
        first, end = round(audible.start_s * FPS), round(audible.end_s * FPS)
        pulse = find_beats(samples[first * HOP : end * HOP], spectrum.between(first, end), bpm)
        beats_s = pulse.beats_s[(pulse.beats_s > -0.04) & (pulse.beats_s < audible.length_s - 0.05)]
        beats_s = np.maximum(beats_s + audible.start_s, 0).round(4)
        advance(0.7)
        downbeats_s = beats_s[find_downbeats(spectrum, beats_s)]
        ends_s = np.r_[beats_s[1:], min(2 * beats_s[-1] - beats_s[-2], len(samples) / RATE)]
        edges_s = np.r_[downbeats_s, ends_s[-1]]
        features = bars.describe(spectrum, edges_s)
        bar_list, sections = _bars_and_sections(features, edges_s, beats_s)
        facts = MusicFacts(
            duration_s=len(samples) / RATE,
            bpm=pulse.bpm and round(pulse.bpm, 2),
            beats_s=beats_s.tolist(),
            downbeats_s=downbeats_s.tolist(),
            bars=bar_list,
            sections=sections,
        )
        (folder / "facts.json").write_text(facts.model_dump_json())
        np.savez(
            folder / "arrays.npz",
            bar_features=features,
            beat_chroma=unit(means(spectrum.chroma, beats_s, ends_s) ** 2),
            accents=_accents(spectrum, beats_s),
            power=spectrum.power,
            loudness=weighted_power(samples),
        )


def _audible(power: Floats) -> Span:
    level_db = decibels(power)
    frames = np.flatnonzero(level_db > level_db.max() - BELOW_PEAK_DB)
    return Span(start_s=frames[0] / FPS, end_s=frames[-1] / FPS)


def _accents(spectrum: Spectrum, beats_s: Floats) -> Floats:
    """A hit is sudden across the spectrum, louder than what led to it, and loud in itself."""
    sudden = means(spectrum.rises.mean(axis=1), beats_s - 0.04, beats_s + 0.06)
    level_db = decibels(means(spectrum.power, beats_s, beats_s + 0.2))
    step_db = level_db - decibels(means(spectrum.power, beats_s - 0.25, beats_s - 0.03))
    attack = np.minimum(sudden / (np.percentile(sudden, 95) + 1e-9), 1.5)
    force = (attack + np.clip(step_db / 8, 0, 1)) * 2 ** ((level_db - level_db.max()) / 12)
    return np.minimum(force / (np.percentile(force, 98) + 1e-9), 1)


def _bars_and_sections(
    features: Floats, edges_s: Floats, beats_s: Floats
) -> tuple[list[Bar], list[Span]]:
    starts = bars.section_starts(features)
    intensity_db = bars.intensity_db(features)
    quiet_db, loud_db = np.percentile(intensity_db, [5, 95])
    energy = np.clip((intensity_db - loud_db) / np.clip(loud_db - quiet_db, 1, 25) + 1, 0, 1)
    beats = np.diff(np.searchsorted(beats_s, edges_s))
    bar_list = [
        Bar(
            start_s=edges_s[bar],
            end_s=edges_s[bar + 1],
            beats=int(beats[bar]),
            energy=round(float(energy[bar]), 3),
            section=int((starts <= bar).sum()) - 1,
        )
        for bar in range(len(features))
    ]
    ends = [*starts[1:], len(features)]
    return bar_list, [
        Span(start_s=edges_s[start], end_s=edges_s[end])
        for start, end in zip(starts, ends, strict=True)
    ]
