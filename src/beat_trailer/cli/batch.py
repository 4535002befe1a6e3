"""`beat batch`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from beat_trailer import api
from beat_trailer.api.catalogue.batch import report_path
from beat_trailer.cli import options
from beat_trailer.cli.display import show
from beat_trailer.errors import InputError
from beat_trailer.messages.batch import Outcome


def batch(
    manifest: Annotated[Path, Argument(help="CSV or JSON Lines; columns are make's options.")],
    check: Annotated[bool, Option("--check", help="Only read the manifest, and print it.")] = False,
    features: Annotated[
        bool, Option("--features", help="Cache training features, in place of trailers.")
    ] = False,
    preset: Annotated[
        Literal["default", "paper"], Option(help="Whose features, as in beat train.")
    ] = "default",
    report: Annotated[Path | None, Option(help="By default beside the manifest.")] = None,
    workers: Annotated[int, Option(min=1, help="Rows at a time on this machine.")] = 1,
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster: HOST:PORT or auto.")
    ] = None,
    cpus: Annotated[int | None, Option(min=1, help="For each row on Ray; up to 4.")] = None,
    gpus: Annotated[
        float | None, Option(min=0, max=1, help="For each row on Ray; 1 if there are any.")
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    assignments: options.Assignments = None,
) -> None:
    """Make a trailer for each row of a manifest. Run again, it skips what is finished."""
    if preset != "default" and not features:
        raise InputError("--preset needs --features; for trailers, use a column called preset.")
    settings = options.settings_from(model, base_url, assignments)
    kind = preset if features else None
    if check:
        for row in api.check_batch(manifest, features=kind, report=report, settings=settings):
            show(row.model_dump_json(exclude_none=True))
        return
    result = api.batch(
        manifest,
        features=kind,
        report=report,
        workers=workers,
        ray=ray,
        cpus=cpus,
        gpus=gpus,
        on_outcome=_show_outcome,
        settings=settings,
    )
    show(
        f"{result.count('made')} made, {result.count('skipped')} skipped, "
        f"{result.count('failed')} failed. Report: {report_path(manifest, features, report)}"
    )
    raise Exit(bool(result.count("failed")))


def _show_outcome(outcome: Outcome) -> None:
    detail = outcome.error or outcome.output or outcome.film
    show(f"{outcome.status:7} line {outcome.line}: {detail}")
