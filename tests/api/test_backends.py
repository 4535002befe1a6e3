"""Whole runs with a language model."""

import os
import re
import socket

import pytest
from support.scripted import Script, ScriptedChat, ToolChat, calling, review
from support.servers import HttpFault, mock_server
from support.trailers import beat, sources

from beat_trailer import api
from beat_trailer.errors import ModelError
from beat_trailer.settings import load_settings

KEY = "sk-not-a-real-key-0123456789"
CARD = "Nothing stays lost forever"


def editor():
    """Outlines the sample, and as the critic objects once to the third clip."""
    parts = [
        {"name": name, "seconds": 10, "passages": [{"start_s": at, "end_s": at + 35}], "card": card}
        for name, at, card in [("who", 0, ""), ("climax", 35, CARD)]
    ]
    turns = iter([calling("set_outline", parts=parts), "A journey.", None, "Mended.", "Good."])

    def turn(messages):
        third = re.search(r"(c\d+) = clip 3,", messages[1].text)
        return next(turns) or calling("remove", id=third[1])

    return turn


def test_a_server_outlines_and_mends_the_cut_and_no_key_is_stored(make, home, tmp_path):
    with mock_server(chat=ToolChat(turns=editor())) as server:
        result = make(length_s=25, settings=load_settings(**server.settings, api_key=KEY))
    first, second = result.version.rounds
    assert [op.id for op in first.critique.operations] == [first.cut.clips[2].id]
    assert not any(x.overlaps(first.cut.clips[2].source(first.cut.rate)) for x in sources(result))
    assert result.version.delivered == 1 and "Good." in second.critique.viewing
    assert [card.text for card in result.cut.cards] == [CARD, "First Light"]
    events = api.trace(result.run).events
    assert [(x.node, x.text) for x in events if x.tool] == [
        ("aligner", "set_outline"),
        ("critic", "remove"),
    ]
    assert all(x.call.prompt and x.call.input_tokens for x in events if x.call)

    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    stored = [path for folder in (home, tmp_path) for path in folder.rglob("*") if path.is_file()]
    assert any(path.name == "checkpoints.sqlite" for path in stored)
    assert [path for path in stored if KEY.encode() in path.read_bytes()] == []


def test_variables_set_for_other_tools_send_nothing_elsewhere(sample_film, sample_track, tmp_path):
    with mock_server() as server, socket.create_server(("127.0.0.1", 0)) as other:
        address = f"http://127.0.0.1:{other.getsockname()[1]}"
        ambient = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        ambient |= dict.fromkeys(["LANGSMITH_ENDPOINT", "HTTP_PROXY"], address)
        ambient |= {"LANGCHAIN_TRACING_V2": "true", "LANGSMITH_API_KEY": "none"}
        backend = "--model", server.model, "--base-url", server.url, "--set", "timeout_s=5"
        ran = beat(
            "make", sample_film, sample_track, "--length", 20, *backend, cwd=tmp_path, env=ambient
        )
        assert ran.returncode == 0
        assert server.requests
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_a_failing_server_stops_the_run_with_the_cause_and_it_resumes(make):
    with mock_server(faults=[HttpFault(503, f"overloaded, {KEY}")] * 2) as server:
        settings = load_settings(critic=server.settings | {"retries": 1, "api_key": KEY})
        with pytest.raises(ModelError, match=r"overloaded.*beat resume") as failure:
            make(settings=settings)
        result = api.resume(settings=settings)
    trace = api.trace(result.run)
    assert KEY not in str(failure.value) + trace.model_dump_json()
    assert [event.node for event in trace.events if event.kind == "node"].count("assembler") == 1


def test_a_model_that_only_sees_rates_the_render_and_names_shots(make):
    llm = {"critic": ScriptedChat(script=Script(watch=[review(5, {3: "out of focus"})]))}
    result = make(llm=llm)
    first, second = result.version.rounds
    (finding,) = [each for each in first.critique.findings if each.text == "out of focus"]
    assert not any(span.overlaps(finding.source) for span in sources(result))
    assert (result.version.delivered, second.critique.ratings["pacing"]) == (1, 8)


def test_a_model_that_wants_spoilers_for_ever_is_stopped_and_the_run_is_kept(make):
    made = make()
    chat = ToolChat(turns=lambda messages: calling("set_spoiler_share", share=0))
    result = api.revise("lock clip 2", made.run, llm=chat)
    assert result.cut.rules == made.cut.rules and result.cut.clips[1].locked
    assert any("was stopped" in note for note in result.version.notes)
    assert api.undo(made.run).cut == made.cut


def test_a_yes_allows_what_the_last_request_was_refused(make):
    made, opening = make(), calling("set_spoiler_share", share=0.1)
    asked = api.revise("montre un peu la fin", made.run, llm=ToolChat(turns=[opening, "Bien."]))
    assert asked.answer[:2] == ["Nothing changed.", "Bien."] and not asked.is_new
    assert api.revise("oui", made.run, llm=ToolChat()).cut.rules.spoiler_share == 0.1
