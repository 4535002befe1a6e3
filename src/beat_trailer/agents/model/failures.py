"""What a backend's error means. Servers agree on status codes, but not on words or shapes."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from beat_trailer.errors import ModelError

Kind = Literal["passing", "context", "cut", "images", "blind", "toolless", "unusable", "fatal"]

MAX_WAIT_S = 30.0
BLIND = re.compile(
    r"at most 0 image|not a multi-?modal model|does not support (?:image|vision|multi-?modal)"
    r"|image input is not supported|image_url is only supported|required for image input"
    r"|support image input",
    re.IGNORECASE,
)
TOOLLESS = re.compile(
    r"does not support (?:tools|function)|enable-auto-tool-choice|requires --jinja"
    r"|support tool use|(?:tools|tool use|function calling) (?:is|are) not (?:supported|enabled)",
    re.IGNORECASE,
)
GARBLED = re.compile(r"failed to parse (?:input|tool call)|error parsing tool call", re.IGNORECASE)
"""How llama.cpp and Ollama, with HTTP 500, report a tool call that the model wrote badly."""
IMAGES = re.compile(r"at most (\d+) image|too many images|supports (one) image", re.IGNORECASE)
CONTEXT = re.compile(
    r"context[ _](?:length|size|window)|maximum model length|prompt is too long|request too large",
    re.IGNORECASE,
)


class BackendError(ModelError):
    """`cause` is the message without the model's name, to be quoted in another sentence."""

    def __init__(self, message: str, cause: str = "", reply: str = "") -> None:
        super().__init__(message)
        self.cause, self.reply = cause or message, reply


class ReplyError(BackendError):
    """The backend answered, but the reply was cut off, withheld, or not in the form asked for."""


class ContextError(BackendError):
    """The request is too large for the model's context. A smaller one may succeed."""


class RefusedError(BackendError):
    """The backend is there, but does not take a request of this kind."""


@dataclass(frozen=True)
class Failure:
    kind: Kind
    cause: str
    status: int | None = None
    wait_s: float | None = None
    """How long the server asked us to wait."""
    image_limit: int | None = None

    def error(self, message: str, cause: str) -> BackendError:
        """What to raise once no remedy is left."""
        if self.kind in ("context", "cut"):
            return ContextError(message, cause)
        if self.kind == "unusable":
            return ReplyError(message, cause)
        if self.kind in ("blind", "toolless") or self.status in (400, 415, 422, 501):
            return RefusedError(message, cause)
        return BackendError(message, cause)


def understand(error: Exception) -> Failure:
    """Goes by attributes and not by class, so that any provider's errors can be read."""
    status = getattr(error, "status_code", None)
    cause = _words(error) or type(error).__name__
    if isinstance(status, int):
        cause = f"HTTP {status}, {cause}"
    elif error.__cause__:
        cause = f"{cause.rstrip('.')}: {_root(error)}"
    if BLIND.search(cause):
        return Failure("blind", cause, status)
    if isinstance(error, NotImplementedError):
        return Failure("toolless", "its class has no bind_tools")
    if TOOLLESS.search(cause):
        return Failure("toolless", cause, status)
    if getattr(error, "code", None) == "content_filter":
        return Failure("unusable", f"the provider's content filter stopped it: {cause}", status)
    if GARBLED.search(cause):
        return Failure("unusable", cause, status)
    if limit := IMAGES.search(cause):
        most = int(limit[1]) if limit[1] else 1 if limit[2] else None
        return Failure("images", cause, status, image_limit=most)
    if status == 413 or CONTEXT.search(cause):
        return Failure("context", cause, status)
    passing = (
        getattr(error, "is_retryable", False)
        or isinstance(error, TimeoutError | ConnectionError)
        or (isinstance(status, int) and (status in (408, 429) or status >= 500))
    )
    if not passing or getattr(error, "code", None) == "insufficient_quota":
        return Failure("fatal", cause, status)
    asked = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    wait_s = min(float(asked), MAX_WAIT_S) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked) else None
    return Failure("passing", cause, status, wait_s)


def _root(error: BaseException) -> BaseException:
    return _root(error.__cause__) if error.__cause__ else error


def _words(error: Exception) -> str:
    return _said(getattr(error, "body", None)) or str(error)


def _said(body: object) -> str:
    """OpenRouter's own message says little, and the provider's error is text in `metadata.raw`."""
    if isinstance(body, str) and body.startswith("{"):
        with suppress(ValueError, RecursionError):
            return _said(json.loads(body)) or body
    if not isinstance(body, dict):
        return str(body or "")
    words = _said(body.get("error")) or _said(body.get("message") or body.get("detail"))
    if not words and isinstance(choices := body.get("choices"), list) and choices:
        return _said(choices[0])
    metadata = body.get("metadata")
    raw = _said(metadata.get("raw")) if isinstance(metadata, dict) else ""
    return ": ".join(filter(None, (words, raw)))


def without_keys(text: str, keys: Iterable[str]) -> str:
    """Also hides OpenAI's habit of quoting the two ends of a wrong key."""
    for key in sorted(keys, key=len, reverse=True):
        # A placeholder such as "x" or "none" is also part of ordinary words.
        pattern = re.escape(key) if len(key) >= 8 else rf"(?<!\w){re.escape(key)}(?!\w)"
        text = re.sub(pattern, "[key]", text)
    return re.sub(r"\bsk-[\w*-]{8,}", "[key]", text)
