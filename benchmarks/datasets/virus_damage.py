"""Simulated faults for virus genomes: a lost or gained base, and reads with false junctions."""

import re
from typing import NamedTuple

import numpy as np

from genesuite.genes.gene import Annotation
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.intervals import Part
from genesuite.methods.ssa.products.observed import FAIR_DEPTH, SHORTEST_INTRON, Junction

MARGIN = 100  # bases at either end of a gene that are spared
READ_LENGTH, READ_ERRORS = 500, 0.01  # like an EST: bases, and substitutions for each
UTR = 150  # bases of a transcript on either side of its CDS
TRUE_READS, FALSE_READS = (5, 30), (1, 3)  # the least and the most for one junction
FALSE_JUNCTIONS = 10  # in each genome
FALSE_INTRON = 60, 2500  # its least and greatest length in bases


class Indel(NamedTuple):
    sequence: Sequence
    sign: int  # the strand of the broken gene
    place: int  # of the indel along that strand,
    start: int  # and of the gene's two ends
    end: int


def with_indel(
    reference: Annotation, rng: np.random.Generator, shortest_run: int, lose: bool = True
) -> Indel | None:
    """Lose or gain a base in a random run of one letter, within any gene of one part."""
    sequence, size = reference.sequence, len(reference.sequence)
    runs = re.compile(rf"([ACGT])\1{{{shortest_run - 1},}}")
    places = [
        (run.start(), gene)
        for gene in reference.genes
        if len(gene.parts) == 1 and gene.right <= size
        for run in runs.finditer(sequence.letters, gene.left + MARGIN, gene.right - MARGIN)
    ]
    if not places:
        return None
    at, gene = places[rng.integers(len(places))]
    letters = sequence.letters[: at + (not lose)] + sequence.letters[at + lose :]
    left, right, size = gene.left, gene.right + len(letters) - size, len(letters)
    damaged = Sequence(sequence.name, letters, sequence.circular)
    if gene.strand > 0:
        return Indel(damaged, 1, at, left, right)
    return Indel(damaged, -1, size - at, size - right, size - left)


def true_junctions(reference: Annotation) -> list[Junction]:
    introns = {
        (left, right)
        for gene in reference.genes
        for (_, left), (right, _) in zip(sorted(gene.parts), sorted(gene.parts)[1:], strict=False)
        if right - left >= SHORTEST_INTRON
    }
    return [Junction(*intron, depth=FAIR_DEPTH) for intron in sorted(introns)]


def false_junctions(sequence: Sequence, rng: np.random.Generator, count: int) -> list[Junction]:
    """Random pairs of GT and AG, on either strand: the kind that an aligner would accept."""
    found = []
    for _ in range(count):
        first, last = ("GT", "AG") if rng.random() < 0.7 else ("CT", "AC")
        start = sequence.letters.find(first, int(rng.integers(len(sequence))))
        length = int(np.exp(rng.uniform(*np.log(FALSE_INTRON))))
        end = sequence.letters.find(last, start + length) + 2
        if 0 <= start < end:
            found.append(Junction(start, end, FAIR_DEPTH))
    return found


def simulated_reads(reference: Annotation, rng: np.random.Generator) -> list[str]:
    """Reads of either strand from the spliced transcripts, and across false junctions."""
    sequence, reads = reference.sequence, []

    def add(parts: list[Part], depths: tuple[int, int]) -> None:
        parts[0] = max(parts[0][0] - UTR, 0), parts[0][1]
        end = parts[-1][1] + UTR
        parts[-1] = parts[-1][0], end if sequence.circular else min(end, len(sequence))
        transcript = "".join(sequence.cut(*part) for part in parts)
        for join in np.cumsum([end - start for start, end in parts[:-1]]):
            for _ in range(rng.integers(depths[0], depths[1] + 1)):
                first = max(join - int(rng.integers(READ_LENGTH)), 0)
                read = np.array(list(transcript[first : first + READ_LENGTH]))
                wrong = rng.random(len(read)) < READ_ERRORS
                read[wrong] = rng.choice(list("ACGT"), wrong.sum())
                text = "".join(read)
                reads.append(text if rng.random() < 0.5 else reverse_complement(text))

    for gene in reference.genes:
        if any(event.skipped >= SHORTEST_INTRON for event in gene.events):
            add(sorted(gene.parts), TRUE_READS)
    for start, end, *_ in false_junctions(sequence, rng, FALSE_JUNCTIONS):
        add([(max(start - UTR, 0), start), (end, min(end + UTR, len(sequence)))], FALSE_READS)
    return reads
