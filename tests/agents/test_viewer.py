import numpy as np
import pytest
from support.films import write_film
from support.scripted import Script, images_of, make_models, notes, review
from support.servers import HttpFault, mock_server

from beat_trailer.agents.viewer import watch
from beat_trailer.errors import ModelError
from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Clip, Cut

SECONDS = 23
CLIPS = [Clip(at_frame=48 * n, frames=48, source_frame=0) for n in range(11)]
CUT = Cut(film="", music="", rate=Rate(num=24), frames=24 * SECONDS, clips=CLIPS, music_parts=[])


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Each second is a lighter grey than the one before."""
    greys = (20 + 10 * (np.arange(CUT.frames) // 24)).astype(np.uint8)
    path = tmp_path_factory.mktemp("viewer") / "trailer.mp4"
    write_film(path, np.tile(greys[:, None, None, None], (1, 90, 160, 3)))
    return path


def test_with_no_critic_named_nothing_is_read_or_asked(cache, tmp_path):
    models, calls = make_models(cache)
    viewing = watch(tmp_path / "never opened.mp4", CUT, models)
    assert (viewing.counted, viewing.ratings, calls) == (False, None, [])
    assert "built-in" in viewing.how


def test_a_critique_names_clips_and_calibration_is_done_once(video, cache):
    complaints = {3: "blurred\nand dark", 99: "made up", 0: "made up"}
    with mock_server(script=Script(watch=[review(7, complaints)])) as server:
        viewing = watch(video, CUT, make_models(cache, **server.settings)[0])
        asked = len(server.requests)
        again = watch(video, CUT, make_models(cache, **server.settings)[0])
        assert len(server.requests) == asked + 1
    assert (viewing.counted, viewing.ratings.pacing, again.ratings.pacing) == (True, 7, 8)
    assert [(c.clip, c.at_s, c.reason) for c in viewing.complaints] == [(2, 4, "blurred and dark")]


def test_the_sheets_hold_one_frame_of_each_second_in_order(video, cache):
    script = Script()
    watch(video, CUT, make_models(cache, script)[0])
    sheets = [np.asarray(sheet.convert("L")) for sheet in images_of(script.asked[0][1][0])]
    tiles = np.concatenate([sheet[100::144, 200::256].ravel() for sheet in sheets])[:SECONDS]
    assert tiles == pytest.approx(20 + 10 * np.arange(SECONDS), abs=4)


def test_a_model_that_likes_the_bad_reel_is_set_aside_but_not_for_good(video, cache):
    models, calls = make_models(cache, Script(bad_reel=8.5, watch=[review(8.5, {1: "dull"})] * 2))
    for _ in range(2):
        with notes() as said:
            viewing = watch(video, CUT, models)
        assert (viewing.counted, viewing.ratings, viewing.complaints) == (False, None, [])
        assert said[-1] == viewing.how
        assert "set aside: it rated a deliberately bad reel 8.5" in viewing.how
    assert sum('"complaints"' in call.prompt for call in calls) == 4


def test_a_model_that_gives_no_ratings_is_set_aside_but_a_failing_server_stops(video, cache):
    viewing = watch(video, CUT, make_models(cache, Script(watch=["Lovely!"] * 2))[0])
    assert not viewing.counted
    assert "no usable reply" in viewing.how
    with mock_server(faults=[HttpFault(404, "No such model")]) as server:
        models, _ = make_models(cache, **server.settings)
        with pytest.raises(ModelError, match="No such model"):
            watch(video, CUT, models)
        assert watch(video, CUT, models).counted
