"""How much an exon's frame looks like the genome's genes, beside the other two frames."""

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel
from genesuite.methods.evigan.letters import codon_at
from genesuite.methods.evigan.pool import Pool

CODONS = 125  # words of three from A, C, G, T and N
PRIOR_CODONS = 50  # added to each count, so that a few genes give log odds near zero
FAINT = 1e-3  # the posterior below which an exon is not worth counting


def count(pool: Pool, posterior: Floats) -> Floats:
    """[offset from the frame, codon]: the words in the exons, each counted by its posterior."""
    counts, exons = np.zeros((3, CODONS)), pool.exons
    weights = exons.posterior(posterior)
    _count(pool.strand.bases, exons.left, exons.right, pool.frames, weights, counts)
    return counts


def log_odds(counts: Floats) -> Floats:
    """[codon]: that a word lies in frame, and not in one of the other two."""
    odds: Floats = np.log((counts[0] + PRIOR_CODONS) / (counts[1:].mean(axis=0) + PRIOR_CODONS))
    return odds


def frame_scores(pool: Pool, table: Floats) -> Floats:
    """For each exon, the log odds of its own frame less those of the better other one."""
    sums = np.zeros((len(pool.frames), 3))
    _sum(pool.strand.bases, pool.exons.left, pool.exons.right, pool.frames, table, sums)
    scores: Floats = sums[:, 0] - sums[:, 1:].max(axis=1)
    return scores


@kernel("void(u1[::1], i8[::1], i8[::1], i8[::1], f8[::1], f8[:, ::1])")
def _count(
    bases: Bases, left: Ints, right: Ints, frames: Ints, weights: Floats, counts: Floats
) -> None:
    for exon in range(len(left)):
        if weights[exon] > FAINT:
            for at in range(left[exon] + (frames[exon] - left[exon]) % 3, right[exon] - 4, 3):
                for offset in range(3):
                    counts[offset, codon_at(bases, at + offset, N + 1)] += weights[exon]


@kernel("void(u1[::1], i8[::1], i8[::1], i8[::1], f8[::1], f8[:, ::1])")
def _sum(bases: Bases, left: Ints, right: Ints, frames: Ints, table: Floats, sums: Floats) -> None:
    for exon in range(len(left)):
        for at in range(left[exon] + (frames[exon] - left[exon]) % 3, right[exon] - 4, 3):
            for offset in range(3):
                sums[exon, offset] += table[codon_at(bases, at + offset, N + 1)]
