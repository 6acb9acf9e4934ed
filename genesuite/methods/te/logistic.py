"""Multinomial logistic regression with a Gaussian prior, by Newton's method."""

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.methods.te.calls import TINY

INTERCEPT_SPREAD = 10.0  # the prior standard deviation of an intercept: hardly a constraint
LEAST_DEVIATION = 1e-3  # so that a constant feature is not blown up
MOST_STEPS = 50
TOLERANCE = 1e-4  # the gain in log likelihood that a further step must promise
BEYOND_DOUBT = 1e-4  # a row's weighted chance of another label, below which it does not steer
LEAST_BEND = 1e-9  # of a row; less would give subnormal numbers in single precision, which are slow
LEAST_RATE = 1e-6  # the share of a step at which halving it is given up


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    result: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return result


def scores_of(features: Floats, coefficients: Floats) -> Floats:
    scores: Floats = features @ coefficients[1:] + coefficients[0]
    return scores


def fit(
    features: Floats,
    labels: Ints,
    weights: Floats,
    spreads: Floats,
    n_labels: int,
    start: Floats | None = None,
) -> Floats:
    """[1 + feature, label], the intercepts first.

    `spreads` are the prior standard deviations of each feature's effect, once it is standardised.
    """
    mean = np.average(features, axis=0, weights=weights)
    deviation = np.sqrt(np.average((features - mean) ** 2, axis=0, weights=weights))
    scale = spreads / np.maximum(deviation, LEAST_DEVIATION)
    rows = np.column_stack([np.full(len(features), INTERCEPT_SPREAD), (features - mean) * scale])
    # Scores matter only up to a constant, so work in a basis of the contrasts between labels.
    basis = np.linalg.eigh(np.eye(n_labels) - 1 / n_labels)[1][:, 1:]
    truth, size, free = np.eye(n_labels)[labels], rows.shape[1], n_labels - 1

    def loss(values: Floats) -> float:
        right = softmax(rows @ values @ basis.T)[np.arange(len(rows)), labels]
        return float((values**2).sum() / 2 - weights @ np.log(right + TINY))

    values, single = np.zeros((size, free)), rows.astype(np.float32)
    if start is not None:
        intercepts = (start[0] + mean @ start[1:]) / INTERCEPT_SPREAD
        values = np.vstack([intercepts, start[1:] / scale[:, None]]) @ basis
    level = loss(values)
    for _ in range(MOST_STEPS):
        chances = softmax(rows @ values @ basis.T)
        gradient = rows.T @ (weights[:, None] * (chances - truth) @ basis) + values
        # The curvature only steers, so it may be rough and leave out the rows beyond doubt.
        unsure = weights * (1 - chances.max(axis=1)) > BEYOND_DOUBT
        rough, chances = single[unsure], chances[unsure]
        curvature, means = np.zeros((free, size, free, size)), chances @ basis
        for a in range(free):
            for b in range(a + 1):
                bend = chances @ (basis[:, a] * basis[:, b]) - means[:, a] * means[:, b]
                bend *= weights[unsure]
                bend = np.where(abs(bend) > LEAST_BEND, bend, 0).astype(np.float32)
                curvature[a, :, b] = curvature[b, :, a] = rough.T @ (rough * bend[:, None])
        matrix = curvature.reshape(free * size, -1) + np.eye(free * size)
        step = np.linalg.solve(matrix, gradient.T.ravel()).reshape(free, size).T
        if (step * gradient).sum() < TOLERANCE:
            break
        before, rate = level, 1.0
        while (level := loss(values - rate * step)) > before and rate > LEAST_RATE:
            rate /= 2
        values = values - rate * step
    full = values @ basis.T
    slopes = full[1:] * scale[:, None]
    return np.vstack([INTERCEPT_SPREAD * full[0] - mean @ slopes, slopes])
