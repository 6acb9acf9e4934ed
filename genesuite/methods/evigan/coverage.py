"""Telling the gene finders that have read the whole genome from partial gene sets.

Curated genes, a lifted annotation or a run that failed on some contigs say nothing where they are
silent. As finders they would vote against every gene there, and look the most precise of all.
"""

from functools import cache

import numpy as np

from genesuite.arrays import Bools
from genesuite.genes.evidence import PREDICTION
from genesuite.intervals import Cover
from genesuite.methods.evigan.chains import Chains, distinct_pairs
from genesuite.methods.evigan.regions import Evidence

# Shares of the coding bases of the next larger finder. A poor one calls five times too many.
TINY_SET = 0.15
SPARSE_SET = 0.5  # if the larger one is no poor finder, which means that it has:
SHARED_EXONS = 0.5  # this share of the smaller one's exons
UNREAD_GENES = 20  # of that finder in a row, before a set's first gene or after its last
UNREAD_SHARE = 0.1  # of that finder's genes in such rows, from which a set is partial
# A set is also partial if it lacks many ordinary genes. What a finder calls by mistake is short.
MISSED_BASES = 0.15  # the least share of the larger finder's coding bases that is in such genes
FEWEST_GENES = 10  # of which a median is taken
ORDINARY_LENGTH = 0.7  # their median beside that of its other genes; false ones have 0.15 to 0.5


def partial_sets(evidence: Evidence) -> Bools:
    """For each source. The largest finder is taken to be whole."""
    sources, sets = evidence.sources, _GeneSets(evidence)
    partial = np.zeros(len(sources), dtype=bool)
    sizes = {n: sets.coding_bases(n) for n, own in enumerate(sources) if own.kind == PREDICTION}
    ranked = sorted(sizes, key=lambda n: (-sizes[n], sources[n].name))

    @cache
    def is_part(small: int, large: int) -> bool:
        is_sparse = sizes[small] < SPARSE_SET * sizes[large]
        if is_sparse and sets.shared_exons(small, large) >= SHARED_EXONS:
            return True
        return sets.unread(small, large) >= UNREAD_SHARE or sets.misses_ordinary_genes(small, large)

    def has_peer(index: int) -> bool:
        """If another finder is silent in the same places, the larger one calls too much."""
        return any(
            not (is_part(index, other) or is_part(other, index))
            and SHARED_EXONS <= sets.shared_exons(index, other) < 1
            for other in ranked[1:]
            if other != index
        )

    for place, index in enumerate(ranked[1:], 1):
        larger = next(n for n in reversed(ranked[:place]) if not partial[n])
        is_tiny = sizes[index] < TINY_SET * sizes[larger]
        partial[index] = is_tiny or (is_part(index, larger) and not has_peer(index))
    return partial


class _GeneSets:
    """The genes of all finders, which are named by their numbers among the sources."""

    def __init__(self, evidence: Evidence) -> None:
        predicts = np.array([source.kind == PREDICTION for source in evidence.sources])
        genes = evidence.chains[predicts[evidence.chains.source] & ~evidence.chains.is_read]
        exons, self._sequences = genes.blocks, len(evidence.sequences)
        self._source, self._sequence = genes.source, genes.place
        self._begin, self._end = exons.begin, exons.end
        lengths = exons.right - exons.left
        shift = evidence.offsets[genes.place][exons.owner]
        self._exons = Chains(exons.left + shift, exons.right + shift, exons.sizes)
        at, numbers = distinct_pairs(self._exons.left, lengths)
        self._lengths = lengths[at]
        self._has = np.zeros((len(predicts), len(at)), dtype=bool)  # [source, distinct exon]
        self._has[genes.source[exons.owner], numbers] = True

    def coding_bases(self, finder: int) -> int:
        return 1 + int(self._lengths[self._has[finder]].sum())

    def shared_exons(self, finder: int, other: int) -> float:
        """The share of a finder's exons that the other has."""
        return int(self._has[other, self._has[finder]].sum()) / max(int(self._has[finder].sum()), 1)

    def misses_ordinary_genes(self, finder: int, other: int) -> bool:
        own, theirs = self._exons[self._source == finder], self._exons[self._source == other]
        is_missed = theirs.total(Cover(own.left, own.right)(theirs.left, theirs.right)) == 0
        missed, found = theirs.lengths[is_missed], theirs.lengths[~is_missed]
        return bool(
            min(len(missed), len(found)) >= FEWEST_GENES
            and missed.sum() >= MISSED_BASES * theirs.lengths.sum()
            and np.median(missed) >= ORDINARY_LENGTH * np.median(found)
        )

    def unread(self, finder: int, other: int) -> float:
        """The share of the other's genes that lie in long rows outside this finder's stretch."""
        own, theirs = self._source == finder, self._source == other
        first, last = np.full(self._sequences, np.inf), np.zeros(self._sequences)
        np.minimum.at(first, self._sequence[own], self._begin[own].astype(float))
        np.maximum.at(last, self._sequence[own], self._end[own].astype(float))
        sequence, begin = self._sequence[theirs], self._begin[theirs]
        before = begin < first[sequence]
        after = ~before & (begin > last[sequence])
        rows = np.concatenate([np.bincount(sequence[before]), np.bincount(sequence[after])])
        return int(rows[rows >= UNREAD_GENES].sum()) / max(len(begin), 1)
