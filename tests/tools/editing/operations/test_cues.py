"""BEAT's own cues and effects: what a first cut gets, how they follow, and the user's changes."""

from dataclasses import replace

import numpy as np
import pytest
from support.synthetic import ACTION_SHOTS, first_cut

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.operations import Place
from beat_trailer.messages.render import Loudness
from beat_trailer.tools.editing.changes import describe_changes
from beat_trailer.tools.editing.checks.sound import check_shape
from beat_trailer.tools.editing.exchanges import key_line
from beat_trailer.tools.editing.items import find, without
from beat_trailer.tools.editing.presets import PAPER
from beat_trailer.tools.editing.sound.design import DROP, RETURN, RISE, STOP, with_design

TITLE_HIT = "hit on title"


@pytest.fixture(scope="module")
def material(material):
    """The track is as loud all through."""
    return with_levels(material, lambda at_s: 0 * at_s)


@pytest.fixture(scope="module")
def cut(material):
    return first_cut(material)


def with_levels(material, level_db):
    music = material.facts.music
    loudness = 0.01 * 10 ** (level_db(np.arange(len(music.loudness)) / 100) / 10)
    return replace(material, facts=replace(material.facts, music=replace(music, loudness=loudness)))


def cue(cut, purpose):
    return find(cut, cut.designed[purpose])


def frames(cut, item):
    lies = cut.place_of(find(cut, item.id))
    return lies.at_frame, lies.end_frame


def kinds(cut):
    return [each.kind for each in cut.cues]


def redesigned(cut, material):
    bare = cut.model_copy(update={"cues": [], "designed": {}})
    return with_design(bare, material.facts.music)


def test_a_flat_track_gets_a_low_start_a_drop_a_stop_and_a_hit_on_the_title(cut):
    climax = next(act.at_frame for act in cut.acts if act.name == "climax")
    assert frames(cut, cue(cut, RISE)) == (0, climax) and cue(cut, RISE).gain_db <= -12
    (first, end), (said, done) = frames(cut, cue(cut, DROP)), frames(cut, key_line(cut))
    assert first < said and done <= end == frames(cut, cue(cut, RETURN))[0]
    assert frames(cut, cue(cut, STOP)) == (cut.hit_frame - 24, cut.hit_frame)
    assert frames(cut, cue(cut, TITLE_HIT))[0] == cut.hit_frame
    assert frames(cut, cue(cut, "swell into title"))[1] == cut.hit_frame - 24
    assert kinds(cut).count("hit") <= 3 and kinds(cut).count("swell") <= 2


def test_a_track_with_its_own_build_and_break_is_not_shaped_twice(cut, material):
    part = cut.music_parts[-1]
    hit_s = (part.source_sample - part.at_sample) / 48_000 + cut.rate.seconds(cut.hit_frame)

    def level_db(at_s):
        return np.where((hit_s - 0.7 < at_s) & (at_s < hit_s), -40, 0.4 * (at_s - hit_s))

    dynamic = redesigned(cut, with_levels(material, level_db))
    assert not {"rise", "stop"} & set(kinds(dynamic)) and TITLE_HIT in dynamic.designed
    gentler = redesigned(cut, with_levels(material, lambda at_s: 0.08 * at_s))
    assert cue(cut, RISE).gain_db < cue(gentler, RISE).gain_db < 0


def test_a_light_film_gets_one_hit(cut, material):
    light = redesigned(cut.model_copy(update={"card_style": "playful"}), material)
    assert kinds(light).count("hit") == 1
    assert cue(light, TITLE_HIT).gain_db < cue(cut, TITLE_HIT).gain_db


def test_the_film_is_heard_in_sync_clear_of_speech_and_score(cut, material):
    assert cut.effects
    for effect in cut.effects:
        (clip,) = (clip for clip in cut.clips if cut.in_sync(clip, effect))
        assert material.facts.shot_at(clip.source_frame) in ACTION_SHOTS[4:] and effect.featured
        quiet = (*cut.lines, cue(cut, STOP))
        assert not any(cut.place_of(each).overlaps(cut.place_of(effect)) for each in quiet)


def test_the_papers_preset_gets_none_of_it(material):
    cut = first_cut(replace(material, preset=PAPER), length_s=20)
    assert not (cut.cues or cut.effects or cut.rules.sound)


def test_a_cut_without_the_rule_gets_nothing_until_it_is_asked_for(cut, do):
    rules = cut.rules.model_copy(update={"sound": {}})
    old = without(cut, *cut.cues, *cut.effects).model_copy(update={"rules": rules, "designed": {}})
    revised = do(old, ops.Refill(), ops.SetLength(seconds=45), ops.FindLines(count=1))
    assert not (revised.cues or revised.effects)
    asked = do(old, ops.SetSound(of="all", amount="usual"))
    assert kinds(asked) == kinds(cut) and asked.effects


def test_the_drop_and_its_hit_follow_the_line_and_go_with_it(cut, do):
    line = key_line(cut)
    moved = do(cut, ops.Move(id=line.id, to=Place(where="at", at_s=35)))
    first, end = frames(moved, cue(cut, DROP))
    assert first < frames(moved, line)[0] < end == frames(moved, cue(cut, RETURN))[0]
    (said,) = (each for each in describe_changes(cut, moved) if "drop" in each or "hit" in each)
    assert said.startswith("The sound follows, with")
    removed = do(cut, ops.Remove(id=line.id))
    assert {x.id for x in cut.cues} - {x.id for x in removed.cues} == {
        cut.designed[purpose] for purpose in (DROP, RETURN)
    }


def test_a_replaced_clip_leaves_the_cues_alone(cut, do):
    after = do(cut, ops.Remove(id=cut.clips[-4].id))
    assert after.cues == cut.cues


@pytest.mark.parametrize("seconds", [15, 30, 80])
def test_a_new_length_keeps_what_the_user_set_and_removed(cut, do, seconds):
    hit, stop = cue(cut, TITLE_HIT), cue(cut, STOP)
    after = do(
        cut,
        ops.Remove(id=cut.designed[RISE]),
        ops.SetLevel(of="effects", id=hit.id, by_db=-5),
        ops.Hold(id=stop.id, by_s=0.5),
        ops.SetLength(seconds=seconds),
    )
    assert "rise" not in kinds(after)
    assert find(after, hit.id).gain_db == hit.gain_db - 5
    assert frames(after, hit)[0] == after.hit_frame
    assert frames(after, stop) == (after.hit_frame - 36, after.hit_frame)
    assert "rise" in kinds(do(after, ops.SetSound(of="shape", amount="usual")))


def test_a_hit_is_added_on_a_clip_and_stays_on_it(cut, do):
    clip = cut.clips[-6]
    after = do(cut, ops.AddCue(kind="hit", to=Place(where="before", id=clip.id), by_db=4))
    (hit,) = (each for each in after.cues if each.reason == "request")
    assert (frames(after, hit)[0], hit.gain_db) == (clip.at_frame, 4)
    after = do(after, ops.Move(id=clip.id, to=Place(where="start")), ops.Trim(id=hit.id, by_s=0.5))
    assert frames(after, hit) == (0, 31)


def test_with_no_place_a_cue_takes_a_free_moment_and_on_a_taken_one_is_louder(cut, do):
    for kind in ("hit", "swell"):
        after = do(cut, ops.AddCue(kind=kind))
        assert kinds(after).count(kind) == kinds(cut).count(kind) + 1
        again = do(cut, ops.AddCue(kind=kind, to=Place(where="end")))
        louder = [a.gain_db - b.gain_db for a, b in zip(again.cues, cut.cues, strict=True)]
        assert sorted(louder)[-2:] == [0, 3]
    with pytest.raises(InputError, match="leads up to a moment"):
        do(cut, ops.AddCue(kind="swell", to=Place(where="start")))


def test_a_swell_keeps_its_end_and_an_effect_stays_in_its_clip(cut, do):
    swell, effect = cue(cut, "swell into title"), cut.effects[0]
    first, end = frames(cut, swell)
    assert frames(do(cut, ops.Hold(id=swell.id, by_s=1)), swell) == (first - 24, end)
    clip = next(clip for clip in cut.clips if cut.in_sync(clip, effect))
    whole = do(cut, ops.HearFilm(id=clip.id))
    heard = next(each for each in whole.effects if each.reason == "request")
    after = do(whole, ops.Trim(id=heard.id, by_s=0.1), ops.Hold(id=heard.id, by_s=9))
    assert frames(after, heard) == (clip.at_frame, clip.end_frame)
    assert frames(do(cut, ops.Move(id=effect.id, to=Place(where="start"))), effect)[0] == 0


def test_a_stop_that_is_asked_for_takes_the_place_of_beats_own(cut, do):
    after = do(cut, ops.StopMusic(during=Span(start_s=55, end_s=57)))
    assert kinds(after).count("stop") == 1
    assert frames(after, cue(cut, STOP)) == (55 * 24, 57 * 24)
    swell = cue(cut, "swell into title")
    assert frames(after, swell)[1] == 55 * 24
    assert frames(do(cut, ops.Remove(id=cut.designed[STOP])), swell)[1] == cut.hit_frame


def test_loud_bars_in_the_opening_are_not_turned_down(cut, do):
    after = do(cut, ops.ReplaceMusic(during=Span(start_s=0, end_s=8), source="loud"))
    assert "rise" not in kinds(after) + kinds(do(after, ops.SetLength(seconds=50)))


@pytest.mark.parametrize(("part", "kind"), [("hits", "hit"), ("swells", "swell")])
def test_more_less_and_none_are_standing_rules(cut, do, part, kind):
    none, less, more = (do(cut, ops.SetSound(of=part, amount=x)) for x in ("none", "less", "more"))
    counts = [kinds(each).count(kind) for each in (none, less, cut, more)]
    assert 0 == counts[0] < counts[1] < counts[2] < counts[3]
    assert kind not in kinds(do(none, ops.SetLength(seconds=75)))
    assert [x for x in none.cues if x.kind != kind] == [x for x in cut.cues if x.kind != kind]


def test_effects_go_off_for_good_and_come_back_on_request(cut, do):
    off = do(cut, ops.SetSound(of="effects", amount="none"))
    assert not off.effects and not do(off, ops.Refill()).effects
    assert "Off: sounds of the film's own." in describe_changes(cut, off)
    more = do(off, ops.SetSound(of="effects", amount="more"))
    assert len(more.effects) >= len(cut.effects)
    assert len(do(more, ops.SetSound(of="effects", amount="less")).effects) < len(more.effects)


def test_the_critic_faults_a_flat_mix_unless_the_user_made_it_so(cut, do):
    def faulted(cut, **figures):
        figures = {"range_lu": 11, "drop_db": 40, **figures}
        verdicts = check_shape(cut, Loudness(lufs=-14, true_peak_db=-2, **figures))
        return [verdict.rule for verdict in verdicts if verdict.faults]

    assert faulted(cut) == []
    assert faulted(cut, range_lu=5, drop_db=9) == ["the sound has a shape", "a drop and a hit"]
    assert faulted(cut, effects_over_music_lu=[-20]) == ["the film is heard"]
    assert faulted(do(cut, ops.Remove(id=cut.designed[STOP])), drop_db=9) == []
