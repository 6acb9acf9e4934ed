"""How much a stretch looks like a gene: log ratios of each codon, given the one before it.

Conditioning on the previous codon makes a periodic Markov chain of order three to five, which is
set against the assembly's own chain over all six frames.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.finder.assembly import BROKEN, CODONS, N_CODONS, UNKNOWN, Assembly
from genesuite.genes.sequence import reverse_complement
from genesuite.hmm.jit import kernel

Singles = NDArray[np.float32]

GC_LEVELS = np.arange(0.22, 0.75, 0.02)
BLOCK_BITS, NEAR_BLOCKS = 6, 5  # local GC content: blocks of 64 bases, and 5 to each side
PRIOR_SINGLES, PRIOR_PAIRS = 300, 200  # the weight of the shipped numbers; for pairs, in each row
LOCAL = 0.7  # how far a gene's codons follow the GC content around it
ENOUGH_CODONS = 100_000


@dataclass(frozen=True, eq=False)
class GenericCoding:
    """What the genes of many genomes have in common."""

    codon: Floats  # [power of GC - 0.5, codon]: log ratio of in frame to any of six frames
    pair_in_frame: Floats  # [codon before, codon]: log ratio of the pair to independence
    pair_any_frame: Floats

    def at_gc(self, gc: Floats) -> Floats:
        within = gc.clip(GC_LEVELS[0], GC_LEVELS[-1])
        powers: Floats = np.vander(within - 0.5, len(self.codon), increasing=True)
        return powers @ self.codon

    def by_level(self, table: Floats, gc: float, is_stop: Bools) -> Floats:
        """A genome's own table, adjusted from its GC content to each level."""
        change = self.at_gc(GC_LEVELS) - self.at_gc(np.array([gc]))
        tables: Floats = table + LOCAL * change[:, None, _standard_codons(is_stop)]
        return tables

    def tables(self, is_stop: Bools) -> Floats:
        """[GC level, codon before, codon]"""
        index = _standard_codons(is_stop)
        pairs = (self.pair_in_frame - self.pair_any_frame)[index][:, index]
        tables: Floats = self.at_gc(GC_LEVELS)[:, None, index] + pairs
        return tables


def _standard_codons(is_stop: Bools) -> Ints:
    """A codon that the usual code stops at, but this one reads, borrows another's numbers."""
    index = np.arange(UNKNOWN)
    for codon, like in ("TGA", "TGG"), ("TAA", "CAA"), ("TAG", "CAG"):
        if not is_stop[CODONS.index(codon)]:
            index[CODONS.index(codon)] = CODONS.index(like)
    return index


def padded(scores: Floats) -> Singles:
    """Unknown codons, and those that follow them, say nothing."""
    tables = np.zeros((len(scores), N_CODONS, N_CODONS), dtype=np.float32)
    tables[:, :UNKNOWN, :UNKNOWN] = scores
    return tables


def count_pairs(assembly: Assembly, begin: Ints, end: Ints, step: int) -> Floats:
    """[codon before, codon], for the codons at begin + 3, begin + 3 + step, ... before end."""
    counts = np.zeros((N_CODONS, N_CODONS), dtype=np.int64)
    _count_pairs(assembly.codons, begin, end, step, counts)
    return counts[:UNKNOWN, :UNKNOWN].astype(float)


def both_strands(pairs: Floats) -> Floats:
    """Add to counts of pairs those of the reverse complement."""
    mirror = [CODONS.index(reverse_complement(codon)) for codon in CODONS]
    return pairs + pairs[mirror][:, mirror].T


def background_pairs(assembly: Assembly) -> Floats:
    ends = assembly.offsets + assembly.sizes
    return both_strands(count_pairs(assembly, assembly.offsets, ends, 1))


def gc_content(pairs: Floats) -> float:
    triplets = pairs.sum(axis=0) + 1
    return float(triplets @ [sum(map(codon.count, "GC")) / 3 for codon in CODONS] / triplets.sum())


def own_table(genes: Floats, background: Floats, generic: GenericCoding, is_stop: Bools) -> Floats:
    """[codon before, codon], from counts of pairs in genes and everywhere.

    The shipped numbers fill in what the counts are too few for, so a plasmid adjusts only the
    frequencies of single codons. With few pairs, each ORF would mostly be judged by itself.
    """
    index, sense = _standard_codons(is_stop), ~is_stop[:UNKNOWN]
    trust = min(1, genes.sum() / ENOUGH_CODONS)

    def chain(counts: Floats, singles: Floats, pairs: Floats, prior: float) -> Floats:
        guess = singles * np.exp(pairs[index][:, index])
        smoothed = trust * counts + prior * guess / guess.sum(axis=1, keepdims=True)
        return np.log(np.where(singles > 0, smoothed / smoothed.sum(axis=1, keepdims=True), 1))

    triplets = background.sum(axis=0) + 1
    gc = gc_content(background)
    usual = triplets * np.exp(generic.at_gc(np.array([gc]))[0, index]) * sense
    genes = genes * sense
    singles = genes.sum(axis=0) + PRIOR_SINGLES * usual / usual.sum()
    coding = chain(genes, singles, generic.pair_in_frame, PRIOR_PAIRS)
    table: Floats = coding - chain(background, triplets, generic.pair_any_frame, 6 * PRIOR_PAIRS)
    return table * sense


def local_gc_levels(assembly: Assembly) -> Bases:
    """For each block, the index into GC_LEVELS of the bases around it."""
    counts = np.zeros((2, (len(assembly.bases) >> BLOCK_BITS) + 1))
    _count_gc(assembly.bases, counts)
    strong, known = (np.convolve(row, np.ones(2 * NEAR_BLOCKS + 1))[NEAR_BLOCKS:] for row in counts)
    levels: Bases = np.digitize((strong + 1) / (known + 2), GC_LEVELS[1:] - 0.01).astype(np.uint8)
    return levels


def scores_to_stop(assembly: Assembly, tables: Floats, levels: Bases, out: Singles) -> None:
    """For each position, the summed score of the codons from there up to the next stop.

    There is a table for each GC level.
    """
    goes_on = (~assembly.is_stop).astype(np.float32)
    goes_on[BROKEN] = 0
    _sum_back(assembly.codons, padded(tables), levels, goes_on, out)


@dataclass(frozen=True, eq=False)
class Cores:
    """The best-scoring run of codons in each of some ORFs."""

    orf: Ints
    score: Floats
    begin: Ints
    end: Ints

    def above(self, score: float) -> "Cores":
        kept = self.score >= score
        return Cores(self.orf[kept], self.score[kept], self.begin[kept], self.end[kept])


def find_cores(assembly: Assembly, scores: Singles, shortest: int) -> Cores:
    orfs = assembly.orfs
    long = np.flatnonzero(orfs.stop - orfs.begin >= shortest)
    best, spans = np.empty(len(long)), np.empty((2, len(long)), dtype=np.int64)
    _best_stretches(scores, orfs.begin[long], orfs.stop[long], best, spans)
    return Cores(long, best, *spans)


@kernel("void(f4[::1], i8[::1], i8[::1], f8[::1], i8[:, ::1])")
def _best_stretches(scores: Singles, begin: Ints, stop: Ints, cores: Floats, spans: Ints) -> None:
    for orf in range(len(begin)):
        best = lowest = np.float32(0)
        first = last = at_lowest = stop[orf]
        for at in range(stop[orf] - 3, begin[orf] - 1, -3):
            score = scores[np.uint64(at)]
            lower, better = score < lowest, score - lowest > best
            best, lowest = max(best, score - lowest), min(lowest, score)
            first, last = at if better else first, at_lowest if better else last
            at_lowest = at if lower else at_lowest
        cores[orf], spans[0, orf], spans[1, orf] = best, first, last


@kernel("void(u1[::1], i8[::1], i8[::1], i8, i8[:, ::1])")
def _count_pairs(codons: Bases, begin: Ints, end: Ints, step: int, counts: Ints) -> None:
    for i in range(len(begin)):
        for at in range(begin[i] + 3, end[i], step):
            counts[codons[np.uint64(at - 3)], codons[np.uint64(at)]] += 1


@kernel("void(u1[::1], f8[:, ::1])")
def _count_gc(bases: Bases, counts: Floats) -> None:
    for block in range(counts.shape[1]):
        part = bases[block << BLOCK_BITS : (block + 1) << BLOCK_BITS]
        strong = known = 0
        for i in range(len(part)):
            strong += (part[i] == 1) | (part[i] == 2)
            known += part[i] < 4
        counts[0, block], counts[1, block] = strong, known


@kernel("void(u1[::1], f4[:, :, ::1], u1[::1], f4[::1], f4[::1])")
def _sum_back(
    codons: Bases, tables: Singles, levels: Bases, goes_on: Singles, out: Singles
) -> None:
    one = two = three = np.float32(0)  # the sums one, two and three bases further on
    for at in range(len(codons) - 1, 2, -1):
        codon, before = codons[np.uint64(at)], codons[np.uint64(at - 3)]
        score = tables[levels[np.uint64(at >> BLOCK_BITS)], before, codon]
        one, two, three = (three + score) * goes_on[codon], one, two
        out[np.uint64(at)] = one
    out[0] = out[1] = out[2] = 0
