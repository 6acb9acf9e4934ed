import pytest

from genesuite.errors import InputError
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.io.candidates import read_candidates
from genesuite.io.folds import read_folds
from genesuite.io.library import format_library, interpret, read_library
from genesuite.io.sequences import read_sequences
from tests.helpers import INPUTS, STANDARD, fasta_records

CHROMOSOME = [Sequence("c", "ACGTTGCAAC" * 10)]


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "input").write_text(text)
        return str(tmp_path / "input")

    return file


@pytest.mark.parametrize(
    ("given", "kind", "order"),
    [
        ("LTR/Gypsy", "class1", "LTR"),
        ("LTR/unknown", "class1", "LTR"),
        ("SINE/tRNA", "class1", "SINE"),
        ("LINE?", "class1", "LINE"),
        ("Retroposon/SVA", "class1", None),
        ("ClassI/LTR/Copia", "class1", "LTR"),
        ("PLE/Chlamys", "class1", None),
        ("DNA", "class2", "DNA"),
        ("MITE/DTT", "class2", "DNA"),
        ("DNA/Helitron", "class2", "RC"),
        ("DNAnona/Helitron", "class2", "RC"),
        ("RC/Helitron", "class2", "RC"),
        ("Unknown", "unknown", None),
        ("", "unknown", None),
        ("Simple_repeat", "satellite", None),
        ("Cent/CentC", "satellite", None),
        ("snRNA", "rna", None),
        ("rDNA/45S", "rna", None),
        ("ARTEFACT", "other", None),
    ],
)
def test_classifications(given, kind, order):
    assert interpret(given) == (kind, order)


def test_a_library_is_written_back_with_its_case_and_descriptions(file):
    text = ">a#LTR/Gypsy [ family = 1 ]\nACgtnRY\n>a#DNA\nacgu\n>b plain\nAC\n"
    assert format_library(read_library(file(text.replace("\n", " \r\n\n")))).decode() == text


def places(path, feature=None):
    return [(c.name, c.parts) for c in read_candidates(path, CHROMOSOME, STANDARD, feature)]


def test_bed_candidates(file):
    rows = "track name=x\nc\t0\t10\nc\t5\t20\tx#LTR\nc 30 40 y\nc 50 60 y\n"
    rows += "c\t10\t50\tz\t0\t-\t10\t50\t0\t2\t5,10,\t0,30,\n"
    assert places(file(rows)) == [
        ("c:1-10", ((0, 10),)),
        ("x", ((5, 20),)),
        ("y@c:31-40", ((30, 40),)),
        ("y@c:51-60", ((50, 60),)),
        ("z", ((10, 15), (40, 50))),
    ]


def test_gff_candidates_are_the_top_features_or_those_of_one_type(file):
    rows = ("region", 1, 100, "ID=c"), ("repeat_region", 6, 60, "ID=r")
    rows += (("LTR_retrotransposon", 11, 55, "ID=e;Parent=r"),)
    path = file("".join(f"c\tEDTA\t{k}\t{a}\t{b}\t.\t?\t.\t{tags}\n" for k, a, b, tags in rows))
    assert places(path) == [("r", ((5, 60),))]
    assert places(path, "LTR_retrotransposon") == [("e", ((10, 55),))]
    with pytest.raises(InputError, match="has no helitron rows; its types are LTR_retro"):
        places(path, "helitron")


@pytest.mark.parametrize("name", ["base.gff3", "ncbi.gtf", "augustus.gff3", "spreadsheet.gff3"])
def test_a_gene_set_gives_its_spliced_cds(name):
    folder = INPUTS / "annotation"
    found = read_candidates(str(folder / name), read_sequences(str(folder / "genome.fa")), STANDARD)
    expected = fasta_records((folder / "cds.fa").read_text().upper()).values()
    assert sorted(min(x, reverse_complement(x)) for x in expected) == sorted(
        min(c.letters(), reverse_complement(c.letters())) for c in found
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("c\t0\t101\n", "runs past the end"),
        ("d\t0\t10\n", "names the sequence d, which the genome lacks"),
        ("c\t9\t9\n", "line 1: 9 to 9 is no range"),
        ("c\t0\t9\nc\t1e3\t9\n", "line 2: BED needs"),
    ],
)
def test_bad_candidates(file, text, message):
    with pytest.raises(InputError, match=message):
        places(file(text))


@pytest.mark.parametrize(
    "text",
    [
        "a\t1\nb#DNA\t2\n",
        "My folds\r\nfold;x;ID\r\n1;;a\r\n;;\r\n2;;b\r\n",
        '"id","fold"\n"a",1\nb, 2\n',
    ],
)
def test_folds(file, text):
    assert read_folds(file(text)) == {"a": "1", "b": "2"}


@pytest.mark.parametrize(
    ("text", "message"),
    [("a\tgene\t1\n", "names the columns"), ("a\t1\na\t2\n", "two folds"), ("a\t1\nb\n", "line 2")],
)
def test_bad_folds(file, text, message):
    with pytest.raises(InputError, match=message):
        read_folds(file(text))
