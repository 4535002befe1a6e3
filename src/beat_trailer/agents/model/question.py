"""A prompt with its pictures, and the ways to make it smaller."""

import base64
import io
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from beat_trailer.prompts import render


@dataclass(frozen=True)
class Question:
    prompt: str
    variables: dict[str, Any]
    images: tuple[Image.Image, ...]

    @property
    def text(self) -> str:
        return render(self.prompt, **self.variables)

    def content(self) -> str | list[str | dict[str, Any]]:
        """Plain text where it can be, since some text-only servers take nothing else."""
        pictures = [image_block(image) for image in self.images]
        return [*pictures, {"type": "text", "text": self.text}] if pictures else self.text

    def within(self, limit: int) -> "Question":
        """The same pictures in at most `limit` images, by joining neighbours top to bottom."""
        if len(self.images) <= limit:
            return self
        each = -(-len(self.images) // limit)
        groups = (self.images[i : i + each] for i in range(0, len(self.images), each))
        return replace(self, images=tuple(map(_stacked, groups)))

    def halved(self) -> "Question":
        """With half the pixels."""
        sizes = [(round(i.width * 0.7), round(i.height * 0.7)) for i in self.images]
        return replace(self, images=tuple(map(Image.Image.resize, self.images, sizes)))


def _stacked(images: tuple[Image.Image, ...]) -> Image.Image:
    whole = Image.new("RGB", (max(i.width for i in images), sum(i.height for i in images)))
    top = 0
    for image in images:
        whole.paste(image, (0, top))
        top += image.height
    return whole


def image_block(image: Image.Image) -> dict[str, Any]:
    """A part of a user message, in the one form that every server reads."""
    encoded = io.BytesIO()
    image.convert("RGB").save(encoded, "JPEG", quality=85)
    url = f"data:image/jpeg;base64,{base64.b64encode(encoded.getvalue()).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
