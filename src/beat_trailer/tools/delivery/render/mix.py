"""Balancing music, lines and effects against one another."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cue, Cut, Heard
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.render.cues import apply_cues, rise_curve
from beat_trailer.tools.delivery.render.ingredients import Ingredients
from beat_trailer.tools.delivery.render.limiter import held_under, limited_gain
from beat_trailer.tools.delivery.render.meter import (
    STEP,
    Curve,
    apply_gain,
    decibels,
    integrated,
    loudest,
    lufs,
    peak_curve,
    power_curve,
    step_count,
)
from beat_trailer.tools.delivery.render.music import fade
from beat_trailer.tools.delivery.render.sources import Sources
from beat_trailer.tools.media.sound import Samples

LINE_OVER_MUSIC_LU = 9.0
LINE_LEVELS_LU = (-4.0, -1.0)
"""Lines stay in this range about the whole music's loudness, however quiet their own passage."""
EFFECT_UNDER_MUSIC_LU = 4.0
QUIETEST_EFFECT_LU = -16.0
"""About the whole music's loudness, so that an effect in a hush is still heard."""
SHAPED_LINE_LEVELS_LU = {-12.0: -7.5, 0.0: -2.0}
"""Where the music is shaped, a line's level follows that of its passage, so that a low start stays
low. Both are about the whole music's loudness."""
ACCENT_LEVELS_LU = {"effect": (1.0, -7.0), "hit": (-4.0, -6.0), "swell": (-4.0, -9.0)}
"""For each at its loudest: its level about the music that it meets, and the least that it has about
the whole music's loudness."""
ACCENT_UNDER_LINE_DB = -15.0
ACCENT_RECOVER_MS = 40
ACCENT_CREST_DB = 11.0
MAX_LINE_GAIN_DB, MAX_EFFECT_GAIN_DB = 40.0, 24.0
LEAST_CREST_DB = 9.0
"""How near to its loudness a raised line's or effect's peaks may be brought."""
DUCK_MS, RECOVER_MS = 250, 450
HOLD_MS = 1000
"""The music stays down through a pause shorter than this, in which it would only pump."""
LINE_FADES = (round(0.02 * SAMPLE_RATE), round(0.06 * SAMPLE_RATE))

Kind = TypeVar("Kind", bound=Heard)


class Layer(NamedTuple):
    """A line or an effect as stereo sound, with what the user adds to its automatic level."""

    at_sample: int
    sound: Samples
    gain_db: float = 0.0
    """Against the music."""
    duck_db: float = 0.0
    """Added to the music under a line."""
    name: str = ""
    """What `Levelling` knows it by."""

    @property
    def steps(self) -> slice:
        return slice(self.at_sample // STEP, step_count(self.at_sample + len(self.sound)))


@dataclass
class Levelling:
    """What a mix does to its sounds by itself, in decibels, so that a timeline can do the same."""

    sounds_db: dict[str, float] = field(default_factory=dict)
    """By `sound_name`."""
    ducks: list[tuple[int, float]] = field(default_factory=list)
    """Samples, and the music's level at each, the user's `duck_db` included."""
    master_db: float = 0.0
    """Added to all, wherever the limiter is not at work."""

    def of(self, sound: Heard) -> float:
        """A line's, an effect's or a cue's level, with its own gain."""
        return self.sounds_db.get(sound_name(sound), 0.0) + sound.gain_db


def sound_name(sound: Heard) -> str:
    source = sound.kind if isinstance(sound, Cue) else getattr(sound, "source_sample", "")
    return f"{type(sound).__name__} {source} at {sound.at_sample}"


class Accent(NamedTuple):
    """A featured effect, a hit or a swell, with its fades made."""

    kind: str
    layer: Layer
    unfiltered: Samples | None = None
    """The effect as a timeline plays it."""


class Stems(NamedTuple):
    music: Samples
    dialogue: Samples
    effects: Samples

    @property
    def mix(self) -> Samples:
        mix = self.music + self.dialogue
        mix += self.effects
        return mix


def mix_stems(cut: Cut, sources: Sources, cache: Cache, log: Levelling | None = None) -> Stems:
    """The stems before mastering: the automatic balance, and then the cut's levels and cues.

    Mastering sets the level of the whole, so the music's own is taken off the other two instead.
    The automatic levels are written in `log`.
    """
    samples, levels, sounds = cut.rate.sample(cut.frames), cut.levels, Ingredients(sources, cache)
    music = apply_gain(sounds.music(cut), rise_curve(cut))
    lines, effects, accents = [], [], []
    for line in _audible(cut.lines, samples):
        gain_db = line.gain_db + levels.dialogue_db - levels.music_db
        duck_db = line.duck_db + levels.duck_db
        lines.append(Layer(line.at_sample, sounds.line(line), gain_db, duck_db, sound_name(line)))
    for effect in _audible(cut.effects, samples):
        gain_db = effect.gain_db + levels.effects_db - levels.music_db
        plain = Layer(effect.at_sample, sounds.effect(effect), gain_db, name=sound_name(effect))
        if effect.featured:
            sound = sounds.featured(effect)[: samples - effect.at_sample]
            accents.append(Accent("effect", plain._replace(sound=sound), plain.sound))
        else:
            effects.append(plain)
    for cue in _audible([cue for cue in cut.cues if cue.is_sound], samples):
        sound = sounds.cue(cue, cut.music_parts)
        gain_db = cue.gain_db + levels.effects_db - levels.music_db
        accents.append(Accent(cue.kind, Layer(cue.at_sample, sound, gain_db, name=sound_name(cue))))
    stems = balance(music, lines, effects, accents, "shape" in cut.rules.sound, log)
    apply_cues(stems.music, cut)
    return stems


def lines_over_music(cut: Cut, stems: Stems) -> list[float]:
    heard = (
        slice(line.at_sample, line.at_sample + line.samples)
        for line in _audible(cut.lines, len(stems.music))
    )
    return [
        integrated(power_curve(stems.dialogue[at])) - lufs(power_curve(stems.music[at]))
        for at in heard
    ]


def effects_over_music(cut: Cut, stems: Stems) -> list[float]:
    heard = (
        slice(effect.at_sample, effect.at_sample + effect.samples)
        for effect in _audible(cut.effects, len(stems.music))
    )
    return [
        loudest(power_curve(stems.effects[at])) - lufs(power_curve(stems.music[at])) for at in heard
    ]


def balance(
    music: Samples,
    lines: list[Layer],
    effects: list[Layer],
    accents: Sequence[Accent] = (),
    shaped: bool = False,
    log: Levelling | None = None,
) -> Stems:
    """Level each line and duck the music under it, tuck the effects under the music, and set the
    accents against it.

    No automatic level depends on a layer's own gains, so each is heard as exactly that change.
    """
    log, power = log or Levelling(), power_curve(music)
    whole = max(integrated(power), -45)
    lines = sorted(lines, key=lambda line: line.at_sample)
    dialogue, ducks = np.zeros(music.shape, np.float32), []
    for line in lines:
        behind, own = lufs(power[line.steps]), integrated(power_curve(line.sound))
        quietest, most = (whole + offset for offset in LINE_LEVELS_LU)
        if shaped:
            quietest = most = shaped_line_level(behind, whole)
        gain_db = min(np.clip(behind + LINE_OVER_MUSIC_LU, quietest, most) - own, MAX_LINE_GAIN_DB)
        _add(dialogue, line, gain_db, LINE_FADES)
        log.sounds_db[line.name] = float(gain_db)
        level = max(own + gain_db, quietest)
        ducks.append((line.steps, min(level - LINE_OVER_MUSIC_LU - behind, 0.0)))
    duck_db = _duck_curve(ducks, len(power))

    added, ducked = np.zeros(music.shape, np.float32), power * 10 ** (duck_db / 10)
    for accent in accents:
        log.sounds_db[accent.layer.name] = _add_accent(added, accent, power, whole)
    under_lines = [(line.steps, ACCENT_UNDER_LINE_DB) for line in lines]
    apply_gain(added, _duck_curve(under_lines, len(power), ACCENT_RECOVER_MS))
    for effect in effects:
        level = max(lufs(ducked[effect.steps]) - EFFECT_UNDER_MUSIC_LU, whole + QUIETEST_EFFECT_LU)
        gain_db = min(level - integrated(power_curve(effect.sound)), MAX_EFFECT_GAIN_DB)
        _add(added, effect, gain_db, (LINE_FADES[0] // 4, len(effect.sound) // 3))
        log.sounds_db[effect.name] = float(gain_db)
    duck_db += _duck_curve([(line.steps, line.duck_db) for line in lines], len(power))
    knots = sorted({min(max(at, 0), len(power) - 1) for at, _ in _duck_knots(ducks)})
    log.ducks = [(at * STEP, float(duck_db[at])) for at in knots]
    return Stems(apply_gain(music.copy(), duck_db), dialogue, added)


def shaped_line_level(behind: float, whole: float) -> float:
    """A line's loudness, from that of the music in its passage and of the whole music."""
    passages, levels = zip(*SHAPED_LINE_LEVELS_LU.items(), strict=True)
    return whole + float(np.interp(behind - whole, passages, levels))


def _add_accent(stem: Samples, accent: Accent, music: Curve, whole: float) -> float:
    """Its peaks are held down, since mastering would otherwise dent the music for them.

    Returns the gain that makes its untreated sound as loud.
    """
    layer, (about_music, least) = accent.layer, ACCENT_LEVELS_LU[accent.kind]
    level = max(lufs(music[layer.steps]) + about_music, whole + least)
    own = loudest(power_curve(layer.sound))
    held = held_under(peak_curve(layer.sound), own + ACCENT_CREST_DB)
    sound = apply_gain(layer.sound.copy(), held)
    treated = loudest(power_curve(sound))
    gain_db = min(level - treated, MAX_LINE_GAIN_DB)
    _add(stem, layer._replace(sound=sound), gain_db, (0, 0))
    plain = own if accent.unfiltered is None else loudest(power_curve(accent.unfiltered))
    return float(gain_db + treated - plain)


def _duck_curve(
    ducks: list[tuple[slice, float]], count: int, recover_ms: int = RECOVER_MS
) -> Curve:
    """Eased from one knot to the next: down before each line, and up after it if there is time."""
    if not ducks:
        return np.zeros(count)
    times, depths = np.array(_duck_knots(ducks, recover_ms)).T
    numbers = np.arange(len(times))
    part, whole = np.modf(np.interp(np.arange(count), np.maximum.accumulate(times), numbers))
    return np.asarray(np.interp(whole + np.sin(part * np.pi / 2) ** 2, numbers, depths))


def _duck_knots(
    ducks: list[tuple[slice, float]], recover_ms: int = RECOVER_MS
) -> list[tuple[int, float]]:
    knots: list[tuple[int, float]] = []
    for steps, depth_db in ducks:
        if knots and steps.start - (knots[-1][0] - recover_ms) < HOLD_MS:
            knots.pop()
        else:
            knots.append((steps.start - DUCK_MS, 0.0))
        knots += [(steps.start, depth_db), (steps.stop, depth_db), (steps.stop + recover_ms, 0.0)]
    return knots


def _add(stem: Samples, layer: Layer, automatic_db: float, fades: tuple[int, int]) -> None:
    levelled = layer.sound * np.float32(10 ** (automatic_db / 20))
    fade(levelled, *fades)
    stem[layer.at_sample :][: len(levelled)] += _raised(levelled, layer.gain_db)


def _raised(sound: Samples, gain_db: float) -> Samples:
    """That much louder. Its peaks rise as little as they may, since mastering would otherwise
    limit the whole mix for them, and so take back much of the change."""
    if gain_db > 0:
        power, peaks = power_curve(sound), peak_curve(sound)
        loudness = integrated(power)
        ceiling_db = max(decibels(peaks.max()) - gain_db, loudness + LEAST_CREST_DB)
        sound = apply_gain(sound.copy(), limited_gain(power, peaks, loudness, ceiling_db))
    return sound * np.float32(10 ** (gain_db / 20))


def _audible(sounds: Sequence[Kind], samples: int) -> list[Kind]:
    return [
        sound.model_copy(update={"samples": min(sound.samples, samples - sound.at_sample)})
        for sound in sounds
        if sound.at_sample < samples
    ]
