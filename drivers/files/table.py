"""A table, whatever its separator, letter case or decimal mark, and whatever stands above it."""

import csv
import itertools
import logging
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...stimuli.errors import YarbusError
from .numbers import AmbiguousNumber, decimal_marks, dotted_thousand, parse_number
from .text import lines, read_text

HEADER_WITHIN_LINES = 200
MAX_CELLS = 25_000_000
"""For a table that is held whole."""

_MOST_BAD = 0.2
"""The share of rows past which a fault is the file's, and not that of a few rows."""
_CLOCK = re.compile(r"(?:\S+[ T])?(\d\d?):(\d\d):(\d\d)(?:[.,:](\d+))?(?:Z| ?[-+]\d\d:?\d\d)?")
_DAY_S = 86_400
_LONGEST_QUOTE_LINES = 20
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

    def place(self, name: str, path: Path) -> int:
        """The column that a user means by `name`."""
        places = [at for at, other in enumerate(self.names) if other == column_name(name)]
        if not places:
            raise YarbusError(f"{path} has no column {name}. It has {', '.join(self.names)[:300]}.")
        return max(places, key=lambda at: bool(self.units[at]) and self.units[at] in name.lower())

    def distinct(self) -> "Heading":
        """Blanks keep apart columns of one name, which may differ only in their unit."""
        met, names = Counter[str](), []
        for name in self.names:
            names.append(name + " " * met[name])
            met[name] += 1
        return self._replace(names=names)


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


def numbered_heading(text: str, path: Path, numeric: Iterable[str]) -> Heading | None:
    """Names the columns 1, 2, 3…, from the first row with numbers in the `numeric` ones."""
    if not (wanted := list(numeric)) or not all(re.fullmatch(r"[1-9]\d{0,3}", n) for n in wanted):
        return None
    top = itertools.islice(lines(text, path), HEADER_WITHIN_LINES)
    # The comma is tried late, since it may be a decimal mark.
    for (above, line), separator in itertools.product(enumerate(top), "\t;|, "):
        cells = [cell.strip() for cell in next(split(iter([line]), separator), [])]
        if len(cells) < max(map(int, wanted)):
            continue
        chosen = [cells[int(number) - 1] for number in wanted]
        if any(chosen) and all(re.fullmatch(r"[-−+\d.,: e]*|nan?", c.lower()) for c in chosen):
            is_pandas_heading = cells == list(map(str, range(len(cells))))
            names = [str(at + 1) for at in range(len(cells))]
            return Heading(above + is_pandas_heading, separator, names, [""] * len(names))
    cells = ", ".join(f"{at}={cell}" for at, cell in enumerate(first_row(text, path)[0], start=1))
    raise YarbusError(
        f"No row at the top of {path} has numbers in all of columns {', '.join(wanted)}."
        + f" Its columns begin {cells[:300]}." * bool(cells)
    )


def first_row(text: str, path: Path) -> tuple[list[str], bool]:
    """The likeliest headings of a table that is not understood, and whether they are numbers."""
    rows: list[list[str]] = []
    find_heading(text, path, lambda names: bool(rows.append(names)))
    widest = max((sum(map(bool, row)) for row in rows), default=0)
    names = next((row for row in rows if sum(map(bool, row)) > max(1, widest / 2)), [])
    return names, sum(bool(re.fullmatch(r"[\d._,]+", name)) for name in names) > 1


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
        lenient: bool = False,
    ) -> None:
        """If each row `starts_with_number`, any that starts with # is a comment.

        If `lenient`, a row's fault is not raised but kept, for `bad_rows`.
        """
        self.path = path
        self._separator, self._lenient = heading.separator, lenient
        self._faults: dict[int, str] = {}
        """By line."""
        if lenient and '"' in text:
            text = _without_stray_quotes(text)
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
            if "".join(cells[len(heading.names) :]).strip():
                fault = (
                    f"Line {number} of {path} has {len(cells)} cells under "
                    f"{len(heading.names)} headings."
                )
                commas = " If it has decimal commas, save it with semicolons or tabs."
                self._fail(number, YarbusError(fault + commas * (heading.separator == ",")))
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
        if self._separator != "," and "," not in self.marks:
            self._check_dots(names)
        return [self._parse(name, self.columns[name]) for name in names]

    def check_times(self, name: str, times: list[float]) -> None:
        """A row without a time is no sample. A tracker's own NaN is let through, as lost."""
        for row, time in enumerate(times):
            if math.isnan(time) and self.columns[name][row].lower() != "nan":
                self.reject(row, name, "is not a time")

    def seconds_of_day(self, name: str, last_s: float = -math.inf) -> list[float]:
        """Times such as 14:05:09.250, which run on past midnight from `last_s`."""
        times_s = []
        for row, cell in enumerate(self.columns[name]):
            if not (match := _CLOCK.fullmatch(cell)):
                self.reject(row, name, "is not a time of day such as 14:05:09.250")
                times_s.append(math.nan)
                continue
            hours, minutes, seconds, part = match.groups("0")
            time_s = 3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{part}")
            if last_s > time_s:
                time_s += _DAY_S * round((last_s - time_s) / _DAY_S)
            times_s.append(last_s := time_s)
        return times_s

    def has_clock(self, name: str) -> bool:
        return any(map(_CLOCK.fullmatch, self.columns[name][:3]))

    def flags(self, name: str, advice: str = "") -> list[bool]:
        """A column of 1 and 0, or words for them. An empty cell is false."""
        cells = [_FLAGS.get(cell.lower(), cell.replace(",", ".")) for cell in self.columns[name]]
        numbers = self._parse(name, cells)
        for row, number in enumerate(numbers):
            if number > 0 and number != 1:
                # Another code of validity would turn the meaning of every other row too.
                if number in (2, 3, 4) and self.line_numbers[row] not in self._faults:
                    raise self.error(row, name, "should be 1 or 0" + advice)
                self.reject(row, name, "should be 1 or 0")
        return [number == 1 for number in numbers]

    def keep(self, rows: Sequence[int]) -> None:
        if len(rows) < len(self.line_numbers):
            self.line_numbers = [self.line_numbers[row] for row in rows]
            self.columns = {n: [cells[row] for row in rows] for n, cells in self.columns.items()}

    def reject(self, row: int, name: str, fault: str) -> None:
        self._fail(self.line_numbers[row], self.error(row, name, fault))

    def bad_rows(self, others: int = 0) -> dict[int, str]:
        """The rows to leave out, and why. Raises if they are many, among these and `others`."""
        lines = enumerate(self.line_numbers if self._faults else ())
        bad = {row: self._faults[line] for row, line in lines if line in self._faults}
        count = len(self.line_numbers) + others
        if bad and (len(bad) == count or len(bad) > max(2, _MOST_BAD * count)):
            raise YarbusError(next(iter(bad.values())))
        return bad

    def _fail(self, line: int, error: YarbusError) -> None:
        if not self._lenient:
            raise error from None
        self._faults.setdefault(line, str(error))

    def _check_dots(self, names: Sequence[str]) -> None:
        """Where commas do not part the cells, a dot may be a spreadsheet's thousands mark."""
        every = [cell for name in names for cell in self.columns[name]]
        for name in names:
            cells = self.columns[name]
            row = dotted_thousand(cells, cells)
            is_doubtful = row is not None and "." not in decimal_marks(cells)
            if row is None and self._separator == ";":
                row = dotted_thousand(cells, every)
                is_doubtful = row is not None and "." not in decimal_marks(every)
            if row is not None and is_doubtful:
                fault = "could have a decimal or a thousands point; save it without grouping"
                raise self.error(row, name, f"{fault}, or with commas between the cells")

    def error(self, row: int, name: str, fault: str) -> YarbusError:
        where = f"Line {self.line_numbers[row]} of {self.path}"
        return YarbusError(f"{where}: {name} {self.columns[name][row][:40]!r} {fault}.")

    def _parse(self, name: str, cells: list[str]) -> list[float]:
        numbers = []
        for row, cell in enumerate(cells):
            try:
                plain = not self.marks and cell.replace(".", "", 1).isdecimal()
                numbers.append(float(cell) if plain else parse_number(cell, self.marks))
            except AmbiguousNumber as fault:
                raise self.error(row, name, str(fault)) from None
            except ValueError as fault:
                self.reject(row, name, str(fault))
                numbers.append(math.nan)
        return numbers


def tell_of_bad_rows(faults: Collection[str]) -> None:
    if faults:
        more = f", with {len(faults) - 1:,} more that cannot be read" * (len(faults) > 1)
        _log.warning("%s That row is left out%s.", next(iter(faults)), more)


def _without_stray_quotes(text: str) -> str:
    """A quote that no nearby line closes would swallow the rest of the file."""
    rows = text.split("\n")
    odd = [at for at, row in enumerate(rows) if row.count('"') % 2][::-1]
    while odd:
        at = odd.pop()
        if odd and odd[-1] - at <= _LONGEST_QUOTE_LINES:
            odd.pop()
        else:
            rows[at] = rows[at].replace('"', "")
    return "\n".join(rows)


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
