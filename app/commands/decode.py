"""`yarbus decode`: prints the likeliest words, or sentence, of each recorded trial."""

import json
from pathlib import Path

import click

from ...models.gaze.fixations import IvtSettings
from ...models.words.model import Model
from ..analysis.loading import iter_trials
from ..analysis.words.decoding import decode_traces, load_lexicon, traces_of
from ..analysis.words.sentences import decode_sentences
from ._language import language_model_option, load_language_model
from ._options import (
    PATH,
    ivt_option,
    language_option,
    lexicon_option,
    model_option,
    px_per_deg_option,
)


@click.command()
@click.argument("trials", type=PATH)
@lexicon_option
@click.option(
    "--prior",
    type=click.Choice(["frequency", "uniform", "context"], case_sensitive=False),
    help="context reads the text before each word from that column of trials.csv [frequency].",
)
@click.option("--sentences", is_flag=True, help="Each trial is a whole sentence; print its text.")
@click.option(
    "--suggest", is_flag=True, help="With --sentences: a glance at the bar takes the suggestion."
)
@language_model_option
@model_option
@px_per_deg_option
@language_option
@ivt_option
@click.option("--adapt/--no-adapt", default=None, help="Self-calibrate [only the default model].")
def command(
    trials: Path,
    lexicon: Path | None,
    prior: str | None,
    sentences: bool,
    suggest: bool,
    language_model: str | None,
    model: Model,
    px_per_deg: float | None,
    language: str | None,
    ivt: IvtSettings | None,
    adapt: bool | None,
) -> None:
    """Print the ten likeliest words of each trial, a JSON line each."""
    if sentences and prior not in (None, "context"):
        raise click.UsageError(f"--sentences always uses the context, not --prior {prior}.")
    if suggest and not sentences:
        raise click.UsageError("--suggest needs --sentences.")
    if language_model and not (sentences or prior == "context"):
        raise click.UsageError("--language-model needs --prior context or --sentences.")
    traces = traces_of(iter_trials(trials), ivt or model.usual_ivt, px_per_deg)
    words = load_lexicon(lexicon, language or "en", prior == "uniform")
    if sentences:
        language_prior = load_language_model(words, language_model)
        live = (ivt or model.usual_ivt) if suggest else None
        read = decode_sentences(traces, words, model, language_prior, adapt, live, ivt is not None)
        for (trial, *_), reading in read:
            line = {"participant": trial.participant, "trial": trial.trial, "text": reading.text}
            click.echo(json.dumps(line))
        return
    in_context = load_language_model(words, language_model) if prior == "context" else None
    decoded = decode_traces(
        traces,
        words,
        model,
        adapt,
        warn=True,
        language_model=in_context,
        keep_fixations=ivt is not None,
    )
    for (trial, fixations, _), posterior in decoded:
        line = {
            "participant": trial.participant,
            "trial": trial.trial,
            "fixations": len(fixations),
            "words": [(word, float(f"{chance:.9g}")) for word, chance in posterior.top(10)],
            "no_word": round(posterior.no_word, 4),
        }
        click.echo(json.dumps(line))
