import numpy as np
import pytest
from support.films import X264, convert, numbered_pictures, write_numbered_film

from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.survey import stretches
from beat_trailer.tools.analysis.survey.skipping import MOST_SKIPPED, skipped_frames
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.analysis.survey.tiny import motion, read_tiny
from beat_trailer.tools.media.probe import probe_film

FRAMES, CUTS = 300, [41, 70, 131, 160, 189, 262]
UNEVEN = "-force_key_frames", "0,4,7.5,8.5,9.5,10"
ENCODERS = {
    "one that keeps cuts": X264,
    "one blind to cuts": (*X264, *UNEVEN, "-x264-params", "scenecut=0:b-adapt=0"),
    "no pyramid": (*X264, *UNEVEN, "-x264-params", "scenecut=0:b-adapt=0:b-pyramid=none"),
    "HEVC": ("-c:v", "libx265", "-preset", "ultrafast", "-crf", 16, "-tune", "psnr", *UNEVEN),
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "film.mkv"
    return write_numbered_film(path, FRAMES, cuts=CUTS, clicks_s=None)


def larger(original, path, options):
    return probe_film(convert("-i", original, "-s", "768x432", *options, path))


@pytest.mark.parametrize("encoder", ENCODERS)
def test_cuts_and_stills_are_exact_though_frames_are_skipped(
    original, tmp_path, monkeypatch, encoder
):
    monkeypatch.setattr(stretches, "STRETCH_S", 2.5)
    film = larger(original, tmp_path / "film.mp4", ENCODERS[encoder])
    survey = survey_film(film, Cache(tmp_path / "cache"))
    assert survey.skipped.mean() > 0.25
    assert survey.facts.frames == FRAMES
    assert [shot.first_frame for shot in survey.facts.shots[1:]] == CUTS
    assert not any("damaged" in note for note in survey.facts.notes)
    pictures = numbered_pictures(FRAMES, cuts=CUTS).astype(np.int16)
    for index, frame in enumerate(survey.stills.frames):
        still = np.asarray(survey.stills.image(index).resize((160, 90)))
        assert np.abs(pictures - still).mean(axis=(1, 2, 3)).argmin() == frame
    exact = motion(read_tiny(film))
    assert survey.motion[CUTS] == pytest.approx(exact[CUTS])
    assert np.median(survey.motion / (exact + 1e-6)) == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("even keyframes.mp4", ("-x264-params", "scenecut=0:keyint=24")),
        ("long runs.mp4", ("-x264-params", "bframes=16:b-adapt=0")),
        ("no true timestamps.avi", ()),
    ],
)
def test_no_frame_is_skipped_where_that_would_mislead(original, tmp_path, name, options):
    survey = survey_film(larger(original, tmp_path / name, X264 + options), Cache(tmp_path / "c"))
    assert not survey.skipped.any()
    assert len(survey.facts.shots) == len(CUTS) + 1


def test_a_film_trimmed_without_encoding_may_open_on_a_skipped_frame(original, tmp_path):
    whole = larger(original, tmp_path / "film.mp4", X264).path
    for lost in range(5, 9):
        path = convert("-ss", lost / 24, "-i", whole, "-c", "copy", tmp_path / f"{lost}.mp4")
        survey = survey_film(probe_film(path), Cache(tmp_path / "cache"))
        assert survey.skipped.any()
        assert [shot.first_frame + lost for shot in survey.facts.shots[1:]] == CUTS


def test_a_picture_that_the_film_holds_is_not_skipped():
    stamps = np.repeat([0, 1, 2, 3], [2, MOST_SKIPPED + 2, 1, 3])
    assert np.flatnonzero(skipped_frames(stamps)).tolist() == [1, len(stamps) - 2, len(stamps) - 1]
