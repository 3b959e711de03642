"""`yarbus infer`: prints the posterior over tasks for each trial of a study."""

import json
from pathlib import Path

import click

from ...models.gaze.fixations import IvtSettings
from ..formats.model_files import load_scene_model
from ..studies.folders import infer_trials, load_study
from ._options import PATH, ivt_option, px_per_deg_option


@click.command()
@click.argument("study", type=PATH)
@click.option("--model", metavar="NAME|FILE", help="A trained scene model's file [areas].")
@click.option("--first", type=click.IntRange(0), metavar="N", help="Use only so many fixations.")
@click.option(
    "--adapt/--no-adapt",
    default=True,
    help="Correct each person's tracker offset from their earlier trials [adapt].",
)
@px_per_deg_option
@ivt_option
def command(
    study: Path,
    model: str | None,
    first: int | None,
    adapt: bool,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
) -> None:
    """Print each trial's tasks, likeliest first, as a line of JSON."""
    numbers = load_scene_model(model)
    for trial, chances in infer_trials(
        load_study(study, px_per_deg, ivt=ivt), numbers, first, adapt
    ):
        ids = {"participant": trial.participant, "trial": trial.trial}
        click.echo(json.dumps(ids | {"tasks": list(chances.items())}))
