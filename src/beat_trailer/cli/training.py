"""`beat train`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.display import show
from beat_trailer.training.recipe import assigned, read_recipe


def train(
    videos: Annotated[
        list[Path] | None,
        Option(help="For stage 1: a folder of videos with their own sound, or V2M. Repeatable."),
    ] = None,
    pairs: Annotated[
        list[Path] | None,
        Option(help="For stage 2: a folder of NAME and NAME_trailer, CMTD or MMSC. Repeatable."),
    ] = None,
    output: Annotated[Path, Option("--output", "-o", help="Where to write the checkpoint.")] = Path(
        "muva.safetensors"
    ),
    start_from: Annotated[Path | None, Option("--from", help="A checkpoint to begin with.")] = None,
    preset: Annotated[
        Literal["default", "paper"], Option(help="Whose encoders and bars to train on.")
    ] = "default",
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A training setting, such as layers=2."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Train MuVA for `beat make --aligner`. Run it again to go on after a stop."""
    recipe = read_recipe(assigned(assignments or []), preset)
    training = api.train(
        output, videos=videos or [], pairs=pairs or [], start_from=start_from, recipe=recipe
    )
    if training.main_process:
        show(training.model_dump_json(exclude={"main_process"}) if as_json else training.checkpoint)
