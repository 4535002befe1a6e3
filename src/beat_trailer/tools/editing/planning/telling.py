"""What the outline asks of the search: the terms that keep each clip to its part of the story."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.cut import Clip, Cut, Line
from beat_trailer.messages.outline import Part
from beat_trailer.messages.story import CLEAR_FACE, Story
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.material import Facts, Material
from beat_trailer.tools.editing.naming import SURE, named, named_by_card
from beat_trailer.tools.editing.parts import placed_parts
from beat_trailer.tools.editing.planning.drama import Drama, resolving
from beat_trailer.tools.editing.planning.passages import conversations, part_steps, scenes_reached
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
    from any scene, as is a figure or a place that a card has just named.
    """
    cut, own, telling = plan.cut, takes.sample, material.preset.telling
    assert telling
    outline, role = (np.zeros((len(plan.steps), len(own))) for _ in range(2))
    middles, film_s = plan.slot_middles, (takes.first + takes.end) / 2 / cut.rate.fps
    aim_s, strictness = np.zeros(len(middles)), np.ones(len(middles))
    spoiler = np.full((len(middles), 1), telling.spoiler)
    under_lines = telling.line * _under_lines(material, plan, samples, drama, telling)[:, own]
    for part, steps in part_steps(plan):
        strictness[steps] = telling.strictness.get(part.name, 1)
        if part.asked:
            spoiler[steps] = telling.asked_spoiler
        shown = np.unique(middles[steps & ~plan.blank])
        if part.scenes:
            reached = scenes_reached(plan, part, steps)
            # The obstacle takes its scene's best shots wherever they lie, and the cuts order them.
            turns = 1 if (part.name, len(part.scenes)) == ("obstacle", 1) else len(shown)
            outline[steps] = -_astray(part, reached, turns, film_s, telling)
            outline[steps] -= telling.undone * (_past(cut, part, film_s) & ~_among(part, film_s))
            if part.name == "escalation":
                later = _to_come(cut, int(middles[steps][0]), film_s) & ~_among(part, film_s)
                outline[steps] -= telling.too_soon * later
            aim_s[steps] = [part.scenes[int(at)].start_s for at in reached]
        fit = np.tile(drama.fit(telling.roles[part.name]), (steps.sum(), 1))
        if part.name == "obstacle":
            under_lines[steps] = 0  # The turn is shown, whoever is heard over it.
        if part.name == "obstacle" and len(shown) > 1:
            fit[middles[steps] == shown[-1]] = drama.fit(telling.roles["reaction"])
        cast = telling.asked_cast if part.asked else telling.cast
        role[steps] = (fit + cast * drama.showing(part.characters))[:, own]
    for during, scene in conversations(material.facts, cut, drama.story):
        steps = plan.under(during)
        elsewhere = (film_s < scene.start_s) | (film_s > scene.end_s)
        cost = telling.interruption + telling.undone * _to_come(cut, during.at_frame, film_s)
        outline[steps] = (outline[steps] - cost) * elsewhere
        aim_s[steps] = scene.start_s
        strictness[steps] = telling.conversation_order

    face = drama.qualities["lead's face"][own]
    introduces = np.outer(_introduction(plan, drama.story), face * (face >= CLEAR_FACE))
    after_cards = _after_cards(material, plan, samples, named_by_card)[:, own]
    announced = _after_cards(material, plan, samples, named)[:, own]
    terms = {
        "outline": outline * (1 - telling.excused * np.maximum(wished, announced)),
        "role": role,
        "lead": telling.lead * introduces,
        "line": under_lines,
        "card": telling.card * after_cards,
        "spoiler": -spoiler * resolving(drama, samples, cut.rules)[own] * (1 - wished),
    }
    for clip in (clip for clip in cut.clips if clip.reason == "line"):
        aim_s[plan.under(clip)] = _scene_start_s(cut, clip)
    onward = np.diff(aim_s, prepend=0) >= 0
    return Told(terms, onward, strictness * onward)


def lead_seen_at(cut: Cut, story: Story) -> int | None:
    """The first frame of the trailer that clearly shows the lead's face."""
    seen = (
        clip.at_frame + max(each.first_frame - clip.source_frame, 0)
        for clip in cut.clips
        for each in story.appearances(clip.source_frames)
        if story.lead and each.character == story.lead.id and each.face >= CLEAR_FACE
    )
    return min(seen, default=None)


def _scene_start_s(cut: Cut, clip: Clip) -> float:
    """Where the outline's scene that holds the clip begins, or the clip itself if none does."""
    source = clip.source(cut.rate)
    scenes = (scene for part, _ in placed_parts(cut) for scene in part.scenes)
    return next((scene for scene in scenes if scene.overlaps(source)), source).start_s


def _among(part: Part, film_s: Floats) -> Flags:
    return np.any([(x.start_s <= film_s) & (film_s <= x.end_s) for x in part.scenes], axis=0)


def _past(cut: Cut, part: Part, film_s: Floats) -> Flags:
    """For a part after the obstacle, the takes from the wish up to the obstacle's end."""
    earlier = {each.name: each for each, _ in placed_parts(cut) if each.start < part.start}
    scenes = [x for name in ("want", "obstacle") if name in earlier for x in earlier[name].scenes]
    if "obstacle" not in earlier or not scenes:
        return np.zeros(len(film_s), bool)
    return (min(x.start_s for x in scenes) <= film_s) & (film_s <= max(x.end_s for x in scenes))


def _to_come(cut: Cut, frame: int, film_s: Floats) -> Flags:
    """The takes from the scenes of the parts that begin after this frame."""
    later = (part for part, frames in placed_parts(cut) if frames.start > frame and part.scenes)
    return np.any([np.zeros(len(film_s), bool), *(_among(x, film_s) for x in later)], axis=0)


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


def _after_cards(
    material: Material,
    plan: Plan,
    samples: Samples,
    naming: Callable[[Material, Samples, str], Floats | None],
) -> Floats:
    """Steps by samples: how surely each shows what the card before the step's slot names."""
    worth = np.zeros((len(plan.steps), len(samples.still)))
    for card in plan.cut.taglines:
        after = [x for x in plan.placed_slots if x.at_frame <= card.end_frame < x.end_frame]
        if after and (subject := naming(material, samples, card.text)) is not None:
            worth[plan.under(*after)] = np.where(subject > SURE, 1, subject / 2)
    return worth


def parties_to(facts: Facts, story: Story, line: Line) -> list[int]:
    """The character who is seen to speak a line, and the two most seen in its scene."""
    frames = facts.frames(line.source)
    scenes = (x for x in story.scenes if x.first_frame <= frames.start < x.end_frame)
    speaker = story.speaker(frames)
    return [*filter(None, [speaker]), *(each for x in scenes for each in x.characters[:2])]
