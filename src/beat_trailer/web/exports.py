"""Exports for download, and the names that downloads take."""

import re
from pathlib import Path
from zipfile import ZipFile

from beat_trailer import api
from beat_trailer.api.delivery import keeping_edits
from beat_trailer.api.stores import stored_runs
from beat_trailer.api.working import working
from beat_trailer.errors import InputError
from beat_trailer.messages.render import DELIVERABLES, HANDLES_S, ZERO, Handover, RenderOptions
from beat_trailer.settings import Settings
from beat_trailer.store.files import replacing
from beat_trailer.store.studio import StudioStore
from beat_trailer.tools.delivery.export.deliver import default_name
from beat_trailer.tools.editing.length import check_length
from beat_trailer.web.asks import Export

LONGEST_STEM = 40
ONE_HOUR = "01:00:00:00"
ZIPPED = {"stems": ".stems.zip", "thumbnail": ".zip"}
"""The formats that are several files, and what takes the place of the first one's suffix."""


def download_stem(run: str, version: int, settings: Settings) -> str:
    """Such as The-Road-356d-v2: no two runs or versions share one. A draft adds .draft to it."""
    details = api.details(run, settings=settings)
    heading = details.name or details.title or Path(details.film).stem
    words = re.sub(r"""[\s<>:"'/\\|?*.&=%#-]+""", " ", heading[:LONGEST_STEM]).split()
    return "-".join([*words, run.rpartition("-")[2], f"v{version}"])


def export_words(ask: Export) -> str:
    """Raises `InputError` for what can be refused at once."""
    if ask.format not in DELIVERABLES:
        raise InputError(f"There is no such export; choose from {', '.join(DELIVERABLES)}.")
    if ask.length_s is not None:
        check_length(ask.length_s)
    ask = _suited(ask)
    options = [
        ask.length_s and f"cut down to {ask.length_s:g} s",
        ask.captions and "captioned",
        ask.draft and "as a draft",
        ask.from_one_hour and f"from {ONE_HOUR}",
        not ask.footage and "without footage",
    ]
    about = ", ".join([DELIVERABLES[ask.format].about, *(str(each) for each in options if each)])
    return f"Export version {ask.version}: {about}"


def export(ask: Export, settings: Settings) -> Path:
    """The one file to download. The run's lock keeps it from being removed meanwhile."""
    ask = _suited(ask)
    folder = StudioStore.beside(settings.runs_dir).exports / ask.run / str(ask.version)
    with stored_runs(settings) as runs, (run := runs.open(ask.run)).lock():
        folder.mkdir(parents=True, exist_ok=True)
        files = api.export(
            [ask.format],
            ask.run,
            folder / _file_name(ask, settings),
            version=ask.version,
            loudness=run.version(ask.version).brief.render.loudness,
            lengths_s=[ask.length_s] if ask.length_s else [],
            captions=ask.captions,
            draft=ask.draft,
            start_timecode=ONE_HOUR if ask.from_one_hour else None,
            handles_s=HANDLES_S if ask.footage else None,
            settings=settings,
        )
        if ask.format not in ZIPPED:
            return files[0]
        bundle = files[0].with_suffix(ZIPPED[ask.format])
        with (
            working(settings) as home,
            keeping_edits(home, bundle),
            replacing(bundle) as unfinished,
            ZipFile(unfinished, "w") as archive,
        ):
            for file in (each for each in files if each.suffix == files[0].suffix):
                archive.write(file, file.name)
        return bundle


def _suited(ask: Export) -> Export:
    """With only the options that its format has."""
    group = DELIVERABLES[ask.format].group
    return ask.model_copy(
        update={
            "captions": ask.captions and group == "video",
            "draft": ask.draft and group == "video",
            "from_one_hour": ask.from_one_hour and group in ("timeline", "package"),
            "footage": ask.footage or group != "package",
        }
    )


def _file_name(ask: Export, settings: Settings) -> str:
    """Every option shows in it, so that no two downloads share a name."""
    stem = download_stem(ask.run, ask.version, settings)
    stem += f"-{ask.length_s:g}s".replace(".", "_") if ask.length_s else ""
    options = RenderOptions(burn_captions=ask.captions, draft=ask.draft)
    return default_name(stem, ask.format, options, _handover(ask))


def _handover(ask: Export) -> Handover:
    start = ONE_HOUR if ask.from_one_hour else ZERO
    return Handover(start_timecode=start, handles_s=HANDLES_S if ask.footage else None)
