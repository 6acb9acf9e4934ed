"""The kind of each entry, and the signals of frameshifts and read-through."""

from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.sequence import A, C, G, word_code
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.backbone import Context
from genesuite.methods.ssa.candidates import Kind
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.signals import TAA, is_leaky_stop, stem_after
from genesuite.methods.ssa.table import Block, store

TYPICAL_LEAD = 30  # bases without an AUG; only sets that feature's scale
AAA = word_code("AAA")


class KindFeatures(NamedTuple):
    aug: bool
    edge: bool
    slip: bool
    readthrough: bool
    unknown: bool
    edge_of_piece: bool
    without_aug: float
    slip_ends_in_g: bool
    slip_on_poly_a: bool
    slip_usual_end: bool
    slip_perfect: bool
    slip_stem: float
    readthrough_context: bool
    readthrough_pair: bool
    readthrough_of_uaa: bool
    recoding_on_circle: bool


WIDTH = len(KindFeatures._fields)


def kind_features(lattice: Lattice, context: Context) -> Block:
    strand, orfs, entries = lattice.strand, lattice.orfs, lattice.entries
    matrix = _describe(
        strand.bases,
        strand.codons,
        strand.circular,
        any(not strand.is_stop[seed.end - 3] for seed in context.seeds),
        orfs.end,
        orfs.open_end,
        entries.orf,
        entries.position,
        entries.kind,
    )
    return Block(KindFeatures._fields, matrix)


@kernel("f8[:, ::1](u1[::1], i8[::1], b1, b1, i8[::1], b1[::1], i8[::1], i8[::1], i8[::1])")
def _describe(
    bases: Bases,
    codons: Ints,
    circular: bool,
    ends_within_gene: bool,
    orf_end: Ints,
    open_end: Bools,
    orf: Ints,
    position: Ints,
    kinds: Ints,
) -> Floats:
    matrix, first_aug = np.empty((WIDTH, len(orf))), orf_end.copy()
    for entry in range(len(orf)):
        if kinds[entry] == Kind.AUG:
            first_aug[orf[entry]] = min(first_aug[orf[entry]], position[entry])
    for entry in range(len(orf)):
        at, kind = position[entry], kinds[entry]
        slip, through = kind == Kind.SLIP, kind == Kind.READTHROUGH
        # An open frame up to the 5' end is often just a short leader, unless the sequence is
        # plainly a piece: it has a gap there, or ends within a gene.
        in_piece = open_end[orf[entry]] or at >= 3 or ends_within_gene
        lead = np.log1p(max(first_aug[orf[entry]] - at, 0) / TYPICAL_LEAD)
        base, before, xxx = bases[at], codons[max(at - 3, 0)], codons[max(at - 6, 0)]
        usual_end = base == C if before == AAA else base != G
        stem = stem_after(bases, at) if slip else 0.0
        features = KindFeatures(
            aug=kind == Kind.AUG,
            edge=kind == Kind.EDGE,
            slip=slip,
            readthrough=through,
            unknown=kind == Kind.UNKNOWN,
            edge_of_piece=(kind == Kind.EDGE) & in_piece,
            without_aug=(kind > Kind.EDGE) * lead,
            slip_ends_in_g=slip & (base == G),
            slip_on_poly_a=slip & (before == AAA) & (base == A),
            slip_usual_end=slip & usual_end,
            slip_perfect=slip & (xxx // 5 == xxx % 25),  # three equal bases
            slip_stem=stem,
            readthrough_context=through & ((base == G) | (base == C)),
            readthrough_pair=through & is_leaky_stop(before, codons[at]),
            readthrough_of_uaa=through & (before == TAA),
            recoding_on_circle=(slip | through) & circular,
        )
        store(features, matrix, entry)
    return matrix
