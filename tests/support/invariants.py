"""What must hold of every cut that operations make, and of every change from one to the next."""

import re
from itertools import combinations

import numpy as np

from beat_trailer.aligner.arrays import runs
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Clip, Cue, FilmSound, Line, WordGaps
from beat_trailer.store.cut_file import first_fault
from beat_trailer.tools.editing.changes import NOTHING, describe_changes
from beat_trailer.tools.editing.difference import difference
from beat_trailer.tools.editing.grid import edges_of, shortest_clip
from beat_trailer.tools.editing.items import name
from beat_trailer.tools.editing.sound.places import moment_of

NEW_BEATS = (ops.SetLength, ops.SetMusicRange)
PLACE = {"at_frame", "frames", "source_frame", "at_sample", "samples", "source_sample"}
RETIMING = (
    *(ops.Move, ops.Swap, ops.Trim, ops.Hold, ops.Insert, ops.Replace, ops.RemoveRange),
    *(ops.AddBlack, ops.AddCard, ops.SetCard, ops.SetTitle, ops.SetTaglines, ops.AddLine),
    *(ops.ShowSpeaker, ops.FindLines, ops.SetPace, ops.ReplaceMusic, ops.SetOutline),
    *NEW_BEATS,
)
"""Only these may move a clip or change its length."""
ENDING = (ops.Trim, ops.Move, ops.Swap, ops.Insert, ops.Replace, *NEW_BEATS)
"""These can leave a title or a last clip that is too short for the music's decay."""
LOCAL = (ops.Move, ops.Swap, ops.Trim, ops.Hold, ops.Insert, ops.Replace, ops.Slip, ops.Remove)


def check_cut(material, cut):
    assert first_fault(cut) is None
    assert not cut.gaps and cut.word_gaps == WordGaps()
    ids = [item.id for item in cut.items()]
    assert all(ids) and len(set(ids)) == len(ids), "ids are unique"
    assert sum(part.samples for part in cut.music_parts) == cut.rate.sample(cut.frames)
    _check_footage(material, cut)
    _check_words(material, cut)


def check_change(material, before, op, after):
    wanted = after.rate.frame(op.seconds) if isinstance(op, ops.SetLength) else before.frames
    assert after.frames == wanted, "the length is exact"
    _check_beats(before, after)
    _check_black(before, op, after)
    _check_locks(before, op, after)
    _check_bans(material, before, op, after)
    _check_sync(before, op, after)
    _check_untouched(before, op, after)
    _check_cues(before, op, after)
    old = {item.id for item in before.items()}
    assert after.ids_given >= before.ids_given
    assert all(int(x.id[1:]) > before.ids_given for x in after.items() if x.id not in old)
    check_answer(before, after)


def check_answer(before, after):
    """The difference turns one cut into the other, and the sentences name just what is in it."""
    changes = difference(before, after)
    replayed = {item.id: item for item in before.items()}
    for change in changes:
        if change.old:
            assert replayed.pop(change.old.id) == change.old
        if change.new:
            replayed[change.new.id] = change.new
    assert _contents(replayed.values()) == _contents(after.items())

    said = describe_changes(before, after)
    assert not changes or said != [NOTHING]
    text = " ".join(said)
    old = [change.old for change in changes if isinstance(change.old, Clip) and not change.new]
    new = [change.new for change in changes if isinstance(change.new, Clip)]
    assert _numbers(text, "old ") == {before.clips.index(clip) + 1 for clip in old}, said
    assert _numbers(text, "(?<!old )(?<!was )") == {after.clips.index(x) + 1 for x in new}, said
    names = {
        name(after, change.new) if _by_new_name(change) else name(before, change.old)
        for change in changes
        if not isinstance(change.old or change.new, Clip)
    }
    assert all(each.lower() in text.lower() for each in names), said
    others = {name(after, item) for item in after.words if item.text} - names
    assert not any(each.lower() in text.lower() for each in others), said


def black(cut):
    """The frames with neither a clip nor a card that is wholly on black."""
    flags = np.ones(cut.frames, bool)
    on_black = [card for card in cut.cards if not any(map(card.overlaps, cut.clips))]
    for item in (*cut.clips, *on_black):
        flags[item.at_frame : item.end_frame] = False
    return flags


def synced(cut):
    """The ids of each clip and line that are in sync."""
    return {(c.id, line.id) for c in cut.clips for line in cut.lines if cut.in_sync(c, line)}


def _by_new_name(change):
    """What is new, and a cue or an effect that BEAT itself has refitted."""
    sound = type(change.new) in (Cue, FilmSound) and change.new.reason == "chosen"
    asked = "locked" in change.fields or (change.fields and type(change.new) is FilmSound)
    return not change.old or (sound and not asked)


def _contents(items):
    return {item.id: item.model_dump(exclude={"reason"}) for item in items}


def _numbers(text, prefix):
    """The clips that the text names, as in "clips 2, 5 to 9 and 12"."""
    number = r"\d+(?![\d.:]\d)\b"
    lists = re.findall(rf"{prefix}\bclips? ({number}(?:(?:, | and | to ){number})*)", text, re.I)
    ranges = re.findall(r"(\d+)(?: to (\d+))?", ", ".join(lists))
    return {n for first, last in ranges for n in range(int(first), int(last or first) + 1)}


def _check_footage(material, cut):
    facts, rules = material.facts, cut.rules
    hidden = facts.flags(rules.keep_out)
    if rules.only:
        hidden |= ~facts.flags(rules.only)
    if rules.spoiler_share:
        hidden[round(facts.credits_frame * (1 - rules.spoiler_share)) :] = True
    shown = np.zeros(len(hidden), int)
    for clip in cut.clips:
        after = cut.clip_after(clip)
        dissolves = after and after.opens_with == "dissolve"
        end = clip.source_end + (after.opening_frames if dissolves else 0)
        frames = slice(clip.source_frame - clip.lead_frames, end)
        assert not hidden[frames].any(), f"{clip.id} shows what is hidden"
        assert facts.shot_at(frames.start) == facts.shot_at(end - 1), f"{clip.id} crosses a cut"
        assert clip.frames >= shortest_clip(cut.rate), f"{clip.id} is a flash"
        shown[clip.source_frames] += 1
    assert shown.max() <= 1, "footage is repeated"
    for sound in (*cut.lines, *cut.effects):
        assert not hidden[facts.frames(sound.source)].any(), f"{sound.id} plays what is hidden"


def _check_words(material, cut):
    for one, other in combinations(cut.words, 2):
        under_title = {getattr(x, "role", None) for x in (one, other)} == {"title", "slate"}
        apart = not cut.place_of(one).overlaps(cut.place_of(other))
        assert apart or under_title, f"{one.id} overlaps {other.id}"
    for line in cut.lines:
        lies = line.placed(cut.rate)
        for clip in cut.clips:
            if clip.overlaps(lies) and not cut.in_sync(clip, line):
                speech = material.facts.speech[clip.source_frames]
                under = speech[
                    max(lies.at_frame - clip.at_frame, 0) : lies.end_frame - clip.at_frame
                ]
                assert cut.rate.seconds(under.sum()) <= 0.25, f"{clip.id} mouths other words"


def _check_beats(before, after):
    allowed = {*edges_of(after.steps), after.frames}
    if after.steps == before.steps:
        allowed |= {
            edge for x in (*before.clips, *before.cards) for edge in (x.at_frame, x.end_frame)
        }
    locked = [each for each in (*before.clips, *before.cards) if each.locked]
    allowed |= {edge for each in locked for edge in (each.at_frame, each.end_frame)}
    if after.clips[-1].end_frame > after.hit_frame:
        allowed.add(after.clips[-1].end_frame)  # The music's decay has no beats.
    for clip in after.clips:
        assert {clip.at_frame, clip.end_frame} <= allowed, f"{clip.id} is off the beat"


def _check_black(before, op, after):
    """Black comes only by request, or after the last hit from an operation on the ending."""
    if isinstance(op, ops.AddBlack):
        return
    old, new = black(before), black(after)
    had, beat = len(runs(old)), max(step.frames for step in after.steps)
    closing = any(
        x.id == getattr(op, "id", 0) for x in before.cards if x.at_frame > after.hit_frame
    )
    if new[after.hit_frame :].any() and (had or isinstance(op, ENDING) or closing):
        new[after.hit_frame :] = False
    assert new.sum() <= old.sum() + had * beat, f"{op!r} left black"


def _check_locks(before, op, after):
    now = {item.id: item for item in after.items()}
    for item in before.items():
        if item.locked and op != ops.Unlock(id=item.id):
            assert item.id in now and now[item.id].locked, f"{item.id} was locked, and went"
            held = {"text"} if isinstance(op, NEW_BEATS) else PLACE | {"text", "gain_db"}
            assert now[item.id].model_dump(include=held) == item.model_dump(include=held)


def _check_bans(material, before, op, after):
    facts = material.facts
    old, new = (facts.flags([x.source(cut.rate) for x in cut.clips]) for cut in (before, after))
    banned = facts.flags(after.rules.bans)
    if not isinstance(op, ops.Insert | ops.Replace):
        assert all(
            ban in after.rules.bans for ban in before.rules.bans if "shows" not in ban.reason
        )
    assert not (new & ~old & banned).any(), "banned footage came in"
    for line in after.lines:
        assert not any(span == line.source for span in after.rules.banned_lines)


def _check_sync(before, op, after):
    named = {getattr(op, "id", None), getattr(op, "other", None)}
    lines = {line.id for line in before.lines}
    if named & lines or isinstance(op, ops.AddLine):
        return
    left = {item.id for item in after.items()}
    for pair in synced(before):
        assert pair in synced(after) or not set(pair) <= left, f"{pair} fell out of sync"


def _check_cues(before, op, after):
    """Cues keep to what they are on, and change no further unless the music or the rule does."""
    old, new = ({cue.id: cue for cue in cut.cues} for cut in (before, after))
    about_sound = isinstance(op, ops.SetSound | ops.SetLevel | ops.AddCue | ops.StopMusic)
    about_sound |= isinstance(op, ops.SetOutline)
    if isinstance(op, ops.ReplaceMusic):
        # BEAT's low start may give way to the new bars.
        old = {id_: x for id_, x in old.items() if (x.kind, x.reason) != ("rise", "chosen")}
        new = {id_: x for id_, x in new.items() if (x.kind, x.reason) != ("rise", "chosen")}
    for purpose, id_ in before.designed.items():
        if not any(cue.id == id_ for cue in before.cues) and not isinstance(op, ops.SetSound):
            assert after.designed.get(purpose) == id_, f"the {purpose} was removed, and is back"
    for cue in new.values():
        lies, was = cue.placed(after.rate), old.get(cue.id)
        if cue.reason == "chosen" and not cue.locked and not (was and was.locked):
            assert cue.id in after.designed.values()
            if was is None or moment_of(before, was.on) != moment_of(after, cue.on):
                _check_own_place(after, cue)
        if was is None or about_sound or cue.id == getattr(op, "id", None):
            continue
        if cue.reason == "request" or not isinstance(op, NEW_BEATS):
            assert cue.gain_db == was.gain_db, f"{cue.id} lost its level"
        then, now = moment_of(before, was.on), moment_of(after, cue.on)
        if cue.id == after.designed.get("swell into title") and cue.reason == "chosen":
            continue  # It follows the stop.
        if then is None and not cue.is_sound and after.steps != before.steps:
            continue  # It keeps to the beats.
        if then == now and not isinstance(op, NEW_BEATS):
            assert cue == was, f"{cue.id} changed for nothing"
        elif cue.kind == "hit" and cue.reason == "request" and not cue.locked and then and now:
            wanted = was.placed(before.rate).at_frame + now - then
            assert lies.at_frame == np.clip(wanted, 0, after.frames - 1), f"{cue.id} was left"
    if not (about_sound or isinstance(op, NEW_BEATS)):
        assert all(x.on in {y.id for y in after.lines} for x in new.values() if x.id not in old)
    for id_ in set(old) - set(new) - {getattr(op, "id", None)}:
        orphaned = moment_of(after, old[id_].on) is None and old[id_].on
        assert (
            about_sound or orphaned or (isinstance(op, NEW_BEATS) and old[id_].reason == "chosen")
        )


def _check_own_place(cut, cue):
    lies, moment = cue.placed(cut.rate), moment_of(cut, cue.on)
    if line := next((x.placed(cut.rate) for x in cut.lines if x.id == cue.on), None):
        covers = lies.at_frame <= line.at_frame and line.end_frame <= lies.end_frame
        assert (
            covers if cue.kind == "level" else lies.at_frame >= min(line.end_frame, cut.frames - 1)
        )
    elif cue.kind == "hit":
        assert lies.at_frame == moment
    else:
        assert lies.end_frame == moment or (cue.kind, cue.on) == ("swell", "title")


def _check_untouched(before, op, after):
    changes = [each for each in difference(before, after) if each.old]
    named = {getattr(op, "id", None), getattr(op, "other", None)}
    others = [each for each in changes if each.old.id not in named]
    clips = [each for each in others if isinstance(each.old, Clip)]
    if not (isinstance(op, RETIMING) or getattr(op, "join", False)):
        assert not any(each.shift or each.growth for each in clips), "another clip was retimed"
    if isinstance(op, LOCAL):
        lost = [each for each in others if isinstance(each.old, Line | Card) and not each.new]
        assert not lost, "words were lost"
        altered = [each for each in clips if each.resized or each.slipped or not each.new]
        sizes = [x.frames for cut in (before, after) for x in cut.clips if x.id in named]
        sizes += [c.growth for c in changes if c.new and c.new.reason == "request"]
        sizes += [c.new.frames for c in clips if c.reordered]
        sizes += [x.frames for x in after.clips if int(x.id[1:]) > before.ids_given]
        sizes += [before.place_of(x).frames for x in before.words if x.id in named]
        beats = sum(map(abs, sizes)) / min(step.frames for step in after.steps[1:])
        assert len(altered) <= 2 + beats, "too many other clips changed"
