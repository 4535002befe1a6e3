"""What an editing program reads from a linked file, and compares with what a timeline says."""

from fractions import Fraction
from pathlib import Path

from beat_trailer.messages.base import Message
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.export.timecode import frame_of
from beat_trailer.tools.media.probe import probe_picture, probed
from beat_trailer.tools.media.source import opened

TMCD_BYTES = 4
"""A sample of a QuickTime timecode track is one frame number. Camera metadata is far larger."""


class SoundTrack(Message):
    channels: int
    sample_rate: int


class Header(Message):
    sound_tracks: tuple[SoundTrack, ...]
    start_s: Fraction = Fraction(0)
    """The start timecode: that of the picture, or a Broadcast WAV's `time_reference`."""
    final_cut_reads_start: bool = True
    """False for a timecode that is only a tag, as in Matroska or Sony's `rtmd` track."""


def read_header(path: Path, cache: Cache | None = None) -> Header:
    return probed(path, Header, lambda: _read(path), cache)


def _read(path: Path) -> Header:
    with opened(path) as container:
        streams, format_name = container.streams, container.format.name
        tracks = tuple(
            SoundTrack(channels=track.channels, sample_rate=track.sample_rate)
            if track.codec_context
            else SoundTrack(channels=0, sample_rate=0)
            for track in streams.audio
        )
        # FFmpeg copies this tag into an MP3 or a FLAC too, where no editing program looks.
        stamp = container.metadata.get("time_reference", "") if format_name == "wav" else ""
        if stamp.isdecimal():
            return Header(sound_tracks=tracks, start_s=Fraction(int(stamp), tracks[0].sample_rate))
        tags = (name for each in (container, *streams) for name in each.metadata)
        if not streams.video or "timecode" not in map(str.lower, tags):
            return Header(sound_tracks=tracks)
        has_tmcd = any(
            "timecode" in track.metadata and track.index_entries[0].size == TMCD_BYTES
            for track in streams.data
            if len(track.index_entries)
        )
    film = probe_picture(path)
    return Header(
        sound_tracks=tracks,
        start_s=frame_of(film.timecode or "00:00:00:00", film.rate) / film.rate.fraction,
        final_cut_reads_start=has_tmcd or format_name == "mxf",
    )
