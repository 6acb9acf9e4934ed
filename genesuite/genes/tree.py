"""An unrooted tree over the rows of an alignment, hung from one of them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from genesuite.arrays import Floats, Ints

Branch = tuple[int, int, float]  # two nodes and their distance

DIGITS = 9  # kept of a distance, so that 0.12 + 0.05 is 0.17


@dataclass(frozen=True, eq=False)
class Tree:
    """Node i is row i, and the inner nodes follow the rows. The root is a row."""

    n_rows: int
    order: Ints  # all nodes, each after its parent
    parent: Ints  # -1 for the root
    length: Floats  # of the branch to the parent; NaN if unknown, 0 for the root

    @classmethod
    def of(cls, n_rows: int, branches: Iterable[Branch]) -> "Tree":
        """From branches between numbered nodes, of which the first n_rows are tips.

        Other tips, nodes with two branches, and inner branches of length zero are taken out.
        All ways to write one tree then give the same arrays, and so the same sums.
        """
        order, parent, length = _hang(branches, 0)
        first_row = {node: node for node in range(n_rows)}  # at or below each node
        children = defaultdict(list)
        for node in reversed(order[1:]):
            if node in first_row:
                children[parent[node]].append(node)
                first_row[parent[node]] = min(first_row[node], first_row.get(parent[node], n_rows))
        kept: list[Branch] = []
        waiting, next_inner = [(0, child) for child in children[0]], n_rows
        while waiting:
            above, node = waiting.pop()
            distance = length[node]
            while len(children[node]) == 1:
                [node] = children[node]
                distance += length[node]
            distance = float(f"{distance:.{DIGITS}g}")
            number = node
            if node >= n_rows:
                number = above if distance == 0 and above >= n_rows else next_inner
                next_inner += number == next_inner
            if number != above:
                kept.append((above, number, distance))
            waiting += [(number, c) for c in sorted(children[node], key=lambda c: -first_row[c])]
        return cls._from(n_rows, kept, 0)

    @classmethod
    def _from(cls, n_rows: int, branches: list[Branch], root: int) -> "Tree":
        order, parent, length = _hang(sorted(branches, key=lambda b: sorted(b[:2])), root)
        nodes = range(len(order))
        return cls(
            n_rows,
            order=np.array(order),
            parent=np.array([parent[node] for node in nodes]),
            length=np.array([length[node] for node in nodes]),
        )

    def __len__(self) -> int:
        return len(self.order)

    @property
    def root(self) -> int:
        return int(self.order[0])

    @property
    def has_lengths(self) -> bool:
        return len(self) == 1 or bool(self.length.sum() > 0)

    def branches(self) -> list[Branch]:
        """Parent, child and distance, each branch after the one above it."""
        nodes = self.order[1:]
        above, length = self.parent[nodes].tolist(), self.length[nodes].tolist()
        return list(zip(above, nodes.tolist(), length, strict=True))

    def rooted_at(self, row: int) -> "Tree":
        return self._from(self.n_rows, self.branches(), row)

    def with_lengths(self, length: Floats) -> "Tree":
        return replace(self, length=np.where(self.parent < 0, 0.0, length))

    def distances_from(self, row: int) -> Floats:
        """[row]: the length of the path to it."""
        distance, node = np.full(len(self), np.nan), row
        distance[row] = 0
        while node != self.root:
            distance[self.parent[node]] = distance[node] + self.length[node]
            node = self.parent[node]
        found = distance.tolist()
        for above, node, length in self.branches():
            if math.isnan(found[node]):
                found[node] = found[above] + length
        return np.array(found[: self.n_rows])

    def row_weights(self) -> Floats:
        """Share each branch's length among the rows beyond it, so that close kin count once."""
        beyond = (np.arange(len(self)) < self.n_rows).astype(float)
        for above, node, _ in reversed(self.branches()):
            beyond[above] += beyond[node]
        weight = np.zeros(len(self))
        for above, node, length in self.branches():
            weight[node] = weight[above] + length / beyond[node]
        return weight[: self.n_rows]


def _hang(
    branches: Iterable[Branch], root: int
) -> tuple[list[int], dict[int, int], dict[int, float]]:
    """The nodes from the root outwards, and each one's parent and distance from it."""
    neighbours = defaultdict(list)
    for one, other, distance in branches:
        neighbours[one].append((other, distance))
        neighbours[other].append((one, distance))
    order, parent, length = [root], {root: -1}, {root: 0.0}
    for node in order:
        for other, distance in neighbours[node]:
            if other not in parent:
                order.append(other)
                parent[other], length[other] = node, distance
    return order, parent, length
