"""Checks and converts the public API's arguments: rows, arrays, data frames and NumPy numbers.

Each function gives the value, or a `YarbusError` that names the cause.
"""

import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from .display import Item
from .errors import YarbusError
from .gaze import Fixation, Sample, Tick
from .screen import Box

T = TypeVar("T")

_SAMPLE, _FIXATION = Sample._fields[:4], Fixation._fields


def number(value: Any, what: str) -> float:
    """A missing value, however it is spelled, is NaN."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return math.nan
    try:
        # NumPy would count a time in its own units, whatever they are.
        if isinstance(value, str | bytes) or getattr(getattr(value, "dtype", 0), "kind", "") in (
            "m",
            "M",
        ):
            raise TypeError
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise YarbusError(f"{what} must be a number, not {_shown(value)}.") from None


def whole(value: Any, what: str, least: int = 0) -> int:
    try:
        if (count := operator.index(value)) >= least:
            return count
    except TypeError:
        pass
    raise YarbusError(f"{what} must be a whole number from {least}, not {_shown(value)}.")


def flag(value: Any, what: str) -> bool:
    if not (hasattr(value, "__bool__") and getattr(value, "ndim", 0) == 0) or math.isnan(
        number(value, what)
    ):
        raise YarbusError(f"{what} must be True or False, not {_shown(value)}.")
    return bool(value)


def of_type(value: Any, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise YarbusError(f"{what} must be a {kind.__name__}, not {_shown(value)}.")
    return value


def path(value: Any, what: str) -> Path:
    if not isinstance(value, str | PathLike) or "\0" in str(value):
        raise YarbusError(f"{what} must be a path, not {_shown(value)}.")
    return Path(value)


def listed(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise YarbusError(f"{what} must be a list, not {_shown(values)}.")
    try:
        return list(values)
    except TypeError:  # an array of no dimensions
        raise YarbusError(f"{what} must be a list, not {_shown(values)}.") from None


def by_name(values: Any) -> dict[Any, Any] | None:
    """A mapping, or a series that has names for an index, as a dict. Otherwise None."""
    if isinstance(values, Mapping):
        return dict(values)
    is_series = hasattr(values, "items") and getattr(values, "ndim", 0) == 1
    pairs = dict(values.items()) if is_series else {}
    return pairs if pairs and all(isinstance(key, str) for key in pairs) else None


def box(value: Any, what: str) -> Box:
    checked = Box(*_numbers(value, Box._fields, what))
    if not all(map(math.isfinite, checked)) or min(checked[2:]) < 0:
        raise YarbusError(f"{what} needs a finite place, and a size of 0 or more.")
    return checked


def sample(row: Any) -> Sample | Tick:
    if type(row) is Tick or (
        type(row) is Sample
        and type(row[0]) is type(row[1]) is type(row[2]) is float
        and type(row[3]) is bool
    ):
        return row
    t_ms, x, y, *valid = _numbers(row, _SAMPLE, "A sample", optional=1)
    return Sample(t_ms, x, y, not valid or abs(valid[0]) > 0)


def fixation(row: Any) -> Fixation:
    is_ours = type(row) is Fixation and set(map(type, row)) == {float}
    checked = row if is_ours else Fixation(*_numbers(row, _FIXATION, "A fixation"))
    if checked.end_ms < checked.start_ms and not isinstance(row, Fixation):
        raise YarbusError(
            f"A fixation ends at {checked.end_ms:g} ms, before its start. Is that its duration?"
        )
    return checked


def pending(row: Any) -> Fixation | None:
    """A fixation in progress, if there is one that can be used."""
    checked = None if row is None else fixation(row)
    return checked if checked and checked.usable else None


def sample_list(table: Any) -> Sequence[Sample]:
    """A list of our own is taken as it is, since a live decoder is given it again and again."""
    if isinstance(table, list | tuple) and all(row is sample(row) for row in table[:1]):
        return table
    return [item for item in samples(table) if isinstance(item, Sample)]


def samples(table: Any) -> Iterator[Sample | Tick]:
    return map(sample, _rows(table, _SAMPLE, "The samples"))


def fixations(table: Any) -> list[Fixation]:
    return [fixation(row) for row in _rows(table, _FIXATION, "The fixations")]


def items(table: Any) -> list[Item]:
    """Of a box, only the centre counts."""
    if hasattr(table, "columns"):
        own = {str(name).strip().lower(): name for name in table.columns}
        _matching(own, Item._fields[:2], "The objects", 0)
        columns = {name: list(table[own[name]]) for name in Item._fields if name in own}
        table = [
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        ]
    return [_item(row) for row in listed(table, "The objects")]


def _item(row: Any) -> Item:
    named = row._asdict() if hasattr(row, "_asdict") else by_name(row)
    if named is None or not {"x", "y"} <= named.keys():
        named = dict(zip(Item._fields, values := listed(row, "An object"), strict=False))
        if not 2 <= len(values) <= len(Item._fields):
            raise YarbusError(f"An object needs x and y, not {len(values)} values.")
    appearance = {name: named[name] for name in Item._fields[2:] if name in named}
    return Item(
        number(named["x"], "x"),
        number(named["y"], "y"),
        **{k: str(v) for k, v in appearance.items()},
    )


def _rows(table: Any, names: Sequence[str], what: str) -> Iterable[Any]:
    """A table is a data frame, a dict of columns, an array or any rows."""
    columns = getattr(table, "columns", None)
    if columns is None:
        columns = (
            table
            if isinstance(table, Mapping)
            else getattr(getattr(table, "dtype", 0), "names", None)
        )
    if columns is None:
        return table if isinstance(table, Iterator) else listed(table, what)
    found = _matching(columns, names, what, optional=int(names is _SAMPLE))
    values = [listed(table[name], f"The column {name}") for name in found]
    if len(set(map(len, values))) > 1:
        raise YarbusError(f"{what} have columns of different lengths.")
    return zip(*values, strict=True)


def _numbers(row: Any, names: Sequence[str], what: str, optional: int = 0) -> list[float]:
    named = row._asdict() if hasattr(row, "_asdict") else by_name(row)
    if named is not None and not all(str(name).startswith("_") for name in named):
        values = [named[name] for name in _matching(named, names, what, optional)]
    elif not len(names) - optional <= len(values := listed(row, what)) <= len(names):
        raise YarbusError(f"{what} needs {', '.join(names)}, not {len(values)} values.")
    return [number(value, name) for value, name in zip(values, names, strict=False)]


def _matching(have: Iterable[Any], names: Sequence[str], what: str, optional: int) -> list[Any]:
    own = {str(name).strip().lower(): name for name in have}
    if lacking := [name for name in names[: len(names) - optional] if name not in own]:
        raise YarbusError(
            f"{what}: there is no {lacking[0]} among {_shown(list(own))}. "
            f"Rename yours to {', '.join(names)}."
        )
    return [own[name] for name in names if name in own]


def _shown(value: object) -> str:
    text = " ".join(repr(value).split())
    return text if len(text) <= 80 else text[:79] + "…"
