"""The person's named documents, of which one is open in the writer."""

import textwrap
from collections.abc import Callable

from ...formats.writings import Draft, Shelf
from ...locale import _
from ..asides import Aside
from .writer import Writer

MAX_DOCUMENTS = 500
MAX_NAME = 50
"""Anything longer that is given as a name is taken for a text that was written in its place."""
CONVERSATION = ""
_MADE_NAME = 30


class Documents:
    """Owns the shelf. Nothing that it does drops text, but for `discard`."""

    def __init__(
        self, shelf: Shelf, can_shelve: bool, writer: Writer, tell: Callable[[str], None]
    ) -> None:
        self.shelf = shelf
        self.can_shelve = can_shelve
        """False if the file of documents cannot be written, so that the open one must stay."""
        self._writer, self._tell = writer, tell

    @property
    def texts(self) -> dict[str, str]:
        """Every document by its name, the open one as it now stands."""
        writer = self._writer
        return {CONVERSATION: ""} | self.shelf.texts | {writer.name: writer.main.with_spelling}

    @property
    def is_full(self) -> bool:
        return len(self.texts) > MAX_DOCUMENTS

    def to_save(self) -> Shelf:
        """The shelf's copy of the open document may lag behind it, but keeps nothing deleted."""
        name, text = self._writer.name, self._writer.main.with_spelling
        if not text.startswith(self.shelf.texts.get(name, "")):
            self.shelf = Shelf(self.shelf.texts | {name: text}, self.shelf.unsaid)
        return self.shelf

    def begin_aside(self, aside: Aside) -> None:
        self._put_away_aside()
        self._writer.begin_aside(aside)

    def open(self, name: str) -> None:
        self._put_away_aside()
        if name in (texts := self.texts):
            self._switch(texts, name)

    def create(self, written: str) -> None:
        """Open a new document. `written` is its name or, if too long for that, its text."""
        if _is_name(written):
            self._switch(self.texts, self._free_name(written))
        else:
            self.open(self._shelve(written))

    def rename(self, written: str) -> None:
        old, writer = self._writer.name, self._writer
        if not _is_name(written):
            self._shelve(written)
        elif old != CONVERSATION and written.strip():
            texts = self.texts
            name, text = self._free_name(written, but=old), texts.pop(old)
            self.shelf = Shelf({name: text} | texts, self.shelf.unsaid)
            writer.rename(name)

    def discard(self) -> None:
        """Delete the open document, and the sentences learned from it. The conversation stays."""
        if (name := self._writer.name) != CONVERSATION:
            self._put_away_aside()
            texts = self.texts
            text, vocabulary = " ".join(texts.pop(name).split()), self._writer.vocabulary
            for sentence in set(vocabulary.personal.sentences):
                if sentence in text:
                    vocabulary.forget_sentence(sentence)
            self._switch(texts, CONVERSATION)
            self._writer.outbox.forget(name)

    def _put_away_aside(self) -> None:
        if not (text := self._writer.end_aside()):
            return
        if self.can_shelve:
            self._shelve(text)
        else:
            self._writer.append(text)

    def _shelve(self, text: str) -> str:
        """Keep `text` as a document, named after its first words."""
        name = self._free_name(textwrap.shorten(text, _MADE_NAME, placeholder="…").lstrip("…"))
        self.shelf = Shelf(self.texts | {name: text}, self.shelf.unsaid)
        self._tell(_("What you wrote is kept as the document “{name}”.").format(name=name))
        return name

    def _free_name(self, wanted: str, but: str | None = None) -> str:
        taken = (self.texts.keys() | {_("Conversation")}) - {but}
        stem = " ".join(wanted.split()) or _("Document")
        names = (f"{stem} {n}" if n > 1 else stem for n in range(1, len(taken) + 2))
        return next(name for name in names if name not in taken)

    def _switch(self, texts: dict[str, str], name: str) -> None:
        writer, unsaid = self._writer, self.shelf.unsaid
        if writer.name == CONVERSATION:
            unsaid = max(0, len(texts[CONVERSATION]) - writer.spoken)
        text = texts.pop(name, "")
        self.shelf = Shelf({name: text} | texts, unsaid)
        if name != writer.name:
            writer.open(Draft(text, name=name, spoken=0 if name else len(text) - unsaid))


def _is_name(written: str) -> bool:
    return len(written) <= MAX_NAME and "\n" not in written.strip()
