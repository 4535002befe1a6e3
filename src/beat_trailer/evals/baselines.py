"""What a cut must beat. Each baseline has the candidate's number of shots and its music."""

from dataclasses import dataclass, replace

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints, standardised
from beat_trailer.aligner.fusion import fusion_terms
from beat_trailer.evals.algorithm_one import algorithm_one
from beat_trailer.evals.entries import Entry, Track
from beat_trailer.evals.footage import ArenaFilm
from beat_trailer.tools.analysis.pictures import wording
from beat_trailer.tools.analysis.pictures.qualities import degree
from beat_trailer.tools.editing.presets import PAPER

SEEDS = 200
RANDOM, EVEN, GREEDY, PRINTED = NAMES = "random", "even", "greedy", "algorithm 1"


@dataclass(frozen=True)
class Pool:
    """The shots that a baseline may pick, and what its score is made of."""

    shots: Ints
    lengths_s: Floats
    features: Floats
    striking: Floats
    intense: Floats
    dynamics: Floats


def pool_of(footage: ArenaFilm) -> Pool:
    survey, features = footage.survey, footage.features(footage.story.tolist())
    shots = [survey.facts.shots[number] for number in footage.story]
    frames = [slice(shot.first_frame, shot.last_frame + 1) for shot in shots]
    # A shot's first frame holds the change at its cut.
    motion = [survey.motion[span][1:].sum() / (span.stop - span.start) for span in frames]
    return Pool(
        footage.story,
        np.array([footage.film.rate.seconds(span.stop - span.start) for span in frames]),
        features,
        degree(footage.embeddings, features, wording.STRIKING),
        degree(footage.embeddings, features, wording.INTENSE),
        np.log(np.array(motion) + 0.1),
    )


def baselines(pool: Pool, count: int, track: Track | str) -> dict[str, list[Entry] | str]:
    """Each baseline's entries, one for each seed, or the reason why it has none."""
    count = min(count, len(pool.shots))
    middles = (np.arange(count) + 0.5) * len(pool.shots) / count
    even = Entry(pool.shots[middles.astype(int)].tolist(), track=track)
    found: dict[str, list[Entry] | str] = {
        RANDOM: [_random(pool, count, track, seed) for seed in range(SEEDS)],
        EVEN: [even],
    }
    if isinstance(track, str):
        return found | dict.fromkeys((GREEDY, PRINTED), f"it needs music, and {track}")
    even_s = np.linspace(0, track.length_s, count + 1)
    found[EVEN] = [replace(even, cuts_s=even_s[1:-1].tolist())]

    edges_s, energy = _bars(track, even_s)
    scores = _scores(pool, energy)
    picks: list[int] = []
    for row in scores.copy():
        row[picks] = -np.inf
        picks.append(int(row.argmax()))
    found[GREEDY] = [Entry(pool.shots[picks].tolist(), edges_s[1:-1].tolist(), track)]

    found[PRINTED] = [_as_printed(pool, scores, edges_s, energy, track)]
    return found


def _as_printed(pool: Pool, scores: Floats, edges_s: Floats, energy: Floats, track: Track) -> Entry:
    """Algorithm 1, started again on the unused shots wherever it runs dry, to reach the end."""
    similarity = (pool.features @ pool.features.T).tolist()
    scores, picks, starts, bar, tries = scores.copy(), list[int](), list[int](), 0, 0
    while bar < len(scores):
        scores[:, picks] = -np.inf
        arrays = scores[bar:], np.diff(edges_s)[bar:], pool.lengths_s, energy[bar:]
        rows, bars_s, shots_s, levels = (array.tolist() for array in arrays)
        segments = algorithm_one(rows, bars_s, shots_s, levels, similarity).segments
        picks += [segment.candidate for segment in segments]
        starts += [bar + segment.start for segment in segments]
        bar, tries = bar + segments[-1].end, tries + 1
    again = "Algorithm 1 used up its top shots before the end, and was started again on the rest."
    notes = (again,) if tries > 1 else ()
    return Entry(pool.shots[picks].tolist(), edges_s[starts[1:]].tolist(), track, notes=notes)


def _random(pool: Pool, count: int, track: Track | str, seed: int) -> Entry:
    random = np.random.default_rng(seed)
    shots = random.choice(pool.shots, count, replace=False).tolist()
    if isinstance(track, str):
        return Entry(shots, track=track)
    return Entry(shots, np.sort(random.uniform(0, track.length_s, count - 1)).tolist(), track)


def _bars(track: Track, even_s: Floats) -> tuple[Floats, Floats]:
    """The edges of an even division, moved to a beat where one is near, and the energy between."""
    if not track.beats_s:
        return even_s, np.full(len(even_s) - 1, 0.5)
    beats_s = np.array(track.beats_s)
    nearest_s = beats_s[np.abs(even_s[:, None] - beats_s).argmin(axis=1)]
    edges_s = np.where(np.abs(nearest_s - even_s) < even_s[1] / 2, nearest_s, even_s)
    edges_s[[0, -1]] = even_s[[0, -1]]
    return edges_s, np.interp((edges_s[1:] + edges_s[:-1]) / 2, beats_s, track.energy)


def _scores(pool: Pool, energy: Floats) -> Floats:
    """Eq. 10, on a plain stand-in for MuVA: striking shots, and intense ones where it is loud."""
    alignment = standardised(pool.striking) + np.outer(2 * energy - 1, standardised(pool.intense))
    distinct = -(pool.features @ pool.features.mean(axis=0))
    weights = PAPER.weights.energy, PAPER.weights.importance
    terms = fusion_terms(alignment, energy, pool.dynamics, distinct, *weights)
    return np.sum(np.broadcast_arrays(*terms.values()), 0)
