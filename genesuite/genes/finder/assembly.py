"""All contigs of an assembly, on both strands, as one array that is read left to right.

The first half holds the contigs with breaks between them, and the second half its reverse
complement, so that all code is written for one strand. Gaps are breaks too. A circular contig
has margins that repeat its other end.
"""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bases, Bools, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import N, Sequence, encode, gaps, word_code
from genesuite.hmm.jit import kernel

BREAK = 5  # as a base
UNKNOWN, BROKEN, N_CODONS = 64, 65, 66  # as codons, after the 64 in alphabetical order
CODONS = [a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT"]
START_CODONS = "ATG", "GTG", "TTG"
EDGE = len(START_CODONS)  # the kind of start that a break stands in for
SPACE = 6  # breaks between contigs
MARGIN = 60_000
SHORTEST_ORF = 12


@dataclass(frozen=True, eq=False)
class Orfs:
    """The stretches without a stop or a break, and their starts, by frame and then position."""

    begin: Ints
    stop: Ints  # where the stop codon or the break begins
    first_start: Ints  # [orf + 1]: an ORF's starts are those up to the next one's first
    start: Ints
    start_kind: Ints


class Assembly:
    def __init__(self, sequences: list[Sequence], code: GeneticCode) -> None:
        self.sequences, self.code = sequences, code
        self.sizes: Ints = np.array([len(sequence) for sequence in sequences])
        self.margins: Ints = np.where(
            [s.circular for s in sequences], self.sizes.clip(max=MARGIN), 0
        )
        ends = np.cumsum(self.sizes + 2 * self.margins + SPACE)
        self.offsets: Ints = ends - self.sizes - self.margins  # of each contig's first base
        self.half = int(ends[-1]) + SPACE
        self.bases = np.full(2 * self.half, BREAK, dtype=np.uint8)
        forward, unclear = self.bases[: self.half], []
        for sequence, offset, margin in zip(sequences, self.offsets, self.margins, strict=True):
            letters = sequence.letters
            letters = letters[len(letters) - margin :] + letters + letters[:margin]
            own = forward[offset - margin :][: len(letters)]
            own[:] = encode(letters)
            if own.max() == N:
                for start, end in zip(*gaps(own), strict=True):
                    own[start:end] = BREAK
                unclear.append((offset - margin, Sequence("", letters)))
        self.bases[self.half :] = np.where(forward < N, 3 - forward, forward)[::-1]
        self.codons = np.empty(len(self.bases), dtype=np.uint8)
        _read_codons(self.bases, self.codons)

        self.is_stop = np.array([code.is_stop[word_code(codon)] for codon in CODONS] + [False] * 2)
        for offset, piece in unclear:
            for sign, at in (1, offset), (-1, len(self.bases) - offset - len(piece)):
                letters = (piece if sign > 0 else piece.reverse_complement()).letters
                self.codons[[at + i for i in code.ambiguous_stops(letters)]] = self.is_stop.argmax()
        self.break_starts = np.flatnonzero((forward[1:] == BREAK) & (forward[:-1] != BREAK)) + 1
        self.allow_starts(START_CODONS)

    def allow_starts(self, codons: tuple[str, ...]) -> None:
        """List the ORFs, with those of START_CODONS as their starts. No ORF changes its index."""
        roles = np.full(N_CODONS, _PLAIN, dtype=np.uint8)
        for codon in codons:
            roles[CODONS.index(codon)] = START_CODONS.index(codon)
        roles[self.is_stop], roles[BROKEN] = _STOP, _BREAK
        # Pages that are never written cost no memory.
        orfs = np.empty((3, 3 * len(self.codons) // SHORTEST_ORF + 4), dtype=np.int64)
        starts = np.empty((2, len(self.codons) // 2 + 4), dtype=np.int64)
        n_orfs = _scan(self.codons, roles, orfs, starts)
        n_starts = orfs[2, n_orfs]
        (begin, stop), (start, kind) = orfs[:2, :n_orfs], starts[:, :n_starts]
        self.orfs = Orfs(begin, stop, orfs[2, : n_orfs + 1], start, kind)

    def forward_span(self, begin: Ints, end: Ints) -> tuple[Ints, Ints]:
        """The same bases in the first half."""
        reverse, size = begin >= self.half, len(self.bases)
        return np.where(reverse, size - end, begin), np.where(reverse, size - begin, end)

    def contig_of(self, position: Ints) -> Ints:
        """For positions in the first half."""
        return (self.offsets - self.margins).searchsorted(position, side="right") - 1

    def is_home(self, position: Ints) -> Bools:
        """False for a base in a margin, which is only a copy."""
        position = self.forward_span(position, position + 1)[0]
        contig = self.contig_of(position)
        within: Ints = position - self.offsets[contig]
        return (within >= 0) & (within < self.sizes[contig])


_PLAIN, _STOP, _BREAK = 4, 5, 6


@kernel("void(u1[::1], u1[::1])")
def _read_codons(bases: Bases, codons: Bases) -> None:
    for i in range(len(bases) - 2):
        a, b, c = bases[i], bases[i + 1], bases[i + 2]
        highest = max(a, b, c)
        codons[i] = 16 * a + 4 * b + c if highest < N else UNKNOWN + highest - N
    codons[-2] = codons[-1] = BROKEN


@kernel("i8(u1[::1], u1[::1], i8[:, ::1], i8[:, ::1])")
def _scan(codons: Bases, roles: Bases, orfs: Ints, starts: Ints) -> int:
    """Fill the rows of `Orfs`, and return how many there are."""
    n_orfs = n_starts = 0
    for frame in range(3):
        begin, first = frame, n_starts
        for at in range(frame, len(codons), 3):
            role = roles[codons[at]]
            starts[0, n_starts], starts[1, n_starts] = at, role
            n_starts += role < _PLAIN
            if role > _PLAIN:
                if at - begin >= SHORTEST_ORF:
                    orfs[0, n_orfs], orfs[1, n_orfs], orfs[2, n_orfs] = begin, at, first
                    n_orfs += 1
                    first = n_starts
                begin, n_starts = at + 3, first
                if role == _BREAK:
                    starts[0, n_starts], starts[1, n_starts] = begin, EDGE
                    n_starts += 1
        n_starts = first
    orfs[2, n_orfs] = n_starts
    return n_orfs
