"""`yarbus fixations`: prints the fixations of a gaze file as CSV."""

import logging
import sys
from pathlib import Path

import click

from ...models.gaze.fixations import ADAPTIVE, FixationDetector, IvtSettings
from ...stimuli.errors import YarbusError
from ..analysis.gaze import GazeFileOptions, in_pixels
from ..analysis.tables import FIXATION_COLUMNS, print_table
from ._options import PATH, file_options, ivt_option, px_per_deg_option, trial_option

_log = logging.getLogger(__name__)


@click.command()
@click.argument("file", type=PATH)
@px_per_deg_option
@ivt_option
@trial_option
@file_options
def command(
    file: Path,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
    missing: GazeFileOptions,
) -> None:
    """Print the fixations in a gaze file as CSV."""
    gaze = in_pixels(file, missing)
    px_per_deg = px_per_deg or gaze.px_per_deg
    if px_per_deg is None:
        raise YarbusError(f"{file} does not say how big a degree is. Give --px-per-deg.")
    if gaze.is_raw:
        _log.warning("%s is uncalibrated: --px-per-deg is taken as its units in a degree.", file)
    detector = FixationDetector(px_per_deg, ivt or ADAPTIVE)
    print_table(sys.stdout, FIXATION_COLUMNS, detector.read(gaze.samples))
    if detector.dropped:
        _log.warning("%d samples were left out, since their time ran backwards.", detector.dropped)
