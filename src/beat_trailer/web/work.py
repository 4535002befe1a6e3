"""Each job as calls to the API, so that a job that is begun again repeats nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from beat_trailer import api
from beat_trailer.api.library import Library
from beat_trailer.errors import BeatError, InputError
from beat_trailer.messages.cut import Cut
from beat_trailer.progress import Event, listening, note
from beat_trailer.settings import Settings
from beat_trailer.store.runs import Request
from beat_trailer.store.studio import StudioStore
from beat_trailer.tools.times import time_range
from beat_trailer.web.asks import Change, Export, Make, Resume
from beat_trailer.web.changing import change
from beat_trailer.web.chat import Chats, Turn
from beat_trailer.web.exports import export
from beat_trailer.web.job import Job

Standing = Literal["unasked", "unfinished", "finished"]
"""Of a job's request in its run. One that was overtaken or discarded is to be asked for anew."""


@dataclass(frozen=True)
class Work:
    settings: Settings
    library: Library
    chats: Chats
    save: Callable[[Job], None]

    @property
    def store(self) -> StudioStore:
        return StudioStore.beside(self.settings.runs_dir)

    def do(self, job: Job) -> None:
        """A job that fails while one of its files is away is not refused, so that it is kept."""
        try:
            if isinstance(job.ask, Export):
                job.file = export(job.ask, self.settings)
            elif self.standing(job) != "finished":
                self._report(job, self._carry_out(job, job.ask))
        except BeatError as error:
            if away := self._away(job, str(error)):
                raise BeatError(self._how_to_bring_back(away)) from error
            if isinstance(error, InputError) and isinstance(job.ask, Change):
                self._tell(job.ask.run, words=job.words, answer=[str(error)], refused=True)
            raise

    def standing(self, job: Job) -> Standing:
        """Read from the store, since the command line may have finished or removed the run."""
        if isinstance(job.ask, Make) and not self.records(job.run):
            self._link(job, None)
        records = self.records(job.run)
        record = records.get(job.number or 0)
        if record is None or job.thread not in (None, record.thread):
            return "unasked"
        summary = api.summary(job.run, settings=self.settings)
        if job.number == max(records) and summary.unfinished:
            return "unfinished"
        return "finished" if job.number in summary.versions else "unasked"

    def records(self, run: str | None) -> dict[int, Request]:
        """A run's requests: none if it is gone, or cannot be read."""
        with suppress(InputError):
            return api.stored_requests(run, settings=self.settings) if run else {}
        return {}

    def _carry_out(self, job: Job, ask: Make | Resume | Change) -> api.Result:
        def show(cut: Cut) -> None:
            job.progress.cut = cut

        def remember(event: Event) -> None:
            if event.kind == "start" and event.text == "Analyzer":
                self._link(job, before)
                self.save(job)

        if isinstance(ask, Resume) or self.standing(job) == "unfinished":
            return self._resume(job, show)
        before = self.records(job.run)
        try:
            with listening(remember):
                if isinstance(ask, Make):
                    return self._make(job, ask, show)
                was = api.present(ask.run, settings=self.settings).video
                return change(ask, self._new_place(ask.run, was), self.settings, on_cut=show)
        except BaseException:
            # It may have been stored and stopped before any agent began, or been discarded.
            self._link(job, before)
            raise

    def _make(self, job: Job, ask: Make, show: Callable[[Cut], None]) -> api.Result:
        files: dict[str, Any] = {role: self.library.admit(f) for role, f in ask.files().items()}
        return api.make(
            output=self.store.trailer(job.id, files["film"]),
            music_range=time_range(ask.music_range) if ask.music_range else None,
            on_cut=show,
            settings=self.settings,
            **files,
            **ask.model_dump(include={"length_s", "title", "slate", "instruction", "draft"}),
        )

    def _resume(self, job: Job, show: Callable[[Cut], None]) -> api.Result:
        assert job.run
        records = api.stored_requests(job.run, settings=self.settings)
        output = self._new_place(job.run, Path(records[max(records)].output))
        # A run that was started with --review pauses once more.
        while True:
            result = api.resume(job.run, output, on_cut=show, settings=self.settings)
            if result.version:
                return result

    def _new_place(self, run: str, was: Path) -> Path | None:
        """Somewhere to deliver, if the run's own folder is gone."""
        if was.parent.is_dir():
            return None
        film = api.summary(run, settings=self.settings).film
        if not Path(film).is_file():
            # The folder is likely to come back with the film's disk.
            raise InputError(f"There is no file at {film}.")
        note(f"The folder {was.parent} is gone, so the trailer is now kept by the studio.")
        return self.store.trailer(run, film)

    def _link(self, job: Job, before: dict[int, Request] | None) -> None:
        """Note which stored request is the job's, if any. The run had `before` when it began."""
        if isinstance(job.ask, Make):
            job.run = self._run_made_by(job)
        records = self.records(job.run)
        last = max(records, default=0)
        number = min(records, default=0) if isinstance(job.ask, Make) else last
        record, known = records.get(number), {each.thread for each in (before or {}).values()}
        # An edited cut file becomes a version first, and resuming that would lose the request.
        if record and not record.by_hand and record.thread not in known:
            job.number, job.thread, job.parent = number, record.thread, record.parent
        else:
            job.number = job.thread = None

    def _run_made_by(self, job: Job) -> str | None:
        """It is known by the folder that it is delivered to, which has the job's id."""
        if (self.store.trailers / job.id).is_dir():
            for run in api.runs(settings=self.settings):
                first = self.records(run.run).get(1)
                if first and Path(first.output).parent.name == job.id:
                    return run.run
        return None

    def _report(self, job: Job, result: api.Result) -> None:
        assert result.version
        if not result.is_new:
            self._tell(result.run, words=job.words, answer=result.answer, notes=job.progress.notes)
        elif notes := [each for each in job.progress.notes if each not in result.version.notes]:
            self._tell(result.run, notes=notes)

    def _tell(self, run: str, **turn: Any) -> None:
        """Put in the chat what no version holds."""
        versions = api.summary(run, settings=self.settings).versions
        self.chats.add(run, Turn(after=max(versions), **turn))

    def _away(self, job: Job, message: str) -> Path | None:
        """A missing input that would explain the failure."""
        if isinstance(job.ask, Make):
            files = job.ask.files()
        elif records := self.records(job.run):
            files = records[max(records)].brief.places()
        else:
            return None
        for role, name in files.items():
            if (role in ("film", "music") or Path(name).name in message) and not Path(
                name
            ).exists():
                return Path(name)
        return None

    def _how_to_bring_back(self, path: Path) -> str:
        if path.is_relative_to(self.store.uploads.resolve()):
            return f"The upload {path.name} has been removed; upload it for a new trailer."
        return f"{path} cannot be found; connect its disk or put it back, then press Continue."
