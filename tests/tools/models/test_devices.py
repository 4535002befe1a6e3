import pytest
import torch

from beat_trailer.errors import InputError
from beat_trailer.progress import listening
from beat_trailer.tools.models.batches import in_batches, in_torch_batches, torch_threads
from beat_trailer.tools.models.device import choose_device, using_device

pytestmark = pytest.mark.usefixtures("two_threads")


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("count", [0, 1, 5, 150])
def test_batches_keep_their_order_and_leave_torch_its_threads(device, count):
    found = in_torch_batches(lambda batch: [-each for each in batch], range(count), device)
    assert list(found) == [-each for each in range(count)]
    assert torch.get_num_threads() == torch_threads()


def test_a_failure_in_a_stream_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(in_batches(lambda batch: [1 / (9 - each) for each in batch], range(20), "cpu"))


@pytest.mark.skipif(torch.cuda.is_available() or not torch.version.cuda, reason="needs a dead CUDA")
def test_a_gpu_that_cannot_work_is_passed_over_with_a_note(monkeypatch):
    monkeypatch.setattr("beat_trailer.tools.models.device._may_have_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    with listening((events := []).append):
        assert choose_device().name == "cpu"
    assert "so the processor runs the models" in events[0].text
    with using_device("cuda"), pytest.raises(InputError, match="set the device to cpu"):
        choose_device()
