import shutil

import numpy as np
import pytest
from support import planted
from support.films import X264, convert

from beat_trailer import api
from beat_trailer.errors import InputError
from beat_trailer.progress import listening
from beat_trailer.tools.media.probe import probe_film
from beat_trailer.training import footage
from beat_trailer.training.contest import read_entries
from beat_trailer.training.features import title_features
from beat_trailer.training.recipe import Recipe

RECIPE = Recipe(**planted.SMALL, pretrain_epochs=2, finetune_epochs=2, excerpt_bars=4)
CUTS_S = [0, 3, 7.5, 12, 16]
"""Of the film, which is the sample from its third second on."""
CLIPS_S = [8, 3.5, None, 12.5]
"""Where each of the trailer's bars is from. One is a card."""


@pytest.fixture(scope="module")
def folder(sample_film, sample_track, tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage")
    film = folder / "light.mp4"
    convert("-ss", 3, "-i", sample_film, "-i", sample_track, "-t", 16, *X264, film)
    card = "drawbox=c=black:t=fill,drawbox=100:60:120:12:white:fill"
    clips = [
        f"[0:v]trim={at_s or 0}:duration=2,setpts=PTS-STARTPTS,{'null' if at_s else card}[c{n}];"
        for n, at_s in enumerate(CLIPS_S)
    ]
    graph = "".join(clips) + "[c0][c1][c2][c3]concat=4,fps=24[v]"
    inputs = [
        "-i",
        film,
        "-i",
        sample_track,
        "-filter_complex",
        graph,
        "-map",
        "[v]",
        "-map",
        "1:a",
    ]
    convert(*inputs, "-t", 8, *X264, folder / "light_trailer.mp4")
    return folder


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_files_are_grouped_into_titles_and_pairs(tmp_path):
    touch(tmp_path, "a.MOV", "a-Trailer2.mp4", "a_teaser.mkv", "b/x.mp4", "b/x trailer.mp4")
    touch(tmp_path, "c_trailer.mp4", "notes.txt", "._a.MOV")
    assert [video.title for video in footage.find_videos(tmp_path)] == list("aaabbc")
    pairs = [(pair.title, pair.film.name) for pair in footage.find_pairs(tmp_path)]
    assert pairs == [("a", "a.MOV"), ("a", "a.MOV"), ("b", "x.mp4")]
    (tmp_path / "b/x.mp4").unlink()
    with pytest.raises(InputError, match="no film with its trailer"):
        footage.find_pairs(tmp_path / "b")


def test_a_pair_is_labelled_with_the_moments_that_its_trailer_shows(folder, cache):
    [example] = footage.pair_examples(*footage.find_pairs(folder), cache, RECIPE)
    shots = title_features(probe_film(folder / "light.mp4"), cache).shots
    assert example.labelled.tolist() == [at_s is not None for at_s in CLIPS_S]
    for row, at_s in zip(example.targets, CLIPS_S, strict=True):
        if at_s:
            assert at_s - 0.5 < shots.spans_s[row.argmax()].mean() < at_s + 2.5
            assert shots.shot[row.argmax()] == np.searchsorted(CUTS_S, at_s) - 1


def test_v2m_takes_its_sound_from_beside_the_video_and_bad_files_are_named(folder, cache, tmp_path):
    touch(tmp_path, "video/broken.mp4", "audio/broken.wav")
    for name in ("good", "unheard"):
        shutil.copy(folder / "light.mp4", tmp_path / f"video/{name}.mp4")
    convert("-i", folder / "light.mp4", "-t", 8, tmp_path / "audio/good.wav")
    notes = []
    with listening(lambda event: "left out" in event.text and notes.append(event.text)):
        videos = footage.find_videos(tmp_path)
        [example] = footage.gather(videos, footage.video_examples, cache, RECIPE, start_share=0.5)
    assert (example.title, len(example.audio)) == ("good", 4)
    assert (np.diff(example.targets.argmax(axis=1)) > 0).all()
    assert [note.split()[0] for note in notes] == ["unheard.mp4", "broken.mp4"]


def test_a_titles_features_are_computed_once_and_need_no_sound(folder, sample_film, cache):
    film = probe_film(folder / "light.mp4")
    first, events = title_features(film, cache), []
    with listening(events.append):
        again = title_features(film, cache)
    assert not events
    assert (again.shots.features == first.shots.features).all()
    assert np.diff(again.bars.spans_s[:-1]) == pytest.approx(2, abs=0.05)
    mute = title_features(probe_film(sample_film), cache)
    assert mute.bars is None and "has no sound" in mute.why_no_bars


def test_both_stages_run_from_media_to_a_checkpoint_that_cuts_a_trailer(folder, make, tmp_path):
    videos = tmp_path / "videos"
    videos.mkdir()
    shutil.copy(folder / "light.mp4", videos)
    training = api.train(tmp_path / "m.safetensors", videos=[videos], pairs=[folder], recipe=RECIPE)
    assert [epoch.stage for epoch in training.history] == [1, 1, 2, 2]
    result = make(aligner=training.checkpoint, review=True)
    assert result.cut.clips
    assert any("by MuVA (m.safetensors)" in each.text for each in api.trace(result.run).events)


def test_the_contest_asks_both_scorers_the_same_questions(folder, cache):
    [entry] = read_entries(folder, cache, RECIPE)
    assert (len(entry.stretches), len(entry.trailers)) == (2, 1)
    for question in (*entry.stretches, *entry.trailers):
        assert question.rival.shape == question.example.targets.shape
        assert question.rival.std(axis=1).min() > 0
