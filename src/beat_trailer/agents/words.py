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
from beat_trailer.tools.analysis.dialogue.choose import choose_lines
from beat_trailer.tools.editing.guard import story_script
from beat_trailer.tools.editing.length import SPOKEN_SHARE
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.key_stills import key_stills

TAGLINES_VERSION = 1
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
    unused: list[SpokenLine] = []
    how = [] if rules.dialogue else ["Dialogue is off."]
    if rules.dialogue and (wanted.lines or wanted.cards):
        script = story_script(material, rules)
        taken = [*rules.banned_lines, *(line.source for line in cut.lines)]
        cards = " ".join(card.text for card in cut.cards)
        unused = [
            x for x in script.lines if not x.is_among(taken) and x.text.rstrip(".!") not in cards
        ]
        how.append(script.how)
    unheard = [line for line in unused if not line.is_among(rules.seen)]
    lines = _choose(unheard or unused, cut, models)
    if wanted.lines and not lines and material.facts.survey.facts.speech:
        note("No line was added: none of the film's that may be used is whole and clear.")
    if not wanted.cards:
        return Words(lines, [], cut.card_style, how)
    written = _write(material, cut, [line.text for line in unused if line not in lines], models)
    texts = [text for text in written.texts if text not in {card.text for card in cut.cards}]
    style = written.style if wanted.style else cut.card_style
    return Words(lines, texts[: wanted.cards], style, [*how, written.how])


def _choose(lines: list[SpokenLine], cut: Cut, models: Models) -> list[SpokenLine]:
    if not (lines and (count := cut.word_gaps.lines)):
        return []
    budget_s = SPOKEN_SHARE * cut.length_s - sum(line.source.length_s for line in cut.lines)
    budget_s = max(budget_s, ONE_LINE_S * count) if cut.lines else budget_s
    if not models.configured("writer") or models.built_in("writer"):
        return choose_lines(lines, count, budget_s)
    picked = [lines[index] for index in pick_lines([line.text for line in lines], count, models)]
    return picked[: np.searchsorted(np.cumsum([line.length_s for line in picked]), budget_s)]


def _write(material: Material, cut: Cut, lines: list[str], models: Models) -> Taglines:
    survey, stills = material.facts.survey, key_stills(material, cut.rules)
    title = cut.title.text if cut.title else None

    def write() -> Taglines:
        return write_taglines(
            [survey.stills.image(still) for still in stills], lines, title, models
        )

    key = (TAGLINES_VERSION, survey.key, stills, lines, title, models.describe("writer"))
    return models.cache.message("taglines", key, Taglines, write)
