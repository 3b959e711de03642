"""Ready phrases by category: those that come with the language, and the person's own."""

import functools
import unicodedata
from pathlib import Path
from typing import Any

from .. import locale
from ..formats.settings import Settings
from ..locale import _

_FOLDER = Path(locale.__file__).parent / "phrases"


def phrase_book(settings: Settings) -> dict[str, list[str]]:
    """The person's own come first, in their category and in any other."""
    mine, hidden = _("Mine"), set(settings.hidden_phrases)
    built_in = _built_in(settings.language)
    book: dict[str, list[str]] = {category: [] for category in (mine, *built_in)}
    for phrase in settings.phrases:
        category = settings.filed_phrases.get(phrase, mine)
        book[category if category in book else mine].append(phrase)
    for category, phrases in built_in.items():
        book[category] += [
            its for its in phrases if its not in hidden and its not in book[category]
        ]
    return book


def find_phrases(settings: Settings, words: str) -> list[str]:
    """Those in which each of `words` begins a word."""
    sought = _plain(words)
    every = dict.fromkeys(its for phrases in phrase_book(settings).values() for its in phrases)
    return [
        phrase
        for phrase in every
        if all(any(its.startswith(word) for its in _plain(phrase)) for word in sought)
    ]


def with_phrase(settings: Settings, phrase: str, category: str = "") -> dict[str, Any]:
    """The change of settings that adds it."""
    filed = settings.filed_phrases | ({phrase: category} if category else {})
    return {"phrases": list(dict.fromkeys((*settings.phrases, phrase))), "filed_phrases": filed}


def without_phrase(settings: Settings, phrase: str) -> dict[str, Any]:
    built_in = any(phrase in phrases for phrases in _built_in(settings.language).values())
    return {
        "phrases": [its for its in settings.phrases if its != phrase],
        "filed_phrases": {its: at for its, at in settings.filed_phrases.items() if its != phrase},
        "hidden_phrases": [*settings.hidden_phrases, *[phrase] * built_in],
    }


@functools.cache
def _built_in(language: str) -> dict[str, list[str]]:
    """A line that begins with # names a category. A language with no file has none."""
    path, book = _FOLDER / f"{language}.txt", dict[str, list[str]]()
    for part in path.read_text("utf-8").split("# ")[1:] if path.is_file() else ():
        category, *phrases = filter(None, part.splitlines())
        book[category] = phrases
    return book


def _plain(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    kept = (its if its.isalnum() else " " for its in letters if not unicodedata.combining(its))
    return "".join(kept).split()
