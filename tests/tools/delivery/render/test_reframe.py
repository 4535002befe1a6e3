import numpy as np
import pytest
from support.cuts import decoded, sample_cut, simple_cut
from support.films import write_film

from beat_trailer.messages.cut import Clip
from beat_trailer.messages.render import RenderOptions
from beat_trailer.tools.delivery.render.trailer import render_trailer
from beat_trailer.tools.media.probe import probe_film


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    return sample_cut(tmp_path_factory.mktemp("media"))


def walker(lefts, colour=(230, 40, 40)):
    """A small striped figure on a grey ground."""
    pictures = np.full((len(lefts), 90, 240, 3), 110, np.uint8)
    for picture, left in zip(pictures, lefts, strict=True):
        picture[30:50, left : left + 16] = colour
        picture[30:50:5, left : left + 16 : 2] = 20
    return pictures


def figure_places(cut, pictures, tmp_path, cache, shape, **clip):
    """Where the figure is in each frame of the render, in shares of its height and width."""
    film = write_film(tmp_path / "film.mp4", np.ascontiguousarray(pictures))
    clips = [Clip(at_frame=0, frames=len(pictures), source_frame=0, **clip)]
    options = RenderOptions(shape=shape, draft=True)
    render_trailer(simple_cut(cut, film, clips, len(pictures)), tmp_path / "o.mp4", cache, options)
    frames = decoded(tmp_path / "o.mp4", tmp_path, (50, 50))
    return np.array([np.argwhere(f[..., 0] - f[..., 1] > 60).mean(0) / 50 for f in frames])


def test_a_vertical_crop_pans_with_a_walking_figure(cut, cache, tmp_path):
    places = figure_places(cut, walker(range(190, 142, -1)), tmp_path, cache, "vertical")
    assert places[:, 1] == pytest.approx(0.5, abs=0.2)
    film = probe_film(tmp_path / "o.mp4")
    assert film.width / film.height == 9 / 16


def test_a_square_crop_of_an_upright_film_moves_down_it(cut, cache, tmp_path):
    places = figure_places(cut, walker([180] * 6).swapaxes(1, 2), tmp_path, cache, "square")
    assert places[:, 0] == pytest.approx(0.5, abs=0.15)


def test_a_clips_focus_overrules_the_search(cut, cache, tmp_path):
    places = figure_places(cut, walker([142] * 6), tmp_path, cache, "square", focus=0.5)
    assert places[:, 1] == pytest.approx(0.5 + 30 / 90, abs=0.03)
