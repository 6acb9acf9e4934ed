"""The script that makes the shipped parameters."""

import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.datasets.rna_viruses import Genome, fragment
from genesuite.genes.sequence import Sequence
from genesuite.io.annotations import read_annotations
from genesuite.methods import ssa
from genesuite.methods.ssa.model import shipped_model
from tests.helpers import DATA, HIV, STANDARD, rotated
from training import ssa as fit_ssa
from training import ssa_chain
from training.ssa_calibration import Start, fit_other_starts
from training.ssa_chain import joined

[REFERENCE] = read_annotations(str(DATA / "hiv1.gff3"), STANDARD, [HIV])


def assert_gradient(strands, named):
    names = [*strands.entry_features, *strands.state_features]
    places, weights = (
        {n: i for i, n in enumerate(names)},
        np.array([named.get(n, 0) for n in names]),
    )
    loss = strands.example().loss
    slopes = [
        (loss(weights + step, places)[0] - loss(weights - step, places)[0]) / 2e-6
        for step in 1e-6 * np.eye(len(names))
    ]
    assert np.abs(slopes).max() > 0.01
    assert loss(weights, places)[1] == pytest.approx(slopes, abs=1e-4)


def test_the_gradient_agrees_with_finite_differences():
    model = shipped_model()
    [strands] = joined(fit_ssa.strands_of(REFERENCE, model.codons, 1.0))
    assert_gradient(strands, model.weights)


@pytest.mark.parametrize("extra", ["", "C", "CC"])
def test_cutting_a_circle_open_keeps_its_loss(extra, monkeypatch):
    ring = rotated(Sequence("ring", HIV.letters[600:9500] + extra), 3000)
    reference, model = ssa.annotate(ring), shipped_model()

    def passes_and_loss():
        strand = fit_ssa.strands_of(reference, model.codons, 1.0)[0]
        names = [*strand.entry_features, *strand.state_features]
        places = {name: place for place, name in enumerate(names)}
        weights = np.array([model.weights.get(name, 0.0) for name in names])
        return len(strand.free.ends), strand.example().loss(weights, places)[0]

    passes, loss = passes_and_loss()
    monkeypatch.setattr(ssa_chain, "cut_open", lambda ring, lattice: ring)
    assert passes == 1 < passes_and_loss()[0]
    assert loss == pytest.approx(passes_and_loss()[1])


def test_a_model_fitted_to_one_genome_and_saved_finds_its_genes():
    saved = json.loads(fit_ssa.to_file(fit_ssa.fit([Genome(REFERENCE, "Retroviridae", {})])))
    found = ssa.annotate(HIV, model=ssa.Model.from_json(saved["parameters"]))
    assert {gene.right for gene in found.genes} == {gene.right for gene in REFERENCE.genes}


@pytest.mark.parametrize("seed", range(5))
def test_genes_of_a_fragment_keep_their_frame(seed):
    piece = fragment(REFERENCE, np.random.default_rng(seed))
    whole = " ".join(STANDARD.translate(gene.nucleotides(HIV)) for gene in REFERENCE.genes)
    assert piece.genes
    assert all(STANDARD.translate(g.nucleotides(piece.sequence)) in whole for g in piece.genes)


def test_the_share_of_other_starts_is_recovered_and_lowers_every_start():
    rng = np.random.default_rng(0)
    starts = [Start(1.0, p, rng.random() < 0.9 * p) for p in rng.uniform(0.5, 1, 5000)]
    assert fit_other_starts(starts, otherwise=0.5) == pytest.approx(0.1, abs=0.02)
    assert fit_other_starts(starts[:10], otherwise=0.5) == 0.5
    plain, lowered = (
        [
            g.start_probability
            for g in ssa.annotate(HIV, model=replace(shipped_model(), other_starts=share)).genes
        ]
        for share in (0.0, 0.1)
    )
    assert lowered == pytest.approx(0.9 * np.array(plain))
