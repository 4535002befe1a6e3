"""The bad shots are planted in the Aligner's answer; the render and the Critic are real."""

import pytest

from beat_trailer.agents import aligner
from beat_trailer.agents.filling import fill
from beat_trailer.graph import nodes
from beat_trailer.store.cut_file import read_cut


@pytest.fixture
def plant(monkeypatch):
    """For each round, how many clips are moved to lie across one of the film's cuts."""
    planted = []

    def plant(counts):
        boundaries = iter(range(3, 20))

        def spoiling(cut, material):
            cut, how = fill(cut, material)
            clips = list(cut.clips)
            for index in range(1, 1 + counts[len(planted)]):
                boundary = material.facts.survey.facts.shots[next(boundaries)].first_frame
                start = boundary - clips[index].frames // 2
                clips[index] = clips[index].model_copy(update={"source_frame": start})
            planted.append(clips)
            return cut.model_copy(update={"clips": clips}), how

        monkeypatch.setattr(nodes, "fill", spoiling)
        monkeypatch.setattr(aligner, "fill_or_hold", spoiling)
        return planted

    return plant


def test_the_critic_removes_a_planted_shot(make, plant):
    planted = plant([1, 0, 0])
    version = make().version
    bad, (first, second) = planted[0][1], version.rounds
    (finding,) = [each for each in first.critique.findings if each.rule == "no hidden cut"]
    assert (finding.at_s, finding.fix.id) == (bad.at_frame / 24, bad.id)
    assert finding.bar == next(s.bar for s in first.cut.steps if s.at_frame == bad.at_frame)
    assert version.delivered == 1
    assert second.critique.findings == []
    faulted = {fix.id for fix in first.critique.fixes}
    places = {(clip.at_frame, clip.source_frame) for clip in second.cut.clips}
    for clip in planted[0]:
        assert ((clip.at_frame, clip.source_frame) in places) != (clip.id in faulted)


def test_the_loop_stops_at_three_rounds_and_delivers_the_best(make, plant):
    plant([2, 1, 3, 0])
    result = make()
    assert len(result.version.rounds) == 3
    assert all(each.critique.fixes for each in result.version.rounds)
    assert result.version.delivered == 1
    assert read_cut(result.cut_file).clips == result.version.rounds[1].cut.clips
