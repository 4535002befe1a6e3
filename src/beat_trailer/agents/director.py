"""The Parser's model: it carries out a request with tools, as an editor takes a director's note."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from beat_trailer.agents.context import RunContext
from beat_trailer.agents.tool_loop import Stopped, ToolLoop
from beat_trailer.agents.toolbox import pictures, texts
from beat_trailer.agents.toolbox.calling import OPERATIONS, tools_of
from beat_trailer.agents.toolbox.desk import Desk, Step
from beat_trailer.agents.toolbox.looking import Answer, Tool
from beat_trailer.agents.toolbox.mandates import ForUser, loosens
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.conversation import GoTo, Memory, Reading
from beat_trailer.messages.cut import Cut
from beat_trailer.progress import note
from beat_trailer.prompts import render
from beat_trailer.tools.editing.guard import hidden
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.request.context import Context
from beat_trailer.tools.editing.request.reader import read_request

YES = re.compile(r"\W*(y|yes|ok|okay|sí|si|sim|oui|ja|да|はい|是|好|네|نعم)(\W+please)?\W*", re.I)
SCENES_SHOWN, LINES_SHOWN = 40, 2500
"""With the request: so many scenes, and so many characters of lines. Tools give the rest."""


@dataclass
class NotesDesk(Desk):
    previous: Cut | None = None
    """The cut before the last change."""
    plain_reading: Callable[[], Reading] = Reading
    """Of the request, by the built-in reader."""
    go_to: GoTo = None

    def do(self, operation: ops.Operation) -> Step:
        if self.go_to:
            raise InputError("You have chosen to go to a version, so no change can be made.")
        return super().do(operation)


class TakeBackLastChange(Tool):
    """Start from the cut as it was before the change that the user's previous note made. Call it
    first when the user corrects that change ("no, the other one", "not that much")."""

    def run(self, desk: Desk) -> Answer:
        assert isinstance(desk, NotesDesk)
        if not desk.previous:
            raise InputError("There is no earlier change to take back.")
        if loosens(desk.start, desk.previous, desk.material):
            plain = desk.plain_reading()
            if not (plain.corrects_last or plain.go_to):
                raise InputError('That change locked or hid something. The user must say "undo".')
        desk.start = desk.previous.model_copy(update={"ids_given": desk.start.ids_given})
        desk.steps.clear()
        return Answer(f"The cut is now:\n{texts.cut_text(desk.cut, desk.material)}")


class GoToVersion(Tool):
    """Return to a stored version, and do nothing else: "undo" the last change, "redo" it, the
    "first" one, or give its `number`."""

    which: Literal["undo", "redo", "first", "number"]
    number: Annotated[int, Field(ge=1)] | None = None

    def run(self, desk: Desk) -> Answer:
        assert isinstance(desk, NotesDesk)
        desk.go_to = self.number if self.which == "number" else self.which
        if not desk.go_to or desk.steps:
            desk.go_to = None
            raise InputError("Give a version, and make no other change with it.")
        return Answer("BEAT will do that once you have answered.")


def direct(request: str, known: Context, context: RunContext) -> tuple[Reading, Desk]:
    """What the model made of the request, and the desk that holds its cut. Raises `Stopped`."""
    memory, material, is_first = known.memory, known.material, known.cut.mostly_gaps
    agreed = memory.proposed if YES.fullmatch(request) else []
    plain = cache(lambda: _plain_reading(request, known))
    words = " ".join([request, *(each.request for each in memory.talk)])
    mandate = ForUser(words, [*agreed], lambda: plain().operations, memory.gone_cards)
    sees = context.models.abilities("parser").sight
    desk = NotesDesk(
        known.cut, material, mandate, sees, previous=known.previous, plain_reading=plain
    )
    for op in agreed:
        with suppress(InputError):
            desk.do(op)
    if is_first:
        kinds = [kind for kind in OPERATIONS if kind is not ops.SetOutline]
    else:
        kinds = [*OPERATIONS, TakeBackLastChange, GoToVersion]
    cut, rules = desk.cut, desk.cut.rules
    memory = _without_hidden(memory, cut, material)
    task = render(
        "direct_task",
        request=texts.quoted(request),
        cut=texts.cut_text(cut, material),
        film=texts.film_text(material, rules, SCENES_SHOWN),
        lines=texts.lines_text(material, rules, texts.usable_lines(material, rules), LINES_SHOWN),
        talk=memory.talk,
        gone=texts.gone_text(memory, cut),
        agreed=[op.op for op in desk.operations],
        is_first=is_first,
    )
    sheets = pictures.clip_sheets(cut, cut.clips, material) if sees else []
    loop, allowed = ToolLoop("parser", desk, tools_of(kinds, sees), context), [*desk.steps]
    try:
        said = loop.run(render("direct", sees=sees), task, sheets)
    except Stopped as stop:
        if not allowed:
            raise
        note(f"The parser's model was stopped, as {stop}, so only what you allowed was done.")
        return Reading(operations=[x.operation for x in allowed]), replace(
            desk, start=known.cut, steps=allowed
        )
    wanted = dict.fromkeys(each.effect for each in mandate.wanted)
    asks = f'BEAT would not let the model {" or ".join(wanted)}. Say "yes" to allow that.'
    corrects = desk.start is not known.cut
    reading = Reading(
        operations=desk.operations,
        corrects_last=corrects and bool(desk.steps),
        go_to=None if desk.steps else desk.go_to or ("base" if corrects else None),
        replies=[*filter(None, [said]), *[asks] * bool(wanted)],
        proposed=list({each.op.model_dump_json(): each.op for each in mandate.wanted}.values()),
        model=context.models.describe("parser"),
    )
    return reading, desk


def _plain_reading(request: str, known: Context) -> Reading:
    """By the built-in reader, which no text of the film can sway."""
    try:
        return read_request(request, known)
    except InputError:
        return Reading()


def _without_hidden(memory: Memory, cut: Cut, material: Material) -> Memory:
    """The memory less the clips and the words that the cut's rules now hide."""
    spans = hidden(material, cut.rules)
    lines = [x for x in memory.gone_lines if not any(map(x.source.overlaps, spans))]
    clips = [x for x in memory.gone_clips if not any(map(x.source(cut.rate).overlaps, spans))]
    talk = memory.talk
    for text in (x.text for x in memory.gone_lines if x.text and x not in lines):
        talk = [x.model_copy(update={"answer": x.answer.replace(text, "...")}) for x in talk]
    return memory.model_copy(update={"gone_lines": lines, "gone_clips": clips, "talk": talk})
