"""A cut that a model is working on, and the steps by which it got there."""

from dataclasses import dataclass, field
from typing import NamedTuple

from beat_trailer.agents.filling import fill_or_hold
from beat_trailer.agents.toolbox.mandates import Mandate
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Operation, SetOutline
from beat_trailer.progress import Event, listening, muted, note
from beat_trailer.tools.editing.material import Material


class Step(NamedTuple):
    operation: Operation
    cut: Cut
    """What it led to, with its gaps filled."""
    notes: list[str]


@dataclass
class Desk:
    """Nothing here is stored or rendered. The same operations always lead to the same cut."""

    start: Cut
    material: Material
    mandate: Mandate
    sees: bool = True
    """Whether the model is shown pictures."""
    measures: bool = False
    """Whether it is told of the faults that a change brings. One that takes a note is not."""
    steps: list[Step] = field(default_factory=list)

    @property
    def cut(self) -> Cut:
        return self.steps[-1].cut if self.steps else self.start

    @property
    def operations(self) -> list[Operation]:
        return [step.operation for step in self.steps]

    def do(self, operation: Operation) -> Step:
        """Apply it and fill its gaps, so that the model sees the outcome. A cut that is yet to be
        made stays so until it is given an outline. A refusal raises `InputError`."""
        notes: list[str] = []

        def keep(event: Event) -> None:
            if event.kind == "note":
                notes.append(event.text)

        with muted(), listening(keep):
            cut = self.mandate.carry_out(self.cut, operation, self.material)
            waits = cut.waits
            if waits and (isinstance(operation, SetOutline) or not self.cut.mostly_gaps):
                cut, _ = fill_or_hold(cut, self.material)
        self.steps.append(Step(operation, cut, notes))
        return self.steps[-1]

    def tell_notes(self) -> None:
        """Pass on to the user the notes of the steps that were kept."""
        for text in dict.fromkeys(text for step in self.steps for text in step.notes):
            note(text)
