"""A pytest plugin: how the tests share a machine when `make test` runs them in several workers."""

import os

import pytest
from filelock import FileLock

from beat_trailer.tools.threads import cores

LONGEST = "test_real_trailers.py"


def pytest_configure(config):
    """Workers, and what they start, inherit their share of the cores. More threads would spin."""
    if workers := config.getoption("numprocesses", None):
        for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ.setdefault(name, str(max(cores() // workers, 1)))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Files that make whole trailers start first, so that the workers finish together."""
    if hasattr(config, "workerinput"):
        slow = {item.path for item in items if "sample_film" in item.fixturenames}
        items.sort(key=lambda item: (item.path.name != LONGEST, item.path not in slow))


@pytest.fixture(scope="session")
def common(request, tmp_path_factory):
    """A folder that all workers see."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if hasattr(request.config, "workerinput") else own) / "common"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def once(common):
    """`once(name, write)` gives a file that `write(path)` made, for all workers. Only read it."""

    def once(name, write):
        path, done = common / name, common / f"{name}.done"
        with FileLock(common / f"{name}.lock"):
            if not done.exists():
                write(path)
                done.touch()
        return path

    return once


@pytest.fixture
def two_threads():
    """For a test of torch's threads, which would prove nothing in a worker that has only one."""
    import torch

    from beat_trailer.tools.models.batches import torch_threads

    before = torch_threads()
    torch.set_num_threads(2)
    torch_threads.cache_clear()
    yield
    torch.set_num_threads(before)
    torch_threads.cache_clear()
