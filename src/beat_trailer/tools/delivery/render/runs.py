"""Sound in runs of about three seconds, so that work on those that have not changed is kept."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import xxhash
from numpy.typing import NDArray

from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.render.meter import STEP, Readings, readings_of, step_count
from beat_trailer.tools.media.sound import Samples
from beat_trailer.tools.threads import cores, side_by_side

VERSION = 1
PACKET = 1024
"""Samples, as in AAC. Three packets are a whole number of the meter's steps."""
RUN, BEFORE, AFTER = 144, 6, 3
"""Packets in a run, and around it for filters and encoders to settle in."""

Made = TypeVar("Made")


def each_run(job: Callable[[range, slice], Made], packets: int) -> list[Made]:
    """`job` is given the packets of a run with those around it, and the run's place among them."""
    with side_by_side(cores()) as submit:
        jobs = []
        for first in range(0, packets, RUN):
            lead = min(first, BEFORE)
            around = range(first - lead, first + RUN + AFTER)
            jobs.append(submit(job, around, slice(lead, lead + RUN)))
        return [each.result() for each in jobs]


def part(sound: Samples, packets: range) -> tuple[str, Samples]:
    """Those of its samples, after their digest."""
    samples = np.ascontiguousarray(sound[packets.start * PACKET : packets.stop * PACKET])
    return xxhash.xxh3_128_hexdigest(samples.data), samples


def metered(sound: Samples, cache: Cache) -> Readings:
    """As `readings_of`."""

    def source(packets: range) -> tuple[object, Callable[[], Samples]]:
        digest, samples = part(sound, packets)
        return digest, lambda: samples

    return metered_from(source, len(sound), cache)


def metered_from(
    source: Callable[[range], tuple[object, Callable[[], Samples]]], samples: int, cache: Cache
) -> Readings:
    """For some packets, `source` gives a key to their sound and a way to get it."""

    def run(around: range, own: slice) -> NDArray[np.float64]:
        key, sound = source(around)
        curves = cache.array("meter", (VERSION, key), lambda: np.array(readings_of(sound())))
        return curves[:, own.start * PACKET // STEP : own.stop * PACKET // STEP]

    return Readings(*np.hstack(each_run(run, -(-samples // PACKET)))[:, : step_count(samples)])
