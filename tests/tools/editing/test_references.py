from dataclasses import replace

import numpy as np
import pytest
from support.synthetic import CAST, DRAGON, LEAD, OLD_MAN, SUBJECTS, synthetic_material

from beat_trailer.errors import InputError
from beat_trailer.messages.rules import Rules
from beat_trailer.messages.story import GivenName
from beat_trailer.tools.editing.guard import story_samples, usable_frames
from beat_trailer.tools.editing.references import character_meant, scenes_meant

RULES = Rules()


@pytest.fixture(scope="module")
def material(cache):
    material = synthetic_material(cache)
    shot = material.facts.survey.facts.shots[CAST[DRAGON][0]]
    given = GivenName(name="The Scaly One", character=DRAGON, frame=shot.last_frame)
    return replace(material, services=replace(material.services, names=(given,)))


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("her", LEAD),
        ("the lead", LEAD),
        ("Our main  character", LEAD),
        ("him", OLD_MAN),
        ("Character 3", OLD_MAN),
        ("the scaly one", DRAGON),
    ],
)
def test_words_find_their_character(material, words, number):
    found = character_meant(material, RULES, words)
    assert found.phrase == f"character {number}"
    assert found.shots == list(CAST[number][: len(found.shots)])
    frames = [material.facts.rate.frame(span.start_s) for span in found.spans]
    assert list(map(material.facts.shot_at, frames)) == found.shots


def test_other_words_are_left_alone_and_a_missing_number_is_refused(material):
    assert character_meant(material, RULES, "the snow") is None
    assert scenes_meant(material, RULES, "the market") == []
    assert scenes_meant(material, RULES, "the volcano scene") == []
    with pytest.raises(InputError, match="The Scaly One; character 3, who looks like an old man"):
        character_meant(material, RULES, "character 9")
    with pytest.raises(InputError, match="no scene 40"):
        scenes_meant(material, RULES, "scene 40")


@pytest.mark.parametrize("words", ["the market scene", "the scene in the market", "scene 6"])
def test_words_find_their_scene(material, words):
    (found,) = scenes_meant(material, RULES, words)
    assert (found.phrase, found.shots) == ("scene 6", list(SUBJECTS["market"]))


def test_a_scene_is_found_by_its_place_or_by_who_is_in_it(material):
    assert [x.phrase for x in scenes_meant(material, RULES, "the opening scene")] == ["scene 1"]
    assert [x.phrase for x in scenes_meant(material, RULES, "the scene with him")] == ["scene 3"]


@pytest.mark.parametrize(
    ("phrase", "shots"), [("character 3", CAST[OLD_MAN]), ("scene 6", SUBJECTS["market"])]
)
def test_a_character_or_a_scene_is_a_subject_like_any_other(material, phrase, shots):
    services, samples = material.services, story_samples(material, RULES)
    assert set(samples.shot[services.presence(samples, phrase) > 0.5]) == set(shots)
    assert {samples.shot[x.index] for x in services.find_shots(samples, phrase)} == set(shots)
    every = material.facts.survey.facts.shots[:40]
    stretches = [range(shot.first_frame, shot.last_frame) for shot in every]
    assert {x.index for x in services.match(samples, stretches, phrase) if x.sure} == set(shots)
    verdicts = [x.verdict for x in services.sightings(samples, stretches, phrase)]
    assert verdicts == ["shown" if number in shots else "unseen" for number in range(40)]
    usable = usable_frames(material, Rules(subjects=[{"phrase": phrase, "stance": "none"}]))
    assert not np.isin(samples.shot[usable[samples.frame]], shots).any()
