"""What commands print while they work."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

from ...stimuli.view import Verb
from ..formats.recording.records import Acted, Leading, Record, Word
from ..typing.effects import ForCamera, Output
from ..typing.runner import raise_faults

T = TypeVar("T")


def with_progress(items: Iterable[T], label: str, length: int | None = None) -> Iterator[T]:
    with click.progressbar(items, length, label, file=sys.stderr) as bar:
        yield from bar


def commentary(item: Record | Output | ForCamera) -> None:
    """A headless session's leading words as they change, and each word as it is written."""
    raise_faults(item)
    if isinstance(item, Leading):
        click.echo(f"{item.elapsed_ms / 1000:7.2f} s  {shares(item.top)}")
    elif isinstance(item, Word):
        click.echo(f"        => {item.word} ({dict(item.top).get(item.word, 0):.4f})")
    elif isinstance(item, Acted) and item.action.verb == Verb.PREDICTED:
        click.echo(f"        => {item.action.value} (offered)")


def shares(top: Iterable[tuple[str, float]]) -> str:
    return "  ".join(f"{word} {probability:.0%}" for word, probability in top)
