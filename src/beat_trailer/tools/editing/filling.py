"""Filling all that a cut waits for: its words, once they are chosen, and then its picture."""

from dataclasses import replace

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Clip, Cut, Placed, Reason, WordGaps
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.progress import note
from beat_trailer.tools.align import align
from beat_trailer.tools.analysis.dialogue.choose import without_weakest
from beat_trailer.tools.editing.changes import numbered
from beat_trailer.tools.editing.items import AnyItem, changed
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.naming import story_shares
from beat_trailer.tools.editing.operations.apply import apply
from beat_trailer.tools.editing.operations.cards import add_in_order
from beat_trailer.tools.editing.operations.lines import spoken_at
from beat_trailer.tools.editing.operations.mending import mended
from beat_trailer.tools.editing.operations.places import at
from beat_trailer.tools.editing.parts import kendall_tau, with_lines_noted, with_parts_around
from beat_trailer.tools.editing.planning.named_shots import with_named_shots
from beat_trailer.tools.editing.planning.outlining import with_outline
from beat_trailer.tools.editing.planning.placing import Wording, place_words
from beat_trailer.tools.editing.sightings import ruled_out
from beat_trailer.tools.editing.voice_over import voices_over

MOST_BLACK = 0.22
"""The share of a trailer that cards on black may take. Past it, taglines lie over the picture."""
MOST_SEARCHES = 6


def with_words(material: Material, cut: Cut, lines: list[SpokenLine], written: list[str]) -> Cut:
    """The cut with its waiting cards and lines, these lines and these taglines of BEAT's placed.

    What does not fit is left out: first BEAT's taglines, then whole exchanges.
    """
    own, lines, written = cut.word_gaps.texts, list(lines), list(written)
    planned = {
        each.text if each.film_s is None else spoken_at(cut, material, each.film_s): each
        for each in cut.word_gaps.planned
    }
    aims = {words: each.share for words, each in planned.items()}
    lines += [words for words in planned if isinstance(words, SpokenLine)]
    written += [words for words in planned if isinstance(words, str) and words not in own]
    cut = cut.model_copy(update={"word_gaps": WordGaps()})
    if not cut.mostly_gaps and place_words(cut, [], own) is None:
        # No stretch is free, so the picture makes room for them.
        cut, own = mended(cut, add_in_order(cut, own, material), material), []
    shares = story_shares(material, cut.rules, [*lines, *written])
    while (placed := place_words(cut, lines, own + written, shares, aims)) is None:
        if written:
            if (text := written.pop()) in planned:
                note(f'There is no room for the card "{text}".')
        elif lines:
            kept = without_weakest(lines)
            for line in (each for each in lines if each not in kept):
                note(f'There is no room for the line "{line.text}".')
            lines = kept
        else:
            raise InputError("The cards do not fit; give fewer cards, or fewer words on them.")
    black = sum(slot.frames for text, slot in placed if isinstance(text, str))
    too_black = black + cut.frames - cut.hit_frame > MOST_BLACK * cut.frames and cut.mostly_gaps
    unseen = {words for words, each in planned.items() if not each.on_screen}
    if planned:
        cut = with_parts_around(cut, [(aims[x], slot) for x, slot in placed if x in aims])
    elif cut.mostly_gaps:
        unseen = set(voices_over(material, cut, placed, shares))
    # Cards go first, so that the picture of a line leaves no scrap of a clip beside one.
    for words, slot in sorted(placed, key=lambda each: not isinstance(each[0], str)):
        known = {item.id for item in cut.items()}
        try:
            cut = apply(cut, [_adding(cut, words, slot, too_black, words not in unseen)], material)
        except InputError as error:
            if words in own:
                raise
            note(f'"{words if isinstance(words, str) else words.text}" is left out. {error}')
        for item in [each for each in cut.items() if each.id not in known]:
            cut = changed(cut, item, reason=_reason(item, own))
    return cut


def with_picture(material: Material, cut: Cut) -> Cut:
    """The cut with its gaps filled. A new clip that shows a ruled-out subject is chosen again.

    A first cut is outlined before it is filled, and once more if it strays from the film's order.
    """
    outlined, telling = with_outline(material, cut), material.preset.telling
    filled = _with_shots(material, with_named_shots(material, outlined))
    if telling and outlined is not cut and kendall_tau(filled) < telling.least_tau:
        stricter = replace(telling, most_disorder=telling.most_disorder * 2 / 3)
        onward = replace(material.preset, telling=stricter)
        if (again := with_outline(replace(material, preset=onward), cut)) != outlined:
            filled = max(filled, _with_shots(material, again), key=kendall_tau)
    return with_lines_noted(filled)


def _with_shots(material: Material, cut: Cut) -> Cut:
    known = {clip.id for clip in cut.clips}
    for search in range(1, MOST_SEARCHES + 1):
        cut = align(material, cut)
        faulty = {
            clip.id: ops.Remove(id=clip.id, because=f"shows {subject.phrase}")
            for subject, shown, _ in ruled_out(material, cut)
            for clip in shown
            if clip.id not in known
        }
        if not faulty or search == MOST_SEARCHES:
            break
        cut = apply(cut, list(faulty.values()), material)
    return cut


def doubts(material: Material, cut: Cut) -> list[str]:
    """For each subject that is kept out, the clips to look at. It never says there are none."""
    said = []
    for subject, shown, doubted in ruled_out(material, cut):
        if unsure := [*shown, *doubted]:
            said.append(f"Look at {numbered(cut, unsure)}, which may still show {subject.phrase}.")
        else:
            said.append(f"BEAT can miss {subject.phrase}, so watch for any that is left.")
    return said


def _adding(cut: Cut, words: Wording, slot: Placed, too_black: bool, seen: bool) -> ops.Operation:
    """A line gets its own picture only if it is to be `seen`, and there is none yet."""
    to = at(cut, slot.at_frame)
    if isinstance(words, str):
        seconds = cut.rate.seconds(slot.frames)
        return ops.AddCard(text=words, to=to, seconds=seconds, over_picture=too_black or None)
    in_gap = any(x.at_frame <= slot.at_frame and slot.end_frame <= x.end_frame for x in cut.gaps)
    return ops.AddLine(film_s=(words.start_s + words.end_s) / 2, to=to, on_screen=in_gap and seen)


def _reason(item: AnyItem, own: list[str]) -> Reason:
    if isinstance(item, Clip):
        return "line"
    return "request" if isinstance(item, Card) and item.text in own else "chosen"
