"""Named features in one array, which a kernel fills and one product weighs."""

from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np

from genesuite.arrays import Floats, Ints


class FeatureTable(Mapping[str, Floats]):
    """Reads like `hmm.weights.Columns`: by name, a feature's value for each candidate."""

    def __init__(self, names: tuple[str, ...], matrix: Floats) -> None:
        self.names, self.matrix = names, matrix  # [feature, candidate, ...]

    @classmethod
    def of(cls, columns: Mapping[str, Floats]) -> Self:
        return cls(tuple(columns), np.array(list(columns.values()), dtype=float))

    @classmethod
    def joined(cls, *tables: "FeatureTable") -> Self:
        """All these features, of the same candidates."""
        names = sum((table.names for table in tables), ())
        return cls(names, np.concatenate([table.matrix for table in tables]))

    def __getitem__(self, name: str) -> Floats:
        if name not in self.names:
            raise KeyError(name)
        column: Floats = self.matrix[self.names.index(name)]
        return column

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def take(self, candidates: Ints) -> Self:
        return type(self)(self.names, self.matrix.take(candidates, axis=1))

    def weigh(self, weights: Mapping[str, float]) -> Floats:
        """As `hmm.weights.weigh`."""
        scores: Floats = np.einsum(
            "f,f...->...", [weights.get(name, 0.0) for name in self.names], self.matrix
        )
        return scores


def store(features: tuple[float, ...], matrix: Floats, candidate: int) -> None:
    """For kernels: put one candidate's features, a named tuple, into [feature, candidate]."""
    values = np.array(features[:], dtype=np.float64)  # numba converts only a plain tuple
    for feature, value in enumerate(values):
        matrix[feature, candidate] = value
