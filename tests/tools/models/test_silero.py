import subprocess
import sys

import numpy as np
import pytest
import torch

from beat_trailer.tools.models.silero import RATE, STEP, Silero


@pytest.fixture(scope="module")
def package():
    threads = torch.get_num_threads()
    import silero_vad

    torch.set_num_threads(threads)
    return silero_vad


@pytest.mark.parametrize("samples", [0, 100, 4 * STEP, 20 * RATE + 7])
def test_the_chances_are_those_of_the_models_own_package(package, samples):
    at = np.arange(samples) / RATE
    voice = (np.sign(np.sin(900 * at)) * np.sin(9 * at).clip(0) / 4).astype(np.float32)
    theirs = package.load_silero_vad(sequence=True).audio_forward(voice)
    np.testing.assert_array_equal(Silero().chances(voice), theirs)


def test_the_spans_are_those_of_the_models_own_package(package):
    random, silero, found = np.random.default_rng(0), Silero(), 0
    for _ in range(100):
        chances = np.repeat(random.random(60, np.float32), random.integers(1, 9, 60))
        samples = len(chances) * STEP - int(random.integers(STEP))
        theirs = package.get_speech_timestamps_from_probs(
            chances.tolist(), audio_length_samples=samples
        )
        ours = [(x.start_s, x.end_s) for x in silero.speech(chances, samples)]
        assert ours == [(x["start"] / RATE, x["end"] / RATE) for x in theirs]
        found += len(ours)
    assert found > 100


def test_listening_imports_no_torch():
    program = """
import sys, numpy
from beat_trailer.tools.models.silero import Silero
Silero().speech(Silero().chances(numpy.zeros(2000, "float32")), 2000)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
