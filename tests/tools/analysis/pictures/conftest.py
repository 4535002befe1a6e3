import pytest

from beat_trailer.tools.models.siglip import Siglip


@pytest.fixture
def embedded(monkeypatch):
    """The pictures that the real encoder is given during the test."""
    images = []
    for name in ("embed_images", "embed_regions", "embed_patches"):

        def counted(self, batch, embed=getattr(Siglip, name)):  # noqa: B008
            images.extend(batch)
            return embed(self, batch)

        monkeypatch.setattr(Siglip, name, counted)
    return images
