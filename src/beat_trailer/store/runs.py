"""Runs on disk. Nothing finished is ever rewritten, or removed but with its whole run.

RUN/.name.json              the name that the user gave it
RUN/head.json               the present version, and where it was delivered
RUN/attention.json          what was last spoken of, if that made no version
RUN/checkpoints.sqlite      the graph's state after each node of an unfinished request
RUN/N/order.json            the request, written before any work
RUN/N/trace.jsonl           what happened, as it happened
RUN/N/round-R.mp4           each round's render, until the best becomes trailer.mp4
RUN/N/version.json          written last: the version is finished once it exists
"""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Message
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.conversation import Memory
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.run import Attention, Head, JobRecord, RunSummary, TraceEvent, Version
from beat_trailer.store import release_one
from beat_trailer.store.cut_file import files_named
from beat_trailer.store.files import identity, write_text, writing

Stored = TypeVar("Stored", bound=Message)
OWN_FILE = re.compile(
    r"(head|attention|\.name)\.json|checkpoints\.sqlite(-\w+)?|([0-9]+/)?\..*\.part\.\w+"
    r"|[0-9]+/((order|order\.1|version)\.json|trace\.jsonl|delivered|(trailer|round-[0-9]+)\.mp4)"
)
"""The path, from a run's folder, of each file that is stored there but the lock."""


class Request(NamedTuple):
    """A stored job without its cuts, which are most of the time that it takes to read."""

    brief: Brief
    words: str
    by_hand: bool
    """Whether it is an edited cut file."""
    parent: int | None
    output: str
    thread: str


@dataclass(frozen=True)
class VersionFolder:
    path: Path

    @property
    def number(self) -> int:
        return int(self.path.name)

    @property
    def finished(self) -> bool:
        return (self.path / "version.json").exists()

    @property
    def video(self) -> Path:
        return self.path / "trailer.mp4"

    def round_video(self, index: int) -> Path:
        return self.path / f"round-{index + 1}.mp4"

    @property
    def job_file(self) -> Path:
        return self.path / "order.json"

    def job(self) -> JobRecord:
        return _read(self.job_file, JobRecord, lambda order: release_one.job(order, self._cut_of))

    def request(self) -> Request:
        """A process reads it only once while the job's file is unchanged."""
        return _request(self, identity(self.job_file))

    def version(self) -> Version:
        return _read(self.path / "version.json", Version, release_one.version)

    def _cut_of(self, number: int) -> Cut:
        return VersionFolder(self.path.with_name(str(number))).version().cut

    def finish(self, version: Version) -> None:
        if not self.video.exists():
            self.round_video(version.delivered).replace(self.video)
        write_text(self.path / "version.json", version.model_dump_json())
        for leftover in [*self.path.glob("round-*.mp4"), *self.path.glob(".*.part.*")]:
            leftover.unlink()

    def record(self, event: TraceEvent) -> None:
        # The line break comes first, so that a line cut short by a kill spoils no other.
        with writing(path := self.path / "trace.jsonl"), path.open("a", encoding="utf-8") as file:
            file.write("\n" + event.model_dump_json())

    def events(self) -> list[TraceEvent]:
        events, path = [], self.path / "trace.jsonl"
        for line in path.read_bytes().splitlines() if path.exists() else []:
            with suppress(ValidationError):
                events.append(TraceEvent.model_validate_json(line))
        return events


@dataclass(frozen=True)
class Run:
    path: Path

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints.sqlite"

    def lock(self) -> FileLock:
        """Held while a version is made. A second request waits, and then builds on the first."""
        return FileLock(self.path / "lock")

    def folders(self) -> list[VersionFolder]:
        folders = (VersionFolder(order.parent) for order in self.path.glob("*/order.json"))
        return sorted(folders, key=lambda folder: folder.number)

    def folder(self, number: int | None = None) -> VersionFolder:
        """A finished version, by default the present one."""
        folder = VersionFolder(self.path / str(self.head().version if number is None else number))
        if not folder.finished:
            raise InputError(f"Run {self.id} has no finished version {number}.")
        return folder

    def version(self, number: int | None = None) -> Version:
        """A finished version, with its inputs where the last request found them."""
        version, latest = self.folder(number).version(), self.folders()[-1].request().brief
        places = latest.places()
        in_cut = {name: path for name, path in places.items() if name in Cut.model_fields}
        rounds = [
            each.model_copy(update={"cut": each.cut.model_copy(update=in_cut)})
            for each in version.rounds
        ]
        return version.model_copy(
            update={"brief": version.brief.model_copy(update=places), "rounds": rounds}
        )

    def inputs(self) -> list[Path]:
        """The real files that it is made from, by its last request that can be read."""
        for folder in reversed(self.folders()):
            with suppress(InputError):
                job = folder.job().job
                cuts = [cut for cut in (job.cut, job.edited) if cut]
                named = [path for cut in cuts for path in files_named(cut)]
                return [Path(path).resolve() for path in (*job.brief.files(), *named)]
        return []

    def ids_given(self) -> int:
        """The number in the last id that was given, in a version that was undone or not.

        Each version counts on from this, so the newest has the highest.
        """
        newest = next(folder for folder in reversed(self.folders()) if folder.finished)
        return newest.version().cut.ids_given

    def unfinished(self) -> VersionFolder | None:
        """The last request, unless it was both finished and delivered."""
        last = self.folders()[-1]
        return None if (last.path / "delivered").exists() else last

    def head(self) -> Head:
        if not (self.path / "head.json").exists():
            raise InputError(
                f"Run {self.id} is not finished; finish it with: beat resume {self.id}"
            )
        return _read(self.path / "head.json", Head)

    def summary(self) -> RunSummary:
        folders = self.folders()
        brief = folders[-1].request().brief
        return RunSummary(
            run=self.id,
            film=brief.film,
            music=brief.music,
            versions=[folder.number for folder in folders if folder.finished],
            present=self.head().version if (self.path / "head.json").exists() else None,
            unfinished=self.unfinished() is not None,
        )

    def move_head(self, folder: VersionFolder, output: Path) -> None:
        head = Head(version=folder.number, output=str(output))
        write_text(self.path / "head.json", head.model_dump_json())
        (folder.path / "delivered").touch()
        (self.path / "attention.json").unlink(missing_ok=True)

    def memory(self, version: Version) -> Memory:
        """What a request that builds on this version can refer to."""
        if (path := self.path / "attention.json").exists():
            attention = _read(path, Attention)
            if attention.version == version.number:
                return attention.memory
        return version.memory

    def remember(self, attention: Attention) -> None:
        write_text(self.path / "attention.json", attention.model_dump_json())

    def begin(self, record: JobRecord) -> VersionFolder:
        number = max((folder.number for folder in self.folders()), default=0) + 1
        folder = VersionFolder(self.path / str(number))
        folder.path.mkdir(parents=True, exist_ok=True)
        write_text(folder.job_file, record.model_dump_json())
        return folder

    def discard(self, folder: VersionFolder) -> None:
        """Forget a request that made no version, and the run too if it has no other."""
        shutil.rmtree(folder.path)
        if not self.folders():
            shutil.rmtree(self.path, ignore_errors=True)

    @contextmanager
    def idle(self) -> Iterator[None]:
        """Hold the lock without waiting for it. Raises `InputError` if the run is at work."""
        try:
            held = self.lock().acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"Run {self.id} is being worked on; wait for that to end, or stop it."
            ) from None
        with held:
            yield


@dataclass(frozen=True)
class Runs:
    root: Path

    def create(self) -> Run:
        path = self.root / f"{datetime.now():%Y%m%d-%H%M%S}-{os.urandom(2).hex()}"
        path.mkdir(parents=True, mode=0o700)
        return Run(path)

    def all(self) -> list[Run]:
        """The one that was last worked on comes first."""
        files = [*self.root.glob("*/*/order.json"), *self.root.glob("*/head.json")]
        files.sort(key=lambda file: file.stat().st_mtime_ns, reverse=True)
        names = dict.fromkeys(file.relative_to(self.root).parts[0] for file in files)
        return [Run(self.root / name) for name in names]

    def open(self, run_id: str | None = None) -> Run:
        if run_id is None:
            if runs := self.all():
                return runs[0]
            raise InputError("There is no run yet; start one with: beat make FILM MUSIC")
        if not re.fullmatch(r"[\w-]{1,64}", run_id) or not Run(self.root / run_id).folders():
            raise InputError(f"There is no run called {run_id}; list them with: beat runs")
        return Run(self.root / run_id)


@lru_cache(maxsize=4096)
def _request(folder: VersionFolder, _identity: str) -> Request:
    record = folder.job()
    job, words = record.job, record.job.instruction or record.asked
    return Request(job.brief, words, bool(job.edited), record.parent, record.output, record.thread)


def _read(
    path: Path, kind: type[Stored], from_format_one: Callable[[Any], Stored] | None = None
) -> Stored:
    try:
        fields = json.loads(path.read_bytes())
        if from_format_one and fields["format"] == 1:
            return from_format_one(fields)
        return kind.model_validate(fields)
    except ValidationError as error:
        newer = any(
            each["loc"] == ("format",) or each["type"] == "extra_forbidden"
            for each in error.errors()
        )
        cause = "was written by a newer BEAT; upgrade to open it" if newer else "is damaged"
        raise InputError(f"{path} {cause}.") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged.") from error
