"""ImageBind itself is too large for a test, so a package with its layout and calls stands in."""

import sys

import pytest
import torch
from PIL import Image

from beat_trailer.errors import ModelError
from beat_trailer.tools.models import imagebind
from beat_trailer.tools.models.device import using_device
from beat_trailer.tools.threads import once

MODEL = """
import torch

class Model(torch.nn.Linear):
    def forward(self, inputs):
        return {name: self.bias * each.flatten(1) for name, each in inputs.items()}

def imagebind_huge(pretrained):
    assert not pretrained
    return Model(1, 1)
"""
TOKENIZER = """
import torch

def SimpleTokenizer(bpe_path):
    open(bpe_path).close()
    return lambda text: torch.full((77,), len(text))
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Empty, as the one on PyPI is."""
    folder = tmp_path / "imagebind"
    folder.mkdir()
    (folder / "__init__.py").write_text("import a_video_reader_that_is_not_installed")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(imagebind, "LIBRARIES", ("torch",))
    for name in ("_model", "_tokenizer"):
        monkeypatch.setattr(imagebind, name, once(getattr(imagebind, name).__wrapped__))
    yield folder
    for name in [name for name in sys.modules if name.partition(".")[0] == "imagebind"]:
        del sys.modules[name]


def test_the_placeholder_is_refused_with_the_licence_and_the_real_source(package):
    with pytest.raises(ModelError, match=r"commercial use.*github.com/facebookresearch/ImageBind"):
        imagebind.require_imagebind()


def test_pictures_and_phrases_reach_the_model_as_its_makers_prepare_them(package, monkeypatch):
    for name, text in {
        "models/__init__.py": "",
        "models/imagebind_model.py": MODEL,
        "models/multimodal_preprocessors.py": TOKENIZER,
        imagebind.VOCABULARY: "",
    }.items():
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(text)
    monkeypatch.setenv("TORCH_HOME", str(package))
    (package / "hub/checkpoints").mkdir(parents=True)
    weights = {"weight": torch.ones(1, 1), "bias": torch.tensor([2.0])}
    torch.save(weights, package / "hub/checkpoints/imagebind_huge.pth")
    wide = Image.new("RGB", (900, 300), "blue")
    wide.paste("red", (280, 0, 620, 300))

    with using_device("cpu"):
        pixels = imagebind.ImageBind().embed_images([wide]).reshape(3, 224 * 224) / 2
        tokens = imagebind.ImageBind().embed_texts(["snow"]) / 2
    for extreme in (pixels.min(axis=1), pixels.max(axis=1)):
        assert extreme == pytest.approx([1.930, -1.752, -1.480], abs=0.01)
    assert tokens.tolist() == [[4] * 77]
