"""Warnings about storage, which are put into the language in use each time that they are shown."""

import logging
import time
from collections.abc import Hashable
from typing import NamedTuple

from ..locale import N_, _

NEWS_S = 120
_log = logging.getLogger(__name__)

# The usual kinds of file and causes of failure, listed so that they are translated.
_KINDS = (N_("draft"), N_("documents"), N_("settings"), N_("dictionary"), N_("calibration"))
_CAUSES = (
    N_("No space left on device"),
    N_("Permission denied"),
    N_("Input/output error"),
    N_("Read-only file system"),
)


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


class _Problem(NamedTuple):
    message: str
    fields: dict[str, str]
    expires_s: float


class Problems:
    """The warnings that a person should see now. Any thread may add, withdraw or read them."""

    def __init__(self) -> None:
        self._current: dict[Hashable, _Problem] = {}

    def add(self, about: Hashable, message: str, lasting: bool = True, **fields: str) -> None:
        """It replaces any other `about` the same thing. Unless `lasting`, it goes by itself."""
        before = self._current.get(about)
        if not before or (before.message, before.fields) != (message, fields):
            _log.warning("%s", message.format(**fields))
        expires_s = float("inf") if lasting else time.monotonic() + NEWS_S
        self._current[about] = _Problem(message, fields, expires_s)

    def withdraw(self, about: Hashable) -> None:
        self._current.pop(about, None)

    def lines(self) -> list[str]:
        """The lasting ones come last, since a window has room only for the last few."""
        current = sorted(self._current.copy().values(), key=lambda problem: problem.expires_s)
        return [
            _(message).format(**{name: _(value) for name, value in fields.items()})
            for message, fields, expires_s in current
            if time.monotonic() < expires_s
        ]
