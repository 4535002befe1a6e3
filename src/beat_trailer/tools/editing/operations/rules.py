"""Operations that set a standing rule, and open gaps where the cut falls short of it."""

import math
from collections.abc import Iterable

import numpy as np

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.rules import Mood, Subject
from beat_trailer.progress import note
from beat_trailer.tools.editing.guard import hidden, story_samples, usable_frames
from beat_trailer.tools.editing.items import name, sentence, with_rules, without
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.mending import vacated
from beat_trailer.tools.editing.operations.needs import weakest_first
from beat_trailer.tools.editing.operations.places import frames_of, scope_of
from beat_trailer.tools.editing.planning.takes import sample_of
from beat_trailer.tools.editing.planning.traits import mood_of
from beat_trailer.tools.editing.sightings import clips_showing

MOOD_SHARE = 0.4
"""Of the clips that are free to change, those that a new mood replaces."""
GLIMPSE = 0.5
"""Of the clips' mean length. A subject that got only shorter clips would hardly be seen more."""


def refill(cut: Cut, op: ops.Refill, material: Material) -> Cut:
    if not (clips := _free(cut, _during(cut, op.during))) and not cut.gaps:
        raise InputError(
            "Every clip there is locked, placed by you or in sync with a line; remove or replace "
            "them one by one."
        )
    return vacated(cut, clips, one_each=False)


def set_mood(cut: Cut, op: ops.SetMood, material: Material) -> Cut:
    mood = Mood(word=op.word, **scope_of(cut, op.during).model_dump())
    cut = with_rules(cut, moods=[*(x for x in cut.rules.moods if not mood.covers(x)), mood])
    if not (clips := _free(cut, _during(cut, op.during))):
        return cut
    samples = story_samples(material, cut.rules)
    feel = mood_of(material.services, samples, op.word)
    clips.sort(key=lambda c: feel[sample_of(material.facts, samples, c.source_frame, c.source_end)])
    return vacated(cut, clips[: math.ceil(len(clips) * min(MOOD_SHARE * op.strength, 1))])


def set_subject(cut: Cut, op: ops.SetSubject, material: Material) -> Cut:
    """A later rule on a subject takes the place of an earlier one."""
    scope, phrase = scope_of(cut, op.during), op.phrase.strip()
    if not phrase:
        raise InputError('A subject needs a name, such as "snow".')
    rules = [
        each
        for each in cut.rules.subjects
        if not (scope.covers(each) and same_subject(each.phrase, phrase))
    ]
    bans = [b for b in cut.rules.bans if not same_subject(b.reason.removeprefix("shows "), phrase)]
    cut = with_rules(cut, subjects=rules, bans=cut.rules.bans if op.stance == "none" else bans)
    if op.stance == "any":
        return cut
    clips = _during(cut, op.during)
    subject = Subject(phrase=phrase, stance=op.stance, **scope.model_dump())
    ruled = with_rules(cut, subjects=[*rules, subject])
    if op.stance == "more":
        return _more(ruled, clips, phrase, op.strength, material)
    showing, _ = clips_showing(material, cut, clips, phrase)
    if op.stance == "less":
        weakest = weakest_first(cut, _free(cut, showing, in_sync=True))
        fewer = weakest[: math.ceil(len(showing) * min(op.strength / 2, 0.8))]
        return _avoiding(vacated(ruled, fewer), phrase, material)
    for clip in (clip for clip in showing if clip.locked):
        note(sentence(f"{name(cut, clip)} seems to show {phrase}, and stays because it is locked"))
    return vacated(ruled, [clip for clip in showing if not clip.locked])


def _avoiding(cut: Cut, phrase: str, material: Material) -> Cut:
    """Its gaps will take no other shot of the subject, however well that suits the outline."""
    samples = story_samples(material, cut.rules)
    if not (cut.gaps and len(samples.still)):
        return cut
    shown = np.isin(samples.shot, samples.shot[material.services.likely_shown(samples, phrase)])
    cells = zip(samples.first[shown].tolist(), samples.end[shown].tolist(), strict=True)
    avoid = [material.facts.span(first, end) for first, end in cells]
    gaps = [gap.model_copy(update={"avoid": gap.avoid + avoid}) for gap in cut.gaps]
    return cut.model_copy(update={"gaps": gaps})


def same_subject(one: str, other: str) -> bool:
    return one.casefold().removesuffix("s") == other.casefold().removesuffix("s")


def keep_out(cut: Cut, op: ops.KeepOut, material: Material) -> Cut:
    check_ranges([op.film], material.facts.length_s)
    return _swept(with_rules(cut, keep_out=[*cut.rules.keep_out, op.film]), material)


def use_only(cut: Cut, op: ops.UseOnly, material: Material) -> Cut:
    check_ranges(op.film, material.facts.length_s)
    return _swept(with_rules(cut, only=op.film), material)


def set_spoiler_share(cut: Cut, op: ops.SetSpoilerShare, material: Material) -> Cut:
    return _swept(with_rules(cut, spoiler_share=op.share), material)


def check_ranges(spans: Iterable[Span], film_s: float) -> None:
    """Refuse a range past the film's end: it was most likely copied from a timecode."""
    for span in spans:
        if not 0 <= span.start_s < span.end_s:
            raise InputError(
                f"A range must end after it begins, unlike {span.start_s:g} s to {span.end_s:g} s."
            )
        if span.start_s >= film_s:
            raise InputError(
                f"The film lasts {clock(film_s)}, so no range of it starts at "
                f"{clock(span.start_s)}; times count from 0:00 at its first frame, whatever its "
                "timecode."
            )


def _swept(cut: Cut, material: Material) -> Cut:
    """The cut without the clips and sounds that its rules now hide."""
    hides = material.facts.flags(hidden(material, cut.rules))
    sounds = [x for x in (*cut.lines, *cut.effects) if hides[material.facts.frames(x.source)].any()]
    clips = [clip for clip in cut.clips if hides[clip.source_frames].any()]
    if (sounds or clips) and any(card.reason == "chosen" for card in cut.taglines):
        note("The cards keep their text, so check that none gives away what is now hidden.")
    return vacated(without(cut, *sounds), clips, one_each=len(clips) < len(cut.clips) / 2)


def _more(cut: Cut, clips: list[Clip], phrase: str, strength: float, material: Material) -> Cut:
    """The weakest clips without the subject make way for as many again as have it."""
    facts, samples = material.facts, story_samples(material, cut.rules)
    if not len(samples.still):
        return cut
    if not (seen := material.services.presence(samples, phrase) > 0.5).any():
        raise InputError(
            f"No shot that may be used clearly shows {phrase}; try other words for it."
        )
    shows = [c for c in clips if seen[sample_of(facts, samples, c.source_frame, c.source_end)]]
    used = {facts.shot_at(clip.source_frame) for clip in cut.clips}
    usable = (usable_frames(material, cut.rules) & ~facts.speech)[samples.frame]
    unused = len(set(samples.shot[seen & usable].tolist()) - used)
    if not unused and (seen & usable).sum() > len(shows):
        unused = 1  # Another moment of a shot that is in use.
    others = _free(cut, [clip for clip in clips if clip not in shows])
    # The first and the last image stay while any other clip can go instead.
    key_images = [*cut.clips[:1], *cut.clips[-1:]]
    glimpse = GLIMPSE * sum(clip.frames for clip in clips) / max(len(clips), 1)
    others = sorted(weakest_first(cut, others), key=lambda c: (c in key_images, c.frames < glimpse))
    wanted = math.ceil(strength * max(len(shows), len(clips) / 5))
    count = min(wanted, unused, math.ceil(0.6 * len(others)))
    if not count and not cut.gaps:
        note(
            f"No further clip could be given to {phrase}: its shots are in use, or no slot is free."
        )
    return vacated(cut, others[:count])


def _during(cut: Cut, during: Span | None) -> list[Clip]:
    """The clips whose middle is in the range, or else the one that holds the range's middle."""
    frames = frames_of(cut, during)
    clips = [clip for clip in cut.clips if clip.at_frame + clip.frames // 2 in frames]
    middle = (frames.start + frames.stop) // 2
    return clips or [clip for clip in cut.clips if clip.at_frame <= middle < clip.end_frame]


def _free(cut: Cut, clips: list[Clip], in_sync: bool = False) -> list[Clip]:
    """Those that BEAT may replace unasked."""
    return [
        clip
        for clip in clips
        if not clip.locked
        and clip.reason != "request"
        and (in_sync or not any(cut.in_sync(clip, line) for line in cut.lines))
    ]
