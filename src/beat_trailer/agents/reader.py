"""The Parser's reading of a request: by the built-in reader, helped by a model if one is named."""

import re

from beat_trailer.agents.model.client import Models
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Message
from beat_trailer.messages.conversation import Reading
from beat_trailer.progress import note
from beat_trailer.tools.editing.listing import cut_list
from beat_trailer.tools.editing.request.context import Context
from beat_trailer.tools.editing.request.reader import checked, plain_operations, read_request

TRIAL: dict[str, list[ops.Operation]] = {
    "my sister saw it on Tuesday": [],
    "the slot we bought is forty seconds": [ops.SetLength(seconds=40)],
}
"""A model that restates these wrongly would make things up, and is not followed."""


class Restated(Message):
    requests: list[str]


def read_with_model(text: str, context: Context, models: Models) -> Reading:
    """A model restates a request that the built-in reader did not wholly understand, in words
    that it does. Its restatement is read like any other, and can never show more of the film."""
    reading = read_request(text, context)
    if not (reading.unread and models.configured("parser")):
        return reading
    notes = [*TRIAL, checked(text)]
    restated = models.ask(
        "parser", "read_request", Restated, notes=notes, lines=cut_list(context.cut).splitlines()
    ).requests
    if len(restated) != len(notes) or not _passes_trial(restated[:-1]):
        note("The parser's model misread a trial request, so only the built-in reader was used.")
        return reading
    try:
        again = read_request(restated[-1], context)
    except InputError as error:
        note(f"The parser's model asked for what cannot be done, and was not followed. {error}")
        return reading
    if again.unread or not (again.operations or again.replies):
        return reading
    if beyond := [
        op
        for op in again.operations
        if op not in reading.operations and _oversteps(op, text, context)
    ]:
        note(f"The parser's model went beyond the request ({beyond[0].op}), and was not followed.")
        return reading
    note(f'{models.describe("parser")} read the request as: "{restated[-1]}"')
    return again


def _passes_trial(restated: list[str]) -> bool:
    try:
        return [plain_operations(each) for each in restated] == [*TRIAL.values()]
    except InputError:
        return False


def _oversteps(op: ops.Operation, request: str, context: Context) -> bool:
    """Whether it opens hidden film, touches a lock, or shows text that the user did not write."""
    cut = context.cut
    if isinstance(op, ops.SetSpoilerShare):
        return op.share < cut.rules.spoiler_share
    if isinstance(op, ops.UseOnly) and cut.rules.only:
        return True
    locked = {item.id for item in cut.items() if item.locked}
    if locked & {getattr(op, "id", None), getattr(op, "other", None)}:
        return True
    texts = [getattr(op, "text", None), *(getattr(op, "texts", None) or [])]
    return any(_letters(text) not in _letters(request) for text in texts if text)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())
