"""Taking a cut that was changed outside the operations, such as an edited cut file, as it is."""

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Act, Card, Clip, Cue, Cut, Gap, WordGaps
from beat_trailer.tools.editing.grid import with_music
from beat_trailer.tools.editing.items import PREFIXES, AnyItem, with_ids
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.music.endings import TAIL_S
from beat_trailer.tools.editing.music.passages import edit_of


def adopted(edited: Cut, present: Cut | None, material: Material) -> Cut:
    """The edited cut, ready for operations. What differs from `present` counts as the user's own.

    Items with no id take that of the present item with the same content.
    """
    frames = material.facts.survey.facts.frames
    if edited.rate.fraction != material.facts.rate.fraction:
        raise InputError(f"The cut's rate is not the film's, which is {material.facts.rate}.")
    if past := [n for n, clip in enumerate(edited.clips, 1) if clip.source_end > frames]:
        raise InputError(f"Clip {past[0]} runs past the film's end; move it earlier or shorten it.")
    if not edited.clips:
        raise InputError("The cut has no clips; give it one at least.")
    cut = edited.model_copy(update={"gaps": list[Gap](), "word_gaps": WordGaps()})
    if present:
        fields = {name: [_known(x, present) for x in getattr(cut, name)] for name in PREFIXES}
        given = max(cut.ids_given, present.ids_given)
        cut = cut.model_copy(update=fields | {"ids_given": given})
    return with_ids(_on_its_beats(cut, present or cut, material))


def _known(item: AnyItem, present: Cut) -> AnyItem:
    if not item.id:
        same = next((x for x in present.items() if _content(x) == _content(item)), None)
        if same is None:
            return item
        item = item.model_copy(update=same.model_dump(include={"id", "locked", "reason"}))
    was = next((x for x in present.items() if x.id == item.id), None)
    untouched = was and was.model_dump(exclude={"locked"}) == item.model_dump(exclude={"locked"})
    return item if untouched else item.model_copy(update={"reason": "request"})


def _content(item: AnyItem) -> object:
    if isinstance(item, Clip):
        return item.source_frame
    if isinstance(item, Card):
        return item.role, item.text
    return type(item), item.at_sample if isinstance(item, Cue) else item.source_sample


def _on_its_beats(cut: Cut, present: Cut, material: Material) -> Cut:
    """The steps are found again unless the music, its last hit and the length are as they were."""
    same = (cut.music_parts, cut.frames, cut.hit_frame)
    if present.steps and same == (present.music_parts, present.frames, present.hit_frame):
        return cut.model_copy(update={"steps": present.steps})
    hit = cut.hit_frame
    if not 0 < hit < cut.frames:
        hit = max(cut.frames - cut.rate.frame(TAIL_S[0]), cut.frames * 3 // 4, 1)
    parts = sorted(cut.music_parts, key=lambda part: part.at_sample)
    edit = edit_of(material.facts.music, parts, cut.rate.seconds(hit))
    acts = [act for act in cut.acts if act.name != "title" and act.at_frame < hit]
    on_beats = with_music(cut, edit, material)
    if not acts:
        return on_beats
    acts = sorted([*acts, Act(name="title", at_frame=hit)], key=lambda act: act.at_frame)
    return on_beats.model_copy(update={"acts": acts})
