"""The six reading frames of sequences as amino acids, laid end to end for a search."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import C, G, N
from genesuite.hmm.jit import kernel
from genesuite.intervals import spread

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
LETTERS = AMINO_ACIDS + "X*"
ANY, STOP, BORDER = range(len(AMINO_ACIDS), len(AMINO_ACIDS) + 3)  # a border parts two frames
# Rough frequencies of the amino acids in proteins, in the order of AMINO_ACIDS.
BACKGROUND = (
    np.array([60, 21, 51, 60, 42, 53, 27, 59, 68, 96, 21, 49, 51, 42, 64, 78, 60, 60, 15, 33])
    / 1010
)
FRAMES = 6  # of each sequence: three forward, and then three on its other strand
FRAME_SURPRISE = 6.0  # log odds against an open frame by chance, from which it is unlikely
SHORTEST_FRAME = 80  # residues that it needs however common stops are
PROTEIN_ODDS = 8.0  # log odds of its residues in a protein against random codons
LEAST_STOP_CHANCE = 0.01  # for each codon, as at 78% GC

_NUMBERS = bytes(LETTERS.index(chr(x)) if chr(x) in LETTERS else ANY for x in range(256))


def residues_of(protein: str) -> Bases:
    return np.frombuffer(protein.upper().encode().translate(_NUMBERS), dtype=np.uint8)


def stop_chance(gc: Floats) -> Floats:
    """That a codon of random bases with this GC share is one of the three usual stops."""
    weak, strong = (1 - gc) / 2, gc / 2
    return weak**3 + 2 * weak**2 * strong


def shortest_unlikely(bases: Bases) -> int:
    """The residues of an open frame that random bases of this GC share would seldom give."""
    strong, known = (int(np.count_nonzero(x)) for x in ((bases == C) | (bases == G), bases != N))
    gc = np.array(strong / max(known, 1))
    return max(SHORTEST_FRAME, int(FRAME_SURPRISE / max(float(stop_chance(gc)), LEAST_STOP_CHANCE)))


@cache
def _codon_table(table: int) -> Bases:
    """The residue of each codon, which is a number in base 5."""
    codons = (a + b + c for a in "ACGTN" for b in "ACGTN" for c in "ACGTN")
    return residues_of(genetic_code(table).translate("".join(codons))).copy()


@dataclass(frozen=True, eq=False)
class Frames:
    bases: Bases  # of all sequences, end to end
    residues: Bases  # with a BORDER before each frame and after the last
    starts: Ints  # of each frame's residues, and one more after the last border
    sizes: Ints  # of the sequences, in bases

    @classmethod
    def of(cls, bases: Bases, cuts: Ints, table: int) -> Self:
        """Of the sequences between the cuts."""
        sizes = np.diff(cuts)
        codons = np.maximum(sizes[:, None] - np.arange(FRAMES) % 3, 0) // 3
        starts = np.append(0, (codons.ravel() + 1).cumsum()) + 1
        residues = np.full(starts[-1], BORDER, dtype=np.uint8)
        translate(
            np.require(bases, requirements=("C", "W")), cuts, _codon_table(table), starts, residues
        )
        return cls(bases, residues, starts, sizes)

    def hiding(self, hidden: Bools) -> Self:
        """With borders in place of the residues of those sequences."""
        residues, firsts = self.residues.copy(), self.starts[::FRAMES]
        for sequence in np.flatnonzero(hidden):
            residues[firsts[sequence] : firsts[sequence + 1]] = BORDER
        return replace(self, residues=residues)

    def places(self, first: Ints, end: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """The sequence, start, end and strand (1 or -1) of stretches of residues."""
        frame = self.starts.searchsorted(first, side="right") - 1
        sequence, forward = frame // FRAMES, frame % FRAMES < 3
        near, far = (3 * (x - self.starts[frame]) + frame % 3 for x in (first, end))
        size = self.sizes[sequence]
        start, stop = np.where(forward, near, size - far), np.where(forward, far, size - near)
        return sequence, start, stop, np.where(forward, 1, -1)

    def open_frames(self, shortest: int) -> tuple[Ints, Ints]:
        """The first and end of each run of at least so many known amino acids."""
        breaks = np.flatnonzero(self.residues >= ANY)
        long = np.flatnonzero(np.diff(breaks) > shortest)
        return breaks[long] + 1, breaks[long + 1]


def coding_frames(
    bases: Bases, cuts: Ints, table: int, least: float = PROTEIN_ODDS
) -> tuple[Frames, Ints, Ints]:
    """The first and end of the unlikely open frames that also read like protein, the best first.

    The other strand of a gene is often open too, but has the amino acids of random codons.
    """
    frames, shares = Frames.of(bases, cuts, table), np.bincount(bases, minlength=N + 1) + 1.0
    shares = np.append(shares[:N] + shares[N - 1 :: -1], 0) / (2 * shares[:N].sum())
    codons = np.einsum("a,b,c->abc", shares, shares, shares).ravel()
    odds = np.zeros(BORDER + 1)
    odds[:ANY] = np.log(BACKGROUND / np.bincount(_codon_table(table), codons)[:ANY])
    first, end = frames.open_frames(shortest_unlikely(bases))
    owners, places = spread(first, end)
    scores = np.bincount(owners, odds[frames.residues[places]], len(first))
    best = (-scores).argsort(kind="stable")[: np.count_nonzero(scores >= least)]
    return frames, first[best], end[best]


@kernel("void(u1[::1], i8[::1], u1[::1], i8[::1], u1[::1])")
def translate(bases: Bases, cuts: Ints, table: Bases, starts: Ints, residues: Bases) -> None:
    other = np.array([3, 2, 1, 0, N], dtype=np.uint8)
    for n in range(len(cuts) - 1):
        for frame in range(3):
            forward, reverse = starts[FRAMES * n + frame], starts[FRAMES * n + 3 + frame]
            for k in range((cuts[n + 1] - cuts[n] - frame) // 3):
                t = cuts[n] + frame + 3 * k
                residues[forward + k] = table[25 * bases[t] + 5 * bases[t + 1] + bases[t + 2]]
                t = cuts[n + 1] - 1 - frame - 3 * k
                codon = 25 * other[bases[t]] + 5 * other[bases[t - 1]] + other[bases[t - 2]]
                residues[reverse + k] = table[codon]
