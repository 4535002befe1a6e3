import json
import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from support import planted
from typer.testing import CliRunner

from beat_trailer import api
from beat_trailer.aligner.checkpoint import load_checkpoint
from beat_trailer.cli import application
from beat_trailer.errors import InputError
from beat_trailer.progress import listening
from beat_trailer.training.recipe import Recipe, read_recipe

SETTINGS = planted.SMALL | {
    "finetune_epochs": 6,
    "finetune_batch": 4,
    "finetune_rate": 0.003,
    "validation_share": 0.25,
    "precision": "fp32",
    "save_every_s": 0,
}
OPTIONS = [f"--set={name}={value}" for name, value in SETTINGS.items()]

KILLED_AT_EPOCH_2 = """
import os, signal
from beat_trailer.cli import main
from beat_trailer.progress import listening

with listening(lambda event: "epoch 2:" in event.text and os.kill(os.getpid(), signal.SIGKILL)):
    main()
"""


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    examples = {f"{seed}-1": planted.pair(seed) for seed in range(11)}
    return planted.write_mmsc(tmp_path_factory.mktemp("mmsc"), examples)


@pytest.fixture(scope="module")
def unbroken(pairs, tmp_path_factory):
    output = tmp_path_factory.mktemp("unbroken") / "muva.safetensors"
    return api.train(output, pairs=[pairs], recipe=Recipe(**SETTINGS))


def test_the_command_reports_its_training_and_names_the_encoders(pairs, tmp_path):
    output = tmp_path / "muva.safetensors"
    result = CliRunner().invoke(
        application(), ["train", f"--pairs={pairs}", f"-o{output}", "--json", *OPTIONS]
    )
    report = json.loads(result.stdout)
    assert len(report["held_out"]) == 3
    first, *_, last = (epoch["validation"]["divergence"] for epoch in report["history"])
    assert last < first
    model = load_checkpoint(output, "MMSC's audio features", "facebookresearch/imagebind_huge")
    assert (model.config.audio_dim, model.config.dim) == (planted.AUDIO, 16)
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_training_goes_on_to_the_same_weights(pairs, unbroken, tmp_path):
    output = tmp_path / "muva.safetensors"
    command = [sys.executable, "-c", KILLED_AT_EPOCH_2, "train", "--pairs", pairs, "-o", output]
    assert subprocess.run([*command, *OPTIONS], capture_output=True).returncode == -9
    assert not output.exists()
    with pytest.raises(InputError, match="other data or settings"):
        api.train(output, pairs=[pairs], recipe=Recipe(**SETTINGS, seed=1))
    notes = []
    with listening(lambda event: notes.append(event.text)):
        resumed = api.train(output, pairs=[pairs], recipe=Recipe(**SETTINGS))
    assert "Going on after stage 2, epoch 2." in notes
    assert resumed.history == unbroken.history
    torch.testing.assert_close(load_file(output), load_file(unbroken.checkpoint), rtol=0, atol=0)


def test_two_processes_learn_what_one_does(pairs, unbroken, tmp_path):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    launcher.append("--local-addr=127.0.0.1")
    command = ["-m", "beat_trailer", "train", "--pairs", pairs, "-o", tmp_path / "m.safetensors"]
    run = subprocess.run(
        [*launcher, *command, "--json", *OPTIONS],
        capture_output=True,
        text=True,
        env=os.environ | {"BEAT_DEVICE": "cpu"},
    )
    assert "in 2 processes" in run.stderr
    for both, alone in zip(json.loads(run.stdout)["history"], unbroken.history, strict=True):
        assert both["loss"] == pytest.approx(alone.loss, rel=1e-3)
        assert both["validation"] == pytest.approx(alone.validation.model_dump(), rel=1e-3)


def test_a_training_can_begin_from_a_checkpoint_of_its_own_sizes(pairs, unbroken, tmp_path):
    options = {"pairs": [pairs], "start_from": unbroken.checkpoint}
    recipe = Recipe(finetune_epochs=1, finetune_batch=4, validation_share=0.25)
    further = api.train(tmp_path / "m.safetensors", recipe=recipe, **options)
    assert further.recipe.dim == 16
    assert further.history[0].loss < 0.7 * unbroken.history[0].loss
    with pytest.raises(InputError, match="has dim 16, which cannot become 32"):
        api.train(tmp_path / "m.safetensors", recipe=Recipe(dim=32), **options)


def test_sets_mix_only_once_their_encoders_are_the_same(pairs, tmp_path):
    cmtd = planted.write_cmtd(tmp_path / "cmtd", {"1-1": planted.pair(50)})
    options = {"pairs": [cmtd, pairs], "recipe": Recipe(**SETTINGS | {"finetune_epochs": 1})}
    with pytest.raises(InputError, match="different encoders"):
        api.train(tmp_path / "m.safetensors", **options)
    named = {"audio": "MMSC's audio features", "visual": "facebookresearch/imagebind_huge"}
    (cmtd / "encoders.json").write_text(json.dumps(named))
    assert api.train(tmp_path / "m.safetensors", **options).audio_encoder == named["audio"]


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("m.safetensors", {}, "Give a folder"),
        ("m.safetensors", {"videos": ["absent"]}, "no folder"),
        ("absent/m.safetensors", {"videos": ["."]}, "no folder"),
        ("film.mp4", {"videos": ["."]}, r"named \*.safetensors"),
        ("m.safetensors", {"pairs": ["."]}, "no videos"),
    ],
)
def test_bad_input_is_refused(output, options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        api.train(output, **options)


def test_settings_override_the_preset_and_are_checked():
    recipe = read_recipe({"visual_encoder": "siglip", "layers": "2"}, "paper")
    assert (recipe.audio_encoder, recipe.visual_encoder, recipe.layers) == ("clap", "siglip", 2)
    for values, cause in [
        ({"layer": "2"}, "no setting layer;"),
        ({"finetune_rate": "nan"}, "finetune_rate cannot be used"),
        ({"dim": "24"}, "multiple of twice the heads"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_recipe(values)
