"""`yarbus fixations`"""

import logging
import sys
from pathlib import Path

import click

from ...models.calibration import Calibration
from ...models.fixations import ADAPTIVE, IvtSettings, detect_fixations
from ...stimuli.errors import YarbusError
from ...stimuli.screen import Screen
from ..analysis.gaze import Missing, in_pixels
from ..analysis.tables import FIXATION_COLUMNS, print_table
from .options import PATH, file_options, ivt_option, px_per_deg_option


@click.command()
@click.argument("file", type=PATH)
@px_per_deg_option
@ivt_option
@file_options
def command(
    file: Path,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
    screen: Screen | None,
    rate: float | None,
    channels: str | None,
    calibration: Calibration | None,
) -> None:
    """Print the fixations in a gaze file as CSV."""
    gaze = in_pixels(file, Missing(screen, rate, channels, calibration))
    px_per_deg = px_per_deg or gaze.px_per_deg
    if px_per_deg is None:
        raise YarbusError(f"{file} does not say how big a degree is. Give --px-per-deg.")
    if gaze.is_raw:
        warning = "%s is uncalibrated, so --px-per-deg is taken as its own units in a degree."
        logging.getLogger(__name__).warning(warning, file)
    fixations = detect_fixations(gaze.samples, px_per_deg, ivt or ADAPTIVE)
    print_table(sys.stdout, FIXATION_COLUMNS, fixations)
