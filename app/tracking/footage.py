"""Gaze from a video or a folder of pictures, calibrated on some of its own frames."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from ...drivers.camera.networks import require_extra
from ...drivers.camera.source import Measurement
from ...drivers.files.targets import read_targets
from ...models.gaze.regression import GazeMap, fit_gaze_map, fixes_a_map
from ...models.hmm.topology import Array
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.screen import Screen

Targets = Mapping[int, tuple[float, float]]
_log = logging.getLogger(__name__)


def footage_gaze(
    path: Path, targets_path: Path, screen: Screen, rate_hz: float | None = None
) -> Iterator[Sample]:
    """A sample in pixels for each frame. Only frames up to the last target are held in memory."""
    targets = read_targets(targets_path)
    if not fixes_a_map(list(set(targets.values()))):
        raise YarbusError(f"{targets_path} needs four targets that are not in a line.")
    measurements, early, last = _measure(path, rate_hz), list[Measurement](), max(targets)
    for measurement in measurements:
        early.append(measurement)
        if len(early) > last:
            break
    else:
        raise YarbusError(
            f"{targets_path} names frame {last}, but {path} has {len(early)}, counted from 0."
        )
    gaze_map = calibrate(early, targets)
    for part in (early, measurements):
        for sample, features in part:
            x, y = (math.nan, math.nan) if features is None else gaze_map.apply(features).tolist()
            yield Sample(sample.t_ms, x * screen.width_px, y * screen.height_px, sample.valid)


def calibrate(measurements: Iterable[Measurement], targets: Targets) -> GazeMap:
    seen: dict[tuple[float, float], list[Array]] = defaultdict(list)
    for frame, (_, features) in enumerate(measurements):
        if frame in targets and features is not None:
            seen[targets[frame]].append(features)
    gaze_map = fit_gaze_map([np.array(frames) for frames in seen.values()], list(seen))
    count = len(set(targets.values()))
    summary = f"One face with open eyes was seen at {len(seen)} of {count} targets"
    if gaze_map is None:
        raise YarbusError(f"{summary}. A calibration needs four that are not in a line.")
    if len(seen) < count:
        _log.warning("%s.", summary)
    return gaze_map


def _measure(path: Path, rate_hz: float | None) -> Iterator[Measurement]:
    require_extra()
    from ...drivers.camera.footage import Footage
    from ...drivers.camera.landmarks import Landmarker
    from ...drivers.camera.measuring import inspect

    footage = Footage(path)
    landmarker = Landmarker()
    for number, frame in enumerate(footage):
        t_ms = 1000 * number / (rate_hz or footage.rate_hz)
        if frame is None:
            yield Measurement.lost(t_ms)
        else:
            yield inspect(t_ms, frame, landmarker.find(frame)).measurement
