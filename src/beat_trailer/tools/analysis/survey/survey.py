"""The survey of a film: made once for its content, then read from the cache."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xxhash

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.film import FilmFacts
from beat_trailer.messages.media import Film
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.survey.listen import (
    heard,
    loudness_by_frame,
    sound_end_s,
    sound_key,
)
from beat_trailer.tools.analysis.survey.stills import Stills
from beat_trailer.tools.analysis.survey.stretches import STILLS
from beat_trailer.tools.analysis.survey.tiny import Curve
from beat_trailer.tools.analysis.survey.watch import ARRAYS, FACTS, watch
from beat_trailer.tools.threads import side_by_side

VERSION = 4


@dataclass(frozen=True, eq=False)
class Survey:
    """What one pass over a film finds. Curves are measured inside the black bars."""

    key: str
    """Names this survey, in the keys of what is derived from it."""
    facts: FilmFacts
    luma: Curve
    """Mean grey, from 0 to 255."""
    contrast: Curve
    """The standard deviation of the grey tiny frame."""
    motion: Curve
    """Mean absolute change from the frame before."""
    skipped: Flags
    """The frames that were not decoded. Their values are estimates, as is the next one's motion."""
    loudness_db: Curve
    """-100 where there is no sound."""
    pitches_hz: Floats
    """Of each span of speech, or 0 where it has none."""
    stills: Stills


def survey_film(film: Film, cache: Cache) -> Survey:
    """Picture and sound are cached apart, so another audio track needs no second decode."""
    digest = cache.digest(film.path)
    picture = film.model_dump_json(exclude={"path", "sound", "timecode", "own_fps"})
    picture_key = f"{VERSION} {digest} {picture}"
    key = f"{picture_key} {sound_key(film.sound, digest)}"

    with side_by_side(1) as submit:
        hearing = submit(heard, film.sound, cache)
        spent: list[Path] = []
        folder = cache.entry(
            "survey", picture_key, lambda into: spent.extend(watch(film, cache, picture_key, into))
        )
        for stretch in spent:
            shutil.rmtree(stretch, ignore_errors=True)
        power, speech, pitches_hz = hearing.result()

    facts = FilmFacts.model_validate_json((folder / FACTS).read_bytes())
    end_s = film.rate.seconds(facts.frames)
    speech = [
        Span(start_s=s.start_s, end_s=min(s.end_s, end_s)) for s in speech if s.start_s < end_s
    ]
    stop_s = sound_end_s(power, end_s)
    notes = [*facts.notes, *_picture_notes(film), *_sound_notes(film, bool(power.any()), stop_s)]
    with np.load(folder / ARRAYS) as arrays:
        return Survey(
            key=xxhash.xxh3_128_hexdigest(key.encode()),
            facts=facts.model_copy(
                update={"speech": speech, "sound_end_s": stop_s, "notes": notes}
            ),
            luma=arrays["luma"],
            contrast=arrays["contrast"],
            motion=arrays["motion"],
            skipped=arrays["skipped"],
            loudness_db=loudness_by_frame(power, film.rate, facts.frames),
            pitches_hz=pitches_hz[: len(speech)],
            stills=Stills(
                folder / STILLS,
                arrays["offsets"],
                arrays["still_frames"],
                facts.picture,
                arrays["sharpness"],
            ),
        )


def _picture_notes(film: Film) -> Iterator[str]:
    if film.own_fps:
        yield f"The film's {film.own_fps:.3g} frames a second are read as {film.rate.fps:.5g}."
    if pieces := film.pieces[1:] or (film.sound.pieces[1:] if film.sound else ()):
        where = f"{len(pieces)} times, first at" if len(pieces) > 1 else "at"
        yield (
            f"The film's clock restarts or leaps {where} {clock(pieces[0].at_s)}; its parts are "
            "played end to end. An editing program may count its frames otherwise."
        )
    if film.unflagged_fields:
        yield "The film is interlaced, though its frames do not say so, and is deinterlaced."


def _sound_notes(film: Film, audible: bool, stop_s: float | None) -> Iterator[str]:
    if not (audible and (sound := film.sound)):
        yield "The film has no sound, so the trailer has only the music."
        return
    if sound.tracks > 1:
        yield (
            f"The film's audio tracks {sound.track} to {sound.track + sound.tracks - 1} are played "
            f"together as one {'stereo' if sound.channels == 2 else 'surround'} mix."
        )
    if sound.channels in (6, 8) and sound.centre is None:
        yield "The film's centre channel is silent, so speech is taken from the whole mix."
    if sound.inverted:
        yield "The film's left and right channels cancel each other, so the right is inverted."
    if stop_s is not None:
        yield f"The film's sound ends early, at {clock(stop_s)}; only whole lines are used."
