"""A simulated participant in a text-entry study. They do not get better with practice."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ...stimuli.gaze import Sample
from ...stimuli.view import Action, PageId, TypingView, Verb
from .chooser import READING_MS, SimulatedChooser
from .eye import Eye
from .typist import Typist

_PATIENCE = 50
"""Tries without a new phrase, after which they leave."""
_WORTH_READING = 3
"""With fewer letters than this to go, spelling them is quicker than reading a suggestion."""
_WAYS_BACK = (
    Action(Verb.SUBMIT),
    Action(Verb.CONFIRM),
    Action(Verb.OPEN, PageId.WAKING),
    Action(Verb.BACK),
)


class DwellTypist(Typist):
    """Spells by dwelling, and reads the first suggestion after every second letter."""

    def __init__(self, eye: Eye, see: Callable[[], TypingView]) -> None:
        super().__init__(eye, see, "dwell")

    def _spell(self, view: TypingView, piece: str) -> Iterator[Sample]:
        spelled, first = len(view.spelling), self._row(Verb.PREDICTED)[:1]
        is_due = spelled % 2 == 0 and len(piece) - spelled >= _WORTH_READING
        if first and is_due and piece.startswith(view.spelling):
            if first[0] == self._suggested(piece, Verb.PREDICTED):
                yield from self._choose(first[0].action)
                return
            yield from self._chooser.read_until(first, None)
        yield from super()._spell(view, piece)


class Transcriber:
    """Reads each phrase, starts, copies it by the method that is on the screen, and finishes."""

    def __init__(
        self, eye: Eye, see: Callable[[], TypingView], lower: Callable[[str], str]
    ) -> None:
        self._eye, self._see, self._lower = eye, see, lower
        self._chooser, self._page = SimulatedChooser(eye, see), ""

    def take_part(self) -> Iterator[Sample]:
        yield from self._eye.hold(READING_MS)
        tries, place = 0, ""
        while (view := self._see()).page != PageId.RESULTS and tries < _PATIENCE:
            tries += 1
            if view.page == PageId.READY:
                tries, place = tries * (view.text_label == place), view.text_label
                reading_ms = READING_MS * len(view.large_text.split())
                yield from self._eye.fixate(*view.regions.page[:2], reading_ms)
                yield from self._chooser.choose(Action(Verb.START))
                if (view := self._see()).presented:
                    yield from self._copy(view)
            else:
                way = next(filter(self._chooser.find, _WAYS_BACK), _WAYS_BACK[-1])
                yield from self._chooser.choose(way)

    def _copy(self, view: TypingView) -> Iterator[Sample]:
        self._page = view.page
        if view.page == PageId.LETTERS:
            typist = DwellTypist(self._eye, self._see_without_capitals)
        else:
            typist = Typist(self._eye, self._see_without_capitals, "predictions")
        for sample in typist.type(view.presented):
            yield sample
            if self._page in (PageId.READY, PageId.RESULTS):  # they have finished it by accident
                return

    def _see_without_capitals(self) -> TypingView:
        """Capitals are not scored, so a name that is given one is left as it is."""
        view = self._see()
        self._page = view.page
        return replace(view, text=self._lower(view.text), spelling=self._lower(view.spelling))
