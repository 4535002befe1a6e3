"""Rendering templates. Every value is escaped, so text from users and models stays text."""

from datetime import datetime
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from beat_trailer.messages.base import clock
from beat_trailer.messages.node_runs import node_runs
from beat_trailer.tools.editing.parts import describe_outline
from beat_trailer.web import figures, lanes

STATIC = Path(str(files("beat_trailer.web") / "static"))
FONT = Path(str(files("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf"))


def render(name: str, /, **variables: Any) -> str:
    return _templates().get_template(name).render(variables)


def styles(*names: str) -> str:
    return "".join((STATIC / "css" / f"{name}.css").read_text("utf-8") for name in names)


def failure_page(sentence: str, may_return: bool) -> str:
    """It carries its own styles, since a browser that is refused can fetch none."""
    return render("failure.html", sentence=sentence, may_return=may_return, styles=styles("base"))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("beat_trailer.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(figures=figures, node_runs=node_runs, outline=describe_outline)
    templates.globals.update(lanes=lanes.lanes, stops=lanes.stops)
    templates.filters.update(
        clock=clock,
        begun=_begun,
        name=lambda path: Path(path).name,
        signed=lambda value: f"{value:+.2f}".replace("-", "\N{MINUS SIGN}"),
        opening=lambda text: text[:1].upper() + text[1:],
        counted=lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
    )
    return templates


def _begun(run: str) -> str:
    """A run's name starts with its date and time, unless someone has renamed its folder."""
    try:
        moment = datetime.strptime(run[:15], "%Y%m%d-%H%M%S")
    except ValueError:
        return run
    return f"{moment.day} {moment:%b, %H:%M}"
