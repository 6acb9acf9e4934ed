"""The inner loops. Each works on one block of positions and resumes from a given state vector.

The forward kernels return how many positions they completed; fewer than given means that no
path survived the next one. `decoding` checks all shapes before it calls them.
"""

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Codes, Floats, Ints
from genesuite.hmm.jit import kernel

Edges = NDArray[np.uint16]

# Forward values are kept between LOW and HIGH by powers of two, which lose no precision.
LOW = 2.0**-64
HIGH = 2.0**64
# Smaller values become zero: subnormals are slow, and their backward partners overflow.
NEGLIGIBLE = 1e-250
EXTINCT = 1e-300  # a position's summed weight, below which no path counts as alive

PROBLEM = "u4[::1], u4[::1], f8[:, ::1], u4[::1]"  # the types of source, target, weights and codes


@kernel(f"i8({PROBLEM}, i8, f8[:, ::1], f8[::1])")
def forward(
    source: Codes,
    target: Codes,
    weights: Floats,
    codes: Codes,
    chained: int,
    alpha: Floats,
    scale: Floats,
) -> int:
    """Fill alpha[1:] from alpha[0]; row t + 1 has been multiplied by scale[t]."""
    for t in range(len(codes)):
        _step(source, target, weights, codes[t], chained, alpha, t, t + 1)
        total = _sum_of_row(alpha, t + 1)
        if not total > EXTINCT:
            return t
        factor = 1.0
        while total * factor < LOW:
            factor *= HIGH
        while total * factor > HIGH:
            factor *= LOW
        scale[t] = factor
        _scale_row(alpha, t + 1, factor)
    return len(codes)


@kernel(f"f8({PROBLEM}, i8, i8, i8, b1, f8[:, ::1], f8[::1])")
def watch(
    source: Codes,
    target: Codes,
    weights: Floats,
    codes: Codes,
    chained: int,
    steps_unscaled: int,
    state: int,
    backwards: bool,
    alpha: Floats,
    logs: Floats,
) -> float:
    """The forward pass in two rows that take turns; returns the log of what they were divided by.

    It adds one state's log weight to `logs`, which has a place on either side of each position.
    """
    log_scale, waited, size = 0.0, 0, len(codes)
    logs[size if backwards else 0] += np.log(alpha[0, state])
    for step in range(size):
        new, t = 1 - (step & 1), size - 1 - step if backwards else step
        _step(source, target, weights, codes[t], chained, alpha, 1 - new, new)
        waited += 1
        if waited == steps_unscaled:
            total = max(_sum_of_row(alpha, new), EXTINCT)
            _scale_row(alpha, new, 1 / total)
            log_scale, waited = log_scale + np.log(total), 0
        logs[t if backwards else t + 1] += np.log(alpha[new, state]) + log_scale
    return log_scale


def _step(
    source: Codes,
    target: Codes,
    weights: Floats,
    code: int,
    chained: int,
    alpha: Floats,
    old: int,
    new: int,
) -> None:
    head = np.uint64(source[0])
    _fill_beside_chain(alpha, new, head, chained, 0.0)
    for edge in range(np.uint64(chained)):
        alpha[new, head + edge + np.uint64(1)] = alpha[old, head + edge] * weights[code, edge]
    for edge in range(np.uint64(chained), np.uint64(len(source))):
        alpha[new, target[edge]] += alpha[old, source[edge]] * weights[code, edge]


def _scale_row(alpha: Floats, row: int, factor: float) -> None:
    for state in range(alpha.shape[1]):
        value = alpha[row, state] * factor
        alpha[row, state] = value if value > NEGLIGIBLE else 0.0


def _fill_beside_chain(
    table: Floats, row: int, head: np.uint64, chained: int, value: float
) -> None:
    """Set the states that no edge of the chain leads to."""
    for state in range(np.int64(head) + 1):
        table[row, state] = value
    for state in range(np.int64(head) + chained + 1, table.shape[1]):
        table[row, state] = value


def _sum_of_row(table: Floats, row: int) -> float:
    """In four sums, which need not wait for each other."""
    a = b = c = d = 0.0
    fours = table.shape[1] // 4
    for n in range(fours):
        a, b = a + table[row, 4 * n], b + table[row, 4 * n + 1]
        c, d = c + table[row, 4 * n + 2], d + table[row, 4 * n + 3]
    for column in range(4 * fours, table.shape[1]):
        a += table[row, column]
    return (a + b) + (c + d)


@kernel(f"void({PROBLEM}, f8[:, ::1], f8[::1], f8[:, ::1], f8[:, ::1])")
def backward(
    source: Codes,
    target: Codes,
    weights: Floats,
    codes: Codes,
    alpha: Floats,
    scale: Floats,
    beta: Floats,
    counts: Floats,
) -> None:
    """Add each edge's posterior to counts, and turn alpha[1:] into state posteriors.

    beta[0] comes in scaled so that beta[0] @ alpha[-1] is 1, and goes out ready for the block
    before this one. beta[1] is scratch space.
    """
    n_states = alpha.shape[1]
    for t in range(len(codes) - 1, -1, -1):
        code = codes[t]
        for state in range(n_states):
            alpha[t + 1, state] *= beta[0, state]
            beta[1, state] = 0.0
        for edge in range(len(source)):
            flow = weights[code, edge] * scale[t] * beta[0, target[edge]]
            reached = alpha[t, source[edge]]
            # An unreachable state keeps a beta of zero. Its true one may overflow.
            if reached > 0.0:
                beta[1, source[edge]] += flow
                counts[code, edge] += reached * flow
        for state in range(n_states):
            beta[0, state] = beta[1, state]


@kernel(f"i8({PROBLEM}, i8, f8[:, ::1], u2[:, ::1])")
def best_scores(
    source: Codes,
    target: Codes,
    log_weights: Floats,
    codes: Codes,
    chained: int,
    score: Floats,
    back: Edges,
) -> int:
    """Advance score[0] by Viterbi steps; back[t, state] is the best edge into that state."""
    n_states, head = score.shape[1], np.uint64(source[0])
    for t in range(len(codes)):
        code, old, new = codes[t], t & 1, 1 - (t & 1)
        _fill_beside_chain(score, new, head, chained, -np.inf)
        for edge in range(np.uint64(chained)):
            value = score[old, head + edge] + log_weights[code, edge]
            score[new, head + edge + np.uint64(1)] = value
        for edge in range(np.uint64(chained)):
            back[t, head + edge + np.uint64(1)] = edge
        for edge in range(np.uint64(chained), np.uint64(len(source))):
            value, into = score[old, source[edge]] + log_weights[code, edge], target[edge]
            if value > score[new, into]:
                score[new, into], back[t, into] = value, edge
        state = 0
        while score[new, state] == -np.inf:
            state += 1
            if state == n_states:
                return t
    for state in range(n_states):
        score[0, state] = score[len(codes) & 1, state]
    return len(codes)


@kernel("i8(u4[::1], u2[:, ::1], i8, u2[::1])")
def trace_back(source: Codes, back: Edges, state: int, path: Edges) -> int:
    """Fill path with the best edges that end in state; return the state where they begin."""
    for t in range(len(path) - 1, -1, -1):
        path[t] = back[t, state]
        state = source[path[t]]
    return state


@kernel(f"void({PROBLEM}, f8[:, :, ::1], u2[:, :, :, ::1])")
def best_lists(
    source: Codes, target: Codes, log_weights: Floats, codes: Codes, score: Floats, back: Edges
) -> None:
    """Advance score[0, state], the falling scores of the best paths that end in that state.

    back[t, state, rank] is that path's last edge, and the rank of the path that it extends.
    """
    n_states, n = score.shape[1:]
    for t in range(len(codes)):
        for state in range(n_states):
            for rank in range(n):
                score[1, state, rank] = -np.inf
        for edge in range(len(source)):
            state, weight = target[edge], log_weights[codes[t], edge]
            for rank in range(n):
                value, at = score[0, source[edge], rank] + weight, n - 1
                if not value > score[1, state, at]:
                    break
                while at > 0 and value > score[1, state, at - 1]:
                    score[1, state, at] = score[1, state, at - 1]
                    back[t, state, at, 0] = back[t, state, at - 1, 0]
                    back[t, state, at, 1] = back[t, state, at - 1, 1]
                    at -= 1
                score[1, state, at] = value
                back[t, state, at, 0], back[t, state, at, 1] = edge, rank
        for state in range(n_states):
            for rank in range(n):
                score[0, state, rank] = score[1, state, rank]


@kernel("void(u4[::1], u2[:, :, :, ::1], i8[::1], u2[:, ::1])")
def trace_lists(source: Codes, back: Edges, ends: Ints, paths: Edges) -> None:
    """Fill each path with its edges. Its end is a state and a rank, as state * n + rank."""
    for p in range(len(ends)):
        state, rank = ends[p] // back.shape[2], ends[p] % back.shape[2]
        for t in range(paths.shape[1] - 1, -1, -1):
            paths[p, t], rank = back[t, state, rank, 0], back[t, state, rank, 1]
            state = source[paths[p, t]]
