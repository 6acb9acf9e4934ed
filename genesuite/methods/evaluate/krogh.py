"""The four classes into which Krogh, Mian & Haussler (1994) sort the reference genes."""

from bisect import bisect
from collections import Counter

import numpy as np

from genesuite.genes.gene import Annotation, Gene
from genesuite.intervals import columns

EXACT, NEAR_START = "krogh_exact", "krogh_near_start"
OVERLAP, MISSED = "krogh_overlap", "krogh_missed"
CLASSES = EXACT, NEAR_START, OVERLAP, MISSED
NEAR_BASES = 30  # by which a start that is nearly right may be off
OVERLAP_BASES = 60  # that a call in another frame must share with a gene, or else half of it


def krogh_classes(reference: Annotation, predicted: Annotation) -> Counter[str]:
    """Only a gene's outer ends count, and any start of the same stop is right."""
    known, called = _by_stop(reference), _by_stop(predicted)
    strays = [gene for stop, genes in called.items() if stop not in known for gene in genes]
    left, right, strand = columns(sorted((g.left, g.right, g.strand) for g in strays), 3)
    lefts, reached = left.tolist(), np.maximum.accumulate(right).tolist()
    counts: Counter[str] = Counter()
    for stop, forms in known.items():
        if stop in called:
            shift = min(abs(_extent(a) - _extent(b)) for a in called[stop] for b in forms)
            counts[OVERLAP if shift > NEAR_BASES else NEAR_START if shift else EXACT] += 1
        else:
            gene = forms[0]
            near = slice(bisect(reached, gene.left), bisect(lefts, gene.right))
            shared = np.minimum(right[near], gene.right) - np.maximum(left[near], gene.left)
            enough = shared[strand[near] == gene.strand] >= min(OVERLAP_BASES, _extent(gene) / 2)
            counts[OVERLAP if enough.any() else MISSED] += 1
    return counts


def _extent(gene: Gene) -> int:
    return gene.right - gene.left


def _by_stop(annotation: Annotation) -> dict[tuple[int, int], list[Gene]]:
    genes: dict[tuple[int, int], list[Gene]] = {}
    size = len(annotation.sequence)
    for gene in annotation.genes:
        genes.setdefault(gene.stop(size), []).append(gene)
    return genes
