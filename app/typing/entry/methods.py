"""The ways of tracing, by the value of their setting."""

from ..state import TypingState
from .early import EarlyEntry
from .sentences import SentenceEntry
from .words import WordEntry

_ENTRIES = {"words": WordEntry, "sentences": SentenceEntry}


def entry_for(state: TypingState) -> type[WordEntry | SentenceEntry]:
    method = _ENTRIES[state.settings.entry]
    if method is SentenceEntry and state.settings.finish_early:
        method = EarlyEntry
    return method if method.suits(state) else WordEntry
