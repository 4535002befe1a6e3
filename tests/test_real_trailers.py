"""Trailers of the real films, judged by the outside checker that lies beside them."""

from statistics import mean, median

import numpy as np
import pytest
from support.checker import check
from support.speech import recovered, transcribe
from support.trailers import sources

from beat_trailer import api
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.media.probe import probe_sound
from beat_trailer.tools.media.sound import read_sound

pytestmark = pytest.mark.real

SNOW = [Span(start_s=0, end_s=101), Span(start_s=406, end_s=437)]
"""Model-labelled from a contact sheet of Sintel."""


def make(media, folder, track, film="sintel.mp4", **options):
    options = {"length_s": 60, "title": "Sintel"} | options
    return api.make(media / film, media / "music" / f"{track}.ogg", folder / "t.mp4", **options)


def words_heard(result):
    mix, lines = read_sound(probe_sound(result.video)), result.cut.lines
    heard = transcribe(np.concatenate([mix[line.at_sample :][: line.samples] for line in lines]))
    return recovered(" ".join(line.text for line in lines), heard)


@pytest.fixture(scope="module")
def sintel(media, tmp_path_factory):
    return make(media, tmp_path_factory.mktemp("sintel"), "war_of_freedom")


def test_the_default_trailer_passes_and_its_lines_are_heard(media, sintel):
    labels = media / "sintel.labels.json"
    check(media, sintel, "--labels", labels, "--length", 60, "--bpm", 140, "--first-beat", 0.035)
    assert len(sintel.cut.lines) >= 3
    assert words_heard(sintel) >= 0.9


def test_with_subtitles_and_music_that_builds(media, tmp_path):
    result = make(media, tmp_path, "wesnoth_heroes_rite", subtitles=media / "sintel.en.vtt")
    check(media, result, "--labels", media / "sintel.labels.json", "--length", 60, "--builds")
    cut, steps = result.cut, result.cut.steps
    assert len(cut.lines) >= 3
    assert words_heard(result) >= 0.9

    bars = [step.bar for step in sorted(steps, key=lambda s: s.energy) if step.stress == "downbeat"]
    third, bar_at = len(bars) // 3, {step.at_frame: step.bar for step in steps}
    quiet, loud = (
        mean(clip.frames for clip in cut.clips if bar_at[clip.at_frame] in some)
        for some in (bars[:third], bars[-third:])
    )
    # Even the loudest phrases open on a held shot, and the dark climax needs time to be read.
    assert quiet >= 1.5 * loud


def test_live_action_with_few_shots(media, tmp_path):
    film = "tears_of_steel_battle.webm"
    check(
        media,
        make(media, tmp_path, "wesnoth_battle_epic", film, length_s=15, title="Tears of Steel"),
        "--length",
        15,
    )


def test_requests_on_the_real_film(sintel):
    def draft(request):
        return api.revise(request, sintel.run, version=1, review=True)

    def median_s(result):
        return median(span.length_s for span in sources(result))

    assert median_s(draft("faster")) <= 0.75 * median_s(sintel)
    assert not any(span.overlaps(snow) for span in sources(draft("no snow")) for snow in SNOW)
    assert draft("make it 30 seconds").cut.frames == 30 * 24
    absent = draft("show the submarine")
    assert (absent.is_new, absent.cut) == (False, sintel.cut)
    assert "submarine" in " ".join([*absent.answer, *absent.version.notes])


def test_an_edit_to_one_line_leaves_the_others_in_place(sintel):
    lines = sintel.cut.lines
    after = api.revise("drop the first line", sintel.run, version=1, review=True).cut.lines
    assert [line for line in lines if line in after] == lines[1:]


@pytest.mark.parametrize("length_s", [30, 15])
def test_a_cut_down_passes_and_keeps_to_the_cut(media, sintel, tmp_path, length_s):
    shorter = [ops.SetLength(seconds=length_s)]
    result = api.revise(run=sintel.run, version=1, output=tmp_path, operations=shorter)
    check(media, result, "--labels", media / "sintel.labels.json", "--length", length_s)
    long, short = sintel.cut, result.cut
    was = {clip.id: clip.source(long.rate) for clip in long.clips}
    assert all(clip.source(short.rate).overlaps(was[clip.id]) for clip in short.clips)
    assert (short.clips[0].id, short.clips[-1].id) == (long.clips[0].id, long.clips[-1].id)
    assert short.title.text == "Sintel"
    assert short.lines and {x.text for x in short.lines} <= {x.text for x in long.lines}
    api.restore(1, sintel.run, sintel.video)


@pytest.mark.parametrize("at_s", [27, 94], ids=["clean footage after a title", "under a title"])
def test_a_pin_outranks_the_guess_that_a_shot_shows_text(media, tmp_path, at_s):
    first = make(media, tmp_path, "war_of_freedom", length_s=15, draft=True)
    cut = api.revise(run=first.run, operations=[ops.Insert(film_s=at_s, lock=True)]).cut
    frame = cut.rate.frame(at_s)
    assert any(clip.source_frame <= frame < clip.source_frame + clip.frames for clip in cut.clips)
