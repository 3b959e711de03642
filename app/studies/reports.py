"""Makes a study's trials from trackers' tables: of fixations, or else of samples."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...drivers.files.containers import table_pieces
from ...drivers.files.fixation_reports import read_fixation_report
from ...drivers.files.gaze import read_own_format
from ...drivers.files.gaze_file import Ids, Request
from ...drivers.files.headings import refuse_other_kinds
from ...drivers.files.report_table import NotAReport
from ...drivers.files.sample_table import has_samples, read_table
from ...drivers.files.signs import usual_step
from ...drivers.files.trial_folder import identity
from ...models.gaze.fixations import ADAPTIVE, detect_fixations
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation
from ...stimuli.study import USUAL_PX_PER_DEG, Viewing

NO_STIMULUS = "picture"
_ENDINGS = re.compile(
    r"(_fixations|_all_gaze)?(\.(csv|tsv|txt|xls[xmb]?|ods|parquet|json))*(\.gz)?$", re.IGNORECASE
)
_PROGRAMS_NAME = re.compile(r"fixations(_on_surface.*)?|gaze(_positions.*)?")
"""Pupil's files have these names whoever was recorded, so their folders tell people apart."""
_SLOWEST_SAMPLES_MS = 140.0
_log = logging.getLogger(__name__)

Trials = list[tuple[Ids, list[Fixation]]]


class Imported(NamedTuple):
    """A trial, with its file and what that called it."""

    viewing: Viewing
    path: Path
    ids: Ids


def import_trials(
    paths: Sequence[Path], px_per_deg: float | None, **said: Any
) -> Iterator[Imported]:
    """Each person's are numbered in the order met. `said` is any of the fields of a `Request`."""
    numbers, spellings = Counter[str](), dict[str, str]()
    root = Path(os.path.commonpath([path.absolute().parent for path in paths]))
    earlier: dict[tuple[object, ...], Path] = {}
    for path in paths:
        trials = _read(Request(path, **said), px_per_deg)
        name = _ENDINGS.sub("", path.name)
        if _PROGRAMS_NAME.fullmatch(name) and path.absolute().parent != root:
            name = path.absolute().parent.relative_to(root).as_posix()
        by_recording = len({ids.recording for ids, _ in trials}) > 1
        if not all(ids.participant for ids, _ in trials):
            taken = "each recording is taken as one" if by_recording else f"it is taken as {name}"
            told = "Nothing in %s names the participant, so %s. --participant names a column."
            _log.warning(told, path, taken)
        keys: list[tuple[object, ...]] = []
        for ids, fixations in trials:
            person = ids.participant or (by_recording and ids.recording) or name
            person = spellings.setdefault(identity(person), person)
            numbers[person] += 1
            number, stimulus = str(numbers[person]), ids.stimulus or NO_STIMULUS
            yield Imported(Viewing(person, number, stimulus, fixations, ids.task), path, ids)
            if fixations:
                keys.append((person, stimulus, *fixations))
        # Such as Gazepoint's _all_gaze.csv and _fixations.csv, or a table and its workbook.
        for other, count in Counter(earlier[key] for key in keys if key in earlier).items():
            told = "%d of the trials in %s are also in %s, and count twice. Give only one file."
            _log.warning(told, count, path, other)
        earlier |= dict.fromkeys(keys, path)


def _read(request: Request, px_per_deg: float | None) -> Trials:
    request = request._replace(head=next(table_pieces(request.path, request.sheet), ""))
    if "t" in (request.columns or {}):
        return _detected(request, px_per_deg)
    try:
        return read_fixation_report(request)
    except NotAReport as lack:
        if not has_samples(request):
            if file := read_own_format(request):
                raise YarbusError(
                    f"{request.path} ({file.format}) is not a table with headings. Export a "
                    "fixation report from its program. Or, to take all of its samples as one "
                    "trial, give study the table that yarbus samples makes of it."
                ) from None
            if not request.columns and "fixation" not in request.head[:2000].lower():
                refuse_other_kinds(request)
            raise
        return _detected(request, px_per_deg, lack)


def _detected(request: Request, px_per_deg: float | None, lack: NotAReport | None = None) -> Trials:
    try:
        file = read_table(request)
        trials = file.trials() if file.trials else []
    except YarbusError as error:
        raise YarbusError(f"{lack} Or, if it holds samples: {error}" if lack else error) from None
    steps_ms = [usual_step(np.array([its.t_ms for its in samples])) for _, samples in trials]
    if lack and (not trials or np.median(steps_ms) > _SLOWEST_SAMPLES_MS):
        raise lack
    screen, scale = request.screen or file.screen, px_per_deg or USUAL_PX_PER_DEG
    if file.units == "fraction":
        if screen is None:
            fault = "has fractions of a screen. Give its size: --screen 1920x1080"
            raise YarbusError(f"{request.path} {fault}.")
        across, down = screen.width_px, screen.height_px
        trials = [
            (ids, [its._replace(x=its.x * across, y=its.y * down) for its in samples])
            for ids, samples in trials
        ]
    if any(ids.stimulus or ids.trial for ids, _ in trials):
        if unnamed := sum(len(its) for ids, its in trials if not (ids.stimulus or ids.trial)):
            _log.warning("%d samples of %s are left out, as in no trial.", unnamed, request.path)
        trials = [(ids, samples) for ids, samples in trials if ids.stimulus or ids.trial]
    told = "%s holds samples, read with %s. Their fixations are detected at %g px a degree."
    used = "; ".join((file.taken or "t_ms, x and y", *file.named_by))
    _log.warning(told, request.path, used, scale)
    found = [(ids, list(detect_fixations(samples, scale, ADAPTIVE))) for ids, samples in trials]
    if not any(fixations for _, fixations in found):
        raise YarbusError(f"No fixation is found in {request.path} at {scale:g} --px-per-deg.")
    if empty := sum(not fixations for _, fixations in found):
        _log.warning("%d of the trials in %s have no fixations.", empty, request.path)
    return found
