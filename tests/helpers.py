import csv
from pathlib import Path

import numpy as np

from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence
from genesuite.io.sequences import read_sequences

ROOT = Path(__file__).parent.parent
DATA, INPUTS = ROOT / "test-data", ROOT / "tests" / "inputs"
STANDARD = genetic_code(1)
HIV = read_sequences(str(DATA / "hiv1.fa"))[0]
COLI = read_sequences(str(DATA / "ecoli.fa.gz"))[0]


def cases(expected, *folders):
    """The rows of cases.tsv in these folders whose expectation begins with this text."""
    with open(INPUTS / "cases.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [r for r in rows if r["file"].startswith(folders) and r["expected"].startswith(expected)]


def random_sequence(seed, length, circular=False, letters="ACGT"):
    chosen = np.random.default_rng(seed).choice(list(letters), length)
    return Sequence(f"random{seed}", "".join(chosen), circular)


def rotated(sequence, origin):
    return Sequence(sequence.name, sequence.letters[origin:] + sequence.letters[:origin], True)


def recoded(annotation):
    """The sequence as genetic code 4 would spell its genes: TGA is tryptophan and no stop."""
    letters, size = list(annotation.sequence.letters), len(annotation.sequence)
    for gene in annotation.genes:
        bases, places = gene.nucleotides(annotation.sequence), gene.positions(size)
        for at in range(0, len(bases), 3):
            if offset := {"TGG": 2, "TGA": 1}.get(bases[at : at + 3]):
                letters[places[at + offset]] = "A" if gene.strand > 0 else "T"
    return Sequence("recoded", "".join(letters))


def gff_rows(text, kind="CDS"):
    """(seqid, start, end, score, strand, phase, attributes), read without the package."""
    rows = [line.split("\t") for line in text.splitlines() if not line.startswith("#")]
    return [
        (f[0], int(f[3]), int(f[4]), f[5], f[6], f[7], dict(t.split("=") for t in f[8].split(";")))
        for f in rows
        if f[2] == kind
    ]


def fasta_records(text):
    records = [record.split("\n") for record in ("\n" + text).split("\n>")[1:]]
    return {lines[0].split()[0]: "".join(lines[1:]) for lines in records}
