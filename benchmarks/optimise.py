"""Fitting the weights of a conditional random field."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from genesuite.arrays import Floats

Loss = Callable[[Floats], tuple[float, Floats]]


def minimise(loss: Loss, first: Floats, prior: Floats, tolerance: float) -> Floats:
    """Minimise a loss plus a Gaussian prior of these precisions, to a relative gain per step.

    Features differ in scale and are correlated, so the search runs along axes that the
    curvature at the first point makes round.
    """

    def total(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights)
        return value + prior * weights @ weights / 2, gradient + prior * weights

    level, slope = total(first)
    curvature = np.array([(total(first + 1e-5 * e)[1] - slope) / 1e-5 for e in np.eye(len(first))])
    values, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
    axes = vectors / np.sqrt(abs(values).clip(prior.min()))

    def along_axes(point: Floats) -> tuple[float, Floats]:
        value, gradient = total(first + axes @ point)
        return value - level, gradient @ axes

    options = {"maxiter": 200, "maxcor": 30, "ftol": tolerance}
    found = minimize(along_axes, 0 * first, jac=True, method="L-BFGS-B", options=options)
    if not found.success:
        raise RuntimeError(f"the weights did not converge: {found.message}")
    return first + axes @ found.x
