"""From a cut to files."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import product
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
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.render import (
    ASPECTS,
    DELIVERABLES,
    HANDLES_S,
    LONGEST_HANDLES_S,
    ZERO,
    Crop,
    Handover,
    LoudnessPreset,
    RenderOptions,
    Shape,
)
from beat_trailer.messages.run import Version
from beat_trailer.settings import Settings
from beat_trailer.store.cut_file import check_output, read_cut, write_cut
from beat_trailer.store.files import check_writable
from beat_trailer.store.inputs import check_unchanged
from beat_trailer.tools.delivery.export.deliver import default_name, export_cut, files_of
from beat_trailer.tools.delivery.export.otio import write_otio
from beat_trailer.tools.delivery.export.timecode import drops_frames, start_frame
from beat_trailer.tools.delivery.render.sources import open_sources
from beat_trailer.tools.delivery.render.trailer import render_trailer
from beat_trailer.tools.editing.items import find_as
from beat_trailer.tools.editing.length import check_length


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
            write_otio(cut, timeline, home.cache, options.loudness)
        return video


def export(
    kinds: Sequence[str],
    source: Place | None = None,
    output: Place | None = None,
    *,
    version: int | None = None,
    loudness: LoudnessPreset | None = None,
    lengths_s: Sequence[float] = (),
    captions: bool = False,
    handles_s: float | None = HANDLES_S,
    start_timecode: str | None = None,
    draft: bool = False,
    settings: Settings | None = None,
) -> list[Path]:
    """Write deliverables of a cut file, or of a run's version, and return every file written.

    `output` is a folder, which is made if need be, or for one deliverable a file. By default they
    go beside the trailer. With `lengths_s` they are of cut-downs, whose cut files come last, and
    the run stays as it is. `captions` are burnt into videos. A package holds the footage with
    `handles_s`, or with None no footage. Timelines begin at `start_timecode`.
    """
    kinds, lengths_s = list(dict.fromkeys(kinds)), list(dict.fromkeys(lengths_s))
    _check_options(kinds, captions, draft, start_timecode, handles_s)
    handover = Handover(start_timecode=start_timecode or ZERO, handles_s=handles_s)
    with working(settings) as home:
        whole, beside, stored = _source(home, source, version)
        _check_cut(whole, lengths_s, handover)
        target = _target(output or beside.parent, kinds, lengths_s)
        inputs = stored.brief.files() if stored else []
        loudness = loudness or whole.loudness
        options = RenderOptions(loudness=loudness, burn_captions=captions, draft=draft)
        cuts = _cuts(home, whole, stored, beside.stem, lengths_s)
        written = []
        for (stem, cut), kind in product(cuts.items(), kinds):
            path = (
                target / default_name(stem, kind, options, handover) if target.is_dir() else target
            )
            with _guarded(home, cut, files_of(cut, kind, path), inputs):
                written += export_cut(cut, kind, path, home.cache, options, handover)
        for stem, cut in cuts.items() if lengths_s else ():
            path = (target if target.is_dir() else target.parent) / f"{stem}.json"
            with _guarded(home, cut, [path], inputs):
                write_cut(cut, path)
            written.append(path)
        return list(dict.fromkeys(written))


def crops(
    source: Place | None = None,
    shape: Shape = "vertical",
    *,
    version: int | None = None,
    clips: Sequence[str] = (),
    settings: Settings | None = None,
) -> list[Crop]:
    """What the vertical or the square version shows of each clip, or of those with these ids."""
    from beat_trailer.tools.delivery.framing.crops import find_crops

    if shape not in ASPECTS:
        raise InputError(f"There is no crop for {shape!r}; choose {' or '.join(ASPECTS)}.")
    with working(settings) as home:
        cut, _, _ = _source(home, source, version)
        chosen = [find_as(cut, id_, Clip) for id_ in clips] or cut.clips
        return find_crops(cut, chosen, open_sources(cut, home.cache).film, shape, home.cache)


def _source(
    home: Home, source: Place | None, number: int | None
) -> tuple[Cut, Path, Version | None]:
    """The cut, the file that its exports are named after, and the version that it is, if any."""
    if source and Path(source).suffix:
        if number is not None:
            raise InputError("A cut file has no versions; give a run, or leave the version out.")
        return read_cut(absolute(source)), Path(absolute(source)), None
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
    return version.cut, beside, version


def _check_options(
    kinds: list[str], captions: bool, draft: bool, start: str | None, handles_s: float | None
) -> None:
    """An option that would change none of the files is a mistake."""
    if unknown := [kind for kind in kinds if kind not in DELIVERABLES]:
        raise InputError(f"There is no format {unknown[0]}; choose from {', '.join(DELIVERABLES)}.")
    if handles_s is not None and not 0 <= handles_s <= LONGEST_HANDLES_S:
        raise InputError(f"Handles last from 0 to {LONGEST_HANDLES_S:g} s, not {handles_s:g} s.")
    groups = {DELIVERABLES[kind].group for kind in kinds}
    for given, suited, refusal in (
        (captions, "video", "Only a video can have captions burnt in"),
        (draft, "video", "Only a video can be a draft"),
        (start, "timeline", "Only a timeline or a package has a start timecode"),
        (handles_s not in (None, HANDLES_S), "package", "Only a package has handles"),
    ):
        if given and not groups & {suited, "package"}:
            raise InputError(f"{refusal}, and {' or '.join(kinds)} is not one.")


def _check_cut(cut: Cut, lengths_s: list[float], handover: Handover) -> None:
    """What would otherwise be refused only after long work."""
    for length_s in lengths_s:
        check_length(length_s)
        if cut.rate.frame(length_s) > cut.frames:
            raise InputError(
                f"A cut-down cannot last {length_s:g} s, since the cut lasts {cut.length_s:.4g} s; "
                "revise the trailer to make it longer."
            )
    if handover.start_timecode != ZERO:
        drop_frame = drops_frames(open_sources(cut).film.timecode, cut.rate)
        start_frame(handover.start_timecode, cut.rate, drop_frame)


def _target(output: Place, kinds: list[str], lengths_s: list[float]) -> Path:
    """A folder that exists, or the file of the only deliverable."""
    # No deliverable has a name without a suffix.
    if names_folder(output) or not Path(output).suffix:
        return made_folder(output)
    if len(kinds) > 1 or len(lengths_s) > 1:
        several = "formats" if len(kinds) > 1 else "lengths"
        raise InputError(f"Several {several} need a folder to go in, such as -o exports/.")
    path = Path(absolute(output))
    for kind in kinds:
        if path.suffix.lower() != (suffix := Path("a" + DELIVERABLES[kind].suffix).suffix):
            raise InputError(f"{path} is no folder, and a {kind} file's name ends in {suffix}.")
    return path


def _cuts(
    home: Home, cut: Cut, version: Version | None, stem: str, lengths_s: list[float]
) -> dict[str, Cut]:
    """What is to be exported, by the stem of its files' names."""
    if not lengths_s:
        return {stem: cut}
    # This brings in the analysis and the Aligner, which no other export needs.
    from beat_trailer.api.cut_downs import cut_downs

    stems = [f"{stem}-{length_s:g}s" for length_s in lengths_s]
    return dict(zip(stems, cut_downs(home, cut, version, lengths_s), strict=True))


@contextmanager
def _guarded(home: Home, cut: Cut, files: list[Path], inputs: list[str]) -> Iterator[None]:
    """For writing these files, over no input and with the user's own edits kept."""
    with ExitStack() as writing:
        for file in files:
            check_writable(file, inputs)
            check_output(cut, file)
            writing.enter_context(keeping_edits(home, file))
        yield
