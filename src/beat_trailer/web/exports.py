"""Exports for download, and the names that downloads take."""

import re
from pathlib import Path
from zipfile import ZipFile

from beat_trailer import api
from beat_trailer.api.stores import stored_runs
from beat_trailer.errors import InputError
from beat_trailer.messages.render import DELIVERABLES
from beat_trailer.settings import Settings
from beat_trailer.store.files import replacing
from beat_trailer.store.studio import StudioStore
from beat_trailer.web.asks import Export

LONGEST_STEM = 40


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
    return f"Export version {ask.version}: {DELIVERABLES[ask.format].about}"


def export(ask: Export, settings: Settings) -> Path:
    """The one file to download. The run's lock keeps it from being removed meanwhile."""
    folder = StudioStore.beside(settings.runs_dir).exports / ask.run / str(ask.version)
    with stored_runs(settings) as runs, (run := runs.open(ask.run)).lock():
        folder.mkdir(parents=True, exist_ok=True)
        stem = download_stem(ask.run, ask.version, settings)
        files = api.export(
            [ask.format],
            ask.run,
            folder / (stem + DELIVERABLES[ask.format].suffix),
            version=ask.version,
            loudness=run.version(ask.version).brief.render.loudness,
            settings=settings,
        )
        if ask.format != "stems":
            return files[0]
        bundle = files[0].with_suffix(".stems.zip")
        with replacing(bundle) as unfinished, ZipFile(unfinished, "w") as archive:
            for file in files:
                archive.write(file, file.name)
        return bundle
