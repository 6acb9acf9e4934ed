"""Both methods on a simulated species, with elements that no model was trained on."""

import itertools
import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from genesuite.genes.sequence import Sequence, encode, reverse_complement
from genesuite.io.annotations import read_annotations
from genesuite.io.formats.model import read_model
from genesuite.io.sequences import read_sequences
from genesuite.methods import te
from genesuite.methods.te import dinucleotides, folds, paper, paper_composite, windows, words
from genesuite.methods.te.homology import MATCH, HitEvidence, bridges, on_places
from genesuite.methods.te.training import FoldModels
from tests import te_simulation as simulation
from tests.helpers import DATA, INPUTS, STANDARD, random_sequence

GENOME = read_sequences(str(DATA / "te_genome.fa.gz"))
GENES = te.host_genes(read_annotations(str(DATA / "te_genes.gff3"), STANDARD, GENOME))[0]
STORED = read_model(str(DATA / "te_model.json.gz"), "te-classify", te.FORMAT_VERSION, te.from_json)
COPIES = [line.split() for line in (DATA / "te_copies.bed").read_text().splitlines()]
FAMILIES = [
    te.Example(
        name, 1 + name.startswith(("hAT", "Hel")), encode(GENOME[0].letters[int(a) : int(b)])
    )
    for _, a, b, name in COPIES
]


def elements(seed, each):
    rng = np.random.default_rng(seed)
    return [
        te.Example(f"{kind}{n}", te.LABELS.index(label), encode(simulation.element(rng, kind)[0]))
        for kind, label in simulation.ORDERS.items()
        for n in range(each)
    ]


@cache
def model_of(method):
    return STORED if method == "default" else te.Trainer("paper").train(elements(5, 6) + GENES)


@pytest.fixture(params=["default", "paper"])
def model(request):
    return model_of(request.param)


def hit(start, end, label, query=0, along=(0, 100), subject="x", bits=500.0):
    return query, start, end, label, bits, False, subject, 95.0, *along


def hits(*rows):
    return np.array(list(rows), MATCH)


def test_genes_are_cut_out_on_their_sense_strand():
    assert len(GENES) == 48
    for gene in GENES:
        protein = STANDARD.translate("".join("ACGT"[base] for base in gene.spliced()))
        assert (protein[0], protein.find("*")) == ("M", len(protein) - 1)


def test_new_sequences_get_their_class_on_either_strand(model):
    rng, new = np.random.default_rng(7), elements(6, 3)
    sequences = [e.bases for e in new] + [encode(simulation.gene(rng)[0]) for _ in range(6)]
    calls = model.classify(sequences)
    assert list(calls.best) == [e.label for e in new] + [0] * 6
    other = model.classify([3 - bases[::-1] for bases in sequences])
    assert other.probabilities == pytest.approx(calls.probabilities)


def test_a_saved_model_gives_the_same_probabilities(model):
    again = te.from_json(json.loads(json.dumps(te.to_json(model))))
    sequences = [e.bases[300:500] for e in elements(6, 1)]
    expected = te.classify(model, sequences).probabilities
    assert te.classify(again, sequences).probabilities == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("species", ["fly", "arabidopsis", "worm"])
def test_what_is_like_no_class_gets_no_label(species):
    odd = ["", "A", "N" * 900, "A" * 900, "CA" * 500, "AATAACATAG" * 90]
    noise = [encode(random_sequence(seed, 2000).letters) for seed in range(10)]
    assert set(te.shipped(species).classify(noise).labels(0.8)) == {"unknown"}
    calls = te.classify(te.shipped(species), list(map(encode, odd)))
    assert set(calls.classifications(0.8)) == {"Unknown"}
    assert calls.notes(0.8)[:6] == ["too_short"] * 3 + ["tandem_repeat"] * 3
    assert np.isfinite(calls.probabilities).all()


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_shipped_worm_model_knows_real_worm_genes(method):
    genome = read_sequences(str(INPUTS / "annotation" / "genome.fa"))[:1]
    with pytest.warns(UserWarning, match="that the genome lacks"):
        found = read_annotations(str(INPUTS / "annotation" / "base.gff3"), STANDARD, genome)
    genes = te.host_genes(found)[0]
    assert set(te.classify(te.shipped("worm", method), [g.bases for g in genes]).best) == {0}


@pytest.mark.parametrize(("figure", "arrows"), [("a", 16), ("b", 23), ("c", 18)])
def test_the_papers_structures(figure, arrows):
    moves = paper.structure(figure)
    assert np.count_nonzero(moves) == arrows
    assert moves.sum(axis=1) == pytest.approx(1)
    assert list(moves[[0, 1, 2, 3], [1, 2, 0, 3]]) == [0.995] * 4
    assert (moves[:3, :3] > 0).all()  # the frameshifts


def test_the_papers_likelihood_is_the_sum_over_all_paths():
    own, letters, total = model_of("paper").hmms[1], "ACGTTA", 0
    codes = words.words(encode(letters), 3)
    for path in itertools.product(range(4), repeat=len(letters) + 1):
        emitted = [4 * own.emissions[s, c] for s, c in zip(path[3:], codes[2:], strict=True)]
        total += (
            own.initial[path[0]] * own.transitions[path[:-1], path[1:]].prod() * np.prod(emitted)
        )
    assert own.log_odds(encode(letters)) == pytest.approx(np.log(total))


def test_baum_welch_finds_the_reading_frame_without_labels():
    letters, (start, end) = simulation.element(np.random.default_rng(3), "LINE/L1")
    states = model_of("paper").hmms[1].best_states(encode(letters))
    assert (states[start:end] == np.arange(end - start) % 3).mean() > 0.9
    assert (states[:start] == paper.I).mean() > 0.7


def test_with_the_terminal_state_a_path_begins_and_ends_in_it():
    settings = paper.Settings(te_order=1, terminal_state=True)
    own = paper.train_class(elements(5, 2), 1, settings, words.stop_words(1), 0)
    assert own.emissions.shape == (5, 16)
    assert own.best_states(elements(6, 1)[0].bases[400:700])[-1] == paper.T


def test_a_mirrored_hmm_reads_the_other_strand():
    own, bases = model_of("paper").hmms[1], elements(6, 1)[0].bases
    mirrored, other = paper_composite.mirrored(own), 3 - bases[::-1]
    assert mirrored.log_odds(other) == pytest.approx(own.log_odds(bases), rel=0.1)
    assert (mirrored.best_states(other)[::-1] == own.best_states(bases)).mean() > 0.95


def test_expected_dinucleotides_are_those_of_the_genes(model):
    seen = np.zeros((3, 16))
    for gene in GENES:
        words.add_words(seen, gene.spliced(), np.arange(len(gene.spliced())) % 3)
    expected = dinucleotides.expected(model)
    assert expected[0, :3] == pytest.approx(seen / seen.sum(axis=1, keepdims=True), abs=0.005)
    assert expected.sum(axis=2) == pytest.approx(1)


def test_relatives_and_the_parts_of_an_element_share_a_fold():
    examples = elements(5, 8)
    examples += [
        replace(examples[0], name="piece", bases=3 - examples[0].bases[900:200:-1]),
        *(replace(e, name=name) for e, name in zip(elements(8, 1), ("x_LTR", "x-I"), strict=False)),
    ]
    groups = folds.groups(examples)
    assert (groups[-3], groups[-2], len(set(groups))) == (groups[0], groups[-1], 33)
    fold_of = folds.k_folds(examples, 4, 0)
    assert (fold_of[-3], fold_of[-2]) == (fold_of[0], fold_of[-1])
    assert list(np.bincount(fold_of[16:32])) == [4] * 4


def test_cross_validation_finds_nothing_in_labels_that_mean_nothing():
    rng = np.random.default_rng(0)
    examples = [replace(e, label=1 + int(rng.integers(2))) for e in elements(5, 40)[40:80]] + GENES
    calls = te.cross_validate(te.Trainer(), examples, np.arange(len(examples)) % 2)[0]
    assert np.mean(calls.best[:40] == [e.label for e in examples[:40]]) < 0.7
    assert set(calls.best[40:]) == {0}


def test_no_jackknife_model_depends_on_the_family_that_it_leaves_out():
    examples = elements(5, 2) + GENES
    swapped = [replace(examples[0], bases=elements(9, 1)[0].bases), *examples[1:]]
    fold_of = folds.jackknife(examples, 0)
    one, other = (
        FoldModels.quick(te.Trainer("paper"), x, fold_of, map) for x in (examples, swapped)
    )
    assert te.to_json(one.without(fold_of[0])) == te.to_json(other.without(fold_of[0]))
    assert te.to_json(one.without(fold_of[1])) != te.to_json(other.without(fold_of[1]))


def test_a_hit_counts_by_how_much_it_covers():
    calls = STORED.classify([GENES[0].bases] * 4)
    calls = replace(calls, probabilities=np.tile([0.8, 0.1, 0.1], (4, 1)))
    matches = hits(hit(0, 1000, 2), hit(0, 20, 2, 1), hit(0, 20, 2, 1), hit(0, 1000, 0, 2))
    whole, inner, host, none = HitEvidence(matches, [1000] * 4).weigh(calls).probabilities
    assert whole[2] > 0.8 > 0.3 > inner[2] > 0.1
    assert host[0] > 0.95
    assert none == pytest.approx([0.8, 0.1, 0.1])


@pytest.mark.parametrize("seed", range(5))
def test_hits_cover_what_their_bases_do(seed):
    rng, covered = np.random.default_rng(seed), np.zeros((3, 3, 300), dtype=bool)
    rows = [
        hit(*sorted(rng.choice(301, 2, replace=False)), *rng.integers(3, size=2)) for _ in range(14)
    ]
    for query, start, end, label, *_ in rows:
        covered[query, label, start:end] = True
    assert HitEvidence(hits(*rows), [300] * 3).coverage()[:, 0] == pytest.approx(
        covered.mean(axis=2)
    )


def test_a_spliced_place_takes_the_share_of_a_hit_that_lies_in_its_parts():
    found = hits(hit(0, 900, 1), hit(210, 290, 2), hit(190, 350, 2), hit(100, 200, 1, query=1))
    own = on_places(found, [(1, ((500, 600),)), (0, ((100, 200), (300, 400)))])
    assert own[["query", "start", "end", "label"]].tolist() == [(1, 0, 200, 1), (1, 90, 150, 2)]
    assert own["bits"] == pytest.approx([500 * 200 / 900, 500 * 60 / 160])


def test_only_hits_that_follow_on_are_bridged():
    def bridged(**second):
        return np.transpose(bridges(hits(hit(400, 500, 1, **second), hit(0, 100, 1)))).tolist()

    assert bridged(along=(410, 510)) == [[100, 400, 1]]
    assert bridged(along=(105, 205)) == []
    assert bridged(along=(410, 510), subject="y") == []


def test_weaker_hits_within_a_hit_change_no_segment():
    best, weaker = hit(9000, 9900, 1), [hit(n, n + 101, 1, bits=50.0) for n in range(9001, 9700, 7)]
    one, many = (te.segment(STORED, GENOME, x)[0] for x in (hits(best), hits(best, *weaker)))
    assert one.segments == many.segments
    assert sum(own.matched for own in one.segments) == 900


def painted(found):
    labels = np.full(len(found.sequence), "", dtype=object)
    for one in found.segments:
        labels[one.start : one.end] = one.label
    return labels


def test_segments_tile_the_genome_and_find_its_copies(model):
    found = te.segment(model, GENOME, families=FAMILIES)[0]
    labels, truth = painted(found), np.zeros(len(GENOME[0]), dtype=bool)
    assert all(labels)
    for _, start, end, name in COPIES:
        truth[int(start) : int(end)] = True
        own = "class1" if name.startswith(("Gypsy", "L1")) else "class2"
        assert (labels[int(start) : int(end)] == own).mean() > 0.6
    assert np.isin(labels[~truth], ["gene", "intergenic"]).mean() > 0.98
    assert found.transposon.at(np.flatnonzero(truth)).mean() > 0.8


def test_windows_join_without_a_seam(model, monkeypatch):
    whole = te.segment(model, GENOME, families=FAMILIES)[0]
    monkeypatch.setattr(windows, "WINDOW", 25_000)
    found = te.segment(model, GENOME, families=FAMILIES)[0]
    classes = [
        np.char.replace(painted(x).astype(str), "intergenic", "gene") for x in (found, whole)
    ]
    assert np.equal(*classes).mean() > 0.99
    assert all(a.label != b.label for a, b in itertools.pairwise(found.segments))


def test_gaps_and_degenerate_sequences_are_no_transposons():
    texts = "N" * 500, "A", "AT" * 3000, GENOME[0].letters[4000:4700] + "N" * 77 + "ACGT"
    blank, one, simple, broken = te.segment(STORED, [Sequence("s", text) for text in texts])
    assert blank.segments == []
    assert [s.label for s in one.segments + simple.segments] == ["intergenic"] * 2
    assert list(np.flatnonzero(painted(broken) == "")) == list(range(700, 777))
    assert not broken.transposon.at(np.arange(700, 777)).any()


@pytest.mark.parametrize("strand", [1, -1])
def test_coding_reads_through_a_frameshift(model, strand):
    letters, (start, end) = simulation.element(np.random.default_rng(4), "DNA/hAT")
    protein, lost = STANDARD.translate(letters[start:end]), start + 400
    broken = letters[:lost] + letters[lost + 1 :]
    sequence = Sequence("x", broken if strand > 0 else reverse_complement(broken))
    gene = max(te.find_coding(model, sequence).genes, key=lambda gene: gene.length)
    assert (gene.strand, len(gene.parts), gene.frameshift) == (strand, 2, "inferred")
    assert protein[20:110] in gene.protein(sequence, STANDARD)
    assert protein[160:-20] in gene.protein(sequence, STANDARD)


def test_coding_crosses_no_short_scaffold_gap(model):
    letters, (start, _) = simulation.element(np.random.default_rng(4), "DNA/hAT")
    gap = start + 450
    sequence = Sequence("x", letters[:gap] + "N" * 12 + letters[gap + 12 :])
    genes = te.find_coding(model, sequence).genes
    assert {gene.right <= gap for gene in genes} == {True, False}
    assert all(gene.right <= gap or gene.left >= gap + 12 for gene in genes)


def test_a_decayed_copy_is_read_as_such():
    rng = np.random.default_rng(4)
    letters, (start, end) = simulation.element(rng, "LINE/L1")
    letters = list(letters)
    for place in rng.integers(start, end, 50):
        letters[place] = rng.choice(["A", "C", "G", "T"] * 2 + [""])
    genes = te.find_coding(STORED, Sequence("x", "".join(letters))).genes
    assert {gene.attributes["decay"] for gene in genes} == {"decayed"}
    assert sum(gene.length for gene in genes) == pytest.approx(end - start, rel=0.15)


@pytest.mark.parametrize("letters", ["A", "N" * 900, "A" * 900, "CAG" * 400, "CA" * 500])
def test_simple_repeats_do_not_code(letters):
    assert te.find_coding(te.shipped("fly"), Sequence("x", letters), tracks=True).genes == ()


@pytest.mark.parametrize("copies", [2, 3, 8])
def test_duplicated_host_dna_is_no_transposon(copies):
    rng = np.random.default_rng(0)
    unit = simulation.plain(rng, "gene", 3000) + simulation.gene(rng)[0]
    found = te.segment(STORED, [Sequence("x", unit * copies)])[0]
    assert set(painted(found)) == {"gene", "intergenic"}


def test_composition_alone_calls_no_transposon():
    start, end = map(int, COPIES[0][1:3])
    alone, helped = (
        np.isin(painted(te.segment(STORED, GENOME, x)[0]), ["class1", "class2"])
        for x in (hits(), hits(hit(start, start + 200, 1)))
    )
    assert not alone.any()
    assert helped[start : start + 200].all()
    assert helped.sum() - helped[start:end].sum() < 100
