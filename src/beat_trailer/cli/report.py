"""Results as text."""

import sys
from collections.abc import Callable

from beat_trailer import api
from beat_trailer.cli.display import say, show
from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Cut
from beat_trailer.settings import Settings
from beat_trailer.tools.editing.listing import cut_list


def listing_changes() -> Callable[[Cut], None]:
    """Prints the first cut list of a request, which comes well before its video."""
    shown: list[Cut] = []

    def on_cut(cut: Cut) -> None:
        if not shown:
            show(cut_list(cut))
        shown.append(cut)

    return on_cut


def conclude(result: api.Result, settings: Settings) -> None:
    """Report a result, after the user's review if it waits for one."""
    while result.version is None:
        show("\n".join([cut_list(result.cut), *result.answer]))
        if not sys.stdin.isatty():
            show(f"Paused before the render. Continue with: beat resume {result.run}")
            return
        answer = input("Press Enter to render, or say what to change: ")
        result = api.resume(result.run, result.video, instruction=answer.strip(), settings=settings)
    report(result)


def report(result: api.Result) -> None:
    assert result.version
    version, cut = result.version, result.cut
    for finding in version.best.critique.findings if result.is_new else []:
        say(f"The Critic still finds, at {clock(finding.at_s)}: {finding.text}.")
    for sentence in result.answer:
        show(sentence)
    if result.is_new:
        show(
            f"Run {result.run}, version {version.number}: {cut.length_s:.0f} s, "
            f"{len(cut.clips)} shots chosen by {version.scorer}, "
            f"{len(cut.lines)} line{'s' * (len(cut.lines) != 1)}, "
            f"round {version.delivered + 1} of {len(version.rounds)}."
        )
        for path in (result.video, result.timeline, result.cut_file):
            show(str(path))
