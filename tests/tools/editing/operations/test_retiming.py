"""The pace and the length."""

import pytest
from support.invariants import check_change, check_cut
from support.synthetic import first_cut, revised, synthetic_material

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.items import find


@pytest.mark.parametrize("seconds", [50, 30, 15])
@pytest.mark.parametrize("over", [False, True])
@pytest.mark.parametrize(("rate", "track"), [("24", "steady"), ("30000/1001", "drifting")])
def test_a_cut_down_is_the_same_trailer_in_brief(cache, rate, track, over, seconds):
    material, op = synthetic_material(cache, rate, track), ops.SetLength(seconds=seconds)
    cut = first_cut(material, cards_over_picture=over)
    short = revised(material, cut, op)
    check_cut(material, short)
    check_change(material, cut, op, short)

    old, new = ([clip.id for clip in each.clips] for each in (cut, short))
    assert new == [id_ for id_ in old if id_ in new]
    assert (new[0], new[-1], short.title.text) == (old[0], old[-1], "Ember")
    assert short.title.at_frame == short.hit_frame
    for clip in (clip for clip in short.clips if clip.end_frame <= short.hit_frame):
        was = find(cut, clip.id)
        fresh = max(was.source_frame - clip.source_frame, 0) + max(
            clip.source_end - was.source_end, 0
        )
        assert cut.rate.seconds(fresh) <= 0.11
    scraps = [clip for clip in short.clips if cut.rate.seconds(clip.frames) < 0.7]
    assert sum(cut.rate.seconds(find(cut, clip.id).frames) >= 0.7 for clip in scraps) <= 1
    assert any(cut.act_at(find(cut, id_).at_frame) == "climax" for id_ in new[:-1])
    weak = {step.at_frame for step in short.steps[1:] if step.stress == "beat"}
    assert sum(clip.at_frame in weak for clip in short.clips) <= len(short.clips) / 3

    question, answer = (find(short, line.id).placed(cut.rate) for line in cut.lines[1:3])
    assert 0 <= cut.rate.seconds(answer.at_frame - question.end_frame) < 1


def test_a_cut_down_keeps_what_is_locked(cut, do):
    kept = [cut.clips[10], cut.lines[3], cut.taglines[1]]
    short = do(cut, *(ops.Lock(id=item.id) for item in kept), ops.SetLength(seconds=20))
    assert all(find(short, item.id).locked for item in kept)
    assert find(short, kept[0].id).source_frames == kept[0].source_frames


def test_a_longer_trailer_keeps_every_item_in_order(cut, do):
    longer = do(cut, ops.SetLength(seconds=75))
    old = [item.id for item in cut.items()]
    assert [item.id for item in longer.items() if item.id in old] == old
    assert len(longer.clips) > len(cut.clips) and len(longer.lines) == 5
    assert (longer.clips[0].id, longer.clips[-1].id) == (cut.clips[0].id, cut.clips[-1].id)


@pytest.mark.parametrize(("start_s", "end_s"), [(25, 41), (41, 57)])
@pytest.mark.parametrize(("steps", "low", "high"), [(1, 1.25, 2), (-1, 0.5, 0.85)])
def test_the_pace_changes_in_its_range_only(cut, do, start_s, end_s, steps, low, high):
    after = do(cut, ops.SetPace(steps=steps, during=Span(start_s=start_s, end_s=end_s)))
    old, new = ([c for c in x.clips if start_s <= c.at_frame / 24 < end_s] for x in (cut, after))
    shortest = sum(clip.frames == 12 for clip in old) if steps > 0 else 0
    assert low <= (len(new) - shortest) / (len(old) - shortest) <= high
    assert [c for c in after.clips if c not in new] == [c for c in cut.clips if c not in old]
    assert after.words == cut.words


@pytest.mark.parametrize("seconds", [54, 70])
def test_a_new_length_can_be_taken_from_or_given_to_one_range(do, cut, seconds):
    after = do(cut, ops.SetLength(seconds=seconds, during=Span(start_s=20, end_s=40)))
    outside = [c for c in cut.clips if not 20 * 24 <= c.at_frame + c.frames // 2 < 40 * 24]
    now = {clip.id: clip.frames for clip in after.clips}
    assert sum(now[clip.id] != clip.frames for clip in outside) <= 1
    assert (after.length_s, len(after.lines), len(after.cards)) == (seconds, 4, 3)
    assert [c.id for c in after.clips[-8:]] == [c.id for c in cut.clips[-8:]]
