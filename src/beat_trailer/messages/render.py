"""How a cut becomes files, and what is measured on them."""

from typing import Literal, NamedTuple

from beat_trailer.messages.base import Message
from beat_trailer.messages.media import Box

LoudnessPreset = Literal["web", "ebu", "us-tv"]
Shape = Literal["wide", "vertical", "square"]

ZERO = "00:00:00:00"
HANDLES_S, LONGEST_HANDLES_S = 1.0, 30.0
ASPECTS: dict[Shape, float] = {"vertical": 9 / 16, "square": 1.0}
TARGET_LUFS: dict[LoudnessPreset, float] = {"web": -14.0, "ebu": -23.0, "us-tv": -24.0}
MAX_TRUE_PEAK_DB: dict[LoudnessPreset, float] = {"web": -1.0, "ebu": -1.0, "us-tv": -2.0}


class RenderOptions(Message):
    draft: bool = False
    """A small, rough picture that encodes several times faster."""
    loudness: LoudnessPreset = "web"
    shape: Shape = "wide"
    """The film's own shape, or 9:16 or 1:1 with a crop that follows the subject."""
    codec: Literal["h264", "prores"] = "h264"
    cards: bool = True
    burn_captions: bool = False


DEFAULT_OPTIONS = RenderOptions()


class Crop(Message):
    """What a vertical or a square version shows of a clip, in shares of the picture inside any
    black bars. It moves along the parabola through its three places."""

    clip: str
    own: bool
    """Whether the user has fixed it."""
    start: Box
    middle: Box
    end: Box

    def at(self, share: float) -> Box:
        """Where it is this far through the clip, from 0 to 1."""
        boxes, weights = (self.start, self.middle, self.end), parabola(share)
        left = sum(box.left * weight for box, weight in zip(boxes, weights, strict=True))
        top = sum(box.top * weight for box, weight in zip(boxes, weights, strict=True))
        return self.start.model_copy(
            update={
                "left": min(max(left, 0.0), 1 - self.start.width),
                "top": min(max(top, 0.0), 1 - self.start.height),
            }
        )


def parabola(share: float) -> tuple[float, float, float]:
    """What the start, the middle and the end each count for, this far along."""
    return (1 - share) * (1 - 2 * share), 4 * share * (1 - share), share * (2 * share - 1)


class Loudness(Message):
    """By ITU-R BS.1770."""

    lufs: float
    true_peak_db: float
    lines_over_music_lu: list[float] = []
    """For each line of a mix, measured on its stems."""
    range_lu: float | None = None
    """The loudness range of a mix, by EBU Tech 3342."""
    drop_db: float | None = None
    """The deepest drop after a mix's first 40% that a hit follows."""
    effects_over_music_lu: list[float] = []
    """For each of the film's own sounds in a mix, at its loudest."""


class Handover(Message):
    """How timelines and a package are made."""

    start_timecode: str = ZERO
    handles_s: float | None = HANDLES_S
    """How much more of each clip's footage a package holds at each end. With None it holds none."""


DEFAULT_HANDOVER = Handover()
Group = Literal["video", "timeline", "sound", "captions", "stills", "package"]


class Deliverable(NamedTuple):
    suffix: str
    """What follows the trailer's stem in the default file name."""
    about: str
    group: Group


DELIVERABLES: dict[str, Deliverable] = {
    "otio": Deliverable(
        ".otio", "OpenTimelineIO timeline, for Resolve and recent Premiere", "timeline"
    ),
    "fcp7": Deliverable(
        ".xml", "Final Cut Pro 7 XML timeline, for Premiere and Resolve", "timeline"
    ),
    "fcpxml": Deliverable(".fcpxml", "FCPXML timeline, for Final Cut Pro", "timeline"),
    "edl": Deliverable(".edl", "CMX 3600 edit decision list", "timeline"),
    "stems": Deliverable(
        ".wav", "the mix, and music, dialogue and effects stems that sum to it", "sound"
    ),
    "srt": Deliverable(".srt", "SubRip captions", "captions"),
    "vtt": Deliverable(".vtt", "WebVTT captions", "captions"),
    "mp4": Deliverable(".mp4", "H.264 trailer", "video"),
    "prores": Deliverable(".mov", "ProRes 422 HQ trailer with 24-bit sound", "video"),
    "captioned": Deliverable(".captioned.mp4", "trailer with its captions burnt in", "video"),
    "textless": Deliverable(".textless.mp4", "trailer without cards", "video"),
    "vertical": Deliverable(".vertical.mp4", "9:16 trailer that follows the subject", "video"),
    "square": Deliverable(".square.mp4", "1:1 trailer that follows the subject", "video"),
    "thumbnail": Deliverable(
        ".thumbnail.jpg", "a few strong stills, with and without the title", "stills"
    ),
    "package": Deliverable(
        ".package.zip", "one zip with all that a finishing editor needs", "package"
    ),
}
