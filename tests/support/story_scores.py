"""How well a `Story` agrees with the model-made labels in `story_labels.json`.

python tests/support/story_scores.py MEDIA_FOLDER
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from beat_trailer.messages.film import shot_at
from beat_trailer.settings import load_settings
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.story.index import index_story
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.media.probe import probe_film

LABELS = json.loads(Path(__file__).with_name("story_labels.json").read_text())
FILMS = [name for name in LABELS if name != "about"]


class Score(NamedTuple):
    right: int
    found: int
    labelled: int

    @property
    def precision(self):
        return self.right / max(self.found, 1)

    @property
    def recall(self):
        return self.right / max(self.labelled, 1)

    @property
    def f1(self):
        return 2 * self.right / max(self.found + self.labelled, 1)

    def __str__(self):
        return (
            f"precision {self.right}/{self.found}, recall {self.right}/{self.labelled}, "
            f"F1 {self.f1:.2f}"
        )


def score_film(path, cache):
    """The film's story, its scores by name, and the character that each label was paired with."""
    film, labels = probe_film(str(path)), LABELS[path.name]
    survey, until = survey_film(film, cache), film.rate.frame(labels["until_s"])
    story = index_story(film, survey, cache, until, until)
    return story, *score_story(story, survey.facts.shots, film.rate, labels)


def score_story(story, shots, rate, labels):
    def shots_at(times_s):
        return {shot_at(shots, rate.frame(at_s)) for at_s in times_s}

    starts = {scene.first_shot for scene in story.scenes[1:]}
    true, unsure = shots_at(labels["scenes"]), shots_at(labels["unsure_scenes"])
    scores = {"scenes": _score(starts, true, unsure)}
    off = {
        start: start + step for step in (1, -1) for start in starts if start + step in true - starts
    }
    scores["scenes, within a shot"] = _score({off.get(x, x) for x in starts}, true, unsure)
    free, pairs = list(story.characters), {}
    for name, times in labels["characters"].items():
        face, unsure = shots_at(times["face"]), shots_at(times["unsure"])
        true = face | shots_at(times["figure"])
        best = max(free, key=lambda each: _score(set(each.shots), true, unsure).f1, default=None)
        if best and true & set(best.shots):
            free.remove(best)
            pairs[name] = best
        scores[name] = _score(set(best.shots if name in pairs else ()), true, unsure)
        if face:
            found = set(best.face_shots if name in pairs else ())
            scores[f"{name}'s face"] = _score(found, face, unsure)
    return scores, pairs


def _score(found, true, unsure):
    return Score(len(found & true), len(found - (unsure - true)), len(true))


if __name__ == "__main__":
    for name in FILMS:
        story, scores, _ = score_film(Path(sys.argv[1], name), Cache(load_settings().cache_dir))
        print(name, [(each.looks_like, round(each.screen_s)) for each in story.characters])
        for what, score in scores.items():
            print(f"  {what}: {score}")
