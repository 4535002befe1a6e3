import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.films import scenery

from beat_trailer.messages.media import Box
from beat_trailer.tools.analysis.survey.cuts import TinyFrames, find_cuts
from beat_trailer.tools.analysis.survey.fades import Transition
from beat_trailer.tools.analysis.survey.shots import find_shots, tile
from beat_trailer.tools.models.transnet import cut_chances


def take(seed, frames, speed=0.15):
    return scenery(seed, frames, (48, 27), speed).astype(np.float32)


def shots_of(pictures, fps=24):
    tiny_frames = TinyFrames.of(pictures.round().clip(0, 255).astype(np.uint8), fps, Box())
    return find_shots(tiny_frames, find_cuts(tiny_frames))


def ramp(frames, start, end):
    return np.interp(np.arange(frames), [start, end], [0, 1])[:, None, None, None]


@pytest.mark.parametrize(
    ("fps", "held", "light"), [(24, 1, 1), (24, 3, 1), (60, 2, 1), (24, 1, 0.12)]
)
def test_cuts_are_found_at_any_rate_and_in_the_dark(fps, held, light):
    takes = [take(seed, frames, 1) for seed, frames in enumerate([30, 3, 20, 30])]
    shots = shots_of(np.repeat(np.concatenate(takes), held, axis=0) * light, fps)
    assert [shot.first_frame for shot in shots] == [0, 30 * held, 33 * held, 53 * held]


def test_plain_cuts_never_reach_the_network():
    tiny = np.concatenate([take(seed, 30, 1) for seed in range(4)]).astype(np.uint8)
    assert find_cuts(TinyFrames.of(tiny, 24, Box()), judge=pytest.fail) == [30, 60, 90]


def test_a_long_take_with_a_flash_is_one_shot():
    pictures = take(0, 480, 0.5)
    pictures[100:102] += 90
    [shot] = shots_of(pictures)
    assert (shot.clear_first_frame, shot.clear_last_frame) == (0, 479)


@pytest.mark.parametrize(("fps", "seconds"), [(24, 0.25), (24, 1), (24, 4), (50, 1)])
def test_a_dissolve_divides_two_shots_and_belongs_to_neither(fps, seconds):
    frames, start, end = 10 * fps, 3 * fps, round((3 + seconds) * fps)
    mix = ramp(frames, start, end)
    first, second = shots_of(take(1, frames, 0.05) * (1 - mix) + take(2, frames, 0.05) * mix, fps)
    assert second.opens_with == "dissolve"
    assert start < second.first_frame < end
    assert start - 1.5 * fps < first.clear_last_frame <= start + 1
    assert end - 1 <= second.clear_first_frame < end + 1.5 * fps


def test_fades_are_outside_the_clear_frames():
    out, back = take(1, 120) * (1 - ramp(120, 84, 108)), take(2, 120) * ramp(120, 12, 36)
    first, second = shots_of(np.concatenate([out * ramp(120, 0, 24), back]))
    assert (first.opens_with, second.opens_with) == ("fade", "fade")
    assert 108 <= second.first_frame <= 132
    clear = [first.clear_first_frame, first.clear_last_frame, second.clear_first_frame]
    assert clear == pytest.approx([24, 84, 156], abs=8)


def test_the_network_tells_a_cut_from_a_fast_pan():
    windows = np.stack([np.concatenate([take(1, 4, 4), take(2, 4, 4)]), take(1, 8, 4)])
    cut, pan = cut_chances(windows.astype(np.uint8))
    assert pan < 0.1 < cut


FRAMES = st.integers(0, 99)


@given(st.sets(FRAMES), st.lists(st.lists(FRAMES, min_size=3, max_size=3).map(sorted)))
def test_shots_tile_the_film(cuts, spans):
    shots = tile(100, sorted(cuts), [Transition("dissolve", a, c, b) for a, b, c in spans])
    assert [f for s in shots for f in range(s.first_frame, s.last_frame + 1)] == list(range(100))
    for shot in shots:
        assert (
            shot.first_frame <= shot.clear_first_frame <= shot.clear_last_frame <= shot.last_frame
        )
