"""Ready phrases by category: those that come with the language, and the person's own."""

import functools
import itertools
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
            phrase for phrase in phrases if phrase not in hidden and phrase not in book[category]
        ]
    return book


def urgent_phrases(settings: Settings) -> list[str]:
    """Those of the first category that comes with the language, and the person's own in it."""
    categories = list(phrase_book(settings).values())
    return categories[1] if categories[1:] else []


def find_phrases(settings: Settings, words: str) -> list[str]:
    """Those in which each of `words` begins a word."""
    sought = _plain(words)
    every = dict.fromkeys(itertools.chain(*phrase_book(settings).values()))
    return [
        phrase
        for phrase in every
        if all(any(word.startswith(start) for word in _plain(phrase)) for start in sought)
    ]


def with_phrase(settings: Settings, phrase: str, category: str = "") -> dict[str, Any]:
    """The change of settings that adds it."""
    filed = settings.filed_phrases | ({phrase: category} if category else {})
    return {"phrases": list(dict.fromkeys((*settings.phrases, phrase))), "filed_phrases": filed}


def without_phrase(settings: Settings, phrase: str) -> dict[str, Any]:
    built_in = any(phrase in phrases for phrases in _built_in(settings.language).values())
    return {
        "phrases": [other for other in settings.phrases if other != phrase],
        "filed_phrases": {
            other: at for other, at in settings.filed_phrases.items() if other != phrase
        },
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
    kept = (c if c.isalnum() else " " for c in letters if not unicodedata.combining(c))
    return "".join(kept).split()
