"""Writing the outline with no model: which scenes tell each part, and how long each part lasts.

The story hangs on its turn. What comes before that says who they are and what they want, and what
comes after escalates.
"""

from collections import Counter
from itertools import pairwise, starmap

import numpy as np

from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.outline import Outline, Part, PartName
from beat_trailer.tools.editing.guard import usable_frames
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.parts import placed_parts
from beat_trailer.tools.editing.planning.climax import action_passages, lively_samples
from beat_trailer.tools.editing.planning.footage import Footage, read_footage, run_worth
from beat_trailer.tools.editing.planning.phrasing import last_image_frame, phrased
from beat_trailer.tools.editing.planning.plan import Plan, make_plan
from beat_trailer.tools.editing.planning.timing import card_places, part_starts
from beat_trailer.tools.editing.planning.turn import find_turn
from beat_trailer.tools.editing.presets import Telling

SAMPLES_A_CLIP = 2.2
"""How much the search gets to choose from in the scene of the turn."""
MOST_CHARACTERS = 3
CARD_OPENS_WITHIN = (-0.04, 0.08)
"""Shares of the trailer, from where the climax would begin."""
ROOMY_CLIPS = 5
"""With this many, an escalation has room to go back for action, and a climax that has more
clips than action to show the arrival in its scene first."""


def with_outline(material: Material, cut: Cut) -> Cut:
    """A cut that is mostly gaps gets an outline, unless it has one that the film can still fill.

    Parts that the user set keep their scenes and characters.
    """
    preset = material.preset
    if not (preset.telling and cut.mostly_gaps) or _fillable(material, cut):
        return cut
    plan = make_plan(cut)
    plan = phrased(plan, preset.phrasing) if preset.phrasing else plan
    if not (plan.slots and (footage := read_footage(material, cut.rules, plan))):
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
    third = 2 * len(footage) // 3
    best = third + footage.fit(telling.roles["last image"])[third:].argmax()
    room_s = cut.rate.seconds(int(footage.room[best]))
    last = last_image_frame(cut, material.preset.phrasing, room_s)
    slots = [slot for slot in plan.placed_slots if slot.at_frame < cut.hit_frame]
    if slots and slots[-1].at_frame < last < slots[-1].end_frame:
        slots[-1] = Placed(at_frame=last, frames=slots[-1].end_frame - last)
    climax = next((act.at_frame for act in cut.acts if act.name == "climax"), last)
    climax = max(climax, round(telling.earliest_climax * cut.hit_frame))
    # A card near its start opens it.
    early, late = (climax + share * cut.hit_frame for share in CARD_OPENS_WITHIN)
    near = (card.end_frame for card in cut.taglines if early <= card.end_frame <= late)
    climax = min(max(near, default=climax), last)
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
        announced = max(card_places(material, cut, footage).values(), default=0)
        chosen = _chosen(footage, cut, telling, draws_on, during, slots, announced)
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
    turn = find_turn(footage, telling, round(SAMPLES_A_CLIP * max(share * clips, 2)))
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
    announced: int,
) -> dict[PartName, list[range]]:
    """Each part's passages. The escalation chooses before the climax, but leaves it the end.

    The trailer comes to the last image's scene once, and stays there. So action from before the
    turn ends the escalation, or else opens the climax. It is left out if that scene has begun by
    then: in the escalation, or after a card, the latest of which names the sample `announced`.
    """
    turn, count = draws_on["obstacle"], len(footage)
    chosen: dict[PartName, list[range]] = {"obstacle": [turn]}

    def choose(name: PartName, within: range, spared: int = 0) -> None:
        if frames := during.get(name):
            own = [slot for slot in slots if slot.at_frame in frames]
            settled = [footage.index_at(c.source_frame) for c in cut.clips if c.at_frame in frames]
            settled = settled if name == "who" else []
            if settled and any(c.at_frame == frames.start for c in cut.clips):
                # The part opens in the scene of a line, and does not go back from it.
                opens = int(np.argmax(footage.scene == footage.scene[settled[0]]))
                within = within[max(opens - within.start, 0) :] or within
            taken = [each for other, some in chosen.items() if other != name for each in some]
            own = own[: max(len(own) - round(spared * telling.run_clips), 1)]
            chosen[name] = _best(footage, telling, name, within, own, taken, settled)

    choose("last image", range(min(turn.stop, count - 1), count))
    ending = chosen.get("last image", [range(count - 1, count)])[-1]
    finale = int(np.argmax(footage.scene == footage.scene[ending.start]))
    reach = (turn.stop + 2 * count) // 3
    if finale > (2 * turn.stop + count) // 3:
        reach = min(reach, finale)
    onward = range(turn.stop, max(reach, turn.stop + 1))
    choose("escalation", onward)
    told = [range(draws_on.get("want", turn).start, turn.stop), *chosen.get("escalation", [])]
    fast = sum(slot.at_frame in during.get("climax", ()) for slot in slots)
    earlier, late = action_passages(footage, telling, turn, told, fast, len(slots) + len(cut.clips))
    chosen["climax"] = late or earlier
    if late and "escalation" in chosen and max(told[-1].stop - 1, announced) < finale:
        short = fast > sum(lively_samples(footage, each) for each in late)
        if short and fast >= ROOMY_CLIPS and (approach := range(finale, late[0].start)):
            own = [slot for slot in slots if slot.at_frame in during["climax"]][:2]
            chosen["climax"] = _best(footage, telling, "escalation", approach, own, [], []) + late
        if sum(slot.at_frame in during["escalation"] for slot in slots) >= ROOMY_CLIPS:
            choose("escalation", onward, len(earlier))
            chosen["escalation"] += earlier
        elif short:
            chosen["climax"] = earlier + chosen["climax"]
    for name in [name for name in draws_on if name not in chosen]:
        choose(name, draws_on[name])
    return chosen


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
    worth = {
        each: run_worth(fit, each, run)
        - telling.shared * any(each.start < x.stop and x.start < each.stop for x in taken)
        + telling.settled * any(index in each for index in settled)
        + telling.lateness.get(name, 0) * (each.start - within.start) / len(within)
        for each in footage.passages(within)
    }
    best = sorted(worth, key=worth.__getitem__, reverse=True)[:wanted]
    best = [each for each in best if worth[each] >= worth[best[0]] - telling.far_worse]
    return sorted(best, key=lambda passage: passage.start)


def _characters(footage: Footage, passages: list[range]) -> list[int]:
    """The most seen first."""
    samples = footage.kept[[index for passage in passages for index in passage]]
    seen = Counter({id_: int(flags[samples].sum()) for id_, flags in footage.drama.seen.items()})
    return [id_ for id_, count in seen.most_common(MOST_CHARACTERS) if count]
