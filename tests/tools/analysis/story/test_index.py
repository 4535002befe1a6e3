import json

import av
import numpy as np
import pytest
from PIL import Image
from skimage import data
from support.story_scores import score_film
from support.trailers import beat

from beat_trailer import api
from beat_trailer.cli.shots_text import index_text
from beat_trailer.errors import InputError
from beat_trailer.messages.story import GivenName
from beat_trailer.settings import load_settings
from beat_trailer.tools.models.siglip import Siglip


def write_shots(path, pictures):
    with av.open(path, "w") as file:
        stream = file.add_stream("mpeg4", 24, width=448, height=252, bit_rate=2_000_000)
        for picture in pictures:
            for _ in range(24):
                file.mux(stream.encode(av.VideoFrame.from_image(picture)))
        file.mux(stream.encode())
    return path


@pytest.fixture(scope="module")
def portraits(tmp_path_factory):
    """Nine silent shots of a second: a woman on the right or the left, a cat, and a place."""

    def frame(photo, left):
        picture = Image.new("RGB", (448, 252), (90, 110, 130))
        picture.paste(Image.fromarray(photo).resize((252, 252)), (left, 0))
        return picture

    woman, cat = data.astronaut()[20:280, 90:350], data.chelsea()[:, 60:360]
    place = Image.fromarray(data.rocket()).resize((448, 252))
    right, left, pet = frame(woman, 196), frame(woman, 0), frame(cat, 98)
    path = tmp_path_factory.mktemp("portraits") / "portraits.mp4"
    return write_shots(path, (right, pet, left, place, right, pet, left, place, pet))


def test_a_person_and_an_animal_are_found_where_they_are(portraits, monkeypatch):
    story = api.story(portraits, spoilers=True).story
    found = [(each.kind, each.shots, each.face_shots) for each in story.characters]
    assert found == [("face", [0, 2, 4, 6], [0, 2, 4, 6]), ("figure", [1, 5, 8], [1, 5, 8])]
    assert story.lead.looks_like.endswith("woman")
    assert story.characters[1].looks_like == "a cat"
    assert story.lead.screen_s == pytest.approx(4)
    across = [shot.subject.left + shot.subject.width / 2 for shot in story.shots[:3]]
    assert across == pytest.approx([0.72, 0.5, 0.28], abs=0.12)
    assert [story.shots[number].scale for number in (1, 3)] == ["close", "wide"]
    assert np.max([shot.action for shot in story.shots]) < 0.2

    # The part before the spoiler zone is a new question, but one that needs no model.
    monkeypatch.delattr(Siglip, "embed_patches")
    early = api.story(portraits).story
    assert [each.shots for each in early.characters] == [[0, 2, 4, 6], [1, 5]]


def test_a_name_lasts_until_it_is_taken_away(portraits):
    def names(**options):
        return [each.name for each in api.story(portraits, **options).story.characters]

    table = beat("shots", portraits, "--name", "2=Mr  Tibbs").stdout
    assert table.splitlines()[-1].split()[-4:] == ["a", "cat", "Mr", "Tibbs"]
    assert names(names={1: "Eileen"}, spoilers=True) == ["Eileen", "Mr Tibbs"]
    for wrong in ({1: "Ada", 7: "Bo"}, {1: "mr tibbs"}, {1: "character 2"}, {1: "\x1b[2J"}):
        with pytest.raises(InputError):
            names(names=wrong)
    assert names(names={2: ""}) == ["Eileen", ""]

    (path,) = load_settings().names_dir.glob("*.json")
    (kept,) = json.loads(path.read_text())
    renumbered = GivenName(**kept | {"character": 5})
    assert api.story(portraits).story.named([renumbered]).lead.name == "Eileen"
    path.write_text("[{")
    with pytest.raises(InputError, match="damaged"):
        names()
    path.unlink()


def test_a_black_film_has_one_scene_and_nobody_in_it(tmp_path):
    index = api.story(write_shots(tmp_path / "black.mp4", [Image.new("RGB", (448, 252))] * 2))
    assert (len(index.story.scenes), index.story.lead) == (1, None)
    assert list(index_text(index))[-1].strip() == "No characters were found."


LEAST_F1 = {
    "sintel.mp4": {
        "scenes": 0.6,
        "scenes, within a shot": 0.75,
        "heroine": 0.8,
        "heroine's face": 0.8,
        "dragons": 0.6,
        "old man": 0.5,
    },
    "tears_of_steel_battle.webm": {"young man": 0.75, "soldier": 0.3},
    "tears_of_steel_teaser.mp4": {"scenes": 0.7, "woman": 0.6, "man": 0.6, "soldier": 0.5},
}
LEADS = {"sintel.mp4": "heroine", "tears_of_steel_battle.webm": "young man"}


@pytest.mark.real
@pytest.mark.parametrize("name", LEAST_F1)
def test_scenes_and_characters_agree_with_the_labels(name, media, cache):
    story, scores, pairs = score_film(media / name, cache)
    assert {x: scores[x].f1 for x, least in LEAST_F1[name].items() if scores[x].f1 < least} == {}
    if name in LEADS:
        assert pairs[LEADS[name]] == story.lead
