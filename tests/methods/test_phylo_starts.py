"""What relatives add beyond their codons: their own calls, and the starts that they keep."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from genesuite.genes.alignment import Alignment
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import reverse_complement
from genesuite.methods.ssa import phylo
from genesuite.methods.ssa.phylo import agreement, default, overlaps, products
from genesuite.methods.ssa.phylo.comparison import compare
from tests.evolving import HIV_ROWS, family, random_gene
from tests.helpers import HIV, STANDARD

MODEL = phylo.shipped_model()
GAG, SMALL = (106, 1603), (1650, 1830)


@cache
def with_small_gene(is_real=True, keeps_start=True):
    """Gag, and after it 60 codons without an AUG that begin at ACG in a strong context."""
    rng = np.random.default_rng(0)
    body = random_gene(rng, 59)[3:].replace("ATG", "CTC")
    letters = HIV.letters[700:2303] + "TAAC" * 11 + "ACCACGGAT" + body + "TAAC" * 20
    rows = family(letters, [GAG, SMALL][: 1 + is_real], 0.2, 0, generations=4)
    start = "ACCACGG" if keeps_start else "TCCCCGT"
    return {n: t if n == "root" else t[:1647] + start + t[1654:] for n, t in rows.items()}


def root_of(rows):
    return phylo.annotate(Alignment.of(rows), targets=["root"]).rows[0].annotation


@pytest.mark.parametrize("sign", [1, -1])
def test_a_kept_near_cognate_codon_starts_a_whole_flagged_gene(sign):
    rows = with_small_gene()
    found = root_of({n: t if sign > 0 else reverse_complement(t) for n, t in rows.items()})
    [gene] = (gene for gene in found.genes if gene.length < 300)
    assert (gene if sign > 0 else gene.mirrored(len(found.sequence))).parts == (SMALL,)
    assert (gene.flags, gene.partial) == (("non_aug_start",), "")
    assert gene.start_probability > 0.5
    assert gene.protein(found.sequence, STANDARD).startswith("MD")


@pytest.mark.parametrize("lacks", [{"is_real": False}, {"keeps_start": False}])
def test_such_a_start_needs_both_a_kept_codon_and_a_kept_protein(lacks):
    assert not any("non_aug_start" in g.flags for g in root_of(with_small_gene(**lacks)).genes)


def gag_from_acg():
    """Gag has no AUG, but begins at ACG in a strong context. Pol follows by its frameshift."""
    gag = HIV.letters[809:2303]
    codons = (gag[at : at + 3] for at in range(3, len(gag), 3))
    body = "".join("CTC" if codon == "ATG" else codon for codon in codons)
    letters = "TAAC" * 10 + "ACCACGGAT" + body + HIV.letters[2303:5200]
    rows = family(letters, [(43, 1540), (1332, 4344)], 0.1, 0, generations=4)
    return {name: text[:40] + "ACCACGG" + text[47:] for name, text in rows.items()}


def test_the_longer_protein_of_a_frameshift_shares_such_a_start():
    gag, gag_pol = root_of(gag_from_acg()).genes
    assert gag_pol.frameshift
    for gene in gag, gag_pol:
        assert (gene.left, gene.partial, "non_aug_start" in gene.flags) == (43, "", True)


def test_relatives_with_an_aug_are_not_counted_for_such_a_start():
    rows = with_small_gene()
    kin = compare(Alignment.of(rows), None, STANDARD).relatives(0, 1, np.ones(len(rows)))
    gene = Gene(1, (SMALL,), flags=("non_aug_start",))
    assert overlaps._rows_with(gene, np.arange(*SMALL), kin)[2] is None


def features_of(rows, row=0):
    comparison = compare(Alignment.of(rows), None, STANDARD)
    panel = agreement.Panel.of(comparison, MODEL.single)
    return default.Row.of(comparison, panel, row, (), MODEL.single).gather((), MODEL)[0]


def test_a_gene_gains_from_relatives_that_call_it_and_loses_if_they_do_not():
    columns, (start, end) = Alignment.of(HIV_ROWS).columns(0), (5569, 5860)  # vpr

    def gain(spoilt):
        def without_augs(text):
            inner = text[columns[start] : columns[end - 100]].replace("ATG", "ACG")
            return text[: columns[start]] + inner + text[columns[end - 100] :]

        rows = {n: without_augs(t) if spoilt(n) else t for n, t in HIV_ROWS.items()}
        rows[HIV.name] = (
            rows[HIV.name][: columns[end - 96]] + "ATG" + rows[HIV.name][columns[end - 93] :]
        )
        weighed = features_of(rows)
        lattice = weighed.described.lattice
        return weighed.features["gene_in_relatives"][lattice.orfs.end[lattice.entries.orf] == end][
            0
        ]

    assert gain(lambda name: name == HIV.name) > 1 > -1 > gain(lambda name: name != HIV.name)


def test_identical_rows_add_nothing_to_any_entry():
    weighed = features_of({"a": HIV.letters, "b": HIV.letters})
    assert not weighed.near_cognate.any()
    assert not any(values.any() for values in weighed.features.values())


def test_the_panel_is_spread_over_the_tree(monkeypatch):
    monkeypatch.setattr(agreement, "PANEL_ROWS", 4)
    distinct = dict(list(HIV_ROWS.items())[:4])
    rows = {f"{name}_{copy}": text for copy in range(5) for name, text in distinct.items()}
    history = compare(Alignment.of(rows), None, STANDARD).history
    assert sorted(row % 4 for row in agreement.diverse_rows(history)) == [0, 1, 2, 3]


def test_a_last_exon_that_codes_without_an_aug_is_joined_and_not_called_alone():
    eager = replace(MODEL, weights={**MODEL.weights, "unknown_start": 12.0})
    [row] = phylo.annotate(Alignment.of(HIV_ROWS), targets=[HIV.name], model=eager).rows
    [rev] = (gene for gene in row.annotation.genes if gene.right == 8664)
    assert rev.parts == ((5979, 6055), (8368, 8664))


def test_rival_acceptors_agree_with_a_plain_count():
    rng = np.random.default_rng(0)
    acceptors, strength = np.sort(rng.choice(2000, 60, replace=False)), rng.normal(0.7, 1, 60)
    chosen = rng.integers(60, size=200)
    donors = acceptors[chosen] - rng.integers(65, 900, size=200)
    expected = [
        sum(
            donor + 30 < at < acceptors[own] - 30 and bits > max(0.7, strength[own] - 0.5)
            for at, bits in zip(acceptors, strength, strict=True)
        )
        for donor, own in zip(donors, chosen, strict=True)
    ]
    assert products._rivals(donors, acceptors, strength, chosen).tolist() == expected
