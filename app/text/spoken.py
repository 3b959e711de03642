"""From text as it is written to what the voice is given."""

import unicodedata
from collections.abc import Mapping

import regex

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_APOSTROPHES = str.maketrans("", "", "'’")
_NUMBERING = regex.compile(r"^(?:0\d+[ ._-]+|\d+(?:[._]| ?- ) *)(?=\p{L})")
_LEFTOVERS = regex.compile(r"(?i)(?:\.(?:wav|mp3|flac|ogg|m4a)| ?\(\d+\))+$")
"""A suffix that Windows hid and someone typed again, or the number of a second download."""


def bare_words(text: str) -> str:
    """`text` without capitals and marks, which a file's name cannot always hold."""
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_APOSTROPHES)
    return " ".join(_WORD.findall(folded))


def words_of_file(stem: str) -> str:
    """What a sound file's name says, less any number that only keeps the files in order."""
    name = _LEFTOVERS.sub("", unicodedata.normalize("NFC", stem))
    return " ".join(_NUMBERING.sub("", name).replace("_", " ").split())


def pronounced(text: str, pronunciations: Mapping[str, str]) -> str:
    """With each listed word or name respelled, whatever its capitals."""
    if not pronunciations:
        return text
    said_as = {written.casefold(): said for written, said in pronunciations.items()}
    listed = regex.compile(r"(?if)(?<!\w)\L<words>(?!\w)", words=list(pronunciations))
    return listed.sub(lambda found: said_as.get(found[0].casefold(), found[0]), text)
