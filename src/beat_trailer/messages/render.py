"""How a cut becomes files, and what is measured on them."""

from typing import Literal, NamedTuple

from beat_trailer.messages.base import Message

LoudnessPreset = Literal["web", "ebu", "us-tv"]
Shape = Literal["wide", "vertical", "square"]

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


class Deliverable(NamedTuple):
    suffix: str
    """What follows the trailer's stem in the default file name."""
    about: str


DELIVERABLES: dict[str, Deliverable] = {
    "otio": Deliverable(".otio", "OpenTimelineIO timeline, for Resolve and recent Premiere"),
    "fcp7": Deliverable(".xml", "Final Cut Pro 7 XML timeline, for Premiere and Resolve"),
    "fcpxml": Deliverable(".fcpxml", "FCPXML timeline, for Final Cut Pro"),
    "edl": Deliverable(".edl", "CMX 3600 edit decision list"),
    "stems": Deliverable(".wav", "the mix, and music, dialogue and effects stems that sum to it"),
    "srt": Deliverable(".srt", "SubRip captions"),
    "vtt": Deliverable(".vtt", "WebVTT captions"),
    "mp4": Deliverable(".mp4", "H.264 trailer"),
    "prores": Deliverable(".mov", "ProRes 422 HQ trailer with 24-bit sound"),
    "captioned": Deliverable(".captioned.mp4", "trailer with its captions burnt in"),
    "textless": Deliverable(".textless.mp4", "trailer without cards"),
    "vertical": Deliverable(".vertical.mp4", "9:16 trailer that follows the subject"),
    "square": Deliverable(".square.mp4", "1:1 trailer that follows the subject"),
}
