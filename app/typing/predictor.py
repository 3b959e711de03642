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
    """Asks a neural model, and posts the answer. A model that fails is reported once."""

    def __init__(self, post: Callable[[Event], None]) -> None:
        self.download: float | None = None
        """How much of a model has come, from 0 to 1, while it is being downloaded."""
        self._post = post
        self._name = ""
        self._model: NeuralModel | None = None

    def ask(self, request: Predict) -> None:
        try:
            if model := self._load(request.model):
                self._post(_answer(model, request))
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

    def ask(self, request: Predict) -> None:
        with self._lock:
            self._waiting, was_busy, self._is_busy = request, self._is_busy, True
        if not was_busy:
            # A daemon, so that a download never keeps the program from closing.
            threading.Thread(target=self._work, name="language model", daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                request, self._waiting = self._waiting, None
                self._is_busy = request is not None
            if request is None:
                return
            super().ask(request)


def _answer(model: "NeuralModel", request: Predict) -> Predicted:
    if not request.sentences:
        return Predicted(request.request, model.predict(request.lexicon, request.context))
    scores = model.log_probabilities(request.context, request.sentences, request.lexicon.language)
    return Predicted(request.request, scores=tuple(round(score, 3) for score in scores))
