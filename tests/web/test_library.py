import os
from pathlib import Path

import anyio
import pytest
from support.studio import MARKUP, Page

from beat_trailer.api import library
from beat_trailer.errors import InputError
from beat_trailer.web.studio import Studio
from beat_trailer.web.uploading import receive


@pytest.fixture
def outside(tmp_path, folder):
    """A film beside the folder, with links to it from inside."""
    (tmp_path / "media-private").mkdir()
    secret = tmp_path / "media-private" / "secret.mp4"
    secret.write_bytes(b"secret")
    (folder / "link.mp4").symlink_to(secret)
    (folder / "door").symlink_to(secret.parent)
    (folder / "loop.mp4").symlink_to(folder / "loop.mp4")
    (folder / "notes.txt").write_text("secret")
    (folder / "notes.srt").symlink_to(folder / "notes.txt")
    return secret


@pytest.mark.parametrize("role", ["film", "music", "subtitles", "dialogue_stem", "logo", "font"])
def test_a_path_outside_the_folders_is_refused(client, studio, folder, outside, role):
    ask = {"kind": "make", "film": f"{folder}/first_light.mp4", "music": f"{folder}/track.wav"}
    inside = ["../media-private/secret.mp4", "link.mp4", "door/secret.mp4", "loop.mp4", "notes.srt"]
    for name in [str(outside), *(f"{folder}/{each}" for each in inside), "a\0.mp4", ""]:
        response = client.post("/jobs", json=ask | {role: name})
        assert response.status_code == 400
        assert "start beat serve with its folder" in response.json()["detail"]
    assert not studio.jobs.all()


@pytest.mark.parametrize(
    "address", ["/static/%2e%2e/guard.py", "/runs/%2e%2e/1/trailer.mp4", "/jobs/%2e%2e/file"]
)
def test_an_address_cannot_climb_out(client, address):
    assert client.get(address).status_code in (400, 404)


def test_only_media_inside_the_folders_are_listed(client, folder, outside):
    (folder / "reels").mkdir()
    for name in ("reels/one.MOV", f"{MARKUP}.wav", ".hidden.mp4", os.fsdecode(b"\xff.mp4")):
        (folder / name).touch()
    page = Page(client.get("/").text)
    listed = {Path(value).relative_to(folder).as_posix() for value in page.values("value") if value}
    assert listed == {"first_light.mp4", "track.wav", "reels/one.MOV", f"{MARKUP}.wav"}
    assert "hostile" not in page.values("id")


def test_a_listing_says_when_it_is_cut_short(client, monkeypatch):
    assert "too many files" not in client.get("/").text
    monkeypatch.setattr(library, "MOST_ENTRIES", 1)
    assert "too many files" in client.get("/").text


def test_a_file_is_not_a_folder_to_serve(folder, settings):
    with pytest.raises(InputError, match="is not a folder"):
        Studio([folder / "track.wav"], settings)


def test_uploads_of_one_name_are_both_kept_and_usable(client, studio):
    cue, takes = b"1\n00:00:01,000 --> 00:00:02,000\n", [b"Take one.", b"Take two."]
    paths = [
        client.put("/uploads?name=My film.srt", content=iter([cue, take])).json()["path"]
        for take in takes
    ]
    assert [studio.library.admit(path).read_bytes() for path in paths] == [cue + x for x in takes]
    assert "My film.srt (uploaded)" in client.get("/").text


@pytest.mark.parametrize(
    "name", ["../a.mp4", "/a.mp4", ".mp4", "a.py", "a\n.mp4", "a" * 300 + ".mp4"]
)
def test_an_upload_needs_a_plain_media_name(client, studio, name):
    assert client.put("/uploads", params={"name": name}, content=b"x").status_code == 400
    assert not list(studio.home.glob("uploads/*"))


def test_an_upload_is_written_as_it_arrives_and_removed_if_it_breaks_off(studio):
    uploads = studio.library.uploads

    async def chunks():
        yield bytes(1 << 20)
        assert [file.stat().st_size for file in uploads.glob("*/.*")] == [1 << 20]
        raise EOFError

    with pytest.raises(EOFError):
        anyio.run(receive, uploads, "a.mp4", 0, chunks())
    assert not list(uploads.iterdir())
    with pytest.raises(InputError, match="no room"):
        anyio.run(receive, uploads, "a.mp4", 1 << 60, chunks())
