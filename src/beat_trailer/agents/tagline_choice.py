"""Taglines from the built-in model, which chooses among candidates since it writes badly."""

import time
from typing import NamedTuple

import numpy as np
from PIL import Image

from beat_trailer.agents.model.client import Models
from beat_trailer.agents.model.sheets import contact_sheet
from beat_trailer.agents.tagline_rules import in_english, mentions, quotable
from beat_trailer.messages.models import ModelCall, Taglines
from beat_trailer.progress import stage
from beat_trailer.prompts import render
from beat_trailer.tools.models.siglip import release_text_tower


class Genre(NamedTuple):
    word: str
    style: str
    phrase: str


GENRES = (
    Genre("fantasy", "epic", "Every legend has a beginning"),
    Genre("sci-fi", "future", "Tomorrow is closer than you think"),
    Genre("horror", "dread", "Some things should stay hidden"),
    Genre("romantic", "elegant", "Some moments change everything"),
    Genre("comedy", "playful", "What could possibly go wrong?"),
    Genre("drama", "classic", "Every choice leaves a mark"),
    Genre("documentary", "modern", "Look closer"),
    Genre("thriller", "action", "There is no turning back"),
)
PLAIN_STYLE = "classic"
SURE = 0.6
"""The share of belief that a genre needs before its style and phrase are used."""
LEAST_GAIN = 1.5
"""How much likelier, in nats, a line must be as a tagline than as something said."""
MAX_STILLS, MAX_CANDIDATES, MAX_QUOTES = 6, 6, 2


def choose_taglines(stills: list[Image.Image], lines: list[str], models: Models) -> Taglines:
    english = in_english(lines)
    quotes = _candidates(lines) if english else []
    with stage("Choosing taglines"):
        beliefs, gains = _weigh(stills, quotes, models)
    best = sorted(np.argsort(-gains)[:MAX_QUOTES])
    texts = [quotes[index] for index in best if gains[index] >= LEAST_GAIN]
    how = f"{models.describe('writer')} chose {len(texts)} of {len(quotes)} short lines of the film"
    if beliefs.max() < SURE:
        return Taglines(texts=texts, style=PLAIN_STYLE, how=f"{how}, and was unsure of its genre.")
    genre = GENRES[beliefs.argmax()]
    how += f", and took it for {genre.word} ({beliefs.max():.0%}), which gives the style"
    if not english:
        return Taglines(style=genre.style, how=f"{how}; it has no cards for other languages.")
    return Taglines(
        texts=[*texts, genre.phrase], style=genre.style, how=f"{how} and a stock phrase."
    )


def _candidates(lines: list[str]) -> list[str]:
    """A statement about the world makes a better card than one about the speakers."""
    quotes = quotable(lines)
    ranked = sorted(quotes, key=lambda text: mentions("i|me|my|we|us|you|your", text))
    return [text for text in quotes if text in ranked[:MAX_CANDIDATES]]


def _weigh(
    stills: list[Image.Image], quotes: list[str], models: Models
) -> tuple[np.ndarray, np.ndarray]:
    """Each score is taken against a baseline, which cancels the model's taste for common words."""
    from beat_trailer.tools.models.smolvlm import Choice, likelihoods

    release_text_tower()
    started = time.perf_counter()
    places = np.linspace(0, len(stills) - 1, min(MAX_STILLS, len(stills))).round()
    montage = contact_sheet([stills[int(place)] for place in places], (256, 170), columns=2)
    question, answer, as_tagline, as_speech = render("choose_taglines").splitlines()
    names, endings = [f" {genre.word}" for genre in GENRES], [f'{text}."' for text in quotes]
    choices = [
        Choice(f" {answer}", names, question, montage),
        Choice(f" {answer}", names, question),
        *(Choice(opening, endings) for opening in (as_tagline, as_speech) if quotes),
    ]
    scores, tokens = likelihoods(choices)
    odds = np.exp(np.subtract(scores[0], scores[1]))
    beliefs = odds / odds.sum()
    gains = np.subtract(scores[2], scores[3]) if quotes else np.zeros(0)
    found = [f"{genre.word} {belief:.0%}" for genre, belief in zip(GENRES, beliefs, strict=True)]
    found += [f'"{text}" {gain:+.1f}' for text, gain in zip(quotes, gains, strict=True)]
    models.record(
        ModelCall(
            agent="writer",
            backend=models.describe("writer"),
            prompt=render("choose_taglines"),
            images=1,
            reply="; ".join(found),
            input_tokens=tokens,
            output_tokens=0,
            seconds=time.perf_counter() - started,
        )
    )
    return beliefs, gains
