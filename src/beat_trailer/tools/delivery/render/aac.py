"""AAC made in runs of packets, so that only those whose sound has changed are encoded again.

Each run is encoded with some of the sound around it. The encoder chooses its windows by the sound
alone and soon forgets, so neighbouring runs overlap as the packets of one encoding do.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Literal, TypeVar

import av
import numpy as np
import ormsgpack
import xxhash
from numpy.typing import NDArray

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.render.meter import STEP, Readings, readings_of, step_count
from beat_trailer.tools.media.process import local
from beat_trailer.tools.media.sound import Samples
from beat_trailer.tools.threads import cores, side_by_side

VERSION = 1
PACKET = 1024
"""Samples. Packet `n` completes those before `n * PACKET`, so the first is only a warm-up."""
RUN, BEFORE, AFTER = 144, 6, 3
"""Packets in a run, and around it. Three packets are a whole number of the meter's steps."""
SAMPLE = Fraction(1, SAMPLE_RATE)

# Noise substitution and intensity stereo invent peaks, and are not needed at this bit rate.
OPTIONS = {"b": "320k", "aac_coder": "fast", "aac_pns": "0", "aac_is": "0"}
TO_THE_SAMPLE = {"movie_timescale": str(SAMPLE_RATE)}
"""An MP4 would otherwise give its length in milliseconds."""

Made = TypeVar("Made")


def encode(sound: Samples, cache: Cache) -> list[bytes]:
    def run(first: int) -> list[bytes]:
        start = max(first - BEFORE, 0)
        heard = np.ascontiguousarray(sound[start * PACKET : (first + RUN + AFTER) * PACKET])

        def build(folder: Path) -> None:
            (folder / "packets").write_bytes(ormsgpack.packb(_encoded(heard)))

        key = (VERSION, av.__version__, OPTIONS, xxhash.xxh3_128_hexdigest(heard.data))
        packets = ormsgpack.unpackb((cache.entry("aac", key, build) / "packets").read_bytes())
        return list(packets[first - start :][:RUN])

    return list(chain.from_iterable(_each_run(run, -(-len(sound) // PACKET) + 1)))


def listen(packets: list[bytes], samples: int, cache: Cache) -> Readings:
    """What the meter reads of the packets once they are decoded, across the joins of runs too."""

    def run(first: int) -> NDArray[np.float64]:
        start = max(first - BEFORE, 0)
        heard = packets[start : first + RUN + AFTER]
        length = min(samples - start * PACKET, (len(heard) - 1) * PACKET)
        key = (VERSION, length, xxhash.xxh3_128_hexdigest(b"".join(heard)))
        curves = cache.array("meter", key, lambda: np.array(readings_of(_decoded(heard)[:length])))
        return curves[:, (first - start) * PACKET // STEP :][:, : RUN * PACKET // STEP]

    return Readings(*np.hstack(_each_run(run, len(packets)))[:, : step_count(samples)])


def write_m4a(packets: list[bytes], samples: int, path: Path) -> None:
    with av.open(local(path), "w", format="mp4", container_options=TO_THE_SAMPLE) as file:
        stream = file.add_stream("aac", SAMPLE_RATE, dict(OPTIONS), layout="stereo")
        for number, data in enumerate(packets, -1):
            packet = av.Packet(data)
            packet.stream, packet.time_base = stream, SAMPLE
            packet.pts = packet.dts = number * PACKET
            packet.duration = min(PACKET, samples - number * PACKET)
            file.mux(packet)


def _each_run(job: Callable[[int], Made], packets: int) -> list[Made]:
    with side_by_side(cores()) as submit:
        jobs = [submit(job, first) for first in range(0, packets, RUN)]
        return [each.result() for each in jobs]


def _codec(mode: Literal["r", "w"]) -> av.AudioCodecContext:
    codec = av.CodecContext.create("aac", mode)
    codec.sample_rate, codec.layout, codec.format = SAMPLE_RATE, "stereo", "fltp"
    return codec


def _encoded(sound: Samples) -> list[bytes]:
    encoder = _codec("w")
    encoder.options = dict(OPTIONS)
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(sound.T), "fltp", "stereo")
    frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, SAMPLE, 0
    return [bytes(packet) for each in (frame, None) for packet in encoder.encode(each)]


def _decoded(packets: list[bytes]) -> Samples:
    """All that follows the first packet."""
    decoder = _codec("r")
    frames = [frame.to_ndarray() for data in packets for frame in decoder.decode(av.Packet(data))]
    return np.hstack(frames[1:], dtype=np.float32).T
