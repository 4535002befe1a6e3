"""Unit features of pictures and phrases, computed once each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from PIL import Image

from beat_trailer.aligner.arrays import Floats, unit
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.store.vectors import Vectors, cached_vectors
from beat_trailer.tools.analysis.pictures import figures
from beat_trailer.tools.analysis.pictures.bank import shipped_vectors
from beat_trailer.tools.analysis.pictures.wording import KINDS, PARTS
from beat_trailer.tools.analysis.survey.survey import Survey
from beat_trailer.tools.models.batches import in_batches, in_torch_batches
from beat_trailer.tools.models.device import choose_device
from beat_trailer.tools.models.siglip import WIDTH, Siglip

Read = Callable[[list[int]], Iterable[Image.Image]]
"""Is given the positions of the keys that are new, and gives their images."""
Embed = Callable[[Sequence[Image.Image]], Floats]


class Encoder(Protocol):
    name: str

    def embed_images(self, images: Sequence[Image.Image]) -> Floats: ...

    def embed_texts(self, texts: Sequence[str]) -> Floats: ...


@dataclass(frozen=True)
class Embeddings:
    cache: Cache
    encoder: Encoder = field(default_factory=Siglip)

    def stills(self, survey: Survey, stills: Sequence[int]) -> Vectors:
        """A row for each still. SigLIP finds the still's figures in the same pass."""
        keys = [f"{survey.key}:{still}" for still in stills]
        if not isinstance(self.encoder, Siglip):
            return self.pictures(keys, _reader(survey, stills))

        def compute(missing: list[int]) -> Iterator[Vectors]:
            return iter(self.layouts(survey, [stills[each] for each in missing])[:, :WIDTH])

        return cached_vectors(self.cache, [f"{self.encoder.name}:{key}" for key in keys], compute)

    def layouts(self, survey: Survey, stills: Sequence[int]) -> Vectors:
        """A row for each still, which `figures.unpack` reads. The encoder must be SigLIP."""
        encoder = self.encoder
        assert isinstance(encoder, Siglip)
        kinds, parts = ([self.phrases(group) for group in groups] for groups in (KINDS, PARTS))

        def embed(images: Sequence[Image.Image]) -> Floats:
            seen = zip(images, unit(encoder.embed_patches(images)), strict=True)
            return np.array([figures.pack(*each, kinds, parts) for each in seen])

        keys = [f"{survey.key}:{still}:layout {figures.VERSION}" for still in stills]
        return self._cached(embed, keys, _reader(survey, stills))

    def pictures(self, keys: Sequence[str], read: Read) -> Vectors:
        """A row for each picture."""
        return self._embedded(self.encoder.embed_images, keys, read)

    def regions(self, keys: Sequence[str], read: Read) -> Vectors:
        """Pictures by regions by features. The first region is the whole picture.

        Only SigLIP gives further regions.
        """
        if not isinstance(self.encoder, Siglip):
            return self.pictures(keys, read)[:, None]
        flat = self._embedded(self.encoder.embed_regions, [f"{key}:regions" for key in keys], read)
        return flat.reshape(len(keys), -1, WIDTH)

    def phrases(self, phrases: Sequence[str]) -> Vectors:
        known = dict(shipped_vectors(self.encoder.name))
        if new := [phrase for phrase in phrases if phrase not in known]:

            def compute(missing: list[int]) -> Iterator[Vectors]:
                with stage("Reading phrases"):
                    yield from unit(self.encoder.embed_texts([new[each] for each in missing]))

            keys = [f"{self.encoder.name}:text:{phrase}" for phrase in new]
            known.update(zip(new, cached_vectors(self.cache, keys, compute), strict=True))
        return np.array([known[phrase] for phrase in phrases])

    def _embedded(self, embed: Embed, keys: Sequence[str], read: Read) -> Vectors:
        return self._cached(lambda images: unit(embed(images)), keys, read)

    def _cached(self, embed: Embed, keys: Sequence[str], read: Read) -> Vectors:
        def compute(missing: list[int]) -> Iterator[Vectors]:
            if len(missing) == 1:
                # A step of some search, which is the stage.
                yield from embed(list(read(missing)))
                return
            with stage("Looking at pictures") as advance:
                feed = in_batches if isinstance(self.encoder, Siglip) else in_torch_batches
                rows = feed(embed, read(missing), choose_device().name)
                with closing(rows):
                    for done, row in enumerate(rows, 1):
                        yield row
                        advance(done / len(missing))

        return cached_vectors(self.cache, [f"{self.encoder.name}:{key}" for key in keys], compute)


def _reader(survey: Survey, stills: Sequence[int]) -> Read:
    return lambda new: (survey.stills.image(stills[each]) for each in new)
