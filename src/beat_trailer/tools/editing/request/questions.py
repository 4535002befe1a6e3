"""Answers to questions about the cut and the film. None of them changes anything."""

from collections.abc import Sequence

from beat_trailer.messages.base import SAMPLE_RATE, clock
from beat_trailer.messages.cut import Card, Clip, Cut, Line
from beat_trailer.tools.editing.changes import describe_changes, listed, numbered
from beat_trailer.tools.editing.guard import story_end, story_script
from beat_trailer.tools.editing.items import AnyItem, name, sentence
from beat_trailer.tools.editing.listing import cut_list, describe
from beat_trailer.tools.editing.request import wording
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.frames import Clause, Mention
from beat_trailer.tools.editing.request.places import LENGTHS, seconds_of, take_range
from beat_trailer.tools.editing.request.shots import bare, clips_like, shots_like
from beat_trailer.tools.editing.request.targets import find, kind_of, range_of, referent
from beat_trailer.tools.editing.sightings import clips_showing

MOST_LINES, MOST_SHOTS = 40, 8
IN_FILM = {
    "film",
    "movie",
    "unused",
    "available",
    "other",
    "else",
    "left",
    "more",
    "yet",
    "source",
    "choose",
    "could",
    "can",
}
MERITS = {
    "alignment": "suits this point of the music",
    "energy": "moves as much as the music does",
    "importance": "shows what matters in the film",
    "request": "shows what you asked for",
}


def answer(clause: Clause, scope: Scope) -> Meaning:
    """Raises `Unread` if the question is about nothing that BEAT knows."""
    said = set(wording.words(clause.text))
    if said & {"longest", "shortest"} and (meaning := _about_clips(clause, scope, said)):
        return meaning
    for answerer in (
        _about_words,
        _about_sound,
        _about_state,
        _about_items,
        _about_footage,
        _about_clips,
    ):
        if meaning := answerer(clause, scope, said):
            return meaning
    raise Unread


def _rows(cut: Cut, items: Sequence[AnyItem]) -> list[str]:
    return [
        f"{clock(cut.rate.seconds(cut.place_of(x).at_frame))}  {describe(cut, x)}" for x in items
    ]


def _about_words(clause: Clause, scope: Scope, said: set[str]) -> Meaning | None:
    cut = scope.cut
    general = [
        m for m in clause.mentions if not (m.numbers or m.times) and clause.tags.get("ask") != "why"
    ]
    if (
        any(m.noun == "card" and (m.plural or not m.words) for m in general)
        and not clause.names("clip")
        and not clause.does("hear", "say")
        or (clause.does("say") and any(m.noun == "card" for m in general))
    ):
        return Meaning(replies=_rows(cut, cut.cards) or ["The cut has no cards."])
    spoken = any(m.noun in ("line", "dialogue") for m in general) or (
        clause.does("say")
        and (clause.has("actor") or not clause.names("card", "title", "slate", "line"))
    )
    if not spoken or clause.want("level") or "loud" in said:
        return None
    lines, used = story_script(scope.material, cut.rules).lines, [line.source for line in cut.lines]
    topic = " ".join(m.quote or m.words for m in clause.mentions)
    if quoted := next((m.quote for m in clause.mentions if m.quote), None):
        topic = quoted
    rest = " ".join(
        word
        for word in said
        if word not in IN_FILM
        and len(word) > 3
        and word not in ("line", "lines", "dialogue", "have")
    )
    texts = [line.text for line in lines]
    about = [
        lines[index]
        for index in wording.by_keywords(topic, texts, 0.01)
        or (wording.by_keywords(rest, texts, 0.01) if "about" in said or "mention" in said else [])
    ]
    if about:
        head = "The film's lines with such words:"
    elif said & IN_FILM or clause.has("not") or said & {"about", "ever", "mention", "mentions"}:
        about, head = (
            [x for x in lines if not x.is_among(used)],
            "The film's other whole, clear lines:",
        )
        head = f"No line has those words. {head}" if said & {"about", "ever", "mention"} else head
    else:
        spare = len([line for line in lines if not line.is_among(used)])
        rows = _rows(cut, cut.lines) or ["The cut has no lines."]
        return Meaning(
            replies=[*rows, f'The film has {spare} more; ask "what other lines are there?"'][
                : len(rows) + bool(spare)
            ]
        )
    rows = [f'{clock(x.start_s)}  "{x.text}"' + ", in the cut" * x.is_among(used) for x in about]
    more = [f"And {len(rows) - MOST_LINES} more; ask for those about a word."] * (
        len(rows) > MOST_LINES
    )
    return Meaning(
        replies=[head, *rows[:MOST_LINES], *more]
        if rows
        else ["The film has no other whole, clear line that may be used."]
    )


def _about_sound(clause: Clause, scope: Scope, said: set[str]) -> Meaning | None:
    if not (
        clause.names("music", "sound", "effects", "stop", "dialogue")
        or said & {"bpm", "tempo", "ducking", "ducked"}
    ):
        return None
    cut, bpm = scope.cut, scope.material.facts.music.facts.bpm
    parts = [
        f"{clock(p.source_sample / SAMPLE_RATE)} to {clock((p.source_sample + p.samples) / SAMPLE_RATE)}"
        for p in cut.music_parts
    ]
    levels = ", ".join(
        f"{field.removesuffix('_db').replace('duck', 'ducking')} {value:+g} dB"
        for field, value in cut.levels
    )
    tempo = f", at {bpm:.0f} BPM" if bpm else ""
    return Meaning(
        replies=[
            f"The music plays {listed(parts)} of the track{tempo}.",
            f"Levels against BEAT's own mix: {levels}.",
            *_rows(cut, [*cut.cues, *cut.effects]),
        ]
    )


def _about_state(clause: Clause, scope: Scope, said: set[str]) -> Meaning | None:
    cut, previous = scope.cut, scope.known.previous
    if said & {"locked", "pinned", "locks", "pins"} and not any(m.numbers for m in clause.mentions):
        return Meaning(
            replies=_rows(cut, [x for x in cut.items() if x.locked]) or ["Nothing is locked."]
        )
    if said & {"changed", "change", "changes"} and previous:
        return Meaning(replies=describe_changes(previous, cut))
    if clause.names("lettering"):
        return Meaning(replies=[f"The cards are in the {cut.card_style} style."])
    if clause.names("spoilers", "limit") or said & {"excluded", "banned"}:
        rules, limit_s = cut.rules, cut.rate.seconds(story_end(scope.material, cut.rules))
        out = [
            f"{clock(s.start_s)} to {clock(s.end_s)}" for s in (*rules.keep_out, *rules.bans)
        ] + [s.phrase for s in rules.subjects if s.stance == "none"]
        return Meaning(
            replies=[
                f"Nothing after {clock(limit_s)} of the film is chosen.",
                *[f"Also kept out: {listed(out)}."] * bool(out),
            ]
        )
    return None


def _about_items(clause: Clause, scope: Scope, said: set[str]) -> Meaning | None:
    cut, why = scope.cut, clause.tags.get("ask") == "why"
    if clause.tags.get("ask") == "count" or any(
        m.noun == "clip" and m.plural for m in clause.mentions
    ):
        return None

    def is_item(m: Mention) -> bool:
        pointed = (
            m.noun in ("it", "clip")
            and not m.words
            and not m.plural
            and m.noun != "there"
            and (why or m.definite or m.noun == "it" and bool(scope.known.memory.focus))
        )
        described = (
            m.words
            and m.definite
            and (
                m.noun in ("clip", "card", "line")
                or why
                or clause.tags.get("ask") in ("length", "where")
            )
        )
        return bool(
            m.numbers
            or m.quote
            or (m.times and not m.of_film and m.times[0] < cut.length_s)
            or m.noun in ("title", "slate")
            or described
            or pointed
        ) and not said & {"longest", "shortest"}

    named = [m for m in clause.mentions if is_item(m)]
    mention = next((m for m in named if m.is_precise), None) or next(iter(named), None)
    if mention is None or (
        mention.role in ("after", "before", "between")
        and clause.mentions[0].words
        and not clause.mentions[0].noun
    ):
        return None
    mention = referent(mention, scope)
    if kind_of(mention, scope) not in ("clip", "card", "line"):
        return None
    if mention.times and not mention.noun and not mention.words:
        at_frame = cut.rate.frame(mention.times[0] + 0.5 * (mention.times[0] % 1 == 0))
        items = [
            x
            for x in cut.items()
            if cut.place_of(x).at_frame <= at_frame < cut.place_of(x).end_frame
        ]
    else:
        items = find(mention, scope).items
    if mention.role in ("before", "after") and items:
        edge = cut.place_of(items[0])
        items = [
            x
            for x in (*cut.clips, *cut.cards)
            if (
                x.end_frame == edge.at_frame
                if mention.role == "before"
                else x.at_frame == edge.end_frame
            )
        ]  # type: ignore[misc]
    replies = _rows(cut, items) + [_why(cut, item) for item in items[:3]]
    return Meaning(replies=replies, focus=[item.id for item in items]) if items else None


def _why(cut: Cut, item: AnyItem) -> str:
    called = name(cut, item)
    if item.reason == "request":
        return sentence(f"{called} is as you asked for it")
    if isinstance(item, Clip) and (
        line := next((x for x in cut.lines if cut.in_sync(item, x)), None)
    ):
        return sentence(f"{called} is the film's own picture of {name(cut, line)}, in sync")
    if isinstance(item, Line):
        return sentence(
            f"{called}, from {clock(item.source.start_s)} of the film, was chosen as whole and clear, and as setting up the story"
        )
    if isinstance(item, Card) or item.id not in cut.scores:
        return sentence(f"{called} was BEAT's own choice")
    score = cut.scores[item.id]
    best = sorted(
        (term for term in MERITS if score.terms.get(term, 0) > 0.05),
        key=lambda term: -score.terms[term],
    )
    merits = listed([MERITS[term] for term in best[:2]]) or "was the best that fitted its slot"
    others = listed([clock(cut.rate.seconds(each.source_frame)) for each in score.runners_up])
    after = f" Its runners-up are at {others} of the film." if others else ""
    return (
        sentence(
            f"{called} was chosen for the {cut.act_at(item.at_frame)} because it {merits} (score {sum(score.terms.values()):.2f})"
        )
        + after
    )  # type: ignore[union-attr]


def _about_footage(clause: Clause, scope: Scope, said: set[str]) -> Meaning | None:
    described = [
        m
        for m in clause.mentions
        if m.is_description
        and m.words.lower() not in ("longest", "shortest", "total", "used", "average")
    ]
    described = [
        m
        for m in described
        if m.follows
        or m.noun
        or m.definite
        or m is clause.mentions[0]
        and clause.tags.get("ask") == "whether"
    ]
    if (
        not described
        or said & {"act", "acts", "structure"}
        or (
            not clause.names("clip", "film")
            and clause.tags.get("ask") not in ("whether", "count", "where", None)
        )
    ):
        return None
    cut, phrase = scope.cut, bare(max(described, key=lambda m: len(m.words)).words)
    sure, perhaps = shots_like(scope, phrase)
    shown, doubted = (
        clips_showing(scope.material, cut, cut.clips, phrase) if sure or perhaps else ([], [])
    )
    best = clips_like(scope, phrase, cut.clips)[0] if sure or perhaps else []
    maybe = [clip for clip in (*shown, *doubted) if clip not in best]
    replies = [
        f'In the cut, {numbered(cut, best)} show{"s" * (len(best) == 1)} "{phrase}".'
    ] * bool(best)
    replies += (
        [
            sentence(
                f"{numbered(cut, maybe)} may too"
                if best
                else f'{numbered(cut, maybe)} of the cut may show "{phrase}"'
            )
        ]
        if maybe
        else []
    )
    moments = [*sure, *perhaps][:MOST_SHOTS]
    facts = scope.material.facts
    used = {facts.shot_at(clip.source_frame): clip for clip in cut.clips}
    for number, at_s in enumerate(moments, 1):
        clip = used.get(facts.shot_at(cut.rate.frame(at_s)))
        notes = ["perhaps"] * (at_s not in sure) + (
            [f"its shot is {name(cut, clip)}"] if clip else []
        )
        replies.append(
            f"{number}. {clock(at_s)} of the film" + (f" ({'; '.join(notes)})" if notes else "")
        )
    if not replies:
        if not clause.names("clip", "film"):
            raise Unread
        replies = [
            f'BEAT did not recognise "{phrase}" before the spoiler zone, but it can miss things.'
        ]
    return Meaning(replies=replies, shots_s=moments, focus=[clip.id for clip in best[:1]])


def _about_clips(clause: Clause, scope: Scope, said: set[str]) -> Meaning | None:
    cut = scope.cut
    summary = f"The trailer lasts {cut.length_s:.4g} s, with {len(cut.clips)} clips of {cut.rate.seconds(sum(c.frames for c in cut.clips) / max(len(cut.clips), 1)):.1f} s on average."
    if said & {"longest", "shortest"} and cut.clips:
        clip = (max if "longest" in said else min)(cut.clips, key=lambda each: each.frames)
        return Meaning(replies=_rows(cut, [clip]), focus=[clip.id])
    clips, timed = (
        list(cut.clips),
        clause.find(
            "after",
            "before",
            "from",
            "between",
            "",
            where=lambda m: (
                (m.times or m.span) and (m.of_film or max(m.span or m.times) > cut.length_s)
            ),
        ),
    )
    if timed:
        start_s, end_s = timed.span or (
            (0, timed.times[0]) if timed.role == "before" else (timed.times[0], 1e9)
        )
        clips = [c for c in clips if start_s <= c.source(cut.rate).start_s < end_s]
    elif amount := clause.take_amount(*LENGTHS):
        longer = clause.has("least") or any(want == ("length", 1, False) for want in clause.wants)
        clips = [
            c for c in clips if (cut.rate.seconds(c.frames) > seconds_of(amount, cut)) == longer
        ]
    else:
        part = clause.find("", where=lambda m: m.is_part and m.noun != "act")
        try:
            span = range_of(part, scope) if part else take_range(clause, scope)
        except Declined:
            span = None
        if span is None:
            if (
                said & {"acts", "structure"}
                or (clause.names("clip") and clause.tags.get("ask") != "count")
                or (clause.does("list") and not clause.mentions[1:])
            ):
                return Meaning(replies=[summary, *cut_list(cut).splitlines()])
            asked = clause.names("clip", "trailer", "pace") or clause.tags.get("ask") == "length"
            return Meaning(replies=[summary]) if asked else None
        clips = [
            c
            for c in clips
            if span.start_s <= cut.rate.seconds(c.at_frame + c.frames / 2) < span.end_s
        ]
        head = f"From {clock(span.start_s)} to {clock(span.end_s)}, which is {span.length_s:.1f} s, there are {len(clips)} clips:"
        return Meaning(replies=[head, *_rows(cut, clips)])
    return Meaning(
        replies=_rows(cut, clips) or ["No clip fits that."], focus=[clip.id for clip in clips]
    )
