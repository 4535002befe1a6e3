import shutil
from threading import Thread

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright
from support.studio import ADDRESS, MARKUP, PATIENCE_S, PORT, TOKEN

from beat_trailer import api
from beat_trailer.settings import load_settings
from beat_trailer.web.app import Server, create_app
from beat_trailer.web.studio import Studio

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def made(sample_film, sample_track, tmp_path_factory):
    """A short trailer with markup for its title and its request."""
    output = tmp_path_factory.mktemp("made") / "trailer.mp4"
    return api.make(
        sample_film, sample_track, output, length_s=12, title=MARKUP, instruction=MARKUP, draft=True
    )


@pytest.fixture
def settings(tmp_path, cache):
    """A home with no run, which shares the analyses of the whole test run."""
    (tmp_path / "home").mkdir()
    cache.root.mkdir(exist_ok=True)
    (tmp_path / "home" / "cache").symlink_to(cache.root)
    return load_settings(home=tmp_path / "home")


@pytest.fixture
def run(made, home, settings, tmp_path):
    """The name of a copy of that trailer's run, for one test to change."""
    shutil.copytree(home / "runs" / made.run, settings.runs_dir / made.run)
    api.restore(1, made.run, tmp_path / "trailer.mp4", settings=settings)
    return made.run


@pytest.fixture
def folder(tmp_path, sample_film, sample_track):
    (tmp_path / "media").mkdir()
    for medium in (sample_film, sample_track):
        shutil.copy(medium, tmp_path / "media")
    return tmp_path / "media"


@pytest.fixture
def studio(folder, settings):
    return Studio([folder], settings)


@pytest.fixture
def stranger(studio):
    """A client without the token. No job runs until it is entered with `with`."""
    return TestClient(create_app(studio, TOKEN, PORT), base_url=ADDRESS)


@pytest.fixture
def client(stranger):
    stranger.get(f"/jobs?token={TOKEN}").raise_for_status()
    return stranger


@pytest.fixture
def address(studio):
    """Where a real server has the studio, with its token."""
    server = Server(studio, 0)
    thread = Thread(target=server.run)
    thread.start()
    yield server.address
    server.stop()
    thread.join()


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, so it is closed before another module's tests."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE_S * 1000)
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(PATIENCE_S * 1000)
        yield context.new_page()


@pytest.fixture
def errors(page):
    """What the page's scripts throw, and what its console reports as an error."""
    found = []
    page.context.on("console", lambda line: line.type == "error" and found.append(line.text))
    page.context.on("weberror", lambda error: found.append(str(error.error)))
    return found
