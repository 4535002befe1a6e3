import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from beat_trailer.aligner.arrays import unit
from beat_trailer.tools.analysis.story.scenes import find_scenes
from beat_trailer.tools.analysis.survey.shots import tile


def scenes_of(places, sampled=None):
    """Shots of one place look alike, as much as those of a real scene do."""
    random, count = np.random.default_rng(0), len(places)
    looks = unit(random.normal(size=(max(places) + 1, 2, 64)))[places]
    looks = unit(looks + 0.3 * unit(random.normal(size=looks.shape)))
    sampled = np.arange(count) if sampled is None else np.array(sampled, int)
    shots = tile(10 * count, list(range(10, 10 * count, 10)), [])
    return find_scenes(shots, sampled, looks[sampled, 0], looks[sampled, 1]).tolist()


@given(st.lists(st.integers(1, 40), min_size=1, max_size=12))
def test_each_place_is_one_scene(lengths):
    places = np.repeat(np.arange(len(lengths)), lengths).tolist()
    assert scenes_of(places) == places


def test_hundreds_of_scenes_are_found():
    places = np.repeat(np.arange(400), 5).tolist()
    assert scenes_of(places) == places


def test_a_cutaway_or_a_reverse_shot_stays_in_its_scene():
    assert scenes_of([0, 0, 0, 1, 0, 0, 2, 3, 2, 3, 2, 3, 2, 3])[:6] == [0] * 6
    assert scenes_of([0, 0, 0, 1, 0, 0, 2, 2, 2]) == [0] * 6 + [1] * 3


def test_a_black_shot_belongs_to_the_scene_before_it():
    assert scenes_of([0, 0, 0, 1, 1, 1], sampled=[1, 2, 4, 5]) == [0, 0, 0, 0, 1, 1]
    assert scenes_of([0, 1], sampled=[]) == [0, 0]
