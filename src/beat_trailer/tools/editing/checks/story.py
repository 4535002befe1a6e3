"""Rules of story and rhythm, measured on the cut alone so that a fix can be tried unrendered."""

from collections.abc import Iterator, Set
from itertools import groupby, pairwise

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.node_runs import counted
from beat_trailer.messages.operations import Remove
from beat_trailer.messages.story import Story
from beat_trailer.progress import muted
from beat_trailer.tools.align import align
from beat_trailer.tools.editing.checks import Fault, Verdict
from beat_trailer.tools.editing.grid import edges_of, jitter
from beat_trailer.tools.editing.guard import story_end, story_samples
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.naming import SURE, named, named_by_card
from beat_trailer.tools.editing.operations.apply import apply
from beat_trailer.tools.editing.parts import kendall_tau, placed_parts
from beat_trailer.tools.editing.planning.murk import clarity, time_to_read_s
from beat_trailer.tools.editing.planning.passages import conversations
from beat_trailer.tools.editing.planning.phrasing import variety
from beat_trailer.tools.editing.planning.takes import sample_of
from beat_trailer.tools.editing.planning.telling import LEAD_WITHIN, lead_seen_at, parties_to

SHORTEST_S = 30
"""A shorter trailer has too few clips to be held to these rules."""
LEAST_SPREAD, MOST_ALIKE = 0.53, 0.4
LEAST_TAU = 0.5
"""Real trailers were measured at 0.58 and 0.91."""
MURKY = 2.0
"""A clip is at fault if it would have to last this many times as long to be read."""
CALM_SHARE = 0.3
"""This share of the film's shots count as its calm ones."""
STRONG_MOMENT = 0.4
MOST_TRIED = 6


def check_story(material: Material, cut: Cut) -> Iterator[Verdict]:
    """Nothing for a cut with no outline, or a short one."""
    if not cut.outline or round(cut.length_s) < SHORTEST_S:
        return
    story = material.services.story(story_end(material, cut.rules))
    # A clip that was put in by hand may lie beyond what is indexed.
    shots = [min(material.facts.shot_at(c.source_frame), len(story.shots) - 1) for c in cut.clips]
    yield _rhythm(cut)
    yield _moments(cut, story, shots)
    yield _murk(material, cut)
    yield from _order(material, cut, story, [story.shots[shot].scene for shot in shots])
    yield _climax(cut, story, shots)
    if story.lead and story.lead.face_shots:
        yield _lead(cut, story)
    yield _words(material, cut, story)


def mendable(
    material: Material, cut: Cut, verdicts: list[Verdict], free: Set[int]
) -> list[Verdict]:
    """The verdicts of `check_story`, in which a fault still names its clip only if the clip is
    `free` to go, and the Aligner's next choice for it would leave fewer faults."""
    faults = [fault for verdict in verdicts for fault in verdict.faults]
    suspects = dict.fromkeys(x.clip for x in faults if x.clip is not None and x.clip in free)
    going, fewest = list[int](), len(faults)
    for index in list(suspects)[:MOST_TRIED]:
        fixes = [Remove(id=cut.clips[each].id, because="a fault") for each in (*going, index)]
        try:
            with muted():
                trial = align(material, apply(cut, fixes, material))
        except InputError:
            continue
        if (left := sum(len(each.faults) for each in check_story(material, trial))) < fewest:
            going, fewest = [*going, index], left
    return [
        each._replace(faults=[x if x.clip in going else x._replace(clip=None) for x in each.faults])
        for each in verdicts
    ]


def _rhythm(cut: Cut) -> Verdict:
    """A pace that the user asked for is no fault."""
    spread, commonest = variety([cut.rate.seconds(clip.frames) for clip in cut.clips])
    even = (spread < LEAST_SPREAD or commonest > MOST_ALIKE) and not cut.rules.paces
    figure = f"lengths deviate by {spread:.2f} of their mean, and {commonest:.0%} are alike"
    return Verdict("no metronome", figure, [Fault(0, "the clips are too alike in length")] * even)


def _moments(cut: Cut, story: Story, shots: list[int]) -> Verdict:
    beats, on_beat = np.array(edges_of(cut.steps)), []
    for clip, shot in zip(cut.clips, shots, strict=True):
        held = [
            clip.at_frame + (moment.frame - clip.source_frame) / clip.speed
            for moment in story.shots[shot].moments
            if moment.strength >= STRONG_MOMENT
            and clip.source_frame <= moment.frame < clip.source_end
        ]
        if held and clip.reason == "chosen":
            off = int(min(np.abs(beats - at).min() for at in held))
            on_beat.append(off <= jitter(cut.rate))
    astray = len(on_beat) > 3 and 2 * sum(on_beat) < len(on_beat)
    faults = [Fault(0, "most of the action peaks between beats")] * astray
    return Verdict("moments fall on beats", f"{sum(on_beat)} of {len(on_beat)} strong ones", faults)


def _murk(material: Material, cut: Cut) -> Verdict:
    clear = clarity(material.facts.survey)
    needed_s = time_to_read_s(np.array([clear[clip.source_frames].mean() for clip in cut.clips]))
    faults = [
        Fault(clip.at_frame, "too murky to read at its length", index)
        for index, clip in enumerate(cut.clips)
        if clip.reason == "chosen" and needed_s[index] > MURKY * cut.rate.seconds(clip.frames)
    ]
    return Verdict("no murky clip", f"{len(faults)} of {len(cut.clips)} clips", faults)


def _order(material: Material, cut: Cut, story: Story, scenes: list[int]) -> Iterator[Verdict]:
    """An order that the user gave the outline is no fault. The climax may intercut freely, and so
    may the listeners between two lines of a conversation."""
    tau, asked = kendall_tau(cut), any(part.asked for part, _ in placed_parts(cut))
    faults = [Fault(0, "the story is out of order")] * (tau < LEAST_TAU and not asked)
    yield Verdict("the story is in order", f"Kendall's tau is {tau:.2f}", faults)

    ends = (
        frames.start for part, frames in placed_parts(cut) if part.name in ("climax", "last image")
    )
    told = min(ends, default=cut.frames)
    asides = [each.during for each in conversations(material.facts, cut, story)]
    faults = [
        Fault(after.at_frame, "it comes before the last clip in their scene", index + 1)
        for index, (clip, after) in enumerate(pairwise(cut.clips))
        if scenes[index] == scenes[index + 1]
        and clip.reason == after.reason == "chosen"
        and after.source_frame < clip.source_frame
        and clip.end_frame == after.at_frame < told
        and not any(map(after.overlaps, asides))
    ]
    figure = f"{counted(len(faults), 'reversal')} in a scene"
    yield Verdict("causes come before reactions", figure, faults)

    alone = sum(len(list(run)) == 1 for _, run in groupby(scenes))
    figure = f"{len(scenes) - alone} of {len(scenes)} clips are beside one of their scene"
    faults = [Fault(0, "most scenes have a single shot")] * (alone > 2 / 3 * len(scenes))
    yield Verdict("scenes come in runs", figure, faults)


def _climax(cut: Cut, story: Story, shots: list[int]) -> Verdict:
    action = np.array([shot.action for shot in story.shots])
    own = [
        index
        for part, frames in placed_parts(cut)
        for index, clip in enumerate(cut.clips)
        if part.name == "climax" and not part.asked and clip.at_frame + clip.frames // 2 in frames
    ]
    calm = [index for index in own if action[shots[index]] < np.quantile(action, CALM_SHARE)]
    # A few calm shots, such as the arrival or a face, set off the rest.
    spare = calm[max(len(own) // 5, 1) :]
    faults = [Fault(cut.clips[n].at_frame, "a calm shot in the climax", n) for n in spare]
    return Verdict("the climax is action", f"{len(calm)} of {len(own)} clips are calm", faults)


def _lead(cut: Cut, story: Story) -> Verdict:
    seen, limit = lead_seen_at(cut, story), LEAD_WITHIN * cut.frames
    early = [n for n, c in enumerate(cut.clips) if c.at_frame < limit and c.reason == "chosen"]
    fault = Fault(0, "the lead's face is not seen early", early[-1] if early else None)
    figure = "never" if seen is None else f"at {cut.rate.seconds(seen):.1f} s"
    return Verdict(
        "the lead's face is seen early", figure, [fault] * (seen is None or seen > limit)
    )


def _words(material: Material, cut: Cut, story: Story) -> Verdict:
    """One of the clips under a line must belong with it, and the clip after a card with that.

    A line is not judged where a card has claimed the clip under it.
    """
    facts, samples = material.facts, story_samples(material, cut.rules)
    sample = [sample_of(facts, samples, clip.source_frame, clip.source_end) for clip in cut.clips]

    def shows(index: int, beliefs: Floats | None) -> bool | None:
        known = beliefs is not None and beliefs.max() > SURE
        return bool(beliefs[sample[index]] > SURE) if beliefs is not None and known else None

    faults, judged, after_cards = [], 0, {card.end_frame for card in cut.taglines}
    for line in cut.lines:
        under = [n for n, clip in enumerate(cut.clips) if clip.overlaps(line.placed(cut.rate))]
        if any(cut.clips[n].at_frame in after_cards for n in under):
            continue
        if not (under and (parties := parties_to(facts, story, line))):
            continue
        judged += 1
        if not any(
            cut.in_sync(cut.clips[n], line)
            or any(x.character in parties for x in story.appearances(cut.clips[n].source_frames))
            or shows(n, named(material, samples, line.text))
            for n in under
        ):
            # The index can miss who it is, so only a picture of nobody is worth replacing.
            peopled = any(story.appearances(cut.clips[n].source_frames) for n in under)
            text = "the line is over neither its speaker, a listener nor what it names"
            faults.append(
                Fault(line.placed(cut.rate).at_frame, text, None if peopled else under[0])
            )
    for card in cut.taglines:
        after = next((n for n, c in enumerate(cut.clips) if c.end_frame > card.end_frame), None)
        subject = named_by_card(material, samples, card.text)
        if after is not None and (follows := shows(after, subject)) is not None:
            judged += 1
            if not follows:
                text = "the card is not followed by what it names"
                faults.append(Fault(card.end_frame, text, after))
    figure = f"{judged - len(faults)} of {judged} lines and cards"
    return Verdict("words and pictures belong together", figure, faults)
