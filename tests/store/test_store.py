from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from beat_trailer.errors import InputError
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import replacing
from beat_trailer.store.runs import Runs
from beat_trailer.store.vectors import cached_vectors


@pytest.fixture
def counted(tmp_path):
    builds = []

    def build(folder):
        builds.append(folder)
        (folder / "value").write_text("right")

    return builds, lambda: Cache(tmp_path).entry("kind", 1, build) / "value"


def test_an_entry_is_built_once_however_many_ask_at_once(counted):
    builds, entry = counted
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: entry().read_text(), range(8))) == {"right"}
    assert len(builds) == 1


def test_a_damaged_entry_is_built_again(counted):
    _, entry = counted
    entry().write_text("wrong")
    assert entry().read_text() == "right"


def test_the_digest_follows_content_and_not_the_name(tmp_path):
    cache, one, other = Cache(tmp_path / "cache"), tmp_path / "one", tmp_path / "other"
    one.write_text("film")
    other.write_text("film")
    assert cache.digest(one) == cache.digest(other)
    other.write_text("mlif")
    assert cache.digest(one) != cache.digest(other)


def test_only_missing_vectors_are_computed_even_after_damage(tmp_path):
    cache, asked = Cache(tmp_path), []

    def vectors(keys):
        def compute(missing):
            asked.extend(keys[position] for position in missing)
            return (np.full(3, float(keys[position])) for position in missing)

        return cached_vectors(cache, keys, compute)[:, 0].tolist()

    assert (vectors(["1", "2"]), vectors(["3", "1"]), asked) == ([1, 2], [3, 1], ["1", "2", "3"])
    next(tmp_path.glob("vectors/*.sqlite")).write_bytes(b"damage" * 999)
    assert vectors(["2"]) == [2]


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    path = tmp_path / "trailer.mp4"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "earlier")]


def test_a_run_name_cannot_leave_the_store(tmp_path):
    (tmp_path / "outside/1").mkdir(parents=True)
    (tmp_path / "outside/1/order.json").touch()
    (tmp_path / "runs").mkdir()
    with pytest.raises(InputError, match="no run called"):
        Runs(tmp_path / "runs").open("../outside")


def test_clearing_the_cache_spares_what_it_did_not_write(tmp_path):
    cache = Cache(tmp_path)
    entry = cache.entry("kind", 1, lambda folder: (folder / "a").write_text("a"))
    (tmp_path / "kind/mine.txt").write_text("mine")
    cache.clear()
    assert not entry.exists()
    assert (tmp_path / "kind/mine.txt").read_text() == "mine"
