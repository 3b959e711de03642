"""`yarbus train`: fits a model to trials whose words or tasks are known."""

from dataclasses import replace
from pathlib import Path

import click

from ... import __version__
from ...models.gaze.fixations import IvtSettings
from ...models.tasks.objects import fit_tasks, task_example
from ...models.tasks.scene_model import SCENE, SceneModel
from ...models.tasks.task_training import TRAINERS
from ...models.words.builtin import builtin_model, untrained_model
from ...models.words.model import TRAITS, Model
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import targets_by_task
from ..analysis.loading import CountingTrial, iter_trials, recorded_searches, recordings_in
from ..analysis.paper.cleaning import clean_searches
from ..analysis.words.decoding import traces_of
from ..analysis.words.training import train, unusable
from ..formats.model_files import is_model_file, save_model
from ..studies.folders import is_study, load_study
from ._options import PATH, ivt_option, px_per_deg_option


@click.command()
@click.argument("trials", type=PATH)
@click.option(
    "--model",
    "name",
    type=click.Choice([*TRAITS, *TRAINERS], case_sensitive=False),
    help="[default, or scene for a study folder]",
)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The model's file.")
@px_per_deg_option
@ivt_option
@click.option("--per-letter", is_flag=True, help="Give each letter its own transitions.")
def command(
    trials: Path,
    name: str | None,
    out: Path,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
    per_letter: bool,
) -> None:
    """Fit a model to trials whose words or tasks are known."""
    if out.exists() and not is_model_file(out):
        raise YarbusError(f"{out} exists and is not a model, so it is left alone.")
    model: Model | SceneModel
    if name in TRAINERS or is_study(trials):
        if name not in (None, *TRAINERS, "default") or per_letter:
            other = "--per-letter" if per_letter else name
            raise YarbusError(f"{other} is not for a study of pictures. Use --model task or scene.")
        trainer = TRAINERS.get(name or SCENE, TRAINERS[SCENE])
        model, history = trainer(load_study(trials, px_per_deg, ivt=ivt)), []
        click.echo(f"Trained on {model.trained_on}: {', '.join(model.tasks)}.", err=True)
    else:
        model, history = _train_on_trials(trials, name or "default", px_per_deg, ivt, per_letter)
    signed = replace(model, trained_on=f"{model.trained_on}, by Yarbus {__version__}")
    if kept := save_model(out, signed):
        click.echo(f"{out} held a model, which is kept as {kept}.", err=True)
    for iteration, log_likelihood in enumerate(history):
        click.echo(f"iteration {iteration}: log likelihood {log_likelihood:.2f}")
    click.echo(f"Wrote {out}")


def _train_on_trials(
    trials: Path, name: str, px_per_deg: float | None, ivt: IvtSettings | None, per_letter: bool
) -> tuple[Model, list[float]]:
    start = untrained_model(name)
    ivt = ivt or start.usual_ivt
    traces = list(traces_of(iter_trials(trials), ivt, px_per_deg))
    if traces and start.traits.types:
        click.echo(
            f"Training on {sum(not unusable(t) for t in traces)} of {len(traces)} trials.", err=True
        )
        model, history = train(name, traces, per_letter)
        # Kinds of keyboard that these trials lack keep the numbers that Yarbus comes with.
        fitted = {k: p for k, p in model.parameters.items() if p != start.parameters[k]}
        return replace(model, parameters=builtin_model(name).parameters | fitted), history
    searches = [
        search for recording in recordings_in(trials) for search in recorded_searches(recording)
    ]
    return _train_on_searches(start, searches, ivt)


def _train_on_searches(
    start: Model, searches: list[CountingTrial], ivt: IvtSettings
) -> tuple[Model, list[float]]:
    examples = [
        task_example(start, search.items, targets_by_task(search.items)[search.task], fixations)
        for search in clean_searches(searches, drop_outliers=False)[0]
        if (fixations := search.fixations(ivt))
    ]
    if not examples:
        raise YarbusError(f"There are no finished trials that {start.name} can be trained on.")
    model, history = fit_tasks(start, examples)
    return replace(model, trained_on=f"{len(examples)} counting trials"), history
