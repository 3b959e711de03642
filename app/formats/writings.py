"""What is kept of a person's words: their texts, their dictionary, and what they have said."""

from dataclasses import dataclass, field

from ...models.language.personal import PersonalWords
from .storage import Stored


@dataclass(frozen=True)
class SavedAside:
    """A short text that is being written in front of the draft, such as a document's name."""

    purpose: str = ""
    text: str = ""
    spelling: str = ""


@dataclass(frozen=True)
class Draft:
    """The text being written."""

    text: str = ""
    spelling: str = ""
    name: str = ""
    """Of the document that it is; empty for the conversation."""
    spoken: int = 0
    """How many of its characters have been said."""
    aside: SavedAside | None = None
    unaccepted: str = ""
    """Words of a sentence that are traced, and have not yet joined the text or the aside."""
    sent: dict[str, int] = field(default_factory=dict[str, int])
    """By document, how many of its characters have been sent to another program."""


@dataclass(frozen=True)
class Shelf:
    """All of a person's documents."""

    texts: dict[str, str] = field(default_factory=dict[str, str])
    """Every document by its name, the last used first. The open one is newer in the draft."""
    unsaid: int = 0
    """How many characters at the end of the conversation were still to be said."""


@dataclass(frozen=True)
class Said:
    """What a person has lately said aloud."""

    lines: tuple[str, ...] = ()
    """The newest first."""


DRAFT = Stored("draft", Draft, in_parts=True)
SHELF = Stored("documents", Shelf, in_parts=True)
SAID = Stored("said", Said, in_parts=True)
WORDS = Stored("dictionary", PersonalWords, in_parts=True)
