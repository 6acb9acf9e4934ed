"""Alignments for the phylo-annotate tests: a real one, and a simulator that shares no code."""

import numpy as np

from genesuite.genes.alignment import Alignment
from tests.helpers import DATA, STANDARD, fasta_records

HIV_ROWS = {n: t.upper() for n, t in fasta_records((DATA / "hiv1_aligned.fa").read_text()).items()}
TRANSITION = dict(zip("ACGT", "GTAC", strict=True))
SENSE = sorted(codon for codon, residue in STANDARD.residues.items() if residue != "*")


def random_gene(rng, codons):
    return "ATG" + "".join(rng.choice(SENSE, codons - 2)) + "TAA"


def descendant(letters, genes, time, rng, selection=0.15):
    """Mutate, and let selection act for each (start, end). Starts and stops never change."""
    letters = list(letters)
    for at in rng.integers(len(letters), size=rng.poisson(time * len(letters))):
        old = letters[at]
        new = TRANSITION[old] if rng.random() < 0.7 else rng.choice(list("ACGT".replace(old, "")))
        chance = 1.0
        for start, _ in (gene for gene in genes if gene[0] <= at < gene[1]):
            first = at - (at - start) % 3
            codon = letters[first : first + 3]
            before = STANDARD.residues["".join(codon)]
            codon[at - first] = new
            after = STANDARD.residues["".join(codon)]
            if before != after:
                chance *= 0 if first == start or "*" in (before, after) else selection
        if rng.random() < chance:
            letters[at] = str(new)
    return "".join(letters)


def family(letters, genes, time, seed, generations=3):
    """The rows of a balanced tree, with the ancestor itself as `root`."""
    rng, rows = np.random.default_rng(seed), [letters]
    for _ in range(generations):
        rows = [descendant(row, genes, time, rng) for row in rows for _ in range(2)]
    return {"root": letters, **{f"row{n}": row for n, row in enumerate(rows)}}


def hiv_with(change, circular=False):
    """The HIV-1 alignment, with change(number, text) in place of each row but the first."""
    rows = {n: change(i, text) if i else text for i, (n, text) in enumerate(HIV_ROWS.items())}
    return Alignment.of(rows, circular)
