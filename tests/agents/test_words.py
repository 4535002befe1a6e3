"""The words that a cut is given: cards and lettering from what the film shows, and its lines."""

from dataclasses import dataclass, field, replace
from functools import cache as remembered

import numpy as np
import pytest
from support.synthetic import PlantedServices, synthetic_material

from beat_trailer.agents.words import find_words
from beat_trailer.aligner.arrays import unit
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import WordGaps
from beat_trailer.messages.operations import FindLines
from beat_trailer.messages.rules import Rules
from beat_trailer.tools.analysis.pictures import qualities
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.vocabulary import FEARSOME, SETTINGS, SUBJECTS, TONES
from beat_trailer.tools.analysis.pictures.wording import showing
from beat_trailer.tools.delivery.cards.styles import STYLES
from beat_trailer.tools.editing.filling import with_words
from beat_trailer.tools.editing.first_cut import blank_cut
from beat_trailer.tools.editing.guard import story_samples
from beat_trailer.tools.editing.items import with_rules
from beat_trailer.tools.editing.length import suited_lines
from beat_trailer.tools.editing.naming import named
from beat_trailer.tools.editing.operations.apply import apply

COMEDY = {
    "a meadow": range(2, 10),
    "a rabbit": range(10, 40),
    "a squirrel": range(45, 60),
    "a shark": range(62, 64),
    "a ghost": range(95, 116),
}
"""The shots that show each. The shark is a glimpse, and the ghost is in the spoiler zone."""


@dataclass(frozen=True)
class PhrasedServices(PlantedServices):
    """A still's features point to the shipped phrases for what it shows, and for its tone."""

    embeddings: Embeddings = None
    shown: dict = field(default_factory=dict)
    tone: tuple = ()

    def stills(self, survey, indices):
        def distinct(phrases, among):
            ours, all_ = (self.embeddings.phrases(list(x)).mean(axis=0) for x in (phrases, among))
            return unit(ours - all_)

        @remembered
        def look(shot):
            noun = next((x for x, shots in self.shown.items() if shot in shots), "an object")
            subject = distinct([showing(noun)], map(showing, SUBJECTS))
            return 0.4 * subject + 0.2 * distinct(self.tone, sum(TONES.values(), ()))

        shots = map(self.facts.shot_at, survey.stills.frames[indices])
        return np.array([look(shot) for shot in shots])

    def degree(self, samples, contrast):
        return qualities.degree(self.embeddings, samples.features, contrast)


@pytest.fixture
def film(cache):
    def film(shown, tone, said=()):
        """`said` takes the place of the first planted lines, and the others are not spoken."""
        material = synthetic_material(cache)
        pairs = zip(material.services.lines, said, strict=False)
        lines = [line.model_copy(update={"text": text}) for line, text in pairs]
        looks = {"embeddings": Embeddings(cache), "shown": shown, "tone": tone}
        return replace(material, services=PhrasedServices(material.facts, lines, **looks))

    return film


def blank(material, length_s=60):
    brief = Brief(film=material.facts.film.path, music=material.facts.music.path)
    return blank_cut(material, brief, length_s, "Ember", [])


def words_for(material, cut=None):
    return find_words(material, cut or blank(material))


def test_a_silent_comedy_gets_round_letters_and_cards_that_name_what_it_shows(film):
    material = film(COMEDY, TONES["playful"])
    words = words_for(material)
    assert words.card_style == "playful"
    place, lead, newcomer = words.taglines
    assert place == SETTINGS["a meadow"]
    assert lead.startswith("Meet a") and lead.endswith("rabbit")
    assert newcomer.startswith("Then along comes") and newcomer.endswith("squirrel")
    samples = story_samples(material, Rules())
    assert set(samples.shot[named(material, samples, newcomer) > 0.5]) <= set(COMEDY["a squirrel"])
    assert named(material, samples, "One last journey") is None
    cut = with_words(material, blank(material), [], words.taglines)
    assert [card.text for card in cut.taglines] == words.taglines


def test_no_card_names_a_glimpse_a_spoiler_or_what_is_kept_out(film):
    material = film(COMEDY, TONES["playful"])
    shots = material.facts.survey.facts.shots
    squirrel = material.facts.span(shots[45].first_frame, shots[60].first_frame)
    cut = with_rules(blank(material, 90), keep_out=[squirrel])
    assert [x.split()[-1] for x in words_for(material, cut).taglines] == ["meadow", "rabbit"]


@pytest.mark.parametrize("style", TONES)
def test_the_lettering_follows_the_tone_even_with_no_card(film, style):
    material = film({}, TONES[style])
    words = words_for(material, blank(material, 15))
    assert (words.card_style, words.taglines) == (style, []) and style in STYLES


def test_a_style_that_the_user_chose_stays_and_a_plain_film_gets_no_card(film):
    material = film({}, TONES["playful"])
    cut = blank(material).model_copy(update={"card_style": "dread", "word_gaps": WordGaps(cards=2)})
    words = words_for(material, cut)
    assert (words.card_style, words.taglines) == ("dread", [])


def test_a_card_does_not_give_away_a_payoff_or_speak_the_wrong_language(film):
    def cards(*said):
        material = film({"a wolf": range(45, 52)}, (*TONES["dread"], *FEARSOME[0]), said)
        return words_for(material).taglines

    talk = "Hello.", "Thanks.", "What has been killing all our sheep?"
    assert cards(*talk, "Nobody has ever seen it.")[0].endswith("wolf")
    assert cards(*talk, "A wolf.") == []
    assert cards("Cette vallée cache un très vieux secret.", "Personne n'est jamais revenu.") == []


def test_a_number_of_lines_is_kept_to_even_when_it_is_the_usual_one(film):
    said = [
        *("What has been killing all our sheep?", "A wolf."),
        *("Where are you going so late?", "To find my brother."),
        *("How long do we have?", "Until the river freezes."),
    ]
    material = film({}, TONES["epic"], said)
    usual, cut = suited_lines(50), blank(material, 50)
    assert len(words_for(material, cut).lines) > usual
    asked = apply(cut, [FindLines(count=usual)], material)
    assert usual - 1 <= len(words_for(material, asked).lines) <= usual


def test_a_lead_that_is_sometimes_misread_does_not_become_a_second_character(film):
    material = film({"a rabbit": range(10, 40), "a bear": range(45, 60)}, TONES["playful"])
    assert words_for(material).taglines[-1].endswith("bear")
    samples = story_samples(material, Rules())
    rabbit, bear = material.services.embeddings.phrases([showing("a rabbit"), showing("a bear")])
    doubtful, apart = np.isin(samples.shot, range(45, 60)), bear - rabbit
    lead = samples.features[doubtful] @ apart - 0.01
    samples.features[doubtful] -= np.outer(lead, apart) / (apart @ apart)
    assert [text.split()[-1] for text in words_for(material).taglines] == ["rabbit"]


def test_open_country_is_a_journey_and_a_threat_waits_in_its_own_scene(film, cache):
    scenes = synthetic_material(cache).services.story(10**6).scenes
    lair = next(scene.shots for scene in scenes if scene.first_shot > 40 and len(scene.shots) >= 7)
    shown = {"the desert": range(2, 12), "a wolf": lair[:3], "a castle": lair[3:]}
    material = film(shown, (*TONES["dread"], *FEARSOME[0]))
    assert words_for(material).taglines == [
        "A journey across the desert",
        "Then came the wolf",
        "Something waits behind castle walls",
    ]
