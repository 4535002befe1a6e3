"""Every deliverable behind one call."""

import re
from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import (
    DEFAULT_HANDOVER,
    DEFAULT_OPTIONS,
    DELIVERABLES,
    ZERO,
    Handover,
    RenderOptions,
)
from beat_trailer.progress import note
from beat_trailer.store.cache import Cache
from beat_trailer.store.cut_file import check_output
from beat_trailer.store.files import write_text
from beat_trailer.tools.delivery.export.formats import (
    CAPTIONS,
    TIMELINES,
    carrying,
    lowered,
    stem_files,
    write_captions,
    write_stems,
)
from beat_trailer.tools.delivery.export.package import write_package
from beat_trailer.tools.delivery.export.timeline import lay_out, media_folder
from beat_trailer.tools.delivery.render.soundtrack import ducked_music, mixed_levels
from beat_trailer.tools.delivery.render.trailer import render_trailer
from beat_trailer.tools.delivery.thumbnails.files import thumbnail_files, write_thumbnails

VERSIONS: dict[str, dict[str, object]] = {
    "mp4": {"codec": "h264"},
    "prores": {"codec": "prores"},
    "captioned": {"burn_captions": True},
    "textless": {"cards": False},
    "vertical": {"shape": "vertical"},
    "square": {"shape": "square"},
}
"""What each kind of video sets, over the options that are given."""


def export_cut(
    cut: Cut,
    kind: str,
    output: Path,
    cache: Cache,
    options: RenderOptions = DEFAULT_OPTIONS,
    handover: Handover = DEFAULT_HANDOVER,
) -> list[Path]:
    """Write one of `DELIVERABLES`, and return its files with `output` first."""
    for path in (files := files_of(cut, kind, output)):
        check_output(cut, path)
    if kind in TIMELINES:
        return _timeline(cut, kind, output, cache, options, handover)
    if kind in VERSIONS:
        render_trailer(cut, output, cache, options.model_copy(update=VERSIONS[kind]))
    elif kind in CAPTIONS:
        write_captions(cut, kind, output)
    elif kind == "stems":
        write_stems(cut, output, options.loudness, cache)
    elif kind == "thumbnail":
        write_thumbnails(cut, output, cache)
    else:
        write_package(cut, output, cache, options, handover)
    return files


def default_name(stem: str, kind: str, options: RenderOptions, handover: Handover) -> str:
    """Such as trailer.vertical.captioned.mp4. Loudness and the length of handles do not show."""
    if DELIVERABLES[kind].group in ("timeline", "package") and handover.start_timecode != ZERO:
        stem += f"-from-{re.sub('[:;]', '', handover.start_timecode)}"
    if kind == "package" and handover.handles_s is None:
        stem += "-no-footage"
    *marks, ending = DELIVERABLES[kind].suffix.split(".")[1:]
    if DELIVERABLES[kind].group in ("video", "package"):
        marks += ["captioned"] * options.burn_captions + ["draft"] * options.draft
    return ".".join([stem, *dict.fromkeys(marks), ending])


def files_of(cut: Cut, kind: str, output: Path) -> list[Path]:
    """What an export writes, but for a timeline's media, whose names come from their content."""
    if kind == "thumbnail":
        return [file for files in thumbnail_files(cut, output) for file in files]
    return stem_files(output) if kind == "stems" else [output]


def _timeline(
    cut: Cut, kind: str, output: Path, cache: Cache, options: RenderOptions, handover: Handover
) -> list[Path]:
    if kind not in carrying(cut):
        raise InputError(f"The cut has slow motion, which only otio carries here, and not {kind}.")
    mixed = mixed_levels(cut, options.loudness, cache), ducked_music(cut, options.loudness, cache)
    channels = 2 if kind == "fcp7" else 6
    timeline = lay_out(cut, output, cache, *mixed, most_channels=channels, handover=handover)
    write_text(output, TIMELINES[kind](timeline))
    for sentence in lowered(timeline, [kind]):
        note(sentence)
    linked = dict.fromkeys(item.medium.path for track in timeline.tracks for item in track.items)
    return [output, *(path for path in linked if path.parent == media_folder(output))]
