"""Circles that begin at different places, or lie on different strands."""

from functools import cache

import numpy as np
import pytest

from genesuite.genes.alignment import GAP, Alignment
from genesuite.genes.sequence import N, encode, other_strand, reverse_complement
from genesuite.methods.ssa import phylo
from genesuite.methods.ssa.phylo import (
    paper,
    phylogeny,
    profile,
    relatives,
    turning,
)
from genesuite.methods.ssa.phylo.comparison import compare
from tests.evolving import HIV_ROWS, descendant, family
from tests.helpers import HIV, STANDARD, random_sequence

# Without its terminal repeats, HIV-1 stands in for a circle with a frameshift and an intron.
CIRCLES = {name: text[700:9300] for name, text in HIV_ROWS.items()}
TAT_INTRON, SLIPPERY_SITE = 6400, 1400


def deposited(letters, origin, strand=1):
    letters = letters.replace("-", "")
    turned = letters[origin:] + letters[:origin]
    return turned if strand > 0 else reverse_complement(turned)


def padded(rows):
    """The worst that an aligner could do."""
    width = max(map(len, rows.values()))
    return {name: text.ljust(width, "-") for name, text in rows.items()}


def hiv_circles(origins, strands):
    laid = zip(CIRCLES.items(), origins, strands, strict=False)
    return Alignment.of(padded({n: deposited(t, *way) for (n, t), *way in laid}), circular=True)


def proteins(row):
    found = row.annotation
    return {gene.protein(found.sequence, STANDARD): gene for gene in found.genes}


@cache
def on_one_origin():
    outcome = phylo.annotate(Alignment.of(CIRCLES, circular=True), targets=[HIV.name])
    assert not outcome.displaced
    return outcome.rows[0]


@pytest.mark.parametrize("strand", [1, -1])
@pytest.mark.parametrize("origin", [TAT_INTRON, SLIPPERY_SITE])
@pytest.mark.parametrize("turned", ["the target", "the others"])
def test_a_row_gets_the_same_proteins_wherever_the_rows_begin(turned, origin, strand):
    origins = [origin + 7 * n for n in range(8)]
    if turned == "the target":
        alignment = hiv_circles([origin] + [0] * 7, [strand] + [1] * 7)
    else:
        alignment = hiv_circles([0, *origins], [1] + [strand] * 7)
    outcome = phylo.annotate(alignment, targets=[HIV.name])
    [row], expected = outcome.rows, on_one_origin()
    assert row.annotation.sequence == alignment.sequences[0]
    assert {p: g.flags for p, g in proteins(row).items()} == {
        p: g.flags for p, g in proteins(expected).items()
    }
    assert sum("inferred_intron" in gene.flags for gene in row.annotation.genes) == 2
    assert row.changes_per_site == pytest.approx(expected.changes_per_site, rel=0.03)
    assert outcome.displaced


@cache
def gag_before_and_after_turning():
    rows = family(HIV.letters[700:2400], [(106, 1603)], 0.04, 0, generations=2)
    ways = (0, 1), (0, 1), (801, -1), (0, -1), (1200, 1)
    turned = {n: deposited(t, *way) for (n, t), way in zip(rows.items(), ways, strict=True)}
    return Alignment.of(rows, circular=True), Alignment.of(turned, circular=True)


def test_turning_rows_without_indels_changes_no_probability_or_group():
    before, after = (phylo.annotate(own).rows for own in gag_before_and_after_turning())
    groups = set()
    for old, new in zip(map(proteins, before), map(proteins, after), strict=True):
        assert {p: g.probability for p, g in new.items()} == pytest.approx(
            {p: g.probability for p, g in old.items()}, abs=0.02
        )
        groups |= {(old[p].notes["group"], new[p].notes["group"]) for p in old}
    assert len(groups) == len(dict(groups)) == len({new for _, new in groups})


def test_the_paper_s_emissions_follow_a_turned_row():
    straight, turned = gag_before_and_after_turning()
    tree = phylogeny.estimate(straight.cells, None).tree
    old, new = (
        paper.Sites.of(own, tree, 4, STANDARD).factors(paper.Evolution())[0]
        for own in (straight, turning.on_one_origin(turned)[0])
    )
    assert new[2:490] == pytest.approx(old[1202:1690])


@pytest.mark.parametrize("sign", [1, -1])
def test_frames_and_signals_of_relatives_are_read_over_both_origins(sign):
    letters = random_sequence(4, 700).letters
    rows = {"a": letters, "b": letters[:350] + letters[351:], "c": letters, "d": letters}
    ways = (100, -1), (500, 1), (0, 1), (333, -1)
    turned = {n: deposited(t, *way) for (n, t), way in zip(rows.items(), ways, strict=True)}
    alignment = Alignment.of(padded(turned), circular=True)
    kin = compare(alignment, None, STANDARD).relatives(0, sign, np.ones(4))
    own = deposited(letters, 100, -sign) * 3
    starts = np.array([at for at in range(700, 1400) if own.startswith("ATG", at)])
    assert kin.have(relatives.START, starts)[:, [0, 2, 3]].all()
    lost = 250 if sign < 0 else 449  # the base that row b lacks
    first = np.arange(lost + 60, lost + 1300, 100)
    shifted = kin.shifted(first, first + 300)
    assert shifted[:, 1].tolist() == ((lost - first) % 700 < 300).tolist()
    assert not shifted[:, 2:].any()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_gene_over_a_long_gap_at_the_alignment_s_ends_is_flagged(sign):
    rows = family(HIV.letters[700:2400], [(106, 1603)], 0.05, 0, generations=2)
    rows = {name: deposited(text, 850, sign) for name, text in rows.items()}
    rows["root"] = "-" * 150 + rows["root"][150:-150] + "-" * 150
    gapped, whole = (
        {gene.length: gene.flags for gene in row.annotation.genes}
        for row in phylo.annotate(Alignment.of(rows, True), targets=["root", "row0"]).rows
    )
    assert "spans_long_gap" in gapped[1197]
    assert not whole[1497]


def test_a_piece_over_the_origin_is_laid_on_both_ends():
    letters = random_sequence(0, 1500).letters
    rows = {"a": letters, "b": letters, "piece": reverse_complement(letters[-300:] + letters[:200])}
    alignment, displaced = turning.on_one_origin(Alignment.of(padded(rows), {"a", "b"}))
    assert displaced == ["piece"]
    assert alignment.columns(2).tolist() == [*range(1200, 1500), *range(200)][::-1]


def test_rows_that_begin_together_keep_the_given_alignment():
    letters = random_sequence(0, 1500).letters
    rows = {
        "a": letters,
        "short": "-" * 200 + letters[200:],
        "odd": random_sequence(1, 1500).letters,
    }
    given = Alignment.of(rows, circular=True)
    assert turning.on_one_origin(given) == (given, [])


@pytest.mark.parametrize("seed", range(12))
def test_every_base_keeps_a_column_of_its_own(seed):
    rng, letters = np.random.default_rng(seed), random_sequence(seed, 600).letters
    rows = {"first": letters, "again": deposited(letters, 300), "N": "N" * 50, "one": "A"}
    rows |= {"odd": random_sequence(99, 400).letters, "twice": letters * 2 + letters[:100]}
    for number in range(4):
        text, at = descendant(letters, [], 0.15, rng), int(rng.integers(500))
        text = text[:at] + "ACGTN"[: rng.integers(6)] * 8 + text[at + int(rng.integers(60)) :]
        rows[f"r{number}"] = deposited(text, int(rng.integers(500)), rng.choice([1, -1]))
    circles = {name for name in rows if name == "first" or rng.random() < 0.8}
    alignment, _ = turning.on_one_origin(Alignment.of(padded(rows), circles))
    assert alignment.layouts
    for row, sequence in enumerate(alignment.sequences):
        laid = alignment.cells[row, alignment.columns(row)]
        own = laid if alignment.layout(row).strand > 0 else other_strand(laid)[::-1]
        assert own.tolist() == encode(sequence.letters).tolist()
        assert (alignment.cells[row] != GAP).sum() == len(sequence)


def best_score(bases, scores, filled, free_at, read=0, at=0, last="match"):
    """Of all paths."""
    if (read, at) == (len(bases), len(filled)):
        return 0.0
    ways, rest = [-np.inf], (bases, scores, filled, free_at)
    if read < len(bases) and at < len(filled):
        ways.append(scores[at, bases[read]] + best_score(*rest, read + 1, at + 1, "match"))
    if read < len(bases):
        cost = profile.GAP_BASE + profile.GAP_OPEN * (last != "insert")
        ways.append(cost + best_score(*rest, read + 1, at, "insert"))
    if at < len(filled) and last != "insert":
        opened = max(filled[at] - filled[at - 1], 0) if last == "skip" else filled[at]
        cost = profile.GAP_BASE * filled[at] + profile.GAP_OPEN * opened
        ways.append(cost * (read % len(bases) != free_at) + best_score(*rest, read, at + 1, "skip"))
    return max(ways)


@pytest.mark.parametrize("seed", range(20))
def test_the_aligner_finds_the_best_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    size, width = rng.integers(1, 6, size=2)
    bases, free_at = rng.integers(N, size=size, dtype=np.uint8), int(rng.integers(-1, size))
    problem = bases, rng.normal(0, 10, (width, N + 1)), rng.random(width)
    band = np.zeros(size + 1, dtype=int), np.full(size + 1, width)
    work = np.empty((2, 3, width + 2)), np.empty((size + 1) * (width + 1), dtype=np.uint8)
    path = np.empty(size, dtype=int), np.empty(size, dtype=np.uint8)
    found = profile._align(*problem, *band, free_at, *work, *path)
    assert found == pytest.approx(best_score(*problem, free_at))


def test_the_command_says_what_it_turned_and_reports_the_given_columns(run, tmp_path):
    rows = family(HIV.letters[700:2400], [(106, 1603)], 0.04, 0, generations=2)
    rows = {name: text + "-" * 500 for name, text in rows.items()}
    rows["root"] = "-" * 500 + deposited(rows["root"], 500)
    rows["row0"] = rows["row0"][:1650] + "-" + rows["row0"][1651:]
    (path := tmp_path / "circles.fa").write_text("".join(f">{n}\n{t}\n" for n, t in rows.items()))
    groups = tmp_path / "groups.tsv"
    done = run("phylo_annotate", path, "--circular", "--target", "root", "--groups", groups)
    assert "turned and aligned afresh" in done.err
    assert "\tCDS\t1307\t2803\t" in done.out
    assert "\t1807\t1603\n" in groups.read_text()
    by_paper = run("phylo_annotate", path, "--circular", "--target", "root", "--method", "paper")
    assert "only on the strand that was given" in by_paper.err


def test_circles_that_are_not_marked_get_a_warning(run, tmp_path):
    rows = family(HIV.letters[700:2400], [(106, 1603)], 0.04, 0, generations=2)
    rows = {name: text + "-" * 500 for name, text in rows.items()}
    rows["row1"] = "-" * 500 + deposited(rows["row1"], 500)
    (path := tmp_path / "circles.fa").write_text("".join(f">{n}\n{t}\n" for n, t in rows.items()))
    assert "begin at different places (row1)" in run("phylo_annotate", path).err
    assert not turning.unmarked_circles(Alignment.of(HIV_ROWS))
