"""What speaks for or against each AUG as the start of its gene."""

from collections import Counter
from math import log
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.sequence import A, G, N, word_code
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.backbone import OUTSIDE, Context
from genesuite.methods.ssa.candidates import ATG, Kind
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.signals import codons_of
from genesuite.methods.ssa.table import Block, store
from genesuite.signals.strand import base_at

KOZAK_3 = np.array([1.0, 0.0, 0.5, -0.5, 0.0])  # by the base three before the AUG: A, C, G, T, N
LEADER = 200  # bases over which earlier AUGs are likely to catch a scanning ribosome
NEAR_LEADER = 50  # bases; these are nearly sure to be on the same mRNA
G_POOR = 25  # bases before a start that have few G, and so little structure
G_SPREAD = 4  # G more than usual at which that feature is 1
COUPLED = 30  # bases from a gene's end within which ribosomes may start again
MOTIF = 6  # bases in the word that begins each mRNA; two codons
MOTIF_REACH = 40  # bases before a start in which it is sought
MOTIF_GENES = 3  # that it must precede
SURPRISING = 6.0  # its log likelihood ratio at which the feature is 1; twice that says no more
POLY_A = 6  # bases in the run at which the polymerase of a negative-strand virus ends an mRNA
POLY_A_REACH = 150  # bases from one AUG to the next, between which such a run parts two mRNAs
MANY_GENES = 4  # a genome with fewer has no such runs between them
BULKY = "FLIVWYCM"  # residues that seldom follow the first
TATA_NEAREST, TATA_FARTHEST = 20, 110  # bases from a TATA box to the start of a DNA virus's gene
TAT, AAA, ATA = map(word_code, ("TAT", "AAA", "ATA"))


class StartFeatures(NamedTuple):
    kozak_3: float
    kozak_4: bool
    not_first: bool
    earlier_augs: float
    augs_before: float
    augs_just_before: float
    g_before: float
    leaky_scanning: float
    leaky_scanning_on_circle: float
    after_gene: float
    upstream_motif: float
    before_poly_a: bool
    after_tata: bool
    bulky_second: bool
    starts_opposite: bool


WIDTH = len(StartFeatures._fields)


def start_features(lattice: Lattice, ends: Ints, context: Context) -> Block:
    """All zero for other kinds of entry. `ends` is by entry."""
    strand, entries = lattice.strand, lattice.entries
    matrix = _describe(
        strand.bases,
        strand.codons,
        strand.size,
        strand.base_counts[G] / strand.size,
        codons_of(strand.code, BULKY),
        context.augs,
        context.seed_spans,
        context.depth,
        context.other_depth,
        _motif_strengths(context),
        lattice.orfs.begin[entries.orf],
        entries.position,
        entries.kind,
        ends,
    )
    return Block(StartFeatures._fields, matrix)


def _motif_strengths(context: Context) -> Floats:
    """[word]: whether it precedes surprisingly many backbone genes. Empty if none does.

    This finds the signals that begin each mRNA, such as a coronavirus's ACGAAC.
    """
    strand, seeds = context.strand, context.seeds
    if len(seeds) < MOTIF_GENES:
        return np.zeros(0)
    words = 125 * strand.codons[:-3] + strand.codons[3:]
    seen = Counter(
        word
        for at in (seed.start % strand.size + strand.turn.start for seed in seeds)
        for word in set(words[max(at - MOTIF_REACH, 0) : max(at - MOTIF + 1, 0)].tolist())
    )
    common = [(word, genes) for word, genes in seen.items() if genes >= MOTIF_GENES]
    if not common:
        return np.zeros(0)
    everywhere, strengths = np.bincount(words[strand.turn], minlength=5**MOTIF), np.zeros(5**MOTIF)
    for word, genes in common:
        expected = (max(everywhere[word] - genes, 0) + 1) / strand.size * MOTIF_REACH * len(seeds)
        others = genes - 1  # the first sighting only names the word
        if others > expected and all(word // 5**place % 5 != N for place in range(MOTIF)):
            surprise = others * log(others / expected) - others + expected  # of two Poisson laws
            strengths[word] = min(surprise / SURPRISING, 2)
    return strengths


def augs_between(augs: Ints, begin: int, end: int) -> int:
    return max(int(np.searchsorted(augs, end) - np.searchsorted(augs, begin)), 0)


def _strongest_motif(codons: Ints, strengths: Floats, start: int) -> float:
    strongest = 0.0
    if len(strengths):
        for at in range(max(start - MOTIF_REACH, 0), start - MOTIF + 1):
            strongest = max(strongest, strengths[125 * codons[at] + codons[at + 3]])
    return strongest


def _has_poly_a(bases: Bases, begin: int, end: int) -> bool:
    run = 0
    for at in range(begin, end):
        run = (run + 1) * (bases[at] == A)
        if run == POLY_A:
            return True
    return False


def _follows_tata(codons: Ints, start: int) -> bool:
    """TATAAA or TATATA."""
    for at in range(max(start - TATA_FARTHEST, 0), start - TATA_NEAREST - 5):
        if codons[at] == TAT and (codons[at + 3] == AAA or codons[at + 3] == ATA):
            return True
    return False


def _excess_g(bases: Bases, start: int, usual_share: float) -> float:
    excess = 0.0
    for at in range(max(start - G_POOR, 0), start - 3):
        excess += (bases[at] == G) - usual_share * (bases[at] != N)
    return excess


def _to_nearest_end(seeds: Ints, size: int, turn: int, start: int) -> float:
    nearest = np.inf
    for end in seeds[:, 1]:
        nearest = min(nearest, abs(end - start), abs(end - turn - start), abs(end + turn - start))
        if end == size:  # a record that stops with a gene mostly begins with one too
            nearest = min(nearest, start)
    return nearest


@kernel(
    "f8[:, ::1](u1[::1], i8[::1], i8, f8, b1[::1], i8[::1], i8[:, ::1], i8[::1], i8[::1], f8[::1],"
    " i8[::1], i8[::1], i8[::1], i8[::1])"
)
def _describe(
    bases: Bases,
    codons: Ints,
    size: int,
    share_of_g: float,
    is_bulky: Bools,
    augs: Ints,
    seeds: Ints,
    depth: Ints,
    other_depth: Ints,
    motifs: Floats,
    frame_begins: Ints,
    starts: Ints,
    kinds: Ints,
    ends: Ints,
) -> Floats:
    matrix, circular = np.zeros((WIDTH, len(starts))), len(bases) > size
    turn, has_poly_a_sites = size * circular, len(seeds) >= MANY_GENES and not circular
    earlier = counted_to = 0  # the AUGs of this frame, and how far they have been counted
    for entry in range(len(starts)):
        start, end = starts[entry], ends[entry]
        if entry == 0 or end != ends[entry - 1]:
            earlier, counted_to = 0, frame_begins[entry]
        if kinds[entry] != Kind.AUG:
            continue
        for at in range(counted_to, start, 3):
            earlier += codons[at] == ATG
        counted_to, into_host, leaky = start, depth[start], 0.0
        if into_host > 0 and into_host % 3:
            leaky = 1 / (1 + augs_between(augs, start - into_host + 1, start))
        before_poly_a = False  # the end of an mRNA lies before the ORF's next entry
        if has_poly_a_sites and entry + 1 < len(starts) and ends[entry + 1] == end:
            following = starts[entry + 1]
            before_poly_a = following - start < POLY_A_REACH and _has_poly_a(
                bases, start, following + 1
            )
        features = StartFeatures(
            kozak_3=KOZAK_3[base_at(bases, start - 3)],
            kozak_4=bases[start + 3] == G,
            not_first=earlier > 0,
            earlier_augs=np.log1p(earlier),
            augs_before=np.log1p(augs_between(augs, start - LEADER, start)),
            augs_just_before=np.log1p(augs_between(augs, start - NEAR_LEADER, start)),
            g_before=_excess_g(bases, start, share_of_g) / G_SPREAD,
            leaky_scanning=leaky,
            leaky_scanning_on_circle=leaky * circular,
            after_gene=np.exp(-_to_nearest_end(seeds, size, turn, start) / COUPLED),
            upstream_motif=_strongest_motif(codons, motifs, start % size + turn),
            before_poly_a=before_poly_a,
            after_tata=_follows_tata(codons, start),
            bulky_second=is_bulky[codons[start + 3]],
            starts_opposite=other_depth[len(bases) - 1 - start] != OUTSIDE,
        )
        store(features, matrix, entry)
    return matrix
