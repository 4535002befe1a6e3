"""The Critic's model: it looks at a cut, and answers with operations."""

from collections.abc import Sequence

from beat_trailer.agents.context import RunContext
from beat_trailer.agents.tool_loop import Stopped, ToolLoop
from beat_trailer.agents.toolbox import pictures, texts
from beat_trailer.agents.toolbox.calling import POLISHING, tools_of
from beat_trailer.agents.toolbox.desk import Desk
from beat_trailer.agents.toolbox.mandates import ForBeat
from beat_trailer.messages.critique import Critique, Finding
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Operation, Remove, Replace, Slip
from beat_trailer.progress import note
from beat_trailer.prompts import render
from beat_trailer.tools.editing.material import Material

MOST_FINDINGS_SHOWN, SCENES_SHOWN = 20, 40
IN_A_REVISION = (Replace, Slip, Remove)


def reviewed(
    critique: Critique,
    cut: Cut,
    kept: frozenset[str],
    request: str,
    material: Material,
    context: RunContext,
) -> Critique:
    """The measured critique, with the model's operations. They leave the items in `kept` alone."""
    desk = Desk(cut, material, _mandate(request, cut, kept), measures=True)
    task = render(
        "review_task",
        request=request and texts.quoted(request),
        cut=texts.cut_text(cut, material),
        film=texts.film_text(material, cut.rules, SCENES_SHOWN),
        findings=critique.findings[:MOST_FINDINGS_SHOWN],
        free=[clip.id for clip in cut.clips if clip.id not in kept] if kept else None,
    )
    loop = ToolLoop("critic", desk, tools_of(IN_A_REVISION if kept else POLISHING), context)
    try:
        said = loop.run(render("review"), task, pictures.clip_sheets(cut, cut.clips, material))
    except Stopped as stop:
        note(how := f"The critic's model was stopped, as {stop}, and was not followed.")
        return critique.model_copy(update={"viewing": how})

    def unless_mended(finding: Finding) -> Finding:
        """A fault that the model's changes may have mended waits to be measured again."""
        there = getattr(finding.fix, "id", None) in {clip.id for clip in desk.cut.clips}
        stands = there and (finding.forbidden or not desk.steps)
        return finding if stands else finding.model_copy(update={"fix": None})

    update = {
        "operations": desk.operations,
        "findings": list(map(unless_mended, critique.findings)),
        "viewing": f"{context.models.describe('critic')} looked at a still of each clip. {said}",
    }
    return critique.model_copy(update=update)


def with_edits(cut: Cut, operations: Sequence[Operation], request: str, material: Material) -> Cut:
    """The cut that the model arrived at with these operations."""
    desk = Desk(cut, material, _mandate(request, cut, frozenset()))
    for op in operations:
        desk.do(op)
    return desk.cut


def _mandate(request: str, cut: Cut, kept: frozenset[str]) -> ForBeat:
    return ForBeat(kept, " ".join([request, *(line.text for line in cut.lines)]))
