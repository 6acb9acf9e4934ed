"""What the codons of each entry's gene say, from the entry to the stop."""

from functools import cache
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.backbone import OUTSIDE, Context
from genesuite.methods.ssa.candidates import Entries, Kind
from genesuite.methods.ssa.signals import HELIX, codon_hydropathy, codons_of, peak_hydropathy
from genesuite.methods.ssa.table import Block, store

# A codon is free (0), one or two bases out of a backbone gene's frame (1 and 2), or opposite one
# of its codon positions (3 to 5).
SETTINGS = 6
# The genome's overall rates count as this many codons beside those seen in one setting.
PRIOR_STOP_CODONS, PRIOR_SCORE_CODONS = 100, 20
MOST_DEVIATION = 4.0  # standard deviations; beyond, it is a repeat that says no more
FULLY = 0.99  # the share of a gene within others from which it has no codons to itself
# Overprinted proteins are rich in residues that a second frame can spell freely.
OVERPRINTED, ALIPHATIC = "SRQHDE", "LIVM"

# These only set each feature's scale and zero.
TYPICAL_STOPS = 4  # that chance would put into a small gene
SHORT_GENE = 100  # codons
LEAST_HYDROPATHY, TYPICAL_HYDROPATHY, MOST_HYDROPATHY = 1.0, 1.5, 3.0  # of a gene's best helix


class CodonFeatures(NamedTuple):
    length: float
    short: float
    coding: float
    membrane: float
    signal_peptide: float
    opposed: float
    antisense: float
    nested: float
    fully_nested: bool
    nested_own_codons: float
    overprinted_residues: float
    aliphatic_residues: float
    stops_beside: float


WIDTH = len(CodonFeatures._fields)


def codon_features(entries: Entries, ends: Ints, context: Context) -> Block:
    """`ends` is by entry."""
    strand = context.strand
    matrix = _describe(
        strand.codons,
        strand.codon_counts,
        strand.is_stop,
        strand.size,
        context.depth,
        context.other_depth,
        context.shipped,
        context.own,
        context.chance_of_stop,
        _residues(strand.code),
        entries.position,
        entries.kind,
        ends,
    )
    return Block(CodonFeatures._fields, matrix)


@cache
def _residues(code: GeneticCode) -> Floats:
    """[hydropathy or overprinted or aliphatic, codon]."""
    return np.array(
        [codon_hydropathy(code), codons_of(code, OVERPRINTED), codons_of(code, ALIPHATIC)]
    )


def _settings(depth: Ints, other_depth: Ints) -> Bases:
    settings = np.empty(len(depth), dtype=np.uint8)
    for at in range(len(depth)):
        opposite = other_depth[len(depth) - 1 - at]
        if depth[at] != OUTSIDE:
            settings[at] = depth[at] % 3
        else:
            settings[at] = 0 if opposite == OUTSIDE else 3 + opposite % 3
    return settings


def _usual(settings: Bases, is_stop: Bools, scores: Floats, chance: float) -> tuple[Floats, Floats]:
    """By setting, the rate of stops and the mean score; for free codons, what chance gives."""
    seen, stops, total = np.zeros(SETTINGS), np.zeros(SETTINGS), np.zeros(SETTINGS)
    for at in range(len(settings)):
        if settings[at]:
            seen[settings[at]] += 1
            stops[settings[at]] += is_stop[at]
            total[settings[at]] += scores[at]
    stop_rate = (stops + PRIOR_STOP_CODONS * chance) / (seen + PRIOR_STOP_CODONS)
    return stop_rate, total / (seen - stops + PRIOR_SCORE_CODONS)


def _excess(found: float, share: float, codons: float) -> float:
    """Over a share of the codons, in about standard deviations."""
    deviations: float = 2 * (found - share * codons) / np.sqrt(codons)
    return min(max(deviations, -MOST_DEVIATION), MOST_DEVIATION)


@kernel(
    "f8[:, ::1](i8[::1], i8[::1], b1[::1], i8, i8[::1], i8[::1], f8[::1], f8[::1], f8, f8[:, ::1],"
    " i8[::1], i8[::1], i8[::1])"
)
def _describe(
    codons: Ints,
    codon_counts: Ints,
    is_stop: Bools,
    size: int,
    depth: Ints,
    other_depth: Ints,
    shipped: Floats,
    own: Floats,
    chance: float,
    residues: Floats,
    starts: Ints,
    kinds: Ints,
    ends: Ints,
) -> Floats:
    """Each ORF is read once, from its stop back to its first entry."""
    # Stops and codon scores are judged against what is usual in the same setting.
    settings, turn = _settings(depth, other_depth), size if len(codons) > size else 0
    stop_rate, usual_score = _usual(settings[turn:][:size], is_stop[turn:], shipped[turn:], chance)
    hydropathy, is_overprinted, is_aliphatic = residues[0], residues[1], residues[2]
    usual_overprinted = (is_overprinted * codon_counts).sum() / len(codons)
    usual_aliphatic = (is_aliphatic * codon_counts).sum() / len(codons)

    matrix, done, helix = np.empty((WIDTH, len(starts))), 0, 0.0
    stops = score = own_score = inside = opposed = overprinted = aliphatic = beside = 0.0
    for entry in range(len(starts) - 1, -1, -1):
        start, end = starts[entry], ends[entry]
        if entry == len(starts) - 1 or end != ends[entry + 1]:
            stops = score = own_score = inside = opposed = overprinted = aliphatic = beside = 0.0
            done, helix = end, LEAST_HYDROPATHY
        for at in range(start, done, 3):
            stops += stop_rate[settings[at]]
            score += shipped[at] - usual_score[settings[at]]
            own_score += own[codons[at]]
            inside += (settings[at] == 1) | (settings[at] == 2)
            opposed += other_depth[len(codons) - 1 - at] != OUTSIDE
            overprinted += is_overprinted[codons[at]]
            aliphatic += is_aliphatic[codons[at]]
            if at + 3 < end:
                beside += int(is_stop[at + 1]) + int(is_stop[at + 2])
        helix = max(helix, peak_hydropathy(codons, hydropathy, start, min(done + HELIX - 3, end)))
        early_helix = peak_hydropathy(codons, hydropathy, start, min(start + 2 * HELIX, end))
        early_helix = min(max(early_helix, LEAST_HYDROPATHY), MOST_HYDROPATHY)
        done, length = start, (end - start) / 3
        root, nested = np.sqrt(length), inside / length
        features = CodonFeatures(
            length=np.log(stops / TYPICAL_STOPS),
            short=min(np.log(length / SHORT_GENE), 0.0),
            coding=score / root,
            membrane=min(helix, MOST_HYDROPATHY) - TYPICAL_HYDROPATHY,
            signal_peptide=(kinds[entry] == Kind.AUG) * (early_helix - LEAST_HYDROPATHY),
            opposed=opposed / length,
            antisense=opposed / SHORT_GENE,
            nested=nested,
            fully_nested=nested > FULLY,
            nested_own_codons=nested * own_score / root,
            overprinted_residues=nested * _excess(overprinted, usual_overprinted, length),
            aliphatic_residues=(1 - nested) * _excess(aliphatic, usual_aliphatic, length),
            stops_beside=(1 - nested) * 3 * (beside / root - 2 * root * chance),
        )
        store(features, matrix, entry)
    return matrix
