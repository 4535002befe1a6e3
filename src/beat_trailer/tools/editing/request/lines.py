"""Clauses that add the film's lines, or are about the dialogue as a whole."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Line
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.editing.guard import story_script
from beat_trailer.tools.editing.request import wording
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.frames import Clause, Mention
from beat_trailer.tools.editing.request.items import meaning_of, targets, wants_removal
from beat_trailer.tools.editing.request.places import take_place, take_range
from beat_trailer.tools.editing.request.shots import clips_like
from beat_trailer.tools.editing.request.targets import Found, kind_of


def read_lines(clause: Clause, scope: Scope) -> Meaning | None:
    for reader in (_dialogue, _speaker, _other_line, _new_line):
        if meaning := reader(clause, scope):
            return meaning
    return None


def film_lines(mention: Mention, scope: Scope) -> list[SpokenLine]:
    """The lines of the film that a mention could mean, the likeliest first."""
    lines = story_script(scope.material, scope.cut.rules).lines
    texts = [line.text for line in lines]
    if mention.quote:
        return [lines[index] for index in wording.by_quote(mention.quote, texts)]
    if mention.times:
        return [x for x in lines if x.start_s - 1.5 <= mention.times[0] <= x.end_s + 0.5]
    if mention.noun == "line":
        return [lines[index] for index in wording.by_keywords(mention.words, texts)]
    return [line for line in lines if wording.is_within(mention.words, line.text)]


def _dialogue(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    if (
        subject
        and subject.noun == "music"
        and clause.has("only")
        and not clause.wants
        and not clause.verbs
    ):
        return Meaning([ops.NoDialogue()])
    if (
        subject is None
        or subject.is_precise
        or subject.words
        or clause.want("level")
        or clause.amounts
    ):
        return None
    if not (
        subject.noun == "dialogue"
        or (subject.noun == "line" and (subject.plural or clause.has("another")))
    ):
        return None
    if clause.has("excess", "less") or clause.does("limit"):
        lines = (
            Found(list(scope.cut.lines)).items
            if not clause.find("in", "at")
            else targets(_as_lines(clause), scope).items
        )
        spare = sorted(
            (x for x in lines if isinstance(x, Line) and not x.locked),
            key=lambda x: (x.reason == "request", _is_paired(x, scope)),
        )
        return Meaning(
            [ops.Remove(id=x.id) for x in spare[: max(len(lines) // 3, 1)]],
            implied=clause.has("excess"),
        )
    if wants_removal(clause) or clause.does("stop"):
        if clause.find(
            "in",
            "at",
            "for",
            "from",
            "before",
            "after",
            "over",
            "except",
            where=lambda m: m.noun != "trailer",
        ):
            return meaning_of(
                targets(_as_lines(clause), scope), lambda xs: [ops.Remove(id=x.id) for x in xs]
            )
        return Meaning([ops.NoDialogue()])
    if clause.has("back") and scope.cut.rules.dialogue and not scope.known.memory.gone_lines:
        return (
            None
            if scope.cut.lines and clause.does("cut", "put") and "pull" in clause.text.lower()
            else Meaning(replies=["The dialogue is on already."])
        )
    if clause.has("more", "lack", "back", "another") or clause.does("add", "restore"):
        if take_range(clause, scope):
            raise Declined(
                'BEAT chooses where its own lines go; name one, as in: add the line "..." at 0:30.'
            )
        gone = [x for x in scope.known.memory.gone_lines if not scope.cut.lines]
        if gone and (clause.has("back") or clause.does("restore")):
            return Meaning(
                [put_back(line, scope) for line in sorted(gone, key=lambda x: x.at_sample)]
            )
        count = 1 if clause.has("another") else 2 if scope.cut.lines else None
        return Meaning([ops.FindLines(count=count)], implied=clause.has("lack"))
    return None


def put_back(line: Line, scope: Scope) -> ops.Operation:
    at_s = min(scope.cut.rate.seconds(line.placed(scope.cut.rate).at_frame), scope.cut.length_s)
    film_s = (line.source.start_s + line.source.end_s) / 2
    return ops.AddLine(film_s=film_s, to=ops.Place(where="at", at_s=at_s))


def _as_lines(clause: Clause) -> Clause:
    clause.subject = Mention(noun="line", plural=True)
    return clause


def _is_paired(line: Line, scope: Scope) -> bool:
    lines = scope.cut.lines
    before = lines[max(lines.index(line) - 1, 0)]
    return "?" in line.text or "?" in before.text


def _speaker(clause: Clause, scope: Scope) -> Meaning | None:
    """ "see his face when he speaks", and "put line 2 on screen"."""
    cut, subject = scope.cut if scope.context else None, clause.subject
    seen = (
        clause.does("show")
        and clause.does("say")
        and not any(m.quote and kind_of(m, scope) == "quote" for m in clause.mentions)
    )
    if (
        cut is None
        or subject is None
        or clause.is_remark
        or clause.has("not")
        or not (seen or (clause.has("on_screen") and kind_of(subject, scope) == "line"))
    ):
        return None
    if kind_of(subject, scope) != "line" and (
        named := clause.take(where=lambda m: kind_of(m, scope) == "line")
    ):
        clause.subject = subject = named
    if kind_of(subject, scope) == "line":
        return meaning_of(
            targets(clause, scope), lambda lines: [ops.ShowSpeaker(id=x.id) for x in lines]
        )
    unseen = [x for x in cut.lines if not any(cut.in_sync(clip, x) for clip in cut.clips)]
    rate = cut.rate
    own = [
        cut.clips[0].model_copy(
            update={
                "id": x.id,
                "source_frame": rate.frame(x.source.start_s),
                "frames": x.placed(rate).frames,
                "speed": 1.0,
            }
        )
        for x in unseen
    ]
    theirs = (
        [clip.id for clip in sum(clips_like(scope, subject.words, own), [])]
        if subject.words
        else []
    )
    if not theirs:
        raise Declined(
            'BEAT cannot yet tell who speaks. Name the line, as in "show the speaker of line 2", '
            "or replace the clip under it with a shot that you describe."
        )
    return Meaning([ops.ShowSpeaker(id=id_) for id_ in theirs])


def _other_line(clause: Clause, scope: Scope) -> Meaning | None:
    old, new = clause.find("instead"), clause.subject
    if old is None and (
        clause.does("replace", "change", "swap") or clause.has("different", "instead")
    ):
        old, new = (
            clause.subject,
            clause.find(
                "with",
                "for",
                "to",
                "by",
                "",
                where=lambda m: m is not clause.subject and (m.quote or m.words),
            ),
        )
        if kind_of(old, scope) == "quote" and clause.has("instead"):
            old, new = scope.topic, old
    if (
        old is None
        or kind_of(old, scope) != "line"
        or clause.has("not")
        or (new and kind_of(new, scope) == "line" and not new.words)
    ):
        return None
    if (
        new is None
        and clause.does("swap")
        and (len(old.numbers) > 1 or old.plural or clause.find(where=lambda m: m is not old))
    ):
        return None
    old.used, clause.subject = True, old
    line = targets(clause, scope).items[0]
    if new is None:
        return Meaning([ops.Remove(id=line.id), ops.FindLines(count=1)])
    new.used = True
    to = ops.Place(where="at", at_s=scope.cut.rate.seconds(scope.cut.place_of(line).at_frame))
    return Meaning([ops.Remove(id=line.id), _added(_one_of(new, scope)[0], to, False)])


def _new_line(clause: Clause, scope: Scope) -> Meaning | None:
    if (
        not scope.context
        or clause.has("not")
        or wants_removal(clause)
        or clause.does("rename", "change", "lock", "swap")
    ):
        return None
    carded = clause.find(
        "", "as", "with", where=lambda m: m.noun in ("card", "slate", "title")
    ) or (clause.subject and clause.subject.noun in ("card", "slate", "title"))
    if clause.is_remark:
        return None
    asks = (
        clause.does(
            "add", "put", "hear", "use", "last", "open", "close", "start", "move", "restore"
        )
        or clause.has("wish")
        or (not clause.verbs and clause.find("before", "after", "at", "over"))
    )
    if carded or not asks:
        return None
    named = clause.find("", "with", where=lambda m: m.quote) or clause.subject
    if clause.does("say") and clause.has("unknown verb") or "say me" in clause.text.lower():
        return None
    if named and named.noun == "clip" and named.words and film_lines(named, scope):
        named.noun = "line"
    if (
        named is None
        or not (named.quote or named.words or (named.noun == "line" and named.times))
        or kind_of(named, scope) == "card"
    ):
        return None
    spoken = (
        named.noun == "line"
        or clause.names("line")
        and not clause.find("before", "after")
        or clause.does("hear")
        and named.quote
        or (clause.does("say") and (clause.has("actor") or clause.subject is not named))
    )
    if (
        named.noun == "line"
        and named.words
        and wording.by_keywords(named.words, [x.text for x in scope.cut.lines])
        and not clause.does("add")
    ):
        return None
    if (
        named.noun == "line"
        and named.times
        and named.times[0] <= scope.cut.length_s
        and not named.of_film
    ):
        return None
    if kind_of(named, scope) == "line" and named.quote and not clause.does("add"):
        return None
    if not (spoken and (named.quote or named.noun == "line") or film_lines(named, scope)):
        return None
    lines = _one_of(named, scope)
    named.used = True
    if lines[0].is_among([x.source for x in scope.cut.lines]) and not clause.does("add"):
        clause.subject = Mention(quote=lines[0].text, noun="line")
        return None
    clause.take_all("", where=lambda m: m.noun == "line")
    place = take_place(clause, scope, "line")
    seen = clause.has("on_screen") or clause.does("show")
    first, *others = ([_added(line, place, seen)] for line in lines[:4])
    return Meaning(first, others)


def _one_of(mention: Mention, scope: Scope) -> list[SpokenLine]:
    if lines := film_lines(mention, scope):
        return lines
    raise Declined(
        f'No whole, clear line that may be used has the words "{mention.quote or mention.words}". '
        'Ask "what lines does the film have?", or put the words on a card.'
    )


def _added(line: SpokenLine, to: ops.Place | None, on_screen: bool) -> ops.Operation:
    return ops.AddLine(film_s=(line.start_s + line.end_s) / 2, to=to, on_screen=on_screen)
