"""All of a person's boards, in their language."""

import unicodedata
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from ...formats.boards import Board, BoardButton, Boards
from ...formats.boards.stored import MAX_PINNED
from ...locale import _
from .ready import FIRST, MINE, ready_boards, translations


class Book:
    """The ready boards, each replaced by the person's version if they have one, then their own."""

    def __init__(self, boards: Boards, language: str, with_pictures: bool = True) -> None:
        self.boards, self.language = boards, language
        self.stored = ready_boards(with_pictures) | boards.own
        """By id, with ready words in English. Changes are made to these."""
        self._words = translations(language)

    def name(self, board_id: str) -> str:
        name = self.stored[board_id].name
        return self._translated(name) if name == board_id and board_id in ready_boards() else name

    def worded(self, button: BoardButton) -> BoardButton:
        """With its words in the language, or in English if that has no ready phrases."""
        if not button.ready:
            return button
        label, says = map(self._translated, (button.label, button.says))
        return replace(button, label=label, says=says)

    @cached_property
    def shown(self) -> dict[str, Board]:
        """As the typist sees them: without what their language lacks, or links to nothing."""
        ready = ready_boards()
        boards = {
            board_id: board
            for board_id, board in self.stored.items()
            if self._words
            or board_id in (FIRST, MINE)
            or board_id not in ready
            or not all(button.ready for button in board.buttons)
        }

        def cell(button: BoardButton | None) -> BoardButton | None:
            if button is None:
                return None
            is_shown = button.link in boards if button.link else self._words or not button.ready
            return self.worded(button) if is_shown else None

        return {
            board_id: replace(board, name=self.name(board_id), cells=tuple(map(cell, board.cells)))
            for board_id, board in boards.items()
        }

    def id_of(self, name: str) -> str:
        """Earlier releases recorded a board by its name. Empty if there is none such."""
        named = (its for its, board in self.shown.items() if board.name == name)
        return name if name in self.shown else next(named, "")

    @cached_property
    def pinned(self) -> list[BoardButton]:
        own = (self.shown[board_id] for board_id in self.boards.own if board_id in self.shown)
        return [button for board in own for button in board.buttons if button.pinned][:MAX_PINNED]

    @cached_property
    def urgent(self) -> set[str]:
        """What urgent buttons say."""
        return {button.text for button in self.sayings() if button.urgent}

    def sayings(self) -> Iterator[BoardButton]:
        return (its for board in self.shown.values() for its in board.buttons if not its.link)

    def find(self, words: str) -> list[BoardButton]:
        """Those in which each of `words` begins a word; one for each thing that is said."""
        sought, found = _plain(words), dict[str, BoardButton]()
        for button in self.sayings():
            own = _plain(f"{button.label} {button.says}")
            if all(any(word.startswith(start) for word in own) for start in sought):
                found.setdefault(button.text, button)
        return list(found.values())

    def _translated(self, text: str) -> str:
        return self._words.get(text) or _(text)


def _plain(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    kept = (c if c.isalnum() else " " for c in letters if not unicodedata.combining(c))
    return "".join(kept).split()
