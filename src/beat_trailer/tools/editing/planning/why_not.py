"""Why each shot of the film is not in a cut, worked out from the cut and its rules as they stand.

Every clip that BEAT chose is opened again, and each take is weighed in its place by the search's
own objective. For a cut that one search filled, those are the very figures that it had.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, runs
from beat_trailer.aligner.bar_dp import NO_CANDIDATE, Segment
from beat_trailer.aligner.ledger import Ledger
from beat_trailer.errors import InputError
from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Clip, Cut, Gap
from beat_trailer.messages.rules import Rules
from beat_trailer.messages.shot_reason import ShotReason, Verdict
from beat_trailer.tools.editing.changes import numbered
from beat_trailer.tools.editing.grid import edges_of, shortest_clip
from beat_trailer.tools.editing.guard import BURNT_IN_TEXT, SPOILERS, story_samples, usable_frames
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.removing import BY_REQUEST
from beat_trailer.tools.editing.planning.attempts import Candidates, attempts, plan_for
from beat_trailer.tools.editing.planning.excluded import TOO_SHORT, excluded_shots
from beat_trailer.tools.editing.planning.explain import weighty
from beat_trailer.tools.editing.planning.takes import MOST_TAKES, Takes, sample_of
from beat_trailer.tools.editing.terms import TIE, WORTH_NAMING, faults, why_chosen

KEPT_OUT = {
    SPOILERS: "it is in the spoiler zone",
    "the credits": "it is in the credits",
    BURNT_IN_TEXT: f"it has {BURNT_IN_TEXT}",
    "blank": "its picture is blank",
    "kept out by request": "you ruled out that part of the film",
    BY_REQUEST: "you banned it, or removed a clip of it",
}
"""By the guard's reason."""


class _Answer(NamedTuple):
    kind: Verdict
    words: str
    """They follow the shot's name."""
    clip: int | None = None
    terms: dict[str, float] | None = None


def why_not(material: Material, cut: Cut, shots: Iterable[int] | None = None) -> list[ShotReason]:
    """A reason for each of these shots, which count from 0, or for every shot of the film.

    Of a shot that is kept out, it tells only the rule. Raises `InputError` for an unknown shot.
    """
    facts, known = material.facts, material.facts.survey.facts.shots
    weighed, found = _Reasons(material, cut), []
    for number in range(len(known)) if shots is None else shots:
        if not 0 <= number < len(known):
            raise InputError(f"There is no shot {number}; the film's are 0 to {len(known) - 1}.")
        frames = slice(known[number].first_frame, known[number].last_frame + 1)
        span, answer = facts.span(frames.start, frames.stop), weighed.answer(number, frames)
        name = f"Shot {number} ({clock(span.start_s)} to {clock(span.end_s)})"
        found.append(
            ShotReason(
                **span.model_dump(),
                shot=number,
                kind=answer.kind,
                text=f"{name} {answer.words}",
                clip=answer.clip,
                terms=answer.terms or {},
            )
        )
    return found


def shot_number(material: Material, film_s: float) -> int:
    """The shot at this time of the film. Raises `InputError` if the film is not that long."""
    facts = material.facts
    if not 0 <= film_s < facts.length_s:
        raise InputError(f"The film lasts only {clock(facts.length_s)}; give a time within it.")
    # A time to a tenth that was copied from a list of shots may fall just before its shot.
    return facts.shot_at(facts.rate.frame(film_s + 0.05))


def _kept_out(reason: str, rules: Rules) -> str:
    if reason in KEPT_OUT:
        return f"is kept out: {KEPT_OUT[reason]}."
    if any(ban.reason == reason for ban in rules.bans):
        return f"is kept out: a clip of it was removed for a fault ({reason})."
    return (
        f"is kept out: it {reason}." if reason.startswith("shows ") else f"is kept out: {reason}."
    )


class _Reasons:
    """Tries the reasons from the plainest on, and weighs takes only if none of those holds."""

    def __init__(self, material: Material, cut: Cut) -> None:
        self.material, self.cut = material, cut
        self.excluded = {each.shot: each.reason for each in excluded_shots(material, cut.rules)}

    @cached_property
    def contest(self) -> "_Contest | None":
        cut = self.cut
        chosen = [clip for clip in cut.clips if clip.reason == "chosen"]
        if not (chosen and cut.steps and len(story_samples(self.material, cut.rules).still)):
            return None
        return _Contest(self.material, cut, chosen)

    def answer(self, number: int, frames: slice) -> _Answer:
        cut = self.cut
        showing = [
            c for c in cut.clips if frames.start < c.source_end and c.source_frame < frames.stop
        ]
        if showing:
            why = "" if showing[1:] else f" {why_chosen(cut, showing[0])}"
            words = f"is in the cut, as {numbered(cut, showing)}.{why}"
            return _Answer("in the cut", words, cut.clips.index(showing[0]) + 1)
        if (reason := self.excluded.get(number)) == TOO_SHORT:
            return _Answer("too short", "is too short for a clip, clear of its transitions.")
        if reason:
            return _Answer("kept out", _kept_out(reason, cut.rules))
        if not self.contest:
            return _Answer("not weighed", "had no place to win: BEAT chose none of the clips.")
        return self.contest.answer(number, frames)


class _Contest:
    """Every take of the film against every clip that BEAT chose. Arrays are clips by takes."""

    def __init__(self, material: Material, cut: Cut, chosen: list[Clip]) -> None:
        self.facts, self.cut, self.chosen = material.facts, cut, chosen
        settled = [clip for clip in cut.clips if clip not in chosen]
        gaps = [Gap(at_frame=clip.at_frame, frames=clip.frames) for clip in chosen]
        plan = plan_for(material, cut.model_copy(update={"clips": settled, "gaps": gaps}))
        self.usable = usable_frames(material, cut.rules)
        loosest = max((each.attempt for each in cut.searches), default=0)
        self.attempt = list(attempts(material, plan, self.usable))[: loosest + 1][-1]
        self.candidates = Candidates(material, plan)
        self.takes, own = self._with_own(self.candidates.takes(self.attempt))
        objective, edges = self.candidates.objective(self.takes, self.attempt), edges_of(plan.steps)
        places = [
            Segment(edges.index(clip.at_frame), edges.index(clip.end_frame), take)
            for clip, take in zip(chosen, own, strict=True)
        ]
        ledger = Ledger(objective, sorted([*places, *objective.problem.fixed]))
        self.pictures = [ledger.weight(x) * sum(ledger.picture(x).values()) for x in places]
        self.rivals = [ledger.rivals(place) for place in places]
        self.gain = np.array([each.gain for each in self.rivals])
        self.clip_of = dict(
            zip([*own, *np.flatnonzero(~self.takes.open)], [*chosen, *settled], strict=True)
        )

    def _with_own(self, takes: Takes) -> tuple[Takes, list[int]]:
        """The takes, and which is each chosen clip's. One that lies in none is given its own."""
        samples, appeal = self.candidates.samples, self.candidates.appeal
        rows = np.c_[takes.first, takes.end, takes.sample].tolist()
        count, own = int(takes.open.sum()), list[int]()
        for clip in self.chosen:
            span = clip.source_frame, min(clip.source_end, len(self.usable))
            inside = np.flatnonzero(takes.open & (takes.first <= span[0]) & (span[1] <= takes.end))
            if len(inside) and inside[0] not in own:
                own.append(int(inside[0]))
            else:
                rows.insert(count, [*span, sample_of(self.facts, samples, *span, appeal)])
                own.append(count)
                count += 1
        first, end, sample = np.array(rows, int).T
        return Takes(first, end, sample, np.arange(len(rows)) < count), own

    def answer(self, number: int, frames: slice) -> _Answer:
        takes = self.takes
        own = np.flatnonzero(
            takes.open & (frames.start <= takes.first) & (takes.end <= frames.stop)
        )
        if not len(own):
            return self._no_take(number, frames)
        if not np.isfinite(gain := self.gain[:, own]).any():
            return self._no_place(own.tolist())
        place, which = np.unravel_index(gain.argmax(), gain.shape)
        return self._closest(int(place), int(own[which]))

    def _no_take(self, number: int, frames: slice) -> _Answer:
        shortest = shortest_clip(self.cut.rate)

        def has_room(usable: Flags) -> bool:
            lengths = np.diff(runs(usable[frames]))
            return bool((lengths >= shortest).any())

        if not has_room(self.usable):
            return _Answer("too short", "is too short: no usable stretch of it makes a clip.")
        if not has_room(self.attempt.usable):
            return _Answer(
                "speech",
                "has speech all through it, or nearly. BEAT shows speech only with its line, "
                "while there is enough other footage.",
            )
        if number not in self.candidates.samples.shot:
            return _Answer("not weighed", "was not weighed: no still of it was fit to judge by.")
        return _Answer(
            "not weighed", f"was not among the {MOST_TAKES:,} most striking takes that are weighed."
        )

    def _no_place(self, own: list[int]) -> _Answer:
        """For takes that can stand in for no clip."""
        seconds = self.cut.rate.seconds
        fitting = [(each, take) for each in self.rivals for take in own if each.long_enough[take]]
        if not fitting:
            longest = int((self.takes.end - self.takes.first)[own].max())
            shortest = min(clip.frames for clip in self.chosen)
            return _Answer(
                "too short",
                f"is too short: its longest usable take is {seconds(longest):.2f} s, and the "
                f"shortest clip that BEAT chose lasts {seconds(shortest):.2f} s.",
            )
        if twins := [int(each.twin[take]) for each, take in fitting if each.allowed[take]]:
            twin = self.clip_of[twins[0]]
            words = f"looks too like {numbered(self.cut, [twin])} for both to be shown."
            return _Answer("too like a clip", words, self.cut.clips.index(twin) + 1)
        return _Answer(
            "kept out",
            "is kept out of each place that it is long enough for, since it shows speech under "
            "another line or a subject that is ruled out there.",
        )

    def _closest(self, place: int, take: int) -> _Answer:
        cut, clip, gain = self.cut, self.chosen[place], float(self.gain[place, take])
        number, terms = cut.clips.index(clip) + 1, weighty(self.rivals[place].of(take))
        if gain > -TIE:
            how = f"{gain:.2f} more than" if gain >= TIE else "the same as"
            words = (
                f"would score {how} clip {number}, but the search does not try every combination."
                if self._as_searched(place)
                else f"would now score {how} clip {number}. That clip was settled before the cut "
                "last changed or by an edit, and BEAT replaces only what it is asked to."
            )
            return _Answer("as good or better", words, number, terms)
        lost = f"by {-gain:.2f}, for {faults(terms)}"
        if any(each.twin[take] != NO_CANDIDATE for each in self.rivals):
            words = f"looks too like clip {number} for both to be shown, and lost to it {lost}."
            return _Answer("too like a clip", words, number, terms)
        words = f"came closest to clip {number}, and lost to it {lost}."
        fits = sum(bool(each.long_enough[take]) for each in self.rivals)
        if 2 * fits < len(self.rivals):
            length_s = cut.rate.seconds(self.takes.end[take] - self.takes.first[take])
            places = f"{fits} of the {len(self.rivals)} places"
            words += f" Its usable {length_s:.1f} s would fill only {places}."
        if self._outside_outline(take):
            return _Answer(
                "outside the outline", f"is outside the outline's scenes. It {words}", number, terms
            )
        return _Answer("outscored", words, number, terms)

    def _as_searched(self, place: int) -> bool:
        """Whether the last search chose this clip, and its picture is worth what it was then."""
        cut, id_ = self.cut, self.chosen[place].id
        if not (cut.searches and id_ in cut.searches[-1].clips and (score := cut.scores.get(id_))):
            return False
        return abs(score.weight * sum(score.terms.values()) - self.pictures[place]) < WORTH_NAMING

    def _outside_outline(self, take: int) -> bool:
        span = self.facts.span(int(self.takes.first[take]), int(self.takes.end[take]))
        parts = self.cut.outline.parts if self.cut.outline else []
        inside = (not part.scenes or any(map(span.overlaps, part.scenes)) for part in parts)
        return bool(parts) and not any(inside)
