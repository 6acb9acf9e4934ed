"""How each entry's gene would lie among the backbone's, and in what kind of genome."""

from math import log
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.backbone import Context
from genesuite.methods.ssa.candidates import Entries, Kind
from genesuite.methods.ssa.table import Block, store
from genesuite.signals.strand import Strand

TYPICAL_GENOME, GENOME_RANGE = 8000, (1000, 32000)  # bases; these set a feature's zero and range
LITTLE_OPPOSED = 0.2  # the share of an ambisense gene that may lie opposite another
MAJOR_GENE = 600  # bases; capsid and replication proteins are longer, most accessory ones shorter


class SurroundingFeatures(NamedTuple):
    minor_strand: float
    minor_strand_of_circle: float
    gene_count: float
    nested_by_genome_size: float
    nested_by_gene_count: float
    nested_on_circle: float
    nested_by_small_genes: float
    nested_in_ambisense_pair: float
    in_leader: float


WIDTH = len(SurroundingFeatures._fields)


def genome_size(strand: Strand) -> float:
    """On a log scale that is 0 for a typical virus."""
    return log(min(max(strand.size, GENOME_RANGE[0]), GENOME_RANGE[1]) / TYPICAL_GENOME)


def surrounding_features(entries: Entries, ends: Ints, context: Context, codons: Block) -> Block:
    """`ends` is by entry, and `codons` holds their `CodonFeatures`."""
    strand = context.strand
    ours = sum(seed.score for seed in context.seeds)
    theirs = sum(seed.score for seed in context.backbone) - ours
    opposite = [seed.end - seed.start for seed in context.backbone if seed.sign != strand.sign]
    matrix = _describe(
        strand.size,
        strand.circular,
        genome_size(strand),
        context.gene_count,
        (theirs + 1) / (ours + theirs + 2),
        context.augs,
        context.seed_spans,
        np.array(opposite, dtype=np.int64),
        entries.position,
        entries.kind,
        ends,
        codons.column("nested"),
        codons.column("opposed"),
    )
    return Block(SurroundingFeatures._fields, matrix)


@kernel(
    "f8[:, ::1](i8, b1, f8, f8, f8, i8[::1], i8[:, ::1], i8[::1], i8[::1], i8[::1], i8[::1],"
    " f8[::1], f8[::1])"
)
def _describe(
    size: int,
    circular: bool,
    log_size: float,
    gene_count: float,
    other_strands_share: float,
    augs: Ints,
    seeds: Ints,
    opposite_lengths: Ints,
    starts: Ints,
    kinds: Ints,
    ends: Ints,
    nested_shares: Floats,
    opposed_shares: Floats,
) -> Floats:
    matrix = np.empty((WIDTH, len(starts)))
    opposite_major = (opposite_lengths >= MAJOR_GENE).sum()
    second_aug = augs[min(1, len(augs) - 1)] if len(augs) else 0
    for entry in range(len(starts)):
        start, nested = starts[entry], nested_shares[entry]
        # The backbone without this gene.
        beside, major, first_start = 0, 0, size
        for seed in range(len(seeds)):
            if seeds[seed, 1] != ends[entry]:
                beside += 1
                major += seeds[seed, 1] - seeds[seed, 0] >= MAJOR_GENE
                first_start = min(first_start, seeds[seed, 0])
        others = beside + len(opposite_lengths)
        # Such a genome, be it a circle or a segment, seldom has a third gene within these two.
        ambisense_pair = others == 2 and major == 1 and opposite_major == 1
        in_leader = not circular and beside > 0 and start < first_start
        # An ambisense segment has a gene, however short, at the 5' end of either strand.
        leading = not circular and kinds[entry] == Kind.AUG and start <= second_aug
        minor = 0.0 if leading and opposed_shares[entry] < LITTLE_OPPOSED else other_strands_share
        features = SurroundingFeatures(
            minor_strand=minor,
            minor_strand_of_circle=minor * circular,
            gene_count=gene_count,
            nested_by_genome_size=nested * log_size,
            nested_by_gene_count=nested * gene_count,
            nested_on_circle=nested * circular,
            nested_by_small_genes=nested * np.log1p(others - major - opposite_major),
            nested_in_ambisense_pair=nested * ambisense_pair,
            in_leader=(1 - nested) * in_leader,
        )
        store(features, matrix, entry)
    return matrix
