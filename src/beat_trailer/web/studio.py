"""What the server holds."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from beat_trailer import api
from beat_trailer.api.browsing import Search
from beat_trailer.api.library import Library
from beat_trailer.errors import InputError
from beat_trailer.messages.run import RunSummary, Version
from beat_trailer.settings import Settings
from beat_trailer.store.studio import StudioStore
from beat_trailer.web.chat import Chats, Turn, turn_of
from beat_trailer.web.film_cache import FilmCache
from beat_trailer.web.orders import Orders
from beat_trailer.web.plain import plainly

MOST_TURNS = 4096


class Studio:
    def __init__(self, folders: Sequence[Path], settings: Settings) -> None:
        store = StudioStore.beside(settings.runs_dir)
        self.settings, self.home = settings, store.root
        self.library = Library.of(folders, settings)
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"{self.home} cannot be made ({error.strerror}); set BEAT_HOME to another place."
            ) from error
        self.chats = Chats(store.chats)
        self.orders = Orders(settings, self.library, self.chats)
        self.jobs = self.orders.jobs
        self.film_cache = FilmCache(lambda run: api.footage(run, settings=settings))
        # Each edit draws the whole chat again, and a finished version is never rewritten.
        self.plainly = lru_cache(4 * MOST_TURNS)(partial(plainly, settings=settings))
        self._turn_of = lru_cache(MOST_TURNS)(self._read_turn)

    def version(self, run: str, number: int) -> Version:
        version = api.trace(run, number, settings=self.settings).version
        assert version
        return version

    def summary(self, run: str) -> RunSummary:
        return api.summary(run, settings=self.settings)

    def turns(self, run: str) -> list[Turn]:
        made = [self._turn_of(run, number) for number in self.summary(run).versions]
        return [self._plain(turn) for turn in self.chats.turns(run, made)]

    def search(self, run: str, number: int, text: str) -> Search:
        footage, version = self.film_cache.footage(run), self.version(run, number)
        if text.strip():
            self.jobs.ready.wait()
        found = footage.search(text, version)
        if not found.whole_story:
            self.jobs.when_idle(run, lambda: footage.look_at_spoilers(version))
        return found

    def _read_turn(self, run: str, number: int) -> Turn:
        record = api.stored_job(run, number, settings=self.settings)
        return turn_of(self.version(run, number), record)

    def _plain(self, turn: Turn) -> Turn:
        answer, notes = (list(map(self.plainly, each)) for each in (turn.answer, turn.notes))
        return turn.model_copy(update={"answer": answer, "notes": notes})
