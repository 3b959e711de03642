"""The options for a task that may change, which several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from ...models.tasks.switching import SPANS_S, USUAL_SPAN_S
from ...stimuli.errors import YarbusError
from ._options import Number


def changing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `span_s`, which is None if the task stays the same."""

    @click.option("--changing", is_flag=True, help="The task may change within a trial.")
    @click.option(
        "--span-s", type=Number(*SPANS_S), help=f"How long one usually lasts [{USUAL_SPAN_S:g}]."
    )
    @functools.wraps(command)
    def wrapped(changing: bool, span_s: float | None, **others: Any) -> None:
        if span_s and not changing:
            raise YarbusError("--span-s is for a task that changes. Add --changing.")
        command(span_s=span_s or (USUAL_SPAN_S if changing else None), **others)

    return wrapped
