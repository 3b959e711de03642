"""The option that names a language model, and its download's progress bar."""

import contextlib
import sys

import click

from ...models.language.hub import NEURAL, NGRAM
from ...models.language.language_model import LanguageModel
from ...models.language.lexicon import Lexicon

language_model_option = click.option(
    "--language-model",
    metavar="NAME|FOLDER",
    callback=lambda _, __, name: name.lower() if str(name).lower() in (NGRAM, NEURAL) else name,
    help=f"{NGRAM}, {NEURAL}, or a model's Hugging Face name or folder [{NGRAM}].",
)


def load_language_model(lexicon: Lexicon, name: str | None) -> LanguageModel:
    with contextlib.ExitStack() as stack:
        bars = []

        def progress(done: int, total: int) -> None:
            if not bars:
                label = f"Downloading the language model ({total / 1e6:.0f} MB)"
                bar = click.progressbar(length=total, label=label, file=sys.stderr)
                bars.append(stack.enter_context(bar))
            bars[0].update(done - bars[0].pos)

        return LanguageModel(lexicon, name or NGRAM, progress)
