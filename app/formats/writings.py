"""What is kept of a person's words: their texts, their dictionary, and what they have said."""

from dataclasses import dataclass, field

from ...models.language.personal import PersonalWords
from .storage import Stored


@dataclass(frozen=True)
class Draft:
    """The text being written."""

    text: str = ""
    spelling: str = ""
    name: str = ""
    """Of the document that it is; empty for the conversation."""
    spoken: int = 0
    """How many of its characters have been said."""


@dataclass(frozen=True)
class Shelf:
    texts: dict[str, str] = field(default_factory=dict[str, str])
    """Every document by its name, the last used first. The open one is newer in the draft."""
    unsaid: int = 0
    """How many characters at the end of the conversation were still to be said."""


@dataclass(frozen=True)
class Said:
    lines: tuple[str, ...] = ()
    """The newest first."""


DRAFT = Stored("draft", Draft, in_parts=True)
SHELF = Stored("documents", Shelf, in_parts=True)
SAID = Stored("said", Said, in_parts=True)
WORDS = Stored("dictionary", PersonalWords, in_parts=True)
