"""Finding the reading frames of chains of exons."""

import numpy as np

from genesuite.arrays import Bools, Ints
from genesuite.genes.evidence import UNKNOWN
from genesuite.methods.evigan import letters
from genesuite.methods.evigan.chains import Chains, Transcripts
from genesuite.methods.evigan.records import ChainRecords
from genesuite.methods.evigan.strands import NOWHERE, SHORTEST_CDS, Strand

SHORTEST_ORF = 150  # bases: shorter frames in a transcript are mostly open by chance
# How much a reading is preferred, the least number first. Otherwise its open ends are counted.
_WHOLE_GENE, _AS_STATED, _UNREADABLE = -2, -1, 3


def reading(strand: Strand, records: ChainRecords) -> tuple[Bools, Transcripts]:
    """Whether each has a frame without an inner stop, and that frame, with a stop that follows.

    A whole gene overrules the stated phase. A hit was found in its stated frame, and says nothing
    of the others.
    """
    exons, phases = records.blocks, np.arange(3)
    stated, fragment, length = (
        x[:, None] for x in (records.phase, records.fragment, exons.lengths)
    )
    stops, has_start = letters.first_stops(strand.letters, strand.stops, exons)  # [chain, phase]
    stop_follows = (stops == 0) & ((length - phases) % 3 == 0) & strand.is_stop(exons.end)[:, None]
    open_start, open_end = (phases > 0) | ~has_start[:, None], (stops == 0) & ~stop_follows
    rank = np.where(phases == stated, _AS_STATED, open_start.astype(int) + open_end)
    rank[~(open_start | open_end | fragment)] = _WHOLE_GENE
    rank[(stops > 0) & (stops < length)] = _UNREADABLE
    rank[fragment & (stated != UNKNOWN) & (phases != stated)] = _UNREADABLE
    phase = rank.argmin(axis=1)
    best = np.arange(len(exons)), phase
    found = (
        (rank[best] < _UNREADABLE) & (exons.lengths >= SHORTEST_CDS) & ~strand.crosses_gap(exons)
    )
    with_stop = exons.with_ends(exons.begin, exons.end + 3 * stop_follows[best])
    return found, Transcripts(with_stop, phase, open_start[best], open_end[best])


def completed(strand: Strand, reads: Transcripts) -> Transcripts:
    """Pieces of genes, carried on in their frames to the nearest start and stop.

    Only the distinct valid results are returned.
    """
    exons = reads.exons
    codon, floor = exons.begin + reads.phase, strand.known_from(exons.begin).clip(0)
    atg, (stop, _) = strand.last_atg(codon), strand.stops_around(codon, codon % 3)
    open_start = reads.open_start & (atg < np.maximum(stop, floor))
    begin = np.where(reads.open_start, atg, codon)
    begin = np.where(open_start, floor + (codon - floor) % 3, begin)
    is_blocked = open_start & (stop - 3 >= floor)

    ceiling = strand.known_until(exons.end)
    ceiling[ceiling == NOWHERE] = strand.size
    last_codon = exons.end - (exons.lengths - reads.phase) % 3
    _, stop = strand.stops_around(last_codon + 2, last_codon % 3)
    open_end = reads.open_end & (stop > ceiling)
    end = np.where(reads.open_end, np.minimum(stop, ceiling), exons.end)

    longer = exons.with_ends(begin, end)
    whole = Transcripts(longer, np.zeros_like(begin), open_start, open_end)
    whole = whole[~is_blocked & (longer.total(longer.left >= longer.right) == 0)]
    whole = whole[whole.distinct()[0]]
    return whole[strand.is_valid(whole)]


def longest_orfs(strand: Strand, chains: Chains) -> tuple[Ints, Transcripts]:
    """The numbers of the chains that have one, and these frames."""
    begin, end = letters.longest_frames(strand.letters, strand.stops, chains).T
    shift = chains.left - chains.read_before
    left = np.maximum(chains.left, shift + begin[chains.owner])
    right = np.minimum(chains.right, shift + end[chains.owner])
    coding = left < right
    orfs = Chains(left[coding], right[coding], chains.total(coding).astype(np.int64))
    which = np.flatnonzero((end - begin >= SHORTEST_ORF) & ~strand.crosses_gap(orfs))
    return which, Transcripts.whole(orfs[which])
