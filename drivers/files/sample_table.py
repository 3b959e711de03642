"""Reads any table of gaze samples, inferring units from its first rows where headings give none."""

import logging
import re
from collections.abc import Iterator
from typing import NoReturn

import numpy as np

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import MAX_MS, Sample
from ...stimuli.screen import MAX_PX
from .columns import TRIAL, Columns, naming_columns
from .coordinates import SHARES, guess_coordinates, placing
from .gaze_file import (
    MS_PER,
    SENTINELS,
    Array,
    ArrayStream,
    GazeFile,
    Ids,
    Request,
    as_samples,
    stated_screen,
)
from .headings import (
    ColumnMapping,
    EyeColumns,
    has_gaze,
    keys_of,
    may_be_fixations,
    plan_for,
    refuse_other_kinds,
    time_columns,
)
from .signs import (
    ENOUGH_ROWS,
    STEPS_MS,
    UNIT_WORDS,
    are_blank,
    are_uneven,
    unit_fitting,
    usual_step,
)
from .table import Heading, column_name, find_heading, first_row, numbered_heading, tell_of_bad_rows
from .trial_folder import identity

_SLOWEST_MS = 400.0
"""A step of a webcam or of a thinned file, though of no tracker."""
_CLOCKS_TRIED = 6
_MOST_AT_ONCE = 20
"""Samples that a coarse clock may give one time."""
_SIZE = ("recordingresolutionwidth", "recordingresolutionheight")
_STATED_SIZE = re.compile(r"(?:display resolution|calibration area):\s*(\d+)[x\s]+(\d+)", re.I)
_SAYS_SEEN = {
    "flag": lambda values: values == 1,
    "code": lambda values: values < 4,
    "confidence": lambda values: values >= 0.6,
    "score": lambda values: values != 0,
    "state": lambda values: values % 2 == 1,
}
_MISSING_STATUS = ((20, 22), (2, 22))
"""ioHub's for a missing left eye, and right. The only eye of a table is missing under any."""
_ASK = "Name the columns with --columns t=NAME,x=NAME,y=NAME"
_log = logging.getLogger(__name__)


def read_table(request: Request) -> GazeFile:
    path, given = request.path, request.columns or {}
    if "x" in given:
        wanted = {column_name(given["x"]), column_name(given["y"])}
        heading = (
            numbered_heading(request.head, path, (given[r] for r in ("t", "x", "y") if r in given))
            or find_heading(request.head, path, wanted.issubset)
            or find_heading(request.head, path, lambda n: len(n) > 1 and bool(wanted & set(n)))
        )
    else:
        refuse_other_kinds(request)
        heading = find_heading(request.head, path, has_gaze)
    if heading is None:
        names, are_numbers = first_row(request.head, path)
        if are_numbers:
            advice = "Number its columns from 1, as in --columns t=1,x=2,y=3"
            raise YarbusError(f"{path} has no row of headings. {advice}.")
        if not names or request.head.lstrip()[:2] in ("[{", '{"', "[\n", "{\n"):
            raise YarbusError(f"{path} is not a table, nor a gaze file of a kind that is known.")
        if may_be_fixations(names) and not given:
            _refuse_fixations(request)
        fault = f"no column {given['x']}" if "x" in given else "no headings for gaze, like x and y"
        raise YarbusError(
            f"{path} has {fault}. Its first row has {', '.join(names)[:200]}. {_ASK}."
        )
    return read_planned(request, heading, _with_best_clock(request, heading))


def has_samples(request: Request) -> bool:
    """Whether it has headings for gaze and for time."""
    heading = find_heading(request.head, request.path, has_gaze)
    return bool(heading and time_columns(request, heading))


def _with_best_clock(request: Request, heading: Heading) -> ColumnMapping:
    """A spreadsheet may have rounded one column of times to nothing, and another may be a date."""
    clocks, faults = time_columns(request, heading)[:_CLOCKS_TRIED], list[str]()
    coarse = None
    for t in clocks:
        plan = plan_for(request, heading, t)
        try:
            times = next(iter(Columns(request, heading, plan, [])))[t]
        except YarbusError as error:
            faults.append(str(error))
            continue
        distinct = len(np.unique(times))
        if len(times) >= ENOUGH_ROWS and (distinct == 1 or distinct < len(times) / _MOST_AT_ONCE):
            faults.append(
                f"In {request.path}, {heading.names[t]} has only {distinct} different "
                f"time{'s' * (distinct > 1)} in {len(times):,} rows, as if it were rounded."
            )
            coarse = coarse or (distinct > 1 and (plan, faults[-1]))
        else:
            if faults:
                _log.warning("%s Time is taken from %s instead.", faults[0], heading.names[t])
            return plan
    if coarse and not request.rate_hz:
        _log.warning("%s --rate would count the rows instead.", coarse[1])
        return coarse[0]
    plan = plan_for(request, heading, None)
    if faults:
        next(iter(Columns(request, heading, plan, [])))  # raises, if the fault is not the time's
        if not request.rate_hz:
            raise YarbusError(f"{faults[0]} Give --columns t=NAME, or --rate to count the rows.")
        _log.warning("%s Time is taken from --rate instead.", faults[0])
    return plan


def read_planned(request: Request, heading: Heading, plan: ColumnMapping) -> GazeFile:
    keys = keys_of(heading.names)
    ticks = re.fullmatch(r"f=([1-9]\d*)", "" if plan.t is None else heading.units[plan.t])
    known = (*_SIZE, "fpogid", *(["time"] if ticks else []))
    extra = {key: keys.index(key) for key in known if key in keys}
    columns = Columns(request, heading, plan, list(extra.values()))
    first = next(iter(columns), {})
    if not (first and len(first[plan.eyes[0].x])):
        return GazeFile(plan.format, [], trials=list)
    ids = first[extra["fpogid"]] if "fpogid" in extra else np.zeros(2)
    is_slow = ticks and plan.t is not None and usual_step(first[plan.t]) / float(ticks[1]) > 0.11
    if len(ids) > 1 and (np.mean(np.diff(ids) != 0) > 0.5 or (is_slow and "fpogid" in extra)):
        _refuse_fixations(request)
    if plan.validity == "score" and not any(first[at].any() for e in plan.eyes for at in e.valid):
        plan = plan._replace(eyes=[EyeColumns(*eye[:2]) for eye in plan.eyes])  # never filled in

    start_ms = 0.0
    if plan.t is None:
        if may_be_fixations(heading.names) and not request.rate_hz:
            _refuse_fixations(request)
        if not request.rate_hz:
            fault = f"has no heading for time among {', '.join(heading.names)[:200]}"
            raise YarbusError(
                f"{request.path} {fault}. Give --columns t=NAME, or --rate if it has none."
            )
        to_ms, when = 1000 / request.rate_hz, f"{request.rate_hz:g} rows a second"
    elif ticks:  # Gazepoint's TIME starts again with each medium, so it only gives the start
        to_ms, when = 1000 / float(ticks[1]), heading.names[plan.t]
        start_ms = 1000 * first[extra["time"]][0] if "time" in extra else 0.0
    else:
        unit = "s" if columns.has_clock else _time_unit(request, heading, plan, first[plan.t])
        to_ms, when = MS_PER[unit], f"{heading.names[plan.t]} in {UNIT_WORDS[unit]}"
    zero = first[plan.t][0] if ticks and plan.t is not None else 0.0

    screen = None
    if extra.keys() >= set(_SIZE):
        screen = stated_screen(*(first[extra[key]][0] for key in _SIZE))
    elif size := _STATED_SIZE.search(request.head[:20_000]):
        screen = stated_screen(*map(float, size.groups()))
    zeros_count = plan.origin == (0.5, 0.5) or ("valid" in keys and len(plan.eyes) == 1)
    coordinates = request.coordinates or plan.coordinates or _guess(request, plan, columns)
    scale, shift = placing(request, plan.origin, coordinates, request.screen or screen)
    told: set[str] = set()

    def tell(what: str) -> None:
        if what not in told:
            told.add(what)
            _log.warning("In %s, %s.", request.path, what)

    def timed(columns: Columns) -> Iterator[tuple[Array, Array]]:
        """Samples, and the trial of each."""
        count = faults = 0
        for piece in columns:
            if columns.faults and not faults:
                tell_of_bad_rows(columns.faults.values() if "faults" not in told else ())
                faults = len(columns.faults)
                told.add("faults")
            xy, seen, had_zeros = _gaze(plan, piece, zeros_count)
            times = count + np.arange(len(xy)) if plan.t is None else piece[plan.t]
            with np.errstate(all="ignore"):
                t_ms = (times - zero) * to_ms + start_ms
                t_ms = t_ms if to_ms == 1 else np.where(t_ms < 1e9, t_ms.round(6), t_ms.round(3))
                xy = xy * scale + shift
                trial = piece.get(TRIAL, np.zeros(len(xy)))
                if ((np.diff(t_ms) < -_SLOWEST_MS) & (np.diff(trial) == 0)).any():
                    pick = ". --trial picks one" * ("trial" in naming_columns(request, heading))
                    tell(f"time starts again, so it may hold several trials or people{pick}")
            if had_zeros:
                tell("gaze at exactly 0, 0 or -1, -1 is taken as lost")
            count += len(xy)
            yield np.column_stack([t_ms, xy, seen & (np.abs(t_ms) < MAX_MS)]).astype(float), trial
        if len(columns.faults) > faults:
            tell(f"{len(columns.faults):,} rows in all could not be read, and are left out")

    def arrays() -> Iterator[Array]:
        if request.trial is None:
            yield from (rows for rows, _ in timed(columns))
            return
        if "trial" not in naming_columns(request, heading):
            raise YarbusError(f"{request.path} has no column of trials for --trial to pick from.")
        named, codes = Columns(request, heading, plan, [], by_trial=True), []
        for rows, trial in timed(named):
            wanted = identity(request.trial)
            codes = [at for ids, at in named.trials.items() if identity(ids.trial) == wanted]
            yield rows[np.isin(trial, codes)]
        if not codes:
            listed = ", ".join(dict.fromkeys(ids.trial for ids in named.trials))[:200]
            raise YarbusError(f"{request.path} has no trial {request.trial}. It has {listed}.")
        if len({ids[:3] for ids, at in named.trials.items() if at in codes}) > 1:
            tell(f"trial {request.trial} is that of several people, recordings or blocks")

    def trials() -> list[tuple[Ids, list[Sample]]]:
        named = Columns(request, heading, plan, [], by_trial=True)
        rows, codes = map(np.concatenate, zip(*timed(named), strict=True))
        cuts = np.flatnonzero((np.diff(codes) != 0) | (np.diff(rows[:, 0]) < -_SLOWEST_MS)) + 1
        ids = list(named.trials) or [Ids()]
        return [
            (ids[int(code)], list(as_samples(part)))
            for code, part in zip(codes[[0, *cuts]], np.split(rows, cuts), strict=True)
        ]

    used = dict.fromkeys(heading.names[at] for eye in plan.eyes for at in eye[:2])
    judges = (*(at for eye in plan.eyes for at in eye.valid), plan.on_surface)
    flags = dict.fromkeys(heading.names[at] for at in judges if at is not None)
    where = f"gaze from {', '.join(used)} ({coordinates})"
    taken = f"time from {when}; {where}; validity from {', '.join(flags) or 'no column'}"
    is_ours = when == "t_ms in milliseconds" and where == "gaze from x, y (px)"
    units = "fraction" if coordinates in SHARES else "raw" if coordinates == "raw" else "px"
    is_plain = is_ours and set(flags) <= {"valid"}
    taken = "" if is_plain else taken
    file = GazeFile(plan.format, ArrayStream(arrays), units, screen, taken=taken, trials=trials)
    naming = naming_columns(request, heading).items()
    return file._replace(named_by=tuple(f"{role} from {heading.names[at]}" for role, at in naming))


def _refuse_fixations(request: Request) -> NoReturn:
    advice = "Read it with yarbus study, or export all gaze data, with a row for each sample"
    raise YarbusError(f"{request.path} holds fixations, not samples. {advice}.")


def _time_unit(request: Request, heading: Heading, plan: ColumnMapping, times: Array) -> str:
    if request.time_unit:
        return request.time_unit
    if not (step := usual_step(times)):
        return plan.time_unit or "ms"
    fits = unit_fitting(step)
    unit = plan.time_unit or fits
    step_ms = step * MS_PER[unit or "ms"]
    # Fixations 500 ms apart would pass for samples 500 µs apart.
    is_misread = not plan.time_unit and (step_ms < 0.45 or (step_ms < 2 and are_uneven(times)))
    if may_be_fixations(heading.names) and (
        unit != fits or step_ms > 110 or not unit or is_misread
    ):
        _refuse_fixations(request)
    look = f"look like {UNIT_WORDS[fits]}" if fits else "fit no tracker's rate"
    apart, is_long = f"The times in {request.path} are {step:g} apart", len(times) >= ENOUGH_ROWS
    if unit is None or (is_long and step_ms < STEPS_MS[0]):
        advice = f"Give their unit: --time-unit {fits or 's|ms|us|ns'}"
        raise YarbusError(f"{apart}, and {look}. {advice}.")
    if not plan.time_unit and unit != "s" and 1000 * step_ms <= _SLOWEST_MS:
        rates = f"{1 / step_ms:.4g} Hz or {1000 / step_ms:.4g} Hz"
        raise YarbusError(f"{apart}: {rates}. Give their unit: --time-unit s|ms|us|ns.")
    if is_long and fits and step_ms > _SLOWEST_MS:
        _log.warning("%s, and %s. If they are, give --time-unit %s.", apart, look, fits)
    if request.rate_hz and not 0.7 < step_ms * request.rate_hz / 1000 < 1.4:
        _log.warning(
            "%s has its own times, at %.4g Hz. --rate is not used.", request.path, 1000 / step_ms
        )
    return unit


def _guess(request: Request, plan: ColumnMapping, columns: Columns) -> str:
    xy, is_centred = np.empty((0, 2)), plan.origin == (0.5, 0.5)
    for piece in columns:  # the eye may be lost for long at the start
        points, seen, _ = _gaze(plan, piece, zeros_count=False)
        if len(xy := np.vstack([xy, points[seen]])) >= ENOUGH_ROWS:
            break
    if (len(xy) < ENOUGH_ROWS and not is_centred) or not len(xy):
        return "px"
    return guess_coordinates(request, xy, is_centred)


def _gaze(
    plan: ColumnMapping, piece: dict[int, Array], zeros_count: bool
) -> tuple[Array, np.ndarray, bool]:
    """The mean of the eyes seen; whether any was; and whether only 0, 0 told of a loss."""
    points, seen, had_zeros = [], [], False
    for number, eye in enumerate(plan.eyes):
        xy = piece[eye.x] if eye.x == eye.y else np.column_stack([piece[eye.x], piece[eye.y]])
        x, y = xy.T
        sound = (abs(x) < MAX_PX) & (abs(y) < MAX_PX) & ~np.isin(xy, SENTINELS).any(1)
        sound &= _says_seen(plan, eye, number, piece)
        if plan.on_surface is not None:
            sound &= piece[plan.on_surface] == 1
        blank = sound & are_blank(x, y) & (not zeros_count)
        had_zeros |= bool(blank.any())
        points.append(xy)
        seen.append(sound & ~blank)
    count = np.sum(seen, axis=0)[:, None]
    total = np.where(np.array(seen)[..., None], points, 0).sum(0)
    return np.where(count, total / np.maximum(count, 1), points[0]), count[:, 0] > 0, had_zeros


def _says_seen(
    plan: ColumnMapping, eye: EyeColumns, number: int, piece: dict[int, Array]
) -> np.ndarray | bool:
    if plan.validity == "status":
        missing = _MISSING_STATUS[number] if len(plan.eyes) > 1 else (2, 20, 22)
        return ~np.isin(piece[eye.valid[0]], missing)
    with np.errstate(invalid="ignore"):
        says = [_SAYS_SEEN[plan.validity](piece[at]) for at in eye.valid]
    return np.any(says, axis=0) if says else True
