"""A cut's finished sound, made once."""

import json
from dataclasses import asdict
from pathlib import Path

from beat_trailer.messages.cut import Cue, Cut
from beat_trailer.messages.media import Sound
from beat_trailer.messages.music import MusicPart
from beat_trailer.messages.render import Loudness, LoudnessPreset
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.delivery.render.master import PCM, encode_mix, write_sound
from beat_trailer.tools.delivery.render.mix import Levelling
from beat_trailer.tools.delivery.render.sources import Sources, open_sources
from beat_trailer.tools.delivery.render.synthesis import cue_sound

VERSION = 7
MUSIC, LEVELS = "music.wav", "levels.json"
UNHEARD = {"id", "locked", "reason", "text", "on"}
"""The fields of a line, an effect or a cue that make no difference to the sound."""


def encoded_mix(
    cut: Cut, sources: Sources, preset: LoudnessPreset, cache: Cache, lossless: bool = False
) -> tuple[Path, Loudness]:
    """The finished sound, and what it measures once decoded."""
    name = "mix.wav" if lossless else "mix.m4a"

    def build(folder: Path) -> None:
        heard, levelling = encode_mix(cut, sources, preset, folder / name, folder / MUSIC)
        (folder / LEVELS).write_text(json.dumps(asdict(levelling)))
        (folder / "loudness.json").write_text(heard.model_dump_json())

    film_sound = sources.film.sound if cut.effects else None
    files = [sources.music, sources.voice if cut.lines else None, film_sound]
    key = (
        VERSION,
        name,
        preset,
        [sound and (sound, identity(sound.path)) for sound in files],
        (cut.rate, cut.frames, cut.title_sample, cut.music_parts, cut.levels),
        "shape" in cut.rules.sound,
        [each.model_dump(exclude=UNHEARD) for each in (*cut.lines, *cut.effects, *cut.cues)],
    )
    folder = cache.entry("mix", key, build)
    return folder / name, Loudness.model_validate_json((folder / "loudness.json").read_text())


def cue_file(cue: Cue, parts: list[MusicPart], track: Sound, cache: Cache) -> Path:
    """A hit or a swell as a WAV, before the mix sets its level."""
    made_from = (cue.at_sample, parts, track, identity(track.path)) if cue.kind == "swell" else None
    folder = cache.entry(
        "cue",
        (VERSION, cue.kind, cue.samples, made_from),
        lambda folder: write_sound(cue_sound(cue, parts, track), folder / "cue.wav", PCM),
    )
    return folder / "cue.wav"


def as_mixed(cut: Cut, preset: LoudnessPreset, cache: Cache) -> tuple[Levelling, Path]:
    """The mix's levels and its ducked music, which a render has already left in the cache."""
    folder = encoded_mix(cut, open_sources(cut, cache), preset, cache)[0].parent
    return Levelling(**json.loads((folder / LEVELS).read_text())), folder / MUSIC
