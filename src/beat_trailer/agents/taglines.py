"""A language model's taglines: a few short cards, and a style for all of the cards."""

from PIL import Image
from pydantic import Field

from beat_trailer.agents.model.client import Models
from beat_trailer.agents.model.sheets import contact_sheet
from beat_trailer.agents.tagline_rules import fault, tidy
from beat_trailer.messages.base import Message
from beat_trailer.messages.models import Taglines
from beat_trailer.tools.delivery.cards.styles import STYLES
from beat_trailer.tools.editing.tone import NEUTRAL

MAX_TAGLINES, MAX_STILLS, MAX_LINES = 3, 12, 40


class Written(Message):
    taglines: list[str]
    style: str = Field(json_schema_extra={"enum": list(STYLES)})


def write_taglines(
    stills: list[Image.Image], lines: list[str], title: str | None, models: Models
) -> Taglines:
    """`stills` and `lines` come from outside the spoiler zone."""
    if not stills:
        return Taglines(style=NEUTRAL, how="No tagline was written: there is no still to see.")
    montage = contact_sheet(stills[:: -(-len(stills) // MAX_STILLS)], (336, 189), columns=3)
    written = models.ask(
        "writer",
        "write_taglines",
        Written,
        images=[montage],
        lines=lines[:MAX_LINES],
        title=title,
        styles={name: style.suits.partition(":")[0] for name, style in STYLES.items()},
    )
    faults = {text: fault(text, lines, title) for text in map(tidy, written.taglines)}
    texts = [text for text, why in faults.items() if why is None][:MAX_TAGLINES]
    how = f"{models.describe('writer')} wrote {len(texts)} usable of {len(faults)} taglines"
    how += "".join(f"; {text[:80]!r} is {why}" for text, why in faults.items() if why)
    if written.style not in STYLES:
        return Taglines(texts=texts, style=NEUTRAL, how=f"{how}; it named no known style.")
    return Taglines(texts=texts, style=written.style, how=f"{how}.")
