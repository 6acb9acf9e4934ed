"""Felsenstein's pruning under Kimura's two-parameter model.

Bases are numbered so that base ^ 2 is a transition away. A branch is then three numbers: the
probability of no change, of the transition, and of each of the two transversions.
"""

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import A, C, G, N, T
from genesuite.genes.tree import Tree
from genesuite.hmm.jit import kernel

Counts = NDArray[np.int32]
Four = tuple[float, float, float, float]  # for A, C, G and T

SHORTEST = 1e-7  # rows that differ are never quite at distance zero
ABSENT = N
FAINT = 1e-20  # likelihoods are scaled up from here, long before they could underflow
LANES = 32  # columns that go through the tree together, so that their arithmetic is vectorised
A_, C_, G_, T_ = (base * LANES for base in range(N))  # where each base's lanes begin


def kimura(transitions: Floats, transversions: Floats) -> Floats:
    """[..., 3], given the expected transitions and the expected transversions of both kinds."""
    transitions, transversions = transitions.clip(SHORTEST), transversions.clip(SHORTEST)
    across = -np.expm1(-2 * transversions) / 4
    within = -np.expm1(-2 * transitions - transversions) / 2 - across
    return np.stack([1 - within - 2 * across, within, across], axis=-1)


def log_likelihoods(
    tree: Tree, columns: Bases, which: Ints, kinds: Ints, branches: Floats
) -> Floats:
    """For each of columns[which], the log probability of its other rows given the root's base.

    `columns` is [column, row], and anything but A, C, G or T is missing. Each evolves by its kind
    of `branches[kind, node, 3]`.
    """
    result, work = np.empty(len(which)), np.empty((len(tree), 4))
    _prune(tree.order, tree.parent, branches, columns, which, kinds, work, result)
    return result


def reconstruct(
    tree: Tree, cells: Bases, repeats: Floats, branches: Floats
) -> tuple[Bases, Floats]:
    """From [row, column], the likeliest bases [inner node, column], and what each branch holds.

    That is [node, 3]: the columns expected without a change, with a transition and with a
    transversion. Only the nodes and branches between known bases count; other nodes are ABSENT.
    """
    inner = np.empty((len(tree) - len(cells), cells.shape[1]), dtype=np.uint8)
    counts = np.zeros((len(tree), 3))
    cells = np.ascontiguousarray(cells)
    _up_and_down(tree.order, tree.parent, branches, cells, repeats, inner, counts)
    _mark_absent(tree.order, tree.parent, cells, inner)
    return inner, counts


@kernel("void(i8[::1], i8[::1], f8[:, :, ::1], u1[:, ::1], i8[::1], i8[::1], f8[:, ::1], f8[::1])")
def _prune(
    order: Ints,
    parent: Ints,
    branches: Floats,
    columns: Bases,
    which: Ints,
    kinds: Ints,
    below: Floats,
    result: Floats,
) -> None:
    n_rows, root = columns.shape[1], order[0]
    for task in range(len(which)):
        column, kind, scale = which[task], kinds[task], 0.0
        for node in range(len(order)):
            base = columns[column, node] if node < n_rows and node != root else ABSENT
            for x in range(4):
                below[node, x] = 1.0 if base >= ABSENT or base == x else 0.0
        for index in range(len(order) - 1, 0, -1):
            node = order[index]
            above, across = parent[node], branches[kind, node, 2]
            same, within = branches[kind, node, 0] - across, branches[kind, node, 1] - across
            spread = across * (below[node, 0] + below[node, 1] + below[node, 2] + below[node, 3])
            total = 0.0
            for x in range(4):
                below[above, x] *= spread + same * below[node, x] + within * below[node, x ^ 2]
                total += below[above, x]
            if total < FAINT:
                scale += np.log(total)
                for x in range(4):
                    below[above, x] /= total
        base = columns[column, root]
        mean = (below[root, 0] + below[root, 1] + below[root, 2] + below[root, 3]) / 4
        result[task] = scale + np.log(below[root, base] if base < ABSENT else mean)


@kernel("void(i8[::1], i8[::1], f8[:, ::1], u1[:, ::1], f8[::1], u1[:, ::1], f8[:, ::1])")
def _up_and_down(
    order: Ints,
    parent: Ints,
    branches: Floats,
    cells: Bases,
    repeats: Floats,
    inner: Bases,
    counts: Floats,
) -> None:
    # On the way up, the likelihood of what lies below each node; on the way down, its posterior.
    # Each inner node has a line, and so has the root. The other rows share one, to spare the cache.
    n_rows, root = len(cells), order[0]
    line = np.arange(len(order)) - n_rows + 2
    line[:n_rows], line[root] = 1, 0
    belief, changes = np.empty((len(order) - n_rows + 2, N * LANES)), np.empty(3 * LANES)
    known = np.empty((len(belief), LANES), dtype=np.int32)  # bases at or below each node
    weights = np.zeros(LANES)
    for first in range(0, cells.shape[1], LANES):
        last = min(first + LANES, cells.shape[1])
        belief[:], known[:], weights[:] = 1.0, 0, 0.0
        weights[: last - first] = repeats[first:last]
        _observe(cells[root, first:last], belief[0], known[0])
        for node in order[:0:-1]:
            own, above = line[node], line[parent[node]]
            if node < n_rows:
                _observe(cells[node, first:last], belief[own], known[own])
            _send_up(belief[own], belief[above], branches[node])
            for lane in range(LANES):
                known[above, lane] += known[own, lane]
        for node in order[1:]:
            own, above = line[node], line[parent[node]]
            if node < n_rows:
                _observe(cells[node, first:last], belief[own], known[own])
            _send_down(belief[above], belief[own], branches[node], changes)
            _count(changes, weights, known[own], known[0], counts[node])
            if node >= n_rows:
                _choose_bases(belief[own], inner[node - n_rows, first:last])


def _observe(bases: Bases, belief: Floats, known: Counts) -> None:
    for lane in range(len(bases)):
        base, missing = bases[lane], bases[lane] >= N
        known[lane] = not missing
        belief[A_ + lane], belief[C_ + lane] = (base == A) | missing, (base == C) | missing
        belief[G_ + lane], belief[T_ + lane] = (base == G) | missing, (base == T) | missing


def _count(changes: Floats, weights: Floats, below: Counts, known: Counts, counts: Floats) -> None:
    """Add up the lanes in which the branch has known bases on both sides."""
    kept = turned = crossed = 0.0
    for lane in range(LANES):
        weight = weights[lane] * ((below[lane] > 0) & (below[lane] < known[lane]))
        kept += weight * changes[lane]
        turned += weight * changes[LANES + lane]
        crossed += weight * changes[2 * LANES + lane]
    counts[0], counts[1], counts[2] = counts[0] + kept, counts[1] + turned, counts[2] + crossed


def _along(bases: Four, same: float, within: float, across: float) -> Four:
    """The likelihood of each base at one end of a branch, given those at the other."""
    a, c, g, t = bases
    to_purine, to_pyrimidine = across * (c + t), across * (a + g)
    return (
        same * a + within * g + to_purine,
        same * c + within * t + to_pyrimidine,
        same * g + within * a + to_purine,
        same * t + within * c + to_pyrimidine,
    )


def _load(belief: Floats, lane: int) -> Four:
    return belief[A_ + lane], belief[C_ + lane], belief[G_ + lane], belief[T_ + lane]


def _times(first: Four, second: Four) -> Four:
    return first[0] * second[0], first[1] * second[1], first[2] * second[2], first[3] * second[3]


def _store(bases: Four, belief: Floats, lane: int) -> float:
    """Scaled to a sum of one. Returns the factor."""
    a, c, g, t = bases
    factor = 1 / (a + c + g + t)
    belief[A_ + lane], belief[C_ + lane] = a * factor, c * factor
    belief[G_ + lane], belief[T_ + lane] = g * factor, t * factor
    return factor


def _send_up(below: Floats, above: Floats, branch: Floats) -> None:
    same, within, across = branch[0], branch[1], branch[2]
    for lane in range(LANES):
        sent = _along(_load(below, lane), same, within, across)
        _store(_times(sent, _load(above, lane)), above, lane)


def _send_down(above: Floats, below: Floats, branch: Floats, changes: Floats) -> None:
    """`changes` gets the lanes' probabilities of no change, a transition and a transversion."""
    same, within, across = branch[0], branch[1], branch[2]
    for lane in range(LANES):
        own = _load(below, lane)
        sent, whole = _along(own, same, within, across), _load(above, lane)
        a, c, g, t = whole[0] / sent[0], whole[1] / sent[1], whole[2] / sent[2], whole[3] / sent[3]
        factor = _store(_times(own, _along((a, c, g, t), same, within, across)), below, lane)
        changes[lane] = factor * same * (a * own[0] + c * own[1] + g * own[2] + t * own[3])
        changes[LANES + lane] = (
            factor * within * (g * own[0] + t * own[1] + a * own[2] + c * own[3])
        )
        changes[2 * LANES + lane] = 1 - changes[lane] - changes[LANES + lane]


def _choose_bases(belief: Floats, bases: Bases) -> None:
    """Ties go to the first base."""
    for lane in range(len(bases)):
        a, c, g, t = _load(belief, lane)
        bases[lane] = 2 + (t > g) if max(g, t) > max(a, c) else c > a


@kernel("void(i8[::1], i8[::1], u1[:, ::1], u1[:, ::1])")
def _mark_absent(order: Ints, parent: Ints, cells: Bases, inner: Bases) -> None:
    """An inner node lies between known bases if two of its branches lead to some."""
    n_rows = len(cells)
    ways = np.zeros(inner.shape, dtype=np.uint8)  # such branches; more than two count as two
    for node in order[parent[order] >= n_rows][::-1]:
        above = ways[parent[node] - n_rows]
        for column in range(len(above)):
            leads = cells[node, column] < N if node < n_rows else ways[node - n_rows, column] > 0
            above[column] = min(above[column] + leads, 2)
    for node in order[order >= n_rows]:
        own, is_first = ways[node - n_rows], parent[node] < n_rows
        for column in range(len(own)):
            if is_first:
                leads = cells[parent[node], column] < N
            else:
                leads = ways[parent[node] - n_rows, column] > (own[column] > 0)
            own[column] = min(own[column] + leads, 2)
            if own[column] < 2:
                inner[node - n_rows, column] = ABSENT
