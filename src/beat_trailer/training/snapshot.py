"""An unfinished training on disk: weights, the optimiser's moments and the epochs so far."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import nn
from torch.optim import Optimizer

from beat_trailer.aligner.checkpoint import HEADER_KEY
from beat_trailer.errors import InputError
from beat_trailer.messages.base import Message
from beat_trailer.store.files import replacing
from beat_trailer.training.recipe import Epoch


class Header(Message):
    version: Literal[1] = 1
    fingerprint: str
    history: list[Epoch]


@dataclass(frozen=True)
class Snapshot:
    path: Path
    fingerprint: str
    """Of the data and the settings, so that no other training goes on from it."""

    def save(self, model: nn.Module, optimiser: Optimizer, history: list[Epoch]) -> None:
        tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
        for number, moments in optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": value for name, value in moments.items()}
        header = Header(fingerprint=self.fingerprint, history=history)
        with replacing(self.path) as temporary:
            save_file(tensors, temporary, {HEADER_KEY: header.model_dump_json()})

    def restore(self, model: nn.Module, optimiser: Optimizer) -> list[Epoch]:
        """The epochs that are done: none, if there is no snapshot."""
        if not self.path.exists():
            return []
        parts: dict[str, dict] = {}
        advice = "delete it to start again, or write to another name"
        try:
            with safe_open(self.path, "pt") as file:
                header = Header.model_validate_json((file.metadata() or {}).get(HEADER_KEY, ""))
                for key in file.keys():  # noqa: SIM118 (it is not a mapping)
                    owner, _, name = key.partition("/")
                    parts.setdefault(owner, {})[name] = file.get_tensor(key).clone()
        except (SafetensorError, ValidationError) as error:
            raise InputError(f"{self.path} is not a training that can go on; {advice}.") from error
        if header.fingerprint != self.fingerprint:
            raise InputError(f"{self.path} is a training on other data or settings; {advice}.")
        model.load_state_dict(parts.pop("model"))
        moments = {int(number): values for number, values in parts.items()}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        return header.history
