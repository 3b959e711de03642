"""The public `LanguageModel`: an n-gram or neural prior over words, chosen by name."""

from dataclasses import replace
from os import PathLike

from ...stimuli import arguments
from ..hmm.topology import Array
from .hub import NGRAM, Progress
from .lexicon import Lexicon
from .neural import NeuralModel
from .personal import PersonalWords, Vocabulary
from .prior import Context


class LanguageModel:
    """How likely each word of a lexicon is after some text. It reads nobody's profile."""

    def __init__(
        self, lexicon: Lexicon, name: str | PathLike[str] = NGRAM, progress: Progress | None = None
    ) -> None:
        """`name` is `ngram`, `neural`, or a model's name on the Hugging Face hub, or its folder."""
        self.lexicon = arguments.of_type(lexicon, Lexicon, "lexicon")
        arguments.path(name, "The model's name")
        self.vocabulary = Vocabulary(lexicon, PersonalWords())
        self.neural = None if name == NGRAM else NeuralModel(name, progress)

    def prior(self, text: str = "", partner: str = "") -> Array:
        """For `Decoder.start_word`. `partner` is what the other person just said."""
        return self.vocabulary.prior_after(self._context(text, partner))

    def next_words(
        self, text: str = "", count: int = 10, partner: str = ""
    ) -> list[tuple[str, float]]:
        """The likeliest, but for offensive words and names that neither text holds."""
        count = arguments.whole(count, "count")
        return self.vocabulary.next_words(self._context(text, partner), count)

    def _context(self, text: str, partner: str) -> Context:
        context = Context(
            arguments.of_type(text, str, "text"), arguments.of_type(partner, str, "partner")
        )
        return replace(
            context, prediction=self.neural and self.neural.predict(self.lexicon, context)
        )
