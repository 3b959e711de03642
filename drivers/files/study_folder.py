"""A study folder: `trials.csv`, fixations or samples, and perhaps `areas.csv` and `pictures/`."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import MAX_MS, Fixation, Sample
from ...stimuli.screen import MAX_PX
from ...stimuli.study import MAX_AREAS, MAX_FIXATIONS, Area, Study, Viewing, stimulus_key
from .signs import (
    ENOUGH_ROWS,
    FRACTIONS_REACH,
    UNIT_WORDS,
    are_blank,
    reach,
    unit_fitting,
    usual_step,
)
from .table import Table, find_heading
from .text import read_text
from .trial_folder import as_typed, find_table, gaze_by_trial, identity

COLUMNS = {
    "trials": ("participant", "trial", "stimulus"),
    "fixations": ("participant", "trial", "x", "y", "duration_ms"),
    "samples": ("participant", "trial", "t_ms", "x", "y"),
    "areas": ("stimulus", "label", "x", "y", "width", "height"),
}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")

Detect = Callable[[Sequence[Sample], float | None], list[Fixation]]
_log = logging.getLogger(__name__)


def is_study_folder(path: Path) -> bool:
    """Rather than a trial folder, which has layouts."""
    if (
        not path.is_dir()
        or find_table(path, "layouts")
        or not (trials := find_table(path, "trials"))
    ):
        return False
    if find_table(path, "fixations"):
        return True
    return bool(find_heading(read_text(trials), trials, lambda names: "stimulus" in names))


def read_study_folder(folder: Path, px_per_deg: float | None, detect: Detect) -> Study:
    if not folder.is_dir():
        raise YarbusError(f"{folder} is not a study folder.")
    paths = {name: path for name in COLUMNS if (path := find_table(folder, name))}
    if "fixations" in paths:
        paths.pop("samples", None)
    if "trials" not in paths or not paths.keys() & {"fixations", "samples"}:
        lacking = "fixations.csv or samples.csv" if "trials" in paths else "trials.csv"
        raise YarbusError(f"{folder} is not a study folder: it has no {lacking}.")
    tables = {name: Table.read(path, COLUMNS[name]) for name, path in paths.items()}
    inner = [path for path in folder.iterdir() if path.name.lower() == "pictures" and path.is_dir()]
    return study_of(tables, px_per_deg, detect, sorted(p for f in inner for p in f.iterdir()))


def study_of(
    tables: Mapping[str, Table],
    px_per_deg: float | None,
    detect: Detect,
    pictures: Iterable[Path] = (),
) -> Study:
    table = tables["trials"]
    px_per_deg = px_per_deg or _stated_scale(table)
    if "fixations" in tables:
        gaze = _fixations(tables["fixations"])
    else:
        gaze = {
            k: detect(samples, px_per_deg) for k, samples in _samples(tables["samples"]).items()
        }
    trials: dict[tuple[str, str], Viewing] = {}
    people, spellings, stimuli = dict[str, str](), dict[str, str](), dict[str, str]()
    tasks = table.columns.get("task") or [""] * len(table.line_numbers)
    cells = zip(*(table.columns[name] for name in COLUMNS["trials"]), tasks, strict=True)
    for row, (participant, trial, stimulus, task) in enumerate(cells):
        for name in COLUMNS["trials"]:
            if not table.columns[name][row]:
                raise table.error(row, name, "is empty")
        key = (identity(participant), identity(trial))
        if key in trials:
            raise table.error(row, "trial", f"is listed twice for {participant}")
        if len(fixations := gaze.get(key, [])) > MAX_FIXATIONS:
            raise table.error(row, "trial", f"has over {MAX_FIXATIONS:,} fixations. Split it")
        person = people.setdefault(key[0], _plain(participant))
        task = spellings.setdefault(_plain(task).casefold(), _plain(task))
        stimulus = stimuli.setdefault(stimulus_key(_plain(stimulus)), _plain(stimulus))
        trials[key] = Viewing(person, _plain(trial), stimulus, fixations, task)
    empty = sum(not trial.fixations for trial in trials.values())
    if empty == len(trials):
        raise YarbusError(f"No trial in {table.path} has fixations. Check participant and trial.")
    if empty:
        _log.warning("%d of the trials in %s have no fixations.", empty, table.path)
    if unlisted := gaze.keys() - trials.keys():
        fault = "Gaze is left out for %d trials that %s does not list, such as %r."
        _log.warning(fault, len(unlisted), table.path, " ".join(min(unlisted))[:80])
    areas = read_areas(tables["areas"]) if "areas" in tables else {}
    if areas and not areas.keys() & stimuli.keys():
        _log.warning("No stimulus in %s has areas. Check their names.", table.path)
    elif unseen := sorted(areas.keys() - stimuli.keys()):
        fault = "The areas of %s are not used, since no trial in %s has that stimulus."
        _log.warning(fault, ", ".join(map(repr, unseen))[:200], table.path)
    shown = {stimulus_key(p.name): p for p in pictures if p.suffix.lower() in PICTURE_SUFFIXES}
    return Study(
        list(trials.values()),
        {stimuli.get(key, key): shown for key, shown in areas.items()},
        {stimuli[key]: path for key, path in shown.items() if key in stimuli},
        px_per_deg,
    )


def read_areas(table: Table) -> dict[str, list[Area]]:
    """By `stimulus_key`."""
    areas: dict[str, list[Area]] = defaultdict(list)
    tasks = table.columns.get("task") or [""] * len(table.line_numbers)
    for row, box in enumerate(zip(*table.numbers(*COLUMNS["areas"][2:]), strict=True)):
        for name, value in zip(COLUMNS["areas"][2:], box, strict=True):
            if not (abs(value) < MAX_PX and (name in "xy" or value >= 0)):
                raise table.error(row, name, "is not a place or size in pixels")
        shown = areas[stimulus_key(_plain(table.columns["stimulus"][row]))]
        if len(shown) == MAX_AREAS:
            raise table.error(row, "stimulus", f"has over {MAX_AREAS} areas")
        x, y, width, height = box
        shown.append(
            Area(_plain(table.columns["label"][row]), x, y, width, height, _plain(tasks[row]))
        )
    for stimulus, shown in areas.items():
        if all(area.width and max(map(abs, area.box)) <= 1 for area in shown):
            fault = f"The areas of {stimulus[:80]!r} in {table.path} look like fractions"
            raise YarbusError(f"{fault}. Give them in the picture's pixels.")
    return dict(areas)


def _plain(cell: str) -> str:
    return re.sub(r"^(\d+)[.,]0+$", r"\1", as_typed(cell))


def _stated_scale(table: Table) -> float | None:
    if "px_per_deg" not in table.columns:
        return None
    scales = sorted(scale for scale in table.numbers("px_per_deg")[0] if 0 < scale < MAX_PX)
    return scales[len(scales) // 2] if scales else None


def _samples(table: Table) -> dict[tuple[str, str], list[Sample]]:
    """Judged as a gaze file's are, but other units are refused: areas are in a picture's pixels."""
    gaze, steps, reaches, had_blanks = gaze_by_trial(table), [], [], False
    for samples in gaze.values():
        t_ms, x, y, valid = np.array([sample[:4] for sample in samples], float).T
        blank = are_blank(x, y)
        for at in np.flatnonzero(blank) if "valid" not in table.columns else ():
            samples[at], had_blanks = samples[at]._replace(valid=False), True
        if len(xy := np.column_stack([x, y])[(valid > 0) & ~blank]) >= ENOUGH_ROWS:
            steps.append(usual_step(t_ms))
            reaches.append(reach(xy))
    if steps and (unit := unit_fitting(float(np.median(steps)))) and unit != "ms":
        fault = f"are {np.median(steps):g} apart, and look like {UNIT_WORDS[unit]}"
        raise YarbusError(f"The times in {table.path} {fault}. Give t_ms in milliseconds.")
    if reaches and np.median(reaches) <= FRACTIONS_REACH:
        raise YarbusError(f"x and y in {table.path} look like fractions. Give them in pixels.")
    if had_blanks:
        _log.warning("In %s, gaze at exactly 0, 0 or -1, -1 is taken as lost.", table.path)
    return gaze


def _fixations(table: Table) -> dict[tuple[str, str], list[Fixation]]:
    """In order of their start, or else of their rows. Those with no place are left out."""
    timed = any(table.columns.get("start_ms", ()))
    columns = table.numbers("x", "y", "duration_ms", *["start_ms"] * timed)
    participants, trials = table.columns["participant"], table.columns["trial"]
    ids = {cell: identity(cell) for cell in {*participants, *trials}}
    gaze: dict[tuple[str, str], list[Fixation]] = defaultdict(list)
    met, repeats = set[tuple[object, ...]](), list[int]()
    for row, (x, y, duration_ms, *start) in enumerate(zip(*columns, strict=True)):
        if not (abs(x) < MAX_PX and abs(y) < MAX_PX):
            continue
        key = ids[participants[row]], ids[trials[row]]
        if (row_key := (key, x, y, duration_ms, *start)) in met:
            repeats.append(table.line_numbers[row])
            if timed:  # without a start, it may be a second fixation just like the first
                continue
        met.add(row_key)
        trial_fixations = gaze[key]
        start_ms = start[0] if start else trial_fixations[-1].end_ms if trial_fixations else 0.0
        if not 0 <= duration_ms < MAX_MS:
            raise table.error(row, "duration_ms", "is not a duration")
        if not math.isfinite(start_ms):
            raise table.error(row, "start_ms", "is not a time")
        trial_fixations.append(Fixation(start_ms, start_ms + duration_ms, x, y))
    if repeats:
        fault = "%d rows of %s repeat a fixation of their trial, first on line %d. They are %s."
        fate = "left out" if timed else "counted again: remove them if they are copies"
        _log.warning(fault, len(repeats), table.path, repeats[0], fate)
    every = [fixation for fixations in gaze.values() for fixation in fixations]
    if len(every) > 5 and max(fixation.duration_ms for fixation in every) < 10:
        raise YarbusError(f"The durations in {table.path} look like seconds. Give milliseconds.")
    if len(every) > 5 and max(max(abs(fixation.x), abs(fixation.y)) for fixation in every) < 2:
        raise YarbusError(f"x and y in {table.path} look like fractions. Give them in pixels.")
    return {
        key: sorted(fixations, key=lambda fixation: fixation.start_ms)
        for key, fixations in gaze.items()
    }
