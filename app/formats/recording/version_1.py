"""Brings a version 1 recording up to date as it is read.

Its edits did not say which word they wrote, and its corrections marked only the last word, some
of them wrongly. Both are worked out again, from the edits and the actions that made them.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from ....stimuli.gaze import Sample, Tick
from ....stimuli.view import Action
from .records import Acted, Corrected, Edited, Record, Started, Word

_UNDO_DEPTH = 100


class OldEdit(msgspec.Struct, frozen=True, tag="edited"):
    """The text is now its first `keep` characters, then `add`."""

    t_ms: float
    keep: int
    add: str


class _Written(NamedTuple):
    start: int
    stop: int
    number: int
    word: str


def migrate(items: Iterable[Sample | Tick | Record | OldEdit]) -> Iterator[Sample | Tick | Record]:
    text = _Text()
    edit: OldEdit | None = None
    word: Word | None = None
    count = 0
    for item in items:
        if edit and isinstance(item, Acted | Sample | Tick | Started | OldEdit):
            yield from text.follow(edit, item.action if isinstance(item, Acted) else None, word)
            edit = None
        match item:
            case OldEdit():
                edit = item
                continue
            case Corrected():
                continue
            case Word():
                count += 1
                item = word = msgspec.structs.replace(item, number=count)
            case Acted():
                word = None
            case Started():
                text.restart(item.setup.draft.text)
        yield item
    if edit:
        yield from text.follow(edit, None, word)


class _Text:
    def __init__(self) -> None:
        self._text = ""
        self._words: list[_Written] = []
        self._past: deque[tuple[str, list[_Written], bool]] = deque(maxlen=_UNDO_DEPTH)

    def restart(self, text: str) -> None:
        self._text, self._words = text, self._words if text == self._text else []
        self._past.clear()

    def follow(
        self, edit: OldEdit, action: Action | None, word: Word | None
    ) -> Iterator[Edited | Corrected]:
        verb, value = action or ("", "")
        old, before, keep = self._text, self._words, min(max(edit.keep, 0), len(self._text))
        text, meant = old[:keep] + edit.add, verb == "clear"
        after = [written for written in before if written.stop <= keep]
        if verb == "undo":
            while self._past:
                earlier, words, meant = self._past.pop()
                if earlier == text:
                    after = words
                    break
        else:
            self._past.append((old, before, meant))
            if word:
                start = len(text) - len(edit.add.lstrip())
                after.append(_Written(start, len(text), word.number, word.word))
            elif verb in ("pick", "capital") and before and before[-1].stop == len(old):
                last = before[-1]
                after = [*before[:-1], last._replace(stop=len(text), word=value or last.word)]
        self._text, self._words = text, after[-10 * _UNDO_DEPTH :]
        last = after[-1] if after and after[-1].stop == len(text) else None
        if last and (last not in before or last.stop > keep):
            keep = min(keep, last.start)
        number = last.number if last and text[keep:].strip() == text[last.start :] else 0
        yield Edited(edit.t_ms, keep, len(old), text[keep:], number)
        was, now = (
            {written.number: written.word for written in words} for words in (before, after)
        )
        for number in sorted(was.keys() | now.keys()) if not meant else ():
            if was.get(number) != now.get(number) and not (word and number == word.number):
                yield Corrected(now.get(number, ""), number)
