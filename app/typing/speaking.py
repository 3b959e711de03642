"""Speaks each sentence as it ends, for those who have asked for that."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...stimuli.view import Action, Verb
from ..text.sentences import ended_since
from .state import TypingState


@contextmanager
def speaking_sentences(state: TypingState, action: Action) -> Iterator[None]:
    """Around an action. It goes by the text, so it does not matter what wrote the mark."""
    writer = state.writer
    document, before = writer.document, writer.document.text
    yield
    is_for_saying = not (state.mode.is_practising or (writer.aside and writer.aside.purpose))
    is_new = document is writer.document and action.verb not in (Verb.UNDO, Verb.REDO)
    if not (state.settings.speak_sentences and is_for_saying and is_new):
        return
    writer.settle()
    start, stop = ended_since(state.script, before, document.text)
    unsaid = document.text[0 if writer.aside else max(start, writer.spoken) : stop]
    if any(map(str.isalnum, unsaid)):
        state.conversation.say(unsaid.strip())
        writer.mark_said(stop)
        if not (document.text[stop:] or state.entry.unaccepted):
            writer.end_aside()
