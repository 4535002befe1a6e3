import os
from pathlib import Path

import pytest
from hypothesis import settings
from support.servers import real_server  # noqa: F401

from beat_trailer.store.cache import Cache

pytest_plugins = ["support.workers"]

SHARED_KINDS = "survey speech transcript audition voices text music vectors"
"""The dear analyses, whose keys name a medium by its content."""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory, common):
    """A worker's BEAT_HOME. Its runs are its own, and each medium is analysed once for all."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("home")
        (folder / "cache").mkdir()
        for kind in SHARED_KINDS.split():
            (common / kind).mkdir(exist_ok=True)
            (folder / "cache" / kind).symlink_to(common / kind)
        patch.setenv("BEAT_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def cache(home):
    return Cache(home / "cache")


@pytest.fixture(scope="session")
def media():
    """The folder of real films and music. Mark a test that takes it as `real`."""
    if "BEAT_TEST_MEDIA" not in os.environ:
        pytest.skip("BEAT_TEST_MEDIA is not set")
    return Path(os.environ["BEAT_TEST_MEDIA"]).resolve()


@pytest.fixture(scope="session")
def sample_film(once):
    """The demo's film, small: 100 s of photographs in 27 shots, with no sound."""
    from beat_trailer.demo.film import write_film

    return once("first_light.mp4", lambda path: write_film(path, (320, 136)))


@pytest.fixture(scope="session")
def sample_track(once):
    """40 s at 120 BPM that build."""
    from support.music import write_building_track

    return once("track.wav", write_building_track)


@pytest.fixture
def make(sample_film, sample_track, tmp_path):
    """Makes a short trailer of the sample. Its analysis and its clips are cached between tests."""
    from beat_trailer import api

    def make(name="trailer.mp4", **options):
        options = {"length_s": 20, "title": "First Light"} | options
        return api.make(sample_film, sample_track, tmp_path / name, **options)

    return make
