"""From the search's segments to clips, with the scores that say why they were chosen."""

from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.aligner.bar_dp import Problem, Segment
from beat_trailer.messages.cut import Clip, RunnerUp, Score
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.material import Facts
from beat_trailer.tools.editing.planning.plan import Plan
from beat_trailer.tools.editing.planning.takes import Takes
from beat_trailer.tools.editing.planning.windows import Windows

RUNNERS_UP = 3


@dataclass
class Explainer:
    """Turns a segment into film frames, with the terms of its score and its runners-up."""

    facts: Facts
    plan: Plan
    samples: Samples
    takes: Takes
    problem: Problem
    terms: dict[str, Floats]
    segments: list[Segment]
    windows: Windows

    def clip(self, segment: Segment) -> tuple[Clip, Score]:
        problem, steps = self.problem, slice(segment.start, segment.end)
        frames = int(problem.edges[segment.end] - problem.edges[segment.start])
        others = [
            each.candidate for each in self.segments if each != segment and each.candidate >= 0
        ]
        free = problem.similarity[others].max(axis=0, initial=-1) <= problem.too_similar
        free[[*others, segment.candidate]] = False
        scores = np.where(
            free & (problem.capacity >= frames), problem.scores[steps].mean(0), -np.inf
        )
        runners_up = [
            take for take in np.argsort(-scores)[:RUNNERS_UP] if np.isfinite(scores[take])
        ]
        terms = {
            name: np.broadcast_to(term, problem.scores.shape)[steps, segment.candidate].mean()
            for name, term in self.terms.items()
        }
        first, *their_firsts = (
            self._start(take, segment) for take in (segment.candidate, *runners_up)
        )
        clip = Clip(
            at_frame=int(problem.edges[segment.start]),
            frames=frames,
            source_frame=first,
            speed=min(int(self.takes.end[segment.candidate] - first) / frames, 1.0),
            reason="chosen",
        )
        return clip, Score(
            terms={name: round(float(value), 3) for name, value in terms.items()},
            runners_up=[
                RunnerUp(
                    source_frame=at,
                    shot=self.facts.shot_at(at),
                    score=round(float(scores[take]), 3),
                )
                for take, at in zip(runners_up, their_firsts, strict=True)
            ],
        )

    def _start(self, take: int, segment: Segment) -> int:
        span = slice(int(self.takes.first[take]), int(self.takes.end[take]))
        focus = int(self.samples.frame[self.takes.sample[take]])
        return self.windows.best(span, self.plan.steps[segment.start : segment.end], focus)
