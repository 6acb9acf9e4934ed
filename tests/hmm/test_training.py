import itertools

import numpy as np
import pytest

from genesuite import hmm

GRAPH = hmm.Graph.of(itertools.product(range(2), repeat=2), [0.5, 0.5], [1, 1])
TRUE = np.array([[0.95, 0.05], [0.1, 0.9]]), np.array([[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]])
GUESS = np.array([[0.8, 0.2], [0.2, 0.8]]), np.array([[0.5, 0.3, 0.2], [0.2, 0.3, 0.5]])


def simulate(seed, length=10_000):
    state, codes = 0, []
    for move, emit in np.random.default_rng(seed).random((length, 2)):
        state = int(move > TRUE[0][state, 0])
        codes.append(np.searchsorted(TRUE[1][state].cumsum(), emit))
    return np.array(codes)


def weights_of(parameters):
    transition, emission = parameters
    return transition.ravel() * emission[GRAPH.target].T


def maximise(counts):
    counts = counts.reshape(3, 2, 2)
    return tuple(c / c.sum(axis=1, keepdims=True) for c in (counts.sum(0), counts.sum(1).T))


def test_parameters_are_recovered_from_simulated_data():
    training = hmm.baum_welch(GRAPH, [simulate(0), simulate(1)], GUESS, weights_of, maximise)
    assert training.converged
    assert np.all(np.diff(training.log_likelihoods) > 0)
    for found, true in zip(training.parameters, TRUE, strict=True):
        assert found == pytest.approx(true, abs=0.02)


def test_reaching_the_limit_is_not_convergence():
    codes = simulate(0)
    training = hmm.baum_welch(GRAPH, [codes], GUESS, weights_of, maximise, max_rounds=2)
    assert not training.converged
    last = hmm.log_likelihood(GRAPH, weights_of(training.parameters), codes)
    assert training.log_likelihoods[1:] == [last]


def test_a_falling_likelihood_warns():
    with pytest.warns(RuntimeWarning, match="fell"):
        hmm.baum_welch(GRAPH, [simulate(0)], TRUE, weights_of, lambda _: GUESS)
