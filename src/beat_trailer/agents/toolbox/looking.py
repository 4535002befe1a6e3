"""The tools that are not operations. Each docstring is the tool's description.

None of them shows or quotes what the cut's rules hide.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from PIL import Image
from pydantic import Field
from rapidfuzz import fuzz, utils

from beat_trailer.agents.toolbox import pictures, texts
from beat_trailer.agents.toolbox.desk import Desk
from beat_trailer.aligner.arrays import runs
from beat_trailer.errors import InputError
from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.cut import Clip
from beat_trailer.messages.operations import Text, Time
from beat_trailer.tools.editing.guard import exclusions, permitted_frames, story_samples
from beat_trailer.tools.editing.items import find_as
from beat_trailer.tools.editing.planning.why_not import shot_number, why_not
from beat_trailer.tools.editing.terms import why_chosen

MOST_SCENES, MOST_LINES_CHARACTERS, MOST_FOUND = 120, 4000, 12
MOST_SHOTS_LISTED = 30
ALIKE = 75
"""From 0 to 100, how near a line must come to the words that were searched for."""


class Answer(NamedTuple):
    text: str
    images: Sequence[Image.Image] = ()
    refused: bool = False


class Tool(Message):
    def run(self, desk: Desk) -> Answer:
        """Raises `InputError` with what the model should be told."""
        raise NotImplementedError


class ReadCut(Tool):
    """The cut as it is now: its rules, its outline, and each item with its id and times."""

    def run(self, desk: Desk) -> Answer:
        return Answer(texts.cut_text(desk.cut, desk.material))


class ViewCut(Tool):
    """See the cut as it is now, a still a clip. With `ids`, see the start, middle and end of up to
    8 clips, larger."""

    ids: Annotated[list[str], Field(max_length=8)] = []

    def run(self, desk: Desk) -> Answer:
        clips = [find_as(desk.cut, id_, Clip) for id_ in self.ids] or desk.cut.clips
        sheets = pictures.clip_sheets(desk.cut, clips, desk.material, closely=bool(self.ids))
        return Answer(
            "Each still is under its clip's number and id." if sheets else "No clips.", sheets
        )


class ReadFilm(Tool):
    """The film's characters, and its scenes with their times."""

    def run(self, desk: Desk) -> Answer:
        return Answer(texts.film_text(desk.material, desk.cut.rules, MOST_SCENES))


class ViewFilm(Tool):
    """See up to 42 stills of a range of the film, each under its time. A wide range tells the
    story, and a narrow one finds an action to half a second. Black and dissolves are left out."""

    film: Span

    def run(self, desk: Desk) -> Answer:
        facts = desk.material.facts
        allowed = permitted_frames(desk.material, desk.cut.rules) & facts.lit
        allowed &= facts.flags([self.film])
        stills = pictures.spread_stills(facts, allowed, pictures.SHEET_TILES)
        if not len(stills):
            raise InputError("Nothing there may be shown: it is hidden, or black.")
        shots = [facts.span(first, end) for first, end in runs(allowed).tolist()]
        text = f"It has {len(shots)} shots."
        if len(shots) <= MOST_SHOTS_LISTED:
            text = "All that can be used of it, shot by shot: " + ", ".join(
                texts.times(x) + " (talking)" * bool(facts.speech[facts.frames(x)].mean() > 0.5)
                for x in shots
            )
        return Answer(text, pictures.film_sheets(facts, stills))


class SearchShots(Tool):
    """Find shots of the film by what can be seen in one still, in plain English: "a red door",
    "character 2", "scene 5". It knows things and places, but not events, so check what it finds."""

    description: Text

    def run(self, desk: Desk) -> Answer:
        material, cut, facts = desk.material, desk.cut, desk.material.facts
        samples, permitted = (
            story_samples(material, cut.rules),
            permitted_frames(material, cut.rules),
        )
        matches = (
            material.services.find_shots(samples, self.description) if len(samples.still) else []
        )
        found = [x.index for x in matches if permitted[samples.frame[x.index]]][:MOST_FOUND]
        excluded, rows = exclusions(material, cut.rules), []
        for index in found:
            frame, cell = int(samples.frame[index]), slice(samples.first[index], samples.end[index])
            moment = facts.span(frame, frame + 1)
            shot = facts.survey.facts.shots[samples.shot[index]]
            used = [c.id for c in cut.clips if facts.shot_at(c.source_frame) == samples.shot[index]]
            about = [
                f"{moment.start_s:.1f}",
                *texts.shot_facts(material, cut.rules, cell),
                f"{facts.rate.seconds(shot.clear_last_frame - shot.clear_first_frame):.1f} long",
                *["someone is speaking"] * bool(np.mean(facts.speech[cell]) > 0.5),
                *(f"in the cut as {id_}" for id_ in used),
                *{f"kept out ({x.reason})" for x in excluded if x.overlaps(moment)},
            ]
            rows.append(", ".join(about))
        if not rows:
            return Answer("No shot plainly shows that. Try other words, or view the film.")
        sheets = pictures.film_sheets(facts, samples.still[found]) if desk.sees else []
        return Answer("\n".join(["Film times, the likeliest first:", *rows]), sheets)


class SearchLines(Tool):
    """The film's lines that can be used: those with some `words`, those in
    a range of the `film`, or all. They were transcribed by machine, so a word may be wrong."""

    words: Text = ""
    film: Span | None = None

    def run(self, desk: Desk) -> Answer:
        lines = [
            line
            for line in texts.usable_lines(desk.material, desk.cut.rules)
            if (self.film is None or line.overlaps(self.film))
            and (
                not self.words
                or fuzz.partial_ratio(self.words, line.text, processor=utils.default_process)
                >= ALIKE
            )
        ]
        return Answer(texts.lines_text(desk.material, desk.cut.rules, lines, MOST_LINES_CHARACTERS))


class Why(Tool):
    """BEAT's own reason for choosing the clip `id`, or for passing over the shot at `film_s`."""

    id: str | None = None
    film_s: Time | None = None

    def run(self, desk: Desk) -> Answer:
        cut, material = desk.cut, desk.material
        if cut.mostly_gaps:
            raise InputError("No shot has been chosen yet.")
        if self.id:
            return Answer(why_chosen(cut, find_as(cut, self.id, Clip)))
        if self.film_s is None:
            raise InputError("Give an id or a film_s.")
        return Answer(why_not(material, cut, [shot_number(material, self.film_s)])[0].text)


class UndoSteps(Tool):
    """Take back your own last changes: `count` of them."""

    count: Annotated[int, Field(ge=1)] = 1

    def run(self, desk: Desk) -> Answer:
        if not (undone := [step.operation.op for step in desk.steps[-self.count :]]):
            raise InputError("You have changed nothing yet.")
        del desk.steps[-self.count :]
        return Answer(f"Taken back: {', '.join(undone)}.")


VIEWING: tuple[type[Tool], ...] = (ViewCut, ViewFilm)
"""Of no use to a model that cannot see."""
LOOKING: tuple[type[Tool], ...] = (
    ReadCut,
    ReadFilm,
    SearchShots,
    SearchLines,
    *VIEWING,
    Why,
    UndoSteps,
)
