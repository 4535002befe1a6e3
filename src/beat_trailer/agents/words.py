"""The words that a cut waits for: which lines are heard, and what the cards say."""

from typing import NamedTuple

import numpy as np

from beat_trailer.agents.line_picker import pick_lines
from beat_trailer.agents.model.client import Models
from beat_trailer.agents.taglines import write_taglines
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.messages.models import Taglines
from beat_trailer.progress import note
from beat_trailer.tools.analysis.dialogue.choose import choose_lines, completed, speaking_s
from beat_trailer.tools.analysis.dialogue.payoffs import grouped
from beat_trailer.tools.editing.guard import story_script
from beat_trailer.tools.editing.length import suited_lines
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.key_stills import key_stills

TAGLINES_VERSION = 1
SPEAKING_S = {15: 4.0, 30: 7.3, 60: 15.0, 180: 45.0}
"""Seconds of speech for seconds of trailer. A short one must still let its music be heard."""
ONE_LINE_S = 4.0
"""A line that is asked for beyond the usual share of speech may take this long."""


class Words(NamedTuple):
    lines: list[SpokenLine]
    taglines: list[str]
    card_style: str
    how: list[str]


def find_words(material: Material, cut: Cut, models: Models) -> Words:
    """At most as many lines and taglines as `cut.word_gaps` asks for, and none that it has."""
    wanted, rules = cut.word_gaps, cut.rules
    said: list[SpokenLine] = []
    unused: list[SpokenLine] = []
    how = [] if rules.dialogue else ["Dialogue is off."]
    if rules.dialogue and (wanted.lines or wanted.cards):
        script = story_script(material, rules)
        taken = [*rules.banned_lines, *(line.source for line in cut.lines)]
        cards = " ".join(card.text for card in cut.cards)
        unused = [
            x for x in script.lines if not x.is_among(taken) and x.text.rstrip(".!") not in cards
        ]
        said = script.lines
        how.append(script.how)
    unheard = [line for line in unused if not line.is_among(rules.seen)]
    lines = _choose(said, unheard, cut, models)
    if not lines and unheard != unused:
        lines = _choose(said, unused, cut, models)
    if wanted.lines and not lines and material.facts.survey.facts.speech:
        note("No line was added: none of the film's that may be used is whole and clear.")
    if not wanted.cards:
        return Words(lines, [], cut.card_style, how)
    written = _write(material, cut, [line.text for line in unused if line not in lines], models)
    texts = [text for text in written.texts if text not in {card.text for card in cut.cards}]
    style = written.style if wanted.style else cut.card_style
    return Words(lines, texts[: wanted.cards], style, [*how, written.how])


def _choose(
    script: list[SpokenLine], usable: list[SpokenLine], cut: Cut, models: Models
) -> list[SpokenLine]:
    """The usual amount of dialogue is counted in exchanges, and any other amount in lines."""
    if not (usable and (count := cut.word_gaps.lines)):
        return []
    usual = not cut.lines and count == suited_lines(cut.length_s)
    budget_s = float(np.interp(cut.length_s, list(SPEAKING_S), list(SPEAKING_S.values())))
    if not usual:
        heard_s = sum(line.source.length_s for line in cut.lines)
        budget_s = max(budget_s - heard_s, ONE_LINE_S * count)
    if models.built_in("writer"):
        return choose_lines(script, count, budget_s, by_exchange=usual, usable=usable)
    picked = [usable[index] for index in pick_lines([x.text for x in usable], count, models)]
    lines: list[SpokenLine] = []
    for exchange in grouped(completed(picked, script, usable)):
        if speaking_s([*lines, *exchange]) <= budget_s:
            lines += exchange
    return lines


def _write(material: Material, cut: Cut, lines: list[str], models: Models) -> Taglines:
    survey, stills = material.facts.survey, key_stills(material, cut.rules)
    title = cut.title.text if cut.title else None

    def write() -> Taglines:
        return write_taglines(
            [survey.stills.image(still) for still in stills], lines, title, models
        )

    key = (TAGLINES_VERSION, survey.key, stills, lines, title, models.describe("writer"))
    return models.cache.message("taglines", key, Taglines, write)
