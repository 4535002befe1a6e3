"""Continuing a run. A `run` of None is the one that was last worked on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from beat_trailer.api.delivery import check_destination, edited_cut, trailer_path
from beat_trailer.api.jobs import OnCut, carry_out, go_to, submit_job, version_meant
from beat_trailer.api.result import Result
from beat_trailer.api.working import Home, Place, absolute, working
from beat_trailer.errors import InputError
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Operation
from beat_trailer.messages.run import Job, JobRecord
from beat_trailer.progress import note, stage
from beat_trailer.settings import Settings
from beat_trailer.store.cut_file import read_cut
from beat_trailer.store.inputs import check_unchanged, moved
from beat_trailer.store.runs import Run

MOST_OPERATIONS = 500


def revise(
    instruction: str = "",
    run: str | None = None,
    output: Place | None = None,
    *,
    operations: Sequence[Operation | Mapping[str, Any]] = (),
    cut_file: Place | None = None,
    version: int | None = None,
    film: Place | None = None,
    music: Place | None = None,
    draft: bool | None = None,
    review: bool = False,
    on_cut: OnCut = None,
    llm: Any = None,
    settings: Settings | None = None,
) -> Result:
    """Answer a request, and make a new version if it changes the cut, by default in the same place.

    `operations` are applied before the instruction, to the present version or to `version`. A
    `cut_file`, or the run's own if it was edited, first becomes a version of its own. `film` and
    `music` are the new places of files that have moved.
    """
    asked = _typed(operations)
    with working(settings) as home, (stored := home.runs.open(run)).lock():
        present = stored.version(version)
        given = (("film", film), ("music", music))
        brief = moved(present.brief, {name: absolute(path) for name, path in given if path})
        if draft is not None:
            render = brief.render.model_copy(update={"draft": draft})
            brief = brief.model_copy(update={"render": render})
        destination = trailer_path(output or stored.head().output)
        check_unchanged(brief, present.analysis, home.cache)
        check_destination(Path(destination), brief.files())
        if (left := stored.unfinished()) and not left.finished:
            note(f'The unfinished request "{left.job().job.instruction}" is set aside.')

        def submit(number: int, **fields: Any) -> Result:
            record = job_record(stored, number, brief, destination, fields)
            return submit_job(home, stored, record, llm, on_cut)

        words = {"instruction": instruction, "operations": asked, "review": review}
        own = edited_cut(home, stored) if version is None else None
        if not (path := Path(absolute(cut_file)) if cut_file else own):
            return submit(present.number, **words)
        edited = submit(present.number, edited=_read_edited(home, path, brief, present.cut))
        if not (instruction.strip() or asked):
            return edited
        assert edited.version
        if edited.is_new:
            note(f"{path.name} was edited, and is now version {edited.version.number}.")
        return _after(edited, submit(edited.version.number, **words))


def resume(
    run: str | None = None,
    output: Place | None = None,
    *,
    instruction: str = "",
    on_cut: OnCut = None,
    llm: Any = None,
    settings: Settings | None = None,
) -> Result:
    """Finish a run that was killed, failed or waits for review, without redoing finished work.

    At a review, an `instruction` changes the cut, and the run waits again.
    """
    with working(settings) as home, (stored := home.runs.open(run)).lock():
        if (folder := stored.unfinished()) is None:
            if instruction:
                raise InputError(f"Run {stored.id} is finished; change it with beat revise.")
            note(f"Run {stored.id} was finished already.")
            return present(stored.id, settings=settings)
        destination = Path(trailer_path(output)) if output else None
        return carry_out(home, stored, folder, llm, on_cut, instruction, destination)


def restore(
    version: int,
    run: str | None = None,
    output: Place | None = None,
    *,
    settings: Settings | None = None,
) -> Result:
    """Make a stored version the present one, and write its files again."""
    with working(settings) as home, (stored := home.runs.open(run)).lock():
        return go_to(home, stored, version, Path(trailer_path(output or stored.head().output)))


def undo(
    run: str | None = None, output: Place | None = None, *, settings: Settings | None = None
) -> Result:
    """Go back to the version that the present one was made from. The present one is kept."""
    with working(settings) as home:
        stored = home.runs.open(run)
        number = version_meant(stored, stored.version(), "undo")
    return restore(number, stored.id, output, settings=settings)


def present(run: str | None = None, *, settings: Settings | None = None) -> Result:
    """The run's present version. Nothing is written."""
    with working(settings) as home:
        stored = home.runs.open(run)
        version = stored.version()
        return Result(stored.id, version.cut, version, Path(stored.head().output))


def warm_up(*, settings: Settings | None = None) -> None:
    """Load what a revision needs, so that a process that stays open answers the first one fast."""
    from PIL import Image

    import beat_trailer.graph.driver  # noqa: F401
    from beat_trailer.tools.models.siglip import Siglip

    with working(settings), stage("Loading the models"):
        Siglip().embed_texts(["a film"])
        Siglip().embed_images([Image.new("RGB", (8, 8))])


def _typed(operations: Sequence[Operation | Mapping[str, Any]]) -> list[Operation]:
    if len(operations) > MOST_OPERATIONS:
        raise InputError(f"Give at most {MOST_OPERATIONS} operations at a time.")
    try:
        return TypeAdapter(list[Operation]).validate_python(list(operations)) if operations else []
    except ValidationError as error:
        (index, *fields), reason = error.errors()[0]["loc"], error.errors()[0]["msg"]
        where = " ".join(map(str, fields))
        raise InputError(
            f"Operation {int(index) + 1} cannot be used ({where}): {reason}."
        ) from error


def job_record(
    run: Run, number: int, brief: Brief, output: str, fields: dict[str, Any]
) -> JobRecord:
    """A job with these fields, which changes that version."""
    version = run.version(number)
    places = {
        name: path
        for name, path in brief.places().items()
        if name in Cut.model_fields and path != version.brief.places()[name]
    }
    job = Job(
        brief=brief,
        cut=version.cut.model_copy(update=places | {"ids_given": run.ids_given()}),
        previous=run.version(version.base).cut.model_copy(update=places) if version.base else None,
        memory=run.memory(version),
        **fields | {"render_anyway": brief != version.brief},
    )
    return JobRecord(job=job, parent=number, base=version.base, output=output)


def _read_edited(home: Home, path: Path, brief: Brief, present: Cut) -> Cut:
    """A cut file of the run's own film and track, wherever the file says that they were.

    One without rules or scores, as of version 1, keeps the present ones.
    """
    cut = read_cut(path)
    for kind, own in (("film", brief.film), ("music", brief.music)):
        named = Path(getattr(cut, kind))
        if named.is_file() and home.cache.digest(str(named)) != home.cache.digest(own):
            raise InputError(
                f"{path} names another {kind} than this run's; render it with beat render, or put "
                f"back {own}."
            )
    kept = {name: getattr(present, name) for name in {"rules", "scores"} - cut.model_fields_set}
    return cut.model_copy(update=kept | {"film": brief.film, "music": brief.music})


def _after(edited: Result, result: Result) -> Result:
    """One answer for a hand edit and the request that followed it."""
    if not (edited.is_new and edited.version and result.version):
        return result
    changes = ["By hand: " + " ".join(edited.version.changes), *result.version.changes]
    return replace(result, version=result.version.model_copy(update={"changes": changes}))
