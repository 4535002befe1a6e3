"""One assistant's connection: the run that is on its desk, and the rules for leaving that run."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from beat_trailer import api
from beat_trailer.agents.toolbox import pictures, texts
from beat_trailer.agents.toolbox.looking import Answer
from beat_trailer.api.sitting import Overtaken, Sitting
from beat_trailer.errors import InputError
from beat_trailer.mcp.places import Places
from beat_trailer.settings import Settings


class Session:
    def __init__(self, folders: Sequence[Path], settings: Settings) -> None:
        # The assistant is the model of the Parser and of the Aligner.
        self.settings = Settings(
            home=settings.home, device=settings.device, critic=settings.backend("critic")
        )
        self.places = Places.of(folders, settings)
        self.client = "an assistant"
        self.sitting: Sitting | None = None

    @property
    def opened(self) -> Sitting:
        if not self.sitting:
            raise InputError("No run is open; call make_trailer or open_run first.")
        return self.sitting

    def open(self, run: str) -> Sitting:
        """If this fails no run is open, so that no later call can fall on the wrong one."""
        last, self.sitting = self.sitting, None
        self.sitting = Sitting.open(run, self.settings, last)
        return self.sitting

    def destination(self, run: str) -> Path:
        present = api.present(run, settings=self.settings)
        return self.places.trailer(present.video, present.cut.film)

    def unrendered(self) -> str:
        """The desk's changes, in the form in which they could be made again."""
        operations = self.sitting.desk.operations if self.sitting else []
        arguments = (op.model_dump(exclude_defaults=True, exclude={"op"}) for op in operations)
        return "\n".join(
            f"{op.op} {json.dumps(each, ensure_ascii=False)}"
            for op, each in zip(operations, arguments, strict=True)
        )

    def leave(self, discard: bool) -> list[str]:
        """Refuse to leave changes that are not rendered, or say which are discarded."""
        if not (changes := self.unrendered()):
            return []
        if not discard:
            raise InputError(
                f"Run {self.opened.run} has changes that are not rendered. Call render first, or "
                f"pass discard to drop them:\n{changes}"
            )
        return [f"These changes to run {self.opened.run} were discarded:\n{changes}"]

    @contextmanager
    def unless_overtaken(self) -> Iterator[None]:
        """Says how to go on with a run that was changed from elsewhere."""
        try:
            yield
        except Overtaken as error:
            again = ", with discard, and make your changes again if they still apply"
            advice = f"Nothing was done. Call open_run{again * bool(self.unrendered())}."
            raise InputError(f"{error} {advice}") from error

    def showing(self, rows: Sequence[str]) -> Answer:
        """These rows, and then the cut that is on the desk, in words and in stills."""
        cut, material = self.opened.desk.cut, self.opened.desk.material
        text = "\n".join([*rows, "The cut is now:", texts.cut_text(cut, material)])
        return Answer(text, pictures.clip_sheets(cut, cut.clips, material))
