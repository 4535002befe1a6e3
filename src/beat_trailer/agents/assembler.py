"""The Assembler: it finishes the new clips of a cut, and renders it."""

from pathlib import Path

from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import Loudness
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.cards.generated import paint_titles
from beat_trailer.tools.delivery.render.trailer import render_trailer
from beat_trailer.tools.editing.assemble import assemble
from beat_trailer.tools.editing.material import Material


def assemble_and_render(
    material: Material, brief: Brief, cut: Cut, earlier: Cut | None, video: Path, cache: Cache
) -> tuple[Cut, Loudness]:
    cut = assemble(material, cut, earlier)
    if brief.painted_title is not None and cut.title and not cut.title.image:
        # Beside the run's versions, which share it, and where freeing the cache cannot reach it.
        cut = paint_titles(cut, video.parent.with_name("painted"), brief.painted_title)
    options = brief.render.model_copy(update={"loudness": cut.loudness})
    return cut, render_trailer(cut, video, cache, options)
