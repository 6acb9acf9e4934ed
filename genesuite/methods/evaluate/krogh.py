"""The four classes into which Krogh, Mian & Haussler (1994) sort the reference genes."""

from collections import Counter

import numpy as np

from genesuite.genes.gene import Annotation, Gene

EXACT, NEAR_START = "krogh_exact", "krogh_near_start"
OVERLAP, MISSED = "krogh_overlap", "krogh_missed"
CLASSES = EXACT, NEAR_START, OVERLAP, MISSED
NEAR_BASES, OVERLAP_BASES = 30, 60


def krogh_classes(reference: Annotation, predicted: Annotation) -> Counter[str]:
    """Only a gene's outer ends count, and any start of the same stop is right."""
    known, called = _by_stop(reference), _by_stop(predicted)
    strays = [gene for stop, genes in called.items() if stop not in known for gene in genes]
    strand, left, right = np.array([(g.strand, g.left, g.right) for g in strays]).reshape(-1, 3).T
    counts: Counter[str] = Counter()
    for stop, forms in known.items():
        if stop in called:
            shift = min(abs(_extent(a) - _extent(b)) for a in called[stop] for b in forms)
            counts[OVERLAP if shift > NEAR_BASES else NEAR_START if shift else EXACT] += 1
        else:
            gene = forms[0]
            shared = np.minimum(right, gene.right) - np.maximum(left, gene.left)
            enough = (strand == gene.strand) & (shared >= min(OVERLAP_BASES, _extent(gene) / 2))
            counts[OVERLAP if enough.any() else MISSED] += 1
    return counts


def _extent(gene: Gene) -> int:
    return gene.right - gene.left


def _by_stop(annotation: Annotation) -> dict[tuple[int, int], list[Gene]]:
    genes: dict[tuple[int, int], list[Gene]] = {}
    for gene in annotation.genes:
        genes.setdefault(gene.stop(len(annotation.sequence)), []).append(gene)
    return genes
