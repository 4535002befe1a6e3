"""Clauses about which part of the track plays, and where it stops."""

import numpy as np

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import SAMPLE_RATE, Span
from beat_trailer.tools.editing.request.actions.items import wants_removal
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.places import take_range
from beat_trailer.tools.editing.request.lookup.targets import ITEM_KINDS, kind_of, range_of
from beat_trailer.tools.editing.request.lookup.timeline import seconds_of, span_of
from beat_trailer.tools.editing.request.syntax.frames import LENGTHS, Clause, Mention

STOP_S = 1.0
SLACK_S = 2.0
"""A range this much longer than the trailer lets the edit find an ending, and still start there."""
PASSAGE = ("part", "section", "bit of", "passage", "bars", "portion", "stretch", "chorus", "place")
CALM = (
    *("quiet", "quieter", "quietest", "calm", "calmer", "calmest", "soft", "softer", "softest"),
    *("gentle", "gentler", "gentlest", "slower", "mellow", "mellower"),
)
BIG = (
    *("loud", "louder", "loudest", "big", "bigger", "biggest", "heavy", "heavier", "heaviest"),
    *("chorus", "intense", "energetic", "epic", "dramatic", "climactic", "driving", "hardest"),
)
OTHER = ("different", "another", "other", "somewhere else")
CHOICES = 4


def read_music(clause: Clause, scope: Scope) -> Meaning | None:
    return _passage(clause, scope) or _stop(clause, scope)


def _passage(clause: Clause, scope: Scope) -> Meaning | None:
    music = next((m for m in (clause.subject, *clause.mentions) if m and m.noun == "music"), None)
    music = music or (scope.topic if scope.topic and scope.topic.noun == "music" else None)
    if (
        not music
        or clause.has("not")
        or clause.is_remark
        or clause.counts("db")
        or clause.names("stop")
    ):
        return None
    if clause.does("stop", "duck", "raise", "lower") or clause.has("no") or music.role == "over":
        return None
    if clause.says(*PASSAGE, "where it gets") and clause.says(*CALM, *BIG):
        return _by_loudness(clause, scope)
    if clause.want("level") or clause.has("up", "down", "out"):
        return None
    return _by_time(music, clause, scope) or _elsewhere(music, clause, scope)


def _by_loudness(clause: Clause, scope: Scope) -> Meaning:
    calm = clause.says(*CALM)
    clause.take_all(
        where=lambda m: (
            m.noun == "music"
            or (m.noun in ("act", "clip") and m.role in ("", "over") and m.is_general)
        )
    )
    during = take_range(clause, scope, items=True)
    if not during and (
        clause.does("open", "start", "close") or kind_of(clause.subject, scope) == "part"
    ):
        during = range_of(Mention(noun="climax" if clause.does("close") else "opening"), scope)
    if during:
        return Meaning([ops.ReplaceMusic(during=during, source="quiet" if calm else "loud")])
    bars = scope.material.facts.music.facts.bars

    def energy(span: Span) -> float:
        return float(np.mean([bar.energy for bar in bars if bar.overlaps(span)] or [0]))

    return _ranges(sorted(_windows(scope), key=energy, reverse=not calm)[:1])


def _by_time(music: Mention, clause: Clause, scope: Scope) -> Meaning | None:
    """As in "from 0:40 of the track", "from the top" and "skip its first 20 seconds"."""
    skips = clause.does("avoid")
    if (wants_removal(clause) or clause.does("cut")) and not (
        skips or clause.says("of the song", "of the track")
    ):
        return None
    timed = clause.take("from", "at", "", "between", "to", where=lambda m: m.is_bare_time or m.span)
    if (
        not timed
        and clause.does("start", "use", "put")
        and (amount := clause.take_amount("seconds"))
    ):
        shift = clause.want("time")
        now_s = scope.cut.music_parts[0].source_sample / SAMPLE_RATE
        timed = Mention(
            times=[max(now_s + shift.sign * amount.value, 0) if shift else amount.value]
        )
    timed = timed or (
        clause.subject if clause.subject and (clause.subject.times or clause.subject.span) else None
    )
    edge = clause.take("from", "at", "with", where=lambda m: m.noun == "start" or m.edge == "start")
    if music is scope.topic and not (timed or edge):
        return None
    if not (timed or ((edge or music.edge == "start") and not skips)):
        return None
    clause.take_nouns("music", "act")
    track_s, start_s, end_s = scope.material.facts.music.facts.duration_s, 0.0, 0.0
    if timed and timed.span and skips:
        start_s, end_s = timed.span[1], track_s
    elif timed:
        start_s, end_s = timed.span or (timed.times[0], 0)
    if start_s < 0:
        start_s, end_s = max(track_s + start_s, 0), track_s
    if during := take_range(clause, scope, items=True):
        return Meaning([ops.ReplaceMusic(during=during, source=start_s)])
    end_s = end_s or min(start_s + scope.cut.length_s + SLACK_S, track_s)
    return _ranges([Span(start_s=start_s, end_s=max(end_s, start_s + 1))])


def _elsewhere(music: Mention, clause: Clause, scope: Scope) -> Meaning | None:
    """As in "another part of the track", "from later in it", "its end" and "skip its intro"."""
    shift = clause.want("time") if clause.says(*PASSAGE, "from", "in the") else None
    past_intro = music.edge == "start" and (clause.does("avoid") or wants_removal(clause))
    other = clause.says(*PASSAGE) and clause.says(*OTHER)
    if not (shift or past_intro or other or (music.edge == "end" and not wants_removal(clause))):
        return None
    clause.take_nouns("music", "act")
    facts, windows = scope.material.facts.music.facts, _windows(scope)
    if past_intro:
        start_s = min(facts.sections[0].end_s, windows[-1].start_s)
        return Meaning(
            [ops.SetMusicRange(track=Span(start_s=start_s, end_s=facts.duration_s))], implied=True
        )
    playing = [
        Span(
            start_s=part.source_sample / SAMPLE_RATE,
            end_s=(part.source_sample + part.samples) / SAMPLE_RATE,
        )
        for part in scope.cut.music_parts
    ]

    def shared_s(span: Span) -> float:
        return sum(max(min(span.end_s, x.end_s) - max(span.start_s, x.start_s), 0) for x in playing)

    if shift:
        now_s = min(span.start_s for span in playing)
        windows = [span for span in windows if shift.sign * (span.start_s - now_s) > SLACK_S]
    if not windows:
        raise Declined("The track has no such part that is long enough.")
    return _ranges(windows[-1:] if music.edge == "end" else sorted(windows, key=shared_s))


def _windows(scope: Scope) -> list[Span]:
    """A few parts of the track, from its start to its end, each long enough for the trailer."""
    track_s = scope.material.facts.music.facts.duration_s
    length_s = min(scope.cut.length_s + 2 * SLACK_S, track_s)
    starts = dict.fromkeys(np.linspace(0, track_s - length_s, CHOICES).round(1).tolist())
    return [Span(start_s=start_s, end_s=start_s + length_s) for start_s in starts]


def _ranges(spans: list[Span]) -> Meaning:
    first, *others = (ops.SetMusicRange(track=span) for span in spans)
    return Meaning([first], [[other] for other in others])


def _stop(clause: Clause, scope: Scope) -> Meaning | None:
    if not _asks_for_silence(clause, scope):
        return None
    cut, amount = scope.cut, clause.take_amount(*LENGTHS)
    length_s = seconds_of(amount, cut) if amount else None
    clause.take_nouns("music", "sound", "stop")
    if clause.take("over", "in", where=lambda m: m.noun in ("dialogue", "line") and m.is_general):
        return Meaning([ops.StopMusic(during=span_of(cut, [line])) for line in cut.lines])
    near = clause.subject.near if amount and clause.subject else None
    ends_at = near if near and near.role == "before" else None
    if before := not clause.find("from", "after") and (clause.take("before") or ends_at):
        end_s = range_of(before, scope).start_s
        during = Span(start_s=max(end_s - (length_s or STOP_S), 0), end_s=end_s)
        return Meaning([ops.StopMusic(during=during)])
    if amount and kind_of(scope.focus, scope) == "stop" and not clause.find():
        clause.subject, amount.used = scope.focus, False
        return None
    during = _silent_range(clause, scope)
    end_s = min(during.start_s + length_s, cut.length_s) if length_s else during.end_s
    return Meaning([ops.StopMusic(during=Span(start_s=during.start_s, end_s=end_s))])


def _asks_for_silence(clause: Clause, scope: Scope) -> bool:
    lowers = clause.has("down") or (clause.degree < 1 and not clause.says("a moment"))
    if (
        clause.is_remark
        or clause.does("duck")
        or clause.counts("db")
        or (lowers and not clause.does("stop"))
    ):
        return False
    if clause.has("not") and not wants_removal(clause):
        return False
    silence = any(m.noun == "stop" and not m.definite for m in clause.mentions)
    silent = clause.says("silence", "silent", "dry") and not clause.names("dialogue", "effects")
    if silence or silent:
        return not clause.does("remove")
    if clause.does("stop") and clause.names("music"):
        return True
    gone = clause.does("stop") or wants_removal(clause) or clause.has("no")
    gone = gone or (clause.has("off", "out") and not clause.wants)
    gone = gone or (clause.does("remove", "cut") and not clause.has("back", "up"))
    return gone and (
        clause.is_about("music", "sound") or (clause.has("no") and clause.names("music"))
    )


def _silent_range(clause: Clause, scope: Scope) -> Span:
    cut, subject = scope.cut, clause.subject
    start = clause.find(
        "after", "at", "from", where=lambda m: not m.span and m.noun not in ("start", "end")
    )
    if start and not (
        clause.find("to", "until", "before") or start.numbers[1:] or clause.says("behind")
    ):
        start.used, span = True, range_of(start, scope)
        start_s = span.end_s if start.role == "after" else span.start_s
        for_good = clause.says("finish", "end") or clause.has("onwards") or start.role == "from"
        length_s = span.length_s if start.role == "at" and span.length_s else 1.5 * STOP_S
        return Span(
            start_s=start_s,
            end_s=cut.length_s if for_good else min(start_s + length_s, cut.length_s),
        )
    kinds = (*ITEM_KINDS, "it")
    if over := clause.take(
        "over",
        "for",
        *["after"] * clause.says("behind"),
        where=lambda m: kind_of(m, scope) in kinds and not m.is_bare_time,
    ):
        return range_of(over, scope)
    if during := take_range(clause, scope, items=True):
        return during
    for meant in (subject, scope.topic, scope.focus):
        if meant and not meant.is_description and kind_of(meant, scope) in (*ITEM_KINDS, "part"):
            return range_of(meant, scope)
    raise Declined('Say when, as in "stop the music for a second before the title".')
