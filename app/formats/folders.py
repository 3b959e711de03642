"""Output folders that are whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...stimuli.errors import YarbusError
from .partial import partial_path, sweep
from .storage import make_private_folder


def refuse_existing(path: Path) -> None:
    sweep(path)
    if path.is_file() or (path.is_dir() and any(path.iterdir())):
        raise YarbusError(f"{path} exists, and is left alone. Choose another --out.")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A hidden folder to fill, whose files appear at `path` only once all are written."""
    refuse_existing(path)
    path = path.resolve()
    make_private_folder(path.parent)
    # A folder that is there may be someone's working one, or a mount, so it is kept.
    beside = path.parent if not path.exists() or _shares_a_disk(path) else path
    sweep(beside)
    with partial_path(beside, is_folder=True) as partial:
        yield partial
        if path.exists():
            for made in list(partial.iterdir()):
                made.rename(path / made.name)
        else:
            partial.rename(path)


def _shares_a_disk(folder: Path) -> bool:
    return not os.path.ismount(folder) and os.access(folder.parent, os.W_OK)
