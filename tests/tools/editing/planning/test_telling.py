"""What a trailer tells of a story with a loss in it, and what it keeps back."""

from dataclasses import dataclass, replace
from itertools import dropwhile

import numpy as np
import pytest
from support.synthetic import (
    DRAGON,
    LEAD,
    PlantedServices,
    filled,
    first_cut,
    revised,
    synthetic_material,
)

from beat_trailer.agents.tagline_choice import choose_taglines
from beat_trailer.messages import operations as ops
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import WordGaps
from beat_trailer.messages.outline import Outline
from beat_trailer.messages.rules import Rules
from beat_trailer.messages.story import Appearance
from beat_trailer.tools.analysis.pictures import wording
from beat_trailer.tools.editing.filling import with_picture, with_words
from beat_trailer.tools.editing.first_cut import blank_cut
from beat_trailer.tools.editing.operations.apply import apply
from beat_trailer.tools.editing.parts import placed_parts

BOND, SNATCH, GRIEF, PERIL, REUNION = (34, 36, 38), 52, 55, 77, (81, 82)
HUT, FINALE = range(9, 18), range(73, 92)
CARDS = ["Her friend is gone", "What will the search cost her?"]


@dataclass(frozen=True)
class Tale(PlantedServices):
    """The lead cares for the dragon, loses it, and finds it just before the spoiler zone."""

    bond: tuple = BOND
    stays: tuple = ()
    """Further shots that show the dragon."""
    voice: str | None = "high"

    def degree(self, samples, contrast):
        planted = {
            wording.TENDER: (*self.bond, *REUNION),
            wording.THREAT: (SNATCH, PERIL),
            wording.SHAKEN: (GRIEF,),
            wording.STRIKING: REUNION,
        }
        if contrast not in planted:
            return super().degree(samples, contrast) * (contrast in wording.CONTRASTS)
        return np.isin(samples.shot, planted[contrast]).astype(float)

    def story(self, until_frame):
        story = super().story(until_frame)
        shots = list(story.shots)
        for number in (*BOND, *REUNION, *self.stays):
            shot = self.facts.survey.facts.shots[number]
            frames = {"first_frame": shot.first_frame, "end_frame": shot.last_frame + 1}
            both = [Appearance(character=x, face=0.9, **frames) for x in (LEAD, DRAGON)]
            shots[number] = shots[number].model_copy(update={"appearances": both, "action": 0})
        looks = {LEAD: {"voice": self.voice}, DRAGON: {"kind": "figure"}}
        cast = [each.model_copy(update=looks.get(each.id, {})) for each in story.characters]
        return story.model_copy(update={"shots": shots, "characters": cast})


def tale(cache, **changes):
    material = synthetic_material(cache)
    return replace(material, services=Tale(material.facts, material.services.lines, **changes))


@pytest.fixture(scope="module")
def material(cache):
    return tale(cache)


@pytest.fixture(scope="module")
def cut(material):
    return first_cut(material)


def shots(material, clips):
    return [material.facts.shot_at(clip.source_frame) for clip in clips]


def test_the_reunion_is_kept_back_unless_it_is_asked_for(material, cut):
    assert not set(shots(material, cut.clips)) & set(REUNION)
    assert shots(material, cut.clips)[-1] == PERIL

    first, last = (material.facts.survey.facts.shots[number] for number in REUNION)
    scenes = [material.facts.span(first.first_frame, last.last_frame)]
    *parts, ending = cut.outline.parts
    parts.append(ending.model_copy(update={"scenes": scenes, "asked": True}))
    asked = apply(cut, [ops.Remove(id=cut.clips[-1].id)], material)
    asked = filled(material, asked.model_copy(update={"outline": Outline(parts=parts)}))
    assert shots(material, asked.clips)[-1] in REUNION


def test_a_conversation_stays_in_its_scene_and_the_finale_is_not_interrupted(material, cut):
    spoken = [n for n, clip in enumerate(cut.clips) if clip.reason == "line"][:2]
    between = shots(material, cut.clips[spoken[0] + 1 : spoken[1]])
    assert between and set(between) <= set(HUT)
    chosen = shots(material, [clip for clip in cut.clips if clip.reason == "chosen"])
    assert min(chosen[chosen.index(SNATCH) :]) < HUT.start
    assert min(dropwhile(lambda shot: shot not in FINALE, chosen)) > SNATCH


def test_a_dark_climax_is_cut_slowly_enough_to_be_read(material, cut):
    survey = material.facts.survey
    luma = survey.luma.copy()
    luma[survey.facts.shots[FINALE.start].first_frame :] = 15
    dark = replace(material, facts=replace(material.facts, survey=replace(survey, luma=luma)))

    def shortest(cut):
        return min(clip.frames for clip in cut.clips if shots(material, [clip])[0] in FINALE)

    assert shortest(cut) == 12 and shortest(first_cut(dark)) >= 24


@pytest.mark.parametrize("seconds", [30, 15])
def test_a_cut_down_keeps_the_bond_the_turn_and_the_reaction(material, cut, seconds):
    short = revised(material, cut, ops.SetLength(seconds=seconds))
    kept = dict(zip(shots(material, short.clips), short.clips, strict=True))
    assert set(BOND) & set(kept) and GRIEF in kept and kept[SNATCH].frames >= 24
    if seconds == 30:
        obstacle = next(frames for part, frames in placed_parts(short) if part.name == "obstacle")
        assert kept[SNATCH].at_frame in obstacle and kept[GRIEF].at_frame in obstacle


def test_cards_state_the_loss_and_ask_its_price_and_lead_to_her(material):
    assert choose_taglines(material, Rules(), "epic", 3, lambda _: True).texts == CARDS
    brief = Brief(film=material.facts.film.path, music=material.facts.music.path)
    cut = with_words(material, blank_cut(material, brief, 60, "Ember", []), [], CARDS)
    cut = with_picture(material, cut.model_copy(update={"word_gaps": WordGaps()}))
    starts = {part.name: frames.start for part, frames in placed_parts(cut)}
    loss, price = cut.taglines
    assert starts["escalation"] <= loss.at_frame and starts["climax"] == price.end_frame
    story = material.services.story(10**6)
    for card in cut.taglines:
        after = next(clip for clip in cut.clips if clip.at_frame == card.end_frame)
        assert LEAD in {each.character for each in story.appearances(after.source_frames)}


@pytest.mark.parametrize(
    ("changes", "rules", "cards"),
    [
        ({"voice": None}, {}, ["A friend is gone", "What will the search cost?"]),
        ({"bond": ()}, {}, CARDS[1:]),
        ({"stays": (58, 59, 64)}, {}, CARDS[1:]),
        ({}, {"dialogue": False}, CARDS[:1]),
    ],
    ids=["no voice to go by", "never dear", "never gone", "nothing said"],
)
def test_a_card_claims_only_what_the_film_bears_out(cache, changes, rules, cards):
    chosen = choose_taglines(tale(cache, **changes), Rules(**rules), "epic", 3, lambda _: True)
    assert chosen.texts == cards
