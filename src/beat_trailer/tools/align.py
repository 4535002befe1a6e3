"""The align tool: a cut with gaps in, the same cut with none out. It is deterministic."""

import numpy as np

from beat_trailer.aligner.arrays import Flags, runs
from beat_trailer.aligner.bar_dp import NO_CANDIDATE, Solution, bar_dp
from beat_trailer.aligner.ledger import Ledger, Objective
from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Clip, Cut, Score, Search
from beat_trailer.progress import note
from beat_trailer.tools.editing.guard import story_end, story_samples, usable_frames
from beat_trailer.tools.editing.items import with_ids
from beat_trailer.tools.editing.length import SHORTEST_S
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.attempts import Candidates, attempts, plan_for
from beat_trailer.tools.editing.planning.explain import Explainer, rounded
from beat_trailer.tools.editing.planning.phrasing import FEWEST_SLOTS, variety
from beat_trailer.tools.editing.planning.plan import Plan
from beat_trailer.tools.editing.planning.spans import in_phrase
from beat_trailer.tools.editing.planning.windows import Windows
from beat_trailer.tools.editing.presets import Preset


def align(material: Material, cut: Cut) -> Cut:
    """Score every take against the music, fuse the scores (Eq. 10), and fill the gaps by Bar-DP.

    Nothing outside the gaps changes. Raises `InputError` if the film has too little to fill them.
    """
    if not cut.gaps:
        return cut
    plan, usable = plan_for(material, cut), usable_frames(material, cut.rules)
    avoided = material.facts.flags([span for gap in cut.gaps for span in gap.avoid])
    filled = _search(material, plan, usable & ~avoided)
    if not filled and avoided.any() and (filled := _search(material, plan, usable)):
        note("There is little other footage, so some that was taken out has come back.")
    if not filled:
        raise InputError(_why_not(plan, usable))
    return filled


def _search(material: Material, plan: Plan, usable: Flags) -> Cut | None:
    facts, cut = material.facts, plan.cut
    if not len(story_samples(material, cut.rules).still):
        return None
    candidates = Candidates(material, plan)
    for number, attempt in enumerate(attempts(material, plan, usable)):
        takes = candidates.takes(attempt)
        if not takes.open.any():
            continue
        objective, solution = _solve(material.preset, plan, candidates.objective(takes, attempt))
        if solution:
            for sentence in attempt.notes:
                note(sentence)
            told = material.preset.telling
            story = material.services.story(story_end(material, cut.rules)) if told else None
            ledger, windows = Ledger(objective, solution.segments), Windows(facts, story)
            explainer = Explainer(facts, plan, candidates.samples, takes, ledger, windows)
            score, settled = rounded(solution.score), rounded(ledger.settled)
            search = Search(objective=score, settled=settled, clips=[], attempt=number)
            return _filled(cut, [explainer.clip(each) for each in ledger.chosen], search)
    return None


def _filled(cut: Cut, found: list[tuple[Clip, Score]], search: Search) -> Cut:
    filled = with_ids(cut.model_copy(update={"clips": cut.clips + [clip for clip, _ in found]}))
    ids = {clip.at_frame: clip.id for clip in filled.clips}
    scores = {ids[clip.at_frame]: score for clip, score in found}
    searches = [each for each in cut.searches if not filled.scores.keys().isdisjoint(each.clips)]
    searches.append(search.model_copy(update={"clips": list(scores)}))
    return filled.model_copy(
        update={"gaps": [], "scores": cut.scores | scores, "searches": searches}
    )


def _solve(preset: Preset, plan: Plan, objective: Objective) -> tuple[Objective, Solution | None]:
    """The objective that was searched last, and its solution.

    The shots may bend the phrasing, but not a pace that the user asked for, nor so far that a
    first cut is a metronome.
    """
    cut, phrasing, problem = plan.cut, preset.phrasing, objective.problem
    if not phrasing:
        return objective, bar_dp(problem) if preset.elastic else bar_dp(problem, 1, 1)
    exact, stricter = in_phrase(plan, problem.span_bonus.shape[1]), preset.weights.stricter_phrase
    for weight in stricter[-1:] if cut.rules.paces else (0, *stricter):
        in_slots = objective.spans.get("phrasing", 0) + weight * exact
        searched = objective.with_spans(objective.spans | {"phrasing": in_slots})
        solution = bar_dp(searched.problem)
        if not (solution and cut.mostly_gaps):
            break
        lengths_s = [
            cut.rate.seconds(problem.edges[end] - problem.edges[start])
            for start, end, take in solution.segments
            if take != NO_CANDIDATE
        ]
        if len(lengths_s) < FEWEST_SLOTS or not variety(lengths_s).shortfall(
            phrasing, phrasing.leeway
        ):
            break
    return searched, solution


def _why_not(plan: Plan, usable: Flags) -> str:
    cut, lengths = plan.cut, np.diff(runs(usable)).ravel()
    seconds, beat = cut.rate.seconds, max(step.frames for step in plan.steps)
    if lengths[lengths >= beat].sum() < cut.frames <= usable.sum():
        return (
            f"Too few of the film's shots last a beat of the music ({seconds(beat):.1f} s); "
            "give faster music, or double its tempo with --bpm."
        )
    rules = cut.rules
    ways = {
        "ask for a shorter one": round(cut.length_s) > SHORTEST_S,
        "keep less out": rules.keep_out or rules.only or rules.bans or rules.subjects,
        "lower the spoiler limit": rules.spoiler_share,
        "give a longer film": not cut.scores,
    }
    advice = ", or ".join(way for way, possible in ways.items() if possible) or "undo a change"
    return (
        f"Only {seconds(usable.sum()):.0f} s of the film may be shown, too little for "
        f"a {cut.length_s:.0f} s trailer; {advice}."
    )
