"""One zip for a finishing editor, which works wherever it is unpacked."""

from pathlib import Path
from zipfile import ZipFile

import ffmpeg

from beat_trailer.messages.cut import Cut
from beat_trailer.messages.media import Box
from beat_trailer.messages.render import DELIVERABLES, TARGET_LUFS, Handover, RenderOptions
from beat_trailer.progress import note, stage
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import replacing, scratch_folder, write_text
from beat_trailer.tools.delivery.export.formats import (
    CAPTIONS,
    TIMELINES,
    carrying,
    lowered,
    write_captions,
    write_stems,
)
from beat_trailer.tools.delivery.export.shot_list import shot_list_text
from beat_trailer.tools.delivery.export.timeline import PACKED, Timeline, lay_out
from beat_trailer.tools.delivery.render.soundtrack import ducked_music, mixed_levels
from beat_trailer.tools.delivery.render.trailer import render_trailer
from beat_trailer.tools.media.process import local, run


def write_package(
    cut: Cut, output: Path, cache: Cache, options: RenderOptions, handover: Handover
) -> None:
    """A zip of one folder, whose README.txt says what it holds. `options` are the reference's."""
    name = output.stem.partition(".package")[0].strip(". ") or "trailer"
    with scratch_folder() as scratch:
        (folder := scratch / "all" / name).joinpath("stems").mkdir(parents=True)
        timeline = lay_out(
            cut,
            folder / f"{name}.otio",
            cache,
            mixed_levels(cut, options.loudness, cache),
            ducked_music(cut, options.loudness, cache),
            handover=handover,
            portable=True,
        )
        for kind in carrying(cut):
            write_text(folder / f"{name}{DELIVERABLES[kind].suffix}", TIMELINES[kind](timeline))
        for kind in CAPTIONS:
            write_captions(cut, kind, folder / f"{name}{DELIVERABLES[kind].suffix}")
        write_stems(cut, folder / "stems" / f"{name}.wav", options.loudness, cache, timeline.start)
        render_trailer(cut, video := scratch / "reference.mp4", cache, options)
        _with_timecode(video, folder / f"{name}.reference.mp4", timeline.timecode(0))
        # Excel reads UTF-8 only after this mark.
        write_text(folder / "shot_list.csv", "\ufeff" + shot_list_text(cut, timeline))
        lacking = [*_lacking(cut, handover), *lowered(timeline, carrying(cut))]
        write_text(folder / "README.txt", _readme(cut, timeline, options, handover, lacking))
        for sentence in lacking:
            note(sentence)
        with stage("Packing"), replacing(output) as temporary, ZipFile(temporary, "w") as archive:
            for file in sorted(path for path in folder.rglob("*") if path.is_file()):
                archive.write(file, file.relative_to(folder.parent))


def _with_timecode(video: Path, output: Path, timecode: str) -> None:
    copy = {"codec": "copy", "timecode": timecode, "movflags": "+faststart+write_colr"}
    run(ffmpeg.input(local(video)).output(local(output), **copy))


def _lacking(cut: Cut, handover: Handover) -> list[str]:
    said = []
    if handover.handles_s is None:
        film = Path(cut.film).name
        said.append(f"The package holds no footage: put {film} in its {PACKED} folder, or relink.")
    if len(carrying(cut)) < len(TIMELINES):
        said.append("The cut has slow motion, so the package's only timeline is the .otio.")
    return said


def _readme(
    cut: Cut, timeline: Timeline, options: RenderOptions, handover: Handover, lacking: list[str]
) -> str:
    name, (width, height) = timeline.name, timeline.size
    contents = {
        f"{name}{DELIVERABLES[kind].suffix}": DELIVERABLES[kind].about for kind in carrying(cut)
    } | {
        f"{name}.reference.mp4": "The trailer, to check the conform against",
        f"{name}.srt, .vtt": "Captions, timed from the reference's first frame",
        "shot_list.csv": "Every clip, card and sound, with the timecode of its source",
        "stems/": f"The finished mix at {TARGET_LUFS[options.loudness]:g} LUFS, and music, "
        "dialogue and effects that sum to it",
        f"{PACKED}/": "What the timelines link to: cards with alpha, and sounds with handles",
    }
    if handover.handles_s is not None:
        contents[f"{PACKED}/clip*.mov"] = (
            f"The footage, with {handover.handles_s:g} s handles and the film's own timecode"
        )
    notes = [
        *lacking,
        "Links are relative. If a program asks for the media, point it at the media folder.",
        "The timelines have the mix's levels and ducking. Its limiter, fades, filters and reverb "
        "are only in the stems.",
        *["The footage has the film's black bars, which the reference crops."]
        * (cut.picture != Box()),
    ]
    column = max(map(len, contents))
    return "\n".join(
        [
            name,
            f"{width} x {height}, {cut.rate.fps:.5g} frames a second, {cut.frames} frames from "
            f"{timeline.timecode(0)} ({'' if timeline.drop_frame else 'non-'}drop frame)",
            "",
            *(f"{file:{column}}  {about}" for file, about in contents.items()),
            "",
            *notes,
            "",
        ]
    )
