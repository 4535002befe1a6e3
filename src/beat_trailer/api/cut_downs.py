"""Shorter trailers from an approved cut, made without a version of their own."""

from beat_trailer.agents.analyzer import analyse
from beat_trailer.api.working import Home
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import SetLength
from beat_trailer.messages.run import Version
from beat_trailer.progress import stage
from beat_trailer.store.names import Names
from beat_trailer.tools.editing.assemble import assemble
from beat_trailer.tools.editing.filling import with_picture
from beat_trailer.tools.editing.hand_edits import adopted
from beat_trailer.tools.editing.operations.as_asked import apply_as_asked
from beat_trailer.tools.editing.services import open_material


def cut_downs(home: Home, cut: Cut, version: Version | None, lengths_s: list[float]) -> list[Cut]:
    """The cut at each length, as `SetLength` makes it. Without a `version`, it is a cut file's,
    and its film and track are analysed unless the cache has them."""
    inputs = cut.model_dump(include={"film", "music", "audio_track", "dialogue_stem"})
    brief = version.brief if version else Brief(**inputs)
    analysis = version.analysis if version else analyse(brief, home.cache)
    names = Names(home.settings.names_dir).of(analysis.film_digest)
    material = open_material(brief, analysis, home.cache, names)
    cut, shorter = cut if version else adopted(cut, None, material), []
    for length_s in lengths_s:
        with stage(f"Cutting down to {length_s:g} s"):
            retimed = apply_as_asked(cut, [SetLength(seconds=length_s)], material, named=False)
            shorter.append(assemble(material, with_picture(material, retimed), cut))
    return shorter
