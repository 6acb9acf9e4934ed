import numpy as np
import pytest

from genesuite.genes.gene import Gene
from genesuite.genes.sequence import Sequence, word_code
from genesuite.methods import ssa
from genesuite.methods.ssa import paper
from genesuite.methods.ssa.paper import D12, D23, D31, NC, S1, S2, S3, T123
from tests.helpers import HIV, STANDARD


def random_parameters(seed=0, tau=0.2):
    rng = np.random.default_rng(seed)
    tables = [rng.dirichlet([4] * 4, size=shape) for shape in ((), (), (4,), (4, 4))]
    return paper.Parameters(*tables, tau)


def ways_out(state, before):
    weights = paper.weights_of(random_parameters(), STANDARD)
    summed = sum(weights[word_code(before + base)] for base in "ACGT")
    return {b: summed[e] for e, (a, b) in enumerate(paper.TRANSITIONS) if a == state and summed[e]}


@pytest.mark.parametrize(
    ("state", "usual", "after_aug", "after_stop"),
    [
        (NC, NC, S1, None),
        (S1, S2, D12, None),
        (S2, S3, D31, None),
        (S3, S1, None, NC),
        (D12, D23, T123, None),
        (D23, D31, None, S3),
        (D31, D12, None, S2),
        (T123, T123, None, D23),
    ],
)
def test_the_sixteen_transitions_of_section_2_1_2(state, usual, after_aug, after_stop):
    assert ways_out(state, "CCA") == pytest.approx({usual: 1})
    started = {usual: 1} if after_aug is None else {usual: 0.8, after_aug: 0.2}
    assert ways_out(state, "ATG") == pytest.approx(started)
    for stop in "TAA", "TAG", "TGA":
        assert ways_out(state, stop) == pytest.approx(
            {usual if after_stop is None else after_stop: 1}
        )


def test_overlaps_emit_by_the_average_of_their_codon_positions():
    p = random_parameters()
    row = paper.weights_of(p, STANDARD)[word_code("ACGT")]
    weight = dict(zip(paper.TRANSITIONS, row, strict=True))
    first, second, third = p.first[3], p.second[2, 3], p.third[1, 2, 3]
    assert weight[S2, S3] == pytest.approx(third)
    assert weight[D31, D12] == pytest.approx((first + second) / 2)
    assert weight[D12, D23] == pytest.approx((second + third) / 2)
    assert weight[D23, D31] == pytest.approx((third + first) / 2)
    assert weight[T123, T123] == pytest.approx((first + second + third) / 3)


def test_tau_is_recovered_from_a_simulated_genome():
    true = random_parameters(tau=0.15)
    true.third[3, 0] = true.third[3, 2] = [0.02, 0.48, 0.02, 0.48]  # few stops: long genes
    weights, rng = paper.weights_of(true, STANDARD), np.random.default_rng(1)
    state, letters = NC, "NNN"
    for draw in rng.random(40_000):
        first = word_code(letters[-3:] + "A")
        choices = weights[first : first + 4] * (paper.GRAPH.source == state)
        base, edge = divmod(choices.ravel().cumsum().searchsorted(draw), 16)
        state, letters = paper.GRAPH.target[edge], letters + "ACGT"[base]
    found = ssa.annotate(Sequence("simulated", letters[3:]), method="paper")
    assert found.details["converged"]
    assert found.details["tau"] == pytest.approx(0.15, abs=0.04)


def test_hiv_genes_are_found_with_their_overlaps():
    found = ssa.annotate(HIV, method="paper")
    assert {2303, 5107, 5630, 8806, 9428} <= {gene.right for gene in found.genes}
    for gene in found.genes:
        assert gene.nucleotides(HIV).startswith("ATG")
        assert "*" not in gene.protein(HIV, STANDARD)
    assert [r.start for r in found.regions[1:]] == [r.end for r in found.regions[:-1]]
    env = next(r for r in found.regions if r.start < 8700 < r.end)
    assert env.frames == (2,)
    assert 0.8 < env.mean_posterior <= 1
    assert any(len(region.frames) == 2 for region in found.regions)


def test_the_path_is_forced_through_a_known_gene():
    late = Gene(1, ((HIV.letters.index("ATG", 4580), 4691),))  # a short ORF inside pol
    free, forced = (ssa.annotate(HIV, method="paper", known=known) for known in ([], [late]))
    inside = np.array([4650])
    frame = late.left % 3 + 1
    assert free.frames[frame].at(inside) < 0.9
    assert forced.frames[frame].at(inside) == pytest.approx(1)
    assert [g.parts for g in forced.genes if g.right == 4691] == [late.parts]


def test_a_known_gene_that_cannot_be_forced_is_not_called_again():
    pol = Gene(1, ((806, 2102), (2101, 5107)))
    genes = ssa.annotate(HIV, method="paper", known=[pol]).genes
    assert [gene.parts for gene in genes if gene.right in (2303, 5107)] == [pol.parts]


def test_an_ambiguous_stop_still_ends_a_gene():
    assert HIV.letters[2300:2303] == "TAA"
    blurred = Sequence("s", HIV.letters[:2302] + "R" + HIV.letters[2303:])
    assert 2303 in {gene.right for gene in ssa.annotate(blurred, method="paper").genes}
