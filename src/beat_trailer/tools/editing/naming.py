"""The figures and places that a film surely shows, and where it shows what a card names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, softmax
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.messages.rules import Rules
from beat_trailer.tools.analysis.dialogue.sentences import words as words_of
from beat_trailer.tools.analysis.pictures import vocabulary
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.analysis.pictures.vocabulary import SETTINGS, Family
from beat_trailer.tools.analysis.pictures.wording import Contrast, showing
from beat_trailer.tools.editing.guard import story_end, story_samples, usable_frames
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.placing import Wording
from beat_trailer.tools.editing.stakes import pronouns, story_stakes

FIGURES = vocabulary.FIGURES, vocabulary.NO_FIGURE
PLACES = vocabulary.PLACES, vocabulary.NO_PLACE
Kind = tuple[tuple[Family, ...], tuple[str, ...]]
"""What a sample may be taken for: what a card could name, and what it could not."""

SHARPNESS = 100
"""About the scale that SigLIP was trained to put on its cosines."""
SURE = 0.5
FEWEST_SHOTS, LEAST_SHARE = 3, 0.03
"""Any one still may be misread, so a sight must be sure in this many shots and this much film."""
MISTAKEN = 0.1
"""A sight whose stills have this belief in a commoner one is probably that one, misread."""


class Sight(NamedTuple):
    noun: str
    shown: Flags
    """For each of the story's samples, whether it surely shows this and may be used."""
    share: float
    """Of the samples that may be used."""


def sights(material: Material, rules: Rules, kind: Kind) -> list[Sight]:
    """What is surely seen where the rules allow, the most seen first."""
    samples, found = story_samples(material, rules), []
    if not (allowed := usable_frames(material, rules)[samples.frame]).any():
        return []
    for family, beliefs in _beliefs(material, samples, kind).items():
        shown = allowed & (beliefs.sum(axis=0) > SURE)
        share = shown.sum() / allowed.sum()
        if len(set(samples.shot[shown])) >= FEWEST_SHOTS and share >= LEAST_SHARE:
            totals = beliefs[:, shown].sum(axis=1)
            noun = family[totals.argmax() if totals.max() > 0.4 * totals.sum() else 0]
            found.append((Sight(noun, shown, float(share)), beliefs.sum(axis=0)))
    found.sort(key=lambda each: each[0].share, reverse=True)
    return [
        sight
        for rank, (sight, _) in enumerate(found)
        if all(np.median(other[sight.shown]) < MISTAKEN for _, other in found[:rank])
    ]


def named(material: Material, samples: Samples, text: str) -> Floats | None:
    """From 0 to 1, how surely each sample shows what a card's text names.

    None if it names no figure or place of the vocabulary. No text model is loaded.
    """
    found = []
    for kind in (FIGURES, PLACES):
        if families := [x for x in kind[0] if any(_names(text, noun) for noun in x)]:
            beliefs = _beliefs(material, samples, kind)
            found += [beliefs[family].sum(axis=0) for family in families]
    return np.max(found, axis=0) if found else None


def named_by_card(material: Material, samples: Samples, text: str) -> Floats | None:
    """As `named`. One that names nothing else names the lead by their "she" or "he"."""
    if (beliefs := named(material, samples, text)) is not None:
        return beliefs
    story = material.services.story(samples.until_frame)
    if not (story.lead and set(pronouns(story.lead) or ()) & set(words_of(text))):
        return None
    return material.services.presence(samples, f"character {story.lead.id}")


def story_shares(
    material: Material, rules: Rules, words: Sequence[Wording]
) -> dict[Wording, float]:
    """How far through the story each line is spoken, and what each tagline names comes into it.

    The first line comes before any tagline, which waits until what it names is seen again. A card
    of the stakes comes where the story has raised them.
    """
    rate, end = material.facts.rate, max(story_end(material, rules), 1)
    frames: dict[Wording, int] = {
        x: rate.frame(x.start_s) for x in words if isinstance(x, SpokenLine)
    }
    first, samples = min(frames.values(), default=-1), story_samples(material, rules)
    texts = [x for x in words if isinstance(x, str) and len(samples.still)]
    due = {each.text: each.frame for each in story_stakes(material, rules)} if texts else {}
    for text in texts:
        if text in due:
            frames[text] = due[text]
        elif (beliefs := named(material, samples, text)) is not None:
            shown = (beliefs > SURE) & usable_frames(material, rules)[samples.frame]
            if (later := shown & (samples.frame > first)).any():
                frames[text] = entrance(samples, later)
            elif shown.any():
                frames[text] = first + 1
    return {each: min(frame / end, 1) for each, frame in frames.items()}


def entrance(samples: Samples, shown: Flags) -> int:
    """The frame by which something is established. A first glimpse does not count."""
    return int(np.quantile(samples.frame[shown], 0.2))


def _names(text: str, noun: str) -> bool:
    bare = re.sub(r"^(an?|the) ", "", noun)
    # Compiling a pattern for each noun would take longer than the search for shots.
    if noun not in SETTINGS and bare.lower() not in text.lower():
        return False
    return bool(re.search(rf"\b({bare}s?|{SETTINGS.get(noun, bare)})\b", text, re.IGNORECASE))


def _beliefs(material: Material, samples: Samples, kind: Kind) -> dict[Family, Floats]:
    """For each family, its nouns by the samples. A sample's beliefs sum to 1 at most."""
    families, others = kind
    nouns, base = [*(noun for family in families for noun in family), *others], showing(others[0])
    leads = [material.services.degree(samples, Contrast((showing(x),), (base,))) for x in nouns]
    beliefs = softmax(SHARPNESS * np.array(leads), axis=0)
    return {family: beliefs[[nouns.index(noun) for noun in family]] for family in families}
