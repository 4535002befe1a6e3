"""One row, on a worker. Models stay loaded in its process for the next."""

import os
import socket
import time
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

import xxhash
from filelock import FileLock
from pydantic import Field, ValidationError

from beat_trailer.agents.model.failures import without_keys
from beat_trailer.api.catalogue.tasks import Task
from beat_trailer.api.delivery import BESIDE, vouch_for
from beat_trailer.api.making import make
from beat_trailer.api.working import Home, working
from beat_trailer.errors import BeatError, InputError
from beat_trailer.messages.base import Message
from beat_trailer.messages.batch import NOT_OPTIONS, Outcome, Status
from beat_trailer.progress import listening, note
from beat_trailer.settings import AGENTS
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import content_hash, write_text
from beat_trailer.tools.analysis.matching.match import match_trailer
from beat_trailer.tools.media.probe import probe_film
from beat_trailer.training.features import bar_features, title_features

RECEIPTS = ".beat-batch"
"""A folder beside the trailers, so that any machine that sees them knows what they came from."""


class Receipt(Message):
    format: Literal[1] = 1
    fingerprint: str
    run: str | None
    hashes: list[Annotated[str, Field(pattern="^[0-9a-f]{32}$")]] = []
    """Of the files as they were written."""


def carry_out(task: Task) -> Outcome:
    """Never raises: a row fails alone."""
    started, notes = time.perf_counter(), []
    status: Status = "failed"
    run = error = None
    try:
        with (
            listening(lambda event: notes.append(event.text) if event.kind == "note" else None),
            working(task.settings) as home,
        ):
            status, run = _once(task, home)
    except Exception as failure:
        kind = "" if isinstance(failure, BeatError) else f"{type(failure).__name__}: "
        error = _safe(f"{kind}{failure}", task)
    return task.outcome(
        status,
        error=error,
        run=run,
        notes=[_safe(text, task) for text in dict.fromkeys(notes)],
        seconds=round(time.perf_counter() - started, 2),
        worker=f"{socket.gethostname()}:{os.getpid()}",
    )


def _once(task: Task, home: Home) -> tuple[Status, str | None]:
    fingerprint = _fingerprint(task, cache := home.cache)
    if task.recipe:
        outputs, receipt = [], cache.root / "batch" / fingerprint
    else:
        video = Path(task.row.output or "")
        outputs = [video, *map(video.with_suffix, BESIDE)]
        receipt = video.parent / RECEIPTS / xxhash.xxh3_64_hexdigest(os.fsencode(video.name))
    receipt.parent.mkdir(parents=True, exist_ok=True)
    # Two batches, or a worker given up for dead and its successor, may reach one row together.
    with FileLock(receipt.with_suffix(".lock")):
        earlier = _read(receipt)
        whole = all(path.is_file() and path.stat().st_size for path in outputs)
        if earlier and earlier.fingerprint == fingerprint and whole:
            return "skipped", earlier.run
        vouch_for(home, earlier.hashes if earlier else [])
        receipt.unlink(missing_ok=True)
        run = None
        if task.recipe:
            _extract(task, cache)
        else:
            options = task.row.model_dump(exclude_none=True, exclude=NOT_OPTIONS)
            run = make(**options, settings=task.settings).run
        done = Receipt(fingerprint=fingerprint, run=run, hashes=list(map(content_hash, outputs)))
        write_text(receipt, done.model_dump_json())
    return "made", run


def _extract(task: Task, cache: Cache) -> None:
    assert task.recipe
    film, *trailers = map(probe_film, task.inputs())
    if reason := title_features(film, cache, task.recipe).why_no_bars:
        note(f"It cannot serve the first stage of training: {reason}")
    for trailer in trailers:
        if trailer.sound is None:
            raise InputError(f"{trailer.path} has no sound, so it has no bars to learn from.")
        bar_features(trailer.sound, cache, task.recipe)
        match_trailer(film, trailer, cache)


def _fingerprint(task: Task, cache: Cache) -> str:
    """Of all that decides the result: the files' contents, the options, the models and BEAT."""
    for path in task.inputs():
        if not Path(path).is_file():
            raise InputError(f"There is no file at {path}.")
    if task.recipe:
        asked: object = task.recipe.audio_encoder, task.recipe.visual_encoder, task.recipe.bars
    else:
        row = task.row.model_dump(exclude_none=True, exclude={"output", *NOT_OPTIONS})
        # A folder may move, but the default title comes from the film's name.
        asked = (
            {name: Path(x).name if x in task.inputs() else x for name, x in row.items()},
            [(each.model, each.base_url) for each in map(task.settings.backend, AGENTS)],
        )
    contents = [cache.digest(path) for path in task.inputs()]
    return xxhash.xxh3_128_hexdigest(repr((version("beat-trailer"), asked, contents)).encode())


def _read(receipt: Path) -> Receipt | None:
    try:
        return Receipt.model_validate_json(receipt.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def _safe(text: str, task: Task) -> str:
    named = (each.api_key for each in (task.settings, *map(task.settings.backend, AGENTS)))
    keys = [key.get_secret_value() for key in named if key]
    return without_keys(text, filter(None, [*keys, os.environ.get("OPENAI_API_KEY")]))
