"""A trial folder: `trials.csv`, `layouts.csv` and `samples.csv[.gz]`."""

import logging
import re
from collections import defaultdict
from pathlib import Path

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.keyboard import MAX_KEYS, Keyboard
from ...stimuli.screen import MAX_PX, Box
from ...stimuli.trial import Trial
from .plain import plain_samples
from .table import Table

_NUMBER = re.compile(r"0*(\d+)(?:[.,]0*)?")
_SPACE_KEYS = ("space", "")
"""A cell that holds only a space is read as empty."""
_SPACE_BAR = "space_bar"
_log = logging.getLogger(__name__)


def read_trial_folder(folder: Path) -> list[Trial]:
    table = Table.read(_find(folder, "trials"), ("participant", "trial", "layout"))
    layouts = Table.read(_find(folder, "layouts"), ("layout", "key", "x", "y"))
    keyboards, bars = _keyboards(layouts)
    gaze = gaze_by_trial(
        Table.read(_find(folder, "samples"), ("participant", "trial", "t_ms", "x", "y"))
    )
    scales = table.numbers("px_per_deg")[0] if "px_per_deg" in table.columns else None
    trials: dict[tuple[str, str], Trial] = {}
    for row in range(len(table.line_numbers)):
        cells = {name: as_typed(column[row]) for name, column in table.columns.items()}
        participant, trial, layout = (
            cells.pop(name) for name in ("participant", "trial", "layout")
        )
        participant, trial = (
            re.sub(r"^(\d+)[.,]0+$", r"\1", name) for name in (participant, trial)
        )
        key = (identity(participant), identity(trial))
        if not all(key):
            raise table.error(row, "trial" if participant else "participant", "is empty")
        if key in trials:
            raise table.error(row, "trial", f"is listed twice for {participant}")
        if identity(layout) not in keyboards:
            raise table.error(row, "layout", "is not in layouts.csv")
        word, scale = cells.pop("word", "").lower(), scales[row] if scales else 0
        px_per_deg = scale if 0 < scale < MAX_PX else None
        keyboard = keyboards[identity(layout)]
        if bar := bars.get(identity(layout)):
            cells[_SPACE_BAR] = " ".join(map(str, bar))
        trials[key] = Trial(
            participant, trial, keyboard, gaze.get(key, []), word, px_per_deg, cells
        )
    empty = sum(not trial.samples for trial in trials.values())
    if empty == len(trials):
        raise YarbusError(f"No trial in {table.path} has samples. Check participant and trial.")
    if empty:
        _log.warning("%d of the trials in %s have no samples.", empty, table.path)
    return list(trials.values())


def space_bar(trial: Trial) -> Box | None:
    """That of its layout, if `layouts.csv` had one."""
    try:
        return Box(*map(float, trial.details[_SPACE_BAR].split()))
    except (KeyError, TypeError, ValueError):
        return None


def _find(folder: Path, name: str) -> Path:
    if path := find_table(folder, name):
        return path
    raise YarbusError(f"{folder} is not a trial folder: it has no {name}.csv.")


def find_table(folder: Path, name: str) -> Path | None:
    present = {path.name.lower(): path for path in folder.iterdir()}
    for suffix in (".csv", ".csv.gz", ".tsv", ".tsv.gz", ".txt"):
        if name + suffix in present:
            return present[name + suffix]
    return None


def as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return re.sub(r"^'(?=[-=+@\t\r])", "", cell)


def identity(cell: str) -> str:
    """A spreadsheet may turn 01 into 1 or 1.0, in one file and not in another."""
    cell = cell.removeprefix("'")
    return number[1] if (number := _NUMBER.fullmatch(cell)) else cell.casefold()


def gaze_by_trial(table: Table) -> dict[tuple[str, str], list[Sample]]:
    participants, trials = table.columns["participant"], table.columns["trial"]
    ids = {cell: identity(cell) for cell in {*participants, *trials}}
    gaze: dict[tuple[str, str], list[Sample]] = defaultdict(list)
    for participant, trial, sample in zip(participants, trials, plain_samples(table), strict=True):
        gaze[ids[participant], ids[trial]].append(sample)
    return gaze


def _keyboards(table: Table) -> tuple[dict[str, Keyboard], dict[str, Box]]:
    """The letters of each layout, and the space bars."""
    if not {"width", "height"} <= table.columns.keys():
        raise YarbusError(f"{table.path} needs the columns width and height.")
    boxes = map(Box, *table.numbers("x", "y", "width", "height"))
    layouts: dict[str, dict[str, Box]] = defaultdict(dict)
    bars: dict[str, Box] = {}
    for row, box in enumerate(boxes):
        layout, letter = identity(table.columns["layout"][row]), table.columns["key"][row].lower()
        keys = layouts[layout]
        for name, value in box._asdict().items():
            if not (abs(value) < MAX_PX and (name in "xy" or value > 0)):
                raise table.error(row, name, "is not a place or size in pixels")
        if letter in keys or len(keys) == MAX_KEYS:
            raise table.error(row, "key", f"is there twice, or is past the limit of {MAX_KEYS}")
        if letter in _SPACE_KEYS:
            bars[layout] = box
        elif len(letter) == 1:  # keys such as "shift" are no letters
            keys[letter] = box
    keyboards = {
        name: Keyboard(name, dict(sorted(keys.items()))) for name, keys in layouts.items() if keys
    }
    return keyboards, bars
