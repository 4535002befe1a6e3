import shutil
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
from support.cuts import decoded, flat_film, plain_frames, sample_cut, simple_cut
from support.films import read_numbers, write_numbered_film

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Card, Clip
from beat_trailer.messages.media import Box
from beat_trailer.messages.render import RenderOptions
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.render.canvas import frame_size
from beat_trailer.tools.delivery.render.trailer import render_trailer
from beat_trailer.tools.delivery.render.workers import workers_for
from beat_trailer.tools.media.probe import probe_film


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    return sample_cut(tmp_path_factory.mktemp("media"), "24000/1001", "01:00:00:00")


@pytest.fixture(scope="module")
def trailer(cut, cache, tmp_path_factory):
    path = tmp_path_factory.mktemp("trailer") / "it's: 100%d.mp4"
    render_trailer(cut, path, cache)
    return path


@pytest.fixture(scope="module")
def silent(cut):
    return cut.model_copy(update={"rate": Rate(num=24), "lines": [], "effects": []})


def assert_shows(cut, path):
    numbers, wanted = read_numbers(path), plain_frames(cut)
    assert len(numbers) == cut.frames
    assert {frame: numbers[frame] for frame in wanted} == wanted
    with av.open(f"file:{path}") as file:
        times = [frame.pts * frame.time_base for frame in file.decode(video=0)]
    assert times == [frame / cut.rate.fraction for frame in range(cut.frames)]


def test_every_frame_is_the_one_that_the_cut_names(cut, trailer):
    assert_shows(cut, trailer)


@pytest.mark.parametrize("options", [RenderOptions(draft=True), RenderOptions(codec="prores")])
def test_drafts_and_prores_are_frame_exact_too(cut, cache, tmp_path, options):
    render_trailer(cut, tmp_path / "other.mov", cache, options)
    assert_shows(cut, tmp_path / "other.mov")
    with av.open(tmp_path / "other.mov") as file:
        assert file.streams.video[0].codec.name == options.codec


def test_the_file_is_tagged_for_delivery(cut, trailer):
    with av.open(f"file:{trailer}") as file:
        picture, sound = file.streams
        codec = picture.codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == (
            "h264",
            "yuv420p",
            160,
            90,
        )
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)
        assert picture.average_rate == Fraction(24000, 1001)
        assert picture.duration * picture.time_base == cut.frames / cut.rate.fraction
        assert (sound.codec_context.name, sound.rate, sound.channels) == ("aac", 48_000, 2)
        assert (picture.start_time, sound.start_time) == (0, 0)
        assert sound.duration == pytest.approx(cut.rate.sample(cut.frames), abs=48)
    content = trailer.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


def test_the_same_cut_gives_the_same_bytes_and_a_revision_redoes_only_its_change(
    cut, trailer, tmp_path
):
    cache = Cache(tmp_path / "it's a cache %d")
    render_trailer(cut, tmp_path / "again.mp4", cache)
    assert (tmp_path / "again.mp4").read_bytes() == trailer.read_bytes()

    before = set(cache.root.glob("*/*/seal"))
    swapped = cut.clips[2].model_copy(update={"source_frame": 61})
    moved = cut.clips[5].model_copy(update={"at_frame": 66})
    revised = cut.model_copy(update={"clips": [*cut.clips[:2], swapped, *cut.clips[3:5], moved]})
    render_trailer(revised, tmp_path / "revised.mp4", cache)
    assert_shows(revised, tmp_path / "revised.mp4")
    # The swapped clip, and the black that now opens before the title.
    made = set(cache.root.glob("*/*/seal")) - before
    assert [path.parent.parent.name for path in made] == ["stretch", "stretch"]


def test_transitions_have_their_shapes(silent, cache, tmp_path):
    film = flat_film(tmp_path / "flat.mp4", [(200, 40, 40), (40, 40, 200)])
    clips = [
        Clip(at_frame=0, frames=12, source_frame=0, opens_with="fade", transition_frames=4),
        Clip(at_frame=12, frames=10, source_frame=30, opens_with="dissolve", transition_frames=8),
        Clip(at_frame=22, frames=12, source_frame=0, opens_with="flash", transition_frames=4),
        Clip(at_frame=34, frames=6, source_frame=30, fade_out_frames=4),
    ]
    render_trailer(simple_cut(silent, film, clips, 44), tmp_path / "out.mp4", cache)
    red, green, blue = decoded(tmp_path / "out.mp4", tmp_path).mean((1, 2)).T
    assert red[:6] == pytest.approx([0, 50, 100, 150, 200, 200], abs=5)
    assert red[7:18] == pytest.approx([200, *range(200, 39, -20), 40], abs=5)
    assert green[21:28] == pytest.approx([40, 255, 161, 94, 53, 40, 40], abs=5)
    assert blue[34:] == pytest.approx([200, 200, 150, 100, 50, 0, 0, 0, 0, 0], abs=5)


def test_a_dissolve_may_join_two_readings_of_the_same_frames(cut, cache, tmp_path):
    clips = [
        Clip(at_frame=0, frames=2, source_frame=0),
        Clip(at_frame=2, frames=8, source_frame=2, opens_with="dissolve", transition_frames=4),
    ]
    render_trailer(simple_cut(cut, cut.film, clips, 10), tmp_path / "out.mp4", cache)
    assert read_numbers(tmp_path / "out.mp4") == list(range(10))


def test_a_card_fades_evenly_across_cuts_and_keeps_to_its_frames(silent, cache, tmp_path):
    film = flat_film(tmp_path / "black.mp4", [(0, 0, 0)], size=(320, 180))
    clips = [Clip(at_frame=at, frames=6, source_frame=0) for at in (0, 6, 20)]
    cards = [Card(at_frame=at, frames=n, text="MMM") for at, n in ((4, 20), (27, 2), (31, 2))]
    cut = simple_cut(silent, film, clips, 36, cards=cards, card_style="action")
    render_trailer(cut, tmp_path / "out.mp4", cache)
    light = decoded(tmp_path / "out.mp4", tmp_path).mean((1, 2, 3))
    fading = [0] * 5 + [1 / 3, 2 / 3] + [1] * 14 + [2 / 3, 1 / 3, 0]
    assert light / light.max() == pytest.approx(
        [*fading, *[0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0]], abs=0.1
    )


def test_black_bars_are_cropped_and_a_large_film_is_reduced(cut, cache, tmp_path):
    band = Box(top=0.4, height=0.2)
    clips = [Clip(at_frame=0, frames=12, source_frame=85)]
    render_trailer(simple_cut(cut, cut.film, clips, 12, picture=band), tmp_path / "out.mp4", cache)
    assert probe_film(tmp_path / "out.mp4").height == 18
    assert np.ptp(decoded(tmp_path / "out.mp4", tmp_path).mean(3), axis=1).mean() < 10
    film = probe_film(cut.film).model_copy(update={"width": 4096, "height": 1716})
    assert frame_size(film, Box(), RenderOptions()) == (1920, 804)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"film": "/no/such/film.mov"}, "no file at /no/such/film.mov"),
        ({"rate": Rate(num=24)}, "runs at 23.976 frames a second"),
        ({"film_bytes": 5}, "not the file that was cut"),
        ({"clips": [Clip(at_frame=0, frames=9, source_frame=5000)]}, "Clip 1 runs past the end"),
        ({"clips": [Clip(at_frame=0, frames=9, source_frame=142)]}, "Clip 1 runs past the end"),
        ({"clips": [Clip(at_frame=0, frames=9, source_frame=155)]}, "Clip 1 runs past the end"),
        ({"clips": [Clip(at_frame=119, frames=9, source_frame=0)]}, "past the end of the cut"),
        ({"card_style": "comic"}, "no card style 'comic'"),
        ({"logo": "/no/logo.png"}, "no file at /no/logo.png"),
    ],
)
def test_a_cut_that_does_not_fit_its_media_leaves_the_old_trailer(
    cut, cache, tmp_path, change, message
):
    (tmp_path / "out.mp4").write_text("earlier")
    with pytest.raises(InputError, match=message):
        render_trailer(cut.model_copy(update=change), tmp_path / "out.mp4", cache)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_dissolve_needs_spare_frames_before_the_end_of_the_film(cut, cache, tmp_path):
    clips = [
        Clip(at_frame=0, frames=10, source_frame=139),
        Clip(at_frame=10, frames=10, source_frame=50, opens_with="dissolve", transition_frames=8),
    ]
    with pytest.raises(InputError, match="dissolve out of clip 1 runs past the end"):
        render_trailer(simple_cut(cut, cut.film, clips, 20), tmp_path / "out.mp4", cache)


def test_a_copy_of_the_film_is_accepted_and_never_overwritten(cut, cache, tmp_path):
    copy = Path(shutil.copy(cut.film, tmp_path / "copy.mov"))
    clips = [Clip(at_frame=0, frames=12, source_frame=138)]
    moved = simple_cut(cut, copy, clips, 12, film_bytes=Path(cut.film).stat().st_size)
    render_trailer(moved, tmp_path / "out.mp4", cache)
    assert read_numbers(tmp_path / "out.mp4") == list(range(138, 150))
    with pytest.raises(InputError, match="is an input of the cut"):
        render_trailer(moved, copy, cache)


@pytest.mark.parametrize(
    ("height", "cores", "free_gb", "workers"),
    [(436, 16, 16, 6), (1080, 16, 16, 3), (2160, 2, 16, 2), (2160, 16, 16, 6), (2160, 16, 1, 1)],
)
def test_workers_follow_the_cores_and_the_memory(cut, monkeypatch, height, cores, free_gb, workers):
    film = probe_film(cut.film).model_copy(update={"width": height * 16 // 9, "height": height})
    monkeypatch.setattr("beat_trailer.tools.delivery.render.workers.cores", lambda: cores)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free_gb * 10**9))
    assert workers_for(film, frame_size(film, Box(), RenderOptions())) == workers


def test_a_trailer_that_does_not_fit_is_named_and_leaves_nothing(cut, cache, trailer, tmp_path):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (trailer.stat().st_size // 2, usual[1]))
    try:
        with pytest.raises(OSError, match="too large") as raised:
            render_trailer(cut, tmp_path / "out.mp4", cache)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert raised.value.filename == str(tmp_path / "out.mp4")
    assert not list(tmp_path.iterdir())


def test_slow_motion_repeats_frames_evenly(cut, cache, tmp_path):
    clip = Clip(at_frame=0, frames=40, source_frame=10, speed=0.9)
    render_trailer(cut.model_copy(update={"clips": [clip], "cards": []}), tmp_path / "t.mp4", cache)
    assert list(read_numbers(tmp_path / "t.mp4")[:40]) == [10 + n * 9 // 10 for n in range(40)]


@pytest.mark.parametrize("speed", [0.5, 0.4])
def test_slow_motion_keeps_an_even_step(silent, cache, tmp_path, speed):
    film = write_numbered_film(tmp_path / "film.mp4", 48)
    clips = [Clip(at_frame=0, frames=40, source_frame=7, speed=speed)]
    render_trailer(simple_cut(silent, film, clips, 40), tmp_path / "slow.mp4", cache)
    assert read_numbers(tmp_path / "slow.mp4") == [7 + int(n * speed) for n in range(40)]
