"""OpenAI-compatible servers on loopback: a mock of each kind, and a real one."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from langchain_core.messages import convert_to_messages, convert_to_openai_messages

from beat_trailer.tools.models.hub import model_folder
from support.scripted import Script, ToolChat, tokens_in

SMALL_VLM = "HuggingFaceTB/SmolVLM2-256M-Video-Instruct"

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
        read = sum(map(tokens_in, body["messages"]))
        usage = {"prompt_tokens": read, "completion_tokens": reply.usage_metadata["output_tokens"]}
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
def transformers_serve(folder):
    """`transformers serve` with a real model, set up in an empty `folder`.

    Gives the arguments for `load_settings`.
    """
    for file in model_folder(SMALL_VLM).iterdir():
        if file.name != "preprocessor_config.json":
            (folder / file.name).symlink_to(file)
        else:  # Split into tiles, each picture would cost seventeen times as much.
            whole = json.loads(file.read_text()) | {"do_image_splitting": False}
            (folder / file.name).write_text(json.dumps(whole))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(folder)]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=offline) as process,
    ):
        try:
            deadline = time.monotonic() + 300
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"transformers serve did not start:\n{log.read()[-2000:]}")
                time.sleep(0.2)
            url = f"http://127.0.0.1:{port}/v1"
            yield {"model": str(folder), "base_url": url, "timeout_s": 600, "max_tokens": 128}
        finally:
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def real_server(tmp_path_factory):
    """One server for every test."""
    with transformers_serve(tmp_path_factory.mktemp("small-vlm")) as settings:
        yield settings
