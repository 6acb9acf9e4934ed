"""Every way in which a ribosome may enter an open reading frame."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from genesuite.arrays import Bools, Ints
from genesuite.genes.sequence import word_code
from genesuite.genes.strand import Orfs, Strand
from genesuite.methods.ssa.signals import slippery_sites

SHORTEST = 90  # bases from an entry to the end of its stop codon
SUBSTANTIAL = 300  # bases of open frame that an unusual entry needs
LONGEST_REPEAT = 2000
ATG = word_code("ATG")


class Kind(IntEnum):
    AUG = 0
    EDGE = 1  # the gene began beyond a sequence end, or in a gap
    SLIP = 2  # a -1 frameshift from another gene
    READTHROUGH = 3  # over the stop codon of the gene before it
    UNKNOWN = 4  # somewhere after the last stop, by means that the model does not know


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
    keep = np.ones(len(orfs), dtype=bool)
    letters, at_an_end = strand.letters, (orfs.begin < 3) | (orfs.end > strand.size - 3)
    for orf in np.flatnonzero(at_an_end & (orfs.open_begin != orfs.open_end)):
        begin, end = orfs.begin[orf], orfs.end[orf]
        # A repeat begins at the cut, so it holds the whole ORF if it holds the uncut end.
        if orfs.open_begin[orf]:
            uncut, far_end = letters[end - 80 : end], letters[end:][-LONGEST_REPEAT:]
        else:
            uncut, far_end = letters[begin : begin + 80], letters[:begin][:LONGEST_REPEAT]
        keep[orf] = sum(uncut[i : i + 16] in far_end for i in range(0, 80, 16)) < 3
    return orfs[keep]


def find_entries(strand: Strand, orfs: Orfs) -> Entries:
    """The entries of these ORFs, by ORF and then position."""
    found = []

    def add(kind: Kind, orf: Ints, position: Ints) -> None:
        keep = (orf >= 0) & (orfs.end[orf] - position >= SHORTEST)
        found.append(np.stack([orf[keep], position[keep], np.full(keep.sum(), kind)]))

    if not len(orfs):
        return Entries(*np.zeros((3, 0), dtype=np.int64))
    starts = np.flatnonzero(strand.codons == ATG)
    add(Kind.AUG, containing(orfs, starts), starts)

    cut = np.flatnonzero(orfs.open_begin)
    add(Kind.EDGE, cut, orfs.begin[cut])

    sites = slippery_sites(strand)
    sites = sites[_well_open(strand, orfs, sites + 1)]
    add(Kind.SLIP, containing(orfs, sites), sites)

    long = np.flatnonzero(~orfs.open_begin & (orfs.end - orfs.begin >= SUBSTANTIAL))
    add(Kind.UNKNOWN, long, orfs.begin[long])
    long = long[strand.is_stop[orfs.begin[long] - 3]]
    long = long[_well_open(strand, orfs, orfs.begin[long] - 3)]
    long = long[orfs.end[long] - orfs.begin[long] < strand.size]  # not round into itself
    add(Kind.READTHROUGH, long, orfs.begin[long])

    orf, position, kind = np.concatenate(found, axis=1)
    return Entries(orf, position, kind)[np.lexsort((kind, position, orf))]


def containing(orfs: Orfs, positions: Ints) -> Ints:
    """The ORF in which a codon begins at each position, or -1."""
    frame_span = int(max(orfs.end.max(initial=0), positions.max(initial=0))) + 1
    keys = orfs.end % 3 * frame_span + orfs.end
    order = np.argsort(keys)
    slot = np.searchsorted(keys[order], positions % 3 * frame_span + positions, side="right")
    orf = order[slot.clip(max=len(order) - 1)]
    inside = (orfs.begin[orf] <= positions) & (positions < orfs.end[orf])
    return np.where(inside & ((positions - orfs.begin[orf]) % 3 == 0), orf, -1)


def locate(strand: Strand, orfs: Orfs, positions: Ints) -> tuple[Ints, Ints]:
    """Like `containing`, for any turn of a circle; also gives the positions in that ORF's turn."""
    orf = containing(orfs, positions)
    for shift in (-strand.size, strand.size) if strand.circular else ():
        other = containing(orfs, (positions + shift).clip(0))
        better = (orf < 0) & (other >= 0) & (positions + shift >= 0)
        orf, positions = np.where(better, other, orf), positions + shift * better
    return orf, positions


def _well_open(strand: Strand, orfs: Orfs, positions: Ints) -> Bools:
    """Whether a long open frame leads up to the codon at each position, or might if uncut."""
    orf, positions = locate(strand, orfs, positions)
    return (orf >= 0) & ((positions - orfs.begin[orf] >= SUBSTANTIAL) | orfs.open_begin[orf])
