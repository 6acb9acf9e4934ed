"""Proposals: ways in which a gene's frame might go on elsewhere, each with its features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.gene import Gene
from genesuite.methods.ssa.strand_calls import StrandCalls
from genesuite.methods.ssa.table import FeatureTable

SHIFT, INTRON, OBSERVED_INTRON, INDEL = "shift", "intron", "observed_intron", "indel"
LARGEST_SCORE = 30.0  # log odds; more is as certain
FEW_CODONS = 10  # are added to those of a stretch, so that the score of a short one says little


@dataclass(frozen=True, eq=False)
class Proposals:
    """Reading goes from `start` to `leave`, and on from `resume` to `end`. Arrays are by proposal.

    Of the proposals in one group, at most one is true.
    """

    kind: str  # which names their weights in the model
    calls: StrandCalls
    start: Ints
    leave: Ints
    resume: Ints
    end: Ints
    group: Ints
    features: FeatureTable
    genes: Callable[[int], list[Gene]]  # the proteins that one proposal stands for
    offsets: Floats | float = 0.0  # log odds that are not fitted

    def __len__(self) -> int:
        return len(self.group)


Scorer = Callable[[Proposals], Floats]  # gives the log odds of each against none of its group


def normalised(scores: Floats, group: Ints) -> Floats:
    """The probability of each proposal."""
    odds = np.exp(np.minimum(scores, LARGEST_SCORE))
    probabilities: Floats = odds / (1 + np.bincount(group, odds)[group])
    return probabilities


def open_for(chance_of_stop: float, codons: float) -> float:
    """How surprising so many codons without a stop are: the log of one plus the stops expected."""
    return float(np.log1p(max(codons, 0) * chance_of_stop))


def covered(coded: Floats, begin: int, end: int) -> float:
    """The share of a stretch over which called or known genes code, in any frame.

    `coded` is the prefix of `StrandCalls.coded`.
    """
    codons = 0.0
    for frame in range(3):
        codons += coded[end + frame] - coded[begin + frame]
    return min(3 * codons / max(end - begin, 1), 1.0)


def coding_score(coding: Floats, begin: int, end: int) -> float:
    """The codon scores from begin to end, in about standard deviations.

    `coding` is the prefix of `StrandCalls.coding`.
    """
    codons = max(end - begin, 0) // 3
    return float((coding[begin + 3 * codons] - coding[begin]) / np.sqrt(codons + FEW_CODONS))
