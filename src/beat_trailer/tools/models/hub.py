"""Pretrained models, downloaded once and from then on read with no network."""

import errno
import os
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import safe_open

from beat_trailer.errors import ModelError
from beat_trailer.progress import note, stage

FILES = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
REVISIONS = {
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "HuggingFaceTB/SmolVLM2-500M-Video-Instruct": "4cde9d208e19519c36917aa170fffc7e381aa0ad",
    "laion/clap-htsat-fused": "365dea6ef167def6676140ed93bbc43f84dabb28",
}
"""The commits that BEAT is tested with. Any other model is taken from its main branch."""


def downloaded_folder(repo_id: str) -> Path | None:
    """The model's folder if it is whole on this machine. `repo_id` may itself be a folder.

    Where the pinned revision is not here but the main branch is, that serves, with a note.
    """
    pinned = REVISIONS.get(repo_id)
    # A folder that came with the working folder must not stand in for one of BEAT's own models.
    if not pinned and Path(repo_id).is_dir():
        return Path(repo_id)
    folder = _snapshot(repo_id, pinned)
    if pinned and not folder and (folder := _snapshot(repo_id, None)):
        note(
            f"The copy of {repo_id} that is here is revision {folder.name[:8]}, and BEAT is "
            f"tested with {pinned[:8]}; to fetch that, remove {folder}."
        )
    return folder


def bytes_downloaded(repo_id: str) -> int:
    """What is here of the model, whole or not."""
    from huggingface_hub.constants import HF_HUB_CACHE

    blobs = Path(HF_HUB_CACHE, f"models--{repo_id.replace('/', '--')}", "blobs")
    return sum(blob.stat().st_size for blob in blobs.glob("*"))


def _snapshot(repo_id: str, revision: str | None) -> Path | None:
    from huggingface_hub import snapshot_download

    try:
        folder = Path(
            snapshot_download(
                repo_id, revision=revision, allow_patterns=FILES, local_files_only=True
            )
        )
    except (OSError, ValueError):
        return None
    return folder if any(folder.rglob("*.safetensors")) else None


def pretrained(architecture: Any, folder: Path, **options: Any) -> Any:
    """One of the classes of `transformers`, with its weights."""
    from transformers.utils import logging

    # One tower of a model would otherwise list every weight of the other as unexpected.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return architecture.from_pretrained(folder, **options).eval()


def read_weight(checkpoint: Path, name: str) -> NDArray:
    """One tensor. The file is mapped for it alone, or all that was read would stay resident."""
    with safe_open(checkpoint, "np") as file:
        return file.get_tensor(name)


def model_folder(repo_id: str) -> Path:
    from huggingface_hub import snapshot_download

    if folder := downloaded_folder(repo_id):
        return folder
    with stage(f"Downloading {repo_id}"):
        try:
            return Path(
                snapshot_download(repo_id, revision=REVISIONS.get(repo_id), allow_patterns=FILES)
            )
        except Exception as error:  # The hub raises its HTTP library's errors as well as its own.
            cause = str(error).splitlines()[0] if str(error) else type(error).__name__
            raise ModelError(
                f"The model {repo_id} could not be downloaded ({cause}); {_advice(error)}."
            ) from error


def _advice(error: Exception) -> str:
    from huggingface_hub.constants import HF_HUB_CACHE, HF_HUB_OFFLINE
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    if isinstance(error, HFValidationError | RepositoryNotFoundError):
        return "give a folder, or the name of a model that is open to you"
    if isinstance(error, PermissionError) or os.strerror(errno.ENOSPC) in str(error):
        return f"it needs room to write in {HF_HUB_CACHE}, which HF_HUB_CACHE can move"
    if HF_HUB_OFFLINE:
        return "unset HF_HUB_OFFLINE for one run"
    return "connect to huggingface.co once and run this again"
