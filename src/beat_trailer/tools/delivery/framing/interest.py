"""What draws the eye in a frame, from cues that need no model."""

import numpy as np
from numpy.typing import NDArray

Maps = NDArray[np.float64]
"""Frames by rows by columns."""

WEIGHTS = {"detail": 1.0, "colour": 0.7, "skin": 1.2, "motion": 0.6}


def interest(frames: NDArray[np.uint8], following: NDArray[np.uint8]) -> Maps:
    """How strongly each pixel of each RGB frame draws the eye. `following` are the next frames."""
    red, green, blue = np.ascontiguousarray(np.moveaxis(frames, -1, 0)) / 255
    light = (red + green + blue) / 3
    exposure, detail = _exposure(light), detail_of(frames)
    opponents = [light, 2 * (red - green), red + green - 2 * blue]
    colour = np.sqrt(sum(_blur(_off_background(plane), 2) ** 2 for plane in opponents)) / exposure
    total = red + green + blue + 1e-3
    # Skin of every shade has much the same hue, so lightness plays no part above the noise.
    hue_distance = ((red / total - 0.43) / 0.06) ** 2 + ((green / total - 0.305) / 0.022) ** 2
    skin = _blur(np.exp(-hue_distance / 2) * np.minimum(light / 0.12, 1), 3)
    motion = _blur(_own_motion(light, following.mean(-1) / 255), 3) / exposure
    # Skies and walls have colours too; only a subject has edges as well.
    textured = np.minimum(_blur(detail, 3) / (detail.mean((1, 2), keepdims=True) + 1e-3), 1)
    cues = {
        "detail": _standing_out(detail, 0.005),
        "colour": _standing_out(colour * textured, 0.05),
        "skin": _standing_out(skin * textured, 0.05),
        "motion": _standing_out(motion, 0.01),
    }
    rows, columns = (np.linspace(-1, 1, size) for size in light.shape[1:])
    composition = np.exp(-((rows[:, None] + 0.2) ** 2) / 0.9 - columns**2 / 0.7)
    weighted = sum(WEIGHTS[name] * cue for name, cue in cues.items())
    return np.asarray(weighted**2 * composition)


def detail_of(frames: NDArray[np.uint8]) -> Maps:
    """Edges that run both ways, as a face has, and a pole, a blade or the horizon does not."""
    light = frames.mean(-1) / 255
    slopes = np.gradient(np.sqrt(light / _exposure(light)), axis=(1, 2))
    return _blur(np.minimum(*(_blur(np.abs(slope), 2) for slope in slopes)), 2)


def _exposure(light: Maps) -> Maps:
    """The eye adapts to a dark shot, and so must the cues."""
    return np.asarray(np.maximum(np.percentile(light, 95, axis=(1, 2), keepdims=True), 0.1))


def _standing_out(cue: Maps, floor: float) -> Maps:
    """From 0 at the frame's typical level to about 1 at its peak, unless that is under `floor`."""
    typical, peak = np.percentile(cue, [50, 99], axis=(1, 2), keepdims=True)
    return np.asarray(np.clip((cue - typical) / (peak + floor), 0, 1.2))


def _off_background(plane: Maps) -> Maps:
    return np.asarray(plane - np.median(plane, axis=2, keepdims=True))


def _own_motion(light: Maps, following: Maps) -> Maps:
    """What changes once the camera's own move, found by phase correlation, is taken out."""
    height, width = light.shape[1:]
    window = np.outer(np.hanning(height), np.hanning(width))
    changes = []
    for now, then in zip(light, following, strict=True):
        cross = np.fft.rfft2(now * window) * np.fft.rfft2(then * window).conj()
        match = np.fft.irfft2(cross / (np.abs(cross) + 1e-9), now.shape)
        shift = np.unravel_index(match.argmax(), match.shape)
        changes.append(np.abs(now - np.roll(then, shift, (0, 1))) * (window > 0.02))
    return np.array(changes)


def _blur(maps: Maps, radius: int) -> Maps:
    """A box blur by running sums, down the rows and then, turned, down the columns."""
    side = 2 * radius + 1
    for _ in range(2):
        sums = np.pad(maps, ((0, 0), (radius + 1, radius), (0, 0)), "edge").cumsum(1)
        maps = (sums[:, side:] - sums[:, :-side]).swapaxes(1, 2)
    return maps / side**2
