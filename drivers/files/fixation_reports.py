"""Reads any table of fixations: its rows become fixations, in milliseconds and pixels.

`report_table` finds the columns, `report_names` says whose each row is, and `report_trials` then
parts the fixations into trials.
"""

import logging
import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation
from ...stimuli.screen import MAX_PX
from .coordinates import SHARES, guess_coordinates, placing
from .gaze_file import MS_PER, SENTINELS, Array, Ids, Request
from .headings import time_unit_named
from .numbers import is_missing
from .report_headings import ANY_TABLE
from .report_names import drop_events, name_in, row_ids, showings_of
from .report_table import FIXATION, NotAReport, ReportTable
from .report_trials import Listed, trials_of
from .signs import UNIT_WORDS, are_blank, unit_fitting, usual_step
from .table import tell_of_bad_rows

_USUAL_DURATION_MS = (10.0, 10_000.0)
"""Of a report's middling fixation. No two units both fit."""
_TOLD = ("x", "y", "duration", "start", "end", *Ids._fields, "number", "kind", "eye", "valid")
_log = logging.getLogger(__name__)


def read_fixation_report(request: Request) -> list[tuple[Ids, list[Fixation]]]:
    """Its trials. Logs which columns were used, and what was left out."""
    report, notes = ReportTable(request), Counter[str]()
    rows = _Rows(report, request)
    used = (
        f"{role} from {report.names[role].strip()}{rows.units.get(role, '')}"
        for role in _TOLD
        if role in report
    )
    _log.warning("%s (%s) is read with %s.", request.path.name, report.maker.name, "; ".join(used))
    if report.is_scene:
        _log.warning(
            "The places in %s are in a scene camera's picture, which moves with the head. They are "
            "not the screen's: for those, map them to a surface in the tracker's software.",
            request.path,
        )
    listed = list(rows.fixations(notes))
    if listed and "trial" in report:
        emptied = rows.trials - {its.ids[:4] for its in listed}
        notes["trials left out, since none of their fixations is kept"] += len(emptied)
    trials = trials_of(listed, report, notes)
    told = "; ".join(f"{what}: {count:,}" for what, count in notes.items() if count)
    if not trials:
        raise YarbusError(f"{request.path} has no fixations{f' ({told})' if told else ''}.")
    if told:
        _log.warning("In %s: %s.", request.path, told)
    return trials


class _Rows:
    """The rows of a report that tell of a fixation. Several may tell of the same one."""

    def __init__(self, report: ReportTable, request: Request) -> None:
        self._report, table = report, report.table
        self.units: dict[str, str] = {}
        """In words, by role."""
        drop_events(report)
        ids = row_ids(report)
        rows = [row for row, is_fixation in enumerate(_are_fixations(report)) if is_fixation]
        if not rows:
            raise YarbusError(f"{report.path} has the headings of fixations, but no fixations.")
        table.keep(rows)
        values = self._numbers()
        valid = table.flags(report.names["valid"]) if "valid" in report else [True] * len(rows)
        bad = table.bad_rows()
        tell_of_bad_rows(bad.values())
        good = [at for at in range(len(rows)) if at not in bad]
        table.keep(good)
        self._ids = [ids[rows[at]] for at in good]
        self.trials = {its[:4] for its in self._ids}
        if "trial" in report:
            self._showings = showings_of(self._ids)
        else:  # only the rows between fixations may show that a picture was taken away
            showings = showings_of(ids)
            self._showings = [showings[rows[at]] for at in good]
        self._valid = np.array(valid)[good]
        self._values = {role: column[good] for role, column in values.items()}
        self._check_not_samples(request)
        self._drop_stuck_clock()
        self._groups = self._grouped()
        with np.errstate(all="ignore"):
            self._xy = self._places(request)
            self._starts_ms, self._durations_ms = self._times(request)

    def fixations(self, notes: Counter[str]) -> Iterator[Listed]:
        for role in filter(self._report.__contains__, ("participant", "trial")):
            cells = self._report.cells(role)
            unnamed = sum(not name_in(cells[rows[0]], role) for rows in self._groups)
            notes[f"fixations with no {role}, given that of the row above if any"] += unnamed
        numbers, eyes, kinds = map(self._report.cells, ("number", "eye", "kind"))
        for rows in self._groups:
            first, valid = rows[0], rows[self._valid[rows]]
            placed = valid[np.isfinite(self._xy[valid]).all(1)]
            duration_ms = np.fmax.reduce(self._durations_ms[placed], initial=-math.inf)
            if not len(valid):
                notes["fixations left out as invalid, or off the surface"] += 1
            elif not len(placed):
                notes["fixations left out for having no place"] += 1
            elif not duration_ms > 0:
                notes["fixations left out for having no length"] += 1
            else:
                # Gazepoint's rows tell of the fixation so far, so the longest is the whole.
                whole = self._xy[placed[self._durations_ms[placed] == duration_ms]]
                x, y = (np.median(whole, axis=0) if len(whole) > 1 else whole[0]).tolist()
                start_ms = float(np.fmin.reduce(self._starts_ms[rows]))
                fixation = Fixation(start_ms, start_ms + float(duration_ms), x, y)
                if not fixation.usable:
                    notes["fixations left out for having no sound time"] += 1
                    continue
                side = (kind := FIXATION.fullmatch(kinds[first])) and kind[1]
                eye = (side or eyes[first])[:1].upper()
                yield Listed(self._ids[first], self._showings[first], eye, numbers[first], fixation)

    def _numbers(self) -> dict[str, Array]:
        report, table = self._report, self._report.table
        values: dict[str, list[float]] = {}
        for role in ("start", "end"):
            if role in report and table.has_clock(report.names[role]):
                values[role], report.units[role] = table.seconds_of_day(report.names[role]), "s"
        roles = ("x", "y", "duration", "start", "end", "left", "top", "width", "height")
        roles = [role for role in roles if role in report and role not in values]
        values |= zip(roles, table.numbers(*(report.names[role] for role in roles)), strict=True)
        return {role: np.array(column) for role, column in values.items()}

    def _check_not_samples(self, request: Request) -> None:
        """Samples may have a duration beside them, such as their trial's."""
        report, values = self._report, self._values
        is_sure = "duration" in (request.columns or {}) or "number" in report or "kind" in report
        if report.maker is ANY_TABLE and not is_sure and {"start", "duration"} <= values.keys():
            step, is_same = usual_step(values["start"]), ~(abs(np.diff(values["duration"])) > 0)
            # Under a millisecond, the step may as well be that of fixations in another unit.
            if (unit := unit_fitting(step)) and step * MS_PER[unit] > 0.9 < np.mean(is_same):
                raise NotAReport(f"The rows of {report.path} are too close in time for fixations.")

    def _drop_stuck_clock(self) -> None:
        """Different fixations cannot all start at once: it was rounded, or is the trial's start."""
        report, values = self._report, self._values
        if "start" in values and "duration" in values:
            moves = (np.diff(values["x"]) != 0) & (np.diff(self._showings) == 0)
            for role in filter(report.__contains__, ("eye", "kind", "number")):
                cells = np.array(report.cells(role))
                moves &= (cells[1:] != cells[:-1]) == (role == "number")
            if moves.sum() > 1 and np.mean(np.diff(values["start"])[moves] == 0) > 0.7:
                told = "In %s, %s is the same for different fixations, so it is not used."
                _log.warning(told, report.path, report.names.pop("start"))
                del values["start"]
                report.has_row_clock = False

    def _grouped(self) -> list[np.ndarray]:
        """The rows of each fixation."""
        report, values = self._report, self._values
        same = [np.array(self._showings), *map(np.array, map(report.cells, ("kind", "eye")))]
        has_starts = "start" in values and not report.has_row_clock
        alike = ["start" if has_starts else "duration"]
        if "number" in report:
            same.append(np.array(report.cells("number")))
        elif report.maker is not ANY_TABLE or has_starts:
            alike += ("x", "y", "duration")
        else:
            same.append(np.arange(len(self._ids)))
        same += (np.nan_to_num(values[role]) for role in alike if role in values)
        if has_starts and "number" in report and "valid" in report:
            # Pupil lists a frame's fixations together, so the rows of two may alternate.
            groups: dict[tuple[object, ...], list[int]] = {}
            for row, key in enumerate(zip(*(column.tolist() for column in same), strict=True)):
                groups.setdefault(key, []).append(row)
            return list(map(np.array, groups.values()))
        differs = np.any([column[1:] != column[:-1] for column in same], axis=0)
        if report.has_row_clock and "number" not in report:
            differs |= np.diff(values["start"]) < 0
        return np.split(np.arange(len(self._ids)), np.flatnonzero(differs) + 1)

    def _places(self, request: Request) -> Array:
        """In pixels from the picture's top left; NaN where there is none."""
        values, maker, unit = self._values, self._report.maker, self._report.units["x"]
        xy = np.column_stack([values["x"], values["y"]])
        is_lost = ~(abs(xy) < MAX_PX).all(1) | np.isin(xy, SENTINELS).any(1) | are_blank(*xy.T)
        xy[is_lost] = np.nan
        seen = xy[~is_lost & self._valid]
        coordinates = request.coordinates
        if not coordinates and unit.endswith(("mm", "cm", "deg", "dva", "°")):
            advice = "Export them in pixels, or keep them as they are with --coordinates px"
            raise YarbusError(f"{request.path} has fixations in {unit}. {advice}.")
        if not coordinates:
            if unit == "%":
                coordinates = "percent"
            elif maker.fractions or "norm" in unit:
                coordinates = "fraction"
            else:
                is_open = len(seen) > 0 and "px" not in unit
                coordinates = guess_coordinates(request, seen) if is_open else "px"
        self.units["x"] = f" ({coordinates})"
        scale, shift = placing(request, (0.0, float(maker.y_up)), coordinates, request.screen)
        xy = xy * scale + shift
        if coordinates in SHARES:
            if {"width", "height"} <= values.keys():
                return xy * np.column_stack([values["width"], values["height"]])
            if request.screen is None:
                whole = "the scene camera's picture" if self._report.is_scene else "a screen"
                fault = f"has fractions of {whole}. Give its size: --screen 1920x1080"
                raise YarbusError(f"{request.path} {fault}.")
            return xy * (request.screen.width_px, request.screen.height_px)
        if {"left", "top"} <= values.keys() and not unit.startswith("mcs"):
            xy -= np.nan_to_num(np.column_stack([values["left"], values["top"]]))
        return xy

    def _times(self, request: Request) -> tuple[Array, Array]:
        """Each row's start and duration. Makers mix units in one table, and often state none."""
        report, values = self._report, self._values
        stated = {role: time_unit_named(unit) for role, unit in report.units.items()}
        clock = "start" if "start" in values else "end"
        clock_unit = request.time_unit or stated.get(clock)
        if "duration" in values:
            durations, unit = values["duration"], stated["duration"]
        elif {"start", "end"} <= values.keys():
            durations, unit = values["end"] - values["start"], clock_unit
        else:
            durations, unit = self._spans(), clock_unit
        usual = _middling(durations[self._valid]) or _middling(durations)
        low, high = _USUAL_DURATION_MS
        fitting = next((u for u, ms in MS_PER.items() if low <= usual * ms < high), None)
        if unit and fitting and unit != fitting:
            fault = f"are about {usual:g}, which look like {UNIT_WORDS[fitting]}"
            fix = "Correct the heading" if "duration" in values else f"Give --time-unit {fitting}"
            raise YarbusError(
                f"The durations in {report.path} {fault}, not {UNIT_WORDS[unit]}. {fix}."
            )
        unit = unit or fitting or "ms"
        durations_ms = (durations * MS_PER[unit]).round(6)
        self.units["duration"] = f" in {UNIT_WORDS[unit]}"
        if clock not in values:
            return np.zeros(len(durations)), durations_ms
        clock_unit = clock_unit or self._clock_unit(values[clock], durations_ms, unit)
        self.units[clock] = f" in {UNIT_WORDS[clock_unit]}"
        if {"start", "end"} <= values.keys() and not report.has_row_clock:
            spans_ms = (values["end"] - values["start"]) * MS_PER[clock_unit]
            if np.mean(abs(spans_ms - durations_ms) > 20 + 0.1 * durations_ms) > 0.5:
                told = "In %s, the durations are not the time from start to end. Check the columns."
                _log.warning(told, report.path)
        times_ms = values[clock] * MS_PER[clock_unit]
        times_ms = np.where(abs(times_ms) < 1e9, times_ms.round(6), times_ms.round(3))
        return times_ms - durations_ms * (clock == "end"), durations_ms

    def _spans(self) -> Array:
        """From a fixation's first sample to the end of its last."""
        times = self._values.get("start")
        if times is None or np.median([len(rows) for rows in self._groups]) < 2:
            raise YarbusError(
                f"{self._report.path} does not say how long its fixations last. Export it with "
                "their durations, or give --columns duration=NAME, or start=NAME,end=NAME."
            )
        spans = [times[rows[-1]] - times[rows[0]] for rows in self._groups]
        return np.repeat(spans, list(map(len, self._groups))) + _middling(np.diff(times))

    def _clock_unit(self, times: Array, durations_ms: Array, durations_unit: str) -> str:
        """The one in which a fixation starts soon after the last one ends."""
        firsts = [rows[0] for rows in self._groups]
        steps = abs(np.diff(times[firsts]))
        within = np.diff(np.array(self._showings)[firsts]) == 0
        step = _middling(steps[within]) or (self._report.has_row_clock and _middling(steps))
        lasting_ms = _middling(np.array([durations_ms[rows].max() for rows in self._groups]))
        if len(firsts) == 1:
            step = np.ptp(times)
        fits = (unit for unit, ms in MS_PER.items() if 0.3 <= step * ms / (lasting_ms or 1) < 300)
        return next(fits, durations_unit)


def _middling(values: Array) -> float:
    """The median of those above 0, if any is."""
    positive = values[(values > 0) & np.isfinite(values)]
    return float(np.median(positive)) if len(positive) else 0.0


def _are_fixations(report: ReportTable) -> list[bool]:
    if "kind" in report:
        kinds = {kind: bool(FIXATION.fullmatch(kind)) for kind in set(report.cells("kind"))}
        return [kinds[kind] for kind in report.cells("kind")]
    cells = zip(*map(report.cells, ("x", "y", "duration", "end")), strict=True)
    return [not all(is_missing(cell) or cell == "-1" for cell in row) for row in cells]
