"""Filling a cut's gaps with no model: its words, and then its shots."""

from beat_trailer.agents.words import find_words
from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Cut, WordGaps
from beat_trailer.progress import note, stage
from beat_trailer.tools.editing.filling import with_picture, with_words
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.removing import without_gaps


def fill(cut: Cut, material: Material) -> tuple[Cut, list[str]]:
    """The cut with no gaps left, and sentences on how its new words were found."""
    how: list[str] = []
    if cut.word_gaps != WordGaps():
        words = find_words(material, cut)
        cut, how = cut.model_copy(update={"card_style": words.card_style}), words.how
        with stage("Placing the words"):
            cut = with_words(material, cut, words.lines, words.taglines)
    with stage("Choosing shots"):
        return with_picture(material, cut), how


def fill_or_hold(cut: Cut, material: Material) -> tuple[Cut, list[str]]:
    """As `fill`. Where the film has no other shots, the cut's own take up a request's gaps."""
    try:
        return fill(cut, material)
    except InputError:
        if cut.mostly_gaps or not cut.gaps or not (held := without_gaps(cut, material)):
            raise
    filled = fill(held, material)
    note("No other footage fits, so some of the clips are held longer.")
    return filled
