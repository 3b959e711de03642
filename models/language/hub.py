"""Finds a neural model's files: in a folder, in the Hugging Face cache, or on the hub."""

import importlib.util
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...stimuli.errors import YarbusError

NGRAM, NEURAL = "ngram", "neural"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")

Progress = Callable[[int, int], None]
"""Is told the bytes downloaded so far, and in all. It may raise, to give up."""

_EXTRA = ("huggingface_hub", "ml_dtypes", "safetensors", "tokenizers")


def is_installed() -> bool:
    """Whether the `neural` extra is. Nothing heavy is imported."""
    return all(importlib.util.find_spec(name) for name in _EXTRA)


def is_downloaded(name: str = NEURAL) -> bool:
    """Whether the model would load with no network. Asking uses none."""
    return is_installed() and all(_local(name, file) for file in FILES)


def fetch(name: str, file: str, progress: Progress | None = None) -> Path:
    """The hub is asked only for a file that is not here yet."""
    if path := _local(name, file):
        return path
    if _is_folder(name):
        raise YarbusError(f"there is no {Path(name) / file}")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import LocalEntryNotFoundError
    from tqdm import tqdm

    class ProgressBar(tqdm):
        def __init__(self, *_: Any, total: int | None = 0, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if progress and self.total:
                progress(int(self.n), int(self.total))

    try:
        return Path(hf_hub_download(_hub_name(name), file, tqdm_class=ProgressBar))
    except LocalEntryNotFoundError:
        raise YarbusError("it is not downloaded, and huggingface.co did not give it") from None


def _hub_name(name: str) -> str:
    return DEFAULT_MODEL if name == NEURAL else name


def _is_folder(name: str) -> bool:
    path = Path(_hub_name(name))
    return path.exists() or path.is_absolute() or name.startswith((".", "~")) or len(path.parts) > 2


def _local(name: str, file: str) -> Path | None:
    if _is_folder(name):
        path = Path(_hub_name(name)).expanduser() / file
        return path if path.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(_hub_name(name), file)
    except ValueError:  # no name that the hub allows
        return None
    return Path(found) if isinstance(found, str) else None
