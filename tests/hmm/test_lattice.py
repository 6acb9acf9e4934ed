"""The lattice decoder against a list of all rows."""

import itertools
import math

import numpy as np
import pytest

from genesuite.hmm.lattice import CONVERGENT, DIVERGENT, TANDEM, Lattice, Neighbours

REACH, DEEPEST = 120, 60


@pytest.mark.parametrize("seed", range(30))
def test_without_neighbours_it_sums_and_maximises_over_all_sets(seed):
    rng = np.random.default_rng(seed)
    left = rng.integers(12, size=8)
    right, scores = left + rng.integers(1, 6, size=8), rng.normal(0, 3, size=8)
    sets = [
        list(own)
        for size in range(9)
        for own in itertools.combinations(range(8), size)
        if all(
            right[a] <= left[b] or right[b] <= left[a] for a, b in itertools.combinations(own, 2)
        )
    ]
    weights = [math.exp(scores[own].sum()) for own in sets]
    found = Lattice(left, right).sum(scores)
    assert found.log_weight == pytest.approx(math.log(sum(weights)))
    expected = [sum(w for w, own in zip(weights, sets, strict=True) if i in own) for i in range(8)]
    assert found.posterior == pytest.approx(np.array(expected) / sum(weights))
    assert sorted(Lattice(left, right).best(scores)) == sets[np.argmax(weights)]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("step", [0, 127, 3000, -np.inf])
def test_with_neighbours_and_links_it_sums_over_all_rows(seed, step):
    """Scores that differ by several such steps are beyond the range of plain numbers."""
    rng = np.random.default_rng(seed)
    left = rng.integers(0, 500, 6)
    pieces = [(a, a + rng.integers(20, 200), rng.integers(2), -1, -1) for a in left]
    at, strand = rng.integers(100, 400), rng.integers(2)
    pieces += [(at - n, at, strand, -1, 0) for n in (30, 90)] + [(at + 2, at + 70, strand, 0, 1)]
    pieces += [(at + 2, at + 100, strand, 0, -1), (at + 74, at + 150, strand, 1, -1)]
    pieces.sort(key=lambda piece: piece[1])
    scores, table = rng.normal(size=len(pieces)), rng.normal(size=(3, DEEPEST + REACH))
    multiples = rng.integers(-2, 4, len(pieces))
    scores += step * multiples if step >= 0 else np.where(multiples < 0, step, 0)
    rows = []
    for choice in itertools.product([0, 1], repeat=len(pieces)):
        row = list(itertools.compress(pieces, choice))
        links = [-1, *(link for piece in row for link in piece[3:]), -1]
        if links[::2] != links[1::2] or any(
            a[0] >= b[0] or a[1] >= b[1] for a, b in itertools.pairwise(row)
        ):
            continue
        seen = np.zeros(table.shape)
        for a, b in itertools.pairwise(row):
            if a[4] < 0 and b[0] - a[1] < REACH:
                turn = {(0, 1): CONVERGENT, (1, 0): DIVERGENT}.get((a[2], b[2]), TANDEM)
                seen[turn, max(b[0] - a[1] + DEEPEST, 0)] += 1
        rows.append((scores[np.flatnonzero(choice)].sum() + (seen * table).sum(), choice, seen))
    log_weights, choices, pairs = map(np.array, zip(*rows, strict=True))
    shares = np.exp(log_weights - np.logaddexp.reduce(log_weights))
    found = Lattice(*np.array(pieces).T).sum(scores, Neighbours(table, DEEPEST))
    assert found.log_weight == pytest.approx(np.logaddexp.reduce(log_weights))
    assert found.posterior == pytest.approx(shares @ choices, abs=1e-9)
    assert np.allclose(found.neighbour_counts, np.tensordot(shares, pairs, 1), atol=1e-9)
