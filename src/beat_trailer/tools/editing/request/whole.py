"""Clauses about the trailer or a part of it: its length, pace, mood and subjects."""

import re

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.guard import story_samples
from beat_trailer.tools.editing.length import LONGEST_S, SHORTEST_S
from beat_trailer.tools.editing.operations.rules import same_subject
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.frames import Amount, Clause, Mention
from beat_trailer.tools.editing.request.items import direction, new_length, wants_removal
from beat_trailer.tools.editing.request.places import LENGTHS, seconds_of, take_range
from beat_trailer.tools.editing.request.shots import bare, clips_like, shots_like
from beat_trailer.tools.editing.request.targets import find, kind_of, range_of
from beat_trailer.tools.editing.sightings import clips_showing

SHORTER = {0.5: 0.85, 1: 0.75, 2: 0.5}
LONGER = {0.5: 1.15, 1: 1.33, 2: 2}
PACE_STEPS = {0.5: 0.6, 1: 1, 2: 2}
OPPOSITES = {
    **dict.fromkeys(["dark", "bleak"], "bright"),
    **dict.fromkeys(["scary", "eerie", "ominous", "aggressive", "dangerous"], "gentle"),
    **dict.fromkeys(["intense", "tense", "energetic", "action-packed", "dramatic"], "calm"),
    **dict.fromkeys(["calm", "gentle"], "intense"),
    **dict.fromkeys(["cheerful", "funny", "bright"], "dark"),
    **{"sad": "hopeful", "cold": "warm", "warm": "cold"},
}
PEOPLE = re.compile(
    r"\b(man|woman|girl|boy|guy|lady|kid|child|villain|killer|hero|heroine|character|actor|actress"
    r"|father|mother|son|daughter|wife|husband|her|him)$"
)
MOST_WORDS = 8


def read_whole(clause: Clause, scope: Scope) -> Meaning | None:
    """For a clause about the trailer, a part of it, or nothing in particular. It may ask for several
    things at once, as "a dark, fast 30 second teaser" does."""
    if clause.has("not") and not clause.has("enough"):
        return None
    subject = clause.subject
    part = subject if subject and kind_of(subject, scope) == "part" else None
    if part and (meaning := _part(clause, part, scope)):
        return meaning
    several = (
        not is_length(subject, clause)
        and kind_of(subject, scope) == "clip"
        and subject is not None
        and (subject.plural or len(subject.numbers) > 1)
    )
    during = _during(
        clause, scope, part or (subject if several and subject and subject.is_precise else None)
    )
    found = [
        _length(clause, scope) if during is None and not several else None,
        _pace(clause, during, several),
        _mood(clause, during),
    ]
    meanings = [meaning for meaning in found if meaning]
    if not meanings:
        if clause.does("refill") or (clause.has("different") and (clause.has("all") or several)):
            return Meaning([ops.Refill(during=during)])
        return None
    clause.take_all(where=lambda m: m.noun == "trailer")
    return Meaning(
        [op for m in meanings for op in m.operations], implied=all(m.implied for m in meanings)
    )


def _during(clause: Clause, scope: Scope, part: Mention | None) -> Span | None:
    if not scope.context:
        return None
    if rest := clause.find(where=lambda m: m.noun == "rest") or (
        clause.subject if clause.subject and clause.subject.noun == "rest" else None
    ):
        rest.used = True
        if (
            not clause.find("of")
            and scope.topic
            and scope.topic.is_part
            and not (kept := range_of(scope.topic, scope)).start_s
        ):
            return Span(start_s=kept.end_s, end_s=scope.cut.length_s)
    if part and part.noun == "act" and not part.words and (span := take_range(clause, scope)):
        return span
    if part:
        return range_of(part, scope)
    span = take_range(clause, scope)
    if (
        span is None
        and clause.subject is None
        and scope.topic
        and scope.topic.is_part
        and clause.joint != "then"
    ):
        return range_of(scope.topic, scope)
    return span


def _part(clause: Clause, part: Mention, scope: Scope) -> Meaning | None:
    if clause.wants or "mood" in clause.tags:
        return None
    if part.span and (wants_removal(clause) or clause.does("trim") and not clause.amounts):
        clause.take_all(where=lambda m: m.noun in ("trailer", "clip", "act") and not m.is_precise)
        if clause.find("of", "off", "from", where=lambda m: m.is_precise or m.words):
            return None
        return Meaning([ops.RemoveRange(during=range_of(part, scope))])
    if (
        clause.does("cut", "trim", "remove")
        and part.noun in ("start", "end")
        and (amount := clause.take_amount(*LENGTHS))
    ):
        cut = scope.cut
        length_s, hit_s = seconds_of(amount, cut), cut.rate.seconds(cut.hit_frame)
        during = (
            Span(start_s=0, end_s=length_s)
            if part.noun == "start"
            else Span(start_s=max(hit_s - length_s, 0), end_s=hit_s)
        )
        return Meaning([ops.RemoveRange(during=during)])
    if (
        wants_removal(clause)
        or clause.does("change", "replace", "refill")
        or clause.has("different")
    ):
        return Meaning([ops.Refill(during=range_of(part, scope))], implied=clause.has("not"))
    if clause.does("lock", "unlock", "keep") or (
        clause.has("praise") and clause.has("be") and not clause.has("wish")
    ):
        kind = ops.Unlock if clause.does("unlock") else ops.Lock
        clips = [clip for clip in find(part, scope).items if clip.locked == (kind is ops.Unlock)]
        return (
            Meaning([kind(id=clip.id) for clip in clips], implied=not clause.does("lock", "unlock"))
            if clause.verbs
            else None
        )
    return None


def is_length(mention: Mention | None, clause: Clause) -> bool:
    """Whether a time or a bare number is the trailer's length, as in "a 30" and "it should run 1:15"."""
    if (
        mention is None
        or mention.noun
        or mention.words
        or mention.is_ordinal
        or mention.of_film
        or len(mention.times or mention.numbers) != 1
    ):
        return False
    others = [
        m
        for m in clause.mentions
        if m is not mention and m.noun not in ("trailer", "it") and m.role != "for"
    ]
    verbs = set(clause.verbs) <= {"make", "last", "trim", "hold", "cut", "put"} and not (
        clause.does("cut", "trim", "hold", "put") and mention.role != "to"
    )
    if mention.numbers:
        return (
            verbs
            and not others
            and not clause.wants
            and not clause.amounts
            and mention.numbers[0] >= SHORTEST_S
            and (clause.names("trailer", "it") or " a " in f" {clause.text.lower()}")
        )
    return (
        verbs
        and not others
        and mention.role in ("", "to", "for")
        and not clause.wants
        and not clause.amounts
        and not clause.is_remark
    )


def _length(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    if kind_of(subject, scope) == "pace" or clause.does("tighten") and not clause.amounts:
        return None
    amount = clause.take_amount("seconds")
    timed = (
        subject
        if is_length(subject, clause)
        else clause.find("", "to", "for", where=lambda m: is_length(m, clause))
    )
    if amount is None and timed:
        amount, timed.used = (
            Amount((timed.times or timed.numbers)[0], "seconds", timed.role or "to"),
            True,
        )
    sign, implied = direction(clause)
    if not clause.want("length") and clause.want("pace"):
        sign = 0
    if not (
        amount
        or "factor" in clause.tags
        or (sign and (clause.want("length") or clause.does("trim", "cut", "hold")))
    ):
        return None
    remark = not (
        clause.verbs or clause.wants or clause.has("wish") or clause.names("trailer")
    ) and (clause.has("be", "speaker") or clause.mentions)
    remark = (
        remark
        and any(
            m.role not in ("for", "of") and m.noun != "mood" and not m.used for m in clause.mentions
        )
        or (remark and clause.has("be", "speaker"))
    )
    if (
        amount
        and not (timed and timed.used)
        and remark
        or (
            amount
            and clause.has("be")
            and clause.has("too")
            and not clause.has("wish")
            and not clause.want("length")
        )
    ):
        return None
    absolute = amount and (amount.role == "to" or not sign or clause.has("most", "least"))
    if absolute and amount and not clause.has("most"):
        return Meaning([ops.SetLength(seconds=amount.value)])
    if amount and clause.has("most") and not scope.context:
        return Meaning([ops.SetLength(seconds=amount.value)])
    now_s = scope.cut.length_s
    if (
        amount
        and amount.role != "by"
        and amount.value >= SHORTEST_S
        and not clause.wants
        and not clause.has("off", "less")
        and not clause.does("add")
        and not clause.find("off")
        and (amount.value >= now_s / 2 or clause.names("trailer") or not clause.verbs)
    ):
        return Meaning([ops.SetLength(seconds=amount.value)])
    if (
        amount
        and implied
        and not clause.has("detail")
        and amount.role != "by"
        and "too" in clause.text.lower()
    ):
        return Meaning([ops.SetLength(seconds=round(now_s + sign * amount.value, 3))])
    wanted_s = new_length(
        clause, now_s, amount.value if amount else None, amount.role if amount else "", sign
    )
    if wanted_s is None or not amount:
        wanted_s = wanted_s or now_s * (LONGER if sign > 0 else SHORTER)[clause.degree]
        wanted_s = min(max(round(wanted_s), SHORTEST_S), LONGEST_S)
    return Meaning([ops.SetLength(seconds=round(wanted_s, 3))], implied=implied and not amount)


def _pace(clause: Clause, during: Span | None, several: bool) -> Meaning | None:
    want, steps = clause.want("pace"), PACE_STEPS[clause.degree]
    of_pace = clause.names("pace") or several or during is not None
    if want:
        sign, implied = want.sign, want.implied
    elif clause.does("tighten") or (
        of_pace
        and (clause.does("trim", "raise") or clause.names("pace") and clause.has("up", "more"))
    ):
        sign, implied = 1, False
    elif of_pace and (length := clause.want("length")):
        sign, implied = -length.sign, length.implied
    elif of_pace and (
        clause.does("hold", "lower") or clause.names("pace") and clause.has("down", "less")
    ):
        sign, implied = -1, False
    elif clause.has("dull") and not clause.has("not"):
        sign, implied = 1, True
    else:
        return None
    clause.take_all(where=lambda m: m.noun in ("pace", "clip") and not m.is_precise and not m.words)
    return Meaning([ops.SetPace(steps=sign * steps, during=during)], implied=implied)


def _mood(clause: Clause, during: Span | None) -> Meaning | None:
    mood = clause.tags.get("mood")
    if mood is None and (
        named := clause.find(where=lambda m: m.noun == "mood" and len(m.words.split()) == 1)
    ):
        mood = named.words.lower()
    if mood is None:
        return None
    lacking = clause.has("lack", "enough")
    stated = clause.has("be") and not (clause.has("wish", "more") or clause.does("make"))
    if (
        clause.has("against mood", "excess", "less", "too")
        or clause.does("limit")
        or clause.has("no")
    ):
        if mood not in OPPOSITES:
            return None
        mood, implied = OPPOSITES[mood], not clause.has("less", "no")
    elif stated and not lacking:
        return None
    else:
        implied = lacking
    clause.take_all(where=lambda m: m.noun == "mood")
    return Meaning([ops.SetMood(word=mood, during=during, strength=clause.degree)], implied=implied)


def read_subjects(clause: Clause, scope: Scope) -> Meaning | None:
    """More, less or none of what is described. One clip that is described is no subject."""
    subject = clause.subject
    if subject is None or not subject.is_description or kind_of(subject, scope) != "clip":
        return None
    stance, implied = _stance(clause, subject)
    if (
        not subject.definite
        and subject.follows not in ("do", "flag", "wish", "role")
        and subject is not clause.mentions[0]
        and subject is not scope.topic
    ):
        return None
    if (
        clause.has("unknown verb")
        and not clause.has("enough", "lack")
        and not (clause.has("no") and clause.has("speaker"))
    ):
        return None
    single = subject.noun == "clip" and not subject.plural and not clause.has("all", "more", "less")
    if stance is None or (single and stance == "none") or len(subject.words.split()) > MOST_WORDS:
        return None
    if clause.find("except"):
        raise Declined(
            "BEAT cannot make that exception. Lock the clip to keep, and then ask again."
        )
    if (
        stance == "none"
        and (subject.definite or clause.has("out"))
        and not subject.plural
        and not clause.has("all", "not")
        and not clause.does("hide")
        and not PEOPLE.search(bare(subject.words))
    ):
        sure, _ = clips_like(scope, subject.words, scope.cut.clips)
        if len(sure) == 1:
            return None
    named = [subject, *clause.take_all(subject.role, where=lambda m: m.listed and m.is_description)]
    clause.take_all(where=lambda m: m.noun == "trailer")
    during = _during(clause, scope, None)
    if during is None and scope.topic and scope.topic.is_part and scope.topic is not subject:
        during = range_of(scope.topic, scope)
    meaning = Meaning(implied=implied)
    for phrase in (bare(mention.words) for mention in named):
        if _is_there(phrase, stance, scope):
            meaning.operations.append(
                ops.SetSubject(phrase=phrase, stance=stance, during=during, strength=clause.degree)
            )  # type: ignore[arg-type]
        elif stance == "more":
            meaning.replies.append(
                f'No shot that may be used clearly shows "{phrase}". Try other words for it, or give its time in the film.'
            )
        else:
            meaning.replies.append(
                f'BEAT did not recognise "{phrase}" in any clip, but it can miss things. If you see it, give the clip\'s number.'
            )
    return meaning


def _stance(clause: Clause, subject: Mention) -> tuple[str | None, bool]:
    """The stance, and whether it is only implied."""
    if clause.has("allowed") and not clause.has("not", "no"):
        return "any", True
    if clause.has("lack") or (
        clause.has("not")
        and (clause.has("enough") or clause.text.lower().split()[1:2] in (["barely"], ["hardly"]))
    ):
        return "more", True
    if (
        clause.has("less", "excess")
        or clause.does("limit")
        or (clause.has("not") and "degree" in clause.tags)
    ):
        return "less", clause.has("excess")
    if (
        wants_removal(clause)
        or (clause.has("no") and not clause.has("be"))
        or (clause.does("keep") and "hide" in clause.verbs)
    ):
        return "none", False
    if clause.has("not", "no"):
        return None, False
    if clause.has("more") or clause.does("favour") or (clause.does("add") and subject.plural):
        return "more", False
    wished = clause.does("show", "add") or (
        clause.has("wish", "just", "only")
        and set(clause.verbs) <= {"put", "use"}
        and (subject.plural or subject.words.endswith("ing"))
    )
    plain = not (
        clause.wants
        or clause.amounts
        or clause.has("be", "story")
        or clause.is_remark
        or clause.does("say")
        or clause.find("before", "after", "between")
    )
    return ("more", True) if wished and plain else (None, False)


def _is_there(phrase: str, stance: str, scope: Scope) -> bool:
    """Words that no picture bears out never become a subject."""
    cut = scope.cut
    if stance == "any":
        return any(same_subject(each.phrase, phrase) for each in cut.rules.subjects)
    sure, perhaps = shots_like(scope, phrase)
    if stance == "more":
        samples = story_samples(scope.material, cut.rules)
        return bool(len(samples.still)) and bool(
            (scope.material.services.presence(samples, phrase) > 0.5).any()
        )
    return bool(sure or perhaps or clips_showing(scope.material, cut, cut.clips, phrase)[0]) or (
        stance == "none" and not cut.clips
    )
