"""How often a gene that is called from an AUG really begins in a way that the chain lacks."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genesuite.genes.gene import Annotation, along
from genesuite.methods.ssa.strand_calls import StrandCalls

FEWEST_STARTS = 500  # fewer hold too few errors to tell


class Start(NamedTuple):
    """Of a call that ends as a reference gene does."""

    share: float
    probability: float
    is_right: bool  # with the length, so that a piece of a spliced gene is wrong


def judged_starts(calls: StrandCalls, reference: Annotation, share: float) -> Iterator[Start]:
    size = calls.strand.size
    true = along(reference.genes, calls.strand.sign, size)
    for gene in calls.genes:
        lengths = [other.length for other in true if other.stop(size) == gene.stop(size)]
        if lengths and gene.start_probability is not None:
            yield Start(share, gene.start_probability, gene.length in lengths)


def fit_other_starts(judged: Iterable[Start], otherwise: float) -> float:
    """`Model.other_starts`, by least squares; `otherwise` if there are too few starts."""
    starts = list(judged)
    if len(starts) < FEWEST_STARTS:
        return otherwise
    come_true = sum(x.share * x.probability * x.is_right for x in starts)
    return max(1 - come_true / sum(x.share * x.probability**2 for x in starts), 0)
