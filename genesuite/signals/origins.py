"""On which strand of a circle a sequence lies, and whether it begins where the circle does."""

import numpy as np

from genesuite.arrays import Bases
from genesuite.genes.sequence import other_strand
from genesuite.signals.anchors import Anchors, IndexedBases, seed_words

CONVINCING = 30.0  # the score of a chain of anchors; one word, as chance gives it, has 17
# Ends that lie this many bases apart begin at the same place; and for insertions and deletions,
# this share of the way to the nearest anchor besides.
SAME_PLACE, INDEL_SHARE = 15, 0.1


def best_strand(template: IndexedBases, bases: Bases) -> tuple[int, Anchors, float]:
    """The strand of these bases that runs as the circle does, its anchors, and their score."""
    forward, reverse = (
        template.chain(seed_words(strand), around=True) for strand in (bases, other_strand(bases))
    )
    return (1, *forward) if forward[1] >= reverse[1] else (-1, *reverse)


def is_displaced(bases: Bases, template: IndexedBases) -> bool:
    """Whether a row is on the other strand, or both its ends are shifted the same way."""
    strand, chain, score = best_strand(template, bases)
    if score < CONVINCING:
        return False
    size, offsets = len(template.bases), (chain.reference - chain.isolate)[[0, -1]]
    offsets -= size * (chain.reference[0] >= size)
    shifts = offsets + np.array([0, len(bases) - size])  # of the row's ends from the template's
    unanchored = np.array([chain.isolate[0], len(bases) - chain.isolate[-1] - chain.length[-1]])
    slack = SAME_PLACE + INDEL_SHARE * unanchored
    return bool(strand < 0 or (shifts > slack).all() or (shifts < -slack).all())
