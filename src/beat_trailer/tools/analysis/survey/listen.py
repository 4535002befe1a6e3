"""A film's sound level, where it has speech, and how high that is."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from beat_trailer.messages.base import Rate, Span
from beat_trailer.messages.media import Sound
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.survey import pitch
from beat_trailer.tools.media.sound import VERSION as READING_VERSION
from beat_trailer.tools.media.sound import stream_mix_and_voice
from beat_trailer.tools.models.silero import RATE, STEP, Silero

VERSION = 3
HOP = 64
"""Samples in one measure of power: 4 ms, a small part of any frame."""
BLOCK = STEP * 8192
"""Samples held at a time: some minutes, and a whole number of Silero's steps."""
SILENCE_DB = -100.0
EARLY_S, SILENT_TAIL_S = 2.0, 20.0
"""How long before the picture a track may end, or fall silent, and be taken as whole."""

_SPANS = TypeAdapter(list[Span])


class Heard(NamedTuple):
    power: NDArray[np.float32]
    """The mean of each `HOP`."""
    speech: list[Span]
    pitches_hz: NDArray[np.float32]
    """Of each span of speech, or 0 where it has none."""


def sound_key(sound: Sound | None, digest: str) -> str:
    """Names what is heard in this track of the file with this digest."""
    return f"{VERSION} {digest} {sound and sound.model_dump_json(exclude={'path'})}"


def heard(sound: Sound | None, cache: Cache) -> Heard:
    if sound is None:
        return Heard(np.zeros(0, np.float32), [], np.zeros(0, np.float32))

    def build(folder: Path) -> None:
        power, speech, pitches_hz = _listen(sound)
        np.savez(folder / "arrays.npz", power=power, pitches_hz=pitches_hz)
        (folder / "speech.json").write_bytes(_SPANS.dump_json(speech))

    key = (READING_VERSION, sound_key(sound, cache.digest(sound.path)))
    folder = cache.entry("speech", key, build)
    speech = _SPANS.validate_json((folder / "speech.json").read_bytes())
    with np.load(folder / "arrays.npz") as arrays:
        return Heard(arrays["power"], speech, arrays["pitches_hz"])


def _listen(sound: Sound) -> Heard:
    powers, chances, samples = [np.zeros(0, np.float32)], [np.zeros(0, np.float32)], 0
    # At 58 MB an hour, keeping the voice for its pitches is cheaper than a second decode.
    kept = bytearray()
    with stage("Listening for speech") as report:
        silero = Silero()
        for mix, voice in stream_mix_and_voice(sound, RATE, BLOCK):
            hops = np.pad(mix, (0, -len(mix) % HOP)).reshape(-1, HOP)
            powers.append(np.square(hops).mean(axis=1))
            chances.append(silero.chances(voice))
            kept += (voice[:-1:2] + voice[1::2]).astype(np.float16).tobytes()
            samples += len(voice)
            report(samples / RATE / max(sound.duration_s, 1))
        speech = silero.speech(np.concatenate(chances), samples)
        halved = np.frombuffer(kept, np.float16)
        said = (halved[int(x.start_s * pitch.RATE) : int(x.end_s * pitch.RATE)] for x in speech)
        pitches_hz = np.fromiter(map(pitch.pitch_hz, said), np.float32)
    return Heard(np.concatenate(powers), speech, pitches_hz)


def sound_end_s(power: NDArray[np.float32], picture_s: float) -> float | None:
    """Where the sound breaks off while the picture goes on, if it does.

    Either its track ends, or digital silence follows it with no decay.
    """
    hops_a_second = RATE // HOP
    audible = np.flatnonzero(power > 10 ** (SILENCE_DB / 10))
    if not len(audible):
        return None
    if len(power) / hops_a_second < picture_s - EARLY_S:
        return len(power) / hops_a_second
    last_second = power[: audible[-1] + 1][-hops_a_second:]
    # A codec spreads the break over some hundredths of a second.
    loud = np.flatnonzero(last_second > last_second.max() / 100)
    abrupt = len(last_second) - loud[-1] < hops_a_second / 16
    end_s = float(audible[-1] + 1) / hops_a_second
    return end_s if abrupt and end_s < picture_s - SILENT_TAIL_S else None


def loudness_by_frame(power: NDArray[np.float32], rate: Rate, frames: int) -> NDArray[np.float32]:
    """The level during each frame, in dB below full scale."""
    edges = np.arange(frames + 1) * (RATE / HOP / rate.fps)
    energy = np.concatenate([[0], np.cumsum(power, dtype=np.float64)])
    mean = np.diff(np.interp(edges, np.arange(len(energy)), energy)) / np.diff(edges)
    return (10 * np.log10(np.maximum(mean, 10 ** (SILENCE_DB / 10)))).astype(np.float32)
