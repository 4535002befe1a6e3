"""The Parser's model: it carries out a request with tools, as an editor takes a director's note."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from beat_trailer.agents.context import RunContext
from beat_trailer.agents.tool_loop import ToolLoop
from beat_trailer.agents.toolbox import pictures, texts
from beat_trailer.agents.toolbox.calling import OPERATIONS, tools_of
from beat_trailer.agents.toolbox.desk import Desk
from beat_trailer.agents.toolbox.looking import Answer, Tool
from beat_trailer.agents.toolbox.mandates import ForUser
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.conversation import GoTo, Memory, Reading
from beat_trailer.messages.cut import Cut
from beat_trailer.prompts import render
from beat_trailer.tools.editing.request.context import Context
from beat_trailer.tools.editing.request.reader import read_request

YES = re.compile(r"\W*(y|yes|ok|okay|sí|si|sim|oui|ja|да|はい|是|好|네|نعم)(\W+please)?\W*", re.I)
SCENES_SHOWN, LINES_SHOWN = 40, 2500
"""With the request: so many scenes, and so many characters of lines. Tools give the rest."""


@dataclass
class NotesDesk(Desk):
    previous: Cut | None = None
    """The cut before the last change."""
    go_to: GoTo = None


class TakeBackLastChange(Tool):
    """Start from the cut as it was before the change that the user's previous note made. Call it
    first when the user corrects that change ("no, the other one", "not that much")."""

    def run(self, desk: Desk) -> Answer:
        assert isinstance(desk, NotesDesk)
        if not desk.previous:
            raise InputError("There is no earlier change to take back.")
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
    mandate = ForUser(
        _users_words(request, memory), [*agreed], lambda: _plainly_asked(request, known)
    )
    sees = context.models.abilities("parser").sight
    desk = NotesDesk(known.cut, material, mandate, sees, previous=known.previous)
    for op in agreed:
        with suppress(InputError):
            desk.do(op)
    if is_first:
        kinds = [kind for kind in OPERATIONS if kind is not ops.SetOutline]
    else:
        kinds = [*OPERATIONS, TakeBackLastChange, GoToVersion]
    cut, rules = desk.cut, desk.cut.rules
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
    said = ToolLoop("parser", desk, tools_of(kinds, sees), context).run(
        render("direct", sees=sees), task, sheets
    )
    wanted = {each.effect: each.op for each in mandate.wanted}
    asks = f'BEAT would not let the model {" or ".join(wanted)}. Say "yes" to allow that.'
    corrects = desk.start is not known.cut
    reading = Reading(
        operations=desk.operations,
        corrects_last=corrects and bool(desk.steps),
        go_to=None if desk.steps else desk.go_to or ("base" if corrects else None),
        replies=[*filter(None, [said]), *[asks] * bool(wanted)],
        proposed=list(wanted.values()),
        model=context.models.describe("parser"),
    )
    return reading, desk


def _plainly_asked(request: str, known: Context) -> list[ops.Operation]:
    """By the built-in reader, which no text of the film can sway."""
    try:
        return read_request(request, known).operations
    except InputError:
        return []


def _users_words(request: str, memory: Memory) -> str:
    earlier = [*(each.request for each in memory.talk), *(x.text for x in memory.gone_cards)]
    return " ".join([request, *earlier])
