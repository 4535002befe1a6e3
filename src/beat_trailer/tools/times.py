"""Times and ranges as people type them in an option or a manifest."""

import re

from beat_trailer.errors import InputError

NUMBER = r"[0-9]{1,6}(?:\.[0-9]{1,6})?"
CLOCK = r"[0-9]{1,3}(?::[0-5][0-9]){1,2}(?:\.[0-9]{1,3})?"
UNITS = (
    rf"(?:({NUMBER}) ?h(?:ours?|rs?)? ?)?(?:({NUMBER}) ?m(?:in(?:ute)?s?)? ?)?"
    rf"(?:({NUMBER}) ?(?:s(?:ec(?:ond)?s?)?)?)?"
)


def seconds(text: str) -> float:
    """From 83.5, 1:23.5, 0:01:23.5 or 1m23.5s."""
    if re.fullmatch(CLOCK, text := text.strip()):
        parts = text.split(":")
    elif text and (match := re.fullmatch(UNITS, text, re.IGNORECASE)):
        parts = list(match.groups("0"))
    else:
        raise InputError(f"{text!r} is not a time; write one such as 83.5 or 1:23.5.")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))


def time_range(text: str) -> tuple[float, float]:
    ends = re.split("[-\N{EN DASH}]", text)
    if len(ends) != 2:
        raise InputError(f"{text!r} is not a range; write one such as 1:00-2:30.")
    return seconds(ends[0]), seconds(ends[1])
