"""The render is checked against what the survey saw, whatever the renderer did."""

from dataclasses import replace

import numpy as np
import pytest
from support.cuts import simple_cut
from support.films import X264, convert, scenery, write_film
from support.music import write_building_track

from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Card, Clip, Cut
from beat_trailer.messages.render import RenderOptions
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.delivery.render.trailer import render_trailer
from beat_trailer.tools.editing.checks.fidelity import FROZEN, OTHER, check_fidelity
from beat_trailer.tools.editing.checks.rendered import Rendered, reading
from beat_trailer.tools.media.probe import probe_film

DRAFT = RenderOptions(draft=True)
CLIPS = [
    Clip(at_frame=0, frames=30, source_frame=5, opens_with="fade", transition_frames=8),
    Clip(at_frame=30, frames=30, source_frame=70, opens_with="dissolve", transition_frames=9),
    Clip(at_frame=60, frames=30, source_frame=130, opens_with="flash", transition_frames=6),
    Clip(at_frame=90, frames=40, source_frame=190, speed=0.4, fade_out_frames=8),
    Clip(at_frame=134, frames=30, source_frame=250),
]


@pytest.fixture(scope="module")
def surveyed(tmp_path_factory, cache):
    """A cut of five shots between black bars, of which the third is dark and the last is still."""
    folder = tmp_path_factory.mktemp("fidelity")
    shots = [scenery(n, 60, (320, 136), 2 * (n < 4)) // (12 if n == 2 else 1) for n in range(5)]
    pictures = np.pad(np.concatenate(shots), [(0, 0), (22, 22), (0, 0), (0, 0)])
    film = write_film(folder / "film.mp4", pictures)
    survey = survey_film(probe_film(film), cache)
    write_building_track(folder / "music.wav", 8.0)
    base = Cut.model_construct(music=str(folder / "music.wav"), rate=Rate(num=24))
    cards = [Card(at_frame=45, frames=25, text="Nothing is as it seems")]
    return survey, simple_cut(base, film, CLIPS, 164, cards=cards, picture=survey.facts.picture)


def rendered(cut, folder, cache, options=DRAFT):
    render_trailer(cut, folder / "trailer.mp4", cache, options)
    return folder / "trailer.mp4"


def checked(survey, cut, video, options, cache):
    with reading(video) as render:
        return check_fidelity(survey, cut, render, options, cache)


@pytest.mark.parametrize("options", [DRAFT, RenderOptions(draft=True, shape="square")])
def test_only_a_clip_from_elsewhere_is_at_fault(surveyed, tmp_path, cache, options):
    survey, cut = surveyed
    verdict = checked(survey, cut, rendered(cut, tmp_path, cache, options), options, cache)
    assert (verdict.faults, verdict.figure) == ([], "0 of 5 clips differ")

    clips = [CLIPS[0].model_copy(update={"source_frame": 185}), *CLIPS[1:]]
    wrong = rendered(cut.model_copy(update={"clips": clips}), tmp_path, cache, options)
    verdict = checked(survey, cut, wrong, options, cache)
    assert verdict.forbids
    assert [(fault.clip, fault.text) for fault in verdict.faults] == [(0, OTHER)]


def test_a_frozen_clip_is_at_fault(surveyed, tmp_path, cache):
    survey, cut = surveyed
    freeze = ("-filter_complex", "split[a][b];[a][b]freezeframes=90:129:90", *X264)
    frozen = convert("-i", rendered(cut, tmp_path, cache), *freeze, tmp_path / "frozen.mp4")
    faults = checked(survey, cut, frozen, DRAFT, cache).faults
    assert [(fault.clip, fault.text) for fault in faults] == [(3, FROZEN)]


def test_animation_on_twos_is_not_frozen_where_its_motion_is_an_estimate(surveyed, tmp_path, cache):
    film = write_film(tmp_path / "twos.mp4", scenery(0, 30, (320, 136), 6).repeat(2, axis=0))
    survey = survey_film(probe_film(film), cache)
    spread = np.full_like(survey.motion, survey.motion.mean())
    cut = simple_cut(surveyed[1], film, [Clip(at_frame=0, frames=40, source_frame=10)], 40)
    video, odd = rendered(cut, tmp_path, cache), np.arange(len(spread)) % 2 == 1

    def faults(name, skipped):
        seen = replace(survey, key=name + survey.key, motion=spread, skipped=skipped)
        return [fault.text for fault in checked(seen, cut, video, DRAFT, cache).faults]

    assert faults("estimated", odd) == []
    assert faults("measured", np.zeros_like(odd)) == [FROZEN]


def test_only_clips_that_changed_are_decoded_again(surveyed, tmp_path, cache, monkeypatch):
    survey, cut = surveyed
    checked(survey, cut, rendered(cut, tmp_path, cache), DRAFT, cache)
    reads, read = [], Rendered._decode
    monkeypatch.setattr(Rendered, "_decode", lambda *at: reads.append(at[1]) or read(*at))
    clips = [*CLIPS[:4], CLIPS[4].model_copy(update={"source_frame": 20})]
    cut = cut.model_copy(update={"clips": clips})
    assert not checked(survey, cut, rendered(cut, tmp_path, cache), DRAFT, cache).faults
    assert [(group.first, group.frames) for group in reads] == [(134, 30)]
