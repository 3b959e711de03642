"""`yarbus demo`: a simulated typist writes a text, in a window or headless."""

from pathlib import Path

import click

from ...drivers.simulated.webcam import WEBCAMS
from ...models.words.model import Model
from ...stimuli.errors import YarbusError
from ..formats.settings import NATIVE, Settings
from ..gui.display import has_display
from ..typing.demo import DEMO_TEXT, plain_setup, simulated_input, tidy
from ..typing.runner import Runner
from ._options import (
    Number,
    headless_option,
    language_option,
    layout_option,
    model_option,
    record_option,
    seed_option,
)
from ._progress import commentary


@click.command()
@click.option("--text", default=DEMO_TEXT, show_default=True, help="What to type.")
@layout_option
@seed_option
@record_option
@model_option
@language_option
@click.option(
    "--entry",
    type=click.Choice(["words", "sentences"], case_sensitive=False),
    default="words",
    help="Sentences take a keyboard that is not shuffled [words].",
)
@click.option(
    "--suggest/--no-suggest", default=True, help="In sentences, finish words early [yes]."
)
@click.option(
    "--access",
    type=click.Choice(["gaze", "switch"], case_sensitive=False),
    default="gaze",
    help="With switch, the typist has no gaze, and scans with one switch [gaze].",
)
@click.option("--language-model", metavar="M", default="ngram", help="ngram, neural, or a name.")
@click.option(
    "--tracker",
    type=click.Choice(["good", *WEBCAMS], case_sensitive=False),
    default="good",
    help="The errors of the simulated tracker [good].",
)
@click.option("--speed", type=Number(0.1, 50), default=1.0, help="Of the window's playback.")
@click.option("--stay", is_flag=True, help="Keep the window open afterwards.")
@headless_option
def command(
    text: str,
    layout: str | None,
    seed: int,
    record: Path | None,
    model: Model,
    language: str | None,
    entry: str,
    suggest: bool,
    access: str,
    language_model: str,
    tracker: str,
    speed: float,
    stay: bool,
    headless: bool,
) -> None:
    """Watch a simulated typist use the real keyboard."""
    text = tidy(text, language or "en")
    first = next((character for character in text if character.isalpha()), "")
    webcam = WEBCAMS.get(tracker)
    settings = Settings(
        layout or ("random" if entry == "words" and not webcam else NATIVE),
        language or "en",
        show_trail=True,
        auto_capitals=first.isupper(),
        entry=entry,
        finish_early=suggest,
        final_marks=suggest,
        language_model=language_model,
        switch_selects=access == "switch",
    )
    if not (headless or has_display()):
        click.echo("There is no display, so the demo runs without a window.", err=True)
        headless = True
    setup = plain_setup(model, settings, seed, webcam=webcam)
    if headless:
        runner = Runner(setup, record_to=record, listener=commentary)
        try:
            for sample in simulated_input(text, runner, webcam):
                runner.handle(sample)
        finally:
            runner.close()
    else:
        from ..gui.typing.demo import run_demo

        runner = run_demo(setup, text, record, speed, stay, webcam)
    typed, problems = runner.session.state.writer.draft.text, runner.archive.problems
    click.echo(typed)
    if problems or (headless and typed != text):
        raise YarbusError(" ".join(problems) or "The simulated typist gave up.")
