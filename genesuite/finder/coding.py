"""How much a stretch looks like a gene: log ratios of each codon, given the one before it.

Conditioning on the previous codon makes a periodic Markov chain of order three to five, which is
set against the assembly's own chain over all six frames.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.finder.assembly import BLOCK_BITS, BROKEN, CODONS, N_CODONS, UNKNOWN, Assembly
from genesuite.genes.sequence import reverse_complement
from genesuite.hmm.jit import kernel

Singles = NDArray[np.float32]

GC_STEP = 0.02
GC_LEVELS = np.arange(0.22, 0.75, GC_STEP)  # the range of prokaryotes
NEAR_BLOCKS = 5  # to each side, which spans about one gene
PRIOR_SINGLES = 300  # codons that the shipped frequencies count as
PRIOR_PAIRS = 200  # the same for the codons that follow any one codon
LOCAL = 0.7  # the share by which a gene's codons follow the GC content around it
ENOUGH_CODONS = 100_000  # from here, counts of pairs are trusted in full
MIRROR = np.array([CODONS.index(reverse_complement(codon)) for codon in CODONS])
GC_SHARES = np.array([sum(map(codon.count, "GC")) / 3 for codon in CODONS])
_CACHE_BITS = 15  # the scores of so many bases fit the cache
_NO_SINGLES = np.zeros((1, UNKNOWN))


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

    def by_level(self, table: Floats, gc: float, is_stop: Bools) -> Singles:
        """A genome's own table, adjusted from its GC content to each level."""
        change = self.at_levels - self.at_gc(np.array([gc]))
        return padded(table, LOCAL * change[:, _standard_codons(is_stop)])

    def tables(self, is_stop: Bools) -> Singles:
        """[GC level, codon before, codon]"""
        index = _standard_codons(is_stop)
        pairs = (self.pair_in_frame - self.pair_any_frame)[index][:, index]
        return padded(pairs, self.at_levels[:, index])

    @cached_property
    def at_levels(self) -> Floats:
        return self.at_gc(GC_LEVELS)


def _standard_codons(is_stop: Bools) -> Ints:
    """A codon that the usual code stops at, but this one reads, borrows another's numbers."""
    index = np.arange(UNKNOWN)
    for codon, like in ("TGA", "TGG"), ("TAA", "CAA"), ("TAG", "CAG"):
        if not is_stop[CODONS.index(codon)]:
            index[CODONS.index(codon)] = CODONS.index(like)
    return index


def padded(pairs: Floats, singles: Floats = _NO_SINGLES) -> Singles:
    """Add pairs[before, codon] to singles[level, codon]. Unknown codons on either side score 0."""
    tables = np.zeros((len(singles), N_CODONS, N_CODONS), dtype=np.float32)
    _add_tables(pairs.astype(np.float32, "C"), singles.astype(np.float32, "C"), tables)
    return tables


def count_pairs(assembly: Assembly, begin: Ints, end: Ints, step: int) -> Floats:
    """[codon before, codon], for the codons at begin + 3, begin + 3 + step, ... before end."""
    counts = np.zeros((N_CODONS, N_CODONS), dtype=np.int64)
    _count_pairs(assembly.codons, begin, end, step, counts.ravel())
    return counts[:UNKNOWN, :UNKNOWN].astype(float)


def both_strands(pairs: Floats) -> Floats:
    """Add to counts of pairs those of the reverse complement."""
    both: Floats = pairs + pairs[MIRROR][:, MIRROR].T
    return both


def background_pairs(assembly: Assembly) -> Floats:
    ends = assembly.offsets + assembly.sizes
    return both_strands(count_pairs(assembly, assembly.offsets, ends, 1))


def gc_content(pairs: Floats) -> float:
    triplets = pairs.sum(axis=0) + 1
    return float(triplets @ GC_SHARES / triplets.sum())


def own_table(genes: Floats, background: Floats, generic: GenericCoding, is_stop: Bools) -> Floats:
    """[codon before, codon], from counts of pairs in genes and everywhere.

    The shipped numbers fill in what the counts are too few for, so a plasmid adjusts only the
    frequencies of single codons. With few pairs, each ORF would mostly be judged by itself.
    """
    index, sense = _standard_codons(is_stop), ~is_stop[:UNKNOWN]
    trust = min(1, genes.sum() / ENOUGH_CODONS)

    def chain(counts: Floats, singles: Floats, pairs: Floats, prior: float) -> Floats:
        guess = singles * np.exp(pairs.take(index, axis=0).take(index, axis=1))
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
    levels = np.empty((len(assembly.bases) >> BLOCK_BITS) + 1, dtype=np.uint8)
    borders = np.array([0, len(levels)])
    if assembly.apart:
        first = assembly.offsets - assembly.margins >> BLOCK_BITS
        mirrored = len(levels) - 1 - first[::-1]
        borders = np.concatenate([first, [len(levels) // 2], mirrored, [len(levels)]])
    _find_levels(assembly.bases, borders, levels)
    return levels


def scores_to_stop(assembly: Assembly, tables: Singles, levels: Bases, out: Singles) -> None:
    """For each position, the summed score of the codons from there up to the next stop.

    There is a table for each GC level.
    """
    goes_on = (~assembly.is_stop).astype(np.float32)
    goes_on[BROKEN] = 0
    _sum_back(assembly.codons, tables.reshape(len(tables), -1), levels, goes_on, out)


@dataclass(frozen=True, eq=False)
class Cores:
    """The best-scoring run of codons in each of some ORFs."""

    orf: Ints
    score: Floats
    begin: Ints
    end: Ints

    def above(self, score: float) -> "Cores":
        kept = np.flatnonzero(self.score >= score)
        return Cores(self.orf[kept], self.score[kept], self.begin[kept], self.end[kept])


def in_passing(positions: Ints) -> Ints:
    """An order that goes roughly from left to right, so that each score leaves memory once."""
    return np.argsort((positions >> _CACHE_BITS).astype(np.uint16), kind="stable")


def find_cores(assembly: Assembly, scores: Singles, shortest: int, weakest: float = 0) -> Cores:
    """In the ORFs of at least this length, those that score at least `weakest`."""
    orfs = assembly.orfs
    long = np.flatnonzero(orfs.stop - orfs.begin >= shortest)
    begin, stop = orfs.begin[long], orfs.stop[long]
    best, spans = np.empty(len(long)), np.empty((2, len(long)), dtype=np.int64)
    _best_stretches(scores, in_passing(stop), begin, stop, weakest, best, spans)
    return Cores(long, best, begin=spans[0], end=spans[1]).above(weakest)


@kernel("void(f4[::1], i8[::1], i8[::1], i8[::1], f8, f8[::1], i8[:, ::1])")
def _best_stretches(
    scores: Singles,
    order: Ints,
    begin: Ints,
    stop: Ints,
    weakest: float,
    cores: Floats,
    spans: Ints,
) -> None:
    for orf in order:
        best = lowest = under_best = np.float32(0)
        for at in range(stop[orf] - 3, begin[orf] - 1, -3):
            score = scores[np.uint64(at)]
            gain = score - lowest
            best, lowest = gain if gain > best else best, score if score < lowest else lowest
        cores[orf] = best
        if best >= weakest:  # few do, and only they are read again to find where
            first, last = stop[orf], stop[orf]
            while first > begin[orf] and scores[np.uint64(first)] - under_best < best:
                if scores[np.uint64(first)] < under_best:
                    under_best, last = scores[np.uint64(first)], first
                first -= 3
            spans[0, orf], spans[1, orf] = first, last


@kernel("void(u1[::1], i8[::1], i8[::1], i8, i8[::1])")
def _count_pairs(codons: Bases, begin: Ints, end: Ints, step: int, counts: Ints) -> None:
    for i in range(len(begin)):
        for at in range(begin[i] + 3, end[i], step):
            counts[np.uint64(N_CODONS * codons[np.uint64(at - 3)] + codons[np.uint64(at)])] += 1


@kernel("void(f4[:, ::1], f4[:, ::1], f4[:, :, ::1])")
def _add_tables(pairs: Singles, singles: Singles, tables: Singles) -> None:
    for level in range(len(singles)):
        for before in range(UNKNOWN):
            row, by_pair, by_level = tables[level, before], pairs[before], singles[level]
            for codon in range(UNKNOWN):
                row[codon] = by_pair[codon] + by_level[codon]


@kernel("void(u1[::1], i8[::1], u1[::1])")
def _find_levels(bases: Bases, borders: Ints, levels: Bases) -> None:
    """No block looks past the `borders` on either side of it."""
    strong = np.zeros(len(levels) + 1, dtype=np.int32)  # G and C before each block
    known = np.zeros(len(levels) + 1, dtype=np.int32)
    for block in range(len(levels)):
        part = bases[block << BLOCK_BITS : (block + 1) << BLOCK_BITS]
        own_strong = own_known = np.uint8(0)
        for i in range(len(part)):
            own_strong = np.uint8(own_strong + (np.uint8(part[i] - 1) < 2))
            own_known = np.uint8(own_known + (part[i] < 4))
        strong[block + 1], known[block + 1] = strong[block] + own_strong, known[block] + own_known
    for n in range(len(borders) - 1):
        for block in range(borders[n], borders[n + 1]):
            low = max(block - NEAR_BLOCKS, borders[n])
            high = min(block + NEAR_BLOCKS + 1, borders[n + 1])
            gc = (strong[high] - strong[low] + 1) / (known[high] - known[low] + 2)
            levels[block] = min(max((gc - GC_LEVELS[0]) / GC_STEP + 0.5, 0), len(GC_LEVELS) - 1)


@kernel("void(u1[::1], f4[:, ::1], u1[::1], f4[::1], f4[::1])")
def _sum_back(
    codons: Bases, tables: Singles, levels: Bases, goes_on: Singles, out: Singles
) -> None:
    one = two = three = np.float32(0)  # the sums one, two and three bases further on
    for block in range((len(codons) - 1) >> BLOCK_BITS, -1, -1):
        table, first = tables[levels[block]], max(block << BLOCK_BITS, 3)
        for at in range(min((block + 1) << BLOCK_BITS, len(codons)) - 1, first - 1, -1):
            codon, before = codons[np.uint64(at)], codons[np.uint64(at - 3)]
            score = table[np.uint64(N_CODONS * before + codon)]
            one, two, three = (three + score) * goes_on[codon], one, two
            out[np.uint64(at)] = one
    out[0] = out[1] = out[2] = 0
