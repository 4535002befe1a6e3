import pytest
from support.desks import outline_of
from support.synthetic import moment_of, shows

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.parts import placed_parts


def test_an_outline_recuts_all_but_what_is_the_users(do, cut, material):
    cut = do(cut, ops.Insert(film_s=moment_of(material, "soup bowl")))
    own = [item for item in cut.items() if item.reason == "request"]
    after = do(cut, ops.SetOutline(**outline_of(material)))
    assert [item.id for item in own] == [x.id for x in after.items() if x.id in ids(cut)]
    assert after.music_parts == cut.music_parts

    parts = {part.name: frames for part, frames in placed_parts(after)}
    (card,), (asked, answered) = after.taglines, after.lines
    assert abs(card.at_frame - 32 * 24) < 48 and card.at_frame in parts["escalation"]
    assert shows(material, next(c for c in after.clips if c.at_frame == card.end_frame), "desert")
    assert all(line.placed(cut.rate).at_frame in parts["who"] for line in after.lines)
    seen = [any(after.in_sync(c, line) for c in after.clips) for line in (asked, answered)]
    assert seen == [True, False]


def test_named_shots_take_their_slots_in_the_order_given(do, cut, material):
    times = [moment_of(material, *each) for each in [("forest", 2), ("alley", 0), ("sunset", 1)]]
    passages = [{"start_s": at_s - 0.5, "end_s": at_s + 0.5} for at_s in times]
    after = do(cut, ops.SetOutline(**outline_of(material, climax={"passages": passages})))
    spans = [clip.source(cut.rate) for clip in after.clips]
    places = [next(n for n, x in enumerate(spans) if x.start_s < t < x.end_s) for t in times]
    assert places == sorted(places)
    assert all(
        abs(spans[n].start_s + spans[n].end_s - 2 * t) < 0.3
        for n, t in zip(places, times, strict=True)
    )


def test_the_last_image_is_shortened_for_the_shot_that_is_named(do, cut, material):
    shots = material.facts.survey.facts.shots[17:80]
    brief = next(x for x in shots if 42 <= x.clear_last_frame - x.clear_first_frame < 52)
    passage = material.facts.span(brief.first_frame, brief.last_frame)
    last = {"last image": {"passages": [passage.model_dump()]}}
    after = do(cut, ops.SetOutline(**outline_of(material, **last)))
    assert after.clips[-1].source(cut.rate).overlaps(passage) and after.clips[-1].frames == 36


def test_a_named_shot_that_finds_no_slot_is_reported(do, cut, material, notes):
    times = [moment_of(material, "sunset", nth) for nth in (0, 1)]
    last = {"passages": [{"start_s": at_s - 1, "end_s": at_s + 1} for at_s in times]}
    do(cut, ops.SetOutline(**outline_of(material, **{"last image": last})))
    assert any('"last image" has slots of' in each for each in notes)


def ids(cut):
    return {item.id for item in cut.items()}


@pytest.mark.parametrize(
    ("earlier", "changes", "why"),
    [
        ([], {"who": {"name": "hook"}}, "one name"),
        ([], {"who": {"characters": [9]}}, "no character 9"),
        ([], {"who": {"seconds": 0.01}}, "less than a beat"),
        ([], {"who": {"passages": [{"start_s": 600, "end_s": 640}]}}, "may be shown"),
        ([], {"who": {"lines": [{"film_s": 1}]}}, "No whole line"),
        ([ops.NoDialogue()], {}, "Dialogue is off"),
        ([ops.SetTaglines(texts=[])], {}, "own cards"),
    ],
)
def test_an_outline_that_breaks_a_rule_is_refused(do, cut, material, earlier, changes, why):
    cut = do(cut, *earlier)
    with pytest.raises(InputError, match=why):
        do(cut, ops.SetOutline(**outline_of(material, **changes)))


def test_an_outline_leaves_the_music_room(do, cut, material):
    every_line = [{"film_s": line.start_s + 1} for line in material.services.lines[:-1]]
    cut = do(cut, ops.SetLength(seconds=40))
    with pytest.raises(InputError, match="has room for"):
        do(cut, ops.SetOutline(**outline_of(material, who={"lines": every_line})))


def test_a_removed_clips_neighbours_can_join(do, cut):
    before, gone, following = cut.clips[-5:-2]
    after = do(cut, ops.Remove(id=gone.id, join=True))
    order = [clip.id for clip in after.clips]
    assert order == [clip.id for clip in cut.clips if clip != gone]
    assert after.clip_after(after.clips[order.index(before.id)]).id == following.id
