"""Numbers as spreadsheets write them, in any country."""

import math
import re
from collections.abc import Iterable, Sequence

_MISSING = {"", ".", "-", "n/a", "#n/a", "na", "null", "none"}
_TIDY = str.maketrans({"−": "-"} | dict.fromkeys("'’\xa0\u202f\u2009"))
_SPACED = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_WORD = re.compile(r"[^\W\d_eE]")
_GROUPED = {
    group: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:(?:\{group}\d\d)*\{group}\d{{3}})+(?:\{point}\d*)?")
    for group, point in (",.", ".,")
}


class AmbiguousNumber(ValueError):
    """Unlike a stray word, it puts the file's other numbers in doubt too."""


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def dotted_thousand(cells: Sequence[str], beside: Iterable[str]) -> int | None:
    """Where a cell such as 1.779 stands `beside` whole numbers, none of which reaches 1000."""
    lengths = {len(cell.lstrip("-")) for cell in beside if cell.lstrip("-").isdecimal()}
    if not lengths or max(lengths) > 3:
        return None
    return next((at for at, c in enumerate(cells) if re.fullmatch(r"-?[1-9]\.\d{3}", c)), None)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell shows, beyond doubt, to be a decimal point."""
    marks: set[str] = set()
    for cell in cells:
        for mark, other in (",.", ".,"):
            if mark not in marks and mark in cell and cell != "." and not _WORD.search(cell):
                grouping = _GROUPED[mark].fullmatch(cell.translate(_TIDY))
                if not grouping:
                    marks.add(mark)
                elif cell.count(mark) > 1:
                    marks.add(other)
    return marks


def parse_number(cell: str, marks: set[str]) -> float:
    """NaN for an empty cell. `marks` is from `decimal_marks`. Raises `ValueError` with a reason."""
    if cell.lower() in _MISSING:
        return math.nan
    cell = _SPACED.sub("", cell.translate(_TIDY))
    if _GROUPED[","].fullmatch(cell) and marks != {","}:
        if marks != {"."} and "." not in cell:
            raise AmbiguousNumber(
                "could have a decimal or a thousands comma; save it without grouping"
            )
        cell = cell.replace(",", "")
    elif marks == {","} and _GROUPED["."].fullmatch(cell):
        cell = cell.replace(".", "")
    try:
        return float(cell.replace(",", ".").replace("_", "?"))
    except ValueError:
        raise ValueError("is not a number") from None
