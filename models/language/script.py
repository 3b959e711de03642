"""How a language is written: its letters, capitals and spacing."""

import functools
import string
from dataclasses import dataclass


@dataclass(frozen=True)
class Script:
    language: str = "en"
    name: str = "English"
    """In the language itself."""
    alphabet: str = string.ascii_lowercase
    """The letters that have keys, in their order."""
    more_letters: str = "àáâãäåăąæçćčďèéêëęěğìíîïıłñńňòóôõöőøœřśšşßťùúûüůűýźżžșț"
    """Those that need no key when tracing, and can be spelled."""
    layout: str = "qwerty"
    """Its usual one."""
    right_to_left: bool = False
    marks: str = ".,?"
    """Those that are always at hand."""
    more_marks: str = "!'\":;-/()@&+=%£$€#*_<>[]~°\\"
    opening: str = "(["
    """No space follows these."""
    closing: str = ".,?!:;)]%…"
    """No space comes before these."""
    joining: str = "-/"
    """No space on either side."""
    sentence_ends: str = ".?!…"
    decimal: str = "."
    abbreviations: frozenset[str] = frozenset(["mr.", "mrs.", "ms.", "dr.", "st.", "etc."])
    elides: bool = False
    """A word that ends in an apostrophe joins the next, as French l' does."""

    def upper(self, text: str) -> str:
        """Letter by letter, so one with no single capital stays as it is."""
        return "".join(its.upper() if len(its.upper()) == 1 else its for its in text)

    def lower(self, text: str) -> str:
        return text.lower()

    def capitalise(self, word: str) -> str:
        return self.upper(word[:1]) + word[1:]


@functools.cache
def script_for(language: str) -> Script:
    return Script(language, "English" if language == "en" else language)
