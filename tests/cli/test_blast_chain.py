"""Our output as BLAST+'s input, and its output as ours. See docs/galaxy.md."""

import gzip
import subprocess

import pytest

from tests.helpers import DATA, fasta_records, gff_rows

GALAXY_COLUMNS = (
    "6 qaccver saccver pident length mismatch gapopen qstart qend sstart send evalue bitscore "
    "sallseqid score nident positive gaps ppos qframe sframe qseq sseq qlen slen salltitles"
)


@pytest.fixture
def blast(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def blast(name, query, subjects, columns=GALAXY_COLUMNS):
        kind = "prot" if name in ("blastp", "blastx") else "nucl"
        make = "-in", subjects, "-dbtype", kind, "-out", "db", "-parse_seqids"
        subprocess.check_output([program("makeblastdb"), *make])
        search = "-query", query, "-db", "db", "-evalue", "1e-10", "-outfmt", columns
        (tmp_path / "hits").write_bytes(subprocess.check_output([program(name), *search]))
        return [line.split("\t") for line in (tmp_path / "hits").read_text().splitlines()]

    return blast


def test_blastp_hits_carry_the_ids_of_the_gff3(run, blast):
    genes = run("ssa_annotate", DATA / "hiv1.fa", "--proteins", "proteins.fa").out
    hits = blast("blastp", "proteins.fa", "proteins.fa")
    assert {h[0] for h in hits if h[0] == h[1]} == {r[6]["ID"] for r in gff_rows(genes, "gene")}


@pytest.mark.parametrize(("search", "columns"), [("blastx", GALAXY_COLUMNS), ("tblastn", "6")])
def test_proteins_come_back_as_evidence_for_their_genes(run, blast, tmp_path, search, columns):
    (tmp_path / "fly.fa").write_bytes(gzip.decompress((DATA / "fly.fa.gz").read_bytes()))
    first = "fly.fa", "--evidence", DATA / "fly_augustus.gtf"
    before = run("evigan_combine", *first, "--proteins", "proteins.fa").out
    proteins = dict(list(fasta_records((tmp_path / "proteins.fa").read_text()).items())[4:6])
    (tmp_path / "some.fa").write_text("".join(f">{k}\n{v}\n" for k, v in proteins.items()))
    blast(search, *("fly.fa", "some.fa")[:: 1 if search == "blastx" else -1], columns)
    after = gff_rows(run("evigan_combine", *first, "hits").out, "mRNA")
    supported = {row[1:3] for row in after if "hits" in row[6].get("partial_support", "")}
    assert supported == {row[1:3] for row in gff_rows(before, "mRNA") if row[6]["ID"] in proteins}
    drawn = run("main", "tracks", "hits", "--genome", "fly.fa").out
    assert len(gff_rows(drawn, "protein_match")) >= len(proteins)


def test_a_cleaned_library_finds_its_copies_for_segment(run, blast, tmp_path):
    (tmp_path / "g.fa").write_bytes(gzip.decompress((DATA / "te_genome.fa.gz").read_bytes()))
    model = "--model", DATA / "te_model.json.gz"
    others = "--host-genes", "host.fa", "--uncertain", "uncertain.fa"
    run("te_classify", "clean", DATA / "te_library.fa.gz", *model, "-o", "kept.fa", *others)
    blast("blastn", "g.fa", "kept.fa")
    done = run("te_classify", "segment", "g.fa", *model, "--hits", "hits")
    [copy] = [row for row in gff_rows(done.out, "DNA_transposon") if row[1] < 24000 < row[2]]
    assert int(copy[6]["hit_bases"]) > 1000
