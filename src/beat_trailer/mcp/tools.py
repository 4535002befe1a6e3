"""The tools that a session needs around the agents' own. Each docstring is a description."""

import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field
from pydantic.alias_generators import to_snake

from beat_trailer import api
from beat_trailer.agents.toolbox.looking import Answer
from beat_trailer.agents.toolbox.texts import quoted
from beat_trailer.api.finding import has_words
from beat_trailer.api.sitting import has_hand_edit
from beat_trailer.errors import InputError
from beat_trailer.mcp.session import Session
from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.managing import RunDetails
from beat_trailer.messages.operations import Text
from beat_trailer.messages.render import DELIVERABLES, HANDLES_S, LoudnessPreset
from beat_trailer.messages.run import Version
from beat_trailer.prompts import render

MOST_MEDIA, MOST_RUNS, MOST_VERSIONS, MOST_FINDINGS = 200, 30, 20, 12
MOST_CHANGES_CHARACTERS = 200


def guide() -> str:
    return render("assistant", sees=True, unbounded=True)


class SessionTool(Message):
    def use(self, session: Session) -> Answer:
        """Raises `BeatError` with what the assistant should be told."""
        raise NotImplementedError


class ReadGuide(SessionTool):
    """How to make and direct a trailer with BEAT. Read it first, unless you have been given this
    server's instructions to their end, which is on taking the user's notes."""

    def use(self, session: Session) -> Answer:
        return Answer(guide())


class ListMedia(SessionTool):
    """The films, music, subtitles, logos and fonts in the user's folders: all, or those with these
    `words` in their paths."""

    words: Text = ""

    def use(self, session: Session) -> Answer:
        library = session.places.library
        media, cut_short = library.listing()
        found = [x for x in media if has_words(self.words, [x.name, x.kind])]
        rows = [f"{each.kind}: {quoted(str(each.path))}" for each in found]
        folders = ", ".join(quoted(str(each)) for each in library.folders)
        unseen = ["The folders are too large to list in full, but any file in them can be named."]
        return Answer(
            "\n".join([f"Folders: {folders}", *_at_most(rows, MOST_MEDIA), *unseen * cut_short])
        )


class ListRuns(SessionTool):
    """The trailers that were made from those folders, the latest first: all, or those with these
    `words` in their names, files or requests. A run is one trailer with its versions."""

    words: Text = ""

    def use(self, session: Session) -> Answer:
        runs = api.find_runs(self.words, settings=session.settings)
        rows = [_run_text(run) for run in runs if session.places.holds_run(run)]
        return Answer("\n".join(_at_most(rows, MOST_RUNS)))


class MakeTrailer(SessionTool):
    """Start a run: analyse the film and the music, render BEAT's own first cut, and open it. The
    first analysis of a film takes minutes, and is kept.

    Give the `title`, or it is taken from the file's name. `length_s` is by default what suits the
    film, `music_range` is the part of the track to use, and `slate` is a last line such as a
    release date, only if the user gave one. With `draft`, each version is rendered small and fast;
    exports are full size all the same. `discard` drops the open run's unrendered changes.
    """

    film: Text
    music: Text
    title: Text | None = None
    length_s: float | None = None
    slate: Text | None = None
    music_range: Span | None = None
    subtitles: Text | None = None
    logo: Text | None = None
    font: Text | None = None
    audio_track: int | None = None
    draft: bool = False
    discard: bool = False

    def use(self, session: Session) -> Answer:
        dropped, places, span = session.leave(self.discard), session.places, self.music_range
        film, music = places.medium(self.film, "film"), places.medium(self.music, "music")
        extras = self.model_dump(include={"subtitles", "logo", "font"}, exclude_none=True)
        files: dict[str, Any] = {kind: places.medium(name, kind) for kind, name in extras.items()}
        output = places.new_trailer(film)
        try:
            result = api.make(
                film,
                music,
                output,
                music_range=(span.start_s, span.end_s) if span else None,
                settings=session.settings,
                **self.model_dump(include={"title", "length_s", "slate", "audio_track", "draft"}),
                **files,
            )
        except InputError:
            _remove_if_empty(output.parent)
            raise
        session.open(result.run)
        return session.showing([*dropped, *_outcome(result)])


class OpenRun(SessionTool):
    """Put a run's present version on the desk, and list its versions. `discard` drops the open
    run's unrendered changes."""

    run: Text
    discard: bool = False

    def use(self, session: Session) -> Answer:
        rows, run, settings = session.leave(self.discard), self.run, session.settings
        if not session.places.holds_run(api.details(run, settings=settings)):
            raise InputError(
                f"Run {run} is made from files outside the folders that may be used; "
                f"{session.places.library.advice}."
            )
        if has_hand_edit(run, settings):
            edited = api.revise("", run, session.destination(run), settings=settings)
            if edited.is_new:
                rows += ["Its cut file was edited by hand, and is now stored.", *_outcome(edited)]
            elif edited.version:
                # Or the file would pass for a later edit. It is kept under another name.
                api.restore(edited.version.number, run, settings=settings)
        present = session.open(run).version
        versions = api.versions(run, settings=settings)[-MOST_VERSIONS:]
        video = api.present(run, settings=settings).video
        rows += [f"Run {run} is open at version {present.number}: {quoted(str(video))}"]
        return session.showing([*rows, *map(_version_text, versions)])


class Render(SessionTool):
    """Store the cut on the desk as the run's next version, and write its video. The answer says
    what changed and what the Critic measured. `request` is the user's note that this version
    answers, in their words, for the run's history."""

    request: Text = ""

    def use(self, session: Session) -> Answer:
        sitting = session.opened
        if not sitting.desk.steps:
            raise InputError(f"Nothing has changed since version {sitting.version.number}.")
        with session.unless_overtaken():
            output = session.destination(sitting.run)
            result = sitting.render(output, self.request, f"{session.client} over MCP")
        session.open(result.run)
        return Answer("\n".join(_outcome(result)))


class GoToVersion(SessionTool):
    """Make a stored version of the open run the present one, as to undo or redo. No version is
    lost. `discard` drops the unrendered changes."""

    number: Annotated[int, Field(ge=1)]
    discard: bool = False

    def use(self, session: Session) -> Answer:
        run, dropped = session.opened.run, session.leave(self.discard)
        with session.unless_overtaken():
            session.opened.check_current()
        result = api.restore(self.number, run, session.destination(run), settings=session.settings)
        session.open(run)
        return session.showing([*dropped, *_outcome(result)])


class Export(SessionTool):
    __doc__ = f"""Write files of the open run's present version, in a new folder inside `folder`.
    That is one of the user's folders or lies in one, and is by default in BEAT's store.

    `loudness` is web (-14 LUFS), ebu (-23) or us-tv (-24). With `lengths_s` the files are of
    cut-downs of those lengths. `captions` are burnt into videos, and a `draft` video is small and
    fast. A package's footage has `handles_s`. Timelines begin at `start_timecode`, such as
    01:00:00:00. The `formats` are:
    {"; ".join(f"{name} ({each.about})" for name, each in DELIVERABLES.items())}."""

    formats: Annotated[list[str], Field(min_length=1)]
    folder: Text | None = None
    loudness: LoudnessPreset | None = None
    lengths_s: Annotated[list[float], Field(max_length=8)] = []
    captions: bool = False
    draft: bool = False
    handles_s: float = HANDLES_S
    start_timecode: Text | None = None

    def use(self, session: Session) -> Answer:
        sitting, settings = session.opened, session.settings
        if changes := session.unrendered():
            raise InputError(
                "These changes are not rendered, and would be missing. Call render first, or take "
                f"them back with undo_steps:\n{changes}"
            )
        with session.unless_overtaken():
            sitting.check_current()
        run, number = sitting.run, sitting.version.number
        name = f"{api.present(run, settings=settings).video.stem}-v{number}"
        folder = session.places.new_folder(self.folder, run, name)
        options = self.model_dump(exclude={"formats", "folder"})
        try:
            files = api.export(
                self.formats, run, folder, version=number, settings=settings, **options
            )
        finally:
            _remove_if_empty(folder)
        rows = [quoted(str(file)) for file in files]
        return Answer("\n".join([f"Version {number} of run {run} was exported:", *rows]))


READING: tuple[type[SessionTool], ...] = (ReadGuide, ListMedia, ListRuns)
"""These do not need the desk, and so never wait for it."""
WORKING: tuple[type[SessionTool], ...] = (MakeTrailer, OpenRun, Render, GoToVersion, Export)
SESSION_TOOLS = {to_snake(kind.__name__): kind for kind in READING + WORKING}


def _outcome(result: api.Result) -> list[str]:
    assert result.version
    version = result.version
    findings = [
        f"The Critic finds, at {each.at_s:.1f}: {each.text}."
        for each in version.best.critique.findings
    ] or ["The Critic measures no fault."]
    return [
        f"Run {result.run}, version {version.number}: {quoted(str(result.video))}",
        *result.answer,
        *(_at_most(findings, MOST_FINDINGS) if result.is_new else []),
    ]


def _run_text(run: RunDetails) -> str:
    facts = [quoted(each) for each in (run.heading, Path(run.film).name, Path(run.music).name)]
    facts += [f"{run.length_s:.0f} s"] if run.length_s else []
    facts += [f"at version {run.present} of {len(run.versions)}" if run.present else "unfinished"]
    return f"{run.run}: {', '.join([*facts, *run.traits])}"


def _version_text(version: Version) -> str:
    origin = f"from version {version.parent}" if version.parent else "the first cut"
    asked = f", for {quoted(version.instruction)}" * bool(version.instruction)
    changes = textwrap.shorten(" ".join(version.changes), MOST_CHANGES_CHARACTERS)
    return f"Version {version.number}, {origin}{asked}. {changes}".strip()


def _at_most(rows: list[str], most: int) -> list[str]:
    return [*rows[:most], *[f"({len(rows) - most} more.)"] * (len(rows) > most)] or ["None found."]


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
