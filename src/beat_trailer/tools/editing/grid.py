"""The music edit as steps of whole frames, grouped into acts, and the pace wanted on each."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Act, ActName, Cut
from beat_trailer.messages.music import Beat, MusicEdit, Step
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.presets import Tempo

SHORTEST_CLIP_S = 1 / 3
LONGEST_STEP_S = 3.0
UNPHRASED = Tempo()
PACE_STEP = 0.66
"""What "faster" multiplies the wanted lengths by."""
MOST_PACE_STEPS = 3
BREATH_S = 1.8
"""The last image is held about this long before the title."""
ACT_STARTS: dict[ActName, float] = {"set-up": 0.12, "escalation": 0.45, "climax": 0.72}
"""Shares of the time before the title. Each moves to the nearest change in the music."""
JITTER_S, JITTER_SHARE = 0.09, 0.07


def shortest_clip(rate: Rate) -> int:
    return math.ceil(SHORTEST_CLIP_S * rate.fps - 0.01)


def jitter(rate: Rate, frames: int = 0) -> int:
    """By how many frames the beats that last `frames` here may differ elsewhere in a trailer."""
    return max(rate.frame(JITTER_S), int(JITTER_SHARE * frames), 1)


def with_music(cut: Cut, edit: MusicEdit, material: Material) -> Cut:
    """The cut with this music, and its steps and acts. Nothing else is moved to suit them."""
    rate, bars, energy = cut.rate, material.facts.music.facts.bars, material.preset.energy
    beats = []
    for beat in _far_enough_apart(_close_enough(edit), rate):
        energies = {"edit": beat.energy, "track": bars[beat.source_bar].energy, "flat": 0.5}
        beats.append(beat.model_copy(update={"energy": energies[energy]}))
    edges = [*(rate.frame(beat.at_s) for beat in beats), rate.frame(edit.last_hit_s)]
    metre = Counter(beat.bar for beat in edit.beats)
    steps = [
        Step(
            at_frame=edges[index],
            frames=edges[index + 1] - edges[index],
            bar=beat.bar,
            source_bar=beat.source_bar,
            stress=_stress(beat, metre[beat.bar]),
            energy=beat.energy,
            accent=beat.accent,
        )
        for index, beat in enumerate(beats)
    ]
    named = groupby(zip(_acts(beats, edit.last_hit_s), edges, strict=False), key=lambda at: at[0])
    acts = [Act(name=name, at_frame=next(group)[1]) for name, group in named]
    acts.append(Act(name="title", at_frame=edges[-1]))
    return cut.model_copy(update={"music_parts": edit.parts, "steps": steps, "acts": acts})


def edges_of(steps: Sequence[Step]) -> list[int]:
    """Where each step begins, and the last ends."""
    return [*(step.at_frame for step in steps), steps[-1].end_frame]


def step_at(cut: Cut, frame: int) -> Step:
    """The step that holds this frame. After the last hit, it is the last step."""
    return next(step for step in reversed(cut.steps) if step.at_frame <= frame)


def beat_at(cut: Cut, frame: int) -> int:
    """How many frames a beat lasts here. The first step can be part of one, so it never counts."""
    return step_at(cut, max(frame, cut.steps[0].end_frame)).frames


def whole_beats(cut: Cut, edge: int, by_s: float) -> int:
    """The edge moved to the beat nearest to `by_s` from it, and by one at least.

    After the last hit it moves by just that time. It stays inside the trailer.
    """
    wanted = int(np.clip(edge + cut.rate.frame(by_s), 0, cut.frames))
    if wanted > cut.hit_frame:
        return wanted
    beyond = [at for at in edges_of(cut.steps) if (at - edge) * np.sign(by_s) > jitter(cut.rate)]
    return min(beyond, key=lambda at: abs(at - wanted), default=wanted)


def pace_at(cut: Cut, frame: int) -> float:
    """The steps of "faster" that the rules add up to at this frame."""
    share = frame / cut.frames
    steps = sum(pace.steps for pace in cut.rules.paces if pace.start <= share < pace.end)
    return float(min(max(steps, -MOST_PACE_STEPS), MOST_PACE_STEPS))


def wanted_lengths(cut: Cut, steps: Sequence[Step], tempo: Tempo = UNPHRASED) -> Floats:
    """How many seconds a clip should last on each of these steps."""
    hit_s, wanted = cut.rate.seconds(cut.hit_frame), []
    for step in steps:
        at_s = cut.rate.seconds(step.at_frame)
        scale = min(hit_s / 57, 1) ** 0.3 * PACE_STEP ** pace_at(cut, step.at_frame)
        # The music leads, but shots shorten toward the climax over flat music too.
        drive = tempo.by_music * step.energy + (1 - tempo.by_music) * at_s / hit_s
        if cut.act_at(step.at_frame) == "climax":
            drive = max(drive, min(step.energy + 0.35, 0.9))
        wanted_s = tempo.quiet_s * (tempo.climax_s / tempo.quiet_s) ** drive
        if hit_s - at_s <= BREATH_S * scale:
            wanted_s = max(wanted_s, BREATH_S)
        wanted.append(max(wanted_s * scale, SHORTEST_CLIP_S))
    return np.array(wanted)


def _stress(beat: Beat, metre: int) -> Literal["downbeat", "half bar", "beat"]:
    if beat.in_bar == 0:
        return "downbeat"
    return "half bar" if 2 * beat.in_bar == metre else "beat"


def _close_enough(edit: MusicEdit) -> MusicEdit:
    """A wait for the next beat that few shots could fill is divided evenly."""
    beats = []
    for beat, next_s in zip(
        edit.beats, [*(b.at_s for b in edit.beats[1:]), edit.last_hit_s], strict=True
    ):
        times = np.linspace(beat.at_s, next_s, math.ceil((next_s - beat.at_s) / LONGEST_STEP_S) + 1)
        filler = {"in_bar": beat.in_bar or 1, "accent": 0.0}
        beats += [
            beat,
            *(beat.model_copy(update=filler | {"at_s": at_s}) for at_s in times[1:-1].tolist()),
        ]
    return edit.model_copy(update={"beats": beats})


def _far_enough_apart(edit: MusicEdit, rate: Rate) -> list[Beat]:
    """Beats thinned, downbeats first, until any step is long enough to be a clip by itself."""
    kept, taken = [edit.beats[0]], [0, rate.frame(edit.last_hit_s)]
    for beat in sorted(edit.beats[1:], key=lambda beat: (beat.in_bar > 0, beat.in_bar % 2)):
        frame = rate.frame(beat.at_s)
        if min(abs(frame - other) for other in taken) >= shortest_clip(rate):
            kept.append(beat)
            taken.append(frame)
    return sorted(kept, key=lambda beat: beat.at_s)


def _acts(beats: list[Beat], length_s: float) -> list[ActName]:
    """Each beat's act. An act begins on a downbeat near its share, best where the music changes."""
    acts: list[ActName] = ["opening"] * len(beats)
    latest = 0
    for name, share in ACT_STARTS.items():
        downbeats = [index for index in range(latest + 1, len(beats)) if beats[index].in_bar == 0]
        if not downbeats:
            break
        fits = [
            0.08 * (beats[index].section != beats[index - 1].section)
            + 0.04 * beats[index].phrase_start
            + 0.2 * (beats[index].energy - beats[index - 1].energy)
            - abs(beats[index].at_s / length_s - share)
            for index in downbeats
        ]
        latest = downbeats[int(np.argmax(fits))]
        acts[latest:] = [name] * (len(beats) - latest)
    return acts
