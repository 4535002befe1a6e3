"""A trace and a cut, rearranged as the templates draw them."""

import json
from itertools import groupby
from typing import Any

from beat_trailer.messages.cut import Card, Clip, Cue, Cut, FilmSound, Line
from beat_trailer.messages.node_runs import as_called as as_called
from beat_trailer.messages.node_runs import tokens as tokens
from beat_trailer.messages.node_runs import usage as usage
from beat_trailer.tools.editing import terms as terms

MOST_TICKS = 14


def fields(message: str) -> list[tuple[str, str]]:
    """The names and values in a message of JSON objects, with times to a hundredth.

    An operation is one pair, any other object a pair for each field, and prose has none.
    """
    decoder = json.JSONDecoder(parse_float=lambda number: round(float(number), 2))
    found: list[tuple[str, Any]] = []
    while message.startswith("{"):
        each, end = decoder.raw_decode(message)
        found += [(each.pop("op"), each)] if "op" in each else each.items()
        message = message[end:].lstrip()
    return [(name, json.dumps(value, ensure_ascii=False)) for name, value in found]


def term_key(cut: Cut) -> dict[str, str]:
    """What each term means that counts in any clip of the cut."""
    used = {name for score in cut.scores.values() for name in terms.shown_terms(score.weighed)}
    return {name: term.meaning for name, term in terms.TERMS.items() if name in used}


def energy_path(cut: Cut) -> str:
    """An SVG path, in frames across and hundredths down, that eases from each bar to the next."""
    bars = [list(steps) for _, steps in groupby(cut.steps, key=lambda step: step.bar)]
    points = [((b[0].at_frame + b[-1].end_frame) / 2, round(96 - 88 * b[0].energy)) for b in bars]
    path, (x, y) = f"M0 {points[0][1]}", (0.0, points[0][1])
    for next_x, next_y in points:
        middle = (x + next_x) / 2
        path += f"C{middle:g} {y} {middle:g} {next_y} {next_x:g} {next_y}"
        x, y = next_x, next_y
    return f"{path}H{cut.steps[-1].end_frame}"


def label(item: Card | FilmSound | Cue) -> str:
    """What an item says, or else what it does."""
    if isinstance(item, Card | Line):
        return item.text
    if not isinstance(item, Cue):
        return "Film sound"
    if item.kind == "level":
        return decibels(item.gain_db)
    return f"Rise from {decibels(item.gain_db)}" if item.kind == "rise" else item.kind.title()


def decibels(gain_db: float) -> str:
    return f"{round(gain_db, 1):+g} dB".replace("-", "\N{MINUS SIGN}")


def words_and_sounds(cut: Cut) -> list[tuple[str, Card | FilmSound | Cue]]:
    """Every item but the clips, in time order, each after the name of its kind."""
    before_title = cards_before_title(cut)
    found: list[tuple[str, Card | FilmSound | Cue]] = [
        *(("card", card) for card in before_title),
        *(("end card", card) for card in cut.taglines if card not in before_title),
        *((card.role, card) for card in cut.cards if card.role != "tagline"),
        *(("line", line) for line in cut.lines),
        *(("effect", effect) for effect in cut.effects),
        *(("made sound" if cue.is_sound else "music", cue) for cue in cut.cues),
    ]
    return sorted(found, key=lambda each: cut.place_of(each[1]).at_frame)


def cards_before_title(cut: Cut) -> list[Card]:
    """Those that `SetTaglines` replaces."""
    return [card for card in cut.taglines if not cut.title or card.at_frame < cut.title.at_frame]


def runner_up_s(cut: Cut, clip: Clip, source_frame: int) -> float:
    """The moment that `Replace` needs for a clip to start at `source_frame`: a quarter in."""
    return cut.rate.seconds(source_frame + clip.frames // 4 + 0.5)


def ticks(cut: Cut) -> range:
    """The whole seconds that the ruler names."""
    every = next((s for s in (1, 2, 5, 10, 15) if cut.length_s / s <= MOST_TICKS), 30)
    return range(0, round(cut.length_s - every / 2), every)
