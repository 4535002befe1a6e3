"""The exchanges that a cut's lines make, which is best, and the line that the music drops for."""

from collections.abc import Sequence
from itertools import pairwise

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut, Line
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.lines import ANSWER_WITHIN_S
from beat_trailer.tools.analysis.dialogue.payoffs import Exchange, awaits, goes_on
from beat_trailer.tools.analysis.dialogue.sentences import is_question
from beat_trailer.tools.analysis.dialogue.worth import CLEAR_DB, strength


def exchanges(cut: Cut) -> list[list[Line]]:
    """Runs of lines that belong together in the film, and follow closely in the trailer.

    Any line that is put straight after a question answers it.
    """
    found = [[line] for line in cut.lines[:1]]
    for last, line in pairwise(cut.lines):
        belongs = is_question(last.text) or goes_on(_spoken(found[-1]), _spoken([line])[0])
        if belongs and pause_s(last, line) < ANSWER_WITHIN_S:
            found[-1].append(line)
        else:
            found.append([line])
    return found


def best_first(offered: Sequence[list[Line]]) -> list[list[Line]]:
    """Those with a payoff lead, then the user's, and among equals those that tell the most."""

    def rank(exchange: list[Line]) -> tuple[bool, bool, float]:
        asked_for = any(line.reason == "request" for line in exchange)
        return _payoff(exchange) is not None, asked_for, strength(_spoken(exchange))

    return sorted(offered, key=rank, reverse=True)


def shortened(exchange: list[Line], budget_s: float) -> list[Line]:
    """Lines go until it fits or two are left: first those after the payoff, then the earliest."""
    while len(exchange) > 2 and sum(line.source.length_s for line in exchange) > budget_s:
        exchange = exchange[1:] if awaits(exchange[-2].text) else exchange[:-1]
    return exchange


def key_line(cut: Cut) -> Line | None:
    """The payoff of the best exchange, or its last line if it has none."""
    best = best_first(exchanges(cut))
    return (_payoff(best[0]) or best[0][-1]) if best else None


def pause_s(last: Line, line: Line) -> float:
    return (line.at_sample - last.at_sample - last.samples) / SAMPLE_RATE


def _payoff(exchange: list[Line]) -> Line | None:
    paying = [b for a, b in pairwise(exchange) if awaits(a.text) and not is_question(b.text)]
    return paying[-1] if paying else None


def _spoken(lines: list[Line]) -> Exchange:
    return tuple(
        SpokenLine(**x.source.model_dump(), text=x.text, clarity_db=CLEAR_DB) for x in lines
    )
