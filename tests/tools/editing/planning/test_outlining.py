"""The outline of a first cut, and how the shots keep to it."""

from dataclasses import replace
from itertools import groupby
from typing import get_args

import numpy as np
import pytest
from support.invariants import check_cut
from support.synthetic import (
    ACTION_SHOTS,
    CAST,
    DRAGON,
    LEAD,
    PlantedServices,
    first_cut,
    moment_of,
    revised,
    synthetic_material,
)

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.outline import PartName
from beat_trailer.tools.analysis.story.summary import summarise
from beat_trailer.tools.editing.changes import describe_changes
from beat_trailer.tools.editing.checks.story import check_story
from beat_trailer.tools.editing.guard import story_end
from beat_trailer.tools.editing.parts import NO_OUTLINE, describe_outline, kendall_tau, placed_parts
from beat_trailer.tools.editing.presets import PAPER


@pytest.fixture(scope="module")
def material(cache):
    return synthetic_material(cache)


@pytest.fixture(scope="module")
def cut(material):
    return first_cut(material)


def part(cut, name):
    """With the clips that BEAT chose for it."""
    found, frames = next(each for each in placed_parts(cut) if each[0].name == name)
    chosen = (clip for clip in cut.clips if clip.reason == "chosen")
    return found, [clip for clip in chosen if clip.at_frame + clip.frames // 2 in frames]


def shots(material, clips):
    return [material.facts.shot_at(clip.source_frame) for clip in clips]


@pytest.mark.parametrize("length_s", [30, 60])
@pytest.mark.parametrize(("rate", "track"), [("24", "steady"), ("30000/1001", "drifting")])
def test_a_first_cut_keeps_every_rule_of_story_and_rhythm(cache, rate, track, length_s):
    material = synthetic_material(cache, rate, track)
    verdicts = list(check_story(material, first_cut(material, length_s=length_s)))
    assert len(verdicts) == 9
    assert [each for each in verdicts if each.faults] == []


def test_the_parts_are_filled_from_their_scenes_in_short_runs(material, cut):
    assert [each.name for each in cut.outline.parts] == list(get_args(PartName))
    kept = [
        any(map(clip.source(cut.rate).overlaps, own.scenes))
        for own, clips in (part(cut, name) for name in get_args(PartName))
        for clip in clips
    ]
    assert np.mean(kept) >= 0.8 and kendall_tau(cut) >= 0.6
    story = material.services.story(story_end(material, cut.rules))
    scenes = [story.shots[shot].scene for shot in shots(material, cut.clips)]
    assert 1.7 <= np.mean([len(list(run)) for _, run in groupby(scenes)]) <= 4
    assert np.isin(shots(material, part(cut, "climax")[1]), ACTION_SHOTS).mean() >= 0.6
    assert set(shots(material, part(cut, "obstacle")[1])[-2:]) & set(CAST[LEAD])
    assert {"outline", "role", "lead", "line", "card", "murk"} <= set(
        cut.scores[cut.clips[0].id].terms
    )


def test_the_outline_reads_with_each_line_in_its_part(material, cut):
    said = describe_outline(cut)
    assert len(said) == 7 and said[0].startswith("The hook, 0:00.0 to ")
    assert [text for each in cut.outline.parts for text in each.lines] == [
        x.text for x in cut.lines
    ]
    assert all(line.text in " ".join(said) for line in cut.lines)
    after = revised(material, cut, ops.NoDialogue())
    assert not any(each.lines for each in after.outline.parts)


@pytest.mark.parametrize(
    "op", [ops.SetLength(seconds=30), ops.SetLength(seconds=75), ops.SetPace(steps=1), ops.Refill()]
)
def test_the_outline_outlasts_a_revision(material, cut, op):
    after = revised(material, cut, op)
    old, new = ([(x.name, x.scenes) for x in each.outline.parts] for each in (cut, after))
    starts = ([x.start for x in each.outline.parts] for each in (cut, after))
    assert np.allclose(*starts, atol=0.2 if after.frames < cut.frames else 0)
    assert new == old and kendall_tau(after) >= 0.5


def test_an_outline_that_the_rules_have_emptied_is_written_anew(material, cut):
    only = Span(start_s=250, end_s=450)
    after = revised(material, cut, ops.UseOnly(film=[only]))
    assert all(scene.overlaps(only) for each in after.outline.parts for scene in each.scenes)


def test_a_part_takes_another_scene_and_nothing_else_changes(material, cut):
    op = ops.SetPart(
        part="climax", film_s=[moment_of(material, "market"), moment_of(material, "snow")]
    )
    after = revised(material, cut, op)
    (own, clips), (_, old) = part(after, "climax"), part(cut, "climax")
    seen = [[clip.source(cut.rate).overlaps(scene) for scene in own.scenes] for clip in clips]
    market, snow = (np.flatnonzero(column) for column in np.transpose(seen))
    assert min(len(market), len(snow)) >= 3 and market.mean() < snow.mean()
    assert np.any(seen, axis=1).mean() >= 0.8
    assert [c for c in after.clips if c not in clips] == [c for c in cut.clips if c not in old]
    assert describe_changes(cut, after)[0].startswith('The part "climax" now draws on')
    assert part(revised(material, after, ops.Refill()), "climax")[0].scenes == own.scenes


def test_a_part_stays_with_a_character_even_in_a_first_cut(material):
    cut = first_cut(material, ops.SetPart(part="escalation", characters=[DRAGON]))
    assert np.isin(shots(material, part(cut, "escalation")[1]), CAST[DRAGON]).mean() >= 0.5


def test_a_part_is_refused_what_the_film_lacks_or_hides(material, cut):
    with pytest.raises(InputError, match="no character 9"):
        revised(material, cut, ops.SetPart(part="want", characters=[9]))
    with pytest.raises(InputError, match="No scene that may be shown"):
        revised(material, cut, ops.SetPart(part="want", film_s=[moment_of(material, "volcano")]))


def test_a_cut_with_no_outline_is_still_revised(material, cut):
    old = cut.model_copy(update={"outline": None})
    after = revised(material, old, ops.Remove(id=part(cut, "want")[1][0].id))
    check_cut(material, after)
    assert describe_outline(after) == [NO_OUTLINE] and not list(check_story(material, after))
    with pytest.raises(InputError, match="no outline"):
        revised(material, old, ops.SetPart(part="want"))
    assert revised(material, old, ops.Refill()).outline


def test_the_papers_preset_has_no_outline_and_none_of_its_terms(material):
    cut = first_cut(replace(material, preset=PAPER))
    assert cut.outline is None
    terms = {name for score in cut.scores.values() for name in score.terms}
    assert terms == {"alignment", "energy", "importance", "request"}


class OneEmptyScene(PlantedServices):
    def story(self, until_frame):
        bare = {"scene": 0, "appearances": [], "moments": [], "face": False, "action": 0}
        held = [shot.model_copy(update=bare) for shot in super().story(until_frame).shots]
        return summarise(self.facts.survey.facts.shots, held, self.facts.rate, set(), "Nobody.")


@pytest.mark.parametrize("length_s", [10, 60])
def test_one_scene_with_no_characters_and_no_lines_is_told_in_order(material, length_s):
    material = replace(material, services=OneEmptyScene(material.facts, material.services.lines))
    cut = first_cut(material, ops.NoDialogue(), length_s=length_s)
    check_cut(material, cut)
    assert cut.outline.parts[-1].name == "last image" and kendall_tau(cut) >= 0.6
