"""`yarbus samples`: prints the samples of a gaze file or a live source as CSV."""

import itertools
import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ...drivers.files.gaze_file import ArrayStream
from ...drivers.source import Source
from ...models.gaze.calibration import Calibration
from ...models.words.builtin import builtin_model
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.screen import Screen
from ..analysis.gaze import GazeFileOptions, own_units
from ..analysis.tables import SAMPLE_COLUMNS, print_numbers, print_table, sample_row
from ..formats.profile import Profile
from ..formats.settings import Settings
from ..gui.display import require_display
from ..tracking.footage import footage_gaze
from ..tracking.sources import SOURCE, SourceChoice
from ..typing.demo import DEMO_TEXT, plain_setup, simulated_gaze
from ..typing.session import Session
from ._options import (
    PATH,
    calibration_option,
    choose_source,
    screen_option,
    source_options,
    table_options,
    trial_option,
)

_VIDEOS = (".mp4", ".avi", ".mov", ".mkv", ".webm")
_log = logging.getLogger(__name__)


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option("--count", type=click.IntRange(0), help="Stop after this many.")
@click.option(
    "--targets",
    type=PATH,
    metavar="FILE",
    help="For a video of a face, or a folder of its frames: a table of frame,x,y to calibrate on. "
    "Frames count from 0, and x and y are fractions of the screen. It needs --screen.",
)
@source_options
@table_options
@trial_option
@screen_option
@calibration_option
def command(
    file: Path | None,
    count: int | None,
    targets: Path | None,
    source: SourceChoice,
    screen: Screen | None,
    calibration: Calibration | None,
    **table: Any,
) -> None:
    """Print the samples of a file, a video of a face, or a live source as CSV."""
    if file and source.name:
        raise YarbusError("Give either a file or --source, not both.")
    if targets:
        samples = _from_footage(file, targets, screen, float(source.options.get("rate", 0)))
    elif file:
        if file.suffix.lower() in _VIDEOS or any(file.glob("*.jpg")) or any(file.glob("*.png")):
            raise YarbusError(f"Gaze from the frames in {file} needs --targets and --screen.")
        rate_hz, channels = source.options.get("rate"), source.options.get("channels")
        missing = GazeFileOptions(
            screen, float(rate_hz or 0) or None, str(channels or ""), calibration, **table
        )
        found = own_units(file, missing)
        if isinstance(found, ArrayStream) and count is None:
            print_table(sys.stdout, SAMPLE_COLUMNS, [])
            for array in found.arrays():
                print_numbers(sys.stdout, array)
            return
        samples = iter(found)
    else:
        profile = Profile()
        if not (source.name or profile.load(SOURCE)):
            raise YarbusError("Give a file, or a source such as --source iscan --port COM3.")
        samples = _live(choose_source(source, profile), profile)
        samples = map(calibration.apply, samples) if calibration else samples
    first = list(itertools.islice(samples, 1))  # so that an error comes before any output
    rows = map(sample_row, itertools.islice(itertools.chain(first, samples), count))
    print_table(sys.stdout, SAMPLE_COLUMNS, rows)


def _from_footage(
    frames: Path | None, targets: Path, screen: Screen | None, rate_hz: float
) -> Iterator[Sample]:
    if frames is None or screen is None:
        raise YarbusError("--targets needs a video or a folder of frames, and --screen WxH.")
    if rate_hz and not 0.01 <= rate_hz <= 10_000:
        raise YarbusError(f"--rate is 0.01 to 10,000 frames a second, not {rate_hz:g}.")
    return footage_gaze(frames, targets, screen, rate_hz or None)


def _live(choice: SourceChoice, profile: Profile) -> Iterator[Sample]:
    if choice.is_simulated:
        return _simulated()
    if choice.is_pointer:
        require_display("The mouse needs one.")
        from ..gui.screens import pointer_now

        return _read(choice.open(pointer_now), choice, profile)
    return _read(choice.open(store=profile), choice, profile)


def _read(source: Source, choice: SourceChoice, profile: Profile) -> Iterator[Sample]:
    """Trouble before the first sample is an error. After it, the source reconnects."""
    started, told = False, ""
    try:
        while True:
            samples = source.read()
            if samples and not started:
                started = True
                profile.save(SOURCE, choice.to_remember())
            yield from samples
            sys.stdout.flush()
            trouble = source.status.message if source.status.state == "trouble" else ""
            if trouble and not started:
                raise YarbusError(trouble)
            if trouble and trouble != told:
                _log.warning("%s", trouble)
            told = trouble
    except KeyboardInterrupt:
        return
    finally:
        source.close()


def _simulated() -> Iterator[Sample]:
    setup = plain_setup(builtin_model("default"), Settings(auto_capitals=False))
    session = Session(setup)
    for sample in simulated_gaze(" ".join([DEMO_TEXT] * 20), setup, session.view):
        session.handle(sample)
        yield sample
