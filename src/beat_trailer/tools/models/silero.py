"""Silero VAD, which tells speech from other sound.

Only the model is taken from its package, whose code imports torch.
"""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from beat_trailer.messages.base import Span

RATE = 16_000
STEP = 512
"""Samples that share one chance of speech."""
CONTEXT, STEPS_AT_ONCE = 64, 512
"""The model is given each step after this many samples of the one before."""
BEGINS, ENDS = 0.5, 0.35
SHORTEST_SPEECH, SHORTEST_PAUSE, MARGIN = RATE // 4, RATE // 10, RATE * 3 // 100
"""These and the two chances are the package's defaults."""


class Silero:
    def __init__(self) -> None:
        import onnxruntime

        package, options = find_spec("silero_vad"), onnxruntime.SessionOptions()
        assert package and package.origin
        options.inter_op_num_threads = options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            Path(package.origin).with_name("data") / "silero_vad_16k_sequence.onnx",
            options,
            providers=["CPUExecutionProvider"],
        )

    def chances(self, voice: NDArray[np.float32]) -> NDArray[np.float32]:
        """The chance of speech in each `STEP` of mono sound at `RATE`."""
        padded = np.pad(np.asarray(voice, np.float32), (STEP, -len(voice) % STEP)).reshape(-1, STEP)
        steps, found = np.c_[padded[:-1, -CONTEXT:], padded[1:]], [np.zeros(0, np.float32)]
        hidden = cell = np.zeros((1, 1, 128), np.float32)
        for first in range(0, len(steps), STEPS_AT_ONCE):
            given = {"input": steps[first : first + STEPS_AT_ONCE], "h": hidden, "c": cell}
            chances, hidden, cell = self._session.run(["speech_probs", "hn", "cn"], given)
            found.append(chances.ravel())
        return np.concatenate(found)

    def speech(self, chances: NDArray[np.float32], samples: int) -> list[Span]:
        """The spans of speech in a sound of this many samples, from all of its `chances`."""
        spans: list[tuple[int, int]] = []
        start = pause = None
        for at, chance in zip(range(0, len(chances) * STEP, STEP), chances.tolist(), strict=True):
            if chance >= BEGINS:
                start, pause = at if start is None else start, None
            elif chance < ENDS and start is not None:
                pause = pause or at
                if at - pause >= SHORTEST_PAUSE:
                    spans.append((start, pause))
                    start = None
        if start is not None:
            spans.append((start, samples))
        return [
            Span(start_s=max(first - MARGIN, 0) / RATE, end_s=min(end + MARGIN, samples) / RATE)
            for first, end in spans
            if end - first > SHORTEST_SPEECH
        ]
