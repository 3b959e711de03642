"""What commands print while they work."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

from ...stimuli.gaze import Sample, Tick
from ..formats.recording.records import Record, Word
from ..typing.session import Session

T = TypeVar("T")
_LEADERS = 4


def with_progress(items: Iterable[T], label: str, length: int | None = None) -> Iterator[T]:
    with click.progressbar(items, length, label, file=sys.stderr) as bar:
        yield from bar


class Commentary:
    """A headless session's leading words as they change, and each word as it is written."""

    def __init__(self) -> None:
        self._count = 0
        self._leaders: list[str] = []

    def watch(self, session: Session) -> None:
        pipeline = session.words.pipeline
        if len(pipeline.fixations) != self._count:
            self._count, posterior = len(pipeline.fixations), pipeline.posterior()
            top = posterior.top(_LEADERS) if posterior else []
            if top and [word for word, _ in top] != self._leaders:
                self._leaders = [word for word, _ in top]
                shares = "  ".join(f"{word} {probability:.0%}" for word, probability in top)
                click.echo(f"{session.signal.elapsed_ms / 1000:7.2f} s  {shares}")

    def listen(self, item: Sample | Tick | Record) -> None:
        if isinstance(item, Word):
            click.echo(f"        => {item.word} ({dict(item.top).get(item.word, 0):.4f})")
