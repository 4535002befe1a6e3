"""What one attempt sends to a backend, and how much of it a server should report having read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

PIECE = re.compile(r"[^\w\n]?[^\W\d]+|\d{1,3}|[^\w\s]+")
"""Tokenisers split text like this first, and seldom join two pieces, so each is a token or more."""
LEAST_SHARE_READ = 0.75
LEAST_CONTEXT = 1000
"""No server cuts a prompt of fewer tokens."""
LEAST_REPORT = 16
"""A smaller count of tokens is a gateway's placeholder."""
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

    def was_cut(self, tokens_read: int | None) -> bool:
        """Whether a server that reports this many input tokens must have dropped some text."""
        texts = [str(message.text) for message in self.messages]
        texts += [tool.get("function", tool).get("description", "") for tool in self.tools]
        least = sum(len(PIECE.findall(text)) for text in texts)
        return least > LEAST_CONTEXT and LEAST_REPORT <= (tokens_read or 0) < (
            least * LEAST_SHARE_READ
        )


def _is_image(block: object) -> bool:
    return isinstance(block, dict) and block.get("type") == "image_url"
