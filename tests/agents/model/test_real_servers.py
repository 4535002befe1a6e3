"""The client against a real Ollama and a real llama-server, with a model too weak for tools."""

import shutil
from contextlib import suppress

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from support.scripted import make_models, notes
from support.servers import llama_server

from beat_trailer.agents.doctor import Sum
from beat_trailer.agents.model import trial
from beat_trailer.agents.model.client import ContextError, ReplyError
from beat_trailer.agents.toolbox.calling import OPERATIONS, function_of, tools_of


@pytest.fixture(params=["ollama", "llama-server"])
def server(request, tmp_path_factory):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    settings = request.getfixturevalue("real_server")
    if request.param == "ollama":
        yield settings
    else:
        with llama_server(tmp_path_factory.getbasetemp() / "ollama") as settings:
            yield settings


def test_a_real_server_takes_our_requests_and_its_limits_are_found_out(server, cache):
    models, calls = make_models(cache, **server)
    with notes() as said:
        can = models.abilities("parser")
    assert not (can.tools or can.sight)
    assert calls[0].input_tokens > 90, "the request with tools was taken"
    assert sum("is given no" in note for note in said) == 2

    assert isinstance(models.ask("parser", "check_schema", Sum), Sum)

    broken = {"name": "remove_clip", "args": '{"clip_id": ', "id": "a"}
    turn = AIMessage("", invalid_tool_calls=[broken])
    history = [HumanMessage("Drop a clip."), turn, ToolMessage("Not JSON.", tool_call_id="a")]
    with suppress(ReplyError):
        models.reply("parser", history, trial.TOOLS[:2])
    assert calls[-1].input_tokens

    ours = [function_of(tool) for tool in tools_of(OPERATIONS).values()]
    with pytest.raises(ContextError, match="longer context"):
        models.reply("parser", [HumanMessage("A boat drifts in the fog. " * 200)], ours)
