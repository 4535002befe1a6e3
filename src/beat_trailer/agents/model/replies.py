"""The form that a reply must take, and reading it."""

import json
import re
import uuid
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import from_json

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

Reply = TypeVar("Reply", bound=BaseModel)

THOUGHT = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL)
"""A template may have written the opening tag itself, and a reply may end before the other."""
LOOP_SHARE = 0.3
ENDINGS = ("finish_reason", "stop_reason", "done_reason")
CUT_OFF = ("length", "max_tokens")
FILTERED = ("content_filter", "safety", "prohibited_content", "recitation", "refusal")


class _Strict(GenerateJsonSchema):
    """OpenAI enforces a schema only if every field is required and none has a default."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def default_schema(self, schema: Any) -> Any:
        return self.generate_inner(schema["schema"])


def strict_schema(schema: type[BaseModel]) -> dict[str, Any]:
    return schema.model_json_schema(schema_generator=_Strict) | {"additionalProperties": False}


def without_thought(text: str) -> str:
    return THOUGHT.sub("", text).strip()


def spoken(message: "AIMessage", hide: Callable[[str], str]) -> "AIMessage":
    """With no inline reasoning, its text passed through `hide`, and ids on its calls."""

    def cleaned(block: Any) -> Any:
        if isinstance(block, str):
            return hide(without_thought(block))
        return block | {"text": cleaned(block["text"])} if block.get("type") == "text" else block

    content = message.content
    calls = {
        kind: [call | {"id": call["id"] or uuid.uuid4().hex[:9]} for call in getattr(message, kind)]
        for kind in ("tool_calls", "invalid_tool_calls")
    }
    shown = cleaned(content) if isinstance(content, str) else [cleaned(b) for b in content]
    return message.model_copy(update={"content": shown, **calls})


def is_cut_off(message: "AIMessage") -> bool:
    return _ending(message) in CUT_OFF


def wants_room(message: "AIMessage") -> bool:
    """Whether it was cut off while getting somewhere. Text that goes in circles packs small."""
    end = without_thought(str(message.text))[-1000:].encode()
    return is_cut_off(message) and len(zlib.compress(end)) > LOOP_SHARE * len(end)


def refusal(message: "AIMessage") -> str | None:
    """Why the answer was withheld, if it was. Asking again would not help."""
    if words := message.additional_kwargs.get("refusal"):
        return f"it refused ({words})"
    return "the provider's content filter stopped it" if _ending(message) in FILTERED else None


def _ending(message: "AIMessage") -> str:
    """Each of LangChain's providers has its own name for it."""
    return str(next(filter(None, map(message.response_metadata.get, ENDINGS)), "")).lower()


def salvage(text: str, schema: type[Reply], finished: bool = True) -> Reply | None:
    """The sound fields of a faulty or unfinished object, if the schema can do without the rest."""
    answer = _from_brace(text, finished)
    try:
        try:
            fields = list(json.JSONDecoder().raw_decode(answer)[0].items())
        except json.JSONDecodeError:
            # The last field of an unfinished object may itself be unfinished.
            fields = list(from_json(answer, allow_partial=True).items())[:-1]
    except (ValueError, RecursionError):
        return None
    sound = {name: value for name, value in fields if name in schema.model_fields}
    while sound:
        try:
            return schema.model_validate(sound)
        except ValidationError as error:
            faulty = error.errors()[0]["loc"][0]
            if faulty not in sound:
                break
            del sound[faulty]
    return None


def read_reply(text: str, schema: type[Reply], finished: bool = True) -> Reply:
    """The first JSON object after any reasoning. A ValueError says what is wrong with it."""
    if not (answer := _from_brace(text, finished)):
        raise ValueError("it holds no JSON object")
    try:
        value, _ = json.JSONDecoder().raw_decode(answer)
        return schema.model_validate(value)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
        raise ValueError(f"it does not fit the schema ({'; '.join(faults)})") from None


def _from_brace(text: str, finished: bool) -> str:
    """In an unfinished reply, an object that follows prose may be quoted in untagged reasoning."""
    before, brace, rest = without_thought(text).partition("{")
    return brace + rest if finished or before.strip() in ("", "```", "```json") else ""
