"""Runs a recorded session again from its samples."""

import logging
from collections.abc import Callable, Iterator

from ...models.language.lexicon import Lexicon
from ...stimuli.gaze import Sample, Tick
from ..formats.recording import Recording
from ..formats.recording.records import Moved, Pressed, Started, text_after
from ..formats.setup import Setup
from .session import Listener, Session

_log = logging.getLogger(__name__)


class Replay:
    """Iterating gives the session after each sample or key press."""

    def __init__(
        self,
        recording: Recording,
        change: Callable[[Setup], Setup] = lambda setup: setup,
        listener: Listener = lambda _: None,
    ) -> None:
        self.recorded_text = ""
        """What was really typed so far, whatever today's decoder makes of the gaze."""
        self._recording, self._change, self._listener = recording, change, listener
        self._warned = False

    def __iter__(self) -> Iterator[Session]:
        session = None
        for item in self._recording:
            self.recorded_text = text_after(self.recorded_text, item)
            match item:
                case Started():
                    self._check_lexicon(item)
                    session = Session(self._change(item.setup), self._listener)
                case Sample() | Tick() if session:
                    session.feed(item)
                case Pressed() if session:
                    session.press(item.action)
                case Moved() if session:
                    session.move(item.viewport)
                case _:
                    continue
            yield session

    def _check_lexicon(self, started: Started) -> None:
        lexicon = Lexicon.for_language(started.setup.settings.language)
        if lexicon.digest != started.lexicon_digest and not self._warned:
            self._warned = True
            _log.warning("This was recorded with another lexicon (%s).", started.lexicon_name)
