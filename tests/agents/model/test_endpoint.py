"""The client against a mock of each server: what it sends, and what it makes of their errors."""

import logging
import threading
import traceback

import pytest
from PIL import Image
from support.scripted import Script, images_of, make_models, notes, text_of
from support.servers import SHAPES, HttpFault, completion, mock_server

from beat_trailer.agents.doctor import Sum
from beat_trailer.agents.model import client, endpoint
from beat_trailer.agents.model.client import ContextError, ReplyError
from beat_trailer.errors import InputError, ModelError

KEY = "secret-0123456789abcdef"
PICTURES = [Image.new("RGB", (200, 100), (40 * n, 0, 0)) for n in range(5)]


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(client, "sleep", waited.append)
    return waited


def ask(server, cache, images=(), **settings):
    models, calls = make_models(cache, **server.settings, **settings)
    assert models.ask("critic", "check_schema", Sum, images) == Sum(sum=5)
    return calls


def test_the_request_is_one_that_every_server_reads(cache):
    with mock_server() as server:
        [call] = ask(server, cache, PICTURES[:2], api_key=KEY, max_tokens=300)
    [body] = server.requests
    assert (body["model"], body["max_tokens"], body["temperature"]) == (server.model, 300, 0)
    assert "max_completion_tokens" not in body
    assert body["response_format"]["json_schema"]["schema"]["required"] == ["sum"]
    assert '{"sum"' in text_of(body["messages"][0])
    assert [image.size for image in images_of(body["messages"][0])] == [(200, 100)] * 2
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert (call.agent, call.images, call.reply, call.error) == ("critic", 2, '{"sum": 5}', None)
    assert call.input_tokens > 200 > call.output_tokens > 0


def test_openai_gets_its_own_dialect_and_the_ambient_key(cache, monkeypatch):
    with mock_server("openai") as server:
        monkeypatch.setattr(endpoint, "OPENAI_URL", server.url)
        server.model = "gpt-5"
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        with pytest.raises(ModelError, match="set OPENAI_API_KEY"):
            make_models(cache, model="gpt-5")[0].ask("critic", "check_schema", Sum)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        make_models(cache, model="gpt-5")[0].ask("critic", "check_schema", Sum)
    [body] = server.requests
    assert body.keys() & {"max_completion_tokens", "max_tokens", "temperature"} == {
        "max_completion_tokens"
    }
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"


def test_nothing_meant_for_openai_goes_to_another_server(cache, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\nX-Token: {KEY}")
    with mock_server() as server, mock_server() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        ask(server, cache)
    assert KEY not in str(server.headers)
    assert not other.requests


def test_a_redirect_is_not_followed(cache):
    with mock_server() as server, mock_server() as other:
        server.faults = [HttpFault(307, "moved", {"Location": f"{other.url}/chat/completions"})]
        with pytest.raises(ModelError, match="HTTP 307"):
            ask(server, cache)
    assert not other.requests


@pytest.mark.parametrize("kind", SHAPES)
def test_a_refusal_stops_at_once_with_its_cause_and_no_key(kind, cache, caplog):
    caplog.set_level(logging.INFO)
    fault = HttpFault(401, f"Incorrect API key provided: {KEY}, or sk-proj-****abcd.")
    with mock_server(kind, faults=[fault]) as server:
        models, calls = make_models(cache, **server.settings, api_key=KEY)
        with pytest.raises(
            ModelError, match=r"HTTP 401, .*Incorrect API key provided: \[key"
        ) as got:
            models.ask("parser", "check_schema", Sum)
    assert len(server.requests) == 1
    assert got.value.__context__ is None
    kept = "".join(traceback.format_exception(got.value)) + str(calls) + caplog.text
    assert KEY not in kept
    assert "abcd." not in kept


def test_passing_faults_are_retried_as_the_server_asks_within_a_bound(cache, waits):
    faults = [
        HttpFault(503, "Loading model", {}),
        HttpFault(500, headers={}),
        HttpFault(429, "Rate limit reached", {"Retry-After": "86400"}),
    ]
    with mock_server("llama.cpp", faults=faults) as server:
        calls = ask(server, cache)
        assert waits == [1, 2, 30]
        assert [bool(call.error) for call in calls] == [True, True, True, False]
        server.faults = [HttpFault(502, "Bad gateway")] * 9
        with pytest.raises(ModelError, match=r"failed 3 times \(HTTP 502, Bad gateway\)"):
            ask(server, cache, retries=2)


def test_an_empty_account_is_not_retried(cache):
    body = {"error": {"message": "You exceeded your current quota", "code": "insufficient_quota"}}
    with mock_server("openai", faults=[HttpFault(429, body=body)]) as server:
        with pytest.raises(ModelError, match="quota"):
            ask(server, cache)
        assert len(server.requests) == 1


def test_a_silent_server_times_out_and_a_stopped_one_says_so(cache, waits):
    release = threading.Event()
    with mock_server(check=lambda body: release.wait()) as server:
        with pytest.raises(ModelError, match=r"failed 2 times .*timed out"):
            ask(server, cache, timeout_s=0.1, retries=1)
        release.set()
    with pytest.raises(ModelError, match=r"Connection error.*refused"):
        ask(server, cache)


@pytest.mark.parametrize("kind", ["vllm", "vllm-flat"])
def test_past_the_image_cap_pictures_are_joined_and_the_cap_is_remembered(kind, cache):
    def cap(body):
        if len(images_of(body["messages"][0])) > 2:
            raise HttpFault(400, "At most 2 image(s) may be provided in one request.")

    with mock_server(kind, check=cap) as server, notes() as said:
        models, calls = make_models(cache, **server.settings)
        for _ in range(2):
            models.ask("critic", "check_schema", Sum, PICTURES)
    assert [call.images for call in calls] == [5, 2, 2]
    assert [image.height for image in images_of(server.requests[-1]["messages"][0])] == [300, 200]
    assert "joined" in said[0]


@pytest.mark.parametrize(
    ("kind", "status", "text"),
    [
        ("vllm", 400, "The decoder prompt (length 9) is longer than the maximum model length of 8"),
        ("openai", 400, "This model's maximum context length is 8192 tokens."),
        (
            "llama.cpp",
            400,
            "request (9000 tokens) exceeds the available context size (4096 tokens)",
        ),
        ("ollama", 400, "input length exceeds the context length"),
        ("vllm", 413, "Payload Too Large"),
    ],
)
def test_past_the_context_the_request_shrinks_within_a_bound(kind, status, text, cache):
    with mock_server(kind, faults=[HttpFault(status, text)]) as server:
        ask(server, cache, PICTURES[:1])
        first, second = server.requests
        assert images_of(second["messages"][0])[0].size == (140, 70)
        assert second["max_tokens"] == first["max_tokens"] // 2
        server.faults = [HttpFault(status, text)] * 9
        with pytest.raises(ContextError, match="longer context"):
            ask(server, cache)


@pytest.mark.parametrize(
    ("kind", "status", "text"),
    [
        ("vllm", 400, "mock is not a multimodal model"),
        (
            "llama.cpp",
            500,
            "image input is not supported - hint: you may need to provide the mmproj",
        ),
        ("ollama", 400, "this model does not support image input"),
    ],
)
def test_a_model_without_sight_is_named_as_the_cause(kind, status, text, cache):
    with (
        mock_server(kind, faults=[HttpFault(status, text)]) as server,
        pytest.raises(ModelError, match="a model that sees images"),
    ):
        ask(server, cache, PICTURES[:1])


@pytest.mark.parametrize(
    ("kind", "status", "name", "text"),
    [
        ("transformers", 422, "response_format", "Unsupported fields: {'response_format'}"),
        ("openai", 400, "max_tokens", "Use 'max_completion_tokens' instead."),
        ("openai", 400, "temperature", "'temperature' does not support 0 with this model."),
    ],
)
def test_a_refused_parameter_is_left_out(kind, status, name, text, cache):
    def refuse(body):
        if name in body:
            raise HttpFault(status, text)

    with mock_server(kind, check=refuse) as server, notes() as said:
        ask(server, cache)
    assert [name in body for body in server.requests] == [True, False]
    assert name in said[0]


def test_a_200_that_ignores_the_schema_is_repaired_once(cache):
    script = Script(check_schema=["It is five.", {"sum": 5}, "Five.", {"answer": 5}])
    with mock_server("transformers", script=script) as server:
        calls = ask(server, cache)
        assert [call.error for call in calls] == ["it holds no JSON object", None]
        assert [t["role"] for t in server.requests[1]["messages"]] == ["user", "assistant", "user"]
        with pytest.raises(ReplyError, match="sum: Field required"):
            ask(server, cache)
    assert len(server.requests) == 4


def test_a_reply_cut_short_and_a_refusal_are_told_apart(cache):
    script = Script(check_schema=['{"su'] * 2)
    with mock_server("openai", script=script, finish_reason="length") as server:
        with pytest.raises(ReplyError, match="cut off at max_tokens"):
            ask(server, cache, context_tokens=4096)
        refusal = {"role": "assistant", "content": None, "refusal": "I cannot help"}
        server.faults = [HttpFault(200, body={"choices": [{"message": refusal}]})]
        with pytest.raises(ReplyError, match=r"refused \(I cannot help\)"):
            ask(server, cache)


def limits(server):
    return [body["max_tokens"] for body in server.requests]


@pytest.mark.parametrize(
    "thinking",
    [
        completion("", "length", reasoning="Let me see."),
        completion('<think>The form is {"sum": 0}, so I', "length"),
        completion('The template opened my thought. The form is {"sum": 0}, so I', "length"),
    ],
)
def test_a_model_that_thinks_past_its_limit_gets_more_and_is_not_read_meanwhile(thinking, cache):
    with mock_server("ollama", faults=[thinking]) as server, notes() as said:
        models, calls = make_models(cache, **server.settings)
        assert [models.ask("critic", "check_schema", Sum).sum for _ in range(2)] == [5, 5]
        assert limits(server) == [2048, 8192, 8192]
        assert "cut off" in calls[0].error
        assert "8192 tokens" in said[0]
        server.faults = [thinking] * 9
        with pytest.raises(ReplyError, match="cut off at max_tokens, which is 16384"):
            ask(server, cache)
        assert limits(server)[3:6] == [2048, 8192, 16384]


def test_a_model_that_goes_in_circles_gets_no_more_room(cache):
    with mock_server(faults=[completion("It is a sum. " * 500, "length")]) as server:
        ask(server, cache)
    assert limits(server) == [2048, 2048]


def test_a_limit_that_grew_past_the_servers_falls_back(cache):
    def cap(body):
        if body["max_tokens"] > 5000:
            raise HttpFault(400, "'max_tokens' or 'max_completion_tokens' is too large: 8192.")

    with mock_server(faults=[completion("", "length")], check=cap) as server:
        ask(server, cache)
    assert limits(server) == [2048, 8192, 4096]


def test_openrouters_errors_are_retried_and_show_the_providers_cause(cache, waits):
    busy = SHAPES["openrouter"](429, "temporarily rate-limited upstream")
    midway = {"choices": [{"message": {"content": "{"}, "finish_reason": "error", **busy}]}
    faults = [HttpFault(200, body=busy), HttpFault(200, body=midway)]
    with mock_server("openrouter", faults=faults) as server:
        errors = [call.error for call in ask(server, cache)]
        cause = "HTTP 429, Provider returned error: temporarily rate-limited upstream"
        assert errors == [cause, cause, None]
        server.faults = [HttpFault(400, "This model's maximum context length is 8192 tokens.")]
        ask(server, cache)
        assert limits(server)[-1] == 1024
        server.faults = [HttpFault(200, body=SHAPES["openrouter"](402, "Insufficient credits"))]
        with pytest.raises(ModelError, match=r"failed \(HTTP 402, .*Insufficient credits"):
            ask(server, cache)


def test_azures_address_has_a_version_and_no_other_query(cache):
    query = "?api-version=2024-10-21"
    with mock_server(path=f"/v1/deployments/mine/chat/completions{query}") as server:
        server.url += f"/deployments/mine/{query}"
        ask(server, cache, api_key=KEY)
        assert server.headers[0]["api-key"] == KEY
        server.url += f"&key={KEY}"
        with pytest.raises(InputError, match="any secret as api_key"):
            ask(server, cache)


@pytest.mark.parametrize(
    "fault",
    [
        completion(None, "content_filter"),
        HttpFault(400, body={"error": {"code": "content_filter", "message": "It was filtered."}}),
    ],
)
def test_a_content_filter_is_named_and_not_asked_again(fault, cache):
    with mock_server(faults=[fault]) as server, pytest.raises(ReplyError, match="content filter"):
        ask(server, cache)
    assert len(server.requests) == 1


@pytest.mark.parametrize("body", [{}, [], "a web page", {"choices": []}, {"error": "busy"}])
def test_a_200_that_is_no_completion_is_a_model_error(body, cache):
    with mock_server(faults=[HttpFault(200, body=body)]) as server, pytest.raises(ModelError):
        ask(server, cache)
