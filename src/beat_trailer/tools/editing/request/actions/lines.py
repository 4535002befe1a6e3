"""Clauses that add or exchange the film's lines, or are about the dialogue as a whole."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip, Line
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.editing.guard import story_script
from beat_trailer.tools.editing.request.actions.items import meaning_of, targets, wants_removal
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup import wording
from beat_trailer.tools.editing.request.lookup.places import take_place, take_range
from beat_trailer.tools.editing.request.lookup.shots import clips_like
from beat_trailer.tools.editing.request.lookup.targets import Found, is_film_time, kind_of
from beat_trailer.tools.editing.request.lookup.timeline import span_of
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, CARDS, Clause, Mention

PLACING = ("add", "put", "hear", "use", "last", "open", "close", "start", "move", "restore", "say")
SPEAKS = ("speaker", "speak", "speaks", "speaking", "talks", "talking", "says")
MOST_OFFERED = 4


def read_lines(clause: Clause, scope: Scope) -> Meaning | None:
    if meaning := _dialogue(clause, scope):
        return meaning
    if not scope.context or clause.has("not") or clause.is_remark:
        return None
    return _speaker(clause, scope) or _other_line(clause, scope) or _new_line(clause, scope)


def film_lines(mention: Mention, scope: Scope) -> list[SpokenLine]:
    """The lines of the film that a mention could mean, the likeliest first."""
    lines = story_script(scope.material, scope.cut.rules).lines
    texts = [line.text for line in lines]
    if mention.quote:
        return [lines[index] for index in wording.by_quote(mention.quote, texts)]
    if mention.times:
        return [x for x in lines if x.start_s - 1.5 <= mention.times[0] <= x.end_s + 0.5]
    if said := mention.words if mention.noun == "line" else wording.what_is_said(mention.words):
        return [lines[index] for index in wording.by_keywords(said, texts)]
    return [line for line in lines if wording.is_within(mention.words, line.text)]


def put_back(line: Line, scope: Scope) -> ops.Operation:
    at_s = min(span_of(scope.cut, [line]).start_s, scope.cut.length_s)
    film_s = (line.source.start_s + line.source.end_s) / 2
    return ops.AddLine(film_s=film_s, to=ops.Place(where="at", at_s=at_s))


def _dialogue(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    if clause.is_about("music") and clause.has("only") and not (clause.wants or clause.verbs):
        return Meaning([ops.NoDialogue()])
    if not (subject and subject.is_general) or clause.want("level") or clause.amounts:
        return None
    many = subject.plural or clause.has("another", "all")
    if not (subject.noun == "dialogue" or (subject.noun == "line" and many)):
        return None
    return _fewer_lines(clause, scope) or _more_lines(clause, scope)


def _lines_meant(clause: Clause, scope: Scope) -> Found:
    clause.subject = Mention(noun="line", plural=True)
    return targets(clause, scope)


def _fewer_lines(clause: Clause, scope: Scope) -> Meaning | None:
    if clause.has("excess", "less") or clause.does("limit"):
        if clause.is_remark and not clause.words[0].startswith("t"):
            return None  # "the voices jump out too much" is of their level.
        lines = [
            x for x in _lines_meant(clause, scope).items if isinstance(x, Line) and not x.locked
        ]
        lines.sort(key=lambda line: (line.reason == "request", _is_paired(line, scope)))
        gone = [ops.Remove(id=line.id) for line in lines[: max(len(lines) // 3, 1)]]
        return Meaning(list(gone), implied=clause.has("excess"))
    if not (wants_removal(clause) or (clause.does("stop") and not clause.has("not"))):
        return None
    if clause.says("her", "his"):
        raise Declined('BEAT cannot tell whose lines are whose. Name them, as in "remove line 2".')
    roles = ("in", "at", "for", "from", "over", "except", *BESIDE)
    if clause.find(*roles, where=lambda m: m.noun != "trailer" and not m.is_description):
        return meaning_of(_lines_meant(clause, scope), lambda xs: [ops.Remove(id=x.id) for x in xs])
    return Meaning([ops.NoDialogue()])


def _more_lines(clause: Clause, scope: Scope) -> Meaning | None:
    back = clause.does("restore") or (clause.has("back") and not clause.says("pull"))
    if not (back or clause.has("more", "lack", "another") or clause.does("add")):
        return None
    cut, gone = scope.cut, sorted(scope.memory.gone_lines, key=lambda line: line.at_sample)
    if back and cut.rules.dialogue and not gone:
        return Meaning(replies=["The dialogue is on already."])
    if back and gone and not cut.lines:
        return Meaning([put_back(line, scope) for line in gone])
    if take_range(clause, scope):
        raise Declined('BEAT places its own lines; name one, as in: add the line "..." at 0:30.')
    count = 1 if clause.has("another") else 2 if cut.lines else None
    return Meaning([ops.FindLines(count=count)], implied=clause.has("lack"))


def _is_paired(line: Line, scope: Scope) -> bool:
    index = scope.cut.lines.index(line)
    return any("?" in each.text for each in scope.cut.lines[max(index - 1, 0) : index + 1])


def _speaker(clause: Clause, scope: Scope) -> Meaning | None:
    """ "see his face when he speaks", and "put line 2 on screen"."""
    new_words = any(kind_of(mention, scope) == "quote" for mention in clause.mentions)
    named = next(
        (m for m in (clause.subject, *clause.mentions) if m and kind_of(m, scope) == "line"), None
    )
    seen = clause.does("show") and (clause.does("say") or clause.says(*SPEAKS))
    if (
        new_words
        or clause.find("instead")
        or not clause.subject
        or not (seen or (named and clause.has("on_screen")))
    ):
        return None
    if named:
        clause.subject, named.used = named, True
        return meaning_of(targets(clause, scope), lambda xs: [ops.ShowSpeaker(id=x.id) for x in xs])
    cut = scope.cut
    pictures = [
        Clip(
            id=x.id,
            at_frame=0,
            frames=x.placed(cut.rate).frames,
            source_frame=cut.rate.frame(x.source.start_s),
        )
        for x in cut.lines
    ]
    sure, perhaps = (
        clips_like(scope, clause.subject.words, pictures) if clause.subject.words else ([], [])
    )
    unseen = [x.id for x in cut.lines if not any(cut.in_sync(clip, x) for clip in cut.clips)]
    if not (theirs := [picture for picture in (*sure, *perhaps) if picture.id in unseen]):
        raise Declined(
            'BEAT found no line of theirs out of sync. Name one, as in "put line 2 on screen", '
            "or replace the clip under it with a shot that you describe."
        )
    clause.take_all(where=lambda m: m.is_description)
    return Meaning([ops.ShowSpeaker(id=picture.id) for picture in theirs])


def _other_line(clause: Clause, scope: Scope) -> Meaning | None:
    in_place = clause.has("instead") or clause.says("in its place")
    old = clause.find("instead") or (scope.topic if in_place else None)
    if not old and (clause.does("replace", "change", "swap") or clause.has("different")):
        old = clause.subject
    if old and old.is_one and clause.names("line"):
        old.noun = "line"
    if (
        kind_of(old, scope) != "line"
        or not old
        or clause.find(*BESIDE, "over", "at", "to", where=_is_place)
    ):
        return None
    others = [m for m in clause.mentions if m is not old and m.noun not in ("it", "there")]
    new = next((m for m in others if m.quote), None) or next((m for m in others if m.words), None)
    if new and not new.quote:
        new.noun = "line"
    two_of_the_cut = (
        len(old.numbers) > 1
        or old.plural
        or any(kind_of(m, scope) == "line" and not m.indefinite for m in others)
    )
    if two_of_the_cut and clause.does("swap"):
        return None
    old.used, clause.subject = True, old
    line = targets(clause, scope).items[0]
    if new is None:
        return Meaning([ops.Remove(id=line.id), ops.FindLines(count=1)])
    clause.take_all(where=lambda m: m is new or m.is_description)
    to = ops.Place(where="at", at_s=span_of(scope.cut, [line]).start_s)
    return Meaning([ops.Remove(id=line.id), _added(_one_of(new, scope)[0], to, False)])


def _is_place(mention: Mention) -> bool:
    return not mention.quote and mention.noun != "line"


def _new_line(clause: Clause, scope: Scope) -> Meaning | None:
    quoted = (m for m in clause.mentions if m.quote and m.role in ("", "with"))
    named = next(quoted, None) or clause.subject
    if not (named and _asks_for_a_line(clause) and _names_a_new_line(named, clause, scope)):
        return None
    lines, named.used = _one_of(named, scope), True
    if lines[0].is_among([line.source for line in scope.cut.lines]):
        clause.subject = Mention(quote=lines[0].text, noun="line")
        return None
    clause.take_all("", "as", where=lambda m: m.noun in ("line", "dialogue") or m.is_description)
    place, seen = take_place(clause, scope, "line"), clause.has("on_screen") or clause.does("show")
    if place is None and kind_of(scope.topic, scope) == "line" and not scope.acted:
        clause.flags.add("next")
        place = take_place(clause, scope, "line")
    if more := clause.take_all("", where=lambda m: m.quote):
        ordered = [lines[0], *(_one_of(mention, scope)[0] for mention in more)]
        backwards = place is not None and place.where == "after"
        return Meaning([_added(line, place, seen) for line in ordered[:: -1 if backwards else 1]])
    first, *others = ([_added(line, place, seen)] for line in lines[:MOST_OFFERED])
    return Meaning(first, others)


def _asks_for_a_line(clause: Clause) -> bool:
    carded = (
        clause.is_about(*CARDS) and not (clause.subject and clause.subject.role)
    ) or clause.find("", "as", "with", where=lambda m: m.noun in CARDS)
    carded = carded or clause.find("over", where=lambda m: m.noun == "card" and not m.definite)
    if carded or wants_removal(clause) or clause.does("rename", "change", "lock", "swap"):
        return False
    placed = clause.find(*BESIDE, "at", "over")
    return bool(clause.does(*PLACING) or placed or (clause.has("wish") and not clause.says("word")))


def _names_a_new_line(named: Mention, clause: Clause, scope: Scope) -> bool:
    """Words that the film has are a line. Others are one only if someone is to say them."""
    kind, texts = kind_of(named, scope), [line.text for line in scope.cut.lines]
    if (
        (kind == "card" and not (clause.does("hear", "say") or clause.names("dialogue")))
        or named.numbers
        or named.ids
    ):
        return False
    if named.noun == "line" and named.times:
        return is_film_time(named, scope)
    if named.quote:
        by_someone = clause.has("actor") or any(
            m.is_description for m in clause.mentions if not m.role
        )
        spoken = clause.does("hear") or (clause.does("say") and by_someone) or named.noun == "line"
        return not wording.by_quote(named.quote, texts) and (
            spoken or bool(film_lines(named, scope))
        )
    if named.noun == "line":
        in_film = [line.text for line in film_lines(named, scope)]
        return (
            bool(named.words)
            and not set(in_film) & set(texts)
            and (bool(in_film) or clause.does("add"))
        )
    return bool(named.words) and kind == "clip" and bool(film_lines(named, scope))


def _one_of(mention: Mention, scope: Scope) -> list[SpokenLine]:
    lines = film_lines(mention, scope)
    if lines[1:] and mention.words:
        raise Declined(
            "Which line? " + " or ".join(f'"{line.text}"' for line in lines[:MOST_OFFERED])
        )
    if lines:
        return lines
    raise Declined(
        f'No whole, clear line that may be used has the words "{mention.quote or mention.words}". '
        'Ask "what lines does the film have?", or put the words on a card.'
    )


def _added(line: SpokenLine, to: ops.Place | None, on_screen: bool) -> ops.Operation:
    return ops.AddLine(film_s=(line.start_s + line.end_s) / 2, to=to, on_screen=on_screen)
