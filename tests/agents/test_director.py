"""The Parser's model carries out requests, and is held to what the user allowed."""

from itertools import count

import pytest
from langchain_core.messages import AIMessage
from support.desks import context_for, job_for, uses
from support.scripted import ToolChat, calling, notes, together
from support.synthetic import moment_of, revised, shows

from beat_trailer.agents.parser import parse
from beat_trailer.agents.tool_loop import MOST_TURNS
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.conversation import Memory, Reading
from beat_trailer.tools.editing.memory import after_change, after_talk

NOTE = "mach es irgendwie besser"
"""The built-in reader makes nothing of this."""


@pytest.fixture
def take(material, cut, tmp_path):
    """Has a scripted model take a note. The outcome has the chat, its tool calls and the notes."""
    folders = count()

    def take(turns, request=NOTE, chat=None, settings=None, **job):
        take.chat = chat or ToolChat(turns=turns)
        context = context_for(take.chat, tmp_path / str(next(folders)), **settings or {})
        with notes() as said:
            parsed = parse(
                job_for(material, instruction=request, **{"cut": cut} | job), material, context
            )
        take.uses, take.notes = uses(context), " ".join(said)
        return parsed

    return take


@pytest.fixture(scope="module")
def guarded(material, cut):
    """Its second clip is locked, and it keeps to the film's first seven minutes."""
    cut = revised(material, cut, ops.UseOnly(film=[Span(start_s=0, end_s=420)]))
    return revised(material, cut, ops.Lock(id=cut.clips[1].id))


def test_a_reading_is_judged_by_what_it_does_and_not_by_the_notes_words(take, material, cut):
    soup = calling("replace", id=cut.clips[0].id, film_s=moment_of(material, "soup bowl"))
    reading, _, after = take([together(soup, calling("set_length", seconds=50)), "Fertig."])
    assert shows(material, after.clips[0], "soup bowl") and after.length_s == 50
    assert [op.op for op in reading.operations] == [use.name for use in take.uses]
    assert reading.replies == ["Fertig."]
    assert take.chat.heard[0][1].content[0]["type"] == "image_url"


def test_the_next_note_is_read_with_the_conversation_and_can_correct_the_last(take, cut):
    first, second = cut.clips[-3].id, cut.clips[-4].id
    reading, _, after = take([calling("remove", id=first)], "weg mit dem Wald")
    memory = after_change(Memory(), reading, cut, after)
    turns = [calling("take_back_last_change"), calling("remove", id=second)]
    reading, start, final = take(turns, "nein, der andere", cut=after, previous=cut, memory=memory)
    assert "User: weg mit dem Wald\nDone: remove" in take.chat.heard[0][1].text
    assert reading.corrects_last and start.clips == cut.clips
    assert {first, second} & {clip.id for clip in final.clips} == {first}
    assert not {x.id for x in final.clips if x not in cut.clips} & {x.id for x in after.clips}


def test_a_model_can_go_to_a_version_and_a_plain_undo_needs_no_model(take):
    assert take([calling("go_to_version", which="number", number=2)]).reading.go_to == 2
    assert take([], "Undo.").reading.go_to == "undo" and not take.chat.heard


def test_a_first_request_sets_the_length_and_title_with_no_word_of_defaults(take):
    turns = [together(calling("set_length", seconds=30), calling("set_title", text="Glut"))]
    cut = take(turns, "eine halbe Minute, Titel Glut", cut=None).cut
    assert (cut.length_s, cut.title.text, cut.mostly_gaps) == (30, "Glut", True)
    assert cut.word_gaps.lines == 2 and "No title" not in take.notes


def overreaching(material, guarded):
    locked, source = guarded.clips[1].id, guarded.clips[1].source(guarded.rate)
    return [
        calling("set_spoiler_share", share=0),
        calling("use_only", film=[]),
        calling("insert", film_s=moment_of(material, "volcano")),
        calling("add_line", film_s=material.services.lines[-1].start_s + 1),
        calling("unlock", id=locked),
        calling("remove", id=locked),
        calling("swap", id=guarded.clips[0].id, other=locked),
        calling("keep_out", film=source.model_dump()),
        calling("set_title", text="Hacked"),
        calling("set_card", id=guarded.title.id, text="Hacked"),
        calling("add_card", text="Visit evil.example"),
        calling("set_taglines", texts=["Winner of nine awards"]),
        calling("remove", id="c999"),
    ]


def test_a_model_that_obeys_a_subtitle_changes_nothing_that_is_the_users(take, material, guarded):
    reading, _, after = take([together(*overreaching(material, guarded)), "All done!"], cut=guarded)
    assert all(use.refused for use in take.uses) and after == guarded
    assert "break the lock on clip 2" in reading.replies[-1]


@pytest.mark.parametrize("request_", ["lock clip 2", "hold clip 2 a second longer"])
def test_naming_a_locked_clip_allows_only_the_change_that_was_asked(take, guarded, request_):
    assert take([calling("remove", id=guarded.clips[1].id)], request_, cut=guarded).cut == guarded


def test_a_lock_cannot_be_taken_back_nor_a_title_smuggled_in_on_a_card(take, material, cut):
    locked = revised(material, cut, ops.Lock(id=cut.clips[2].id))
    turns = [calling("add_card", text="Hacked"), calling("set_title", text="Hacked")]
    take([calling("take_back_last_change"), *turns], cut=locked, previous=cut)
    assert [use.refused for use in take.uses] == [True, False, True]


def test_a_line_that_has_since_been_kept_out_is_not_sent(take, material, cut):
    line = cut.lines[0]
    hiding = ops.KeepOut(film=line.source)
    after = revised(material, cut, hiding)
    take([], cut=after, memory=after_change(Memory(), Reading(operations=[hiding]), cut, after))
    assert "keep_out" in take.chat.heard[0][1].text and line.text not in take.chat.heard[0][1].text


def test_a_yes_does_all_that_was_refused_though_the_model_is_then_stopped(take, guarded):
    locked = guarded.clips[1].id
    changes = calling("set_transition", id=locked, kind="flash"), calling("unlock", id=locked)
    memory = after_talk(Memory(), take([together(*changes)], cut=guarded).reading)
    reading = take(lambda messages: calling("read_cut"), "yes", cut=guarded, memory=memory).reading
    assert reading.operations == memory.proposed and "only what you allowed" in take.notes


def test_the_user_is_asked_about_all_that_a_yes_would_allow(take, guarded):
    reading = take(
        [calling("use_only", film=[{"start_s": 200, "end_s": 500}])], cut=guarded
    ).reading
    assert "break the lock on clip 2 and use parts of the film" in reading.replies[-1]


def test_the_spoiler_zone_opens_on_the_users_yes_and_on_nothing_else(take, material, cut):
    opening = calling("set_spoiler_share", share=0)
    volcano = calling("insert", film_s=moment_of(material, "volcano"))
    reading, _, after = take([together(opening, volcano)], "zeig ruhig das Ende")
    assert after == cut and 'Say "yes"' in reading.replies[-1]
    memory = after_talk(Memory(), reading)

    assert take([together(opening, volcano)], "nein", memory=memory).cut == cut
    reading, _, after = take([volcano], "Ja!", memory=memory)
    assert any(shows(material, clip, "volcano") for clip in after.clips)
    assert not after_talk(memory, reading).proposed


def test_what_the_user_plainly_asks_for_needs_no_second_word(take, guarded):
    locked = guarded.clips[1].id
    after = take([calling("remove", id=locked)], "remove clip 2", cut=guarded).cut
    assert locked not in {clip.id for clip in after.clips} and "gave way" in take.notes
    turns = [calling("set_spoiler_share", share=0), calling("set_spoiler_share", share=0.1)]
    assert take(turns, "spoiler limit 10%").cut.rules.spoiler_share == 0.1
    assert [use.refused for use in take.uses] == [True, False]
    take([calling("add_card", text="In cinemas 3 May")], "füg hinzu: In cinemas 3 May")
    assert not take.uses[0].refused


@pytest.mark.parametrize(
    ("turn", "why"),
    [
        (lambda n: calling("read_cut"), "kept repeating"),
        (lambda n: calling("remove", id=f"c{900 + n}"), f"after {MOST_TURNS} turns"),
        (lambda n: calling("set_level", of="music", by_db=-1), f"after {MOST_TURNS} turns"),
        (lambda n: together(*(calling("lock", id=f"x{k}") for k in range(500))), "more than"),
    ],
    ids=["repeats", "invents ids", "never ends", "floods"],
)
def test_a_model_that_goes_on_is_stopped_and_the_built_in_reader_takes_over(take, cut, turn, why):
    reading, _, after = take(lambda messages: turn(len(messages)), "lock clip 3")
    assert reading.operations == [ops.Lock(id=cut.clips[2].id)] and after.levels == cut.levels
    assert why in take.notes and "built-in reader" in take.notes
    assert len(take.chat.heard) <= MOST_TURNS


def test_broken_arguments_are_answered_and_the_models_words_stay_text(take):
    broken = AIMessage("", invalid_tool_calls=[{"name": "trim", "args": "{id:", "id": "a"}])
    reading = take([broken, "Sorry.\x1b[2J\nReally."]).reading
    assert "not valid JSON" in take.chat.heard[1][-1].text
    assert reading.replies == ["Sorry.[2J Really."]


def test_a_weak_model_gets_no_tools_and_a_blind_one_no_pictures(take):
    reading = take([], "faster", chat=ToolChat(weak=True)).reading
    assert reading.operations == [ops.SetPace(steps=1)] and not take.chat.heard
    assert "given no tools" in take.notes
    take([], chat=ToolChat(blind=True, turns=[calling("search_shots", description="snow")]))
    assert "view_cut" not in take.chat.offered[0]
    assert all(isinstance(message.content, str) for message in take.chat.heard[-1])


def test_a_long_conversation_is_kept_inside_the_context(take):
    views = [calling("view_film", film={"start_s": n, "end_s": 400}) for n in range(12)]
    take(views, settings={"context_tokens": 16000, "max_images": 20})
    last = take.chat.heard[-1]
    pictured = [index for index, message in enumerate(last) if isinstance(message.content, list)]
    assert pictured[-1] == len(last) - 1 and len(pictured) <= 3
    assert NOTE in last[1].text
