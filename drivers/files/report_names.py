"""Which person, trial and picture each row of a fixation report belongs to."""

import itertools
import logging
import unicodedata
from collections.abc import Iterator

from .gaze_file import Ids
from .numbers import is_missing
from .report_headings import EYE_SENSORS
from .report_table import ReportTable
from .trial_folder import identity

_MOST_EVENT_ROWS = 2
_NO_NAME = ("-", ".", "No media")
_log = logging.getLogger(__name__)


def drop_events(report: ReportTable) -> None:
    """The row of a click or a key may not name the picture, but it ends no trial."""
    if "stimulus" not in report:
        return
    shown, sensors, kinds, xs = map(report.cells, ("stimulus", "sensor", "kind", "x"))
    events = [report.table.columns[name] for name in report.events]

    def is_event(row: int) -> bool:
        says_nothing = not (sensors[row] or kinds[row] or xs[row])
        is_other = sensors[row].lower() not in EYE_SENSORS
        return says_nothing or is_other or any(cells[row] for cells in events)

    report.table.keep([row for row, name in enumerate(shown) if name or not is_event(row)])


def row_ids(report: ReportTable) -> list[Ids]:
    """Of each row. An empty name is that of the row above, as under a spreadsheet's merged cell."""
    rows = zip(*(_spelled_alike(report, role) for role in Ids._fields), strict=True)
    runs = [(Ids(*names), len(list(run))) for names, run in itertools.groupby(rows)]
    found: list[Ids] = []
    for at, (ids, count) in enumerate(runs):
        last = found[-1] if found else Ids()
        ids = ids._replace(**{r: getattr(ids, r) or getattr(last, r) for r in ids._fields[:4]})
        resumes = 0 < at < len(runs) - 1 and runs[at + 1][0].stimulus == last.stimulus
        goes_on = "trial" in report or (resumes and _is_blip(report, len(found), count))
        if ids[:4] == last[:4] and (ids.stimulus or goes_on):
            stimulus = ids.stimulus or last.stimulus
            task = ids.task or (last.task if stimulus == last.stimulus else "")
            ids = ids._replace(stimulus=stimulus, task=task)
        found += [ids] * count
    return found


def name_in(cell: str, role: str) -> str:
    is_none = cell in _NO_NAME or (role == "trial" and is_missing(cell))
    return "" if is_none else unicodedata.normalize("NFC", cell)


def _spelled_alike(report: ReportTable, role: str) -> Iterator[str]:
    """A column's names, each as it was first written: a spreadsheet turns 01 into 1 or 1.0."""
    cells, first = report.cells(role), dict[str, str]()
    names = {
        cell: first.setdefault(identity(unicodedata.normalize("NFKC", name)), name)
        for cell in dict.fromkeys(cells)
        for name in [name_in(cell, role)]
    }
    if any("\ufffd" in name for name in first):
        told = "Letters of a %s in %s are lost, since it is not UTF-8. Save it again as UTF-8."
        _log.warning(told, role, report.path)
    return map(names.__getitem__, cells)


def showings_of(ids: list[Ids]) -> list[int]:
    """The row at which each row's showing began. Other people's rows do not end it."""
    current: dict[tuple[str, ...], tuple[Ids, int]] = {}
    showings = []
    for row, its in enumerate(ids):
        if its[:2] not in current or current[its[:2]][0] != its:
            current[its[:2]] = its, row
        showings.append(current[its[:2]][1])
    return showings


def _is_blip(report: ReportTable, row: int, count: int) -> bool:
    """Whether rows without a picture are unlabelled events, and not a blank screen."""
    numbers = report.cells("number")
    is_new = numbers[row] not in ("", numbers[row - 1], numbers[row + count])
    return count <= _MOST_EVENT_ROWS and not is_new and (report.has_row_clock or "number" in report)
