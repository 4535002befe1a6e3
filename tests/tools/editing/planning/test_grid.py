from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.music import steady_beats
from support.synthetic import synthetic_material

from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.messages.music import MusicEdit
from beat_trailer.tools.editing.grid import with_music
from beat_trailer.tools.editing.length import natural_length, reading_s
from beat_trailer.tools.editing.planning.placing import place_words
from beat_trailer.tools.editing.title import title_from_name

FILM = Rate(num=24)
rates = st.sampled_from([FILM, Rate(num=30000, den=1001), Rate(num=50), Rate(num=12)])


def edit(bpm, energies, metre=4):
    beats = steady_beats(bpm, np.repeat(energies, metre), metre)
    return MusicEdit(parts=[], beats=beats, last_hit_s=len(beats) * 60 / bpm)


@pytest.fixture(scope="module")
def on(cache):
    """Makes an empty cut on a music edit."""

    def on(music, rate=FILM, clips=()):
        frames = rate.frame(music.last_hit_s + 3)
        cut = Cut(film="", music="", rate=rate, frames=frames, clips=clips, music_parts=[])
        return with_music(cut, music, synthetic_material(cache))

    return on


def line(start_s, length_s):
    return SpokenLine(start_s=start_s, end_s=start_s + length_s, text="Run.", clarity_db=20)


@given(st.floats(50, 300), st.integers(4, 40), st.sampled_from([3, 4]), rates)
def test_steps_tile_the_trailer_on_beats_and_none_is_a_flash(on, bpm, bars, metre, rate):
    music = edit(bpm, np.linspace(0, 1, bars), metre)
    cut = on(music, rate)
    steps = cut.steps
    assert all(a.end_frame == b.at_frame for a, b in pairwise(steps))
    assert (steps[0].at_frame, steps[-1].end_frame) == (0, rate.frame(music.last_hit_s))
    assert min(rate.seconds(step.frames) for step in steps) >= 0.333
    downbeats = {rate.frame(beat.at_s) for beat in music.beats if beat.in_bar == 0}
    assert {act.at_frame for act in cut.acts[:-1]} <= downbeats <= {s.at_frame for s in steps}


def test_the_climax_begins_where_the_music_rises(on):
    acts = on(edit(120, [0.2] * 19 + [1.0] * 9)).acts
    assert [act.name for act in acts] == ["opening", "set-up", "escalation", "climax", "title"]
    assert acts[-2].at_frame == 19 * 48


@given(st.lists(st.floats(0.8, 5), max_size=4), st.lists(st.integers(1, 8), max_size=3))
def test_words_are_placed_in_order_whole_and_with_cards_clear_of_pins(on, lengths_s, counts):
    pin = Clip(at_frame=240, frames=96, source_frame=0, locked=True)
    lines = [line(30 * n, length_s) for n, length_s in enumerate(lengths_s)]
    taglines = ["word " * count for count in counts]
    placed = place_words(on(edit(120, np.linspace(0, 1, 28)), clips=[pin]), lines, taglines)
    assert [words for words, _ in placed if words in lines] == lines
    assert [words for words, _ in placed if words in taglines] == taglines
    assert all(a.end_frame <= b.at_frame for (_, a), (_, b) in pairwise(placed))
    for words, slot in placed:
        assert slot.frames >= 24 * (words.length_s if words in lines else reading_s(words))
        assert words in lines or not slot.overlaps(pin)


def test_a_line_goes_to_the_quiet_bars_and_too_many_do_not_fit(on):
    cut = on(edit(120, [1.0] * 10 + [0.0] * 2 + [1.0] * 16))
    ((_, slot),) = place_words(cut, [line(0, 3.8)], [])
    assert (slot.at_frame, slot.frames) == (480, 96)
    assert place_words(cut, [line(30 * n, 3.8) for n in range(14)], []) is None


def test_the_length_suits_the_film_and_the_track():
    assert [natural_length(story, 200) for story in (70, 744, 7200)] == [21, 60, 150]
    assert natural_length(7200, 74) == 74


def test_a_file_name_becomes_a_title():
    assert title_from_name("/a/the_long_walk.final.1080p.mkv", "classic", None) == "The Long Walk"
    for name in ("The Master", "The Final Cut", "Master And Commander"):
        assert title_from_name(f"{name}.mov", "classic", None) == name
