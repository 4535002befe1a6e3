"""What a cut-down keeps of the outline: the clips that its story turns on, and its parts."""

from beat_trailer.messages.cut import Card, Clip, Cut
from beat_trailer.messages.outline import Outline, Part, PartName
from beat_trailer.tools.editing.guard import story_end, story_samples
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.parts import placed_parts
from beat_trailer.tools.editing.planning.drama import read_drama
from beat_trailer.tools.editing.planning.takes import sample_of
from beat_trailer.tools.editing.planning.traits import read_traits


def key_clips(material: Material, cut: Cut) -> list[Clip]:
    """The most needed first: the turn itself, what it puts at stake, the lead's reaction to it,
    the climax's peak and a second view of the turn. A cut with no outline has none.

    A part's clips are known by their footage, since edits can move them out of its time.
    """
    if not (cut.outline and (telling := material.preset.telling)):
        return []
    facts, services, samples = material.facts, material.services, story_samples(material, cut.rules)
    story = services.story(story_end(material, cut.rules))
    drama = read_drama(services, samples, read_traits(services, samples), story)

    def own(name: PartName) -> list[Clip]:
        scenes = [x for part, _ in placed_parts(cut) if part.name == name for x in part.scenes]
        return [clip for clip in cut.clips if any(map(clip.source(cut.rate).overlaps, scenes))]

    def best_first(name: PartName, clips: list[Clip]) -> list[Clip]:
        fit = drama.fit(telling.roles[name])
        return sorted(
            clips, key=lambda x: -fit[sample_of(facts, samples, x.source_frame, x.source_end)]
        )

    turn = own("obstacle")
    reaction = turn[1:][-1:]
    events = best_first("obstacle", [clip for clip in turn if clip not in reaction])
    wish = best_first("want", [clip for clip in own("want") if clip not in turn])
    peak = best_first("climax", [clip for clip in own("climax") if clip != cut.clips[-1]])
    return [*events[:1], *wish[:1], *reaction, *peak[:1], *events[1:2]]


def with_parts_moved(before: Cut, after: Cut) -> Cut:
    """`after`, with each part beginning on the first clip or card that it has kept from `before`.

    If any part has kept nothing, all keep their shares, so that a longer trailer has it again.
    """
    old: list[Clip | Card] = [*before.clips, *before.taglines]
    new: list[Clip | Card] = [*after.clips, *after.taglines]
    now, parts = {item.id: item.at_frame for item in new}, list[Part]()
    for part, frames in placed_parts(before):
        own = [item for item in old if item.at_frame + item.frames // 2 in frames]
        first = min((now[x.id] for x in own if x.id in now), default=after.hit_frame)
        if first >= after.hit_frame:
            return after
        parts.append(part.model_copy(update={"start": first / after.hit_frame if parts else 0}))
    return after.model_copy(update={"outline": Outline(parts=parts)}) if parts else after
