"""Rules about what the rendered clips show."""

from collections.abc import Iterable, Iterator

import numpy as np

from beat_trailer.messages.cut import Cut
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.qualities import has_text
from beat_trailer.tools.analysis.pictures.samples import blank_contrast
from beat_trailer.tools.editing.checks import Fault, Verdict
from beat_trailer.tools.editing.checks.frames import Seen
from beat_trailer.tools.editing.guard import BURNT_IN_TEXT, burnt_in_text, story_samples
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.sightings import ruled_out

FROZEN_MOTION = 0.03
SLIDE_SHOW_MOTION = 0.1
"""In a film that mostly moves less than this, a still picture is no fault."""
DUPLICATE = 0.96


def check_picture(
    material: Material, embeddings: Embeddings, cut: Cut, seen: Seen, kept: list[bool]
) -> Iterator[Verdict]:
    """`kept` marks the clips that the user has seen and left alone."""

    def verdict(rule: str, text: str, flags: Iterable[object]) -> Verdict:
        faults = [Fault(cut.clips[n].at_frame, text, n) for n, flag in enumerate(flags) if flag]
        return Verdict(rule, f"{len(faults)} of {len(cut.clips)} clips", faults)

    survey = material.facts.survey
    features = embeddings.stills(survey, _stills(material, cut))
    moving = np.median(survey.motion) > SLIDE_SHOW_MOTION
    blank = seen.contrast < 0.8 * blank_contrast(survey)
    yield verdict("no blank clip", "the picture is blank", blank)
    yield verdict(
        "no frozen clip", "the picture is frozen", moving & (seen.most_motion < FROZEN_MOTION)
    )
    yield verdict("no hidden cut", "a cut is hidden in the clip", seen.hidden_cut)
    if (titles := burnt_in_text(material, cut.rules)) is not None:
        titled = [
            any(each.start < clip.source_end and clip.source_frame < each.stop for each in titles)
            for clip in cut.clips
        ]
        yield verdict("no burnt-in text", BURNT_IN_TEXT, has_text(embeddings, features) | titled)

    # Of two that look alike, the one to go is the newer, or else the later.
    rank = np.arange(len(kept)) - len(kept) * np.array(kept)
    repeats = (features @ features.T * (rank[:, None] > rank)).max(axis=1) > DUPLICATE
    yield verdict("no near-duplicate", "it looks like another clip", repeats)
    for subject, shown, _ in ruled_out(material, cut):
        flags = (clip in shown for clip in cut.clips)
        yield verdict(f"no {subject.phrase}", f"shows {subject.phrase}", flags)._replace(
            forbids=True
        )


def _stills(material: Material, cut: Cut) -> list[int]:
    """A still for each clip: the sample that stands for its middle, which needs no model.

    A clip that has no sample, or shares it, gets the still that is nearest to its middle.
    """
    samples, frames = story_samples(material, cut.rules), material.facts.survey.stills.frames
    middles = np.array([(clip.source_frame + clip.source_end) // 2 for clip in cut.clips])
    held = (samples.first <= middles[:, None]) & (middles[:, None] < samples.end)
    held &= held.sum(axis=0) == 1
    nearest = np.abs(frames - middles[:, None]).argmin(axis=1)
    return np.where(held.any(axis=1), held @ samples.still, nearest).tolist()
