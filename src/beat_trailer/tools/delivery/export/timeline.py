"""A cut as tracks of clips linked to files, which every timeline format is written from."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE, Rate
from beat_trailer.messages.cut import Act, Cue, Cut, FilmSound
from beat_trailer.messages.media import Sound
from beat_trailer.messages.music import MusicPart
from beat_trailer.messages.render import DEFAULT_HANDOVER, DEFAULT_OPTIONS, Handover
from beat_trailer.store.cache import Cache
from beat_trailer.store.cut_file import check_output
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.cards.layout import card_file, design_of, fades_of
from beat_trailer.tools.delivery.cards.styles import in_case
from beat_trailer.tools.delivery.export.footage import write_footage
from beat_trailer.tools.delivery.export.headers import read_header
from beat_trailer.tools.delivery.export.linked import Linker, Medium
from beat_trailer.tools.delivery.export.timecode import drops_frames, start_frame, timecode_of
from beat_trailer.tools.delivery.render.canvas import even, frame_size
from beat_trailer.tools.delivery.render.mix import Levelling
from beat_trailer.tools.delivery.render.soundtrack import cue_file
from beat_trailer.tools.delivery.render.sources import Sources, open_sources

MAX_CARD_WIDTH = 4096
MADE_TRACK = "Made effects"
PACKED = "media"
LOUDEST_DB = {"otio": 30.0, "fcp7": 12.0, "fcpxml": 12.0}
"""The highest level of a clip in Resolve, and in Final Cut."""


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
    """A sound's level at its start."""
    keys: tuple[tuple[float, float], ...] = ()
    """If the level changes: shares of the item's length, from 0 to 1, and the level at each."""

    @property
    def end(self) -> int:
        return self.at + self.length

    def keys_on_frames(self) -> dict[int, float]:
        """For an item that is in frames: the level at so many from its start."""
        return {round(share * self.length): level for share, level in self.keys}

    def louder(self, by_db: float) -> "Item":
        keys = tuple((share, round(level + by_db, 2)) for share, level in self.keys)
        return replace(self, gain_db=round(self.gain_db + by_db, 2), keys=keys)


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
    start: int = 0
    """The timecode of its first frame, as a count of frames."""
    root: Path | None = None
    """The folder that links are relative to, if they are."""

    def timecode(self, frame: int) -> str:
        return timecode_of(self.start + frame, self.rate, self.drop_frame)

    def relative(self, medium: Medium) -> str | None:
        return medium.path.relative_to(self.root).as_posix() if self.root else None

    def excess_db(self, kind: str) -> float:
        """How far its highest level is over what this format holds."""
        sounds = [item for track in self.tracks if track.kind == "sound" for item in track.items]
        levels = [level for item in sounds for _, level in item.keys or [(0, item.gain_db)]]
        return max(max(levels, default=0) - LOUDEST_DB.get(kind, math.inf), 0)

    def fitted_to(self, kind: str) -> "Timeline":
        """With all sound turned down alike if the format needs it, so that the balance holds."""
        over = self.excess_db(kind)
        tracks = [
            replace(x, items=[item.louder(-over) for item in x.items]) if x.kind == "sound" else x
            for x in self.tracks
        ]
        return replace(self, tracks=tracks)


def media_folder(output: Path) -> Path:
    return output.absolute().with_name(f"{output.stem}_media")


def lay_out(
    cut: Cut,
    output: Path,
    cache: Cache,
    levelling: Levelling | None = None,
    ducked_music: Path | None = None,
    *,
    most_channels: int = 6,
    handover: Handover = DEFAULT_HANDOVER,
    portable: bool = False,
) -> Timeline:
    """The timeline to write at `output`. Its cards, excerpts and ducked music go beside that.

    Its levels are those of the mix that `levelling` comes from, or else only the user's own. Sound
    with over `most_channels` is mixed down, for a format that cannot hold it on one track. A
    `portable` one links only to the folder `PACKED` beside it, where its footage is put too.
    """
    sources = open_sources(cut, cache)
    check_output(cut, output)
    film, rate = sources.film, cut.rate
    drop_frame = drops_frames(film.timecode, rate)
    start = start_frame(handover.start_timecode, rate, drop_frame)
    folder = output.absolute().with_name(PACKED) if portable else media_folder(output)
    # The sequence has the film's own size, since some programs do not scale a clip to fit.
    size = (even(film.width), even(film.height))
    card_size = frame_size(film, cut.picture, DEFAULT_OPTIONS, MAX_CARD_WIDTH)
    last_frame = max((clip.source_end for clip in cut.clips), default=0)
    film_medium = Medium(
        Path(film.path),
        max(rate.frame(film.duration_s), last_frame) / rate.fraction,
        read_header(Path(film.path), cache),
        size,
    )
    linker = Linker(folder, cache, rate, film_medium, most_channels, portable)
    footage = [(film_medium, clip.source_frame) for clip in cut.clips]
    if portable and handover.handles_s is None:
        footage = [(replace(whole, path=folder / whole.path.name), at) for whole, at in footage]
    elif portable and handover.handles_s is not None:
        footage = write_footage(cut, film, film_medium, folder, rate.frame(handover.handles_s))
    clips = [
        Item(
            f"Clip {number}",
            medium,
            clip.at_frame,
            source,
            clip.frames,
            dissolve=clip.transition_frames * (clip.opens_with == "dissolve"),
            fade_in=clip.transition_frames * (clip.opens_with == "fade"),
            flash=clip.transition_frames * (clip.opens_with == "flash"),
            fade_out=clip.fade_out_frames,
            speed=clip.speed,
        )
        for number, (clip, (medium, source)) in enumerate(zip(cut.clips, footage, strict=True), 1)
    ]
    samples = rate.sample(cut.frames)
    tracks = [
        Track("Picture", "picture", sorted(clips, key=lambda item: item.at)),
        *_lanes("Titles", "picture", _cards(cut, card_size, linker)),
    ]
    # The mix takes the music's own level off the other stems, and then sets that of the whole.
    master_db = levelling.master_db - cut.levels.music_db if levelling else 0.0
    levelling = levelling or Levelling()
    for role, name, sound, uses, level_db in (
        ("dialogue", "Line", sources.voice, cut.lines, cut.levels.dialogue_db),
        ("effects", "Effect", film.sound, cut.effects, cut.levels.effects_db),
        ("music", "Music", sources.music, cut.music_parts, cut.levels.music_db),
    ):
        if sound:
            items = _sounds(role, name, sound, uses, samples, linker, levelling)
            if role == "music":
                items = [x for item in items for x in _shaped(item, cut.cues, levelling.ducks)]
            tracks += _lanes(role.title(), "sound", [x.louder(level_db + master_db) for x in items])
    made = _made_sounds(cut, sources, linker, levelling)
    tracks += _lanes(MADE_TRACK, "sound", [item.louder(master_db) for item in made])
    if ducked_music:
        item = Item("Ducked music", linker.wav(ducked_music, "music", samples, 2), 0, 0, samples)
        tracks.append(Track("Ducked music", "sound", [item], enabled=False))
    root = folder.parent if portable else None
    return Timeline(output.stem, rate, drop_frame, cut.frames, size, tracks, cut.acts, start, root)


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
    levelling: Levelling,
) -> list[Item]:
    """Each ends with the trailer or its file: an edit past a file's end is reported as missing."""
    items = []
    for number, use in enumerate(uses, 1):
        if (length := min(use.samples, trailer_samples - use.at_sample)) <= 0:
            continue
        medium, source = linker.sound(sound, role, use.source_sample, length)
        if (length := min(length, math.floor(medium.length_s * SAMPLE_RATE) - source)) > 0:
            label = getattr(use, "text", "") or f"{name} {number}"
            gain_db = levelling.of(use) if isinstance(use, FilmSound) else 0.0
            items.append(Item(label, medium, use.at_sample, source, length, gain_db=gain_db))
    return items


def _made_sounds(cut: Cut, sources: Sources, linker: Linker, levelling: Levelling) -> list[Item]:
    items, samples = [], cut.rate.sample(cut.frames)
    for cue in (each for each in cut.cues if each.is_sound and each.at_sample < samples):
        file = cue_file(cue, cut.music_parts, sources, linker.cache)
        medium = linker.wav(file, cue.kind, cue.samples, 2)
        length, gain_db = (
            min(cue.samples, samples - cue.at_sample),
            levelling.of(cue) + cut.levels.effects_db,
        )
        items.append(Item(cue.kind.title(), medium, cue.at_sample, 0, length, gain_db=gain_db))
    return items


def _shaped(music: Item, cues: list[Cue], ducks: list[tuple[int, float]]) -> Iterator[Item]:
    """A piece for each stretch between the cues' edges, at its levels, and none in a stop."""

    def level_db(cue: Cue, at: int) -> float:
        return cue.gain_db * (1 - (at - cue.at_sample) / cue.samples * (cue.kind == "rise"))

    cues = [cue for cue in cues if not cue.is_sound]
    edges = {edge for cue in cues for edge in (cue.at_sample, cue.at_sample + cue.samples)}
    inside = sorted(edge for edge in edges if music.at < edge < music.end)
    for at, end in pairwise([music.at, *inside, music.end]):
        over = [cue for cue in cues if cue.at_sample <= at < cue.at_sample + cue.samples]
        if all(cue.kind != "stop" for cue in over):
            knots = [at, *(knot for knot, _ in ducks if at < knot < end), end]
            ducked = np.interp(knots, *np.transpose(ducks or [(0, 0)])).tolist()
            levels = [
                round(duck_db + sum(level_db(cue, knot) for cue in over), 2)
                for knot, duck_db in zip(knots, ducked, strict=True)
            ]
            keys = tuple(zip([(x - at) / (end - at) for x in knots], levels, strict=True))
            piece = replace(music, at=at, source=music.source + at - music.at, length=end - at)
            yield replace(piece, gain_db=levels[0], keys=keys if len(set(levels)) > 1 else ())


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
