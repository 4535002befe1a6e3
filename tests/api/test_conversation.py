from statistics import median

import pytest
from support.trailers import clips, sources

from beat_trailer import api
from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span

CAT = [Span(start_s=10.5, end_s=15), Span(start_s=45.5, end_s=48.5), Span(start_s=73, end_s=75.5)]


def cat_s(result):
    return sum(span.length_s for span in sources(result) if any(span.overlaps(cat) for cat in CAT))


def test_dropping_a_shot_leaves_the_others_in_place(make):
    first = make()
    second = api.revise("drop the third shot", first.run)
    assert set(clips(first)) - set(clips(second)) == {clips(first)[2]}
    assert first.draft.selection.choices[2].shot not in [
        c.shot for c in second.draft.selection.choices
    ]
    assert second.version.changes[0].startswith("Clip 3, at ")


def test_a_swap_takes_the_runner_up(make):
    first = make()
    rival = first.draft.selection.choices[3].runners_up[1]
    second = api.revise("swap shot 4 for its second runner-up", first.run)
    expected = clips(first)
    expected[3] = (*expected[3][:2], rival.source_frame)
    assert clips(second) == expected


def test_requests_add_up_and_a_kept_shot_outlasts_them(make):
    first = make()
    api.revise("keep the first shot", first.run)
    third = api.revise("much faster", first.run)
    assert clips(third)[0] == clips(first)[0]
    assert median(c[1] for c in clips(third)) <= 0.75 * median(c[1] for c in clips(first))
    fourth = api.revise("make it 15 seconds", first.run)
    assert (fourth.version.best.cut.frames, fourth.draft.controls.pace_steps) == (15 * 24, 2)
    assert clips(fourth)[0][2] == clips(first)[0][2]


def test_a_later_request_overrides_an_earlier_one(make):
    first = make(instruction="no cat")
    assert cat_s(first) == 0
    assert "shows cat" in [shot.reason for shot in first.version.excluded]
    assert cat_s(api.revise("more of the cat", first.run)) > 2


def test_what_is_not_in_the_film_or_not_understood_is_said(make):
    first = make()
    second = api.revise("show the submarine, and frobnicate it sideways", first.run)
    assert clips(second) == clips(first)
    assert second.version.changes == ["Nothing changed."]
    assert any("no submarine" in note for note in second.version.notes)
    assert any("frobnicate" in note for note in second.version.notes)


def test_asking_to_hide_more_never_shows_more(make):
    run = make().run
    requests = [
        "no footage from the last 10%",
        "only use the first half",
        "no spoilers",
        "spoiler limit 10%",
    ]
    shares = []
    for request in requests:
        shares.append(api.revise(request, run).draft.controls.spoiler_share)
    assert shares == [0.25, 0.5, 0.5, 0.1]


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
    assert api.go_back("undo", first.run).version.number == 1
    assert (first.video.read_bytes(), first.cut_file.read_text()) == (video, cut)
    with pytest.raises(InputError, match="nothing to undo"):
        api.undo(first.run)
    third = api.revise("call it Dawn", first.run)
    assert clips(third) == clips(first)
    assert [(v.number, v.parent) for v in api.versions(first.run)] == [(1, None), (2, 1), (3, 1)]
    assert clips(api.restore(2, first.run)) == clips(second)


def test_a_refused_request_leaves_the_run_as_it_was(make):
    first = make()
    with pytest.raises(InputError, match="no number 99"):
        api.revise("drop shot 99", first.run)
    assert api.revise("drop shot 2", first.run).version.number == 2


def test_a_cut_file_that_was_edited_by_hand_is_kept(make):
    first = make()
    edited = first.cut_file.read_text().replace("First Light", "My own edit")
    first.cut_file.write_text(edited)
    api.revise("call it Dawn", first.run)
    api.revise("call it Dusk", first.run)
    assert [path.read_text() for path in first.video.parent.glob("*.edited-*")] == [edited]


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
