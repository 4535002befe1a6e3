"""From the search's segments to clips, with the scores that say why they were chosen."""

from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.bar_dp import Segment
from beat_trailer.aligner.ledger import Ledger
from beat_trailer.messages.cut import Clip, RunnerUp, Score
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.material import Facts
from beat_trailer.tools.editing.planning.plan import Plan
from beat_trailer.tools.editing.planning.takes import Takes
from beat_trailer.tools.editing.planning.windows import Windows

RUNNERS_UP = 3
DIGITS = 3


def rounded(value: float) -> float:
    """As a cut stores it, and never a negative zero."""
    return round(float(value), DIGITS) + 0.0


def weighty(terms: dict[str, float]) -> dict[str, float]:
    """Rounded, and without those that are then 0."""
    return {name: rounded(value) for name, value in terms.items() if rounded(value)}


@dataclass
class Explainer:
    """Turns a segment into film frames, with the terms of its score and its runners-up."""

    facts: Facts
    plan: Plan
    samples: Samples
    takes: Takes
    ledger: Ledger
    windows: Windows

    def clip(self, segment: Segment) -> tuple[Clip, Score]:
        ledger, first = self.ledger, self._start(segment.candidate, segment)
        at_frame, end_frame = map(int, ledger.problem.edges[[segment.start, segment.end]])
        frames = end_frame - at_frame
        clip = Clip(
            at_frame=at_frame,
            frames=frames,
            source_frame=first,
            speed=min(int(self.takes.end[segment.candidate] - first) / frames, 1.0),
            reason="chosen",
        )
        score = Score(
            terms={name: rounded(value) for name, value in ledger.picture(segment).items()},
            weight=round(ledger.weight(segment), DIGITS + 1),
            context=weighty(ledger.context(segment)),
        )
        return clip, score.model_copy(update={"runners_up": self._runners_up(segment, score.total)})

    def _runners_up(self, segment: Segment, total: float) -> list[RunnerUp]:
        rivals, found = self.ledger.rivals(segment), []
        gain = rivals.gain
        gain[segment.candidate] = -np.inf
        for take in (each for each in np.argsort(-gain)[:RUNNERS_UP] if np.isfinite(gain[each])):
            at, terms = self._start(take, segment), weighty(rivals.of(take))
            worst_first = sorted(terms, key=terms.__getitem__)
            found.append(
                RunnerUp(
                    source_frame=at,
                    shot=self.facts.shot_at(at),
                    score=rounded(total + gain[take]),
                    differs={name: terms[name] for name in worst_first[:2] + worst_first[-1:]},
                )
            )
        return found

    def _start(self, take: int, segment: Segment) -> int:
        span = slice(int(self.takes.first[take]), int(self.takes.end[take]))
        focus = int(self.samples.frame[self.takes.sample[take]])
        return self.windows.best(span, self.plan.steps[segment.start : segment.end], focus)
