"""Stops and frameshifts within genes: programmed ones, errors, and decay."""

import random
from dataclasses import replace

import numpy as np
import pytest

from genesuite.finder import coding
from genesuite.finder.assembly import Assembly
from genesuite.finder.links import DELETION, NO_LINKS
from genesuite.genes.events import EventKind
from genesuite.genes.sequence import encode
from genesuite.methods import ecoli
from genesuite.methods.ecoli import rates
from tests.helpers import COLI, STANDARD, random_sequence

CAR_B, THR_A = (30816, 34038), (336, 2799)
[CLEAN] = ecoli.annotate([COLI]).annotations
SPELLING = {residue: codon for codon, residue in STANDARD.residues.items()}


def with_text(sequence, at, text, length=None):
    end = at + (len(text) if length is None else length)
    return replace(sequence, letters=sequence.letters[:at] + text + sequence.letters[end:])


def spelled(protein, stop):
    return "".join(stop if residue == "*" else SPELLING[residue] for residue in protein)


def genes_in(sequence, span, sign=1, **options):
    """Found on either strand, and given as on the first."""
    turned = sequence if sign > 0 else sequence.reverse_complement()
    genes = ecoli.annotate([turned], **options).annotations[0].genes
    genes = [gene if sign > 0 else gene.mirrored(len(sequence)) for gene in genes]
    return [gene for gene in genes if span[0] - 9 < gene.left and gene.right < span[1] + 9]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("motif", "stop", "residue"), [("VDNQARV*HGPTV", "TGA", "U"), ("AGRPGMGI*GPETS", "TAG", "O")]
)
def test_a_known_motif_is_read_through_its_stop(motif, stop, residue, sign):
    sequence = with_text(COLI, CAR_B[0] + 1500, spelled(motif, stop))
    [gene] = genes_in(sequence, CAR_B, sign)
    assert (gene.parts, gene.flags) == ((CAR_B,), ())
    assert motif.replace("*", residue) in gene.protein(sequence, STANDARD)
    assert len(genes_in(with_text(COLI, CAR_B[0] + 1500, spelled(motif, "TAA")), CAR_B, sign)) == 2


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("loop", "is_prfb"), [("SGAGGQHVN", True), ("SGAGGAHVN", False)])
def test_release_factor_2_slips(sign, loop, is_prfb):
    sequence = with_text(COLI, CAR_B[0] + 720, spelled(loop, ""))
    sequence = with_text(sequence, CAR_B[0] + 1095, "TAA")
    sequence = with_text(sequence, CAR_B[0] + 63, "AGGGGGTATCTTTGAC", length=15)
    span = CAR_B[0], CAR_B[0] + 1099
    slipped = [gene for gene in genes_in(sequence, span, sign) if gene.frameshift]
    assert len(slipped) == is_prfb
    for gene in slipped:
        assert gene.parts == ((span[0], span[0] + 75), (span[0] + 76, span[1]))
        assert [(x.kind, x.position) for x in gene.events] == [(EventKind.SLIPPAGE, span[0] + 74)]
        assert "RGYLD" in gene.protein(sequence, STANDARD)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_false_stop_is_read_through_only_where_errors_are_expected(sign):
    sequence = with_text(COLI, CAR_B[0] + 1500, "TAG")
    assert [g.flags for g in genes_in(sequence, CAR_B, sign)] == [("possible_pseudogene",)] * 2
    [gene] = genes_in(sequence, CAR_B, sign, indel_rate=1e-3)
    assert (gene.parts, gene.flags) == ((CAR_B,), ("stop_repaired",))
    assert gene.protein(sequence, STANDARD).index("X") == 500


def test_the_piece_of_a_decayed_gene_is_flagged():
    sequence = COLI
    for at in range(CAR_B[1] - 60, CAR_B[0] + 420, -100):
        sequence = with_text(sequence, at, "TAA" + "C" * (at // 100 % 2), length=3)
    flagged = [gene.notes for gene in genes_in(sequence, CAR_B) if gene.flags]
    assert any(float(notes["join_probability"]) < 0.5 for notes in flagged)
    assert sum(bool(gene.flags) for gene in CLEAN.genes) <= 3


def test_frameshifts_are_repaired_only_if_they_look_like_errors():
    """The same number in the same genes: of both kinds and anywhere, or lost bases of runs."""
    anywhere = in_runs = COLI
    long = [gene for gene in CLEAN.genes if gene.length > 1200][::-1]
    for number, gene in enumerate(long[:34]):
        middle = (gene.left + gene.right) // 2
        anywhere = with_text(anywhere, middle, "AC" * (number % 2), length=1)
        run = min(at for base in "ACGT" if (at := COLI.letters.find(base * 4, middle - 100)) > 0)
        in_runs = with_text(in_runs, run, "", length=1)
    finished, draft = ecoli.annotate([anywhere]), ecoli.annotate([in_runs])
    assert finished.indels.rate > 1.5e-4
    assert (finished.repaired, draft.repaired) == (False, True)


def test_a_long_gene_without_codon_bias_is_found():
    rng = random.Random(0)
    sense = [codon for codon, residue in STANDARD.residues.items() if residue != "*"]
    foreign = "".join(rng.choices(sense, k=(THR_A[1] - THR_A[0]) // 3 - 2))
    genes = genes_in(with_text(COLI, THR_A[0] + 3, foreign), THR_A)
    assert [gene.right for gene in genes if gene.length > 2000] == [THR_A[1]]


def test_the_contexts_of_indels_are_learned():
    sequence = random_sequence(0, 200_000)
    assembly = Assembly([sequence], STANDARD)
    first = int(assembly.offsets[0])
    sites = first + np.flatnonzero([sequence.letters.startswith("GATC", n) for n in range(199_000)])
    links = replace(NO_LINKS, site=sites, kind=np.full(len(sites), DELETION))
    everywhere = coding.Cores(*np.array([[0], [99], [first + 20], [first + 199_900]]))
    contexts = rates.estimate_contexts(assembly, everywhere, links, np.ones(len(sites)))
    assert contexts[DELETION].argmax() == encode("GATC") @ [64, 16, 4, 1]
    assert (contexts[1 - DELETION] == 1).all()
