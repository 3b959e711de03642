"""A second hidden chain beside the hypotheses' own, such as a tracker's offset.

The tree is copied once for each of its values, so the usual forward step serves (a factorial HMM).
"""

import numpy as np

from .forward import State
from .topology import Array
from .tree import Tree


class Layers(Tree[int]):
    """Copies of a tree, end to end. Symbols and hypotheses are numbered layer by layer."""

    def __init__(self, tree: Tree[str], count: int) -> None:  # pyright: ignore[reportMissingSuperCall]
        layer = np.arange(count)[:, None]
        self.symbols, self.size, self.runs = range(count * len(tree.symbols)), count * tree.size, []
        self.codes = (tree.codes + len(tree.symbols) * layer).ravel()
        self.ends, self.firsts, self.seconds, self.parents = (
            (nodes + tree.size * layer).ravel()
            for nodes in (tree.ends, tree.firsts, tree.seconds, tree.parents)
        )
        self._tree, self._count = tree, count

    def own(self, emissions: Array) -> Array:
        return emissions.take(self.codes, axis=1)

    def along_paths(self, mass: Array) -> Array:
        """Summed over the layers, and shared evenly among them."""
        summed = self._tree.along_paths(mass.reshape(self._count, -1).sum(0))
        return np.tile(summed / self._count, self._count)

    def moved(self, state: State, transitions: Array) -> State:
        """`state` after the second chain has taken a step. `transitions` is (from, to)."""

        def move(mass: Array) -> Array:
            layered = mass.reshape(*mass.shape[:-1], self._count, -1)
            return (transitions.T @ layered).reshape(mass.shape)

        return state._replace(alpha=move(state.alpha), finished=move(state.finished))

    def summed(self, by_hypothesis: Array) -> Array:
        """Over the layers, for each hypothesis of the tree that was copied."""
        return by_hypothesis.reshape(self._count, -1).sum(0)
