"""Writing the outline with no model: which scenes tell each part, and how long each part lasts.

The story hangs on its turn: the danger near its middle that the lead is seen to take hard. What
comes before it says who they are and what they want, and what comes after escalates.
"""

from collections import Counter
from itertools import pairwise, starmap

import numpy as np

from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.outline import Outline, Part, PartName
from beat_trailer.tools.editing.guard import usable_frames
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.parts import placed_parts
from beat_trailer.tools.editing.planning.climax import climax_passages
from beat_trailer.tools.editing.planning.footage import Footage, read_footage, run_worth
from beat_trailer.tools.editing.planning.phrasing import last_image_frame, phrased
from beat_trailer.tools.editing.planning.plan import Plan, make_plan
from beat_trailer.tools.editing.planning.timing import part_starts
from beat_trailer.tools.editing.presets import Telling

TURN_BETWEEN = (0.25, 0.72)
"""Shares of the footage, which ends where the spoiler zone begins."""
SAMPLES_A_CLIP = 2.2
"""How much the search gets to choose from in the scene of the turn."""
MOST_CHARACTERS = 3


def with_outline(material: Material, cut: Cut) -> Cut:
    """A cut that is mostly gaps gets an outline, unless it has one that the film can still fill.

    Parts that the user set keep their scenes and characters.
    """
    preset = material.preset
    if not (preset.telling and cut.mostly_gaps) or _fillable(material, cut):
        return cut
    plan = make_plan(cut)
    plan = phrased(plan, preset.phrasing) if preset.phrasing else plan
    if not (plan.slots and (footage := read_footage(material, plan))):
        return cut
    asked = {part.name: part for part, _ in placed_parts(cut) if part.asked}
    parts = [
        asked.get(part.name, part).model_copy(update={"start": part.start})
        for part in _written(material, plan, footage, preset.telling)
    ]
    return cut.model_copy(update={"outline": Outline(parts=parts)})


def _fillable(material: Material, cut: Cut) -> bool:
    usable = usable_frames(material, cut.rules)
    return bool(cut.outline) and all(
        part.asked
        or not part.scenes
        or (usable & material.facts.flags(part.scenes)).sum() >= frames
        for part, span in placed_parts(cut)
        for frames in [min(span.stop, cut.hit_frame) - span.start]
    )


def _written(material: Material, plan: Plan, footage: Footage, telling: Telling) -> list[Part]:
    assert material.preset.phrasing
    cut = plan.cut
    slots = [slot for slot in plan.placed_slots if slot.at_frame < cut.hit_frame]
    last = last_image_frame(cut, material.preset.phrasing)
    climax = next((act.at_frame for act in cut.acts if act.name == "climax"), last)
    climax = min(max(climax, round(telling.earliest_climax * cut.hit_frame)), last)
    before = [slot for slot in slots if slot.at_frame < climax]

    draws_on = _stretches(footage, cut, telling, len(before))
    starts = part_starts(material, cut, footage, before, draws_on, telling)
    if fast := [slot for slot in slots if climax <= slot.at_frame < last]:
        starts["climax"] = fast[0].at_frame
    if last > max(starts.values(), default=-1):
        starts["last image"] = last
    during = dict(
        zip(starts, starmap(range, pairwise([*starts.values(), cut.hit_frame])), strict=True)
    )
    if footage.frames < telling.plenty * cut.hit_frame:
        chosen = {name: [_in_step(footage, frames, cut)] for name, frames in during.items()}
    else:
        chosen = _chosen(footage, cut, telling, draws_on, during, slots)
    return [
        Part(
            name=name,
            start=start / cut.hit_frame,
            scenes=[footage.span(passage) for passage in chosen[name]],
            characters=_characters(footage, chosen[name]),
        )
        for name, start in starts.items()
    ]


def _stretches(footage: Footage, cut: Cut, telling: Telling, clips: int) -> dict[PartName, range]:
    """The footage that each part before the climax can draw on. They have `clips` between them."""
    share = telling.shares["obstacle"] / sum(telling.shares.values())
    turn = _turn(footage, telling, round(SAMPLES_A_CLIP * max(share * clips, 2)))
    wish = _wish(footage, cut, turn.start)
    stretches: dict[PartName, range] = {
        "hook": range(max(wish // 2, 1)),
        "who": range(max(wish, 1)),
        "want": range(wish, turn.start),
        "obstacle": turn,
        "escalation": range(turn.stop, len(footage)),
    }
    return {name: samples for name, samples in stretches.items() if samples}


def _in_step(footage: Footage, frames: range, cut: Cut) -> range:
    """The passage that is as far through the footage as these frames are through the trailer."""
    first, end = (len(footage) * edge // cut.hit_frame for edge in (frames.start, frames.stop))
    return range(first, max(end, first + 1))


def _chosen(
    footage: Footage,
    cut: Cut,
    telling: Telling,
    draws_on: dict[PartName, range],
    during: dict[PartName, range],
    slots: list[Placed],
) -> dict[PartName, list[range]]:
    """Each part's passages. The escalation chooses before the climax, but leaves it the end."""
    turn, count = draws_on["obstacle"], len(footage)
    chosen: dict[PartName, list[range]] = {"obstacle": [turn]}

    def choose(name: PartName, within: range) -> None:
        if frames := during.get(name):
            own = [slot for slot in slots if slot.at_frame in frames]
            settled = [footage.index_at(c.source_frame) for c in cut.clips if c.at_frame in frames]
            settled = settled if name == "who" else []
            taken = [each for passages in chosen.values() for each in passages]
            chosen[name] = _best(footage, telling, name, within, own, taken, settled)

    choose("escalation", range(turn.stop, max((turn.stop + 2 * count) // 3, turn.stop + 1)))
    told = [range(draws_on.get("want", turn).start, turn.stop), *chosen.get("escalation", [])]
    fast = sum(slot.at_frame in during.get("climax", ()) for slot in slots)
    clips = len(slots) + len(cut.clips)
    chosen["climax"] = climax_passages(footage, telling, turn, told, fast, clips)
    for name in [name for name in draws_on if name not in chosen]:
        choose(name, draws_on[name])
    choose("last image", range(min(turn.stop, count - 1), count))
    return chosen


def _turn(footage: Footage, telling: Telling, size: int) -> range:
    """About `size` samples of one scene: the turn as it comes on, and the lead's reaction to it."""
    count, scene = len(footage), footage.scene
    half = int(np.clip(size / 2, 1, max(count // 12, 1)))
    danger, reaction = (footage.fit(telling.roles[name]) for name in ("obstacle", "reaction"))
    bond = footage.drama.qualities["tender"][footage.kept]

    def sequel(event: range) -> range:
        alike = scene[event.stop : event.stop + half] == scene[event.stop - 1]
        return range(event.stop, event.stop + int(alike.sum()))

    def worth(event: range) -> float:
        before = bond[max(event.start - 6 * half, 0) : event.start + 1]
        after = bond[event.stop - 1 : event.stop + 6 * half]
        return float(
            danger[event].mean()
            + np.mean(scene[event] == scene[event.stop - 1])
            + 0.5 * reaction[sequel(event)].max(initial=0)
            + 0.5 * (before.mean() - after.mean())
            - telling.off_centre * (event.start / count - 0.5) ** 2
        )

    firsts = range(int(TURN_BETWEEN[0] * count), int(TURN_BETWEEN[1] * count) + 1)
    event = max((range(first, min(first + half, count)) for first in firsts), key=worth)
    onset = np.arange(max(event.start - half, 0), event.start)
    onset = onset[scene[onset] == scene[event.start]]
    rising = np.cumsum(np.r_[0, danger[onset[::-1]] - np.median(danger)])
    return range(event.start - int(rising.argmax()), sequel(event).stop)


def _wish(footage: Footage, cut: Cut, turn: int) -> int:
    """Where the footage goes from who they are to what they want: after the scene of the first
    lines, or a third of the way to the turn."""
    spoken = [footage.index_at(cut.rate.frame(line.source.start_s)) + 1 for line in cut.lines]
    wanted = max([turn / 3, *(at for at in spoken if at <= 0.6 * turn)])
    starts = [each.start for each in footage.passages(range(turn)) if each.start >= wanted]
    return min(starts, default=round(wanted))


def _best(
    footage: Footage,
    telling: Telling,
    name: PartName,
    within: range,
    slots: list[Placed],
    taken: list[range],
    settled: list[int],
) -> list[range]:
    """As many passages of a range as give the slots short runs, in film order.

    One is better for holding a clip that is `settled` in the part, and worse for being `taken`.
    """
    fit = footage.fit(telling.roles[name])
    if len(slots) == 1:
        fit = fit - telling.too_short * (footage.room < 0.75 * slots[0].frames)
    settled = [index for index in settled if index in within]
    wanted = max(min(round((len(slots) + len(settled)) / telling.run_clips), len(slots)), 1)
    run = max(len(slots) / wanted, 1)
    shared = 0 if name == "last image" else telling.shared
    worth = {
        each: run_worth(fit, each, run)
        - shared * any(each.start < x.stop and x.start < each.stop for x in taken)
        + telling.settled * any(index in each for index in settled)
        + telling.lateness.get(name, 0) * (each.start - within.start) / len(within)
        for each in footage.passages(within)
    }
    best = sorted(worth, key=worth.__getitem__, reverse=True)[:wanted]
    return sorted(best, key=lambda passage: passage.start)


def _characters(footage: Footage, passages: list[range]) -> list[int]:
    """The most seen first."""
    samples = footage.kept[[index for passage in passages for index in passage]]
    seen = Counter({id_: int(flags[samples].sum()) for id_, flags in footage.drama.seen.items()})
    return [id_ for id_, count in seen.most_common(MOST_CHARACTERS) if count]
