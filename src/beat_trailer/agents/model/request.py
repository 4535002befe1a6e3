"""What one attempt sends to a backend, and how much of it a server should report having read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage, BaseMessage

PIECE = re.compile(r"[^\w\n]?[^\W\d]+|\d{1,3}|[^\w\s]+")
"""Tokenisers split text like this first, and seldom join two pieces, so each is a token or more."""
LEAST_SHARE_READ = 0.75
LEAST_CONTEXT = 1000
"""No server cuts a prompt of fewer tokens."""
LEAST_REPORT = 16
"""A smaller count of tokens is a gateway's placeholder."""
FULL = frozenset(2**power - less for power in range(11, 19) for less in (0, 1))
"""What Ollama reports when it has cut a prompt down to a context of a usual size."""
SLACK = 100
"""Tokens by which a gateway's providers may differ on the same text."""
GONE = {"type": "text", "text": "(A picture was here. It is no longer shown.)"}


@dataclass(frozen=True)
class Request:
    messages: Sequence["BaseMessage"]
    max_tokens: int
    schema: type[BaseModel] | None = None
    tools: Sequence[dict[str, Any]] = ()

    @property
    def news(self) -> str:
        """The text that follows the model's last turn."""
        start = max((n for n, m in enumerate(self.messages, 1) if m.type == "ai"), default=0)
        return "\n\n".join(filter(None, (str(m.text) for m in self.messages[start:])))

    @property
    def images(self) -> int:
        return sum(_is_image(block) for m in self.messages for block in m.content)

    def within(self, limit: int) -> "Request":
        """With only the newest `limit` images."""
        surplus, messages = self.images - limit, []
        for message in self.messages:
            old = [n for n, block in enumerate(message.content) if _is_image(block)]
            if old := old[: max(surplus, 0)]:
                surplus -= len(old)
                content = [GONE if n in old else block for n, block in enumerate(message.content)]
                messages.append(message.model_copy(update={"content": content}))
            else:
                messages.append(message)
        return replace(self, messages=messages)

    def was_cut(self, answer: "AIMessage", earlier: "tuple[Request, AIMessage] | None") -> bool:
        """Whether the tokens that a server reports having read show that it dropped some text.

        `earlier` is its last exchange. If this request continues that, its count is a firm floor.
        """
        read = _tokens_read(answer)
        if read < LEAST_REPORT:
            return False
        if answer.response_metadata.get("system_fingerprint") == "fp_ollama" and read in FULL:
            return True
        least = LEAST_SHARE_READ * _pieces([*(m.text for m in self.messages), *_told(self.tools)])
        if earlier and self._continues(earlier[0]):
            added = self.messages[len(earlier[0].messages) :]
            floor = _tokens_read(earlier[1]) + LEAST_SHARE_READ * _pieces(m.text for m in added)
            least = max(least, floor - SLACK)
        return least > LEAST_CONTEXT and read < least

    def _continues(self, earlier: "Request") -> bool:
        """A template may drop old reasoning, so a conversation that holds any may shrink."""
        before = list(earlier.messages)
        same = self.tools == earlier.tools and list(self.messages[: len(before)]) == before
        return same and not any("reasoning" in key for m in before for key in m.additional_kwargs)


def _tokens_read(answer: "AIMessage") -> int:
    return answer.usage_metadata["input_tokens"] if answer.usage_metadata else 0


def _pieces(texts: Iterable[str]) -> int:
    return sum(len(PIECE.findall(text)) for text in texts)


def _told(tools: Sequence[dict[str, Any]]) -> Iterator[str]:
    """The part of the tools that every server shows its model."""
    for tool in tools:
        function = tool.get("function", tool)
        for part in (function, *function.get("parameters", {}).get("properties", {}).values()):
            yield part.get("description", "")


def _is_image(block: object) -> bool:
    return isinstance(block, dict) and block.get("type") == "image_url"
