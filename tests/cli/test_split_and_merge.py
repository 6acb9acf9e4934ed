import itertools

import numpy as np
import pytest

from genesuite.io.parts import even_cuts
from genesuite.io.sequences import read_sequences
from tests.helpers import DATA, INPUTS, cases

GENOME = DATA / "contigs.fa.gz"
EVIDENCE = "--evidence", DATA / "contigs_augustus.gtf", DATA / "contigs_stringtie.gtf"


@pytest.mark.parametrize("seed", range(20))
def test_the_largest_part_is_as_small_as_can_be(seed):
    rng = np.random.default_rng(seed)
    sizes, most = rng.integers(1, 50, rng.integers(1, 9)).tolist(), int(rng.integers(1, 6))

    def largest(edges):
        return max(sum(sizes[a:b]) for a, b in itertools.pairwise(edges))

    inner = (c for n in range(most) for c in itertools.combinations(range(1, len(sizes)), n))
    edges = even_cuts(sizes, most)
    assert len(set(edges)) == len(edges) <= most + 1
    assert largest(edges) == min(largest([0, *cuts, len(sizes)]) for cuts in inner)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [case["file"] for case in cases("same", "fasta", "genbank")])
def test_the_parts_hold_the_same_sequences(run, tmp_path, name):
    assert run("main", "split", INPUTS / name, "-o", tmp_path / "parts").status == 0
    parts = [read_sequences(str(path)) for path in sorted((tmp_path / "parts").iterdir())]
    assert [s for part in parts for s in part] == read_sequences(str(INPUTS / name))


def test_descriptions_and_masking_are_kept(run, tmp_path):
    (tmp_path / "g.fa").write_text(">a one\nACgt\n>b [topology=circular]\nacGT\n")
    run("main", "split", tmp_path / "g.fa", "-o", tmp_path / "p")
    assert (tmp_path / "p/part2.fa").read_text() == ">b [topology=circular]\nacGT\n"


def test_earlier_parts_are_neither_mixed_in_nor_harmed(run, tmp_path):
    (tmp_path / "part1.fa").write_text("kept")
    done = run("main", "split", GENOME, "-o", tmp_path)
    assert (done.status, (tmp_path / "part1.fa").read_text()) == (1, "kept")
    assert "is not empty" in done.err


def test_merged_parts_equal_the_single_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kinds = "output", "proteins", "bed"

    def annotate(genome, name, *options):
        outputs = [f"--{kind}={name}.{kind}" for kind in kinds]
        assert run("evigan_combine", genome, *EVIDENCE, *options, *outputs).status == 0

    annotate(GENOME, "whole", "--save-model=model.json")
    run("main", "split", GENOME, "--parts=4", "-o", "parts")
    for n in "1234":
        annotate(f"parts/part{n}.fa", n, "--model=model.json")
    for kind in kinds:
        merged = run("main", "merge", *(f"{n}.{kind}" for n in "1234")).out
        assert merged == (tmp_path / f"whole.{kind}").read_text()
    # The scale-out workflow's test compares with this file.
    assert (tmp_path / "whole.output").read_text() == (DATA / "contigs_single_run.gff3").read_text()


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["hiv1.gff3", "hiv1_known.gff3"], "AB253421 occurs twice"),
        (["hiv1.gff3", "hiv1.fa"], "merge one kind"),
        (["hiv1.gff3", INPUTS / "annotation/zero_bytes.gff3"], "its job probably failed"),
        (["fly_blastx.tsv"], "is not GFF3, FASTA or BED"),
        ([INPUTS / "annotation/fasta_tail.gff3"], "holds sequences"),
    ],
)
def test_what_cannot_be_merged(run, names, message):
    done = run("main", "merge", *(DATA / name for name in names))
    assert (done.status, done.out) == (1, "")
    assert message in done.err
