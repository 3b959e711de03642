"""Finds a neural model's files: in a folder, in the Hugging Face cache, or on the hub."""

import importlib.util
import os
from pathlib import Path

from ...stimuli.errors import YarbusError
from .download import Progress, download

NGRAM, NEURAL = "ngram", "neural"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")
REVISIONS = {
    DEFAULT_MODEL: "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
}
"""Those that Yarbus was measured with. Any other model stays at the one first downloaded."""

_EXTRA = ("huggingface_hub", "ml_dtypes", "safetensors", "tokenizers")

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # the client reads it when it is imported


def is_installed() -> bool:
    """Whether the `neural` extra is. Nothing heavy is imported."""
    return all(importlib.util.find_spec(name) for name in _EXTRA)


def is_downloaded(name: str = NEURAL) -> bool:
    """Whether the model would load with no network. Asking uses none."""
    return is_installed() and all(at_hand(name, file) for file in FILES)


def fetch(name: str, file: str, progress: Progress | None = None) -> Path:
    """The hub is asked only for a file that is not here yet."""
    if path := at_hand(name, file):
        return path
    if _is_folder(name):
        raise YarbusError(f"there is no {Path(name) / file}")
    name = _hub_name(name)
    first = REVISIONS.get(name) or next((path.name for path in _snapshots(name)), "main")
    # A voice that is newer than the pinned revision is only on the main branch.
    return download(name, file, dict.fromkeys((first, "main")), _cache(name), progress)


def at_hand(name: str, file: str) -> Path | None:
    """From any revision that has it, so that a later download never hides an earlier one."""
    is_folder = _is_folder(name)
    folders = [Path(name).expanduser()] if is_folder else _snapshots(_hub_name(name))
    return next((folder / file for folder in folders if (folder / file).is_file()), None)


def _hub_name(name: str) -> str:
    return DEFAULT_MODEL if name == NEURAL else name


def _is_folder(name: str) -> bool:
    path = Path(_hub_name(name))
    return path.exists() or path.is_absolute() or name.startswith((".", "~")) or len(path.parts) > 2


def _cache(name: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE) / "--".join(("models", *Path(name).parts))


def _snapshots(name: str) -> list[Path]:
    """The pinned one first, then the newest."""
    return sorted(
        _cache(name).glob("snapshots/*"),
        key=lambda path: (path.name != REVISIONS.get(name), -path.stat().st_mtime),
    )
