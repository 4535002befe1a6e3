"""Operations on hits, swells and effects, and on how much BEAT adds to the sound."""

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Cue, Cut, FilmSound
from beat_trailer.messages.rules import MOST_SOUND, SOUND_PARTS, SoundPart
from beat_trailer.progress import note
from beat_trailer.tools.editing.grid import beat_at, whole_beats
from beat_trailer.tools.editing.items import (
    added,
    changed,
    find,
    name,
    sentence,
    with_rules,
    without,
)
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import retiming, sound
from beat_trailer.tools.editing.operations.places import Edge, frames_of, neighbour, start_for
from beat_trailer.tools.editing.sound import design
from beat_trailer.tools.editing.sound.effects import suited_effects, with_effects
from beat_trailer.tools.editing.sound.levels import opening_frames
from beat_trailer.tools.editing.sound.places import (
    accent_frame,
    before_any_stop,
    begun_at,
    cue_on,
    moment_of,
    nearest_beat,
    placed_as,
)

RISE_DB = -10.0
AGAIN_DB = 3.0
"""A cue that is asked for where there is one makes that one this much stronger."""
AMOUNT_STEP = 0.5
MORE_EFFECTS = 2
SHORTEST_S, LONGEST_S = 0.3, 10.0


def add_cue(cut: Cut, op: ops.AddCue, material: Material) -> Cut:
    frame, on = _moment(cut, op.to) if op.to else _free_moment(cut, op.kind)
    if op.kind == "rise":
        if present := next((cue for cue in cut.cues if cue.kind == "rise"), None):
            place = cue_on(cut, "rise", 0, frame, on) if op.to and frame else present
            return _raised(cut, placed_as(present, place), op.by_db or -AGAIN_DB)
        return added(
            cut, _ending_on(cut, frame, cue_on(cut, "rise", 0, frame, on, RISE_DB + op.by_db))
        )
    if op.kind == "swell":
        frame = before_any_stop(cut, frame)
    same = (x for x in cut.cues if x.kind == op.kind and abs(accent_frame(cut, x) - frame) <= 1)
    if present := next(same, None):
        return _raised(cut, present, op.by_db or AGAIN_DB)
    frames = cut.rate.frame(op.seconds or (design.HIT_S if op.kind == "hit" else design.SWELL_S))
    first = frame if op.kind == "hit" else frame - frames
    new = cue_on(cut, op.kind, first, first + frames, on, op.by_db)
    return added(cut, new if op.kind == "hit" else _ending_on(cut, frame, new))


def set_sound(cut: Cut, op: ops.SetSound, material: Material) -> Cut:
    """A cut that has no picture yet takes only the rule, and the Assembler does the rest."""
    for part in SOUND_PARTS if op.of == "all" else (op.of,):
        had = cut.rules.sound.get(part, 0.0)
        amounts = {
            "none": 0.0,
            "less": min(max(had - AMOUNT_STEP, AMOUNT_STEP), had),
            "usual": 1.0,
            "more": min(had + AMOUNT_STEP, MOST_SOUND) if had else 1.0,
        }
        rule = cut.rules.sound | {part: amounts[op.amount]}
        cut = with_rules(cut, sound={each: rule[each] for each in SOUND_PARTS if rule.get(each)})
        if part == "effects":
            cut = _with_amount_of_effects(cut, op, material)
        else:
            cut = _with_amount_of_cues(cut, part, op, material)
    return cut


def stop_music(cut: Cut, op: ops.StopMusic, material: Material) -> Cut:
    """A stop of BEAT's that the new one overlaps takes its range, and no second one is added."""
    after = sound.stop_music(cut, op, material)
    (new,) = (cue for cue in after.cues if cue not in cut.cues)
    for own in (cue for cue in cut.cues if cue.kind == "stop" and design.is_own(cue)):
        if own.placed(cut.rate).overlaps(new.placed(cut.rate)):
            if (own.at_sample, own.samples) == (new.at_sample, new.samples):
                note("The music stops there already.")
            return changed(cut, placed_as(own, new), on=own.on, reason="request")
    return after


def replace_music(cut: Cut, op: ops.ReplaceMusic, material: Material) -> Cut:
    """BEAT's low start gives way to loud bars in the opening, and eases if quieter ones play.

    Where the beats shift, a change to the music that follows nothing moves with them.
    """
    kept = [x for x in cut.cues if x.is_sound or x.locked or moment_of(cut, x.on) is not None]
    cut = added(without(retiming.replace_music(cut, op, material), *kept), *kept)
    rise = next((cue for cue in cut.cues if cue.id == cut.designed.get(design.RISE)), None)
    if not (rise and design.is_own(rise)):
        return cut
    if op.source == "loud" and frames_of(cut, op.during).start < opening_frames(cut):
        return without(cut, rise)
    refitted = design.with_design(cut, material.facts.music, design.RISE.__eq__)
    deeper = any(cue.id == rise.id and cue.gain_db <= rise.gain_db for cue in refitted.cues)
    return cut if deeper else refitted


def move(cut: Cut, item: Cue | FilmSound, to: ops.Place) -> Cut:
    """A hit or an effect begins on the moment, and a swell ends on it. Effects leave sync."""
    if to.id == item.id:
        raise InputError(sentence(f"{name(cut, item)} cannot be put next to itself"))
    if isinstance(item, Cue) and not item.is_sound:
        cut = sound.move_cue(cut, item, to)
        return changed(cut, find(cut, item.id), on="")
    (frame, on), frames = _moment(cut, to), item.placed(cut.rate).frames
    if isinstance(item, FilmSound):
        at_sample = min(cut.rate.sample(frame), cut.rate.sample(cut.frames) - item.samples)
        return changed(cut, item, at_sample=max(at_sample, 0), reason="request")
    if item.kind == "hit":
        return changed(cut, placed_as(item, cue_on(cut, "hit", frame, frame + frames, on)))
    end = before_any_stop(cut, frame)
    place = _ending_on(cut, end, cue_on(cut, "swell", end - frames, end, on))
    return changed(cut, placed_as(item, place))


def resize(cut: Cut, item: Cue | FilmSound, by_s: float, edge: Edge, material: Material) -> Cut:
    """A sound keeps its moment: a swell changes at its start, and any other at its end. If an
    `edge` is named, that side lands on a beat. An effect grows no further than its clip, and not
    into speech."""
    if isinstance(item, Cue) and not item.is_sound:
        return sound.resize_cue(cut, item, by_s, edge)
    rate, lies = cut.rate, item.placed(cut.rate)
    beat = beat_at(cut, lies.at_frame)
    frames = lies.frames + max(round(rate.frame(abs(by_s)) / beat), 1) * beat * (
        1 if by_s > 0 else -1
    )
    swell = isinstance(item, Cue) and item.kind == "swell"
    if edge and swell:
        frames = lies.end_frame - whole_beats(cut, lies.at_frame, -by_s)
    elif edge:
        frames = whole_beats(cut, lies.end_frame, by_s) - lies.at_frame
    room = min(lies.end_frame if swell else cut.frames - lies.at_frame, rate.frame(LONGEST_S))
    if isinstance(item, FilmSound):
        ends = [clip.end_frame - lies.at_frame for clip in cut.clips if cut.in_sync(clip, item)]
        ahead = material.facts.speech[rate.frame(item.source.start_s) :][:room]
        room = min([[*ahead, True].index(True), *ends])
    frames = min(max(frames, min(rate.frame(SHORTEST_S), lies.frames)), max(room, lies.frames))
    if frames == lies.frames:
        raise InputError(
            sentence(f"{name(cut, item)} is as {'long' if by_s > 0 else 'short'} as it can be")
        )
    first = lies.end_frame - frames if swell else lies.at_frame
    at_sample = rate.sample(first) if swell else item.at_sample
    samples = rate.sample(first + frames) - at_sample
    return changed(cut, item, at_sample=at_sample, samples=samples, reason="request")


def set_level(cut: Cut, op: ops.SetLevel, material: Material) -> Cut:
    """As `sound.set_level`, with hits and swells among the effects, and a rise in the music."""
    item = find(cut, op.id) if op.id else None
    if isinstance(item, Cue) and (op.of, item.kind) in (
        *(("effects", kind) for kind in ("hit", "swell")),
        ("music", "rise"),
    ):
        return _raised(cut, item, op.by_db)
    made = [cue for cue in cut.cues if cue.is_sound]
    if op.of != "effects" or item or not made:
        return sound.set_level(cut, op, material)
    if not op.during:
        levels = cut.levels.model_copy(
            update={"effects_db": sound.summed_db(cut.levels.effects_db, op.by_db)}
        )
        return cut.model_copy(update={"levels": levels})
    frames = frames_of(cut, op.during)
    sounds: list[Cue | FilmSound] = [*cut.effects, *made]
    lying = ((each, each.placed(cut.rate)) for each in sounds)
    inside = [x for x, at in lying if at.at_frame < frames.stop and frames.start < at.end_frame]
    if not inside:
        raise InputError("That range has no effects.")
    for each in inside:
        cut = _raised(cut, each, op.by_db)
    return cut


def with_changed_cues_owned(before: Cut, cut: Cut) -> Cut:
    """A cue that an operation has itself changed is the user's from now on."""
    was = {cue.id: cue for cue in before.cues}
    for cue in cut.cues:
        if cue.id in was and was[cue.id].model_copy(update={"locked": cue.locked}) != cue:
            cut = changed(cut, cue, reason="request")
    return cut


def _with_amount_of_cues(cut: Cut, part: SoundPart, op: ops.SetSound, material: Material) -> Cut:
    def of_part(purpose: str) -> bool:
        return design.part_of(purpose) == part

    ours = {id_ for purpose, id_ in cut.designed.items() if of_part(purpose)}
    if op.amount == "none":
        gone = [x for x in cut.cues if (x.id in ours or f"{x.kind}s" == part) and not x.locked]
        cut = without(cut, *gone)
    if op.amount in ("none", "usual"):
        left = {cue.id for cue in cut.cues}
        designed = {p: id_ for p, id_ in cut.designed.items() if id_ in left or id_ not in ours}
        cut = cut.model_copy(update={"designed": designed})
    if cut.mostly_gaps and not cut.designed:
        return cut
    return design.with_design(cut, material.facts.music, of_part)


def _with_amount_of_effects(cut: Cut, op: ops.SetSound, material: Material) -> Cut:
    if op.amount == "none":
        return without(cut, *(effect for effect in cut.effects if not effect.locked))
    if op.amount == "less":
        loudness_db, facts = material.facts.survey.loudness_db, material.facts
        own = [x for x in cut.effects if x.reason == "chosen" and not x.locked]
        own.sort(key=lambda effect: loudness_db[facts.frames(effect.source)].max(initial=-100))
        return without(cut, *own[: max(len(cut.effects) - suited_effects(cut), 1)])
    count = max(suited_effects(cut) - len(cut.effects), MORE_EFFECTS * (op.amount == "more"))
    after = with_effects(cut, material, cut.clips, count)
    if op == ops.SetSound(of="effects", amount="more") and after == cut and not cut.mostly_gaps:
        raise InputError(
            "No other clip has a sound that stands clear of speech and the film's score; "
            'name one to hear it anyway, as in "let me hear clip 12".'
        )
    return after


def _moment(cut: Cut, to: ops.Place) -> tuple[int, str]:
    """The frame that a place means for a sound, and what begins there."""
    frame = min(start_for(cut, to, 0), cut.frames - 1)
    if to.where == "at":
        frame = nearest_beat(cut, frame)
    item = neighbour(cut, to)
    named = item.id if item and to.where == "before" and not isinstance(item, Cue) else ""
    return frame, "title" if frame == cut.hit_frame else named or begun_at(cut, frame)


def _free_moment(cut: Cut, kind: str) -> tuple[int, str]:
    """The best moment that has no such cue near it and no speech. For a rise, it is the climax."""
    moments = [(moment_of(cut, on) or 0, on) for on in design.big_moments(cut)]
    if kind == "rise":
        return next((each for each in moments if each[1] == "climax"), moments[0])
    taken, frame = [accent_frame(cut, x) for x in cut.cues if x.kind == kind], cut.rate.frame
    free = (
        (at, on)
        for at, on in moments
        if all(abs(at - other) > frame(design.SWELL_S) for other in taken)
        and not design.is_spoken_over(cut, at - frame(0.3), at + frame(0.5))
    )
    return next(free, moments[0])


def _ending_on(cut: Cut, frame: int, cue: Cue) -> Cue:
    if cut.rate.seconds(frame) < SHORTEST_S:
        raise InputError(f"A {cue.kind} leads up to a moment, so name a later one.")
    return cue


def _raised(cut: Cut, item: Cue | FilmSound, by_db: float) -> Cut:
    return changed(cut, item, gain_db=sound.summed_db(item.gain_db, by_db))
