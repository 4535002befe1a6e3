"""Clauses that bring other footage into the cut: slip, replace and insert."""

import numpy as np

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip
from beat_trailer.tools.editing.request.actions.items import meaning_of, targets
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.moments import moment_in, moments_of
from beat_trailer.tools.editing.request.lookup.places import take_place, take_range
from beat_trailer.tools.editing.request.lookup.shots import clips_like, shots_like
from beat_trailer.tools.editing.request.lookup.targets import Found, is_film_time, kind_of, referent
from beat_trailer.tools.editing.request.lookup.timeline import seconds_of
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, LENGTHS, Clause, Mention

SLIP_S = 0.75
BRIGHTER = 1.5
NO_NEW_FOOTAGE = ("move", "remove", "lock", "unlock", "keep", "hold", "trim", "cut")


def read_footage(clause: Clause, scope: Scope) -> Meaning | None:
    saved = clause.says("save") or clause.does("delay")
    if clause.has("not") or saved or not scope.context:
        return None
    return _slip(clause, scope) or _replace(clause, scope) or _insert(clause, scope)


def _slip(clause: Clause, scope: Scope) -> Meaning | None:
    shift = clause.want("time")
    in_film = clause.find("in", "of", where=lambda m: m.noun == "film")
    in_place = clause.has("same") or in_film is not None
    in_place = in_place or (clause.does("start") and not clause.find(*BESIDE))
    in_place = in_place or any(op.op == "slip" for o in scope.done[-1:] for op in o.operations)
    if not (clause.does("slip") or (in_place and (shift or clause.has("back")))):
        return None
    sign = shift.sign if shift else -1 if clause.says("back", "before", "minus") else 1
    if clause.says("forward", "forwards", "ahead", "backwards"):
        sign = -sign  # A clip that is moved forward comes earlier, but film runs forward.
    amount = clause.take_amount(*LENGTHS)
    by_s = sign * (seconds_of(amount, scope.cut) if amount else SLIP_S * clause.degree)
    clause.take_nouns("pace", "act")
    return meaning_of(targets(clause, scope), lambda xs: [ops.Slip(id=x.id, by_s=by_s) for x in xs])


def _replace(clause: Clause, scope: Scope) -> Meaning | None:
    old, new = _old_and_new(clause, scope)
    if old is None or kind_of(referent(old, scope), scope) != "clip":
        return None
    for mention in filter(None, (old, new, clause.find(where=lambda m: m.noun == "there"))):
        mention.used = True
    clause.subject = referent(old, scope)
    found, light = targets(clause, scope), clause.want("light")
    if new and not _is_anything_else(new):
        return _replaced(found, moments_of(new, clause, scope, found.items[0]))
    implied = bool(light and light.implied and not clause.verbs)
    if light and light.sign > 0 and (brighter := _brighter(found, scope)):
        meaning = _replaced(found, brighter)
        meaning.implied = implied
        return meaning
    return meaning_of(found, lambda items: [ops.Remove(id=item.id) for item in items], implied)


def _old_and_new(clause: Clause, scope: Scope) -> tuple[Mention | None, Mention | None]:
    """The clip whose slot the clause gives to other footage, and that footage if it is named."""
    subject = clause.subject
    if not subject or clause.does("open", "close") or clause.find(*BESIDE):
        return None, None
    if old := clause.find("instead"):
        if old.numbers and subject.numbers:
            clause.verbs.append("swap")  # "put 24 where 20 is" must not lose clip 20.
            return None, None
        return old, subject

    if clause.does("replace", "swap", "change") or clause.has("->"):
        return _exchanged(subject, clause, scope)
    if clause.does(*NO_NEW_FOOTAGE) or clause.want("length", "time") or clause.amounts:
        return None, None
    if _is_new(subject, scope):
        return _slot_for(subject, clause, scope), subject
    if subject.is_precise and (clause.has("wish") or clause.does("make", "use", "put", "show")):
        new = clause.find("", where=lambda m: m.indefinite and _is_new(m, scope))
        if "mood" in clause.tags and clause.says("something") and not clause.want("light"):
            new = Mention(words=clause.tags["mood"].removesuffix("-packed"))
        if new := new or clause.find(where=lambda m: is_film_time(m, scope)):
            return subject, new
    light = clause.want("light")
    lighter = light and light.sign > 0 and not clause.does("make", "raise")
    other = clause.has("different", "another") and not (clause.does("add") or subject.plural)
    return (subject if lighter or other else None), None


def _exchanged(
    subject: Mention, clause: Clause, scope: Scope
) -> tuple[Mention | None, Mention | None]:
    """For "replace", "change" and "swap", unless it is a swap of two clips of the cut."""
    roles = ("with", "for", "to", "by", *[""] * clause.has("->"), *["in"] * clause.says("into"))
    new = clause.find(*roles, where=lambda m: m is not subject)
    new = new or clause.find(where=lambda m: is_film_time(m, scope))
    incoming = clause.says("sub in", "swap in", "substitute") and not subject.numbers
    if new and new.role == "for" and new.numbers and (incoming or is_film_time(subject, scope)):
        return new, subject
    if subject.is_general and not subject.definite and subject is not scope.topic:
        return new, None
    if clause.does("swap", "change") and new and _is_in_cut(new, scope):
        return None, None
    several = (
        len(subject.numbers) > 1
        or subject.plural
        or clause.find(where=lambda m: m.is_precise or m.listed)
    )
    swaps = clause.does("swap") and not new and (several or not clause.says("swap", "switch"))
    return (None, None) if swaps else (subject, new)


def _is_new(mention: Mention, scope: Scope) -> bool:
    """Whether it can name footage that is not in the cut."""
    if mention is scope.topic or mention.near:
        return False
    listed = mention.noun == "it" or (mention.is_ordinal and not mention.noun)
    unnamed = mention.noun in ("clip", "runner_up") and mention.is_general and not mention.definite
    from_list = listed and bool(scope.memory.shots_s)
    return mention.is_description or unnamed or from_list or is_film_time(mention, scope)


def _slot_for(new: Mention, clause: Clause, scope: Scope) -> Mention | None:
    """As in "use the bridge for 4", "a bridge there" and, after a complaint, "use the bridge"."""
    offers = clause.does("use", "put", "show", "add") or clause.has("wish", "different", "another")
    offers = offers or (clause.says("something") and not (clause.verbs or clause.is_remark))
    offers = offers or bool(clause.want("light")) or new.noun == "runner_up"

    def is_slot(mention: Mention) -> bool:
        one = len(mention.numbers or mention.times) == 1 or bool(mention.near)
        one = one or (mention.role == "for" and mention.noun in ("it", "them"))
        puts_at = mention.times and clause.does("put", "add") and not clause.has("instead")
        return one and not puts_at and mention is not new and not is_film_time(mention, scope)

    roles = ("for",) if clause.does("add") else ("in", "at", "for", "as", "over")
    if offers and (slot := clause.find(*roles, where=is_slot)):
        return slot
    if new.times and not new.of_film and not is_film_time(new, scope):
        return None
    vacated = [op.id for o in scope.done[-1:] for op in o.operations if isinstance(op, ops.Remove)]
    if vacated and not clause.verbs and is_film_time(new, scope) and len(clause.mentions) == 1:
        return Mention(ids=vacated)
    there = clause.has("instead") or clause.names("there")
    complained = scope.topic is not None and not scope.acted and offers and not clause.does("add")
    placed = clause.has("first", "last", "next", "more", "less") or clause.find("at", "to", "in")
    another = _is_anything_else(new) and not new.plural and offers
    if there or ((complained or another) and not placed and not new.plural):
        known = scope.topic or scope.lost or scope.focus
        return Mention(noun="it") if known else None
    return None


def _is_anything_else(mention: Mention) -> bool:
    numbered = mention.noun == "runner_up" and (mention.definite or mention.numbers)
    vague = mention.words.lower() in ("", "different", "better", "other", "new")
    return vague and not (mention.is_precise or numbered or mention.noun == "it")


def _is_in_cut(mention: Mention, scope: Scope) -> bool:
    """Whether "swap it with this" names another item, and not new footage."""
    if mention.noun == "runner_up" or is_film_time(mention, scope):
        return False
    if mention.is_description and not mention.near and kind_of(mention, scope) == "clip":
        pointed = mention.definite and mention.role == "with"
        return pointed and bool(clips_like(scope, mention.words, scope.cut.clips)[0])
    return mention.is_precise or mention.definite


def _replaced(found: Found, moments: list[float]) -> Meaning:
    if len(found.items) > len(moments):
        raise Declined("The film has too few such shots; replace one clip at a time.")
    pairs = zip(found.items, moments, strict=False)
    others = moments[1:] if len(found.items) == 1 else []
    return Meaning(
        [ops.Replace(id=item.id, film_s=at_s) for item, at_s in pairs],
        [[ops.Replace(id=found.items[0].id, film_s=at_s)] for at_s in others],
    )


def _brighter(found: Found, scope: Scope) -> list[float]:
    """For one clip, its unused runners-up that are well lit for this film."""
    facts, cut, (clip, *others) = scope.material.facts, scope.cut, found.items
    if others or not (isinstance(clip, Clip) and clip.id in cut.scores):
        return []
    luma, used = facts.survey.luma, {facts.shot_at(each.source_frame) for each in cut.clips}
    least = max(float(np.median(luma)), BRIGHTER * float(luma[clip.source_frames].mean()))
    return [
        moment_in(each.source_frame, clip, cut)
        for each in cut.scores[clip.id].runners_up
        if each.shot not in used and luma[each.source_frame :][: clip.frames].mean() > least
    ]


def _insert(clause: Clause, scope: Scope) -> Meaning | None:
    subject, cut = clause.subject, scope.cut
    if not (subject and _inserts(subject, clause, scope)):
        return None
    moments = moments_of(subject, clause, scope)
    place, amount = take_place(clause, scope, "clip"), clause.take_amount(*LENGTHS)
    edge = place and {"start": cut.clips[:1], "end": cut.clips[-1:]}.get(place.where)
    if (clause.take("not", "instead") or clause.has("instead")) and edge:
        return _replaced(Found(edge), moments)
    closing = [card.id for card in cut.cards if cut.title and card.at_frame >= cut.title.at_frame]
    if place and place.where == "after" and place.id in closing:
        raise Declined("A clip cannot come after the title. It can be the last one before it.")
    if place is None and not clause.names("there") and (span := take_range(clause, scope)):
        place = ops.Place(where="at", at_s=span.start_s + span.length_s / 2)
    seconds = (
        seconds_of(amount, cut) if amount else subject.span and subject.span[1] - subject.span[0]
    )
    first, *others = (ops.Insert(film_s=at_s, to=place, seconds=seconds) for at_s in moments)
    return Meaning([first], [[each] for each in others])


def _inserts(subject: Mention, clause: Clause, scope: Scope) -> bool:
    """Whether the subject is footage from the film, and the clause has a place for it."""
    if clause.does(*NO_NEW_FOOTAGE) or clause.want("length", "time") or clause.is_remark:
        return False
    adds = clause.does("add", "open", "close")
    at = clause.find("at", "to", where=lambda m: m.times or m.edge or m.noun in ("start", "end"))
    at = at or clause.find("as", where=lambda m: m.is_ordinal)
    placed = bool(clause.has("first", "last", "next") or clause.find(*BESIDE) or at)
    from_film = clause.find("from", "at", "", where=lambda m: is_film_time(m, scope))
    if subject.times or (subject.span and subject.of_film):
        of_film = is_film_time(subject, scope) or subject.role == "from"
        return (adds or placed) and (of_film or (clause.does("add") and not subject.noun))
    if subject.noun == "it" or subject.is_ordinal:
        return _is_new(subject, scope) and (adds or placed or clause.does("put", "use"))
    if from_film:
        return adds or placed
    if not (subject.is_description and (adds or placed)) or clause.has("more", "less", "no"):
        return False
    if subject.plural and not subject.definite and not (placed or clause.does("open", "close")):
        return False
    return not _means_a_clip(subject, clause, scope)


def _means_a_clip(subject: Mention, clause: Clause, scope: Scope) -> bool:
    """Whether a description is of a clip to move, and not of a shot to bring in from the film."""
    if clause.does("add") or clause.has("another") or subject.indefinite:
        return False
    if subject.near or (
        subject.definite and (subject.noun == "clip" or not clause.does("open", "close", "use"))
    ):
        return bool(
            subject.near or subject.noun or any(clips_like(scope, subject.words, scope.cut.clips))
        )
    if not (sure := clips_like(scope, subject.words, scope.cut.clips)[0]):
        return False
    facts, in_film = scope.material.facts, shots_like(scope, subject.words)[0]
    best_shots = {facts.shot_at(facts.rate.frame(at_s)) for at_s in in_film}
    named = subject.definite and not subject.plural and not clause.find("not", "instead")
    return named or not in_film or facts.shot_at(sure[0].source_frame) in best_shots
