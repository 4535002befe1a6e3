"""Refusing bad input before any long work."""

import math
from pathlib import Path

from beat_trailer.aligner.checkpoint import check_checkpoint
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import DEFAULT_STYLE
from beat_trailer.messages.run import Job
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.dialogue.subtitles import read_subtitles
from beat_trailer.tools.analysis.encoders import encoder_names, music_for
from beat_trailer.tools.delivery.cards.draw import read_image
from beat_trailer.tools.delivery.cards.fonts import check_text
from beat_trailer.tools.editing.length import SHORTEST_S, check_length
from beat_trailer.tools.editing.music.edit import edit_music
from beat_trailer.tools.editing.operations.rules import check_ranges
from beat_trailer.tools.editing.presets import preset_for
from beat_trailer.tools.editing.request.reader import plain_operations
from beat_trailer.tools.media.probe import probe_film, probe_sound
from beat_trailer.tools.models.imagebind import require_imagebind
from beat_trailer.tools.models.qwen_image import check_can_paint


def check_job(job: Job, cache: Cache) -> None:
    """Raise `InputError` for what the files' headers and the track show cannot be done."""
    brief, asked = job.brief, [*job.operations, *plain_operations(job.instruction)]
    for path in brief.files():
        if not Path(path).is_file():
            raise InputError(f"There is no file at {path}.")
    film, sound = probe_film(brief.film, brief.audio_track, cache), probe_sound(brief.music, cache)
    length_s: float = SHORTEST_S
    style, hidden, texts = DEFAULT_STYLE, preset_for(brief).spoiler_share, [brief.slate or ""]
    for op in asked:
        match op:
            case ops.KeepOut():
                check_ranges([op.film], film.duration_s or math.inf)
            case ops.UseOnly():
                check_ranges(op.film, film.duration_s or math.inf)
            case ops.SetTitle() | ops.AddCard():
                texts.append(op.text)
            case ops.SetTaglines():
                texts += op.texts or []
            case ops.SetCardStyle():
                style = op.style
            case ops.SetLength():
                length_s = op.seconds
            case ops.SetSpoilerShare():
                hidden = op.share
    if brief.bpm and brief.preset == "paper":
        raise InputError("The paper's bars follow no tempo, so leave out --bpm or the preset.")
    if brief.dialogue_stem:
        probe_sound(brief.dialogue_stem, cache)
    if brief.subtitles:
        read_subtitles(Path(brief.subtitles))
    if brief.aligner:
        check_checkpoint(
            Path(brief.aligner), *encoder_names(brief.audio_encoder, brief.visual_encoder)
        )
    if brief.visual_encoder == "imagebind":
        require_imagebind()
    if brief.painted_title is not None:
        check_can_paint()
    if brief.logo:
        read_image(Path(brief.logo))
    check_text(filter(None, texts), style, brief.font)

    check_length(length_s)
    shown_s = film.duration_s * (1 - hidden)
    if 0 < shown_s < length_s:
        advice = "ask for a shorter trailer" if shown_s >= SHORTEST_S else "give a longer film"
        raise InputError(
            f"{brief.film} lasts {film.duration_s:.0f} s, of which {int(shown_s)} s lie outside "
            f"the spoiler zone, too little for a trailer of {length_s:g} s; {advice}."
        )
    edit_music(music_for(brief, sound, cache), length_s, brief.music_range)
