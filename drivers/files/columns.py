"""Streams chosen columns of a large table as arrays, so that it is never held whole."""

import io
import math
import re
from collections.abc import Iterator

import numpy as np

from ...stimuli.errors import YarbusError
from .gaze_file import Array, Request
from .headings import ColumnMapping, keys_of
from .table import Heading, Table
from .text import pieces

_CLOCK = re.compile(r"(?:\S+[ T])?(\d\d?):(\d\d):(\d\d)(?:[.,:](\d+))?(?:Z| ?[-+]\d\d:?\d\d)?")
_DAY_S = 86_400
_FLAG_WORD = re.compile(r"(?!nan?$|n/a$)[a-z].*", re.IGNORECASE)
_MESSAGES = re.compile(r"^(MSG\t|\d+[\t,;]MSG[\t,;]).*", re.MULTILINE)
_OTHER_VALIDITY = (
    ". Head the column tobii_validity if 0 is seen and 4 is lost, or confidence if 0 is lost"
)
_ZERO = re.compile(r"0+([.,]0*)?")
_LABELS = ("sensor", "event", "recordingname")


class Columns:
    """A table's numeric columns, read in pieces, by index. Times of day become seconds."""

    def __init__(
        self, request: Request, heading: Heading, plan: ColumnMapping, extra: list[int]
    ) -> None:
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
        before, title, self._clock_s = 0, "", -math.inf
        for piece in pieces(self._path):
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

    def _quickly(self, text: str) -> dict[int, Array] | None:
        """None unless the piece is regular rows of plain numbers."""
        mark, used = self._heading.separator, self._numbers + self._flags
        if self._marks == {","} and mark != "," and "." not in text:
            text = text.replace(",", ".")
        elif "," in self._marks:
            return None
        rows = text.count("\n")
        is_regular = text.count(mark) == rows * (len(self._heading.names) - 1)
        if self._labels or not is_regular or mark == " " or '"' in text or text[-1:] != "\n":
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
        used = {*self._numbers, *self._flags, *self._labels.values()}
        # Blanks keep apart two columns that differ only in their unit.
        names = [
            name + " " * heading.names[:at].count(name) for at, name in enumerate(heading.names)
        ]
        heading = heading._replace(line=line, names=names)
        table = Table(
            text, self._path, heading, {names[at] for at in used}, before, 0 in self._numbers
        )
        table.marks = self._marks
        self._drop_events(table, names)
        numbers = {at: names[at] for at in self._numbers}
        columns: dict[int, Array] = {}
        for eye in plan.eyes:
            if eye.x == eye.y:
                columns[eye.x] = _pairs(table, numbers.pop(eye.x))
        if plan.t is not None and any(":" in cell for cell in table.columns[names[plan.t]][:1]):
            columns[plan.t] = self._clock(table, numbers.pop(plan.t))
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
        return columns

    def _drop_events(self, table: Table, names: list[str]) -> None:
        """Rows that tell of a key, the mouse or a message are not lost samples."""
        blank = [""] * len(table.line_numbers)
        sensors, events, recordings = (
            table.columns[names[self._labels[key]]] if key in self._labels else blank
            for key in _LABELS
        )
        self._recordings.update(filter(None, recordings))
        if len(self._recordings) > 1:
            raise YarbusError(f"{self._path} holds several recordings. Export one a file.")
        eye, is_coded = self._plan.eyes[0], self._plan.validity == "code"
        gaze = zip(*(table.columns[names[at]] for at in (eye.x, *eye.valid)), strict=True)
        kept = [
            row
            for row, (sensor, event, cells) in enumerate(zip(sensors, events, gaze, strict=True))
            if any(cells) or not (event or is_coded or sensor.lower() not in ("", "eye tracker"))
        ]
        if len(kept) < len(blank):
            table.line_numbers = [table.line_numbers[row] for row in kept]
            table.columns = {
                name: [cells[row] for row in kept] for name, cells in table.columns.items()
            }

    def _clock(self, table: Table, name: str) -> Array:
        self.has_clock, times_s = True, []
        for row, cell in enumerate(table.columns[name]):
            if not (match := _CLOCK.fullmatch(cell)):
                raise table.error(row, name, "is not a time of day such as 14:05:09.250")
            hours, minutes, seconds, part = match.groups("0")
            time_s = 3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{part}")
            if self._clock_s > time_s:  # past midnight
                time_s += _DAY_S * round((self._clock_s - time_s) / _DAY_S)
            self._clock_s = time_s
            times_s.append(time_s)
        return np.array(times_s)


def _pairs(table: Table, name: str) -> Array:
    pairs = np.full((len(table.line_numbers), 2), np.nan)
    for row, cell in enumerate(table.columns[name]):
        try:
            x, y = map(float, cell.strip("()[] ").replace(",", " ").split() or ("nan", "nan"))
        except ValueError:
            raise table.error(row, name, "is not a pair such as (0.2, 0.4)") from None
        pairs[row] = x, y
    return pairs
