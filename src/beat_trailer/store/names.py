"""The names that a user has given a film's characters. They outlast runs and the cache."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from beat_trailer.errors import InputError
from beat_trailer.messages.story import NUMBERED, GivenName, Story
from beat_trailer.store.files import write_text

LONGEST = 40

_NAMES = TypeAdapter(list[GivenName])


@dataclass(frozen=True)
class Names:
    """A file for each film, by the digest of its content."""

    folder: Path

    def of(self, film_digest: str) -> list[GivenName]:
        path = self.folder / f"{film_digest}.json"
        try:
            return _NAMES.validate_json(path.read_bytes())
        except FileNotFoundError:
            return []
        except ValidationError as error:
            raise InputError(f"{path} is damaged; remove it, and give the names again.") from error

    def give(self, film_digest: str, story: Story, names: Mapping[int, str]) -> None:
        """Name characters of the film's story by their ids, all or none. "" takes a name away."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(self.folder / "names.lock"):
            kept = [each for each in self.of(film_digest) if story.bearer(each) not in names]
            for number, text in names.items():
                if not (character := story.character(number)):
                    raise InputError(f"There is no character {number}; beat shots lists them.")
                if name := _checked(text, kept):
                    frame = character.portrait_frame
                    kept.append(GivenName(name=name, character=number, frame=frame))
            write_text(self.folder / f"{film_digest}.json", _NAMES.dump_json(kept).decode())


def _checked(text: str, others: list[GivenName]) -> str:
    name = " ".join(text.split())
    if len(name) > LONGEST or not name.isprintable() or NUMBERED.fullmatch(name):
        raise InputError(f"{name[:LONGEST]!r} cannot be a name; use up to {LONGEST} plain letters.")
    if any(name.casefold() == each.name.casefold() for each in others):
        raise InputError(f"Another character is already called {name}.")
    return name
