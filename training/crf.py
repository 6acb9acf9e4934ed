"""Fitting the weights of a conditional random field. Every method's weights are fitted here.

An example has candidates with features, and two sums over the ways to choose among them: over
all ways, and over those that agree with the reference. The fit makes the second a large share of
the first.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.optimize import minimize

from genesuite.arrays import Floats
from genesuite.hmm.weights import Columns

# From the scores of each block of candidates: the log of the sum, and how often each is used.
Sum = Callable[[list[Floats]], tuple[float, Sequence[Floats]]]
Loss = Callable[[Floats], tuple[float, Floats]]
# The relative gain in a step at which a search ends. The curvature far from the optimum is a poor
# guide, so a rough search comes first.
TOLERANCES = 1e-3, 1e-7
PROBE = 1e-5  # the change in one weight by which the curvature is measured
MOST_STEPS, REMEMBERED_STEPS = 200, 30  # of L-BFGS


@dataclass(frozen=True, eq=False)
class Example:
    free: Sum  # over all ways
    held: Sum  # over those that agree with the reference
    features: Sequence[Columns]  # a block for each kind of candidate, with columns of one shape
    offsets: Sequence[Floats | float] | None = None  # for each block, scores that are not fitted
    share: float = 1.0  # how much it counts

    @cached_property
    def _matrices(self) -> list[Floats]:
        """For each block, [feature, ...]."""
        return [np.array(list(block.values()), dtype=float) for block in self.features]

    def loss(self, weights: Floats, places: Mapping[str, int]) -> tuple[float, Floats]:
        """Minus the log probability of the reference, and its gradient by each weight."""
        columns = [[places[name] for name in block] for block in self.features]
        offsets = self.offsets or [0.0] * len(columns)
        scores = [
            np.tensordot(weights[own], matrix, 1) + offset
            for own, matrix, offset in zip(columns, self._matrices, offsets, strict=True)
        ]
        (free, expected), (held, right) = self.free(scores), self.held(scores)
        gradient = np.zeros(len(weights))
        for own, matrix, used, wanted in zip(columns, self._matrices, expected, right, strict=True):
            if own:  # a block may have only offsets
                gradient[own] += np.tensordot(matrix, used - wanted, used.ndim)
        return self.share * (free - held), self.share * gradient


def fit(
    examples: Sequence[Example],
    start: Mapping[str, float],
    precision: float | Mapping[str, float],
    tolerances: Iterable[float] = TOLERANCES,
    guide: Sequence[Example] | None = None,
) -> dict[str, float]:
    """The weights of all features by name, under a Gaussian prior around zero.

    `start` names every feature. `precision` is the prior's, for all of them or for each.
    `guide` is a quicker part of the examples, on which to measure the curvature.
    """
    places = {name: place for place, name in enumerate(start)}
    prior = np.array([precision[n] if isinstance(precision, Mapping) else precision for n in start])

    def loss(part: Sequence[Example], weights: Floats) -> tuple[float, Floats]:
        values, slopes = zip(*(example.loss(weights, places) for example in part), strict=True)
        return sum(values), np.sum(slopes, axis=0)

    weights = np.array(list(start.values()), dtype=float)
    for tolerance in tolerances:
        weights = minimise(
            partial(loss, examples), weights, prior, tolerance, partial(loss, guide or examples)
        )
    return dict(zip(start, weights.tolist(), strict=True))


def minimise(
    loss: Loss, first: Floats, prior: Floats, tolerance: float, guide: Loss | None = None
) -> Floats:
    """Minimise a loss plus a Gaussian prior of these precisions, to a relative gain per step.

    Features differ in scale and are correlated, so the search runs along axes that the
    curvature at the first point makes round.
    """

    def total(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights)
        return value + prior * weights @ weights / 2, gradient + prior * weights

    level, measured = total(first)[0], guide or loss
    slope = measured(first)[1]
    curvature = np.diag(prior) + np.array(
        [(measured(first + PROBE * e)[1] - slope) / PROBE for e in np.eye(len(first))]
    )
    values, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
    axes = vectors / np.sqrt(abs(values).clip(prior.min()))

    def along_axes(point: Floats) -> tuple[float, Floats]:
        value, gradient = total(first + axes @ point)
        return value - level, gradient @ axes

    options = {"maxiter": MOST_STEPS, "maxcor": REMEMBERED_STEPS, "ftol": tolerance}
    found = minimize(along_axes, np.zeros(len(first)), jac=True, method="L-BFGS-B", options=options)
    if not found.success:
        raise RuntimeError(f"the weights did not converge: {found.message}")
    return first + axes @ found.x
