"""The Aligner: it fills a cut's gaps with words and shots, and touches nothing else.

A model that can use tools writes a first cut's outline, lines and cards. Bar-DP fills it.
"""

from langchain_core.tools import BaseTool, tool

from beat_trailer.agents.context import RunContext
from beat_trailer.agents.filling import fill_or_hold
from beat_trailer.agents.tool_loop import Stopped, ToolLoop
from beat_trailer.agents.toolbox import pictures, texts
from beat_trailer.agents.toolbox.calling import POLISHING, tools_of
from beat_trailer.agents.toolbox.desk import Desk
from beat_trailer.agents.toolbox.mandates import ForBeat
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Message
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.run import Job
from beat_trailer.progress import note
from beat_trailer.prompts import render
from beat_trailer.tools.align import align
from beat_trailer.tools.delivery.cards.styles import STYLES
from beat_trailer.tools.editing.guard import usable_frames
from beat_trailer.tools.editing.length import suited_speech_s
from beat_trailer.tools.editing.material import Material

FULL_CONTEXT = 32768
SCENES_SHOWN, LINES_SHOWN, SHEETS_SHOWN = 90, 14000, 4
"""What fits that context, however long the film: scenes, characters of lines, and sheets."""


def align_tool(material: Material) -> BaseTool:
    """`align` on this film and track, as a LangChain tool."""

    @tool("align")
    def run(cut: Cut) -> Cut:
        """Fill the gaps of a trailer's cut with shots, by score fusion and Bar-DP."""
        return align(material, cut)

    return run


def complete(cut: Cut, job: Job, material: Material, context: RunContext) -> tuple[Cut, list[str]]:
    """The cut with no gaps left, and sentences on how it came about."""
    models = context.models
    told = job.cut or job.unrendered or any(isinstance(x, ops.SetOutline) for x in job.operations)
    if told or not (material.preset.telling and models.abilities("writer").tools):
        return fill_or_hold(cut, material)
    try:
        desk, said = _outlined(cut, job.instruction, material, context)
    except Stopped as stop:
        note(f"The writer's model was stopped, as {stop}, so BEAT wrote the outline itself.")
        return fill_or_hold(cut, material)
    return desk.cut, [
        f"{models.describe('writer')} wrote the outline, the lines and the cards.",
        said,
    ]


def _outlined(cut: Cut, request: str, material: Material, context: RunContext) -> tuple[Desk, str]:
    models, rules, facts = context.models, cut.rules, material.facts
    sees, room = models.abilities("writer").sight, models.context_tokens("writer") / FULL_CONTEXT
    lines = texts.usable_lines(material, rules) if rules.dialogue else []
    words = " ".join([request, *(line.text for line in lines)])
    most_lines = len(cut.lines) + cut.word_gaps.lines if cut.word_gaps.counted else None
    desk = Desk(cut, material, ForBeat(words=words, most_lines=most_lines), sees, measures=True)
    sheets = min(max(round(SHEETS_SHOWN * room), 1), models.max_images("writer") - 1 or 1) * sees
    stills = pictures.spread_stills(
        facts, usable_frames(material, rules), sheets * pictures.SHEET_TILES
    )
    task = render(
        "outline_task",
        request=request and texts.quoted(request),
        cut=texts.cut_text(cut, material),
        film=texts.film_text(material, rules, round(SCENES_SHOWN * room)),
        lines=texts.lines_text(material, rules, lines, round(LINES_SHOWN * room)),
        wanted=cut.word_gaps,
        speech_s=suited_speech_s(cut.length_s),
        story_s=cut.rate.seconds(cut.hit_frame),
        styles={name: style.suits for name, style in STYLES.items()},
        sees=sees,
    )
    kinds: list[type[Message]] = [
        ops.SetOutline,
        *POLISHING,
        *([ops.SetCardStyle] if cut.word_gaps.style else []),
    ]
    said = ToolLoop("writer", desk, tools_of(kinds, sees), context).run(
        render("outline", sees=sees), task, pictures.film_sheets(facts, stills)
    )
    if desk.cut.mostly_gaps:
        raise Stopped("it wrote no outline that could be used")
    return desk, said
