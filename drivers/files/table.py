"""A table, whatever its separator, letter case or decimal mark, and whatever stands above it."""

import csv
import itertools
import logging
import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...stimuli.errors import YarbusError
from .numbers import decimal_marks, parse_number
from .text import lines, read_text

HEADER_WITHIN_LINES = 200
MAX_CELLS = 25_000_000
"""For a table that is held whole."""

_SEPARATORS = ",;\t| "
_FLAGS: dict[str, str] = {
    **dict.fromkeys(("true", "yes", "y", "t", "valid", "wahr", "vrai", "verdadero"), "1"),
    **dict.fromkeys(("false", "no", "n", "f", "invalid", "falsch", "faux", "falso"), "0"),
}
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/A$)")  # but not a spreadsheet's #DIV/0!
_PROSE = re.compile(r"#+ +\D")
_UNIT = re.compile(r"[\[(]([^\[\]()]*)[\])]$")
_log = logging.getLogger(__name__)


class Heading(NamedTuple):
    """A table's header row: its line, its separator, and its columns' names and units."""

    line: int
    """The number of its line; 0 if the names come from elsewhere."""
    separator: str
    names: list[str]
    units: list[str]


def split(rows: Iterator[str], separator: str) -> Iterator[list[str]]:
    stripped = map(str.strip, rows) if separator == " " else rows
    return csv.reader(stripped, delimiter=separator, skipinitialspace=True)


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", _UNIT.sub("", cell.strip().lower()).strip("# "))


def find_heading(text: str, path: Path, fits: Callable[[list[str]], bool]) -> Heading | None:
    """The first row whose names, in lower case and without a unit in brackets, `fits` accepts."""
    top = itertools.islice(lines(text, path), HEADER_WITHIN_LINES)
    for (number, line), separator in itertools.product(enumerate(top, start=1), _SEPARATORS):
        row = next(split(iter([line]), separator), [])
        if separator == " " and re.search(r"[,;\t|]", line):
            continue  # its spaces are within the headings
        cells = [cell.strip().lower() for cell in row]
        names = list(map(column_name, cells))
        if fits(names):
            units = [unit[1] if (unit := _UNIT.search(cell)) else "" for cell in cells]
            return Heading(number, separator, names, units)
    return None


class Table:
    """The columns of a table, as text. Only those in `wanted` are kept, if it is given."""

    def __init__(
        self,
        text: str,
        path: Path,
        heading: Heading,
        wanted: Collection[str] | None = None,
        lines_before: int = 0,
        starts_with_number: bool = False,
    ) -> None:
        """If each row `starts_with_number`, any that starts with # is a comment."""
        self.path = path
        self.units = dict(zip(heading.names, heading.units, strict=True))
        names = [name for name in heading.names if name and (wanted is None or name in wanted)]
        if len(set(names)) < len(names):
            raise YarbusError(f"{path} has two columns called {max(names, key=names.count)}.")
        self.columns: dict[str, list[str]] = {name: [] for name in names}
        self.line_numbers: list[int] = []
        self.marks: set[str] = set()
        """The decimal marks that its numbers have shown."""
        places = [(self.columns[name], heading.names.index(name)) for name in names]
        for number, cells in _rows(text, path, heading, lines_before, starts_with_number):
            self.line_numbers.append(number)
            if len(self.line_numbers) * len(places) > MAX_CELLS:
                raise YarbusError(f"{path} has over {MAX_CELLS:,} cells. Split it.")
            for column, at in places:
                column.append(cells[at].strip())

    @classmethod
    def read(cls, path: Path, required: Sequence[str]) -> "Table":
        text = read_text(path)
        heading = find_heading(text, path, set(required).issubset)
        if heading is None:
            raise YarbusError(f"{path} needs a heading row with the columns {', '.join(required)}.")
        return cls(text, path, heading)

    def numbers(self, *names: str) -> list[list[float]]:
        """These columns, which share a decimal mark. An empty cell is NaN."""
        cells = itertools.chain.from_iterable(self.columns[name] for name in names)
        if any("," in cell or cell.count(".") > 1 for name in names for cell in self.columns[name]):
            self.marks |= decimal_marks(cells)
        return [self._parse(name, self.columns[name]) for name in names]

    def check_times(self, name: str, times: list[float]) -> None:
        """A row without a time is no sample. A tracker's own NaN is let through, as lost."""
        for row, time in enumerate(times):
            if math.isnan(time) and self.columns[name][row].lower() != "nan":
                raise self.error(row, name, "is not a time")

    def flags(self, name: str, advice: str = "") -> list[bool]:
        """A column of 1 and 0, or words for them. An empty cell is false."""
        cells = [_FLAGS.get(cell.lower(), cell.replace(",", ".")) for cell in self.columns[name]]
        numbers = self._parse(name, cells)
        for row, number in enumerate(numbers):
            if number > 0 and number != 1:
                raise self.error(row, name, "should be 1 or 0" + advice)
        return [number == 1 for number in numbers]

    def error(self, row: int, name: str, fault: str) -> YarbusError:
        where = f"Line {self.line_numbers[row]} of {self.path}"
        return YarbusError(f"{where}: {name} {self.columns[name][row][:40]!r} {fault}.")

    def _parse(self, name: str, cells: list[str]) -> list[float]:
        numbers = []
        for row, cell in enumerate(cells):
            try:
                plain = not self.marks and cell.replace(".", "", 1).isdecimal()
                numbers.append(float(cell) if plain else parse_number(cell, self.marks))
            except ValueError as fault:
                raise self.error(row, name, str(fault)) from None
        return numbers


def _is_remark(cells: list[str], separator: str, filled: int) -> bool:
    """Rather than a row whose first cell is a name, such as #1."""
    is_short = len(cells) < filled or not "".join(cells[1:]).strip()
    return is_short or bool(_PROSE.match(separator.join(cells)))


def _rows(
    text: str, path: Path, heading: Heading, before: int, starts_with_number: bool
) -> Iterator[tuple[int, list[str]]]:
    width = len(heading.names)
    above = list(itertools.islice(lines(text, path), heading.line))
    repeated = next(split(iter(above[-1:]), heading.separator), None)
    reader = split(itertools.islice(lines(text, path), heading.line, None), heading.separator)
    filled = max(at for at, name in enumerate(heading.names) if name) + 1
    number, cut = before + heading.line, None
    try:
        for cells in reader:
            if cut:
                yield cut
            number, cut = before + heading.line + reader.line_num, None  # pyright: ignore[reportAttributeAccessIssue]
            if not "".join(cells).strip() or cells == repeated:
                continue
            if _COMMENT.match(cells[0]) and (
                starts_with_number or _is_remark(cells, heading.separator, filled)
            ):
                continue
            if "".join(cells[width:]).strip():
                raise YarbusError(
                    f"Line {number} of {path} has {len(cells)} cells under {width} headings. "
                    "If it has decimal commas, save it with semicolons or tabs."
                )
            row = (number, cells + [""] * (width - len(cells)))
            if len(cells) < filled and not text.endswith(("\n", "\r")):
                cut = row  # whole, unless it proves to be the last line
            else:
                yield row
    except csv.Error as error:
        raise YarbusError(
            f"A quote after line {number} of {path} is not closed: {error}."
        ) from None
    if cut:
        _log.warning("The last line of %s is cut short, and is left out.", path)
