"""The one account of a change to a text, which undo, recording, learning and labels all read."""

from collections.abc import Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    """`text` takes the place of the characters from `start` to `stop`."""

    start: int
    stop: int
    text: str
    word: int = 0
    """The number of the word that `text` is, but for the spaces around it; 0 if it is none."""


class Span(NamedTuple):
    """Where a numbered word stands."""

    start: int
    stop: int
    word: int


def apply(text: str, spans: Sequence[Span], edit: Edit) -> tuple[str, list[Span]]:
    """The text after `edit`, and where its words then stand. One that was cut into is gone."""
    shift = len(edit.text) - (edit.stop - edit.start)
    moved = [span for span in spans if span.stop <= edit.start]
    if edit.word:
        start = edit.start + len(edit.text) - len(edit.text.lstrip(" "))
        moved.append(Span(start, start + len(edit.text.strip(" ")), edit.word))
    moved += [Span(a + shift, b + shift, word) for a, b, word in spans if a >= edit.stop]
    return text[: edit.start] + edit.text + text[edit.stop :], moved


def inverse(text: str, spans: Sequence[Span], edit: Edit) -> Edit:
    """What would undo `edit`, which has not yet been applied."""
    old = text[edit.start : edit.stop]
    whole = (w for a, b, w in spans if edit.start <= a < edit.stop and text[a:b] == old.strip(" "))
    return Edit(edit.start, edit.start + len(edit.text), old, next(whole, 0))
