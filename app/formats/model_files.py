"""Models by name, or from the files that `yarbus train` writes."""

import contextlib
import itertools
import json
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from ...models.tasks.scene_model import (
    AREAS,
    AREAS_HMM,
    SCENE,
    UNTRAINED,
    UNTRAINED_HMM,
    SceneModel,
)
from ...models.tasks.task_model import TASK, TaskModel
from ...models.words.builtin import builtin_model
from ...models.words.model import MODEL_NAMES, TRAITS, Model
from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from .storage import MAX_DOCUMENT_BYTES, Stored, replacing

MODEL = Stored("model", Model)
SCENE_MODEL = Stored("scene-model", SceneModel, check=SceneModel.check)
TASK_MODEL = Stored("task-model", TaskModel, check=TaskModel.check)


class _Kind(msgspec.Struct):
    format: str


def load_model(name_or_file: str | PathLike[str] = "default") -> Model:
    """A built-in model by its name, or a trained one from its file."""
    arguments.path(name_or_file, "The model")
    if (name := str(name_or_file).lower()) in TRAITS:
        return builtin_model(name)
    if not Path(name_or_file).is_file():
        names = ", ".join(MODEL_NAMES)
        raise YarbusError(f"{name_or_file} is neither a model file nor one of {names}.")
    return MODEL.read(Path(name_or_file))


def load_scene_model(model: SceneModel | str | PathLike[str] | None) -> SceneModel:
    """The untrained model for None or `areas`, or else a `scene` or `task` model or its file."""
    if isinstance(model, SceneModel):
        return model
    if model is None or str(model).lower() in (AREAS, "default"):
        return UNTRAINED
    if str(model).lower() == AREAS_HMM:
        return UNTRAINED_HMM
    if (name := str(model).lower()) in (SCENE, TASK) and not Path(model).is_file():
        raise YarbusError(f"Train one first: yarbus train STUDY --model {name} --out FILE.")
    if not isinstance(model, str | PathLike) or not Path(model).is_file():
        raise YarbusError(f"{model!s:.80} is neither a scene model's file nor {AREAS}.")
    return (_kind_of_study_model(Path(model)) or SCENE_MODEL).read(Path(model))


def is_study_model(name_or_file: str | Path) -> bool:
    """Whether it is for `load_scene_model`, and not for `load_model`."""
    is_named = str(name_or_file).lower() in (AREAS, AREAS_HMM, SCENE, TASK)
    return is_named or bool(_kind_of_study_model(Path(name_or_file)))


def _kind_of_study_model(path: Path) -> Stored[Any] | None:
    with contextlib.suppress(OSError, ValueError, RecursionError):
        if path.is_file() and path.stat().st_size < MAX_DOCUMENT_BYTES:
            kinds = {f"yarbus-{stored.kind}": stored for stored in (SCENE_MODEL, TASK_MODEL)}
            return kinds.get(msgspec.convert(json.loads(path.read_bytes()), _Kind).format)
    return None


def is_model_file(path: Path) -> bool:
    """Or an empty file, which holds nothing to lose."""
    for stored in (MODEL, SCENE_MODEL, TASK_MODEL):
        with contextlib.suppress(YarbusError, OSError):
            return not path.stat().st_size or bool(stored.read(path))
    return False


def save_model(path: Path, model: Model | SceneModel) -> Path | None:
    """Returns where the model that was at `path` is now kept, if there was one."""
    if isinstance(model, SceneModel):
        data = (
            TASK_MODEL.encode(model) if isinstance(model, TaskModel) else SCENE_MODEL.encode(model)
        )
    else:
        data = msgspec.json.format(MODEL.encode(model))
    if len(data) >= MAX_DOCUMENT_BYTES:
        raise YarbusError(f"The model is over {MAX_DOCUMENT_BYTES >> 20} MB. Use fewer pictures.")
    kept = None
    if path.exists() and path.stat().st_size:
        names = (path.with_name(f"{path.stem}.old{n}{path.suffix}") for n in itertools.count(1))
        kept = next(name for name in names if not name.exists())
        with replacing(kept) as file:
            file.write(path.read_bytes())
    with replacing(path) as file:
        file.write(data + b"\n")
    return kept
