"""Finding runs, and telling them apart."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from beat_trailer.api.stores import stored_runs
from beat_trailer.errors import InputError
from beat_trailer.messages.base import clock
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.managing import RunDetails
from beat_trailer.messages.operations import SetLength, SetTitle
from beat_trailer.progress import note
from beat_trailer.settings import Settings
from beat_trailer.store.labels import read_label
from beat_trailer.store.runs import Run


def find_runs(text: str = "", *, settings: Settings | None = None) -> list[RunDetails]:
    """The runs that have every word of `text` in their id, name, title, files, requests or traits.

    The one that was last worked on comes first. A trait that all runs of a film share is left out.
    """
    everything = []
    with stored_runs(settings) as store:
        for run in store.all():
            try:
                everything.append(described(run))
            except InputError as error:
                note(f"Run {run.id} is left out: {error}")
    return [_told_apart(run, everything) for run in everything if has_words(text, _texts(run))]


def details(run: str | None = None, *, settings: Settings | None = None) -> RunDetails:
    """One run, with all its traits."""
    with stored_runs(settings) as store:
        return described(store.open(run))


def has_words(text: str, places: Iterable[str]) -> bool:
    """Whether each word of `text` is part of one of `places`, in any case."""
    whole = "\n".join(places).casefold()
    return all(word in whole for word in text.casefold().split())


def described(run: Run) -> RunDetails:
    summary, requests, cut = run.summary(), [folder.request() for folder in run.folders()], None
    if summary.present:
        with suppress(InputError):
            cut = run.folder().version().cut
    first = run.folders()[0].job().job
    asked = first.operations
    title = next((op.text for op in asked if isinstance(op, SetTitle)), "")
    length_s = next((op.seconds for op in asked if isinstance(op, SetLength)), None)
    if cut:
        title, length_s = cut.title.text if cut.title else "", cut.length_s
    return RunDetails(
        **summary.model_dump(),
        name=read_label(run.path),
        title=title,
        length_s=length_s,
        requests=[each.words for each in requests if each.words],
        traits=_traits(requests[-1].brief, cut, is_variant=bool(first.seen)),
        damaged=bool(summary.present and not cut),
    )


def _traits(brief: Brief, cut: Cut | None, is_variant: bool) -> list[str]:
    span = brief.music_range
    files = {role: path for role, path in brief.places().items() if role not in ("film", "music")}
    traits = [
        "draft" if brief.render.draft else "",
        "variant" if is_variant else "",
        f"{brief.preset} preset" if brief.preset != "default" else "",
        f"without {', '.join(brief.without)}" if brief.without else "",
        f"music {clock(span.start_s)} to {clock(span.end_s)}" if span else "",
        f"slate \N{LEFT DOUBLE QUOTATION MARK}{brief.slate}\N{RIGHT DOUBLE QUOTATION MARK}"
        if brief.slate
        else "",
        *(f"{role.replace('_', ' ')} {Path(path).name}" for role, path in files.items()),
    ]
    if cut:
        counts = {"clip": len(cut.clips), "line": len(cut.lines)}
        traits += [f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items()]
        traits.append(f"{cut.card_style} lettering")
    return [each for each in traits if each]


def _told_apart(run: RunDetails, everything: list[RunDetails]) -> RunDetails:
    siblings = [other for other in everything if Path(other.film).name == Path(run.film).name]
    own = [each for each in run.traits if any(each not in other.traits for other in siblings)]
    return run.model_copy(update={"traits": own})


def _texts(run: RunDetails) -> list[str]:
    files = Path(run.film).name, Path(run.music).name
    return [run.run, run.name, run.title, *files, *run.requests, *run.traits]
