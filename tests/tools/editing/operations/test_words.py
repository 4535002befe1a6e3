"""Operations on cards and lines."""

from dataclasses import replace

import pytest
from support.invariants import black, check_cut, synced
from support.synthetic import TAGLINES, first_cut, revised

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.operations import Place
from beat_trailer.tools.editing.difference import difference
from beat_trailer.tools.editing.items import find
from beat_trailer.tools.editing.length import reading_s
from beat_trailer.tools.editing.operations.places import over_picture

BEAT = 12


@pytest.fixture(params=["on black", "over the picture"])
def carded(request, material, cut):
    return cut if request.param == "on black" else first_cut(material, cards_over_picture=True)


@pytest.fixture
def unused(material):
    return next(line for line in material.services.lines if line.text.startswith("Hold still"))


def texts(items):
    return [item.text for item in items]


def ids(items):
    return [item.id for item in items]


def test_cards_after_the_title_follow_it_to_the_end(carded, do):
    once = do(carded, ops.AddCard(text="Soon", to=Place(where="after", id=carded.title.id)))
    twice = do(once, ops.AddCard(text="In May", to=Place(where="after", id=once.cards[-1].id)))
    for cut in (twice, do(twice, ops.SetLength(seconds=30))):
        title, soon, may = cut.cards[-3:]
        assert texts([title, soon, may]) == ["Ember", "Soon", "In May"]
        assert (title.end_frame, soon.end_frame) == (soon.at_frame, may.at_frame)
        assert may.end_frame == cut.frames and title.frames >= 40
        assert all(card.frames >= 24 * reading_s(card.text) for card in (soon, may))
    assert ids(twice.clips) == ids(carded.clips)
    assert do(once, ops.Remove(id=once.cards[-1].id)).title is not None


def test_the_title_is_held_longer_and_taken_back(carded, do):
    title = carded.title
    longer = do(carded, ops.Hold(id=title.id, by_s=2))
    assert (longer.title.frames, longer.title.end_frame) == (title.frames + 48, carded.frames)
    assert ids(longer.clips) == ids(carded.clips)
    back = do(longer, ops.Trim(id=title.id, by_s=2))
    assert back.place_of(back.title) == carded.place_of(title)


def test_a_shorter_title_still_lands_on_the_last_hit(carded, do):
    shorter = do(carded, ops.Trim(id=carded.title.id, by_s=1))
    assert (shorter.title.at_frame, shorter.title.frames) == (carded.hit_frame, 48)
    again = do(shorter, ops.Hold(id=carded.title.id, by_s=1))
    assert shorter.clips == again.clips == carded.clips and not black(again).any()


def test_a_trimmed_title_leaves_little_black(cut, do, notes):
    shorter = do(cut, ops.Trim(id=cut.title.id, by_s=2.5))
    assert black(shorter).sum() == 36 and "cannot lose all" in notes[0]
    with pytest.raises(InputError, match="would end on a long black"):
        do(shorter, ops.Trim(id=cut.title.id, by_s=1))


def test_with_no_title_a_short_last_image_leaves_little_black(cut, do):
    untitled = do(cut, ops.SetTitle(text=""))
    last = untitled.clips[-1]
    after = do(untitled, ops.Trim(id=last.id, by_s=2.5))
    assert find(after, last.id).frames <= 24 and black(after).sum() <= 36


def test_a_speaker_is_shown_inside_a_fade_only_when_asked_for(material, cut, unused):
    facts = material.facts
    shots, number = list(facts.survey.facts.shots), facts.shot_at(facts.rate.frame(unused.start_s))
    fade = {"opens_with": "fade", "clear_first_frame": facts.rate.frame(unused.end_s)}
    shots[number] = shots[number].model_copy(update=fade)
    survey = replace(facts.survey, facts=facts.survey.facts.model_copy(update={"shots": shots}))
    fading = replace(material, facts=replace(facts, survey=survey))
    heard = revised(fading, cut, ops.AddLine(film_s=unused.start_s, on_screen=True))
    (line,) = [each for each in heard.lines if each.text == unused.text]
    shown = revised(fading, heard, ops.ShowSpeaker(id=line.id))
    check_cut(fading, shown)
    assert [line.id in {id_ for _, id_ in synced(x)} for x in (heard, shown)] == [False, True]


def test_a_card_is_added_moved_swapped_and_resized(carded, do):
    added = do(carded, ops.AddCard(text="This winter"))
    assert texts(added.taglines) == [*TAGLINES[:2], "This winter"]
    assert ids(added.clips) == ids(carded.clips) and added.clips[-1].frames >= 24
    first, second, third = ids(added.taglines)
    assert over_picture(added, find(added, third)) == carded.rules.cards_over_picture
    moved = do(added, ops.Move(id=third, to=Place(where="start")))
    assert ids(moved.taglines) == [third, first, second] and moved.taglines[0].at_frame == 0
    assert ids(do(added, ops.Swap(id=first, other=third)).taglines) == [third, second, first]
    held = do(added, ops.Hold(id=first, by_s=1))
    assert find(held, first).frames == find(added, first).frames + 24


def test_a_card_grows_with_its_text(carded, do):
    text, card = "From the makers of the film that you loved last year", carded.taglines[0]
    after = find(do(carded, ops.SetCard(id=card.id, text=text, case="lower", size_by=0.5)), card.id)
    assert (after.text, after.case, after.size) == (text, "lower", 0.5)
    assert 0 <= after.frames - 24 * reading_s(text) <= BEAT


@pytest.mark.parametrize("count", [0, 1, 2, 4])
def test_new_taglines_come_in_the_order_given(carded, do, count):
    wanted = ["One", "Two", "Three", "Four"][:count]
    after = do(carded, ops.SetTaglines(texts=wanted))
    assert texts(after.taglines) == wanted and texts(after.lines) == texts(carded.lines)


def test_the_title_is_removed_and_given_again(carded, do):
    untitled = do(carded, ops.SetTitle(text=""))
    assert untitled.title is None and untitled.clips[-1].end_frame == carded.frames
    titled = do(untitled, ops.SetTitle(text="Cinder"), ops.SetCardStyle(style="epic"))
    assert titled.place_of(titled.title) == carded.place_of(carded.title)
    assert (titled.title.text, titled.card_style) == ("Cinder", "epic")


@pytest.mark.parametrize("index", range(4))
@pytest.mark.parametrize("where", ["before", "after"])
def test_a_line_goes_right_beside_another(cut, do, unused, where, index):
    other = cut.lines[index]
    after = do(cut, ops.AddLine(film_s=unused.start_s, to=Place(where=where, id=other.id)))
    order = texts(after.lines)
    assert order.index(unused.text) - order.index(other.text) == (1 if where == "after" else -1)
    assert [text for text in order if text != unused.text] == texts(cut.lines)
    one, two = (x.placed(cut.rate) for x in after.lines if x.text in (unused.text, other.text))
    assert two.at_frame - one.end_frame <= 24


def test_a_line_at_a_free_time_changes_nothing_else(cut, do, unused):
    after = do(cut, ops.AddLine(film_s=unused.start_s, to=Place(where="at", at_s=44.1)))
    (change,) = difference(cut, after)
    assert (change.new.text, change.new.placed(cut.rate).at_frame) == (unused.text, 44 * 24)


@pytest.mark.parametrize("at_s", [0.5, 25, 44])
def test_the_speaker_is_shown_in_sync(cut, do, unused, at_s):
    heard = do(cut, ops.AddLine(film_s=unused.start_s, to=Place(where="at", at_s=at_s)))
    line = next(line for line in heard.lines if line.text == unused.text)
    shown = do(heard, ops.ShowSpeaker(id=line.id))
    assert line.id in [each for _, each in synced(shown)] and shown.clips[0].id == cut.clips[0].id
    assert find(shown, line.id).at_sample == line.at_sample


def test_a_removed_line_takes_its_mouth_along_and_stays_out(material, cut, do):
    after = do(cut, ops.Remove(id=cut.lines[0].id))
    assert after.lines == cut.lines[1:] and after.clips[2:] == cut.clips[2:]
    assert not material.facts.speech[after.clips[1].source_frames].any()
    more = do(after, ops.FindLines(count=1))
    assert len(more.lines) == 4 and cut.lines[0].text not in texts(more.lines)


def test_two_lines_trade_places(cut, do):
    first, *middle, last = cut.lines
    after = do(cut, ops.Swap(id=first.id, other=last.id))
    assert ids(after.lines) == ids([last, *middle, first])
    assert after.lines[0].placed(cut.rate).at_frame == first.placed(cut.rate).at_frame


def test_no_dialogue_leaves_no_line_and_no_mouth(material, cut, do):
    after = do(cut, ops.NoDialogue(), ops.SetLength(seconds=75))
    assert not after.lines
    assert not any(material.facts.speech[clip.source_frames].any() for clip in after.clips)


def test_a_line_from_the_spoiler_zone_is_refused(material, cut, do):
    with pytest.raises(InputError, match="No whole line that may be used"):
        do(cut, ops.AddLine(film_s=material.services.lines[-1].start_s))


def test_a_line_is_not_crowded_out_past_the_next(cut, do, monkeypatch):
    first, second, _, last = cut.lines
    long = max((c for c in cut.clips if c.reason == "chosen"), key=lambda c: c.frames)
    spoken = next(c for c in cut.clips if cut.in_sync(c, second))
    close = do(
        cut,
        ops.Move(id=long.id, to=Place(where="before", id=spoken.id)),
        ops.Move(id=first.id, to=Place(where="before", id=second.id)),
        ops.Move(id=last.id, to=Place(where="before", id=first.id)),
    )
    monkeypatch.setattr("beat_trailer.tools.editing.operations.row.CROWDING_COST", 0.0)
    under = next(c for c in close.clips if c.id == long.id)
    close = do(close, *(ops.Lock(id=c.id) for c in close.clips if c.at_frame < under.at_frame))
    after = do(close, ops.Trim(id=under.id, by_s=1.5, edge="end"))
    assert [line.id for line in after.lines] == [line.id for line in close.lines]


def test_a_slate_comes_changes_and_goes_under_the_title_and_nothing_else_does(do, cut):
    dated = do(cut, ops.SetSlate(text="12 June"), ops.SetSlate(text="14 June"))
    slate = dated.cards[-1]
    assert (slate.role, slate.text, slate.at_frame) == ("slate", "14 June", cut.title.at_frame)
    assert (dated.clips, dated.cards[:-1]) == (cut.clips, cut.cards)
    assert list(do(dated, ops.SetSlate(text="")).items()) == list(cut.items())


def test_a_card_that_was_made_brief_stays_so_when_its_text_gets_no_longer(do, cut):
    card = cut.taglines[0]
    brief = do(cut, ops.SetCard(id=card.id, text="Out on 12 June"), ops.Trim(id=card.id, by_s=1))
    assert do(brief, ops.SetCard(id=card.id, text="Out on 14 June")).clips == brief.clips
