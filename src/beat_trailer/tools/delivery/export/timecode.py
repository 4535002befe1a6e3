"""SMPTE timecode, at any rate that a film may have."""

import re

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Rate


def timebase(rate: Rate) -> int:
    """How many frames a timecode counts to the second: 24 at 23.976."""
    return max(1, round(rate.fps))


def drops_frames(timecode: str | None, rate: Rate) -> bool:
    return ";" in (timecode or "") and rate.den == 1001 and timebase(rate) % 30 == 0


def frame_of(timecode: str, rate: Rate) -> int:
    hours, minutes, seconds, frames = map(int, re.split("[:;]", timecode))
    minutes += 60 * hours
    dropped = timebase(rate) // 15 * (minutes - minutes // 10) * drops_frames(timecode, rate)
    return (minutes * 60 + seconds) * timebase(rate) + frames - dropped


def start_frame(timecode: str, rate: Rate, drop_frame: bool) -> int:
    """The frame that has this label on a timeline, with either mark before its frames."""
    if not re.fullmatch(r"[0-9]{2}:[0-9]{2}:[0-9]{2}[:;][0-9]{2,3}", timecode):
        raise InputError(f"Give the start as a timecode such as 01:00:00:00, not {timecode!r}.")
    label = f"{timecode[:8]}{';' if drop_frame else ':'}{timecode[9:]}"
    if timecode_of(frame := frame_of(label, rate), rate, drop_frame) != label:
        kind = "drop-frame " * drop_frame
        raise InputError(
            f"There is no {kind}timecode {timecode} at {rate.fps:.5g} frames a second."
        )
    return frame


def timecode_of(frame: int, rate: Rate, drop_frame: bool) -> str:
    base = timebase(rate)
    if drop_frame:
        # The first labels of each minute are skipped, except in every tenth minute.
        skip = base // 15
        tens, rest = divmod(frame, 600 * base - 9 * skip)
        frame += skip * (9 * tens + max(rest - skip, 0) // (60 * base - skip))
    seconds, frames = divmod(frame, base)
    clock = f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{clock}{';' if drop_frame else ':'}{frames:02}"
