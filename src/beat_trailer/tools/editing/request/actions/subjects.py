"""Clauses that ask for more, less or none of something that can be seen."""

from typing import Literal

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.outline import PartName
from beat_trailer.messages.rules import Stance
from beat_trailer.tools.editing.guard import story_samples
from beat_trailer.tools.editing.operations.rules import same_subject
from beat_trailer.tools.editing.references import scenes_meant
from beat_trailer.tools.editing.request.actions.items import wants_removal
from beat_trailer.tools.editing.request.actions.whole import during_of
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.shots import (
    clips_like,
    is_person,
    phrase_for,
    shots_like,
)
from beat_trailer.tools.editing.request.lookup.targets import kind_of, range_of
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, Clause, Mention
from beat_trailer.tools.editing.sightings import clips_showing

AnyStance = Stance | Literal["any"]

MOST_WORDS = 8
PARTS: dict[str, PartName] = {
    "opening": "hook",
    "start": "hook",
    "set-up": "who",
    "middle": "obstacle",
}
PARTS |= {"escalation": "escalation", "climax": "climax", "end": "climax"}
"""The part of the outline that each name of an act stands for."""


def read_subjects(clause: Clause, scope: Scope) -> Meaning | None:
    """A single clip is no subject, and nor are leftover words that no picture bears out."""
    subject = clause.subject
    if not (subject and _can_be_a_subject(subject, clause, scope)):
        return None
    if meaning := _held_back(subject, clause, scope) or _scene_for_a_part(subject, clause, scope):
        return meaning
    stance, implied = _stance(clause, subject)
    if stance is None or (stance == "none" and _is_one_clip(subject, clause, scope)):
        return None
    one_shot = any(
        m.noun == "clip" and not m.plural for o in scope.done[-1:] for m in o.clause.mentions
    )
    if stance == "less" and subject is scope.topic and one_shot:
        return None  # Less of a shot is a trim.
    if clause.find("except"):
        raise Declined(
            "BEAT cannot make that exception. Lock the clip to keep, and then ask again."
        )
    named = [subject, *clause.take_all(subject.role, where=lambda m: m.listed and m.is_description)]
    clause.take_nouns("trailer")
    if subject.near:
        subject.near.used = False
        clause.mentions.append(subject.near)
    during = during_of(clause, scope, clause.take("", where=lambda m: m.is_part))
    if during is None and scope.topic and scope.topic.is_part:
        during = range_of(scope.topic, scope)
    meaning = Meaning(implied=implied)
    for phrase in (phrase_for(scope, mention.words, clause.says("scene")) for mention in named):
        if _is_there(phrase, stance, scope) or (stance == "none" and _is_plainly_banned(clause)):
            op = ops.SetSubject(phrase=phrase, stance=stance, during=during, strength=clause.degree)
            meaning.operations.append(op)
        else:
            meaning.replies.append(_not_found(phrase, stance))
    return meaning


def _held_back(subject: Mention, clause: Clause, scope: Scope) -> Meaning | None:
    """As in "save the dragon for the climax" and "don't show it until after the card"."""
    saves = clause.says("save") or clause.does("delay") or clause.does("hide") or clause.has("not")
    places = ("until", "before", "after", *["for"] * clause.says("save"))
    near = subject.near if subject.near and subject.near.role in places else None
    if (
        not saves
        or (subject.noun == "clip" and not subject.plural)
        or not (until := clause.take(*places) or near)
    ):
        return None
    span, phrase = range_of(until, scope), phrase_for(scope, subject.words)
    end_s = span.end_s if until.role == "after" else span.start_s
    if not (end_s and _is_there(phrase, "none", scope)):
        raise Declined(_not_found(phrase, "none"))
    during = Span(start_s=0, end_s=end_s)
    return Meaning([ops.SetSubject(phrase=phrase, stance="none", during=during)])


def _scene_for_a_part(subject: Mention, clause: Clause, scope: Scope) -> Meaning | None:
    """As in "use the market scene for the climax", which changes the outline."""
    if not (clause.says("scene") and clause.does("use") and scope.cut.outline) or clause.has("not"):
        return None
    words = subject.words if subject.words.lower().startswith("scene") else f"{subject.words} scene"
    scenes = scenes_meant(scope.material, scope.cut.rules, words)
    if not (scenes and (act := clause.take("for", "as", where=lambda m: m.noun in PARTS))):
        return None
    span = scenes[0].spans[0]
    return Meaning([ops.SetPart(part=PARTS[act.noun], film_s=[span.start_s + span.length_s / 2])])


def _can_be_a_subject(subject: Mention, clause: Clause, scope: Scope) -> bool:
    if (
        not subject.is_description
        or kind_of(subject, scope) != "clip"
        or (subject.role == "off" and len(clause.mentions) > 1)
    ):
        return False
    governed = subject.definite or subject.follows in ("do", "flag", "wish", "role")

    leads = subject is scope.topic or subject in clause.mentions[:1]
    if clause.is_remark and clause.has("excess", "lack") and subject.follows != "flag":
        return subject.definite and len(clause.mentions) == 1
    reported = clause.has("enough", "lack") or (clause.has("no") and clause.has("speaker"))
    understood = reported or not clause.has("unknown verb")
    return (governed or leads) and understood and len(subject.words.split()) <= MOST_WORDS


def _is_one_clip(subject: Mention, clause: Clause, scope: Scope) -> bool:
    """True for "lose the bridge shot", and for "lose the bridge" if one clip shows it."""
    if subject.plural or clause.has("all", "no") or clause.does("hide", "avoid"):
        return False
    if subject is scope.topic and clause.says("that shot", "the shot", "that clip"):
        return True
    if not subject.noun and clause.find("from", where=lambda m: m.is_part):
        return False
    if (
        subject.noun == "clip"
        or subject.near
        or (subject.definite and len(subject.words.split()) > 4)
    ):
        return not clause.says("scene", "footage", "sequence")
    if is_person(subject.words) or not (
        subject.definite or clause.has("out") or subject is scope.topic
    ):
        return False
    return len(clips_like(scope, subject.words, scope.cut.clips)[0]) == 1


def _stance(clause: Clause, subject: Mention) -> tuple[AnyStance | None, bool]:
    """The stance, and whether it is only implied."""
    negated = clause.has("not")
    if clause.has("allowed") and not clause.has("not", "no"):
        return "any", True
    if clause.has("lack") or (
        negated and (clause.has("enough") or clause.says("barely", "hardly"))
    ):
        return "more", True
    lowers = clause.does("limit", "lower") or (clause.says("dial") and clause.says("down", "back"))
    if lowers or clause.has("less", "excess") or (negated and "degree" in clause.tags):
        return "less", clause.has("excess")
    if wants_removal(clause) or (clause.does("delay") and clause.has("all")):
        return "none", False
    if clause.has("not", "no") or clause.is_remark:
        return None, False
    if (
        clause.has("more")
        or clause.does("favour", "raise")
        or (clause.does("add") and subject.plural)
    ):
        return "more", False
    general = subject.plural or subject.words.endswith("ing")
    wished = clause.has("wish", "just", "only") and clause.does_only("put", "use") and general
    other = clause.wants or clause.amounts or clause.has("be", "story") or clause.find(*BESIDE)
    shown = (wished or clause.does("show", "add")) and not (other or clause.does("say"))
    return "more" if shown and not clause.says("seeing") else None, True


def _is_there(phrase: str, stance: AnyStance, scope: Scope) -> bool:
    cut, material = scope.cut, scope.material
    if stance == "any":
        return any(same_subject(each.phrase, phrase) for each in cut.rules.subjects)
    if stance == "more":
        samples = story_samples(material, cut.rules)
        return bool(
            len(samples.still) and (material.services.presence(samples, phrase) > 0.5).any()
        )
    if any(shots_like(scope, phrase)) or (stance == "none" and not cut.clips):
        return True
    return bool(clips_showing(material, cut, cut.clips, phrase)[0])


def _not_found(phrase: str, stance: AnyStance) -> str:
    if stance == "more":
        advice = "Try other words for it, or give its time in the film."
        return f'No shot that may be used clearly shows "{phrase}". {advice}'
    advice = "If you see it, give the clip's number."
    return f'BEAT did not recognise "{phrase}" in any clip, but it can miss things. {advice}'


def _is_plainly_banned(clause: Clause) -> bool:
    """Whether it must stay out even if it is not seen now, as a later choice could bring it."""
    return (clause.words[0] == "no" and len(clause.words) < 4) or clause.does("hide")
