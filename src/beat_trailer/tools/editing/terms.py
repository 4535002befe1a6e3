"""The search's terms in an editor's words, and the sentence on why a clip is in the cut."""

from collections.abc import Mapping
from typing import NamedTuple

from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Clip, Cut, RunnerUp, Score

WORTH_NAMING = 0.05
TIE = 0.005
"""Scores are shown to a hundredth, so a smaller difference is none."""
MISSED = "the search does not try every combination, and missed it"


class Term(NamedTuple):
    meaning: str
    merit: str = ""
    """It follows "chosen for". A term that is never above 0 has none."""
    fault: str = ""
    """It follows "lost for". A term that is the same for every take has none."""


TERMS = {
    "alignment": Term(
        "How well the picture suits this point of the music",
        "suiting the music",
        "suiting the music less",
    ),
    "energy": Term(
        "Whether it moves as much as the music does",
        "moving as much as the music does",
        "moving too much or too little for the music",
    ),
    "importance": Term(
        "Faces, and what recurs through the film",
        "showing what matters in the film",
        "mattering less in the film",
    ),
    "request": Term(
        "What was asked for or against, and what another variant uses",
        "showing what you asked for",
        "being further from what you asked for",
    ),
    "picture": Term(
        "The cost of being dark, flat, soft or frozen", fault="a darker, softer or stiller picture"
    ),
    "murk": Term(
        "The cost of being too dark or flat to read at its length",
        fault="being harder to read in the time",
    ),
    "talking": Term("The cost of showing speech that is not heard", fault="showing muted speech"),
    "story": Term(
        "The cost of leaving the story's order, in a cut with no outline",
        fault="coming from too early or too late in the story",
    ),
    "outline": Term(
        "The cost of leaving the scenes of its part of the outline, or their order",
        fault="straying from the outline's scenes for that part",
    ),
    "role": Term(
        "Whether it shows what that part needs, and its characters",
        "showing what the story needs there",
        "showing less of what the story needs there",
    ),
    "lead": Term(
        "Whether it introduces the lead's face",
        "introducing the lead's face",
        "showing the lead's face less clearly",
    ),
    "line": Term(
        "Whether it shows who speaks or listens, or what the line names",
        "going with the line that is heard",
        "going less well with the line that is heard",
    ),
    "card": Term(
        "Whether it shows what the card before it names",
        "showing what the card before it names",
        "showing less of what the card before it names",
    ),
    "spoiler": Term(
        "The cost of a calm, late shot that looks like the story's resolution",
        fault="looking like the story's resolution",
    ),
    "saved for last": Term(
        "The cost of resembling the image kept for the end",
        fault="being the image kept for the end, or like it",
    ),
    "cutting": Term("What any cut earns in loud music, or costs in quiet"),
    "beat": Term("Starting on an accent, or the cost of starting off the downbeat"),
    "pace": Term("The cost of missing the length that is wanted here"),
    "phrasing": Term("Filling a slot of the planned rhythm exactly"),
    "scrap": Term("The cost of being too short to see, or of dividing one clip's place"),
    "flash": Term("The cost of being too short for its scene to be read"),
    "stall": Term("The cost of being held for longer than the planned rhythm allows"),
    "across acts": Term("The cost of running into the next act"),
    "one a bar": Term("The cost of any cut, where each bar is to have one clip"),
    "price": Term(
        "The cost of a take that other places want too", fault="being wanted more elsewhere"
    ),
    "sameness": Term(
        "The cost of resembling other clips", fault="looking more like other clips of the trailer"
    ),
    "jump": Term(
        "The cost of a cut between very unlike pictures", fault="jarring with a clip beside it"
    ),
    "jump cut": Term(
        "The cost of a cut between very like pictures",
        fault="being nearer to a jump cut with a clip beside it",
    ),
    "new scene": Term("The cost of a cut to another scene", fault="breaking the run of a scene"),
    "order": Term("The cost of a cut that goes back in the film", fault="going back in the story"),
    "reversal": Term(
        "The cost of a cut back within a scene, or to the one before",
        fault="showing events out of order",
    ),
}


def shown_terms(terms: Mapping[str, float]) -> dict[str, float]:
    """Those that are not 0 to a hundredth, the highest first."""
    ranked = sorted(terms.items(), key=lambda each: -each[1])
    return {name: value for name, value in ranked if abs(value) >= TIE}


def faults(differs: Mapping[str, float]) -> str:
    """The two terms in which a take falls furthest short, as words that follow "for"."""
    return _in_words({name: -value for name, value in differs.items()}, "fault", "lower")


def is_whole(score: Score) -> bool:
    """False for a score that was stored with only its picture's terms, as release 0.1 did."""
    return bool(score.context or any(each.differs for each in score.runners_up))


def outcome(score: Score, runner_up: RunnerUp) -> str:
    """Why the runner-up is not the clip, as words that follow its name."""
    lead = runner_up.score - score.total
    if not is_whole(score):
        unstored = "had a better picture, and lost on costs that were not stored then"
        return unstored if lead >= TIE else f"had a picture worth {abs(lead):.2f} less"
    if lead >= TIE:
        return f"would score {lead:.2f} more, but {MISSED}"
    why = f" for {faults(runner_up.differs)}" if runner_up.differs else ""
    return "tied" if lead > -TIE else f"lost by {-lead:.2f}{why}"


def why_chosen(cut: Cut, clip: Clip) -> str:
    """One sentence on why the clip is in the cut."""
    if clip.reason == "request":
        return "It is here as you asked."
    if clip.reason == "line":
        said = " ".join(f'"{x.text}"' for x in cut.lines if x.text and cut.in_sync(clip, x))
        return f"It is the film's own picture{f' of {said}' * bool(said)}, in sync with its line."
    if not (score := cut.scores.get(clip.id)):
        return "It was BEAT's own choice, made by an agent's edit and not by a scored search."
    picture = {name: score.weight * value for name, value in score.terms.items()}
    why = "as the best that fitted"
    if max(picture.values(), default=0) > WORTH_NAMING:
        why = f"for {_in_words(picture, 'merit', 'high')}"
    if not score.runners_up:
        return f"BEAT chose it {why}; no other take could fill its place."
    best = score.runners_up[0]
    at = clock(cut.rate.seconds(best.source_frame))
    return f"BEAT chose it {why}; the runner-up, from {at} of the film, {outcome(score, best)}."


def search_sums(cut: Cut) -> list[str]:
    """For each search that chose a clip of the cut, a sentence on what its objective is made of."""
    said = []
    for search in cut.searches:
        kept = [(n, clip.id) for n, clip in enumerate(cut.clips, 1) if clip.id in search.clips]
        if not (totals := [cut.scores[id_].total for _, id_ in kept if id_ in cut.scores]):
            continue
        chose = f"clip {kept[0][0]}" if len(search.clips) == 1 else f"{len(search.clips)} clips"
        parts = [f"{sum(totals):.2f} for {'it' if len(search.clips) == 1 else 'them'}"]
        if gone := len(search.clips) - len(totals):
            rest = search.objective - search.settled - sum(totals)
            parts = [f"{sum(totals):.2f} for the {len(totals)} still here"]
            parts.append(f"{rest:.2f} for the {gone} since removed")
        if abs(search.settled) >= TIE:
            parts.append(f"{search.settled:.2f} for cuts between clips that it could not change")
        made_of = f": {', '.join(parts)}" if parts[1:] else ", the sum of the terms below"
        said.append(f"The search that chose {chose} scored {search.objective:.2f}{made_of}.")
    return said


def _in_words(terms: Mapping[str, float], side: str, degree: str) -> str:
    """The highest term, and the next if it counts too. One with no words goes by its name."""
    first, *rest = sorted(terms, key=lambda name: -terms[name])
    named = [first, *(x for x in rest[:1] if terms[x] > max(WORTH_NAMING, terms[first] / 4))]
    return " and ".join(
        getattr(TERMS.get(name), side, "") or f'a {degree} "{name}" score' for name in named
    )
