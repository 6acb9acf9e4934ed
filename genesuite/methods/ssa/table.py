"""Named features in arrays, which kernels fill and a few products weigh."""

from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats, Ints


class Block(NamedTuple):
    """The features that one kernel finds."""

    names: tuple[str, ...]
    matrix: Floats  # [feature, item, ...]
    items: Ints | None = None  # each candidate's, if several share one, as pairs share an exon

    @classmethod
    def of(cls, columns: Mapping[str, Floats]) -> "Block":
        return cls(tuple(columns), np.array(list(columns.values()), dtype=float))

    def column(self, name: str) -> Floats:
        return self._by_candidate(self.matrix[self.names.index(name)])

    def weigh(self, weights: Mapping[str, float]) -> Floats:
        vector = np.fromiter(map(weights.get, self.names, repeat(0.0)), float, len(self.names))
        scores = vector.dot(self.matrix.reshape(len(vector), -1))
        return self._by_candidate(scores.reshape(self.matrix.shape[1:]))

    def _by_candidate(self, values: Floats) -> Floats:
        return values if self.items is None else values.take(self.items)


class FeatureTable(Mapping[str, Floats]):
    """Reads like `hmm.weights.Columns`: by name, a feature's value for each candidate."""

    def __init__(self, *blocks: Block) -> None:
        self.blocks = blocks

    def __getitem__(self, name: str) -> Floats:
        return self.block_with(name).column(name)

    def block_with(self, name: str) -> Block:
        for block in self.blocks:
            if name in block.names:
                return block
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for block in self.blocks for name in block.names)

    def __len__(self) -> int:
        return sum(len(block.names) for block in self.blocks)

    def weigh(self, weights: Mapping[str, float]) -> Floats:
        """As `hmm.weights.weigh`."""
        scores = self.blocks[0].weigh(weights)
        for block in self.blocks[1:]:
            scores += block.weigh(weights)
        return scores


def store(features: tuple[float, ...], matrix: Floats, candidate: int) -> None:
    """For kernels: put one candidate's features, a named tuple, into [feature, candidate]."""
    values = np.array(features[:], dtype=np.float64)  # numba converts only a plain tuple
    for feature, value in enumerate(values):
        matrix[feature, candidate] = value
