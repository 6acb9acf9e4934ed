"""Seeded fuzzing of the FASTA and GenBank readers."""

import bz2
import gzip
import lzma
import random
import re
import warnings

import pytest

from genesuite.errors import InputError
from genesuite.genes.sequence import LETTERS
from genesuite.io import text
from genesuite.io.annotated_genomes import read_annotated_genomes
from genesuite.io.sequences import read_sequences
from tests.helpers import INPUTS, STANDARD

SCRAPS = (
    b"\n",
    b">",
    b" ",
    b"//\n",
    b"LOCUS ",
    b"\r",
    b"\xff",
    b"\0",
    b"9",
    b"(",
    b"..",
    b"\xc3\x9f",
)


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        marks = [match.start() for match in re.finditer(rb"^\S|\.\.|\d+ bp", data, re.M)]
        at = rng.choice(marks or [0]) + rng.randint(0, 6)
        at = at if rng.random() < 0.7 else rng.randint(0, len(data))
        cut = rng.choice([0, 0, 1, 1, 5, 80, len(data)])
        data = data[:at] + rng.choice([b"", *SCRAPS]) + data[at + cut :]
    return data


def outcome(read, *arguments):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return read(*arguments)
        except InputError as error:
            return str(error)


@pytest.mark.parametrize(
    "name",
    ["fasta/base.fa", "genbank/base.gb", "genbank/origin_spanning.gb", "genbank/partial_cds.gb"],
)
def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path, name):
    rng, path, refused = random.Random(0), tmp_path / "file", 0
    for _ in range(300):
        path.write_bytes(damaged((INPUTS / name).read_bytes(), rng))
        sequences = outcome(read_sequences, str(path))
        for found in sequences, outcome(read_annotated_genomes, str(path), STANDARD, False):
            assert not isinstance(found, str) or (str(path) in found and "\n" not in found)
        refused += isinstance(sequences, str)
        assert isinstance(sequences, str) or all(set(s.letters) <= set(LETTERS) for s in sequences)
    assert 20 < refused < 280


def test_the_size_of_blocks_changes_no_record_and_no_line_number(tmp_path, monkeypatch):
    rng, path = random.Random(1), tmp_path / "file"
    for _ in range(200):
        path.write_bytes(damaged((INPUTS / "fasta/tiny_contigs.fa").read_bytes(), rng))
        found = []
        for size in 1, 200, 1 << 20:
            monkeypatch.setattr(text, "BLOCK", size)
            found.append(outcome(read_sequences, str(path)))
        assert found[0] == found[1] == found[2]


def test_a_message_names_the_line_of_the_header(tmp_path):
    (tmp_path / "file").write_text("\n>a\nACGT\n\nAC\n>b x\nACGT\n>c\nACGTACGT!\n")
    assert "record c (line 8)" in outcome(read_sequences, str(tmp_path / "file"))


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_damaged_compression_is_refused_or_harmless(tmp_path, library):
    rng, path, base = random.Random(2), tmp_path / "file", INPUTS / "fasta/base.fa"
    data, whole = library.compress(base.read_bytes()), read_sequences(str(base))
    for _ in range(60):
        at = rng.randrange(10, len(data))
        path.write_bytes(data[:at] + rng.choice([b"", bytes([data[at] ^ 16]) + data[at + 1 :]]))
        found = outcome(read_sequences, str(path))
        assert found == whole or str(path) in found


def test_a_record_whose_locus_line_is_lost_is_not_passed_over(tmp_path):
    record = "LOCUS       a 4 bp DNA\nORIGIN\n        1 acgt\n//\n"
    for content in record + record[1:], record[1:] + record:
        (tmp_path / "file").write_text(content)
        assert "lack a LOCUS line" in outcome(read_sequences, str(tmp_path / "file"))
