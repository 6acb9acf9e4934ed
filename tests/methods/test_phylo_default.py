"""phylo-annotate's default method."""

from functools import cache

import numpy as np
import pytest

from genesuite.genes.alignment import GAP, Alignment
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import reverse_complement
from genesuite.io.formats.fasta import format_proteins
from genesuite.methods import ssa
from genesuite.methods.ssa import phylo, signals
from genesuite.methods.ssa.phylo import evidence, history, phylogeny
from genesuite.methods.ssa.phylo.comparison import compare
from genesuite.methods.ssa.phylo.lineages import lineages_of
from genesuite.methods.ssa.phylo.selection import REVERSED, effects_of
from genesuite.methods.ssa.phylo.substitution import Substitutions
from genesuite.signals.strand import Strand
from tests.evolving import HIV_ROWS, descendant, family, hiv_with, random_gene
from tests.helpers import HIV, STANDARD, fasta_records, random_sequence

TAT, REV = ((5840, 6055), (8368, 8435)), ((5979, 6055), (8368, 8664))
VPU = 6081, 6327
ALONE = ssa.annotate(HIV)
NINE = {gene.parts for gene in ALONE.genes} | {TAT, REV}


def first_row(alignment, **options):
    return phylo.annotate(alignment, targets=alignment.names[:1], **options).rows[0]


def parts(row):
    return {gene.parts for gene in row.annotation.genes}


@cache
def every_hiv_row():
    return phylo.annotate(Alignment.of(HIV_ROWS)).rows


def test_hiv_gets_its_nine_genes_and_the_spliced_ones_say_so():
    genes = every_hiv_row()[0].annotation.genes
    assert {gene.parts for gene in genes} == NINE
    spliced = [g for g in genes if g.attributes.get("flag") == "inferred_intron"]
    assert [g.protein(HIV, STANDARD)[:6] for g in spliced] == ["MDPVDP", "MAGRSG"]
    assert not any("*" in gene.protein(HIV, STANDARD) for gene in genes)


def test_the_same_gene_has_the_same_group_in_every_row():
    by_row = [[g.attributes["group"] for g in row.annotation.genes] for row in every_hiv_row()]
    assert len(set(by_row[0])) == 9
    # Some rows have a piece of a gene besides, and the tat of one has an early stop.
    shared = [[group for group in own if group in by_row[0]] for own in by_row]
    assert sum(own == by_row[0] for own in shared) == len(shared) - 1
    assert min(map(len, shared)) == 8


def test_a_row_does_not_depend_on_the_other_targets_or_the_order_of_rows():
    def scores(row):
        return {gene.parts: gene.probability for gene in row.annotation.genes}

    name = every_hiv_row()[3].annotation.sequence.name
    for rows, tolerance in (HIV_ROWS, 0), (dict(reversed(HIV_ROWS.items())), 0.01):
        [row] = phylo.annotate(Alignment.of(rows), targets=[name]).rows
        assert scores(row) == pytest.approx(scores(every_hiv_row()[3]), abs=tolerance)


def test_the_reverse_complement_gives_the_mirrored_genes():
    row = first_row(Alignment.of({n: reverse_complement(t) for n, t in HIV_ROWS.items()}))
    assert {gene.mirrored(len(HIV)).parts for gene in row.annotation.genes} == NINE


def test_the_origin_of_a_circle_changes_no_protein():
    def proteins(origin):
        rows = {n: (t[origin:] + t[:origin]) for n, t in HIV_ROWS.items()}
        found = first_row(Alignment.of(rows, circular=True)).annotation
        return {g.protein(found.sequence, STANDARD): g.probability for g in found.genes}

    assert {gene.protein(HIV, STANDARD) for gene in ALONE.genes} <= set(proteins(3001))
    assert proteins(6500) == pytest.approx(proteins(3001), abs=0.03)


def test_weighing_entries_in_batches_changes_nothing(monkeypatch):
    monkeypatch.setattr(evidence, "MOST_CELLS", 2000)
    found, whole = first_row(Alignment.of(HIV_ROWS)).annotation, every_hiv_row()[0].annotation
    assert [g.probability for g in found.candidates] == pytest.approx(
        [g.probability for g in whole.candidates]
    )


@pytest.mark.parametrize("copies", [1, 4])
def test_identical_rows_give_exactly_the_single_sequence_answer(copies):
    found = first_row(Alignment.of({f"r{n}": HIV.letters for n in range(copies)})).annotation
    assert [(g.parts, g.probability) for g in found.genes] == [
        (g.parts, g.probability) for g in ALONE.genes
    ]
    assert found.candidates == ALONE.candidates


def test_the_answer_leaves_the_single_sequence_one_smoothly():
    def distance(time):
        rows = family(HIV.letters, [g.parts[-1] for g in ALONE.genes], time, 0, generations=2)
        found = first_row(Alignment.of(rows)).annotation
        old, new = (
            {
                g.right: g.probability
                for g in a.genes + a.candidates
                if "inferred_intron" not in g.flags
            }
            for a in (ALONE, found)
        )
        return max(abs(probability - new.get(end, 0)) for end, probability in old.items())

    assert 0 < distance(0.0002) < 0.03
    assert distance(0.0002) < distance(0.003) < distance(0.1)


def test_partial_rows_lose_no_gene():
    def halved(n, text):
        return text[:5500].ljust(len(text), "-") if n in (1, 5) else "N" * 700 * n + text[700 * n :]

    assert parts(first_row(hiv_with(halved))) == NINE


def test_misaligned_stretches_and_a_reversed_row_are_set_aside():
    def spoilt(n, text):
        at = 1000 * n
        return (
            reverse_complement(text)
            if n == 2
            else text[:at] + text[at + 4 : at + 900] + "ACGT" + text[at + 900 :]
        )

    outcome = phylo.annotate(hiv_with(spoilt), targets=[HIV.name, "K03454"])
    assert parts(outcome.rows[0]) == NINE
    assert [name for name, share in outcome.misaligned.items() if share > 0.3] == ["K03454"]
    backwards = outcome.rows[1].annotation
    assert {g.parts for g in backwards.genes} == {
        g.parts for g in ssa.annotate(backwards.sequence).genes
    }


def test_a_gene_that_most_lineages_have_lost_is_kept():
    columns = Alignment.of(HIV_ROWS).columns(0)

    def without_vpu(n, text):
        letters = list(text)
        for at in range(VPU[0], VPU[0] + 150, 30) if n not in (1, 4) else ():
            letters[columns[at]], letters[columns[at + 1]], letters[columns[at + 2]] = "TAA"
        return "".join(letters)

    assert (VPU,) in parts(first_row(hiv_with(without_vpu)))


@cache
def nested():
    """A long gene, with an ORF of 60 codons inside that one sequence does not call."""
    rng = np.random.default_rng(5)
    while True:
        host = random_gene(rng, 600)
        letters = "CCACC" * 8 + host[:450] + "C"
        letters += "CTAACC" + random_gene(rng, 60) + "CC" + host[639:] + "CCT" * 20
        if "*" not in STANDARD.translate(letters[40:1837]):
            return letters, (40, 1840), (497, 677)


def nested_row(is_real):
    letters, host, inner = nested()
    row = first_row(Alignment.of(family(letters, [host, inner][: 1 + is_real], 0.15, 1, 4)))
    return row, [overlap for overlap in row.overlaps if overlap.gene.right == inner[1]]


def test_evolution_tells_a_real_overlapping_gene_from_the_same_orf_by_chance():
    _, host, inner = nested()
    (real, [overlap]), (chance, listed) = nested_row(True), nested_row(False)
    assert (parts(real), parts(chance)) == ({(host,), (inner,)}, {(host,)})
    assert (real.overlaps[0], overlap.name, overlap.host) == (overlap, "root_g2", "root_g1")
    assert (overlap.rows_compared, overlap.rows_open, overlap.rows_with_start) == (16, 16, 16)
    assert overlap.silent < 0.4 * overlap.silent_expected
    assert all(o.gene.probability < 0.05 and o.rows_open < 16 for o in listed)


def test_the_synonymous_track_dips_only_at_a_real_overlap():
    inside, outside = np.arange(540, 630), np.arange(800, 1700)
    real, chance = nested_row(True)[0].synonymous, nested_row(False)[0].synonymous
    assert real.at(inside).mean() < 0.4
    for track, where in (real, outside), (chance, outside), (chance, inside):
        assert track.at(where).mean() == pytest.approx(1, abs=0.25)


def with_inner_stop(shared):
    """Gag, with a stop at codon 250 in every row or in the first alone."""
    letters = HIV.letters[700:2400]
    rows = family(letters, [(106, 1603)], 0.08, 0)
    stopped = {
        n: t[:853] + "TAGGTA" + t[859:] if shared or n == "root" else t for n, t in rows.items()
    }
    return first_row(Alignment.of(stopped)).annotation


def test_a_conserved_stop_before_more_coding_is_read_through():
    found = with_inner_stop(shared=True)
    short, long = found.genes[:2]
    assert (short.parts, long.parts) == (((106, 856),), ((106, 1603),))
    assert long.attributes["flag"] == "inferred_readthrough"
    assert long.attributes["transl_except"] == "(pos:854..856,aa:OTHER)"
    assert fasta_records(format_proteins([found]).decode())["root_g2"].index("X") == 249


def test_a_stop_of_one_row_alone_is_flagged_and_not_read_through():
    genes = with_inner_stop(shared=False).genes
    assert genes[0].parts == ((106, 856),)
    assert "stop_not_in_relatives" in genes[0].attributes["flag"]
    assert not any(gene.left < 856 < gene.right for gene in genes)


@pytest.mark.parametrize(("sign", "origin"), [(1, 0), (-1, 0), (1, 3300), (-1, 3500)])
def test_both_halves_of_a_gene_that_a_lost_base_splits_are_flagged(sign, origin):
    rows = family(HIV.letters[700:5200], [(106, 1603), (1401, 4407)], 0.05, 0, generations=2)
    rows["root"] = rows["root"][:3400] + "-" + rows["root"][3401:]
    rows = {n: t[origin:] + t[:origin] for n, t in rows.items()}
    rows = {n: t if sign > 0 else reverse_complement(t) for n, t in rows.items()}
    genes = first_row(Alignment.of(rows, circular=origin > 0)).annotation.genes
    long = sorted((gene for gene in genes if gene.length > 600), key=lambda gene: gene.length)
    rest, gag, gag_pol = (gene.attributes.get("flag") for gene in long)
    assert gag is None
    assert "stop_not_in_relatives" in gag_pol
    assert "begins_earlier_in_relatives" in rest


def test_known_genes_are_kept_and_nothing_shares_their_codons():
    known = [Gene(1, TAT, name="tat"), Gene(1, ((6102, 6327),), name="short")]
    row = first_row(Alignment.of(HIV_ROWS), known={HIV.name: known})
    assert parts(row) == NINE - {(VPU,)} | {((6102, 6327),)}
    assert [g.name for g in row.annotation.genes if "known" in g.attributes] == ["tat", "short"]


def test_sequence_that_evolves_freely_has_no_genes():
    rows = family(random_sequence(3, 8000).letters, [], 0.1, 0)
    assert not parts(first_row(Alignment.of(rows)))


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("circular", [False, True])
@pytest.mark.parametrize(
    "rows",
    [
        ["A", "C"],
        ["ACGTA", "AC-TT", "---T-"],
        ["N" * 200, "N" * 200],
        ["ACGT" * 50 + "-" * 200, "-" * 200 + "TTGA" * 50, "N" * 400],
        ["A" * 400, "A" * 399 + "C"],
        ["ATG" * 150, "ATG" * 100 + "ACG" * 50],
    ],
)
def test_degenerate_alignments_give_finite_results(rows, circular, method):
    alignment = Alignment.of({f"r{n}": row for n, row in enumerate(rows)}, circular)
    with np.errstate(invalid="raise", divide="raise"):
        found = phylo.annotate(alignment, method=method).rows
    assert len(found) == len(rows)
    assert all(np.isfinite(row.synonymous.values).all() for row in found)
    assert all(0 <= g.probability <= 1 + 1e-9 for row in found for g in row.annotation.genes)


@pytest.mark.parametrize("circular", [False, True])
def test_sums_over_the_history_agree_with_plain_loops(circular):
    rng, letters = np.random.default_rng(0), random_sequence(0, 100).letters
    rows = {f"r{n}": descendant(letters, [], 0.1, rng) for n in range(4)}
    alignment = Alignment.of(rows, circular)
    past = history.infer(alignment, phylogeny.estimate(alignment.cells, None))
    lineages = lineages_of(past, past.phylogeny.tree.rooted_at(2), -1)
    changes, chances = lineages.changes, lineages.chances
    values = rng.normal(size=(len(changes.at), 3))
    begin = rng.integers(40, size=20) + 70 * circular
    end = begin + 3 * rng.integers(20, size=20)
    sums = np.zeros((len(lineages.tree), 20))
    for (change, place), value in np.ndenumerate(values):
        for n in range(20):
            codons = np.arange(begin[n], end[n], 3) % 100
            sums[changes.branch[change], n] += value * ((changes.at[change] - place) in codons)
    assert sums.any()
    assert lineages.by_branch(values, begin, end) == pytest.approx(sums)

    slots, table = rng.integers(3, size=100), rng.random((3, 4**5, 2))
    totals = np.zeros((100, 2))
    for key, time in zip(chances.key, chances.time, strict=True):
        at, word = 99 - key // 4**5, REVERSED[key % 4**5]
        totals[at] += time * table[slots[at], word] * past.trusted[2, 99 - at]
    model = Substitutions.fit(lineages, effects_of(STANDARD), slots)
    assert model.expected(table) == pytest.approx(totals)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_gene_across_a_long_gap_of_its_own_row_is_flagged(sign):
    rows = family(HIV.letters[700:2400], [(106, 1603)], 0.05, 0, generations=2)
    rows["root"] = rows["root"][:700] + "-" * 300 + rows["root"][1000:]
    rows = {n: t if sign > 0 else reverse_complement(t) for n, t in rows.items()}
    gapped, whole = phylo.annotate(Alignment.of(rows), targets=["root", "row0"]).rows
    flags = [
        {g.length: g.attributes.get("flag") for g in row.annotation.genes}
        for row in (gapped, whole)
    ]
    assert (flags[0][1197], flags[1][1497]) == ("spans_long_gap", None)


def test_the_posterior_of_a_first_exon_holds_its_probability():
    found = [
        (gene.probability, row.annotation.frames[gene.left % 3 + 1].at(gene.left + 30))
        for row in every_hiv_row()
        for gene in row.annotation.genes
        if gene.attributes.get("flag") == "inferred_intron"
    ]
    stated, shown = zip(*found, strict=True)
    assert min(stated) < 0.97
    assert np.all(np.array(shown) > np.array(stated) - 1e-6)
    assert np.median(np.subtract(shown, stated)) < 0.05


@pytest.mark.parametrize("circular", [False, True])
def test_each_row_is_read_in_its_own_frame(circular):
    rng, letters = np.random.default_rng(1), random_sequence(1, 90, letters="AATTGC").letters
    gaps = rng.random((5, 90)) < 0.1
    gaps[:, -1] = gaps[0, gaps.all(axis=0)] = False
    rows = ["".join(np.where(own, "-", list(letters))) for own in gaps]
    alignment = Alignment.of({f"r{n}": row for n, row in enumerate(rows)}, circular)
    relatives = compare(alignment, None, STANDARD).relatives(0, 1, np.ones(5))
    written = [row * (1 + 2 * circular) for row in rows]
    columns = [column for column, letter in enumerate(written[0]) if letter != "-"]
    for _ in range(50):
        begin = int(rng.integers(50 + 80 * circular))
        places = begin, begin + int(rng.integers(20)), begin + 20
        expected = []
        for row in written:
            first, codon, last = (len(row[: columns[at]].replace("-", "")) for at in places)
            last += row[columns[places[2]] - 1] == "-"  # a gap stands for the base after it
            codons = (row.replace("-", "")[at : at + 3] for at in range(first, last))
            expected.append("*" in map(STANDARD.translate, list(codons)[(codon - first) % 3 :: 3]))
        assert relatives.stopping(places[1], begin, places[2]).tolist() == expected


def test_a_given_tree_is_scaled_alike_from_a_sample_of_the_columns(monkeypatch):
    cells = Alignment.of(HIV_ROWS).cells
    whole = phylogeny.estimate(cells, None).tree
    monkeypatch.setattr(phylogeny, "FITTED_CELLS", cells.shape[1] * len(whole) // 3 + 1)
    in_years = whole.with_lengths(1000 * whole.length)
    assert phylogeny.estimate(cells, in_years).tree.length == pytest.approx(whole.length, rel=0.05)


@pytest.mark.parametrize("circular", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
def test_splice_sites_are_scored_on_each_row_s_own_bases(sign, circular):
    rng = np.random.default_rng(2)
    rows = {
        f"r{n}": "".join(np.where(rng.random(200) < 0.05, "-", list(letters)))
        for n, letters in enumerate([HIV.letters[6000:6100] + HIV.letters[8320:8420]] * 4)
    }
    alignment = Alignment.of(
        {name: row if sign > 0 else reverse_complement(row) for name, row in rows.items()}, circular
    )
    relatives = compare(alignment, None, STANDARD).relatives(0, sign, np.ones(4))
    positions = np.arange(len(alignment.sequences[0]))
    for kind, profile in enumerate((signals.DONOR, signals.ACCEPTOR)):
        found = relatives.splice_bits(kind, positions)
        assert (found > 0).any()
        for row, sequence in enumerate(alignment.sequences):
            strand, has_base = Strand(sequence, sign, STANDARD), alignment.cells[row, ::sign] != GAP
            own = (has_base.cumsum() - has_base)[relatives.columns] + strand.turn.start
            expected = profile.score(strand.bases, own)
            assert found[:, row].clip(0) == pytest.approx(expected.clip(0))


def test_reading_branches_in_batches_changes_nothing(monkeypatch):
    monkeypatch.setattr(history, "BRANCHES", 3)
    found, whole = first_row(Alignment.of(HIV_ROWS)).annotation, every_hiv_row()[0].annotation
    assert [g.probability for g in found.genes] == pytest.approx(
        [g.probability for g in whole.genes]
    )
