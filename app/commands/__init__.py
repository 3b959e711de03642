"""The command line: one module for each command, imported only when it is called."""

import contextlib
import errno
import gc
import importlib
import io
import logging
import os
import pkgutil
import sys
from typing import Any

import click

from ... import __version__
from ...stimuli.errors import YarbusError

# Our matrices are small. More threads only add jitter, and make sums depend on the machine.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Start-up makes a million objects that all stay, and collecting among them only wastes time.
gc.set_threshold(100_000)

COMMANDS = tuple(module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        from ..formats.profile import add_own_layouts

        add_own_layouts()  # before any option lists them
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            error.ctx = None  # one line, without the usage text
            raise
        except YarbusError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            # `| head` is no error. Windows reports the closed pipe as a bad argument.
            is_closed = (
                sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
            )
            if isinstance(error, BrokenPipeError) or is_closed:
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                return None
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from None


class _Warnings(logging.Handler):
    """Any layer warns through `logging`; here that becomes a line on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):  # standard error may be on the disk that is full
            click.echo(f"Warning: {record.getMessage()}", err=True)


_WARNINGS = _Warnings(logging.WARNING)


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(__version__, prog_name="yarbus")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Eye typing without dwelling, and task inference from eye movements.

    Without a command, opens the app.
    """
    logging.getLogger("yarbus").addHandler(_WARNINGS)
    for stream in (sys.stdout, sys.stderr):
        # Files and pipes are UTF-8 everywhere. A word that a terminal lacks is no error.
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if ctx.invoked_subcommand is None:
        from ..gui.display import require_display

        require_display("Try `yarbus demo --headless`.")
        from ..formats.profile import add_own_layouts
        from ..gui.home import run_home

        add_own_layouts()
        run_home()
