"""The words that a cut waits for: which lines are heard, and what the cards say."""

from typing import NamedTuple

from beat_trailer.agents.tagline_choice import choose_taglines
from beat_trailer.agents.tagline_rules import echoes, in_english
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.progress import note
from beat_trailer.tools.analysis.dialogue.choose import choose_lines
from beat_trailer.tools.editing.guard import story_end, story_script
from beat_trailer.tools.editing.length import suited_lines, suited_speech_s
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.naming import story_shares
from beat_trailer.tools.editing.tone import film_tone

ONE_LINE_S = 4.0
"""A line that is asked for beyond the usual share of speech may take this long."""


class Words(NamedTuple):
    lines: list[SpokenLine]
    taglines: list[str]
    card_style: str
    how: list[str]


def find_words(material: Material, cut: Cut) -> Words:
    """What `cut.word_gaps` asks for, as far as the film has it, and nothing that the cut has."""
    wanted, rules = cut.word_gaps, cut.rules
    said: list[SpokenLine] = []
    how = [] if rules.dialogue else ["Dialogue is off."]
    if rules.dialogue and (wanted.lines or wanted.cards):
        script = story_script(material, rules)
        said = script.lines
        how.append(script.how)
    taken = [*rules.banned_lines, *(line.source for line in cut.lines)]
    cards = " ".join([*wanted.texts, *(card.text for card in cut.cards)])
    unused = [x for x in said if not x.is_among(taken) and x.text.rstrip(".!") not in cards]
    unheard = [line for line in unused if not line.is_among(rules.seen)]
    lines = _choose(material, said, unheard, cut)
    if not lines and unheard != unused:
        lines = _choose(material, said, unused, cut)
    if wanted.lines and not lines and material.facts.survey.facts.speech:
        note("No line was added: none of the film's that may be used is whole and clear.")

    heard = [line.text for line in cut.lines] + [line.text for line in lines]
    standing = {card.text for card in cut.cards}

    def is_new(text: str) -> bool:
        return text not in standing and not echoes(text, heard)

    style = cut.card_style
    if wanted.style:
        style, why = film_tone(material, rules)
        how.append(why)
    if not wanted.cards:
        return Words(lines, [], style, how)
    if not in_english([line.text for line in said]):
        return Words(lines, [], style, [*how, "Cards in the film's language need a backend."])
    # Where nothing is said, the cards alone must tell the premise.
    count = wanted.cards + (cut.mostly_gaps and not heard and not wanted.texts)
    chosen = choose_taglines(material, rules, style, count, is_new)
    shares = story_shares(material, rules, [*lines, *chosen.texts])
    return Words(lines, sorted(chosen.texts, key=shares.__getitem__), style, [*how, chosen.how])


def _choose(
    material: Material, script: list[SpokenLine], usable: list[SpokenLine], cut: Cut
) -> list[SpokenLine]:
    """The usual amount of dialogue is counted in exchanges, and one that was given in lines."""
    if not (usable and (count := cut.word_gaps.lines)):
        return []
    usual = not (cut.lines or cut.word_gaps.counted) and count == suited_lines(cut.length_s)
    budget_s = suited_speech_s(cut.length_s)
    if not usual:
        heard_s = sum(line.source.length_s for line in cut.lines)
        budget_s = max(budget_s - heard_s, ONE_LINE_S * count)
    story = material.services.story(story_end(material, cut.rules))
    lead = story.lead.id if story.lead else -1
    leads = [x for x in usable if story.speaker(material.facts.frames(x)) == lead]
    return choose_lines(script, count, budget_s, by_exchange=usual, usable=usable, leads=leads)
