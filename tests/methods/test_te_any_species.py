"""The shipped classifier on real copies and genes, and what an input's sequences teach it."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import N, Sequence, encode, other_strand, reverse_complement
from genesuite.io.annotations import read_annotations
from genesuite.io.sequences import read_sequences
from genesuite.methods import te
from genesuite.methods.te import context, domains, ends, structure
from genesuite.methods.te.classifying import judge
from genesuite.methods.te.composition import known_orfs
from genesuite.methods.te.copy_number import word_shares
from genesuite.methods.te.examples import joined, letters_of
from genesuite.methods.te.host_exons import host_exons
from genesuite.methods.te.library_search import LibrarySearch
from genesuite.methods.te.peptides import LETTERS, Frames, residues_of
from genesuite.methods.te.taxonomy import KINDS
from genesuite.methods.te.universal import shipped_universal
from tests import te_simulation as simulation
from tests.helpers import DATA, STANDARD, random_sequence

COPIA, DOC, BARI = COPIES = [
    encode(own.letters) for own in read_sequences(str(DATA / "te_fly_copies.fa.gz"))
]
FLY = read_sequences(str(DATA / "fly.fa.gz"))
[PREDICTED] = read_annotations(str(DATA / "fly_guided.gtf"), STANDARD, FLY)
GYPSY = 55_000  # from here the region is a retrotransposon, whose pol was predicted as a gene
FLY = [Sequence("x", FLY[0].letters[:GYPSY])]
ANNOTATION = replace(PREDICTED, genes=tuple(x for x in PREDICTED.genes if x.right < GYPSY))
GENES = te.host_genes([ANNOTATION])[0]


def random_bases(seed, length, letters="ACGT"):
    return encode(random_sequence(seed, length, letters=letters).letters)


def mutated(bases, share, seed=0):
    rng = np.random.default_rng(seed)
    return ((bases + rng.integers(1, 4, len(bases)) * (rng.random(len(bases)) < share)) % 4).astype(
        "u1"
    )


def names(sequences, model=None, **options):
    return te.classify(model, sequences, **options).classifications(0.8)


def masked(found):
    mask = np.zeros(len(found.sequence), dtype=bool)
    for one in found.segments:
        mask[one.start : one.end] = one.label.startswith("class")
    return mask


def genome_of(*parts):
    return [Sequence("x", letters_of(np.concatenate(parts)))]


@pytest.mark.parametrize("table", [1, 6])
def test_frames_are_the_translations_of_their_places(table):
    texts = [random_sequence(n, n, letters="ACGT" * 9 + "N").letters for n in (50, 0, 2, 3, 31)]
    frames = Frames.of(*joined(list(map(encode, texts))), table)
    firsts, ends = frames.starts[:-1], frames.starts[1:] - 1
    for first, end, n, left, right, strand in zip(
        firsts, ends, *frames.places(firsts, ends), strict=True
    ):
        letters = texts[n][left:right] if strand > 0 else reverse_complement(texts[n][left:right])
        found = "".join(LETTERS[x] for x in frames.residues[first:end])
        assert found == genetic_code(table).translate(letters)
    assert (ends - firsts)[:6].tolist() == [16] * 6


@pytest.mark.parametrize("apart", [True, False])
def test_rhythm_is_the_count_of_recurring_bases(apart):
    bases, cuts = random_bases(0, 200, "ACGTN"), np.array([0, 90, 93, 200])
    expected = [
        sum(
            0.1 if lag % 3 == 0 else -0.05
            for t in range(start, end)
            for lag in range(5, 65)
            if t + lag < (end if apart else 200) and bases[t] == bases[t + lag] < 4
        )
        for start, end in itertools.pairwise(cuts)
    ]
    assert structure.rhythm(bases, cuts, apart) == pytest.approx(expected)


def test_real_copies_get_their_superfamily_on_either_strand():
    calls, other = (te.classify(None, x) for x in (COPIES, list(map(other_strand, COPIES))))
    assert calls.classifications(0.8) == ["LTR/Copia", "LINE/I", "DNA/TcMar"]
    assert [basis.split(",")[0] for basis in calls.grounds()] == ["profile"] * 3
    assert (list(calls.strand), list(other.strand)) == ([1, -1, -1], [-1, 1, 1])
    assert other.probabilities == pytest.approx(calls.probabilities, abs=1e-3)


def test_a_predicted_gene_that_is_a_pol_is_noticed():
    pol = max(te.host_genes([PREDICTED])[0], key=lambda gene: len(gene.spliced()))
    assert names([pol.spliced()], te.shipped("fly")) == ["LTR/Gypsy"]


def test_fragments_and_decayed_copies_keep_their_order():
    pieces = [COPIA[2000:2500], DOC[1200:1700], np.delete(mutated(BARI, 0.1), [600, 900])]
    assert [name.split("/")[0] for name in names(pieces)] == ["LTR", "LINE", "DNA"]


@pytest.mark.parametrize("model", [None, "fly", "arabidopsis", "worm"])
def test_host_genes_are_no_transposons_with_any_model(model):
    found = names(
        [x for gene in GENES for x in (gene.bases, gene.spliced())], model and te.shipped(model)
    )
    assert set(found) <= {"gene", "Unknown"}
    assert found.count("gene") > 0.8 * len(found)


@pytest.mark.parametrize("letters", ["ACGT", "AAACGTTT", "AAAAAACGTTTTTT"])
def test_random_dna_is_seldom_a_transposon(letters):
    found = names([random_bases(seed, 300 + 30 * seed, letters) for seed in range(100)])
    assert sum(name not in ("Unknown", "noncoding") for name in found) <= 3


def test_a_model_of_another_species_changes_no_call():
    sequences = [gene.bases for gene in GENES] + COPIES + [random_bases(n, 900) for n in range(9)]
    wrong = judge(sequences, te.shipped("worm").classify(sequences))
    assert wrong.trust < 0.05
    assert wrong.calls.classifications(0.8) == names(sequences)
    own = sequences[:-9]
    assert judge(own, te.shipped("fly").classify(own)).trust > 0.8


def test_a_piece_without_protein_is_named_after_its_relative():
    piece = mutated(COPIA[:430], 0.08)
    assert names([piece]) != ["LTR/Copia"]
    calls = te.classify(None, [piece, COPIA])
    assert calls.classifications(0.8)[0] == "LTR/Copia"
    assert "relative" in calls.grounds()[0]


def test_a_piece_that_is_nested_in_two_orders_takes_the_name_of_neither():
    piece = random_bases(3, 300)
    copia, doc = (np.concatenate([x[:600], piece, x[600:]]) for x in (COPIA, DOC))
    assert names([piece, copia])[0] == "LTR/Copia"
    alone, calls = te.classify(None, [piece]), te.classify(None, [piece, copia, doc])
    assert calls.classifications(0.8)[0] == "TE"
    classes = [own.probabilities[0, 1] / own.probabilities[0, 2] for own in (alone, calls)]
    assert classes[0] == pytest.approx(classes[1])


def test_unknown_bases_do_not_keep_an_element_from_the_search():
    padded = np.append(DOC, np.full(50_000, N, dtype=np.uint8))
    assert te.classify(None, [padded]).grounds()[0].startswith("profile")


@pytest.mark.parametrize("seed", range(10))
def test_a_hairpin_scores_its_best_stem(seed):
    letters, found = random_sequence(seed, ends.REACH).letters, np.zeros(1)
    ends.score_hairpins(encode(letters)[None].copy(), found)
    pairs = {"AT": 0.7, "TA": 0.7, "CG": 1.5, "GC": 1.5}
    stems = (
        sum(pairs.get(letters[at - 1 - k] + letters[at + loop + k], -2) for k in range(arm))
        for at, loop, arm in itertools.product(range(10, 50), range(2, 6), range(11))
    )
    assert found[0] == pytest.approx(max(stems))


@pytest.mark.parametrize("seed", range(10))
def test_open_frames_end_at_stops_and_unknown_bases(seed):
    letters = random_sequence(seed, 300 + seed, letters="ACGT" * 20 + "N").letters
    expected = set()
    for frame in range(3):
        codons = [letters[at : at + 3] for at in range(frame, len(letters) - 2, 3)]
        marks = "".join("*" if x in ("TAA", "TAG", "TGA") or "N" in x else "o" for x in codons)
        spans = (run.span() for run in re.finditer(r"o{9,}[o*]", marks))
        expected |= {(frame + 3 * first, frame + 3 * last) for first, last in spans}
    found = known_orfs(encode(letters), STANDARD, 30)
    assert set(found) == expected
    assert all(b - a >= d - c for (a, b), (c, d) in itertools.pairwise(found))


def test_the_sure_calls_of_an_input_teach_its_composition():
    rng = np.random.default_rng(0)
    sequences = [encode(simulation.plain(rng, x, 900)) for x in ("LTR/Gypsy", "DNA/hAT") * 13]
    odds = np.full((26, len(KINDS)), 1e-4)
    odds[0::2, KINDS.index("LTR")] = odds[1::2, KINDS.index("DNA")] = 1
    odds[-2:, [KINDS.index("LTR"), KINDS.index("DNA")]] = 1
    calls = shipped_universal().classify(sequences).with_kinds(odds)
    calls = replace(calls, doubts=0 * calls.doubts)
    assert calls.order_names(0.8)[-2:] == [None, None]
    assert context.with_own_composition(calls, sequences, 1).order_names(0.8)[-2:] == ["LTR", "DNA"]


def test_copies_in_the_genome_speak_against_the_hosts_noncoding_dna():
    repeat, single, _ = pieces = [random_bases(n, 600, "AAACGTTT") for n in range(3)]
    genome = genome_of(single, *[repeat, random_bases(9, 50), other_strand(repeat)] * 2)
    assert np.array(word_shares(pieces, genome)).tolist() == [[1, 0, 0], [0, 1, 0]]
    before, after = (te.classify(None, pieces, genome=x).noncoding for x in (None, genome))
    assert after[0] < before[0] / 5
    assert after[1] > before[1]
    assert after[2] == pytest.approx(before[2])


def test_a_library_finds_diverged_copies_on_both_strands():
    copy = np.delete(mutated(BARI, 0.2), [500, 501, 1100])
    texts = [
        random_bases(1, 300),
        np.concatenate([random_bases(2, 1000), other_strand(copy)]),
        copy,
    ]
    found = LibrarySearch.of([DOC, BARI], np.array([1, 2])).search(*joined(texts))
    found = np.sort(found[found["bits"] > 200], order="query")
    assert found[["query", "strand", "profile", "leaf"]].tolist() == [(1, -1, 1, 2), (2, 1, 1, 2)]
    assert np.array(found[["start", "end"]].tolist()) == pytest.approx(
        np.array([[1000, 2726], [0, 1726]]), abs=30
    )


@pytest.mark.parametrize("model", [None, "fly", "arabidopsis"])
def test_segment_masks_real_copies_and_spares_the_exons(model):
    host = encode(FLY[0].letters)
    [found] = te.segment(model and te.shipped(model), genome_of(host, COPIA, BARI))
    mask = masked(found)
    assert mask[len(host) :].mean() > 0.7
    assert mask[: len(host)].mean() < 0.02
    assert not any(mask[a:b].any() for gene in ANNOTATION.genes for a, b in gene.parts)


def test_short_contigs_show_each_others_repeats():
    repeat = random_bases(0, 700, "AAACGTTT")
    contigs = [
        genome_of(random_bases(n, 3000), mutated(repeat, 0.05, n), random_bases(50 + n, 3000))[0]
        for n in range(1, 9)
    ]
    masks = np.array(list(map(masked, te.segment(None, contigs))))
    assert masks[:, 3000:3700].mean() > 0.9 > 0.05 > masks[:, :2900].mean()
    assert not masked(te.segment(None, contigs[:1])[0]).any()


def test_a_second_haplotype_is_no_repeat():
    host = encode(FLY[0].letters)
    found = te.segment(None, genome_of(host) + genome_of(mutated(host, 0.01)))
    assert np.mean(list(map(masked, found))) < 0.02


@pytest.mark.parametrize("by_proteins", [False, True])
def test_exons_to_train_on_are_the_hosts(by_proteins):
    proteins = [residues_of(gene.protein(FLY[0], STANDARD)) for gene in ANNOTATION.genes]
    genome = genome_of(encode(FLY[0].letters), COPIA, DOC)
    exons, _ = host_exons(genome, [COPIA], proteins if by_proteins else None)
    known = "".join(gene.protein(FLY[0], STANDARD) for gene in ANNOTATION.genes)
    found = [STANDARD.translate(letters_of(exon.spliced())) for exon in exons]
    middles = [own[len(own) // 2 :][:15] in known for own in found]
    assert len(exons) >= 8
    assert np.mean(middles) >= (1 if by_proteins else 0.5)
    assert all(int(exon.name.split("-")[-1]) <= len(FLY[0]) for exon in exons)


def test_the_shipped_profiles_stay_under_their_size():
    assert sum(path.stat().st_size for path in domains.FILE.parent.glob("*.*[zn]")) < 10**7
