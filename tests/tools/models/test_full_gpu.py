"""There is no GPU in these tests: PyTorch is told of one, whose every allocation fails."""

import numpy as np
import pytest
import torch
from PIL import Image
from support.films import scenery
from support.scripted import notes

from beat_trailer.tools.models import device
from beat_trailer.tools.models.device import choose_device, on_device, using_device
from beat_trailer.tools.models.siglip import Siglip

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
FULL = "The GPU's memory is full, so the processor runs the models, which is slower."


def failing(text, kind=RuntimeError):
    def fail(*arguments, **options):
        raise kind(text)

    return fail


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(device, "_may_have_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    full = failing("CUDA out of memory.", torch.OutOfMemoryError)
    monkeypatch.setattr(torch.cuda, "_lazy_init", full)
    yield
    monkeypatch.undo()
    device._cuda_fault.cache_clear()


@pytest.fixture
def gpu_that_passes_its_trial(gpu, monkeypatch):
    monkeypatch.setattr(device, "_cuda_fault", lambda: None)


def test_a_model_gives_the_processors_answer(request):
    def model():
        return Siglip().embed_images([Image.fromarray(scenery(1, 1)[0])])

    with using_device("cpu"):
        expected = model()
    request.getfixturevalue("gpu_that_passes_its_trial")
    with using_device("auto"), notes() as said:
        assert np.array_equal(model(), expected)
    assert said == [FULL]


@pytest.mark.parametrize(
    "text", ["CUDA error: out of memory", "CUBLAS_STATUS_ALLOC_FAILED", "MPS backend out of memory"]
)
def test_the_job_stays_on_the_processor_and_the_next_tries_again(gpu_that_passes_its_trial, text):
    with using_device("cuda"):
        assert on_device(lambda place: place.name == "cpu" or failing(text)())
        assert choose_device().name == "cpu"
    with using_device("cuda"):
        assert choose_device().name == "cuda"


def test_another_failure_is_not_taken_for_a_full_gpu(gpu_that_passes_its_trial):
    with using_device("auto"), pytest.raises(RuntimeError, match="shapes"):
        on_device(lambda place: place.name == "cpu" or failing("shapes differ")())


def test_a_gpu_too_full_for_its_trial_is_not_called_broken(gpu):
    with using_device("cuda"), notes() as said:
        assert choose_device().name == "cpu"
    assert said == [FULL]
