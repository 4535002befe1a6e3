"""The rhythm that is laid out for a cut with nothing but gaps, on music of any tempo."""

from itertools import pairwise

import numpy as np
import pytest
from support.music import steady_beats
from support.synthetic import first_cut, synthetic_material

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Cut, Gap
from beat_trailer.messages.music import MusicEdit
from beat_trailer.tools.editing.grid import with_music
from beat_trailer.tools.editing.planning.phrasing import phrased, variety
from beat_trailer.tools.editing.planning.plan import make_plan
from beat_trailer.tools.editing.presets import DEFAULT


def slots_on(cache, bpm, length_s, metre=4, builds=False):
    count = int((length_s - 3) * bpm / 60)
    beats = steady_beats(bpm, [n / count if builds else 0.5 for n in range(count)], metre)
    edit = MusicEdit(parts=[], beats=beats, last_hit_s=count * 60 / bpm)
    cut = Cut(film="", music="", rate=Rate(num=24), frames=24 * length_s, clips=[], music_parts=[])
    cut = with_music(cut, edit, synthetic_material(cache))
    cut = cut.model_copy(update={"gaps": [Gap(at_frame=0, frames=cut.hit_frame)]})
    return cut, phrased(make_plan(cut), DEFAULT.phrasing).placed_slots


@pytest.mark.parametrize("length_s", [30, 60, 150])
@pytest.mark.parametrize(
    ("bpm", "metre"), [(58, 4), (72, 3), (90, 4), (109, 4), (128, 3), (150, 4), (180, 4), (220, 4)]
)
def test_no_tempo_gives_a_metronome(cache, bpm, metre, length_s):
    cut, slots = slots_on(cache, bpm, length_s, metre, builds=bpm % 4 == 0)
    assert [slot.at_frame for slot in slots] == [0, *(slot.end_frame for slot in slots[:-1])]
    assert slots[-1].end_frame == cut.hit_frame
    lengths_s = [slot.frames / 24 for slot in slots]
    spread, commonest = variety(lengths_s)
    assert spread >= 0.53 and commonest <= 0.4
    assert min(lengths_s) >= 1 / 3 and lengths_s[-1] >= 1.6
    assert 1.1 <= np.mean(lengths_s) <= max(1.9, 3 * 60 / bpm)


def test_bursts_lead_into_held_shots_and_the_cutting_quickens(cache):
    cut, slots = slots_on(cache, 120, 60)
    frames = [slot.frames for slot in slots]
    assert frames[-4:-1] == [12, 12, 12] and frames[-1] >= 48
    assert sum(before == 12 and after >= 36 for before, after in pairwise(frames)) >= 3
    early = [slot.frames for slot in slots if slot.at_frame < cut.hit_frame / 2]
    assert np.mean(early) > 1.5 * np.mean(frames[len(early) : -1])


@pytest.mark.parametrize(("steps", "low", "high"), [(1, 1.2, 1.7), (-1, 0.55, 0.85)])
def test_a_pace_asked_of_a_first_cut_outranks_the_variety(cache, steps, low, high):
    material = synthetic_material(cache)
    usual, paced = first_cut(material), first_cut(material, ops.SetPace(steps=steps))
    assert low <= len(paced.clips) / len(usual.clips) <= high
