"""Offering tools to a model, and carrying out its calls. A tool is a `Tool` or an operation."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, cast, get_args

from langchain_core.utils.json_schema import dereference_refs
from pydantic import ValidationError
from pydantic.alias_generators import to_snake

from beat_trailer.agents.toolbox import pictures, texts
from beat_trailer.agents.toolbox.desk import Desk
from beat_trailer.agents.toolbox.looking import LOOKING, VIEWING, Answer, Tool
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Message
from beat_trailer.messages.cut import Clip, Cut, Line
from beat_trailer.messages.operations import AnyOperation, Operation
from beat_trailer.tools.editing.changes import describe_changes
from beat_trailer.tools.editing.checks.story import check_story
from beat_trailer.tools.editing.difference import difference
from beat_trailer.tools.editing.material import Material

Tools = Mapping[str, type[Message]]

OPERATIONS: tuple[type[Message], ...] = get_args(AnyOperation)
POLISHING: tuple[type[Message], ...] = (
    *(ops.Replace, ops.Slip, ops.Remove, ops.Insert, ops.Move, ops.Swap, ops.Trim, ops.Hold),
    *(ops.SetTransition, ops.SetCard, ops.AddLine, ops.ShowSpeaker, ops.HearFilm),
)
"""What the Aligner's and the Critic's models are given. None of them changes a rule."""
KEPT_KEYWORDS = {"type", "description", "enum", "properties", "items", "required", "anyOf"}
"""Bounds are left to our own validation, since some servers make a grammar of each."""


def tools_of(kinds: Iterable[type[Message]], sees: bool = True) -> Tools:
    """These and the tools to look with, by their names."""
    return {to_snake(x.__name__): x for x in (*LOOKING, *kinds) if sees or x not in VIEWING}


@cache
def function_of(kind: type[Message]) -> dict[str, Any]:
    """As OpenAI's API describes a function. Its schema is small, and has no references."""
    schema = _plain(dereference_refs(kind.model_json_schema()))
    schema["properties"].pop("op", None)
    name, description = to_snake(kind.__name__), schema.pop("description")
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}


def call_tool(desk: Desk, tools: Tools, name: str, arguments: Mapping[str, Any]) -> Answer:
    """A call that is malformed or refused changes nothing, and its answer says why."""
    if name not in tools:
        return Answer(f"There is no tool {name[:40]!r} here.", refused=True)
    try:
        tool = tools[name].model_validate(arguments)
        return tool.run(desk) if isinstance(tool, Tool) else _edit(desk, cast(Operation, tool))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, x['loc']))}: {x['msg']}" for x in error.errors()[:5])
        return Answer(f"Refused: {'; '.join(faults)}.", refused=True)
    except OverflowError:
        return Answer("Refused: a time is too large.", refused=True)
    except InputError as error:
        return Answer(f"Refused: {error}", refused=True)


def _edit(desk: Desk, operation: Operation) -> Answer:
    """Says all that changed, and shows the clips that came or slipped."""
    before, material = desk.cut, desk.material
    _, cut, notes = desk.do(operation)
    known = {item.id for item in before.items()}
    clips = [clip for clip in cut.clips if clip.id not in known]
    if 2 * len(clips) > len(cut.clips):
        rows, clips = [*notes, "The cut is now:", texts.cut_text(cut, material)], cut.clips
    else:
        changes = [
            x
            for x in difference(before, cut)
            if not x.old or x.resized or x.slipped or x.reordered or isinstance(x.new, Line)
        ]
        now = [texts.item_text(cut, each.new, material) for each in changes if each.new]
        rows = [" ".join([*describe_changes(before, cut), *notes]), *now]
        clips += [x.new for x in changes if x.slipped and isinstance(x.new, Clip)]
    if desk.measures and not cut.mostly_gaps:
        rows += _new_faults(before, cut, material)
    return Answer("\n".join(rows), pictures.clip_sheets(cut, clips, material) if desk.sees else [])


def _new_faults(before: Cut, after: Cut, material: Material) -> Iterator[str]:
    had = [] if before.mostly_gaps else check_story(material, before)
    counts = {verdict.rule: len(verdict.faults) for verdict in had}
    for verdict in check_story(material, after):
        for fault in verdict.faults if len(verdict.faults) > counts.get(verdict.rule, 0) else []:
            at_s = after.rate.seconds(fault.at_frame)
            yield f"BEAT now measures a fault at {at_s:.1f}: {fault.text}."


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    """An optional field is one that may be left out, and not a choice between a type and null."""
    choices = [each for each in schema.get("anyOf", []) if each != {"type": "null"}]
    if choices and all("enum" in each or "const" in each for each in choices):
        values = [value for each in choices for value in each.get("enum") or [each["const"]]]
        return {"type": "string", "enum": values}
    if len(choices) == 1 and "default" in schema:
        return _plain(choices[0])
    plain = {key: value for key, value in schema.items() if key in KEPT_KEYWORDS}
    if (description := plain.pop("description", None)) and schema.get("title") != "Span":
        plain["description"] = " ".join(description.split())
    if "properties" in plain:
        plain["properties"] = {name: _plain(x) for name, x in plain["properties"].items()}
    if "items" in plain:
        plain["items"] = _plain(plain["items"])
    if "anyOf" in plain:
        plain["anyOf"] = [_plain(each) for each in plain["anyOf"]]
    return plain
