"""Which trials a participant gets, and in what order."""

import itertools
import string
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ...drivers.simulated.eye import Condition
from ...drivers.simulated.tracing import simulate_trial
from ...models.language.lexicon import Lexicon
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import PAPER_SCREEN, TASKS, draw, paper_keyboard
from ...stimuli.trial import Trial
from .plans import Plan

# The paper does not list its words. These are ours: three different letters each, and no Z.
WORDS = (
    *("ask", "bed", "box", "cup", "dog", "end", "fly", "gum", "hat", "ice", "jam", "key", "leg"),
    *("map", "net", "oil", "pig", "red", "sun", "two", "use", "van", "wax", "who", "yes", "you"),
)
LEXICON_SIZES = (26, 52, 104, 312)
REPETITIONS = {"easy": 6, "typing": 1}
LIVE_MODELS = {"easy": "sshmm", "typing": "tshmm"}
PICTURES = "pictures"
"""The experiment of a design file."""
STIMULI = 5

_PRACTICE_WORDS = ("cat", "now", "sit")
_KEYS = set(string.ascii_lowercase) - {"z"}
_DRAWN_FROM = 20_000


class Step(NamedTuple):
    """One trial of a design: its number, what is sought, and its stimulus."""

    number: int
    """From 1. Practice counts up to 0."""
    sought: str
    """The word, or the counting task."""
    stimulus: int


@dataclass(frozen=True)
class Design:
    """One participant's experiment: its kind, seed, repetitions and words or pictures."""

    experiment: str
    participant: str
    seed: int = 0
    repetitions: int = 1
    words: tuple[str, ...] = WORDS
    tracker_delay_ms: float = 0.0
    """How long after the eye moves its sample arrives."""
    plan: Plan | None = None

    def __post_init__(self) -> None:
        if not (self.plan or self.experiment in REPETITIONS) or not 1 <= self.repetitions <= 100:
            raise YarbusError(
                "An experiment is easy, typing or a design, with 1 to 100 repetitions."
            )
        if not (0 < len(self.words) <= 1000 and 0 <= self.tracker_delay_ms <= 1000):
            raise YarbusError("An experiment takes 1 to 1000 words, and a delay up to 1000 ms.")
        for word in self.words:
            if not (0 < len(word) <= 20 and set(word) <= _KEYS):
                raise YarbusError(f"{word[:30]!r} is not 1 to 20 letters from a to y.")

    def steps(self) -> list[Step]:
        """Practice, then each repetition in an order of its own."""
        if self.plan:
            practice, block = [], list(self.plan.trials)
        elif self.experiment == "easy":
            practice = [(task, STIMULI) for task in list(TASKS)[1::2]]
            block = list(itertools.product(TASKS, range(STIMULI)))
        else:
            practice, block = [(w, 0) for w in _PRACTICE_WORDS], [(w, 0) for w in self.words]
        in_order = self.plan and not self.plan.shuffle
        trials = [
            trial
            for repetition in range(self.repetitions)
            for trial in sorted(
                block, key=lambda planned: 0 if in_order else self.draw(repetition, planned)
            )
        ]
        numbered = enumerate(practice + trials, start=1 - len(practice))
        return [Step(number, *trial) for number, trial in numbered]

    def draw(self, *keys: object) -> int:
        """Chance that differs between participants."""
        return draw(self.seed, self.participant, *keys)


def nested_lexicons(words: Iterable[str] = WORDS, seed: int = 0) -> dict[int, Lexicon]:
    """`words`, then more and more others of three to five letters, all equally likely."""
    own = sorted(set(words))
    common = Lexicon.for_language("en", _DRAWN_FROM).words
    others = [w for w in common if 3 <= len(w) <= 5 and set(w) <= _KEYS and w not in own]
    listed = own + sorted(others, key=lambda word: draw(seed, word))
    sizes = sorted({max(size, len(own)) for size in LEXICON_SIZES})
    return {size: Lexicon(listed[:size], [1] * size, name=f"{size} nested") for size in sizes}


def simulated_typing_trials(condition: Condition, people: int, seed: int = 0) -> list[Trial]:
    """The typing experiment's stimulus phase alone, without running a session."""
    trials, px_per_deg = [], PAPER_SCREEN.px_per_deg
    for number, (person, word) in enumerate(itertools.product(range(people), WORDS)):
        keyboard = paper_keyboard(PAPER_SCREEN, seed, number)
        samples = simulate_trial(word, keyboard, px_per_deg, draw(seed, number), condition)
        trials.append(Trial(f"s{person + 1}", str(number), keyboard, samples, word, px_per_deg))
    return trials
