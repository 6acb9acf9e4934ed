"""The phylo-HMM as published."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy.linalg import expm

from genesuite.genes.alignment import Alignment
from genesuite.genes.sequence import word_code
from genesuite.genes.tree import Tree
from genesuite.methods import ssa
from genesuite.methods.ssa import phylo
from genesuite.methods.ssa.paper import D12, D31, NC, S1, S2, S3, T123
from genesuite.methods.ssa.phylo import paper
from tests.evolving import TRANSITION, family, random_gene
from tests.helpers import HIV, STANDARD

TREE = Tree.of(
    6,
    [
        (6, 0, 0.1),
        (6, 1, 0.2),
        (7, 2, 0.1),
        (7, 3, 0.15),
        (8, 4, 0.2),
        (8, 5, 0.1),
        (9, 6, 0.1),
        (9, 7, 0.1),
        (9, 8, 0.05),
    ],
)


@pytest.mark.parametrize(
    ("word", "state", "transition", "transversions"),
    [
        ("GCTAA", NC, [0, 0], [0, 0]),
        ("GCTAA", S3, [0, 0], [0, 0]),  # GCN is alanine
        ("AAACC", S3, [0, 0], [1, 0]),  # AAR is lysine
        ("AACTG", S1, [0, 0], [1, 0]),  # YTG is leucine
        ("GCTAA", S2, [1, 0], [1, 0]),
        ("GCTAA", D12, [2, 1], [2, 1]),
        ("GCTAA", D31, [1, 1], [1, 1]),
        ("TAACC", S3, [0, 0], [1, 1]),  # TAR is a stop
        ("TGGGG", T123, [2, 0], [2, 0]),
        ("GNTAA", S3, [0, 0], [0, 0]),
    ],
)
def test_sites_are_classed_by_what_a_change_does_in_each_frame(
    word, state, transition, transversions
):
    kind = paper.kinds_of(STANDARD)[word_code(word), state]
    assert paper.KINDS[kind].tolist() == [transition, transversions]


def factor(letters, at, places, choices, true):
    """The selection on changing one base to any of these, worked out by translating."""
    hit = []
    for place in places:
        codon = letters[at - place : at - place + 3]
        changed = {STANDARD.translate(codon[:place] + b + codon[place + 1 :]) for b in choices}
        hit += [STANDARD.translate(codon)] * (changed != {STANDARD.translate(codon)})
    return [1, true.one_frame, true.more_frames][min(len(hit), 2)] * true.stop ** ("*" in hit)


def simulated(letters, states, true, rng):
    cells = np.tile(["ACGT".index(letter) for letter in letters], (len(TREE), 1))
    rates = np.zeros((len(letters), 2))
    for at in range(2, len(letters) - 2):
        places, near = [k for k in range(3) if states[at] >> k & 1], TRANSITION[letters[at]]
        far = set("ACGT") - {letters[at], near}
        rates[at] = [factor(letters, at, places, bases, true) for bases in (near, far)]
    kinds, kind = np.unique(rates * astuple(true)[:2], axis=0, return_inverse=True)
    within, across = np.roll(np.eye(4), 2, 1), np.roll(np.eye(4), 1, 1) + np.roll(np.eye(4), 3, 1)
    generators = [a * within + b / 2 * across - (a + b) * np.eye(4) for a, b in kinds]
    for above, node, time in TREE.branches():
        steps = np.array([expm(time * rate) for rate in generators]).cumsum(axis=2)
        cells[node] = (rng.random(len(letters))[:, None] > steps[kind.ravel(), cells[above]]).sum(
            axis=1
        )
    return Alignment.of({f"r{n}": "".join(np.array(list("ACGT"))[cells[n]]) for n in range(6)})


def test_all_parameters_are_recovered_from_simulated_evolution():
    rng, true = np.random.default_rng(0), paper.Evolution(2.0, 0.8, 0.35, 0.12, 0.06)
    letters = "".join(rng.choice(["TAA", "TGA", *"AACCGGTT"], 22_000))
    states = rng.integers(8, size=len(letters))
    sites = paper.Sites.of(simulated(letters, states, true, rng), TREE, 0, STANDARD)
    pairs = sites.pair[np.arange(len(letters)), states][2:-2]
    found = paper.most_likely(sites, np.bincount(pairs, minlength=len(sites.kind)) * 1.0)
    assert astuple(found)[:4] == pytest.approx(astuple(true)[:4], rel=0.08)
    assert found.stop == pytest.approx(true.stop, rel=0.35)


def test_rates_and_selection_are_recovered_without_knowing_the_genes():
    rng, true = np.random.default_rng(1), paper.Evolution(1.5, 0.6, 0.2, 0.1, 0.05)
    letters, states = "", []
    for _ in range(8):
        letters += "".join(rng.choice(list("ACT"), 200)) + "TAA" + random_gene(rng, 400)
        states += [NC] * 206 + [S1, S2, S3] * 399
    found = paper.fit(simulated(letters, states, true, rng), TREE, 0, STANDARD)
    assert astuple(found)[:3] == pytest.approx(astuple(true)[:3], rel=0.2)


def test_with_one_row_it_is_the_single_sequence_method():
    [row] = phylo.annotate(Alignment.of({"one": HIV.letters}), method="paper").rows
    alone = ssa.annotate(HIV, method="paper")
    assert [g.parts for g in row.annotation.genes] == [g.parts for g in alone.genes]
    assert row.annotation.details == alone.details


def test_evolution_tells_real_genes_from_chance_orfs():
    rng = np.random.default_rng(2)
    letters = "".join("CC" * n + "TAACTAACTAAC" + random_gene(rng, 300) for n in range(6))
    starts = [at + 12 for at in range(len(letters)) if letters.startswith("TAACTAACTAACATG", at)]
    real = [(start, start + 900) for start in starts[::2] + starts[1:2]]
    alignment = Alignment.of(family(letters, real, 0.12, 0))
    [row] = phylo.annotate(alignment, targets=["root"], method="paper").rows

    def long(annotation):
        return {gene.right for gene in annotation.genes if gene.length > 600}

    assert len(long(ssa.annotate(alignment.sequences[0], method="paper"))) == 6
    assert long(row.annotation) == {end for _, end in real}
