"""Aligning one more row to the base counts of an alignment of circles."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import N, other_strand
from genesuite.hmm.jit import kernel
from genesuite.intervals import spread
from genesuite.signals.anchors import Anchors, IndexedBases
from genesuite.signals.origins import best_strand

# Log odds for rows of about two thirds identity. Base ^ 2 is a transition away.
SAME, TRANSITION, TRANSVERSION = 1.0, -0.3, -0.8
SCORES = np.array([SAME, TRANSVERSION, TRANSITION, TRANSVERSION])[np.arange(N)[:, None] ^ range(N)]
GAP_OPEN, GAP_BASE = -8.5, -0.12  # these keep codons in frame as often as MAFFT does
SLACK = 40  # bases by which the path may stray from the anchors, of which some are by chance
MOST_CELLS = 100_000_000  # of one row's band, a byte each
MATCHED, INSERTED, SKIPPED = range(3)  # a base in a column, a base alone, a column alone


@dataclass(frozen=True, eq=False)
class Placed:
    """One strand of a row, read from the base `first` on, and round to the base before it."""

    strand: int
    first: int
    bases: Bases
    column: Ints  # of each; an inserted base lies before this column
    inserted: Ints  # 0 for a base in a column; else 1, 2, ... along its insertion


@dataclass(frozen=True, eq=False)
class Profile:
    counts: Floats  # [column, base], with N
    n_rows: int

    @classmethod
    def of(cls, bases: Bases) -> Self:
        return cls(np.eye(N + 1)[bases], 1)

    @cached_property
    def _filled(self) -> Floats:
        """The share of the rows that have a base in each column."""
        share: Floats = self.counts.sum(axis=1) / self.n_rows
        return share

    @cached_property
    def _main_columns(self) -> Ints:
        return np.flatnonzero(self._filled >= min(0.5, self._filled.max()))

    @cached_property
    def _consensus(self) -> IndexedBases:
        return IndexedBases(self.counts[self._main_columns].argmax(axis=1).astype(np.uint8))

    def with_row(self, row: Placed) -> Self:
        [columns], old, width = merged_columns([row], len(self.counts))
        counts = np.zeros((width, N + 1))
        counts[old] = self.counts
        counts[columns, row.bases] += 1
        return type(self)(counts, self.n_rows + 1)

    def place(self, bases: Bases, circular: bool) -> Placed:
        """Cut row and profile within their longest anchor, and align them from end to end.

        A row without anchors is aligned as it stands. A linear one skips columns for free
        between its last base and its first.
        """
        strand, chain, _ = best_strand(self._consensus, bases)
        bases = bases if strand > 0 else other_strand(bases)
        size, width = len(bases), len(self.counts)
        own, main = _anchored_bases(chain)
        theirs = self._main_columns[main % len(self._main_columns)]
        middle = (chain.length.cumsum() - chain.length // 2 - 1)[chain.length.argsort()[-1:]]
        cut, their_cut = int(own[middle].sum()), int(theirs[middle].sum())
        low, high = _band((own - cut) % size, (theirs - their_cut) % width, size, width)
        scores = np.zeros((width, N + 1))
        scores[:, :N] = self.counts[:, :N] @ SCORES / self.n_rows
        column, matched = np.empty(size, dtype=np.int64), np.empty(size, dtype=np.uint8)
        _align(
            np.roll(bases, -cut),
            np.roll(scores, -their_cut, axis=0),
            np.roll(self._filled, -their_cut),
            low,
            high,
            -1 if circular else -cut % size,
            np.empty((2, 3, width + 2)),
            np.empty((high - low + 1).sum(), dtype=np.uint8),
            column,
            matched,
        )
        turned = int((column + their_cut).searchsorted(width))  # the first base past the origin
        own, alone = np.roll(column + their_cut, -turned) % width, np.roll(matched, -turned) == 0
        inserted = (np.arange(size) - own.searchsorted(own) + 1) * alone
        first = (cut + turned) % size
        return Placed(strand, first, np.roll(bases, -first), own, inserted)


def merged_columns(rows: list[Placed], width: int) -> tuple[list[Ints], Ints, int]:
    """Make room for the insertions: each row's new columns, the old ones', and how many in all."""
    room = np.zeros(width, dtype=np.int64)
    for row in rows:
        np.maximum.at(room, row.column, row.inserted)
    old = np.arange(width) + room.cumsum()
    columns = [
        old[row.column] - (room[row.column] - row.inserted + 1) * (row.inserted > 0) for row in rows
    ]
    return columns, old, width + int(room.sum())


def _anchored_bases(chain: Anchors) -> tuple[Ints, Ints]:
    """The bases within the anchors: in the row, and in the template."""
    anchor, own = spread(chain.isolate, chain.isolate + chain.length)
    return own, own + (chain.reference - chain.isolate)[anchor]


def _band(own: Ints, theirs: Ints, size: int, width: int) -> tuple[Ints, Ints]:
    """For each number of bases read, the fewest and most columns that the path may have passed."""
    order = own.argsort()
    own, theirs = own[order], theirs[order]
    rising = theirs >= np.maximum.accumulate(theirs)  # but where a row is longer than one turn
    own, theirs = np.r_[0, own[rising], size], np.r_[0, theirs[rising], width]
    read = np.arange(size + 1)
    before = theirs[(own.searchsorted(read - SLACK, "right") - 1).clip(0)]
    after = theirs[own.searchsorted(read + SLACK).clip(max=len(own) - 1)]
    line, reach = np.interp(np.arange(-1, size + 2), own, theirs), MOST_CELLS // (2 * size)
    low = np.maximum(before - SLACK, line[:-2] - reach).clip(0)
    high = np.minimum(after + SLACK, line[2:] + reach).clip(max=width)
    return low.astype(np.int64), high.astype(np.int64)


def _best_of(matched: float, inserted: float, skipped: float) -> tuple[float, int]:
    if matched >= inserted and matched >= skipped:
        return matched, MATCHED
    return (inserted, INSERTED) if inserted >= skipped else (skipped, SKIPPED)


@kernel(
    "f8(u1[::1], f8[:, ::1], f8[::1], i8[::1], i8[::1], i8, f8[:, :, ::1], u1[::1], i8[::1], "
    "u1[::1])"
)
def _align(
    bases: Bases,
    scores: Floats,
    filled: Floats,
    low: Ints,
    high: Ints,
    free_at: int,
    work: Floats,
    trace: Bases,
    column: Ints,
    matched: Bases,
) -> float:
    """Gotoh's algorithm within a band. Returns the best score, and fills in each base's place.

    Skipping a column costs in proportion to how well it is `filled`, and nothing once `free_at`
    bases are read. `work` is [bases read % 2, state, 1 + columns passed], and a byte of `trace`
    has two bits for each state: the state before it.
    """
    work[:] = -np.inf
    cell, width = 0, len(filled)
    for read in range(len(bases) + 1):
        now, earlier = work[read % 2], work[1 - read % 2]
        now[:, low[read]] = -np.inf
        free = read % len(bases) == free_at
        for at in range(low[read], high[read] + 1):
            last = 0.0 if free or at == 0 else filled[at - 1]
            match, one = _best_of(earlier[0, at], earlier[1, at], earlier[2, at])
            if read and at:
                match += scores[at - 1, bases[read - 1]]
            elif read == at:
                match = 0.0
            above = earlier[0, at + 1], earlier[1, at + 1], earlier[2, at + 1]
            insert, two = _best_of(above[0] + GAP_OPEN, above[1], above[2] + GAP_OPEN)
            # A gap pays for opening by its fullest column so far: the rises in `filled`.
            rise = max(last - filled[at - 2], 0.0) if at > 1 else 0.0
            opened, longer = now[MATCHED, at] + GAP_OPEN * last, now[SKIPPED, at] + GAP_OPEN * rise
            skip, three = _best_of(opened, -np.inf, longer)
            now[MATCHED, at + 1], now[INSERTED, at + 1] = match, insert + GAP_BASE
            now[SKIPPED, at + 1] = skip + GAP_BASE * last
            trace[cell] = one | two << 2 | three << 4
            cell += 1
    read, at = len(bases), width
    best, state = _best_of(now[0, at + 1], now[1, at + 1], now[2, at + 1])
    cell -= high[read] + 1  # that of column 0 in this line
    while read > 0:
        former = trace[cell + at] >> 2 * state & 3
        at -= state != INSERTED
        if state != SKIPPED:
            cell += low[read] - high[read - 1] - 1
            read -= 1
            column[read], matched[read] = at, state == MATCHED
        state = former
    return best
