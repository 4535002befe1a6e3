"""Material that needs no model and no video: a film of arrays, and a generated track.

    material = synthetic_material(cache)
    cut = first_cut(material)
    cut = revised(material, cut, ops.Insert(film_s=moment_of(material, "soup bowl")))

The film has the same shots, in seconds, at every frame rate. `SUBJECTS`, `LINES`,
`SCENE_STARTS`, `CAST` and `ACTION_SHOTS` say what is planted in it.
"""

import zlib
from bisect import bisect_right
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache as remembered
from itertools import pairwise

import numpy as np

from beat_trailer.aligner.arrays import unit
from beat_trailer.messages.base import Rate, Span
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import WordGaps
from beat_trailer.messages.dialogue import Script, SpokenLine
from beat_trailer.messages.film import FilmFacts, Shot
from beat_trailer.messages.media import Box, Film, Sound
from beat_trailer.messages.story import Appearance, GivenName, Moment, ShotStory
from beat_trailer.tools.analysis.dialogue.effects import Audition
from beat_trailer.tools.analysis.music.analysis import analyse_music
from beat_trailer.tools.analysis.pictures.samples import sample_shots
from beat_trailer.tools.analysis.pictures.subjects import Match, Sighting
from beat_trailer.tools.analysis.story.shown import numbered_subject
from beat_trailer.tools.analysis.story.summary import summarise
from beat_trailer.tools.analysis.survey.stills import Stills
from beat_trailer.tools.analysis.survey.survey import Survey
from beat_trailer.tools.editing.assemble import assemble
from beat_trailer.tools.editing.filling import with_picture, with_words
from beat_trailer.tools.editing.first_cut import blank_cut
from beat_trailer.tools.editing.guard import story_script
from beat_trailer.tools.editing.material import Facts, Material
from beat_trailer.tools.editing.operations.apply import apply
from beat_trailer.tools.media.probe import probe_sound
from support.music import write_building_track, write_track_on

SHOTS = 120
TEXT_SHOT, CREDITS_SHOT = 1, 116
DISSOLVED_INTO = (8, 45)
SUBJECTS = {
    "snow": (2, 3, 4, 5, 6, 7, 70, 71),
    "old man": (10, 12, 14, 16),
    "soup bowl": (18,),
    "alley": (24, 25),
    "market": (27, 28, 29, 30),
    "blood": (32, 33),
    "dragon": (33, 34, 36, 38, 41, 47, 50, 52, 76, 79, 102, 104),
    "sunset": (48, 49),
    "desert": (58, 59, 60),
    "forest": (63, 64, 65),
    "volcano": (100, 101),
}
"""The shots that show each. The volcano is only in the spoiler zone."""
LINES = [
    (10, 0.6, 2.4, "This blade has a dark past."),
    (12, 0.5, 3.0, "You are a fool for travelling alone."),
    (14, 0.5, 2.6, "What brings you to this land?"),
    (15, 0.4, 2.0, "I am searching for someone."),
    (16, 0.8, 2.8, "A dangerous quest for a lone hunter."),
    (35, 1.0, 1.6, "Hold still, little one."),
    (55, 0.7, 2.5, "I have been alone all my life."),
    (74, 0.6, 2.2, "We will never turn back."),
    (105, 0.6, 2.0, "It was you all along."),
]
"""The shot, the seconds into it, the length and the words. The last is in the spoiler zone."""
SCENE_STARTS = (0, 2, 9, 18, 22, 27, 31, 40, 48, 56, 62, 68, 73, 84, 92, 100, 108, 116)
"""The first shot of each scene."""
LEAD, DRAGON, OLD_MAN = 1, 2, 3
LOOKS = {LEAD: "a young woman", DRAGON: "a dragon", OLD_MAN: "an old man"}
CAST = {
    LEAD: (
        *(3, 5, 6, 9, 11, 13, 15, 17, 19, 23, 24, 28, 29, 31, 34, 35, 37, 39, 42, 44, 46, 49, 51),
        *(53, 55, 59, 61, 64, 66, 70, 74, 75, 77, 78, 80, 82, 86, 88, 93, 96, 101, 103, 105, 110),
    ),
    DRAGON: SUBJECTS["dragon"],
    OLD_MAN: SUBJECTS["old man"],
}
"""The shots that show each character. Faces are clear in all but the wide shots."""
WIDE_SHOTS = (*SCENE_STARTS, 3, 23, 59, 64, 70)
ACTION_SHOTS = (4, 5, 6, 7, *range(41, 46), *range(50, 55), *range(75, 84), *range(101, 105))
"""Each has a strong moment in its middle, loud if its number is even. Every third other shot has
a weak one."""
CHOSEN_FIRST = (2, 3, 0, 7, 4, 6, 1, 5)
"""The order in which `filled` takes lines: the question and its answer come first."""
TAGLINES = ("One friend lost", "One last journey", "No way home", "This winter")
TITLE = "Ember"
FEATURES = 32


@dataclass(frozen=True)
class PlantedServices:
    """A description means the shots of every planted subject whose name it contains."""

    facts: Facts
    lines: list[SpokenLine]
    scorer: str = "the training-free scorer"
    names: tuple[GivenName, ...] = ()
    _samples: dict = field(default_factory=dict)
    _stories: dict = field(default_factory=dict)

    def stills(self, survey, indices):
        """Stands in for `Embeddings`: stills of one shot look alike."""
        shots = [self.facts.shot_at(frame) for frame in survey.stills.frames[indices]]
        random = np.random.default_rng(3)
        looks = random.normal(size=(SHOTS, FEATURES))
        noise = random.normal(size=(len(indices), FEATURES))
        return unit(looks[shots] + 0.2 * noise + 0.5).astype(np.float32)

    def samples(self, until_frame):
        if until_frame not in self._samples:
            facts = self.facts
            self._samples[until_frame] = sample_shots(facts.survey, facts.rate, self, until_frame)
        return self._samples[until_frame]

    def story(self, until_frame):
        if until_frame not in self._stories:
            shots = [x for x in self.facts.survey.facts.shots if x.first_frame < until_frame]
            held = [_held(number, shot) for number, shot in enumerate(shots)]
            how = "being planted"
            self._stories[until_frame] = summarise(shots, held, self.facts.rate, LOOKS, how)
        return self._stories[until_frame].named(self.names)

    def text_ranges(self, until_frame):
        shot = self.facts.survey.facts.shots[TEXT_SHOT]
        return [range(shot.first_frame, shot.last_frame + 1)]

    def degree(self, samples, contrast):
        random = np.random.default_rng(zlib.crc32(contrast.toward[0].encode()))
        return samples.features @ random.normal(size=FEATURES)

    def presence(self, samples, subject):
        if shown := numbered_subject(self.story, samples, subject):
            return shown.presence
        return self.likely_shown(samples, subject).astype(np.float32)

    def likely_shown(self, samples, subject):
        if shown := numbered_subject(self.story, samples, subject):
            return shown.likely_shown
        return np.isin(samples.shot, shots_of(subject))

    def sightings(self, samples, stretches, subject):
        if shown := numbered_subject(self.story, samples, subject):
            return shown.sightings(stretches)
        seen = (self.facts.shot_at(each.start) in shots_of(subject) for each in stretches)
        return [Sighting(1.0, "shown") if each else Sighting(-1.0, "unseen") for each in seen]

    def match(self, samples, stretches, description):
        if shown := numbered_subject(self.story, samples, description):
            return shown.match(stretches)
        found = enumerate(self.sightings(samples, stretches, description))
        return [Match(index, 1.0, True) for index, each in found if each.verdict == "shown"]

    def find_shots(self, samples, description):
        if shown := numbered_subject(self.story, samples, description):
            return shown.find_shots()
        shots, firsts = np.unique(samples.shot, return_index=True)
        found = firsts[np.isin(shots, shots_of(description))]
        return [Match(index, 1.0, True) for index in found.tolist()]

    def script(self, until_s, kept_out):
        lines = [x for x in self.lines if x.end_s <= until_s and not any(map(x.overlaps, kept_out))]
        return Script(lines=lines, how="The lines were planted.")

    def alignment(self, samples, source_bars):
        return None

    def audition(self, span):
        """The bursts of the film's first scenes are its score."""
        scored = self.facts.shot_at(self.facts.rate.frame(span.start_s)) < SCENE_STARTS[2]
        return Audition(kept_db=-15 if scored else -1, notes_db=-40, speech_s=0)


@remembered
def synthetic_material(cache, rate="24", track="steady"):
    """`track` is "steady", 100 s at 120 BPM, or "drifting", which goes from 92 to 126 BPM."""
    folder, fps = cache.root.parent / "synthetic", Fraction(rate)
    rate, lines = Rate(num=fps.numerator, den=fps.denominator), _lines()
    music = analyse_music(probe_sound(_track(folder, track)), cache)
    survey = _survey(folder, rate, lines)
    facts = Facts(_film(folder, rate), survey, survey.facts.shots[CREDITS_SHOT].first_frame, music)
    return Material(facts, PlantedServices(facts, lines))


def first_cut(material, *operations, length_s=60, title=TITLE, **brief):
    """A first cut with lines and taglines. `brief` takes such as `cards_over_picture=True`."""
    brief = Brief(film=material.facts.film.path, music=material.facts.music.path, **brief)
    return revised(material, blank_cut(material, brief, length_s, title, []), *operations)


def revised(material, cut, *operations):
    """The cut after the operations, with its gaps filled."""
    return filled(material, apply(cut, operations, material))


def filled(material, cut):
    """What the Aligner and the Assembler make of the gaps, with planted lines and `TAGLINES`."""
    if (wanted := cut.word_gaps) != WordGaps():
        script = story_script(material, cut.rules).lines
        used = [*(line.source for line in cut.lines), *cut.rules.banned_lines]
        lines = [material.services.lines[index] for index in CHOSEN_FIRST]
        lines = [line for line in lines if line in script and not line.is_among(used)]
        lines = sorted(lines[: wanted.lines], key=lambda line: line.start_s)
        texts = [text for text in TAGLINES if all(card.text != text for card in cut.cards)]
        cut = with_words(material, cut, lines, texts[: wanted.cards])
    return assemble(material, with_picture(material, cut), cut)


def shots_of(description):
    return [shot for name, shots in SUBJECTS.items() if name in description for shot in shots]


def moment_of(material, subject, nth=0):
    """The film time of the middle of a shot that shows the subject."""
    shot = material.facts.survey.facts.shots[SUBJECTS[subject][nth]]
    return material.facts.rate.seconds((shot.first_frame + shot.last_frame) // 2)


def shows(material, clip, subject):
    return material.facts.shot_at(clip.source_frame) in SUBJECTS[subject]


@remembered
def _track(folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    if name == "steady":
        return write_building_track(folder / "steady.wav", 100).path
    beats_s = np.r_[0, np.cumsum(60 / np.linspace(92, 126, 160))]
    return write_track_on(folder / "drifting.wav", beats_s, beats_s[-1] + 3.5).path


@remembered
def _shot_starts_s():
    """With the film's end. Shots last from under a second to 14 s, and planted ones at least 5."""
    lengths_s = np.random.default_rng(0).lognormal(np.log(4.5), 0.7, SHOTS).clip(0.6, 14)
    planted = [*(line[0] for line in LINES), *shots_of(" ".join(SUBJECTS))]
    lengths_s[planted] = lengths_s[planted].clip(5)
    return np.r_[0, np.cumsum(lengths_s)].tolist()


def _held(number, shot):
    cast = [character for character, shots in CAST.items() if number in shots]
    wide, action = number in WIDE_SHOTS, number in ACTION_SHOTS
    frames = {"first_frame": shot.clear_first_frame, "end_frame": shot.clear_last_frame + 1}
    moment = Moment(
        frame=(shot.first_frame + shot.last_frame) // 2,
        strength=0.6 + number % 5 / 10 if action else 0.25,
        loud=action and number % 2 == 0,
    )
    return ShotStory(
        scene=bisect_right(SCENE_STARTS, number) - 1,
        scale="wide" if wide else "close" if cast and not action else "medium",
        action=0.7 + number % 4 / 10 if action else number % 4 / 10,
        face=bool(cast) and not wide,
        subject=Box(left=0.35, top=0.2, width=0.3, height=0.6) if cast else None,
        appearances=[Appearance(character=x, face=0 if wide else 0.9, **frames) for x in cast],
        moments=[moment] if action or number % 3 == 0 else [],
    )


def _lines():
    lines = []
    for shot, into_s, length_s, text in LINES:
        start_s = round(_shot_starts_s()[shot] + into_s, 2)
        asked = lines[-1].start_s if lines and lines[-1].text.endswith("?") else None
        span = {"start_s": start_s, "end_s": start_s + length_s}
        lines.append(SpokenLine(**span, text=text, clarity_db=25, question_s=asked))
    return lines


def _film(folder, rate):
    path = folder / "ember.mp4"
    path.write_bytes(b"This file stands for a film, and is never decoded.")
    times = {"path": str(path), "duration_s": _shot_starts_s()[-1], "start_s": 0}
    sound = Sound(stream=1, channels=2, **times)
    return Film(stream=0, rate=rate, width=640, height=272, sound=sound, **times)


def _survey(folder, rate, lines):
    edges, half = [rate.frame(at_s) for at_s in _shot_starts_s()], rate.frame(0.25)
    shots = [
        Shot(
            first_frame=first,
            last_frame=end - 1,
            opens_with="dissolve" if number in DISSOLVED_INTO else "cut",
            clear_first_frame=first + (half if number in DISSOLVED_INTO else 0),
            clear_last_frame=end - 1 - (half if number + 1 in DISSOLVED_INTO else 0),
        )
        for number, (first, end) in enumerate(pairwise(edges))
    ]
    speech = [Span(start_s=line.start_s + 0.1, end_s=line.end_s - 0.1) for line in lines]
    random, frames = np.random.default_rng(1), edges[-1]

    def by_shot(low, high):
        return np.repeat(random.uniform(low, high, SHOTS), np.diff(edges)).astype(np.float32)

    luma, contrast, motion, sharpness = (
        by_shot(*bounds) for bounds in ((50, 160), (25, 60), (0.5, 9), (20, 90))
    )
    at = np.arange(0, frames, rate.frame(0.5))
    loudness_db = np.full(frames, -30, np.float32)
    for number in (each for each in ACTION_SHOTS if each % 2 == 0):
        # A burst on the shot's moment, and weaker ones all through it.
        middle = (shots[number].first_frame + shots[number].last_frame) // 2
        since = np.arange(edges[number], edges[number + 1]) - middle
        decay_db = 30 * (since % rate.frame(1.5)) / rate.fps + 4 * (since // rate.frame(1.5) != 0)
        loudness_db[middle + since] = np.maximum(-10 - decay_db, -30)
    return Survey(
        key=f"synthetic {rate}",
        facts=FilmFacts(frames=frames, picture=Box(), shots=shots, speech=speech),
        luma=luma,
        contrast=contrast,
        motion=motion,
        skipped=np.zeros(frames, bool),
        loudness_db=loudness_db,
        pitches_hz=np.zeros(len(speech)),
        stills=Stills(folder / "no stills", np.zeros(len(at) + 1), at, Box(), sharpness[at]),
    )
