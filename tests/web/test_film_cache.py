from threading import Event

import pytest
from support.studio import Page, wait_until

from beat_trailer import api
from beat_trailer.errors import InputError
from beat_trailer.web import film_cache


def test_the_room_opens_while_its_film_is_read_again(client, studio, run, monkeypatch):
    release = Event()
    studio.film_cache = film_cache.FilmCache(lambda _: release.wait() and api.footage(run))
    monkeypatch.setattr(film_cache, "PATIENCE_S", 0)

    def stamp():
        return Page(client.get(f"/jobs?run={run}").text).values("data-stamp")

    waiting = client.get(f"/runs/{run}").text
    assert "being read again" in waiting
    assert "/stills/" not in waiting
    assert Page(waiting).values("data-stamp")[:1] == stamp()

    release.set()
    wait_until(lambda: Page(waiting).values("data-stamp")[:1] != stamp())
    assert "/stills/" in client.get(f"/runs/{run}").text


def test_a_film_that_failed_to_open_is_tried_again_and_then_kept(made):
    outcomes = [InputError("The film is gone."), api.footage(made.run)]

    def open_footage(run):
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    films = film_cache.FilmCache(open_footage)
    with pytest.raises(InputError, match="gone"):
        films.footage(made.run)
    assert films.footage(made.run) is films.footage(made.run)
