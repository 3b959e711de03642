"""How a language is written: its letters, capitals and spacing. All of it is in data/."""

import functools
import json
import string
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...stimuli.errors import YarbusError
from ...stimuli.layouts import LAYOUTS

DATA = Path(__file__).with_name("data")
NO_BREAK_SPACES = "\u00a0\u202f"

_RULES: dict[str, dict[str, Any]] = tomllib.loads((DATA / "rules.toml").read_text("utf-8"))
_REFUSED = _RULES.pop("refused")
LANGUAGES = tuple(_RULES)

_MORE_MARKS = "!'\":;-/()@&+=%£$€#*_<>[]~°\\.,?…–—"
_BORROWED = "àáâãäåăąæçćčďèéêëęěğìíîïıłñńňòóôõöőøœřśšşßťùúûüůűýźżžșțţ"
"""For other people's names."""
_SETS = ("abbreviations", "clitics", "digraphs", "elided", "extra_words", "one_letter")


@dataclass(frozen=True)
class Script:
    """One language's writing rules: its alphabet, capitals, punctuation and spacing."""

    language: str
    name: str
    """In the language itself."""
    letters: str
    """All that its words are written with, in their order."""
    quotes: tuple[str, ...]
    """Pairs: the mark that opens, and the one that closes."""
    right_to_left: bool
    decimal: str
    layout: str = "qwerty"
    """Its usual one."""
    marks: str = ".,?"
    """The three that are at hand while tracing."""
    more_marks: str = ""
    opening: str = "([¿¡"
    """No space follows these."""
    closing: str = ".,?!:;)]%…°،؛؟۔·"
    """No space comes before these."""
    joining: str = "-/־@_" + NO_BREAK_SPACES
    """No space on either side."""
    spaced: str = ""
    """Marks that stand apart from their word all the same, as French ? does."""
    sentence_ends: str = ".?!…؟۔"
    question_opener: str = ""
    questions: str = ""
    """A pattern that finds, in a sentence in lower case, the sign of its being a question."""
    ordinals: bool = False
    """A stop after a small number makes it an ordinal, as in German: am 3. Mai."""
    abbreviations: frozenset[str] = frozenset()
    elided: frozenset[str] = frozenset()
    """These join the next word, as French l' does."""
    clitics: frozenset[str] = frozenset()
    """These join the word before, as English 's does."""
    capitals: tuple[tuple[str, str], ...] = ()
    """Letters whose capital is not Unicode's usual one."""
    digraphs: frozenset[str] = frozenset()
    """Both letters take the capital, as in Dutch IJs."""
    one_letter: frozenset[str] = frozenset()
    """The only letters that are words by themselves."""
    extra_words: frozenset[str] = frozenset()
    """As they are written: those of care, and others that wordfreq lacks or ranks too low."""
    size: int = 50_000
    """Of its lexicon. A language whose words have many forms needs more."""
    offensive: str = ""
    """A pattern for whole words."""

    @functools.cached_property
    def alphabet(self) -> str:
        """The letters that have keys, in their order."""
        keys = "".join(LAYOUTS[self.layout].rows)
        return "".join(sorted(keys, key=self.letters.index))

    @functools.cached_property
    def more_letters(self) -> str:
        """Those that need no key when tracing, and can be spelled. Its own come first."""
        borrowed = _BORROWED if "a" in self.alphabet else string.ascii_lowercase
        every = dict.fromkeys(self.letters + borrowed)
        return "".join(letter for letter in every if letter not in self.alphabet)

    def upper(self, text: str) -> str:
        """Letter by letter. One that has no capital of its own, as ß and ς, stays as it is."""
        own = dict(self.capitals)
        capitals = ((small, own.get(small) or small.upper()) for small in text)
        return "".join(big if self.lower(big) == small else small for small, big in capitals)

    def lower(self, text: str) -> str:
        for small, capital in self.capitals:
            text = text.replace(capital, small)
        return text.replace("İ", "i").lower()

    def capitalise(self, word: str) -> str:
        """One whose capital comes second, such as iPad, stays as it is."""
        if word[1:2].isupper():
            return word
        length = 2 if word[:2] in self.digraphs else 1
        return self.upper(word[:length]) + word[length:]


def check_language(language: str) -> None:
    if language in _REFUSED:
        raise YarbusError(f"Yarbus cannot type {language!r}: {_REFUSED[language]}.")
    if language not in LANGUAGES:
        raise YarbusError(f"There is no language {language!r}. Choose from {', '.join(LANGUAGES)}.")


@functools.cache
def script_for(language: str) -> Script:
    check_language(language)
    known = _cldr()[language] | _RULES[language]
    known |= {key: frozenset(known[key].split()) for key in _SETS if key in known}
    known["capitals"] = tuple(known.get("capitals", {}).items())
    known["quotes"] = tuple(known["quotes"])
    marks = known.get("more_marks", "") + _MORE_MARKS + "".join(known["quotes"])
    known["more_marks"] = "".join(dict.fromkeys(marks + NO_BREAK_SPACES * ("spaced" in known)))
    # A layout may have keys that the language only borrows, as Turkish has for q, w and x.
    letters = known["letters"] + known.pop("extra_letters", "")
    for key in sorted("".join(LAYOUTS[known.get("layout", Script.layout)].rows)):
        if key not in letters:
            at = letters.find(chr(ord(key) - 1)) + 1 or len(letters)
            letters = letters[:at] + key + letters[at:]
    return Script(language, **known | {"letters": letters})


@functools.cache
def _cldr() -> dict[str, dict[str, Any]]:
    return json.loads((DATA / "cldr.json").read_bytes())
