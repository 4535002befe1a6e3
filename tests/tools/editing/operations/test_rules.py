"""Operations that set a standing rule."""

import pytest
from support.synthetic import moment_of, shows

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span


def gone(before, after):
    return [clip for clip in before.clips if clip.id not in {each.id for each in after.clips}]


def count(material, cut, subject):
    return sum(shows(material, clip, subject) for clip in cut.clips)


def test_none_of_a_subject_takes_just_its_clips_and_holds_later(material, cut, do):
    after = do(cut, ops.SetSubject(phrase="dragon", stance="none"))
    assert gone(cut, after) == [clip for clip in cut.clips if shows(material, clip, "dragon")] != []
    assert count(material, do(after, ops.Refill(), ops.SetPace(steps=1)), "dragon") == 0
    assert not do(after, ops.SetSubject(phrase="dragons", stance="any")).rules.subjects


def test_more_and_less_of_a_subject(material, cut, do):
    more = do(cut, ops.SetSubject(phrase="dragon", stance="more"))
    less = do(more, ops.SetSubject(phrase="dragon", stance="less"))
    usual, most, fewer = (count(material, each, "dragon") for each in (cut, more, less))
    assert most >= usual + 3 and 0 < fewer < most
    assert most - fewer == len(gone(more, less))
    with pytest.raises(InputError, match="No shot that may be used"):
        do(cut, ops.SetSubject(phrase="volcano", stance="more"))


def test_more_of_a_subject_is_given_no_mere_glimpses(cut, do):
    mean = sum(clip.frames for clip in cut.clips) / len(cut.clips)
    more = do(cut, ops.SetSubject(phrase="dragon", stance="more"))
    assert min(clip.frames for clip in gone(cut, more)) >= mean / 2


@pytest.mark.parametrize(
    "kind", [ops.Refill, lambda during: ops.SetMood(word="dark", during=during)]
)
def test_other_shots_come_only_in_the_range_and_spare_a_lock(cut, do, kind):
    locked = do(cut, ops.Lock(id=cut.clips[25].id))
    lost = gone(locked, do(locked, kind(during=Span(start_s=41, end_s=57))))
    assert len(lost) >= 5 and all(clip.at_frame >= 41 * 24 for clip in lost)


def test_hiding_film_takes_out_what_shows_it_and_no_more(cut, do):
    hidden = Span(start_s=50, end_s=100)
    after = do(cut, ops.KeepOut(film=hidden))
    assert gone(cut, after) == [c for c in cut.clips if c.source(cut.rate).overlaps(hidden)] != []
    assert after.lines == cut.lines[3:]
    assert (
        max(x.end_s for x in do(cut, ops.UseOnly(film=[Span(start_s=0, end_s=300)])).sources())
        <= 300
    )
    clip = cut.clips[20]
    assert gone(cut, do(cut, ops.BanShot(film_s=clip.source(cut.rate).start_s))) == [clip]


def test_the_spoiler_share_opens_and_closes_the_ending(material, cut, do):
    insert = ops.Insert(film_s=moment_of(material, "volcano"))
    opened = do(cut, ops.SetSpoilerShare(share=0), insert)
    assert count(material, opened, "volcano") == 1
    assert count(material, do(opened, ops.SetSpoilerShare(share=0.25)), "volcano") == 0
