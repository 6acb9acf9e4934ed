"""The network and the kernels against enumeration."""

import itertools
import random

import numpy as np
import pytest

from genesuite import hmm
from genesuite.genes.genetic_code import genetic_code
from genesuite.intervals import Cover
from genesuite.methods.evigan import mixing
from genesuite.methods.evigan import network as nw
from genesuite.methods.evigan.pool import greatest_overlapping
from tests import eukaryote as sim


@pytest.mark.parametrize("table", [1, 4, 6])
@pytest.mark.parametrize("seed", range(25))
def test_paths_are_exactly_the_genes_that_translate(seed, table):
    rng, code = random.Random(seed), genetic_code(table)
    words = "ATG", "GT", "AG", "TAA", "TGA", "T", "TA", "A", "GA", "CC", "CCC"
    letters = "CCATG" + "".join(rng.choices(words, k=26)) + "TAACC"
    strand, starts = sim.strand_of(letters, code=code), [2]
    stops = [p for p in range(3, len(letters) + 1) if code.translate(letters[p - 3 : p]) == "*"]
    donors = [p for p in range(5, len(letters)) if letters.startswith("GT", p)]
    acceptors = [p + 2 for p in range(len(letters) - 2) if letters.startswith("AG", p)]
    positions = {nw.BEGIN: starts, nw.END: stops, nw.DONOR: donors, nw.ACCEPTOR: acceptors}
    proposed = {
        move: nw.Proposals.at(np.array(own, dtype=int), np.array(own, dtype=int) % 3)
        for move, own in positions.items()
    }
    boundaries, graph = nw.boundaries_of(proposed), nw.network(code).graph
    scores = nw.move_scores(strand, proposed, boundaries)
    scores[~nw.open_states(strand, boundaries)[1:, graph.target]] = -np.inf
    paths = hmm.n_best(graph, scores, np.arange(len(boundaries)), 5000)
    edges = np.concatenate([path.edges for path in paths])
    found = nw.genes_of(strand, np.tile(boundaries, len(paths)), edges).exons.cuts()
    assert len(found) == len(paths) - 1  # one path a gene, and the empty one

    def ordinary(cuts):
        return len(cuts) <= 6 and all(b - a >= 3 for a, b in itertools.pairwise(cuts))

    expected = set()
    for introns in range(3):
        for cuts in itertools.product(starts, *[donors, acceptors] * introns, stops):
            cds = "".join(letters[a:b] for a, b in zip(cuts[::2], cuts[1::2], strict=True))
            if ordinary(cuts) and code.translate(cds).find("*") * 3 + 3 == len(cds):
                expected.add(cuts)
    assert set(filter(ordinary, found)) == expected


@pytest.mark.parametrize("seed", range(10))
def test_overlaps_agree_with_sets_of_bases(seed):
    rng = np.random.default_rng(seed)
    left = np.sort(rng.integers(40, size=12))
    right, depth = left + rng.integers(1, 9, size=12), rng.random((2, 12))
    bases = [set(range(a, b)) for a, b in zip(left, right, strict=True)]
    rival = depth.copy()
    greatest_overlapping(left, right, depth, rival)
    for i, own in enumerate(bases):
        assert list(rival[:, i]) == list(depth[:, [bool(own & b) for b in bases]].max(axis=1))
    cover = Cover(left[::-2], right[::-2])
    assert list(cover(left, right)) == [len(own & set().union(*bases[::-2])) for own in bases]
    covered = {at for a, b in zip(*cover.parts(), strict=True) for at in range(a, b)}
    assert covered == set().union(*bases[::-2])
    assert covered.isdisjoint(cover.parts()[1])


@pytest.mark.parametrize("seed", range(5))
def test_the_loci_are_traced_as_by_n_best(seed):
    rng, graph = np.random.default_rng(seed), nw.network(genetic_code(1)).graph
    scores, cuts = rng.normal(size=(12, graph.n_edges)), [0, 1, 3, 8, 12]
    paths = mixing.best_paths(graph, scores, np.array(cuts))
    for first, after in itertools.pairwise(cuts):
        best = hmm.n_best(graph, scores[first:after], np.arange(after - first), mixing.PATHS)
        assert paths[: len(best), first:after].tolist() == [own.edges.tolist() for own in best]
        assert not paths[len(best) :, first:after].any()
