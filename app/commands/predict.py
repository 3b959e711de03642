"""`yarbus predict`: prints the likeliest next words after each line of input."""

import json
from pathlib import Path

import click

from ..analysis.words.decoding import load_lexicon
from ._language import language_model_option, load_language_model
from ._options import language_option, lexicon_option


@click.command()
@language_model_option
@language_option
@lexicon_option
@click.option("--partner", metavar="TEXT", default="", help="What the other person just said.")
def command(
    language_model: str | None, language: str | None, lexicon: Path | None, partner: str
) -> None:
    """Print the ten likeliest next words for each line of standard input, a JSON line each."""
    model = load_language_model(load_lexicon(lexicon, language or "en"), language_model)
    with click.open_file("-", encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            words = model.next_words(line.rstrip("\r\n"), 10, partner)
            click.echo(json.dumps({"words": [(word, float(f"{p:.6g}")) for word, p in words]}))
