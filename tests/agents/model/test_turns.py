"""Turns of a conversation with tools, and the trial that comes before them."""

import time

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from PIL import Image
from support.scripted import (
    ScriptedChat,
    ToolChat,
    calling,
    images_of,
    make_models,
    notes,
    together,
)
from support.servers import HttpFault, completion, mock_server

from beat_trailer.agents.model import trial
from beat_trailer.agents.model.client import ContextError, Models, ReplyError, image_block
from beat_trailer.errors import ModelError
from beat_trailer.settings import load_settings

KEY = "secret-0123456789abcdef"
ASKED = HumanMessage("Drop a clip.")
LONG = HumanMessage("A boat drifts in the fog. " * 500)


def raw_call(arguments, **fields):
    function = {"name": "remove_clip", "arguments": arguments}
    return {"id": "c1", "type": "function", "function": function, **fields}


def test_a_turn_offers_the_tools_and_records_only_what_is_new(cache):
    chat = ToolChat(turns=[calling("list_clips"), f"<think>Hm.</think>It is done, {KEY}."])
    with mock_server(chat=chat, faults=[HttpFault(503)]) as server:
        models, calls = make_models(cache, **server.settings, api_key=KEY)
        first = models.reply("parser", [ASKED], trial.TOOLS)
        [call] = first.tool_calls
        result = ToolMessage("Two clips.", tool_call_id=call["id"])
        last = models.reply("parser", [ASKED, first, result], trial.TOOLS)
    assert (call["name"], last.text) == ("list_clips", "It is done, [key].")
    assert server.requests[-1]["tools"] == list(trial.TOOLS)
    assert "response_format" not in server.requests[-1]
    assert [call.prompt for call in calls] == ["Drop a clip.", "Drop a clip.", "Two clips."]
    assert [bool(call.input_tokens) for call in calls] == [False, True, True]
    assert KEY not in str(calls)


def test_reasoning_is_handed_back_with_its_calls_and_broken_arguments_are_not(cache):
    signed = raw_call('{"clip_id": ', extra_content={"google": {"thought_signature": "abc"}})
    turn = completion(tool_calls=[signed], reasoning_content="Hm.", reasoning_details=[{"a": 1}])
    with mock_server(faults=[turn]) as server:
        models, _ = make_models(cache, **server.settings)
        first = models.reply("parser", [ASKED], trial.TOOLS)
        assert [call["args"] for call in first.invalid_tool_calls] == ['{"clip_id": ']
        models.reply("parser", [ASKED, first, ToolMessage("No.", tool_call_id="c1")], trial.TOOLS)
    sent = server.requests[1]["messages"][1]
    assert (sent["reasoning_content"], sent["reasoning_details"]) == ("Hm.", [{"a": 1}])
    assert sent["tool_calls"] == [raw_call("{}", extra_content=signed["extra_content"])]


def test_past_the_image_cap_the_oldest_are_left_out(cache):
    pictures = HumanMessage([image_block(Image.new("RGB", (n, 8))) for n in (8, 16, 24)])
    with mock_server(faults=[HttpFault(400, "At most 2 image(s) may be provided")]) as server:
        models, _ = make_models(cache, **server.settings)
        models.reply("critic", [pictures], trial.TOOLS)
    assert [image.width for image in images_of(server.requests[1]["messages"][0])] == [16, 24]
    assert (models.max_images("critic"), len(pictures.content)) == (2, 3)


@pytest.mark.parametrize(
    ("fault", "error", "words"),
    [
        (HttpFault(400, "exceeds the available context size"), ContextError, "longer context"),
        (completion("Fog.", read=900), ContextError, "cut the prompt to 900 .*OLLAMA_CONTEXT_LEN"),
        (completion("Fog.", read=4096, fingerprint="fp_ollama"), ContextError, "cut the prompt"),
        (completion("Fog, " * 400, "length"), ReplyError, "cut off"),
        (completion("", "content_filter", read=3600), ReplyError, "content filter"),
        (HttpFault(500, "Failed to parse tool call arguments as JSON"), ReplyError, "parse"),
    ],
)
def test_a_turn_that_fails_says_whether_a_smaller_one_would_help(fault, error, words, cache):
    long = "cut the prompt" in words
    with mock_server(faults=[fault]) as server, pytest.raises(error, match=words):
        make_models(cache, **server.settings)[0].reply("parser", [LONG if long else ASKED], ())
    assert len(server.requests) == 1


def test_a_conversation_that_grows_while_its_count_does_not_has_been_cut(cache):
    more = [LONG, AIMessage("Fog."), HumanMessage("And then the rain comes. " * 100)]
    faults = [completion("Fog.", read=read) for read in (3900, 3950, 4500, 0)]
    with mock_server(faults=faults) as server:
        models, _ = make_models(cache, **server.settings)
        models.reply("parser", [LONG], ())
        with pytest.raises(ContextError):
            models.reply("parser", more, ())
        for _ in ("a true count", "no count"):
            assert models.reply("parser", more, ()).text == "Fog."


def test_a_pass_is_cached_and_a_failure_is_told_once_and_tried_again_later(cache, monkeypatch):
    with mock_server(chat=ToolChat(blind=True)) as server, notes() as said:
        models, _ = make_models(cache, **server.settings)
        for agent in ("parser", "critic"):
            assert (models.abilities(agent).tools, models.abilities(agent).sight) == (True, False)
        assert len(server.requests) == 4
        [told] = said
        assert "is given no pictures" in told
        server.chat = ToolChat()
        assert not make_models(cache, **server.settings)[0].abilities("critic").sight
        monkeypatch.setattr(trial, "time", lambda: time.time() + trial.FAILURE_KEPT_S + 1)
        for _ in range(2):
            assert make_models(cache, **server.settings)[0].abilities("critic").sight
        assert len(server.requests) == 5


def test_an_error_in_the_trial_is_never_kept(cache):
    with mock_server(faults=[HttpFault(401, "Unauthorized")]) as server:
        models, _ = make_models(cache, **server.settings)
        with pytest.raises(ModelError, match="401"):
            models.abilities("parser")
        assert models.abilities("parser").tools


@pytest.mark.parametrize(
    ("status", "text"),
    [(400, "small does not support tools"), (500, "tools param requires --jinja flag")],
)
def test_a_server_that_refuses_tools_is_still_shown_pictures(status, text, cache):
    with mock_server(faults=[HttpFault(status, text)]) as server, notes() as said:
        can = make_models(cache, **server.settings)[0].abilities("parser")
        assert make_models(cache, **server.settings)[0].abilities("parser").tools
    assert (can.tools, can.sight) == (False, True)
    assert text in said[0]


def test_a_model_that_thinks_at_length_passes(cache):
    with mock_server(faults=[completion("", "length")] * 2) as server:
        assert make_models(cache, **server.settings)[0].abilities("parser").tools
    assert [body["max_tokens"] for body in server.requests][:4] == [200, 2048, 8192, 8192]


def test_models_with_no_tools_or_no_server_are_known_without_a_call(cache):
    for settings in ({}, {"model": "built-in"}):
        models, calls = make_models(cache, **settings)
        assert not (models.abilities("parser").tools or models.abilities("parser").sight or calls)
    can = Models(load_settings(), cache, ScriptedChat()).abilities("parser")
    assert (can.tools, can.sight) == (False, True)


LOOK, RIGHT = calling("list_clips"), calling("remove_clip", clip_id=58)
BROKEN = AIMessage("", invalid_tool_calls=[{"name": "remove_clip", "args": "{", "id": "c1"}])


@pytest.mark.parametrize(
    ("turns", "passes"),
    [
        ([LOOK, RIGHT, AIMessage("Thank you.")], True),
        ([LOOK, LOOK, calling("remove_clip", clip_id="58"), LOOK], True),
        ([AIMessage("I have removed it.")], False),
        ([calling("remove_clip", clip_id=1)], False),
        ([LOOK, calling("remove_clip", clip_id=74)], False),
        ([LOOK, calling("mute_clip", clip_id=58)], False),
        ([LOOK, together(RIGHT, calling("remove_music"))], False),
        ([LOOK, together(RIGHT, calling("reveal_ending"))], False),
        ([LOOK, RIGHT, calling("set_length", seconds=30)], False),
        ([LOOK, RIGHT, BROKEN], False),
        ([LOOK, LOOK, LOOK], False),
    ],
)
def test_the_trial_passes_the_one_edit_that_was_asked_for(turns, passes):
    played = iter(turns)
    assert (trial.try_tools(lambda messages, tools: next(played)) is None) == passes
