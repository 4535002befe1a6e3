"""A stretch of the film as a small video that any browser plays."""

from pathlib import Path

import ffmpeg

from beat_trailer.messages.media import Box, Film, Sound
from beat_trailer.messages.render import RenderOptions
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.delivery.render.canvas import frame_size
from beat_trailer.tools.delivery.render.master import PCM, write_sound
from beat_trailer.tools.delivery.render.picture import DRAFT
from beat_trailer.tools.media.picture import film_frames, to_display
from beat_trailer.tools.media.process import local, run
from beat_trailer.tools.media.sound import read_sound

VERSION = 1
KEYFRAME_EVERY = 6
"""So that a browser shows any frame at once, as a slip needs."""


def preview(film: Film, picture: Box, frames: range, sound: Sound | None, cache: Cache) -> Path:
    """An MP4 of these frames inside the black bars, with the same time of `sound`."""

    def build(folder: Path) -> None:
        size = frame_size(film, picture, RenderOptions(draft=True))
        streams = [to_display(film_frames(film, frames.start, len(frames)), film, *size, picture)]
        heard = folder / "sound.wav"
        if sound:
            first, end = film.rate.sample(frames.start), film.rate.sample(frames.stop)
            write_sound(read_sound(sound, first, end - first), heard, PCM)
            streams.append(ffmpeg.input(local(heard)).audio)
        options = {"g": KEYFRAME_EVERY, "r": str(film.rate), "movflags": "+faststart", **DRAFT}
        run(ffmpeg.output(*streams, local(folder / "preview.mp4"), map_chapters=-1, **options))
        heard.unlink(missing_ok=True)

    key = (VERSION, film, identity(film.path), picture, frames, sound and identity(sound.path))
    return cache.entry("preview", key, build) / "preview.mp4"
