"""Where everything in a cut comes from, as a table with timecodes."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut, FilmSound
from beat_trailer.messages.music import MusicPart
from beat_trailer.tools.delivery.cards.styles import in_case
from beat_trailer.tools.delivery.export.headers import read_header
from beat_trailer.tools.delivery.export.markup import one_line
from beat_trailer.tools.delivery.export.timecode import timecode_of
from beat_trailer.tools.delivery.export.timeline import Timeline

COLUMNS = (
    *("Kind", "Number", "Record in", "Record out", "Frames"),
    *("Source", "Source in", "Source out", "Linked file", "Notes"),
)


def shot_list_text(cut: Cut, timeline: Timeline) -> str:
    """CSV with a row for each clip, card, line, effect and part of the music.

    Source times are the timecode of the user's own files. An out is the first frame not used.
    """
    rate, text = cut.rate, io.StringIO()
    table, starts = csv.writer(text, lineterminator="\n"), dict[str, int]()

    def source(path: str, first: int, end: int) -> list[str]:
        if path not in starts:
            starts[path] = round(read_header(Path(path)).start_s * rate.fraction)
        times = (timecode_of(starts[path] + at, rate, timeline.drop_frame) for at in (first, end))
        return [Path(path).name, *times]

    def row(kind: str, number: int, at: int, frames: int, *rest: str) -> None:
        record = map(timeline.timecode, (at, at + frames))
        table.writerow([kind, number, *record, frames, *map(_as_text, rest)])

    table.writerow(COLUMNS)
    files = {item.at: timeline.relative(item.medium) or "" for item in timeline.tracks[0].items}
    for number, clip in enumerate(cut.clips, 1):
        notes = {
            f"{clip.opens_with} in over {clip.transition_frames} frames": clip.opens_with != "cut",
            f"fade out over {clip.fade_out_frames} frames": clip.fade_out_frames,
            f"{clip.speed:.0%} speed": clip.speed != 1,
        }
        said = "; ".join(note for note, holds in notes.items() if holds)
        shown = source(cut.film, clip.source_frame, clip.source_end)
        row("Clip", number, clip.at_frame, clip.frames, *shown, files[clip.at_frame], said)
    for number, card in enumerate(cut.cards, 1):
        words = in_case(card.text, card.case)
        row(card.role.title(), number, card.at_frame, card.frames, "", "", "", "", words)
    tracks: list[tuple[str, str, Sequence[FilmSound | MusicPart]]] = [
        ("Line", cut.dialogue_stem or cut.film, cut.lines),
        ("Effect", cut.film, cut.effects),
        ("Music", cut.music, cut.music_parts),
    ]
    for kind, path, sounds in tracks:
        for number, sound in enumerate(sounds, 1):
            at, first, frames = (
                round(samples / SAMPLE_RATE * rate.fps)
                for samples in (sound.at_sample, sound.source_sample, sound.samples)
            )
            heard = source(path, first, first + frames)
            row(kind, number, at, frames, *heard, "", getattr(sound, "text", ""))
    return text.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts as a formula does."""
    cell = one_line(cell)
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
