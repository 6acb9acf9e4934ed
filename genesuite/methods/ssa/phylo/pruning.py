"""Felsenstein's pruning under Kimura's two-parameter model.

Bases are numbered so that base ^ 2 is a transition away. A branch is then three numbers: the
probability of no change, of the transition, and of each of the two transversions.
"""

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.tree import Tree
from genesuite.hmm.jit import kernel

SHORTEST = 1e-7  # rows that differ are never quite at distance zero
ABSENT = 4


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
    tree: Tree, columns: Bases, repeats: Floats, branches: Floats
) -> tuple[Bases, Floats]:
    """The likeliest base of each node, [column, node], and what each branch is expected to hold.

    That is [node, 3]: columns without a change, with a transition and with a transversion.
    Only the nodes and branches that lie between known bases count; other nodes are ABSENT.
    """
    nodes, counts = np.empty((len(columns), len(tree)), np.uint8), np.zeros((len(tree), 3))
    work, sides = np.empty((3, len(tree), 4)), np.empty((2, len(tree)), np.int64)
    _up_and_down(tree.order, tree.parent, branches, columns, repeats, work, sides, nodes, counts)
    return nodes, counts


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
            if total < 1e-20:
                scale += np.log(total)
                for x in range(4):
                    below[above, x] /= total
        base = columns[column, root]
        mean = (below[root, 0] + below[root, 1] + below[root, 2] + below[root, 3]) / 4
        result[task] = scale + np.log(below[root, base] if base < ABSENT else mean)


@kernel(
    "void(i8[::1], i8[::1], f8[:, ::1], u1[:, ::1], f8[::1], f8[:, :, ::1], i8[:, ::1], "
    "u1[:, ::1], f8[:, ::1])"
)
def _up_and_down(
    order: Ints,
    parent: Ints,
    branches: Floats,
    columns: Bases,
    repeats: Floats,
    work: Floats,
    sides: Ints,
    nodes: Bases,
    counts: Floats,
) -> None:
    n_rows, root = columns.shape[1], order[0]
    below, sent, belief = work[0], work[1], work[2]
    known, joined = sides[0], sides[1]  # known bases at or below a node; whether it is between two
    for column in range(len(columns)):
        for node in range(len(order)):
            base = columns[column, node] if node < n_rows else ABSENT
            known[node] = joined[node] = 1 if base < ABSENT else 0
            for x in range(4):
                below[node, x] = 1.0 if base >= ABSENT or base == x else 0.0
        for index in range(len(order) - 1, 0, -1):
            node = order[index]
            above, across = parent[node], branches[node, 2]
            same, within = branches[node, 0] - across, branches[node, 1] - across
            spread = across * (below[node, 0] + below[node, 1] + below[node, 2] + below[node, 3])
            known[above] += known[node]
            total = 0.0
            for x in range(4):
                sent[node, x] = spread + same * below[node, x] + within * below[node, x ^ 2]
                below[above, x] *= sent[node, x]
                total += below[above, x]
            if total < 1e-20:
                for x in range(4):
                    below[above, x] /= total
        for x in range(4):
            belief[root, x] = below[root, x]
        for index in range(1, len(order)):
            node = order[index]
            above, across = parent[node], branches[node, 2]
            same, within = branches[node, 0], branches[node, 1]
            a, c = belief[above, 0] / sent[node, 0], belief[above, 1] / sent[node, 1]
            g, t = belief[above, 2] / sent[node, 2], belief[above, 3] / sent[node, 3]
            outside = (a, c, g, t)
            kept = turned = crossed = 0.0
            for x in range(4):
                stay = below[node, x] * same * outside[x]
                turn = below[node, x] * within * outside[x ^ 2]
                cross = below[node, x] * across * (outside[x ^ 1] + outside[x ^ 3])
                belief[node, x] = stay + turn + cross
                kept, turned, crossed = kept + stay, turned + turn, crossed + cross
            share = 1 / (kept + turned + crossed)
            for x in range(4):
                belief[node, x] *= share
            if 0 < known[node] < known[root]:
                joined[node] = joined[above] = 1
                counts[node, 0] += repeats[column] * share * kept
                counts[node, 1] += repeats[column] * share * turned
                counts[node, 2] += repeats[column] * share * crossed
        for node in range(len(order)):
            best = 0
            for x in range(1, 4):
                if belief[node, x] > belief[node, best]:
                    best = x
            nodes[column, node] = best if joined[node] else ABSENT
