"""The Critic's model answers with operations."""

from dataclasses import replace

import pytest
from support.desks import context_for, uses
from support.scripted import ToolChat, calling, together
from support.synthetic import moment_of, shows

from beat_trailer.agents.reviewer import reviewed, with_edits
from beat_trailer.errors import InputError
from beat_trailer.messages.critique import Critique, Finding
from beat_trailer.messages.operations import Remove, Trim


@pytest.fixture
def review(material, cut, tmp_path):
    def review(turns, kept=(), faulty=()):
        findings = [
            Finding(rule="r", at_s=0, bar=0, text="t", forbidden=True, fix=Remove(id=x))
            for x in faulty
        ]
        context = context_for(ToolChat(turns=turns), tmp_path)
        measured = Critique(measurements=[], findings=findings)
        return reviewed(measured, cut, frozenset(kept), "", material, context), uses(context)

    return review


def test_its_operations_are_made_again_and_take_the_place_of_a_ban(review, material, cut):
    one, other, third = (clip.id for clip in cut.clips[-4:-1])
    soup = calling("replace", id=one, film_s=moment_of(material, "soup bowl"))
    critique, _ = review([together(calling("remove", id=third), soup), "Mended."], (), [one, other])
    assert critique.fixes == [Remove(id=other)] and critique.viewing.endswith("Mended.")
    after = with_edits(cut, critique.operations, "", material)
    assert shows(material, after.clips[-4], "soup bowl") and not after.gaps
    assert all(clip.reason != "request" for clip in after.clips)


def test_in_a_revision_it_may_change_only_the_new_clips(review, material, cut):
    new, old = cut.clips[-3].id, cut.clips[-5].id
    turns = together(
        calling("remove", id=old),
        calling("swap", id=new, other=old),
        calling("set_card", id=cut.taglines[0].id, text="Better words"),
        calling("set_spoiler_share", share=0),
        calling("insert", film_s=moment_of(material, "volcano")),
        calling("remove", id=cut.cues[0].id),
        calling("add_line", film_s=material.services.lines[5].start_s + 1),
        calling("remove", id=new),
    )
    critique, used = review([turns], {item.id for item in cut.items()} - {new})
    assert [use.refused for use in used] == [True] * 7 + [False]
    assert critique.operations == [Remove(id=new)]


@pytest.mark.parametrize(
    ("limits", "why"),
    [({"longest_s": 0.9, "leeway": 1}, "stall the cut"), ({"least_spread": 0.9}, "too alike")],
)
def test_it_may_not_spoil_the_rhythm(material, cut, limits, why):
    def within(**limits):
        phrasing = replace(material.preset.phrasing, **limits)
        return replace(material, preset=replace(material.preset, phrasing=phrasing))

    trim = Trim(id=max(cut.clips[8:], key=lambda clip: clip.frames).id, by_s=1)
    assert with_edits(cut, [trim], "", within(leeway=1)) != cut
    with pytest.raises(InputError, match=why):
        with_edits(cut, [trim], "", within(**limits))


def test_one_that_loops_is_not_followed(review, cut):
    turns = [calling("remove", id=cut.clips[-3].id), *[calling("read_cut")] * 9]
    critique, _ = review(turns)
    assert not critique.operations and "was stopped" in critique.viewing
