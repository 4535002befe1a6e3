"""The answer to a request: the difference between two cuts, in sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from beat_trailer.aligner.arrays import runs
from beat_trailer.messages.base import SAMPLE_RATE, Span, clock
from beat_trailer.messages.cut import Card, Clip, Cue, Cut, FilmSound, Heard, Line
from beat_trailer.messages.rules import Scoped, SoundPart
from beat_trailer.tools.editing.difference import Change, difference
from beat_trailer.tools.editing.items import AnyItem, name, sentence
from beat_trailer.tools.editing.parts import changed_parts

NOTHING = "Nothing changed."
ONE_BY_ONE = 5
"""Up to this many clips that changed in one way get a sentence each, and more get one list."""
STANCES = {"more": "Favouring", "less": "Showing less of", "none": "Keeping out"}
LEVELS = {
    "music_db": "The music",
    "dialogue_db": "The dialogue",
    "effects_db": "The effects stem",
    "duck_db": "The music under speech",
}
SOUND: dict[SoundPart, str] = {
    "shape": "shaping of the music",
    "hits": "low hits",
    "swells": "swells",
    "effects": "sounds of the film's own",
}
FILES = ("film", "music", "audio_track", "dialogue_stem", "font", "logo", "picture", "loudness")


def describe_changes(before: Cut, after: Cut) -> list[str]:
    """Names everything that went, came, moved or changed. Clips have their numbers in `after`,
    but for those that went."""
    changes = difference(before, after)
    clips = [each for each in changes if isinstance(each.old or each.new, Clip)]
    others = [each for each in changes if not isinstance(each.old or each.new, Clip)]
    own = [each for each in others if _is_beats_sound(each)]
    others = [each for each in others if each not in own]
    said = [
        *_whole(before, after),
        *_rules(before, after),
        *changed_parts(before, after),
        *(_one(before, after, each) for each in others if not _only_follows(each)),
        *_came_and_went(before, after, clips),
        *_kept(before, after, [each for each in clips if each.old and each.new]),
        *(_one(before, after, each) for each in others if _only_follows(each)),
        *_beats_sounds(before, after, own),
        *_black(before, after),
    ]
    untouched = len(after.clips) - sum(each.new is not None for each in clips)
    if clips and untouched:
        said.append(
            f"The other {untouched} clips are unchanged."
            if untouched > 1
            else "The other clip is unchanged."
        )
    return said or [NOTHING]


def numbered(cut: Cut, clips: Sequence[AnyItem | None]) -> str:
    """Such as "clips 2, 5 to 9 and 12"."""
    ids = {clip.id for clip in clips if clip}
    flags = np.array([clip.id in ids for clip in cut.clips])
    parts = []
    for first, end in runs(flags).tolist():
        if end - first > 2:
            parts.append(f"{first + 1} to {end}")
        else:
            parts += map(str, range(first + 1, end + 1))
    return f"{'clip' if len(ids) == 1 else 'clips'} {listed(parts)}"


def listed(parts: Sequence[str]) -> str:
    """Such as "snow, rain and fog"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _only_follows(change: Change) -> bool:
    """Whether the item is just what it was, at another time, and was not asked to be."""
    old, new = change.old, change.new
    if not (old and new) or change.resized or change.reordered or change.slipped or change.fields:
        return False
    return new.reason == old.reason


def _is_beats_sound(change: Change) -> bool:
    """Whether it is a cue or an effect that BEAT added, and has now fitted to another change."""
    item = change.new or change.old
    if not isinstance(item, Cue | FilmSound) or isinstance(item, Line) or item.reason != "chosen":
        return False
    return not change.fields or (isinstance(item, Cue) and "locked" not in change.fields)


def _beats_sounds(before: Cut, after: Cut, changes: list[Change]) -> Iterator[str]:
    """A list for each way in which they changed, since they are seldom what was asked about."""
    gone = [name(before, each.old) for each in changes if each.old and not each.new]
    came = [name(after, each.new) for each in changes if each.new and not each.old]
    kept = [name(after, each.new) for each in changes if each.new and each.old]
    if gone:
        yield sentence(f"{listed(gone)} {'is' if len(gone) == 1 else 'are'} gone")
    if came:
        yield f"New in the sound: {listed(came)}."
    if kept:
        yield f"The sound follows, with {listed(kept)}."


def _came_and_went(before: Cut, after: Cut, changes: list[Change]) -> Iterator[str]:
    gone = [each.old for each in changes if isinstance(each.old, Clip) and not each.new]
    came = [each.new for each in changes if isinstance(each.new, Clip) and not each.old]
    if len(came) > ONE_BY_ONE:
        yield f"New: {numbered(after, came)}."
        came = []
    for clip in sorted(came, key=lambda clip: clip.reason != "request"):
        if replaced := next((old for old in gone if old.at_frame == clip.at_frame), None):
            gone.remove(replaced)
            yield sentence(
                f"{name(after, clip)}, at {_at(after, clip)}, now shows {_length(after, clip)} "
                f"from {_source(after, clip)} of the film, in place of the old "
                f"{name(before, replaced)}, from {_source(before, replaced)}"
            )
        else:
            yield _one(before, after, Change(None, clip))
    if len(gone) > 2:
        yield f"Gone: the old {numbered(before, gone)}."
    else:
        yield from (_one(before, after, Change(clip, None)) for clip in gone)


def _kept(before: Cut, after: Cut, changes: list[Change]) -> Iterator[str]:
    """What the user changed comes first, then what gave way, and last what only followed."""
    notable = [each for each in changes if not _only_follows(each)]
    asked = [each for each in notable if each.new and each.new.reason == "request"]
    if len(asked) > 2:
        asked = []
    rest = [each for each in notable if each not in asked]
    yield from (_one(before, after, each) for each in asked)
    if len(rest) > ONE_BY_ONE:
        yield from _by_way(after, rest)
    else:
        yield from (_one(before, after, each) for each in rest)

    following = [each for each in changes if _only_follows(each)]
    for way, sign in (("earlier", -1), ("later", 1)):
        if some := [each for each in following if np.sign(each.shift) == sign]:
            shifts_s = [after.rate.seconds(abs(each.shift)) for each in some]
            yield sentence(
                f"{numbered(after, [each.new for each in some])} moved {_amount(shifts_s)} {way}"
                + (", give or take a frame or two" if any(each.growth for each in some) else "")
            )


def _amount(shifts_s: list[float]) -> str:
    low, high = min(shifts_s), max(shifts_s)
    if high < 0.05:
        return "a frame"
    return f"{high:.1f} s" if high - low < 0.25 else f"{low:.1f} to {high:.1f} s"


def _by_way(after: Cut, changes: list[Change]) -> Iterator[str]:
    """A list of clips for each way in which they changed."""
    ways: dict[str, list[AnyItem | None]] = {}
    for change in changes:
        locked = bool(change.new and change.new.locked)
        holds = {
            "Shorter": change.resized and change.growth < 0,
            "Longer": change.resized and change.growth > 0,
            "In a new place": change.reordered,
            "Showing other frames": change.slipped,
            "Locked" if locked else "Unlocked": "locked" in change.fields,
            "With another transition or framing": bool(set(change.fields) - {"locked"}),
        }
        for way in [way for way, true in holds.items() if true] or ["At a new time"]:
            ways.setdefault(way, []).append(change.new)
    yield from (f"{way}: {numbered(after, clips)}." for way, clips in ways.items())


def _one(before: Cut, after: Cut, change: Change) -> str:
    """One item's change as a sentence."""
    old, new = change.old, change.new
    if new is None:
        assert old
        if isinstance(old, Clip):
            return f"The old {name(before, old)}, from {_source(before, old)} of the film, is gone."
        return sentence(f"{name(before, old)} is gone")
    if old is None:
        at = _at(after, new)
        details = _length(after, new) + ("" if name(after, new).endswith(at) else f" at {at}")
        if isinstance(new, Clip):
            details += f", from {_source(after, new)} of the film"
        elif isinstance(new, Heard) and new.gain_db:
            details += f", {_louder(new.gain_db)}"
        return sentence(f"{name(after, new)} is new: {details}")
    said = []
    if change.shift:
        said.append(_moved(_at(before, old), _at(after, new), name(before, old)))
    if change.resized:
        said.append(f"went from {_length(before, old, change)} to {_length(after, new, change)}")
    if change.slipped:
        said.append(f"now starts at {_source(after, new)} of the film, not {_source(before, old)}")
    said += dict.fromkeys(_field(old, new, field) for field in change.fields if field != "on")
    called = name(after, new) if isinstance(new, Clip) else name(before, old)
    if isinstance(new, Clip) and name(before, old) != called:
        called += f", which was {name(before, old)},"
    return sentence(f"{called} {listed(said or ['changed by less than a frame'])}")


def _moved(was: str, now: str, called: str) -> str:
    if was == now:
        return "moved slightly"
    return f"moved to {now}" if called.endswith(was) else f"moved from {was} to {now}"


def _field(old: AnyItem, new: AnyItem, field: str) -> str:
    was, now = getattr(old, field), getattr(new, field)
    if field == "locked":
        return "is locked" if now else "is unlocked"
    if field == "text":
        return f'now reads "{now}"'
    if field == "case":
        cases = {"upper": "in capitals", "lower": "in lower case", "typed": "as it was typed"}
        return f"is now set {cases.get(now, 'in the case of its style')}"
    if field == "focus":
        if now is None:
            return "has a crop that follows its subject again"
        return f"has its vertical and square crop fixed at {now:.0%} of the way across"
    if field == "size":
        return f"is now at {now:.0%} of its style's size"
    if field == "gain_db":
        return f"{'starts' if getattr(new, 'kind', '') == 'rise' else 'is'} {_louder(now - was)}"
    if field == "featured":
        return "has the film's score filtered out" if now else "plays unfiltered"
    if field == "duck_db":
        return f"has the music under it {_louder(now - was)}"
    if isinstance(old, Clip) and isinstance(new, Clip):
        if field in ("opens_with", "transition_frames") and old.opens_with != new.opens_with:
            return f"now opens with a {new.opens_with}"
        if field == "transition_frames":
            return f"has a {'longer' if now > was else 'shorter'} {new.opens_with}"
    if field == "fade_out_frames" and was and now:
        return f"has a {'longer' if now > was else 'shorter'} fade out"
    if field == "fade_out_frames":
        return "now fades out" if now else "no longer fades out"
    return f"has a new {field}"


def _whole(before: Cut, after: Cut) -> Iterator[str]:
    if before.frames != after.frames:
        yield f"The length went from {before.length_s:.4g} s to {after.length_s:.4g} s."
    if before.music_parts != after.music_parts:
        parts = [
            _range(
                part.source_sample / SAMPLE_RATE, (part.source_sample + part.samples) / SAMPLE_RATE
            )
            for part in after.music_parts
        ]
        yield f"The music now plays {listed(parts)} of the track."
    if before.card_style != after.card_style:
        yield f"The cards are now in the {after.card_style} style."
    for field, stem in LEVELS.items():
        if by_db := getattr(after.levels, field) - getattr(before.levels, field):
            yield f"{stem} is {_louder(by_db)}."
    for field in (each for each in FILES if getattr(before, each) != getattr(after, each)):
        yield f"The cut has a new {field.replace('_', ' ')} setting."


def _rules(before: Cut, after: Cut) -> Iterator[str]:
    old, new = before.rules, after.rules

    def where(rule: Scoped) -> str:
        times = _range(rule.start * after.length_s, rule.end * after.length_s)
        return "" if rule.everywhere else f", from {times}"

    for subject in (each for each in new.subjects if each not in old.subjects):
        yield f"{STANCES[subject.stance]}: {subject.phrase}{where(subject)}."
    for subject in (each for each in old.subjects if each not in new.subjects):
        yield f"No longer {STANCES[subject.stance].lower()}: {subject.phrase}."
    for mood in (each for each in new.moods if each not in old.moods):
        yield f"The mood is now {mood.word}{where(mood)}."
    if new.paces != old.paces:
        steps = sum(pace.steps for pace in new.paces) - sum(pace.steps for pace in old.paces)
        scope = where((new.paces or old.paces)[-1])
        yield f"The pace is {'faster' if steps > 0 else 'slower'}{scope}."
    if old.spoiler_share != new.spoiler_share:
        share = f"The last {new.spoiler_share:.0%}" if new.spoiler_share else "None"
        yield f"{share} of the story is now hidden."
    for span in (each for each in new.keep_out if each not in old.keep_out):
        yield f"{_film_range(span)} of the film is kept out."
    for span in (each for each in old.keep_out if each not in new.keep_out):
        yield f"{_film_range(span)} of the film is no longer kept out."
    if old.only != new.only:
        parts = listed([_film_range(span) for span in new.only])
        yield f"Only {parts} of the film is used." if new.only else "All of the film may be used."
    if old.dialogue != new.dialogue:
        yield f"Dialogue is {'on' if new.dialogue else 'off'}."
    ways: dict[str, list[str]] = {}
    for part, called in SOUND.items():
        had, has = old.sound.get(part, 0), new.sound.get(part, 0)
        way = "Off" if not has else "On" if not had else "More" if has > had else "Less"
        ways.setdefault(way, []).extend([called] * (had != has))
    yield from (f"{way}: {listed(parts)}." for way, parts in ways.items() if parts)
    shown = [clip.source(before.rate) for clip in before.clips]
    for ban in (b for b in new.bans if b not in old.bans and b.reason == "banned by request"):
        if not any(map(ban.overlaps, shown)):
            yield f"{_film_range(ban)} of the film is banned."


def _black(before: Cut, after: Cut) -> Iterator[str]:
    old, new = map(_black_stretches, (before, after))
    if old != new:
        stretches = [_range(*map(after.rate.seconds, each)) for each in new]
        yield f"The screen is black from {listed(stretches)}." if new else "The black is gone."


def _black_stretches(cut: Cut) -> list[list[int]]:
    black = np.ones(cut.frames, bool)
    shown: list[Clip | Card] = [*cut.clips, *cut.cards]
    for item in (*shown, *cut.gaps):
        black[item.at_frame : item.end_frame] = False
    return runs(black).tolist()


def _at(cut: Cut, item: AnyItem) -> str:
    return clock(cut.rate.seconds(cut.place_of(item).at_frame))


def _length(cut: Cut, item: AnyItem, change: Change | None = None) -> str:
    digits = 2 if change and abs(cut.rate.seconds(change.growth)) < 0.15 else 1
    return f"{cut.rate.seconds(cut.place_of(item).frames):.{digits}f} s"


def _source(cut: Cut, item: AnyItem) -> str:
    if isinstance(item, Clip):
        return clock(item.source(cut.rate).start_s)
    return clock(getattr(item, "source_sample", 0) / SAMPLE_RATE)


def _louder(by_db: float) -> str:
    return f"{abs(by_db):.3g} dB {'louder' if by_db > 0 else 'quieter'}"


def _range(start_s: float, end_s: float) -> str:
    return f"{clock(start_s)} to {clock(end_s)}"


def _film_range(span: Span) -> str:
    return f"{clock(span.start_s)} to {'the end' if span.end_s > 6 * 3600 else clock(span.end_s)}"
