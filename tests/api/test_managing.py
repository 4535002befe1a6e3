"""Naming and removing, over copies of the runs that release 0.1 stored. Nothing is rendered."""

import json
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from support.trailers import beat

from beat_trailer import api
from beat_trailer.api.delivery import vouch_for
from beat_trailer.api.working import working
from beat_trailer.errors import InputError
from beat_trailer.settings import load_settings
from beat_trailer.store.files import content_hash

RELEASED = Path(__file__).parents[1] / "store/released/1/with_media"
RUN, OTHER = "20270102-161845-356d", "20270102-161935-61eb"


@pytest.fixture
def settings(tmp_path):
    shutil.copytree(RELEASED / "runs", tmp_path / "home/runs")
    return load_settings(home=tmp_path / "home")


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file() and "lock" not in path.name}


def write(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def deliver_to(settings, run, output):
    """Write a trailer's files there as BEAT does, and make it the run's place."""
    written = [write(output.with_suffix(end), end) for end in (".mp4", ".otio", ".json")]
    card = write(output.with_name(f"{output.stem}_media") / "card.png")
    card.rename(card.with_name(f"{content_hash(card)[:8]}-card.png"))
    with working(settings) as home:
        vouch_for(home, [content_hash(path) for path in written])
    head = {"format": 1, "version": 1, "output": str(output)}
    write(settings.runs_dir / run / "head.json", json.dumps(head))


def make_from(settings, run, film):
    order = max((settings.runs_dir / run).glob("*/order.json"))
    text = order.read_text("utf-8")
    order.write_text(text.replace('"film.mp4"', json.dumps(str(film))), "utf-8")


def test_a_name_is_stored_found_and_taken_away(settings):
    assert api.rename(RUN, "  Für\nCannes ", settings=settings).heading == "Für Cannes"
    label = settings.runs_dir / RUN / ".name.json"
    assert json.loads(label.read_bytes()) == {"format": 1, "name": "Für Cannes"}
    assert [run.run for run in api.find_runs("FÜR road", settings=settings)] == [RUN]
    assert api.find_runs("cannes venice", settings=settings) == []
    for bad in ("a" * 101, "a\x1b[2J"):
        with pytest.raises(InputError, match="printable characters"):
            api.rename(RUN, bad, settings=settings)
    label.write_text('{"format": 2}')
    assert api.details(RUN, settings=settings).heading == "The Road"
    assert api.rename(RUN, "", settings=settings).name == ""
    assert not label.exists()


def test_removing_takes_the_runs_own_files_and_no_other(settings, tmp_path):
    studio, own = tmp_path / "home/studio", settings.runs_dir / RUN
    deliver_to(settings, RUN, studio / "trailers/1a/film-trailer.mp4")
    deliver_to(settings, OTHER, tmp_path / "out/trailer.mp4")
    theirs = [
        write(studio / "trailers/1a/film-trailer.json", "edited"),
        write(own / "notes.txt"),
        write(own / "2/feedback.txt"),
    ]
    theirs += [
        write(studio / "trailers/1a/poster.png"),
        write(studio / "trailers/1a/film-trailer_media/0a1b2c3d-title.png", "retouched"),
        write(studio / f"exports/{RUN}/1/a-30s.json", "edited"),
    ]
    (own / "1/round-9.mp4").symlink_to(write(tmp_path / "elsewhere/film.mp4"))
    ours = {write(studio / f"chats/{RUN}.jsonl"), write(studio / f"exports/{RUN}/1/a.srt", ".mp4")}
    write(studio / "trailers/1a/film-trailer.package.zip", ".mp4")
    ours |= {*files(own), *studio.glob("trailers/1a/*_media/*"), *studio.glob("*/1a/film-*.*")}
    before = files(tmp_path)

    told = api.removal(RUN, settings=settings)
    assert files(tmp_path) == before
    assert api.remove(RUN, settings=settings) == told
    assert before - files(tmp_path) == ours - set(theirs)
    assert set(map(Path, told.kept)) == set(theirs)

    assert api.remove(OTHER, settings=settings).kept == [str(tmp_path / "out/trailer.mp4")]
    assert len(files(tmp_path / "out")) == 4
    assert not (settings.runs_dir / OTHER).exists()
    assert len(api.runs(settings=settings)) == 1


def test_an_edited_timeline_keeps_its_media_and_a_run_its_own_input(settings, tmp_path):
    studio = tmp_path / "home/studio"
    deliver_to(settings, RUN, output := studio / "trailers/1a/film-trailer.mp4")
    write(output.with_suffix(".otio"), "edited")
    make_from(settings, RUN, film := write(studio / f"exports/{RUN}/1/a.mp4", ".mp4"))
    media = list(studio.glob("trailers/1a/*_media/*"))
    api.remove(RUN, settings=settings)
    assert files(studio) == {film, output.with_suffix(".otio"), *media} and media


def test_a_trailer_that_links_into_the_store_takes_nothing_beside_it(settings, tmp_path):
    deliver_to(settings, RUN, output := tmp_path / "out/trailer.mp4")
    output.unlink()
    output.symlink_to(write(tmp_path / "home/studio/trailers/1a/film-trailer.mp4", ".mp4"))
    before = files(tmp_path / "out")
    api.remove(RUN, settings=settings)
    assert files(tmp_path / "out") == before


def test_an_upload_goes_alone_and_a_damaged_request_does_not_hide_who_needs_it(settings, tmp_path):
    film = write(tmp_path / "home/studio/uploads/0a1b2c3d/reel.mp4")
    notes = write(film.with_name("notes.txt"))
    make_from(settings, RUN, film)
    write(settings.runs_dir / RUN / "9/order.json", "{")
    with pytest.raises(InputError, match="still needed"):
        api.remove_upload("0a1b2c3d", settings=settings)
    api.remove_upload("0a1b2c3d", even_if_needed=True, settings=settings)
    assert files(film.parent) == {notes}


def test_a_run_that_is_at_work_or_that_another_is_made_from_stays(settings):
    make_from(settings, OTHER, settings.runs_dir / RUN / "1/trailer.mp4")
    before = files(settings.runs_dir)
    with pytest.raises(InputError, match=f"Run {OTHER} is made from trailer.mp4"):
        api.remove(RUN, settings=settings)
    with FileLock(settings.runs_dir / OTHER / "lock"), pytest.raises(InputError, match="worked on"):
        api.remove(OTHER, settings=settings)
    for name in ("", "..", f"{RUN}/1", None):
        with pytest.raises(InputError, match="no run called"):
            api.remove(name, settings=settings)
    assert files(settings.runs_dir) == before


def test_an_upload_that_a_run_needs_goes_only_when_that_is_allowed_for(settings, tmp_path):
    film = write(tmp_path / "home/studio/uploads/0a1b2c3d/reel.mp4")
    make_from(settings, RUN, film)
    api.rename_upload("0a1b2c3d", "Graded", settings=settings)
    (found,) = api.find_uploads("graded", settings=settings)
    assert (found.path, found.needed_by) == (str(film), ["The Road (356d)"])
    with pytest.raises(InputError, match="Graded is still needed by The Road"):
        api.remove_upload(found.key, settings=settings)
    with FileLock(settings.runs_dir / RUN / "lock"), pytest.raises(InputError, match="worked on"):
        api.remove_upload(found.key, even_if_needed=True, settings=settings)
    with pytest.raises(InputError, match="no such upload"):
        api.remove_upload("..", even_if_needed=True, settings=settings)
    api.remove(RUN, settings=settings)
    assert film.exists()
    api.remove_upload(found.key, settings=settings)
    assert not film.parent.exists()


def test_the_command_removes_only_when_told_to_and_a_damaged_run_too(settings):
    def command(*arguments):
        return beat(*arguments, env=os.environ | {"BEAT_HOME": str(settings.home)})

    assert command("rename", RUN, "Cannes").stdout.endswith('"Cannes"\n')
    write(settings.runs_dir / OTHER / "2/order.json", "{")
    unasked = command("remove", OTHER)
    assert (unasked.returncode, unasked.stderr.endswith("add --yes.\n")) == (1, True)
    assert (settings.runs_dir / OTHER / "head.json").exists()
    assert command("remove", OTHER, "--yes").stdout.startswith(f"Removed run {OTHER}")
    assert not (settings.runs_dir / OTHER).exists()
