"""One strand of a sequence, prepared for finding open reading frames."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import N, Sequence, encode, gaps, runs, word_codes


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
        self.letters = (sequence if sign > 0 else sequence.reverse_complement()).letters
        self.letters *= self.copies
        self.bases = encode(self.letters)
        self.codons = word_codes(self.bases, 3)  # the codon that begins at each position
        self.is_stop = code.stops(self.letters, self.codons)
        self.in_gap = np.zeros(len(self.bases), dtype=bool)
        for start, end in zip(*gaps(self.bases), strict=True):
            self.in_gap[start:end] = True

    def orfs(self, shortest: int) -> Orfs:
        """The ORFs of at least this many bases. On a circle none is longer than one turn."""
        blocked = np.append(self.in_gap, [True, True])
        free = ~(self.is_stop | blocked[:-2] | blocked[1:-1] | blocked[2:])
        by_frame = [np.array(runs(free[frame::3])) * 3 + frame for frame in range(3)]
        begin, end = np.concatenate(by_frame, axis=1)
        stop = np.append(self.is_stop, [False] * 3)  # also read at -3 to -1
        open_begin, open_end = ~stop[begin - 3], ~stop[end]
        end += 3 * ~open_end
        keep = np.ones(len(end), dtype=bool)
        if self.circular:
            keep = (self.size < end) & (end <= 2 * self.size)
            too_long = end - begin > self.size
            begin = np.where(too_long, end - self.size // 3 * 3, begin)
            open_begin &= ~too_long & (begin >= 3)
        chosen = np.flatnonzero(keep & (end - begin >= shortest))
        return Orfs(begin, end, open_begin, open_end)[chosen[np.argsort(end[chosen])]]

    def window(self, positions: Ints, first: int, length: int) -> Ints:
        """[position, offset]: the bases from `first` after each position; N beyond the ends."""
        index = positions[:, None] + np.arange(first, first + length)
        inside = (index >= 0) & (index < len(self.bases))
        return np.where(inside, self.bases.take(index, mode="clip"), N).astype(np.int64)


class FrameSums:
    """Sums of a per-codon score along any stretch of one reading frame, in constant time."""

    def __init__(self, scores: Floats | Bools) -> None:
        padded = np.zeros((len(scores) // 3 + 3) * 3)
        padded[3 : 3 + len(scores)] = scores
        self.prefix: Floats = padded.reshape(-1, 3).cumsum(axis=0).ravel()

    def __call__(self, begin: Ints, end: Ints) -> Floats:
        """The sum over codons at begin, begin + 3, ... before end, which is in the same frame."""
        return self.prefix[end] - self.prefix[begin]
