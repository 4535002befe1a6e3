"""The Critic: it measures the render, has a model watch it, and says what must change."""

from pathlib import Path

from beat_trailer.agents.context import RunContext
from beat_trailer.agents.reviewer import reviewed
from beat_trailer.agents.viewer import watch
from beat_trailer.messages.critique import Critique, Finding, Measurement
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.models import Viewing
from beat_trailer.messages.operations import Remove
from beat_trailer.messages.render import Loudness
from beat_trailer.messages.run import Job
from beat_trailer.tools.analysis.encoders import embeddings_for
from beat_trailer.tools.editing.checks import Fault, Verdict
from beat_trailer.tools.editing.checks.craft import check_sound, check_timing, check_words
from beat_trailer.tools.editing.checks.fidelity import check_fidelity
from beat_trailer.tools.editing.checks.frames import watch_clips
from beat_trailer.tools.editing.checks.payoffs import check_payoffs
from beat_trailer.tools.editing.checks.picture import check_picture
from beat_trailer.tools.editing.checks.rendered import reading
from beat_trailer.tools.editing.checks.sound import check_shape
from beat_trailer.tools.editing.checks.story import check_story, mendable
from beat_trailer.tools.editing.grid import step_at
from beat_trailer.tools.editing.material import Material

OPINION = "the viewer's opinion"
NOT_NEEDED = "No model looked at this cut: it has no new clip to judge, or no round can follow."


def criticise(
    material: Material,
    job: Job,
    cut: Cut,
    earlier: Cut | None,
    loudness: Loudness,
    video: Path,
    context: RunContext,
    is_heeded: bool,
) -> Critique:
    """A clip of `earlier` is replaced only if it is forbidden, and the user's own never is.

    A model that sees and can use tools answers with operations, if another round `is_heeded` and
    there is a new clip, and the story's faults are then its to judge. One that only sees rates the
    render, as any does in the paper's preset.
    """
    brief, able = job.brief, context.models.abilities("critic")
    edits = able.tools and able.sight and bool(material.preset.telling)
    old = {clip.id for clip in earlier.clips} if earlier else set()
    kept = [clip.id in old for clip in cut.clips]
    own = (clip.reason == "chosen" and not clip.locked and clip.id not in old for clip in cut.clips)
    free = {index for index, is_own in enumerate(own) if is_own}
    embeddings = embeddings_for(brief, context.cache)
    with reading(video) as render:
        seen = watch_clips(cut, render, context.cache)
        fidelity = check_fidelity(material.facts.survey, cut, render, brief.render, context.cache)
    measured = [
        *check_picture(material, embeddings, cut, seen, kept),
        fidelity,
        *check_timing(material, cut),
        *mendable(material, cut, list(check_story(material, cut)), set() if edits else free),
        *check_words(material, cut),
        check_payoffs(material, cut),
        *check_sound(cut, loudness, cut.loudness),
        *check_shape(cut, loudness),
    ]
    viewing = Viewing(how=NOT_NEEDED) if edits else watch(video, cut, context.models)
    complaints = [
        Fault(cut.clips[each.clip].at_frame, each.reason, each.clip) for each in viewing.complaints
    ]
    findings = [
        _finding(cut, verdict, fault, kept)
        for verdict in [*measured, Verdict(OPINION, "", complaints)]
        for fault in verdict.faults
    ]
    critique = Critique(
        measurements=[
            Measurement(rule=v.rule, holds=not v.faults, figure=v.figure) for v in measured
        ],
        findings=sorted(findings, key=lambda finding: finding.at_s),
        viewing=viewing.how,
        ratings=viewing.ratings.model_dump() if viewing.ratings else {},
    )
    if not (edits and is_heeded and free):
        return critique
    seen_items = frozenset(item.id for item in earlier.items()) if earlier else frozenset()
    return reviewed(critique, cut, seen_items, job.instruction, material, context)


def _finding(cut: Cut, verdict: Verdict, fault: Fault, kept: list[bool]) -> Finding:
    finding = Finding(
        rule=verdict.rule,
        forbidden=verdict.forbids,
        at_s=cut.rate.seconds(fault.at_frame),
        bar=step_at(cut, fault.at_frame).bar,
        text=fault.text,
    )
    if fault.clip is None or (kept[fault.clip] and not verdict.forbids):
        return finding
    if (clip := cut.clips[fault.clip]).locked or clip.reason == "request":
        return finding
    fix = Remove(id=clip.id, because=fault.text)
    return finding.model_copy(update={"source": clip.source(cut.rate), "fix": fix})
