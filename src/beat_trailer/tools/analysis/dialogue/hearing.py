"""The chosen passages of a film, with their sound and the words that Whisper hears in them."""

from dataclasses import dataclass

from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.media import Sound
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.dialogue.fit import Match, fit
from beat_trailer.tools.analysis.dialogue.listen import MODEL, listen, pieces_of
from beat_trailer.tools.analysis.dialogue.passages import Run, extent
from beat_trailer.tools.analysis.dialogue.phrases import REACH, STEPS, Voice
from beat_trailer.tools.analysis.dialogue.sentences import Cue

VERSION = 2


class Transcript(Message):
    cues: list[Cue]
    model: str


@dataclass(frozen=True)
class Passage:
    span: Span
    voice: Voice
    phrases: list[Span]
    """Those of the voice's margins too."""

    def owns(self, phrase: Span) -> bool:
        """A phrase that goes further runs into other speech, which may be past the spoilers."""
        beyond_s = max(self.span.start_s - phrase.start_s, phrase.end_s - self.span.end_s)
        return phrase.overlaps(self.span) and beyond_s <= (REACH + 2) / STEPS

    def near(self, said: list[Cue]) -> list[Cue]:
        return [x for x in said if x.start_s < self.voice.end_s and self.voice.start_s < x.end_s]

    def matches(self, said: list[Cue]) -> list[Match]:
        # The margins are fitted too, so that a sentence that runs into one is seen not to be whole.
        return [m for m in fit(self.near(said), self.phrases) if all(map(self.owns, m.phrases))]


def read_passages(sound: Sound, speech: list[Span], runs: list[Run]) -> list[Passage]:
    passages = []
    with stage("Reading the dialogue") as done:
        for span in map(extent, runs):
            voice = Voice.read(sound, span, speech)
            passages.append(Passage(span, voice, voice.phrases()))
            done(len(passages) / len(runs))
    return passages


def transcribe(passages: list[Passage], cache: Cache, track: object) -> Transcript:
    """What Whisper hears. `track` names the sound, so that new subtitles need no new hearing."""

    def hear() -> Transcript:
        pieces = [
            piece
            for passage in passages
            for piece in pieces_of(passage.voice, list(filter(passage.owns, passage.phrases)))
        ]
        cues, model = listen(pieces) if pieces else ([], MODEL)
        return Transcript(cues=cues, model=model)

    key = (VERSION, MODEL, track, [(passage.span, passage.phrases) for passage in passages])
    return cache.message("transcript", key, Transcript, hear)
