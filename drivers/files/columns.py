"""Streams chosen columns of a large table as arrays, so that it is never held whole."""

import io
import math
import re
from collections.abc import Iterator

import numpy as np

from ...stimuli.errors import YarbusError
from .containers import table_pieces
from .gaze_file import Array, Ids, Request
from .headings import ColumnMapping, keys_of
from .numbers import is_missing
from .report_headings import EYE_SENSORS, IDENTITY, matching
from .table import Heading, Table

_FLAG_WORD = re.compile(r"(?!nan?$|n/a$)[a-z].*", re.IGNORECASE)
_MESSAGES = re.compile(r"^(MSG\t|\d+[\t,;]MSG[\t,;]).*", re.MULTILINE)
_OTHER_VALIDITY = (
    ". Head the column tobii_validity if 0 is seen and 4 is lost, or confidence if 0 is lost"
)
_ZERO = re.compile(r"0+([.,]0*)?")
_LABELS = ("sensor", "eventsource", "event", "recordingname")
TRIAL = -1
"""In place of a column's index: each row's place in `Columns.trials`."""


class Columns:
    """A table's numeric columns, read in pieces, by index. Times of day become seconds."""

    def __init__(
        self,
        request: Request,
        heading: Heading,
        plan: ColumnMapping,
        extra: list[int],
        by_trial: bool = False,
    ) -> None:
        self.trials: dict[Ids, int] = {}
        self.faults: dict[int, str] = {}
        """Of the rows left out so far, by line."""
        self._named = naming_columns(request, heading) if by_trial else {}
        self._sheet, self._rows = request.sheet, 0
        self.has_clock = False
        self._path, self._heading, self._plan = request.path, heading, plan
        self._flags = sorted({at for eye in plan.eyes for at in eye.valid})
        places = {plan.t, *extra, *(at for eye in plan.eyes for at in eye[:2])}
        self._numbers = sorted(at for at in places if at is not None)
        self._labels = {key: at for at, key in enumerate(keys_of(heading.names)) if key in _LABELS}
        self._marks: set[str] = set()
        self._recordings: set[str] = set()
        self._clock_s = -math.inf

    def __iter__(self) -> Iterator[dict[int, Array]]:
        before, title, self._clock_s, self._rows = 0, "", -math.inf, 0
        self.faults = {}
        for piece in table_pieces(self._path, self._sheet):
            text = _MESSAGES.sub("", piece) if "MSG" in piece else piece
            if before:
                yield self._quickly(text) or self._carefully(
                    title + text, before - bool(title), bool(title)
                )
            else:
                line = self._heading.line
                title = text.split("\n", line)[line - 1] + "\n" if line else ""
                yield self._carefully(text, 0, line)
            before += piece.count("\n")
            self._rows = before

    def _quickly(self, text: str) -> dict[int, Array] | None:
        """None unless the piece is regular rows of plain numbers."""
        mark, used = self._heading.separator, self._numbers + self._flags
        if self._marks == {","} and mark != "," and "." not in text:
            text = text.replace(",", ".")
        elif "," in self._marks:
            return None
        rows = text.count("\n")
        is_regular = text.count(mark) == rows * (len(self._heading.names) - 1)
        has_words = self._labels or self._named or self._plan.on_surface is not None
        if has_words or not is_regular or mark == " " or '"' in text or text[-1:] != "\n":
            return None
        for empty in (mark + mark, mark + mark, mark + "\n"):
            text = text.replace(empty, f"{empty[0]}nan{empty[1]}")
        try:
            values = np.loadtxt(
                io.StringIO(text), delimiter=mark, usecols=used, ndmin=2, comments=None
            )
        except ValueError:
            return None
        columns = dict(zip(used, values.T, strict=True))
        t, are_flags = self._plan.t, self._plan.validity == "flag"
        if t is not None and np.isnan(columns[t]).any():
            return None
        return None if are_flags and any((columns[at] > 1).any() for at in self._flags) else columns

    def _carefully(self, text: str, before: int, line: int) -> dict[int, Array]:
        heading, plan = self._heading, self._plan
        used = {*self._numbers, *self._flags, *self._labels.values(), *self._named.values()}
        heading = heading._replace(line=line).distinct()
        names = heading.names
        wanted = {names[at] for at in (*used, plan.on_surface) if at is not None}
        table = Table(text, self._path, heading, wanted, before, 0 in self._numbers, lenient=True)
        table.marks = self._marks
        self._drop_events(table, names)
        self._drop_empty(table, names)
        numbers = {at: names[at] for at in self._numbers}
        columns: dict[int, Array] = {}
        for eye in plan.eyes:
            if eye.x == eye.y:
                columns[eye.x] = _pairs(table, numbers.pop(eye.x))
        if plan.t is not None and table.has_clock(names[plan.t]):
            times_s = table.seconds_of_day(numbers.pop(plan.t), self._clock_s)
            self.has_clock, self._clock_s = True, max(filter(math.isfinite, times_s))
            columns[plan.t] = np.array(times_s)
        columns |= zip(numbers, map(np.array, table.numbers(*numbers.values())), strict=True)
        if plan.t is not None and plan.t in numbers:
            table.check_times(names[plan.t], columns[plan.t].tolist())
        for at in self._flags:
            has_words = any(map(_FLAG_WORD.fullmatch, set(table.columns[names[at]])))
            if plan.validity == "score":  # nobody asked for it, so no cell of it is an error
                cells = table.columns[names[at]]
                columns[at] = np.array([not _ZERO.fullmatch(cell) for cell in cells], float)
            elif has_words or plan.validity == "flag":
                flags = np.array(table.flags(names[at], _OTHER_VALIDITY), float)
                columns[at] = 4 - 4 * flags if plan.validity == "code" else flags
            else:
                columns[at] = np.array(table.numbers(names[at])[0])
        if plan.on_surface is not None:
            columns[plan.on_surface] = np.array(table.flags(names[plan.on_surface]), float)
        if self._named:
            rows = zip(*(table.columns[names[at]] for at in self._named.values()), strict=True)
            trials = (Ids(**dict(zip(self._named, row, strict=True))) for row in rows)
            codes = [self.trials.setdefault(ids, len(self.trials)) for ids in trials]
            columns[TRIAL] = np.array(codes, float)
        bad = table.bad_rows(self._rows)
        self.faults |= {table.line_numbers[row]: fault for row, fault in bad.items()}
        return {at: np.delete(values, list(bad), axis=0) for at, values in columns.items()}

    def _drop_empty(self, table: Table, names: list[str]) -> None:
        """However many rows have neither time nor gaze, they put the others in no doubt."""
        if (t := self._plan.t) is None:
            return
        times, xs = table.columns[names[t]], table.columns[names[self._plan.eyes[0].x]]
        empty = {row for row, cell in enumerate(times) if not cell and is_missing(xs[row])}
        if len(empty) < len(times):
            for row in sorted(empty):
                self.faults[table.line_numbers[row]] = str(table.error(row, names[t], "is no time"))
            table.keep([row for row in range(len(times)) if row not in empty])

    def _drop_events(self, table: Table, names: list[str]) -> None:
        """Rows that tell of a key, the mouse or a message are not lost samples."""
        blank = [""] * len(table.line_numbers)
        sensors, sources, events, recordings = (
            table.columns[names[self._labels[key]]] if key in self._labels else blank
            for key in _LABELS
        )
        self._recordings.update(filter(None, recordings))
        if len(self._recordings) > 1 and not self._named:
            raise YarbusError(f"{self._path} holds several recordings. Export one a file.")
        eye, is_coded = self._plan.eyes[0], self._plan.validity == "code"
        gaze = zip(*(table.columns[names[at]] for at in (eye.x, *eye.valid)), strict=True)
        rows = enumerate(zip(sensors if any(sensors) else sources, events, gaze, strict=True))
        table.keep(
            [
                row
                for row, (sensor, event, cells) in rows
                if any(cells) or not (event or is_coded or sensor.lower() not in EYE_SENSORS)
            ]
        )


def naming_columns(request: Request, heading: Heading) -> dict[str, int]:
    """The columns that tell trials apart, by their field of `Ids`."""
    found = {role: matching(patterns, heading.names) for role, patterns in IDENTITY.items()}
    given = {role: name for role, name in (request.columns or {}).items() if role in IDENTITY}
    return {role: places[0] for role, places in found.items() if places} | {
        role: heading.place(name, request.path) for role, name in given.items()
    }


def _pairs(table: Table, name: str) -> Array:
    pairs = np.full((len(table.line_numbers), 2), np.nan)
    for row, cell in enumerate(table.columns[name]):
        try:
            x, y = map(float, cell.strip("()[] ").replace(",", " ").split() or ("nan", "nan"))
        except ValueError:
            table.reject(row, name, "is not a pair such as (0.2, 0.4)")
            continue
        pairs[row] = x, y
    return pairs
