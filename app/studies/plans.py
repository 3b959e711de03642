"""A researcher's design file: pictures, the tasks to set on them, and their areas."""

import hashlib
import itertools
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ...drivers.files.study_folder import COLUMNS, PICTURE_SUFFIXES, read_areas
from ...drivers.files.table import Table
from ...drivers.files.text import read_text
from ...stimuli.errors import YarbusError
from ...stimuli.study import MAX_TASKS, Area, stimulus_key
from ..formats.storage import replacing

MAX_TRIALS = 5000


class _File(msgspec.Struct, forbid_unknown_fields=True):
    tasks: dict[str, str]
    pictures: list[str] = []
    trials: list[tuple[str, str]] = []
    instructions: str = "You will be given a task, and then a picture."
    areas: str = ""
    seconds: float = 0.0
    shuffle: bool = True


@dataclass(frozen=True)
class Picture:
    """A picture of a design file: its name, size, checksum and areas of interest."""

    file: str
    width: int
    height: int
    sha256: str
    areas: tuple[Area, ...]


@dataclass(frozen=True)
class Plan:
    """A design file after checking: its tasks, pictures and trials."""

    instructions: str
    prompts: dict[str, str]
    """By task."""
    pictures: tuple[Picture, ...]
    trials: tuple[tuple[str, int], ...]
    """Each a task, and the index of its picture."""
    seconds: float
    """A picture's longest time. At 0 it stays until Space."""
    shuffle: bool


def read_plan(path: Path, study: Path) -> Plan:
    """Also copies its pictures into the folder `study`, so that the recordings stay playable."""
    try:
        design = msgspec.toml.decode(read_text(path, 1), type=_File)
    except (msgspec.DecodeError, RecursionError) as error:
        raise YarbusError(f"{path} is not a sound design file: {error}.") from None
    names = list(dict.fromkeys([*design.pictures, *(name for name, _ in design.trials)]))
    trials = design.trials or list(itertools.product(names, design.tasks))
    if not (2 <= len(design.tasks) <= MAX_TASKS and 0 < len(trials) <= MAX_TRIALS):
        raise YarbusError(f"{path} needs 2 to {MAX_TASKS} tasks, and 1 to {MAX_TRIALS} trials.")
    if not 0 <= design.seconds <= 600:
        raise YarbusError(f"In {path}, seconds must be 0 to 600.")
    if unknown := {task for _, task in trials} - design.tasks.keys():
        raise YarbusError(f"A trial of {path} has the task {min(unknown)!r}, which [tasks] lacks.")
    if len({stimulus_key(Path(name).name) for name in names}) < len(names):
        raise YarbusError(f"Two pictures of {path} have the same name.")
    areas = {}
    if design.areas:
        areas = read_areas(Table.read(path.parent / design.areas, COLUMNS["areas"]))
    files = [path.parent / name for name in names]
    pictures = tuple(_picture(file, areas.get(stimulus_key(file.name), [])) for file in files)
    for file in files:
        _keep(file, study / "pictures" / file.name)
    numbered = tuple((task, names.index(name)) for name, task in trials)
    return Plan(
        design.instructions, design.tasks, pictures, numbered, design.seconds, design.shuffle
    )


def _picture(path: Path, areas: list[Area]) -> Picture:
    from PIL import Image, ImageOps

    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise YarbusError(f"{path} must be a .png or .jpg picture.")
    try:
        with Image.open(path) as image:
            image.load()  # a broken one should fail now, and not in front of a participant
            if image.format != "PNG":  # as Qt does, which turns JPEGs alone
                ImageOps.exif_transpose(image, in_place=True)
    except (OSError, Image.DecompressionBombError) as error:
        raise YarbusError(f"{path} cannot be shown: {error}.") from None
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    return Picture(path.name, image.width, image.height, digest, tuple(areas))


def _keep(source: Path, copy: Path) -> None:
    data = source.read_bytes()
    if not copy.exists():
        with replacing(copy) as file:
            file.write(data)
    elif copy.read_bytes() != data:
        raise YarbusError(f"{copy} is not the design's picture of that name. Choose another --out.")
