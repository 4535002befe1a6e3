"""Title cards painted by Qwen-Image."""

import math
from pathlib import Path

import xxhash

from beat_trailer.messages.cut import Card, Cut
from beat_trailer.progress import note
from beat_trailer.store.files import replacing
from beat_trailer.tools.delivery.cards.styles import in_case, style_named
from beat_trailer.tools.media.probe import probe_film
from beat_trailer.tools.models.qwen_image import MODEL, paint

PIXELS = 1328**2
"""The area that the model was trained at."""
STEPS = 50
PROMPT = (
    'A cinematic film title card. In the centre, on a near-black background, the title "{text}", '
    "spelt exactly so and with no other text. It suits {suits}. {look}"
)


def paint_titles(
    cut: Cut,
    folder: Path,
    look: str = "",
    model: str = MODEL,
    pixels: int = PIXELS,
    steps: int = STEPS,
) -> Cut:
    """The cut with an image for each title, stored in `folder` so that no render needs the model.

    `look` describes the wanted picture. An image that is already there is not painted again.
    """
    film = probe_film(cut.film)
    aspect = film.width * cut.picture.width / (film.height * cut.picture.height)
    size = (_in_patches(math.sqrt(pixels * aspect)), _in_patches(math.sqrt(pixels / aspect)))
    suits = style_named(cut.card_style).suits

    def painted(card: Card) -> Card:
        text = in_case(" ".join(card.text.split()), card.case)
        prompt = PROMPT.format(text=text, suits=suits, look=look).strip()
        name = xxhash.xxh32_hexdigest(repr((model, prompt, size, steps)).encode())
        path = folder.absolute() / f"{name}-painted.png"
        if not path.exists():
            image = paint(prompt, size, steps, model)
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(path) as temporary:
                image.save(temporary)
            note(f"{model} painted the title as {path}; check its spelling.")
        return card.model_copy(update={"image": str(path)})

    cards = [painted(card) if card.role == "title" else card for card in cut.cards]
    return cut.model_copy(update={"cards": cards})


def _in_patches(side: float) -> int:
    return max(1, round(side / 16)) * 16
