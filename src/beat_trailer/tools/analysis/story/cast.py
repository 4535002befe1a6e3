"""Who each figure is: figures grouped by their looks into characters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, Ints, unit
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.figures import Figures
from beat_trailer.tools.analysis.pictures.wording import MEN, SPECIES, TRAITS, WOMEN

NOBODY = 0
NAMES = (*SPECIES, *WOMEN, *MEN)
PLAIN_AREA, PLAIN_CERTAINTY = 0.08, 0.72
"""A figure this large and this certain may found a character. A lesser one may only join."""
PLAIN_FACE_AREA, BEST_FACE_AREA = 0.025, 0.05
"""A person must also show this much face, and more at least once, or backs would be a character."""
MOST_FOUNDERS = 800
"""Grouping is quadratic, so a long film's founders are an even choice of its plain figures."""
TRAITS_SAY = 0.4
"""In the likeness of two figures. The rest is their whole look, which shifts with the light."""
ALIKE_PEOPLE, ALIKE_CREATURES = 0.83, 0.75
"""The mean likeness at which figures are one group. Two bearded men can reach 0.82."""
TOGETHER = 0.1
"""A group is several people if this share of its stills shows two of it."""
ONE_PERSON, ONE_CREATURE = 0.86, 0.82
"""The likeness of two groups' means at which they may be one character."""
JOINS, JOINS_IN_SCENE = 0.83, 0.62
"""The likeness to a character at which a figure is them, and if they are plainly in its scene."""
LEAST_SHARE = 0.02
"""Of the plain figures' time. Whoever has less is an extra."""
MOST_CHARACTERS = 12


@dataclass(frozen=True)
class Cast:
    who: Ints
    """Each figure's character, or `NOBODY`."""
    looks: dict[int, str]
    """One of `NAMES` for each character."""


@dataclass(frozen=True)
class _Seen:
    """A value or a row for each figure. A group is an array of positions in them."""

    figures: Figures
    frames: Ints
    shots: Ints
    scenes: Ints
    traits: Floats
    named: Floats
    """The cosine to each of `NAMES`."""

    def centre(self, group: Ints) -> Floats:
        return unit(self.traits[group].mean(axis=0))

    def is_creature(self, group: Ints) -> bool:
        figures = self.figures
        return bool(np.average(figures.creature[group], weights=figures.area[group]) > 0.5)

    def looks_like(self, group: Ints) -> str:
        """Whoever is mostly found as a person is never called a creature."""
        right_kind = (np.arange(len(NAMES)) < len(SPECIES)) == self.is_creature(group)
        fit = self.figures.area[group] @ self.named[group]
        return NAMES[np.where(right_kind, fit, -np.inf).argmax()]


def find_cast(
    figures: Figures, frames: Ints, shots: Ints, scenes: Ints, early: Flags, embeddings: Embeddings
) -> Cast:
    """Characters numbered from 1, the most seen first.

    For each figure, `frames` is how long it is seen, in its one of `shots` and `scenes`. The
    `early` figures found and number their characters alone, so later ones only add to the list.
    """
    traits = _traits(figures.look, embeddings.phrases(TRAITS))
    named = figures.look @ embeddings.phrases(NAMES).T
    seen = _Seen(figures, frames, shots, scenes, traits, named)
    plain = (figures.area >= PLAIN_AREA) & (figures.certainty >= PLAIN_CERTAINTY)
    plain &= figures.creature | (figures.face_area >= PLAIN_FACE_AREA)
    who, centres = np.full(len(figures), NOBODY), np.zeros((0, traits.shape[1]))
    looks: dict[int, str] = {}
    for part in (early, ~early):
        strangers = part & plain & ((traits @ centres.T).max(axis=1, initial=-1) < JOINS)
        least, old = LEAST_SHARE * frames[plain & (part | early)].sum(), len(centres)
        found, extras = _found(seen, np.flatnonzero(strangers), least)
        found = found[: MOST_CHARACTERS - old]
        centres = np.vstack([centres, *map(seen.centre, found)])
        # An extra keeps their own figures, which would else go to the character most like them.
        everyone = np.vstack([centres, *map(seen.centre, _unlike(seen, extras, found))])
        joined = _join(traits[part] @ everyone.T, figures.still[part], scenes[part], plain[part])
        joined[joined > len(centres)] = NOBODY
        ranked = np.argsort(-np.bincount(joined, frames[part], len(centres) + 1)[old + 1 :])
        order = np.r_[:old, old + ranked]
        who[part], centres = np.r_[NOBODY, order.argsort() + 1][joined], centres[order]
        looks |= {number: seen.looks_like(found[at]) for number, at in enumerate(ranked, old + 1)}
    return Cast(who, looks)


def _traits(looks: Floats, phrases: Floats) -> Floats:
    """Unit features that stress the ways in which the phrases differ, the slight ways too."""
    _, spread, ways = np.linalg.svd(phrases - phrases.mean(axis=0), full_matrices=False)
    traits = unit(looks @ ways.T * spread**0.25)
    return np.hstack([TRAITS_SAY**0.5 * traits, (1 - TRAITS_SAY) ** 0.5 * looks])


def _found(seen: _Seen, among: Ints, least: float) -> tuple[list[Ints], list[Ints]]:
    """The characters, who are seen for `least` frames, the most seen first; and the extras."""
    # Whole stills are kept or left, so that those who are seen together still are.
    step = len(among) // MOST_FOUNDERS + 1
    among = among[np.unique(seen.figures.still[among], return_inverse=True)[1] % step == 0]

    def time(group: Ints) -> int:
        return step * int(seen.frames[group].sum())

    found: list[Ints] = []
    centres: list[Floats] = []
    for group in sorted(_groups(seen, among), key=time, reverse=True):
        centre = seen.centre(group)
        likeness = np.reshape(centres, (-1, len(centre))) @ centre
        at = int(likeness.argmax()) if found else None
        if at is not None and _are_one(seen, found[at], group, likeness[at]):
            found[at] = np.r_[found[at], group]
            centres[at] = seen.centre(found[at])
        elif seen.is_creature(group) or seen.figures.face_area[group].max() >= BEST_FACE_AREA:
            found.append(group)
            centres.append(centre)
    found.sort(key=time, reverse=True)
    count = sum(time(group) >= least for group in found)
    return found[:count], found[count:]


def _unlike(seen: _Seen, extras: list[Ints], characters: list[Ints]) -> list[Ints]:
    """The people seen more than once in scenes of their own, and so no odd view of a character."""
    people = [group for group in extras if len(group) > 1 and not seen.is_creature(group)]

    def is_apart(extra: Ints) -> bool:
        nearest = max(characters, key=lambda group: seen.centre(group) @ seen.centre(extra))
        return not np.isin(seen.scenes[extra], seen.scenes[nearest]).any()

    return list(filter(is_apart, people)) if characters else []


def _groups(seen: _Seen, among: Ints) -> Iterator[Ints]:
    """The largest branches of these figures' tree of likeness that hold one character each."""
    if len(among) < 2:
        yield from among[:, None]
        return
    # Slow to import, and the story is usually cached.
    from scipy.cluster.hierarchy import linkage, to_tree

    waiting, figures = [to_tree(linkage(seen.traits[among], "average", "cosine"))], seen.figures
    while waiting:
        branch = waiting.pop()
        group = among[branch.pre_order()]
        alike = ALIKE_CREATURES if seen.is_creature(group) else ALIKE_PEOPLE
        # A creature is often found in pieces, so only people are counted.
        people = group[~figures.creature[group]]
        twice = np.unique(figures.still[people], return_counts=True)[1] > 1
        if branch.dist > 1 - alike or (twice.sum() > 1 and twice.mean() >= TOGETHER):
            waiting += [branch.left, branch.right]
        else:
            yield group


def _are_one(seen: _Seen, one: Ints, other: Ints, likeness: float) -> bool:
    """A creature's looks change with the part in view, and a person's in a take or by scene."""
    if seen.is_creature(one) and seen.is_creature(other):
        return likeness >= ONE_CREATURE
    stills = seen.figures.still
    if likeness < ONE_PERSON or np.isin(stills[other], stills[one]).any():
        return False
    # Both by the majority, since a scene's edge is often a shot out.
    in_take, in_scene = (np.isin(x[other], x[one]).mean() > 0.5 for x in (seen.shots, seen.scenes))
    return bool(in_take or (not in_scene and seen.looks_like(one) == seen.looks_like(other)))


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
