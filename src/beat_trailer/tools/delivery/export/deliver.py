"""Every deliverable behind one call."""

from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import DEFAULT_OPTIONS, RenderOptions
from beat_trailer.progress import note, stage
from beat_trailer.store.cache import Cache
from beat_trailer.store.cut_file import check_output
from beat_trailer.store.files import replacing, write_text
from beat_trailer.tools.delivery.cards.captions import cues_of
from beat_trailer.tools.delivery.export.edl import edl_text
from beat_trailer.tools.delivery.export.fcp7 import fcp7_text
from beat_trailer.tools.delivery.export.fcpxml import fcpxml_text
from beat_trailer.tools.delivery.export.otio import otio_text
from beat_trailer.tools.delivery.export.subtitles import srt_text, vtt_text
from beat_trailer.tools.delivery.export.timeline import lay_out, media_folder
from beat_trailer.tools.delivery.render.master import FLOAT, mastered, write_sound
from beat_trailer.tools.delivery.render.mix import Stems, mix_stems
from beat_trailer.tools.delivery.render.soundtrack import ducked_music
from beat_trailer.tools.delivery.render.sources import open_sources
from beat_trailer.tools.delivery.render.trailer import render_trailer

VERSIONS: dict[str, dict[str, object]] = {
    "mp4": {"codec": "h264"},
    "prores": {"codec": "prores"},
    "captioned": {"burn_captions": True},
    "textless": {"cards": False, "burn_captions": False},
    "vertical": {"shape": "vertical"},
    "square": {"shape": "square"},
}
"""What each kind of video sets, over the options that are given."""
TIMELINES = {"otio": otio_text, "fcp7": fcp7_text, "fcpxml": fcpxml_text, "edl": edl_text}


def export_cut(
    cut: Cut, kind: str, output: Path, cache: Cache, options: RenderOptions = DEFAULT_OPTIONS
) -> list[Path]:
    """Write one of `DELIVERABLES`, and return its files with `output` first."""
    for path in files_of(kind, output):
        check_output(cut, path)
    if kind in VERSIONS:
        render_trailer(cut, output, cache, options.model_copy(update=VERSIONS[kind]))
        return [output]
    if kind == "stems":
        return _stems(cut, output, options)
    if kind in ("srt", "vtt"):
        return _captions(cut, kind, output)
    return _timeline(cut, kind, output, cache, options)


def files_of(kind: str, output: Path) -> list[Path]:
    """What an export writes, but for a timeline's media, whose names come from their content."""
    if kind != "stems":
        return [output]
    return [output, *(output.with_name(f"{output.stem}.{name}.wav") for name in Stems._fields)]


def _timeline(
    cut: Cut, kind: str, output: Path, cache: Cache, options: RenderOptions
) -> list[Path]:
    if kind != "otio" and any(clip.speed != 1 for clip in cut.clips):
        raise InputError(f"The cut has slow motion, which only otio carries here, and not {kind}.")
    ducked = ducked_music(cut, options.loudness, cache)
    timeline = lay_out(cut, output, cache, ducked, most_channels=2 if kind == "fcp7" else 6)
    write_text(output, TIMELINES[kind](timeline))
    linked = dict.fromkeys(item.medium.path for track in timeline.tracks for item in track.items)
    return [output, *(path for path in linked if path.parent == media_folder(output))]


def _stems(cut: Cut, output: Path, options: RenderOptions) -> list[Path]:
    paths = files_of("stems", output)
    with stage("Mixing"):
        stems = mastered(mix_stems(cut, open_sources(cut)), options.loudness)
        for path, sound in zip(paths, [stems.mix, *stems], strict=True):
            with replacing(path) as temporary:
                write_sound(sound, temporary, FLOAT)
    return paths


def _captions(cut: Cut, kind: str, output: Path) -> list[Path]:
    cues = cues_of(cut)
    if not cues:
        note(f"The cut has no line with text, so {output.name} holds no caption.")
    write_text(output, srt_text(cues) if kind == "srt" else vtt_text(cues))
    return [output]
