"""The media that a cut names, checked against it before any long work."""

from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.messages.base import SAMPLE_RATE, Message
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.media import Film, Sound
from beat_trailer.store.cache import Cache
from beat_trailer.store.cut_file import first_fault
from beat_trailer.tools.media.probe import probe_film, probe_sound


class Sources(Message):
    film: Film
    music: Sound
    voice: Sound | None
    """Where lines come from: the dialogue stem, or else the film's sound."""


def open_sources(cut: Cut, cache: Cache | None = None) -> Sources:
    if fault := first_fault(cut):
        raise InputError(f"In the cut, {fault}.")
    film, music = probe_film(cut.film, cut.audio_track, cache), probe_sound(cut.music, cache)
    voice = probe_sound(cut.dialogue_stem, cache) if cut.dialogue_stem else film.sound
    if film.rate.fraction != cut.rate.fraction:
        raise InputError(
            f"{cut.film} runs at {film.rate.fps:g} frames a second, "
            f"and the cut was made for a film at {cut.rate.fps:g}."
        )
    if cut.film_bytes not in (None, Path(cut.film).stat().st_size):
        raise InputError(
            f"{cut.film} is not the file that was cut; if it has the same frames, as a new grade "
            "does, remove film_bytes from the cut file."
        )
    for number, clip in enumerate(cut.clips, 1):
        # A header's length is rough, so the renderer also counts the frames that it gets.
        if film.duration_s and cut.rate.seconds(clip.source_end) > (film.duration_s + 1):
            raise past_the_end(f"Clip {number}", cut.film)
        after = cut.clip_after(clip)
        if after and after.opens_with == "dissolve":
            last_frame = clip.source_end + after.opening_frames - 1
            if 0 < film.duration_s < cut.rate.seconds(last_frame):
                raise past_the_end(f"The dissolve out of clip {number}", cut.film)
    for name, starts, sound in (
        ("Music part", [part.source_sample for part in cut.music_parts], music),
        ("Line", [line.source_sample for line in cut.lines], voice),
        ("Effect", [effect.source_sample for effect in cut.effects], film.sound),
    ):
        for number, start in enumerate(starts, 1):
            if sound is None:
                raise InputError(f"{name} {number} cannot be heard: {cut.film} has no sound.")
            if sound.duration_s and start / SAMPLE_RATE > sound.duration_s + 1:
                raise past_the_end(f"{name} {number}", sound.path)
    return Sources(film=film, music=music, voice=voice)


def past_the_end(what: str, path: str) -> InputError:
    return InputError(f"{what} runs past the end of {path}; move it earlier or shorten it.")
