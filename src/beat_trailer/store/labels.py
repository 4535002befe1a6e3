"""The name that the user gave a run or an upload, kept in its folder."""

from pathlib import Path

from pydantic import ValidationError

from beat_trailer.errors import InputError
from beat_trailer.messages.managing import LONGEST_NAME, Label
from beat_trailer.progress import note
from beat_trailer.store.files import write_text

FILE = ".name.json"


def read_label(folder: Path) -> str:
    """Empty if it has none. A name that cannot be read keeps nothing from opening."""
    try:
        return Label.model_validate_json((folder / FILE).read_bytes()).name
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except ValidationError:
        note(f"The name in {folder / FILE} is damaged or from a newer BEAT, so it is not shown.")
        return ""


def write_label(folder: Path, text: str) -> None:
    """An empty text takes the name away."""
    name = " ".join(text.split())
    # Joiners, which some scripts and emoji need, do not count as printable.
    if len(name) > LONGEST_NAME or not name.translate({0x200C: "", 0x200D: ""}).isprintable():
        raise InputError(f"A name is at most {LONGEST_NAME} printable characters; give another.")
    if name:
        write_text(folder / FILE, Label(name=name).model_dump_json())
    else:
        (folder / FILE).unlink(missing_ok=True)
