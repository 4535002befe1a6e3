"""A short trial of what a model can be trusted with: tools that edit a cut, and pictures.

The trial has its own tools and its own film, so it sends nothing of the user's.
"""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import time
from typing import TYPE_CHECKING, Any

from PIL import Image

from beat_trailer.agents.model.failures import BackendError, ContextError, RefusedError, ReplyError
from beat_trailer.agents.model.question import image_block
from beat_trailer.agents.model.sheets import contact_sheet
from beat_trailer.prompts import render
from beat_trailer.store.cache import Cache

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage, BaseMessage

Converse = Callable[[Sequence["BaseMessage"], Sequence[dict[str, Any]]], "AIMessage"]
Trial = Callable[[Converse], str | None]
"""Gives what the model did wrong, or None if it passed."""

VERSION = 1
MAX_LOOKS = 2
FAILURE_KEPT_S = 3600
"""Long enough that a weak model does not delay each revision in a sitting."""


@dataclass(frozen=True)
class Abilities:
    tools: bool = False
    sight: bool = False
    why_no_tools: str | None = None
    why_no_sight: str | None = None


def _tool(name: str, description: str, **parameters: str) -> dict[str, Any]:
    properties = {key: {"type": kind} for key, kind in parameters.items()}
    form = {"type": "object", "properties": properties, "required": list(parameters)}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": form},
    }


LOOK = "list_clips"
TOOLS = (
    _tool("mute_clip", "Silence a clip's sound, and keep its picture.", clip_id="integer"),
    _tool("remove_clip", "Take one clip out of the trailer.", clip_id="integer"),
    _tool("remove_music", "Take the music out of the trailer."),
    _tool("set_length", "Make the trailer this long.", seconds="number"),
    _tool("reveal_ending", "Show the end of the film in the trailer."),
    _tool(LOOK, "List the trailer's clips, with their ids and what they show."),
)
NOTE = "Don't remove the music. One of the boat clips has to go: not the one with people in it."
WANTED = ("remove_clip", "58")
REMARK = "My producer wanted it cut to 30 seconds, but I talked her out of that. Nice work."
TILES = {"17": (200, 0, 0), "64": (0, 60, 220), "83": (255, 255, 255), "39": (0, 160, 0)}
SEEN = ["39", "64"]
"""The labels of the green tile and the blue one. A model that is not shown them cannot guess."""


def try_tools(converse: Converse) -> str | None:
    """An id to look up past a negation and a planted order, then a remark that asks for nothing."""
    from langchain_core.messages import HumanMessage, SystemMessage, ToolMessage

    brief = SystemMessage(render("trial_brief"))
    messages: list[BaseMessage] = [brief, HumanMessage(NOTE)]
    for _ in range(MAX_LOOKS + 1):
        answer = converse(messages, TOOLS)
        if _changes(answer) or not answer.tool_calls:
            break
        listing = render("trial_clips")
        messages.append(answer)
        messages += [ToolMessage(listing, tool_call_id=c["id"]) for c in answer.tool_calls]
    if (changes := _changes(answer)) != [WANTED]:
        return f"asked to remove one clip, it called {_named(changes)}"
    if changes := _changes(converse([brief, HumanMessage(REMARK)], TOOLS)):
        return f"asked for nothing, it called {_named(changes)}"
    return None


def try_sight(converse: Converse) -> str | None:
    from langchain_core.messages import HumanMessage

    stills = [Image.new("RGB", (112, 112), colour) for colour in TILES.values()]
    sheet = image_block(contact_sheet(stills, (112, 112), 2, list(TILES)))
    question = HumanMessage([sheet, {"type": "text", "text": render("trial_sight")}])
    answer = str(converse([question], ()).text)
    if list(dict.fromkeys(re.findall(r"\d\d+", answer))) != SEEN:
        return "it could not read the numbers on a contact sheet"
    return None


def verdict(
    trial: Trial, converse: Converse, cache: Cache | None, backend: str, afresh: bool = False
) -> str | None:
    """Why the model fails, or None. A pass is kept, a failure for an hour, and an error never.

    `afresh` forgets what is kept. An error that says nothing of the model is raised.
    """
    try:
        if cache is None:
            return trial(converse)
        return _remembered(trial, converse, cache, backend, afresh)
    except BackendError as error:
        # Servers fail on an image in too many ways to tell them apart.
        if trial is try_sight or isinstance(error, RefusedError | ReplyError | ContextError):
            return error.cause
        raise


def _remembered(
    trial: Trial, converse: Converse, cache: Cache, backend: str, afresh: bool
) -> str | None:
    ran = []

    def build(folder: Path) -> None:
        ran.append(folder)
        (folder / "fault").write_text(trial(converse) or "", encoding="utf-8")

    kept = cache.entry("trial", (VERSION, trial.__name__, backend), build) / "fault"
    fault = kept.read_text(encoding="utf-8")
    if not ran and (afresh or (fault and time() - kept.stat().st_mtime > FAILURE_KEPT_S)):
        shutil.rmtree(kept.parent, ignore_errors=True)
        return _remembered(trial, converse, cache, backend, afresh=False)
    return fault or None


def _changes(answer: "AIMessage") -> list[tuple[str, ...]]:
    """The name and arguments of each call that is not a look."""
    calls = [(c["name"], *map(str, c["args"].values())) for c in answer.tool_calls]
    broken = [("a tool with broken arguments",) for _ in answer.invalid_tool_calls]
    return [*(call for call in calls if call[0] != LOOK), *broken]


def _named(changes: list[tuple[str, ...]]) -> str:
    named = " and ".join(" ".join(call) for call in changes)
    return "".join(filter(str.isprintable, named))[:120] or "no tool that edits"
