"""Tables of exon chains, held as arrays, so that each step works on thousands at once."""

import itertools
from collections.abc import Sequence
from dataclasses import Field, dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.hmm.jit import kernel
from genesuite.intervals import Part, columns, spread, starts_of

Cuts = tuple[int, ...]  # a chain's beginning, each donor and acceptor, and its end
Rows = Ints | Bools  # which rows of a table: their numbers, or a mask


class Table:
    """A dataclass whose fields are its columns: arrays, or other tables, of one length."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def _columns(self) -> list[Any]:
        return [getattr(self, name) for name in self.__dataclass_fields__]

    def __len__(self) -> int:
        return len(self._columns()[-1])

    def __getitem__(self, rows: Rows) -> Self:
        numbers = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*[column[numbers] for column in self._columns()])

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        return cls(
            *[
                own[0].joined(own) if isinstance(own[0], Table) else np.concatenate(own)
                for own in zip(*[table._columns() for table in tables], strict=True)
            ]
        )


@dataclass(frozen=True, eq=False)
class Chains(Table):
    """The exons of all chains, chain after chain and each from left to right."""

    left: Ints  # [exon]
    right: Ints
    sizes: Ints  # [chain]: its number of exons

    @classmethod
    def of(cls, chains: Sequence[Sequence[Part]]) -> Self:
        left, right = columns(list(itertools.chain.from_iterable(chains)), 2).copy()
        return cls(left, right, np.fromiter(map(len, chains), np.int64, len(chains)))

    def __getitem__(self, rows: Rows) -> Self:
        first, sizes = self.first[rows], self.sizes[rows]
        _, exons = spread(first, first + sizes)
        return type(self)(self.left[exons], self.right[exons], sizes)

    @cached_property
    def first(self) -> Ints:
        """The number of each chain's first exon."""
        return starts_of(self.sizes)

    @property
    def last(self) -> Ints:
        return self.first + self.sizes - 1

    @cached_property
    def owner(self) -> Ints:
        """The number of each exon's chain."""
        return np.arange(len(self)).repeat(self.sizes)

    @property
    def begin(self) -> Ints:
        return self.left[self.first]

    @property
    def end(self) -> Ints:
        return self.right[self.last]

    @cached_property
    def lengths(self) -> Ints:
        return self.total(self.right - self.left).astype(np.int64)

    @property
    def read_before(self) -> Ints:
        """For each exon, the bases of its chain's earlier exons."""
        before = starts_of(self.right - self.left)
        before -= before[self.first][self.owner]
        return before

    @cached_property
    def introns(self) -> tuple[Ints, Ints, Ints]:
        """Each intron's chain, donor and acceptor."""
        before = np.flatnonzero(self.owner[1:] == self.owner[:-1])
        return self.owner[before], self.right[before], self.left[before + 1]

    def total(self, of_exons: Floats | Ints | Bools) -> Floats:
        return np.bincount(self.owner, of_exons, len(self)).astype(float, copy=False)

    def count_introns(self, which: Bools) -> Ints:
        return np.bincount(self.introns[0][which], minlength=len(self))

    def with_ends(self, begin: Ints, end: Ints) -> Self:
        left, right = self.left.copy(), self.right.copy()
        left[self.first], right[self.last] = begin, end
        return type(self)(left, right, self.sizes)

    def without_introns_under(self, shortest: int) -> Self:
        """The exons beside each such intron become one."""
        begins = np.ones(len(self.left) + 1, dtype=bool)
        begins[1:-1] = self.left[1:] - self.right[:-1] >= shortest
        begins[self.first] = True
        sizes = self.total(begins[:-1]).astype(np.int64)
        return type(self)(self.left[begins[:-1]], self.right[begins[1:]], sizes)

    def parts(self) -> list[tuple[Part, ...]]:
        return self._by_chain(tuple(zip(self.left.tolist(), self.right.tolist(), strict=True)), 1)

    def cuts(self) -> list[Cuts]:
        return self._by_chain(tuple(np.stack([self.left, self.right], 1).ravel().tolist()), 2)

    def _by_chain(self, items: tuple[Any, ...], per_exon: int) -> list[tuple[Any, ...]]:
        ends = (per_exon * self.sizes.cumsum()).tolist()
        return [items[first:after] for first, after in itertools.pairwise([0, *ends])]


@dataclass(frozen=True, eq=False)
class Transcripts(Table):
    """Each is a CDS with its stop codon."""

    exons: Chains
    phase: Ints  # bases before the first whole codon
    open_start: Bools
    open_end: Bools

    @classmethod
    def whole(cls, exons: Chains) -> Self:
        closed = np.zeros(len(exons), dtype=bool)
        return cls(exons, np.zeros(len(exons), dtype=np.int64), closed, closed)

    @property
    def is_open(self) -> Bools:
        return self.open_start | self.open_end

    @cached_property
    def frames(self) -> Ints:
        """For each exon, the remainder modulo 3 of the positions where its codons begin."""
        exons = self.exons
        return (exons.left + self.phase[exons.owner] - exons.read_before) % 3

    def distinct(self) -> tuple[Ints, Ints]:
        """Where to find each distinct one, from left to right, and each one's number among them."""
        exons, traits = self.exons, 4 * self.phase + 2 * self.open_start + self.open_end
        order, numbers = np.arange(len(self)), np.empty(len(self), dtype=np.int64)
        _rank(exons.left, exons.right, exons.first, exons.sizes, traits, order, numbers)
        return order[np.diff(numbers[order], prepend=-1) > 0], numbers


def _difference(
    left: Ints, right: Ints, first: Ints, sizes: Ints, traits: Ints, a: int, b: int
) -> Any:
    """Negative if chain a comes before chain b, and 0 if they are the same."""
    for n in range(min(sizes[a], sizes[b])):
        if left[first[a] + n] != left[first[b] + n]:
            return left[first[a] + n] - left[first[b] + n]
        if right[first[a] + n] != right[first[b] + n]:
            return right[first[a] + n] - right[first[b] + n]
    return sizes[a] - sizes[b] if sizes[a] != sizes[b] else traits[a] - traits[b]


@kernel(f"void({', '.join(['i8[::1]'] * 7)})")
def _rank(
    left: Ints, right: Ints, first: Ints, sizes: Ints, traits: Ints, order: Ints, numbers: Ints
) -> None:
    """Merge-sort `order`, and then number the chains so that equal ones share a number."""
    size, width, unmerged = len(order), 1, numbers
    while width < size:
        for at in range(size):
            unmerged[at] = order[at]
        for low in range(0, size - width, 2 * width):
            middle, high = low + width, min(low + 2 * width, size)
            i, j = low, middle
            for at in range(low, high):
                if j == high or (
                    i < middle
                    and _difference(left, right, first, sizes, traits, unmerged[i], unmerged[j])
                    <= 0
                ):
                    order[at], i = unmerged[i], i + 1
                else:
                    order[at], j = unmerged[j], j + 1
        width *= 2
    number = 0
    for at in range(size):
        if at and _difference(left, right, first, sizes, traits, order[at - 1], order[at]):
            number += 1
        numbers[order[at]] = number


def distinct_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """The same for pairs of numbers. No second is negative."""
    keys = first * (second.max(initial=0) + 1) + second
    order = keys.argsort()
    keys, is_new = keys[order], np.ones(len(order), dtype=bool)
    is_new[1:] = keys[1:] != keys[:-1]
    numbers = np.empty_like(order)
    numbers[order] = is_new.cumsum() - 1
    return order[is_new], numbers
