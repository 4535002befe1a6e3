"""The files that a timeline links to: the user's own, and those that are put beside it."""

import math
import shutil
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import ffmpeg

from beat_trailer.messages.base import SAMPLE_RATE, Rate
from beat_trailer.messages.media import Sound
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import content_hash, identity, replacing
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.export.headers import Header, SoundTrack, read_header
from beat_trailer.tools.media.process import local, run
from beat_trailer.tools.media.sound import read_sound, read_voice

VERSION = 1
HANDLE_S = 5
"""How far an editor can extend an excerpt at each end."""


@dataclass(frozen=True)
class Medium:
    """A linked file. Times are exact seconds."""

    path: Path
    length_s: Fraction
    header: Header
    size: Size | None = None
    still: bool = False

    @property
    def channels(self) -> int:
        return sum(track.channels for track in self.header.sound_tracks)

    def start_frame(self, rate: Rate) -> int:
        """The frame of timecode in which it starts. A stamp in samples may fall just short."""
        return math.floor((self.header.start_s + Fraction(1, SAMPLE_RATE)) * rate.fraction)


@dataclass(frozen=True)
class Linker:
    """Gives each picture and sound a file that an editing program plays as the render does."""

    folder: Path
    cache: Cache
    rate: Rate
    film: Medium
    most_channels: int
    portable: bool = False
    """Whether no sound may be linked where it lies, because the folder will travel."""

    def card(self, image: Path, role: str, size: Size, frames: int) -> Medium:
        length_s = frames / self.rate.fraction
        return Medium(self._copy(image, role), length_s, Header(sound_tracks=()), size, still=True)

    def wav(self, cached: Path, role: str, samples: int, channels: int, stamp: int = 0) -> Medium:
        tracks = (SoundTrack(channels=channels, sample_rate=SAMPLE_RATE),)
        header = Header(sound_tracks=tracks, start_s=Fraction(stamp, SAMPLE_RATE))
        return Medium(self._copy(cached, role), Fraction(samples, SAMPLE_RATE), header)

    def sound(self, sound: Sound, role: str, first: int, samples: int) -> tuple[Medium, int]:
        """The file that holds these samples of `sound`, and the first one's number in it.

        That is the original if it is played whole. OTIO and EDL cannot name one track or channel
        of several, and programs differ on how the XML formats do, so that becomes an excerpt,
        as does sound whose polarity or clock the render mends.
        """
        path = Path(sound.path)
        header = read_header(path, self.cache)
        centre_only = role == "dialogue" and sound.centre is not None
        whole = len(header.sound_tracks) == 1 and sound.channels <= self.most_channels
        if self.portable or centre_only or not whole or sound.inverted or sound.pieces:
            return self._excerpt(sound, header.start_s, role, first, samples)
        if path == self.film.path:
            return self.film, first
        length = round(sound.duration_s * SAMPLE_RATE) or first + samples
        return Medium(path, Fraction(length, SAMPLE_RATE), header), first

    def _excerpt(
        self, sound: Sound, start_s: Fraction, role: str, first: int, samples: int
    ) -> tuple[Medium, int]:
        """A Broadcast WAV that starts on a frame and carries the original's timecode."""
        begin = self.rate.sample(max(self.rate.frame(first / SAMPLE_RATE - HANDLE_S), 0))
        length = first - begin + samples + HANDLE_S * SAMPLE_RATE
        stamp, channels = round(start_s * SAMPLE_RATE) + begin, 1 if role == "dialogue" else 2
        name = "excerpt.wav"
        folder = self.cache.entry(
            "excerpt",
            (VERSION, sound, identity(sound.path), role, begin, length, stamp),
            lambda folder: _write_excerpt(sound, role, begin, length, stamp, folder / name),
        )
        return self.wav(folder / name, role, length, channels, stamp), first - begin

    def _copy(self, cached: Path, role: str) -> Path:
        """Named by content, so that an earlier timeline keeps its media. The name does not end in
        a digit, which editing programs would take for a frame of an image sequence."""
        path = self.folder / f"{content_hash(cached)[:8]}-{role}{cached.suffix}"
        self.folder.mkdir(exist_ok=True)
        # One that is there already is the same, or has been retouched by the user.
        if not path.exists():
            with replacing(path) as temporary:
                shutil.copyfile(cached, temporary)
        return path


def stamped(sample: int) -> dict[str, object]:
    """FFmpeg's options for a Broadcast WAV whose timecode starts at this sample."""
    return {"write_bext": 1, "metadata": f"time_reference={sample}"}


def _write_excerpt(
    sound: Sound, role: str, first: int, samples: int, stamp: int, path: Path
) -> None:
    """Each role is read as the render reads it."""
    if role == "dialogue":
        heard = read_voice(sound, first, samples)
    elif role == "music":
        heard = read_sound(sound, 0, first + samples)[first:]
    else:
        heard = read_sound(sound, first, samples)
    heard.tofile(raw := path.with_suffix(".f32"))
    source = ffmpeg.input(local(raw), format="f32le", ar=SAMPLE_RATE, ac=heard.ndim)
    run(source.output(local(path), acodec="pcm_f32le", **stamped(stamp)))
    raw.unlink()
