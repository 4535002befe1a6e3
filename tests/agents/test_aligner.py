"""The Aligner's model writes the outline, and Bar-DP fills it."""

from dataclasses import replace

import pytest
from langchain_core.messages import convert_to_openai_messages
from support.desks import context_for, job_for, outline_of, shows_spoiler, uses
from support.invariants import check_cut
from support.scripted import ToolChat, calling, images_of, notes, together
from support.synthetic import moment_of, shows

from beat_trailer.agents.aligner import complete
from beat_trailer.agents.parser import parse
from beat_trailer.messages import operations as ops
from beat_trailer.messages.dialogue import SpokenLine


@pytest.fixture
def first(material, tmp_path):
    def first(chat, *operations, material=material):
        job = job_for(material, operations=[ops.SetLength(seconds=60), *operations])
        context = context_for(chat, tmp_path)
        with notes() as said:
            cut, how = complete(parse(job, material, context).cut, job, material, context)
        first.uses, first.said = uses(context), " ".join([*how, *said])
        return cut

    return first


def test_the_models_outline_lines_cards_and_choices_make_the_cut(first, material):
    style = calling("set_card_style", style="dread")
    alley = calling("insert", film_s=moment_of(material, "alley"), lock=True)
    chat = ToolChat(turns=[together(style, calling("set_outline", **outline_of(material))), alley])
    cut = first(chat)
    check_cut(material, cut)
    assert [card.text for card in cut.taglines] == ["She will cross the world"]
    assert (len(cut.lines), cut.card_style) == (2, "dread")
    assert shows(material, cut.clips[0], "snow") and shows(material, cut.clips[-1], "dragon")
    (own,) = [clip for clip in cut.clips if shows(material, clip, "alley")]
    assert (own.reason, own.locked) == ("chosen", False)
    assert "wrote the outline" in first.said

    task = convert_to_openai_messages(chat.heard[0][1])
    assert images_of(task) and not any(map(shows_spoiler, images_of(task)))
    assert "all along" not in str(task)
    assert not {"set_spoiler_share", "unlock", "set_title", "set_length"} & {*chat.offered[0]}


def test_it_cannot_touch_the_users_clip_use_banned_footage_or_invent_a_claim(first, material):
    pinned, banned = moment_of(material, "soup bowl"), moment_of(material, "alley")
    claim = outline_of(material, escalation={"card": "Winner of the 2027 festival"})
    turns = [
        calling("set_outline", **claim),
        calling("set_outline", **outline_of(material)),
        together(calling("remove", id="c2"), calling("insert", film_s=banned)),
    ]
    cut = first(ToolChat(turns=turns), ops.Insert(film_s=pinned), ops.BanShot(film_s=banned))
    assert [use.refused for use in first.uses] == [True, False, True, True]
    assert "is the user's" in first.uses[2].result and "banned" in first.uses[3].result
    assert any(shows(material, clip, "soup bowl") for clip in cut.clips)


@pytest.mark.parametrize("chat", [ToolChat(turns=["A fine film."]), ToolChat(weak=True)])
def test_a_model_that_writes_no_outline_leaves_the_cut_that_no_model_makes(first, chat):
    assert first(chat) == first(None)


def test_a_feature_films_dialogue_fits_a_32k_context(first, material):
    lines = [
        SpokenLine(
            start_s=n / 5, end_s=n / 5 + 0.1, text=f"Where did {n} go so late?", clarity_db=20
        )
        for n in range(2000)
    ]
    talkative = replace(material, services=replace(material.services, lines=lines))
    chat = ToolChat(turns=[calling("set_outline", **outline_of(material, who={"lines": []}))])
    first(chat, material=talkative)
    task, result = chat.heard[1][1], chat.heard[1][3]
    assert "more; search_lines" in task.text and "lack of room" not in task.text + result.text
    assert len(task.content) == 5
