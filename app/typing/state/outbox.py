"""What of each document another program already holds, so that Send brings it up to date."""

import os.path
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from ...text.document import UNDO_DEPTH, Change
from ...text.edits import Edit


@dataclass(frozen=True)
class _Sent:
    """One view of what has been sent."""

    ends: dict[str, int]
    """By document: the text before this position has been sent, and is beyond recall."""
    name: str = ""
    erasable: str = ""
    """What stands just before the other program's cursor. It came from the document `name`."""
    erasable_end: int = 0
    """The position in that document at which it ended."""
    is_fresh: bool = False
    """A key or click has moved the cursor, so what is sent next needs no space before it."""

    def sealed(self) -> "_Sent":
        ends = self.ends | ({self.name: self.erasable_end} if self.erasable else {})
        return _Sent(ends, is_fresh=self.is_fresh and not self.erasable)

    def wanted(self, text: str, start: int) -> str:
        return text[start:].lstrip(" ") if self.is_fresh else text[start:]

    def about(self, name: str) -> "_Sent":
        return self if name == self.name else self.sealed()

    def with_end(self, name: str, end: int) -> "_Sent":
        return replace(self, ends=self.ends | {name: end})


class Outbox:
    """Owns the account of what was sent. Backspaces never go past a key, click or line break."""

    def __init__(self, ends: dict[str, int]) -> None:
        self._delivered = _Sent(ends)
        self._on_its_way: _Sent | None = None
        """What `_delivered` becomes if the text that is being typed arrives."""
        self._past_ends: deque[int] = deque(maxlen=UNDO_DEPTH)
        """How much of the open document was beyond recall before each change, for Undo."""

    @property
    def is_busy(self) -> bool:
        return self._on_its_way is not None

    @property
    def ends(self) -> dict[str, int]:
        """How much of each document has been sent, for the next session."""
        return {name: end for name, end in self._delivered.sealed().ends.items() if end}

    def unsent(self, name: str, text: str) -> tuple[int, str]:
        """The backspaces, and then the text, that would bring the other program up to date."""
        sent = (self._on_its_way or self._delivered).about(name)
        wanted = sent.wanted(text, sent.ends.get(name, 0))
        kept = len(os.path.commonprefix([sent.erasable, wanted]))
        return len(sent.erasable) - kept, wanted[kept:]

    def begin(self, name: str, text: str) -> None:
        """What `unsent` gave is now being typed."""
        sent = self._delivered.about(name)
        start = max(sent.ends.get(name, 0), text.rfind("\n") + 1)  # a line break is Enter
        ends, erasable = sent.ends | {name: start}, sent.wanted(text, start)
        self._on_its_way = _Sent(ends, name, erasable, len(text), sent.is_fresh)

    def end(self, has_arrived: bool, is_uncertain: bool) -> None:
        """`is_uncertain` if typing broke off, so that some part of it may have arrived."""
        if self._on_its_way and has_arrived:
            self._delivered = self._on_its_way
        self._on_its_way = None
        if is_uncertain:
            self.seal()

    def seal(self) -> None:
        """The other program's cursor may have moved, so nothing that was sent can be erased."""
        self._update(lambda sent: replace(sent.sealed(), is_fresh=True))

    def forget(self, name: str) -> None:
        """Count none of this document as sent."""
        self._past_ends.clear()
        self._set_end(name, 0)

    def rename(self, old: str, new: str) -> None:
        def renamed(sent: _Sent) -> _Sent:
            ends = {new if name == old else name: end for name, end in sent.ends.items()}
            return replace(sent, ends=ends, name=new if sent.name == old else sent.name)

        self._update(renamed)

    def leave_document(self) -> None:
        """Its undo history ends."""
        self._past_ends.clear()

    def follow(self, name: str, change: Change) -> None:
        """Keep the positions in step with a change to the document `name`."""
        sent = self._on_its_way or self._delivered
        sent = sent.about(name) if change.forgets else sent.sealed()
        if not change.is_undo:
            self._past_ends.append(sent.ends.get(name, 0))
        if change.forgets:
            for edit in change.edits:
                self._update(lambda sent, edit=edit: _after_edit(sent, name, edit))
        else:  # Clear, or its undoing: the other program keeps what it has
            self._set_end(name, 0)
        if change.is_undo and self._past_ends:
            end = self._past_ends.pop()
            self._update(lambda sent: sent.with_end(name, max(sent.ends.get(name, 0), end)))

    def _set_end(self, name: str, end: int) -> None:
        self._update(lambda s: (s.sealed() if s.name == name else s).with_end(name, end))

    def _update(self, step: Callable[[_Sent], _Sent]) -> None:
        self._delivered = step(self._delivered)
        self._on_its_way = self._on_its_way and step(self._on_its_way)


def _after_edit(sent: _Sent, name: str, edit: Edit) -> _Sent:
    def moved(at: int) -> int:
        growth = len(edit.text) - (edit.stop - edit.start)
        return max(at, edit.stop) + growth if edit.start < at else at

    if name == sent.name:
        sent = replace(sent, erasable_end=moved(sent.erasable_end))
    return sent.with_end(name, moved(sent.ends.get(name, 0)))
