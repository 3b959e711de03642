"""The person's boards."""

from ...formats.boards import Boards, Changes
from ...formats.settings import Settings
from ...text.boards.book import Book
from ...text.boards.migration import with_old_phrases, with_only_old_phrases
from .preferences import Preferences


class BoardShelf:
    """Owns the boards, and words them in the language in force."""

    def __init__(self, boards: Boards, preferences: Preferences, edition: int) -> None:
        self.kept = with_old_phrases(boards, preferences.kept)
        self._preferences, self._with_pictures = preferences, edition > 1
        self._book: Book | None = None

    @property
    def book(self) -> Book:
        book, language = self._book, self._preferences.in_force.language
        if not (book and book.boards is self.kept and book.language == language):
            book = self._book = Book(self.kept, language, self._with_pictures)
        return book

    def change(self, changes: Changes) -> None:
        """Raises `YarbusError`, and changes nothing, past a limit."""
        self.kept = self.kept.changed(changes)

    def follow_old_phrases(self, settings: Settings) -> None:
        self.kept = with_only_old_phrases(self.kept, settings)
