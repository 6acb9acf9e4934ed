"""Reading alignments and trees."""

import gzip
import random
import re

import pytest
from Bio import AlignIO, Phylo

from genesuite.errors import InputError, InputWarning
from genesuite.genes.alignment import GAP
from genesuite.genes.sequence import reverse_complement
from genesuite.io.alignments import read_alignment
from genesuite.io.formats.newick import format_tree, read_tree
from tests.evolving import HIV_ROWS
from tests.helpers import INPUTS, cases, fasta_records, random_sequence

BASE_PATH = INPUTS / "alignment/base.fa"
BASE, ROWS = read_alignment(str(BASE_PATH)), fasta_records(BASE_PATH.read_text())
ABCD = list("abcd")
ROUNDS = 200


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        if isinstance(content, dict):
            content = "".join(f">{name}\n{text}\n" for name, text in content.items())
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return str(tmp_path / "file")

    return saved


def is_base(alignment):
    return (alignment.sequences, alignment.cells.tolist()) == (BASE.sequences, BASE.cells.tolist())


@pytest.mark.parametrize("name", [row["file"] for row in cases("same", "alignment")])
def test_same_as_base(name):
    assert is_base(read_alignment(str(INPUTS / name)))


@pytest.mark.parametrize(
    "kind", ["clustal", "nexus", "stockholm", "phylip", "phylip-sequential", "phylip-relaxed"]
)
def test_what_biopython_writes(saved, kind):
    written = AlignIO.read(BASE_PATH, "fasta")
    for record in written:
        record.annotations["molecule_type"] = "DNA"
    assert is_base(read_alignment(saved(gzip.compress(format(written, kind).encode()))))


def test_dots_for_matches_and_columns_of_gaps_change_nothing(saved):
    first = ROWS["HBB_human"]
    dotted = {
        name: "".join("." if a == b != "-" else b for a, b in zip(first, text, strict=True))
        for name, text in ROWS.items()
    }
    assert is_base(read_alignment(saved(dotted | {"HBB_human": first})))
    assert is_base(read_alignment(saved({n: t[:9] + "--" + t[9:] for n, t in ROWS.items()})))


def test_a_row_of_gaps_is_skipped_and_a_header_can_mark_a_circle(saved):
    with pytest.warns(InputWarning, match="skipped empty records: c"):
        read = read_alignment(saved({"a circular=true": "AC-U", "b": "ACXT", "c": "----"}))
    assert [(s.letters, s.circular) for s in read.sequences] == [("ACT", True), ("ACNT", False)]


UNGAPPED = {name: text.replace("-", "") for name, text in HIV_ROWS.items()}


@pytest.mark.parametrize(
    "rows",
    [
        UNGAPPED,
        {name: text.ljust(10_000, "-") for name, text in UNGAPPED.items()},
        {name: text.ljust(10_000, "N") for name, text in UNGAPPED.items()},
        {name: text[:8000] for name, text in UNGAPPED.items()},
        {f"r{seed}": random_sequence(seed, 900).letters for seed in range(3)},
    ],
    ids=["as they are", "padded", "padded with N", "trimmed", "unrelated"],
)
def test_unaligned_sequences_are_refused_with_advice(saved, rows):
    with pytest.raises(InputError, match=r"not aligned; align them first"):
        read_alignment(saved(rows))


def test_an_alignment_without_gaps_is_still_one(saved):
    columns = [column for column in zip(*HIV_ROWS.values(), strict=True) if "-" not in column]
    rows = dict(zip(HIV_ROWS, map("".join, zip(*columns, strict=True)), strict=True))
    assert read_alignment(saved(rows)).cells.shape == (8, len(columns))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("(a,b);", "give an alignment as FASTA"),
        ("LOCUS       x", "align them first"),
        (">a\nMEEPQSDPSVEPPLSQ-ETF\n>b\nMEEPQSDPSVEPPLSQQETF\n", "is a protein sequence"),
        ("# STOCKHOLM 1.0\na AC-T\nb ACGT\n", "cut off"),
        ("# STOCKHOLM 1.0\na ACGT\n//\n# STOCKHOLM 1.0\na ACGT\n//\n", "several alignments"),
        ("CLUSTAL W\n\na AC-T\na ACGT\n", "duplicate id a"),
        ("2 5\na AC-T\nb ACGT\n", "2 rows of 4"),
        ("#NEXUS\nbegin data;\ndimensions ntax=2 nchar=4;\nmatrix\na AC", "NEXUS"),
    ],
)
def test_bad_alignments_name_their_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_alignment(saved(content))


@pytest.mark.parametrize(
    "text",
    [
        "(((d:4,c:3):2.5,b:2):0.5,a:0.5)root:0.1;",
        "[&U] (a[&rate=1,x={2,3}]:1,b:[note]2,(c:3e0,d:4)0.99:2.5)",
        "(a:1,(b:2,((c:3,d:4):1):1.5):0);",
        "(a:1,(b:2,(c:3,d:4):2.5):-0.001);",
        '("a":1, "b":2, (c : 3, d : 4) : 2.5);',
    ],
)
def test_all_ways_to_write_a_tree_read_alike(saved, text):
    assert format_tree(read_tree(saved(text), ABCD), ABCD) == b"(a:1,b:2,(c:3,d:4):2.5);\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("hello world", "give Newick or NEXUS"),
        ("(a,b,(c,d)));", "out of place"),
        ("(a,b,(c,d));\n(a,c,(b,d));", "line 2.*one tree"),
        ("(a:1,b:x,(c,d));", "'x' is no branch length"),
        ("(a:0,1,b:0,2,(c:0,3,d:0,4):0,1);", "duplicate tip 1"),
        ("(a,b,(c,d),a);", "duplicate tip a"),
        ("(a,b,(c,d),);", "no name"),
        ("(a,b,(c,e));", r"no tip for the row d \(tips without a row: e\)"),
        ("(a,b,c,d_1,d_2);", "no tip for the row d"),
    ],
)
def test_bad_trees_name_their_cause(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_tree(saved(text), ABCD)


def test_tips_may_hold_the_whole_header_or_its_first_ten_letters(saved):
    rows = ["NC_001.2", "isolate_17_long", "x"]
    with pytest.warns(InputWarning, match="matched one to one"):
        tree = read_tree(saved("(NC_001.2_Some_virus:1,isolate_17:2,'x y':3);"), rows)
    assert sorted(tree.branches()) == [(0, 3, 1), (3, 1, 2), (3, 2, 3)]


def test_a_deep_tree_with_odd_names_is_written_and_read_back(saved):
    rows = [f"r{n}" for n in range(1500)]
    text = "(" * 1499 + "r0:1" + "".join(f",{row}:1):2" for row in rows[1:]) + ";"
    tree = read_tree(saved(text), rows)
    rows[:2] = "it's(1)", "a:b,c"
    assert read_tree(saved(format_tree(tree, rows)), rows).branches() == tree.branches()


@pytest.mark.parametrize(
    ("text", "total"), [("(a:1);", 0), ("(a:1,b:2);", 3), ("(a:1,b:2,c:4);", 7)]
)
def test_biopython_reads_the_smallest_trees(saved, text, total):
    rows = ABCD[: text.count(":")]
    written = Phylo.read(saved(format_tree(read_tree(saved(text), rows), rows)), "newick")
    assert sorted(tip.name for tip in written.get_terminals()) == rows
    assert written.total_branch_length() == total


def test_circular_spares_partial_rows_but_not_short_or_turned_ones(saved):
    ring = random_sequence(0, 400).letters
    rows = {
        "whole": ring + "-" * 100,
        "turned": "-" * 100 + ring[100:] + ring[:100],
        "deletion": ring[:100] + "-" * 100 + ring[200:] + "-" * 100,
        "piece": "-" * 50 + ring[50:350] + "-" * 150,
        "marked circular=true": ring[:200] + "-" * 300,
    }
    with pytest.warns(InputWarning, match="piece: partial, so read as linear"):
        read = read_alignment(saved(rows), circular=True)
    assert [s.name for s in read.sequences if not s.circular] == ["piece"]


@pytest.mark.parametrize("lies", ["on the other strand", "over the origin"])
def test_a_piece_that_the_aligner_scattered_is_not_closed_into_a_circle(saved, lies):
    ring = random_sequence(0, 900).letters
    piece = ring[600:] + ring[:300] if "origin" in lies else reverse_complement(ring[100:700])
    rows = {"a": ring, "b": ring, "piece": piece[:300] + "-" * 300 + piece[300:]}
    with pytest.warns(InputWarning, match="piece: partial, so read as linear"):
        read = read_alignment(saved(rows), circular=True)
    assert [s.circular for s in read.sequences] == [True, True, False]


def test_a_huge_file_is_refused(monkeypatch):
    monkeypatch.setattr("genesuite.io.alignments.MOST_CHARACTERS", 2000)
    with pytest.raises(InputError, match="over 2,000 characters"):
        read_alignment(str(BASE_PATH))


def damaged(text, rng):
    """With a few pieces cut, doubled or replaced, and perhaps the end missing."""
    pieces = re.findall(r"\w{1,12}|\W", text)
    odd = [*"()[]',:;>#-.? \t\n\0\ufeffé²", "", "//", "0", "-1", "1e999", "9" * 5000, "\n\n"]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(rng.choice([12, len(pieces)])) % len(pieces)
        span = slice(at, at + rng.choice([0, 1, 1, 20]))
        pieces[span] = rng.choice([pieces[span] * 2, *([rng.choice(odd)] for _ in range(3))])
    return "".join(pieces[: rng.randrange(len(pieces)) if rng.random() < 0.1 else None])


@pytest.mark.filterwarnings("ignore::genesuite.errors.InputWarning")
@pytest.mark.parametrize(
    "kind", ["fasta", "clustal", "nexus", "stockholm", "phylip", "phylip-sequential", "newick"]
)
def test_damaged_files_are_read_whole_or_refused_in_one_line(saved, kind):
    rng, written, refused = random.Random(kind), AlignIO.read(BASE_PATH, "fasta")[:, 100:230], []
    for record in written:
        record.annotations["molecule_type"] = "DNA"
    is_tree = kind == "newick"
    text = (INPUTS / "tree/support_values.nwk").read_text() if is_tree else format(written, kind)
    for _ in range(ROUNDS):
        path = saved(damaged(text, rng))
        try:
            read = read_tree(path, BASE.names) if is_tree else read_alignment(path)
        except InputError as error:
            refused.append(str(error))
        else:
            if is_tree:
                assert sorted(read.order) == list(range(len(read)))
                assert read.n_rows == len(BASE)
                assert not ((read.length < 0) | (read.length == float("inf"))).any()
            else:
                assert list(map(len, read.sequences)) == (read.cells != GAP).sum(axis=1).tolist()
    assert 0 < len(refused) < ROUNDS
    assert all(line.startswith(path) and "\n" not in line for line in refused)
