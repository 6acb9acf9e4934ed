"""The kernels that trace an alignment's history, against plain loops."""

from collections import Counter

import numpy as np
import pytest

from genesuite.genes.alignment import GAP, Alignment
from genesuite.genes.sequence import N, reverse_complement
from genesuite.genes.tree import Tree
from genesuite.methods.ssa.phylo import history, phylogeny, pruning, relatives
from genesuite.methods.ssa.phylo.comparison import compare
from tests.evolving import descendant
from tests.helpers import STANDARD, random_sequence


def gapped_rows(seed, count, size=150):
    rng, letters = np.random.default_rng(seed), random_sequence(seed, size).letters
    rows = np.array([list(descendant(letters, [], 0.05, rng)) for _ in range(count)])
    rows[rng.random(rows.shape) < 0.01] = "N"
    rows[1:][rng.random((count - 1, size)) < 0.04] = "-"
    return {f"r{number}": "".join(row) for number, row in enumerate(rows)}


@pytest.mark.parametrize("seed", range(5))
def test_columns_are_reconstructed_together_as_they_are_alone(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice(GAP + 1, size=(7, 75), p=[0.1] * 4 + [0.3] * 2).astype(np.uint8)
    distance = rng.random((7, 7))
    tree = phylogeny.neighbour_joining((distance + distance.T) * (1 - np.eye(7)))
    branches, repeats = pruning.kimura(tree.length, tree.length / 2), rng.random(75)
    inner, counts = pruning.reconstruct(tree, cells, repeats, branches)
    alone = [pruning.reconstruct(tree, cells[:, [n]], repeats[[n]], branches) for n in range(75)]
    assert inner.tolist() == np.hstack([bases for bases, _ in alone]).tolist()
    assert counts == pytest.approx(sum(own for _, own in alone))

    def path(row):
        return {row} | (path(tree.parent[row]) if row != tree.root else set())

    for column, bases in zip(cells.T, inner.T, strict=True):
        paths = [path(row) for row in np.flatnonzero(column < N)]
        between = {node for a in paths for b in paths for node in a ^ b}
        between |= {tree.parent[node] for node in between}
        assert (bases < N).tolist() == [node in between for node in range(7, len(tree))]


@pytest.mark.parametrize("seed", range(5))
def test_the_changes_and_chances_of_two_rows_are_those_of_their_words(seed):
    rows = gapped_rows(seed, 2)
    past = compare(Alignment.of(rows), None, STANDARD).history
    words, digits = {}, str.maketrans("ACGT", "0123")
    for at in range(2, 148):
        pair = [text[at - 2 : at + 3].translate(digits) for text in rows.values()]
        if "".join(pair).isdigit():
            words[at] = int(pair[0], 4), int(pair[1], 4)
    changed = {at: pair for at, pair in words.items() if rows["r0"][at] != rows["r1"][at]}
    changes, times = past.changes, Counter()
    assert (
        dict(zip(changes.at, zip(changes.before, changes.after, strict=True), strict=True))
        == changed
    )
    for at, pair in words.items():
        for word in pair:
            times[at * history.N_WORDS + word] += len(changed) / len(words) / 2
    assert dict(zip(past.chances.key, past.chances.time, strict=True)) == pytest.approx(times)


@pytest.mark.parametrize("circular", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
def test_each_row_s_signals_are_those_of_its_own_codons(sign, circular):
    rows = gapped_rows(0, 4)
    found = compare(Alignment.of(rows, circular), None, STANDARD).signals[sign].found
    for row, text in enumerate(rows.values()):
        text = text if sign > 0 else reverse_complement(text)
        own = text.replace("-", "")
        around = own * 3 if circular else "N" * len(own) + own + "N" * len(own)
        for column in (column for column, letter in enumerate(text) if letter != "-"):
            read = len(text[:column].replace("-", ""))
            codons = [around[len(own) + read + 3 * n :][:3] for n in range(-8, 9)]
            stops = [codon in ("TAA", "TAG", "TGA") for codon in codons]
            expected = relatives.START * (codons[8] == "ATG") + relatives.STOP * stops[8]
            expected += relatives.NEAR_STOP * any(stops) + (read % 3 << relatives.FRAME)
            assert found[column, row] == expected


def test_the_distances_from_a_row_follow_the_branches():
    tree = Tree.of(4, [(4, 0, 0.1), (4, 1, 0.2), (4, 5, 0.4), (5, 2, 0.8), (5, 3, 1.6)])
    assert tree.distances_from(2) == pytest.approx([1.3, 1.4, 0, 2.4])
    assert tree.distances_from(0) == pytest.approx([0, 0.3, 1.3, 2.1])
