import shutil
import subprocess
import sys

import numpy as np
import pytest
from support.films import X264, convert, numbered_pictures, scenery, write_film, write_numbered_film

from beat_trailer.progress import listening
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.survey import nvdec, stretches
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.analysis.survey.tiny import motion, read_tiny, spikes
from beat_trailer.tools.media.probe import probe_film

CUTS = [48, 100, 170]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    film = tmp_path_factory.mktemp("film") / "film.mkv"
    options = (*X264, "-g", 30, "-c:a", "flac")
    return write_numbered_film(film, 240, cuts=CUTS, clicks_s=[5.01], options=options)


def starts(survey):
    return [shot.first_frame for shot in survey.facts.shots[1:]]


def test_a_survey_measures_every_frame(path, cache):
    survey = survey_film(probe_film(path), cache)
    grey = numbered_pictures(240, cuts=CUTS) @ [0.2126, 0.7152, 0.0722]
    assert (survey.facts.frames, starts(survey), survey.facts.notes) == (240, CUTS, [])
    assert survey.luma == pytest.approx(grey.mean(axis=(1, 2)), abs=1.5)
    assert survey.contrast == pytest.approx(grey.std(axis=(1, 2)), rel=0.15)
    assert sorted(np.argsort(survey.motion)[-3:]) == CUTS
    assert np.flatnonzero(survey.loudness_db > -90).tolist() == [120]
    assert survey.facts.speech == []


def test_each_still_is_the_frame_that_it_claims(path, cache):
    stills = survey_film(probe_film(path), cache).stills
    pictures = numbered_pictures(240, cuts=CUTS).astype(np.int16)
    assert stills.frames.tolist() == list(range(0, 240, 12))
    for index in range(len(stills)):
        errors = np.abs(pictures - np.asarray(stills.image(index))).mean(axis=(1, 2, 3))
        assert (errors.argmin(), errors.min() < 3) == (stills.frames[index], True)


def test_blur_lowers_sharpness(path, cache, tmp_path):
    blurred = convert("-i", path, "-vf", "gblur=2", "-an", tmp_path / "blurred.mp4")
    sharp, soft = (survey_film(probe_film(p), cache).stills.sharpness for p in (path, blurred))
    assert (soft < sharp / 2).all()


def test_the_spike_measure_finds_the_cuts_of_any_file(path):
    assert np.flatnonzero(spikes(motion(read_tiny(probe_film(path))), 24) > 2.5).tolist() == CUTS


def test_a_copy_is_a_cache_hit_that_imports_no_torch(path, cache, tmp_path):
    key = survey_film(probe_film(path), cache).key
    program = (
        "import sys; from pathlib import Path\n"
        "from beat_trailer.tools.analysis.survey.survey import *\n"
        "from beat_trailer.tools.media.probe import probe_film\n"
        "print(survey_film(probe_film(sys.argv[1]), Cache(Path(sys.argv[2]))).key)\n"
        "print('torch' in sys.modules)"
    )
    command = [sys.executable, "-c", program, shutil.copy(path, tmp_path), cache.root]
    assert subprocess.check_output(command, text=True).split() == [key, "False"]


def test_a_stopped_survey_continues_and_equals_one_pass(path, cache, tmp_path, monkeypatch):
    film, own = probe_film(path), Cache(tmp_path)
    whole = survey_film(film, cache)
    decode, decoded = stretches._decode, []
    monkeypatch.setattr(stretches, "STRETCH_S", 2)
    monkeypatch.setattr(stretches, "cores", lambda: 1)
    monkeypatch.setattr(stretches, "_decode", lambda *a: (decoded.append(a[1]), decode(*a)))

    def interrupt(event):
        if event.text == "Reading the film" and event.share > 0.5:
            raise KeyboardInterrupt

    with listening(interrupt), pytest.raises(KeyboardInterrupt):
        survey_film(film, own)
    decoded.clear()
    resumed = survey_film(film, own)
    assert decoded == [96, 144, 192]
    assert resumed.facts == whole.facts
    assert np.array_equal(resumed.motion, whole.motion)
    assert resumed.stills.path.read_bytes() == whole.stills.path.read_bytes()
    assert not list(tmp_path.rglob("*.rgb"))


def test_with_an_nvidia_driver_the_shots_are_the_same_and_a_note_says_what_decoded(
    path, cache, tmp_path, monkeypatch
):
    whole, events = survey_film(probe_film(path), cache), []
    monkeypatch.setattr(stretches, "STRETCH_S", 2)
    monkeypatch.setattr(stretches, "cores", lambda: 4)
    monkeypatch.setattr(nvdec, "which", lambda name: name)
    with listening(events.append):
        assert survey_film(probe_film(path), Cache(tmp_path)).facts.shots == whole.facts.shots
    assert any(event.kind == "note" and "NVDEC" in event.text for event in events)


def test_seeking_into_open_gops_is_not_taken_for_damage(path, tmp_path, monkeypatch):
    monkeypatch.setattr(stretches, "STRETCH_S", 2)
    options = "-an", "-x264-params", "open-gop=1:keyint=20:scenecut=0"
    film = probe_film(convert("-i", path, *options, tmp_path / "open.ts"))
    assert not any("damaged" in note for note in survey_film(film, Cache(tmp_path)).facts.notes)


def test_a_truncated_film_is_used_as_far_as_it_goes(path, tmp_path, monkeypatch):
    monkeypatch.setattr(stretches, "STRETCH_S", 2)
    short = tmp_path / "short.mkv"
    short.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    survey = survey_film(probe_film(short), Cache(tmp_path / "cache"))
    assert 60 < survey.facts.frames == len(survey.luma) < 170
    assert starts(survey) == [cut for cut in CUTS if cut < survey.facts.frames]
    assert "cut short" in survey.facts.notes[0]


def test_damage_in_the_middle_moves_no_later_frame(path, tmp_path):
    damaged = convert("-i", path, "-an", "-c", "copy", tmp_path / "damaged.ts")
    packets = np.fromfile(damaged, np.uint8).reshape(-1, 188)
    np.delete(packets, np.s_[len(packets) // 4 : len(packets) // 3], axis=0).tofile(damaged)
    facts = survey_film(probe_film(damaged), Cache(tmp_path / "cache")).facts
    assert (facts.frames, facts.shots[-1].first_frame) == (240, CUTS[-1])


@pytest.mark.parametrize(("pad", "box"), [("640:480:0:60", (0, 60)), ("800:360:80:0", (80, 0))])
def test_black_bars_are_left_out(tmp_path, cache, pad, box):
    pictures = scenery(3, 24, (640, 360))
    path = write_film(tmp_path / "film.mp4", pictures, options=("-vf", f"pad={pad}", *X264))
    film = probe_film(path)
    survey = survey_film(film, cache)
    found = survey.facts.picture
    pixels = np.array([found.left, found.top, found.width, found.height])
    assert pixels * np.tile([film.width, film.height], 2) == pytest.approx([*box, 640, 360])
    still = survey.stills.image(0)
    assert np.abs(np.asarray(still.resize((640, 360)), int) - pictures[0]).mean() < 3
    assert survey.luma[0] == pytest.approx((pictures[0] @ [0.2126, 0.7152, 0.0722]).mean(), abs=3)
    assert survey.facts.notes == ["The film has no sound, so the trailer has only the music."]
    assert survey.loudness_db.tolist() == [-100] * 24


@pytest.mark.parametrize("frames", [1, 30])
def test_a_black_film_is_one_shot(tmp_path, cache, frames):
    path = write_film(tmp_path / "film.mp4", np.zeros((frames, 90, 160, 3), np.uint8))
    facts = survey_film(probe_film(path), cache).facts
    assert (facts.frames, len(facts.shots), facts.picture.height) == (frames, 1, 1)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_speech_is_found_where_it_is(path, cache, tmp_path, two_threads):
    import torch

    words = tmp_path / "words.wav"
    subprocess.run(["espeak-ng", "-w", words, "What brings you to this land?"], check=True)
    late = ("-map", "0:v", "-map", "1:a", "-c:v", "copy", "-af", "adelay=4000,apad=whole_dur=10")
    threads = torch.get_num_threads()
    film = probe_film(convert("-i", path, "-i", words, *late, tmp_path / "film.mkv"))
    speech = survey_film(film, cache).facts.speech
    assert speech[0].start_s == pytest.approx(4, abs=0.2)
    assert 5 < speech[-1].end_s < 6.5
    assert torch.get_num_threads() == threads
