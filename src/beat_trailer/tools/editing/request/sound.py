"""Clauses about levels, stops, which music plays, and the film's own sounds."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.operations.footage import talks
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.frames import SOUNDS, Clause, Mention
from beat_trailer.tools.editing.request.items import targets, wants_removal
from beat_trailer.tools.editing.request.places import LENGTHS, seconds_of, take_range
from beat_trailer.tools.editing.request.shots import clips_like
from beat_trailer.tools.editing.request.whole import PEOPLE
from beat_trailer.tools.editing.request.targets import find, kind_of, range_of, referent

LEVEL_STEP_DB = 4.0
STOP_S = 1.0
MORE_EFFECTS = 3
MUSIC_SLACK_S = 2.0
"""A range this much longer than the trailer lets the edit find an ending, and still start there."""


def read_sound(clause: Clause, scope: Scope) -> Meaning | None:
    if (
        clause.names("noise")
        and not clause.names(*SOUNDS)
        and (clause.verbs or clause.has("wish", "more"))
        and not (clause.subject and clause.subject.is_precise)
    ):
        if clause.subject and clause.subject.noun == "noise":
            raise Declined(
                "BEAT cannot yet add sounds of its own. It can stop the music for a moment, or "
                'play the film\'s own sound: "let me hear clip 12".'
            )
    for reader in (_passage, _effects, _stop, _level):
        if meaning := reader(clause, scope):
            return meaning
    return None


def _stem(clause: Clause, scope: Scope) -> str:
    """Which sound the clause is about, if any."""
    kind = kind_of(clause.subject, scope)
    if kind in ("music", "dialogue", "effects", "line"):
        return kind
    other = clause.find(
        "", "of", "in", "over", "for", where=lambda m: m.noun in ("music", "dialogue", "effects")
    )
    if (
        kind in ("sound", "stop", "", "trailer", "part")
        and other
        and (other.role != "over" or kind == "sound" and other.noun == "music")
    ):
        other.used = True
        return other.noun
    return "music" if kind == "sound" else ""


def _passage(clause: Clause, scope: Scope) -> Meaning | None:
    """Which part of the track plays."""
    music = clause.find(where=lambda m: m.noun == "music") or (
        clause.subject if clause.subject and clause.subject.noun == "music" else None
    )
    if music is None or clause.has("not") or clause.does("stop", "duck", "raise", "lower"):
        return None
    words, level = clause.text.lower(), clause.want("level")
    passage = any(
        word in words
        for word in ("part", "section", "bit of", "passage", "bars", "portion", "stretch")
    )
    calm = clause.tags.get("mood") in ("calm", "gentle") or (level and level.sign < 0)
    big = (
        clause.tags.get("mood") in ("intense", "energetic", "epic", "dramatic")
        or (level and level.sign > 0)
        or clause.want("size")
        or any(w in words for w in ("chorus", "heavi", "biggest", "loudest"))
    )
    calm = calm or any(word in words for word in ("quiet", "calm", "soft", "gentl"))
    if (
        (passage or "chorus" in words)
        and (calm or big)
        and (clause.does("use", "open", "close", "start", "put", "last") or clause.has("wish"))
        and not clause.has("too")
    ):
        music.used = True
        clause.take_all(where=lambda m: m.noun == "act" and not m.role)
        default = Mention(noun="opening" if calm or clause.does("open", "start") else "climax")
        during = take_range(clause, scope, items=True) or range_of(default, scope)
        return Meaning([ops.ReplaceMusic(during=during, source="quiet" if calm else "loud")])
    if (
        level
        or not (
            clause.does("use", "start", "open", "last", "put", "cut", "avoid") or clause.has("wish")
        )
        or wants_removal(clause)
        and not clause.does("avoid")
    ):
        return None
    timed = clause.take(
        "from", "at", "", "between", where=lambda m: (m.times or m.span) and m is not music
    )
    top = music.edge == "start" or clause.take(
        "from",
        "at",
        "with",
        where=lambda m: m.noun == "start" or (m.noun == "music" and m.edge == "start"),
    )
    if not (timed or top) or (top and clause.does("avoid")):
        return None
    clause.take_all(where=lambda m: m.noun == "music")
    cut, track_s = scope.cut, scope.material.facts.music.facts.duration_s
    start_s, end_s = (
        timed.span if timed and timed.span else ((timed.times[0] if timed else 0.0), None)
    )
    if timed and timed.span and clause.does("avoid"):
        start_s, end_s = timed.span[1], track_s
    elif start_s < 0:
        start_s, end_s = max(track_s + start_s, 0), track_s
    if during := take_range(clause, scope, items=True):
        return Meaning([ops.ReplaceMusic(during=during, source=start_s)])
    end_s = end_s or min(start_s + cut.length_s + MUSIC_SLACK_S, track_s)
    return Meaning([ops.SetMusicRange(track=Span(start_s=start_s, end_s=max(end_s, start_s + 1)))])


def _stop(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    silence = (
        subject is not None and subject.noun == "stop" and not subject.definite and not subject.ids
    )
    silence = silence or (
        clause.does("stop") and "silen" in clause.text.lower() and subject is None
    )
    stopped = (
        clause.does("stop")
        or "silen" in clause.text.lower()
        or wants_removal(clause)
        or (clause.has("off", "out") and not clause.wants)
    )
    stopped = stopped or (
        clause.does("remove", "cut")
        and not any(a.unit == "db" for a in clause.amounts)
        and not clause.has("down", "back")
    )
    if (
        clause.has("down")
        and not clause.does("stop")
        or any(a.unit == "db" for a in clause.amounts)
        or "degree" in clause.tags
        and not clause.does("stop")
        and clause.tags["degree"] == "0.5"
        and "moment" not in clause.text
    ):
        return None
    if not (silence or (stopped and kind_of(subject, scope) in ("music", "sound"))) or (
        clause.has("not") and clause.does("stop")
    ):
        return None
    cut, amount = scope.cut, clause.take_amount(*LENGTHS)
    length_s = seconds_of(amount, cut) if amount else None
    clause.take_all(where=lambda m: m.noun == "music")
    if clause.find(
        "over",
        "in",
        where=lambda m: m.noun in ("dialogue", "line") and not m.is_precise and not m.words,
    ):
        clause.take("over", "in")
        spans = [range_of(Mention(ids=[line.id]), scope) for line in cut.lines]
        return Meaning([ops.StopMusic(during=span) for span in spans])
    if before := clause.take("before"):
        end_s = range_of(referent(before, scope), scope).start_s
        during = Span(start_s=max(end_s - (length_s or STOP_S), 0), end_s=end_s)
    elif (
        after := clause.find(
            "after", "at", "from", where=lambda m: not m.span and m.noun not in ("start", "end")
        )
    ) and not clause.find("to", "until"):
        after.used, span = True, range_of(referent(after, scope), scope)
        start_s = span.end_s if after.role == "after" else span.start_s
        for_good = (
            any(word in clause.text.lower() for word in ("finish", " end"))
            or clause.has("onwards")
            or after.role == "from"
        )
        length_s = length_s or (
            cut.length_s
            if for_good
            else span.length_s
            if after.role == "at" and span.length_s
            else 1.5 * STOP_S
        )
        during = Span(start_s=start_s, end_s=min(start_s + length_s, cut.length_s))
    elif over := clause.take(
        "over", where=lambda m: kind_of(m, scope) in ("clip", "card", "line", "it") and not m.times
    ):
        during = range_of(referent(over, scope), scope)
    elif found := take_range(clause, scope, items=True):
        during = found
    else:
        raise Declined('Say when, as in "stop the music for a second before the title".')
    if length_s and not before:
        during = Span(start_s=during.start_s, end_s=min(during.start_s + length_s, cut.length_s))
    return Meaning([ops.StopMusic(during=during)])


def _effects(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    if (
        subject is None
        or clause.want("level")
        or clause.does("raise", "lower")
        or clause.has("up", "down")
    ):
        return None
    cut, facts = scope.cut if subject.noun == "effects" or clause.does("hear") else None, None
    if cut is None:
        return None
    if subject.noun == "effects" and (wants_removal(clause) or clause.does("stop")):
        if not cut.effects:
            raise Declined("The cut plays none of the film's own sounds.")
        return Meaning([ops.Remove(id=effect.id) for effect in cut.effects])
    if clause.has("not") or kind_of(subject, scope) not in ("effects", "clip", "sound"):
        return None
    if subject.noun == "effects" and not (
        clause.has("more", "lack", "wish") or clause.does("add", "hear", "put", "use")
    ):
        return None
    facts = scope.material.facts
    quiet = [
        c
        for c in cut.clips
        if c.speed == 1 and not talks(facts, c) and not any(cut.in_sync(c, x) for x in cut.effects)
    ]
    quiet = [c for c in quiet if not any(c.overlaps(x.placed(cut.rate)) for x in cut.lines)]
    named = (
        subject
        if kind_of(subject, scope) == "clip"
        else clause.take(
            "over", "in", "of", "for", "from", "at", where=lambda m: kind_of(m, scope) == "clip"
        )
    )
    if named and named.is_precise:
        return Meaning([ops.HearFilm(id=clip.id) for clip in find(named, scope).items])
    if named:
        quiet = sum(clips_like(scope, named.words, quiet), [])[:4]
        if not quiet:
            raise Declined(
                f'No clip seems to show "{named.words}". Give its number, as in "let me hear clip 12".'
            )
    elif during := take_range(clause, scope):
        quiet = [c for c in quiet if during.start_s <= cut.rate.seconds(c.at_frame) < during.end_s]
    quiet.sort(key=lambda clip: -float(facts.survey.loudness_db[clip.source_frames].max()))
    return Meaning([ops.HearFilm(id=clip.id) for clip in quiet[: 1 if named else MORE_EFFECTS]])


def _sign(clause: Clause) -> tuple[int, bool]:
    """1 for louder, -1 for quieter or 0, and whether that is only implied."""
    if clause.does("lower", "duck", "limit") or clause.has("down"):
        return -1, False
    if (
        clause.does("raise")
        or clause.has("up")
        or (
            clause.does("move")
            and not clause.has("back")
            and not clause.want("time")
            and not clause.find("to", "before", "after")
        )
    ):
        return 1, False
    if (
        clause.has("back")
        and clause.does("cut", "put", "move", "make")
        and not clause.does("restore")
    ):
        return -1, False
    if want := clause.want("level"):
        return want.sign, want.implied
    if clause.has("excess", "less"):
        return -1, clause.has("excess")
    decibels = any(amount.unit == "db" for amount in clause.amounts)
    if decibels and (clause.does("cut", "remove") or "-" in clause.text or "minus" in clause.text):
        return -1, False
    return int(clause.has("more") or decibels), False


def _level(clause: Clause, scope: Scope) -> Meaning | None:
    sign, implied = _sign(clause)
    speech = (
        clause.does("hear")
        and not scope.follows_level
        and clause.want("level")
        and kind_of(clause.subject, scope) in ("", "clip", "trailer", "it")
    )
    stem = "music" if clause.does("duck") else "dialogue" if speech else _stem(clause, scope)
    loudness = any(
        word in clause.text.lower()
        for word in ("loud", "quiet", "audible", "hear", "volume", "noisy")
    )
    if (
        not stem
        and loudness
        and clause.want("level")
        and kind_of(clause.subject, scope) in ("", "trailer", "part")
    ):
        stem = "music"
    if (
        not stem
        and loudness
        and clause.want("level")
        and clause.subject
        and (PEOPLE.search(clause.subject.words.lower()) or clause.has("actor"))
    ):
        stem = "dialogue"
    if not (sign and stem) or clause.has("not"):
        return None
    if stem == "line" and not (
        clause.want("level")
        or clause.does("raise", "lower")
        or any(a.unit == "db" for a in clause.amounts)
    ):
        return None
    amount = clause.take_amount("db")
    by_db = sign * min(amount.value if amount else LEVEL_STEP_DB * clause.degree, 60)
    if (
        clause.does("duck")
        and (
            clause.is_remark
            or not clause.text.lower().split()[0].startswith("duck")
            and "ducks" in clause.text.lower()
        )
        and not clause.has("excess", "too", "enough")
    ):
        return None
    if clause.does("duck") and (
        clause.has("less", "excess", "too") or clause.want("level") and clause.has("too")
    ):
        by_db = -by_db
    if stem == "line":
        lines = targets(clause, scope).items
        whole = len(lines) == len(scope.cut.lines) > 1
        return Meaning(
            [
                ops.SetLevel(of="dialogue", by_db=by_db, id=None if whole else x.id)
                for x in lines[: 1 if whole else None]
            ],
            implied=implied,
        )
    if stem != "music":
        clause.take_all(where=lambda m: m.noun in ("music", "sound"))
        return Meaning(
            [ops.SetLevel(of=stem, by_db=by_db, during=take_range(clause, scope, items=True))],
            implied=implied,
        )  # type: ignore[arg-type]
    return _music_level(clause, scope, by_db, implied)


def _music_level(clause: Clause, scope: Scope, by_db: float, implied: bool) -> Meaning:
    subject = clause.subject
    under = clause.take(
        where=lambda m: m is not subject and kind_of(m, scope) in ("line", "dialogue")
    )
    under = under or (
        subject if clause.does("duck") and kind_of(subject, scope) == "line" else None
    )
    if under and (under.is_precise or under.words):
        lines = find(under, scope).items
        return Meaning(
            [ops.SetLevel(of="ducking", by_db=by_db, id=x.id) for x in lines], implied=implied
        )
    speaker = clause.find(
        "over",
        "",
        where=lambda m: (
            m is not subject
            and (
                m.is_description
                and not m.noun
                and PEOPLE.search(m.words.lower())
                or m.noun in ("it", "them")
            )
        ),
    )
    if under or speaker or clause.does("duck", "say"):
        clause.take_all(where=lambda m: m.noun in ("music", "it", "them") or m.is_description)
        return Meaning(
            [ops.SetLevel(of="ducking", by_db=by_db, during=take_range(clause, scope, items=True))],
            implied=implied,
        )
    over = clause.take(
        "over",
        where=lambda m: (
            m.is_description
            and not m.words.lower().startswith(("phone", "laptop", "speaker", "headphone", "tv"))
        ),
    )
    during = range_of(over, scope) if over else take_range(clause, scope, items=True)
    if during is None and subject and subject.is_part:
        during = range_of(subject, scope)
    if during and not during.length_s:
        during = range_of(Mention(noun="clip", times=[during.start_s]), scope)
    if during is None and clause.find(where=lambda m: m.role in ("before", "after")):
        raise Unread
    return Meaning([ops.SetLevel(of="music", by_db=by_db, during=during)], implied=implied)
