"""Whether the render shows the frames that were chosen, judged by what the survey saw there."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import xxhash
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.render import RenderOptions
from beat_trailer.store.cache import Cache
from beat_trailer.store.vectors import Vectors, cached_vectors
from beat_trailer.tools.analysis.survey import tiny
from beat_trailer.tools.analysis.survey.survey import Survey
from beat_trailer.tools.editing.checks import Fault, Verdict
from beat_trailer.tools.editing.checks.rendered import Rendered

VERSION = 4
RULE = "the chosen frames"
OTHER, FROZEN = "it shows other frames than were chosen", "it is frozen where the film moves"
NOISE, NOISE_SHARE = 2.5, 0.15
"""Encoding and scaling move a tiny frame by these grey levels, plus this share of its contrast."""
EXPOSURE_NOISE, EXPOSURE_SHARE = 6.0, 0.2
"""The same for a frame's mean and contrast, which the survey measures on other pixels."""
LEAST_MOTION, FROZEN_SHARE = 1.0, 0.05
"""A frame is frozen if it has under this share of its motion in the film, where that has any."""
ABOVE_CAPTIONS = 0.55
FINE = 4
"""Places at which a crop is looked for, to each pixel of a tiny frame."""

Greys = NDArray[np.float32]
Frames = NDArray[np.int64]


def check_fidelity(
    survey: Survey, cut: Cut, render: Rendered, options: RenderOptions, cache: Cache
) -> Verdict:
    """A forbidding fault for each clip that is frozen or shows other frames than its own.

    Frames in a transition or under a card are left out. A clip whose encoded picture was judged
    before is not decoded again.
    """
    steps = {n: _plain_steps(cut, clip, options) for n, clip in enumerate(cut.clips)}
    numbers = sorted((n for n in steps if len(steps[n])), key=lambda n: cut.clips[n].at_frame)
    clips = [(cut.clips[n], steps[n]) for n in numbers]
    view = (VERSION, survey.key, cut.picture, options.shape, options.burn_captions)
    spans = [
        range(clip.at_frame + plain[0], clip.at_frame + plain[-1] + 1) for clip, plain in clips
    ]
    keys = [
        xxhash.xxh3_128_hexdigest(
            repr(
                (view, clip.source_frame, clip.speed, plain.tolist(), render.encoded(span))
            ).encode()
        )
        for (clip, plain), span in zip(clips, spans, strict=True)
    ]

    def judge(missing: list[int]) -> Iterator[Vectors]:
        for index in missing:
            shown = tiny.grey(render.frames(spans[index]))
            yield np.array(_judge(survey, cut, options, render, *clips[index], shown), np.float32)

    judged = cached_vectors(cache, [f"fidelity:{key}" for key in keys], judge)
    faults = [
        Fault(cut.clips[n].at_frame, FROZEN if frozen else OTHER, n)
        for n, (other, frozen) in zip(numbers, judged, strict=True)
        if other or frozen
    ]
    return Verdict(RULE, f"{len(faults)} of {len(numbers)} clips differ", faults, forbids=True)


def _plain_steps(cut: Cut, clip: Clip, options: RenderOptions) -> Frames:
    """The frames of a clip, counted from its first, that show nothing but the film."""
    after = cut.clip_after(clip)
    closing = clip.fade_out_frames + (after.lead_frames if after else 0)
    steps = np.arange(clip.opening_frames, clip.frames - closing)
    for card in cut.cards if options.cards else []:
        into_card = clip.at_frame + steps - card.at_frame
        steps = steps[(into_card < 0) | (into_card >= card.frames)]
    return steps


def _judge(
    survey: Survey,
    cut: Cut,
    options: RenderOptions,
    render: Rendered,
    clip: Clip,
    plain: Frames,
    shown: Greys,
) -> tuple[bool, bool]:
    """Whether the clip shows other frames, and whether it is frozen. `shown` begins with the
    first of `plain`."""
    sources = clip.source_frame + (plain * clip.speed + 1e-6).astype(int)
    if len(shown) <= plain[-1] - plain[0] or sources[-1] >= survey.facts.frames:
        return True, False
    rows = round(tiny.HEIGHT * (ABOVE_CAPTIONS if options.burn_captions else 1))
    shown = shown[plain - plain[0], :rows]
    aspect = None if options.shape == "wide" else render.aspect
    stills = replace(survey.stills, picture=cut.picture)
    pairs = []
    for index in np.flatnonzero(np.isin(stills.frames, sources)).tolist():
        frame = shown[np.searchsorted(sources, stills.frames[index])]
        crops = _crops(stills.image(index), aspect)[:, :rows]
        pairs.append((frame, crops[_distance(crops, frame).argmin()]))
    other = any(
        _distance(frame, still) > NOISE + NOISE_SHARE * still.std()
        or _far(frame.mean(), still.mean())
        for frame, still in pairs
    )
    frozen = False
    if len(pairs) > 1:
        moved, due = (_distance(np.array(each), each[0]).max() for each in zip(*pairs, strict=True))
        frozen = due > NOISE and moved < due / 4
    # Between the stills there are the survey's curves, which are of the whole picture.
    if aspect is None and rows == tiny.HEIGHT and cut.picture == survey.facts.picture:
        differs = _far(shown.mean(axis=(1, 2)), survey.luma[sources])
        differs |= _far(shown.std(axis=(1, 2)), survey.contrast[sources])
        # Around a skipped frame the survey's motion is spread evenly, though a picture may be held.
        measured = ~survey.skipped[sources[1:]] & ~survey.skipped[sources[:-1]]
        motion = survey.motion[sources[1:]] * (measured & (np.diff(sources) == 1))
        change = np.abs(np.diff(shown, axis=0)).mean(axis=(1, 2))
        moves = motion > LEAST_MOTION
        stuck = moves & (change < FROZEN_SHARE * motion)
        other |= differs.sum() > len(differs) / 4
        frozen |= stuck.sum() > max(moves.sum() / 3, 2)
    return other, frozen


def _crops(still: Image.Image, aspect: float | None) -> Greys:
    """As tiny frames, each crop of this aspect that spans the still; without one, all of it."""
    ratio = aspect / (still.width / still.height) if aspect else 1
    width, height = tiny.WIDTH * FINE, tiny.HEIGHT * FINE
    size = round(width / min(ratio, 1)), round(height * max(ratio, 1))
    fine = tiny.grey(np.asarray(still.resize(size, Image.Resampling.BILINEAR)))
    for axis in (0, 1):
        fine = sliding_window_view(fine, FINE, axis).mean(axis=-1)
    crops = sliding_window_view(fine, (height - FINE + 1, width - FINE + 1))[..., ::FINE, ::FINE]
    return crops.reshape(-1, tiny.HEIGHT, tiny.WIDTH)


def _distance(frames: Greys, other: Greys) -> Greys:
    """The mean difference in grey, apart from one of overall brightness."""
    difference = frames - other
    return np.abs(difference - difference.mean(axis=(-2, -1), keepdims=True)).mean(axis=(-2, -1))


def _far(measured: Greys, surveyed: Greys) -> NDArray[np.bool_]:
    return np.abs(measured - surveyed) > EXPOSURE_NOISE + EXPOSURE_SHARE * surveyed
