"""Figures whose looks are made from the shipped phrases, so that no model runs."""

import numpy as np
import pytest

from beat_trailer.aligner.arrays import unit
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.figures import Figures
from beat_trailer.tools.analysis.pictures.wording import SPECIES, TRAITS
from beat_trailer.tools.analysis.story.cast import NOBODY, find_cast

WOMAN, MAN, RABBIT, FOX = "a young woman", "an old man", "a rabbit", "a fox"


@pytest.fixture
def cast_of(cache):
    embeddings = Embeddings(cache)
    common = embeddings.phrases(TRAITS).mean(axis=0)

    def cast_of(names, stills=None, early=None, face_area=0.1, apart=0, shots=None, scenes=0):
        """`apart` is added to the looks. The figures are in one scene, and a shot each."""
        count, random = len(names), np.random.default_rng(0)
        looks = unit(embeddings.phrases(names).reshape(count, len(common)) - common)
        figures = Figures(
            still=np.arange(count) if stills is None else np.array(stills),
            creature=np.isin(names, SPECIES),
            certainty=np.full(count, 0.9),
            area=np.full(count, 0.3),
            face_area=np.broadcast_to(face_area, count),
            box=np.zeros((count, 4)),
            head_box=np.zeros((count, 4)),
            look=unit(looks + apart + 0.2 * unit(random.normal(size=looks.shape))),
        )
        early = np.arange(count) < (count if early is None else early)
        shots = figures.still if shots is None else np.array(shots)
        scenes = np.broadcast_to(scenes, count)
        return find_cast(figures, np.full(count, 48), shots, scenes, early, embeddings)

    return cast_of


def test_people_and_creatures_are_numbered_by_their_screen_time(cast_of):
    cast = cast_of([MAN] * 2 + [RABBIT] * 5 + [WOMAN] * 4 + [FOX] * 3)
    assert cast.who.tolist() == [4] * 2 + [1] * 5 + [2] * 4 + [3] * 3
    assert cast.looks == {1: RABBIT, 2: WOMAN, 3: FOX, 4: MAN}


def test_the_spoiler_zone_adds_characters_and_renumbers_none(cast_of):
    names = [WOMAN] * 3 + [MAN] * 2 + [MAN] * 6 + [FOX] * 9
    assert cast_of(names, early=5).who.tolist() == [1] * 3 + [2] * 8 + [3] * 9


def test_two_who_look_alike_are_apart_only_if_they_are_seen_together(cast_of):
    apart = 0.25 * unit(np.random.default_rng(1).normal(size=(2, 768)))[[0, 1] * 6]
    assert set(cast_of([WOMAN] * 12, apart=apart).who) == {1}
    together = cast_of([WOMAN] * 12, stills=np.arange(12) // 2, apart=apart).who
    assert {tuple(together[::2]), tuple(together[1::2])} == {(1,) * 6, (2,) * 6}


def test_changed_looks_are_one_person_within_a_take_or_mostly_in_another_scene(cast_of):
    ways = unit(np.random.default_rng(1).normal(size=(14, 768)))
    apart = 0.35 * ways[[0] * 8 + [1] * 4] + 0.55 * ways[2:]
    assert set(cast_of([WOMAN] * 12, apart=apart).who) == {1, 2}
    assert set(cast_of([WOMAN] * 12, apart=apart, shots=[0] * 12).who) == {1}
    assert set(cast_of([WOMAN] * 12, apart=apart, scenes=[0] * 9 + [1] * 3).who) == {1}


def test_backs_and_extras_are_nobody(cast_of):
    assert cast_of([WOMAN] * 80 + [MAN]).who[-1] == NOBODY
    assert cast_of([WOMAN] * 4, face_area=0).looks == {}
    assert cast_of([]).looks == {}
    assert cast_of([FOX]).looks == {1: FOX}


def test_an_extra_in_another_scene_is_not_taken_for_a_character_like_them(cast_of, cache):
    embeddings, extra = Embeddings(cache), "a middle-aged man"
    both = unit(embeddings.phrases([MAN, extra]) - embeddings.phrases(TRAITS).mean(axis=0))
    own = unit(np.random.default_rng(1).normal(size=(122, 768)))
    names, apart = [extra] * 2 + [MAN] * 120, 1.5 * unit(both.sum(axis=0)) + 0.95 * own
    assert set(cast_of(names, apart=apart).who) == {1}
    cast = cast_of(names, apart=apart, scenes=[0] * 2 + [1] * 120)
    assert cast.who.tolist() == [NOBODY] * 2 + [1] * 120


def test_a_long_film_has_the_same_cast_from_a_choice_of_its_figures(cast_of):
    cast = cast_of([WOMAN, WOMAN, WOMAN, MAN, MAN, FOX, WOMAN] * 400)
    assert cast.who.tolist() == [1, 1, 1, 2, 2, 3, 1] * 400
