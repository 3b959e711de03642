"""Workbooks, Parquet and jsPsych's data as CSV text, so that every table is read in one way."""

import csv
import functools
import io
import json
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...stimuli.errors import YarbusError
from .text import MAX_FILE_MB, in_pieces, pieces, read_text

MAX_TABLE_MB = 500
"""As text, for a table that is held whole."""

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GAZE = "webgazer_data"
_JSPSYCH = re.compile(rf'\s*[\[{{].*"({_GAZE}|trial_type)"|[^\n]*\b{_GAZE}\b', re.DOTALL)
_TAKEN = re.compile(r"^(t|x|y|event|sensor|duration|end|offset|stop)$|valid|conf|gaze|fix", re.I)
"""A trial's property by such a name would be taken for that of a sample."""
_log = logging.getLogger(__name__)

Rows = Iterable[Iterable[object]]


def table_pieces(path: Path, sheet: str | None = None) -> Iterator[str]:
    """As `pieces`, whatever holds the table. Names mislead: Data Viewer's .xls is text."""
    if path.is_file():
        stat = path.stat()
        if (text := _converted(path, sheet, (stat.st_mtime_ns, stat.st_size))) is not None:
            return in_pieces(text)
    return pieces(path)


def table_text(path: Path, sheet: str | None = None) -> str:
    return _joined(path, table_pieces(path, sheet))


def _joined(path: Path, parts: Iterable[str]) -> str:
    text = io.StringIO()
    for part in parts:
        text.write(part)
        if text.tell() > MAX_TABLE_MB * 2**20:
            raise YarbusError(f"{path} holds over {MAX_TABLE_MB} MB. Split it.")
    return text.getvalue()


@functools.lru_cache(maxsize=1)  # a reader makes several passes
def _converted(path: Path, sheet: str | None, _version: object) -> str | None:
    with path.open("rb") as file:
        start = file.read(4)
    if start in _WORKBOOK:
        rows = _workbook(path, sheet)
    elif start == b"PAR1":
        rows = _parquet(path)
    elif _JSPSYCH.match(next(pieces(path, longest=MAX_FILE_MB * 2**20), "")):
        rows = _jspsych(path)
    else:
        return None
    return _joined(path, (",".join(map(_cell, row)) + "\n" for row in rows))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    text = "" if value is None else " ".join(str(value).splitlines())
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def _workbook(path: Path, name: str | None) -> Rows:
    from python_calamine import CalamineError, CalamineWorkbook

    if path.stat().st_size > MAX_FILE_MB * 2**20:
        raise YarbusError(f"{path} is a workbook of over {MAX_FILE_MB} MB. Save it as CSV.")
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = book.sheet_names
            if not (chosen := [n for n in names if (name or n).casefold() == n.casefold()]):
                raise YarbusError(f"{path} has no sheet {name}. It has {', '.join(names)[:200]}.")
            sheet = max(map(book.get_sheet_by_name, chosen), key=lambda s: s.height * s.width)
    except CalamineError as error:
        raise YarbusError(f"{path} is not a text file, nor a sound workbook: {error}.") from None
    if others := [other for other in chosen if other != sheet.name]:
        told = "Only the largest sheet of %s, %s, is read. --sheet picks another: %s."
        _log.warning(told, path, sheet.name, ", ".join(others)[:200])
    return sheet.to_python(skip_empty_area=False)


def _parquet(path: Path) -> Rows:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise YarbusError(f"{path} is Parquet, which needs: pip install pyarrow.") from None
    try:
        with parquet.ParquetFile(path) as file:
            yield file.schema_arrow.names
            for batch in file.iter_batches():
                # Arrow's own text keeps nanoseconds, and does not lengthen a 32-bit number.
                columns = (c if c.type.num_fields else c.cast("string") for c in batch.columns)
                yield from zip(*(column.to_pylist() for column in columns), strict=True)
    except (pyarrow.ArrowException, OSError) as error:
        raise YarbusError(f"{path} is not a sound Parquet file: {error}.") from None


def _jspsych(path: Path) -> Rows:
    """A row for each WebGazer sample, with the short properties of its trial."""
    text = read_text(path, errors="replace").strip()
    try:
        if text[0] in "[{":  # JATOS writes a line for each participant
            parts = re.split(r"(?<=[\]}])\s*\n(?=[\[{])", text)
            wholes, runs = [[json.loads(part)] for part in parts], dict[int, int]()
            trials: list[dict[str, Any]] = [
                {"recording": runs.setdefault(run, len(runs) + 1)} | trial
                for run, trial in _with_gaze(wholes)
            ]
        else:
            csv.field_size_limit(max(csv.field_size_limit(), len(text)))
            separator = max(",;\t", key=text.partition("\n")[0].count)
            rows = list(csv.DictReader(io.StringIO(text), delimiter=separator))
            trials = [trial for _, trial in _with_gaze(rows)]
        if empty := sum(not trial[_GAZE] for trial in trials):
            _log.warning(
                "%d trials of %s are left out, since their %s are empty.", empty, path, _GAZE
            )
        trials = [trial for trial in trials if trial[_GAZE]]
        names = list({n: None for trial in trials for n in trial if n and "webgazer" not in n})
        if not trials:
            raise YarbusError(f"No trial of {path} has {_GAZE}, which is where jsPsych keeps gaze.")
        yield ["t_ms", "x_px", "y_px", *("trial_" * bool(_TAKEN.search(n)) + n for n in names)]
        for trial in trials:
            about = [str("" if trial.get(n) is None else trial[n])[:200] for n in names]
            about = [its.encode(errors="replace").decode() for its in about]  # half an emoji
            for sample in trial[_GAZE]:
                yield [sample.get("t"), sample.get("x"), sample.get("y"), *about]
    except (json.JSONDecodeError, csv.Error, RecursionError, AttributeError, TypeError) as error:
        raise YarbusError(f"{path} is not sound jsPsych data: {error}.") from None


def _with_gaze(value: Any, run: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each trial, after a key for the innermost list around it, which is one person's run.

    Servers wrap the trials in their own objects, whose properties the trials share.
    """
    if isinstance(value, list):
        for item in value:
            yield from _with_gaze(item, id(value))
    elif isinstance(value, dict) and _GAZE not in value:
        shared = {name: its for name, its in value.items() if isinstance(its, str | int)}
        for item in value.values():
            yield from ((key, shared | trial) for key, trial in _with_gaze(item, run))
    elif isinstance(value, dict):
        gaze = value[_GAZE]
        if isinstance(gaze, str) and gaze.startswith("["):
            gaze = json.loads(gaze)
        if gaze == [] or (gaze and not isinstance(gaze, str)):
            yield run, value | {_GAZE: gaze}
