"""The queue. One worker takes jobs in turn, so that the models are loaded once and requests
never wait for a render. A job stays on disk until it is done, and so outlasts the server."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Condition, Event, Thread
from typing import Any

from beat_trailer import progress
from beat_trailer.errors import BeatError, InputError
from beat_trailer.store.files import write_text
from beat_trailer.web.job import Job, Progress, State

CLOSING_S = 10
SERVER_STOPPED = "The server stopped before this was finished."
OWN_FAULT = "BEAT met a fault of its own; its terminal has the details."
log = logging.getLogger(__name__)


class Interrupted(BaseException):
    """Like Ctrl-C, it passes through code that retries after an ordinary exception."""


class Jobs:
    def __init__(
        self, folder: Path, work: Callable[[Job], None], upgraded: Callable[[Any], Any]
    ) -> None:
        """`work` does a job. `upgraded` brings a stored job's fields to today's format."""
        self.folder, self.work = folder, work
        self.ready = Event()
        self.news = 0
        """Counts what a page should show without delay: a render, and the end of a job."""
        self._jobs: dict[str, Job] = {}
        self._chores: dict[str, Callable[[], None]] = {}
        self._changed, self._closing = Condition(), False
        self._worker: Thread | None = None
        for path in sorted(folder.glob("[!.]*.json")):
            try:
                job = Job.model_validate(upgraded(json.loads(path.read_bytes())))
            except (ValueError, LookupError, TypeError, InputError):
                log.warning("The job in %s cannot be read, and is passed over.", path)
                continue
            # It is not restarted unasked, since it may be what brought the server down.
            if job.active:
                job.state, job.message = "stopped", SERVER_STOPPED
            self._jobs[job.id] = job

    def start(self, prepare: Callable[[], None]) -> None:
        self._worker = Thread(target=self._serve, args=[prepare], daemon=True)
        self._worker.start()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        if self._worker:
            self._worker.join(CLOSING_S)

    def all(self) -> list[Job]:
        with self._changed:
            return list(self._jobs.values())

    def await_news(self, seen: int, longest_s: float) -> None:
        """Return once `news` is past `seen`, or after that time."""
        with self._changed:
            self._changed.wait_for(lambda: self.news != seen or self._closing, longest_s)

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise InputError("That job is no longer known; ask for it again.")

    def add(self, job: Job) -> None:
        with self._changed:
            while job.id in self._jobs:
                job.id += "0"
            self.save(job)
            if job.ask.kind != "export":
                for old in self.all():
                    if old.run == job.run and old.state in ("done", "refused"):
                        del self._jobs[old.id]
            self._jobs[job.id] = job
            self._changed.notify_all()

    def cancel(self, job: Job) -> None:
        with self._changed:
            job.cancelled = True
            if job.state == "waiting":
                job.state, job.message = "stopped", "Cancelled."
                self.save(job)

    def carry_on(self, job: Job) -> None:
        with self._changed:
            if job.can_continue:
                job.state, job.message, job.cancelled = "waiting", "", False
                job.progress = Progress()
                self._changed.notify_all()

    def dismiss(self, job: Job) -> None:
        with self._changed:
            if not job.active:
                self._jobs.pop(job.id, None)
                self._path(job).unlink(missing_ok=True)

    def when_idle(self, name: str, chore: Callable[[], None]) -> None:
        """The chore gives way to any job, and is begun again afterwards."""
        with self._changed:
            self._chores.setdefault(name, chore)
            self._changed.notify_all()

    def save(self, job: Job) -> None:
        if job.state in ("done", "refused"):
            self._path(job).unlink(missing_ok=True)
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
            write_text(self._path(job), job.model_dump_json())

    def _path(self, job: Job) -> Path:
        return self.folder / f"{job.id}.json"

    def _next(self) -> Job | None:
        return next((job for job in self.all() if job.state == "waiting"), None)

    def _serve(self, prepare: Callable[[], None]) -> None:
        self._attempt(prepare)
        self.ready.set()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closing or self._next() or self._chores)
                if self._closing:
                    return
                if job := self._next():
                    job.state = "running"
            if job:
                self._do(job)
            elif self._attempt(self._chores[name := next(iter(self._chores))]):
                with self._changed:
                    del self._chores[name]

    def _do(self, job: Job) -> None:
        def listen(event: progress.Event) -> None:
            job.progress.hear(event)
            if (event.kind, event.text) == ("end", "Assembler"):
                self._announce()
            # What has just ended is kept.
            if event.kind in ("start", "progress") and (job.cancelled or self._closing):
                raise Interrupted

        state: State
        try:
            with progress.listening(listen):
                self.work(job)
            state, message = "done", ""
        except Interrupted:
            state, message = "stopped", "Cancelled." if job.cancelled else SERVER_STOPPED
        except BeatError as error:
            state, message = "refused" if isinstance(error, InputError) else "failed", str(error)
        except Exception:
            # Its text stays off the page, since nothing has checked it for a key.
            log.exception("A job failed")
            state, message = "failed", OWN_FAULT
        with self._changed, suppress(OSError):
            job.message, job.state = message, state
            self._announce()
            self.save(job)

    def _announce(self) -> None:
        with self._changed:
            self.news += 1
            self._changed.notify_all()

    def _attempt(self, chore: Callable[[], None]) -> bool:
        """False if it gave way. If it fails, whatever needed it will meet the cause and say so."""

        def listen(event: progress.Event) -> None:
            if event.kind == "progress" and (
                self._closing or (self.ready.is_set() and self._next())
            ):
                raise Interrupted

        try:
            with progress.listening(listen):
                chore()
        except Interrupted:
            return False
        except BeatError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("Work in the background failed")
        return True
