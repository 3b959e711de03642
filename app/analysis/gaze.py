"""The samples of any gaze file: a recording, a tracker's export or a plain table."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ...drivers.files.gaze import read_gaze_file
from ...models.gaze.calibration import Calibration
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.screen import Screen
from ..formats.recording import Recording, is_recording


class Missing(NamedTuple):
    """What the user says that a file leaves out."""

    screen: Screen | None = None
    rate_hz: float | None = None
    channels: str | None = None
    calibration: Calibration | None = None


class Gaze(NamedTuple):
    samples: Iterable[Sample]
    screen: Screen | None
    px_per_deg: float | None = None
    is_raw: bool = False


def own_units(path: Path, missing: Missing) -> Iterable[Sample]:
    """As stored, unless a calibration is given, or a screen for fractions of one."""
    if is_recording(path):
        return _mapped(Recording(path).raw_samples(), missing.calibration)
    file = read_gaze_file(path, missing.rate_hz, missing.channels)
    direct = missing.screen and Calibration.for_units(file.units, "", missing.screen)
    return _mapped(file.samples, missing.calibration or direct)


def in_pixels(path: Path, missing: Missing) -> Gaze:
    """On the screen. Uncalibrated units are left as they are, and marked `is_raw`."""
    calibration = missing.calibration
    if is_recording(path):
        recording = Recording(path)
        samples = recording.screen_samples()
        if calibration:
            samples = _mapped(recording.raw_samples(), calibration)
        return Gaze(samples, recording.header.screen, recording.header.screen.px_per_deg)
    file = read_gaze_file(path, missing.rate_hz, missing.channels)
    screen = missing.screen or (file.screen_px and Screen(*file.screen_px))
    if calibration:
        screen = calibration.screen
        return Gaze(_mapped(file.samples, calibration), screen, screen.px_per_deg)
    if file.units == "fraction":
        if screen is None:
            raise YarbusError(
                f"{path} has fractions of a screen. Give its size: --screen 1920x1080."
            )
        calibration = Calibration.for_units(file.units, "", screen)
    return Gaze(_mapped(file.samples, calibration), screen, None, file.units == "raw")


def _mapped(samples: Iterable[Sample], calibration: Calibration | None) -> Iterable[Sample]:
    return map(calibration.apply, samples) if calibration else samples
