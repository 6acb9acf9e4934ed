import json
import subprocess

import pytest

from genesuite.io.sequences import read_sequences
from tests.helpers import DATA, INPUTS, cases, fasta_records, gff_rows

FOLDER = INPUTS / "annotation"
GENOME, FLY = FOLDER / "genome.fa", DATA / "fly.fa.gz"
CDS = sorted(fasta_records((FOLDER / "cds.fa").read_text()).values())
EVIDENCE = [DATA / f"fly_{n}" for n in ("augustus.gtf", "snap.zff", "ests.bam", "blastx.tsv")]


@pytest.fixture
def cds(run):
    def cds(*names):
        files = (INPUTS / name for name in names)
        done = run("evigan_combine", GENOME, "--evidence", *files, "-o", "/dev/null", "--cds", "-")
        return sorted(fasta_records(done.out).values()), done

    return cds


def table(path):
    header, *rows = (line.split("\t") for line in path.read_text().splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    "name",
    [case["file"] for case in cases("same", "annotation") if "blast" not in case["file"]]
    + [f"annotation/{n}" for n in ("exonerate.gff", "maker_match.gff3", "pasa.gff3", "blat.psl")],
)
def test_each_dialect_alone_gives_the_four_genes(cds, name):
    found, done = cds(name)
    assert found == CDS
    assert "warning" not in done.err


@pytest.mark.parametrize(
    ("names", "warning"),
    [
        (["phase_all_zero"], "phase_all_zero: ignored wrong phases"),
        (["phase_shifted"], "phase_shifted: ignored wrong phases in 4"),
        (["seqid_extra"], "skipped 1 record(s) on 1 sequence(s) that the genome lacks: chrM"),
        (["header_only", "base"], "header_only.gff3: holds no evidence"),
        (["zero_bytes", "base"], "zero_bytes.gff3: holds no evidence"),
    ],
)
def test_odd_evidence_is_read_with_a_warning(cds, names, warning):
    found, done = cds(*(f"annotation/{name}.gff3" for name in names))
    assert found == CDS
    assert warning in done.err


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("seqid_mismatch", "(such as 1) match none of the genome's (such as chr1)"),
        ("past_end", "gene4 ends at 1179, past the end of chr3, which has 1000 bases"),
        ("zero_bytes", "no source holds evidence"),
    ],
)
def test_bad_evidence_is_refused(cds, name, cause):
    _, done = cds(f"annotation/{name}.gff3")
    assert (done.status, done.out) == (1, "")
    assert cause in done.err.splitlines()[-1]


def test_a_partial_gene_keeps_its_phase(run):
    evidence = "--evidence", FOLDER / "partial_cds.gff3"
    done = run("evigan_combine", GENOME, *evidence, "-o", "/dev/null", "--proteins", "-")
    *whole, last = fasta_records((FOLDER / "proteins.fa").read_text()).values()
    assert list(fasta_records(done.out).values()) == [*whole, last[-141:]]
    assert done.out.count("[partial=5prime]") == 1


@pytest.mark.parametrize(
    "options", [["--isoforms"], ["--method=paper", "--isoforms"], ["--method=vote"]]
)
def test_other_programs_read_the_gff3(run, program, tmp_path, options):
    gff3, proteins, genome = (tmp_path / name for name in ("o.gff3", "o.faa", "g.fa"))
    outputs = (
        "-o",
        gff3,
        "--proteins",
        proteins,
        "--bigwig",
        tmp_path / "w",
        "--plot",
        tmp_path / "p",
    )
    assert run("evigan_combine", FLY, "--evidence", *EVIDENCE, *options, *outputs).status == 0
    subprocess.run([program("gt"), "gff3validator", gff3], check=True)
    genome.write_text(">fly\n" + read_sequences(str(FLY))[0].letters + "\n")
    again = subprocess.check_output([program("gffread"), "-y", "-", "-g", genome, gff3], text=True)
    assert fasta_records(again) == fasta_records(proteins.read_text())
    assert len(gff_rows(gff3.read_text(), "gene")) >= 12
    assert "fly_ests" in (tmp_path / "p").read_text()


def test_tables_account_for_every_source_and_doubt(run, tmp_path):
    outputs = [x for n in ("sources", "uncertain", "summary") for x in (f"--{n}", tmp_path / n)]
    empty = "--source", FOLDER / "zero_bytes.gff3", "=none", "protein", "auto"
    done = run("evigan_combine", FLY, "--evidence", *EVIDENCE, *empty, *outputs)
    assert [(r["source"], r["kind"], r["read"]) for r in table(tmp_path / "sources")] == [
        ("fly_augustus", "prediction", "23"),
        ("fly_snap", "prediction", "27"),
        ("fly_ests", "transcript", "58"),
        ("fly_blastx", "protein", "54"),
        ("'=none", "protein", "0"),
    ]
    genes = gff_rows(done.out, "gene")
    doubtful = {row[6]["ID"] for row in genes if float(row[3]) < 0.7}
    assert doubtful == {row["gene"] for row in table(tmp_path / "uncertain")} - {"."} != set()
    assert json.loads((tmp_path / "summary").read_text())["totals"]["genes"] == len(genes)


@pytest.mark.parametrize("method", ["default", "paper", "vote"])
def test_a_saved_model_gives_the_same_genes_on_parts(run, tmp_path, method):
    names = "augustus.gtf", "braker.gtf", "partial_cds.gff3", "blastx_12.tsv", "pasa.gff3"
    shared = "--method", method, "--evidence", *(FOLDER / name for name in names)
    whole = run("evigan_combine", GENOME, *shared, "--save-model", tmp_path / "m").out
    parts = []
    for name, letters in fasta_records(GENOME.read_text()).items():
        (tmp_path / "part").write_text(f">{name}\n{letters}\n")
        done = run(
            "evigan_combine", tmp_path / "part", *shared, "--model", tmp_path / "m", "--threads=2"
        )
        parts += done.out.splitlines()[1:]
    assert parts == whole.splitlines()[1:]
    assert len(gff_rows(whole, "mRNA")) == 4


def test_the_stored_model_still_opens_whole(run, tmp_path):
    model = DATA / "fly_model.json"
    done = run(
        "evigan_combine",
        FLY,
        "--evidence",
        *EVIDENCE,
        "--model",
        model,
        "--save-model",
        tmp_path / "m",
    )
    assert "\tmRNA\t7883\t9227\t0.984\t" in done.out
    saved, again = (json.loads(path.read_text())["parameters"] for path in (model, tmp_path / "m"))
    assert again == saved


def test_a_model_needs_its_own_sources(run):
    shared = "evigan_combine", FLY, "--model", DATA / "fly_model.json", "--evidence"
    unknown = run(*shared, *EVIDENCE, DATA / "fly_stringtie.gtf")
    assert (unknown.status, "does not know the transcript source fly_stringtie" in unknown.err) == (
        1,
        True,
    )
    assert "warning: fly_blastx: the model expects" in run(*shared, *EVIDENCE[:3]).err


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--source", "f", "n", "rna", "1"],
        ["--source", "f", "n", "auto", "nan"],
        ["--evidence", "f", "--top=2"],
    ],
)
def test_bad_options_exit_with_2(run, options):
    done = run("evigan_combine", GENOME, *options)
    assert (done.status, done.err.count("\n")) == (2, 1)


def test_evaluate_scores_exons_transcripts_and_genes(run, tmp_path):
    def gtf(name, *transcripts):
        lines = [
            f'chr1\tx\tCDS\t{a}\t{a + 29}\t.\t+\t0\tgene_id "{gene}"; transcript_id "t{n}";\n'
            for n, (gene, *starts) in enumerate(transcripts)
            for a in starts
        ]
        (tmp_path / name).write_text("##sequence-region chr1 1 999\n" + "".join(lines))
        return tmp_path / name

    known = gtf("known", ("a", 1, 101), ("a", 1, 201), ("b", 501))
    calls = gtf("calls", ("x", 1, 101), ("x", 1, 301), ("y", 1, 201), ("z", 801))
    run("main", "evaluate", known, calls, "--summary", tmp_path / "s")
    [found] = json.loads((tmp_path / "s").read_text())["scores"]
    assert (found["exon_recall"], found["exon_precision"]) == (3 / 4, 3 / 5)
    assert (found["transcript_recall"], found["transcript_precision"]) == (2 / 3, 2 / 4)
    assert (found["gene_recall"], found["gene_precision"]) == (1 / 2, 1 / 3)
