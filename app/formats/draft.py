"""The text being written."""

from dataclasses import dataclass

from .storage import Document


@dataclass(frozen=True)
class Draft:
    text: str = ""
    spelling: str = ""


DRAFT = Document("draft", Draft)
