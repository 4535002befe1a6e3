"""Reaching the user's stores, with any failure of the disk turned into a sentence."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from beat_trailer.errors import BeatError
from beat_trailer.settings import Settings, load_settings
from beat_trailer.store.runs import Runs


@contextmanager
def stored_runs(settings: Settings | None) -> Iterator[Runs]:
    try:
        yield Runs((settings or load_settings()).runs_dir)
    except BrokenPipeError:
        raise
    except OSError as error:
        advice = "free some space" if error.errno == errno.ENOSPC else "check that place"
        where = error.filename or "A file"
        raise BeatError(
            f"{where} cannot be used ({error.strerror or error}); {advice} and try again."
        ) from error
