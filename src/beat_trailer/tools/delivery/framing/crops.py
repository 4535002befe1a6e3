"""Each clip's crop in a frame of another shape."""

from collections.abc import Sequence

import numpy as np

from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.media import Box, Film
from beat_trailer.messages.render import ASPECTS, Crop, Shape
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.framing.heads import Head, heads_in, spread
from beat_trailer.tools.delivery.framing.interest import Maps, detail_of
from beat_trailer.tools.delivery.framing.looks import MOMENTS, Looks, look_at
from beat_trailer.tools.delivery.framing.path import PLACES, best_path, framing_of, framing_of_heads
from beat_trailer.tools.delivery.framing.speaker import favouring, speakers_look
from beat_trailer.tools.delivery.render.workers import looking_at

NEARLY_WHOLE = 0.97
"""A crop that keeps this share of the picture is simply centred."""
HEADS, BODIES, CENTRE = 2.5, 2.0, 0.3
"""What each counts for, against 1 for the cues that need no model."""
STEADY = 0.35
"""The say of the whole clip in each moment, so that one mistake of the model moves nothing."""
UNSEEN, FACED = 0.3, 2.5
"""The say of a moment that only those cues judge, and what a large face adds to another's 1."""
RIVAL = 0.35
"""A second face of this weight beside the first makes it matter who speaks."""


def find_crops(
    cut: Cut, clips: Sequence[Clip], film: Film, shape: Shape, cache: Cache
) -> list[Crop]:
    """A crop for each of these clips of the cut: the user's own, or one that follows the speaker,
    or else the clearest face, or else whatever draws the eye."""
    ratio = ASPECTS[shape] * film.height * cut.picture.height / (film.width * cut.picture.width)
    axis, share = int(ratio > 1), min(ratio, 1 / ratio)
    crops = []

    def look(clip: Clip) -> Looks | None:
        fixed = clip.focus is not None or share > NEARLY_WHOLE
        return None if fixed else look_at(film, cut.picture, clip.source_frames, cache)

    with stage("Finding what to frame") as report, looking_at(film, clips, look) as found:
        for clip, looks in zip(clips, found, strict=True):
            if looks is None:
                centre = 0.5 if clip.focus is None else clip.focus
                edges = [min(max(centre - share / 2, 0), 1 - share)] * 3
            else:
                heads = _heads(cut, clip, film, looks, cache)
                scores, say = _scores(looks, heads, share, axis), _say(looks, heads)
                path = best_path(scores, MOMENTS, say, share, cut.rate.seconds(clip.frames))
                edges = (path * (1 - share)).tolist()
            start, middle, end = (
                Box(top=edge, height=share) if axis else Box(left=edge, width=share)
                for edge in edges
            )
            own = clip.focus is not None
            crops.append(Crop(clip=clip.id, own=own, start=start, middle=middle, end=end))
            report(len(crops) / len(clips))
    return crops


def _heads(cut: Cut, clip: Clip, film: Film, looks: Looks, cache: Cache) -> list[list[Head]]:
    """Those of each moment that the model saw."""
    detail = detail_of(looks.frames[looks.seen])
    seen = list(map(heads_in, looks.parts, detail, looks.cues[looks.seen]))
    line = next((line for line in cut.lines if cut.in_sync(clip, line)), None)
    rivalled = (
        other.facing > 0.5 and other.weight > RIVAL * heads[0].weight
        for heads in seen
        for other in heads[1:]
    )
    if line is None or not any(rivalled):
        return seen
    spoken = slice(cut.rate.frame(line.source.start_s), cut.rate.frame(line.source.end_s))
    if (look := speakers_look(film, spoken, cache)) is None:
        return seen
    return [favouring(look, *each) for each in zip(seen, looks.layouts, strict=True)]


def _say(looks: Looks, heads: list[list[Head]]) -> Maps:
    """How much each moment matters."""
    say = np.full(len(MOMENTS), UNSEEN)
    faces = [max((x.facing * min(x.weight, 1) for x in each), default=0) for each in heads]
    say[looks.seen] = 1 + FACED * np.array(faces)
    return say


def _scores(looks: Looks, heads: list[list[Head]], share: float, axis: int) -> Maps:
    """Moments by places: how well a crop there frames the clip."""
    cues, detail = looks.cues, detail_of(looks.frames)
    profiles = cues.sum(1 + axis)
    scores = framing_of(profiles / (profiles.sum(1, keepdims=True) + 1e-9), share)
    for moment, parts, found in zip(looks.seen, looks.parts, heads, strict=True):
        figure = np.clip((spread(parts.sum(0), cues.shape[1:]) - 0.3) / 0.5, 0, 1)
        plain = np.sqrt(cues[moment])
        plain += 0.3 * plain.mean() * detail[moment] / (detail[moment].mean() + 1e-9)
        bodies = (figure * plain).sum(axis)
        bodies /= bodies.sum() + 0.08 * plain.sum() + 1e-9
        seen = HEADS * framing_of_heads(found, share, axis) + BODIES * framing_of(bodies, share)
        scores[moment] += seen
    scores += STEADY * scores[looks.seen].mean(0)
    return (scores + CENTRE * np.sin(np.pi * PLACES)) / (1 + BODIES)
