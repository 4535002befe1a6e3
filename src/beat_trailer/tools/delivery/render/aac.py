"""AAC made in runs of packets, so that only those whose sound has changed are encoded again.

Each run is encoded with some of the sound around it. The encoder chooses its windows by the sound
alone and soon forgets, so neighbouring runs overlap as the packets of one encoding do.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Literal

import av
import numpy as np
import ormsgpack
import xxhash

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.render.joining import created
from beat_trailer.tools.delivery.render.meter import Readings
from beat_trailer.tools.delivery.render.runs import PACKET, each_run, metered_from, part
from beat_trailer.tools.media.sound import Samples

VERSION = 1
SAMPLE = Fraction(1, SAMPLE_RATE)

# Noise substitution and intensity stereo invent peaks, and are not needed at this bit rate.
OPTIONS = {"b": "320k", "aac_coder": "fast", "aac_pns": "0", "aac_is": "0"}


def encode(sound: Samples, cache: Cache) -> list[bytes]:
    """Packet `n` completes the samples before `n * PACKET`, so the first is only a warm-up."""

    def run(around: range, own: slice) -> list[bytes]:
        digest, heard = part(sound, around)

        def build(folder: Path) -> None:
            (folder / "packets").write_bytes(ormsgpack.packb(_encoded(heard)))

        folder = cache.entry("aac", (VERSION, av.__version__, OPTIONS, digest), build)
        return list(ormsgpack.unpackb((folder / "packets").read_bytes())[own])

    return list(chain.from_iterable(each_run(run, -(-len(sound) // PACKET) + 1)))


def listen(packets: list[bytes], samples: int, cache: Cache) -> Readings:
    """What the meter reads of the packets once they are decoded, across the joins of runs too."""

    def source(around: range) -> tuple[object, Callable[[], Samples]]:
        heard = packets[around.start : around.stop]
        length = min(samples - around.start * PACKET, (len(heard) - 1) * PACKET)
        digest = xxhash.xxh3_128_hexdigest(b"".join(heard))
        return (digest, length), lambda: _decoded(heard)[:length]

    return metered_from(source, samples, cache)


def write_m4a(packets: list[bytes], samples: int, path: Path) -> None:
    with created(path, "mp4", {}) as file:
        stream = file.add_stream("aac", SAMPLE_RATE, dict(OPTIONS), layout="stereo")
        for number, data in enumerate(packets, -1):
            packet = av.Packet(data)
            packet.stream, packet.time_base = stream, SAMPLE
            packet.pts = packet.dts = number * PACKET
            packet.duration = min(PACKET, samples - number * PACKET)
            file.mux(packet)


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
