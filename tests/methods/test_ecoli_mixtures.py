"""Mixtures of E. coli and a made-up mycoplasma, whose genes are E. coli's in AT-rich codons."""

import json
import random
import warnings
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.datasets.bacteria import Genome, KnownGene
from benchmarks.datasets.dsdna_viruses import recoded
from benchmarks.datasets.indels import with_indels
from genesuite.errors import InputError, InputWarning
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.io.formats.gff3 import format_gff3
from genesuite.io.sequences import read_sequences
from genesuite.methods import ecoli, markov
from genesuite.methods.ecoli import batches
from genesuite.signals import recoding
from tests.helpers import COLI, DATA, gff_rows

[KNOWN] = ecoli.annotate([COLI]).annotations
PROTEINS = " ".join(gene.protein(COLI, KNOWN.code) for gene in KNOWN.genes)


def mycoplasma():
    rng, letters, code = random.Random(0), list(COLI.letters), genetic_code(4)
    spellings = {
        residue: [codon for codon, own in code.residues.items() if own == residue]
        for residue in code.residues.values()
    }
    for gene in KNOWN.genes:
        codons = ["ATG"]
        for residue in gene.protein(COLI, KNOWN.code)[1:] + "*":
            weights = [8 ** sum(map(codon.count, "AT")) for codon in spellings[residue]]
            codons += rng.choices(spellings[residue], weights)
        spelled = "".join(codons)
        if not gene.partial and not gene.events:
            letters[gene.left : gene.right] = (
                spelled if gene.strand > 0 else reverse_complement(spelled)
            )
    return Sequence("myco", "".join(letters))


def cut(sequence, length, name):
    starts = range(0, len(sequence) - length + 1, length)
    return [Sequence(f"{name}{at}", sequence.letters[at : at + length]) for at in starts]


MYCOPLASMA = mycoplasma()
MIX = cut(COLI, 2003, "coli") + cut(MYCOPLASMA, 1999, "myco")
random.Random(0).shuffle(MIX)


@pytest.fixture(scope="module")
def mixed():
    return ecoli.annotate(MIX)


def text(outcome):
    return [format_gff3([annotation], "x") for annotation in outcome.annotations]


def test_each_organism_gets_its_group_and_its_code(mixed):
    for name, table in ("coli", 11), ("myco", 4):
        own = [a for a in mixed.annotations if a.sequence.name.startswith(name)]
        assert np.mean([a.code.table == table for a in own]) > 0.93
        right = [g.protein(a.sequence, a.code)[1:] in PROTEINS for a in own for g in a.genes]
        assert len(right) > 200
        assert np.mean(right) > 0.85
    assert [a.sequence for a in mixed.annotations] == MIX
    assert not mixed.repaired


@pytest.mark.parametrize("length", [300, 1000, 10_000, 50_000])
def test_one_genome_stays_one_group(length):
    assert isinstance(ecoli.annotate(cut(COLI, length, "c")).model, ecoli.Model)


def test_any_part_gives_the_same_genes_under_the_saved_model(mixed):
    model = ecoli.model_from_json(json.loads(json.dumps(mixed.model.to_json())))
    for part in slice(None, None, 3), slice(50, 10, -1), slice(7, 8):
        assert text(ecoli.annotate(MIX[part], model=model)) == text(mixed)[part]
    with pytest.raises(InputError, match="holds its indel rates"):
        ecoli.annotate(MIX, model=model, indel_rate=0)


def test_a_given_code_holds_for_every_contig():
    outcome = ecoli.annotate(MIX, table=25)
    assert {a.code.table for a in outcome.annotations} == {25}
    assert text(ecoli.annotate(MIX[:9], model=outcome.model)) == text(outcome)[:9]


def test_only_the_organism_with_errors_is_repaired():
    genes = [KnownGene(COLI.name, g.strand, g.left, g.right) for g in KNOWN.genes]
    [noisy] = with_indels(Genome("coli", 11, [COLI], genes, []), 1e-3, 3, seed=0)[0].sequences
    contigs = cut(noisy, 10_000, "coli") + cut(MYCOPLASMA, 10_000, "myco")
    outcome = ecoli.annotate(contigs)
    for found in outcome.annotations:
        assert found.details["indels_repaired"] == found.sequence.name.startswith("coli")
    assert text(ecoli.annotate(contigs[::2], model=outcome.model)) == text(outcome)[::2]


def test_a_recoded_phage_among_bacteria_has_its_own_code():
    [phage] = read_sequences(str(DATA / "lambda.fa.gz"))
    amber = replace(recoded(markov.annotate(phage), 15, share=1), name="amber")
    found = ecoli.annotate([*cut(COLI, 20_000, "c"), amber]).annotations
    assert [a.code.table for a in found] == [11] * 10 + [15]


@pytest.mark.parametrize("sampled", [False, True])
def test_the_outputs_state_the_groups_on_any_threads(run, tmp_path, monkeypatch, sampled):
    monkeypatch.chdir(tmp_path)
    if sampled:
        for name, size in {"LARGEST_GENOME": 300_000, "SAMPLE": 300_000}.items():
            monkeypatch.setattr(batches, name, size)
        monkeypatch.setattr(batches, "MIXED_BATCH", 150_000)
    (tmp_path / "mix.fa").write_text("".join(f">{s.name}\n{s.letters}\n" for s in MIX))
    done = run("ecoli_hmm", "mix.fa", "--summary", "summary", "--save-model", "model")
    assert "with genetic code(s) 4, 11" in done.err
    summary = json.loads((tmp_path / "summary").read_text())
    assert {row["group"] for row in summary["sequences"]} == {g["group"] for g in summary["groups"]}
    tables = {row["id"]: str(row["genetic_code"]) for row in summary["sequences"]}
    assert all(row[6]["transl_table"] == tables[row[0]] for row in gff_rows(done.out))
    assert run("ecoli_hmm", "mix.fa", "--threads", 2).out == done.out
    assert run("ecoli_hmm", "mix.fa", "--model", "model").out == done.out


@pytest.mark.parametrize("key", ["groups", "log_usage", "log_shares", "fixed_code"])
def test_a_damaged_mixture_is_refused(mixed, key):
    with pytest.raises((KeyError, TypeError, ValueError)):
        ecoli.model_from_json(mixed.model.to_json() | {key: []})


def test_what_genes_gain_confirms_code_4_where_their_coding_score_does_not(monkeypatch):
    monkeypatch.setattr(recoding, "gain_needed", lambda size: np.inf)
    for genome, table in (MYCOPLASMA, 4), (COLI, 11):
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            found = [ecoli.annotate([piece]) for piece in cut(genome, 20_000, "piece")]
        assert {outcome.model.genetic_code for outcome in found} == {table}
