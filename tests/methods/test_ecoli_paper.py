from dataclasses import replace

import numpy as np
import pytest

from genesuite import hmm
from genesuite.errors import InputError
from genesuite.finder.assembly import CODONS
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.sequence import Sequence, encode, word_codes
from genesuite.methods import ecoli
from genesuite.methods.ecoli import paper, spacers
from tests.helpers import COLI, STANDARD, random_sequence, recoded

SIMPLE, COMPLEX = map(ecoli.shipped_paper_model, ("simple", "complex"))


def genes_of(letters, model=COMPLEX):
    return ecoli.annotate_paper([Sequence("s", letters)], model).annotations[0].genes


def best_by_rings(letters, model):
    """The best score of a row of codons, trying each of the 61 rings with each indel."""
    best = [0.0] + [-np.inf] * len(letters)
    for end in range(1, len(letters) + 1):
        for codon, p in zip(CODONS, model.codons, strict=True):
            emitted = [(codon, p)] + [
                (codon[:k] + codon[k + 1 :], p * paper.INDEL) for k in range(3)
            ]
            emitted += [
                (codon[:k] + b + codon[k:], p * paper.INDEL / 4) for k in range(4) for b in "ACGT"
            ]
            for word, weight in emitted * (STANDARD.translate(codon) != "*"):
                if letters[:end].endswith(word):
                    best[end] = max(best[end], best[end - len(word)] + np.log(weight))
    return best[-1]


@pytest.mark.parametrize("seed", range(12))
def test_four_states_score_like_61_rings(seed):
    letters = random_sequence(seed, 20 + seed).letters
    graph, weights = paper.build(SIMPLE)
    weights[:, graph.chained :][:, [paper.STOP, paper.STOP_SHARING_1, paper.STOP_SHARING_4]] = 0
    centre = (np.arange(graph.n_states) == paper.CENTRE).astype(float)
    graph = replace(graph, initial=centre, final=centre)
    found = hmm.viterbi(graph, hmm.log(weights), word_codes(encode(letters), 4, first=-3))
    assert found.log_score == pytest.approx(best_by_rings(letters, SIMPLE))


def test_genes_on_both_strands_with_their_gene_index():
    genes = genes_of(COLI.letters[:10_000])
    assert {((336, 2799),), ((2800, 3733),)} <= {gene.parts for gene in genes}
    assert (-1, 5682) in {(gene.strand, gene.left) for gene in genes}
    thr_a = next(gene for gene in genes if gene.right == 2799)
    usage = dict(zip(CODONS, COMPLEX.codons, strict=True))
    sense = 1 - usage["TAA"] - usage["TAG"] - usage["TGA"]
    logs = [np.log(usage[COLI.letters[i : i + 3]] / sense) for i in range(339, 2796, 3)]
    assert float(thr_a.attributes["gene_index"]) == pytest.approx(
        -np.mean(logs) / np.log(64), abs=1e-3
    )


@pytest.mark.parametrize(("junction", "shared"), [("GCATGA", 4), ("GCATAATGA", 1)])
def test_only_the_complex_model_has_overlapping_genes(junction, shared):
    letters = COLI.letters[250:2793] + junction + "AA" + COLI.letters[12165:14100]
    first, second = (g for g in genes_of(letters) if g.length > 1000)
    assert first.right - second.left == shared
    assert all(
        a.right <= b.left
        for a in genes_of(letters, SIMPLE)
        for b in genes_of(letters, SIMPLE)
        if a.left < b.left
    )


@pytest.mark.parametrize(("change", "kind"), [("", "deletion"), ("CC", "insertion")])
def test_an_indel_in_a_long_gene_is_read_through(change, kind):
    letters = COLI.letters[30700:32400] + change + COLI.letters[32401:34100]
    [gene] = [gene for gene in genes_of(letters) if gene.frameshift]
    assert (gene.length, gene.attributes["frameshift_kind"]) == (3222, kind)
    assert int(gene.attributes["frameshift_position"]) == pytest.approx(1700, abs=40)


def test_a_short_contig_that_ends_just_after_a_start_codon():
    assert genes_of("GCGCATAAAATATCCTTATAATTAACAAGAAAGAAAAGGCATATTCTCTG") == ()


def test_training_refuses_genes_of_another_code():
    [found] = ecoli.annotate([COLI]).annotations
    with pytest.raises(InputError, match="set --genetic-code"):
        ecoli.train_paper([replace(found, sequence=recoded(found))])


def test_spacer_training_finds_a_planted_motif_and_repeat():
    repeat = random_sequence(1000, 36).letters
    texts = [random_sequence(seed, 90).letters for seed in range(150)]
    texts = [
        x[:40] + repeat * (n % 5 == 0) + x[40:77] + "AGGAGG" + x[83:] for n, x in enumerate(texts)
    ]
    model = spacers.train_spacers(spacers.complex_seed(texts), texts)
    assert "GGAG" in model.consensus(spacers.CHAINS["sd"])
    assert repeat[11:25] in model.consensus(spacers.CHAINS["rep"])


def test_the_shipped_model_has_learned_shine_dalgarno_and_rep():
    assert "AGGA" in COMPLEX.spacers.consensus(spacers.CHAINS["sd"])
    assert "GCCTTATCCGGCCTAC" in COMPLEX.spacers.consensus(spacers.CHAINS["rep"])


def test_training_counts_codons_starts_and_overlaps():
    unit = "CCCCC" + "GTG" + "GCT" * 30 + "GCATGA" + "AA" + "GCT" * 30 + "TAA"
    genes = [
        Gene(1, ((a + n * len(unit), b + n * len(unit)),))
        for n in range(50)
        for a, b in ((5, 104), (100, 199))
    ]
    annotation = Annotation(Sequence("s", unit * 50), STANDARD, tuple(genes))
    model = ecoli.train_paper([annotation])
    assert model.codons[CODONS.index("GCT")] == pytest.approx(3001 / (3200 + 64))
    assert model.starts[CODONS.index("GTG")] == pytest.approx(51 / 103)
    assert model.overlaps == pytest.approx([0, 50 / 51])
