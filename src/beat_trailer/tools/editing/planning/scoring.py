"""What each take is worth at each step: by MuVA or the training-free scorer, then Eq. 10."""

import numpy as np

from beat_trailer.aligner.arrays import Floats, standardised
from beat_trailer.aligner.fusion import fusion_terms
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.guard import story_end
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.murk import clarity, time_to_read_s
from beat_trailer.tools.editing.planning.plan import Plan
from beat_trailer.tools.editing.planning.takes import Takes
from beat_trailer.tools.editing.planning.traits import Traits, mood_of

FIRST_IMAGE_S = 2.5
SCENE_SHARE = 0.02
ONE_SET_UP = 0.4
"""Shots this alike on either side of another are taken to be one camera set-up."""


def requested(material: Material, plan: Plan, samples: Samples) -> Floats:
    """What the rules on subjects and moods add to the score, steps by samples."""
    rules, weights, services = plan.cut.rules, material.preset.weights, material.services
    worth = np.zeros((len(plan.steps), len(samples.still)), np.float32)
    for subject in (each for each in rules.subjects if each.stance != "none"):
        weight = weights.more if subject.stance == "more" else -weights.less
        worth[plan.within(subject)] += weight * services.presence(samples, subject.phrase)
    for mood in rules.moods:
        worth[plan.within(mood)] += weights.mood * mood_of(services, samples, mood.word)
    return worth


def score_terms(
    material: Material, plan: Plan, takes: Takes, samples: Samples, traits: Traits, asked: Floats
) -> dict[str, Floats]:
    """Each term of the score by name. They broadcast to steps by takes."""
    facts, weights, own = material.facts, material.preset.weights, takes.sample
    survey, energy = facts.survey, np.array([step.energy for step in plan.steps])
    importance = traits.central + 0.5 * traits.face + 0.8 * traits.distinct
    dynamics = np.log(takes.mean(survey.motion / (survey.contrast + 10)) + 0.005)
    # The most violent movement is a whip pan or a blur, and no more exciting than action.
    dynamics = np.minimum(dynamics, np.quantile(dynamics, 0.8))
    terms = fusion_terms(
        _alignment(material, plan, samples, traits)[:, own],
        energy,
        dynamics,
        importance[own],
        weights.energy,
        weights.importance,
    )
    seen = takes.mean(facts.flags(plan.cut.rules.seen)) > 0
    terms["request"] = asked[:, own] - weights.other_variant * seen
    if weights.murky or weights.motionless:
        terms["picture"] = _picture_quality(material, takes, samples)
    if weights.unreadable:
        clear = takes.mean(clarity(survey))
        octaves = np.log2(time_to_read_s(clear) / plan.wanted_s[:, None]).clip(0)
        dim = -np.log2(clear.clip(0.1, 1))
        terms["murk"] = -weights.unreadable * (dim + octaves + (1.6 * octaves) ** 3)
    if any(weights.story.values()) and not plan.cut.outline:
        away = np.abs(story_position(material, plan, takes) - _progress(plan)[:, None])
        terms["story"] = -np.array([weights.story[act] for act in plan.acts])[:, None] * away
    if weights.talking:
        terms["talking"] = -weights.talking * takes.mean(facts.speech)
    return terms


def story_position(material: Material, plan: Plan, takes: Takes) -> Floats:
    return (takes.first + takes.end) / 2 / story_end(material, plan.cut.rules)


def take_similarity(
    takes: Takes, samples: Samples, traits: Traits, position: Floats | None, asked_for: Floats
) -> Floats:
    """By their features, and more within a shot. Given their `position` in the story, it is more
    within a scene too, so that a trailer with no outline draws on many. Otherwise it is more for a
    set-up that the film cuts back to.

    `asked_for` is from 0 to 1 for each take. Takes of a wanted subject are bound to look alike.
    """
    directions, shot = traits.directions[takes.sample], samples.shot[takes.sample]
    near = 0 if position is None else np.exp(-np.abs(position[:, None] - position) / SCENE_SHARE)
    looks = directions @ directions.T
    alike = looks + 0.25 * near + 0.15 * (shot[:, None] == shot)
    if position is None:
        alike += 0.35 * ((np.abs(shot[:, None] - shot) == 2) & (looks > ONE_SET_UP))
    return alike - 0.6 * np.outer(asked_for, asked_for)


def free_scores(plan: Plan, traits: Traits) -> Floats:
    """The training-free scorer, steps by samples: a place to open, people to set up, and action
    as the music rises."""
    acts, energy = np.array(plan.acts), np.array([step.energy for step in plan.steps])
    drive = 2 * (0.6 * energy + 0.4 * _progress(plan)) - 1
    at_s = np.array([plan.cut.rate.seconds(step.at_frame) for step in plan.steps])
    first_image = at_s < FIRST_IMAGE_S
    return (
        np.outer(1 + 0.5 * first_image + 1.0 * plan.last_image, traits.striking)
        + np.outer(np.where(acts == "title", -0.5, 0.2 + 0.8 * drive), traits.intense)
        + np.outer(0.6 * first_image + 0.4 * np.isin(acts, ["opening", "title"]), traits.wide)
        + np.outer(0.35 * (acts == "set-up"), traits.central + traits.face)
    )


def _progress(plan: Plan) -> Floats:
    return np.array([step.at_frame / plan.steps[-1].end_frame for step in plan.steps])


def _alignment(material: Material, plan: Plan, samples: Samples, traits: Traits) -> Floats:
    _, first_steps, bar_of_step = np.unique(
        [step.bar for step in plan.steps], return_index=True, return_inverse=True
    )
    played = [plan.steps[index].source_bar for index in first_steps]
    by_bar = material.services.alignment(samples, played)
    return free_scores(plan, traits) if by_bar is None else by_bar[bar_of_step]


def _picture_quality(material: Material, takes: Takes, samples: Samples) -> Floats:
    """Never above 0: a take loses for being dark, flat or soft for this film, or hardly moving."""
    survey, weights = material.facts.survey, material.preset.weights
    measures = (
        takes.mean(survey.luma),
        takes.mean(survey.contrast),
        survey.stills.sharpness[samples.still[takes.sample]],
    )
    faults = sum(np.minimum(standardised(np.log(each + 1e-3)) - 0.3, 0) for each in measures)
    motionless = takes.mean(survey.motion) < 0.05 * np.median(survey.motion)
    return weights.murky * faults - weights.motionless * motionless
