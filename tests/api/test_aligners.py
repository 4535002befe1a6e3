import pytest
import torch
from support.trailers import clips

from beat_trailer import api
from beat_trailer.aligner.checkpoint import save_checkpoint
from beat_trailer.aligner.muva import Muva, MuvaConfig
from beat_trailer.errors import InputError, ModelError
from beat_trailer.tools.analysis.encoders import encoder_names


def test_a_checkpoint_scores_the_shots_and_is_named(make, tmp_path):
    torch.manual_seed(0)
    model = Muva(
        MuvaConfig(audio_dim=32, visual_dim=768, dim=16, layers=1, cross_layers=1, heads=2)
    )
    save_checkpoint(model, tmp_path / "mine.safetensors", *encoder_names("acoustic", "siglip"))
    result = make(aligner=tmp_path / "mine.safetensors")
    assert result.version.scorer == "MuVA (mine.safetensors)"
    assert clips(result) != clips(make())
    with pytest.raises(InputError, match="was trained on acoustic descriptors"):
        make(aligner=tmp_path / "mine.safetensors", audio_encoder="clap")


def test_the_paper_preset_cuts_on_change_points_with_its_own_guard(make):
    with pytest.raises(ModelError, match="ImageBind is not installed"):
        make(preset="paper")
    result = make(preset="paper", visual_encoder="siglip")
    cut = result.cut
    assert result.version.story_end_s == pytest.approx(0.85 * 102.5, abs=0.1)
    tracked = {step.at_frame for step in make(review=True).cut.steps}
    assert not {step.at_frame for step in cut.steps} <= tracked
    assert all(0.9 <= clip.speed <= 1 for clip in cut.clips)
    terms = cut.scores[cut.clips[0].id].terms
    assert set(terms) == {"alignment", "energy", "importance", "request"}
    assert api.revise("drop shot 1", result.run).cut.steps == cut.steps


def test_the_ablations_of_table_five(make):
    everything = ["music-analyzer", "critic", "guard", "cards", "transitions", "bar-dp"]
    result = make(without=everything, title=None)
    cut = result.cut
    bars = [step.at_frame for step in cut.steps if step.stress == "downbeat" or not step.at_frame]
    assert [clip.at_frame for clip in cut.clips if clip.at_frame < cut.hit_frame] == bars
    assert {step.energy for step in cut.steps} == {0.5}
    assert (cut.cards, cut.rules.spoiler_share, len(result.version.rounds)) == ([], 0, 1)
    assert {clip.opens_with for clip in cut.clips} == {"cut"}
