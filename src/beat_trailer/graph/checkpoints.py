"""Checkpoints in SQLite, from which only BEAT's own messages can be loaded."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Message
from beat_trailer.store.files import writing

FORMAT = 2
"""Checkpoints name each message by its module and class, so moving one needs a migration."""


@contextmanager
def checkpointer(path: Path) -> Iterator[SqliteSaver]:
    serializer = JsonPlusSerializer(allowed_msgpack_modules=list(_kinds(Message)))
    with writing(path), closing(sqlite3.connect(path, check_same_thread=False)) as connection:
        if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise InputError(f"{path} was written by a newer BEAT; upgrade to open it.")
        connection.execute(f"PRAGMA user_version = {FORMAT}")
        yield SqliteSaver(connection, serde=serializer)


def _kinds(base: type[Message]) -> Iterator[type[Message]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds(kind)
