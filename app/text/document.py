"""A text with a cursor, and the history that undoes and redoes its edits."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from . import edits
from .edits import Edit, Span

UNDO_DEPTH = 100
REMEMBERED_WORDS = 1000
"""Older words are just text."""


class Change(NamedTuple):
    """What one action did to a document: its edits, and where the words stood before and after."""

    edits: tuple[Edit, ...]
    forgets: bool
    """False if words that it removes were meant all the same, as when the text is cleared."""
    before: tuple[Span, ...]
    after: tuple[Span, ...]
    text: str
    """The whole text afterwards."""
    old_text: str
    is_undo: bool = False

    @property
    def untouched_end(self) -> int:
        """How many characters at the end of the text no edit has reached."""
        length = untouched = len(self.old_text)
        for start, stop, text, _word in self.edits:
            untouched = min(untouched, length - stop)
            length += len(text) - (stop - start)
        return untouched


class _UndoStep(NamedTuple):
    """How to get back to an earlier state."""

    edits: tuple[Edit, ...]
    forgets: bool
    spans: tuple[Span, ...]
    selection: tuple[int, int]
    spelling: str


class Document:
    """A text being written.

    Change it only inside `changing`. Whoever keeps it then collects `take_changes`.
    """

    def __init__(self, text: str = "", spelling: str = "") -> None:
        self.text = text
        self.spelling = spelling
        """Characters that will join the text at the cursor."""
        self.selection = (len(text), len(text))
        self.spans: list[Span] = []
        self._past: deque[_UndoStep] = deque(maxlen=UNDO_DEPTH)
        self._future: list[_UndoStep] = []
        self._done: list[tuple[Edit, Edit]] | None = None
        self._changes: list[Change] = []

    @property
    def before(self) -> str:
        """The text before the cursor, or before the selected word."""
        return self.text[: self.selection[0]].rstrip(" ")

    @property
    def with_spelling(self) -> str:
        """All that it holds, the characters that are being spelled included."""
        return " ".join(filter(None, (self.text, self.spelling)))

    @property
    def has_selection(self) -> bool:
        return self.selection[0] < self.selection[1]

    @property
    def is_at_end(self) -> bool:
        return self.selection[0] == len(self.text)

    def span_of(self, word: int) -> Span | None:
        return next((span for span in reversed(self.spans) if span.word == word), None)

    def word_at(self, start: int, stop: int) -> int:
        return next((span.word for span in reversed(self.spans) if span[:2] == (start, stop)), 0)

    def to_end(self) -> None:
        self.selection = (len(self.text), len(self.text))

    @contextmanager
    def changing(self, forgets: bool = True) -> Iterator[None]:
        """All that is done inside is undone together."""
        if self._done is not None:
            yield
            return
        with self._step(forgets, self._past) as done:
            spelling = self.spelling
            yield
        if done or spelling != self.spelling:
            self._future.clear()

    def edit(self, edit: Edit) -> None:
        """The cursor keeps its place among the characters."""
        assert self._done is not None
        if edit.start == edit.stop and not edit.text:
            return
        self._done.append((edit, edits.inverse(self.text, self.spans, edit)))
        self.text, spans = edits.apply(self.text, self.spans, edit)
        self.spans = [span for span in spans if span.word > edit.word - REMEMBERED_WORDS]
        shift = len(edit.text) - (edit.stop - edit.start)
        start, stop = (
            at + shift if at >= edit.stop else min(at, edit.start) for at in self.selection
        )
        self.selection = (start, stop)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def take_changes(self) -> list[Change]:
        changes, self._changes = self._changes, []
        return changes

    def _travel(
        self, steps: deque[_UndoStep] | list[_UndoStep], back: deque[_UndoStep] | list[_UndoStep]
    ) -> None:
        if steps:
            step = steps.pop()
            with self._step(step.forgets, back):
                for edit in step.edits:
                    self.edit(edit)
                self.spans, self.selection, self.spelling = list(step.spans), *step[3:]

    @contextmanager
    def _step(
        self, forgets: bool, history: deque[_UndoStep] | list[_UndoStep]
    ) -> Iterator[list[tuple[Edit, Edit]]]:
        spans, selection, spelling = tuple(self.spans), self.selection, self.spelling
        old_text, done = self.text, list[tuple[Edit, Edit]]()
        self._done = done
        try:
            yield done
        finally:
            self._done = None
            if done or spelling != self.spelling:
                undoing = tuple(inverse for _, inverse in reversed(done))
                history.append(_UndoStep(undoing, forgets, spans, selection, spelling))
                made = tuple(edit for edit, _ in done)
                after = tuple(self.spans)
                is_undo = history is self._future
                self._changes.append(
                    Change(made, forgets, spans, after, self.text, old_text, is_undo)
                )
