"""Runs a neural language model for a session, which never waits for it."""

import logging
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..formats.recording.records import Event, NoticePosted, Predicted
from ..locale import _
from .effects import Predict

if TYPE_CHECKING:
    from ...models.language.neural import NeuralModel

_log = logging.getLogger(__name__)


class Predictor:
    """Answers each question before it returns. A model that fails is told of once, and left."""

    def __init__(self, post: Callable[[Event], None]) -> None:
        self.download: float | None = None
        """How much of a model has come, from 0 to 1, while it is being downloaded."""
        self._post = post
        self._name = ""
        self._model: NeuralModel | None = None

    def ask(self, consult: Predict) -> None:
        try:
            if model := self._load(consult.model):
                self._post(_answer(model, consult))
        except Exception as error:  # whatever it is, the n-grams serve
            self._model = None
            _log.warning("The language model is not used: %s", error)
            self._post(NoticePosted(_("The neural model is not used: {cause}").format(cause=error)))

    def _load(self, name: str) -> "NeuralModel | None":
        if name != self._name:
            from ...models.language.neural import NeuralModel

            self._name, self._model = name, None
            try:
                self._model = NeuralModel(name, self._note_progress)
            finally:
                self.download = None
        return self._model

    def _note_progress(self, done_bytes: int, total_bytes: int) -> None:
        self.download = done_bytes / max(total_bytes, 1)


class BackgroundPredictor(Predictor):
    """Answers on a thread of its own, and only the newest question."""

    def __init__(self, post: Callable[[Event], None]) -> None:
        super().__init__(post)
        self._lock = threading.Lock()
        self._waiting: Predict | None = None
        self._is_busy = False

    def ask(self, consult: Predict) -> None:
        with self._lock:
            self._waiting, was_busy, self._is_busy = consult, self._is_busy, True
        if not was_busy:
            # A daemon, so that a download never keeps the program from closing.
            threading.Thread(target=self._work, name="language model", daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                consult, self._waiting = self._waiting, None
                self._is_busy = consult is not None
            if consult is None:
                return
            super().ask(consult)


def _answer(model: "NeuralModel", consult: Predict) -> Predicted:
    if not consult.sentences:
        return Predicted(consult.request, model.predict(consult.lexicon, consult.context))
    scores = model.log_probabilities(consult.context, consult.sentences, consult.lexicon.language)
    return Predicted(consult.request, scores=tuple(round(score, 3) for score in scores))
