"""Who each figure is: figures grouped by their traits into characters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import ClusterNode, linkage, to_tree

from beat_trailer.aligner.arrays import Flags, Floats, Ints, unit
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.figures import Figures
from beat_trailer.tools.analysis.pictures.wording import MEN, SPECIES, TRAITS, WOMEN

NOBODY = 0
PLAIN_AREA, PLAIN_CERTAINTY = 0.08, 0.72
"""A figure this large and this certain may found a character. A lesser one may only join."""
PLAIN_FACE_AREA = 0.025
"""A person must also show this much face, or all backs would be one character."""
LEAST_AREA, LEAST_CERTAINTY = 0.03, 0.65
MOST_FOUNDERS = 800
"""Grouping is quadratic, so a long film's founders are an even choice of its plain figures."""
ALIKE = 0.62
"""The mean cosine of traits at which two groups are one character."""
TOGETHER = 0.1
"""A group is several people if this share of its stills shows two of it."""
JOINS, JOINS_IN_SCENE = 0.72, 0.55
"""The cosine to a character at which a figure is them, and if they are plainly in its scene."""
LEAST_SHARE = 0.03
"""Of the plain figures' time. Whoever has less is an extra."""
MOST_CHARACTERS = 12


@dataclass(frozen=True)
class Cast:
    who: Ints
    """Each figure's character, or `NOBODY`."""
    looks: dict[int, str]


def find_cast(
    figures: Figures, frames: Ints, scenes: Ints, early: Flags, embeddings: Embeddings
) -> Cast:
    """Characters numbered from 1, the most seen first.

    For each figure, `frames` is how long it is seen and `scenes` its scene. The `early` figures
    found and number their characters alone, so that later ones only add to the list.
    """
    traits = _traits(figures.look, embeddings.phrases(TRAITS))
    plain = (figures.area >= PLAIN_AREA) & (figures.certainty >= PLAIN_CERTAINTY)
    plain &= figures.creature | (figures.face_area >= PLAIN_FACE_AREA)
    known = (figures.area >= LEAST_AREA) & (figures.certainty >= LEAST_CERTAINTY)
    who, centres = np.full(len(figures), NOBODY), np.zeros((0, traits.shape[1]))
    for part in (early, ~early):
        seen = np.flatnonzero(part & known)
        strangers = part & plain & ((traits @ centres.T).max(axis=1, initial=-1) < JOINS)
        least = LEAST_SHARE * frames[plain & (part | early)].sum()
        old = len(centres)
        found = _found(traits, figures.still, frames, np.flatnonzero(strangers), least)
        centres = np.vstack([centres, *found[: MOST_CHARACTERS - old]])
        joined = _join(traits[seen] @ centres.T, figures.still[seen], scenes[seen], plain[seen])
        time = np.bincount(joined, frames[seen], len(centres) + 1)[1:]
        order = np.r_[:old, old + np.argsort(-time[old:], kind="stable")]
        who[seen], centres = np.r_[NOBODY, order.argsort() + 1][joined], centres[order]
    cast = np.unique(who[who != NOBODY]).tolist()
    return Cast(who, {each: _looks_like(figures, who == each, embeddings) for each in cast})


def _looks_like(figures: Figures, own: Flags, embeddings: Embeddings) -> str:
    """Whoever is mostly found as a person is never called a creature."""
    area = figures.area[own]
    names = SPECIES if area @ figures.creature[own] > area.sum() / 2 else (*WOMEN, *MEN)
    return names[(embeddings.phrases(names) @ (area @ figures.look[own])).argmax()]


def _traits(looks: Floats, phrases: Floats) -> Floats:
    """Looks with only the ways in which the phrases differ, the slighter ways made more of."""
    _, spread, ways = np.linalg.svd(phrases - phrases.mean(axis=0), full_matrices=False)
    return unit(looks @ ways.T * np.sqrt(spread))


def _found(traits: Floats, stills: Ints, frames: Ints, among: Ints, least: float) -> list[Floats]:
    """The mean traits of each group of these figures that is seen for `least` frames or more."""
    if not len(among):
        return []
    # Whole stills are kept or left, so that those who are seen together still are.
    step = len(among) // MOST_FOUNDERS + 1
    among = among[np.unique(stills[among], return_inverse=True)[1] % step == 0]
    groups = [among]
    if len(among) > 1:
        tree = to_tree(linkage(traits[among], "average", "cosine"))
        groups = [among[each] for each in _groups(tree, stills[among])]
    groups.sort(key=lambda group: -frames[group].sum())
    return [
        unit(traits[each].mean(axis=0)) for each in groups if step * frames[each].sum() >= least
    ]


def _groups(tree: ClusterNode, stills: Ints) -> Iterator[list[int]]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        members = node.pre_order()
        twice = np.unique(stills[members], return_counts=True)[1] > 1
        if node.dist > 1 - ALIKE or (twice.sum() > 1 and twice.mean() >= TOGETHER):
            waiting += [node.left, node.right]
        else:
            yield members


def _join(likeness: Floats, stills: Ints, scenes: Ints, plain: Flags) -> Ints:
    """Each figure's column, from 1, or `NOBODY`. Nobody is twice in one still."""
    if not likeness.size:
        return np.full(len(stills), NOBODY)
    present = np.zeros((scenes.max() + 1, likeness.shape[1]), bool)
    sure = plain & (likeness.max(axis=1) >= JOINS)
    present[scenes[sure], likeness[sure].argmax(axis=1)] = True
    lead = likeness - np.where(present[scenes], JOINS_IN_SCENE, JOINS)
    who = np.where(sure, likeness.argmax(axis=1), lead.argmax(axis=1)) + 1
    who[lead.max(axis=1) < 0] = NOBODY
    first = np.unique(np.c_[stills, who], axis=0, return_index=True)[1]
    return np.where(np.isin(np.arange(len(who)), first), who, NOBODY)
