import errno
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
from support.trailers import beat, clips

from beat_trailer import api
from beat_trailer.errors import BeatError
from beat_trailer.progress import listening
from beat_trailer.settings import load_settings


@pytest.fixture
def own_home(make, home, tmp_path):
    """A home that a test may damage, with the sample already analysed."""
    make("warm.mp4")
    (folder := tmp_path / "home/cache/vectors").mkdir(parents=True)
    (shared,) = home.glob("cache/vectors/*.sqlite")
    # Another worker may be writing to it.
    with (
        closing(sqlite3.connect(shared, timeout=60)) as source,
        closing(sqlite3.connect(folder / shared.name)) as copy,
    ):
        source.backup(copy)
    return tmp_path / "home"


def test_a_full_disk_keeps_the_earlier_trailer_and_the_run_resumes(make, monkeypatch, tmp_path):
    first = make()
    before = {path: path.read_bytes() for path in tmp_path.glob("trailer.*")}

    def fill(source, target):
        target.write_bytes(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(target))

    with monkeypatch.context() as patch, pytest.raises(BeatError, match="free some space"):
        patch.setattr(shutil, "copyfile", fill)
        api.revise("drop shot 2", first.run)
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before
    assert clips(api.resume(first.run)) != clips(first)


def test_ctrl_c_leaves_no_output_and_no_ffmpeg(sample_film, sample_track, tmp_path):
    command = [sys.executable, "-m", "beat_trailer", "make", sample_film, sample_track]
    environment = os.environ | {"BEAT_HOME": str(tmp_path / "home")}
    process = subprocess.Popen(
        command,
        cwd=tmp_path,
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(tmp_path.glob("home/cache/*/*/tiny.rgb")):
        assert process.poll() is None
        time.sleep(0.01)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    alive = psutil.wait_procs(children, timeout=10)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_two_runs_at_once_on_one_film_agree(sample_film, sample_track, own_home, tmp_path):
    command = [
        sys.executable,
        "-m",
        "beat_trailer",
        "make",
        sample_film,
        sample_track,
        "--length",
        "20",
    ]
    environment = os.environ | {"BEAT_HOME": str(own_home)}
    both = [
        subprocess.Popen([*command, "-o", tmp_path / name], env=environment)
        for name in ("a.mp4", "b.mp4")
    ]
    assert [process.wait() for process in both] == [0, 0]
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()


def test_a_model_that_cannot_be_had_is_named_and_the_run_resumes_offline(
    sample_film, sample_track, make, own_home, tmp_path
):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "BEAT_HOME": str(own_home)}
    no_models = offline | {"HF_HUB_CACHE": str(tmp_path / "no models")}
    failed = beat(
        "make",
        sample_film,
        sample_track,
        "--length",
        20,
        "-i",
        "more rockets",
        cwd=tmp_path,
        env=no_models,
    )
    assert failed.returncode == 1
    assert "siglip2-base-patch16-224 could not be downloaded" in failed.stderr
    assert beat("resume", env=offline).returncode == 0
    assert (tmp_path / "trailer.mp4").exists()


def test_damage_all_through_the_cache_changes_nothing(make, own_home):
    settings = load_settings(home=own_home)
    first = make("first.mp4", settings=settings)
    for path in own_home.glob("cache/*/*/*"):
        path.write_bytes(path.read_bytes()[:-3] + b"bad")
    assert make("second.mp4", settings=settings).video.read_bytes() == first.video.read_bytes()


def test_freeing_the_cache_keeps_every_version_and_waits_for_work(make, own_home):
    settings, refusals = load_settings(home=own_home), []

    def try_to_clear(event):
        if (event.kind, event.text) == ("start", "Critic"):
            with pytest.raises(BeatError, match="at work") as refusal:
                api.clear_cache(settings=settings)
            refusals.append(refusal)

    with listening(try_to_clear):
        result = make(settings=settings)
    video, size = result.video.read_bytes(), sum(api.cache_sizes(settings=settings).values())
    assert refusals
    assert api.clear_cache(older_than_days=1, settings=settings) == 0
    assert api.clear_cache(settings=settings) == size > 0
    result.video.unlink()
    assert api.restore(1, settings=settings).video.read_bytes() == video
