"""One file from the stretches and the sound, with nothing decoded or encoded."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from heapq import merge
from operator import itemgetter
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer
from av.stream import Stream

from beat_trailer.messages.base import SAMPLE_RATE, Rate
from beat_trailer.tools.media.process import local


def join(
    stretches: Sequence[Path], sound: Path, rate: Rate, delay: int, output: Path, form: str
) -> None:
    """`delay` is the most frames by which a stretch's decoding runs ahead of its showing."""
    options = {"movflags": "+faststart+write_colr", "video_track_timescale": str(rate.num)}
    with (
        av.open(local(stretches[0])) as first,
        av.open(local(sound)) as heard,
        created(output, form, options) as file,
        closing(_end_to_end(stretches, rate, delay)) as pictures,
    ):
        picture, track = first.streams[0], heard.streams[0]
        both = _into(file, picture, pictures), _into(file, track, _packets(heard))
        for _, packet in merge(*both, key=itemgetter(0)):
            file.mux_one(packet)


def created(path: Path, form: str, options: dict[str, str]) -> OutputContainer:
    """An MP4 or a MOV whose length is exact to the sample. An `OSError` names it by its path."""
    exact = {"movie_timescale": str(SAMPLE_RATE)}
    return av.open(str(path.absolute()), "w", form, container_options=options | exact)


def _into(
    file: OutputContainer, like: Stream, packets: Iterator[av.Packet]
) -> Iterator[tuple[float, av.Packet]]:
    """Add a stream to the file, and give the packets as its own, each after the time it is due."""
    stream, tick_s = file.add_stream_from_template(like, opaque=True), float(like.time_base or 0)

    def moved(packet: av.Packet) -> tuple[float, av.Packet]:
        packet.stream = stream
        return (packet.dts or 0) * tick_s, packet

    return map(moved, packets)


def _end_to_end(stretches: Sequence[Path], rate: Rate, delay: int) -> Generator[av.Packet]:
    """A stretch's clock ticks `rate.den` times a frame, as the trailer's does."""
    done = 0
    for stretch in stretches:
        start = done * rate.den
        # With no decoder allowed, opening a file does not decode its first frames to describe it.
        with av.open(local(stretch), format="mov", options={"codec_whitelist": "none"}) as file:
            for packet in _packets(file):
                assert packet.pts is not None
                packet.pts, packet.dts = start + packet.pts, (done - delay) * rate.den
                packet.duration = rate.den
                done += 1
                yield packet


def _packets(file: InputContainer) -> Iterator[av.Packet]:
    return (packet for packet in file.demux() if packet.size)
