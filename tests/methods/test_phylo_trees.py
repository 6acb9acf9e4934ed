"""Pruning, ancestors and estimated trees, against enumeration and simulation."""

import itertools

import numpy as np
import pytest
from scipy.linalg import expm

from genesuite.genes.tree import Tree
from genesuite.methods.ssa.phylo import phylogeny, pruning
from genesuite.methods.ssa.phylo.lineages import LEAST_LOSS, LOSS_RATE, allowing_loss


def random_tree(rng, n_rows):
    """Some nodes have more than three branches."""
    loose, branches, node = list(range(n_rows)), [], n_rows
    while len(loose) > 1:
        rng.shuffle(loose)
        count = int(rng.choice([2, 2, 3]))
        branches += [(node, child, rng.uniform(0.03, 0.3)) for child in loose[:count]]
        loose, node = [*loose[count:], node], node + 1
    return Tree.of(n_rows, branches)


def matrix(transitions, transversions):
    pairs = itertools.product("ACGT", repeat=2)
    is_transition = np.array([{a, b} in ({"A", "G"}, {"C", "T"}) for a, b in pairs]).reshape(4, 4)
    rates = np.where(is_transition, transitions, transversions / 2) * (1 - np.eye(4))
    return expm(rates - np.diag(rates.sum(axis=1)))


def histories(tree, column, transitions, transversions):
    """Every assignment of bases to nodes that fits the column, with its probability."""
    steps = [(a, b, matrix(transitions * t, transversions * t)) for a, b, t in tree.branches()]
    known = [*column, *[4] * (len(tree) - len(column))]
    for bases in itertools.product(*([b] if b < 4 else range(4) for b in known)):
        yield bases, np.prod([step[bases[a], bases[b]] for a, b, step in steps]) / 4


@pytest.mark.parametrize("seed", range(25))
def test_pruning_is_the_sum_over_all_ancestors_from_any_root(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, int(rng.integers(2, 6)))
    columns = rng.choice(6, (3, tree.n_rows), p=[0.22] * 4 + [0.06] * 2).astype(np.uint8)
    rates, kinds = rng.uniform(0.05, 3, (2, 2)), rng.integers(2, size=3)
    totals = [
        sum(p for _, p in histories(tree, column, *rates[kind]))
        for column, kind in zip(columns, kinds, strict=True)
    ]
    for row in range(tree.n_rows):
        rooted = tree.rooted_at(row)
        branches = pruning.kimura(*(np.outer(rate, rooted.length) for rate in rates.T))
        found = pruning.log_likelihoods(rooted, columns, np.arange(3), kinds, branches)
        assert np.exp(found) == pytest.approx(totals / np.where(columns[:, row] < 4, 0.25, 1))


@pytest.mark.parametrize("seed", range(15))
def test_ancestors_and_expected_changes_agree_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, 5)
    column = rng.integers(4, size=5).astype(np.uint8)
    marginal, changes = np.zeros((len(tree), 4)), np.zeros((len(tree), 3))
    for bases, p in histories(tree, column, 0.7, 0.3):
        marginal[np.arange(len(tree)), bases] += p
        for a, b, _ in tree.branches():
            changes[b, {0: 0, 2: 1}.get(abs(int(bases[a]) - int(bases[b])), 2)] += p
    branches = pruning.kimura(0.7 * tree.length, 0.3 * tree.length)
    nodes, counts = pruning.reconstruct(tree, column[:, None], np.array([2.0]), branches)
    inner = marginal[tree.n_rows :]
    assert inner[np.arange(len(inner)), nodes[:, 0]] == pytest.approx(inner.max(axis=1))
    assert counts == pytest.approx(2 * changes / marginal[0].sum())


def test_nodes_that_lie_between_no_two_bases_are_absent():
    tree = Tree.of(4, [(4, 0, 0.1), (4, 1, 0.1), (4, 5, 0.1), (5, 2, 0.1), (5, 3, 0.1)])
    branches = pruning.kimura(tree.length, tree.length)
    nodes, counts = pruning.reconstruct(tree, np.uint8([[5, 4, 1, 1]]).T, np.ones(1), branches)
    assert nodes.T.tolist() == [[4, 1]]
    assert counts.sum(axis=1) == pytest.approx([0, 0, 1, 1, 0, 0])


def test_two_thousand_rows_do_not_underflow():
    tree = Tree.of(2000, [(2000, row, 50.0) for row in range(2000)])
    columns = np.random.default_rng(0).integers(4, size=(1, 2000)).astype(np.uint8)
    branches, zero = pruning.kimura(tree.length, tree.length)[None], np.zeros(1, dtype=np.int64)
    found = pruning.log_likelihoods(tree, columns, zero, zero, branches)
    assert found == pytest.approx(1999 * np.log(0.25))


def evolved(tree, size, rng):
    cells = np.tile(rng.integers(4, size=size), (len(tree), 1))
    for above, node, time in tree.branches():
        steps = matrix(0.7 * time, 0.3 * time).cumsum(axis=1)
        cells[node] = (rng.random(size)[:, None] > steps[cells[above]]).sum(axis=1)
    return cells[: tree.n_rows].astype(np.uint8)


def path_lengths(tree):
    lengths = np.zeros((tree.n_rows, len(tree)))
    for row in range(tree.n_rows):
        for above, node, time in tree.rooted_at(row).branches():
            lengths[row, node] = lengths[row, above] + time
    return lengths[:, : tree.n_rows]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("given", ["nothing", "topology", "years"])
def test_a_simulated_tree_is_recovered(seed, given):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, 8)
    cells = evolved(tree, 12_000, rng)
    cells[1, :7000] = cells[2, 6000:] = 5  # partial rows
    trees = {"topology": tree.length * np.nan, "years": tree.length * 400}
    found = phylogeny.estimate(cells, tree.with_lengths(trees[given]) if given in trees else None)
    assert path_lengths(found.tree) == pytest.approx(path_lengths(tree), rel=0.1, abs=0.01)
    assert found.transitions == pytest.approx(0.7, abs=0.02)


def test_rows_that_never_meet_are_placed_by_way_of_the_others():
    tree = Tree.of(4, [(4, 0, 0.02), (4, 1, 0.02), (4, 5, 0.3), (5, 2, 0.02), (5, 3, 0.02)])
    cells = evolved(tree, 6000, np.random.default_rng(0))
    cells[0, :3000] = cells[3, 3000:] = 5
    assert phylogeny.estimate(cells, None).tree.parent.tolist() == tree.parent.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_gene_loss_is_the_sum_over_all_sets_of_lineages_that_keep_it(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, 5).rooted_at(seed % 5)
    ratios, total = rng.normal(0, 3, (len(tree), 1)), 0.0
    for has in itertools.product((0, 1), repeat=len(tree)):
        weight = has[tree.root]
        for above, node, time in tree.branches():
            kept = np.exp(-LOSS_RATE * time - LEAST_LOSS)
            weight *= [[1, 0], [1 - kept, kept * np.exp(ratios[node, 0])]][has[above]][has[node]]
        total += weight
    assert allowing_loss(tree, ratios) == pytest.approx(np.log(total))
