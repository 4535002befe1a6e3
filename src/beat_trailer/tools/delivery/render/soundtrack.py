"""A cut's finished sound, made once."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import xxhash

from beat_trailer.messages.cut import Cue, Cut
from beat_trailer.messages.music import MusicPart
from beat_trailer.messages.render import Loudness, LoudnessPreset
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.delivery.render.ingredients import Ingredients
from beat_trailer.tools.delivery.render.master import PCM, encode_mix, mastered, write_sound
from beat_trailer.tools.delivery.render.mix import Levelling, mix_stems
from beat_trailer.tools.delivery.render.sources import Sources, open_sources

VERSION = 8
LEVELS = "levels.json"
UNHEARD = {"id", "locked", "reason", "text", "on"}
"""The fields of a line, an effect or a cue that make no difference to the sound."""


def encoded_mix(
    cut: Cut, sources: Sources, preset: LoudnessPreset, cache: Cache, lossless: bool = False
) -> tuple[Path, Loudness]:
    """The finished sound, and what it measures once decoded."""
    name = "mix.wav" if lossless else "mix.m4a"

    def build(folder: Path) -> None:
        heard, levelling = encode_mix(cut, sources, preset, folder / name, cache)
        (folder / LEVELS).write_text(json.dumps(asdict(levelling)))
        (folder / "loudness.json").write_text(heard.model_dump_json())

    folder = cache.entry("mix", (name, _all_that_is_heard(cut, sources, preset)), build)
    return folder / name, Loudness.model_validate_json((folder / "loudness.json").read_text())


def mixed_levels(cut: Cut, preset: LoudnessPreset, cache: Cache) -> Levelling:
    """The mix's levels, which a render has already left in the cache."""
    folder = encoded_mix(cut, open_sources(cut, cache), preset, cache)[0].parent
    return Levelling(**json.loads((folder / LEVELS).read_text()))


def ducked_music(cut: Cut, preset: LoudnessPreset, cache: Cache) -> Path:
    """The music as it is in the mix, as a WAV."""
    sources, name = open_sources(cut, cache), "music.wav"

    def build(folder: Path) -> None:
        write_sound(mastered(mix_stems(cut, sources, cache), preset).music, folder / name, PCM)

    return cache.entry("mix", (name, _all_that_is_heard(cut, sources, preset)), build) / name


def cue_file(cue: Cue, parts: list[MusicPart], sources: Sources, cache: Cache) -> Path:
    """A hit or a swell as a WAV, before the mix sets its level."""
    sound = np.ascontiguousarray(Ingredients(sources, cache).cue(cue, parts))
    key = (VERSION, xxhash.xxh3_128_hexdigest(sound.data))
    folder = cache.entry("cue", key, lambda folder: write_sound(sound, folder / "cue.wav", PCM))
    return folder / "cue.wav"


def _all_that_is_heard(cut: Cut, sources: Sources, preset: LoudnessPreset) -> object:
    film_sound = sources.film.sound if cut.effects else None
    files = [sources.music, sources.voice if cut.lines else None, film_sound]
    return (
        VERSION,
        preset,
        [sound and (sound, identity(sound.path)) for sound in files],
        (cut.rate, cut.frames, cut.title_sample, cut.music_parts, cut.levels),
        "shape" in cut.rules.sound,
        [each.model_dump(exclude=UNHEARD) for each in (*cut.lines, *cut.effects, *cut.cues)],
    )
