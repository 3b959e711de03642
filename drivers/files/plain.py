"""A plain table: `t_ms`, `x`, `y` and optionally `valid`."""

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from .gaze_file import GazeFile, Request, make_sample
from .table import Table, find_heading


def read_plain(request: Request) -> GazeFile | None:
    path = request.path
    heading = find_heading(request.text, path, {"x", "y"}.issubset)
    if heading is None:
        return None
    table = Table(request.text, path, heading, ("t_ms", "x", "y", "valid"))
    if "t_ms" not in table.columns:
        if {"duration_ms", "start_ms"} & set(heading.names):
            raise YarbusError(f"{path} holds fixations, not gaze samples.")
        if request.rate_hz is None:
            raise YarbusError(f"{path} has no column t_ms. Add one, or give the rate with --rate.")
    return GazeFile("table", plain_samples(table, request.rate_hz))


def plain_samples(table: Table, rate_hz: float | None = None) -> list[Sample]:
    if rate_hz and "t_ms" not in table.columns:
        xs, ys = table.numbers("x", "y")
        times = [row * 1000 / rate_hz for row in range(len(xs))]
    else:
        times, xs, ys = table.numbers("t_ms", "x", "y")
        table.check_times("t_ms", times)
    valid = table.flags("valid") if "valid" in table.columns else [True] * len(xs)
    return list(map(make_sample, times, xs, ys, valid))
