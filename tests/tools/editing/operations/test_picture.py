"""Each operation on clips does what its description says, and as little else as it can."""

import pytest
from support.invariants import black, synced
from support.synthetic import first_cut, moment_of, revised, shows, synthetic_material

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.operations import Place
from beat_trailer.tools.editing.difference import difference
from beat_trailer.tools.editing.hand_edits import adopted
from beat_trailer.tools.editing.items import find
from beat_trailer.tools.editing.operations.apply import Locked, apply
from beat_trailer.tools.editing.operations.as_asked import apply_as_asked

BEAT = 12


def order(cut):
    return [clip.id for clip in cut.clips]


def touched(before, after):
    return {(each.old or each.new).id for each in difference(before, after)}


def resized(before, after):
    return {each.new.id for each in difference(before, after) if each.growth}


def in_sync(cut, line):
    return next(clip for clip in cut.clips if cut.in_sync(clip, line))


@pytest.fixture
def plain(material, cut):
    """A clip of two seconds or more with no line and frames to spare, beside a long clip."""
    spoken, clear = {clip for clip, _ in synced(cut)}, material.facts.clear
    return next(
        clip
        for clip in cut.clips[6:]
        if clip.id not in spoken
        and clip.frames >= 4 * BEAT
        and any(
            each and each.id not in spoken and each.frames >= 3 * BEAT
            for each in (cut.clip_before(clip), cut.clip_after(clip))
        )
        and clear[clip.source_frame - BEAT : clip.source_end + BEAT].all()
    )


@pytest.mark.parametrize(
    ("where", "beside", "index"),
    [("start", None, 0), ("end", None, -1), ("before", 3, 3), ("after", 3, 4), ("after", 25, 25)],
)
def test_a_moved_clip_keeps_its_frames_and_the_rest_their_order(cut, do, where, beside, index):
    clip, rest = cut.clips[20], order(cut)[:20] + order(cut)[21:]
    after = do(cut, ops.Move(id=clip.id, to=Place(where=where, id=beside and order(cut)[beside])))
    assert after.clips[index].id == clip.id
    assert after.clips[index].source_frames == clip.source_frames
    assert [id_ for id_ in order(after) if id_ != clip.id] == rest
    assert [card.frames for card in after.cards] == [card.frames for card in cut.cards]
    assert len(resized(cut, after)) <= 2


def test_a_clip_moved_to_a_time_lands_on_it(cut, do):
    after = do(cut, ops.Move(id=cut.clips[20].id, to=Place(where="at", at_s=18)))
    assert find(after, cut.clips[20].id).at_frame == 18 * 24


def test_a_moved_clip_takes_its_line_along(cut, do):
    line = cut.lines[0]
    clip = in_sync(cut, line)
    after = do(cut, ops.Move(id=clip.id, to=Place(where="after", id=cut.clips[20].id)))
    assert (clip.id, line.id) in synced(after) and after.lines[-1].id == line.id


@pytest.mark.parametrize("apart", [False, True])
def test_a_swap_touches_only_the_two(cut, do, apart):
    ids, alike = order(cut), [n for n, clip in enumerate(cut.clips) if clip.frames == 3 * BEAT]
    one, other = (alike[-4], alike[-1]) if apart else (7, 8)
    after = do(cut, ops.Swap(id=ids[one], other=ids[other]))
    assert touched(cut, after) == {ids[one], ids[other]}
    ids[one], ids[other] = ids[other], ids[one]
    assert order(after) == ids


@pytest.mark.parametrize(("by_s", "beats"), [(0.05, 1), (0.6, 1), (1.1, 2)])
@pytest.mark.parametrize(("kind", "sign"), [(ops.Trim, -1), (ops.Hold, 1)])
def test_trim_and_hold_go_by_whole_beats(cut, do, plain, kind, sign, by_s, beats):
    after = do(cut, kind(id=plain.id, by_s=by_s))
    assert find(after, plain.id).frames == plain.frames + sign * beats * BEAT
    assert order(after) == order(cut)
    assert len(resized(cut, after)) == 2 and len(touched(cut, after)) <= 3


def test_a_trim_takes_frames_from_the_edge_that_is_named(cut, do, plain):
    head, tail = (
        find(do(cut, ops.Trim(id=plain.id, by_s=1, edge=edge)), plain.id)
        for edge in ("start", "end")
    )
    assert (head.source_frame, head.source_end) == (plain.source_frame + 24, plain.source_end)
    assert (tail.source_frame, tail.source_end) == (plain.source_frame, plain.source_end - 24)


def test_a_clip_of_one_beat_cannot_be_trimmed(cut, do, plain, notes):
    shortest = do(cut, ops.Trim(id=plain.id, by_s=30))
    assert find(shortest, plain.id).frames == BEAT and "cannot lose all of 30 s" in notes[0]
    with pytest.raises(InputError, match="as short as it can be"):
        do(shortest, ops.Trim(id=plain.id, by_s=0.5))


def test_a_hold_goes_as_far_as_the_shot_does_and_says_so(material, cut, do, plain, notes):
    shot = material.facts.survey.facts.shots[material.facts.shot_at(plain.source_frame)]
    held = do(cut, ops.Hold(id=plain.id, by_s=30))
    assert 0 < shot.last_frame - shot.first_frame - find(held, plain.id).frames < BEAT + 4
    assert "longer, not 30 s: its shot has no more frames" in notes[0]
    with pytest.raises(InputError, match="no more frames"):
        do(held, ops.Hold(id=plain.id, by_s=1))


def test_a_slip_changes_only_the_frames_shown(cut, do, plain, notes):
    earliest = do(cut, ops.Slip(id=plain.id, by_s=-60))
    assert "allows only" in notes[0]
    after = do(earliest, ops.Slip(id=plain.id, by_s=0.5))
    assert find(after, plain.id).source_frame == find(earliest, plain.id).source_frame + 12
    assert touched(earliest, after) == {plain.id} and not resized(earliest, after)


@pytest.mark.parametrize("seconds", [None, 1, 3])
def test_an_inserted_clip_shows_the_moment_where_asked(material, cut, do, seconds):
    film_s, to = moment_of(material, "soup bowl"), Place(where="after", id=cut.clips[7].id)
    after = do(cut, ops.Insert(film_s=film_s, to=to, seconds=seconds))
    new = after.clips[8]
    assert new.source_frame <= film_s * 24 < new.source_end
    assert seconds is None or new.frames == seconds * 24
    assert [id_ for id_ in order(after) if id_ != new.id] == order(cut)
    assert synced(after) == synced(cut) and len(resized(cut, after)) <= 3


def test_an_insert_with_no_place_goes_in_story_order(material, cut, do):
    after = do(cut, ops.Insert(film_s=moment_of(material, "soup bowl")))
    assert 0 < next(c for c in after.clips if shows(material, c, "soup bowl")).at_frame < 15 * 24


def test_a_moment_that_is_shown_already_is_moved_and_not_doubled(cut, do, plain):
    film_s = plain.source(cut.rate).start_s + 0.5
    after = do(cut, ops.Insert(film_s=film_s, to=Place(where="start")))
    assert after.clips[0].id == plain.id and sorted(order(after)) == sorted(order(cut))


def test_the_spoiler_zone_cannot_be_inserted(material, cut, do):
    with pytest.raises(InputError, match="spoiler zone"):
        do(cut, ops.Insert(film_s=moment_of(material, "volcano")))


def test_replace_and_remove_change_one_slot(material, cut, do, plain):
    index, film_s = cut.clips.index(plain), moment_of(material, "soup bowl")
    replaced, removed = (
        do(cut, ops.Replace(id=plain.id, film_s=film_s)),
        do(cut, ops.Remove(id=plain.id)),
    )
    for after in (replaced, removed):
        new = after.clips[index]
        assert (new.at_frame, new.frames) == (plain.at_frame, plain.frames)
        assert touched(cut, after) == {plain.id, new.id}
    assert shows(material, replaced.clips[index], "soup bowl")
    assert material.facts.flags(removed.rules.bans)[plain.source_frames].all()


def test_a_removed_range_loses_its_footage_and_words_and_nothing_else(material, cut, do):
    after = do(cut, ops.RemoveRange(during=Span(start_s=9, end_s=25)))
    inside = [x for x in cut.items() if 9 * 24 <= cut.place_of(x).at_frame < 25 * 24]
    assert not {x.id for x in inside} & {x.id for x in after.items()}
    assert {x.id for x in cut.items() if x not in inside} <= {x.id for x in after.items()}
    shown = material.facts.flags(after.sources())
    assert not any(shown[clip.source_frames].any() for clip in cut.clips if clip in inside)


def test_what_followed_a_removed_opening_now_opens(cut, do):
    after = do(cut, ops.RemoveRange(during=Span(start_s=0, end_s=1)))
    assert after.clips[0].source_frame == cut.clips[0].source_frame + 24
    assert after.clips[0].opens_with == "fade"


@pytest.mark.parametrize("title", ["Ember", ""])
def test_black_goes_where_asked_and_lasts_as_asked(material, do, title):
    cut = first_cut(material, length_s=30, title=title)
    after = do(cut, ops.AddBlack(to=Place(where="end"), seconds=1))
    assert black(after).sum() == 24 and black(after)[after.clips[-1].end_frame]
    assert order(after) == order(cut)


@pytest.mark.parametrize("kind", ["dissolve", "flash", "fade"])
def test_a_transition_is_set_and_taken_back(cut, do, kind):
    clip = cut.clips[21]
    after = do(cut, ops.SetTransition(id=clip.id, kind=kind))
    assert find(after, clip.id).opens_with == kind and touched(cut, after) == {clip.id}
    assert do(after, ops.SetTransition(id=clip.id, kind="cut")).clips == cut.clips


def test_a_dissolve_goes_when_its_spare_frames_are_kept_out(cut, do):
    clip = cut.clips[21]
    start_s = clip.source(cut.rate).start_s
    dissolving = do(cut, ops.SetTransition(id=clip.id, kind="dissolve"))
    after = do(dissolving, ops.KeepOut(film=Span(start_s=start_s - 0.2, end_s=start_s)))
    assert find(after, clip.id).opens_with == "cut"


def test_a_refusal_names_the_lock_that_is_in_the_way(cut, do):
    locked = do(cut, ops.Lock(id=cut.clips[0].id), ops.Lock(id=cut.clips[30].id))
    move = ops.Move(id=cut.clips[20].id, to=Place(where="start"))
    with pytest.raises(Locked, match="Clip 1 is locked; unlock it first"):
        do(locked, move)
    assert do(locked, ops.Unlock(id=cut.clips[0].id), move).clips[0].id == move.id


def test_a_lock_gives_way_to_the_user_and_is_put_back(material, cut, plain):
    locked, trim = apply(cut, [ops.Lock(id=plain.id)], material), ops.Trim(id=plain.id, by_s=0.5)
    with pytest.raises(Locked):
        apply_as_asked(locked, [trim], material, named=False)
    after = find(apply_as_asked(locked, [trim], material, named=True), plain.id)
    assert after.locked and after.frames == plain.frames - BEAT


def test_hand_made_edges_and_black_outlast_operations_elsewhere(material, cut, do, plain):
    clips = list(cut.clips)
    n = max(n for n, clip in enumerate(clips[:-2]) if clips[n + 1].frames >= 2 * BEAT)
    clips[n] = clips[n].model_copy(update={"frames": clips[n].frames + 3})
    late = {"at_frame": clips[n + 1].at_frame + 3, "frames": clips[n + 1].frames - 8}
    clips[n + 1] = clips[n + 1].model_copy(update=late)
    edited = adopted(cut.model_copy(update={"clips": clips}), cut, material)
    after = do(edited, ops.Trim(id=plain.id, by_s=1), ops.Remove(id=clips[n].id))
    assert after.place_of(after.clips[n]) == edited.place_of(clips[n])
    assert after.clips[n + 1] == edited.clips[n + 1] and (black(after) == black(edited)).all()
    assert black(after).sum() == 5


@pytest.mark.parametrize("over", [False, True])
def test_a_first_cut_keeps_pins_and_the_users_cards(material, over):
    subjects, texts = ("soup bowl", "desert", "alley"), ["One girl", "One dragon", "One promise"]
    places = (None, Place(where="start"), Place(where="end"))
    pins = [
        ops.Insert(film_s=moment_of(material, subject), to=to, lock=True)
        for subject, to in zip(subjects, places, strict=True)
    ]
    cut = first_cut(material, *pins, ops.SetTaglines(texts=texts), cards_over_picture=over)
    opening, middle, last = (clip for clip in cut.clips if clip.locked)
    assert shows(material, opening, "desert") and opening.at_frame == 0
    assert shows(material, middle, "soup bowl")
    assert shows(material, last, "alley") and last.end_frame == cut.title.at_frame
    assert [card.text for card in cut.taglines] == texts and len(cut.lines) == 4


def test_a_line_outlasts_the_removal_of_its_picture_and_a_new_length(material, cut):
    question = cut.lines[1]
    after = revised(
        material, cut, ops.Remove(id=in_sync(cut, question).id), ops.SetLength(seconds=30)
    )
    assert question.text in [line.text for line in after.lines]


def test_a_hand_made_edge_is_no_way_to_trim_a_clip_below_a_beat(material, cut, do):
    clips, index = list(cut.clips), [n for n, c in enumerate(cut.clips) if c.frames == 12][-1]
    clips[index - 7] = clips[index - 7].model_copy(update={"frames": clips[index - 7].frames - 3})
    edited = adopted(cut.model_copy(update={"clips": clips}), cut, material)
    with pytest.raises(InputError, match="as short as it can be"):
        do(edited, ops.Trim(id=clips[index].id, by_s=0.3))


def test_a_hold_that_only_fits_slower_beats_far_away_is_refused(cache):
    material = synthetic_material(cache, track="drifting")
    cut = first_cut(material)
    clip = min(cut.clips[-12:-1], key=lambda each: each.frames)
    start_s, end_s = (cut.rate.seconds(x) for x in (clip.source_frame, clip.source_end + 3))
    around = (Span(start_s=start_s - 1, end_s=start_s), Span(start_s=end_s, end_s=end_s + 1))
    rules = cut.rules.model_copy(update={"keep_out": list(around)})
    with pytest.raises(InputError, match="no more frames"):
        apply(cut.model_copy(update={"rules": rules}), [ops.Hold(id=clip.id, by_s=0.3)], material)


@pytest.mark.parametrize(("kind", "sign"), [(ops.Trim, -1), (ops.Hold, 1)])
def test_the_clip_that_is_named_takes_or_gives_the_time(do, cut, material, kind, sign):
    one, other = (
        ops.Insert(
            film_s=moment_of(material, subject), seconds=2, to=ops.Place(where="at", at_s=at)
        )
        for subject, at in (("soup bowl", 42), ("alley", 50))
    )
    cut = do(cut, one, other)
    one, other = (clip for clip in cut.clips if clip.reason == "request")
    after = do(cut, kind(id=one.id, by_s=1, other=other.id))
    lengths = {clip.id: clip.frames for clip in cut.clips}
    grown = {c.id: c.frames - lengths[c.id] for c in after.clips if c.frames != lengths[c.id]}
    assert grown == {one.id: 24 * sign, other.id: -24 * sign}
    with pytest.raises(InputError, match="not on the side"):
        do(cut, kind(id=one.id, by_s=1, other=other.id, edge="start"))


def test_a_clip_that_is_asked_for_after_the_title_says_where_it_went(do, cut, notes):
    after = do(cut, ops.Move(id=cut.clips[-4].id, to=ops.Place(where="after", id=cut.title.id)))
    assert after.clips[-1].id == cut.clips[-4].id and "No clip can follow the title" in notes[0]


def test_a_named_clip_gives_a_new_one_its_time_and_takes_it_back(do, cut, material):
    other = max(cut.clips[-12:-1], key=lambda clip: clip.frames)
    to = ops.Place(where="before", id=cut.clips[-1].id)
    after = do(
        cut, ops.Insert(film_s=moment_of(material, "alley"), seconds=1, to=to, other=other.id)
    )
    lengths = {clip.id: clip.frames for clip in cut.clips}
    (new,) = [clip for clip in after.clips if clip.id not in lengths]
    assert {c.id: c.frames for c in after.clips} == lengths | {
        new.id: 24,
        other.id: other.frames - 24,
    }
    back = apply(after, [ops.Remove(id=new.id, join=True, other=other.id)], material)
    assert {clip.id: clip.frames for clip in back.clips} == lengths
