"""The two halves of a spliced gene, each described on its own against the chain's calls."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import A, C, G, T
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.features.starts import KOZAK_3, LEADER, augs_between
from genesuite.methods.ssa.products.proposals import coding_score, covered, open_for
from genesuite.methods.ssa.signals import ACCEPTOR, DONOR
from genesuite.methods.ssa.strand_calls import NO_STOP, StrandCalls
from genesuite.methods.ssa.table import Block, store
from genesuite.signals.splicing import site_score
from genesuite.signals.strand import as_columns, base_at

GC_DONOR_COST = 6.0  # bits; one intron in about a hundred begins GC
WEAKEST_SITE = -5.0  # bits; an observed intron may lack the signals altogether
TYPICAL_SITE, SITE_SPREAD = 6.0, 3.0  # bits
TRACT, NEAR_TRACT = 30, 20  # bases before an acceptor that are rich in T, and that lack G and AG
BRANCH_NEAREST, BRANCH_FARTHEST = 19, 45  # bases from a branch point, CUNA, to its acceptor
TYPICAL_EXON = 100  # bases
LIKELY_START = 0.05  # the probability from which an AUG is preferred to the first of its frame

GT_OR_GC, DONOR_OFFSET = DONOR.log_odds.copy(), DONOR.first_offset
GT_OR_GC[1 - DONOR_OFFSET, C] = 2 - GC_DONOR_COST  # a certain base has 2 bits
YAG, ACCEPTOR_OFFSET = ACCEPTOR.log_odds, ACCEPTOR.first_offset


class FirstExonFeatures(NamedTuple):
    donor: float
    start_is_called: float
    start_within_gene: float
    kozak: float
    earlier_augs: float
    augs_before: float
    first_open: float
    first_nested: float
    first_length: float
    overhang: float


class LastExonFeatures(NamedTuple):
    branch_point: bool
    g_in_tract: float
    lead_alone: float
    acceptor: float
    t_tract: float
    earlier_ag: bool
    last_is_gene: float
    lead_open: float
    last_open: float
    last_coding: float
    last_nested: float
    gene_cut_short: float
    open_before: float


FIRST_WIDTH, LAST_WIDTH = len(FirstExonFeatures._fields), len(LastExonFeatures._fields)


@dataclass(frozen=True, eq=False)
class FirstExons:
    start: Ints
    donor: Ints
    overhang: Ints  # bases for which its frame stays open in the intron
    features: Block


@dataclass(frozen=True, eq=False)
class LastExons:
    """In the order of their acceptors."""

    acceptor: Ints
    phase: Ints  # bases of its first codon that lie before the intron
    end: Ints
    features: Block


def donor_bits(bases: Bases, donor: int) -> float:
    return max(site_score(GT_OR_GC, DONOR_OFFSET, bases, donor), WEAKEST_SITE)


def acceptor_bits(bases: Bases, acceptor: int) -> float:
    return max(site_score(YAG, ACCEPTOR_OFFSET, bases, acceptor), WEAKEST_SITE)


def first_exons(calls: StrandCalls, donors: Ints, every_start: bool) -> FirstExons:
    """From AUGs whose frame is open up to a donor: from all, or the likeliest in each frame."""
    context = calls.context
    found = _first_exons(context.augs, calls.open_frames, calls.starts, donors, every_start)
    matrix = _describe_first(
        calls.strand.bases,
        context.augs,
        calls.starts,
        calls.coded.prefix,
        context.chance_of_stop,
        found,
    )
    return FirstExons(found[0], found[1], found[2], Block(FirstExonFeatures._fields, matrix))


def last_exons(calls: StrandCalls, acceptors: Ints, shortest: int) -> LastExons:
    """From each acceptor to a stop, in each phase that has one after at least so many bases.

    One of under three bases holds only the rest of a stop codon that the intron splits.
    """
    strand = calls.strand
    found = _last_exons(calls.open_frames, acceptors, shortest)
    matrix = _describe_last(
        strand.bases,
        strand.base_counts[T] / strand.size,
        calls.open_frames,
        calls.ends,
        calls.coded.prefix,
        calls.coding.prefix,
        calls.context.chance_of_stop,
        found,
    )
    return LastExons(found[0], found[1], found[2], Block(LastExonFeatures._fields, matrix))


@kernel("i8[:, ::1](i8[::1], i8[:, ::1], f8[::1], i8[::1], b1)")
def _first_exons(
    augs: Ints, open_frames: Ints, called_starts: Floats, donors: Ints, every_start: bool
) -> Ints:
    """[field, exon]: its start, donor and overhang, and the AUGs before it in its frame."""
    found = [(0, 0, 0, 0)][:0]
    for donor in donors:
        for split in range(donor, max(donor - 3, 0), -1):  # the codon that meets the intron
            stop = open_frames[1, split]
            overhang = (open_frames.shape[1] - 3 if stop == NO_STOP else stop) - donor
            earlier, best = 0, LIKELY_START
            for start in augs[np.searchsorted(augs, open_frames[0, split]) :]:
                if start >= split:
                    break
                if (split - start) % 3 == 0:
                    probability = called_starts[start % len(called_starts)]
                    if every_start or earlier == 0:
                        found.append((start, donor, overhang, earlier))
                    elif probability > best:
                        found[-1] = start, donor, overhang, earlier
                    earlier, best = earlier + 1, max(best, probability)
    return as_columns(found, 4)


@kernel("f8[:, ::1](u1[::1], i8[::1], f8[::1], f8[::1], f8, i8[:, ::1])")
def _describe_first(
    bases: Bases, augs: Ints, called_starts: Floats, coded: Floats, chance: float, exons: Ints
) -> Floats:
    matrix = np.empty((FIRST_WIDTH, exons.shape[1]))
    for exon in range(exons.shape[1]):
        start, donor, overhang, earlier = exons[:, exon]
        probability, codons = called_starts[start % len(called_starts)], (donor - start) // 3
        new = codons - (coded[start + 3 * codons] - coded[start])
        features = FirstExonFeatures(
            donor=(donor_bits(bases, donor) - TYPICAL_SITE) / SITE_SPREAD,
            start_is_called=probability,
            start_within_gene=(new == 0) * (1 - probability),
            kozak=KOZAK_3[base_at(bases, start - 3)] + (base_at(bases, start + 3) == G),
            earlier_augs=np.log1p(earlier),
            augs_before=np.log1p(augs_between(augs, start - LEADER, start)),
            first_open=open_for(chance, new),
            first_nested=(new > 0) * covered(coded, start, donor),
            first_length=np.log((donor - start) / TYPICAL_EXON),
            overhang=probability * open_for(chance, overhang / 3),
        )
        store(features, matrix, exon)
    return matrix


@kernel("i8[:, ::1](i8[:, ::1], i8[::1], i8)")
def _last_exons(open_frames: Ints, acceptors: Ints, shortest: int) -> Ints:
    """[field, exon]: its acceptor, phase and end."""
    found = []
    for acceptor in acceptors:
        for phase in range(3):
            whole = acceptor + -phase % 3  # its first whole codon
            for end in (open_frames[1, whole], whole):
                if end != NO_STOP and end - acceptor >= shortest:
                    found.append((acceptor, phase, end))
    return as_columns(found, 3)


def _tract(bases: Bases, acceptor: int) -> tuple[float, int, bool]:
    """Before the acceptor's YAG: the share of T; and near it, the number of G and any AG."""
    t_count, g_count, has_ag, after_a = 0, 0, False, False
    for at in range(max(acceptor - TRACT, 0), acceptor - 3):
        base, is_near = bases[at], at >= acceptor - NEAR_TRACT
        t_count += base == T
        g_count += is_near & (base == G)
        has_ag |= after_a & (base == G)
        after_a = is_near & (base == A)
    return t_count / (TRACT - 3), g_count, has_ag


def _has_branch_point(bases: Bases, acceptor: int) -> bool:
    found = False
    for at in range(max(acceptor - BRANCH_FARTHEST, 0), acceptor - BRANCH_NEAREST + 1):
        found |= (
            (bases[at] == C) & (bases[at + 1] == T) & (bases[at + 2] != T) & (bases[at + 3] == A)
        )
    return found


@kernel("f8[:, ::1](u1[::1], f8, i8[:, ::1], f8[::1], f8[::1], f8[::1], f8, i8[:, ::1])")
def _describe_last(
    bases: Bases,
    share_of_t: float,
    open_frames: Ints,
    called_ends: Floats,
    coded: Floats,
    coding: Floats,
    chance: float,
    exons: Ints,
) -> Floats:
    matrix = np.empty((LAST_WIDTH, exons.shape[1]))
    for exon in range(exons.shape[1]):
        acceptor, phase, end = exons[:, exon]
        whole = acceptor + -phase % 3
        frame_begin, taken = open_frames[0, whole], int(coded[end] - coded[whole])
        new = (end - whole) // 3 - taken  # codons that no called gene accounts for
        nested = (new > 0) * covered(coded, whole, whole + 3 * new)
        if exon == 0 or acceptor != exons[0, exon - 1]:
            t_share, g_count, has_ag = _tract(bases, acceptor)
            bits, has_branch_point = (
                acceptor_bits(bases, acceptor),
                _has_branch_point(bases, acceptor),
            )
        new_is_open = open_for(chance, new)
        features = LastExonFeatures(
            branch_point=has_branch_point,
            g_in_tract=g_count / 2 - 1,
            lead_alone=(taken > 0) * new_is_open * (1 - nested),
            acceptor=(bits - TYPICAL_SITE) / SITE_SPREAD,
            t_tract=10 * (t_share - share_of_t),
            earlier_ag=has_ag,
            last_is_gene=called_ends[end % len(called_ends)],
            lead_open=(taken > 0) * new_is_open,
            last_open=(taken == 0) * new_is_open,
            last_coding=coding_score(coding, whole, whole + 3 * new),
            last_nested=nested,
            gene_cut_short=open_for(chance, coded[whole] - coded[frame_begin]),
            open_before=open_for(chance, (whole - frame_begin) / 3),
        )
        store(features, matrix, exon)
    return matrix
