"""A plan and its scored takes as a problem for Bar-DP."""

from dataclasses import replace

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.aligner.bar_dp import NO_CANDIDATE, Problem, Segment
from beat_trailer.aligner.demand import prices
from beat_trailer.aligner.fusion import fuse
from beat_trailer.aligner.joins import Joins
from beat_trailer.aligner.ledger import Objective, summed
from beat_trailer.aligner.rhythm import cut_bonus
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.guard import likely_showing, story_end
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.drama import read_drama
from beat_trailer.tools.editing.planning.plan import Plan
from beat_trailer.tools.editing.planning.scoring import (
    score_terms,
    story_position,
    take_similarity,
)
from beat_trailer.tools.editing.planning.spans import LONGEST_BARS, one_a_bar, span_terms
from beat_trailer.tools.editing.planning.takes import Takes
from beat_trailer.tools.editing.planning.telling import told
from beat_trailer.tools.editing.planning.traits import Traits
from beat_trailer.tools.editing.presets import Weights

SCORED_S = 2.0
"""A clip of this length earns its score once."""
ALIKE = (0.55, 0.8)
"""The range of the similarity at which two takes count as the same shot."""
ALIKE_IN_A_STORY = 0.74
"""An outline stays with its characters and comes back to places, so only near twins count."""
HISTORIES = 2
PAPER_ETA, PAPER_TOO_SIMILAR = 0.9, 0.8
INSIDE_BAR_COST = 5.0
"""A change-point bar can outlast every shot, and only then is it cut."""


def build_problem(
    material: Material,
    plan: Plan,
    takes: Takes,
    samples: Samples,
    traits: Traits,
    asked: Floats,
    allow_alike: bool,
) -> Objective:
    """The problem by the material's preset, with the terms that its scores are the sum of."""
    preset, allowed = material.preset, _allowed(material, plan, takes)
    terms = score_terms(material, plan, takes, samples, traits, asked)
    if preset.objective == "paper":
        features = samples.features[takes.sample]
        objective = _papers(material, plan, takes, terms, allowed, features @ features.T)
    else:
        position = story_position(material, plan, takes)
        asked_for = np.clip(asked.max(axis=0)[takes.sample] / preset.weights.more, 0, 1)
        spread_by = None if plan.cut.outline else position
        similarity = take_similarity(takes, samples, traits, spread_by, asked_for)
        joins = _joins(preset.weights, plan, similarity, position)
        if (telling := preset.telling) and plan.cut.outline:
            story = material.services.story(story_end(material, plan.cut.rules))
            drama = read_drama(material.services, samples, traits, story)
            wished = np.clip(asked[:, takes.sample] / preset.weights.more, 0, 1)
            more_terms, onward, strictness = told(material, plan, takes, samples, drama, wished)
            terms |= more_terms
            joins = replace(
                joins,
                order_weight=telling.order * onward * strictness,
                scene=drama.scene[takes.sample],
                stutter_weight=telling.stutter,
                scene_weight=telling.run,
                reversal_weight=telling.reversal * strictness,
            )
        too_similar = ALIKE_IN_A_STORY if plan.cut.outline else _too_similar(similarity)
        too_similar = np.inf if allow_alike else too_similar
        objective = _beats(material, plan, takes, terms, allowed, joins, too_similar)
    if allow_alike:
        objective = replace(objective, problem=replace(objective.problem, too_similar=np.inf))
    return objective if preset.elastic else objective.with_spans({"one a bar": one_a_bar(plan)})


def _allowed(material: Material, plan: Plan, takes: Takes) -> Flags:
    """Steps by takes. No mouth moves under a line, and no subject shows where it is ruled out."""
    facts, cut = material.facts, plan.cut
    allowed = np.tile(takes.open, (len(plan.steps), 1))
    spoken = plan.under(*(line.placed(cut.rate) for line in cut.lines))
    allowed[spoken] &= takes.mean(facts.speech) == 0
    for subject in cut.rules.subjects:
        if subject.stance == "none" and not subject.everywhere:
            showing = facts.flags(likely_showing(material, cut.rules, subject.phrase))
            allowed[plan.within(subject)] &= takes.mean(showing) == 0
    return allowed


def _joins(weights: Weights, plan: Plan, similarity: Floats, position: Floats) -> Joins:
    return Joins(
        similarity,
        smooth_weight=weights.jump,
        smooth_above=float(np.quantile(similarity, 0.1)),
        stutter_weight=weights.stutter,
        stutter_above=weights.stutter_above,
        story_position=position,
        order_weight=np.array([weights.order[act] for act in plan.acts]),
    )


def _beats(
    material: Material,
    plan: Plan,
    takes: Takes,
    terms: dict[str, Floats],
    allowed: Flags,
    joins: Joins,
    too_similar: float,
) -> Objective:
    weights, fps, edges = material.preset.weights, plan.cut.rate.fps, edges_of(plan.steps)
    similarity = joins.similarity
    rules_out = (similarity > too_similar) | np.eye(len(similarity), dtype=bool)

    # A short clip counts for less than a long one, but not by as much as its length.
    clip_weight = np.sqrt(plan.wanted_s / SCORED_S)[:, None]
    clip_share = np.diff(edges) / fps / plan.wanted_s
    capacity = (takes.end - takes.first).astype(float)
    worth = fuse(terms, allowed & (capacity > 0.8 * fps * plan.wanted_s[:, None])) * clip_weight
    price = (prices(worth, clip_share * plan.open) * rules_out).max(axis=1)
    # The last image is the one remembered, and the search reaches it last.
    if (last := plan.last_image & plan.open).any():
        ending = [(a, b) for a, b in (*plan.slots, *plan.other_slots) if last[a:b].all()]
        needed = min((edges[b] - edges[a] for a, b in ending), default=0)
        held = fuse(terms, allowed & (capacity >= needed)) if needed else worth
        saved = held[last][-1].argmax()
        kept_back = np.outer(~last, rules_out[saved])
        terms = terms | {"saved for last": -weights.saved_for_last * kept_back}
        price[saved] = 0

    spans = span_terms(plan, weights)
    problem = Problem(
        scores=fuse(terms, allowed),
        weights=clip_weight[:, 0] * clip_share,
        edges=np.array(edges, float),
        capacity=capacity,
        span_bonus=summed(spans),
        similarity=similarity,
        too_similar=too_similar,
        joining=joins,
        price=weights.demand * price,
        sameness_weight=weights.sameness,
        sameness_above=weights.sameness_above,
        histories=HISTORIES if plan.cut.outline else None,
        fixed=_fixed(plan, takes),
    )
    return Objective(problem, terms, spans)


def _papers(
    material: Material,
    plan: Plan,
    takes: Takes,
    terms: dict[str, Floats],
    allowed: Flags,
    similarity: Floats,
) -> Objective:
    """Eq. 6 to 9 with their constants: a step is a bar, and a shot may be slowed by a ninth."""
    edges, smooth_above = edges_of(plan.steps), float(np.quantile(similarity, 0.1))
    energy, inside_bar = np.array([(s.energy, s.stress != "downbeat") for s in plan.steps]).T
    spans = {
        "cutting": cut_bonus(energy, LONGEST_BARS),
        "beat": -INSIDE_BAR_COST * inside_bar[:, None],
    }
    problem = Problem(
        scores=fuse(terms, allowed),
        weights=np.diff(edges) / np.diff(edges).mean(),
        edges=np.array(edges, float),
        capacity=(takes.end - takes.first) / PAPER_ETA,
        span_bonus=summed(spans),
        similarity=similarity,
        too_similar=PAPER_TOO_SIMILAR,
        joining=Joins(similarity, material.preset.weights.jump, smooth_above),
        fixed=_fixed(plan, takes),
    )
    return Objective(problem, terms, spans)


def _fixed(plan: Plan, takes: Takes) -> list[Segment]:
    edges, clips = edges_of(plan.steps), enumerate(plan.cut.clips, int(takes.open.sum()))
    slots = [*clips, *((NO_CANDIDATE, black) for black in plan.black)]
    return [Segment(edges.index(s.at_frame), edges.index(s.end_frame), take) for take, s in slots]


def _too_similar(similarity: Floats) -> float:
    """Calibrated on the film, so that each pick rules out one or two other takes."""
    others = similarity[~np.eye(len(similarity), dtype=bool)]
    share = min(1.5 / len(similarity), 0.03)
    return float(np.clip(np.quantile(others, 1 - share) if len(others) else 1, *ALIKE))
