"""Sound as arrays, on the same clock as the picture."""

from collections.abc import Iterator

import ffmpeg
import numpy as np
from numpy.typing import NDArray

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.media import Sound
from beat_trailer.tools.media.probe import LONGEST_S
from beat_trailer.tools.media.process import Stream, run, running
from beat_trailer.tools.media.source import source

Samples = NDArray[np.float32]

PREROLL_S = 1
"""Decoders and resamplers need some sound before a stretch to settle."""
COUNTED_S = 900
"""How far into a stream with loose timestamps it is cheap enough to count samples, not seek."""
SLACK_S = 0.04
"""Timestamps may stray this far from the count of samples before silence is added or sound cut."""
MOST_CHANNELS = 8


def read_sound(
    sound: Sound,
    first_sample: int = 0,
    samples: int | None = None,
    *,
    rate: int = SAMPLE_RATE,
    channels: int = 2,
) -> Samples:
    """An array of samples by channels. A stretch past either end of the sound is silence."""
    return _read(_stretch(sound, first_sample, samples, rate), samples, channels)


def read_voice(
    sound: Sound, first_sample: int = 0, samples: int | None = None, *, rate: int = SAMPLE_RATE
) -> Samples:
    """Where a film keeps its speech, as one channel: the centre if it has one, else the mix."""
    return _read(_stretch(sound, first_sample, samples, rate, sound.centre), samples, 1)[:, 0]


def stream_mix_and_voice(sound: Sound, rate: int, block: int) -> Iterator[tuple[Samples, Samples]]:
    """All of the sound as one channel, beside what `read_voice` gives, a block at a time."""
    stream, channels = _aligned(sound, 0, LONGEST_S), 1
    if sound.centre is not None:
        both, channels = stream.asplit(), 2
        mix = _pick(both[0], sound, None).filter("aresample", out_chlayout="mono")
        stream = ffmpeg.filter([mix, _pick(both[1], sound, sound.centre)], "join", inputs=2)
    else:
        stream = _pick(stream, sound, None)
    with running(_output(stream.filter("aresample", rate), channels)) as output:
        while raw := output.read(block * channels * 4):
            array = np.frombuffer(raw, np.float32).reshape(-1, channels)
            yield array[:, 0], array[:, -1]


def _stretch(
    sound: Sound, first_sample: int, samples: int | None, rate: int, channel: int | None = None
) -> Stream:
    # From a whole second, the resampler is in the same phase as it is in a read from the start.
    from_s = first_sample // rate - PREROLL_S if first_sample else 0
    to_s = LONGEST_S if samples is None else (first_sample + samples) / rate + PREROLL_S
    skip = first_sample - from_s * rate
    end = {} if samples is None else {"end_sample": skip + samples}
    return (
        _pick(_aligned(sound, from_s, to_s), sound, channel)
        .filter("aresample", rate)
        .filter("atrim", start_sample=skip, **end)
        .filter("asetpts", "N/SR/TB")
    )


def _aligned(sound: Sound, from_s: int, to_s: float) -> Stream:
    """Unbroken samples whose first is at `from_s`, at the file's own rate.

    A read from the start counts samples, but a seek has only timestamps to go by, and muxers
    leave those up to half a packet out. So they are put back on the grid of packets.
    """
    seeks = from_s > (COUNTED_S if sound.loose_timestamps else PREROLL_S)
    zero_s = from_s if seeks else min(from_s, 0)
    stream = source(sound.path, sound.start_s + from_s - PREROLL_S if seeks else None)
    stamp = "PTS"
    if sound.packet_grid_s:
        origin, step = (f"round({seconds:.9f}/TB)" for seconds in sound.packet_grid_s)
        stamp = f"if(lt(PTS,{origin}-{step}/2),PTS,{origin}+{step}*round((PTS-{origin})/{step}))"
        stamp = f"if(lt(NB_SAMPLES,{step}),PTS,{stamp})"
    return (
        stream[str(sound.stream)]
        .filter("asetpts", f"{stamp}-round({sound.start_s:.9f}/TB)-round({zero_s}/TB)")
        .filter("atrim", end=f"{max(to_s - zero_s, 1):.3f}")
        .filter("aresample", first_pts=0, min_comp=1e-6, min_hard_comp=SLACK_S)
        .filter("atrim", start=from_s - zero_s)
    )


def _pick(stream: Stream, sound: Sound, channel: int | None) -> Stream:
    if channel is not None:
        return stream.filter("pan", args=f"mono|c0=c{channel}")
    if sound.channels > MOST_CHANNELS:
        # A broadcast master's many channels have no layout, and its first pair is the mix.
        return stream.filter("pan", args="stereo|c0=c0|c1=c1")
    return stream


def _output(stream: Stream, channels: int) -> Stream:
    return stream.output("pipe:", format="f32le", ac=channels)


def _read(stream: Stream, samples: int | None, channels: int) -> Samples:
    if samples is None:
        raw = run(_output(stream, channels))
        return np.frombuffer(raw, np.float32).reshape(-1, channels).copy()
    array = np.zeros((samples, channels), np.float32)
    if samples:
        with running(_output(stream, channels)) as output:
            output.readinto(array.data)  # type: ignore[attr-defined]
            output.read()
    return array
