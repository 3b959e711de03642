"""What all task inference has in common, whether it goes by objects, pictures or movement."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ...stimuli.gaze import Fixation
from ..hmm.topology import Array
from .movement import SaccadeScale

Counts = NDArray[np.intp]
"""Numbers of fixations."""
S = TypeVar("S")


class Attended(NamedTuple):
    """The hidden state behind one fixation, as Viterbi decoding gives it."""

    name: str
    xy: tuple[float, float] | None = None
    """The centre of a spatial component, in pixels."""


@runtime_checkable
class Inference(Protocol):
    """The posterior over tasks as fixations arrive: `TaskInference`, or `SceneInference`."""

    tasks: list[str]

    def start(self) -> None:
        """Forget the fixations so far, for a new trial."""

    def update(self, fixation: Fixation) -> None: ...

    def posterior(self, pending: Fixation | None = None) -> dict[str, float]:
        """`pending` is a fixation in progress. It counts in this result only."""
        ...

    def attention(self, fixations: Sequence[Fixation], task: str) -> Sequence[str | Attended]:
        """The likeliest hidden state at each fixation, if `task` was the task."""
        ...


class TaskFilter(Protocol[S]):
    """One way for `SceneInference` to add up evidence. Its states are immutable."""

    def start(self) -> S: ...

    def step(self, state: S, fixation: Fixation) -> S: ...

    def log_odds(self, state: S) -> Array: ...

    def course(self, fixations: Sequence[Fixation], counts: Counts, person: SaccadeScale) -> Array:
        """(counts, tasks): the log odds that stepping through a whole trial would give."""
        ...


def state_names(inference: Inference, fixations: Sequence[Fixation], task: str) -> list[str]:
    states = inference.attention(fixations, task)
    return [state if isinstance(state, str) else state.name for state in states]


def normalised(log_odds: Array) -> Array:
    """Probabilities along the last axis. It spares the live path the import of SciPy."""
    chances = np.exp(log_odds - log_odds.max(-1, keepdims=True))
    return chances / chances.sum(-1, keepdims=True)
