"""The Aligner: it fills a cut's gaps with words and shots, and touches nothing else."""

from langchain_core.tools import BaseTool, tool

from beat_trailer.agents.model.client import Models
from beat_trailer.agents.words import find_words
from beat_trailer.messages.cut import Cut, WordGaps
from beat_trailer.progress import stage
from beat_trailer.tools.align import align
from beat_trailer.tools.editing.filling import with_picture, with_words
from beat_trailer.tools.editing.material import Material


def align_tool(material: Material) -> BaseTool:
    """`align` on this film and track, as a LangChain tool."""

    @tool("align")
    def run(cut: Cut) -> Cut:
        """Fill the gaps of a trailer's cut with shots, by score fusion and Bar-DP."""
        return align(material, cut)

    return run


def fill(cut: Cut, material: Material, models: Models) -> tuple[Cut, list[str]]:
    """The cut with no gaps left, and sentences on how its new words were found."""
    how: list[str] = []
    if cut.word_gaps != WordGaps():
        words = find_words(material, cut, models)
        cut, how = cut.model_copy(update={"card_style": words.card_style}), words.how
        with stage("Placing the words"):
            cut = with_words(material, cut, words.lines, words.taglines)
    with stage("Choosing shots"):
        return with_picture(material, cut), how
