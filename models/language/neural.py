"""A small pretrained language model, asked about the next word. It needs the `neural` extra."""

import math
import re
import threading
from collections.abc import Sequence
from os import PathLike

import numpy as np

from ...stimuli.errors import YarbusError
from ..hmm.topology import Array
from . import hub
from .hub import is_downloaded as is_downloaded
from .hub import is_installed as is_installed
from .lexicon import Lexicon
from .prior import COST_PER_NAT, Context, NeuralPrediction, NgramPrior
from .transformer import Floats, Memory, load_transformer, read_config

PREDICTION_BYTES = 2000

_PRIMER = """Short everyday messages.
Me: Could you open the window a little?
Me: I had a good time today.
You: Do you want anything from the shop?
Me: Yes, some milk please.
Me: What time are they coming?
Me: My back is sore.
"""
"""A model that was trained on the web has to be shown that this is talk."""
_PRIMED_LANGUAGE = "en"
_WINDOW_CHARACTERS = 300
_MOST_TOKENS = 500
_BATCH_TOKENS = 256
_FIRST_WORD = re.compile(r"(?:^|(?<=[.?!] )|(?<=\n))\w")
_LONE_I = re.compile(r"\bi\b")


class NeuralModel:
    """A pretrained transformer that predicts next words and scores sentences, locally.

    Every call blocks, so keep it off a window's thread.
    """

    def __init__(
        self, name_or_folder: str | PathLike[str] = hub.NEURAL, progress: hub.Progress | None = None
    ) -> None:
        """`neural` names the default model. The first use of a name downloads it."""
        self.name = name = str(name_or_folder)
        if not is_installed():
            raise YarbusError(f"The language model {name} needs Yarbus installed with [neural].")
        from tokenizers import Tokenizer

        self._lock = threading.Lock()
        self._tokens: list[int] = []
        self._memory: Memory = []
        self._state: Floats
        self._first_tokens: dict[str, tuple[int, int]] = {}
        self._lexicon: tuple[NgramPrior, np.ndarray] | None = None
        try:
            config = read_config(hub.fetch(name, hub.CONFIG))
            self._tokenizer = Tokenizer.from_file(hub.fetch(name, hub.TOKENIZER)).compile()
            self._network = load_transformer(config, hub.fetch(name, hub.WEIGHTS, progress))
            self._opening = [config.get("bos_token_id") or 0]
            self._stop_tokens = len(self._encode(["."])[0])
            self._read(_PRIMER)
        except Exception as error:  # the libraries raise many kinds, plain Exception among them
            cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
            raise YarbusError(f"The language model {name} did not load: {cause}.") from error

    def predict(self, lexicon: Lexicon, context: Context) -> NeuralPrediction:
        """Only what differs from the last context is read anew."""
        with self._lock:
            self._read(_prompt(context, lexicon.language))
            return self._prediction(lexicon, context, self._network.probabilities(self._state)[0])

    def log_probabilities(
        self, context: Context, sentences: Sequence[str], language: str = _PRIMED_LANGUAGE
    ) -> list[float]:
        """Of each text coming next. Give it a final mark to score its ending there too."""
        with self._lock:
            prompt = _prompt(context, language)
            self._read(prompt)
            fresh = prompt.endswith((":", ".", "?", "!"))
            texts = [_tidy(text.strip(), language, fresh) for text in sentences]
            paths = [tuple(tokens[:_BATCH_TOKENS]) for tokens in self._encode_next(texts)]
            paths = [path if text else () for path, text in zip(paths, texts, strict=True)]
            scores: dict[tuple[int, ...], float] = {(): 0.0}
            batch: dict[tuple[int, ...], None] = {}
            for path in sorted(paths):
                batch |= dict.fromkeys(path[: at + 1] for at in range(len(path)))
                if len(batch) >= _BATCH_TOKENS:
                    self._score(list(batch), scores)
                    batch = {}
            self._score(list(batch), scores)
            return [scores[path] for path in paths]

    def _score(self, paths: list[tuple[int, ...]], scores: dict[tuple[int, ...], float]) -> None:
        """Each path comes after its own beginnings. What they share is read once."""
        stems = list(dict.fromkeys(path[:-1] for path in paths if len(path) > 1))
        rows = {stem: at for at, stem in enumerate(stems)} | {(): -1}
        states = self._state
        if stems:
            tokens, parents = [stem[-1] for stem in stems], [rows[stem[:-1]] for stem in stems]
            states = np.concatenate([self._network.read(tokens, parents, self._memory)[0], states])
        chances = self._network.probabilities(states)
        for path in paths:
            chance = float(chances[rows[path[:-1]], path[-1]])
            scores[path] = scores[path[:-1]] + math.log(max(chance, 1e-40))

    def _read(self, prompt: str) -> None:
        tokens = self._opening + self._encode([prompt])[0][-_MOST_TOKENS:]
        if tokens == self._tokens:
            return
        shared = 0
        for old, new in zip(self._tokens, tokens[:-1], strict=False):
            if old != new:
                break
            shared += 1
        memory = [(keys[:, :shared], values[:, :shared]) for keys, values in self._memory]
        chain = range(-1, len(tokens) - shared - 1)
        states, self._memory = self._network.read(tokens[shared:], chain, memory)
        self._tokens, self._state = tokens, states[-1:]

    def _prediction(self, lexicon: Lexicon, context: Context, tokens: Floats) -> NeuralPrediction:
        """Words that begin with the same token share its probability as the n-grams would."""
        ngrams, firsts = self._prepared(lexicon)
        prior = ngrams.prior_after(Context(context.text, context.partner))
        sharing = np.bincount(firsts.ravel(), np.tile(prior, len(firsts)), len(tokens))
        chances: Array = prior * (tokens[firsts] / sharing[firsts]).sum(0)
        chances /= chances.sum()
        words, costs, size = [], [], len('{"words":"","costs":[]}')
        for at in np.argsort(-chances, kind="stable")[: PREDICTION_BYTES // 5].tolist():
            word, cost = lexicon.words[at], -COST_PER_NAT * math.log(max(chances[at], 1e-40))
            size += len(f"{word} {round(cost)},".encode())
            if size > PREDICTION_BYTES:
                break
            if word.split() == [word]:
                words.append(word)
                costs.append(round(cost))
        return NeuralPrediction(" ".join(words), tuple(costs))

    def _prepared(self, lexicon: Lexicon) -> tuple[NgramPrior, np.ndarray]:
        """With each word's first token: a row without a capital, and a row with."""
        if self._lexicon is None or self._lexicon[0].lexicon is not lexicon:
            known = self._first_tokens
            new = [word for word in lexicon.words if word not in known]
            for word in new:
                small, capital = self._encode_next([word, word.capitalize()])
                known[word] = small[0], capital[0]
            self._lexicon = NgramPrior(lexicon), np.array([known[w] for w in lexicon.words]).T
        return self._lexicon

    def _encode_next(self, texts: list[str]) -> list[list[int]]:
        """As they would be after a space. Llama 2's tokenizer puts one more before any text."""
        return [tokens[self._stop_tokens :] for tokens in self._encode([f". {t}" for t in texts])]

    def _encode(self, texts: list[str]) -> list[list[int]]:
        texts = [text.encode(errors="replace").decode() for text in texts]
        encode = self._tokenizer.encode
        return [encode(t, add_special_tokens=False, encode_special_tokens=True).ids for t in texts]


def _prompt(context: Context, language: str) -> str:
    primer, me, you = (_PRIMER, "Me:", "You:") if language == _PRIMED_LANGUAGE else ("", "-", "-")
    said = " ".join(_window(context.partner).split())
    *earlier, line = _tidy(_window(context.text), language).split("\n")
    turns = [f"{me} {text}" for text in earlier if text.strip()]
    turns += [f"{you} {_tidy(said, language)}"] * bool(said)
    return primer + "\n".join([*turns, " ".join([me, *line.split()])])


def _window(text: str) -> str:
    """The end of a long text. Its start moves in strides, so that what was read stays of use."""
    start = max(0, len(text) // _WINDOW_CHARACTERS - 1) * _WINDOW_CHARACTERS
    return text[start:].split(" ", 1)[-1] if start else text


def _tidy(text: str, language: str, fresh: bool = True) -> str:
    """With the capitals that the model is used to. `fresh` says that a sentence starts here."""
    text = text.replace("’", "'")
    text = _LONE_I.sub("I", text) if language == _PRIMED_LANGUAGE else text
    return _FIRST_WORD.sub(lambda m: m[0].upper() if fresh or m.start() else m[0], text)
