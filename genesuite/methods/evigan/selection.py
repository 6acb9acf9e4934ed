"""The probability of each candidate, when every set without overlaps has its summed score."""

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.hmm.jit import kernel


@kernel("void(i8[::1], f8[::1], f8[::1])")
def log_sums(earlier: Ints, scores: Floats, sums: Floats) -> None:
    """sums[n] is over the sets among the first n candidates; earlier[i] end before i begins."""
    for i in range(len(scores)):
        sums[i + 1] = np.logaddexp(sums[i], sums[earlier[i]] + scores[i])


def _before(left: Ints, right: Ints, scores: Floats) -> tuple[Floats, float]:
    """The log sum over all sets that lie before each candidate, and over all sets."""
    order = np.argsort(right, kind="stable")
    earlier, sums = right[order].searchsorted(left, "right"), np.zeros(len(left) + 1)
    log_sums(earlier[order], scores[order], sums)
    return sums[earlier], float(sums[-1])


def posteriors(left: Ints, right: Ints, scores: Floats) -> tuple[Floats, float]:
    """Each candidate's probability, and the log of the summed weight of all sets."""
    before, total = _before(left, right, scores)
    after, _ = _before(-right, -left, scores)
    return np.exp(before + scores + after - total).clip(0, 1), total


def best_set(left: Ints, right: Ints, gains: Floats) -> list[int]:
    """The candidates without overlap whose gains have the greatest sum."""
    useful = np.flatnonzero(gains > 0)
    order = useful[np.argsort(right[useful], kind="stable")]
    earlier = right[order].searchsorted(left[order], "right").tolist()
    best = [0.0]
    for before, gain in zip(earlier, gains[order].tolist(), strict=True):
        best.append(max(best[-1], best[before] + gain))
    chosen, n = [], len(order)
    while n:
        if best[n] > best[n - 1]:
            chosen.append(int(order[n - 1]))
            n = earlier[n - 1]
        else:
            n -= 1
    return chosen[::-1]
