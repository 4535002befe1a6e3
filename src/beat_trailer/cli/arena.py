"""`beat eval`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from beat_trailer.api.working import working
from beat_trailer.cli import options
from beat_trailer.cli.display import show
from beat_trailer.errors import InputError
from beat_trailer.store.files import write_text
from beat_trailer.tools.analysis.encoders import VISUAL_ENCODERS


def evaluate(
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILM TRAILER CANDIDATE ...",
            help="A film, its official trailer, and a cut file, video or shot list. Repeatable.",
        ),
    ],
    as_json: options.AsJson = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the JSON to this file.")
    ] = None,
    aesthetic_head: Annotated[
        Path | None, Option(help="LAION's linear head as safetensors, for AQ.")
    ] = None,
    clip_model: Annotated[
        str | None, Option(help="The head's CLIP model: a folder or a hub name.")
    ] = None,
    encoder: Annotated[
        Literal["siglip", "imagebind"], Option(help="Whose features FSD and SDTW use.")
    ] = "siglip",
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    assignments: options.Assignments = None,
) -> None:
    """Score a trailer against the official one, beside four baselines."""
    if len(files) % 3:
        raise InputError("Give files in threes: a film, its official trailer, and the candidate.")
    if output and (output.is_dir() or not output.absolute().parent.is_dir()):
        raise InputError(f"The report cannot go to {output}; name a file in a folder that exists.")
    if output and output.resolve() in {file.resolve() for file in files}:
        raise InputError(f"{output} is one of the inputs; choose another name to write to.")

    # These need the eval extra.
    from beat_trailer.evals import arena
    from beat_trailer.evals.table import as_text

    settings = options.settings_from(model, base_url, assignments)
    report = arena.evaluate(
        list(zip(files[::3], files[1::3], files[2::3], strict=True)),
        aesthetic_head=aesthetic_head,
        clip_model=clip_model,
        encoder=VISUAL_ENCODERS[encoder](),
        settings=settings,
    )
    show(report.model_dump_json() if as_json else as_text(report))
    if output:
        with working(settings):
            write_text(output, report.model_dump_json(indent=2))
