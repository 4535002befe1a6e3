"""What a run is made from. Unlike the cut, it stays the same from version to version."""

from typing import Literal

from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.media import Film, Sound
from beat_trailer.messages.render import RenderOptions

Preset = Literal["default", "paper"]
Part = Literal["music-analyzer", "critic", "guard", "cards", "transitions", "bar-dp"]
"""What the paper's Table 5 switches off."""
AudioEncoder = Literal["acoustic", "clap"]
VisualEncoder = Literal["siglip", "imagebind"]


class Brief(Message):
    """Paths are absolute."""

    film: str
    music: str
    subtitles: str | None = None
    dialogue_stem: str | None = None
    audio_track: int | None = None
    bpm: float | None = None
    music_range: Span | None = None
    preset: Preset = "default"
    audio_encoder: AudioEncoder = "acoustic"
    visual_encoder: VisualEncoder = "siglip"
    without: tuple[Part, ...] = ()
    aligner: str | None = None
    font: str | None = None
    logo: str | None = None
    slate: str | None = None
    painted_title: str | None = None
    """How Qwen-Image should paint the title card, in place of set type."""
    cards_over_picture: bool = False
    render: RenderOptions = RenderOptions()

    def files(self) -> list[str]:
        return list(self.places().values())

    def places(self) -> dict[str, str]:
        names = "film", "music", "subtitles", "dialogue_stem", "aligner", "font", "logo"
        return {name: path for name in names if (path := getattr(self, name))}


class Analysis(Message):
    """The Analyzer's message. The arrays behind it stay in the cache."""

    film: Film
    film_digest: str
    music: Sound
    music_digest: str
    shots: int
    credits_frame: int
    bpm: float | None
    bars: int
    story: str = ""
    """What was found of scenes, moments and characters, for the trace."""
