"""Models by name, or from the files that `yarbus train` writes."""

from os import PathLike
from pathlib import Path

from ...models.builtin import builtin_model
from ...models.model import MODEL_NAMES, Model
from ...stimuli.errors import YarbusError
from .storage import Stored

MODEL = Stored("model", Model)


def load_model(name_or_file: str | PathLike[str] = "default") -> Model:
    """A built-in model by its name, or a trained one from its file."""
    if (name := str(name_or_file).lower()) in (*MODEL_NAMES, "search"):
        return builtin_model(name)
    if not Path(name_or_file).is_file():
        names = ", ".join(MODEL_NAMES)
        raise YarbusError(f"{name_or_file} is neither a model file nor one of {names}.")
    return MODEL.read(Path(name_or_file))


def is_model_file(path: Path) -> bool:
    """Or an empty file, which holds nothing to lose."""
    try:
        return not path.stat().st_size or bool(MODEL.read(path))
    except (YarbusError, OSError):
        return False
