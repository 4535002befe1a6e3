"""The terms of a cut's clips, and the reason for every shot."""

from dataclasses import replace

import pytest
from support.synthetic import first_cut, revised, synthetic_material

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import RunnerUp, Score
from beat_trailer.store.cut_file import read_cut, write_cut
from beat_trailer.tools import align
from beat_trailer.tools.editing.guard import story_end, usable_frames
from beat_trailer.tools.editing.planning.why_not import why_not
from beat_trailer.tools.editing.presets import DEFAULT, PAPER
from beat_trailer.tools.editing.terms import MISSED, TERMS, outcome, search_sums, why_chosen

GREEDY = replace(DEFAULT, elastic=False, phrasing=None)
ROUNDING = 0.05


@pytest.fixture(scope="module", params=[DEFAULT, PAPER, GREEDY], ids=["beat", "paper", "greedy"])
def made(request, cache):
    """The material, a first cut and a revision, and what Bar-DP returned in making each."""
    material, scores = replace(synthetic_material(cache), preset=request.param), []
    search = align.bar_dp

    def watched(*arguments):
        solution = search(*arguments)
        scores.append(solution and solution.score)
        return solution

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(align, "bar_dp", watched)
        first = first_cut(material, length_s=30)
        of_first = scores[:]
        going = [clip for clip in first.clips if clip.reason == "chosen"][1:4:2]
        second = revised(material, first, *(ops.Remove(id=clip.id) for clip in going))
    return material, (first, of_first), (second, scores[len(of_first) :])


@pytest.mark.parametrize("version", [1, 2])
def test_the_stored_terms_sum_to_the_searchs_objective(made, version, tmp_path):
    cut, returned = made[version]
    write_cut(cut, tmp_path / "cut.json")
    cut = read_cut(tmp_path / "cut.json")
    assert len(cut.searches) == len(search_sums(cut)) == version
    search = cut.searches[-1]
    terms = [value for id_ in search.clips for value in cut.scores[id_].weighed.values()]
    assert min(abs(search.objective - score) for score in returned if score) < 0.001
    assert sum(terms) + search.settled == pytest.approx(search.objective, abs=ROUNDING)
    assert {id_ for each in cut.searches for id_ in each.clips} >= cut.scores.keys()


def test_every_clip_has_a_sentence_and_every_runner_up_a_reason(made):
    material, (cut, _), _ = made
    for clip in (each for each in cut.clips if each.reason == "chosen"):
        score, said = cut.scores[clip.id], why_chosen(cut, clip)
        assert said.startswith("BEAT chose it ") and said.count(". ") == 0
        for other in score.runners_up:
            if other.score > score.total + 0.006:
                assert MISSED in outcome(score, other)
            elif other.score < score.total - 0.006:
                worst = min(other.differs, key=other.differs.get)
                assert other.differs[worst] < 0
                assert (TERMS[worst].fault if worst in TERMS else worst) in outcome(score, other)
    beaten = [x.runners_up[0].score > x.total + 0.006 for x in cut.scores.values() if x.runners_up]
    assert material.preset is GREEDY or sum(beaten) <= len(beaten) / 4


@pytest.mark.parametrize("version", [1, 2])
def test_every_shot_has_a_true_reason(made, version):
    material, cut = made[0], made[version][0]
    facts, usable = material.facts, usable_frames(material, cut.rules)
    shots, reasons = facts.survey.facts.shots, why_not(material, cut)
    shown = {facts.shot_at(clip.source_frame) for clip in cut.clips}
    assert [each.shot for each in reasons] == list(range(len(shots)))
    assert {each.shot for each in reasons if each.kind == "in the cut"} == shown
    assert {"kept out", "outscored"} <= {each.kind for each in reasons}
    scenes = [x for part in cut.outline.parts for x in part.scenes] if cut.outline else []
    for shot, reason in zip(shots, reasons, strict=True):
        frames = slice(shot.first_frame, shot.last_frame + 1)
        assert reason.kind != "not weighed" and reason.text.endswith(".")
        if shot.first_frame >= story_end(material, cut.rules):
            assert reason.text.endswith(("in the spoiler zone.", "in the credits."))
        if reason.kind == "kept out":
            assert usable[frames].sum() < cut.rate.fps / 2 or facts.speech[frames].any()
        if reason.kind == "speech":
            assert facts.speech[frames].any()
        if reason.kind == "outside the outline":
            assert scenes and not any(
                x.start_s <= reason.start_s and reason.end_s <= x.end_s for x in scenes
            )
        if reason.kind in ("outscored", "outside the outline"):
            assert sum(reason.terms.values()) < 0 and f"clip {reason.clip}," in reason.text
    banned = [each for each in reasons if "you banned it" in each.text]
    assert bool(banned) == (version == 2)


def test_a_shots_reason_has_the_figures_of_the_search_itself(made):
    """A shot comes closest wherever it does best, so at least as close as it did as a runner-up."""
    material, (cut, _), _ = made
    reasons, same = why_not(material, cut), 0
    for number, clip in enumerate(cut.clips, 1):
        score = cut.scores.get(clip.id)
        for other in score.runners_up[:1] if score else []:
            if (reason := reasons[other.shot]).kind != "in the cut":
                gain, stored = sum(reason.terms.values()), other.score - score.total
                assert gain >= stored - 0.02
                if reason.clip == number:
                    assert gain == pytest.approx(stored, abs=0.02)
                    same += 1
    assert same


def test_cuts_that_were_changed_by_hand_still_have_reasons(made):
    material, (cut, _), _ = made
    slipped = [clip.model_copy(update={"source_frame": 30}) for clip in cut.clips]
    asked = [clip.model_copy(update={"reason": "request"}) for clip in cut.clips]
    assert any(each.terms for each in why_not(material, cut.model_copy(update={"clips": slipped})))
    reasons = why_not(material, cut.model_copy(update={"clips": asked}))
    assert any("chose none of the clips" in each.text for each in reasons)
    with pytest.raises(InputError, match="no shot -1; the film's are 0 to"):
        why_not(material, cut, [-1])


def test_a_shot_that_would_beat_a_changed_clip_is_not_blamed_on_the_search(made):
    material, (cut, _), _ = made
    best = max(cut.scores, key=lambda id_: sum(cut.scores[id_].terms.values()))
    worst = min(why_not(material, cut), key=lambda each: sum(each.terms.values()))
    source = {"source_frame": cut.rate.frame(worst.start_s) + 2}
    clips = [clip.model_copy(update=source) if clip.id == best else clip for clip in cut.clips]
    number = [clip.id for clip in clips].index(best) + 1
    reasons = why_not(material, cut.model_copy(update={"clips": clips}))
    better = [x.text for x in reasons if (x.kind, x.clip) == ("as good or better", number)]
    assert better and all("replaces only what it is asked to" in each for each in better)


def test_a_score_of_release_one_is_not_taken_for_a_whole_one():
    score = Score(terms={"alignment": 1}, runners_up=[RunnerUp(source_frame=0, shot=0, score=2)])
    assert score.total == 1 and "costs that were not stored" in outcome(score, score.runners_up[0])
