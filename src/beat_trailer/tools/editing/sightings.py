"""Which clips of a cut show a subject, judged on their own frames."""

from collections.abc import Iterator, Sequence

from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.rules import Subject
from beat_trailer.tools.editing.guard import story_samples
from beat_trailer.tools.editing.material import Material


def stretches(clips: Sequence[Clip]) -> list[range]:
    return [range(clip.source_frame, clip.source_end) for clip in clips]


def clips_showing(
    material: Material, cut: Cut, clips: Sequence[Clip], phrase: str
) -> tuple[list[Clip], list[Clip]]:
    """Those that show it, and those in doubt. That a clip is in neither proves nothing."""
    samples = story_samples(material, cut.rules)
    if not (clips and len(samples.still)):
        return [], []
    found = material.services.sightings(samples, stretches(clips), phrase)
    shown, doubted = (
        [clip for clip, each in zip(clips, found, strict=True) if each.verdict == verdict]
        for verdict in ("shown", "doubt")
    )
    return shown, doubted


def ruled_out(material: Material, cut: Cut) -> Iterator[tuple[Subject, list[Clip], list[Clip]]]:
    """Each subject that a rule keeps out, with the clips that show it and those in doubt."""
    for subject in (each for each in cut.rules.subjects if each.stance == "none"):
        middles = ((clip.at_frame + clip.frames // 2) / cut.frames for clip in cut.clips)
        clips = [
            clip
            for clip, middle in zip(cut.clips, middles, strict=True)
            if subject.start <= middle < subject.end
        ]
        yield subject, *clips_showing(material, cut, clips, subject.phrase)
