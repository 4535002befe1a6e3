"""A track cut to the length of a trailer."""

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints
from beat_trailer.errors import InputError
from beat_trailer.messages.base import SAMPLE_RATE, Span, clock
from beat_trailer.messages.music import Beat, MusicEdit, MusicPart
from beat_trailer.tools.analysis.music.analysis import MusicAnalysis
from beat_trailer.tools.editing.length import SHORTEST_S
from beat_trailer.tools.editing.music.endings import TAIL_S, find_endings
from beat_trailer.tools.editing.music.openings import EARLY_S
from beat_trailer.tools.editing.music.route import find_route

FULL_CONTRAST_DB = 8
"""Bars this far apart in level get the lowest and the highest energy."""
LEAST_USED = 0.7


def edit_music(music: MusicAnalysis, length_s: float, within: Span | None = None) -> MusicEdit:
    """An edit of exactly `length_s` that builds and ends on a hit, from `within` if given."""
    span = _span(music, within)
    endings = find_endings(music)
    heard_s = _heard(music, span).length_s
    # Silence around the music does not count, save what the title's decay can absorb.
    enough = length_s <= min(span.length_s + EARLY_S, heard_s + TAIL_S[0])
    route = find_route(music, endings, length_s, span) if enough else None
    if route is None:
        where = f" from {clock(span.start_s)} to {clock(span.end_s)}" if within else ""
        shorter = " or a shorter length" if min(heard_s, length_s - 1) >= SHORTEST_S else ""
        raise InputError(
            f"{music.path} has {heard_s:.1f} s of music{where}, too little for a trailer of "
            f"{length_s:g} s; give a longer {'range' if within else 'track'}{shorter}."
        )
    played = np.array(route.beats)
    grid = np.rint(music.beats_s * SAMPLE_RATE).astype(int)
    source = np.r_[round(route.start_s * SAMPLE_RATE), grid[played[1:]]]
    at = np.r_[0, np.cumsum(grid[played[:-1] + 1] - source[:-1])]
    tail_s = length_s - at[-1] / SAMPLE_RATE
    rings_out = endings.rings_out[played[-1]] and tail_s <= endings.room_s[played[-1]] + 1e-3
    entries = np.flatnonzero(np.r_[True, np.diff(played) != 1])
    ends = [*at[entries[1:]], round(length_s * SAMPLE_RATE)]
    parts = [
        MusicPart(
            at_sample=int(at[entry]),
            source_sample=int(source[entry]),
            samples=int(end - at[entry]),
            rings_out=bool(entry != entries[-1] or rings_out),
        )
        for entry, end in zip(entries, ends, strict=True)
    ]
    beats = played_beats(music, played[:-1], at[:-1] / SAMPLE_RATE)
    return MusicEdit(parts=parts, beats=beats, last_hit_s=at[-1] / SAMPLE_RATE)


def longest_edit_s(music: MusicAnalysis, within: Span | None = None) -> float:
    """The longest trailer, in whole seconds, that needs no repeat and no faint opening or fade.

    Where most of a track is faint, that is its build, and counts.
    """
    heard = _heard(music, _span(music, within))
    strong = [
        bar
        for bar, level_db in zip(music.facts.bars, music.intensity_db, strict=True)
        if level_db > -20 and heard.start_s - 0.05 <= bar.start_s < heard.end_s
    ]
    strong_s = max(sum(bar.length_s for bar in strong), LEAST_USED * heard.length_s)
    return float(np.floor(np.clip(strong_s, min(heard.length_s, 10), heard.length_s)))


def _span(music: MusicAnalysis, within: Span | None) -> Span:
    duration_s = music.facts.duration_s
    if within is None:
        return Span(start_s=0, end_s=duration_s)
    if not max(within.start_s, 0) < min(within.end_s, duration_s):
        raise InputError(
            f"{music.path} lasts {clock(duration_s)} and has nothing from {clock(within.start_s)} "
            f"to {clock(within.end_s)}; give a range inside it."
        )
    return Span(start_s=max(within.start_s, 0), end_s=min(within.end_s, duration_s))


def _heard(music: MusicAnalysis, span: Span) -> Span:
    start_s = max(span.start_s, music.audible.start_s)
    return Span(start_s=start_s, end_s=max(min(span.end_s, music.audible.end_s), start_s))


def played_beats(music: MusicAnalysis, played: Ints, at_s: Floats) -> list[Beat]:
    """The track's beats with these indices, as a trailer plays them at these times."""
    source_bars = np.searchsorted(music.downbeats, played, "right") - 1
    in_bar = played - music.downbeats[source_bars]
    new_bar = np.r_[True, in_bar[1:] == 0]
    bars = np.cumsum(new_bar) - 1
    energy = _energies(music.sustained_db[source_bars[new_bar]])[bars]
    new_section = np.r_[False, np.diff(music.sections[source_bars]) != 0]
    if in_bar[0]:
        # A pick-up belongs to the section that it leads into.
        new_section &= bars > 1
    new_phrase = new_section | (in_bar == 0) & (music.places[source_bars] == 0)
    sections = np.cumsum(new_section)
    return [
        Beat(
            at_s=at_s[n],
            bar=int(bars[n]),
            in_bar=int(in_bar[n]),
            source_bar=int(source_bars[n]),
            energy=round(float(energy[n]), 3),
            accent=round(float(music.accents[beat]), 3),
            section=int(sections[n]),
            phrase_start=bool(new_phrase[n]),
        )
        for n, beat in enumerate(played)
    ]


def _energies(intensity_db: Floats) -> Floats:
    """From 0 to 1 where these bars differ much, and near 0.5 where they do not.

    Rank counts beside level, so that one very quiet bar does not make all the others loud.
    """
    quiet_db, loud_db = np.percentile(intensity_db, [10, 90])
    level = np.clip((intensity_db - quiet_db) / (loud_db - quiet_db + 1e-6), 0, 1)
    rank = (1 + np.tanh(intensity_db[:, None] - intensity_db)).mean(axis=1) / 2
    rank = np.clip(0.5 + 1.4 * (rank - 0.5), 0, 1)
    contrast = min((loud_db - quiet_db) / FULL_CONTRAST_DB, 1)
    return 0.5 + contrast * ((level + rank) / 2 - 0.5)
