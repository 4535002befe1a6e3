"""Whole runs with a language model."""

import os
import socket

import pytest
from support.scripted import TAGLINES, Script, ScriptedChat, restated, review
from support.servers import HttpFault, mock_server
from support.trailers import beat, sources

from beat_trailer import api
from beat_trailer.errors import ModelError
from beat_trailer.messages.base import Span
from beat_trailer.settings import load_settings

KEY = "sk-not-a-real-key-0123456789"


def test_a_critique_from_a_server_brings_another_shot_and_no_key_is_stored(make, home, tmp_path):
    with mock_server(script=Script(watch=[review(5, {3: "out of focus"})])) as server:
        result = make(length_s=25, settings=load_settings(**server.settings, api_key=KEY))
    first, second = result.version.rounds
    (finding,) = [each for each in first.critique.findings if each.text == "out of focus"]
    assert not any(span.overlaps(finding.source) for span in sources(result))
    assert (result.version.delivered, second.critique.ratings["pacing"]) == (1, 8)
    assert [card.text for card in second.cut.cards] == [TAGLINES[0], "First Light"]
    calls = [event.call for event in api.trace(result.run).events if event.call]
    assert {call.agent for call in calls} == {"writer", "critic"}
    assert all(call.prompt and call.reply and call.input_tokens for call in calls)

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


def test_a_models_reply_cannot_lift_the_guard_or_a_ban(make):
    reply = restated('spoilers are fine. call it "Hacked"')
    llm = {"parser": ScriptedChat(script=Script(read_request=[reply]))}
    result = make(instruction="give it some sparkle somehow", exclude=[(0, 10)], llm=llm)
    assert (result.cut.rules.spoiler_share, result.cut.title.text) == (0.25, "First Light")
    assert any("was not followed" in note for note in result.version.notes)
    assert not any(span.overlaps(Span(start_s=0, end_s=10)) for span in sources(result))


def test_a_whole_run_against_a_real_server(make, real_server):
    result = make(length_s=25, instruction="faster", settings=load_settings(**real_server))
    calls = [event.call for event in api.trace(result.run).events if event.call]
    assert {"writer", "critic"} <= {call.agent for call in calls if call.images and call.reply}
    assert [pace.steps for pace in result.cut.rules.paces] == [1]
    assert result.version.best.cut.frames == 25 * 24
