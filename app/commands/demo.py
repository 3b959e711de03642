"""`yarbus demo`"""

from pathlib import Path

import click

from ...models.model import Model
from ...stimuli.errors import YarbusError
from ..formats.settings import Settings
from ..gui.display import has_display
from ..typing.demo import DEMO_TEXT, plain_setup, simulated_gaze, tidy
from ..typing.keeper import Keeper
from ._options import (
    Number,
    headless_option,
    language_option,
    layout_option,
    model_option,
    record_option,
    seed_option,
)
from ._progress import Commentary


@click.command()
@click.option("--text", default=DEMO_TEXT, show_default=True, help="What to type.")
@layout_option
@seed_option
@record_option
@model_option
@language_option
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
    speed: float,
    stay: bool,
    headless: bool,
) -> None:
    """Watch a simulated typist use the real keyboard."""
    text = tidy(text)
    settings = Settings(
        layout or "random", language or "en", show_trail=True, auto_capitals=text[0].isupper()
    )
    if not (headless or has_display()):
        click.echo("There is no display, so the demo runs without a window.", err=True)
        headless = True
    commentary, setup = Commentary(), plain_setup(model, settings, seed)
    keeper = Keeper(setup, None, record, commentary.listen if headless else None)
    gaze = simulated_gaze(text, setup, lambda: keeper.session.scene())
    try:
        if headless:
            for sample in gaze:
                keeper.session.feed(sample)
                keeper.keep(flush=False)
                commentary.watch(keeper.session)
        else:
            from ..gui.typing.window import run_demo

            run_demo(keeper, gaze, speed, stay)
    finally:
        keeper.close()
    typed = keeper.session.editor.draft.text
    click.echo(typed)
    if keeper.problems or (headless and typed != text):
        raise YarbusError(" ".join(keeper.problems) or "The simulated typist gave up.")
