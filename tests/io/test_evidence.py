import itertools
import warnings

import pysam
import pytest

from genesuite.errors import InputError, InputWarning
from genesuite.genes.evidence import Signal
from genesuite.io.evidence import EvidenceFile, read_evidence
from genesuite.io.sequences import read_sequences
from tests.helpers import DATA, INPUTS, cases, gff_rows

FOLDER = INPUTS / "annotation"
GENOME = read_sequences(str(FOLDER / "genome.fa"))
BASE = (FOLDER / "base.gff3").read_text()


def stated(kind):
    """Each transcript of base.gff3 as sequence, strand and blocks."""
    genes = itertools.groupby(gff_rows(BASE, kind), lambda row: (row[0], row[4], row[6]["Parent"]))
    return sorted(
        (seqid, int(f"{sign}1"), tuple(sorted((r[1] - 1, r[2]) for r in rows)))
        for (seqid, sign, _), rows in genes
    )


def without_stop(seqid, strand, blocks):
    ends = [end for block in blocks for end in block]
    ends[-(strand > 0)] -= 3 * strand
    return seqid, strand, tuple(zip(ends[::2], ends[1::2], strict=True))


def read(path, genome=GENOME, **details):
    return read_evidence([EvidenceFile(str(path), **details)], genome)


def chains(source):
    return sorted((name, c.strand, c.blocks) for name, own in source.chains.items() for c in own)


@pytest.fixture
def text(tmp_path):
    def text(content, **details):
        (tmp_path / "in.dat").write_text(content)
        return read(tmp_path / "in.dat", **details)

    return text


def rows(label, *features):
    return "".join(f"chr1\t{label}\t{feature.replace(' ', chr(9), 6)}\n" for feature in features)


@pytest.mark.parametrize("case", cases("same", "annotation"), ids=lambda case: case["file"])
def test_dialects_hold_the_same_blocks(case):
    with warnings.catch_warnings():
        warnings.simplefilter("error", InputWarning)
        [found], [base] = read(INPUTS / case["file"]), read(INPUTS / case["base"])
    if case["file"].endswith("stop_excluded.gff3"):  # the method adds the stop
        assert chains(found) == [without_stop(*gene) for gene in stated("CDS")]
    else:
        assert chains(found) == (chains(base) if "blast" in case["file"] else stated("CDS"))


@pytest.mark.parametrize("name", ["exonerate.gff", "maker_match.gff3"])
def test_protein_alignments(name):
    [found] = read(FOLDER / name)
    assert (found.kind, chains(found)) == ("protein", [without_stop(*g) for g in stated("CDS")])


@pytest.mark.parametrize("name", ["pasa.gff3", "blat.psl"])
def test_transcript_alignments(name):
    [found] = read(FOLDER / name)
    assert (found.kind, chains(found)) == ("transcript", stated("exon"))


@pytest.mark.parametrize("name", ["blastx_12.tsv", "tblastn_12.tsv"])
def test_hits_are_placed_on_the_genome_side(name):
    [found] = read(FOLDER / name)
    assert (found.kind, len(found)) == ("protein", 11)
    assert sum(strand < 0 for _, strand, _ in chains(found)) == 5
    assert ("chr1", -1, ((2844, 3327),)) in chains(found)


def test_bam_introns_agree_with_pysam():
    [found] = read(DATA / "fly_ests.bam", read_sequences(str(DATA / "fly.fa.gz")))
    with pysam.AlignmentFile(str(DATA / "fly_ests.bam")) as file:
        assert {(s.start, s.end): s.depth for s in found.signals["fly"]} == file.find_introns(file)


def test_sam_leaves_out_secondary_reads_and_checks_the_assembly(text):
    reads = "".join(
        f"r\t{f}\tchr1\t369\t60\t5S10M48N9M\t*\t0\t0\t*\t*\n" for f in (0, 16, 256, 1024)
    )
    assert text("@SQ\tSN:chr1\tLN:4500\n" + reads)[0].signals["chr1"] == [
        Signal("intron", 0, 378, 426, 2)
    ]
    with pytest.raises(InputError, match="chr1 of 4600 bases, but the genome's has 4500"):
        text("@SQ\tSN:chr1\tLN:4600\n" + reads)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (rows("b2h", "intron 379 426 0 + . mult=7;pri=4;src=E"), "transcript"),
        (rows("b2h", *["intron 379 426 0 + . grp=r;pri=4;src=E"] * 7), "transcript"),
        (rows("ProtHint", *(f"intron 379 426 2 + . src={s};mult=7" for s in "PM")), "protein"),
        (rows("ProtHint", "Intron 379 426 7 + . al_score=0.3;"), "protein"),
        ("chr1\t378\t426\tj\t7\t+\n", "transcript"),
        ("chr1\t358\t436\tJUNC1\t7\t+\t358\t436\t255,0,0\t2\t20,10\t0,68\n", "transcript"),
        ("chr1\t379\t426\t1\t3\t0\t7\t2\t38\n", "transcript"),
    ],
)
def test_every_way_to_state_an_intron(text, content, kind):
    [found] = text(content)
    assert (found.kind, found.signals["chr1"]) == (kind, [Signal("intron", 1, 378, 426, 7)])


def test_splice_sites(text):
    [found] = text(rows("x", "donor 379 380 4.2 + . .", "Acceptor 425 426 -1 + . ."))
    assert (found.kind, [s.kind for s in found.signals["chr1"]]) == ("sites", ["donor", "acceptor"])


def test_a_protein_psl_on_the_minus_strand(text):
    row = "30 0 0 0 0 0 1 10 +- p 30 0 30 chr1 4500 100 200 2 10,20, 0,10, 4300,4340,"
    [found] = text(row.replace(" ", "\t"))
    assert (found.kind, chains(found)) == ("protein", [("chr1", -1, ((100, 160), (170, 200)))])


def test_a_file_with_many_sources_is_split_and_other_rows_are_reported(text):
    snap = rows("snap_masked", "match 118 563 1 + . ID=m", "match_part 118 378 1 + . Parent=m")
    others = BASE.replace("\ttest\t", "\tother\t") + (FOLDER / "pasa.gff3").read_text()
    with pytest.warns(InputWarning, match=r"no evidence for coding genes: trnascan \(tRNA\)"):
        found = text(BASE + others + snap + rows("trnascan", "tRNA 1 90 1 + . ID=r"))
    assert [(s.name, s.kind, len(s)) for s in found] == [
        ("in:test", "prediction", 4),
        ("in:other", "prediction", 4),
        ("in:assembler-test", "transcript", 4),
        ("in:snap_masked", "prediction", 1),
    ]


def test_joined_runs_may_repeat_an_id_on_one_sequence(text):
    assert (
        chains(text(BASE.replace("tx2", "tx1").replace("\t-\t", "\t+\t"))[0])[1][2]
        == stated("CDS")[0][2]
    )


def test_the_user_may_name_a_source_and_state_its_kind():
    [found] = read(FOLDER / "base.gff3", name="mine", kind="protein", weight=3)
    assert (found.name, found.kind, found.weight) == ("mine", "protein", 3)
    files = [EvidenceFile(str(FOLDER / "base.gff3"), name) for name in (None, None, "base_2")]
    assert [s.name for s in read_evidence(files, GENOME)] == ["base", "base_2", "base_2_2"]


@pytest.mark.parametrize(
    "content", [(FOLDER / "blat.psl").read_text().split("-\n")[0], "track name=none\n", ">chr1\n"]
)
def test_headings_alone_are_no_evidence(text, content):
    with pytest.warns(InputWarning, match="holds no evidence"):
        assert len(text(content)[0]) == 0


def test_loose_introns_beside_genes_are_a_source_of_their_own(text):
    genes, introns = text(BASE + rows("test", "intron 379 426 7 + . ."))
    assert (len(genes), introns.signals) == (4, {"chr1": [Signal("intron", 1, 378, 426, 7)]})


def test_the_gaps_between_blast_hits_in_gff_are_no_introns(text):
    parts = "match_part 118 390 1 + . Parent=m", "match_part 420 563 1 + . Parent=m"
    [found] = text(rows("blastx", "protein_match 118 563 1 + . ID=m", *parts))
    assert chains(found) == [("chr1", 1, ((117, 390),)), ("chr1", 1, ((419, 563),))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (">p\nMKV\n", "holds sequences, not their places"),
        ("hello world\n", "line 1: 'hello world' is in no known format"),
        ("r\t99\t0\t99\t+\tchr1\t4500\t0\t99\t99\t99\t60\tcg:Z:9M\n", "not a whole PAF row"),
        ("r\t0\tchr1\t369\t60\t10M\t*\t0\t0\t*\t*\n", "is SAM without its header"),
        ("chr1\t0\t90\tg\t0\t+\t0\t90\t0\t2\t20,10\t0,68\n", "line 1: is not a whole BED row"),
        ((FOLDER / "blat.psl").read_text()[:-12], "line 9: is not a whole PSL row"),
        (">chr1\nEinit\t118\t378\tg\nExon\t427\n", "line 3: is not a whole ZFF row"),
        ("".join(rows(n, "intron 379 426 7 + . .") for n in range(201)), "names 201 sources"),
        (BASE[:-40], "9 tab-separated columns"),
    ],
    ids=range(9),
)
def test_bad_evidence_names_the_cause(text, content, cause):
    with pytest.raises(InputError, match=f"in.dat.*{cause}"):
        text(content)


@pytest.mark.parametrize("mark", ",. ")
def test_a_blast_table_with_thousands_separators_is_not_taken_for_gff(text, mark):
    content = f"chr1\tp\t99.4\t90\t1\t0\t1{mark}001\t1{mark}270\t1\t90\t0.0\t150\n"
    with pytest.raises(InputError, match=r"line 1: .* plain whole numbers"):
        text(content)


def test_a_protein_paf_has_the_blocks_of_miniprots_gff(text):
    lines = (FOLDER / "miniprot.gff3").read_text().splitlines(keepends=True)
    [found] = text("".join(line[6:] for line in lines if line.startswith("##PAF")))
    assert (found.kind, chains(found)) == ("protein", [without_stop(*g) for g in stated("CDS")])


@pytest.mark.parametrize(
    ("strand", "tags", "expected"),
    [
        ("-", "ts:A:+\tcg:Z:470M2I8M2D394N370M47N101M", -1),
        ("+", "ts:A:-\tcs:Z::470*ac+tt-acg:6~ct394ac:370~ct47ac:101", -1),
        ("+", "cg:Z:480=394N369=1X47N101=", 0),
    ],
)
def test_a_transcript_paf(text, strand, tags, expected):
    row = f"r\t951\t0\t951\t{strand}\tchr1\t4500\t2841\t4233\t951\t951\t60\t{tags}"
    unmapped = "u\t90\t0\t0\t*\t*\t0\t0\t0\t0\t0\t0\n"
    [found] = text(f"{unmapped}{row}\ttp:A:P\n{row}\ttp:A:S\n")
    assert (found.kind, chains(found)) == ("transcript", [("chr1", expected, stated("CDS")[0][2])])


def test_a_paf_without_cigars_shows_no_introns(text):
    row = "r\t951\t0\t951\t+\tchr1\t4500\t2841\t{}\t951\t951\t60\n"
    with pytest.warns(InputWarning, match="1 odd feature.*no CIGAR"):
        [found] = text(row.format(4233) + row.format(3790))
    assert [(c.blocks, c.fragment) for c in found.chains["chr1"]] == [(((2841, 3790),), True)]


@pytest.mark.parametrize(
    ("flag", "tag", "strand"),
    [(16, "XS:A:+", 1), (0, "ts:A:-", -1), (16, "ts:A:+", -1), (16, "TS:A:+", 1), (0, "XS:i:9", 0)],
)
def test_sam_strand_tags(text, flag, tag, strand):
    read = f"r\t{flag}\tchr1\t369\t60\t10M48N9M\t*\t0\t0\t*\t*"
    [found] = text(f"@SQ\tSN:chr1\tLN:4500\n{read}\t{tag}\n{read}\n")
    assert found.signals["chr1"] == [Signal("intron", strand, 378, 426, 2)]


def test_an_alignments_gap_attribute_holds_its_introns(text):
    [found] = text(rows("x", "EST_match 118 563 1 + . ID=m;Gap=M100 I2 D3 M158 D48 M137"))
    assert chains(found) == [("chr1", 1, ((117, 378), (426, 563)))]


def test_genbank_is_evidence_too():
    path = INPUTS / "genbank/base.gb"
    [found] = read(path, read_sequences(str(path)))
    assert (found.kind, len(found)) == ("prediction", 6)
