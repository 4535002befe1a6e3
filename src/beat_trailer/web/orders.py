"""Taking what the page asks for into the queue, once each, and keeping the queue true."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock

from beat_trailer import api
from beat_trailer.api.library import Library
from beat_trailer.api.managing import give_up
from beat_trailer.errors import BeatError, InputError
from beat_trailer.messages.managing import Removal
from beat_trailer.messages.operations import Operation, SetLength, SetTitle
from beat_trailer.settings import Settings
from beat_trailer.store.runs import Run
from beat_trailer.tools.times import time_range
from beat_trailer.web.asks import Ask, Change, Export, Make, Resume
from beat_trailer.web.changing import change_words, cut_of
from beat_trailer.web.chat import Chats
from beat_trailer.web.exports import export_words
from beat_trailer.web.job import Job
from beat_trailer.web.jobs import Jobs
from beat_trailer.web.release_one import upgraded
from beat_trailer.web.wording import in_words
from beat_trailer.web.work import Work


class Orders:
    def __init__(self, settings: Settings, library: Library, chats: Chats) -> None:
        self.settings, self.library, self._deciding = settings, library, Lock()
        self.work = Work(settings, library, chats, lambda job: self.jobs.save(job))
        cuts = partial(cut_of, settings=settings)
        self.jobs: Jobs = Jobs(self.work.store.jobs, self.work.do, partial(upgraded, cut_of=cuts))

    def submit(self, ask: Ask) -> Job:
        """What can be refused at once is, so that it does not wait in the queue to be.

        Asking again for a trailer or an export that is not done continues that job.
        """
        with self._deciding:
            for job in [] if isinstance(ask, Change) else self.jobs.all():
                if job.ask == ask and (job.active or job.can_continue):
                    self.jobs.carry_on(job)
                    return job
            self.jobs.add(job := self._job(ask))
            return job

    def dismiss(self, job: Job) -> None:
        """Its unfinished request goes with it, so that nothing comes back in its place."""
        with self._deciding:
            if job.active:
                return
            if not isinstance(job.ask, Resume) and self.work.standing(job) == "unfinished":
                assert job.run and job.number
                give_up(job.run, job.number, settings=self.settings)
            self.jobs.dismiss(job)
            with suppress(OSError):
                (self.work.store.trailers / job.id).rmdir()

    def settle(self) -> None:
        """Drop the stopped jobs that the command line has finished, or whose run it removed."""
        with self._deciding:
            for job in self.jobs.all():
                with suppress(BeatError):
                    if job.can_continue and self._is_moot(job):
                        self.jobs.dismiss(job)

    def removal(self, run: str) -> Removal:
        self._refuse_if_queued(run)
        return api.removal(run, settings=self.settings)

    def remove(self, run: str) -> Removal:
        with self._deciding:
            self._refuse_if_queued(run)
            removal = api.remove(run, settings=self.settings)
            for job in self.jobs.all():
                if job.run == run:
                    self.jobs.dismiss(job)
            return removal

    def remove_upload(self, key: str, even_if_needed: bool) -> None:
        with self._deciding:
            if any(self._uses(job, key) for job in self.jobs.all() if job.active):
                raise InputError("A job in the queue uses that upload; cancel the job first.")
            if any(
                self._uses(job, key)
                for job in self.jobs.all()
                if job.ask.kind == "make" and job.can_continue
            ):
                raise InputError("A stopped job needs that upload; dismiss the job first.")
            api.remove_upload(key, even_if_needed=even_if_needed, settings=self.settings)

    def _job(self, ask: Ask) -> Job:
        if isinstance(ask, Make):
            film, music = self.library.admit(ask.film), self.library.admit(ask.music)
            for name in ask.files().values():
                self.library.admit(name)
            if ask.music_range:
                time_range(ask.music_range)
            return Job(ask=ask, words=_make_words(film, music, ask.instruction, _options(ask)))
        if isinstance(ask, Resume):
            number = max(api.stored_requests(ask.run, settings=self.settings))
            last = api.stored_job(ask.run, number, settings=self.settings)
            asked = last.job
            if asked.cut:
                words = in_words(asked.instruction or last.asked, asked.operations, asked.cut)
            else:
                film, music = Path(asked.brief.film), Path(asked.brief.music)
                words = _make_words(film, music, asked.instruction, asked.operations)
            return Job(ask=ask, run=ask.run, words=words or "Continue", number=number)
        if isinstance(ask, Export):
            cut_of(ask.run, ask.version, self.settings)
            return Job(ask=ask, run=ask.run, words=export_words(ask))
        words = change_words(ask, self.settings)
        if ask.newest is None:
            newest = max(api.summary(ask.run, settings=self.settings).versions)
            ask = ask.model_copy(update={"newest": newest})
        return Job(ask=ask, run=ask.run, words=words)

    def _is_moot(self, job: Job) -> bool:
        if job.run is None:
            return False
        is_gone = not Run(self.settings.runs_dir / job.run).folders()
        return is_gone or self.work.standing(job) == "finished"

    def _refuse_if_queued(self, run: str) -> None:
        if any(job.active and job.run == run for job in self.jobs.all()):
            raise InputError("That trailer is being worked on; cancel its jobs, or let them end.")

    def _uses(self, job: Job, key: str) -> bool:
        if isinstance(job.ask, Make):
            files = list(job.ask.files().values())
        else:
            records = self.work.records(job.run)
            files = records[max(records)].brief.files() if records else []
        folder = (self.library.uploads / key).resolve()
        return any(Path(file).resolve().parent == folder for file in files)


def _make_words(film: Path, music: Path, instruction: str, operations: list[Operation]) -> str:
    return f"{film.name} + {music.name}\n{in_words(instruction, operations, None)}"


def _options(ask: Make) -> list[Operation]:
    given = [
        None if ask.length_s is None else SetLength(seconds=ask.length_s),
        None if ask.title is None else SetTitle(text=ask.title),
    ]
    return [op for op in given if op]
