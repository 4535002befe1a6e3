"""A change to a run, as the queue shows it and as it is carried out."""

from pathlib import Path
from typing import Any

from beat_trailer import api
from beat_trailer.messages.cut import Cut
from beat_trailer.settings import Settings
from beat_trailer.web.asks import Change
from beat_trailer.web.wording import in_words


def cut_of(run: str, number: int, settings: Settings) -> Cut:
    version = api.trace(run, number, settings=settings).version
    assert version
    return version.cut


def change_words(ask: Change, settings: Settings) -> str:
    """Raises `InputError` for what can be refused at once."""
    cut = cut_of(ask.run, ask.version, settings)
    return in_words(*ask.request(cut), cut)


def change(ask: Change, output: Path | None, settings: Settings, **options: Any) -> api.Result:
    """`options` are `api.revise`'s."""
    version = _branch_tip(ask, settings) if ask.branch else None
    cut = (
        cut_of(ask.run, version, settings)
        if version
        else api.present(ask.run, settings=settings).cut
    )
    instruction, operations = ask.request(cut)
    return api.revise(
        instruction,
        ask.run,
        output,
        operations=operations,
        version=version,
        settings=settings,
        **options,
    )


def _branch_tip(ask: Change, settings: Settings) -> int:
    """The version shown, or what the changes ahead of this one have made of it."""
    summary, line = api.summary(ask.run, settings=settings), [ask.version]
    records = api.stored_requests(ask.run, settings=settings)
    for number in summary.versions:
        if ask.newest and number > ask.newest and records[number].parent in line:
            line.append(number)
    return summary.present if summary.present and summary.present in line else line[-1]
