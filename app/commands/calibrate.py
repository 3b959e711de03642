"""`yarbus calibrate`: opens the calibration wizard."""

import click

from ..formats.profile import Profile
from ..gui.display import require_display
from ..tracking.calibrating import POINT_COUNTS
from ..tracking.sources import SourceChoice
from ._options import choose_source, profile_option, source_options


@click.command()
@source_options
@profile_option
@click.option("--points", type=click.Choice(POINT_COUNTS), default=9, show_default=True)
def command(source: SourceChoice, profile_name: str | None, points: int) -> None:
    """Set up a screen and a tracker, and calibrate them, step by step."""
    profile = Profile(profile_name)
    choice = choose_source(source, profile)
    require_display()
    from ..gui.typing.live import open_typing
    from ..gui.wizard.window import run_wizard

    run_wizard(profile, choice, points, open_typing)
