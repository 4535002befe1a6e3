"""Options that several commands share."""

import re
from typing import Annotated, Any, Literal

import typer

from beat_trailer.errors import InputError
from beat_trailer.settings import Settings, load_settings
from beat_trailer.tools.times import seconds

RunId = Annotated[str | None, typer.Argument(metavar="[RUN]", help="By default the last run.")]
Output = Annotated[str | None, typer.Option("--output", "-o", help="An .mp4 file, or a folder/.")]
"""Not a `Path`, which would drop the slash that marks a new folder."""
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Draft = Annotated[bool, typer.Option("--draft", help="Render small and fast.")]
Review = Annotated[bool, typer.Option("--review", help="Pause at the cut list, before the render.")]
Loudness = Annotated[
    Literal["web", "ebu", "us-tv"] | None, typer.Option(help="-14, -23 or -24 LUFS.")
]
Bpm = Annotated[float | None, typer.Option(help="The track's tempo, in place of the one found.")]
VersionNumber = Annotated[int | None, typer.Option("--version", help="By default the present one.")]
Pins = Annotated[
    list[str] | None, typer.Option("--pin", help="A moment of the film to show: 5:20.")
]
Bans = Annotated[list[str] | None, typer.Option("--ban", help="A moment whose shot to keep out.")]
Model = Annotated[str | None, typer.Option(help="The language model of every agent.")]
BaseUrl = Annotated[str | None, typer.Option(help="Its OpenAI-compatible endpoint.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Any setting, such as critic.model=NAME."),
]


def settings_from(
    model: str | None, base_url: str | None, assignments: list[str] | None
) -> Settings:
    values: dict[str, Any] = {"model": model, "base_url": base_url}
    for assignment in assignments or []:
        if not (match := re.fullmatch(r"(?:(parser|writer|critic)\.)?([\w-]+)=(.*)", assignment)):
            raise InputError("Give --set a name and a value, such as --set critic.model=NAME.")
        agent, name, value = match.groups()
        (values.setdefault(agent, {}) if agent else values)[name.replace("-", "_").lower()] = value
    return load_settings(**values)


def times(texts: list[str] | None) -> list[float]:
    return [seconds(text) for text in texts or []]
