"""The migration of jobs of format 1, which had an ask of its own for each kind of click."""

from collections.abc import Callable
from typing import Any

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Cut
from beat_trailer.web.figures import runner_up_s

Fields = dict[str, Any]


def upgraded(job: Fields, cut_of: Callable[[str, int], Cut]) -> Fields:
    """A stored job in today's format. `cut_of` gives the cut of a run's version."""
    if job["format"] != 1:
        return job
    ask = job["ask"]
    if ask["kind"] in ("clip", "shot", "cards"):
        place = {name: ask[name] for name in ("run", "version", "branch")}
        ask = place | {"kind": "edit", "operations": _operations(ask, cut_of)}
    return job | {"format": 2, "ask": ask}


def _operations(ask: Fields, cut_of: Callable[[str, int], Cut]) -> list[ops.Operation]:
    if ask["kind"] == "cards":
        given = [
            None if ask["card_style"] is None else ops.SetCardStyle(style=ask["card_style"]),
            None if ask["title"] is None else ops.SetTitle(text=ask["title"]),
            None if ask["taglines"] is None else ops.SetTaglines(texts=ask["taglines"]),
        ]
        return [op for op in given if op]
    if ask["action"] == "pin":
        return [ops.Insert(film_s=ask["at_s"], lock=True)]
    if ask["action"] == "ban":
        return [ops.BanShot(film_s=ask["at_s"])]
    cut = cut_of(ask["run"], ask["version"])
    clip = {clip.source_frame: clip for clip in cut.clips}[ask["source_frame"]]
    if ask["action"] == "keep":
        return [ops.Lock(id=clip.id)]
    if ask["rival_frame"] is None:
        return [ops.Unlock(id=clip.id), ops.Remove(id=clip.id)]
    film_s = runner_up_s(cut, clip, ask["rival_frame"])
    return [ops.Unlock(id=clip.id), ops.Replace(id=clip.id, film_s=film_s)]
