"""Operations on levels, stops, the film's sound and the music."""

from itertools import pairwise

import numpy as np
import pytest
from support.invariants import check_change, check_cut
from support.synthetic import first_cut, revised, synthetic_material

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import SAMPLE_RATE, Span
from beat_trailer.messages.operations import Place
from beat_trailer.tools.editing.changes import describe_changes
from beat_trailer.tools.editing.grid import step_at


def seconds(sound):
    return sound.at_sample / SAMPLE_RATE, (sound.at_sample + sound.samples) / SAMPLE_RATE


def test_levels_add_up_for_a_stem_a_line_and_a_range(cut, do):
    during = Span(start_s=10.1, end_s=19.9)
    after = do(
        cut,
        ops.SetLevel(of="music", by_db=-3),
        ops.SetLevel(of="music", by_db=-2),
        ops.SetLevel(of="ducking", by_db=-4, id=cut.lines[0].id),
        ops.SetLevel(of="dialogue", by_db=2, during=during),
        ops.SetLevel(of="music", by_db=-6, during=during),
    )
    assert after.levels.music_db == -5 and after.clips == cut.clips
    assert [(x.duck_db, x.gain_db) for x in after.lines] == [(-4, 0), (0, 2), (0, 2), (0, 0)]
    assert [(seconds(cue), cue.gain_db) for cue in after.cues] == [((10, 20), -6)]
    assert not do(after, ops.SetLevel(of="music", by_db=6, during=during)).cues


def test_a_stop_ends_on_its_beat_through_a_hold_a_move_and_a_new_length(cut, do):
    stopped = do(cut, ops.StopMusic(during=Span(start_s=56, end_s=57.1)))
    (stop,) = stopped.cues
    assert (stop.kind, seconds(stop)) == ("stop", (56, 57))
    assert seconds(do(stopped, ops.Hold(id=stop.id, by_s=0.4)).cues[0]) == (55.5, 57)
    assert seconds(do(stopped, ops.Trim(id=stop.id, by_s=0.1)).cues[0]) == (56.5, 57)
    moved = do(stopped, ops.Move(id=stop.id, to=Place(where="at", at_s=30.1)))
    assert seconds(moved.cues[0]) == (30, 31)
    shorter = do(stopped, ops.SetLength(seconds=30))
    assert shorter.cues[0].placed(cut.rate).end_frame == shorter.hit_frame


def test_the_films_sound_follows_its_clip(cut, do):
    clip = [clip for clip in cut.clips if clip.frames == 24][-1]
    after = do(cut, ops.HearFilm(id=clip.id), ops.Move(id=clip.id, to=Place(where="start")))
    assert after.in_sync(after.clips[0], after.effects[0]) and seconds(after.effects[0]) == (0, 1)
    assert not do(after, ops.Remove(id=clip.id)).effects


@pytest.mark.parametrize(("source", "start_s", "sign"), [("loud", 0, 1), ("quiet", 41, -1)])
def test_other_bars_play_in_a_range_and_the_picture_stays(cut, do, source, start_s, sign):
    after = do(
        cut, ops.ReplaceMusic(during=Span(start_s=start_s, end_s=start_s + 8), source=source)
    )
    old, new = (each.steps[2 * start_s + 8].source_bar for each in (cut, after))
    assert sign * (new - old) > 4, "the track builds, so later bars are louder"
    assert after.clips == cut.clips
    assert after.steps[-1].source_bar == cut.steps[-1].source_bar


@pytest.mark.parametrize(("start_s", "source"), [(20, "loud"), (41, "quiet"), (10, 60.0)])
def test_other_bars_play_in_a_range_when_the_tempo_drifts(cache, start_s, source):
    material = synthetic_material(cache, "30000/1001", "drifting")
    cut = first_cut(material)
    op = ops.ReplaceMusic(during=Span(start_s=start_s, end_s=start_s + 9), source=source)
    after = revised(material, cut, op)
    check_cut(material, after)
    check_change(material, cut, op, after)
    old, new = (step_at(x, cut.rate.frame(start_s + 4)).source_bar for x in (cut, after))
    assert abs(new - old) > 4 and after.hit_frame == cut.hit_frame
    downbeats = np.array(material.facts.music.facts.downbeats_s) * SAMPLE_RATE
    for part, following in pairwise(after.music_parts):
        assert part.at_sample + part.samples == following.at_sample
        for splice in (part.source_sample + part.samples, following.source_sample):
            assert np.abs(downbeats - splice).min() < SAMPLE_RATE / 50


def test_the_answer_gives_a_cues_time_once(cut, do):
    after = do(cut, ops.StopMusic(during=Span(start_s=56, end_s=57)))
    assert " ".join(describe_changes(cut, after)).count("0:56") == 1


def test_a_new_part_of_the_track_keeps_the_clips(cut, do):
    after = do(cut, ops.SetMusicRange(track=Span(start_s=30, end_s=100)))
    assert min(part.source_sample for part in after.music_parts) >= 29.9 * SAMPLE_RATE
    assert [item.id for item in after.items()] == [item.id for item in cut.items()]
