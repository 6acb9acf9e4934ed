"""The little that figures and reports need of each gene, quick to send back from a worker."""

import heapq
import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.verdict import Verdict

MOST_DRAWN = 20  # sequences that get a panel of their own
MOST_LABELS = 400  # genes that a figure can name one by one
MOST_LISTED = 200  # genes in a report's table
SURE = 0.7  # the probability below which a gene is listed for a second look


class SequenceRow(NamedTuple):
    name: str
    length: int
    circular: bool
    code: int
    transcripts: int
    details: Mapping[str, object]
    verdict: Verdict | None


class Doubt(NamedTuple):
    """A gene that needs a look. They sort with the flagged first, and then the least likely."""

    is_unflagged: bool
    rank: float
    id: str
    sequence: str
    gene: Gene


class GeneColumns(NamedTuple):
    left: Ints
    right: Ints
    strand: Ints
    length: Ints
    is_flagged: Ints
    probability: Floats  # NaN for none


@dataclass
class Digest:
    sequences: list[SequenceRow] = field(default_factory=list)
    cells: list[float] = field(default_factory=list)  # each gene's GeneColumns, end to end
    marks: list[str] = field(default_factory=list)  # each gene's flags and cause of frameshift
    doubts: list[Doubt] = field(default_factory=list)  # the first MOST_LISTED
    doubtful: int = 0
    drawn: dict[str, Annotation] = field(default_factory=dict)  # whole, if they have few genes

    @cached_property
    def genes(self) -> GeneColumns:
        *whole, probability = np.array(self.cells).reshape(-1, len(GeneColumns._fields)).T
        return GeneColumns._make([*(column.astype(np.int64) for column in whole), probability])


def digest_of(annotations: Iterable[Annotation], drawn: Collection[str]) -> Digest:
    """`drawn` names the sequences that may get a panel."""
    annotations = list(annotations)
    digest = Digest(sequences=list(map(_sequence_row, annotations)))
    doubted: list[tuple[tuple[bool, float], int]] = []  # each such gene's urgency and sequence
    for number, annotation in enumerate(annotations):
        if annotation.sequence.name in drawn and len(annotation.genes) <= MOST_LABELS:
            digest.drawn[annotation.sequence.name] = annotation
        for gene in annotation.genes:
            (left, right), in_one_part = gene.parts[0], len(gene.parts) == 1  # the usual, and quick
            length = right - left if in_one_part else gene.length
            left, right = (left, right) if in_one_part else (gene.left, gene.right)
            probability = np.nan if gene.probability is None else gene.probability
            digest.cells += left, right, gene.strand, length, bool(gene.flags), probability
            if (gene.flags or gene.events or probability < SURE) and _needs_a_look(gene):
                digest.marks += (marks := marks_of(gene))
                doubted.append(((not marks, _rank(gene)), number))
    digest.doubtful = len(doubted)
    if doubted:  # only the sequences of those that may be listed need their genes named
        last = heapq.nsmallest(MOST_LISTED, doubted)[-1][0]
        homes = {number for urgency, number in doubted if urgency <= last}
        doubts = (doubt for number in homes for doubt in _doubts(annotations[number]))
        digest.doubts = heapq.nsmallest(MOST_LISTED, doubts)
    return digest


def _sequence_row(annotation: Annotation) -> SequenceRow:
    sequence, code, transcripts = annotation.sequence, annotation.code.table, len(annotation.genes)
    name, length, circular = sequence.name, len(sequence), sequence.circular
    details, verdict = annotation.details, annotation.verdict
    return SequenceRow(name, length, circular, code, transcripts, details, verdict)


def gene_name(gene: Gene) -> str:
    return gene.notes.get("gene") or gene.name or gene.notes.get("product") or ""


def marks_of(gene: Gene) -> tuple[str, ...]:
    return (*gene.flags, gene.frameshift) if gene.frameshift else gene.flags


def _needs_a_look(gene: Gene) -> bool:
    return bool(gene.flags or (gene.events and gene.frameshift)) or _rank(gene) < SURE


def _rank(gene: Gene) -> float:
    return 1.0 if gene.probability is None else gene.probability


def _doubts(annotation: Annotation) -> Iterator[Doubt]:
    for name, gene in annotation.named_genes():
        if _needs_a_look(gene):
            yield Doubt(not marks_of(gene), _rank(gene), name, annotation.sequence.name, gene)


def joined(parts: Iterable[Digest]) -> Digest:
    parts, whole = list(parts), Digest()
    for part in parts:
        whole.sequences += part.sequences
        whole.cells += part.cells
        whole.doubtful += part.doubtful
        whole.drawn |= part.drawn
        whole.marks += part.marks
    first = (row.name for row in whole.sequences[:MOST_DRAWN])
    whole.drawn = {name: whole.drawn[name] for name in first if name in whole.drawn}
    whole.doubts = heapq.nsmallest(MOST_LISTED, itertools.chain(*(part.doubts for part in parts)))
    return whole
