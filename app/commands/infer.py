"""`yarbus infer`: prints the posterior over tasks for each trial of a study."""

import json
from pathlib import Path

import click

from ...models.gaze.fixations import IvtSettings
from ..formats.model_files import load_scene_model
from ..studies.folders import infer_trials, load_study
from ._changing import changing_options
from ._options import PATH, ivt_option, px_per_deg_option


@click.command()
@click.argument("study", type=PATH)
@click.option("--model", metavar="NAME|FILE", help="A trained task or scene model's file [areas].")
@click.option("--first", type=click.IntRange(0), metavar="N", help="Use only so many fixations.")
@click.option(
    "--adapt/--no-adapt",
    default=True,
    help="Learn each person's tracker offset and saccade scale from their earlier trials [adapt].",
)
@changing_options
@px_per_deg_option
@ivt_option
def command(
    study: Path,
    model: str | None,
    first: int | None,
    adapt: bool,
    span_s: float | None,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
) -> None:
    """Print each trial's tasks, likeliest first, as a line of JSON.

    With --changing, those at the trial's end, and the spans of time that each task took.
    """
    numbers = load_scene_model(model)
    for trial, chances, spans in infer_trials(
        load_study(study, px_per_deg, ivt=ivt), numbers, first, adapt, span_s
    ):
        line = {"participant": trial.participant, "trial": trial.trial, "tasks": [*chances.items()]}
        click.echo(json.dumps(line if spans is None else line | {"spans": spans}))
