"""Whisper's tokens, each with how sure it is and where in the sound it lies."""

from dataclasses import dataclass

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from beat_trailer.store.files import scratch_folder
from beat_trailer.tools.media.sound import Samples
from beat_trailer.tools.models.hub import model_folder
from beat_trailer.tools.models.whisper_weights import convert
from beat_trailer.tools.threads import cores, side_by_side

RATE = 16_000
WINDOW_S, FRAME, HOP = 30, 400, 160
POSITIONS_A_SECOND = 50
MOST_TOKENS_A_SECOND = 12
MOST_STREAMS = 4
WITHIN_TOKEN_S = 0.1
"""A token is timed this far into its sound, as the runtime's edges come early."""
LONGEST_TOKEN_S = 0.3
"""The alignment gives a pause to the token after it, of which only this much is the token."""


@dataclass(frozen=True)
class Token:
    text: str
    time_s: float
    probability: float


class Whisper:
    """Always on the processor, since it hears only a few minutes of any film."""

    precision = "cpu, int8"

    def __init__(self, repo_id: str) -> None:
        folder, self.streams = model_folder(repo_id), min(cores(), MOST_STREAMS)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        with scratch_folder() as converted:
            convert(folder, converted)
            self.model = ctranslate2.models.Whisper(
                str(converted), compute_type="int8", inter_threads=self.streams, intra_threads=1
            )

    def hear(self, windows: list[Samples]) -> list[list[Token]]:
        """Greedy transcripts of up to 30 s each, in whatever language each is spoken in."""
        with side_by_side(self.streams) as submit:
            return [job.result() for job in [submit(self._hear, window) for window in windows]]

    def _hear(self, window: Samples) -> list[Token]:
        model, token_id = self.model, self.tokenizer.token_to_id
        sound = model.encode(
            ctranslate2.StorageView.from_array(log_mel(window, model.n_mels)[None])
        )
        language = model.detect_language(sound)[0][0][0]
        task = [token_id(each) for each in ("<|startoftranscript|>", language, "<|transcribe|>")]
        most = 10 + round(MOST_TOKENS_A_SECOND * len(window) / RATE)
        specials = self.tokenizer.get_added_tokens_decoder()
        (said,) = model.generate(
            sound,
            [[*task, token_id("<|notimestamps|>")]],
            beam_size=1,
            # The runtime stops at half of this.
            max_length=2 * min(most, 224),
            suppress_tokens=[n for n in specials if n != token_id("<|endoftext|>")],
        )
        if not (ids := said.sequences_ids[0]):
            return []
        (aligned,) = model.align(sound, task, [ids], len(window) // HOP)
        token, position = np.array(aligned.alignments).T
        edges_s = position[np.searchsorted(token, range(len(ids) + 1))] / POSITIONS_A_SECOND
        starts_s = np.maximum(edges_s[:-1], edges_s[1:] - LONGEST_TOKEN_S)
        times_s = np.minimum(starts_s + WITHIN_TOKEN_S, (starts_s + edges_s[1:]) / 2)
        return self._tokens(ids, times_s.tolist(), aligned.text_token_probs)

    def _tokens(self, ids: list[int], times_s: list[float], sure: list[float]) -> list[Token]:
        tokens, first = [], 0
        for last in range(len(ids)):
            text = self.tokenizer.decode(ids[first : last + 1])
            # A token is bytes, and may stop in the middle of a character.
            if not text.endswith("\N{REPLACEMENT CHARACTER}"):
                tokens.append(Token(text, times_s[first], min(sure[first : last + 1])))
                first = last + 1
        return tokens


def log_mel(window: Samples, bands: int) -> NDArray[np.float32]:
    """Bands by frames, padded to 30 s and scaled as Whisper was trained."""
    padded = np.pad(np.pad(window, (0, WINDOW_S * RATE - len(window))), FRAME // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, FRAME)[:-1:HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(FRAME + 1)[:-1])) ** 2
    level = np.log10(np.maximum(_mel_bank(bands) @ power.T, 1e-10))
    return ((np.maximum(level, level.max() - 8) + 4) / 4).astype(np.float32)


def _mel_bank(bands: int) -> NDArray[np.float64]:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz, its 15th step."""
    growth = np.log(6.4) / 27
    steps = np.linspace(0, 15 + np.log(RATE / 2000) / growth, bands + 2)
    corners = 1000 * np.where(steps < 15, steps / 15, np.exp(growth * (steps - 15)))
    pitches = np.fft.rfftfreq(FRAME, 1 / RATE)
    triangles = np.lib.stride_tricks.sliding_window_view(corners, 3)
    return np.array([np.interp(pitches, at, [0, 2 / (at[2] - at[0]), 0]) for at in triangles])
