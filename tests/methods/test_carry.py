"""Carrying genes over, on HIV-1 with spliced and slipping genes added, and on mutants of it."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from genesuite import virome
from genesuite.genes.events import Event, EventKind, joins
from genesuite.genes.gene import Annotation, Gene, Peptide
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence, encode, reverse_complement
from genesuite.io.alignments import read_alignment
from genesuite.io.references import read_references
from genesuite.methods.carry import AlignedReferences, References, aligning
from genesuite.signals import anchors
from tests.helpers import DATA

CODE = genetic_code(1)


@pytest.fixture(scope="module")
def hiv():
    [reference] = read_references(str(DATA / "hiv1.gb"))
    return reference


def by_name(genes):
    return {gene.name: gene for gene in genes}


def carried(reference, letters, circular=False):
    return References([reference]).carried_to(Sequence("isolate", letters, circular))


def proteins(found):
    return sorted(gene.protein(found.sequence, CODE) for gene in found.genes)


def edited(letters, at, new, replacing=None):
    return letters[:at] + new + letters[at + (len(new) if replacing is None else replacing) :]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_copy_on_either_strand_gets_every_protein_event_and_peptide(hiv, reverse):
    letters = hiv.sequence.letters
    found = carried(hiv, reverse_complement(letters) if reverse else letters)
    assert proteins(found) == proteins(hiv)
    assert found.verdict.outcome == "pass"
    assert found.verdict.strand == (-1 if reverse else 1)
    for name, model in by_name(hiv.genes).items():
        gene = by_name(found.genes)[name]
        gene = gene.mirrored(len(letters)) if reverse else gene
        assert (gene.parts, gene.events, gene.peptides) == (
            model.parts,
            model.events,
            model.peptides,
        )
        assert gene.notes["product"] == model.notes["product"]
        assert not gene.flags


def test_the_other_rows_get_whole_proteins_and_the_alignment_gives_the_same(hiv):
    alignment = read_alignment(str(DATA / "hiv1_aligned.fa"))
    through, agreed = AlignedReferences(alignment, [hiv]), []
    for row in alignment.sequences:
        alone = by_name(References([hiv]).carried_to(row).genes)
        aligned = by_name(through.carried_to(row.name).genes)
        for name in "gag", "gag-pol", "vif", "rev", "env":
            protein = alone[name].protein(row, CODE)
            assert protein.startswith("M")
            assert "*" not in protein
            assert len(alone[name].parts) == len(by_name(hiv.genes)[name].parts)
            agreed.append(alone[name].parts == aligned[name].parts)
    assert np.mean(agreed) > 0.9


@pytest.mark.parametrize("seed", range(20))
def test_a_lost_or_gained_base_is_flagged_and_never_repaired(hiv, seed):
    rng, letters = np.random.default_rng(seed), hiv.sequence.letters
    model = hiv.genes[seed % len(hiv.genes)]
    at = int(rng.choice(model.positions(len(letters))[6:-6]))
    found = carried(hiv, edited(letters, at, "", 1) if seed % 2 else edited(letters, at, "C", 0))
    gene = by_name(found.genes)[model.name]
    assert {"frameshift", "frameshift_near_end"} & set(gene.flags)
    assert "*" not in gene.protein(found.sequence, CODE)
    assert found.verdict.outcome == "fail"


def test_an_early_stop_ends_the_gene_and_its_rest_is_no_gene(hiv):
    env = by_name(hiv.genes)["env"]
    isolate = Sequence("isolate", edited(hiv.sequence.letters, env.left + 900, "TAA"))
    found = virome.annotate(isolate, references=References([hiv]))
    gene = by_name(found.genes)["env"]
    assert (gene.parts, gene.flags) == (((env.left, env.left + 903),), ("early_stop",))
    assert env.stop(len(isolate)) not in {own.stop(len(isolate)) for own in found.genes}
    assert [(own.kind, own.gene) for own in found.verdict.faults] == [("early_stop", "Env")]


def test_a_moved_stop_and_a_moved_start_are_followed(hiv):
    vif, letters = by_name(hiv.genes)["vif"], hiv.sequence.letters
    found = carried(hiv, edited(letters, vif.right - 9, "TAA"))
    assert by_name(found.genes)["vif"].parts == ((vif.left, vif.right - 6),)
    assert by_name(found.genes)["vif"].flags == ("moved_stop",)
    gag = by_name(hiv.genes)["gag"]
    found = carried(hiv, edited(letters, gag.left, "ACAGGTATG"))
    assert by_name(found.genes)["gag"].parts == ((gag.left + 6, gag.right),)
    assert by_name(found.genes)["gag"].flags == ("moved_start",)
    assert found.verdict.outcome == "pass"


def test_a_lost_donor_is_flagged(hiv):
    tat = by_name(hiv.genes)["tat"]
    found = carried(hiv, edited(hiv.sequence.letters, tat.parts[0][1], "AA"))
    assert "lost_splice_site" in by_name(found.genes)["tat"].flags
    assert found.verdict.outcome == "fail"


def test_a_deletion_in_frame_shortens_the_protein_and_its_peptide_unflagged(hiv):
    gag = by_name(hiv.genes)["gag"]
    found = carried(hiv, edited(hiv.sequence.letters, gag.left + 90, "", 9))
    gene = by_name(found.genes)["gag"]
    assert (gene.length, gene.flags) == (gag.length - 9, ())
    assert [own.end for own in gene.peptides] == [own.end - 3 for own in gag.peptides]


def test_a_deleted_gene_fails_the_record(hiv):
    vif, letters = by_name(hiv.genes)["vif"], hiv.sequence.letters
    verdict = carried(hiv, edited(letters, vif.left - 3, "", vif.length + 6)).verdict
    assert ("deleted", "Vif") in [(own.kind, own.gene) for own in verdict.faults]


def test_a_part_of_a_genome_gets_partial_genes_in_frame(hiv):
    gag, letters = by_name(hiv.genes)["gag"], hiv.sequence.letters
    found = carried(hiv, letters[gag.left + 100 : gag.left + 1000])
    gene = by_name(found.genes)["gag"]
    assert gene.partial == "5prime,3prime"
    assert gene.protein(found.sequence, CODE) == gag.protein(hiv.sequence, CODE)[34:333]
    assert [own.partial_start for own in gene.peptides] == [True, False]
    assert found.verdict.outcome == "pass"


def test_a_run_of_n_as_long_as_the_reference_is_read_through_and_flagged(hiv):
    env = by_name(hiv.genes)["env"]
    found = carried(hiv, edited(hiv.sequence.letters, env.left + 500, "N" * 301))
    gene = by_name(found.genes)["env"]
    assert (gene.parts, gene.flags) == (env.parts, ("unknown_bases",))
    assert found.verdict.outcome == "pass"


def test_a_gap_of_another_length_gives_two_partial_pieces_and_no_frameshift(hiv):
    env, whole = by_name(hiv.genes)["env"], by_name(hiv.genes)["env"].protein(hiv.sequence, CODE)
    found = carried(hiv, edited(hiv.sequence.letters, env.left + 600, "N" * 100, 300))
    pieces = [gene for gene in found.genes if gene.name == "env"]
    assert [gene.partial for gene in pieces] == ["3prime", "5prime"]
    assert [gene.protein(found.sequence, CODE) for gene in pieces] == [whole[:200], whole[300:]]
    assert found.verdict.outcome == "pass"


def test_a_start_that_is_hidden_by_n_makes_the_gene_partial(hiv):
    vif = by_name(hiv.genes)["vif"]
    found = carried(hiv, edited(hiv.sequence.letters, vif.left - 100, "N" * 160))
    gene = by_name(found.genes)["vif"]
    assert (gene.parts, gene.partial) == (((vif.left + 60, vif.right),), "5prime")


def circle_of(hiv):
    """HIV-1 without its second LTR, closed within env."""
    size, turn = by_name(hiv.genes)["nef"].right + 30, by_name(hiv.genes)["env"].left + 700
    letters = hiv.sequence.letters[turn:size] + hiv.sequence.letters[:turn]
    genes = [
        replace(
            gene,
            parts=tuple((start + size - turn, end + size - turn) for start, end in gene.parts),
            events=tuple(replace(x, position=(x.position - turn) % size) for x in gene.events),
        ).wrapped(size)
        for gene in hiv.genes
    ]
    return Annotation(Sequence("circle", letters, circular=True), CODE, tuple(genes))


@pytest.mark.parametrize(
    ("turn", "marked", "reverse"), itertools.product((0, 1, 4321), *[(0, 1)] * 2)
)
def test_a_circle_may_begin_anywhere_and_need_not_be_marked(hiv, turn, marked, reverse):
    reference = circle_of(hiv)
    letters = reference.sequence.letters[turn:] + reference.sequence.letters[:turn]
    found = carried(reference, reverse_complement(letters) if reverse else letters, bool(marked))
    assert found.sequence.circular
    assert proteins(found) == proteins(hiv)
    assert all(gene.left < len(letters) and not gene.flags for gene in found.genes)


def test_most_of_a_circle_stays_linear(hiv):
    reference = circle_of(hiv)
    found = carried(reference, reference.sequence.letters[:-60])
    assert not found.sequence.circular
    assert [gene.partial for gene in found.genes if gene.name == "env"] == ["5prime", "3prime"]


def test_a_stop_that_is_read_through_is_carried_with_its_residue(hiv):
    env = by_name(hiv.genes)["env"]
    letters = edited(hiv.sequence.letters, env.left + 900, "TGA")
    through = replace(env, events=(Event(EventKind.READTHROUGH, env.left + 900, residue="U"),))
    reference = Annotation(Sequence("r", letters), CODE, (through,))
    [gene] = carried(reference, letters[12:]).genes
    assert gene.events == (Event(EventKind.READTHROUGH, env.left + 888, residue="U"),)
    [gene] = carried(reference, hiv.sequence.letters).genes
    assert (gene.events, gene.parts) == ((), env.parts)
    [gene] = carried(replace(reference, genes=(env,)), letters).genes
    assert (gene.parts, gene.flags) == (env.parts, ("stop_as_in_reference",))


def test_a_join_that_mends_the_references_own_defect_is_not_carried(hiv):
    vpr, at = by_name(hiv.genes)["vpr"], by_name(hiv.genes)["vpr"].left + 215
    parts = (vpr.left, at), (at + 1, vpr.right + 1)
    mended = replace(vpr, parts=parts, events=joins(EventKind.UNEXPLAINED, 1, parts))
    defective = Sequence("r", edited(hiv.sequence.letters, at, "T", 0))
    [gene] = carried(Annotation(defective, CODE, (mended,)), hiv.sequence.letters).genes
    assert (gene.parts, gene.events, gene.flags) == (vpr.parts, (), ())
    [gene] = carried(Annotation(defective, CODE, (mended,)), defective.letters).genes
    assert gene.parts == parts


def test_a_peptide_over_a_join_has_the_bases_of_its_residues():
    parts = (70, 100), (10, 40)
    gene = Gene(-1, parts, events=joins(EventKind.INTRON, -1, parts))
    assert gene.parts_of(Peptide("p", 8, 12)) == ((70, 76), (34, 40))


def test_each_segment_finds_its_own_reference_and_a_stranger_none(hiv):
    letters, genes = hiv.sequence.letters, by_name(hiv.genes)
    segments = [
        Annotation(
            Sequence(name, letters[gene.left : gene.right]), CODE, (Gene(1, ((0, gene.length),)),)
        )
        for name, gene in genes.items()
        if name in ("gag", "env", "nef")
    ]
    references = References(segments)
    for segment in segments:
        assert references.carried_to(segment.sequence).verdict.reference == segment.sequence.name
    stranger = Sequence("x", "".join(np.random.default_rng(0).choice(list("ACGT"), 5000)))
    assert references.carried_to(stranger) is None
    for odd in "ACG", "N" * 500, "A" * 500:
        assert references.carried_to(Sequence("x", odd)) is None


def test_the_model_adds_a_gene_that_the_reference_lacks(hiv):
    vif = by_name(hiv.genes)["vif"]
    lacking = replace(hiv, genes=tuple(gene for gene in hiv.genes if gene is not vif))
    found = virome.annotate(hiv.sequence, references=References([lacking]))
    [added] = [gene for gene in found.genes if gene.stop(10**6) == vif.stop(10**6)]
    assert "carried_from" not in added.notes


@pytest.mark.parametrize("seed", range(30))
def test_mangled_isolates_never_get_a_gene_with_an_inner_stop(hiv, seed):
    rng, reference = np.random.default_rng(seed), circle_of(hiv) if seed % 2 else hiv
    letters = reference.sequence.letters
    for _ in range(12):
        new = "".join(
            rng.choice(list(rng.choice(["ACGT", "N", "ACGTRY"])), rng.geometric(0.02) - 1)
        )
        letters = edited(letters, rng.integers(len(letters)), new, rng.geometric(0.005) - 1)
    letters = letters[rng.integers(2000) * (seed % 3) :]
    found = carried(reference, reverse_complement(letters) if seed % 4 == 0 else letters)
    assert found.genes
    for gene in found.genes:
        assert "*" not in gene.protein(found.sequence, CODE)
        assert gene.partial_end or CODE.translate(gene.nucleotides(found.sequence)).endswith("*")
        assert gene.left >= 0
        assert found.sequence.circular or gene.right <= len(letters)


@pytest.mark.parametrize("seed", range(25))
def test_the_chain_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    isolate = np.sort(rng.integers(300, size=7))
    found = anchors.Anchors(
        isolate + rng.integers(40, size=7), isolate, rng.integers(17, 60, size=7)
    )

    def score(chosen):
        total = found.length[chosen[0]]
        for before, after in itertools.pairwise(chosen):
            steps = [column[after] - column[before] for column in found[:2]]
            between = min(steps) - found.length[before]
            if min(steps) <= 0 or found.length[after] + between <= 0:
                return -np.inf
            total += found.length[after] + (
                between if between < 0 else -anchors.DISTANCE_COST * between
            )
            total -= anchors.SHIFT_COST * np.log(1 + abs(steps[0] - steps[1]))
        return total

    subsets = (x for n in range(1, 8) for x in itertools.combinations(range(7), n))
    assert anchors.best_chain(found)[1] == pytest.approx(max(map(score, subsets)))


def test_alignment_finds_a_deletion_between_anchors(hiv):
    bases = encode(hiv.sequence.letters[1000:2000])
    chain = anchors.Anchors(np.array([0, 900]), np.array([0, 893]), np.array([100, 100]))
    partners = aligning.align(bases, np.delete(bases, range(500, 507)), chain)
    assert (partners == aligning.UNALIGNED).sum() == 7
    assert partners[partners != aligning.UNALIGNED].tolist() == list(range(993))
