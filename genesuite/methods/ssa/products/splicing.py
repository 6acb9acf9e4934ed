"""Spliced genes: first exons paired with last exons, across an intron that may be there."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.events import EventKind, joins
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import A, C, G, T
from genesuite.hmm.jit import kernel
from genesuite.intervals import Part
from genesuite.methods.ssa.features import genome_size
from genesuite.methods.ssa.products import exons
from genesuite.methods.ssa.products.exons import FirstExons, LastExons, acceptor_bits, donor_bits
from genesuite.methods.ssa.products.proposals import INTRON, Proposals, covered
from genesuite.methods.ssa.strand_calls import StrandCalls
from genesuite.methods.ssa.table import Block, FeatureTable, store
from genesuite.signals.strand import as_columns

SHORTEST_INTRON, LONGEST_INTRON = 65, 5000  # bases
SHORTEST_PROTEIN = 240  # bases of CDS
TELLING_EXON = 60  # bases; a shorter last exon is no reason to cut off more than this
LONGEST_FIRST_EXON = 1800  # bases; that of Rep68, with 1,586, is the longest in the references
SHORTEST_LAST_EXON = 15  # bases; a shorter one shows nothing
DONOR_BITS, ACCEPTOR_BITS, PAIR_BITS = 2.0, 1.0, 8.0  # the least that is worth weighing
POLYPROTEIN = 4500  # bases; viruses with so long a gene mostly stay out of the nucleus
# No genome of the references is spliced that has an ORF of more bases, or few with a larger share.
CYTOPLASMIC_ORF, WHOLE_SEGMENT = 5400, 0.88
SHORT_INTRON = 250  # bases; those of plants and insects are mostly shorter


class PairFeatures(NamedTuple):
    bias: float
    circular: bool
    genome_size: float
    gene_count: float
    polyprotein: bool
    weaker_site: float
    intron_length: float
    short_on_circle: bool
    intron_codes: float
    long_and_empty: float
    intron_at: float
    all_open: float
    within_one_frame: bool
    joins_two_genes: float


WIDTH = len(PairFeatures._fields)
# The rows of the exons' own features that those of a pair combine.
DONOR, START_IS_CALLED, FIRST_OPEN = map(
    exons.FirstExonFeatures._fields.index, ("donor", "start_is_called", "first_open")
)
ACCEPTOR, LAST_IS_GENE, LEAD_OPEN, LAST_OPEN = map(
    exons.LastExonFeatures._fields.index, ("acceptor", "last_is_gene", "lead_open", "last_open")
)


def propose(calls: StrandCalls) -> Proposals | None:
    """Each pair of fair sites. Proposals with one stop codon are a group."""
    strand = calls.strand
    longest = max((seed.end - seed.start for seed in calls.context.backbone), default=0)
    if longest > min(CYTOPLASMIC_ORF, WHOLE_SEGMENT * strand.size):
        return None
    donors = _fair_donors(strand.bases, strand.turn.start, strand.turn.stop)
    firsts = exons.first_exons(calls, donors, every_start=False)
    acceptors = _fair_acceptors(strand.bases, strand.turn.start)
    lasts = exons.last_exons(calls, acceptors, SHORTEST_LAST_EXON)
    pairs = _pairs(
        strand.bases,
        strand.code.is_stop,
        strand.size,
        firsts.start,
        firsts.donor,
        firsts.overhang,
        lasts.acceptor,
        lasts.phase,
        lasts.end,
    )
    return paired(INTRON, calls, firsts, lasts, first=pairs[0], last=pairs[1], group=pairs[2])


@kernel("i8[::1](u1[::1], i8, i8)")
def _fair_donors(bases: Bases, begin: int, end: int) -> Ints:
    return np.array(
        [
            at
            for at in range(begin, min(end, len(bases) - 1))
            if (bases[at] == G) & ((bases[at + 1] == T) | (bases[at + 1] == C))
            and donor_bits(bases, at) > DONOR_BITS
        ]
    )


@kernel("i8[::1](u1[::1], i8)")
def _fair_acceptors(bases: Bases, begin: int) -> Ints:
    return np.array(
        [
            at
            for at in range(begin + 2, len(bases))
            if (bases[at - 2] == A) & (bases[at - 1] == G)
            and acceptor_bits(bases, at) > ACCEPTOR_BITS
        ]
    )


@kernel("i8[:, ::1](u1[::1], b1[::1], i8, i8[::1], i8[::1], i8[::1], i8[::1], i8[::1], i8[::1])")
def _pairs(
    bases: Bases,
    stop_codons: Bools,
    size: int,
    starts: Ints,
    donors: Ints,
    overhangs: Ints,
    acceptors: Ints,
    phases: Ints,
    ends: Ints,
) -> Ints:
    """[field, pair]: its first exon, its last exon, and the end of that within one turn."""
    found, last_bits = [], [acceptor_bits(bases, acceptor) for acceptor in acceptors]
    by_phase = [np.flatnonzero(phases == phase) for phase in range(3)]
    for first in range(len(starts)):
        donor, length = donors[first], donors[first] - starts[first]
        if length > LONGEST_FIRST_EXON:
            continue
        phase, first_bits = length % 3, donor_bits(bases, donor)
        shortest = max(SHORTEST_PROTEIN - length, TELLING_EXON * (overhangs[first] >= TELLING_EXON))
        farthest = min(donor + LONGEST_INTRON, starts[first] + size)
        for last in by_phase[phase]:
            acceptor = acceptors[last]
            if acceptor >= farthest:
                break
            if (
                (acceptor >= donor + SHORTEST_INTRON)
                & (first_bits + last_bits[last] >= PAIR_BITS)
                & (acceptor + shortest <= ends[last])
                & (ends[last] <= starts[first] + size)
            ):
                across = 0  # the codon that spans the intron
                for offset in range(-phase, 3 - phase):
                    across = 5 * across + bases[(donor if offset < 0 else acceptor) + offset]
                if not stop_codons[across]:
                    found.append((first, last, ends[last] % size))
    return as_columns(found, 3)


def paired(
    kind: str,
    calls: StrandCalls,
    firsts: FirstExons,
    lasts: LastExons,
    first: Ints,
    last: Ints,
    group: Ints,
    middle_exons: Callable[[int], tuple[Part, ...]] = lambda number: (),
) -> Proposals | None:
    """One proposal for each of these first exons with its last exon."""
    if not len(first):
        return None
    strand = calls.strand
    start, donor = firsts.start[first], firsts.donor[first]
    acceptor, end = lasts.acceptor[last], lasts.end[last]
    of_pair = _describe(
        strand.bases,
        strand.circular,
        genome_size(strand),
        calls.context.gene_count,
        any(gene.length > POLYPROTEIN for gene in calls.genes),
        calls.coded.prefix,
        donor,
        firsts.overhang[first],
        acceptor,
        end,
        first,
        last,
        firsts.features.matrix,
        lasts.features.matrix,
    )
    features = FeatureTable(
        firsts.features._replace(items=first),
        lasts.features._replace(items=last),
        Block(PairFeatures._fields, of_pair),
    )

    def genes(number: int) -> list[Gene]:
        first_exon = int(start[number]), int(donor[number])
        parts = first_exon, *middle_exons(number), (int(acceptor[number]), int(end[number]))
        return [Gene(1, parts, events=joins(EventKind.INTRON, 1, parts))]

    return Proposals(
        kind,
        calls,
        start=start,
        leave=donor,
        resume=acceptor,
        end=end,
        group=group,
        features=features,
        genes=genes,
    )


@kernel(
    "f8[:, ::1](u1[::1], b1, f8, f8, b1, f8[::1], i8[::1], i8[::1], i8[::1], i8[::1], i8[::1],"
    " i8[::1], f8[:, ::1], f8[:, ::1])"
)
def _describe(
    bases: Bases,
    circular: bool,
    log_size: float,
    gene_count: float,
    has_polyprotein: bool,
    coded: Floats,
    donors: Ints,
    overhangs: Ints,
    acceptors: Ints,
    ends: Ints,
    firsts: Ints,
    lasts: Ints,
    of_first: Floats,
    of_last: Floats,
) -> Floats:
    """The last two are the exons' own features, as [feature, exon]. The six before are by pair."""
    matrix, a_or_t = np.empty((WIDTH, len(donors))), np.zeros(len(bases) + 1, dtype=np.int64)
    count = 0
    for at in range(len(bases)):
        count += (bases[at] == A) | (bases[at] == T)
        a_or_t[at + 1] = count
    for pair in range(len(donors)):
        donor, acceptor, first, last = donors[pair], acceptors[pair], firsts[pair], lasts[pair]
        intron, intron_codes = acceptor - donor, covered(coded, donor, acceptor)
        intron_length = np.log(max(intron / SHORT_INTRON, 1.0))
        last_open = of_last[LEAD_OPEN, last] + of_last[LAST_OPEN, last]  # one of them is zero
        features = PairFeatures(
            bias=1.0,
            circular=circular,
            genome_size=log_size,
            gene_count=gene_count,
            polyprotein=has_polyprotein,
            weaker_site=min(of_first[DONOR, first], of_last[ACCEPTOR, last]),
            intron_length=intron_length,
            short_on_circle=circular & (intron < 2 * SHORT_INTRON),
            intron_codes=intron_codes,
            long_and_empty=intron_length * (1 - intron_codes),
            intron_at=10 * ((a_or_t[acceptor] - a_or_t[donor]) / intron - count / len(a_or_t)),
            all_open=np.log(np.exp(of_first[FIRST_OPEN, first]) + np.exp(last_open) - 1),
            within_one_frame=overhangs[pair] == ends[pair] - donor,
            joins_two_genes=of_first[START_IS_CALLED, first] * of_last[LAST_IS_GENE, last],
        )
        store(features, matrix, pair)
    return matrix
