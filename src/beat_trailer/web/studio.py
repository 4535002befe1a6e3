"""What the server holds, and each job as calls to the API."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from beat_trailer import api
from beat_trailer.api.browsing import Search
from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Operation, SetLength, SetTitle
from beat_trailer.messages.render import DELIVERABLES
from beat_trailer.messages.run import RunSummary, Version
from beat_trailer.progress import Event, listening, note
from beat_trailer.settings import Settings
from beat_trailer.store.files import replacing
from beat_trailer.web.asks import Ask, Change, Export, Make, Resume
from beat_trailer.web.chat import Chats, Turn
from beat_trailer.web.film_cache import FilmCache
from beat_trailer.web.job import Job
from beat_trailer.web.jobs import Jobs
from beat_trailer.web.library import Library
from beat_trailer.web.release_one import upgraded
from beat_trailer.web.wording import in_words


class Studio:
    def __init__(self, folders: Sequence[Path], settings: Settings) -> None:
        for folder in folders:
            if not folder.is_dir():
                raise InputError(f"{folder} is not a folder; give the folders that hold the media.")
        self.settings, self.home = settings, settings.runs_dir.with_name("studio")
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"{self.home} cannot be made ({error.strerror}); set BEAT_HOME to another place."
            ) from error
        self.library = Library([folder.resolve() for folder in folders], self.home / "uploads")
        self.jobs = Jobs(self.home / "jobs", self._work, partial(upgraded, cut_of=self._cut))
        self.chats = Chats(self.home / "chats")
        self.film_cache = FilmCache(lambda run: api.footage(run, settings=settings))

    def version(self, run: str, number: int) -> Version:
        version = api.trace(run, number, settings=self.settings).version
        assert version
        return version

    def summary(self, run: str) -> RunSummary:
        return api.summary(run, settings=self.settings)

    def turns(self, run: str) -> list[Turn]:
        versions = api.versions(run, settings=self.settings)
        return self.chats.turns(run, versions, api.stored_jobs(run, settings=self.settings))

    def search(self, run: str, number: int, text: str) -> Search:
        footage, version = self.film_cache.footage(run), self.version(run, number)
        if text.strip():
            self.jobs.ready.wait()
        found = footage.search(text, version)
        if not found.whole_story:
            self.jobs.when_idle(run, lambda: footage.look_at_spoilers(version))
        return found

    def submit(self, ask: Ask) -> Job:
        """What can be refused at once is, so that it does not wait in the queue to be."""
        if isinstance(ask, Make):
            files = self._files(ask)
            words = in_words(ask.instruction, _options(ask), None)
            job = Job(ask=ask, words=f"{files['film'].name} + {files['music'].name}\n{words}")
        elif isinstance(ask, Resume):
            summary = self.summary(ask.run)
            names = f"{Path(summary.film).name} + {Path(summary.music).name}"
            job = Job(ask=ask, run=ask.run, words="Continue" if summary.present else names)
        else:
            cut = self._cut(ask.run, ask.version)
            if not isinstance(ask, Export):
                words = in_words(*ask.request(cut), cut)
            elif ask.format in DELIVERABLES:
                words = f"Export version {ask.version}: {DELIVERABLES[ask.format].about}"
            else:
                raise InputError(f"There is no such export; choose from {', '.join(DELIVERABLES)}.")
            job = Job(ask=ask, run=ask.run, words=words)
        self.jobs.add(job)
        return job

    def _work(self, job: Job) -> None:
        if isinstance(job.ask, Export):
            job.file = self._export(job.ask)
            return
        try:
            result = self._carry_out(job, job.ask)
        except InputError as error:
            if isinstance(job.ask, Change):
                self._tell(job.ask.run, words=job.words, answer=[str(error)], refused=True)
            raise
        assert result.version
        if not result.is_new:
            self._tell(result.run, words=job.words, answer=result.answer, notes=job.progress.notes)
        elif notes := [each for each in job.progress.notes if each not in result.version.notes]:
            self._tell(result.run, notes=notes)

    def _tell(self, run: str, **turn: Any) -> None:
        """Put in the chat what no version holds."""
        self.chats.add(run, Turn(after=max(self.summary(run).versions), **turn))

    def _carry_out(self, job: Job, ask: Make | Resume | Change) -> api.Result:
        def show(cut: Cut) -> None:
            job.progress.cut = cut

        def remember(event: Event) -> None:
            if event.kind == "start" and event.text == "Analyzer":
                self._remember_number(job)

        options: dict[str, Any] = {"on_cut": show, "settings": self.settings}
        if isinstance(ask, Resume) or self._left_unfinished(job):
            # A run that was started with --review pauses once more.
            while (result := api.resume(job.run, **options)).version is None:
                pass
            return result
        with listening(remember):
            if isinstance(ask, Make):
                return self._make(job, ask, options)
            return self._change(ask, options)

    def _make(self, job: Job, ask: Make, options: dict[str, Any]) -> api.Result:
        files = self._files(ask)
        return api.make(
            files["film"],
            files["music"],
            self._place(job.id, files["film"]),
            subtitles=files.get("subtitles"),
            **ask.model_dump(include={"length_s", "title", "instruction", "draft"}),
            **options,
        )

    def _change(self, ask: Change, options: dict[str, Any]) -> api.Result:
        run, output, version = ask.run, None, ask.version if ask.branch else None
        now = api.present(run, settings=self.settings)
        instruction, operations = ask.request(self._cut(run, version) if version else now.cut)
        if not now.video.parent.is_dir():
            output = self._place(run, Path(self.summary(run).film))
            note(f"The folder {now.video.parent} is gone, so the trailer is now at {output}.")
        return api.revise(
            instruction, run, output, operations=operations, version=version, **options
        )

    def _cut(self, run: str, number: int) -> Cut:
        return self.version(run, number).cut

    def _export(self, ask: Export) -> Path:
        folder = self.home / "exports" / ask.run / str(ask.version)
        folder.mkdir(parents=True, exist_ok=True)
        files = api.export(
            [ask.format],
            ask.run,
            folder,
            version=ask.version,
            loudness=self.version(ask.run, ask.version).brief.render.loudness,
            settings=self.settings,
        )
        if ask.format != "stems":
            return files[0]
        bundle = files[0].with_suffix(".stems.zip")
        with replacing(bundle) as unfinished, ZipFile(unfinished, "w") as archive:
            for file in files:
                archive.write(file, file.name)
        return bundle

    def _files(self, ask: Make) -> dict[str, Path]:
        names = ask.model_dump(include={"film", "music", "subtitles"}, exclude_none=True)
        return {role: self.library.admit(name) for role, name in names.items()}

    def _place(self, name: str, film: Path) -> Path:
        folder = self.home / "trailers" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{film.stem[:50]}-trailer.mp4"

    def _remember_number(self, job: Job) -> None:
        """Called when the first agent starts, by when the API has stored the job's request."""
        if isinstance(job.ask, Make):
            runs = (each.run for each in api.runs(settings=self.settings))
            job.run = next(
                run
                for run in runs
                if job.id in api.stored_jobs(run, settings=self.settings)[1].output
            )
        stored = api.stored_jobs(job.run, settings=self.settings)
        last = max(stored)
        # An edited cut file becomes a version first, and resuming that would lose the request.
        job.number = None if stored[last].job.edited else last
        self.jobs.save(job)

    def _left_unfinished(self, job: Job) -> bool:
        """Only a run's last request can be resumed. One that was overtaken is asked for anew."""
        if job.run is None or job.number is None:
            return False
        last = max(api.stored_jobs(job.run, settings=self.settings))
        return last == job.number and self.summary(job.run).unfinished


def _options(ask: Make) -> list[Operation]:
    given = [
        None if ask.length_s is None else SetLength(seconds=ask.length_s),
        None if ask.title is None else SetTitle(text=ask.title),
    ]
    return [op for op in given if op]
