"""Where files go, and what is left when writing them fails."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support.cuts import sample_cut
from typer.testing import CliRunner

from beat_trailer import api
from beat_trailer.cli import application
from beat_trailer.errors import InputError
from beat_trailer.store.cut_file import write_cut
from beat_trailer.store.files import write_text


@pytest.fixture(scope="module")
def cut_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cut")
    write_cut(sample_cut(folder), folder / "cut.json")
    return folder / "cut.json"


@pytest.mark.parametrize(
    ("command", "output", "written"),
    [
        ("export -f srt", "new/deeper/", "cut.srt"),
        ("export -f srt,vtt", "v1.2/", "cut.vtt"),
        ("export -f srt,vtt", "new", "cut.vtt"),
        ("render --draft", "v1.2/", "cut.mp4"),
    ],
)
def test_a_new_folder_is_made(cut_file, tmp_path, command, output, written):
    arguments = [*command.split(), str(cut_file), "-o", f"{tmp_path}/{output}"]
    CliRunner().invoke(application(), arguments, catch_exceptions=False)
    assert (tmp_path / output / written).stat().st_size


def test_make_writes_into_a_new_folder(sample_film, sample_track, tmp_path):
    result = api.make(sample_film, sample_track, f"{tmp_path}/new/", length_s=20, review=True)
    assert result.video == tmp_path / "new/trailer.mp4"
    assert result.video.parent.is_dir()


def test_a_file_is_not_taken_for_a_folder(cut_file, tmp_path):
    with pytest.raises(InputError, match="Several formats need a folder"):
        api.export(["srt", "vtt"], cut_file, tmp_path / "a.srt")
    with pytest.raises(InputError, match="cannot be made"):
        api.export(["srt"], cut_file, f"{cut_file}/")
    assert list(tmp_path.iterdir()) == []


ON_A_FULL_DISK = """
import json, os, sys
from pathlib import Path
import numpy as np
from beat_trailer import api
from beat_trailer.api.stores import stored_runs
from beat_trailer.errors import BeatError
from beat_trailer.store.cache import Cache
from beat_trailer.store.vectors import cached_vectors

def stored(work):
    with stored_runs(None):
        work(Cache(Path("disk")))

rows = np.ones((99, 9999))
Path("disk/filler").write_bytes(bytes(60_000))
jobs = {kind: (api.export, [kind], sys.argv[1], "disk") for kind in ("mp4", "stems", "edl")}
jobs["array"] = stored, lambda cache: cache.entry("a", 1, lambda at: np.save(at / "a", rows))
jobs["vectors"] = stored, lambda cache: cached_vectors(cache, "abcdefgh", lambda _: rows[:8])
said = {}
for name, (job, *arguments) in jobs.items():
    try:
        job(*arguments)
    except BeatError as error:
        said[name] = str(error).replace(os.getcwd() + "/", "")
print(json.dumps([said, [str(path) for path in Path("disk").rglob(".*")]]))
"""


def test_a_full_disk_names_the_file_and_keeps_no_part(cut_file, tmp_path):
    (tmp_path / "disk").mkdir()
    mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mounted += ['mount -t tmpfs -o size=64k none disk && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.call([*mounted, "true"], cwd=tmp_path):
        pytest.skip("needs a mount namespace")
    command = [*mounted, sys.executable, "-c", ON_A_FULL_DISK, cut_file]
    said, hidden = json.loads(subprocess.check_output(command, cwd=tmp_path))
    places = {"mp4": "cut.mp4 ", "stems": "cut.wav ", "edl": "cut_media/", "array": "a/"}
    for name, place in (places | {"vectors": "vectors/version-2.sqlite "}).items():
        assert said[name].startswith(f"disk/{place}")
        assert "cannot be written (No space left on device)" in said[name]
        assert ".part" not in said[name]
    assert hidden == []


STALLED_EXPORT = """
import sys, time
from pathlib import Path
from beat_trailer import cli
replace = Path.replace
def stall(draft, path):
    if path.suffix == ".mp4" and path.parent.name == "out":
        print(flush=True)
        time.sleep(60)
    return replace(draft, path)
Path.replace = stall
cli.main()
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_export_leaves_no_hidden_part(cut_file, tmp_path, number):
    out = tmp_path / "out"
    command = [sys.executable, "-c", STALLED_EXPORT, "export", cut_file, "-f", "mp4", "-o", out]
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        process.stdout.readline()
        assert len(list(out.glob(".*"))) == 1
        process.send_signal(number)
    deadline = time.monotonic() + 10
    while list(tmp_path.glob("*/*")) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert list(tmp_path.glob("*/*")) == []


def test_a_part_that_outlived_its_watchdog_goes_when_the_file_is_next_written(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    kept = {".a[1].1.part.srt", ".a[1].mine.part.srt", f".b.{ended.pid}.part.srt"}
    for name in (*kept, f".a[1].{ended.pid}.part.srt"):
        (tmp_path / name).touch()
    write_text(tmp_path / "a[1].srt", "")
    assert {path.name for path in tmp_path.glob(".*")} == kept
