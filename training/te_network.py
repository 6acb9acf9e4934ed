"""Fit a Network by Adam, with weight decay and with noise added to the features."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bools, Floats
from genesuite.methods.te.logistic import softmax
from genesuite.methods.te.network import Inputs, Network

BATCH = 256  # rows
MOMENTUM, SECOND_MOMENTUM = 0.9, 0.99
LEAST_SCALE = 1e-6  # of a gradient, by which Adam divides
LEAST_DEVIATION = 0.1  # so that a nearly constant feature is not blown up
NOISE_ROWS = 16 * BATCH  # drawn once; each batch takes a run of them


@dataclass(frozen=True)
class Schedule:
    units: int = 32
    steps: int = 1500
    rate: float = 0.01  # at first; it falls evenly to zero
    decay: float = 2e-3  # of the weights, against the mean log loss
    noise: float = 0.3  # standard deviations added to each common feature
    members: int = 1  # networks from different seeds that are averaged


def fit(inputs: Inputs, right: Bools, weights: Floats, schedule: Schedule) -> Network:
    """Maximise the probability of the labels that are `right`, of which a row may have several."""
    single = Inputs(inputs.common.astype("f4"), inputs.own.astype("f4"), inputs.possible)
    seeds = range(schedule.members)
    return Network.averaged([_fit(single, right, weights, schedule, seed) for seed in seeds])


def _fit(inputs: Inputs, right: Bools, weights: Floats, schedule: Schedule, seed: int) -> Network:
    rng, width = np.random.default_rng(seed), 1 + inputs.common.shape[1]
    deviation = np.maximum(inputs.common.std(axis=0), LEAST_DEVIATION)
    network = Network(
        mean=inputs.common.mean(axis=0),
        scale=1 / deviation,
        hidden=rng.normal(0, width**-0.5, (width, schedule.units)).astype("f4"),
        output=np.zeros((width + schedule.units, right.shape[1]), "f4"),
        shared=np.zeros(inputs.own.shape[2], "f4"),
    )
    fitted = network.hidden, network.output, network.shared
    moments = [(np.zeros_like(values), np.zeros_like(values)) for values in fitted]
    noise = rng.standard_normal((NOISE_ROWS, width - 1), "f4") * (schedule.noise * deviation)
    draws = rng.choice(len(right), (schedule.steps, BATCH), p=weights / weights.sum())
    for step, rows in enumerate(draws, 1):
        batch, first = inputs.take(rows), rng.integers(len(noise) - BATCH)
        batch = batch._replace(common=batch.common + noise[first : first + BATCH])
        seen, scores = network.layers(batch)
        error = (softmax(scores) - softmax(np.where(right[rows], scores, -np.inf))) / BATCH
        back = error @ network.output[width:].T * (seen[:, width:] > 0)
        gradients = [seen[:, :width].T @ back, seen.T @ error, np.tensordot(error, batch.own, 2)]
        for gradient, values in zip(gradients[:2], fitted, strict=False):
            gradient[1:] += schedule.decay * values[1:]
        rate = schedule.rate * (1 - step / schedule.steps) * (1 - SECOND_MOMENTUM**step) ** 0.5
        for values, gradient, (mean, square) in zip(fitted, gradients, moments, strict=True):
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += (1 - SECOND_MOMENTUM) * (gradient**2 - square)
            values -= rate * mean / (np.sqrt(square) + LEAST_SCALE)
    return network
