"""The samples of any gaze file: a recording, a tracker's export or a plain table."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ...drivers.files.gaze import read_gaze_file
from ...drivers.files.gaze_file import GazeFile
from ...models.gaze.calibration import Calibration
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.screen import Screen
from ..formats.recording import Recording, is_recording

_log = logging.getLogger(__name__)


class GazeFileOptions(NamedTuple):
    """What the user supplies that a gaze file leaves out, such as its screen or sampling rate."""

    screen: Screen | None = None
    rate_hz: float | None = None
    channels: str | None = None
    calibration: Calibration | None = None
    columns: Mapping[str, str] | None = None
    time_unit: str | None = None
    coordinates: str | None = None
    sheet: str | None = None
    trial: str | None = None


class Gaze(NamedTuple):
    """A file's samples, with its screen and scale where those are known."""

    samples: Iterable[Sample]
    screen: Screen | None
    px_per_deg: float | None = None
    is_raw: bool = False


def own_units(path: Path, missing: GazeFileOptions) -> Iterable[Sample]:
    """As stored, unless a calibration is given, or a screen for fractions of one."""
    if is_recording(path):
        return _mapped(Recording(path).raw_samples(), missing.calibration)
    file = _read(path, missing)
    direct = None
    if missing.screen and file.units == "fraction":
        direct = Calibration.for_units(file.units, "", missing.screen)
    return _mapped(file.samples, missing.calibration or direct)


def in_pixels(path: Path, missing: GazeFileOptions) -> Gaze:
    """On the screen. Uncalibrated units are left as they are, and marked `is_raw`."""
    calibration = missing.calibration
    if is_recording(path):
        recording = Recording(path)
        samples = recording.screen_samples()
        if calibration:
            samples = _mapped(recording.raw_samples(), calibration)
        return Gaze(samples, recording.header.screen, recording.header.screen.px_per_deg)
    file = _read(path, missing)
    screen = missing.screen or file.screen
    if calibration:
        screen = calibration.screen
        return Gaze(_mapped(file.samples, calibration), screen, screen.px_per_deg)
    if file.units == "fraction":
        if screen is None:
            raise YarbusError(
                f"{path} has fractions of a screen. Give its size: --screen 1920x1080."
            )
        calibration = Calibration.for_units(file.units, "", screen)
    return Gaze(_mapped(file.samples, calibration), screen, file.px_per_deg(), file.units == "raw")


def _read(path: Path, missing: GazeFileOptions) -> GazeFile:
    said = {name: value for name, value in missing._asdict().items() if name != "calibration"}
    file = read_gaze_file(path, **said)
    if file.taken:
        _log.warning("%s (%s) is read with %s.", path.name, file.format, file.taken)
    return file


def _mapped(samples: Iterable[Sample], calibration: Calibration | None) -> Iterable[Sample]:
    return map(calibration.apply, samples) if calibration else samples
