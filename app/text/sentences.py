"""Whole sentences of a text: finding them, moving them and deleting them."""

import regex

from ...models.language.script import Script
from .document import Document
from .edits import Edit
from .spacing import begins_sentence

Extent = tuple[int, int]
"""Where a sentence starts and stops, without the spaces around it."""

_BREAK = regex.compile(r"[ \n]+")
_NEAR = 400
_LONGEST = 2000
"""Text that runs on for longer without an end is taken in parts."""


def sentence_from(script: Script, text: str, at: int) -> Extent:
    """The one that starts at or just after `at`; an empty one at the end of the text."""
    start = spaces.end() if (spaces := _BREAK.match(text, at)) else at
    for spaces in _BREAK.finditer(text, start):
        if _parts_sentences(script, text, spaces) or spaces.start() > start + _LONGEST:
            return start, spaces.start()
    return start, len(text)


def sentence_before(script: Script, text: str, at: int) -> Extent:
    """The last one that starts before `at`; an empty one if there is none."""
    stop = len(text[:at].rstrip(" \n"))
    floor = max(0, stop - _LONGEST)
    breaks = reversed(list(_BREAK.finditer(text, floor, stop)))
    start = next((gap.end() for gap in breaks if _parts_sentences(script, text, gap)), floor)
    return sentence_from(script, text, start) if stop else (0, 0)


def ended_since(script: Script, before: str, text: str) -> Extent:
    """All the sentences that were ended by writing on at the end of `before`; perhaps none."""
    opener = script.question_opener  # a final mark may bring one with it
    if text == before or not text.replace(opener, "").startswith(before.replace(opener, "")):
        return 0, 0
    start, stop = sentence_before(script, text, len(text))
    if not begins_sentence(script, text):
        stop = sentence_before(script, text, start)[1]
    if stop <= len(before):
        return 0, 0
    is_between = begins_sentence(script, before)
    return len(before) if is_between else sentence_before(script, before, len(before))[0], stop


def swap(document: Document, first: Extent, second: Extent) -> None:
    """What lies between them stays where it is."""
    one, other = document.text[slice(*first)], document.text[slice(*second)]
    with document.changing(forgets=False):
        document.edit(Edit(*second, one))
        document.edit(Edit(*first, other))
        document.to_end()


def delete(document: Document, sentence: Extent) -> None:
    """With one of the spaces beside it. Line breaks stay."""
    text, (start, stop) = document.text, sentence
    if text[stop : stop + 1] == " ":
        stop += 1
    elif text[start - 1 : start] == " ":
        start -= 1
    with document.changing():
        document.edit(Edit(start, stop, ""))
        document.to_end()


def _parts_sentences(script: Script, text: str, spaces: regex.Match[str]) -> bool:
    """Not before a mark that stands apart, such as the French closing quote."""
    following = text[spaces.end() : spaces.end() + 1]
    closes = following in script.spaced and following not in (pair[0] for pair in script.quotes)
    left = text[max(0, spaces.start() - _NEAR) : spaces.start()]
    return "\n" in spaces[0] or (not (following and closes) and begins_sentence(script, left))
