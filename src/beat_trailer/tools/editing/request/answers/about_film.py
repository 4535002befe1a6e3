"""Answers about what the film has: its lines, its shots, and what happens at a time."""

from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.editing.changes import numbered
from beat_trailer.tools.editing.guard import story_end, story_script
from beat_trailer.tools.editing.items import name, sentence
from beat_trailer.tools.editing.request.answers.about_items import rows
from beat_trailer.tools.editing.request.context import Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup import wording
from beat_trailer.tools.editing.request.lookup.shots import bare, clips_like, shots_like, things_in
from beat_trailer.tools.editing.request.lookup.targets import is_film_time, kind_of, range_of
from beat_trailer.tools.editing.request.lookup.timeline import span_of
from beat_trailer.tools.editing.request.syntax.frames import CARDS, Clause

MOST_LINES, MOST_SHOTS, MOST_IN_DOUBT = 40, 8, 8
OF_FILM = (
    *("film", "movie", "source", "unused", "available", "other", "else", "left", "more", "yet"),
    *("choose", "could", "can", "havent", "not", "arent", "allowed", "options"),
)
SEARCHES = ("about", "ever", "mention", "mentions", "mentioning", "where", "anyone", "anybody")
NO_DESCRIPTIONS = ("longest", "shortest", "total", "used", "average", "many")
AROUND_S = 3.0


def about_lines(clause: Clause, scope: Scope) -> Meaning | None:
    cut, quoted = (
        scope.cut,
        next((m.near or m for m in clause.mentions if (m.near or m).quote), None),
    )
    spoken_by = clause.has("actor") or clause.says("she", "he", "anyone", "anybody")
    if clause.names(*CARDS) and not (clause.names("line", "dialogue") or spoken_by):
        return None
    general = any(
        m.noun in ("line", "dialogue") and not (m.numbers or m.times) for m in clause.mentions
    )
    spoken = (
        general or clause.does("say") or clause.says("speak") or kind_of(quoted, scope) == "quote"
    )
    in_cut = kind_of(quoted, scope) == "line" and not clause.says(*OF_FILM[:3])
    of_clips = any(mention.noun == "clip" and not mention.role for mention in clause.mentions)
    if (
        not spoken
        or of_clips
        or in_cut
        or clause.tags.get("ask") == "why"
        or clause.says("loud", "level")
    ):
        return None
    lines, used = story_script(scope.material, cut.rules).lines, [line.source for line in cut.lines]
    spare = [line for line in lines if not line.is_among(used)]
    if timed := clause.find(where=lambda m: m.span and is_film_time(m, scope)):
        start_s, end_s = timed.span or (0, 0)
        about = [line for line in lines if line.overlaps(Span(start_s=start_s, end_s=end_s))]
        return _listed("The film's whole, clear lines there:", about, used)
    if (
        quoted
        and quoted.role == "after"
        and (found := wording.by_quote(quoted.quote, [x.text for x in lines]))
    ):
        return _listed("The next whole, clear line of the film:", lines[found[0] + 1 :][:1], used)
    if about := _lines_about(clause, lines):
        return _listed("The film's lines with such words:", about, used)
    if clause.says(*OF_FILM) or quoted or (clause.says(*SEARCHES) and clause.does("say")):
        missed = "No line that BEAT heard has those words. " * bool(
            quoted or clause.says(*SEARCHES)
        )
        return _listed(f"{missed}The film's other whole, clear lines:", spare, used)
    if place := clause.find("over", "in", "at", where=lambda m: m.is_precise or m.is_part):
        span = range_of(place, scope)
        span = span if span.length_s else Span(start_s=span.start_s, end_s=span.start_s + 1)
        heard = [line for line in cut.lines if span_of(cut, [line]).overlaps(span)]
        return Meaning(
            replies=rows(cut, heard) or ["No line plays there."], focus=[x.id for x in heard]
        )
    more = [f'The film has {len(spare)} more; ask "what other lines are there?"'] * bool(spare)
    return Meaning(replies=[*(rows(cut, cut.lines) or ["The cut has no lines."]), *more])


def _lines_about(clause: Clause, lines: list[SpokenLine]) -> list[SpokenLine]:
    texts = [line.text for line in lines]
    for mention in (m for m in clause.mentions if m.quote):
        if found := wording.by_quote(mention.quote, texts):
            return [lines[index] for index in found]
    topic = " ".join(mention.quote or mention.words for mention in clause.mentions)
    cue = max((n for n, word in enumerate(clause.words) if word in SEARCHES[:5]), default=None)
    topic += " " + " ".join(clause.words[cue + 1 :]) if cue is not None else ""
    return [lines[index] for index in wording.by_keywords(topic, texts, 0.01)]


def _listed(head: str, lines: list[SpokenLine], used: list[Span]) -> Meaning:
    if not lines:
        return Meaning(replies=["The film has no other whole, clear line that may be used."])
    said = [f'{clock(x.start_s)}  "{x.text}"' + ", in the cut" * x.is_among(used) for x in lines]
    more = [f"And {len(said) - MOST_LINES} more; ask for those about a word."] * (
        len(said) > MOST_LINES
    )
    return Meaning(replies=[head, *said[:MOST_LINES], *more])


def about_moment(clause: Clause, scope: Scope) -> Meaning | None:
    """For one time of the film: what it shows, and which clips come from there."""
    cut = scope.cut
    timed = clause.find("at", "from", "in", "", where=lambda m: m.times and is_film_time(m, scope))
    if not timed or clause.has("onwards"):
        return None
    at_s = timed.times[0]
    around = Span(start_s=at_s - AROUND_S, end_s=at_s + AROUND_S)
    clips = [clip for clip in cut.clips if clip.source(cut.rate).overlaps(around)]
    if cut.rate.frame(at_s) >= story_end(scope.material, cut.rules):
        return Meaning(replies=[f"{clock(at_s)} is past the spoiler limit, and was not looked at."])
    things = things_in(scope, cut.rate.frame(at_s))
    asked = bool(things) and clause.tags.get("ask") == "what"
    shown = [f"A rough guess at {clock(at_s)} of the film: {', '.join(things)}."] * asked
    return Meaning(
        replies=[*shown, *(rows(cut, clips) or ["No clip comes from there."])], shots_s=[at_s]
    )


def about_footage(clause: Clause, scope: Scope) -> Meaning | None:
    ask, cut = clause.tags.get("ask"), scope.cut
    described = [
        m for m in clause.mentions if m.is_description and m.words.lower() not in NO_DESCRIPTIONS
    ]
    described = [
        m for m in described if m.role != "for" or not described[1:] or clause.says("options")
    ]
    described = [
        m for m in described if m.follows or m.noun or m.definite or ask == "whether"
    ] or described
    of_shots = clause.names("clip", "film") or ask in ("whether", "count", "where", None)
    if not (described and of_shots) or clause.says("act", "acts", "structure"):
        return None
    phrase = bare(max(described, key=lambda mention: len(mention.words)).words)
    sure, perhaps = shots_like(scope, phrase)
    best, maybe = clips_like(scope, phrase, cut.clips)
    if not ((moments := [*sure, *perhaps][:MOST_SHOTS]) or best):
        if not clause.names("clip", "film"):
            raise Unread
        missed = (
            f'BEAT did not recognise "{phrase}" before the spoiler zone, but it can miss things.'
        )
        return Meaning(replies=[missed])
    replies = [
        f'In the cut, {numbered(cut, best)} seem{"s" * (len(best) == 1)} to show "{phrase}".'
    ] * bool(best)
    replies += [sentence(f'{numbered(cut, maybe[:MOST_IN_DOUBT])} may show "{phrase}"')] * bool(
        maybe
    )
    facts = scope.material.facts
    used = {facts.shot_at(clip.source_frame): clip for clip in cut.clips}
    for number, at_s in enumerate(moments, 1):
        clip = used.get(facts.shot_at(cut.rate.frame(at_s)))
        notes = ["perhaps"] * (at_s not in sure) + (
            [f"its shot is {name(cut, clip)}"] if clip else []
        )
        replies.append(
            f"{number}. {clock(at_s)} of the film" + f" ({'; '.join(notes)})" * bool(notes)
        )
    return Meaning(replies=replies, shots_s=moments, focus=[clip.id for clip in best[:1]])
