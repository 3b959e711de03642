"""`yarbus study`: makes a study folder from trackers' fixation reports."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ...stimuli.screen import Screen
from ...stimuli.study import Study
from ..analysis.tables import write_table
from ..analysis.tasks.export import export_study
from ..formats.folders import new_folder
from ..studies.reports import NO_STIMULUS, import_trials
from ._options import PATH, Number, parse_columns, px_per_deg_option, screen_option, unit_options

_NAMING = ("participant", "trial", "stimulus", "task")
_ROLES = ("x", "y", "duration", "start", "end", "t", "valid", *_NAMING)
_SOURCES = ("participant", "trial", "file", "recording", "block", "trial_in_file")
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
@click.option(
    "--columns",
    metavar="x=NAME,y=NAME,duration=NAME,start=NAME,end=NAME",
    callback=lambda _, __, names: names and parse_columns(names, _ROLES),
    help="Headings that are not recognised, or columns' numbers from 1. For samples, t=NAME.",
)
@unit_options
@screen_option
@px_per_deg_option
def command(
    reports: tuple[Path, ...],
    out: Path,
    origin: tuple[float, float],
    screen: Screen | None,
    px_per_deg: float | None,
    columns: dict[str, str] | None,
    **said: Any,
) -> None:
    """Make a study folder from trackers' tables of fixations, or of samples with their trials."""
    named = (columns or {}) | {role: name for role in _NAMING if (name := said.pop(role))}
    with new_folder(out) as folder:
        found = list(import_trials(reports, px_per_deg, columns=named, screen=screen, **said))
        trials = []
        for trial, _, _ in found:
            moved = [f._replace(x=f.x - origin[0], y=f.y - origin[1]) for f in trial.fixations]
            trials.append(replace(trial, fixations=moved))
        export_study(folder, Study(trials, px_per_deg=px_per_deg))
        sources = (
            (trial.participant, trial.trial, path.name, ids.recording, ids.block, ids.trial)
            for trial, path, ids in found
        )
        write_table(folder / "sources.csv", _SOURCES, sources)
    if all(trial.stimulus == NO_STIMULUS for trial in trials):
        _log.warning("No picture is named, so all count as one. --stimulus names a column.")
    if "task" not in named:
        _log.warning("Fill in the column task of trials.csv before you train or evaluate.")
    people = {trial.participant for trial in trials}
    click.echo(f"Wrote {out}: {len(trials)} trials of {len(people)} participants")
