"""The rendered file as the Critic's checks read it. No frame is decoded twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np
import xxhash
from av.container import InputContainer
from av.video.reformatter import Interpolation, VideoReformatter

from beat_trailer.tools.analysis.survey import tiny
from beat_trailer.tools.media.source import opened

SHRINKING = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


@dataclass
class _Group:
    """The frames from one keyframe to the next."""

    first: int
    stamp: int
    frames: int = 0
    digest: xxhash.xxh3_64 = field(default_factory=xxhash.xxh3_64)
    decoded: tiny.Tiny | None = None


class Rendered:
    """A video as BEAT writes them: a packet for each frame, in closed groups."""

    def __init__(self, file: InputContainer) -> None:
        self._file, self._picture = file, file.streams.video[0]
        self._picture.thread_type = "AUTO"
        self._shrinker = VideoReformatter()
        self._groups: list[_Group] = []
        self.aspect = self._picture.width / self._picture.height
        for number, packet in enumerate(each for each in file.demux(self._picture) if each.size):
            if packet.is_keyframe or not number:
                self._groups.append(_Group(number, packet.pts or 0))
            self._groups[-1].frames += 1
            self._groups[-1].digest.update(bytes(packet))

    def encoded(self, frames: range) -> object:
        """What stays the same while these frames do, wherever they lie. Nothing is decoded."""
        return [(frames.start - x.first, x.digest.hexdigest()) for x in self._holding(frames)]

    def frames(self, frames: range) -> tiny.Tiny:
        """Those of the frames that the file has."""
        parts = [
            self._decode(group)[max(frames.start - group.first, 0) : frames.stop - group.first]
            for group in self._holding(frames)
        ]
        return np.concatenate([np.zeros((0, tiny.HEIGHT, tiny.WIDTH, 3), np.uint8), *parts])

    def _holding(self, frames: range) -> list[_Group]:
        return [x for x in self._groups if frames.start - x.frames < x.first < frames.stop]

    def _decode(self, group: _Group) -> tiny.Tiny:
        if group.decoded is None:
            self._file.seek(group.stamp, stream=self._picture)
            packets = chain(islice(self._file.demux(self._picture), group.frames), [None])
            small = (
                self._shrinker.reformat(
                    frame, tiny.WIDTH, tiny.HEIGHT, "rgb24", interpolation=SHRINKING, threads=1
                )
                for packet in packets
                for frame in self._picture.decode(packet)
            )
            group.decoded = np.array([frame.to_ndarray() for frame in small], np.uint8)
        return group.decoded


@contextmanager
def reading(video: Path) -> Iterator[Rendered]:
    with opened(video) as file:
        yield Rendered(file)
