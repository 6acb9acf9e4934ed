"""Short matches between two genomes, and the best chain of them, from which alignment starts."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel

# The bases of a word that must agree. Leaving out every third finds distant genes too.
SEED = tuple(offset for offset in range(17) if offset % 3 < 2)
SEED_SPAN = SEED[-1] + 1
SEED_WORDS = 4 ** len(SEED)
NO_WORD = -1
MOST_COPIES = 6  # of a word in the reference; more are a repeat, which says nothing of the place
JOINED_WITHIN = 24  # bases; words this near on one diagonal make one anchor
LOOK_BACK = 200  # anchors that are tried before each
# Costs in the chain, where each base of an anchor gains 1.
SHIFT_COST = 5.0  # times the logarithm of a change of diagonal
DISTANCE_COST = 0.004  # for each base between two anchors


def seed_words(bases: Bases) -> Ints:
    """The word that begins at each base, or NO_WORD if it holds an unknown base."""
    count = max(len(bases) - SEED_SPAN + 1, 0)
    words, highest = np.zeros(count, dtype=np.int32), np.zeros(count, dtype=np.uint8)
    for offset in SEED:
        words <<= 2
        words |= bases[offset : offset + count]
        np.maximum(highest, bases[offset : offset + count], out=highest)
    return np.where(highest == N, NO_WORD, words).astype(np.int64)


class WordIndex:
    """Finds the items that have a word."""

    def __init__(self, words: Ints, items: Ints, most_copies: int) -> None:
        order = np.flatnonzero(words != NO_WORD)
        order = order[words[order].argsort(kind="stable")]
        self._items = items[order]
        self._words, self._first, copies = np.unique(
            words[order], return_index=True, return_counts=True
        )
        self._copies = np.where(copies > most_copies, 0, copies)

    def find(self, words: Ints) -> tuple[Ints, Ints]:
        """For each match: the place among `words`, and the item."""
        if not len(self._words):
            return words[:0], words[:0]
        entry = self._words.searchsorted(words).clip(max=len(self._words) - 1)
        copies = np.where(self._words[entry] == words, self._copies[entry], 0)
        place = np.repeat(np.arange(len(words)), copies)
        copy = np.arange(len(place)) - (copies.cumsum() - copies)[place]
        return place, self._items[self._first[entry[place]] + copy]


class Anchors(NamedTuple):
    """Matches without gaps, in the order of the isolate."""

    reference: Ints  # the first base of each
    isolate: Ints
    length: Ints


def anchors_of(in_reference: Ints, in_isolate: Ints) -> Anchors:
    """Join matching words that lie close on one diagonal. They come in the isolate's order."""
    diagonal = in_reference - in_isolate
    order = diagonal.argsort(kind="stable")
    diagonal, at = diagonal[order], in_isolate[order]
    begins = np.ones(len(at) + 1, dtype=bool)
    begins[1:-1] = (np.diff(diagonal) != 0) | (np.diff(at) > JOINED_WITHIN)
    first, last = np.flatnonzero(begins[:-1]), np.flatnonzero(begins[1:])
    order = at[first].argsort(kind="stable")
    first, last = first[order], last[order]
    return Anchors(at[first] + diagonal[first], at[first], at[last] - at[first] + SEED_SPAN)


def best_chain(anchors: Anchors) -> tuple[Anchors, float]:
    """The best anchors that follow each other in both genomes, cut not to overlap; their score."""
    if not len(anchors.length):
        return anchors, 0.0
    scores, before = np.zeros(len(anchors.length)), np.zeros_like(anchors.length)
    _chain(anchors.reference, anchors.isolate, anchors.length, scores, before)
    chosen = [int(scores.argmax())]
    while before[chosen[-1]] >= 0:
        chosen.append(before[chosen[-1]])
    reference, isolate, length = (column[chosen[::-1]] for column in anchors)
    overlap = np.zeros_like(length)
    overlap[1:] = (length[:-1] - np.minimum(np.diff(reference), np.diff(isolate))).clip(min=0)
    return Anchors(reference + overlap, isolate + overlap, length - overlap), float(scores.max())


class IndexedBases:
    """A reference in which the anchors of other sequences are found."""

    def __init__(self, bases: Bases) -> None:
        self.bases, self.words = bases, seed_words(bases)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.words, np.arange(len(self.words)), MOST_COPIES)

    def chain(self, words: Ints, around: bool) -> tuple[Anchors, float]:
        """`around` lets it go over the origin: it then lies in the first two turns."""
        in_isolate, in_reference = self._index.find(words)
        if around:
            in_reference = np.column_stack([in_reference, in_reference + len(self.bases)]).ravel()
            in_isolate = in_isolate.repeat(2)
        return best_chain(anchors_of(in_reference, in_isolate))


@kernel("void(i8[::1], i8[::1], i8[::1], f8[::1], i8[::1])")
def _chain(reference: Ints, isolate: Ints, length: Ints, scores: Floats, before: Ints) -> None:
    """For each anchor, the best chain that ends with it, and the anchor before it there or -1."""
    for last in range(len(length)):
        scores[last], before[last] = length[last], -1
        for other in range(max(0, last - LOOK_BACK), last):
            down, across = reference[last] - reference[other], isolate[last] - isolate[other]
            between = min(down, across) - length[other]
            gained = length[last] + min(between, 0)
            if min(down, across) <= 0 or gained <= 0:
                continue
            cost = SHIFT_COST * np.log1p(abs(down - across)) + DISTANCE_COST * max(between, 0)
            if scores[other] + gained - cost > scores[last]:
                scores[last], before[last] = scores[other] + gained - cost, other
