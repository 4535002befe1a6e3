"""Which matches of text and sound can be played as lines, and from when to when."""

from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.fit import Match
from beat_trailer.tools.analysis.dialogue.passages import extent
from beat_trailer.tools.analysis.dialogue.phrases import Voice
from beat_trailer.tools.analysis.dialogue.sentences import (
    Cue,
    is_grunt,
    is_question,
    saying_s,
    words,
)

LEAD_S = 0.1
TAIL_S = 0.2
SHORTEST_S = 0.7
SHORTEST_REPLY_S = 0.5
LONGEST_S = 6.5
SLOWEST_PACE = 0.4
FASTEST_PACE = 2.2
FASTEST_REPLY = 3.0
"""Two words, such as "Thank you", are often said in one breath."""
LEAST_CONFIDENCE = 0.04
LEAST_CLARITY_DB = 3.0
SHORTEST_HEARD_S = 0.7
"""Whisper makes a word of any cry, so it is not believed on less text than this takes to say."""
SURE_REPLY = 0.3
"""Unless that text follows another sentence, and has this confidence."""
ANSWER_WITHIN_S = 4.0
SHARED_PAUSE_S = 0.3
"""Neighbouring lines of the film can overlap by this much."""


def playable_lines(matches: list[Match], said: list[Cue], voice: Voice) -> list[SpokenLine]:
    """The matches that are whole lines. `said` has every sentence, matched or not."""
    lines: list[SpokenLine] = []
    played_from_s: dict[Cue, float] = {}
    for match in matches:
        speech = extent(match.phrases)
        # Neighbours share a short pause in the same proportion, so they never overlap.
        share = LEAD_S / (LEAD_S + TAIL_S)
        start_s = max(speech.start_s - min(LEAD_S, share * match.pause_before_s), 0)
        end_s = speech.end_s + min(TAIL_S, (1 - share) * match.pause_after_s - 0.002)
        played_from_s[match.said[-1]] = round(start_s, 3)
        before = _just_before(match.said[0], said)
        question = before if before and is_question(before.text) else None
        line = SpokenLine(
            start_s=round(start_s, 3),
            end_s=round(end_s, 3),
            text=match.text,
            clarity_db=round(voice.clarity_db(speech), 1),
            confidence=round(min(sentence.confidence for sentence in match.said), 2),
            question_s=played_from_s.get(question, question.start_s) if question else None,
        )
        is_reply = before is not None and line.confidence >= SURE_REPLY
        brief = is_reply and len(words(line.text)) <= 2
        if (
            (SHORTEST_REPLY_S if is_reply else SHORTEST_S) <= line.length_s <= LONGEST_S
            and SLOWEST_PACE <= match.pace <= (FASTEST_REPLY if brief else FASTEST_PACE)
            and line.confidence >= LEAST_CONFIDENCE
            and (is_reply or line.confidence == 1 or saying_s(line.text) >= SHORTEST_HEARD_S)
            and line.clarity_db >= LEAST_CLARITY_DB
            and not is_grunt(line.text)
        ):
            lines.append(line)
    return lines


def _just_before(sentence: Cue, said: list[Cue]) -> Cue | None:
    earlier = (cue for cue in reversed(said[: said.index(sentence)]) if not is_grunt(cue.text))
    last = next(earlier, None)
    return last if last and sentence.start_s - last.end_s <= ANSWER_WITHIN_S else None
