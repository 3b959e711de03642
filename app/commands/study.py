"""`yarbus study`: makes a study folder from trackers' fixation reports."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from ...drivers.files.fixation_reports import ROLES, read_fixation_report
from ...stimuli.screen import Screen
from ...stimuli.study import Study, Viewing
from ..analysis.tasks.export import export_study
from ..formats.folders import new_folder
from ._options import PATH, Number, px_per_deg_option, screen_option

_log = logging.getLogger(__name__)


@click.command()
@click.argument("reports", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, required=True, help="A new folder.")
@click.option("--participant", metavar="COLUMN", help="[the report's own, or the file's name]")
@click.option("--trial", metavar="COLUMN", help="A new trial starts where this changes.")
@click.option("--stimulus", metavar="COLUMN", help="Names the picture [the report's own].")
@click.option("--task", metavar="COLUMN", help="Names the task.")
@click.option(
    "--origin",
    type=(Number(-1e5, 1e5), Number(-1e5, 1e5)),
    default=(0, 0),
    metavar="X Y",
    help="The pictures' top left corner, in the report's pixels [0 0].",
)
@screen_option
@px_per_deg_option
def command(
    reports: tuple[Path, ...],
    out: Path,
    origin: tuple[float, float],
    screen: Screen | None,
    px_per_deg: float | None,
    **columns: str | None,
) -> None:
    """Make a study folder from fixation reports of EyeLink Data Viewer, Tobii or Gazepoint."""
    named = {role: name for role in ROLES if (name := columns[role])}
    trials, numbers = list[Viewing](), Counter[str]()
    with new_folder(out) as folder:
        for trial in (
            viewing for path in reports for viewing in read_fixation_report(path, screen, named)
        ):
            numbers[person := trial.participant.casefold()] += 1
            moved = [f._replace(x=f.x - origin[0], y=f.y - origin[1]) for f in trial.fixations]
            trials.append(replace(trial, trial=str(numbers[person]), fixations=moved))
        export_study(folder, Study(trials, px_per_deg=px_per_deg))
    if all(trial.stimulus == "picture" for trial in trials):
        _log.warning("No column names the pictures, so all count as one. Name it with --stimulus.")
    if "task" not in named:
        _log.warning("Fill in the column task of trials.csv before you train or evaluate.")
    click.echo(f"Wrote {out}: {len(trials)} trials of {len(numbers)} participants")
