"""What a cut can best do without, when it must lose clips or words."""

from math import inf

from beat_trailer.messages.cut import Card, Clip, Cut, Line
from beat_trailer.tools.editing.exchanges import best_first, exchanges, shortened
from beat_trailer.tools.editing.length import SPOKEN_SHARE, suited_speech_s, suited_taglines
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


def words_by_need(cut: Cut, target: Cut) -> list[list[Line] | list[Card]]:
    """The exchanges and taglines that suit `target`'s length, the most needed first."""
    lines = best_first(exchanges(cut))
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
    for whole in offered:
        asked = any(line.locked or line.reason == "request" for line in whole)
        most_s = inf if asked else suited_speech_s(target.length_s)
        exchange = shortened(whole, min(1.5 * budget_s, most_s))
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
