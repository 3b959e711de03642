"""From fixations on a keyboard to whole sentences, with nothing needed between the words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation, Sample
from ...stimuli.keyboard import Keyboard
from ...stimuli.screen import Box, check_scale
from ..gaze.adaptation import Adaptation
from ..hmm.topology import Array
from ..hmm.tree import Indices
from ..language.language_model import LanguageModel
from ..language.lexicon import Lexicon, key_paths, normalise
from ..language.prior import Context, NgramPrior, Prior
from ..language.text import sentence_so_far
from ..words.builtin import resolve_model
from ..words.decoder import typeable
from ..words.keyboard_model import KeyboardModel
from ..words.model import Model
from .emissions import SentenceParameters, WordSpotter
from .lattice import (
    HISTORY_WORDS,
    History,
    LatticeBuilder,
    Node,
    Path,
    WordSpan,
    best_paths,
    cut,
    log_sum,
)
from .readings import AlignedWord, Alternative, Reading, aligned_words
from .search import SearchState, SentenceSearch
from .suggesting import Suggester

_PATHS, _LIKELY = 4, 1e-3
_RESCORED_PATHS, _POSSIBLE = 30, 1e-5
_RESCORING_WEIGHT = 0.5
_AIMLESS_LOG_ODDS = -3.5
_SPACING_WORDS, _SPACING_RATE, _SPACING_LIMITS = 30, 0.3, (0.003, 0.997)
_SUGGESTING = SentenceParameters(gaze_weight=0.95)
"""Each word then has its whole context, so the language can count for more."""
_LOG_AGAIN = math.log(0.05)
"""Someone who deletes a word seldom wants that very word in its place."""
_TAUGHT_SPACING = 0.99
"""With suggestions, the hint tells a newcomer to glance at a bar after every word."""


class SentenceDecoder:
    """Decodes fixations on a keyboard into a sentence, with no dwell between its words.

    Call `update` with each fixation, `best` at any time, and `start` between sentences.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        keyboard: Keyboard,
        px_per_deg: float,
        model: Model | str | None = None,
        prior: Prior | LanguageModel | None = None,
        adaptation: Adaptation | None = None,
        space: Box | None = None,
        *,
        adapt: bool | None = None,
        open_words: int = 3,
        settings: SentenceParameters | None = None,
        suggest: bool = False,
    ) -> None:
        """Without `space`, a fixation below the keys serves as one at the space bar.

        A word settles once `open_words` others have ended after it.

        With `suggest`, a fixation on the space bar takes the word that `suggestion` last gave,
        and one as far above the keys ends the word as it was traced.
        """
        px_per_deg = check_scale(arguments.number(px_per_deg, "px_per_deg"))
        self.lexicon = arguments.of_type(lexicon, Lexicon, "lexicon")
        self.keyboard = arguments.of_type(keyboard, Keyboard, "keyboard")
        self.space = None if space is None else arguments.box(space, "space")
        self.model = resolve_model(model, "default")
        if not self.model.by_letter:
            raise YarbusError(f"{self.model.name} cannot decode sentences. Use the default model.")
        prior = prior.vocabulary if isinstance(prior, LanguageModel) else prior
        if not (prior is None or hasattr(prior, "log_probabilities")):
            raise YarbusError(f"prior must be a LanguageModel, not a {type(prior).__name__}.")
        self.prior: Prior = prior or NgramPrior(lexicon)
        if self.prior.lexicon.words != lexicon.words:
            raise YarbusError("The prior was made for another lexicon.")
        self.adapt = not self.model.is_from_paper if adapt is None else adapt
        self.adaptation = (
            Adaptation()
            if adaptation is None
            else arguments.of_type(adaptation, Adaptation, "adaptation")
        )
        """What has been learned of this person. A change counts from the next `start`."""
        self._px_per_deg, self._open_words = px_per_deg, max(open_words, 1)
        self.suggest = arguments.flag(suggest, "suggest")
        self._settings = settings or (_SUGGESTING if self.suggest else SentenceParameters())
        self._settled: list[AlignedWord] = []
        self._bonuses: dict[History, float] = {}
        self.start()

    def start(self, context: Context | str = "") -> None:
        """Drop the sentence so far. `context` is what comes before the next."""
        context = (
            context
            if isinstance(context, Context)
            else Context(arguments.of_type(context, str, "context"))
        )
        before = sentence_so_far(context.text, self.lexicon.language)
        self._before = tuple(before[-HISTORY_WORDS - 1 :])
        self._context = context
        self._openings: dict[History, Array] = {(): np.log(self.prior.prior_after(context))}
        """The log prior of the next word, where more is known than the last two words."""
        words = typeable(self.lexicon, tuple(sorted(self.keyboard.groups.values())), True)
        on_keyboard = self._on_keyboard(self.adaptation)
        self._spotter = WordSpotter(
            on_keyboard, words, self.lexicon.prior, self.space, self._settings, self.suggest
        )
        self._suggester = Suggester(words, self._spotter, self._language, self._may_suggest)
        self._search = SearchState((), {0: [self._keep([])]}, self._spotter.start)
        self._pins: dict[Alternative, AlignedWord] = {}
        self._deleted: set[tuple[int, str]] = set()
        """With `suggest`: words that were taken back, each with its place in the sentence."""
        spacing = self.adaptation.spacing
        is_new = self.suggest and spacing == Adaptation().spacing
        self._usual_spacing = _TAUGHT_SPACING if is_new else spacing
        self._changed()

    def update(self, fixation: Fixation, samples: Sequence[Sample] = ()) -> None:
        """Count a fixation, wherever it was. One whose numbers are absurd is ignored.

        `samples`, the recent gaze in order of time, adds what happened on the way to it.
        """
        if (fixation := arguments.fixation(fixation)).usable:
            samples = arguments.sample_list(samples)
            self._take_by_glimpse(fixation, samples)
            _, search = self._step(fixation, samples)
            if taken := self._taken(search):
                self._take(taken, search)
                return
            if self.suggest:
                self._suggester.finish(search, self._spacing(self._settled))
            self._search = search
            self._settle()

    def suggestion(self, pending: Fixation | None = None, samples: Sequence[Sample] = ()) -> str:
        """The one word to show where the eyes are; empty if there is none, or without `suggest`.

        Call it with the fixation in progress as that grows. The word that it gives is the one that
        a fixation on the space bar takes.
        """
        if self.suggest and (pending := arguments.pending(pending)):
            samples = arguments.sample_list(samples)
            self._take_by_glimpse(pending, samples)
            search = self._step(pending, samples)[1]
            if not self._taken(search):
                self._suggester.follow(search, self._spacing(self._settled))
        return self._suggester.word

    def completions(self) -> list[tuple[str, float]]:
        """With `suggest`: the likeliest words under way, as of the last suggestion."""
        return [(found.word, found.probability) for found in self._suggester.completions.words]

    def take(self) -> bool:
        """Take the suggestion without a fixation on the bar, as a switch does. False if none."""
        if taken := self._with_suggestion(self._search):
            self._take(taken, self._search)
        return bool(taken)

    def untake(self) -> bool:
        """Put the last word back as it was traced, if it is a suggestion that changed the trace."""
        every = self._all(self._search)
        last = every[-1] if every else None
        if not (last and last.traced and last.choices[1:]):
            return False
        self.fix(-1, last.choices[1].word)
        self._settled[-1] = self._settled[-1]._replace(traced="")
        return True

    def completed(self) -> list[bool]:
        """For each of `best().words`, whether its last letters were never looked at."""
        return [bool(aligned.traced) for aligned in self._all(self._search)]

    def expect(self, context: Context) -> None:
        """Predict the word after the settled ones from `context`, such as a neural model's."""
        history = self._settled[-1].history if self._settled else ()
        self._openings[history] = opening = np.log(self.prior.prior_after(context))
        for at, word in self._deleted:
            if at == len(self._settled) and word in self.lexicon.index:
                opening[self.lexicon.index[word]] += _LOG_AGAIN
        self._suggester.forget_priors()
        self._changed()

    def best(self, pending: Fixation | None = None, samples: Sequence[Sample] = ()) -> Reading:
        """The words if the sentence ends now.

        `pending`, a fixation in progress, counts only here.
        """
        pending = arguments.pending(pending)
        if pending not in self._readings:
            if pending:
                self._readings = {
                    key: reading for key, reading in self._readings.items() if not key
                }
            search = (
                self._step(pending, arguments.sample_list(samples))[1] if pending else self._search
            )
            taken = pending and self._taken(search)
            words = tuple(aligned.word for aligned in taken or self._all(search))
            scores = [taken[-1].score] if taken else [node.score for node in search.ends]
            log_odds = _AIMLESS_LOG_ODDS - log_sum(scores)
            aimless = 0.5 + 0.5 * math.tanh(log_odds / 2) if words else float(search.taken > 0)
            self._readings[pending] = Reading(words, aimless)
        return self._readings[pending]

    def fix(self, index: int, word: str) -> None:
        """Make `word` certain in place of `best().words[index]`, and decode again around it.

        It need not be an alternative, nor in the lexicon. An empty one takes the word out.
        """
        word = normalise(arguments.of_type(word, str, "word"))
        every, search = self._all(self._search), self._search
        index = arguments.whole(index, "index", -len(every) - 1)
        if not -len(every) <= index < len(every):
            raise YarbusError(f"There is no word {index} in a sentence of {len(every)}.")
        index %= len(every)
        self._suggester.reset()
        old = every[index]
        if self.suggest:
            self._settled = [aligned.settled() for aligned in every]
            self._replace_settled(index, word)
            return
        # An alternative may reach into fixations that `drop_last` has since taken back.
        choices = (choice for choice in old.choices if choice.stop <= search.taken)
        span = next((choice for choice in choices if choice.word == word), old.choices[0])
        pin = Alternative(word, span.start, span.stop)
        if pin.start < search.oldest:
            self._settled[index : index + 1] = [old.fixed(word)] * bool(word)
            self._changed()
            return
        self._pins = {
            other: aligned
            for other, aligned in self._pins.items()
            if other.stop > search.oldest and (other.stop <= pin.start or pin.stop <= other.start)
        } | {pin: old.fixed(word)}
        # What is on show before its neighbour stays, whether or not it had settled.
        kept = [
            aligned
            for at, aligned in enumerate(every[:index])
            if aligned.stop <= pin.start and (at < index - 1 or aligned.start < search.oldest)
        ]
        root = self._keep(kept)
        root.at = max(root.at, search.oldest)
        self._search = self._searcher().again(search, root)
        self._settle()

    def drop_last(self) -> None:
        """Take back the last word with its fixations. The words before it settle."""
        every = self._all(self._search)
        if self.suggest and every:
            self._deleted = {(at, w) for at, w in self._deleted if at == len(every) - 1}
            self._deleted.add((len(every) - 1, every[-1].word.text))
        root = self._keep(every[:-1])
        root.spaced = True
        self._suggester.reset()
        self._pins = {pin: aligned for pin, aligned in self._pins.items() if pin.stop <= root.at}
        self._search = self._search.until(root, self._spotter.start)
        self._changed()
        if self.suggest:
            self._expect_next()

    def n_best(self, count: int = _RESCORED_PATHS) -> list[tuple[str, float]]:
        """The likeliest whole texts with their probabilities. They share the settled words."""
        paths = self._paths(self._search.ends, arguments.whole(count, "count", 1), _POSSIBLE)
        total = log_sum([path.score for path in paths])
        return [(" ".join(self._words(path)), math.exp(path.score - total)) for path in paths]

    def rescore(self, log_probabilities: Mapping[str, float]) -> None:
        """Weigh in another language model's scores for texts from `n_best`.

        They go on counting for whatever begins with those texts, until the next call or repair.
        """
        self._bonuses = {}
        named = arguments.of_type(arguments.by_name(log_probabilities), dict, "The scores")
        scored = {
            tuple(str(text).split()): arguments.number(score, "A score")
            for text, score in named.items()
        }
        for words, score in scored.items():
            if math.isfinite(score):
                self._bonuses[words] = _RESCORING_WEIGHT * (score - self._log_probability(words))
        self._changed()

    def learned(self) -> Adaptation:
        """What `adaptation` would be if the sentence were accepted now.

        Each word teaches as far as it is likely. Seeming aimless does not stop it, since that is
        how a badly calibrated person's sentences seem.
        """
        adaptation = self.adaptation
        if not self.adapt:
            return adaptation
        every, search = self._all(self._search), self._search
        for aligned in every:
            word = aligned.word
            if (
                aligned.start >= search.oldest
                and key_paths([word.text], self.keyboard.keys.keys())[0]
            ):
                fixations = [search.fixation_at(at) for at in range(aligned.start, aligned.stop)]
                lesson = [(aligned.traced or word.text, word.probability)]
                adaptation = self._on_keyboard(adaptation).learn(fixations, lesson)
        return replace(adaptation, spacing=self._spacing(every))

    def _may_suggest(self, word: str) -> bool:
        return not self.lexicon.is_offensive(word)

    def _taken(self, search: SearchState) -> list[AlignedWord]:
        """Every word, if the newest fixation of `search` is a glance that ends one; else none."""
        if not self.suggest:
            return []
        spacing, words = self._spacing(self._settled), list[AlignedWord]()
        if self._suggester.is_taken(search, spacing):
            words = self._with_suggestion(self._search)
        elif self._suggester.is_kept(search, spacing):
            words = self._all(search)
        if len(words) <= len(self._settled):
            return []
        glance = search.steps[-1].column.space  # it too tells typing from aimless gaze
        return [*words[:-1], words[-1]._replace(score=words[-1].score + glance)]

    def _take_by_glimpse(self, fixation: Fixation, samples: Sequence[Sample]) -> None:
        """A glance at the bar can be too brief for the detector, and show only as a turn."""
        if self.suggest and self._search.progress.previous:
            previous = self._search.steps[-1].fixation
            turn = self._spotter.on_keyboard.with_glimpses([fixation], samples, previous)[0]
            keys = self.keyboard.box
            if turn != fixation and abs(turn.y - keys.y) > keys.height / 2 >= abs(
                fixation.y - keys.y
            ):
                search = self._searcher().step(self._search, turn)
                if taken := self._taken(search):
                    self._take(taken, search)

    def _with_suggestion(self, search: SearchState) -> list[AlignedWord]:
        """Every word, with the suggestion in place of the trace under way."""
        if not (found := self._suggester.completion(search, self._spacing(self._settled))):
            return []
        source, every = found.source, self._all(search)
        spans = self._paths([source], _PATHS, _LIKELY)[0].spans
        as_traced = [aligned.word for aligned in every[-1:] if aligned.start >= source.at]
        last = self._suggester.aligned(found, search, as_traced)
        return [*self._settled, *self._aligned(search, spans, [source]), last]

    def _take(self, words: list[AlignedWord], search: SearchState) -> None:
        root = self._keep(words)
        root.at, root.spaced = search.taken, True
        self._search = search.until(root, self._spotter.start)
        self._suggester.reset()
        self._expect_next()

    def _replace_settled(self, index: int, word: str) -> None:
        """Each word was read as it was ended, so nothing around it is decoded again."""
        old, history = self._settled[index], ()
        self._settled[index : index + 1] = [old.fixed(word)] * bool(word)
        for at, aligned in enumerate(self._settled):
            history = (*history, aligned.word.text)[-HISTORY_WORDS:]
            self._settled[at] = aligned._replace(history=history)
        # A word that the person chose is no aimless gaze.
        self._take([a._replace(score=max(a.score, 0.0)) for a in self._settled], self._search)

    def _expect_next(self) -> None:
        """The whole context predicts the next word better than the lattice's two words do."""
        text = " ".join([self._context.text, *(aligned.word.text for aligned in self._settled)])
        self._openings = {(): self._openings[()]}
        self.expect(Context(text, self._context.partner))

    def _on_keyboard(self, adaptation: Adaptation) -> KeyboardModel:
        known = adaptation if self.adapt else adaptation.unlearned()
        return KeyboardModel(self.model, self.keyboard, self._px_per_deg, known)

    def _changed(self) -> None:
        self._readings: dict[Fixation | None, Reading] = {}
        self._provisional: tuple[list[Fixation], SearchState] | None = None

    def _step(
        self, fixation: Fixation, samples: Sequence[Sample]
    ) -> tuple[list[Fixation], SearchState]:
        search, searcher = self._search, self._searcher()
        previous = search.steps[-1].fixation if search.steps else None
        observed = self._spotter.on_keyboard.with_glimpses([fixation], samples, previous)
        if not (self._provisional and self._provisional[0] == observed):
            for each in observed:
                search = searcher.step(search, each)
            self._provisional = observed, search
        return self._provisional

    def _searcher(self) -> SentenceSearch:
        settings = self._settings
        sizes = settings.node_width, settings.most_nodes, settings.most_sources, settings.most_edges
        builder = LatticeBuilder(
            self.lexicon.words, self._language, self._spacing(self._settled), *sizes
        )
        return SentenceSearch(self._spotter, builder, list(self._pins))

    def _language(self, history: History, words: Indices) -> Array:
        if history in self._openings:
            return self._openings[history][words]
        before = self._before if len(history) < HISTORY_WORDS else ()
        return self.prior.log_probabilities((*before, *history), words)

    def _spacing(self, words: list[AlignedWord]) -> float:
        share = self._usual_spacing
        for aligned in words[-_SPACING_WORDS:][1:]:
            share += _SPACING_RATE * (_SPACING_LIMITS[aligned.spaced] - share)
        return share

    def _settle(self) -> None:
        # The last fixations may be half a word, which reads as several. So go by what is before.
        search = self._search
        ends = search.nodes.get(search.progress.leader) or search.ends
        spans = self._paths(ends, _PATHS, _LIKELY)[0].spans[: -self._open_words]
        root = spans[-1].end if spans else search.overdue_root()
        if root:
            if not spans:
                ends, spans = search.ends, self._paths([root], _PATHS, _LIKELY)[0].spans
            self._settled += [aligned.settled() for aligned in self._aligned(search, spans, ends)]
            self._search = search._replace(nodes=cut(search.nodes, root))
        self._changed()

    def _keep(self, words: list[AlignedWord]) -> Node:
        """Settles `words` and forgets the rest. Returns the node to go on from."""
        self._settled, self._bonuses = [aligned.settled() for aligned in words], {}
        if not words:
            return Node(0, (), True, 0.0)
        return Node(words[-1].stop, words[-1].history, False, words[-1].score)

    def _all(self, search: SearchState) -> list[AlignedWord]:
        spans = self._paths(search.ends, _PATHS, _LIKELY)[0].spans
        return [*self._settled, *self._aligned(search, spans, search.ends)]

    def _aligned(
        self, search: SearchState, spans: Sequence[WordSpan], ends: list[Node]
    ) -> list[AlignedWord]:
        return [
            aligned._replace(word=pinned.word, choices=pinned.choices)
            if (pinned := self._pins.get(aligned.choices[0]))
            else aligned
            for aligned in aligned_words(spans, ends, search.fixation_at)
        ]

    def _paths(self, ends: list[Node], count: int, least: float) -> list[Path]:
        if not self._bonuses:
            return best_paths(ends, count, least)
        paths = best_paths(ends, max(count, _RESCORED_PATHS), _POSSIBLE)
        paths = [path._replace(score=path.score + self._bonus(self._words(path))) for path in paths]
        return sorted(paths, key=lambda path: -path.score)[:count]

    def _words(self, path: Path) -> History:
        return (
            *(aligned.word.text for aligned in self._settled),
            *(span.word for span in path.spans),
        )

    def _bonus(self, words: History) -> float:
        """That of the longest text that was scored and that `words` begin with; else the least."""
        for length in range(len(words), len(self._settled), -1):
            if words[:length] in self._bonuses:
                return self._bonuses[words[:length]]
        return min(self._bonuses.values())

    def _log_probability(self, words: History) -> float:
        """What the search gave to those of `words` that have not settled."""
        index = self.lexicon.index
        return sum(
            self._language(words[:at][-HISTORY_WORDS:], np.array([index[word]])).item()
            for at, word in enumerate(words)
            if at >= len(self._settled) and word in index
        )
