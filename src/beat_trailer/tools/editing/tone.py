"""The style of lettering that suits a film, judged from its pictures."""

from typing import NamedTuple

from beat_trailer.messages.rules import Rules
from beat_trailer.tools.analysis.pictures.vocabulary import TONES
from beat_trailer.tools.analysis.pictures.wording import Contrast
from beat_trailer.tools.editing.guard import story_samples, usable_frames
from beat_trailer.tools.editing.material import Material

NEUTRAL = "modern"
"""A plain sans-serif, which is wrong for no film."""
CLEAR_LEAD = 0.009
"""How much nearer, in cosine, a film must be to one tone than to all of them."""
HANDICAPS = {"dread": 0.008, "classic": 0.004}
"""Any dim picture looks like horror to the model, and any street like a drama."""
SOLEMN = ("classic", "epic", "dread")
"""These must also lead "playful" clearly, as they would be the worst mistake on a comedy."""


class Tone(NamedTuple):
    style: str
    how: str


UNCLEAR = Tone(NEUTRAL, f"The lettering is {NEUTRAL}, as the film's pictures have no clear tone.")


def film_tone(material: Material, rules: Rules) -> Tone:
    """Judged only on what the rules allow to be shown."""
    samples = story_samples(material, rules)
    if not (allowed := usable_frames(material, rules)[samples.frame]).any():
        return UNCLEAR
    every = tuple(phrase for phrases in TONES.values() for phrase in phrases)
    leads = {
        style: material.services.degree(samples, Contrast(phrases, every))[allowed].mean()
        - HANDICAPS.get(style, 0)
        for style, phrases in TONES.items()
    }
    best = max(leads, key=leads.__getitem__)
    bar = CLEAR_LEAD + (max(leads["playful"], 0) if best in SOLEMN else 0)
    how = f"The lettering is {best}, for the tone of the film's pictures."
    return Tone(best, how) if leads[best] >= bar else UNCLEAR
