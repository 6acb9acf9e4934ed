"""Viterbi and forward-backward, in memory that does not grow with length times states.

Both keep the state vector at the start of each block and recompute the block on the way back.
The result is exact, and the same for every block size.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Codes, Floats
from genesuite.hmm import kernels
from genesuite.hmm.graph import Graph, log

BLOCK = 2**16  # positions between checkpoints
MOST_DRIFT = 57  # powers of ten between scalings; what is not negligible then stays a normal float
MOST_PATHS = 2**16  # of `n_best`, as a rank takes two bytes
LARGEST_WEIGHT = 1e200  # so that a step from a scaled vector cannot overflow


class NoPathError(ValueError):
    """Every path has weight zero. `position` is the length if none can end in a final state."""

    def __init__(self, position: int) -> None:
        super().__init__(f"no path survives position {position}")
        self.position = position


@dataclass(frozen=True, eq=False)
class Decoding:
    edges: kernels.Edges  # the edge taken at each position
    log_score: float


@dataclass(frozen=True, eq=False)
class Expectation:
    counts: Floats  # expected uses of each edge under each code, shaped like the weights
    log_likelihood: float


def viterbi(graph: Graph, log_weights: Floats, codes: Codes, block: int = BLOCK) -> Decoding:
    """Return the best path. Ties go to the edge listed first, and at the end to the first state.

    Each block is traced as soon as the next one suggests where the path leaves it. Only where
    that guess was wrong is it computed again.
    """
    log_weights, codes = _checked(graph, log_weights, codes, lowest=-np.inf)
    starts, edges = range(0, len(codes), block), np.empty(len(codes), dtype=np.uint16)
    backs = np.empty((min(len(starts), 2), min(block, len(codes)), graph.n_states), dtype=np.uint16)
    score = np.tile(log(graph.initial), (2, 1))

    def advance(number: int) -> None:
        part = codes[starts[number] :][:block]
        problem = graph.source, graph.target, log_weights, part
        done = kernels.best_scores(*problem, graph.chained, score, backs[number % 2])
        if done < len(part):
            raise NoPathError(starts[number] + done)

    def trace(number: int, last_state: int) -> int:
        path = edges[starts[number] :][:block]
        return kernels.trace_back(graph.source, backs[number % 2], last_state, path)

    checkpoints = []
    for number in range(len(starts)):
        checkpoints.append(score[0].copy())
        advance(number)
        if number:
            trace(number - 1, trace(number, int(score[0].argmax())))
    totals = score[0] + log(graph.final)
    state = int(totals.argmax())
    if totals[state] == -np.inf:
        raise NoPathError(len(codes))
    decoding = Decoding(edges, float(totals[state]))
    for number in reversed(range(len(starts))):
        if number == len(starts) - 1:
            trace(number, state)
        elif graph.target[edges[starts[number + 1] - 1]] != state:
            score[0] = checkpoints[number]
            advance(number)
            trace(number, state)
        state = int(graph.source[edges[starts[number]]])
    return decoding


def n_best(graph: Graph, log_weights: Floats, codes: Codes, n: int) -> list[Decoding]:
    """Return the n best paths, best first; fewer if there are no more.

    This alone keeps length x states x n pointers, so give it one locus at a time.
    """
    log_weights, codes = _checked(graph, log_weights, codes, lowest=-np.inf)
    if not 0 < n <= MOST_PATHS:
        raise ValueError(f"n must lie between 1 and {MOST_PATHS}")
    score = np.full((2, graph.n_states, n), -np.inf)
    score[0, :, 0] = log(graph.initial)
    back = np.zeros((len(codes), graph.n_states, n, 2), dtype=np.uint16)
    kernels.best_lists(graph.source, graph.target, log_weights, codes, score, back)
    totals = (score[0] + log(graph.final)[:, None]).ravel()
    ends = np.argsort(-totals, kind="stable")[: min(n, np.isfinite(totals).sum())]
    paths = np.empty((len(ends), len(codes)), dtype=np.uint16)
    kernels.trace_lists(graph.source, back, ends, paths)
    return list(map(Decoding, paths, totals[ends].tolist()))


def log_likelihood(graph: Graph, weights: Floats, codes: Codes, block: int = BLOCK) -> float:
    """Return the log of the summed weight of all paths."""
    return _Forward(graph, weights, codes, block).log_likelihood


def expected_counts(graph: Graph, weights: Floats, codes: Codes, block: int = BLOCK) -> Expectation:
    """The E-step. With a row of weights for each position, counts are edge posteriors."""
    forward = _Forward(graph, weights, codes, block)
    counts = np.zeros(weights.shape)
    for _ in forward.go_back(counts):
        pass
    return Expectation(counts, forward.log_likelihood)


def posterior_blocks(
    graph: Graph, weights: Floats, codes: Codes, block: int = BLOCK
) -> Iterator[tuple[int, Floats]]:
    """Yield (first position, posteriors of a block), last block first, reusing one array."""
    return _Forward(graph, weights, codes, block).go_back(np.zeros(weights.shape))


def posteriors(graph: Graph, weights: Floats, codes: Codes, block: int = BLOCK) -> Floats:
    """Return [position, state]: the probability that the edge taken there ends in that state."""
    result = np.empty((len(codes), graph.n_states))
    for start, part in posterior_blocks(graph, weights, codes, block):
        result[start : start + len(part)] = part
    return result


def state_posteriors(graph: Graph, weights: Floats, codes: Codes, state: int) -> Floats:
    """Return one column of `posteriors`, in two passes where they take three."""
    weights, codes = _checked(graph, weights, codes, lowest=0.0)
    widest = abs(np.log10(weights[weights > 0])).max(initial=0) + np.log10(graph.n_edges + 1)
    steps_unscaled, logs = max(int(MOST_DRIFT / widest), 1), np.zeros(len(codes) + 1)

    def add_pass(own: Graph, own_weights: Floats, watched: int, backwards: bool) -> float:
        """Returns the log weight of all paths."""
        alpha = np.tile(own.initial, (2, 1))
        problem = own.source, own.target, own_weights, codes, own.chained
        log_scale = kernels.watch(*problem, steps_unscaled, watched, backwards, alpha, logs)
        return float(log(alpha[len(codes) % 2] @ own.final) + log_scale)

    state = range(graph.n_states)[state]
    log_total = add_pass(graph, weights, state, backwards=False)
    if log_total == -np.inf:
        log_likelihood(graph, weights, codes)  # which names the position that no path survives
    reordered = weights.take(graph.reversed_edges, axis=1)
    add_pass(graph.reversed(), reordered, graph.n_states - 1 - state, backwards=True)
    logs -= log_total
    return np.exp(logs, out=logs)[1:]


class _Forward:
    """A finished forward pass, from which the backward pass can be run once."""

    def __init__(self, graph: Graph, weights: Floats, codes: Codes, block: int) -> None:
        self.graph, self.block = graph, block
        self.weights, self.codes = _checked(graph, weights, codes, lowest=0.0)
        self.starts = range(0, len(codes), block)
        self.alpha = np.empty((min(block, len(codes)) + 1, graph.n_states))
        self.scale = np.empty(len(self.alpha) - 1)
        self.checkpoints = []
        vector, doublings = graph.initial, 0.0
        for start in self.starts:
            self.checkpoints.append(vector)
            size = self._advance(start, vector)
            vector = self.alpha[size].copy()
            doublings += np.log2(self.scale[:size]).sum()
        self.total = float(vector @ graph.final)
        if not self.total > 0:
            raise NoPathError(len(codes))
        self.log_likelihood = float(np.log(self.total) - doublings * np.log(2))

    def _problem(self, start: int) -> tuple[Codes, Codes, Floats, Codes]:
        codes = self.codes[start : start + self.block]
        return self.graph.source, self.graph.target, self.weights, codes

    def _advance(self, start: int, vector: Floats) -> int:
        self.alpha[0] = vector
        done = kernels.forward(*self._problem(start), self.graph.chained, self.alpha, self.scale)
        if done < min(self.block, len(self.codes) - start):
            raise NoPathError(start + done)
        return done

    def go_back(self, counts: Floats) -> Iterator[tuple[int, Floats]]:
        beta = np.tile(self.graph.final / self.total, (2, 1))
        for start in reversed(self.starts):
            vector = self.checkpoints.pop()
            last = start == self.starts[-1]
            size = len(self.codes) - start if last else self._advance(start, vector)
            kernels.backward(*self._problem(start), self.alpha, self.scale, beta, counts)
            yield start, self.alpha[1 : size + 1]


def _checked(graph: Graph, weights: Floats, codes: Codes, lowest: float) -> tuple[Floats, Codes]:
    """Kernels check no bounds, so refuse here whatever they would misread."""
    if weights.ndim != 2 or weights.shape[1] != graph.n_edges:
        raise ValueError(f"weights have shape {weights.shape}, not (codes, {graph.n_edges})")
    if codes.ndim != 1 or (codes.size and not 0 <= codes.min() <= codes.max() < len(weights)):
        raise ValueError(f"codes must be one row of numbers from 0 to {len(weights) - 1}")
    if weights.size and not (weights.min() >= lowest and weights.max() < LARGEST_WEIGHT):
        raise ValueError(f"weights must lie between {lowest} and {LARGEST_WEIGHT}")
    return np.require(weights, np.float64, ("C", "W")), np.require(codes, np.uint32, ("C", "W"))
