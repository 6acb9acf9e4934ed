import gzip
import io
import struct
import subprocess

import pybigtools
import pysam
import pytest
from Bio import SeqIO

from genesuite.io.tracks import indexed
from tests.helpers import DATA, INPUTS, cases, fasta_records, gff_rows

FOLDER = INPUTS / "annotation"
GENOME = FOLDER / "genome.fa"
RING = INPUTS / "genbank/origin_spanning.gb"


@pytest.fixture
def tracks(run, program, tmp_path):
    """Convert, check that the GFF3 is valid and indexable, and give it with the BED rows."""

    def tracks(annotation, *options):
        outputs = [
            x for n in ("bed", "bigbed", "bigwig", "bgzip") for x in (f"--{n}", tmp_path / n)
        ]
        done = run("main", "tracks", annotation, *options, *outputs)
        assert done.status == 0, done.err
        subprocess.check_output([program("gt"), "gff3validator"], input=done.out.encode())
        assert gzip.decompress((tmp_path / "bgzip").read_bytes()).decode() == done.out
        return done.out, [line.split("\t") for line in (tmp_path / "bed").read_text().splitlines()]

    return tracks


def cds(text):
    return [(*row[:3], *row[4:6]) for row in gff_rows(text)]


@pytest.mark.parametrize(
    "name", [case["file"] for case in cases("same", "annotation") if "blast" not in case["file"]]
)
def test_every_dialect_gives_the_same_cds(tracks, name):
    text, bed = tracks(INPUTS / name, "--genome", GENOME)
    assert cds(text) == sorted(cds((FOLDER / "base.gff3").read_text()))
    thick = {(row[0], row[6], row[7]) for row in bed}
    assert thick >= {("chr1", "117", "2691"), ("chr3", "151", "779")}


@pytest.mark.parametrize("name", ["base.gff3", "bed12.bed", "ensembl.gtf"])
def test_utrs_are_thin(tracks, name):
    expected = [line.split("\t") for line in (FOLDER / "bed12.bed").read_text().splitlines()[1:]]
    found = tracks(FOLDER / name, "--genome", GENOME)[1]
    assert [[*r[:3], *r[5:]] for r in found] == [
        [*r[:3], *(x.rstrip(",") for x in r[5:])] for r in expected
    ]


@pytest.mark.parametrize(
    ("name", "features"),
    [
        ("pasa.gff3", 4),
        ("maker_match.gff3", 4),
        ("exonerate.gff", 4),
        ("blat.psl", 4),
        ("blastx_12.tsv", 11),
        ("ncbi.gff3", 5),
        ("header_only.gff3", 0),
        ("zero_bytes.gff3", 0),
    ],
)
def test_alignments_and_other_features_are_kept(tracks, tmp_path, name, features):
    assert len(tracks(FOLDER / name, "--genome", GENOME)[1]) == features
    with pybigtools.open(io.BytesIO((tmp_path / "bigbed").read_bytes())) as file:
        assert sum(len(list(file.records(name))) for name in file.chroms()) == features


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("ssa_annotate", [DATA / "hiv1.fa"]),
        ("ecoli_hmm", [DATA / "ecoli_indels.fa.gz"]),
        (
            "evigan_combine",
            [
                DATA / "fly.fa.gz",
                "--isoforms",
                "--evidence",
                DATA / "fly_augustus.gtf",
                DATA / "fly_ests.bam",
            ],
        ),
    ],
)
def test_our_own_output_keeps_its_ids_scores_and_notes(run, tracks, tmp_path, tool, arguments):
    run(tool, *arguments, "-o", tmp_path / "own.gff3", "--bed", tmp_path / "own.bed")
    text, bed = tracks(tmp_path / "own.gff3")
    assert text == (tmp_path / "own.gff3").read_text()
    own = [line.split("\t") for line in (tmp_path / "own.bed").read_text().splitlines()]
    assert sorted(row[:4] + row[5:] for row in bed) == sorted(row[:4] + row[5:] for row in own)


def test_a_gene_over_the_origin_is_drawn_on_both_sides(tracks, tmp_path):
    text, bed = tracks(RING)
    assert [row[1:3] for row in gff_rows(text)] == [(1643, 2800)]
    assert [row[1:3] for row in gff_rows(text, "CDS_region")] == [(1, 633)]
    assert [row[1:3] + row[6:8] for row in bed] == [["0", "633"] * 2, ["1642", "2167"] * 2]
    with pybigtools.open(io.BytesIO((tmp_path / "bigwig").read_bytes())) as file:
        assert list(file.records(bed[0][0])) == [(0, 640, 1), (640, 1640, 0), (1640, 2167, 1)]
    (tmp_path / "again").write_text(text)
    assert tracks(tmp_path / "again")[0] == text


@pytest.mark.parametrize(("limit", "index"), [(2**29, "tbi"), (4000, "csi")])
def test_indexed_files_answer_queries(tracks, tmp_path, monkeypatch, limit, index):
    monkeypatch.setattr(indexed, "TABIX_LIMIT", limit)
    _, bed = tracks(FOLDER / "base.gff3", "--genome", GENOME, "--window=1000")
    with pysam.TabixFile(str(tmp_path / "bgzip"), index=str(tmp_path / f"bgzip.{index}")) as file:
        assert [line.split("\t")[2] for line in file.fetch("chr2")] == [
            "gene",
            "mRNA",
            "exon",
            "CDS",
        ]
    data = (tmp_path / "bigbed").read_bytes()
    assert struct.unpack_from("<HH", data, 32) == (12, 12)
    with pybigtools.open(io.BytesIO(data)) as file:
        assert [list(map(str, r)) for r in file.records("chr1")] == [r[1:] for r in bed[:2]]
    with pybigtools.open(io.BytesIO((tmp_path / "bigwig").read_bytes())) as file:
        assert list(file.records("chr1")) == [(0, 2000, 1), (2000, 3000, 2), (3000, 4500, 1)]


def test_a_hub_names_its_files_and_holds_the_genome(run, tmp_path):
    genome = tmp_path / "genome.fa"
    genome.write_text(GENOME.read_text() + ">gappy\nACGTNNNRTTGCA\n")
    hub = "--hub", tmp_path / "hub", "--hub-email=a@example.org", "--hub-name=My worm\ngenes"
    assert run("main", "tracks", FOLDER / "base.gff3", "--genome", genome, *hub).status == 0
    lines = [
        line.split(" ", 1) for line in (tmp_path / "hub/hub.txt").read_text().splitlines() if line
    ]
    assert lines[0] == ["hub", "My_worm_genes"]
    named = {value for key, value in lines if key in ("bigDataUrl", "twoBitPath")}
    assert named | {"hub.txt"} == {path.name for path in (tmp_path / "hub").iterdir()}
    with open(tmp_path / "hub/genome.2bit", "rb") as file:
        found = {record.id: str(record.seq) for record in SeqIO.parse(file, "twobit")}
    assert found == fasta_records(
        genome.read_text()
        .upper()
        .replace(">CHR", ">chr")
        .replace("GAPPY", "gappy")
        .replace("NR", "NN")
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("past_end.gff3", "runs past the end"),
        ("seqid_mismatch.gff3", "match none"),
        ("genome.fa", "holds sequences"),
    ],
)
def test_a_refused_file_leaves_no_hub(run, tmp_path, name, cause):
    hub = "--hub", tmp_path / "hub", "--hub-email=a@example.org"
    done = run("main", "tracks", FOLDER / name, "--genome", GENOME, *hub)
    assert (done.status, cause in done.err, list(tmp_path.iterdir())) == (1, True, [])


def test_jbrowse_can_parse_the_bigbed_schema(tracks, tmp_path):
    tracks(FOLDER / "base.gff3", "--genome", GENOME)
    (tmp_path / "bigbed").rename(tmp_path / "o.bb")
    assert "(" in pybigtools.open(str(tmp_path / "o.bb")).sql().splitlines()


def test_only_the_named_types_are_kept(run, tmp_path):
    rows = (f"chr1\t.\t{kind}\t5\t50\t.\t+\t.\tID={kind}\n" for kind in ("tRNA", "rRNA", "gap"))
    (tmp_path / "a.gff3").write_text("".join(rows))
    wanted = "--feature=tRNA", "--feature=gap", "--feature=trna"
    done = run("main", "tracks", tmp_path / "a.gff3", "--genome", GENOME, *wanted)
    assert [line.split("\t")[2] for line in done.out.splitlines() if "\t" in line] == [
        "tRNA",
        "gap",
    ]
    assert "no feature has the type trna; the file has gap, rRNA, tRNA" in done.err


def test_a_rows_genes_are_drawn_on_the_row_without_gaps(run, tmp_path):
    genes, rows, aligned = tmp_path / "genes", tmp_path / "rows", DATA / "hiv1_aligned.fa"
    run("phylo_annotate", aligned, "--target=AB253421", "-o", genes, "--ungapped", rows)
    assert run("main", "tracks", genes, "--genome", rows).out == genes.read_text()
    for command in ("tracks", genes), ("evaluate", genes, genes):
        done = run("main", *command, "--genome", aligned)
        assert done.status == 1
        assert "says that AB253421 has 9643 bases, but the genome's has 10206" in done.err
