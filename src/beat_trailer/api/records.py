"""Reading stored runs."""

from beat_trailer.api.stores import stored_runs
from beat_trailer.errors import InputError
from beat_trailer.messages.run import RunSummary, Trace, Version
from beat_trailer.progress import note
from beat_trailer.settings import Settings


def runs(*, settings: Settings | None = None) -> list[RunSummary]:
    """The one that was last worked on comes first."""
    summaries = []
    with stored_runs(settings) as store:
        for run in store.all():
            try:
                summaries.append(run.summary())
            except InputError as error:
                note(f"Run {run.id} is left out: {error}")
    return summaries


def versions(run: str | None = None, *, settings: Settings | None = None) -> list[Version]:
    with stored_runs(settings) as store:
        return [folder.version() for folder in store.open(run).folders() if folder.finished]


def trace(
    run: str | None = None, version: int | None = None, *, settings: Settings | None = None
) -> Trace:
    """By default of the present version, or of the last request if that did not finish."""
    with stored_runs(settings) as store:
        stored = store.open(run)
        folder = (stored.unfinished() if version is None else None) or stored.folder(version)
        return Trace(
            run=stored.id,
            number=folder.number,
            events=folder.events(),
            version=stored.version(folder.number) if folder.finished else None,
        )
