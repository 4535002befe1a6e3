"""Rendering a cut: the stretches and the mix side by side, then one join."""

from itertools import accumulate
from pathlib import Path

from beat_trailer.messages.cut import Clip, Cut, Placed
from beat_trailer.messages.media import Film
from beat_trailer.messages.render import (
    DEFAULT_OPTIONS,
    MAX_TRUE_PEAK_DB,
    TARGET_LUFS,
    Crop,
    Loudness,
    RenderOptions,
)
from beat_trailer.progress import note, stage
from beat_trailer.store.cache import Cache
from beat_trailer.store.cut_file import check_output
from beat_trailer.store.files import replacing, scratch_folder
from beat_trailer.tools.delivery.cards.captions import burnt_in
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.cards.layout import caption_file, card_file, design_of, fades_of
from beat_trailer.tools.delivery.render.canvas import frame_size
from beat_trailer.tools.delivery.render.joining import join
from beat_trailer.tools.delivery.render.picture import Painter
from beat_trailer.tools.delivery.render.soundtrack import encoded_mix
from beat_trailer.tools.delivery.render.sources import open_sources
from beat_trailer.tools.delivery.render.stretches import Overlay, stretches_of
from beat_trailer.tools.delivery.render.workers import workers_for
from beat_trailer.tools.threads import side_by_side


def render_trailer(
    cut: Cut, output: Path, cache: Cache, options: RenderOptions = DEFAULT_OPTIONS
) -> Loudness:
    """Write the trailer, and return what its encoded sound measures."""
    sources = open_sources(cut, cache)
    check_output(cut, output)
    size, prores = frame_size(sources.film, cut.picture, options), options.codec == "prores"
    crops = _crops(cut, sources.film, options, cache)
    with stage("Rendering") as report, scratch_folder() as scratch:
        # ProRes takes over a gigabyte a minute, which is too much to keep.
        kept = Cache(scratch) if prores else cache
        painter = Painter(cut, sources.film, size, options, kept, crops)
        with side_by_side(workers_for(sources.film, size)) as submit:
            mixing = submit(encoded_mix, cut, sources, options.loudness, cache, prores)
            stretches = stretches_of(cut, _overlays(cut, size, options, cache))
            jobs = [submit(painter.encode, stretch) for stretch in stretches]
            files, ends = [], list(accumulate(stretch.frames for stretch in stretches))
            for job, end in zip(jobs, ends, strict=True):
                files.append(job.result())
                report(end / cut.frames)
            sound, loudness = mixing.result()
        with replacing(output) as temporary:
            # A stretch of a frame or two has no B-frames, so less decoding delay than the others.
            delay = 0 if prores or options.draft else 2
            join(files, sound, cut.rate, delay, temporary, "mov" if prores else "mp4")
    _note_any_miss(loudness, options)
    return loudness


def _crops(cut: Cut, film: Film, options: RenderOptions, cache: Cache) -> dict[Clip, Crop]:
    if options.shape == "wide":
        return {}
    # This brings in SciPy and the picture model, which no other render needs.
    from beat_trailer.tools.delivery.framing.crops import find_crops

    return dict(zip(cut.clips, find_crops(cut, cut.clips, film, options.shape, cache), strict=True))


def _overlays(cut: Cut, size: Size, options: RenderOptions, cache: Cache) -> list[Overlay]:
    overlays = []
    # A slate goes on last, so that a title that fills the frame does not hide it.
    for card in sorted(cut.cards if options.cards else [], key=lambda card: card.role == "slate"):
        image = card_file(design_of(card, cut), size, cache)
        overlays.append(Overlay(image, card.at_frame, card.frames, *fades_of(card, cut)))
    cards = list(overlays)
    for design, placed in burnt_in(cut, size) if options.burn_captions else []:
        met = [
            x.image for x in cards if placed.overlaps(Placed(at_frame=x.at_frame, frames=x.frames))
        ]
        image = caption_file(design, size, met, cache)
        overlays.append(Overlay(image, placed.at_frame, placed.frames))
    return overlays


def _note_any_miss(loudness: Loudness, options: RenderOptions) -> None:
    target, limit = TARGET_LUFS[options.loudness], MAX_TRUE_PEAK_DB[options.loudness]
    if abs(loudness.lufs - target) > 0.5 or loudness.true_peak_db > limit:
        note(
            f"The sound measures {loudness.lufs:.1f} LUFS and {loudness.true_peak_db:.1f} dBTP: "
            f"it is too faint or too spiky to reach {target:g} LUFS under {limit:g} dBTP."
        )
