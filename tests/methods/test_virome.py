"""Each record of a virome gets the finder and the genetic code that suit it."""

import re

import numpy as np
import pytest

from genesuite import virome
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.io.sequences import read_sequences
from genesuite.methods import markov, ssa
from genesuite.virome.kinds import OpenFrames, may_be_phage
from tests.helpers import DATA, HIV, STANDARD, random_sequence

[LAMBDA] = read_sequences(str(DATA / "lambda.fa.gz"))


def places(found):
    return [(gene.strand, gene.parts) for gene in found.genes]


@pytest.mark.parametrize("size", [len(LAMBDA), 9000])
def test_a_phage_or_a_piece_of_one_gets_markov_orfs_genes_and_says_so(size):
    phage = Sequence("phage", LAMBDA.letters[:size])
    found = virome.annotate(phage)
    assert places(found) == places(markov.annotate(phage))
    assert {gene.attributes["finder"] for gene in found.genes} == {"markov-orf"}


def test_a_retrovirus_and_the_paper_method_stay_with_ssa():
    assert virome.annotate(HIV).genes == ssa.annotate(HIV).genes
    assert (
        "finder"
        not in virome.annotate(Sequence("x", LAMBDA.letters[:20000]), method="paper").details
    )


def test_a_long_rna_virus_stays_with_ssa_though_indels_cut_its_polymerase():
    pol = HIV.letters[2101:5104]
    assert not OpenFrames(Sequence("x", "TAACTAACTAAC".join([pol] * 9))).is_large_dna_virus()


def mitovirus():
    """HIV's pol between UTRs, with TGA for tryptophan."""
    codons = [HIV.letters[at : at + 3] for at in range(2101, 5104, 3)]
    gene = "".join("TGA" if codon == "TGG" else codon for codon in codons)
    return f"TTTAAATAACTAAATAATTA{'ATG' + gene}TAATTTAAATAACTAA", gene


@pytest.mark.parametrize("reverse", [False, True])
def test_table_4_is_detected_and_gives_the_protein_whole(reverse):
    letters, gene = mitovirus()
    found = virome.annotate(Sequence("x", reverse_complement(letters) if reverse else letters))
    assert found.code.table == 4
    longest = max((own.protein(found.sequence, found.code) for own in found.genes), key=len)
    assert longest == "M" + STANDARD.translate(gene).replace("*", "W")


def test_a_given_code_is_not_overruled(run, tmp_path):
    (tmp_path / "x.fa").write_text(f">x\n{mitovirus()[0]}\n")
    detected = run("ssa_annotate", tmp_path / "x.fa")
    assert "transl_table=4" in detected.out
    assert "read a stop codon as an amino acid in x" in detected.err
    assert "transl_table=4" not in run("ssa_annotate", tmp_path / "x.fa", "--genetic-code", 1).out


@pytest.mark.parametrize("letters", ["ACGT", "AATTACGT", "GGCCACGT", "NNNNNNNNACGT"])
def test_chance_does_not_give_table_4(letters):
    sizes = np.geomspace(3, 10000, 60).astype(int)
    assert {OpenFrames(random_sequence(n, n, letters=letters)).table() for n in sizes} == {1}


@pytest.mark.parametrize("size", [1, 2, 5, 300, 9001, 9002])
def test_open_frames_are_measured_from_stop_to_stop(size):
    sequence = random_sequence(size, size, letters="AT" + "GC" * 9 + "N")

    def lengths(stops):
        for letters in sequence.letters, reverse_complement(sequence.letters):
            places = [match.start() for match in re.finditer(stops, letters)]
            for frame in range(3):
                yield from np.diff([0, *(at for at in places if at % 3 == frame), size])

    found, standard = OpenFrames(sequence), list(lengths("TA[AG]|TGA"))
    assert found.longest == max(standard)
    assert found.in_long_frames == sum(length for length in standard if length >= 2000)
    assert found.longest_in_table_4 == max(lengths("TA[AG]"))


@pytest.mark.parametrize(
    ("leader", "length", "asked"),
    [("CCCCC", 540, True), ("CCCCC", 690, False), ("AGGAG", 690, True)],
)
def test_overlapping_genes_without_binding_sites_are_no_phage(leader, length, asked):
    sequence = Sequence("x", (leader + "C" * 595) * 7)
    genes = tuple(Gene(1, ((at, at + length),)) for at in range(12, 3600, 600))
    assert may_be_phage(Annotation(sequence, STANDARD, genes)) == asked
