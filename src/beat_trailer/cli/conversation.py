"""`beat revise`, `chat`, `undo` and `resume`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.display import clear_progress, say, show
from beat_trailer.cli.report import conclude, listing_changes, report
from beat_trailer.errors import BeatError, InputError
from beat_trailer.messages.operations import BanShot, Insert, Operation
from beat_trailer.tools.editing.listing import cut_list

CHAT_HELP = 'Say what to change, or ask about the cut. Also: "undo", "version 2", "list" or "quit".'


def revise(
    words: Annotated[list[str] | None, Argument(metavar="[RUN] INSTRUCTION")] = None,
    output: options.Output = None,
    film: Annotated[Path | None, Option(help="The film's new place, if it has moved.")] = None,
    music: Annotated[Path | None, Option(help="The track's new place, if it has moved.")] = None,
    cut: Annotated[Path | None, Option(help="An edited cut file, to be the next version.")] = None,
    pin: options.Pins = None,
    ban: options.Bans = None,
    draft: Annotated[bool | None, Option("--draft/--final", help="By default as before.")] = None,
    review: options.Review = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    assignments: options.Assignments = None,
) -> None:
    """Change the last trailer, or a run's, with a request in words or an edited cut file."""
    words = list(words or [])
    run = words.pop(0) if words and re.fullmatch(r"\d{8}-\d{6}\S*", words[0]) else None
    operations: list[Operation] = [BanShot(film_s=at_s) for at_s in options.times(ban)]
    operations += [Insert(film_s=at_s, lock=True) for at_s in options.times(pin)]
    settings = options.settings_from(model, base_url, assignments)
    result = api.revise(
        " ".join(words),
        run,
        output,
        operations=operations,
        cut_file=cut,
        film=film,
        music=music,
        draft=draft,
        review=review,
        settings=settings,
    )
    if (
        not (result.is_new or words or operations or cut or film or music or output)
        and draft is None
    ):
        raise InputError('Say what to change, such as: beat revise "faster, and no snow"')
    conclude(result, settings)


def chat(
    run: options.RunId = None,
    output: options.Output = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    assignments: options.Assignments = None,
) -> None:
    """Revise a trailer in conversation, with the models kept loaded."""
    settings = options.settings_from(model, base_url, assignments)
    present = api.present(run, settings=settings)
    run = present.run
    api.warm_up(settings=settings)
    show(f"{cut_list(present.cut)}\n{CHAT_HELP}")
    while True:
        try:
            request = input("> ").strip()
        except EOFError:
            return
        if request.lower() in ("quit", "exit", "bye"):
            return
        try:
            if request.lower() == "list":
                show(cut_list(api.present(run, settings=settings).cut))
            elif request.lower() in ("", "help", "?"):
                show(CHAT_HELP)
            else:
                report(
                    api.revise(request, run, output, on_cut=listing_changes(), settings=settings)
                )
        except BeatError as error:
            clear_progress()
            say(str(error))


def undo(
    run: options.RunId = None,
    to: Annotated[int | None, Option(min=1, help="Go to this version, earlier or later.")] = None,
    output: options.Output = None,
) -> None:
    """Go back to the version before the last request. Every version is kept."""
    result = api.undo(run, output) if to is None else api.restore(to, run, output)
    report(result)
    show(str(result.video))


def resume(
    run: options.RunId = None,
    output: options.Output = None,
    instruction: Annotated[str, Option("--instruction", "-i", help="At a review: a change.")] = "",
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    assignments: options.Assignments = None,
) -> None:
    """Finish a run that was killed, failed or paused for review."""
    settings = options.settings_from(model, base_url, assignments)
    conclude(api.resume(run, output, instruction=instruction, settings=settings), settings)
