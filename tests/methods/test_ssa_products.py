"""Whole proteins through read-through, editing, frameshifts and introns; and sequencing indels."""

import itertools

import numpy as np
import pytest

from genesuite.genes import evidence
from genesuite.genes.events import EventKind
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import Sequence
from genesuite.methods import ssa
from genesuite.methods.ssa import default
from genesuite.methods.ssa.products import exons, splicing
from genesuite.methods.ssa.strand_calls import NO_STOP, StrandCalls
from tests.helpers import HIV, STANDARD, random_sequence, rotated

MODEL = ssa.model.shipped_model()
TAT, REV = ((5840, 6055), (8368, 8435)), ((5979, 6055), (8368, 8664))
GAG, POL, ENV = HIV.letters[806:2303], HIV.letters[2302:5107], HIV.letters[6244:8806]
LEADER, TRAILER = "TAGCTAGCTAGCCACC", "TAGCTAGCTAGC"
# A V protein's tail, back-translated with codons that leave the frame before it open.
FINGER = "HRREISLIWNGDRVFIDRWCNPMCSKVTLGTIRARCTCGECPRVCEQCRTD"
CODON = {STANDARD.translate(c): c for c in map("".join, itertools.product("ATGC", repeat=3))}


def source(*introns, name=HIV.name, depth=20):
    signals = [evidence.Signal(evidence.INTRON, 0, *intron, depth) for intron in introns]
    return [evidence.Source("reads", evidence.TRANSCRIPT, signals={name: signals})]


def genes_of(letters, **options):
    sequence = Sequence("s", letters)
    found = ssa.annotate(sequence, **options)
    return {gene.protein(sequence, STANDARD): gene for gene in found.genes}


def protein(letters):
    return STANDARD.translate(letters).partition("*")[0]


def calls_of(sequence):
    return StrandCalls(default.gather(sequence, STANDARD, (), MODEL.codons)[0], [], MODEL)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("origin", [None, 700, 1510, 1513, 1516, 3000])
def test_a_leaky_stop_is_read_through_beside_the_shorter_protein(origin, sign):
    rest = "GGA" + POL[300:].replace("ATG", "CTG")
    sequence = Sequence("s", LEADER + GAG[:-3] + "TAG" + rest + TRAILER)
    sequence = sequence if origin is None else rotated(sequence, origin)
    sequence = sequence if sign > 0 else sequence.reverse_complement()
    genes = {g.protein(sequence, STANDARD): g for g in ssa.annotate(sequence).genes}
    whole = genes[protein(GAG) + "X" + protein(rest)]
    assert protein(GAG) in genes
    assert not any(gene.partial for gene in genes.values())
    assert whole.flags == ("inferred_readthrough",)
    [event] = whole.events
    codon = sequence.cut(event.position, event.position + 3)
    assert (event.kind, codon) == (EventKind.READTHROUGH, "TAG" if sign > 0 else "CTA")
    assert "transl_except" in whole.attributes


def test_an_edited_g_run_gives_the_protein_with_the_zinc_finger():
    tail = "".join(CODON[residue] for residue in FINGER) + "TAA"
    before = GAG[:690] + "ATTAAAAAGGG"
    phosphoprotein = before + tail + "C" + POL[3:900] + "TAA"
    assert len(protein(phosphoprotein)) > 500
    genes = genes_of(LEADER + phosphoprotein + TRAILER)
    edited = genes[protein(before + "G") + FINGER]
    assert (edited.frameshift, edited.flags) == ("rna_editing", ("inferred_editing",))
    assert protein(phosphoprotein) in genes
    without_site = phosphoprotein.replace("AAAAAGGG", "ACAACGCG")
    assert not any(gene.frameshift for gene in genes_of(LEADER + without_site + TRAILER).values())


def test_the_signal_of_pa_x_gives_its_short_product_only_in_frame():
    tail = random_sequence(1, 180, letters="ACG").letters
    host = GAG[:570] + "TCCTTTCGTC" + tail + "TAAC"
    host += "C" * (-len(host) % 3) + POL[3:1500] + "TAA"
    product = protein(host[:576] + host[577:])
    assert len(product) + 100 < len(protein(host))
    shifted = genes_of(LEADER + host + TRAILER)[product]
    assert [event.skipped for event in shifted.events] == [1]
    assert shifted.flags == ("inferred_frameshift",)
    moved = host.replace("TCCTTTCGTC", "CTCCTTTCGT")
    assert not any(gene.frameshift for gene in genes_of(LEADER + moved + TRAILER).values())


@pytest.mark.parametrize("sign", [1, -1])
def test_one_observed_intron_gives_tat_and_rev(sign):
    size = len(HIV)
    sequence = HIV if sign > 0 else HIV.reverse_complement()
    intron = (6055, 8368) if sign > 0 else (size - 8368, size - 6055)
    genes = ssa.annotate(sequence, evidence=source(intron)).genes
    spliced = [g if sign > 0 else g.mirrored(size) for g in genes if g.events_of(EventKind.INTRON)]
    assert {gene.parts: gene.flags for gene in spliced} == {TAT: (), REV: ()}


def spliced_with_protein(sequence, strand, blocks, phases=()):
    chains = {sequence.name: [evidence.Structure(strand, tuple(sorted(blocks)), phases)]}
    shown = [evidence.Source("relative", evidence.PROTEIN, chains=chains)]
    found = ssa.annotate(sequence, evidence=shown)
    genes = (g if strand > 0 else g.mirrored(len(sequence)) for g in found.genes + found.candidates)
    return {g.parts: g.probability for g in genes if g.events and "inferred_intron" not in g.flags}


@pytest.mark.parametrize("sign", [1, -1])
def test_an_aligned_protein_vouches_for_its_own_frame(sign):
    sequence = HIV if sign > 0 else HIV.reverse_complement()
    with_tat, with_rev = (
        spliced_with_protein(
            sequence, sign, [p if sign > 0 else (len(HIV) - p[1], len(HIV) - p[0]) for p in parts]
        )
        for parts in (TAT, REV)
    )
    assert with_tat[TAT] > 0.5 > with_rev.get(TAT, 0)
    assert with_rev[REV] > max(with_tat.get(REV, 0), 0.5)


def test_a_stated_phase_holds_though_the_alignment_has_a_frameshift():
    shifted = (TAT[0][0] + 1, TAT[0][1]), TAT[1]
    phases = tuple(Gene(1, TAT).phases())
    assert spliced_with_protein(HIV, 1, shifted, phases) == spliced_with_protein(HIV, 1, TAT)


def test_a_gap_in_a_protein_alignment_is_no_intron_without_splice_sites():
    blocks = (6244, 6844), (6964, 8806)
    assert not any(
        len(parts) > 1 and parts[0][1] == 6844 for parts in spliced_with_protein(HIV, 1, blocks)
    )
    with_reads = ssa.annotate(HIV, evidence=source((6844, 6964)))
    assert any("unusual_splice_sites" in g.flags for g in with_reads.genes + with_reads.candidates)


def test_an_observed_intron_may_span_the_origin():
    ring = rotated(Sequence(HIV.name, HIV.letters[700:9500]), 6500)
    found = ssa.annotate(ring, evidence=source((6055 - 7200 + len(ring), 8368 - 7200 + len(ring))))
    wanted = {Gene(1, parts).protein(HIV, STANDARD) for parts in (TAT, REV)}
    assert wanted <= {gene.protein(ring, STANDARD) for gene in found.genes}


def test_two_observed_introns_join_three_exons_and_replace_their_pieces():
    intron = "GTAAGT" + "TAATTAGTTAAT" * 7 + "CTAACTTTTTTTTTTTTCAG"
    letters = LEADER + ENV[:400] + intron + ENV[400:1301] + intron + ENV[1301:] + TRAILER
    first, second = letters.index(intron), letters.rindex(intron)
    shown = source(*((at, at + len(intron)) for at in (first, second)), name="s")
    genes = genes_of(letters, evidence=shown)
    assert len(genes[protein(ENV)].parts) == 3
    assert [text for text in genes if len(text) > 120] == [protein(ENV)]


def test_a_few_reads_across_a_deletion_make_no_gene():
    alone = ssa.annotate(HIV).genes
    assert ssa.annotate(HIV, evidence=source((3000, 3600), depth=5)).genes == alone


def test_a_plain_intron_is_joined_without_evidence():
    intron = "GTAAGT" + "TAATTAGTTAAT" * 7 + "CTAACTTTTTTTTTTTTCAG"
    cut = ENV.index("CAGG", 300) + 3
    last_exon = ENV[cut : cut + 600].replace("ATG", "CTG") + ENV[cut + 600 :]
    genes = genes_of(LEADER + ENV[:cut] + intron + last_exon + TRAILER)
    whole = genes[protein(ENV[:cut] + last_exon)]
    assert whole.flags == ("inferred_intron",)
    assert "intron_probability" in whole.attributes
    assert [gene for gene in genes.values() if gene.right == whole.right] == [whole]


def test_a_known_spliced_gene_is_not_called_again():
    known = Gene(1, TAT, events=ssa.products.splicing.joins(EventKind.INTRON, 1, TAT))
    genes = ssa.annotate(HIV, known=[known], evidence=source((6055, 8368))).genes
    assert [gene.known for gene in genes if gene.parts == TAT] == [True]
    assert REV in [gene.parts for gene in genes]


def test_a_lost_base_is_flagged_and_is_no_frameshift():
    whole = LEADER + "ATG" + POL + TRAILER
    flagged = []
    for at in (i for i in range(400, 2400) if whole[i - 1 : i + 5].lstrip("CGT") == "AAAAA"):
        genes = genes_of(whole[:at] + whole[at + 1 :]).values()
        assert not any(gene.frameshift for gene in genes)
        flagged.append(sum("possible_indel" in gene.flags for gene in genes) == 2)
    assert len(flagged) >= 5
    assert np.mean(flagged) > 0.7
    assert not any(gene.flags for gene in genes_of(whole).values())


@pytest.mark.parametrize("seed", range(6))
def test_open_frames_reach_from_stop_to_stop(seed):
    letters = random_sequence(seed, 400).letters
    calls = calls_of(Sequence("s", letters[:200] + "N" * 12 * (seed % 2) + letters[200:]))
    strand, (first, end) = calls.strand, calls.open_frames

    def is_broken(at):
        return at < 0 or at + 3 > strand.size or strand.in_gap[at : at + 3].any()

    for at in range(strand.size):
        left = right = at
        while not (is_broken(left - 3) or strand.is_stop[left - 3]):
            left -= 3
        while not (is_broken(right) or strand.is_stop[right]):
            right += 3
        assert (first[at], end[at]) == (left, NO_STOP if is_broken(right) else right + 3)


@pytest.mark.parametrize("seed", range(6))
def test_every_proposed_intron_gives_a_clean_protein(seed):
    sequence = random_sequence(seed, 3000 + seed, circular=seed % 2 == 1, letters="AACCCGGTT")
    proposals = splicing.propose(calls := calls_of(sequence))
    assert len(proposals) > 10
    bits = [exons.donor_bits(calls.strand.bases, donor) for donor in set(proposals.leave)]
    assert min(bits) > splicing.DONOR_BITS
    for number in range(len(proposals)):
        [gene] = proposals.genes(number)
        letters = gene.wrapped(len(sequence)).nucleotides(sequence)
        assert (letters[:3], len(letters) % 3) == ("ATG", 0)
        assert STANDARD.translate(letters).index("*") == len(letters) // 3 - 1


def test_a_slippery_site_after_a_long_gene_is_taken_for_an_indel():
    gag_pol = HIV.letters[790:5120]
    assert any(gene.frameshift for gene in genes_of(gag_pol).values())
    genes = genes_of(LEADER + ENV + TRAILER + gag_pol).values()
    assert not any(gene.frameshift for gene in genes)
    assert sum("possible_indel" in gene.flags for gene in genes) == 2
