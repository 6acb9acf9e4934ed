"""Every way in which a ribosome may enter an open reading frame."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bools, Ints
from genesuite.genes.sequence import word_code
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.signals import may_slip_after, slips_at
from genesuite.signals.repeats import SimpleRepeats
from genesuite.signals.strand import Orfs, Strand, as_columns, orf_holding

SHORTEST = 90  # bases from an entry to the end of its stop codon
SUBSTANTIAL = 300  # bases of open frame that an unusual entry needs
LONGEST_REPEAT = 2000  # bases at both ends of a genome; a spumavirus's LTR has about 1,700
# An ORF recurs in that repeat if enough of the words at its uncut end do.
REPEAT_WORD, REPEAT_WORDS, RECURRING_WORDS = 16, 5, 3
ATG = word_code("ATG")


class Kinds(NamedTuple):
    """Plain numbers, which kernels can read and NumPy compares faster than an enumeration."""

    AUG: int = 0
    EDGE: int = 1  # the gene began beyond a sequence end, or in a gap
    SLIP: int = 2  # a -1 frameshift from another gene
    READTHROUGH: int = 3  # over the stop codon of the gene before it
    UNKNOWN: int = 4  # somewhere after the last stop, by means that the model does not know


Kind = Kinds()


@dataclass(frozen=True, eq=False)
class Entries:
    orf: Ints  # index into the strand's ORFs
    position: Ints  # of the first codon read in this ORF
    kind: Ints

    def __len__(self) -> int:
        return len(self.orf)

    def __getitem__(self, which: Ints | Bools) -> "Entries":
        return Entries(self.orf[which], self.position[which], self.kind[which])


def find_orfs(strand: Strand) -> Orfs:
    """The ORFs worth weighing.

    One that a sequence end cuts off, and that recurs whole at the other end, is no gene but a
    copy in a terminal repeat: the end of nef in the 5' LTR of a provirus, say.
    """
    orfs = strand.orfs(SHORTEST)
    if strand.circular:
        return orfs
    copies = _terminal_copies(strand.codons, orfs.begin, orfs.end, orfs.open_begin, orfs.open_end)
    return orfs[~copies] if np.count_nonzero(copies) else orfs


@kernel("b1[::1](i8[::1], i8[::1], i8[::1], b1[::1], b1[::1])")
def _terminal_copies(
    codons: Ints, begin: Ints, end: Ints, open_begin: Bools, open_end: Bools
) -> Bools:
    size, copies = len(codons), np.zeros(len(begin), dtype=np.bool_)
    for orf in range(len(begin)):
        if open_begin[orf] == open_end[orf] or (begin[orf] >= 3 and end[orf] <= size - 3):
            continue
        # A repeat begins at the cut, so it holds the whole ORF if it holds the uncut end.
        if open_begin[orf]:
            uncut = end[orf] - REPEAT_WORD * REPEAT_WORDS
            far_end = codons[max(end[orf], size - LONGEST_REPEAT) :]
        else:
            uncut, far_end = begin[orf], codons[: min(begin[orf], LONGEST_REPEAT)]
        words = range(uncut, uncut + REPEAT_WORD * REPEAT_WORDS, REPEAT_WORD)
        copies[orf] = sum([_recurs(codons[at:], far_end) for at in words]) >= RECURRING_WORDS
    return copies


def _recurs(word: Ints, within: Ints) -> bool:
    """Whether the first REPEAT_WORD bases of `word` occur. Both hold each position's codon."""
    for at in range(len(within) - REPEAT_WORD + 1):
        matched = 0
        while within[at + matched] == word[matched]:
            matched += 1
            if matched == REPEAT_WORD - 2:
                return True
    return False


def find_entries(strand: Strand, orfs: Orfs) -> Entries:
    """The entries of these ORFs, by ORF and then position."""
    found = _entries(
        strand.codons, strand.is_stop, strand.size, orfs.begin, orfs.end, orfs.open_begin
    )
    return Entries(orf=found[0], position=found[1], kind=found[2])


@kernel("i8[:, ::1](i8[::1], b1[::1], i8, i8[::1], i8[::1], b1[::1])")
def _entries(
    codons: Ints, is_stop: Bools, size: int, begin: Ints, end: Ints, open_begin: Bools
) -> Ints:
    def well_open(position: int) -> bool:
        """Whether a long open frame leads up to the codon there, or might if uncut."""
        host, position = orf_holding(begin, end, size if len(codons) > size else 0, position)
        return host >= 0 and bool(position - begin[host] >= SUBSTANTIAL or open_begin[host])

    found = []
    for orf in range(len(begin)):
        for at in range(begin[orf], end[orf] - SHORTEST + 1, 3):
            if codons[at] == ATG:
                found.append((orf, at, Kind.AUG))
            if at == begin[orf] and open_begin[orf]:
                found.append((orf, at, Kind.EDGE))
            if may_slip_after(codons[at - 3]) and slips_at(codons, at) and well_open(at + 1):
                found.append((orf, at, Kind.SLIP))
            if at == begin[orf] and not open_begin[orf] and end[orf] - at >= SUBSTANTIAL:
                if is_stop[at - 3] and end[orf] - at < size and well_open(at - 3):
                    found.append((orf, at, Kind.READTHROUGH))
                found.append((orf, at, Kind.UNKNOWN))
    return as_columns(found, 3)


def outside_repeats(
    entries: Entries, strand: Strand, orfs: Orfs, repeats: SimpleRepeats
) -> Entries:
    """Without those whose gene would be a simple repeat. `repeats` are the forward strand's."""
    if not repeats:
        return entries
    begin, end = entries.position, orfs.end[entries.orf]
    if strand.sign < 0:
        begin, end = len(strand.bases) - end, len(strand.bases) - begin
    return entries[~repeats.rule_out(begin, end)]


def locate(strand: Strand, orfs: Orfs, positions: Ints) -> tuple[Ints, Ints]:
    """Like `Orfs.containing`, for any turn of a circle; also the positions in that ORF's turn."""
    return orfs.locate(positions, turn=strand.size if strand.circular else 0)
