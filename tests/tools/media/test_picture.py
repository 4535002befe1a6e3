"""Whatever its form, a picture comes out upright, square, progressive and in SDR BT.709."""

import numpy as np
import pytest
from support.films import X264, convert, read_numbers, write_film, write_numbered_film

from beat_trailer.tools.media.picture import film_frames, only_frames, to_display, to_rgb
from beat_trailer.tools.media.probe import probe_film
from beat_trailer.tools.media.process import run

COLOURS = np.array([[170, 60, 50], [50, 150, 70], [60, 70, 170], [110, 110, 110]], np.uint8)
STRIPES = np.tile(np.repeat(COLOURS, 40, axis=0), (3, 90, 1, 1))
TO_2020 = "format=yuv420p,zscale=tin=bt709:pin=bt709:min=bt709:p=bt2020:m=bt2020nc:npl=203"
TEN_BITS = ("-pix_fmt", "yuv420p10le", "-colorspace", "bt2020nc")


def rgb(frames, width, height):
    raw = run(frames.output("pipe:", format="rawvideo", pix_fmt="rgb24"))
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3).astype(int)


@pytest.mark.parametrize(("turn", "degrees"), [("transpose=clock", 90), ("hflip,vflip", 180)])
def test_a_rotated_film_is_upright(tmp_path, turn, degrees):
    turned = write_numbered_film(tmp_path / "turned.mp4", 24, options=("-vf", turn, *X264))
    tagged = convert("-display_rotation", degrees, "-i", turned, "-c", "copy", tmp_path / "a.mp4")
    film = probe_film(tagged)
    assert (film.width, film.height) == (160, 90)
    assert read_numbers(to_display(film_frames(film, 5, 2), film, 160, 90)) == [5, 6]


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ("scale=120:90,setsar=4/3", (160, 90)),
        ("setsar=1007/1000:max=1000", (160, 90)),
        ("scale=161:91,setsar=1", (161, 91)),
    ],
)
def test_sizes_are_in_square_pixels(tmp_path, shape, size):
    options = ("-vf", shape, "-c:v", "libx264", "-pix_fmt", "yuv444p")
    film = probe_film(write_numbered_film(tmp_path / "film.mp4", 12, options=options))
    assert (film.width, film.height) == size
    assert read_numbers(to_display(film_frames(film, 5, 2), film, 160, 90)) == [5, 6]


def test_an_interlaced_film_shows_no_combs(tmp_path):
    pictures = np.full((50, 96, 320, 3), 30, np.uint8)
    for field, picture in enumerate(pictures):
        picture[:, field * 6 : field * 6 + 24] = 220
    options = ("-vf", "interlace", "-flags", "+ilme+ildct", "-c:v", "mpeg2video", "-q:v", 1)
    film = probe_film(write_film(tmp_path / "film.mpg", pictures, 50, options=options))

    def combs(film):
        frames = rgb(to_display(film_frames(film, 10, 2), film, 320, 96), 320, 96)
        return np.abs(np.diff(frames, axis=1)).mean()

    assert (film.interlaced, str(film.rate)) == (True, "25/1")
    assert combs(film) < combs(film.model_copy(update={"interlaced": False})) / 10


@pytest.mark.parametrize(
    ("options", "light", "tolerance"),
    [
        (X264, "sdr", 4),
        (("-vf", "zscale=m=170m", *X264), "sdr", 4),
        ((*X264, "-color_range", "pc"), "sdr", 4),
        (("-vf", f"{TO_2020}:t=smpte2084", *X264, *TEN_BITS), "pq", 6),
        (("-vf", f"{TO_2020}:t=arib-std-b67", *X264, *TEN_BITS), "hlg", 6),
        (("-vf", f"{TO_2020}:t=2020_10", *X264, *TEN_BITS), "wide", 6),
    ],
)
def test_colours_survive(tmp_path, options, light, tolerance):
    plain = write_film(tmp_path / "plain.mkv", STRIPES)
    film = probe_film(convert("-i", plain, *options, tmp_path / "film.mkv"))
    assert film.light == light
    for frames in (
        to_display(film_frames(film), film, 80, 44),
        to_rgb(film_frames(film), film, 80, 44),
    ):
        assert np.abs(rgb(frames, 80, 44)[1, 20, 10::20] - COLOURS).max() <= tolerance


@pytest.mark.parametrize(("size", "matrix"), [("1280:720", "bt709"), ("720:576", "bt601")])
def test_an_untagged_film_takes_the_matrix_of_its_size(tmp_path, size, matrix):
    plain = write_film(tmp_path / "plain.mkv", STRIPES)
    untag = f"scale={size}:out_color_matrix={matrix},format=yuv420p,setparams=colorspace=unknown"
    film = probe_film(convert("-i", plain, "-vf", untag, *X264, tmp_path / "film.mkv"))
    shown = rgb(to_display(film_frames(film), film, 80, 44), 80, 44)
    assert film.matrix == matrix
    assert np.abs(shown[1, 20, 10::20] - COLOURS).max() <= 4


@pytest.mark.parametrize("numbers", [[7], [n for n in range(240) if n % 3]])
def test_any_number_of_frames_can_be_picked(tmp_path, numbers):
    film = probe_film(write_numbered_film(tmp_path / "a.mp4", 240))
    assert read_numbers(only_frames(film_frames(film), numbers)) == numbers
