"""`yarbus train`"""

from dataclasses import replace
from pathlib import Path

import click

from ... import __version__
from ...models.builtin import builtin_model, untrained_model
from ...models.decoding.tasks import task_example
from ...models.gaze.fixations import IvtSettings
from ...models.model import MODEL_NAMES, Model
from ...models.training import fit_model
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import targets_by_task
from ..analysis.cleaning import clean_searches
from ..analysis.decoding import traces_of
from ..analysis.loading import Search, iter_trials, recorded_searches, recordings_in
from ..analysis.training import train, unusable
from ..formats.model_files import MODEL, is_model_file
from ._options import PATH, ivt_option, px_per_deg_option


@click.command()
@click.argument("trials", type=PATH)
@click.option(
    "--model",
    "name",
    type=click.Choice([*MODEL_NAMES, "search"], case_sensitive=False),
    default="default",
)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The model's file.")
@px_per_deg_option
@ivt_option
@click.option("--per-letter", is_flag=True, help="Give each letter its own transitions.")
def command(
    trials: Path,
    name: str,
    out: Path,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
    per_letter: bool,
) -> None:
    """Fit a model by Baum-Welch to trials whose words, or counting tasks, are known."""
    if out.exists() and not is_model_file(out):
        raise YarbusError(f"{out} exists and is not a model, so it is left alone.")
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
        model = replace(model, parameters=builtin_model(name).parameters | fitted)
    else:
        searches = [search for its in recordings_in(trials) for search in recorded_searches(its)]
        model, history = _train_on_searches(start, searches, ivt)
    MODEL.write(out, replace(model, trained_on=f"{model.trained_on}, by Yarbus {__version__}"))
    for iteration, log_likelihood in enumerate(history):
        click.echo(f"iteration {iteration}: log likelihood {log_likelihood:.2f}")
    click.echo(f"Wrote {out}")


def _train_on_searches(
    start: Model, searches: list[Search], ivt: IvtSettings
) -> tuple[Model, list[float]]:
    examples = [
        task_example(start, search.items, targets_by_task(search.items)[search.task], fixations)
        for search in clean_searches(searches, drop_outliers=False)[0]
        if (fixations := search.fixations(ivt))
    ]
    if not examples:
        raise YarbusError(f"There are no finished trials that {start.name} can be trained on.")
    model, history = fit_model(start, examples)
    return replace(model, trained_on=f"{len(examples)} counting trials"), history
