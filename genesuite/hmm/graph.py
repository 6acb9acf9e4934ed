"""The states and edges of a model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from genesuite.arrays import Codes, Floats, Ints

MAX_EDGES = 2**16  # back-pointers take two bytes


@dataclass(frozen=True, eq=False)
class Graph:
    """Edges in any order, and the weight of each state before and after all positions."""

    source: Codes
    target: Codes
    initial: Floats
    final: Floats

    def __post_init__(self) -> None:
        if not 0 < len(self.source) == len(self.target) <= MAX_EDGES:
            raise ValueError(f"a graph has 1 to {MAX_EDGES} edges, each with two ends")
        if self.initial.shape != self.final.shape or self.initial.ndim != 1:
            raise ValueError("initial and final need one weight for each state")
        if max(self.source.max(), self.target.max()) >= self.n_states:
            raise ValueError("an edge names a state that the graph lacks")

    @classmethod
    def of(cls, edges: Iterable[tuple[int, int]], initial: ArrayLike, final: ArrayLike) -> Self:
        source, target = np.array(list(edges), dtype=np.uint32).reshape(-1, 2).T.copy()
        return cls(source, target, np.array(initial, dtype=float), np.array(final, dtype=float))

    @property
    def n_states(self) -> int:
        return len(self.initial)

    @property
    def n_edges(self) -> int:
        return len(self.source)

    @cached_property
    def chained(self) -> int:
        """How many of the first edges lead from one state to the next, and on from there.

        Kernels take these several at a time, so a graph with long chains should list them first.
        """
        along = self.source[0] + np.arange(self.n_edges)
        return int(np.append((self.source == along) & (self.target == along + 1), False).argmin())

    def reversed(self) -> "Graph":
        """The graph of the same paths, read from their ends. The last state becomes the first."""
        last, order = np.uint32(self.n_states - 1), self.reversed_edges
        source, target = last - self.target[order], last - self.source[order]
        return Graph(source, target, self.final[::-1].copy(), self.initial[::-1].copy())

    @property
    def reversed_edges(self) -> Ints:
        """For each edge of that graph, its number in this one. A chain stays first."""
        return np.append(np.arange(self.chained)[::-1], np.arange(self.chained, self.n_edges))


def log(weights: Floats) -> Floats:
    """Logarithms of weights; a forbidden move becomes -inf without a warning."""
    with np.errstate(divide="ignore"):
        return np.log(weights)
