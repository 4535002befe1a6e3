"""OpenAI-compatible servers on loopback: a mock of each kind, and two real ones."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import uuid
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from langchain_core.messages import convert_to_messages, convert_to_openai_messages

from beat_trailer.tools.models.hub import model_folder
from support.scripted import Script, ToolChat

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PATIENT = {"timeout_s": 600, "max_tokens": 32, "context_tokens": 2048}
TEMPLATE = """{{- if .Tools }}<|im_start|>system
To use a tool, write <tool_call>{"name": NAME, "arguments": {...}}</tool_call>. The tools are:
{{ range .Tools }}{{ json .Function }}
{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls -}}
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{- end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
"""ChatML for Ollama, which offers tools only through a template that shows them."""

SHAPES = {
    "vllm": lambda status, text: {
        "error": {"message": text, "type": "BadRequestError", "param": None, "code": status}
    },
    "vllm-flat": lambda status, text: {
        "object": "error",
        "message": text,
        "type": "BadRequestError",
        "code": status,
    },
    "openai": lambda status, text: {
        "error": {"message": text, "type": "invalid_request_error", "param": None, "code": None}
    },
    "llama.cpp": lambda status, text: {
        "error": {"code": status, "message": text, "type": "server_error"}
    },
    "ollama": lambda status, text: {
        "error": {"message": text, "type": "api_error", "param": None, "code": None}
    },
    "openrouter": lambda status, text: {
        "error": {
            "code": status,
            "message": "Provider returned error",
            "metadata": {"raw": json.dumps({"error": {"message": text}}), "provider_name": "Some"},
        }
    },
    "transformers": lambda status, text: {"detail": text},
}
"""The body of an error from each kind of server. Older vLLM has the flat one."""


@dataclass
class HttpFault(Exception):
    """Queue one in a `Script`, or in `MockServer.faults`, to have the server answer with it."""

    status: int
    text: str = "The server had an error."
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})
    body: object = None


def completion(content="", finish_reason="stop", read=50, fingerprint=None, **fields):
    """A 200 to queue in `MockServer.faults`, with these `fields` in its message."""
    message = {"role": "assistant", "content": content, **fields}
    return HttpFault(
        200,
        body={
            "choices": [{"message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": read, "completion_tokens": 9, "total_tokens": read + 9},
            "system_fingerprint": fingerprint,
        },
    )


@dataclass
class MockServer:
    kind: str = "vllm"
    script: Script = field(default_factory=Script)
    chat: ToolChat | None = None
    """Answers in place of `script`: give one to play turns with tools, or to fail the trial."""
    path: str = "/v1/chat/completions"
    faults: list = field(default_factory=list)
    """Served first, one to a request."""
    check: object = lambda body: None
    """Sees each request's body first, and may raise an `HttpFault`."""
    finish_reason: str = "stop"
    requests: list = field(default_factory=list)
    headers: list = field(default_factory=list)
    model: str = field(default_factory=lambda: f"mock-{uuid.uuid4().hex[:8]}")
    url: str = ""

    @property
    def settings(self):
        """Arguments for `load_settings`."""
        return {"model": self.model, "base_url": self.url}

    def answer(self, body):
        if self.faults:
            raise self.faults.pop(0)
        self.check(body)
        chat = self.chat or ToolChat(script=self.script)
        reply = chat.invoke(convert_to_messages(body["messages"]), tools=body.get("tools", ()))
        read, written = (reply.usage_metadata[f"{side}_tokens"] for side in ("input", "output"))
        usage = {"prompt_tokens": read, "completion_tokens": written}
        message = convert_to_openai_messages(reply)
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": self.finish_reason}],
            "usage": usage | {"total_tokens": sum(usage.values())},
        }


@contextmanager
def mock_server(kind="vllm", **options):
    mock = MockServer(kind, **options)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            mock.requests.append(body)
            mock.headers.append({name.lower(): value for name, value in self.headers.items()})
            try:
                if self.path != mock.path:
                    raise HttpFault(404, "Not Found")
                self.send(200, mock.answer(body), {})
            except HttpFault as fault:
                shaped = SHAPES[kind](fault.status, fault.text)
                self.send(fault.status, shaped if fault.body is None else fault.body, fault.headers)

        def send(self, status, body, headers):
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *arguments: None  # A client that timed out has hung up.
        mock.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mock
        finally:
            server.shutdown()


@contextmanager
def ollama(folder, repo=SMALL_MODEL, context=1024):
    """Ollama with `repo`, kept in `folder`. Gives the arguments for `load_settings`."""
    program, port = _installed("ollama"), _free_port()
    own = {"HOME": str(folder), "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_NO_CLOUD": "1"}
    own |= {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_CONTEXT_LENGTH": str(context)}
    with _serving([program, "serve"], port, "/api/version", os.environ | own) as url:
        if not (source := folder / "source").exists():
            # Ollama follows no links out of the folder.
            shutil.copytree(model_folder(repo), source)
            (source / "Modelfile").write_text(
                f'FROM .\nTEMPLATE """{TEMPLATE}"""\nPARAMETER stop <|im_end|>\n'
                "PARAMETER num_thread 1\n"  # On a busy machine, threads spin in wait.
            )
            command = [program, "create", "small", "-q", "q8_0"]
            subprocess.run(
                command, cwd=source, env=os.environ | own, check=True, capture_output=True
            )
        yield {"model": "small", "base_url": url, **PATIENT}


@contextmanager
def llama_server(ollamas_folder, context=1024):
    """llama.cpp's server, with the GGUF file that `ollama` made in this folder."""
    program, port = _installed("llama-server"), _free_port()
    models = ollamas_folder / "models"
    manifest = json.loads(next(models.glob("manifests/*/library/small/latest")).read_text())
    [digest] = [
        part["digest"] for part in manifest["layers"] if part["mediaType"].endswith("model")
    ]
    command = [program, "--model", str(models / "blobs" / digest.replace(":", "-")), "--offline"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", str(context)]
    with _serving(
        [*command, "--parallel", "1", "--threads", "1"], port, "/health", os.environ
    ) as url:
        yield {"model": "small", "base_url": url, **PATIENT}


def _installed(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def _serving(command, port, health, environment):
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process,
    ):
        try:
            deadline = time.monotonic() + 300
            while not _is_ready(port, health):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{command[0]} did not start:\n{log.read()[-2000:]}")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()  # Killed outright, Ollama would leave its model's process behind.


def _is_ready(port, path):
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    return False


@pytest.fixture(scope="session")
def real_server(tmp_path_factory):
    """One Ollama for every test. Its context is short, since a processor reads slowly."""
    folder = tmp_path_factory.getbasetemp() / "ollama"
    folder.mkdir()
    with ollama(folder) as settings:
        yield settings
