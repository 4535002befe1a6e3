"""The samples that an outline can draw on, in passages of a size that suits a short run."""

from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints, runs
from beat_trailer.messages.base import Span
from beat_trailer.messages.rules import Rules
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.grid import shortest_clip
from beat_trailer.tools.editing.guard import story_end, story_samples, usable_frames
from beat_trailer.tools.editing.material import Facts, Material
from beat_trailer.tools.editing.planning.drama import Drama, read_drama, resolving
from beat_trailer.tools.editing.planning.murk import clarity
from beat_trailer.tools.editing.planning.plan import Plan
from beat_trailer.tools.editing.planning.scoring import requested
from beat_trailer.tools.editing.planning.traits import read_traits
from beat_trailer.tools.editing.presets import Role

FEWEST_PASSAGES = 14
SMALLEST_PASSAGE = 3
"""In samples. A smaller scene is joined to the next, as the shots of a montage are."""


@dataclass(frozen=True)
class Footage:
    """The usable samples in film order. A `range` of them is a passage."""

    facts: Facts
    samples: Samples
    drama: Drama
    kept: Ints
    """Which of `samples` they are."""
    room: Ints
    """For each, the most frames that a clip of it could last."""
    frames: int
    """How many usable frames there are in all."""
    appeal: Floats
    """For each, what it is worth in any role: for being clear, asked for, and no spoiler."""

    def __len__(self) -> int:
        return len(self.kept)

    @property
    def scene(self) -> Ints:
        return self.drama.scene[self.kept]

    def fit(self, role: Role) -> Floats:
        return self.drama.fit(role)[self.kept] + self.appeal

    def index_at(self, frame: int) -> int:
        """The last of the samples to begin by this film frame, or the first of all."""
        return max(int(np.searchsorted(self.samples.first[self.kept], frame, "right")) - 1, 0)

    def span(self, passage: range) -> Span:
        first, last = self.kept[passage.start], self.kept[passage.stop - 1]
        return self.facts.span(int(self.samples.first[first]), int(self.samples.end[last]))

    def passages(self, within: range, fineness: float = 1) -> list[range]:
        """The scenes that tile a range, long ones divided and the smallest joined.

        `fineness` is into how many times as many passages a long one is divided.
        """
        edges = [within.start]
        for edge in np.flatnonzero(np.diff(self.scene)) + 1:
            if edges[-1] + SMALLEST_PASSAGE <= edge <= within.stop - SMALLEST_PASSAGE + 1:
                edges.append(int(edge))
        size, found = max(len(self) / FEWEST_PASSAGES / fineness, SMALLEST_PASSAGE), []
        for first, end in zip(edges, [*edges[1:], within.stop], strict=True):
            pieces = np.array_split(np.arange(first, end), max(round((end - first) / size), 1))
            found += [range(piece[0], piece[-1] + 1) for piece in pieces if len(piece)]
        return found


def read_footage(material: Material, rules: Rules, plan: Plan | None = None) -> Footage | None:
    """None if the rules leave nothing. Speech counts as usable only if too little else is for the
    plan. Without one, the subjects and moods that were asked for do not count."""
    facts, weights, telling = material.facts, material.preset.weights, material.preset.telling
    samples, usable = story_samples(material, rules), usable_frames(material, rules)
    if (silent := usable & ~facts.speech).sum() > 1.5 * (plan.cut.frames if plan else 0):
        usable = silent
    lengths = np.zeros(len(usable), int)
    for first, end in runs(usable):
        lengths[first:end] = end - first
    cells = zip(samples.first, samples.end, strict=True)
    room = np.array([lengths[first:end].max(initial=0) for first, end in cells], int)
    if not len(kept := np.flatnonzero(room >= shortest_clip(facts.rate))):
        return None
    story = material.services.story(story_end(material, rules))
    drama = read_drama(material.services, samples, read_traits(material.services, samples), story)
    asked = -weights.other_variant * facts.flags(rules.seen)[samples.frame]
    if plan:
        asked = asked + requested(material, plan, samples).mean(axis=0)
    dim = np.log2(clarity(facts.survey)[samples.frame].clip(0.1, 1))
    appeal = weights.outline_asked * asked + weights.unreadable * dim
    if telling:
        appeal -= telling.spoiler * resolving(drama, samples, rules)
    return Footage(facts, samples, drama, kept, room[kept], int(usable.sum()), appeal[kept])


def run_worth(fit: Floats, passage: range, clips: float) -> float:
    """The mean fit of the samples that a run would use. Those that it lacks count as ordinary."""
    best = np.sort(fit[passage.start : passage.stop])[-round(clips) :]
    return float((best.sum() + (round(clips) - len(best)) * np.median(fit)) / round(clips))
