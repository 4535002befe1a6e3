"""Recutting the whole trailer to an outline that the user or a model wrote."""

import numpy as np

from beat_trailer.aligner.arrays import runs
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.cut import Card, Clip, Cut, Gap, PlannedWords, WordGaps
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.messages.outline import Outline, Part
from beat_trailer.tools.delivery.cards.fonts import check_text
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.guard import story_end, story_samples, usable_frames
from beat_trailer.tools.editing.items import AnyItem, with_ids, without
from beat_trailer.tools.editing.length import reading_s, suited_speech_s
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.lines import spoken_at
from beat_trailer.tools.editing.operations.outline import check_characters
from beat_trailer.tools.editing.operations.places import opening_cards
from beat_trailer.tools.editing.planning.phrasing import last_image_frame
from beat_trailer.tools.editing.sound.design import is_own, withdrawn

NAMES_A_SHOT_S = 4.0
MOST_SPEECH = 1.3
"""Against the seconds of speech that suit the trailer's length."""


def set_outline(cut: Cut, op: ops.SetOutline, material: Material) -> Cut:
    """All that BEAT chose becomes gaps, and the outline's words wait to be placed."""
    if not material.preset.telling:
        raise InputError("This preset cuts without an outline.")
    if len({part.name for part in op.parts}) < len(op.parts):
        raise InputError("Two parts of the outline have one name.")
    story = material.services.story(story_end(material, cut.rules))
    check_characters(story, [id_ for part in op.parts for id_ in part.characters])
    cut = _cleared(cut)
    starts = _starts(cut, op.parts, material)
    parts = [
        Part(
            name=part.name,
            start=start / cut.hit_frame,
            scenes=[_whole_takes(cut, passage, material) for passage in part.passages],
            shots=[each for each in part.passages if each.length_s <= NAMES_A_SHOT_S],
            characters=part.characters,
            asked=True,
        )
        for part, start in zip(op.parts, starts, strict=False)
    ]
    waiting = WordGaps(
        texts=cut.word_gaps.texts,
        style=cut.word_gaps.style,
        planned=_planned_words(cut, op.parts, starts, material),
    )
    return cut.model_copy(update={"outline": Outline(parts=parts), "word_gaps": waiting})


def _cleared(cut: Cut) -> Cut:
    def chosen(item: AnyItem) -> bool:
        return not item.locked and item.reason != "request"

    spoken = [line for line in cut.lines if not chosen(line)]
    clips = [c for c in cut.clips if chosen(c) and not any(cut.in_sync(c, x) for x in spoken)]
    shown: list[Clip | Card] = [*clips, *filter(chosen, opening_cards(cut))]
    after = without(cut, *shown, *filter(chosen, cut.lines), *filter(chosen, cut.effects))
    # The Assembler designs the sound afresh only if the user has changed none of it.
    if not (bare := withdrawn(after, *filter(is_own, after.cues))).designed:
        after = bare
    free = np.zeros(cut.frames, bool)
    for each in (*shown, *cut.gaps):
        free[each.at_frame : each.end_frame] = True
    for clip in after.clips:
        free[clip.at_frame : clip.end_frame] = False
    gaps = [Gap(at_frame=first, frames=end - first) for first, end in runs(free).tolist()]
    return with_ids(after.model_copy(update={"gaps": gaps}))


def _starts(cut: Cut, parts: list[ops.PlannedPart], material: Material) -> list[int]:
    """The beat on which each part begins, and then the last hit. A silent last image is held as
    long as the phrasing holds it, and the other parts share the rest."""
    phrasing, ends = material.preset.phrasing, [cut.hit_frame]
    if phrasing and parts[-1].name == "last image" and not (parts[-1].lines or parts[-1].card):
        parts, ends = parts[:-1], [last_image_frame(cut, phrasing), cut.hit_frame]
    told = np.cumsum([0, *(part.seconds for part in parts)])
    edges = np.array(edges_of(cut.steps))
    wanted = told[:-1] / told[-1] * ends[0]
    starts = [*edges[np.abs(edges - wanted[:, None]).argmin(axis=1)].tolist(), *ends]
    if len(set(starts)) < len(starts):
        raise InputError("A part of the outline would last less than a beat; give fewer parts.")
    return starts


def _whole_takes(cut: Cut, passage: Span, material: Material) -> Span:
    """The passage, widened to the takes that it mostly covers, since the search chooses takes."""
    facts, samples = material.facts, story_samples(material, cut.rules)
    frames = facts.frames(passage)
    frames = slice(frames.start, max(frames.stop, frames.start + 1))
    shared = np.minimum(samples.end, frames.stop) - np.maximum(samples.first, frames.start)
    if not (usable_frames(material, cut.rules)[frames].any() and (shared > 0).any()):
        raise InputError(
            f"Nothing from {clock(passage.start_s)} to {clock(passage.end_s)} of the film may be "
            "shown: it is hidden, banned or black, or has text over it."
        )
    inside = (2 * shared >= samples.end - samples.first) | (shared == shared.max())
    return facts.span(int(samples.first[inside].min()), int(samples.end[inside].max()))


def _planned_words(
    cut: Cut, parts: list[ops.PlannedPart], starts: list[int], material: Material
) -> list[PlannedWords]:
    planned: list[PlannedWords] = []
    heard: list[SpokenLine] = []
    for part, start, end in zip(parts, starts, starts[1:], strict=False):
        at = start
        if (text := part.card.strip()) and text not in [card.text for card in cut.cards]:
            _check_card(cut, text)
            planned.append(PlannedWords(text=text, share=at / cut.hit_frame))
            at += cut.rate.frame(reading_s(text))
        for wanted in part.lines:
            line = spoken_at(cut, material, wanted.film_s)
            if line not in heard and not line.is_among([each.source for each in cut.lines]):
                heard.append(line)
                share = min(at, end - 1) / cut.hit_frame
                planned.append(PlannedWords(**wanted.model_dump(), share=share))
                at += cut.rate.frame(line.length_s)
    _check_lines(cut, heard)
    return planned


def _check_card(cut: Cut, text: str) -> None:
    if not (cut.rules.taglines or text in cut.word_gaps.texts):
        raise InputError("This trailer has only the user's own cards, so an outline adds none.")
    check_text([text], cut.card_style, cut.font)


def _check_lines(cut: Cut, lines: list[SpokenLine]) -> None:
    waiting, most_s = cut.word_gaps, MOST_SPEECH * suited_speech_s(cut.length_s)
    if lines and not cut.rules.dialogue:
        raise InputError("Dialogue is off, so an outline adds no line.")
    if banned := [line for line in lines if line.is_among(cut.rules.banned_lines)]:
        raise InputError(f'The line "{banned[0].text}" was taken out, and stays out.')
    if waiting.counted:
        if len(lines) > waiting.lines:
            raise InputError(f"No more lines than {waiting.lines} were asked for.")
    elif (spoken_s := sum(line.length_s for line in lines)) > most_s:
        raise InputError(
            f"The lines last {spoken_s:.1f} s, and this trailer has room for {most_s:.1f} s."
        )
