"""A cut as tracks of clips linked to files, which every timeline format is written from."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Literal

from beat_trailer.messages.base import SAMPLE_RATE, Rate
from beat_trailer.messages.cut import Act, Cue, Cut, FilmSound
from beat_trailer.messages.media import Sound
from beat_trailer.messages.music import MusicPart
from beat_trailer.messages.render import DEFAULT_OPTIONS
from beat_trailer.store.cache import Cache
from beat_trailer.store.cut_file import check_output
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.cards.layout import card_file, design_of, fades_of
from beat_trailer.tools.delivery.cards.styles import in_case
from beat_trailer.tools.delivery.export.headers import read_header
from beat_trailer.tools.delivery.export.linked import Linker, Medium
from beat_trailer.tools.delivery.export.timecode import drops_frames
from beat_trailer.tools.delivery.render.canvas import even, frame_size
from beat_trailer.tools.delivery.render.soundtrack import cue_file
from beat_trailer.tools.delivery.render.sources import open_sources

MAX_CARD_WIDTH = 4096
MADE_TRACK = "Made effects"


@dataclass(frozen=True)
class Item:
    """In frames on a picture track and in samples on a sound track."""

    name: str
    medium: Medium
    at: int
    source: int
    """From the medium's first frame or sample, whatever its timecode."""
    length: int
    dissolve: int = 0
    """From the item before, centred on the cut."""
    fade_in: int = 0
    fade_out: int = 0
    flash: int = 0
    speed: float = 1.0
    gain_db: float = 0.0
    """What the user has added to a sound's level. The automatic balance is not in it."""
    ramp_db: float = 0.0
    """How much that level grows, evenly, from the item's start to its end."""

    @property
    def end(self) -> int:
        return self.at + self.length


@dataclass(frozen=True)
class Track:
    name: str
    kind: Literal["picture", "sound"]
    items: list[Item]
    enabled: bool = True


@dataclass(frozen=True)
class Timeline:
    name: str
    rate: Rate
    drop_frame: bool
    frames: int
    size: Size
    tracks: list[Track]
    """The film's picture is the first."""
    acts: list[Act]


def media_folder(output: Path) -> Path:
    return output.absolute().with_name(f"{output.stem}_media")


def lay_out(
    cut: Cut, output: Path, cache: Cache, ducked_music: Path | None = None, most_channels: int = 6
) -> Timeline:
    """The timeline to write at `output`. Its cards, excerpts and ducked music go beside that.

    Sound with over `most_channels` is mixed down, for a format that cannot hold it on one track.
    """
    sources = open_sources(cut)
    check_output(cut, output)
    film, rate = sources.film, cut.rate
    # The sequence has the film's own size, since some programs do not scale a clip to fit.
    size = (even(film.width), even(film.height))
    card_size = frame_size(film, cut.picture, DEFAULT_OPTIONS, MAX_CARD_WIDTH)
    last_frame = max((clip.source_end for clip in cut.clips), default=0)
    film_medium = Medium(
        Path(film.path),
        max(rate.frame(film.duration_s), last_frame) / rate.fraction,
        read_header(Path(film.path)),
        size,
    )
    linker = Linker(media_folder(output), cache, rate, film_medium, most_channels)
    clips = [
        Item(
            f"Clip {number}",
            film_medium,
            clip.at_frame,
            clip.source_frame,
            clip.frames,
            dissolve=clip.transition_frames * (clip.opens_with == "dissolve"),
            fade_in=clip.transition_frames * (clip.opens_with == "fade"),
            flash=clip.transition_frames * (clip.opens_with == "flash"),
            fade_out=clip.fade_out_frames,
            speed=clip.speed,
        )
        for number, clip in enumerate(cut.clips, 1)
    ]
    samples = rate.sample(cut.frames)
    tracks = [
        Track("Picture", "picture", sorted(clips, key=lambda item: item.at)),
        *_lanes("Titles", "picture", _cards(cut, card_size, linker)),
    ]
    for role, name, sound, uses, level_db in (
        ("dialogue", "Line", sources.voice, cut.lines, cut.levels.dialogue_db),
        ("effects", "Effect", film.sound, cut.effects, cut.levels.effects_db),
        ("music", "Music", sources.music, cut.music_parts, cut.levels.music_db),
    ):
        if sound:
            items = _sounds(role, name, sound, uses, samples, linker)
            items = [replace(item, gain_db=item.gain_db + level_db) for item in items]
            if role == "music":
                items = [piece for item in items for piece in _cut_at_cues(item, cut.cues)]
            tracks += _lanes(role.title(), "sound", items)
    tracks += _lanes(MADE_TRACK, "sound", _made_sounds(cut, sources.music, linker))
    if ducked_music:
        item = Item("Ducked music", linker.wav(ducked_music, "music", samples, 2), 0, 0, samples)
        tracks.append(Track("Ducked music", "sound", [item], enabled=False))
    drop_frame = drops_frames(film.timecode, rate)
    return Timeline(output.stem, rate, drop_frame, cut.frames, size, tracks, cut.acts)


def on_frames(track: Track, rate: Rate) -> Iterator[tuple[Item, Fraction]]:
    """Each sound clip with its ends rolled to whole frames that its file has sound for.

    The item is in frames, and beside it is the exact second of the file that keeps its sync.
    """
    sample = rate.fraction / SAMPLE_RATE
    for item in track.items:
        file_at = (item.at - item.source) * sample
        file_end = file_at + item.medium.length_s * rate.fraction
        # A frame is not always a whole number of samples, so each end has one to spare.
        at = max(round(item.at * sample), math.ceil(file_at - sample))
        end = min(round(item.end * sample), math.floor(file_end + sample))
        if at < end:
            source = max(at - file_at, Fraction(0))
            rolled = replace(item, at=at, source=round(source), length=end - at)
            yield rolled, source / rate.fraction


def in_frames(track: Track, rate: Rate) -> list[Item]:
    """A sound track on whole frames. Each clip stays within half a frame of its sync."""
    return [item for item, _ in on_frames(track, rate)]


def _cards(cut: Cut, size: Size, linker: Linker) -> list[Item]:
    items = []
    for card in cut.cards:
        image = card_file(design_of(card, cut), size, linker.cache)
        medium = linker.card(image, card.role, size, cut.frames)
        fade_in, fade_out = fades_of(card, cut)
        name = in_case(card.text, card.case) or card.role
        items.append(Item(name, medium, card.at_frame, 0, card.frames, 0, fade_in, fade_out))
    return items


def _sounds(
    role: str,
    name: str,
    sound: Sound,
    uses: Sequence[MusicPart | FilmSound],
    trailer_samples: int,
    linker: Linker,
) -> list[Item]:
    """Each ends with the trailer or its file: an edit past a file's end is reported as missing."""
    items = []
    for number, use in enumerate(uses, 1):
        if (length := min(use.samples, trailer_samples - use.at_sample)) <= 0:
            continue
        medium, source = linker.sound(sound, role, use.source_sample, length)
        if (length := min(length, math.floor(medium.length_s * SAMPLE_RATE) - source)) > 0:
            label = getattr(use, "text", "") or f"{name} {number}"
            gain_db = getattr(use, "gain_db", 0.0)
            items.append(Item(label, medium, use.at_sample, source, length, gain_db=gain_db))
    return items


def _made_sounds(cut: Cut, music: Sound, linker: Linker) -> list[Item]:
    items, samples = [], cut.rate.sample(cut.frames)
    for cue in (each for each in cut.cues if each.is_sound and each.at_sample < samples):
        file = cue_file(cue, cut.music_parts, music, linker.cache)
        medium = linker.wav(file, cue.kind, cue.samples, 2)
        length, gain_db = (
            min(cue.samples, samples - cue.at_sample),
            cue.gain_db + cut.levels.effects_db,
        )
        items.append(Item(cue.kind.title(), medium, cue.at_sample, 0, length, gain_db=gain_db))
    return items


def _cut_at_cues(music: Item, cues: list[Cue]) -> Iterator[Item]:
    """A piece for each stretch between the cues' edges, at its level, and none in a stop."""

    def level_db(cue: Cue, at: int) -> float:
        return cue.gain_db * (1 - (at - cue.at_sample) / cue.samples * (cue.kind == "rise"))

    cues = [cue for cue in cues if not cue.is_sound]
    edges = {edge for cue in cues for edge in (cue.at_sample, cue.at_sample + cue.samples)}
    inside = sorted(edge for edge in edges if music.at < edge < music.end)
    for at, end in pairwise([music.at, *inside, music.end]):
        over = [cue for cue in cues if cue.at_sample <= at < cue.at_sample + cue.samples]
        if all(cue.kind != "stop" for cue in over):
            first_db, last_db = (
                round(music.gain_db + sum(level_db(cue, edge) for cue in over), 2)
                for edge in (at, end)
            )
            piece = replace(music, at=at, source=music.source + at - music.at, length=end - at)
            yield replace(piece, gain_db=first_db, ramp_db=round(last_db - first_db, 2))


def _lanes(name: str, kind: Literal["picture", "sound"], items: list[Item]) -> list[Track]:
    """As few tracks as hold the items without overlap."""
    lanes: list[list[Item]] = []
    for item in sorted(items, key=lambda item: item.at):
        free = next((lane for lane in lanes if lane[-1].end <= item.at), None)
        if free is None:
            lanes.append([item])
        else:
            free.append(item)
    return [Track(f"{name} {n}" if n > 1 else name, kind, lane) for n, lane in enumerate(lanes, 1)]
