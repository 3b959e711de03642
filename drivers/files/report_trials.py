"""Parts a report's fixations into trials, and resolves or names the signs of a misreading."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation
from ...stimuli.study import MAX_FIXATIONS
from .gaze_file import Ids
from .report_table import ReportTable

_SLACK_MS = 20.0
"""Makers count a fixation's last sample in or out, so neighbours may overlap by one."""


class Listed(NamedTuple):
    """A fixation, with what its rows say about it."""

    ids: Ids
    showing: int
    """Shared by a run of rows with the same `ids`: a picture shown again is another trial."""
    eye: str
    number: str
    fixation: Fixation


def trials_of(
    listed: list[Listed], report: ReportTable, notes: Counter[str]
) -> list[tuple[Ids, list[Fixation]]]:
    """`notes` counts what was changed or left out."""
    is_timed, trials = "start" in report or "end" in report, list[list[Listed]]()
    has_pictures = any(its.ids.stimulus for its in listed)
    for recording in _by(listed, lambda its: its.ids[:3]):
        recording = _of_one_eye(recording, notes)
        recording = _once_over_pictures(recording, report, notes)
        if "trial" not in report:
            shown = [its for its in recording if its.ids.stimulus or not has_pictures]
            notes["fixations left out since no picture was shown"] += len(recording) - len(shown)
            recording = shown
        elif is_timed:
            unique = list({(its.ids, its.fixation): its for its in recording}.values())
            notes["fixations left out as copies"] += len(recording) - len(unique)
            recording = unique
        for run in _in_order(recording, notes) if is_timed else _by_number(recording, report):
            parts = _parted(run, is_timed, by_number="trial" not in report or not is_timed)
            notes["trials begun because time or the count of fixations starts again"] += (
                len(parts) - 1
            )
            trials += parts
    if report.has_row_clock:
        trials = [_with_first_cut(trial, notes) for trial in trials]
    if "trial" in report:
        again = len(trials) - len({trial[0].ids for trial in trials})
        notes["trials kept apart from an earlier one of the same name"] += again
    if is_timed:
        _check_overlaps(trials, report, notes)
    too_long = sum(len(trial) > MAX_FIXATIONS for trial in trials)
    notes[f"trials over {MAX_FIXATIONS:,} fixations long, to be parted with --trial"] += too_long
    return [
        (_named(trial[0].ids, report), _fixations(trial, is_timed))
        for trial in sorted(trials, key=lambda trial: min(map(_showing, trial)))
    ]


def _showing(its: Listed) -> int:
    return its.showing


def _by(listed: Iterable[Listed], key: Callable[[Listed], Hashable]) -> list[list[Listed]]:
    groups: dict[Hashable, list[Listed]] = defaultdict(list)
    for its in listed:
        groups[key(its)].append(its)
    return list(groups.values())


def _named(ids: Ids, report: ReportTable) -> Ids:
    return ids._replace(**{r: its for r, its in report.properties.items() if not getattr(ids, r)})


def _fixations(trial: list[Listed], is_timed: bool) -> list[Fixation]:
    """Without times, each starts as the last one ends."""
    fixations = [its.fixation for its in trial]
    if is_timed:
        return fixations
    ends_ms = itertools.accumulate(its.duration_ms for its in fixations)
    return [
        its._replace(start_ms=end_ms - its.duration_ms, end_ms=end_ms)
        for its, end_ms in zip(fixations, ends_ms, strict=True)
    ]


def _of_one_eye(listed: list[Listed], notes: Counter[str]) -> list[Listed]:
    """Where a trial lists both eyes, the one with more fixations in the recording."""
    counts = Counter(its.eye for its in listed if its.eye)
    best = max(sorted(counts), key=counts.__getitem__, default="")
    covered = {its.ids for its in listed if its.eye == best}
    kept = [its for its in listed if its.eye in (best, "") or its.ids not in covered]
    notes[f"fixations left out as the other eye's, where eye {best} is used"] += len(listed) - len(
        kept
    )
    return kept


def _once_over_pictures(
    listed: list[Listed], report: ReportTable, notes: Counter[str]
) -> list[Listed]:
    """Each picture's rows give the whole duration of a fixation that outlasts the first."""
    kept, has_row_clock = listed[:1], report.has_row_clock
    for before, its in itertools.pairwise(listed):
        old, new, so_far = before.fixation, its.fixation, kept[-1].fixation
        is_same = (
            its.showing != before.showing
            and its.number == before.number
            and abs(new.duration_ms - old.duration_ms) < 0.01
            and ((has_row_clock and its.number) or new[2:] == old[2:])
        )
        # Two trials of one fixation each would both number it 1.
        goes_on = its.showing != before.showing and 1 < (_count(its) or 0) == _count(before)
        if is_same and has_row_clock and so_far.start_ms < new.start_ms < so_far.end_ms + _SLACK_MS:
            notes["fixations cut in two where the picture changes"] += 1
            if new.start_ms < so_far.end_ms:
                kept[-1] = kept[-1]._replace(fixation=so_far._replace(end_ms=new.start_ms))
                kept.append(its._replace(fixation=new._replace(end_ms=so_far.end_ms)))
        elif is_same and new == old and "trial" not in report and (its.number or new.start_ms):
            notes["fixations listed under two pictures, and kept under the first"] += 1
        elif goes_on and "start" in report and new.start_ms == old.start_ms:
            notes["fixations cut in two where the picture changes"] += 1
            if new.end_ms > old.end_ms:  # Gazepoint's has grown since
                kept.append(its._replace(fixation=new._replace(start_ms=old.end_ms)))
        else:
            kept.append(its)
    return kept


def _with_first_cut(trial: list[Listed], notes: Counter[str]) -> list[Listed]:
    """The first fixation may have begun before the rows that were exported."""
    if _overlaps(trial[:2]):
        notes["first fixations cut where the second starts"] += 1
        cut = trial[0].fixation._replace(end_ms=trial[1].fixation.start_ms)
        return [trial[0]._replace(fixation=cut), *trial[1:]]
    return trial


def _overlaps(listed: list[Listed]) -> int:
    pairs = itertools.pairwise(its.fixation for its in listed)
    return sum(b.start_ms < a.end_ms - min(_SLACK_MS, a.duration_ms / 2) for a, b in pairs)


def _by_start(listed: list[Listed]) -> list[Listed]:
    return sorted(listed, key=lambda its: its.fixation.start_ms)


def _in_order(listed: list[Listed], notes: Counter[str]) -> list[list[Listed]]:
    """Runs of one trial each. Time that goes back is disorder, if sorting leaves no overlap."""
    if _by_start(listed) == listed:
        return _by(listed, _showing)
    runs: list[list[Listed]] = []
    for alike in _by(listed, lambda its: its.ids):
        if (ordered := _by_start(alike)) != alike and not _overlaps(ordered):
            notes["trials whose rows were put in order of time"] += 1
        runs += _by(alike, _showing) if _overlaps(ordered) else [ordered]
    return runs


def _by_number(listed: list[Listed], report: ReportTable) -> list[list[Listed]]:
    """As `_in_order`, for a table whose only order is that of its fixations' numbers."""
    runs: list[list[Listed]] = []
    for alike in _by(listed, lambda its: its.ids):
        if "trial" in report and len({_count(its) for its in alike} - {None}) == len(alike):
            runs.append(sorted(alike, key=lambda its: _count(its) or 0))
        else:
            runs += _by(alike, _showing)
    return runs


def _count(its: Listed) -> int | None:
    return int(its.number) if its.number.isdecimal() and len(its.number) < 20 else None


def _parted(run: list[Listed], by_time: bool, by_number: bool) -> list[list[Listed]]:
    parts, pairs = [run[:1]], list(itertools.pairwise(run))
    restarts = by_time and any(b.fixation.start_ms <= a.fixation.start_ms for a, b in pairs)
    for before, its in pairs:
        # After a trial of one fixation, the next may start a little later than that did.
        is_early = its.fixation.start_ms <= before.fixation.start_ms or (
            len(parts[-1]) == 1 and _overlaps([before, its])
        )
        numbers = [n for n in map(_count, (before, its)) if n is not None]
        if (restarts and is_early) or (by_number and len(numbers) == 2 and numbers[1] < numbers[0]):
            parts.append([])
        parts[-1].append(its)
    return parts


def _check_overlaps(trials: list[list[Listed]], report: ReportTable, notes: Counter[str]) -> None:
    count, pairs = sum(map(_overlaps, trials)), sum(len(trial) - 1 for trial in trials)
    if count > max(2, pairs / 2):
        raise YarbusError(
            f"In {report.path}, {count:,} fixations start before the last one ends. If the times' "
            "unit is wrong, give --time-unit; if people or trials are mixed, --participant or "
            "--trial; if the rows are samples, --columns t=NAME."
        )
    notes["fixations that overlap the one before, kept as they are"] += count
