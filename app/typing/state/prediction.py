"""What is known of the next word before it is traced, and the asking of a neural model."""

from typing import NamedTuple

from ....models.hmm.topology import Array
from ....models.language.hub import NGRAM
from ....models.language.prior import Context, NeuralPrediction
from ...tracking.monitor import GazeMonitor
from ..effects import Emit, Predict
from .conversation import Conversation
from .preferences import Preferences
from .writer import Writer

CONTEXT, RECORDED_CONTEXT = 1000, 200
_UNREAD_MS = 400.0
"""For this long after a word, no one has yet read the next ones, so they may still change."""


class _Question(NamedTuple):
    text: str
    partner: str
    model: str
    language: str


class NextWordContext:
    """Owns the context of the next word: the text before it, and a neural model's prediction."""

    def __init__(
        self,
        writer: Writer,
        conversation: Conversation,
        preferences: Preferences,
        clock: GazeMonitor,
        emit: Emit,
    ) -> None:
        self.context = Context()
        self.request = 0
        """The number of the latest request to the neural model. Other answers are out of date."""
        self._writer, self._conversation, self._preferences = writer, conversation, preferences
        self._clock, self._emit = clock, emit
        self._asked: _Question | None = None
        self._asked_ms, self._is_ahead = 0.0, False

    @property
    def is_neural(self) -> bool:
        return self._asked is not None and self._asked.model != NGRAM

    def update(self) -> None:
        """Follow the cursor, the other person and the settings."""
        settings, text = self._preferences.in_force, self._writer.document.before[-CONTEXT:]
        partner = self._conversation.partner
        asked = _Question(text, partner, settings.language_model, settings.language)
        if asked != self._asked:
            self._asked, self._asked_ms = asked, self._clock.elapsed_ms
            self.context = Context(text, partner)
            self.ask()

    def ask(self, sentences: tuple[str, ...] = (), after: str = "") -> None:
        """Ask the neural model, if there is one, for the next word or to score `sentences`.

        `after` is what has been traced since the cursor, and is not yet in the text.
        """
        self._is_ahead = bool(after)
        self.request += 1
        if (asked := self._asked) and self.is_neural:
            text = f"{asked.text} {after}".strip(" ") if after else asked.text
            lexicon, context = self._writer.vocabulary.lexicon, Context(text, asked.partner)
            self._emit(Predict(self.request, asked.model, lexicon, context, sentences))

    def take(self, prediction: NeuralPrediction) -> bool:
        """True if it has come in time to change the suggestions that are shown."""
        if self._is_ahead:  # it is not about the word at the cursor
            return False
        self.context = Context(self.context.text, self.context.partner, prediction)
        return self._clock.elapsed_ms - self._asked_ms <= _UNREAD_MS

    def prior(self) -> Array:
        return self._writer.vocabulary.prior_after(self.context)

    def details(self) -> dict[str, str]:
        """What a word about to be written follows, for its record."""
        before, partner = self._writer.document.before, self._conversation.partner
        language = self._preferences.in_force.language
        details = {"context": before[-RECORDED_CONTEXT:], "language": language}
        return details | ({"partner": partner} if partner else {})
