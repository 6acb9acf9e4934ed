"""A first, rough annotation: the long ORFs that plainly code, on both strands.

It takes the place of the paper's seed annotation. It trains the genome's own codon scores, and
tells each candidate what surrounds it.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import log1p
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.candidates import ATG, SUBSTANTIAL, Entries, Kind
from genesuite.methods.ssa.model import CodonTables
from genesuite.signals.strand import Orfs, Strand

CODON_TRUST = 0.3  # codons are not independent, so their summed log ratio overstates
SEED_SCORE = 3.0  # the least log odds of a seed
MOST_COVERED, MOST_OPPOSED = 0.6, 0.25  # shares of a seed under better ones: any, and antisense
PRIOR_CODONS = 500  # the weight of the shipped frequencies beside a genome's own
OUTSIDE = -1  # the depth of a base that no seed covers


class Seed(NamedTuple):
    sign: int
    start: int  # of a codon, along its own strand
    end: int
    score: float  # roughly, the log odds that it codes


@dataclass(frozen=True, eq=False)
class Context:
    """What the backbone and the codon tables say about one strand."""

    strand: Strand
    backbone: list[Seed]
    chance_of_stop: float
    depth: Ints  # [position]: how far it lies into the best seed over it, or OUTSIDE
    other_depth: Ints  # the same along the other strand
    shipped: Floats  # [position]: the score of the codon that begins there, from all viruses
    junction: Floats  # [4-mer]: the part of that which depends on the base before
    own: Floats  # [codon]: its score from this genome

    @property
    def gene_count(self) -> float:
        """On a log scale that is near 0 for two genes. Genomes of many have more small ones too."""
        return log1p(len(self.backbone)) - 1

    @cached_property
    def seeds(self) -> list[Seed]:
        """Those of this strand."""
        return [seed for seed in self.backbone if seed.sign == self.strand.sign]

    @cached_property
    def seed_spans(self) -> Ints:
        """[seed, start or end] of those."""
        spans = [(seed.start, seed.end) for seed in self.seeds]
        return np.array(spans, dtype=np.int64).reshape(-1, 2)

    @cached_property
    def augs(self) -> Ints:
        is_aug: Bools = self.strand.codons == ATG
        return is_aug.nonzero()[0]


@kernel("f8(i8[::1], b1[::1])")
def chance_of_stop(base_counts: Ints, stop_codons: Bools) -> float:
    """How often three random bases spell a stop."""
    chance = 0.0
    for codon in range(len(stop_codons)):
        if stop_codons[codon]:
            first, second, third = codon // 25, codon // 5 % 5, codon % 5
            chance += (
                (base_counts[first] + 1.0) * (base_counts[second] + 1) * (base_counts[third] + 1)
            )
    return float(chance / (base_counts.sum() + 4.0) ** 3)


@kernel("f8[::1](u1[::1], i8[::1], f8[::1], f8[::1])")
def codon_scores(bases: Bases, codons: Ints, contrast: Floats, junction: Floats) -> Floats:
    """[position]: the score of the codon that begins there, given the base before it."""
    scores, before = np.empty(len(codons)), N
    for at in range(len(codons)):
        scores[at], before = contrast[codons[at]] + junction[125 * before + codons[at]], bases[at]
    return scores


def orf_seeds(orfs: Orfs, entries: Entries, sign: int, scores: Floats, chance: float) -> list[Seed]:
    """The long ORFs, from their first start, whose codons add up to some evidence."""
    found = _seeds(orfs.end, entries.orf, entries.position, entries.kind, scores, chance)
    return [Seed(sign, int(start), int(end), score) for start, end, score in found.tolist()]


@kernel("f8[:, ::1](i8[::1], i8[::1], i8[::1], i8[::1], f8[::1], f8)")
def _seeds(
    end: Ints, orf: Ints, position: Ints, kind: Ints, scores: Floats, chance: float
) -> Floats:
    """[seed, start or end or score]."""
    found, count, done = np.empty((len(end), 3)), 0, -1
    for entry in range(len(orf)):
        if kind[entry] <= Kind.EDGE and orf[entry] != done:
            start, stop, done = position[entry], end[orf[entry]], orf[entry]
            score = CODON_TRUST * scores[start:stop:3].sum() + chance * (stop - start) / 3
            if stop - start >= SUBSTANTIAL and score > SEED_SCORE:
                found[count, 0], found[count, 1], found[count, 2] = start, stop, score
                count += 1
    return found[:count]


def known_seeds(genes: list[Gene], sign: int) -> list[Seed]:
    """The long parts of known genes, given along their strand."""
    return [
        Seed(sign, start + phase, end, float(end - start))
        for gene in genes
        for (start, end), phase in zip(gene.parts, gene.phases(), strict=True)
        if end - start >= SUBSTANTIAL
    ]


def choose_backbone(
    known: list[Seed], others: list[Seed], strand: Strand
) -> tuple[list[Seed], dict[int, Ints]]:
    """Take known seeds and then the best others, passing over any that is mostly covered.

    Also returns `Context.depth` for each sign. `strand` is either one.
    """
    seeds = [s for group in (known, others) for s in sorted(group, key=lambda seed: -seed.score)]
    depth = np.full((2, strand.copies, strand.size), OUTSIDE)
    taken = _lay_seeds(_places(seeds), depth).tolist()
    return list(compress(seeds, taken)), {1: depth[0].ravel(), -1: depth[1].ravel()}


def _places(seeds: list[Seed]) -> Ints:
    """[seed, field]: 1 if it is on the reverse strand, its start and its end."""
    places = [(seed.sign < 0, seed.start, seed.end) for seed in seeds]
    return np.array(places, dtype=np.int64).reshape(-1, 3)


@kernel("b1[::1](i8[:, ::1], i8[:, :, ::1])")
def _lay_seeds(seeds: Ints, depth: Ints) -> Bools:
    """Fill in depth[reverse, copy, position], and tell which seeds were taken."""
    (_, copies, size), taken = depth.shape, np.zeros(len(seeds), dtype=np.bool_)
    for seed in range(len(seeds)):
        reverse, start, end = seeds[seed]
        same, other = depth[reverse, 0], depth[1 - reverse, 0]
        covered, opposed, turns = 0, 0, range(start // size * size, end, size)
        for turn in turns:
            for at in range(max(start - turn, 0), min(end - turn, size)):
                covered += (same[at] != OUTSIDE) | (other[size - 1 - at] != OUTSIDE)
                opposed += other[size - 1 - at] != OUTSIDE
        length = end - start
        taken[seed] = covered / length < MOST_COVERED and opposed / length < MOST_OPPOSED
        if not taken[seed]:
            continue
        for turn in turns:
            for at in range(max(start - turn, 0), min(end - turn, size)):
                if same[at] == OUTSIDE:
                    for copy in range(copies):
                        depth[reverse, copy, at] = turn + at - start
    return taken


def own_contrast(backbone: list[Seed], strands: dict[int, Strand], tables: CodonTables) -> Floats:
    """[codon]: the log ratio of its frequency in frame to that in any frame, in this genome."""
    forward, reverse = strands[1].codons, strands[-1].codons
    return _own_contrast(_places(backbone), forward, reverse, tables.in_frame, tables.any_frame)


@kernel("f8[::1](i8[:, ::1], i8[::1], i8[::1], f8[::1], f8[::1])")
def _own_contrast(
    seeds: Ints, forward: Ints, reverse: Ints, usual_in_frame: Floats, usual_any_frame: Floats
) -> Floats:
    in_frame, any_frame = PRIOR_CODONS * usual_in_frame, 3 * PRIOR_CODONS * usual_any_frame
    for is_reverse, start, end in seeds:
        triplets = (reverse if is_reverse else forward)[start : end - 3]
        for codon in triplets[::3]:
            in_frame[codon] += 1
        for triplet in triplets:
            any_frame[triplet] += 1
    sense = [c for c in range(len(in_frame)) if usual_in_frame[c] > 0 and usual_any_frame[c] > 0]
    scale = sum([any_frame[codon] for codon in sense]) / sum([in_frame[codon] for codon in sense])
    contrast = np.zeros(len(in_frame))
    for codon in sense:
        contrast[codon] = np.log(scale * in_frame[codon] / any_frame[codon])
    return contrast
