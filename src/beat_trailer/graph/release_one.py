"""Carrying a request that release 0.1 left unfinished over to today's graph.

Its checkpoints name classes that are gone, so the graph cannot load them. They are read as plain
values, and the request starts a new thread from the cut that it had reached.
"""

import json
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import ormsgpack

from beat_trailer.errors import InputError
from beat_trailer.messages.brief import Analysis
from beat_trailer.messages.run import Job
from beat_trailer.store import release_one
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import write_text
from beat_trailer.store.inputs import check_unchanged
from beat_trailer.store.runs import Run, VersionFolder
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.media.probe import probe_film

HAS_CHECKPOINTS = "SELECT 1 FROM sqlite_master WHERE name = 'checkpoints'"
LAST_CHECKPOINT = """
    SELECT checkpoint, checkpoint_id IN (
        SELECT checkpoint_id FROM writes WHERE channel = '__interrupt__'
    )
    FROM checkpoints WHERE thread_id = ? ORDER BY checkpoint_id DESC LIMIT 1
"""


class Stopped(NamedTuple):
    job: Job
    """What is left to do. Its `unrendered` is the cut that was reached, if one was."""
    analysis: Analysis | None = None
    """Of the film and the track that this cut was made from."""
    waiting: bool = False
    """Whether the user has been shown that cut for review."""


def upgrade(run: Run, folder: VersionFolder, cache: Cache) -> bool:
    """Store a job of format 1 anew, and keep its old file. One of today's format is left alone.

    Returns whether it was waiting for a review, to which the graph must then be brought again.
    """
    record, text = folder.job(), folder.job_file.read_text(encoding="utf-8")
    if json.loads(text)["format"] != 1:
        return False
    job, analysis, waiting = where_stopped(run, folder)
    if job.unrendered and analysis:
        check_unchanged(job.brief, analysis, cache)
        film = probe_film(job.brief.film, job.brief.audio_track)
        picture = job.cut.picture if job.cut else survey_film(film, cache).facts.picture
        of_film = {"picture": picture, "film_bytes": Path(film.path).stat().st_size}
        job = job.model_copy(update={"unrendered": job.unrendered.model_copy(update=of_film)})
    anew = {"job": job, "thread": uuid.uuid4().hex, "asked": record.job.instruction}
    write_text(folder.path / "order.1.json", text)
    write_text(folder.job_file, record.model_copy(update=anew).model_dump_json())
    return waiting


def where_stopped(run: Run, folder: VersionFolder) -> Stopped:
    """How far a job of format 1 had come. One that had reached no cut is to be done whole."""
    record = folder.job()
    try:
        state, waiting = _last_state(run.checkpoints, record.thread)
        if draft := state.get("draft") or (state.get("rounds") or [{}])[-1].get("draft"):
            left = {"instruction": "", "review": "branch:to:review" in state}
        elif state.get("sent_back"):
            # An answer at a review was being carried out.
            draft = state["job"]["earlier"]
            left = {"instruction": state["job"]["instruction"], "review": True}
        else:
            return Stopped(record.job)
        cut = release_one.unrendered(draft, state["job"]["brief"], record.job.cut)
        job = record.job.model_copy(update=left | {"unrendered": cut, "operations": []})
        return Stopped(job, Analysis.model_validate(state["analysis"]), waiting)
    except (sqlite3.DatabaseError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"{run.checkpoints} is damaged; remove it to do the request from its start."
        ) from error


def _last_state(path: Path, thread: str) -> tuple[dict[str, Any], bool]:
    """The graph's channels, and whether it was interrupted. No stored class is imported."""

    def fields(_: int, packed: bytes) -> Any:
        _module, _name, dumped, *_rest = ormsgpack.unpackb(packed, ext_hook=fields)
        return dumped

    with closing(sqlite3.connect(path)) as database:
        used = database.execute(HAS_CHECKPOINTS).fetchone()
        row = used and database.execute(LAST_CHECKPOINT, [thread]).fetchone()
    if not row:
        return {}, False
    return ormsgpack.unpackb(row[0], ext_hook=fields)["channel_values"], bool(row[1])
