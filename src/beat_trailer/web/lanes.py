"""A cut as the timeline draws it, with all that a drag must know: the page works out none of it."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any, Literal

from beat_trailer.messages.cut import Card, Clip, Cue, Cut, FilmSound, Line
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.items import AnyItem, name
from beat_trailer.tools.editing.operations.places import over_picture, slates_under, title_frame
from beat_trailer.web.figures import label

Moves = Literal["cuts", "start", "end", ""]
"""Between other clips, by its start or its end to a beat, or not at all."""
BOTH = ("start", "end")


@dataclass(frozen=True)
class Block:
    item: AnyItem
    name: str
    text: str
    at_frame: int
    frames: int
    room: int
    """The frames until the next of its lane, which its text may run on into."""
    moves: Moves
    edges: tuple[str, ...]
    """Those that can be dragged."""


def lanes(cut: Cut) -> dict[str, list[Block]]:
    """Each lane's items in time order. A slate under the title is written after it."""
    under = slates_under(cut, cut.title) if cut.title else []
    found: dict[str, list[Any]] = {
        "picture": cut.clips,
        "music": [cue for cue in cut.cues if not cue.is_sound],
        "hits": [cue for cue in cut.cues if cue.is_sound],
        "dialogue": cut.lines,
        "effects": cut.effects,
        "cards": [card for card in cut.cards if card not in under],
    }
    return {lane: _blocks(cut, items) for lane, items in found.items()}


def stops(cut: Cut, stored: Container[str]) -> dict[str, Any]:
    """The beats, and the cuts with the `Place` that each is. Only `stored` ids are named."""
    end, cuts = title_frame(cut), []
    on_black = [card for card in cut.taglines if not over_picture(cut, card)]
    row: list[Clip | Card] = [*cut.clips, *on_black]
    for item in sorted(row, key=lambda each: each.at_frame):
        if item.at_frame < end:
            by_time = {"where": "at", "at_s": cut.rate.seconds(item.at_frame)}
            to = {"where": "before", "id": item.id} if item.id in stored else by_time
            cuts.append({"frame": item.at_frame, "to": to, "label": f"before {name(cut, item)}"})
    cuts.append({"frame": end, "to": {"where": "end"}, "label": "at the end"})
    return {"beats": [*(edges_of(cut.steps) if cut.steps else []), cut.frames], "cuts": cuts}


def _blocks(cut: Cut, items: list[AnyItem]) -> list[Block]:
    placed = sorted(((cut.place_of(x), x) for x in items), key=lambda each: each[0].at_frame)
    ends = [*(lies.at_frame for lies, _ in placed), cut.frames][1:]
    return [
        Block(
            item,
            name(cut, item),
            _text(cut, item),
            lies.at_frame,
            lies.frames,
            max(end - lies.at_frame, lies.frames),
            *(("", ()) if item.locked else _handling(cut, item)),
        )
        for (lies, item), end in zip(placed, ends, strict=True)
    ]


def _text(cut: Cut, item: AnyItem) -> str:
    if isinstance(item, Clip):
        return str([clip.id for clip in cut.clips].index(item.id) + 1)
    under = slates_under(cut, item) if isinstance(item, Card) else []
    return " · ".join(filter(None, map(label, [item, *under])))


def _handling(cut: Cut, item: AnyItem) -> tuple[Moves, tuple[str, ...]]:
    """What `Move`, `Trim` and `Hold` can do to the item."""
    match item:
        case Clip():
            return "cuts", BOTH
        case Card(role="tagline"):
            return "start" if over_picture(cut, item) else "cuts", BOTH
        case Card():
            return "", ("start",)
        case Line():
            return "start", ()
        case Cue(kind="swell"):
            return "end", ("start",)
        case Cue(kind="hit") | FilmSound():
            return "start", ("end",)
    return "start", BOTH
