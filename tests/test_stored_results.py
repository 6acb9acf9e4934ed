"""Every method still gives its stored output on real sequences, and would not if it were broken."""

import pytest

from genesuite.finder import features as finder_features
from genesuite.methods.evigan import element_features as evigan_features
from genesuite.methods.markov import default as markov_default
from genesuite.methods.ssa.features import surroundings as ssa_surroundings
from genesuite.methods.ssa.phylo import evidence as phylo_evidence
from genesuite.methods.te import composition as te_composition
from tests.stored import EXPECTED, RUNS, differences, produce


def changed_lines(name, folder):
    return [
        pair
        for path in produce(RUNS[name], folder / name)
        for pair in differences(
            path.read_text(), (EXPECTED / path.name).read_text(), bed=path.suffix == ".bed"
        )
    ]


@pytest.mark.parametrize("name", RUNS)
def test_output_is_as_stored(name, tmp_path):
    assert changed_lines(name, tmp_path) == []


def zeroed(score):
    return lambda *args: {name: 0 * values for name, values in score(*args).items()}


@pytest.mark.parametrize(
    ("name", "module", "attribute", "spoil"),
    [
        ("ecoli", finder_features, "score_starts", zeroed),
        ("ecoli", finder_features, "score_stops", zeroed),
        ("markov", markov_default, "viral_features", zeroed),
        ("ssa", ssa_surroundings, "TYPICAL_GENOME", lambda bases: 2 * bases),
        ("phylo", phylo_evidence, "TELLING", lambda changes: 2 * changes),
        ("te_copies", te_composition, "DECAY", lambda share: 2 * share),
        ("evigan", evigan_features, "LEADER", lambda bases: 0),
    ],
)
def test_a_spoilt_method_is_noticed(name, module, attribute, spoil, monkeypatch, tmp_path):
    monkeypatch.setattr(module, attribute, spoil(getattr(module, attribute)))
    assert changed_lines(name, tmp_path)


def test_only_rounding_is_forgiven():
    assert not differences("g1\t10\t0.503\n", "g1\t10\t0.501\n")
    assert differences("g1\t10\t0.504\n", "g1\t10\t0.501\n")
    assert differences("g1\t11\t0.501\n", "g1\t10\t0.501\n")
    assert differences("g1\t10\t0.501\ng2\n", "g1\t10\t0.501\n")
    assert not differences("c\t1\t9\tg\t502\t+", "c\t1\t9\tg\t500\t+", bed=True)
    assert differences("c\t1\t9\tg\t503\t+", "c\t1\t9\tg\t500\t+", bed=True)
