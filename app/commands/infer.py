"""`yarbus infer`: prints the posterior over tasks for each trial of a study, or for a stream."""

import json
import sys
from pathlib import Path

import click

from ...models.gaze.fixations import FixationDetector, IvtSettings
from ...models.tasks.pictures import SceneInference
from ...models.tasks.scene_model import SceneModel
from ...models.tasks.switching import USUAL_SPAN_S
from ...stimuli.errors import YarbusError
from ..formats.model_files import load_scene_model
from ..studies.folders import infer_trials, load_study
from ..studies.publishing import lsl_markers
from ..studies.streams import piped_samples, posterior_lines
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
@click.option("--lsl-out", metavar="NAME", help="With -: also publish an LSL stream of this name.")
@px_per_deg_option
@ivt_option
def command(
    study: Path,
    model: str | None,
    first: int | None,
    adapt: bool,
    span_s: float | None,
    lsl_out: str | None,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
) -> None:
    """Print each trial's tasks, likeliest first, as a line of JSON.

    With --changing, those at the trial's end, and the spans of time that each task took.
    If STUDY is -, it reads what `yarbus samples` prints, and gives a line after each fixation.
    """
    numbers = load_scene_model(model)
    if str(study) == "-":
        if first is not None or not adapt:
            raise YarbusError("--first and --no-adapt are for a study, not for a stream.")
        _follow(numbers, span_s, lsl_out, px_per_deg, ivt)
        return
    if lsl_out:
        raise YarbusError("--lsl-out is for a stream of samples. Give - in place of the study.")
    for trial, chances, spans in infer_trials(
        load_study(study, px_per_deg, ivt=ivt), numbers, first, adapt, span_s
    ):
        line = {"participant": trial.participant, "trial": trial.trial, "tasks": [*chances.items()]}
        click.echo(json.dumps(line if spans is None else line | {"spans": spans}))


def _follow(
    model: SceneModel,
    span_s: float | None,
    lsl_out: str | None,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
) -> None:
    if not model.tasks:
        raise YarbusError("A stream has no areas, so it needs a trained model: --model FILE.")
    if px_per_deg is None:
        raise YarbusError("A stream does not say how big a degree is. Give --px-per-deg.")
    inference = SceneInference((), model, "", px_per_deg, (), bool(span_s), span_s or USUAL_SPAN_S)
    watchers = [click.echo, *([lsl_markers(lsl_out)] if lsl_out else [])]
    detector = FixationDetector(px_per_deg, ivt or model.usual_ivt)
    for line in posterior_lines(piped_samples(sys.stdin.buffer), detector, inference):
        for watcher in watchers:
            watcher(line)
