"""The ways of tracing, by the value of their setting."""

from ..state import TypingState
from .sentences import SentenceEntry
from .words import WordEntry

_ENTRIES = {"words": WordEntry, "sentences": SentenceEntry}


def entry_for(state: TypingState) -> type[WordEntry | SentenceEntry]:
    method = _ENTRIES[state.settings.entry]
    return method if method.suits(state) else WordEntry
