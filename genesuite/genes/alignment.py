"""A multiple alignment of nucleotide sequences."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Ints
from genesuite.genes.sequence import N, Sequence, encode

GAP = N + 1


class Layout(NamedTuple):
    """How a row lies in the columns: this strand, from this position on and round the origin."""

    strand: int = 1
    first: int = 0

    def read_along(self, sign: int) -> "Layout":
        """The same for the columns read forwards (1) or backwards (-1)."""
        return Layout(self.strand * sign, self.first * sign)


@dataclass(frozen=True, eq=False)
class Alignment:
    sequences: tuple[Sequence, ...]  # the rows without their gaps
    cells: Bases  # [row, column]: A, C, G, T, N or GAP
    given_columns: Ints  # each column's place before those of gaps alone were dropped
    layouts: Mapping[int, Layout] = field(default_factory=dict)  # by row, if it has been turned

    @classmethod
    def of(cls, rows: dict[str, str], circular: bool | set[str] = False) -> "Alignment":
        """From each row's letters, with - for gaps. `circular` may name some of the rows."""
        if len(set(map(len, rows.values()))) != 1:
            raise ValueError("an alignment needs rows of one length")
        closed = circular if isinstance(circular, set) else set(rows if circular else ())
        sequences = [Sequence(n, row.replace("-", ""), n in closed) for n, row in rows.items()]
        cells = np.full((len(rows), len(next(iter(rows.values())))), GAP, dtype=np.uint8)
        for line, row, sequence in zip(cells, rows.values(), sequences, strict=True):
            if not len(sequence):
                raise ValueError(f"{sequence.name} has no bases")
            line[np.frombuffer(row.encode(), np.uint8) != ord("-")] = encode(sequence.letters)
        kept = np.flatnonzero(cells.min(axis=0) < GAP)
        if len(kept) < cells.shape[1]:
            cells = cells.take(kept, axis=1)
        return cls(tuple(sequences), cells, given_columns=kept)

    def __len__(self) -> int:
        return len(self.sequences)

    @cached_property
    def names(self) -> list[str]:
        return [sequence.name for sequence in self.sequences]

    def layout(self, row: int) -> Layout:
        return self.layouts.get(row, Layout())

    def columns(self, row: int) -> Ints:
        """The column of each base of a row's sequence. They rise, unless it has been turned."""
        strand, first = self.layout(row)
        return np.roll(np.flatnonzero(self.cells[row] != GAP), first)[::strand]
