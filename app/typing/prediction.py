"""What is known of the next word before it is traced, and the asking of a neural model."""

from collections.abc import Callable

from ...models.language.hub import NGRAM
from ...models.language.lexicon import Lexicon
from ...models.language.prior import Context, NeuralPrediction
from ..formats.settings import Settings
from .effects import Predict
from .writing import Writer

_CONTEXT = 1000
_UNREAD_MS = 400.0
"""For this long after a word, no one has yet read the next ones, so they may still change."""


class NextWordContext:
    def __init__(self, emit: Callable[[Predict], None]) -> None:
        self.partner = ""
        """What the other person has just said."""
        self.context = Context()
        self.request = 0
        """An answer to any other is out of date."""
        self._emit = emit
        self._asked: tuple[str, str, str] | None = None
        self._asked_ms = 0.0

    def look_ahead(self, writer: Writer, settings: Settings, elapsed_ms: float) -> None:
        asked = (writer.document.before[-_CONTEXT:], self.partner, settings.language_model)
        if asked != self._asked:
            self._asked, self._asked_ms = asked, elapsed_ms
            self.context = Context(*asked[:2])
            self.consult(writer.vocabulary.lexicon)

    @property
    def consults(self) -> bool:
        return self._asked is not None and self._asked[2] != NGRAM

    def consult(self, lexicon: Lexicon, sentences: tuple[str, ...] = ()) -> None:
        self.request += 1
        if self._asked and self.consults:
            context = Context(*self._asked[:2])
            self._emit(Predict(self.request, self._asked[2], lexicon, context, sentences))

    def take(self, advice: NeuralPrediction, elapsed_ms: float) -> bool:
        """True if it has come in time to change the next words on offer."""
        self.context = Context(self.context.text, self.context.partner, advice)
        return elapsed_ms - self._asked_ms <= _UNREAD_MS
