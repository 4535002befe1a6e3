import multiprocessing
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.films import convert
from typer.testing import CliRunner

from beat_trailer import api
from beat_trailer.api.catalogue.tasks import Task
from beat_trailer.api.catalogue.work import carry_out
from beat_trailer.cli import application
from beat_trailer.errors import BeatError
from beat_trailer.messages.batch import BatchReport, Row
from beat_trailer.progress import listening
from beat_trailer.settings import load_settings
from beat_trailer.store.cut_file import read_cut
from beat_trailer.tools.media.probe import probe_film
from beat_trailer.training.features import title_features
from beat_trailer.training.recipe import Recipe


@pytest.fixture
def missing(tmp_path):
    """Two rows that fail at once."""
    (tmp_path / "list.csv").write_text("film,music\na.mp4,m.wav\nb.mp4,m.wav\n")
    return tmp_path / "list.csv"


def test_a_bad_film_fails_alone_and_a_second_run_skips(tmp_path, sample_film, sample_track):
    (tmp_path / "broken.mp4").write_text("not a film")
    (tmp_path / "music.wav").write_bytes(sample_track.read_bytes())
    manifest = tmp_path / "list.csv"
    manifest.write_text(
        "film,music,length,title,draft\n"
        "broken.mp4,music.wav,10,,yes\n"
        f"{sample_film},music.wav,10,Dawn,yes\n"
    )
    result = CliRunner().invoke(application(), ["batch", str(manifest)])
    assert result.exit_code == 1
    assert "1 made, 0 skipped, 1 failed" in result.stdout
    bad, good = BatchReport.model_validate_json(
        (tmp_path / "list.report.json").read_text()
    ).outcomes
    assert (bad.line, bad.status, bad.worker) == (2, "failed", good.worker)
    assert "broken.mp4 cannot be read" in bad.error
    video = tmp_path / "trailers" / "first_light-music.mp4"
    assert probe_film(video).duration_s == pytest.approx(10, abs=0.05)
    assert "Dawn" in [card.text for card in read_cut(video.with_suffix(".json")).cards]

    written = video.stat().st_mtime_ns
    again = api.batch(manifest, workers=2).outcomes
    assert [(each.status, each.run) for each in again] == [("failed", None), ("skipped", good.run)]
    assert video.stat().st_mtime_ns == written
    assert again[0].worker != again[1].worker


def test_a_row_made_again_on_another_machine_leaves_no_copies(
    tmp_path, sample_film, sample_track, cache
):
    cache.root.mkdir(exist_ok=True)
    for title, runs in (("One", "here"), ("Two", "there")):
        row = Row(
            film=str(sample_film),
            music=str(sample_track),
            output=str(tmp_path / "t.mp4"),
            length_s=10,
            title=title,
        )
        (tmp_path / runs).mkdir()
        (tmp_path / runs / "cache").symlink_to(cache.root)
        assert carry_out(Task(2, row, load_settings(home=tmp_path / runs), None)).status == "made"
    assert not list(tmp_path.glob("*.edited-*"))


def test_features_leave_training_nothing_to_compute(tmp_path, sample_film, sample_track, cache):
    inputs = "-ss", 20, "-i", sample_film, "-i", sample_track
    trailer = convert(*inputs, "-t", 6, "-preset", "ultrafast", tmp_path / "trailer.mp4")
    row = Row(film=str(sample_film), official_trailer=str(trailer))
    task = Task(2, row, load_settings(), Recipe())
    first, second = carry_out(task), carry_out(task)
    assert (first.status, first.error, second.status) == ("made", None, "skipped")
    assert any("has no sound" in note for note in first.notes)
    events = []
    with listening(events.append):
        assert len(title_features(probe_film(sample_film), cache).shots.features)
    assert not events


@pytest.mark.parametrize(("deaths", "error"), [(1, "no file at"), (2, "worker died 2 times")])
def test_a_row_whose_worker_dies_is_tried_once_more(missing, deaths, error):
    others = set(multiprocessing.active_children())
    with ThreadPoolExecutor(1) as pool:
        running, killed = pool.submit(api.batch, missing), set()
        while len(killed) < deaths and not running.done():
            # A new process takes far longer to import BEAT than this takes to see it.
            for worker in set(multiprocessing.active_children()) - others - killed:
                worker.kill()
                killed.add(worker)
            time.sleep(0.005)
        first, second = running.result().outcomes
    assert (first.attempts, second.attempts) == (2, 1)
    assert error in first.error
    assert "b.mp4" in second.error


def test_a_stopped_batch_leaves_a_report_and_no_worker(missing, tmp_path):
    def interrupt(outcome):
        raise KeyboardInterrupt

    others = multiprocessing.active_children()
    with pytest.raises(KeyboardInterrupt):
        api.batch(missing, on_outcome=interrupt)
    report = BatchReport.model_validate_json((tmp_path / "list.report.json").read_text())
    assert [outcome.status for outcome in report.outcomes] == ["failed", "waiting"]
    assert multiprocessing.active_children() == others


def test_a_wrong_address_is_refused_at_once(missing):
    pytest.importorskip("ray")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(BeatError, match="cannot be joined"):
            api.batch(missing, ray=f"127.0.0.1:{deaf.getsockname()[1]}")
    for address in ("", "local"):
        with pytest.raises(BeatError, match="HOST:PORT"):
            api.batch(missing, ray=address)
