"""How long a trailer may be, how long it is by default, and how many words suit a length."""

import math

import numpy as np

from beat_trailer.errors import InputError

SHORTEST_S, LONGEST_S = 10, 180
BY_STORY_LENGTH = {20 * 60: 60, 80 * 60: 150}
"""Seconds of trailer for seconds of story: a short film, and a feature."""
MOST_OF_STORY = 0.3
LINE_EVERY_S = 15
SPOKEN_SHARE = 0.27
SPEAKING_S = {15: 4.0, 30: 6.0, 60: 15.0, 180: 45.0}
"""Seconds of speech for seconds of trailer. A short one must still let its music be heard."""
TAGLINES_FROM_S = (25, 45, 90)
"""A trailer has one more tagline for each of these lengths that it reaches."""


def check_length(length_s: float) -> None:
    if not SHORTEST_S <= length_s <= LONGEST_S:
        raise InputError(
            f"A trailer lasts from {SHORTEST_S} to {LONGEST_S} s, so {length_s:g} s cannot be made."
        )


def natural_length(story_s: float, music_s: float) -> float:
    suited = np.interp(story_s, list(BY_STORY_LENGTH), list(BY_STORY_LENGTH.values()))
    return float(max(math.floor(min(suited, music_s, MOST_OF_STORY * story_s)), SHORTEST_S))


def suited_lines(length_s: float) -> int:
    return round(length_s / LINE_EVERY_S)


def suited_speech_s(length_s: float) -> float:
    return float(np.interp(length_s, list(SPEAKING_S), list(SPEAKING_S.values())))


def suited_taglines(length_s: float) -> int:
    return sum(round(length_s) >= from_s for from_s in TAGLINES_FROM_S)


def reading_s(text: str) -> float:
    """How long a card must stay up."""
    return 1 + 0.3 * len(text.split())
