"""ISCAN's text export. Its runs follow one another, each a second after the last."""

import itertools
import re
from collections.abc import Iterator

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ..files.gaze_file import GazeFile, Request
from ..files.numbers import parse_number
from ..files.table import split
from ..files.text import lines, read_text
from .channels import BlinkEdges, Channels

_LABEL = re.compile(r'^[ \t,;"]*Run +(\d{1,6}):[ "]*([\t,;|])', re.MULTILINE | re.IGNORECASE)
_PAIRS = (("por h", "por v"), ("p-cr h", "p-cr v"), ("pupil h", "pupil v"), ("eye az", "eye el"))
_BETWEEN_RUNS_MS = 1000.0


def read_iscan(request: Request) -> GazeFile | None:
    label = _LABEL.search(request.head)
    if label is None:
        return None
    samples: list[Sample] = []
    rates: dict[str, float] = {}
    rate_column = None
    run: list[tuple[int, list[str]]] = []
    for number, cells in itertools.chain(_rows(request, label[2]), [(0, ["run 0:"])]):
        if re.fullmatch(r"run +\d+:", cells[0]):
            start_ms = samples[-1].t_ms + _BETWEEN_RUNS_MS if samples else 0.0
            samples += _run(request, run, rates, start_ms) if run else []
            run = [(number, cells)]
        elif run and _is_sample(cells, len(run[0][1])):
            run.append((number, cells))
        elif "samps/sec" in cells:
            rate_column = cells.index("samps/sec")
        elif rate_column and cells[0].isdecimal() and len(cells) > rate_column:
            rates[cells[0]] = _number(request, number, cells[rate_column])
        else:
            rate_column = None
    return GazeFile("ISCAN export", samples, "raw")


def _rows(request: Request, separator: str) -> Iterator[tuple[int, list[str]]]:
    text = read_text(request.path, errors="replace")
    for number, line in enumerate(lines(text, request.path), start=1):
        cells = next(split(iter([line.strip(f" {separator}")]), separator), [])
        if cells:
            yield number, [cell.strip().lower() for cell in cells]


def _run(
    request: Request, run: list[tuple[int, list[str]]], rates: dict[str, float], start_ms: float
) -> list[Sample]:
    (_, (label, *names)), *rows = run
    rate_hz = request.rate_hz or rates.get(label[3:-1].strip())
    if not rows:
        return []
    if not (rate_hz and 1 <= rate_hz <= 10_000):
        raise YarbusError(f"{request.path} does not state its sample rate. Give it with --rate.")
    channels = Channels(request.channels or _order(request, names))
    if len(channels.names) > len(names):
        raise YarbusError(f"{request.path} has {len(names)} channels: {', '.join(names)}.")
    samples, first = [], _count(request, *rows[0])
    for number, cells in rows:
        if len(cells) != len(names) + 1:
            if number == rows[-1][0] and len(cells) <= len(names):
                break  # cut short
            raise YarbusError(f"Line {number} of {request.path} lacks a value for each channel.")
        count = _count(request, number, cells)
        frame = [_number(request, number, cell) for cell in cells[1:]]
        samples.append(channels.sample(start_ms + (count - first) * 1000 / rate_hz, tuple(frame)))
    edges = BlinkEdges(channels)
    return edges.feed(samples) + edges.flush()


def _is_sample(cells: list[str], width: int) -> bool:
    return cells[0][:1].isdigit() or (len(cells) == width and not cells[0].startswith("sample"))


def _count(request: Request, line: int, cells: list[str]) -> int:
    digits = re.sub(r"[,.'\s](?=\d{3}(?!\d))|[.,]0{1,2}$", "", cells[0])
    if not (digits.isdecimal() and len(digits) < 13):
        raise YarbusError(f"Line {line} of {request.path}: {cells[0][:40]!r} is no sample number.")
    return int(digits)


def _number(request: Request, line: int, cell: str) -> float:
    try:
        return parse_number(cell, {"," if "," in cell and "." not in cell else "."})
    except ValueError as fault:
        raise YarbusError(f"Line {line} of {request.path}: {cell[:40]!r} {fault}.") from None


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _order(request: Request, names: list[str]) -> str:
    """The pair of channels that says most about gaze, and the pupil's diameter."""

    def find(prefix: str) -> int | None:
        return next(
            (at for at, name in enumerate(names) if _plain(name).startswith(_plain(prefix))), None
        )

    for horizontal, vertical in _PAIRS:
        roles = {find("pupil d"): "pupil", find(horizontal): "x", find(vertical): "y"}
        order = [roles.get(at, "_") for at in range(len(names))]
        if "x" in order and "y" in order:
            return ",".join(order).rstrip(",_")
    raise YarbusError(f"Name the x and y of {request.path} with --channels: {', '.join(names)}.")
