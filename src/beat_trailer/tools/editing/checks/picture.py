"""Rules about what the rendered clips show."""

from collections.abc import Iterable, Iterator

import numpy as np

from beat_trailer.messages.cut import Cut
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.qualities import has_text
from beat_trailer.tools.analysis.pictures.samples import blank_contrast
from beat_trailer.tools.editing.checks import Fault, Verdict
from beat_trailer.tools.editing.checks.frames import Seen
from beat_trailer.tools.editing.guard import BURNT_IN_TEXT, burnt_in_text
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

    survey, clean = material.facts.survey, ~np.array(seen.under_card)
    moving = np.median(survey.motion) > SLIDE_SHOW_MOTION
    blank = seen.contrast < 0.8 * blank_contrast(survey)
    yield verdict("no blank clip", "the picture is blank", blank)
    yield verdict(
        "no frozen clip", "the picture is frozen", moving & (seen.most_motion < FROZEN_MOTION)
    )
    yield verdict("no hidden cut", "a cut is hidden in the clip", seen.hidden_cut)
    if burnt_in_text(material, cut.rules) is not None:
        text = clean & has_text(embeddings, seen.features)
        yield verdict("no burnt-in text", BURNT_IN_TEXT, text)

    # Of two that look alike, the one to go is the newer, or else the later.
    rank = np.arange(len(kept)) - len(kept) * np.array(kept)
    repeats = (seen.features @ seen.features.T * (rank[:, None] > rank)).max(axis=1) > DUPLICATE
    yield verdict("no near-duplicate", "it looks like another clip", repeats)
    for subject, shown, _ in ruled_out(material, cut):
        flags = (clip in shown for clip in cut.clips)
        yield verdict(f"no {subject.phrase}", f"shows {subject.phrase}", flags)._replace(
            forbids=True
        )
