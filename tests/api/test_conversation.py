import json
from statistics import median

import pytest
from support.trailers import clips, sources

from beat_trailer import api
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span

CAT = [Span(start_s=10.5, end_s=15), Span(start_s=45.5, end_s=48.5), Span(start_s=73, end_s=75.5)]


def cat_s(result):
    return sum(span.length_s for span in sources(result) if any(span.overlaps(cat) for cat in CAT))


def numbers(run):
    return [version.number for version in api.versions(run)]


def test_dropping_a_shot_leaves_the_others_in_place(make):
    first = make()
    second = api.revise("drop the third shot", first.run)
    assert set(clips(first)) - set(clips(second)) == {clips(first)[2]}
    dropped = sources(first)[2]
    (ban,) = [ban for ban in second.cut.rules.bans if ban not in first.cut.rules.bans]
    assert ban.start_s <= dropped.start_s < dropped.end_s <= ban.end_s
    assert not any(span.overlaps(ban) for span in sources(second))
    assert second.version.changes[0].startswith("Clip 3, at ")


def test_a_swap_takes_the_runner_up(make):
    first = make()
    runner_up = first.cut.scores[first.cut.clips[3].id].runners_up[1]
    second = api.revise("swap shot 4 for its second runner-up", first.run)
    expected = clips(first)
    expected[3] = (*expected[3][:2], runner_up.source_frame)
    assert clips(second) == expected


def test_requests_add_up_and_a_kept_shot_outlasts_them(make):
    first = make()
    api.revise("keep the first shot", first.run)
    third = api.revise("much faster", first.run)
    assert clips(third)[0] == clips(first)[0]
    assert median(c[1] for c in clips(third)) <= 0.75 * median(c[1] for c in clips(first))
    fourth = api.revise("make it 15 seconds", first.run)
    assert (fourth.cut.frames, [pace.steps for pace in fourth.cut.rules.paces]) == (15 * 24, [2])
    assert clips(fourth)[0][2] == clips(first)[0][2]


def test_a_later_request_overrides_an_earlier_one(make):
    first = make(instruction="no cat")
    assert cat_s(first) == 0
    assert "shows cat" in [shot.reason for shot in first.version.excluded]
    assert cat_s(api.revise("more of the cat", first.run)) > 2


def test_a_question_or_a_declined_request_makes_no_version_and_uses_no_undo(make):
    first = make()
    second = api.revise(run=first.run, operations=[ops.SetTitle(text="Dawn")])
    written = second.video.stat().st_mtime_ns
    answers = {
        "how long is clip 2?": f"{second.cut.clips[1].frames / 24:.1f} s",
        "show the submarine": "submarine",
        "frobnicate it sideways": "frobnicate",
        "make it 20 seconds": "Nothing changed.",
    }
    for request, part in answers.items():
        result = api.revise(request, first.run)
        assert (result.is_new, result.cut) == (False, second.cut)
        assert part in " ".join([*result.answer, *result.version.notes])
    assert (numbers(first.run), second.video.stat().st_mtime_ns) == ([1, 2], written)
    assert api.undo(first.run).cut == first.cut


def test_a_follow_up_refers_to_the_call_before_it(make):
    first = make()
    lowered = api.revise("lower the music by 6 dB", first.run)
    api.revise("how long is the trailer?", first.run)
    assert lowered.cut.levels.music_db == -6
    assert -6 < api.revise("a bit less", first.run).cut.levels.music_db < 0

    assert clips(api.revise("remove clip 3", first.run)) != clips(first)
    assert clips(api.revise("put it back", first.run)) == clips(first)


def test_asking_to_hide_more_never_shows_more(make):
    paused = make(review=True)
    requests = [
        "no footage from the last 10%",
        "only use the first half",
        "no spoilers",
        "spoiler limit 10%",
    ]
    cuts = [api.resume(paused.run, instruction=request).cut for request in requests]
    assert [cut.rules.spoiler_share for cut in cuts] == [0.25, 0.5, 0.5, 0.1]


def test_a_later_part_of_the_film_replaces_an_earlier_one(make):
    first = make(length_s=12, instruction="only use the first 35 seconds")
    assert max(span.end_s for span in sources(first)) <= 35
    assert (
        min(span.start_s for span in sources(api.revise("only use 0:35 to 1:15", first.run))) >= 35
    )


def test_undo_restores_the_files_and_keeps_every_version(make):
    first = make()
    video, cut = first.video.read_bytes(), first.cut_file.read_text()
    second = api.revise("drop the last shot", first.run)
    assert api.revise("undo", first.run).version.number == 1
    assert (first.video.read_bytes(), first.cut_file.read_text()) == (video, cut)
    with pytest.raises(InputError, match="nothing to undo"):
        api.undo(first.run)
    third = api.revise("call it Dawn", first.run)
    assert clips(third) == clips(first)
    assert [(v.number, v.parent) for v in api.versions(first.run)] == [(1, None), (2, 1), (3, 1)]
    assert clips(api.restore(2, first.run)) == clips(second)
    assert api.revise("version 3", first.run).cut == third.cut


def test_versions_that_share_a_parent_share_no_new_id(make):
    first = make()
    old, new = {clip.id for clip in first.cut.clips}, []
    for clip in first.cut.clips[1:3]:
        cut = api.revise(run=first.run, version=1, operations=[ops.Remove(id=clip.id)]).cut
        new.append({each.id for each in cut.clips} - old)
    assert all(new) and new[0].isdisjoint(new[1])


def test_a_refused_request_leaves_the_run_as_it_was(make):
    first = make()
    with pytest.raises(InputError, match="99"):
        api.revise("drop shot 99", first.run)
    assert api.revise("drop shot 2", first.run).version.number == 2


def test_a_cut_file_that_was_edited_by_hand_becomes_the_next_version(make):
    first = make()
    fields = json.loads(first.cut_file.read_text())
    fields["cards"][0]["text"] = "My own edit"
    fields["clips"][1]["source_frame"] += 1
    first.cut_file.write_text(edited := json.dumps(fields))
    third = api.revise(run=first.run, operations=[ops.SetLevel(of="music", by_db=-2)])
    assert [(v.number, v.parent) for v in api.versions(first.run)] == [(1, None), (2, 1), (3, 2)]
    assert (third.cut.title.text, third.cut.levels.music_db) == ("My own edit", -2)
    assert clips(third)[1][2] == clips(first)[1][2] + 1
    assert third.answer[0].startswith("By hand: ") and "My own edit" in third.answer[0]
    assert [path.read_text() for path in first.video.parent.glob("*.edited-*")] == [edited]
    by_hand = api.undo(first.run).cut
    assert (by_hand.title.text, by_hand.levels.music_db) == ("My own edit", 0)


def test_a_review_pauses_before_the_render_and_takes_changes(make):
    paused = make(review=True)
    assert paused.version is None
    assert clips(api.resume(paused.run, instruction="drop shot 99")) == clips(paused)
    changed = api.resume(paused.run, instruction="drop the second shot")
    assert changed.version is None
    assert not changed.video.exists()
    assert set(clips(paused)) - set(clips(changed)) == {clips(paused)[1]}
    done = api.resume(paused.run)
    assert clips(done) == clips(changed)
    assert done.video.exists()
