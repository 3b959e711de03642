"""The samples of a table with `t_ms`, `x`, `y` and optionally `valid`."""

from ...stimuli.gaze import Sample
from .gaze_file import make_sample
from .table import Table


def plain_samples(table: Table) -> list[Sample]:
    times, xs, ys = table.numbers("t_ms", "x", "y")
    table.check_times("t_ms", times)
    valid = table.flags("valid") if "valid" in table.columns else [True] * len(xs)
    return list(map(make_sample, times, xs, ys, valid))
