"""NarrativeGuard: the film time that a trailer may not show or play, and why."""

from itertools import pairwise

import numpy as np

from beat_trailer.aligner.arrays import Flags, runs
from beat_trailer.messages.base import Span
from beat_trailer.messages.dialogue import Script
from beat_trailer.messages.rules import Exclusion, Rules
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.material import EDGE_FRAMES, Facts, Material

SUBJECT_REACH_S = 6.0
SPOILERS, BURNT_IN_TEXT = "the spoiler zone", "burnt-in text or a logo"


def story_end(material: Material, rules: Rules) -> int:
    facts = material.facts
    frames = facts.survey.facts.frames
    return material.preset.story_end(frames, facts.credits_frame, rules.spoiler_share)


def story_samples(material: Material, rules: Rules) -> Samples:
    return material.services.samples(story_end(material, rules))


def story_script(material: Material, rules: Rules) -> Script:
    """The lines that the rules do not hide. Banned lines are among them."""
    until_s = material.facts.rate.seconds(story_end(material, rules))
    return material.services.script(until_s, kept_out(material.facts, rules))


def kept_out(facts: Facts, rules: Rules) -> list[Span]:
    outside = runs(~facts.flags(rules.only)).tolist() if rules.only else []
    return [*rules.keep_out, *(facts.span(first, end) for first, end in outside)]


def hidden(material: Material, rules: Rules) -> list[Exclusion]:
    """What no operation can show or play until the rule that hides it is changed."""
    facts = material.facts
    spans = [(span, "kept out by request") for span in kept_out(facts, rules)]
    if rules.spoiler_share:
        spans += [
            (facts.span(story_end(material, rules), facts.credits_frame), SPOILERS),
            (facts.span(facts.credits_frame, facts.survey.facts.frames), "the credits"),
        ]
    return [_excluded(span, reason) for span, reason in spans if span.length_s > 0]


def exclusions(material: Material, rules: Rules) -> list[Exclusion]:
    """What BEAT never chooses. Beyond `hidden`, these are guesses and bans that a user outranks."""
    facts, found = material.facts, [*hidden(material, rules), *rules.bans]
    if not rules.spoiler_share and facts.credits_frame < facts.survey.facts.frames:
        credits = facts.span(facts.credits_frame, facts.survey.facts.frames)
        found.append(_excluded(credits, "the credits"))
    found += [
        _excluded(facts.span(frames.start, frames.stop), BURNT_IN_TEXT)
        for frames in burnt_in_text(material, rules) or []
    ]
    for subject in rules.subjects:
        if subject.stance == "none" and subject.everywhere:
            found += likely_showing(material, rules, subject.phrase)
    return found


def burnt_in_text(material: Material, rules: Rules) -> list[range] | None:
    """The frames with titles or logos, or None where the guard does not keep text out."""
    if not material.preset.guards_text:
        return None
    return material.services.text_ranges(story_end(material, rules))


def likely_showing(material: Material, rules: Rules, subject: str) -> list[Exclusion]:
    facts, samples = material.facts, story_samples(material, rules)
    if not len(samples.still):
        return []
    flagged = material.services.likely_shown(samples, subject)
    cells = zip(samples.first[flagged].tolist(), samples.end[flagged].tolist(), strict=True)
    spans = dict.fromkeys(facts.span(*facts.in_shot(*cell, SUBJECT_REACH_S)) for cell in cells)
    return [_excluded(span, f"shows {subject}") for span in spans]


def usable_frames(material: Material, rules: Rules) -> Flags:
    """The frames that BEAT may choose."""
    facts = material.facts
    return facts.clear & facts.lit & ~facts.flags(exclusions(material, rules))


def permitted_frames(material: Material, rules: Rules) -> Flags:
    """The frames that a user may ask for. Unlike BEAT, they may have the lit part of a fade."""
    facts = material.facts
    return (facts.clear | _fading(facts)) & ~facts.flags(hidden(material, rules))


def _fading(facts: Facts) -> Flags:
    fading = np.zeros(len(facts.lit), bool)
    for before, shot in pairwise(facts.survey.facts.shots):
        if shot.opens_with == "fade":
            out = before.clear_last_frame + 1 - EDGE_FRAMES
            fading[max(out, before.first_frame) : shot.clear_first_frame + EDGE_FRAMES] = True
            fading[max(shot.first_frame - EDGE_FRAMES, 0) : shot.first_frame + EDGE_FRAMES] = False
    return fading & facts.lit


def _excluded(span: Span, reason: str) -> Exclusion:
    return Exclusion(start_s=span.start_s, end_s=span.end_s, reason=reason)
