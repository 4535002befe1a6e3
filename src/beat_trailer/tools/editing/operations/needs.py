"""What a cut can best do without, when it must lose clips or words."""

from itertools import pairwise
from math import inf

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Card, Clip, Cut, Line
from beat_trailer.tools.analysis.dialogue.lines import ANSWER_WITHIN_S
from beat_trailer.tools.analysis.dialogue.sentences import is_question
from beat_trailer.tools.editing.length import SPOKEN_SHARE, suited_taglines
from beat_trailer.tools.editing.operations.lines import SHARED_PAUSE_S
from beat_trailer.tools.editing.operations.places import opening_cards

MOST_CARDS = 0.3
"""The share of a cut-down that its cards and title may take."""
LEEWAY = 1.2
"""A cut-down may be this much more wordy than is usual, or than its cut was."""


def clip_ranks(cut: Cut) -> dict[str, float]:
    """Each clip's rank by its score, from 0 to 1. One that was not scored ranks with the best."""
    scores = {id_: sum(score.terms.values()) for id_, score in cut.scores.items()}
    ranked = sorted(cut.clips, key=lambda clip: scores.get(clip.id, inf))
    return {clip.id: rank / len(ranked) for rank, clip in enumerate(ranked)}


def weakest_first(cut: Cut, clips: list[Clip]) -> list[Clip]:
    ranks = clip_ranks(cut)
    return sorted(clips, key=lambda clip: ranks[clip.id])


def exchanges(cut: Cut) -> list[list[Line]]:
    """Runs of lines that follow one another closely in the trailer and in the film."""
    found = [[line] for line in cut.lines[:1]]
    for last, line in pairwise(cut.lines):
        pause_s = (line.at_sample - last.at_sample - last.samples) / SAMPLE_RATE
        in_film_s = line.source.start_s - last.source.end_s + SHARED_PAUSE_S
        answers = is_question(last.text) or 0 <= in_film_s < 2 * ANSWER_WITHIN_S
        if answers and pause_s < ANSWER_WITHIN_S:
            found[-1].append(line)
        else:
            found.append([line])
    return found


def words_by_need(cut: Cut, target: Cut) -> list[list[Line] | list[Card]]:
    """The exchanges and taglines that suit `target`'s length, the most needed first.

    The best exchange leads: one with a question and its answer, or else one that the user chose.
    """

    def need(exchange: list[Line]) -> tuple[bool, bool]:
        answered = any(is_question(line.text) for line in exchange[:-1])
        return answered, any(line.reason == "request" for line in exchange)

    lines = sorted(exchanges(cut), key=need, reverse=True)
    cards = sorted(opening_cards(cut), key=lambda card: (not card.locked, card.reason != "request"))
    if target.frames < cut.frames:
        lines, cards = _suited_lines(cut, target, lines), _suited_cards(cut, target, cards)
    return [*lines[:1], *([card] for card in cards), *lines[1:]]


def _suited_lines(cut: Cut, target: Cut, offered: list[list[Line]]) -> list[list[Line]]:
    """The first of them, any that a key image speaks, and as many more as there is time for."""

    def length_s(lines: list[Line]) -> float:
        return sum(line.source.length_s for line in lines)

    budget_s = LEEWAY * max(SPOKEN_SHARE, length_s(cut.lines) / cut.length_s) * target.length_s
    key_images, kept = [*cut.clips[:1], *cut.clips[-1:]], list[list[Line]]()
    for exchange in offered:
        while len(exchange) > 2 and length_s(exchange) > 1.5 * budget_s:
            exchange = exchange[:-1] if not is_question(exchange[-2].text) else exchange[1:]
        on_key_image = any(cut.in_sync(clip, line) for clip in key_images for line in exchange)
        if not kept or on_key_image or length_s(exchange) <= budget_s:
            kept.append(exchange)
            budget_s -= length_s(exchange)
    return kept


def _suited_cards(cut: Cut, target: Cut, offered: list[Card]) -> list[Card]:
    """Of BEAT's own, as many fewer as the new length calls for. The user's stay while they fit."""
    on_cards = sum(card.frames for card in offered) + cut.frames - cut.hit_frame
    share = max(MOST_CARDS, LEEWAY * on_cards / cut.frames)
    room = share * target.frames - (target.frames - target.hit_frame)
    most = len(offered) - suited_taglines(cut.length_s) + suited_taglines(target.length_s)
    most, kept = max(most, suited_taglines(target.length_s)), list[Card]()
    for card in offered:
        if card.frames <= room and (card.reason == "request" or len(kept) < most):
            kept.append(card)
            room -= card.frames
    return kept
