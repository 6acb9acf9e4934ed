"""All contigs of an assembly, on both strands, as one array that is read left to right.

The first half holds the contigs with breaks between them, and the second half its reverse
complement, so that all code is written for one strand. Gaps are breaks too. A circular contig
has margins that repeat its other end.
"""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bases, Bools, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import N, Sequence, reverse_complement, word_code
from genesuite.hmm.jit import kernel
from genesuite.signals.gaps import gaps

BREAK = 5  # as a base
UNKNOWN = 64  # a codon with an N, after the 64 in alphabetical order
BROKEN = 65  # a codon with a break
N_CODONS = 66
CODONS = [a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT"]
START_CODONS = "ATG", "GTG", "TTG"
EDGE = len(START_CODONS)  # the kind of start that a break stands in for
SPACE = 6  # breaks between contigs
BLOCK_BITS = 6  # local GC content is counted in blocks of 64 bases
MARGIN = 60_000  # bases; longer than nearly any gene that may cross the origin
SHORTEST_ORF = 12  # bases; a link may lead into one as short as this
_WORD_CODES = [word_code(codon) for codon in CODONS]


@dataclass(frozen=True, eq=False)
class AssemblyOrfs:
    """The stretches without a stop or a break, and their starts, by frame and then position."""

    begin: Ints
    stop: Ints  # where the stop codon or the break begins
    is_open: Bools  # whether it is a break
    first_start: Ints  # [orf + 1]: an ORF's starts are those up to the next one's first
    start: Ints
    start_kind: Bases

    def with_room(self, shortest: int) -> Ints:
        """The ORFs that have at least this many bases from their first start to past their stop."""
        found = np.empty(len(self.stop), dtype=np.int64)
        return found[: _with_room(self.stop, self.first_start, self.start, shortest, found)]


class Assembly:
    """With `apart`, each contig fills whole blocks, so that no other can touch its scores."""

    def __init__(self, sequences: list[Sequence], code: GeneticCode, apart: bool = False) -> None:
        self.sequences, self.code, self.apart = sequences, code, apart
        self.sizes: Ints = np.array([len(sequence) for sequence in sequences])
        self.margins: Ints = np.where(
            [s.circular for s in sequences], self.sizes.clip(max=MARGIN), 0
        )
        room = self.sizes + 2 * self.margins + SPACE
        if apart:
            room = ((room + SPACE >> BLOCK_BITS) + 1) << BLOCK_BITS
        self.offsets: Ints = room.cumsum() - room + SPACE + self.margins  # of each first base
        self.half = int(room.sum()) + (0 if apart else SPACE)
        self.bases = np.full(2 * self.half, BREAK, dtype=np.uint8)
        forward, firsts = self.bases[: self.half], self.offsets - self.margins
        pairs = zip(sequences, self.margins.tolist(), strict=True)
        texts = [
            s.letters[len(s) - margin :] + s.letters + s.letters[:margin] for s, margin in pairs
        ]
        letters = np.frombuffer(bytearray("".join(texts), "ascii"), dtype=np.uint8)
        has_unknown = np.empty(len(sequences), dtype=bool)
        _encode(letters, firsts, self.sizes + 2 * self.margins, forward, has_unknown)
        unclear = np.flatnonzero(has_unknown).tolist()
        for contig in unclear:
            own = forward[firsts[contig] :][: len(texts[contig])]
            for start, end in zip(*gaps(own), strict=True):
                own[start:end] = BREAK
        _mirror(forward, self.bases[self.half :])
        self._padded = np.zeros(len(self.bases) + 3 * _GROUP, dtype=np.uint8)
        self.codons = self._padded[: len(self.bases)]
        _read_codons(self.bases, self.codons)

        self.is_stop = np.append(code.is_stop[_WORD_CODES], [False, False])
        for contig in unclear:
            text, first = texts[contig], int(firsts[contig])
            mirrored = reverse_complement(text), len(self.bases) - first - len(text)
            for strand, at in (text, first), mirrored:
                self.codons[[at + i for i in code.ambiguous_stops(strand)]] = self.is_stop.argmax()
        breaks = np.flatnonzero(forward == BREAK)
        self.break_starts = breaks[1:][np.diff(breaks) > 1]
        self.allow_starts(START_CODONS)

    def allow_starts(self, codons: tuple[str, ...]) -> None:
        """List the ORFs, with those of START_CODONS as their starts. No ORF changes its index."""
        roles = np.full(N_CODONS, _PLAIN, dtype=np.uint8)
        for codon in codons:
            roles[CODONS.index(codon)] = START_CODONS.index(codon)
        roles[self.is_stop], roles[BROKEN] = _STOP, _BREAK
        # Pages that are never written cost no memory.
        begin, stop, first = np.empty((3, 3 * len(self.codons) // SHORTEST_ORF + 4), dtype=np.int64)
        start = np.empty(len(self.codons) // 2 + 4, dtype=np.int64)
        kind, marks = np.empty(len(start), dtype=np.uint8), np.empty(_STRIDE + 1, dtype=np.int64)
        is_open = np.empty(len(stop), dtype=bool)
        n_orfs = _scan(self._padded, roles, marks, begin, stop, first, start, kind, is_open)
        self.orfs = AssemblyOrfs(
            begin=begin[:n_orfs],
            stop=stop[:n_orfs],
            is_open=is_open[:n_orfs],
            first_start=first[: n_orfs + 1],
            start=start[: first[n_orfs]],
            start_kind=kind[: first[n_orfs]],
        )

    def forward_span(self, begin: Ints, end: Ints) -> tuple[Ints, Ints]:
        """The same bases in the first half."""
        reverse, size = begin >= self.half, len(self.bases)
        return np.where(reverse, size - end, begin), np.where(reverse, size - begin, end)

    def residues(self, positions: Ints) -> str:
        """The translation of the codons at these positions; X for one that is not whole."""
        letters = "".join([self.code.residues[codon] for codon in CODONS]).ljust(256, "X")
        codons = self.codons.take(positions, mode="clip")
        return codons.tobytes().translate(letters.encode()).decode()

    def contig_of(self, position: Ints) -> Ints:
        """For positions in the first half."""
        return (self.offsets - self.margins).searchsorted(position, side="right") - 1

    def is_home(self, position: Ints) -> Bools:
        """False for a base in a margin, which is only a copy."""
        position = self.forward_span(position, position + 1)[0]
        contig = self.contig_of(position)
        within: Ints = position - self.offsets[contig]
        return (within >= 0) & (within < self.sizes[contig])


_PLAIN, _STOP, _BREAK = range(EDGE + 1, EDGE + 4)  # a codon's role, after the kinds of start
_LETTERS = tuple(b"ACGT")
_STRIDE = 2048  # codons that are searched at a time
_GROUP = 16  # codons that are read at a time


@kernel("void(u1[::1], i8[::1], i8[::1], u1[::1], b1[::1])")
def _encode(letters: Bases, firsts: Ints, sizes: Ints, bases: Bases, has_unknown: Bools) -> None:
    """Put the contigs, which follow each other in `letters`, in their places."""
    done = 0
    for contig in range(len(sizes)):
        source, target, highest = letters[done:], bases[firsts[contig] :], np.uint8(0)
        for i in range(sizes[contig]):
            base = np.uint8(N)
            for number in range(N):
                base = np.uint8(base - (N - number) * (source[i] == _LETTERS[number]))
            target[i], highest = base, max(highest, base)
        has_unknown[contig] = highest == N
        done += sizes[contig]


@kernel("void(u1[::1], u1[::1])")
def _mirror(forward: Bases, reverse: Bases) -> None:
    backward = forward[::-1]
    for i in range(len(reverse)):
        reverse[i] = backward[i]
    for i in range(len(reverse)):
        reverse[i] ^= np.uint8(3 if reverse[i] < N else 0)


@kernel("void(u1[::1], u1[::1])")
def _read_codons(bases: Bases, codons: Bases) -> None:
    for i in range(len(bases) - 2):
        a, b, c = bases[i], bases[i + 1], bases[i + 2]
        highest = max(a, b, c)
        codons[i] = 16 * a + 4 * b + c if highest < N else UNKNOWN + highest - N
    codons[-2] = codons[-1] = BROKEN


@kernel(f"i8(u1[::1], u1[::1], {'i8[::1], ' * 5}u1[::1], b1[::1])")
def _scan(
    codons: Bases,
    roles: Bases,
    marks: Ints,
    begins: Ints,
    stops: Ints,
    firsts: Ints,
    starts: Ints,
    kinds: Bases,
    is_open: Bools,
) -> int:
    """Fill the arrays of `AssemblyOrfs`, and return how many there are.

    Starts and stops cannot be foreseen, so each step writes an entry and then counts it or not.
    """
    n_orfs = n_starts = 0
    size = len(codons) - 3 * _GROUP  # the rest is plain
    for frame in range(3):
        begin, first = frame, n_starts
        for block in range(frame, size, 3 * _STRIDE):
            n_marks = 0
            for group in range(block, min(block + 3 * _STRIDE, size), 3 * _GROUP):
                # Reading a group before writing any of it is three times as fast as taking turns.
                marked = 0
                for k in range(_GROUP):
                    marked |= int(roles[codons[np.uint64(group + 3 * k)]] != _PLAIN) << k
                for k in range(_GROUP):
                    marks[np.uint64(n_marks)] = group + 3 * k
                    n_marks += (marked >> k) & 1
            for mark in range(n_marks):
                at, orf = marks[mark], np.uint64(n_orfs)
                role = roles[codons[np.uint64(at)]]
                starts[np.uint64(n_starts)], kinds[np.uint64(n_starts)] = at, role
                begins[orf], stops[orf], firsts[orf] = begin, at, first
                is_open[orf] = role == _BREAK
                ends = int(role > _PLAIN)
                kept = ends & int(at - begin >= SHORTEST_ORF)
                n_orfs += kept
                first += kept * (n_starts - first)
                n_starts += 1 + ends * (first - n_starts - 1)
                begin += ends * (at + 3 - begin)
                if role == _BREAK:
                    starts[n_starts], kinds[n_starts] = begin, EDGE
                    n_starts += 1
        n_starts = first
    firsts[n_orfs] = n_starts
    return n_orfs


@kernel("i8(i8[::1], i8[::1], i8[::1], i8, i8[::1])")
def _with_room(stop: Ints, first: Ints, start: Ints, shortest: int, found: Ints) -> int:
    count = 0
    for orf in range(len(stop) if len(start) else 0):
        room = stop[orf] + 3 - start[np.uint64(min(first[orf], len(start) - 1))]
        found[np.uint64(count)] = orf
        count += (room >= shortest) & (first[orf] < first[orf + 1])
    return count
