"""The graph's state: small messages only. Arrays stay in the cache."""

from itertools import accumulate

from pydantic import BaseModel

from beat_trailer.messages.brief import Analysis
from beat_trailer.messages.conversation import Reading
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import Loudness
from beat_trailer.messages.run import Job, Round
from beat_trailer.tools.editing.presets import preset_for

MOST_ROUNDS = 3


class Start(BaseModel):
    job: Job


class State(Start):
    analysis: Analysis | None = None
    reading: Reading = Reading()
    start: Cut | None = None
    """What the reading's operations were applied to."""
    cut: Cut | None = None
    """None once there is nothing more to render."""
    loudness: Loudness | None = None
    rounds: list[Round] = []
    sent_back: bool = False
    """Whether `job` is now an answer at a review, which refusing must not end the run."""

    def allows_round(self, number: int) -> bool:
        """Whether the Critic may send the cut back for this round, counted from 1."""
        settled = self.job.edited or self.job.worked
        return number <= MOST_ROUNDS and preset_for(self.job.brief).critic and not settled

    @property
    def best_round(self) -> int:
        """An index. Of rounds that measure alike, the first, unless a model has improved on it."""
        edits = [0, *accumulate(len(each.critique.operations) for each in self.rounds)]
        return max(range(len(self.rounds)), key=lambda n: (self.rounds[n].critique.merit, edits[n]))

    @property
    def known(self) -> Cut | None:
        """The rendered cut that this job changes, whose clips the user has seen."""
        job = self.job
        return (
            self.start
            if job.edited or (self.reading.corrects_last and job.cut and not job.unrendered)
            else job.cut
        )
