"""Taglines with no language model: they name what the film surely shows, in its own tone."""

from collections.abc import Callable, Iterator
from itertools import starmap

import numpy as np

from beat_trailer.messages.models import Taglines
from beat_trailer.messages.rules import Rules
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.analysis.pictures.vocabulary import BEASTS, FEARSOME, HUGE, SETTINGS
from beat_trailer.tools.analysis.pictures.wording import Contrast
from beat_trailer.tools.editing.guard import story_end, story_samples
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.naming import FIGURES, PLACES, Sight, entrance, sights
from beat_trailer.tools.editing.stakes import Stake, story_stakes

LEAD_SHARE, SUBJECT_SHARE = 0.08, 0.25
"""A figure that is sure in this much of a film can be introduced, and be called its subject."""
PASSED_THROUGH = 0.3
"""A film that spends less than this share in open country also goes elsewhere."""
NEWCOMER = 0.12
"""One that enters after this share of the story comes into it."""
GIANT, LITTLE, GENTLE, FIERCE = 0.035, -0.025, -0.008, 0.02
"""The leads on `HUGE` and `FEARSOME` that earn a word. Between them, the model cannot tell."""


def choose_taglines(
    material: Material, rules: Rules, style: str, count: int, allowed: Callable[[str], bool]
) -> Taglines:
    """Up to `count` that are `allowed`, in the story's order. Figures are taken first, then what
    is at stake, or places if that is not known."""
    samples = story_samples(material, rules)
    figures = sights(material, rules, FIGURES)
    threats = [x for x in figures if style != "playful" and _is_fierce(material, samples, x)]

    def of_sight(text: str, sight: Sight) -> Stake:
        why = f"{sight.noun} is in {sight.share:.0%} of the stills"
        return Stake(text, entrance(samples, sight.shown), why)

    stakes = [each for each in story_stakes(material, rules) if allowed(each.text)]
    offered = [
        *starmap(of_sight, _figure_cards(material, samples, figures, style)),
        *(stakes or starmap(of_sight, _place_cards(material, rules, threats))),
    ]
    cards: list[Stake] = []
    for card in offered:
        if allowed(card.text) and all(card.why != each.why for each in cards):
            cards.append(card)
    cards = sorted(cards[:count], key=lambda card: card.frame)
    how = f"The cards say what the film shows: {'; '.join(card.why for card in cards)}."
    return Taglines(
        texts=[card.text for card in cards],
        style=style,
        how=how if cards else "There is no tagline: the film shows nothing sure enough to name.",
    )


def _figure_cards(
    material: Material, samples: Samples, figures: list[Sight], style: str
) -> Iterator[tuple[str, Sight]]:
    """For the two most seen: the one that the film starts with, and one that comes into it."""
    after = NEWCOMER * samples.end.max(initial=0)
    has_lead = False
    for sight in sorted(figures[:2], key=lambda each: entrance(samples, each.shown)):
        huge, fearsome = (_lead(material, samples, sight, trait) for trait in (HUGE, FEARSOME))
        late = entrance(samples, sight.shown) > after
        leads = not has_lead and sight.share >= max(LEAD_SHARE, figures[0].share / 2)
        size = "giant" if huge >= GIANT else "little" if huge <= LITTLE else ""
        if style == "playful" and leads:
            yield f"Meet {_with(sight.noun, 'gentle' if fearsome <= GENTLE else size)}", sight
        elif style == "playful" and (late or has_lead):
            yield f"Then along comes {_with(sight.noun, size)}", sight
        elif style != "playful" and _is_fierce(material, samples, sight):
            threat = _with(sight.noun, size).partition(" ")[2]
            yield f"{'Then came' if late else 'Beware'} the {threat}", sight
        elif leads and sight.share >= SUBJECT_SHARE:
            yield f"The story of {_with(sight.noun, size)}", sight
        else:
            continue
        has_lead = True


def _place_cards(
    material: Material, rules: Rules, threats: list[Sight]
) -> Iterator[tuple[str, Sight]]:
    """Open country that the film leaves is a journey, and something waits in a place whose
    scenes show a threat. Each is said once."""
    samples = story_samples(material, rules)
    story = material.services.story(story_end(material, rules))
    scenes = np.array([story.shots[shot].scene for shot in samples.shot], int)
    threatened = np.any([np.zeros(len(scenes), bool), *(x.shown for x in threats)], axis=0)
    openings = {"A journey", "Something waits"}
    for sight in sights(material, rules, PLACES):
        text, opening = SETTINGS[sight.noun], ""
        if text.startswith(("Through", "Across")):
            opening = "A journey" if sight.share < PASSED_THROUGH else ""
        elif np.isin(scenes[sight.shown], scenes[threatened]).mean() >= 0.5:
            opening = "Something waits"
        if opening in openings:
            openings.remove(opening)
            text = f"{opening} {text[0].lower()}{text[1:]}"
        yield text, sight


def _lead(
    material: Material, samples: Samples, sight: Sight, trait: tuple[tuple[str, ...], ...]
) -> float:
    return float(material.services.degree(samples, Contrast(*trait))[sight.shown].mean())


def _is_fierce(material: Material, samples: Samples, sight: Sight) -> bool:
    return _is_beast(sight.noun) and _lead(material, samples, sight, FEARSOME) >= FIERCE


def _with(noun: str, word: str) -> str:
    """Only a beast takes the word, which the model judges by its build and its teeth."""
    return f"a {word} {noun.partition(' ')[2]}" if word and _is_beast(noun) else noun


def _is_beast(noun: str) -> bool:
    return any(noun in family for family in BEASTS)
