"""One strand of a sequence, prepared for finding open reading frames."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import N, Sequence, encode, reverse_complement
from genesuite.hmm.jit import kernel
from genesuite.signals.gaps import gaps

Row = TypeVar("Row", bound=tuple[int, ...])


@dataclass(frozen=True, eq=False)
class Orfs:
    """Stretches of whole codons without a stop, in the order of their ends."""

    begin: Ints
    end: Ints  # past the stop codon, if there is one
    open_begin: Bools  # a sequence end or a gap lies before it, not a stop
    open_end: Bools

    def __len__(self) -> int:
        return len(self.begin)

    def __getitem__(self, which: Ints | Bools) -> "Orfs":
        return Orfs(
            self.begin[which], self.end[which], self.open_begin[which], self.open_end[which]
        )

    def containing(self, positions: Ints) -> Ints:
        """The ORF in which a codon begins at each position, or -1."""
        return self.locate(positions, turn=0)[0]

    def locate(self, positions: Ints, turn: int) -> tuple[Ints, Ints]:
        """The same for any turn of a circle of that size; also the positions in the ORF's turn."""
        found = _locate(self.begin, self.end, turn, np.array(positions, dtype=np.int64))
        return found[0], found[1]


class Strand:
    """Positions count from this strand's 5' end.

    A circular sequence is written out three times and its ORFs end in the second copy, so code
    that looks along an ORF, or a little around it, never meets the origin.
    """

    def __init__(self, sequence: Sequence, sign: int, code: GeneticCode) -> None:
        self.sign, self.size, self.circular = sign, len(sequence), sequence.circular
        self.code = code
        self.copies = 3 if sequence.circular else 1
        self.turn = slice(self.size, 2 * self.size) if self.circular else slice(0, self.size)
        self.letters = sequence.letters if sign > 0 else reverse_complement(sequence.letters)
        self.letters *= self.copies
        self.bases = encode(self.letters).copy()  # kernels take only arrays that can be written
        # The codon that begins at each position, in the type that indexes tables fastest.
        self.codons = np.empty(len(self.bases), dtype=np.int64)
        self.is_stop, self.in_gap = np.zeros((2, len(self.bases)), dtype=bool)
        self.codon_counts = _read_codons(self.bases, code.is_stop, self.codons, self.is_stop)
        # Of A, C, G and T, in one turn.
        self.base_counts = self.codon_counts.reshape(5, 25)[:N].sum(axis=1) // self.copies
        if sum(self.base_counts.tolist()) < self.size:
            self.is_stop[code.ambiguous_stops(self.letters)] = True
            for start, end in zip(*gaps(self.bases), strict=True):
                self.in_gap[start:end] = True

    def orfs(self, shortest: int) -> Orfs:
        """The ORFs of at least this many bases. On a circle none is longer than one turn."""
        found = _orfs(self.is_stop, self.in_gap, self.size, shortest)
        return Orfs(found[0], found[1], open_begin=found[2] > 0, open_end=found[3] > 0)

    def window(self, positions: Ints, first: int, length: int) -> Ints:
        """[position, offset]: the bases from `first` after each position; N beyond the ends."""
        index = positions[:, None] + np.arange(first, first + length)
        inside = (index >= 0) & (index < len(self.bases))
        return np.where(inside, self.bases.take(index, mode="clip"), N).astype(np.int64)


class FrameSums:
    """Sums of a per-codon score along any stretch of one reading frame, in constant time."""

    def __init__(self, scores: Floats | Bools) -> None:
        self.prefix: Floats = np.zeros((len(scores) // 3 + 3) * 3)
        self.prefix[3 : 3 + len(scores)] = scores
        _accumulate_frames(self.prefix)

    def __call__(self, begin: Ints, end: Ints) -> Floats:
        """The sum over codons at begin, begin + 3, ... before end, which is in the same frame."""
        return self.prefix[end] - self.prefix[begin]


def base_at(bases: Bases, position: int) -> int:
    """N beyond the ends. This and the next functions are for kernels."""
    return int(bases[position]) if 0 <= position < len(bases) else N


def orf_holding(begin: Ints, end: Ints, turn: int, position: int) -> tuple[int, int]:
    """`Orfs.locate` for one position."""
    for at in (position, position - turn, position + turn):
        orf = int(np.searchsorted(end, at, side="right"))
        while orf < len(end) and (end[orf] - at) % 3:
            orf += 1
        if orf < len(end) and begin[orf] <= at:
            return orf, at
    return -1, position


def as_columns(rows: list[Row], width: int) -> Ints:
    """[field, row]: the form in which a kernel returns what it has found."""
    columns = np.empty((width, len(rows)), dtype=np.int64)
    for number, row in enumerate(rows):
        for field in range(width):
            columns[field, number] = row[field]
    return columns


@kernel("i8[::1](u1[::1], b1[::1], i8[::1], b1[::1])")
def _read_codons(bases: Bases, stop_codons: Bools, codons: Ints, is_stop: Bools) -> Ints:
    """Fill in each position's codon and whether it is a stop; return the count of each codon."""
    counts, second, third = np.zeros(len(stop_codons), dtype=np.int64), N, N
    for at in range(len(bases) - 1, -1, -1):
        codon = 25 * bases[at] + 5 * second + third
        codons[at], is_stop[at] = codon, stop_codons[codon]
        counts[codon] += 1
        second, third = bases[at], second
    return counts


@kernel("i8[:, ::1](b1[::1], b1[::1], i8, i8)")
def _orfs(is_stop: Bools, in_gap: Bools, size: int, shortest: int) -> Ints:
    """The fields of `Orfs`. A strand that is longer than `size` is a circle's."""
    length, circular = len(is_stop), len(is_stop) > size
    found = [(0, 0, 0, 0)][:0]
    begin, second, third = 0, 1, 2  # of the ORF in this position's frame, and in the next two
    for at in range(min(length, 2 * size) + 1):
        first = end = at
        if at < length and is_stop[at]:
            begin, first, end = at + 3, begin, at + 3
        elif at + 3 > length or in_gap[at] | in_gap[at + 1] | in_gap[at + 2]:
            begin, first = at + 3, begin
        begin, second, third = second, third, begin
        if end - first < shortest or first >= at or (circular and not size < end <= 2 * size):
            continue
        open_begin = not is_stop[first - 3] if first >= 3 else not circular
        if end - first > size:
            first, open_begin = end - size // 3 * 3, False
        if end - first >= shortest:
            place = len(found)  # an ORF without a stop may end before one that was found earlier
            while place > 0 and found[place - 1][1] > end:
                place -= 1
            found.insert(place, (first, end, int(open_begin), int(end == at)))
    return as_columns(found, 4)


@kernel("i8[:, ::1](i8[::1], i8[::1], i8, i8[::1])")
def _locate(begin: Ints, end: Ints, turn: int, positions: Ints) -> Ints:
    return as_columns([orf_holding(begin, end, turn, position) for position in positions], 2)


@kernel("void(f8[::1])")
def _accumulate_frames(values: Floats) -> None:
    one = two = three = 0.0
    for at in range(0, len(values), 3):
        one, two, three = one + values[at], two + values[at + 1], three + values[at + 2]
        values[at], values[at + 1], values[at + 2] = one, two, three
