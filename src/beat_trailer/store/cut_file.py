"""The cut file: JSON with one clip a line, meant to be edited by hand."""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Clip, Cut, Heard, Placed
from beat_trailer.messages.music import MusicPart
from beat_trailer.store.files import check_writable, write_text

MAX_BYTES = 4_000_000
MAX_LENGTH_S = 1800
VERSION = 2
PATH_FIELDS = ("film", "music", "dialogue_stem", "font", "logo")


def write_cut(cut: Cut, path: Path) -> None:
    fields = []
    for name, value in cut.model_dump(exclude={"gaps", "word_gaps"}).items():
        items = getattr(cut, name)
        if isinstance(items, list) and items:
            rows = ",\n".join(f"    {_json(i.model_dump(exclude_defaults=True))}" for i in items)
            fields.append(f'  "{name}": [\n{rows}\n  ]')
        elif name in ("rules", "scores") and value:
            rows = ",\n".join(f"    {_json(key)}: {_json(each)}" for key, each in value.items())
            fields.append(f'  "{name}": {{\n{rows}\n  }}')
        else:
            fields.append(f'  "{name}": {_json(value)}')
    write_text(path, "{\n" + ",\n".join(fields) + "\n}\n")


def read_cut(path: str | Path) -> Cut:
    """The checked cut, with relative paths taken from the file's folder."""
    path = Path(path)
    fields = _read_fields(path)
    version = fields.get("version", VERSION)
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path} is a version {version} cut file; upgrade BEAT to read it.")
    try:
        # Version 2 only added fields, and each has a default.
        cut = Cut.model_validate(fields | {"version": VERSION} if version == 1 else fields)
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the more useful to hear.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        reason = "there is no such field" if first["type"] == "extra_forbidden" else first["msg"]
        raise InputError(
            f"In {path}, {_place(first['loc'])}: {reason[0].lower()}{reason[1:]}."
        ) from error
    if fault := first_fault(cut):
        raise InputError(f"In {path}, {fault}.")

    def located(name: str | None) -> str | None:
        return name and str(path.absolute().parent / name)

    cards = [card.model_copy(update={"image": located(card.image)}) for card in cut.cards]
    paths = {name: located(getattr(cut, name)) for name in PATH_FIELDS}
    return cut.model_copy(update={"cards": cards, **paths})


def first_fault(cut: Cut) -> str | None:
    """What keeps the cut from being rendered, whatever its media hold, as a clause."""
    if cut.rate.seconds(cut.frames) > MAX_LENGTH_S:
        return f"{cut.frames} frames is longer than the {MAX_LENGTH_S // 60} minutes allowed"
    if max(cut.picture.left + cut.picture.width, cut.picture.top + cut.picture.height) > 1.001:
        return "the picture box reaches outside the frame"
    if not cut.music_parts:
        return "there is no music part"
    # Sound may overrun by under a frame, as it does when a length in seconds is rounded.
    last_sample = cut.rate.sample(cut.frames + 1)
    faults = [
        *_misplaced("clip", _frames(cut.clips), "frame", cut.frames),
        *_misplaced("card", _frames(cut.cards), "frame", cut.frames, may_overlap=True),
        *_misplaced("music part", _samples(cut.music_parts), "sample", last_sample),
        *_misplaced("line", _samples(cut.lines), "sample", last_sample),
        *_misplaced("effect", _samples(cut.effects), "sample", last_sample, may_overlap=True),
        *_misplaced("cue", _samples(cut.cues), "sample", last_sample, may_overlap=True),
        *(fault for n, clip in enumerate(cut.clips, 1) if (fault := _transitions(n, clip, cut))),
        *(
            f"act {number} starts past the end of the cut"
            for number, act in enumerate(cut.acts, 1)
            if act.at_frame > cut.frames
        ),
    ]
    return faults[0] if faults else None


def files_named(cut: Cut) -> list[str]:
    named = [*(getattr(cut, name) for name in PATH_FIELDS), *(card.image for card in cut.cards)]
    return [path for path in named if path]


def check_output(cut: Cut, output: Path) -> None:
    check_writable(output, files_named(cut))


def _misplaced(
    name: str, spans: list[tuple[int, int]], unit: str, limit: int, may_overlap: bool = False
) -> list[str]:
    ordered = sorted(enumerate(spans, 1), key=lambda numbered: numbered[1])
    overlaps = [
        f"{name} {second} starts at {unit} {start}, before {name} {first} ends at {unit} {end}"
        for (first, (_, end)), (second, (start, _)) in pairwise(ordered)
        if start < end and not may_overlap
    ]
    return overlaps + [
        f"{name} {number} ends at {unit} {end}, past the end of the cut"
        for number, (_, end) in ordered
        if end > limit
    ]


def _transitions(number: int, clip: Clip, cut: Cut) -> str | None:
    if clip.opens_with != "cut" and not clip.transition_frames:
        return f"clip {number} opens with a {clip.opens_with} but has no transition_frames"
    after = cut.clip_after(clip)
    closing = max(clip.fade_out_frames, after.lead_frames if after else 0)
    if clip.opening_frames + closing > clip.frames:
        return (
            f"the transitions of clip {number} take {clip.opening_frames + closing} frames, "
            f"and it lasts only {clip.frames}"
        )
    if clip.opens_with == "dissolve":
        before = cut.clip_before(clip)
        if before is None or before.fade_out_frames:
            return f'clip {number} dissolves from black; open it with "fade"'
        if min(before.speed, clip.speed) < 1:
            return f"clip {number} dissolves into or out of slow motion; open it with a cut"
        if clip.source_frame < clip.lead_frames:
            return f"the dissolve into clip {number} needs frames from before the film's first"
    return None


def _frames(items: Sequence[Placed]) -> list[tuple[int, int]]:
    return [(item.at_frame, item.end_frame) for item in items]


def _samples(items: Sequence[MusicPart | Heard]) -> list[tuple[int, int]]:
    return [(item.at_sample, item.at_sample + item.samples) for item in items]


def _read_fields(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"There is no cut file at {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is too large to be a cut file; give the trailer's .json file.")
    try:
        fields = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(fields, dict):
        raise InputError(f"{path} is not a cut file; give the trailer's .json file.")
    return fields


def _place(location: tuple[int | str, ...]) -> str:
    """("clips", 2, "frames") as "clip 3, frames"."""
    words: list[str] = []
    for step in location:
        if isinstance(step, int):
            words[-1] = f"{words[-1].removesuffix('s').replace('_', ' ')} {step + 1}"
        else:
            words.append(step)
    return ", ".join(words)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
