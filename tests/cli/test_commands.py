import json
import subprocess
import sys
from importlib import import_module

import pytest
from support.trailers import beat

from beat_trailer import api
from beat_trailer.cli.deferring import defer
from beat_trailer.errors import InputError
from beat_trailer.tools.times import seconds, time_range


def test_make_revise_chat_and_trace(sample_film, sample_track, tmp_path):
    made = beat(
        "make",
        sample_film,
        sample_track,
        "--length",
        "0:20",
        "--title",
        "First Light",
        cwd=tmp_path,
    )
    assert made.stdout.splitlines()[1:] == [
        str(tmp_path / f"trailer.{end}") for end in ("mp4", "otio", "json")
    ]
    assert 'now reads "Dawn".' in beat("revise", "call it Dawn", cwd=tmp_path).stdout

    chat = beat("chat", input="drop shot 99\ndrop shot 2\nundo\nquit\n")
    assert "99" in chat.stderr
    assert "Clip 2, at" in chat.stdout
    assert "Version 2 is the present one again." in chat.stdout

    text = beat("trace", "--version", 1).stdout
    for part in ("Analyzer, ", "-> Critique", "runners-up:", "energy ", "the spoiler zone"):
        assert part in text
    assert "BEAT chose it for " in text and "No model was called." in text
    reasons = json.loads(beat("trace", "--version", 1, "--shot", "all", "--json").stdout)
    assert [each["shot"] for each in reasons] == list(range(27))
    lost = next(each for each in reasons if each["terms"])
    assert lost["text"] in text
    at = f"{lost['start_s'] + 0.5}s"
    asked = beat("trace", "--version", 1, "--shot", lost["shot"], "--shot", at).stdout
    assert asked.startswith(f"{lost['text']}\n  In clip {lost['clip']}'s place, ")
    assert len(asked.splitlines()) == 2
    assert "Outline\n  " in text and "  The last image, " in text
    assert json.loads(beat("trace", "--json").stdout)["version"]["instruction"] == "call it Dawn"
    assert "version 2 of 3" in beat("runs").stdout.splitlines()[0]


def test_shots_and_bars_print_json(sample_film, sample_track):
    shots = json.loads(beat("shots", sample_film, "--json").stdout)["shots"]
    assert (shots[0]["first_frame"], shots[0]["last_frame"], len(shots)) == (0, 143, 27)
    bars = json.loads(beat("bars", sample_track, "--json").stdout)
    assert bars["downbeats_s"][2] - bars["downbeats_s"][1] == pytest.approx(2, abs=0.01)


def test_a_bad_input_gets_one_sentence_and_a_failing_exit(sample_track, tmp_path):
    (tmp_path / "film.mp4").write_text("not a film")
    failed = beat("make", "film.mp4", sample_track, cwd=tmp_path)
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
    assert "film.mp4" in failed.stderr


@pytest.mark.parametrize("words", ["--help", "trace", "export -f edl", "render trailer.json"])
def test_light_commands_import_no_model_library(make, tmp_path, words):
    make()
    imported = imported_by(*words.split(), cwd=tmp_path)
    assert "typer" in imported
    assert not imported & {"torch", "transformers", "langgraph", "langchain_core"}


def test_times_are_read_as_people_type_them():
    assert [seconds(text) for text in ("83.5", "1:23.5", "0:01:23.5", " 83.5s")] == [83.5] * 4
    assert seconds("1m23.5s") == 83.5
    assert time_range("1:00 - 2:30") == (60, 150)
    with pytest.raises(InputError, match="not a time"):
        seconds("1,5")


@pytest.mark.parametrize("request_", ["drop clip 2", "swap clips 3 and 4"])
def test_a_revision_of_one_clip_imports_only_what_it_uses(make, tmp_path, request_):
    made = make()
    imported = imported_by("revise", made.run, request_, cwd=tmp_path)
    assert api.present(made.run).version.number == 2
    runtimes = {"torch", "transformers", "onnx", "onnxruntime", "ctranslate2", "huggingface_hub"}
    libraries = {"scipy.ndimage", "scipy.signal", "scipy.special", "pysubs2", "jinja2", "openai"}
    clients = {"langgraph_sdk.client", "langsmith.types.dataset"}
    assert "langgraph" in {name.partition(".")[0] for name in imported}
    assert not imported & (runtimes | libraries | clients)


def test_a_deferred_package_gives_its_modules_at_once_and_its_names_when_asked(
    tmp_path, monkeypatch
):
    (tmp_path / "wide").mkdir()
    (tmp_path / "wide/__init__.py").write_text("from wide.slow import SLOW")
    (tmp_path / "wide/slow.py").write_text("SLOW = 1")
    (tmp_path / "wide/quick.py").write_text("QUICK = 2")
    monkeypatch.syspath_prepend(tmp_path)
    defer("wide")
    defer("no_such_package")
    assert import_module("wide.quick").QUICK == 2
    assert "wide.slow" not in sys.modules
    assert import_module("wide").SLOW == 1
    assert not hasattr(import_module("wide"), "OTHER")


def imported_by(*words, cwd):
    command = [sys.executable, "-X", "importtime", "-m", "beat_trailer", *words]
    ran = subprocess.run(command, capture_output=True, text=True, check=True, cwd=cwd)
    return {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
