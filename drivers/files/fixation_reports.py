"""Fixation reports of EyeLink Data Viewer, Tobii Pro Lab and Studio, and Gazepoint Analysis."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation
from ...stimuli.screen import MAX_PX, Screen
from ...stimuli.study import Viewing
from .table import Table, column_name, find_heading
from .text import read_text

MAX_REPORT_MB = 500
ROLES = ("participant", "trial", "stimulus", "task")
_MS_PER = {"s": 1000.0, "ms": 1.0, "μs": 0.001, "µs": 0.001, "us": 0.001}


class ReportFormat(NamedTuple):
    """The column headings of one program's fixation report. Each field lists its best first."""

    x: str
    duration: str
    start: str
    participant: str
    stimulus: str
    trial: str = ""
    number: str = ""
    """Rows that share it are samples of one fixation."""
    keep: tuple[str, str] = ("", "")
    """A column, and what it says in the rows of fixations."""
    ms_per_unit: float = 1.0
    in_fractions: bool = False


_REPORTS = (
    ReportFormat(
        "current_fix_x",
        "current_fix_duration",
        "current_fix_start",
        "recording_session_label",
        "stimulus image picture image_name imagefile",
        trial="trial_index trial_label",
    ),
    ReportFormat(
        "fixation_point_x mappedfixationpointx fixationpointx",
        "gaze_event_duration eye_movement_event_duration gazeeventduration fixationduration",
        "recording_timestamp recordingtimestamp timestamp",
        "participant_name participantname",
        "presented_stimulus_name presented_media_name medianame stimuliname",
        trial="recording_name recordingname",
        number="eye_movement_type_index fixationindex",
        keep=("eye_movement_type gazeeventtype", "fixation"),
    ),
    ReportFormat(
        "fpogx", "fpogd", "fpogs", "", "media_name", "", "fpogid", ("fpogv", "1"), 1000, True
    ),
)
_ENDINGS = re.compile(r"(_fixations|_all_gaze)?(\.(csv|tsv|txt|xls))*(\.gz)?$", re.IGNORECASE)
_CORNERS = "presented_media_position_x"


def read_fixation_report(
    path: Path, screen: Screen | None = None, named: Mapping[str, str] | None = None
) -> list[Viewing]:
    """`named` gives the headings of any of `ROLES`. The participant defaults to the file's name."""
    named = {role: column_name(name) for role, name in (named or {}).items()}
    table, report = _open(path, named)
    if report.in_fractions and screen is None:
        raise YarbusError(f"{path} has fractions of a screen. Give its size: --screen 1920x1080.")

    def column(names: str, otherwise: str = "") -> Sequence[str]:
        name = _first(names, table.columns)
        return table.columns[name] if name else [otherwise] * len(table.line_numbers)

    stem = _ENDINGS.sub("", path.name)
    ids = list(
        zip(
            *(
                column(named.get(role, getattr(report, role, "")), otherwise)
                for role, otherwise in zip(ROLES, (stem, "", "picture", ""), strict=True)
            ),
            strict=True,
        )
    )
    index, kinds = column(report.number), column(*report.keep)
    found = list(_fixations(table, report, screen))
    kept = {
        row
        for row, candidate in enumerate(found)
        if kinds[row].lower() == report.keep[1] and candidate.usable and candidate.duration_ms > 0
    }
    # The row of a key or a click may tell of neither the eye nor the picture, and ends no trial.
    rows = [row for row, key in enumerate(ids) if row in kept or kinds[row] or key[2]]
    trials = []
    # A trial is a run of rows, so a picture that is shown again makes another.
    for (person, _, stimulus, task), run in itertools.groupby(rows, ids.__getitem__):
        fixations = []
        for _, samples in itertools.groupby(
            filter(kept.__contains__, run), lambda row: index[row] or row
        ):
            same = [found[row] for row in samples]
            start_ms, last = same[0].start_ms, same[-1]  # Gazepoint's grows as it lasts
            fixations.append(Fixation(start_ms, start_ms + last.duration_ms, last.x, last.y))
        if fixations:
            trials.append(Viewing(person or stem, "", stimulus or "picture", fixations, task))
    if not trials:
        raise YarbusError(f"{path} has no fixations.")
    return trials


def _open(path: Path, named: Mapping[str, str]) -> tuple[Table, ReportFormat]:
    text = read_text(path, MAX_REPORT_MB, "replace")

    def report_of(names: Sequence[str]) -> ReportFormat | None:
        fitting = (r for r in _REPORTS if _first(r.x, names) and _first(r.duration, names))
        return next(fitting, None)

    heading = find_heading(text, path, lambda names: bool(report_of(names)))
    if heading is None or (report := report_of(heading.names)) is None:
        raise YarbusError(
            f"{path} is not a fixation report of Data Viewer, Tobii or Gazepoint: it lacks the "
            "columns for a fixation's place and duration."
        )
    if lacking := set(named.values()) - set(heading.names):
        raise YarbusError(f"{path} has no column {min(lacking)}.")
    # Tobii has one heading for several units. The picture's own pixels serve best.
    names = list(heading.names)
    for name in {name for name in names if names.count(name) > 1}:
        places = [at for at, heading_name in enumerate(names) if heading_name == name]
        units = [heading.units[at].replace(" ", "") for at in places]
        best = min(units, key=lambda unit: (not unit.endswith("px"), not unit.startswith("mcs")))
        for at in places:
            names[at] = name if at == places[units.index(best)] else f"{name} {at}"
    listed = " ".join([*report[:7], report.keep[0], *named.values(), _CORNERS]).split()
    wanted = {*listed, *(name[:-1] + "y" for name in listed if name.endswith("x"))}
    return Table(text, path, heading._replace(names=names), wanted), report


def _first(names: str, present: Sequence[str] | Mapping[str, object]) -> str:
    return next((name for name in names.split() if name in present), "")


def _fixations(table: Table, report: ReportFormat, screen: Screen | None) -> Iterator[Fixation]:
    x_name, duration, start = (_first(names, table.columns) for names in report[:3])
    if (y_name := x_name[:-1] + "y") not in table.columns:
        raise YarbusError(f"{table.path} has no column {y_name}.")
    if (unit := table.units[x_name]).endswith(("norm", "mm")):
        raise YarbusError(f"{table.path} has fixations in {unit}. Export them in pixels.")
    xs, ys, durations, *starts = table.numbers(x_name, y_name, duration, *filter(None, [start]))
    if {_CORNERS, _CORNERS[:-1] + "y"} <= table.columns.keys() and not unit.startswith("mcs"):
        xs, ys = (
            [at - (edge if abs(edge) < MAX_PX else 0) for at, edge in zip(ats, edges, strict=True)]
            for ats, edges in zip(
                (xs, ys), table.numbers(_CORNERS, _CORNERS[:-1] + "y"), strict=True
            )
        )
    ms_per_start, ms_per = (
        _MS_PER.get(table.units.get(name, ""), report.ms_per_unit) for name in (start, duration)
    )
    across, down = (screen.width_px, screen.height_px) if screen and report.in_fractions else (1, 1)
    clock_ms = 0.0
    for row, (x, y, length) in enumerate(zip(xs, ys, durations, strict=True)):
        start_ms = starts[0][row] * ms_per_start if starts else clock_ms
        clock_ms += 0 if math.isnan(length) else length * ms_per
        yield Fixation(start_ms, start_ms + length * ms_per, x * across, y * down)
