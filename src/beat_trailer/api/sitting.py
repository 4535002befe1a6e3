"""A run on the desk of a model outside BEAT, which changes it step by step and then renders it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from beat_trailer.agents.toolbox.calling import OPERATIONS, call_tool, tools_of
from beat_trailer.agents.toolbox.desk import Desk
from beat_trailer.agents.toolbox.looking import Answer
from beat_trailer.agents.toolbox.mandates import ForUser
from beat_trailer.api.conversation import job_record
from beat_trailer.api.delivery import check_destination, edited_cut
from beat_trailer.api.jobs import submit_job
from beat_trailer.api.result import Result
from beat_trailer.api.working import Home, working
from beat_trailer.errors import InputError
from beat_trailer.messages.operations import Operation
from beat_trailer.messages.run import ToolUse, TraceEvent, Version, Worked
from beat_trailer.progress import stage
from beat_trailer.settings import Settings
from beat_trailer.store.inputs import check_unchanged
from beat_trailer.store.names import Names
from beat_trailer.store.runs import Run
from beat_trailer.tools.editing.services import open_material

TOOLS = tools_of(OPERATIONS)


class Overtaken(InputError):
    """The run is no longer as it was when it came on the desk."""


@dataclass
class Sitting:
    """The work on one version. A render makes the next, which needs a sitting of its own."""

    run: str
    version: Version
    desk: Desk
    settings: Settings
    _calls: list[ToolUse] = field(default_factory=list)

    @classmethod
    def open(cls, run: str, settings: Settings, last: "Sitting | None" = None) -> "Sitting":
        """On the run's present version. What `last` has loaded is used again if it fits."""
        with working(settings) as home, stage("Opening the run"):
            version = (stored := home.runs.open(run)).version()
            brief, analysis = version.brief, version.analysis
            check_unchanged(brief, analysis, home.cache)
            if last and (last.version.brief, last.version.analysis) == (brief, analysis):
                material = last.desk.material
            else:
                names = Names(settings.names_dir).of(analysis.film_digest)
                material = open_material(brief, analysis, home.cache, names)
            cut = version.cut.model_copy(update={"ids_given": stored.ids_given()})
        return cls(stored.id, version, Desk(cut, material, ForUser(None)), settings)

    def call(
        self, name: str, arguments: Mapping[str, Any], granted: Operation | None = None
    ) -> Answer:
        """Carry out a call of one of `TOOLS`. One that fails or is cancelled changes nothing.

        Raises `NeedsConsent` for what only the user can allow, unless they have `granted` it. A
        grant holds for this one call.
        """
        desk, mandate, steps = self.desk, self.desk.mandate, list(self.desk.steps)
        assert isinstance(mandate, ForUser)
        mandate.granted, mandate.wanted = [granted] if granted else [], []
        try:
            with working(self.settings), stage(name):
                answer = call_tool(desk, TOOLS, name, arguments)
        except BaseException:
            desk.steps = steps
            raise
        result = answer.text + " (The user allowed it.)" * bool(granted)
        use = ToolUse(
            name=name,
            arguments=dict(arguments),
            result=result,
            refused=answer.refused,
            images=len(answer.images),
        )
        self._calls.append(use)
        if mandate.wanted:
            raise mandate.wanted[0]
        return answer

    def check_current(self) -> None:
        """Raises `Overtaken`."""
        with working(self.settings) as home:
            self._check_current(home, home.runs.open(self.run))

    def render(self, output: Path, request: str, by: str) -> Result:
        """Store the desk's cut as a new version, if it differs. Raises `Overtaken`.

        The Assembler finishes its new clips. The Critic reports on it, and replaces nothing.
        """
        desk, brief = self.desk, self.version.brief
        notes = dict.fromkeys(text for step in desk.steps for text in step.notes)
        events = [
            *(TraceEvent(kind="tool", node="parser", text=x.name, tool=x) for x in self._calls),
            *(TraceEvent(kind="note", node="parser", text=text) for text in notes),
        ]
        worked = Worked(by=by, operations=desk.operations, cut=desk.cut)
        with working(self.settings) as home, (stored := home.runs.open(self.run)).idle():
            self._check_current(home, stored)
            check_unchanged(brief, self.version.analysis, home.cache)
            check_destination(output, brief.files())
            fields = {"instruction": request, "worked": worked}
            record = job_record(stored, self.version.number, brief, str(output), fields)
            try:
                return submit_job(home, stored, record, None, None, events)
            finally:
                # The desk still has the work of a render that stopped, so nothing need be resumed.
                left = stored.unfinished()
                if left and not left.finished and left.job().thread == record.thread:
                    stored.discard(left)

    def _check_current(self, home: Home, run: Run) -> None:
        """A version that was made and undone meanwhile has used ids that the desk gives too."""
        if path := edited_cut(home, run):
            raise Overtaken(f"{path.name} has been edited by hand since the run was opened.")
        present = run.head().version
        if (present, run.ids_given()) != (self.version.number, self.desk.start.ids_given):
            raise Overtaken(
                f"Run {run.id} has been changed from elsewhere since version {self.version.number} "
                f"was opened, and is now at version {present}."
            )


def has_hand_edit(run: str, settings: Settings) -> bool:
    """Whether the run's cut file holds changes that no version has."""
    with working(settings) as home:
        return edited_cut(home, home.runs.open(run)) is not None
