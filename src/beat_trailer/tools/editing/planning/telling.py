"""What the outline asks of the search: the terms that keep each clip to its part of the story."""

from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.cut import Cut, Line
from beat_trailer.messages.outline import Part
from beat_trailer.messages.story import CLEAR_FACE, Story
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.material import Facts, Material
from beat_trailer.tools.editing.naming import SURE, named
from beat_trailer.tools.editing.parts import placed_parts
from beat_trailer.tools.editing.planning.drama import Drama
from beat_trailer.tools.editing.planning.plan import Plan
from beat_trailer.tools.editing.planning.takes import Takes
from beat_trailer.tools.editing.presets import Telling

LEAD_WITHIN = 1 / 6
"""The share of the trailer within which the lead's face is seen."""
LEEWAY_CLIPS = 0.8
"""A take may come this many clips before or after its turn in a part, at no cost."""


class Told(NamedTuple):
    terms: dict[str, Floats]
    """By name. They broadcast to steps by takes."""
    onward: Flags
    """For each step, whether the outline goes on in film order there."""
    strictness: Floats
    """For each step, how much the film's order counts: 1 while the story is being told."""


def told(
    material: Material, plan: Plan, takes: Takes, samples: Samples, drama: Drama, wished: Floats
) -> Told:
    """The terms of a cut that has an outline.

    `wished` is steps by takes, and 1 for a subject that the user asked for. Such a take is welcome
    from any scene, as is what a card has just named.
    """
    cut, own, telling = plan.cut, takes.sample, material.preset.telling
    assert telling
    outline, role = (np.zeros((len(plan.steps), len(own))) for _ in range(2))
    middles, film_s = plan.slot_middles, (takes.first + takes.end) / 2 / cut.rate.fps
    aim_s, strictness = np.zeros(len(middles)), np.ones(len(middles))
    for part, frames in placed_parts(cut):
        if not (steps := (frames.start <= middles) & (middles < frames.stop)).any():
            continue
        strictness[steps] = telling.strictness.get(part.name, 1)
        shown = np.unique(middles[steps & ~plan.blank])
        if part.scenes:
            reached = _progress(plan, steps) * len(part.scenes)
            outline[steps] = -_astray(part, reached, len(shown), film_s, telling)
            outline[steps] -= telling.undone * (_past(cut, part, film_s) & ~_among(part, film_s))
            aim_s[steps] = [part.scenes[int(at)].start_s for at in reached]
        fit = np.tile(drama.fit(telling.roles[part.name]), (steps.sum(), 1))
        if part.name == "obstacle" and len(shown) > 1:
            fit[middles[steps] == shown[-1]] = drama.fit(telling.roles["reaction"])
        cast = telling.asked_cast if part.asked else telling.cast
        role[steps] = (fit + cast * drama.showing(part.characters))[:, own]

    face = drama.qualities["lead's face"][own]
    introduces = np.outer(_introduction(plan, drama.story), face * (face >= CLEAR_FACE))
    after_cards = _after_cards(material, plan, samples)[:, own]
    terms = {
        "outline": outline * (1 - telling.excused * np.maximum(wished, after_cards)),
        "role": role,
        "lead": telling.lead * introduces,
        "line": telling.line * _under_lines(material, plan, samples, drama, telling)[:, own],
        "card": telling.card * after_cards,
    }
    return Told(terms, np.diff(aim_s, prepend=0) >= 0, strictness)


def lead_seen_at(cut: Cut, story: Story) -> int | None:
    """The first frame of the trailer that clearly shows the lead's face."""
    seen = (
        clip.at_frame + max(each.first_frame - clip.source_frame, 0)
        for clip in cut.clips
        for each in story.appearances(clip.source_frames)
        if story.lead and each.character == story.lead.id and each.face >= CLEAR_FACE
    )
    return min(seen, default=None)


def _among(part: Part, film_s: Floats) -> Flags:
    return np.any([(x.start_s <= film_s) & (film_s <= x.end_s) for x in part.scenes], axis=0)


def _past(cut: Cut, part: Part, film_s: Floats) -> Flags:
    """For a part after the obstacle, the takes from the wish up to the obstacle's end."""
    earlier = {each.name: each for each, _ in placed_parts(cut) if each.start < part.start}
    scenes = [x for name in ("want", "obstacle") if name in earlier for x in earlier[name].scenes]
    if "obstacle" not in earlier or not scenes:
        return np.zeros(len(film_s), bool)
    return (min(x.start_s for x in scenes) <= film_s) & (film_s <= max(x.end_s for x in scenes))


def _progress(plan: Plan, steps: Flags) -> Floats:
    """From 0 to 1, how far each step's clip is through the clips that BEAT chooses in a part."""
    lines = plan.under(*(clip for clip in plan.cut.clips if clip.reason != "chosen"))
    frames = np.array([step.frames for step in plan.steps])
    weights = (frames / np.sqrt(plan.wanted_s) * ~(lines | plan.blank))[steps] + 1e-6
    reached = (np.cumsum(weights) - weights / 2) / weights.sum()
    slot = np.unique(plan.slot_middles[steps], return_inverse=True)[1]
    return (np.bincount(slot, reached) / np.bincount(slot))[slot]


def _astray(part: Part, reached: Floats, clips: int, film_s: Floats, telling: Telling) -> Floats:
    """The cost of each take at each step of a part, which has `reached` so many of its scenes."""
    starts, ends = np.array([(scene.start_s, scene.end_s) for scene in part.scenes]).T
    outside_s = np.maximum(starts[:, None] - film_s, film_s - ends[:, None]).clip(0)
    off = np.full((len(reached), len(film_s)), np.inf)
    for number, inside in enumerate(outside_s == 0):
        lies = number + (film_s[inside].argsort().argsort() + 0.5) / max(inside.sum(), 1)
        off[:, inside] = np.minimum(off[:, inside], np.abs(lies - reached[:, None]))
    early_or_late = (off * max(clips / len(starts), 1) - LEEWAY_CLIPS).clip(0)
    # A scene that goes back is a visit, so what is near it earns nothing by that.
    latest = np.array([starts[: number + 1].argmax() for number in range(len(starts))])
    due = latest[reached.astype(int)]
    away = outside_s[due] / (film_s.max() + 1e-9)
    away *= np.where(film_s < starts[due, None], telling.behind, 1)
    elsewhere = telling.other_scene + telling.far_scene * np.sqrt(away)
    return np.minimum(telling.out_of_turn * early_or_late, elsewhere) * (2 if part.asked else 1)


def _introduction(plan: Plan, story: Story) -> Flags:
    """The steps of the slot that should show the lead's face: the second if it is open, so that
    the first can set the scene. There is none if a settled clip shows the face in time."""
    cut = plan.cut
    limit, seen = LEAD_WITHIN * cut.frames - cut.rate.fps / 2, lead_seen_at(cut, story)
    early = [slot for slot in plan.placed_slots if slot.at_frame < limit]
    if seen is not None and seen < limit:
        early = []
    return plan.under(*[slot for slot in early if slot.at_frame][:1] or early[:1])


def _under_lines(
    material: Material, plan: Plan, samples: Samples, drama: Drama, telling: Telling
) -> Floats:
    """Steps by samples: how well each shows the speaker, a listener or the subject of a line."""
    cut, worth = plan.cut, np.zeros((len(plan.steps), len(samples.still)))
    for line in cut.lines:
        seen = drama.showing(parties_to(material.facts, drama.story, line))
        fit = seen * (0.6 + 0.4 * drama.qualities["face"])
        if (subject := named(material, samples, line.text)) is not None:
            fit = np.maximum(fit, telling.named_in_line * subject)
        worth[plan.under(line.placed(cut.rate))] = fit
    return worth


def _after_cards(material: Material, plan: Plan, samples: Samples) -> Floats:
    """Steps by samples: how surely each shows what the card before the step's slot names."""
    worth = np.zeros((len(plan.steps), len(samples.still)))
    for card in plan.cut.taglines:
        after = [x for x in plan.placed_slots if x.at_frame <= card.end_frame < x.end_frame]
        if after and (subject := named(material, samples, card.text)) is not None:
            worth[plan.under(*after)] = np.where(subject > SURE, 1, subject / 2)
    return worth


def parties_to(facts: Facts, story: Story, line: Line) -> list[int]:
    """The character who is seen to speak a line, and the two most seen in its scene."""
    frames = facts.frames(line.source)
    scenes = (x for x in story.scenes if x.first_frame <= frames.start < x.end_frame)
    speaker = story.speaker(frames)
    return [*filter(None, [speaker]), *(each for x in scenes for each in x.characters[:2])]
