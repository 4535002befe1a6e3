"""Clauses that bring other footage into the cut, or change how a clip opens."""

import numpy as np

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip
from beat_trailer.tools.editing.items import name, sentence
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.frames import Clause, Mention
from beat_trailer.tools.editing.request.items import meaning_of, targets
from beat_trailer.tools.editing.request.places import LENGTHS, seconds_of, take_place, take_range
from beat_trailer.tools.editing.request.shots import clips_like, new_shots, shots_like
from beat_trailer.tools.editing.request.targets import Found, find, kind_of, referent

SLIP_S = 0.75
TRANSITIONS = {"dissolve": "dissolve", "fade_in": "fade", "flash": "flash", "hard_cut": "cut"}


def read_picture(clause: Clause, scope: Scope) -> Meaning | None:
    if clause.has("not"):
        return None
    for reader in (_slip, _replace, _insert):
        if meaning := reader(clause, scope):
            return meaning
    return None


def read_transition(clause: Clause, scope: Scope) -> Meaning | None:
    verb = next((verb for verb in clause.verbs if verb in (*TRANSITIONS, "fade")), None)
    if verb is None:
        return _black(clause, scope)
    cut = scope.cut
    if clause.has("no", "not") or clause.does("remove"):
        kind = TRANSITIONS.get(verb, "fade")
        named = clause.take(where=lambda m: m.is_precise)
        among = find(named, scope).items if named else cut.clips
        opened = [c for c in among if isinstance(c, Clip) and c.opens_with == kind != "cut"]
        if not opened:
            raise Declined(f"No clip there opens with a {kind}.")
        return Meaning([ops.SetTransition(id=clip.id, kind="cut") for clip in opened])
    named = clause.take_all(
        where=lambda m: (
            m.noun in ("black", "title", "end", "start") or kind_of(m, scope) in ("clip", "it")
        )
    )
    clips = [
        item
        for m in named
        if m.noun in ("", "clip", "it")
        for item in find(referent(m, scope), scope).items
    ]
    if verb == "fade":
        return Meaning([ops.SetTransition(id=(clips or cut.clips[-1:])[0].id, kind="fade out")])
    if verb == "fade_in" and not clips:
        clips = list(cut.clips[:1])
    if not clips:
        raise Declined('Say into which clip, as in "dissolve from clip 3 to clip 4".')
    last = clips[-1]
    if len(clips) == 1 and named[0].role in ("after", "from") and isinstance(last, Clip):
        last = cut.clip_after(last) or last
    return Meaning([ops.SetTransition(id=last.id, kind=TRANSITIONS[verb])], focus=[last.id])  # type: ignore[arg-type]


def _black(clause: Clause, scope: Scope) -> Meaning | None:
    black = (
        clause.subject
        if clause.subject and clause.subject.noun == "black" and not clause.subject.words
        else clause.find("", "to", "of", where=lambda m: m.noun == "black" and not m.words)
    )
    if (
        not black
        or clause.has("be", "not", "no")
        or clause.does("remove")
        or "white" in clause.text.lower()
    ):
        return None
    if (
        clause.subject is not black
        and kind_of(clause.subject, scope) in ("clip", "card")
        and clause.does("make", "change")
    ):
        return None
    black.used, amount = True, clause.take_amount(*LENGTHS)
    place = take_place(clause, scope, "clip")
    if place is None and clause.joint == "then" and scope.topic:
        place = (
            ops.Place(where="end")
            if scope.ends
            else ops.Place(where="after", id=find(scope.topic, scope).items[-1].id)
        )
    if place is None:
        raise Declined('Say where, as in "a beat of black before the title".')
    return Meaning(
        [ops.AddBlack(to=place, seconds=seconds_of(amount, scope.cut) if amount else 0.5)]
    )


def _slip(clause: Clause, scope: Scope) -> Meaning | None:
    shift = clause.want("time")
    starts = (
        clause.does("start")
        and shift
        and not clause.find("before", "after")
        and kind_of(clause.subject, scope) == "clip"
    )
    if not (
        clause.does("slip")
        or (clause.has("same") and (shift or clause.amounts))
        or (starts and clause.has("same"))
    ):
        return None
    words = clause.text.lower().split()
    sign = shift.sign if shift else -1 if clause.has("back") or "before" in words else 1
    if "forward" in words or "forwards" in words or "ahead" in words or "backwards" in words:
        sign = -sign
    amount = clause.take_amount(*LENGTHS)
    by_s = sign * (seconds_of(amount, scope.cut) if amount else SLIP_S * clause.degree)
    return meaning_of(
        targets(clause, scope), lambda items: [ops.Slip(id=x.id, by_s=by_s) for x in items]
    )


def _replace(clause: Clause, scope: Scope) -> Meaning | None:
    subject, light = clause.subject, clause.want("light")
    old = clause.find("instead")
    if old and not clause.does("open", "close"):
        old.used, new = True, subject
    elif clause.does("replace", "swap", "change"):
        old, new = subject, clause.find("with", "for", "to", "by", where=lambda m: m is not subject)
        if (
            new
            and clause.does("change")
            and new.numbers
            and not new.is_ordinal
            and clause.names("clip")
        ):
            raise Unread
        if clause.does("swap") and (
            _is_in_cut(new, scope)
            if new
            else clause.find(where=lambda m: m is not subject and (m.listed or m.role != "at"))
            or len(old.numbers if old else []) > 1
            or (old and old.plural)
        ):
            return None
    elif (slot := _slot(clause, scope)) is not None:
        old, new = slot, None if subject is slot or subject is scope.topic else subject
    elif (
        (light and light.sign > 0 and not clause.does("make", "raise"))
        or (clause.has("different", "another") and not clause.does("add"))
        and not (subject and subject.words)
    ):
        old, new = subject, None
        if (
            subject
            and not subject.is_precise
            and not subject.words
            and (at := clause.take("at", "in", "for", where=lambda m: m.times or m.numbers))
        ):
            old = at
    else:
        return None
    if old is None or kind_of(old := referent(old, scope), scope) != "clip":
        return None
    if new:
        new.used = True
    clause.subject = old
    found = targets(clause, scope)
    if new and not _is_vague(new):
        return _replaced(found, _moments(new, clause, scope, found.items[0]))
    implied = bool(light and light.implied and not clause.verbs)
    if (
        light
        and light.sign > 0
        and len(found.items) == 1
        and (brighter := _brighter(found.items[0], scope))
    ):
        meaning = _replaced(found, brighter)
        meaning.implied = implied
        return meaning
    return meaning_of(found, lambda items: [ops.Remove(id=item.id) for item in items], implied)


def _slot(clause: Clause, scope: Scope) -> Mention | None:
    """The clip whose place the clause gives to other footage: "there", "instead", "where 26 is"."""
    if clause.find("before", "after", "between") or clause.does(
        "move", "remove", "lock", "hold", "trim"
    ):
        return None
    if slot := clause.find(
        "in", "at", "for", "where", where=lambda m: len(m.numbers) == 1 and m is not clause.subject
    ):
        wanted = clause.does("use", "put", "show") or clause.has("wish", "different", "another")
        if (
            wanted
            and clause.subject
            and not clause.subject.numbers
            and not clause.want("length")
            and not clause.amounts
        ):
            slot.used = True
            return slot
    there = clause.find(where=lambda m: m.noun == "there")
    fresh = (
        clause.subject is not None
        and clause.subject is not scope.topic
        and not clause.subject.numbers
    )
    offered = (
        clause.does("use") and fresh and scope.topic is not None and not clause.has("first", "last")
    )
    if not (there or clause.has("instead") or offered) or clause.does("open", "close"):
        return None
    if not (scope.topic or scope.lost or scope.known.memory.focus):
        return None
    slot = referent(Mention(noun="it"), scope)
    if kind_of(slot, scope) != "clip" or not (fresh or clause.has("different", "another")):
        return None
    if there:
        there.used = True
    return slot


def _is_vague(mention: Mention) -> bool:
    return not (mention.words or mention.is_precise or mention.noun in ("runner_up", "it"))


def _is_in_cut(mention: Mention, scope: Scope) -> bool:
    """Whether "swap it with this" names another item, and not new footage."""
    if mention.noun == "runner_up":
        return False
    if mention.times:
        return not mention.of_film and mention.times[0] <= scope.cut.length_s
    if mention.words and kind_of(mention, scope) == "clip":
        return (
            mention.definite
            and mention.role == "with"
            and bool(clips_like(scope, mention.words, scope.cut.clips)[0])
        )
    return not _is_vague(mention) or mention.definite


def _moments(new: Mention, clause: Clause, scope: Scope, old: object = None) -> list[float]:
    """The film moments that a mention of new footage could mean, best first."""
    cut = scope.cut
    timed = (
        new
        if new.times
        else clause.take(
            "from",
            "at",
            "",
            "in",
            where=lambda m: (
                m.times and (m.of_film or m.role == "from" or m.times[0] > cut.length_s)
            ),
        )
    )
    if timed:
        at_s = timed.times[0]
        starts = [c.source(cut.rate).start_s for c in cut.clips] + [
            cut.rate.seconds(s.clear_first_frame) for s in scope.material.facts.survey.facts.shots
        ]
        within = [start for start in starts if at_s == int(at_s) and at_s <= start < at_s + 1]
        return [max(within, default=at_s) + 0.15]
    if new.span:
        return [new.span[0] + (new.span[1] - new.span[0]) / 4]
    if new.noun == "runner_up":
        score = cut.scores.get(getattr(old, "id", ""))
        runners_up, number = score.runners_up if score else [], (new.numbers or [1])[0]
        if not 1 <= number <= len(runners_up):
            raise Declined(f"That clip has {len(runners_up)} runners-up to choose from.")
        quarter = getattr(old, "frames", 0) // 4
        return [cut.rate.seconds(each.source_frame + quarter) for each in runners_up[number - 1 :]]
    offered = scope.known.memory.shots_s
    if offered and (new.is_ordinal and not new.noun or new.noun == "it"):
        return offered[(new.numbers or [1])[0] - ((new.numbers or [1])[0] > 0) :] or offered
    if new.numbers:
        return [_middle(clip, scope) for clip in find(new, scope).items if isinstance(clip, Clip)]
    if not new.words:
        raise Unread
    return new_shots(scope, new.words)


def _middle(clip: Clip, scope: Scope) -> float:
    return scope.cut.rate.seconds(clip.source_frame + clip.frames // 4)


def _replaced(found: Found, moments: list[float]) -> Meaning:
    if len(found.items) > len(moments):
        raise Declined("The film has too few such shots; replace one clip at a time.")
    operations: list[ops.Operation] = [
        ops.Replace(id=item.id, film_s=at_s)
        for item, at_s in zip(found.items, moments, strict=False)
    ]
    others = moments[1:] if len(found.items) == 1 else []
    return Meaning(
        operations, [[ops.Replace(id=found.items[0].id, film_s=at_s)] for at_s in others]
    )


def _brighter(clip: object, scope: Scope) -> list[float]:
    """The runners-up that are well lit for this film."""
    luma, score = scope.material.facts.survey.luma, scope.cut.scores.get(getattr(clip, "id", ""))
    if not (score and isinstance(clip, Clip)):
        return []
    least = max(float(np.median(luma)), 1.5 * float(luma[clip.source_frames].mean()))
    starts = [
        each.source_frame
        for each in score.runners_up
        if luma[each.source_frame :][: clip.frames].mean() > least
    ]
    used = {scope.material.facts.shot_at(each.source_frame) for each in scope.cut.clips}
    starts = [start for start in starts if scope.material.facts.shot_at(start) not in used]
    return [scope.cut.rate.seconds(start + clip.frames // 4) for start in starts]


def _insert(clause: Clause, scope: Scope) -> Meaning | None:
    subject, cut = clause.subject, scope.cut
    placing = clause.does("add", "put", "open", "close", "use", "show") or clause.has("wish")
    if (
        subject is None
        or not placing
        or clause.does("move", "remove", "lock", "keep", "hold", "trim", "cut")
        or clause.want("length", "time")
    ):
        return None
    timed = subject.times and (
        subject.of_film
        or subject.times[0] > cut.length_s
        or subject.role == "from"
        or (clause.does("add") and not subject.noun)
    )
    if timed and not (
        subject.of_film
        or subject.noun
        or subject.words
        or clause.does("add", "open", "close")
        or clause.find("before", "after", "between")
    ):
        return None
    listed = scope.known.memory.shots_s and (
        subject.noun == "it" or (subject.is_ordinal and not subject.noun)
    )
    if not (timed or listed or (subject.is_description and kind_of(subject, scope) == "clip")):
        return None
    if not (clause.does("add", "open", "close") or timed or listed) and not (
        clause.has("first", "last", "next")
        or clause.find("before", "after", "between")
        or clause.find("at", "to", where=lambda m: m.times or m.noun in ("start", "end"))
    ):
        return None
    if clause.has("more", "less") or (
        subject.plural
        and not subject.definite
        and clause.does("add")
        and not clause.find("before", "after", "between")
    ):
        return None
    from_film = clause.find(
        "from",
        "at",
        "",
        where=lambda m: m is not subject and m.times and (m.of_film or m.times[0] > cut.length_s),
    )
    if (
        subject.is_description
        and subject.follows not in ("do", "wish", "flag", "role")
        and not subject.definite
        and subject is not scope.topic
    ):
        return None
    if subject.is_description and not from_film and _means_a_clip(subject, clause, scope):
        return None
    moments = _moments(subject, clause, scope)
    place = take_place(clause, scope, "clip")
    amount = clause.take_amount(*LENGTHS)
    if clause.take("not", "instead") or clause.has("instead"):
        edge = {"start": cut.clips[:1], "end": cut.clips[-1:]}.get(place.where if place else "")
        if edge:
            return _replaced(Found(list(edge)), moments)
    if (
        place
        and place.where == "after"
        and cut.title
        and place.id in [c.id for c in cut.cards if c.at_frame >= cut.title.at_frame]
    ):
        raise Declined("A clip cannot come after the title. It can be the last one before it.")
    if place is None and subject.is_description:
        span = take_range(clause, scope)
        place = span and ops.Place(where="at", at_s=span.start_s + span.length_s / 2)
    seconds = seconds_of(amount, cut) if amount else None
    first, *others = ([ops.Insert(film_s=at_s, to=place, seconds=seconds)] for at_s in moments)
    return Meaning(list(first), [list(each) for each in others])


def _means_a_clip(subject: Mention, clause: Clause, scope: Scope) -> bool:
    """Whether a description is of a clip to move, and not of a shot to bring in from the film."""
    if (
        clause.does("add")
        or clause.has("another")
        or (not subject.definite and not clause.does("open", "close", "put"))
    ):
        return False
    sure, _ = clips_like(scope, subject.words, scope.cut.clips)
    if not sure or (subject.definite and subject.noun == "clip") or subject is scope.topic:
        return bool(sure)
    facts, in_film = scope.material.facts, shots_like(scope, subject.words)[0]
    shots = {facts.shot_at(facts.rate.frame(at_s)) for at_s in in_film}
    if subject.noun == "" and (
        best := next((clip for clip in sure if facts.shot_at(clip.source_frame) in shots), None)
    ):
        return best is sure[0] or len(subject.words.split()) < 3
    return not shots or len(subject.words.split()) > 2 or not subject.plural
