"""From a cut to files, with no model."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from beat_trailer.api.delivery import (
    check_destination,
    is_edited,
    keeping_edits,
    made_folder,
    names_folder,
    trailer_path,
)
from beat_trailer.api.working import Home, Place, absolute, working
from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import DELIVERABLES, LoudnessPreset, RenderOptions
from beat_trailer.settings import Settings
from beat_trailer.store.cut_file import check_output, read_cut
from beat_trailer.store.files import check_writable
from beat_trailer.store.inputs import check_unchanged
from beat_trailer.tools.delivery.export.deliver import export_cut, files_of
from beat_trailer.tools.delivery.export.otio import write_otio
from beat_trailer.tools.delivery.render.trailer import render_trailer


def render(
    cut_file: Place,
    output: Place | None = None,
    *,
    draft: bool = False,
    loudness: LoudnessPreset | None = None,
    settings: Settings | None = None,
) -> Path:
    """Render a cut file and write its timeline, by default beside it."""
    with working(settings) as home:
        cut = read_cut(absolute(cut_file))
        beside = Path(cut_file).with_suffix(".mp4")
        video = Path(trailer_path(output, beside.name) if output else absolute(beside))
        check_destination(video, [cut.film, cut.music])
        check_output(cut, video)
        options = RenderOptions(draft=draft, loudness=loudness or cut.loudness)
        with keeping_edits(home, video):
            render_trailer(cut, video, home.cache, options)
        with keeping_edits(home, timeline := video.with_suffix(".otio")):
            write_otio(cut, timeline, home.cache)
        return video


def export(
    kinds: Sequence[str],
    source: Place | None = None,
    output: Place | None = None,
    *,
    version: int | None = None,
    loudness: LoudnessPreset | None = None,
    settings: Settings | None = None,
) -> list[Path]:
    """Write deliverables of a cut file, or of a run's version, and return every file written.

    `output` is a folder, which is made if need be, or with one kind a file. By default they go
    beside the trailer.
    """
    if unknown := [kind for kind in kinds if kind not in DELIVERABLES]:
        raise InputError(f"There is no format {unknown[0]}; choose from {', '.join(DELIVERABLES)}.")
    with working(settings) as home:
        cut, beside, inputs = _source(home, source, version)
        output = output or beside.parent
        # No deliverable has a name without a suffix.
        is_folder = names_folder(output) or not Path(output).suffix
        target = made_folder(output) if is_folder else Path(absolute(output))
        if len(kinds) > 1 and not target.is_dir():
            raise InputError("Several formats need a folder to go in, such as -o exports/.")
        options, written = RenderOptions(loudness=loudness or cut.loudness), []
        for kind in kinds:
            path = target / (beside.stem + DELIVERABLES[kind].suffix) if target.is_dir() else target
            if path.suffix.lower() != (suffix := Path("a" + DELIVERABLES[kind].suffix).suffix):
                raise InputError(f"{path} is no folder, and a {kind} file's name ends in {suffix}.")
            with ExitStack() as writing:
                for file in files_of(kind, path):
                    check_writable(file, inputs)
                    check_output(cut, file)
                    writing.enter_context(keeping_edits(home, file))
                written += export_cut(cut, kind, path, home.cache, options)
        return written


def _source(home: Home, source: Place | None, number: int | None) -> tuple[Cut, Path, list[str]]:
    """The cut, the file that its exports are named after, and the inputs of its run."""
    if source and Path(source).suffix:
        return read_cut(absolute(source)), Path(absolute(source)), []
    run = home.runs.open(str(source) if source else None)
    version, beside = run.version(number), Path(run.head().output)
    check_unchanged(version.brief, version.analysis, home.cache)
    if version.number != run.head().version:
        beside = beside.with_stem(f"{beside.stem}-v{version.number}")
    elif number is None and is_edited(home, cut_file := beside.with_suffix(".json")):
        raise InputError(
            f"{cut_file} has been edited; export that file by name, or the cut as it was made "
            f"with --version {version.number}."
        )
    return version.cut, beside, version.brief.files()
