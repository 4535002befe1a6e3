"""Which lines wait for another, and which line pays each off.

A question or a line that trails off is told by its punctuation, in any language. The other open
statements, such as "I have a plan", are told only in English.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.lines import ANSWER_WITHIN_S, SHARED_PAUSE_S
from beat_trailer.tools.analysis.dialogue.sentences import is_question, plain, saying_s

Exchange = tuple[SpokenLine, ...]
"""Lines that are heard together and in order."""

PAYOFF_WITHIN_S = 12.0
"""How long the film may put off a payoff with guesses and prompts."""
STALL_S = 0.9
"""A line that trails off sooner than this, such as "Well...", says nothing."""
PROMPT_S = 1.5
TRAILS_OFF = ("...", "…", ":")

_WITHHOLDS = re.compile(
    r".*\b(someone|somebody|something|somewhere)"
    r"( else| important| to (tell|ask|show) you| (you|i) (should|need|want|have)\b.*)?"
    r"|.*\b(have|has|got|there's|there is|on) (just |only |still )?(a|an|one)"
    r"( more| small| little)?"
    r" (plan|idea|problem|catch|secret|condition|rule|question|confession|proposal|favou?r|thing)"
    r"( for you| to make| to ask)?"
    r"|here's the (plan|deal|thing)|guess (what|who)\b.*|.*\b(to|gotta|should) (see|hear) this"
)
_ECHOES = re.compile(r"(someone|somebody|something|somewhere|(like|such as) what)\b")
_NAMES_A_THING = re.compile(
    r"(a|an|the|my|your|his|her|our|their)( (?!(is|are|was|were|has|have|will)\b)\w+){1,3}"
)
_DENIES = re.compile(r"no|nope|not (quite|exactly|really)")
_STALLS = re.compile(r"well|so|oh|go on|tell me|i'm listening")
_LEANS_BACK = re.compile(
    r"(and|but|so|or|because|then|also|which|he|she|it|they|that|those|his|her|their)\b"
)


def awaits(text: str) -> bool:
    """Whether a listener is left waiting: by a question, or by a statement that holds back."""
    return is_question(text) or is_open(text)


def is_open(text: str) -> bool:
    if is_question(text):
        return False
    trails_off = text.endswith(TRAILS_OFF) and saying_s(text) >= STALL_S and not leans_back(text)
    return trails_off or bool(_WITHHOLDS.fullmatch(plain(text)))


def leans_back(text: str) -> bool:
    """Whether the line carries on from the one before it, or points to something in it."""
    return bool(_LEANS_BACK.match(plain(text))) or text[:1].islower() or text[:1] in (".", "…")


def find_payoffs(script: Sequence[SpokenLine]) -> dict[SpokenLine, SpokenLine]:
    """For each line that waits and is paid off in the script, the line that does it."""
    found = {x: _payoff(x, script[n + 1 : n + 6]) for n, x in enumerate(script) if awaits(x.text)}
    return {line: payoff for line, payoff in found.items() if payoff}


def with_payoff(line: SpokenLine, payoffs: dict[SpokenLine, SpokenLine]) -> Exchange:
    """The line, its payoff, and that one's if it too holds something back."""
    return (line, *with_payoff(payoffs[line], payoffs)) if line in payoffs else (line,)


def grouped(lines: Sequence[SpokenLine]) -> list[Exchange]:
    """Lines in the order in which they are heard, as exchanges. A payoff closes its exchange."""
    found: list[Exchange] = []
    for line in lines:
        if found and goes_on(found[-1], line):
            found[-1] += (line,)
        else:
            found.append((line,))
    return found


def goes_on(exchange: Exchange, line: SpokenLine) -> bool:
    """Whether the line belongs to the exchange, by their words and their times in the film."""
    last = exchange[-1]
    gap_s = line.start_s - last.end_s + SHARED_PAUSE_S
    if awaits(last.text):
        return 0 <= gap_s <= PAYOFF_WITHIN_S
    closed = len(exchange) > 1 and awaits(exchange[-2].text)
    return 0 <= gap_s < ANSWER_WITHIN_S and (leans_back(line.text) or not closed)


def _payoff(waiting: SpokenLine, later: Sequence[SpokenLine]) -> SpokenLine | None:
    """The first line that does not merely put it off, unless the talk has moved on by then."""
    last = waiting
    for line, after in pairwise([*later, None]):
        if line is None or line.start_s - waiting.end_s > PAYOFF_WITHIN_S:
            break
        names = is_open(waiting.text) and _names_a_thing(line)
        # Where what was said between them is not in the script, only a bare name is trusted.
        if not (_follows(line, last) or names):
            break
        # A recogniser often drops the question mark of a guess, which the next name then betrays.
        guesses = names and after and _names_a_thing(after) and _follows(after, line)
        if not (guesses or _puts_off(line, waiting, last)):
            agrees = last != waiting and plain(line.text) in ("yes", "yeah")
            return None if is_question(line.text) or agrees else line
        last = line
    return None


def _names_a_thing(line: SpokenLine) -> bool:
    return _NAMES_A_THING.fullmatch(plain(line.text)) is not None


def _follows(line: SpokenLine, last: SpokenLine) -> bool:
    """Whether nothing seems to have been said between the two."""
    if line.question_s is not None:
        return line.question_s < last.end_s - SHARED_PAUSE_S
    return not is_question(last.text) and line.start_s - last.end_s <= ANSWER_WITHIN_S


def _puts_off(line: SpokenLine, waiting: SpokenLine, last: SpokenLine) -> bool:
    """Whether the line is a stall, a prompt, a guess or the denial of one."""
    said = plain(line.text)
    if _STALLS.fullmatch(said) or (line.text.endswith(TRAILS_OFF) and not is_open(line.text)):
        return True
    if last != waiting and _DENIES.fullmatch(said):
        return True
    if is_question(line.text) and _names_a_thing(line):
        return True
    prompts = _ECHOES.match(said) or (is_question(line.text) and saying_s(line.text) < PROMPT_S)
    return is_open(waiting.text) and bool(prompts)
