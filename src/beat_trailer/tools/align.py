"""The align tool: a cut with gaps in, the same cut with none out. It is deterministic."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from beat_trailer.aligner.arrays import Flags, runs
from beat_trailer.aligner.bar_dp import NO_CANDIDATE, Problem, Solution, bar_dp
from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Clip, Cut, Score
from beat_trailer.progress import note
from beat_trailer.tools.editing.grid import shortest_clip
from beat_trailer.tools.editing.guard import story_end, story_samples, usable_frames
from beat_trailer.tools.editing.items import with_ids
from beat_trailer.tools.editing.length import SHORTEST_S
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.explain import Explainer
from beat_trailer.tools.editing.planning.phrasing import FEWEST_SLOTS, phrased, variety
from beat_trailer.tools.editing.planning.plan import Plan, make_plan
from beat_trailer.tools.editing.planning.problem import build_problem
from beat_trailer.tools.editing.planning.scoring import requested
from beat_trailer.tools.editing.planning.spans import in_phrase
from beat_trailer.tools.editing.planning.takes import make_takes
from beat_trailer.tools.editing.planning.traits import read_traits
from beat_trailer.tools.editing.planning.windows import Windows
from beat_trailer.tools.editing.presets import Preset

TAKE_S = 4.5
HELD_S = 2.0
TALKING = "The film has little footage without speech, so some clips show it muted."
ALIKE = "There is little footage to choose from, so shots that look alike were allowed."


@dataclass(frozen=True)
class _Attempt:
    """How strictly to search. Bans and the spoiler zone are never among what is given up."""

    usable: Flags
    take_frames: int
    allow_alike: bool = False
    notes: tuple[str, ...] = ()


def align(material: Material, cut: Cut) -> Cut:
    """Score every take against the music, fuse the scores (Eq. 10), and fill the gaps by Bar-DP.

    Nothing outside the gaps changes. Raises `InputError` if the film has too little to fill them.
    """
    if not cut.gaps:
        return cut
    plan, usable = make_plan(cut), usable_frames(material, cut.rules)
    if material.preset.phrasing:
        plan = phrased(plan, material.preset.phrasing)
    avoided = material.facts.flags([span for gap in cut.gaps for span in gap.avoid])
    found = _search(material, plan, usable & ~avoided)
    if not found and avoided.any() and (found := _search(material, plan, usable)):
        note("There is little other footage, so some that was taken out has come back.")
    if not found:
        raise InputError(_why_not(plan, usable))
    filled = with_ids(cut.model_copy(update={"clips": cut.clips + [clip for clip, _ in found]}))
    ids = {clip.at_frame: clip.id for clip in filled.clips}
    scores = cut.scores | {ids[clip.at_frame]: score for clip, score in found}
    return filled.model_copy(update={"gaps": [], "scores": scores})


def _search(material: Material, plan: Plan, usable: Flags) -> list[tuple[Clip, Score]]:
    facts, cut = material.facts, plan.cut
    samples = story_samples(material, cut.rules)
    if not len(samples.still):
        return []
    traits, asked = read_traits(material.services, samples), requested(material, plan, samples)
    appeal = traits.striking + asked[plan.open].mean(axis=0)
    held = [slot.frames for slot in plan.placed_slots if slot.frames >= cut.rate.frame(HELD_S)]
    for attempt in _attempts(material, plan, usable):
        takes = make_takes(
            facts, attempt.usable, attempt.take_frames, samples, appeal, cut.clips, held
        )
        if not takes.open.any():
            continue
        problem, terms = build_problem(
            material, plan, takes, samples, traits, asked, attempt.allow_alike
        )
        if solution := _solve(material.preset, plan, problem):
            for sentence in attempt.notes:
                note(sentence)
            told = material.preset.telling
            story = material.services.story(story_end(material, cut.rules)) if told else None
            windows, segments = Windows(facts, story), solution.segments
            explainer = Explainer(facts, plan, samples, takes, problem, terms, segments, windows)
            return [explainer.clip(each) for each in segments if plan.open[each.start]]
    return []


def _solve(preset: Preset, plan: Plan, problem: Problem) -> Solution | None:
    """The shots may bend the phrasing, but not a pace that the user asked for, nor so far that a
    first cut is a metronome."""
    cut, phrasing = plan.cut, preset.phrasing
    if not phrasing:
        return bar_dp(problem) if preset.elastic else bar_dp(problem, 1, 1)
    exact, stricter = in_phrase(plan, problem.span_bonus.shape[1]), preset.weights.stricter_phrase
    for weight in stricter[-1:] if cut.rules.paces else (0, *stricter):
        solution = bar_dp(replace(problem, span_bonus=problem.span_bonus + weight * exact))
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
    return solution


def _attempts(material: Material, plan: Plan, usable: Flags) -> Iterator[_Attempt]:
    """From the strictest search to the loosest."""
    rate, silent = plan.cut.rate, usable & ~material.facts.speech
    frames = np.array([step.frames for step in plan.steps])
    lengths = np.diff(runs(silent)).ravel()
    enough = lengths[lengths > 1.5 * rate.fps].sum() > 1.5 * frames[plan.open].sum()
    talking = () if (silent == usable).all() else (TALKING,)
    # Where footage is scarce, shorter takes waste less of it.
    clips = (frames / rate.fps / plan.wanted_s).sum()
    take_frames = int(np.clip(usable.sum() / clips / 2, rate.fps, TAKE_S * rate.fps))
    shortest = max(shortest_clip(rate), int(frames[plan.open].max()))
    take_frames = max(take_frames, shortest, *(g.frames for g in plan.cut.gaps if g.one_clip))

    strict = (
        _Attempt(silent, take_frames) if enough else _Attempt(usable, take_frames, notes=talking)
    )
    yield strict
    yield replace(strict, allow_alike=True, notes=(*strict.notes, ALIKE))
    for shorter in (max(take_frames // 2, shortest), shortest):
        yield _Attempt(silent, shorter, allow_alike=True, notes=(ALIKE,))
        yield _Attempt(usable, shorter, allow_alike=True, notes=(*talking, ALIKE))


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
