"""What a typist does to a document: words, marks and letters, with spaces and capitals seen to."""

import unicodedata
from collections.abc import Callable

import regex

from ...models.language.script import Script
from .document import Document
from .edits import Edit
from .spacing import begins_sentence, gap, piece_before, pieces, sentence_start

MAX_SPELLING = 60


class Editor:
    """Writes into a document by a language's rules for spaces and capitals."""

    def __init__(
        self, document: Document, script: Script, auto_capitals: bool, usual: Callable[[str], str]
    ) -> None:
        """`usual` gives a lower-case word as it is written inside a sentence."""
        self.document, self.script = document, script
        self.shifted = False
        self._auto_capitals, self._usual = auto_capitals, usual

    @property
    def next_is_capital(self) -> bool:
        document = self.document
        begun = any(map(str.isalnum, document.spelling))
        return (not begun and self.wants_capital(document.before)) != self.shifted

    @property
    def last_piece(self) -> tuple[int, int]:
        """The selected one, or else the one before the cursor."""
        document = self.document
        start, stop = document.selection
        if start < stop:
            return start, stop
        start, stop = piece_before(document.text, stop)
        # What was written in one go is one piece: p.m. whole, but only the end of l'eau.
        return next(
            (span[:2] for span in reversed(document.spans) if span.stop == stop), (start, stop)
        )

    def wants_capital(self, before: str) -> bool:
        return self._auto_capitals and begins_sentence(self.script, before)

    def shown(self, word: str, before: str | None = None) -> str:
        """`word` as it would be written at the cursor, or after `before`."""
        before = self.document.before if before is None else before
        written = self._usual(word)
        return self.script.capitalise(written) if self.wants_capital(before) else written

    def insert(self, piece: str, word: int = 0) -> None:
        """At the cursor. In place of a selected word, after which writing goes on at the end."""
        document = self.document
        with document.changing():
            replaces = document.has_selection
            self._put(*document.selection, piece, word)
            document.spelling, self.shifted = "", False
            if replaces:
                document.to_end()

    def end_sentence(self, mark: str, word: int = 0) -> None:
        """Insert a final mark at the end. A question that has to be opened, as with ¿, is."""
        document, script = self.document, self.script
        start = sentence_start(script, document.text, len(document.text) - 1)
        with document.changing():
            if mark == "?" and script.question_opener not in document.text[start:]:
                document.edit(Edit(start, start, script.question_opener))
            self.insert(mark, word)

    def replace(self, start: int, stop: int, piece: str, word: int = 0) -> None:
        """Change a word where it stands. If it was selected, writing goes on at the end."""
        document = self.document
        with document.changing():
            selected = document.selection == (start, stop)
            document.edit(Edit(start, stop, piece, word))
            if selected:
                document.to_end()

    def delete(self) -> None:
        """Remove what is being spelled, or else the last piece."""
        document = self.document
        with document.changing():
            if not document.spelling:
                selected = document.has_selection
                self._put(*self.last_piece, "")
                if selected:
                    document.to_end()
            document.spelling = ""

    def toggle_capital(self) -> None:
        start, stop = self.last_piece
        piece, script = self.document.text[start:stop], self.script
        lower = script.lower(piece)
        toggled = script.capitalise(piece) if piece == lower else lower
        self.replace(start, stop, toggled, self.document.word_at(start, stop))

    def toggle_space(self) -> None:
        """Put in, or take out, the space before the last piece: for where the rules are wrong."""
        document = self.document
        start = self.last_piece[0]
        left = len(document.text[:start].rstrip(" "))
        with document.changing():
            if left:
                document.edit(Edit(left, start, "" if left < start else " "))
            if document.has_selection:
                document.to_end()

    def clear(self) -> None:
        document = self.document
        with document.changing(forgets=False):
            document.edit(Edit(0, len(document.text), ""))
            document.spelling = ""

    def spell(self, character: str) -> None:
        document = self.document
        character = self.script.upper(character) if self.next_is_capital else character
        with document.changing():
            spelling = unicodedata.normalize("NFC", document.spelling + character)
            document.spelling, self.shifted = spelling[:MAX_SPELLING], False

    def backspace(self) -> None:
        """With nothing being spelled, take the last piece back to mend it."""
        document = self.document
        with document.changing():
            if not document.spelling:
                start, stop = self.last_piece
                piece = document.text[start:stop]
                self._put(start, stop, "")
                document.spelling = piece
            document.spelling = "".join(regex.findall(r"\X", document.spelling)[:-1])

    def _put(self, start: int, stop: int, piece: str, word: int = 0) -> None:
        """Make `piece` all that stands between its neighbours, and leave the cursor after it."""
        document, script = self.document, self.script
        left, right = document.text[:start].rstrip(" "), document.text[stop:].lstrip(" ")
        stop = len(document.text) - len(right)
        began = self.wants_capital(document.text[:stop])
        head = gap(script, left, piece) + piece
        document.edit(Edit(len(left), stop, head + gap(script, left + head, right), word))
        if right:
            self._recase(len(document.text) - len(right), began)
        document.selection = (len(left + head), len(left + head))

    def _recase(self, start: int, began: bool) -> None:
        """A word that has come to begin a sentence, or ceased to, gains or loses its capital."""
        document = self.document
        before = document.text[:start]
        for _, stop in pieces(document.text, start):
            old = document.text[start:stop]
            new = self.shown(self.script.lower(old), before)
            if began != self.wants_capital(before) and old != new and old[1:] == new[1:]:
                document.edit(Edit(start, stop, new, document.word_at(start, stop)))
            return
