import pytest
from fastapi.testclient import TestClient
from support.studio import ADDRESS, PORT, TOKEN

from beat_trailer.errors import InputError
from beat_trailer.settings import load_settings
from beat_trailer.web.app import Server, create_app
from beat_trailer.web.studio import Studio


@pytest.mark.parametrize(
    ("method", "address"),
    [
        ("GET", "/"),
        ("GET", "/?token=wrong"),
        ("GET", "/?token=é"),
        ("GET", "/static/js/room.js"),
        ("GET", "/runs/any/1/trailer.mp4"),
        ("POST", "/jobs"),
        ("PUT", "/uploads?name=a.mp4"),
    ],
)
def test_nothing_is_served_without_the_token(stranger, method, address):
    response = stranger.request(method, address)
    assert response.status_code == 403
    assert "beat serve printed" in response.json()["detail"]
    assert not stranger.cookies


def test_the_token_is_exchanged_for_a_cookie_that_scripts_and_other_sites_cannot_use(stranger):
    response = stranger.get(f"/?token={TOKEN}", headers={"Sec-Fetch-Site": "cross-site"})
    assert "HttpOnly; SameSite=Strict" in response.headers["set-cookie"]
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert TOKEN not in response.text
    assert stranger.get("/", headers={"Origin": ADDRESS}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Host": f"elsewhere.example:{PORT}"},
        {"Host": f"elsewhere.example:{PORT}", "Origin": f"http://elsewhere.example:{PORT}"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_foreign_page_is_refused_even_with_the_cookie(client, studio, folder, headers):
    ask = {"kind": "make", "film": f"{folder}/first_light.mp4", "music": f"{folder}/track.wav"}
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/jobs", json=ask, headers=headers).status_code == 403
    assert not studio.jobs.all()
    assert client.post("/jobs", json=ask).status_code == 202


def test_a_person_is_refused_with_a_page(stranger):
    response = stranger.get("/", headers={"Accept": "text/html"})
    assert "<h1>Open the address that beat serve printed" in response.text


def test_the_backends_are_shown_without_their_key(folder, settings, run):
    critic = {"model": "watcher", "base_url": "http://127.0.0.1:9/v1", "api_key": "sk-secret"}
    studio = Studio([folder], load_settings(home=settings.home, critic=critic))
    client = TestClient(create_app(studio, TOKEN, PORT), base_url=ADDRESS)
    for address in ("/", f"/runs/{run}"):
        page = client.get(address, params={"token": TOKEN}).text
        assert "watcher at http://127.0.0.1:9/v1" in page
        assert "The built-in reader alone" in page
        assert "sk-secret" not in page


def test_a_port_in_use_is_a_sentence(studio):
    first = Server(studio, 0)
    assert first.address.startswith("http://127.0.0.1:")
    with pytest.raises(InputError, match="--port"):
        Server(studio, int(first.address.split(":")[2].split("/")[0]))
