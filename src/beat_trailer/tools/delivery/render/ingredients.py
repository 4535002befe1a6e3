"""The sounds that a mix is made from. Each is read or made once, wherever it then lies."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cue, Cut, FilmSound
from beat_trailer.messages.media import Sound
from beat_trailer.messages.music import MusicPart
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.delivery.render.music import play_parts, remove_offset
from beat_trailer.tools.delivery.render.sources import Sources
from beat_trailer.tools.delivery.render.synthesis import cue_sound, ringing
from beat_trailer.tools.media import sound as reading
from beat_trailer.tools.media.isolation import read_isolated
from beat_trailer.tools.media.sound import Samples, read_sound, read_voice

VERSION = 1
RUMBLE_HZ = 80


@dataclass(frozen=True)
class Ingredients:
    """Each is stereo, at no set level, and the caller's own to change."""

    sources: Sources
    cache: Cache

    def music(self, cut: Cut) -> Samples:
        """The music edit, as long as the cut."""
        track, parts, shaped = self.sources.music, cut.music_parts, "shape" in cut.rules.sound
        edit = parts, cut.rate.sample(cut.frames), cut.title_sample

        def make() -> Samples:
            # Read from the start, because a seek in compressed sound may land milliseconds off.
            played = read_sound(track, 0, max(p.source_sample + p.samples for p in parts))
            if shaped:
                remove_offset(played)
            return play_parts(played, *edit)

        return self._kept(("music", edit, shaped), track, make)

    def line(self, line: FilmSound) -> Samples:
        return self._excerpt("line", self.sources.voice, line, _spoken)

    def effect(self, effect: FilmSound) -> Samples:
        return self._excerpt("effect", self.sources.film.sound, effect, read_sound)

    def featured(self, effect: FilmSound) -> Samples:
        """Without the film's score, and ringing on past its end."""
        return self._excerpt(
            "featured", self.sources.film.sound, effect, lambda *at: ringing(read_isolated(*at))
        )

    def cue(self, cue: Cue, parts: list[MusicPart]) -> Samples:
        """A hit or a swell."""
        track, swells = self.sources.music, cue.kind == "swell"
        key = (cue.kind, cue.samples, swells and (cue.at_sample, parts))
        return self._kept(key, track if swells else None, lambda: cue_sound(cue, parts, track))

    def _excerpt(
        self,
        kind: str,
        sound: Sound | None,
        use: FilmSound,
        read: Callable[[Sound, int, int], Samples],
    ) -> Samples:
        assert sound
        stretch = use.source_sample, use.samples
        return self._kept((kind, stretch), sound, lambda: read(sound, *stretch))

    def _kept(self, key: object, source: Sound | None, make: Callable[[], Samples]) -> Samples:
        key = (VERSION, reading.VERSION, key, source and (source, identity(source.path)))
        return self.cache.array("sound", key, make)


def _spoken(sound: Sound, first_sample: int, samples: int) -> Samples:
    """Below a voice there is only wind and the bass of the film's own score."""
    size = 1 << (samples + SAMPLE_RATE // 10).bit_length()
    ratio = (np.fft.rfftfreq(size, 1 / SAMPLE_RATE) / RUMBLE_HZ) ** 4
    spectrum = np.fft.rfft(read_voice(sound, first_sample, samples), size)
    voice = np.fft.irfft(spectrum * (ratio / (1 + ratio)).astype(np.float32))[:samples]
    return np.stack([voice, voice], 1, dtype=np.float32)
