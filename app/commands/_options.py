"""Options that several commands share."""

import functools
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ...drivers.files.gaze_file import COORDINATES, MS_PER
from ...drivers.live import source_types
from ...models.gaze.fixations import ivt_named
from ...models.language.script import script_for
from ...models.words.model import MODEL_NAMES
from ...stimuli.errors import YarbusError
from ...stimuli.keyboard import LAYOUTS
from ...stimuli.screen import Screen
from ..analysis.gaze import GazeFileOptions
from ..formats.model_files import load_model
from ..formats.profile import Profile
from ..formats.settings import NATIVE
from ..formats.tracker import CALIBRATION
from ..tracking.sources import SIMULATED, SOURCE, SourceChoice

Command = Callable[..., Any]
PATH = click.Path(path_type=Path)


class Number(click.FloatRange):
    """A command-line number within a range, which refuses NaN too."""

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
layout_option = click.option(
    "--layout",
    type=click.Choice([NATIVE, *LAYOUTS], case_sensitive=False),
    help="The keyboard [random].",
)
language_option = click.option(
    "--language",
    metavar="CODE",
    help="[en]",
    callback=lambda _, __, code: code and script_for(code.lower()).language,
)
model_option = click.option(
    "--model",
    metavar="NAME|FILE",
    default="default",
    callback=lambda _, __, name: load_model(name),
    help=f"{', '.join(MODEL_NAMES)}, or a trained model's file.",
)
record_option = click.option("--record", type=PATH, metavar="FILE", help="Record to this new file.")
headless_option = click.option("--headless", is_flag=True, help="No window, and no waiting.")
lexicon_option = click.option(
    "--lexicon", type=PATH, metavar="FILE", help="A word a line, with or without counts."
)
ivt_option = click.option(
    "--ivt",
    metavar="NAME|DEG_S",
    callback=lambda _, __, name: name and ivt_named(name),
    help="The fixation detector: adaptive, paper, pointer, or a fixed threshold in deg/s.",
)
screen_option = click.option(
    "--screen",
    metavar="WxH",
    callback=lambda _, __, size: size and _screen(size),
    help="The screen in pixels, such as 1920x1080, if the file leaves it out.",
)
calibration_option = click.option(
    "--calibration",
    metavar="FILE",
    type=PATH,
    callback=lambda _, __, path: path and CALIBRATION.read(path),
    help="Map the source's own units to the screen with this calibration.",
)


trial_option = click.option("--trial", help="Only this trial of a table, by its own name for it.")


def table_options(command: Command) -> Command:
    """Adds `columns` for a table of samples, with the `unit_options`."""
    return click.option(
        "--columns",
        metavar="t=NAME,x=NAME,y=NAME,valid=NAME",
        callback=lambda _, __, names: names and parse_columns(names, ("t", "x", "y", "valid")),
        help="A table's headings, where they are not recognised; or its columns' numbers, from 1.",
    )(unit_options(command))


def unit_options(command: Command) -> Command:
    """Adds `sheet`, `time_unit` and `coordinates`, for what any table leaves open."""
    click.option("--sheet", help="Of a workbook [the largest].")(command)
    click.option(
        "--coordinates",
        type=click.Choice(COORDINATES, case_sensitive=False),
        help="The units of a table's gaze. The last three run from the centre, with y up.",
    )(command)
    return click.option(
        "--time-unit",
        type=click.Choice(list(MS_PER), case_sensitive=False),
        help="The unit of a table's times.",
    )(command)


def parse_columns(names: str, roles: tuple[str, ...]) -> dict[str, str]:
    before, *parts = re.split(r"(?:^|,)\s*(\w+)\s*=", names)
    columns = {
        role.lower(): name.strip() for role, name in zip(parts[::2], parts[1::2], strict=True)
    }
    is_known = columns.keys() <= set(roles) and all(columns.values())
    if before or not is_known or ("x" in columns) != ("y" in columns):
        form = ",".join(f"{role}=NAME" for role in roles) + ", with both of x and y or neither"
        raise YarbusError(f"--columns takes any of {form}, not {names!r}.")
    return columns


def file_options(command: Command) -> Command:
    """Adds what a gaze file may leave out. The command gets it as one `missing`."""

    @table_options
    @screen_option
    @click.option("--rate", "rate_hz", type=Number(1, 10_000), help="The sample rate in Hz.")
    @click.option("--channels", help="An ISCAN export's channels, such as _,_,pupil,x,y.")
    @calibration_option
    @functools.wraps(command)
    def gather(**given: Any) -> Any:
        missing = GazeFileOptions(*(given.pop(name, None) for name in GazeFileOptions._fields))
        return command(missing=missing, **given)

    return gather


def _screen(size: str) -> Screen:
    match = re.fullmatch(r"\s*(\d{1,6})\s*[x×,* ]\s*(\d{1,6})\s*", size.lower())
    if not match:
        raise YarbusError(f"--screen takes a size in pixels, such as 1920x1080, not {size!r}.")
    return Screen(int(match[1]), int(match[2]))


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
            f"{type_.name}: {option.help}"
            for type_ in types.values()
            for option in type_.options
            if option.name == name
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
