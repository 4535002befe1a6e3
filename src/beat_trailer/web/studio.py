"""What the server holds."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from beat_trailer import api
from beat_trailer.api.browsing import Search
from beat_trailer.api.library import Library
from beat_trailer.errors import InputError
from beat_trailer.messages.run import RunSummary, Version
from beat_trailer.settings import Settings
from beat_trailer.store.studio import StudioStore
from beat_trailer.web.chat import Chats, Turn
from beat_trailer.web.film_cache import FilmCache
from beat_trailer.web.orders import Orders
from beat_trailer.web.plain import plainly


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
        self.plainly = partial(plainly, settings=settings)

    def version(self, run: str, number: int) -> Version:
        version = api.trace(run, number, settings=self.settings).version
        assert version
        return version

    def summary(self, run: str) -> RunSummary:
        return api.summary(run, settings=self.settings)

    def turns(self, run: str) -> list[Turn]:
        versions = api.versions(run, settings=self.settings)
        turns = self.chats.turns(run, versions, api.stored_jobs(run, settings=self.settings))
        return [
            turn.model_copy(
                update={
                    "answer": [self.plainly(each) for each in turn.answer],
                    "notes": [self.plainly(each) for each in turn.notes],
                }
            )
            for turn in turns
        ]

    def search(self, run: str, number: int, text: str) -> Search:
        footage, version = self.film_cache.footage(run), self.version(run, number)
        if text.strip():
            self.jobs.ready.wait()
        found = footage.search(text, version)
        if not found.whole_story:
            self.jobs.when_idle(run, lambda: footage.look_at_spoilers(version))
        return found
