"""Whether each stretch of speech is low or high, which tells a speaker from a listener."""

from collections import Counter

from beat_trailer.messages.base import Rate
from beat_trailer.messages.story import CLEAR_FACE, Character, Register, Story, Voice
from beat_trailer.tools.analysis.pictures.wording import MEN, WOMEN
from beat_trailer.tools.analysis.survey.survey import Survey

LOW_HZ, HIGH_HZ = 140, 190
"""Between these a voice may be a man's or a woman's."""
OUTVOTES = 3
"""Characters have the voice that suits their looks, unless the other is heard this much more."""


def find_voices(survey: Survey, rate: Rate) -> list[Voice]:
    """The survey's stretches of speech that are plainly low or plainly high."""
    return [
        Voice(
            first_frame=rate.frame(span.start_s),
            end_frame=rate.frame(span.end_s),
            pitch="low" if pitch < LOW_HZ else "high",
        )
        for span, pitch in zip(survey.facts.speech, survey.pitches_hz, strict=True)
        if 0 < pitch < LOW_HZ or pitch > HIGH_HZ
    ]


def with_voices(story: Story, voices: list[Voice]) -> Story:
    """The story with the voices that lie in it, and each grown person's register."""
    end_frame = story.scenes[-1].end_frame if story.scenes else 0
    voices = [voice for voice in voices if voice.first_frame < end_frame]
    heard: Counter[tuple[int, Register]] = Counter()
    for voice in voices:
        frames = range(voice.first_frame, voice.end_frame)
        for each in story.appearances(frames):
            heard[each.character, voice.pitch] += each.overlap(frames) * (each.face >= CLEAR_FACE)

    def register(character: Character) -> Register | None:
        if character.looks_like not in (*WOMEN, *MEN) or character.looks_like == "a boy":
            return None
        low, high = heard[character.id, "low"], heard[character.id, "high"]
        is_low = low > OUTVOTES * high if character.looks_like in WOMEN else high <= OUTVOTES * low
        return "low" if is_low else "high"

    characters = [each.model_copy(update={"voice": register(each)}) for each in story.characters]
    return story.model_copy(update={"characters": characters, "voices": voices})
