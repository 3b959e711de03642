"""Options that several commands share."""

import functools
import math
from collections.abc import Callable
from typing import Any

import click

from ...drivers.live import source_types
from ...stimuli.errors import YarbusError
from ..profile import Profile
from ..sources import SIMULATED, SOURCE, SourceChoice

Command = Callable[..., Any]


class Number(click.FloatRange):
    """A range that refuses NaN too."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


px_per_deg_option = click.option(
    "--px-per-deg", type=Number(0.1, 10_000), help="Pixels in one degree of visual angle."
)
profile_option = click.option(
    "--profile", "profile_name", metavar="NAME", help="Whose profile. [default: the last used]"
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32), default=0, show_default=True, help="Fixes all chance."
)


def source_options(command: Command) -> Command:
    """Adds `--source` and every source's options. The command gets them as one `source`.

    That is a `SourceChoice` of just what was typed; its name is empty without `--source`.
    """
    types = source_types()
    options = {option.name: option for type_ in types.values() for option in type_.options}

    @functools.wraps(command)
    def gather(*args: Any, source: str | None, **kwargs: Any) -> Any:
        given = {name: value for name in options if (value := kwargs.pop(name)) is not None}
        return command(*args, source=SourceChoice(source or "", given), **kwargs)

    for name, option in reversed(options.items()):
        flag = "--" + name.replace("_", "-")
        help_ = " ".join(
            f"{type_.name}: {its.help}"
            for type_ in types.values()
            for its in type_.options
            if its.name == name
        )
        if isinstance(option.default, bool):
            click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=help_)(gather)
        else:
            click.option(flag, name, type=type(option.default), help=help_)(gather)
    names = click.Choice([*types, SIMULATED], case_sensitive=False)
    return click.option("--source", type=names, help="Where gaze comes from.")(gather)


def choose_source(typed: SourceChoice, profile: Profile | None) -> SourceChoice:
    """What was typed, completed by the profile's last choice."""
    last = (profile and profile.load(SOURCE)) or SourceChoice()
    name = typed.name or last.name
    source_type = source_types().get(name)
    known = {option.name for option in source_type.options} if source_type else set()
    if strays := sorted(typed.options.keys() - known):
        flag = strays[0].replace("_", "-")
        raise YarbusError(f"The source {name} has no option --{flag}. Name yours with --source.")
    return SourceChoice(name, (last.options if name == last.name else {}) | typed.options)
