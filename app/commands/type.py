"""`yarbus type`: opens a typing session."""

from pathlib import Path

import click

from ...models.words.model import Model
from ..formats.profile import Profile
from ..gui.display import require_display
from ..gui.launcher import add_launcher
from ..tracking.sources import SourceChoice
from . import demo
from ._options import (
    choose_source,
    language_option,
    layout_option,
    model_option,
    profile_option,
    record_option,
    source_options,
)


@click.command()
@source_options
@layout_option
@profile_option
@language_option
@model_option
@record_option
@click.option("--full-screen", is_flag=True, help="Fill the screen. F11 does too.")
@click.option("--add-launcher", "launcher", is_flag=True, help="Make a desktop launcher, and stop.")
@click.pass_context
def command(
    context: click.Context,
    source: SourceChoice,
    layout: str | None,
    profile_name: str | None,
    language: str | None,
    model: Model,
    record: Path | None,
    full_screen: bool,
    launcher: bool,
) -> None:
    """Type with your eyes. The source, layout and draft are as you left them."""
    if launcher:
        click.echo(f"Added {add_launcher()}")
    elif source.is_simulated:
        shared = {"layout": layout, "language": language, "model": model, "record": record}
        context.invoke(demo.command, stay=True, **shared)
    else:
        profile = Profile(profile_name)
        choice = choose_source(source, profile)
        if source.name or source.options:
            choice.open(lambda: (0, 0)).close()  # a bad option is an error here, not in a window
        require_display("Try `yarbus demo --headless`.")
        from ..gui.typing.live import run_typing

        changes = {"layout": layout, "language": language, "full_screen": full_screen}
        run_typing(profile, choice, model, record, {k: v for k, v in changes.items() if v})
