"""Answers about the cut as a whole: its cards, sound, rules, acts and clips."""

from beat_trailer.messages.base import SAMPLE_RATE, Span, clock
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.tools.editing.changes import describe_changes, listed
from beat_trailer.tools.editing.guard import story_end
from beat_trailer.tools.editing.listing import cut_list
from beat_trailer.tools.editing.parts import describe_outline
from beat_trailer.tools.editing.request.answers.about_items import rows
from beat_trailer.tools.editing.request.context import Meaning, Scope
from beat_trailer.tools.editing.request.lookup.places import take_range
from beat_trailer.tools.editing.request.lookup.targets import is_film_time, range_of
from beat_trailer.tools.editing.request.lookup.timeline import acts_of, lying_in, seconds_of
from beat_trailer.tools.editing.request.syntax.frames import CUES, LENGTHS, SOUNDS, Clause


def about_state(clause: Clause, scope: Scope) -> Meaning | None:
    cut, previous = scope.cut, scope.known.previous
    exact = any(mention.is_precise for mention in clause.mentions)
    if clause.says("locked", "pinned", "locks", "pins") and not exact:
        return Meaning(
            replies=rows(cut, [x for x in cut.items() if x.locked]) or ["Nothing is locked."]
        )
    if clause.says("changed", "change", "changes") and previous:
        return Meaning(replies=describe_changes(previous, cut))
    if clause.says("outline", "the story", "what story") and not clause.names("clip", "line"):
        return Meaning(replies=describe_outline(cut))
    if clause.names("lettering"):
        return Meaning(replies=[f"The cards are in the {cut.card_style} style."])
    cards = [
        m
        for m in clause.mentions
        if m.noun == "card" and m.is_general and (m.plural or not m.definite)
    ]
    if cards and not (exact or clause.names("clip")):
        return Meaning(replies=rows(cut, cut.cards) or ["The cut has no cards."])
    of_ending = clause.says("ending of the film", "end of the film", "ending of the movie")
    limited = (
        clause.names("film") and clause.says("allowed") and not clause.names("line", "dialogue")
    )
    if (
        clause.names("spoilers", "limit")
        or clause.says("excluded", "banned")
        or of_ending
        or limited
    ):
        return Meaning(replies=_kept_out(scope))
    return None


def _kept_out(scope: Scope) -> list[str]:
    rules = scope.cut.rules
    limit_s = scope.cut.rate.seconds(story_end(scope.material, rules))
    out = [_times(span) for span in (*rules.keep_out, *rules.bans)]
    out += [subject.phrase for subject in rules.subjects if subject.stance == "none"]
    also = [f"Also kept out: {listed(out)}."] * bool(out)
    return [f"Nothing after {clock(limit_s)} of the film is chosen.", *also]


def about_sound(clause: Clause, scope: Scope) -> Meaning | None:
    if not (clause.names(*SOUNDS, *CUES) or clause.says("bpm", "tempo", "ducking", "ducked")):
        return None
    cut, bpm = scope.cut, scope.material.facts.music.facts.bpm
    samples = ((part.source_sample, part.source_sample + part.samples) for part in cut.music_parts)
    parts = [
        _times(Span(start_s=first / SAMPLE_RATE, end_s=end / SAMPLE_RATE)) for first, end in samples
    ]
    names = (field.removesuffix("_db").replace("duck", "ducking") for field, _ in cut.levels)
    levels = [f"{name} {by_db:+g} dB" for name, (_, by_db) in zip(names, cut.levels, strict=True)]
    tempo = f", at {bpm:.0f} BPM" if bpm else ""
    return Meaning(
        replies=[
            f"The music plays {listed(parts)} of the track{tempo}.",
            f"Levels against BEAT's own mix: {', '.join(levels)}.",
            *rows(cut, [*cut.cues, *cut.effects]),
        ]
    )


def about_clips(clause: Clause, scope: Scope) -> Meaning | None:
    cut, ask = scope.cut, clause.tags.get("ask")
    if (clips := _singled_out(clause, scope)) is not None:
        return Meaning(
            replies=rows(cut, clips) or ["No clip fits that."], focus=[c.id for c in clips]
        )
    if clause.says("acts", "act breaks", "structure", "each act", "sections"):
        return Meaning(
            replies=[f"The {name}: {_contents(cut, span)}." for name, span in acts_of(cut)]
        )
    part = clause.find("", where=lambda m: m.is_part and m.noun != "act")
    if span := range_of(part, scope) if part else take_range(clause, scope):
        listing = (
            rows(cut, lying_in(cut, cut.clips, span)) if ask not in ("count", "length") else []
        )
        return Meaning(replies=[f"That is {_contents(cut, span)}.", *listing])
    mean_s = cut.rate.seconds(sum(clip.frames for clip in cut.clips) / max(len(cut.clips), 1))
    clips_of = f"{len(cut.clips)} clips of {mean_s:.1f} s on average"
    summary = f"The trailer lasts {cut.length_s:.4g} s, with {clips_of}."
    if (clause.names("clip") and ask != "count" and not clause.says("average")) or (
        clause.does("list") and not clause.mentions[1:]
    ):
        return Meaning(replies=[summary, *cut_list(cut).splitlines()])
    return (
        Meaning(replies=[summary])
        if clause.names("clip", "trailer", "pace") or ask == "length"
        else None
    )


def _singled_out(clause: Clause, scope: Scope) -> list[Clip] | None:
    """The clips of a length or from a part of the film, if the clause asks for such."""
    cut = scope.cut
    if clause.says("longest", "shortest"):
        clips = sorted(cut.clips, key=lambda clip: clip.frames, reverse=clause.says("longest"))
        return clips[:1]
    if clause.names("film") and clause.says("late", "latest", "far", "furthest"):
        return sorted(cut.clips, key=lambda clip: -clip.source_frame)[:1]
    if timed := clause.find(where=lambda m: is_film_time(m, scope)):
        at_s = next(iter(timed.times), 0)
        start_s, end_s = timed.span or (
            (0, at_s) if timed.role == "before" else (at_s, float("inf"))
        )
        return [clip for clip in cut.clips if start_s <= clip.source(cut.rate).start_s < end_s]
    if (clause.has("most", "least") or clause.names("clip")) and (
        amount := clause.take_amount(*LENGTHS)
    ):
        longer, limit = clause.has("least") or clause.says("longer"), seconds_of(amount, cut)
        lengths = ((clip, round(cut.rate.seconds(clip.frames), 1)) for clip in cut.clips)
        return [
            clip for clip, length_s in lengths if (length_s > limit if longer else length_s < limit)
        ]
    return None


def _contents(cut: Cut, span: Span) -> str:
    count = len(lying_in(cut, cut.clips, span))
    return f"{_times(span)}, which is {span.length_s:.1f} s, with {count} clip{'s' * (count != 1)}"


def _times(span: Span) -> str:
    return f"{clock(span.start_s)} to {clock(span.end_s)}"
