"""ecoli-hmm and markov-orf on degenerate, faulty, oversized and damaged input."""

import json
import random
from functools import reduce
from operator import getitem

import pytest

from genesuite.cli import gene_outputs, options
from genesuite.cli.ecoli_hmm import run as ecoli_hmm
from genesuite.cli.markov_orf import run as markov_orf
from genesuite.io.sequences import read_sequences
from genesuite.methods.ecoli import batches
from tests.helpers import COLI, DATA, INPUTS, fasta_records, gff_rows, random_sequence

LAMBDA = read_sequences(str(DATA / "lambda.fa.gz"))[0].letters
# A real gene every 15 kb, as in an animal.
SPARSE = "".join(random_sequence(n, 14_000).letters + LAMBDA[n * 1000 :][:1000] for n in range(9))
both = pytest.mark.parametrize("tool", ["ecoli_hmm", "markov_orf"])


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def saved(*records):
        text = "".join(f">s{n}\n{letters}\n" for n, letters in enumerate(records))
        (tmp_path / "in.fa").write_text(text)
        return "in.fa"

    return saved


@pytest.mark.parametrize("shape", [(), ("--circular",)])
@pytest.mark.parametrize(
    "words",
    [
        ("ecoli_hmm",),
        ("ecoli_hmm", "--indel-rate", 0.01),
        ("ecoli_hmm", "--method", "paper"),
        ("markov_orf",),
        ("markov_orf", "--method", "paper", "--train", INPUTS / "genbank/base.gb"),
    ],
)
def test_degenerate_sequences_give_every_output(run, saved, tmp_path, words, shape):
    extras = [x for name in (*options.EXTRAS, "genbank") for x in (f"--{name}", name)]
    debris = "A", "N", "AT", "ATG", "N" * 3000
    repeats = "A" * 3000, "AC" * 1500, "ATG" * 1000, "TAA" * 1000, "ATGGCC" * 500, "ACGTN" * 600
    for records in ["N" * 3000], ["A"], [*debris, *repeats]:
        done = run(*words, saved(*records), *shape, *extras)
        assert done.status == 0, done.err
        assert all(line.startswith(words[0].replace("_", "-")) for line in done.err.splitlines())
        assert "Warning" not in done.err
        assert "encountered" not in done.err  # numpy's word for a division by zero
        assert not {row[0] for row in gff_rows(done.out)} & {f"s{n}" for n in range(len(debris))}
        assert "*" not in "".join(fasta_records((tmp_path / "proteins").read_text()).values())
        assert "nan" not in done.out + (tmp_path / "summary").read_text().lower()


@both
def test_ten_n_are_a_gap_and_fewer_flag_their_gene(run, saved, tool):
    """Lambda's portal gene is 2836..4437."""
    rows = gff_rows(run(tool, saved(LAMBDA[:3500] + "N" * 10 + LAMBDA[3500:])).out)
    ends = [(r[1], r[2], "partial" in r[6]) for r in rows if 2800 < r[1] < 4400]
    assert ends == [(2836, 3500, True), (3511, 4447, True)]
    rows = gff_rows(run(tool, saved(LAMBDA[:3500] + "N" * 9 + LAMBDA[3509:])).out)
    assert [r[1:3] for r in rows if r[6].get("flag") == "unknown_bases"] == [(2836, 4437)]


@both
def test_an_assembler_s_overlap_flags_the_gene_over_the_origin(run, saved, tool):
    done = run(tool, saved(LAMBDA[3500:] + LAMBDA[:3577]), "--circular")
    [flagged] = [r for r in gff_rows(done.out) if "overlapping_ends" in r[6].get("flag", "")]
    assert flagged[1] < len(LAMBDA) < flagged[2]
    assert "s0: circular, but the end repeats the beginning" in done.err
    for clean in (LAMBDA[3500:] + LAMBDA[:3500], "--circular"), (LAMBDA + LAMBDA[:77],):
        done = run(tool, saved(clean[0]), *clean[1:])
        assert "overlapping_ends" not in done.out
        assert "repeats the beginning" not in done.err


@both
def test_a_piece_of_a_eukaryote_gets_a_warning(run, saved, tool):
    assert "evigan-combine" in run(tool, saved(SPARSE)).err
    assert "evigan-combine" not in run(tool, saved(COLI.letters)).err


@pytest.mark.parametrize(
    ("module", "name", "value", "records"),
    [
        (ecoli_hmm, "LONGEST_RECORD", 100_000, 1),
        (ecoli_hmm, "MOST_BASES", {"default": 300_000}, 2),
        (markov_orf, "MAX_LENGTH", 100_000, 1),
    ],
)
def test_too_much_is_refused_before_the_rest_is_read(
    run, saved, monkeypatch, module, name, value, records
):
    monkeypatch.setattr(module, name, value)
    path = saved(*[COLI.letters] * (records - 1), COLI.letters + "\n" + "not DNA!" * 10)
    done = run(module.__name__.split(".")[2], path)
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert "evigan-combine" in done.err


@pytest.fixture
def small_batches(monkeypatch):
    sizes = {"LARGEST_GENOME": 120_000, "SAMPLE": 200_000, "WINDOW": 10_000, "BATCH": 30_000}
    for name, size in sizes.items():
        monkeypatch.setattr(batches, name, size)


def test_a_large_eukaryote_is_refused(run, saved, small_batches):
    done = run("ecoli_hmm", saved(SPARSE))
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert "in.fa: only " in done.err


@pytest.mark.parametrize("name", ["ecoli.fa.gz", "ecoli_indels.fa.gz"])
def test_batches_give_nearly_the_genes_of_the_whole_on_any_threads(
    run, saved, request, tmp_path, name
):
    letters = "".join(s.letters for s in read_sequences(str(DATA / name)))
    path = saved(*(letters[at : at + 20_000] for at in range(0, len(letters), 20_000)))
    whole = run("ecoli_hmm", path)
    request.getfixturevalue("small_batches")
    names, results = ("bed", "proteins", "table", "summary", "indels", "bigwig"), []
    for threads in 1, 2:
        extras = [x for name in names for x in (f"--{name}", name)]
        done = run("ecoli_hmm", path, "--threads", threads, *extras)
        results.append([done.out, done.err, *((tmp_path / name).read_bytes() for name in names)])
    assert results[0] == results[1]
    assert "mixture" not in done.err
    assert ("not repaired" in done.err) == (name == "ecoli.fa.gz")
    ours, theirs = (
        {(r[0], r[4], r[1 + (r[4] == "+")]) for r in gff_rows(x.out) if "start_probability" in r[6]}
        for x in (done, whole)
    )
    assert len(ours & theirs) > 0.8 * len(ours | theirs)


def test_threads_change_no_byte_of_the_paper_method_or_of_shared_writing(run, monkeypatch):
    for tool, method in ("ecoli_hmm", "paper"), ("ssa_annotate", "default"):
        words = tool, INPUTS / "fasta/base.fa", "--method", method
        alone = run(*words)
        monkeypatch.setattr(gene_outputs, "MANY_GENES", 1)
        assert run(*words, "--threads", 2) == alone


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("te_model.json.gz", "is a model for 'te-classify'"),
        ("fly_model.json", "is a model for 'evigan-combine'"),
        ("hiv1.fa", "is not a whole ecoli-hmm model"),
        ("fly_ests.bam", "is BAM or CRAM"),
    ],
)
def test_a_file_that_is_no_model_of_ours_gets_one_line(run, name, cause):
    done = run("ecoli_hmm", INPUTS / "fasta/base.fa", "--model", DATA / name)
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert cause in done.err


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_damaged_model_gives_genes_or_one_line(run, saved, tmp_path, method):
    words = "ecoli_hmm", saved(COLI.letters[:3000]), "--method", method
    assert run(*words, "--save-model", "model").status == 0
    text, rng, refused = (tmp_path / "model").read_text(), random.Random(0), 0
    for _ in range(100):
        node = content = json.loads(text)
        keys = []
        while isinstance(node, dict | list) and (len(keys) < 1 or rng.random() < 0.85):
            names = list(node) if isinstance(node, dict) else range(len(node))
            keys.append("parameters" if not keys and rng.random() < 0.9 else rng.choice(names))
            node = node[keys[-1]]
        parent = reduce(getitem, keys[:-1], content)
        parent[keys[-1]] = rng.choice([None, "x", [], {}, True, 0, 1, -1, 999, 10**400, 1e-320])
        if rng.random() < 0.2:
            del parent[keys[-1]]
        (tmp_path / "damaged").write_text(json.dumps(content))
        done = run(*words, "--model", "damaged")
        assert done.status == 0 or (done.status, done.err.count("\n")) == (1, 1), keys
        assert "nan" not in done.out, keys
        assert "encountered" not in done.err, keys
        refused += done.status
    assert refused > 50


@both
@pytest.mark.parametrize("shape", [(), ("--circular",)])
@pytest.mark.parametrize("name", ["faults/repeats.fa", "faults/polyA_tail.fa"])
def test_no_gene_lies_in_a_simple_repeat(run, tool, name, shape):
    letters = {s.name: s.letters for s in read_sequences(str(INPUTS / name))}
    for row in gff_rows(run(tool, INPUTS / name, *shape).out):
        assert name != "faults/repeats.fa"
        assert (letters[row[0]] * 2)[row[1] : row[2]].count("A") < 0.7 * (row[2] - row[1])


@both
@pytest.mark.parametrize("unit", ["A", "TTAGGG", "GGAAT", "AC"])
def test_a_repeat_at_the_end_of_a_genome_is_no_gene(run, saved, tool, unit):
    tail = unit * (600 // len(unit))
    rows = gff_rows(run(tool, saved(LAMBDA[:20_000] + "TTAATTAATTAA" + tail, tail[:300])).out)
    assert len(rows) > 20
    assert not [row for row in rows if row[0] == "s1" or row[2] > 20_100]


@pytest.mark.parametrize(
    "words", [("ecoli_hmm",), ("ecoli_hmm", "--indel-rate", 0.01), ("markov_orf",)]
)
@pytest.mark.parametrize("shape", [(), ("--circular",)])
def test_no_gene_is_written_twice(run, saved, words, shape):
    records = [LAMBDA[at : at + 99 + at // 100] for at in range(0, 40_000, 500)]
    rows = gff_rows(run(*words, saved(*records), *shape).out, "gene")
    places = [(row[0], row[1], row[2], row[4]) for row in rows]
    assert len(set(places)) == len(places) > 3
