"""An OpenAI-compatible server, and the dialect that it turns out to speak."""

import json
import os
import re
import ssl
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

from pydantic import SecretStr

from beat_trailer.agents.model.failures import Failure
from beat_trailer.agents.model.replies import strict_schema
from beat_trailer.agents.model.request import Request
from beat_trailer.settings.values import LOOPBACK, OPENAI_URL, Backend

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

PLAIN_HEADERS = re.compile(r"host|accept.*|content-.*|connection|user-agent|x-stainless-raw.*")
REFUSABLE = {
    "max_tokens": "max_completion_tokens",
    "temperature": "temperature",
    "response_format": "response_format|json_schema|grammar|guided",
}
"""Parameters that we can do without, and the words with which servers refuse them."""


class Endpoint:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.url = backend.base_url or OPENAI_URL
        self.address, _, self.query = self.url.partition("?")
        self.is_openai = self.url == OPENAI_URL
        self.refused = {"max_tokens", "temperature"} if self.is_openai else set()
        ambient = os.environ.get("OPENAI_API_KEY", "").strip() if self.is_openai else ""
        self.key = backend.api_key or SecretStr(ambient)

    @cached_property
    def chat(self) -> "BaseChatModel":
        from openai import DefaultHttpxClient

        from beat_trailer.agents.model.server_chat import ServerChat

        if self.is_openai and not self.key:
            raise ValueError("there is no key; set OPENAI_API_KEY")
        local = LOOPBACK.match(self.url)
        hooks = [] if self.is_openai else [self._send_only_our_headers]
        return ServerChat(
            model=str(self.backend.model),
            base_url=self.address,
            default_query=dict(parse_qsl(self.query)),
            api_key=self.key or SecretStr("none"),
            max_retries=0,
            use_responses_api=False,
            openai_proxy=None,
            # A redirect would carry the film's frames to a host that the user did not name, as
            # would a proxy on the way to this machine.
            http_client=DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not local,
                verify=ssl.create_default_context() if local else True,
                event_hooks={"request": hooks, "response": [_own_up]},
            ),
        )

    def options(self, request: Request) -> dict[str, Any]:
        """In `extra_body`, since ChatOpenAI renames `max_tokens`, which is all Ollama reads."""
        body: dict[str, Any] = {"max_tokens": request.max_tokens, "temperature": 0}
        if schema := request.schema:
            form = {"name": schema.__name__, "strict": True, "schema": strict_schema(schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        if "max_tokens" in self.refused:
            body["max_completion_tokens"] = request.max_tokens
        return {
            "extra_body": {name: v for name, v in body.items() if name not in self.refused},
            # A model that is given more tokens to think in needs the time to write them.
            "timeout": self.backend.timeout_s
            * max(1, request.max_tokens / self.backend.max_tokens),
        }

    def give_up_parameter(self, failure: Failure, request: Request) -> str | None:
        """The parameter that this failure refuses, if any. It is not sent again."""
        if failure.status in (400, 422, 501) and failure.kind in ("fatal", "passing"):
            sent = self.options(request)["extra_body"]
            for name, words in REFUSABLE.items():
                if name in sent and re.search(words, failure.cause):
                    self.refused.add(name)
                    return name
        return None

    def _send_only_our_headers(self, request: Any) -> None:
        """OpenAI's library adds an account and headers from the environment, meant for OpenAI."""
        for name in list(request.headers):
            if not PLAIN_HEADERS.fullmatch(name):
                del request.headers[name]
        if self.key:
            request.headers["authorization"] = f"Bearer {self.key.get_secret_value()}"
            if self.query:  # Azure's addresses with a version read the key from here.
                request.headers["api-key"] = self.key.get_secret_value()


def _own_up(response: Any) -> None:
    """Turn an error that came as HTTP 200, as OpenRouter's can, into the error that it is."""
    if response.status_code != 200:
        return
    try:
        body = json.loads(response.read())
        error = body.get("error") or body["choices"][0]["error"]
        code = str(error.get("code"))
    except (ValueError, LookupError, TypeError, AttributeError):
        return
    response.status_code = int(code) if re.fullmatch(r"[45][0-9][0-9]", code) else 502
