"""Tables that trackers export: Tobii Pro Lab, Tobii Studio and Gazepoint."""

import itertools
import math
import statistics

from ...stimuli.errors import YarbusError
from .gaze_file import GazeFile, Request, make_sample
from .table import Table, find_heading

_MS_PER = {"ms": 1.0, "μs": 0.001, "µs": 0.001, "us": 0.001, "s": 1000.0}
_SLOWEST_STEP_MS = 200


def _table(request: Request, required: set[str], *optional: str) -> Table | None:
    heading = find_heading(request.text, request.path, required.issubset)
    return heading and Table(request.text, request.path, heading, {*required, *optional})


def read_pro_lab(request: Request) -> GazeFile | None:
    size = ("recording_resolution_width", "recording_resolution_height")
    clocks = ("recording_timestamp", "eyetracker_timestamp", "computer_timestamp")
    gaze = ("gaze_point_x", "gaze_point_y")
    heading = find_heading(request.text, request.path, set(gaze).issubset)
    if heading is None:
        return None
    # The same names also come relative to the media, or in millimetres.
    names = [
        "" if name in gaze and ("mcs" in unit or "mm" in unit or "norm" in unit) else name
        for name, unit in zip(heading.names, heading.units, strict=True)
    ]
    clock = next((name for name in clocks if name in names), None)
    if clock is None or not set(gaze) <= set(names):
        raise YarbusError(f"{request.path} needs Recording timestamp and Gaze point in DACS px.")
    wanted = {clock, *gaze, *size, "sensor", "event", "recording_name"}
    table = Table(request.text, request.path, heading._replace(names=names), wanted)
    if len(recordings := set(table.columns.get("recording_name", ()))) > 1:
        raise YarbusError(f"{request.path} holds {len(recordings)} recordings. Export one a file.")
    blank = [""] * len(table.line_numbers)
    kinds = zip(table.columns.get("sensor", blank), table.columns.get("event", blank), strict=True)
    is_gaze = [not event and sensor.lower() in ("", "eye tracker") for sensor, event in kinds]
    rows = list(itertools.compress(zip(*table.numbers(clock, *gaze), strict=True), is_gaze))
    steps = [b[0] - a[0] for a, b in itertools.pairwise(rows[:100])] or [0]
    guess = 0.001 if statistics.median(steps) > _SLOWEST_STEP_MS else 1.0
    to_ms = _MS_PER.get(table.units[clock], guess)
    screen_px = None
    if rows and set(size) <= table.columns.keys():
        width, height = (column[0] for column in table.numbers(*size))
        screen_px = (int(width), int(height)) if 0 < width + height < math.inf else None
    samples = [make_sample(t * to_ms, x, y) for t, x, y in rows]
    return GazeFile("Tobii Pro Lab", samples, "px", screen_px)


def read_studio(request: Request) -> GazeFile | None:
    """Both the older "All Data" export and the newer one, whose names differ."""
    validity = ("validityleft", "validityright")
    for clock in ("timestamp", "recordingtimestamp"):
        names = (clock, "gazepointx", "gazepointy")
        heading = find_heading(request.text, request.path, set(names).issubset)
        if heading:
            break
    else:
        return None
    kept = [
        "" if "mcs" in unit or "mm" in unit else name
        for name, unit in zip(heading.names, heading.units, strict=True)
    ]
    if not {*names, *validity} <= set(kept):
        raise YarbusError(f"{request.path} needs GazePoint in ADCSpx, and both Validity columns.")
    table = Table(request.text, request.path, heading._replace(names=kept), {*names, *validity})
    samples = [
        make_sample(t_ms, x, y, left < 4 or right < 4)
        for t_ms, x, y, left, right in zip(*table.numbers(*names, *validity), strict=True)
        if not (math.isnan(left) and math.isnan(right))  # an event, not a sample
    ]
    return GazeFile("Tobii Studio", samples)


def read_gazepoint(request: Request) -> GazeFile | None:
    table = _table(request, {"time", "bpogx", "bpogy", "bpogv"})
    if table is None:
        return None
    times_s, xs, ys = table.numbers("time", "bpogx", "bpogy")
    table.check_times("time", times_s)
    times_ms = [round(t * 1000, 6) for t in times_s]
    samples = list(map(make_sample, times_ms, xs, ys, table.flags("bpogv")))
    return GazeFile("Gazepoint", samples, "fraction")
