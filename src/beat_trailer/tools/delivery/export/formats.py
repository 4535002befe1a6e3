"""Writing a cut's timelines, stems and captions, on their own or for a package."""

from pathlib import Path

from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import LoudnessPreset
from beat_trailer.progress import note, stage
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import replacing, write_text
from beat_trailer.tools.delivery.cards.captions import cues_of
from beat_trailer.tools.delivery.export.edl import edl_text
from beat_trailer.tools.delivery.export.fcp7 import fcp7_text
from beat_trailer.tools.delivery.export.fcpxml import fcpxml_text
from beat_trailer.tools.delivery.export.linked import stamped
from beat_trailer.tools.delivery.export.otio import otio_text
from beat_trailer.tools.delivery.export.subtitles import srt_text, vtt_text
from beat_trailer.tools.delivery.export.timeline import LOUDEST_DB, Timeline
from beat_trailer.tools.delivery.render.master import FLOAT, mastered, write_sound
from beat_trailer.tools.delivery.render.mix import Stems, mix_stems
from beat_trailer.tools.delivery.render.sources import open_sources

TIMELINES = {"otio": otio_text, "fcp7": fcp7_text, "fcpxml": fcpxml_text, "edl": edl_text}
CAPTIONS = {"srt": srt_text, "vtt": vtt_text}


def carrying(cut: Cut) -> list[str]:
    """The timeline formats that can hold this cut. Only OTIO is given slow motion."""
    return ["otio"] if any(clip.speed != 1 for clip in cut.clips) else list(TIMELINES)


def lowered(timeline: Timeline, kinds: list[str]) -> list[str]:
    """A sentence for each of these formats that cannot hold the mix's levels as they are."""
    return [
        f"A level in {kind} stops at {LOUDEST_DB[kind]:+g} dB, so all of its sound is "
        f"{excess_db:.1f} dB lower than in the mix."
        for kind in kinds
        if (excess_db := timeline.excess_db(kind)) >= 0.05
    ]


def stem_files(mix: Path) -> list[Path]:
    return [mix, *(mix.with_name(f"{mix.stem}.{name}.wav") for name in Stems._fields)]


def write_stems(
    cut: Cut, mix: Path, loudness: LoudnessPreset, cache: Cache, start_frame: int = 0
) -> None:
    """Write `stem_files`. With a start, they are Broadcast WAVs that carry it as their timecode."""
    codec = FLOAT | (stamped(cut.rate.sample(start_frame)) if start_frame else {})
    with stage("Mixing"):
        stems = mastered(mix_stems(cut, open_sources(cut, cache), cache), loudness)
        for path, sound in zip(stem_files(mix), [stems.mix, *stems], strict=True):
            with replacing(path) as temporary:
                write_sound(sound, temporary, codec)


def write_captions(cut: Cut, kind: str, output: Path) -> None:
    if not (cues := cues_of(cut)):
        note(f"The cut has no line with text, so {output.name} holds no caption.")
    write_text(output, CAPTIONS[kind](cues))
