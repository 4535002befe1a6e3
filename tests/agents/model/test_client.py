import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import SecretStr
from support.scripted import Script, ScriptedChat, make_models, notes

from beat_trailer.agents.doctor import Sum
from beat_trailer.agents.model.client import Models
from beat_trailer.agents.model.replies import read_reply, salvage, strict_schema
from beat_trailer.agents.viewer import Review
from beat_trailer.errors import InputError, ModelError
from beat_trailer.messages.base import Message, Span
from beat_trailer.settings import load_settings

KEY = "secret-0123456789abcdef"


class Loose(Message):
    """A reply of which every field can be done without."""

    pace_steps: int = 0
    length_s: float | None = None
    title: str | None = None
    ranges: list[Span] = []


def test_a_langchain_model_serves_only_the_agents_it_is_given_to(cache):
    models = Models(load_settings(), cache, {"parser": ScriptedChat(model_name="mine")})
    assert models.ask("parser", "check_schema", Sum) == Sum(sum=5)
    assert (models.configured("parser"), models.describe("parser")) == (True, "ScriptedChat mine")
    assert (models.configured("critic"), models.built_in("critic")) == (False, True)
    with pytest.raises(InputError, match="no agent critik"):
        Models(load_settings(), cache, {"critik": ScriptedChat()})


def test_a_langchain_models_key_stays_out_of_errors_and_records(cache):
    class Keyed(ScriptedChat):
        token: SecretStr = SecretStr(KEY)

    calls = []
    chat = Keyed(script=Script(check_schema=[f"My key is {KEY}", RuntimeError(f"bad key {KEY}")]))
    with pytest.raises(ModelError, match=r"bad key \[key\]"):
        Models(load_settings(), cache, chat, calls.append).ask("parser", "check_schema", Sum)
    assert len(calls) == 2
    assert KEY not in str(calls)


def test_json_is_found_after_reasoning_and_inside_a_fence():
    assert read_reply('<think>{"sum": 1}?</think>\n```json\n{"sum": 5}\n```', Sum).sum == 5


def test_json_in_a_thought_that_never_ends_is_no_answer():
    thought = '<think>They want {"title": "T", "pace_steps": 1}, so'
    assert salvage(thought, Loose) is None
    with pytest.raises(ValueError, match="no JSON object"):
        read_reply(thought, Loose)


def test_after_a_failed_repair_the_sound_fields_are_used_and_the_user_is_told(cache):
    models, _ = make_models(cache, Script(check_schema=['{"sum": 5, "why": "Because it'] * 2))
    with pytest.raises(ModelError):  # An unfinished object's last field is not trusted.
        models.ask("writer", "check_schema", Sum)
    models, calls = make_models(cache, Script(check_schema=[{"sum": 5, "why": "it is"}] * 2))
    with notes() as said:
        assert models.ask("writer", "check_schema", Sum).sum == 5
    assert len(calls) == 2
    assert "only in part" in said[0]
    unfinished = '{"pace_steps": 1, "length_s": [], "ranges": [{"start_s": 0, "end_s": 1}, {"'
    assert salvage(unfinished, Loose) == Loose(pace_steps=1)


@given(st.text() | st.integers(0, 300).map(lambda n: Loose(title="T").model_dump_json()[:n]))
def test_any_reply_is_read_or_refused(text):
    try:
        assert isinstance(read_reply(text, Loose), Loose)
    except ValueError:
        part = salvage(text, Loose)
        assert part is None or part.title in (None, "T")


def test_schemas_meet_the_terms_of_openais_strict_mode():
    root = strict_schema(Review)
    assert '"default"' not in json.dumps(root)
    for part in (root, *root.get("$defs", {}).values()):
        assert part["required"] == list(part["properties"])
        assert part["additionalProperties"] is False


def test_the_agents_load_nothing_heavy_until_a_model_is_asked():
    code = """
import sys
from beat_trailer.agents import aligner, critic, doctor, parser
from beat_trailer.settings import load_settings
models = doctor.Models(load_settings(writer={"model": "gpt-5"}), None)
models.describe("writer"), models.abilities("parser")
print(sorted({"torch", "transformers", "langchain_openai", "openai"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
