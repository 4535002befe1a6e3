"""Receiving a file from the page."""

import secrets
import shutil
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import anyio

from beat_trailer.api.library import KINDS
from beat_trailer.api.uploads import check_upload
from beat_trailer.errors import InputError
from beat_trailer.store.files import replacing

Kind = Literal["film", "music", "subtitles", "logo", "font"]


async def receive(
    uploads: Path, name: str, size: int, chunks: AsyncIterator[bytes], kind: Kind | None = None
) -> Path:
    """Store an upload piece by piece, under its own name in a folder of its own.

    It is kept only if it can be read as `kind`, which is by default what its name says.
    """
    if name != Path(name).name or name.startswith(".") or not name.isprintable():
        raise InputError(f"{name!r} cannot be used as a file's name; rename the file.")
    if (named_as := KINDS.get(Path(name).suffix.lower())) is None:
        raise InputError(
            f"{name} is not named as a film, track, subtitle file, logo or font; choose another."
        )
    folder = uploads / secrets.token_hex(4)
    try:
        folder.mkdir(parents=True)
        if size > shutil.disk_usage(folder).free:
            raise InputError(
                f"There is no room for a copy of {name}; start beat serve with its folder."
            )
        with replacing(folder / name) as partial:
            async with await anyio.open_file(partial, "wb") as file:
                async for chunk in chunks:
                    await file.write(chunk)
            try:
                await anyio.to_thread.run_sync(check_upload, partial, kind or named_as)
            except InputError as error:
                raise InputError(str(error).replace(str(partial), name)) from error
    except OSError as error:
        raise InputError(
            f"{name} cannot be stored ({error.strerror}); start beat serve with its folder."
        ) from error
    finally:
        with suppress(OSError):
            folder.rmdir()
    return (folder / name).resolve()
