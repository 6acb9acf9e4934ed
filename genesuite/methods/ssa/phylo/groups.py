"""Linking the same gene across rows."""

from dataclasses import dataclass, field, replace

import numpy as np

from genesuite.arrays import Ints
from genesuite.genes.alignment import Alignment
from genesuite.genes.gene import Annotation
from genesuite.methods.ssa.phylo.overlaps import own_codons

# Of the shorter gene's codons. Alignments of overlapping genes slip in and out of frame.
LEAST_SHARED = 0.25


def _no_places() -> Ints:
    return np.zeros(0, dtype=np.int64)


@dataclass(eq=False)
class Group:
    """A place is the column of a codon's first base; on the other strand, plus all columns."""

    places: Ints = field(default_factory=_no_places)  # rising
    votes: Ints = field(default_factory=_no_places)  # the members with a codon at each
    left_columns: list[int] = field(default_factory=list)  # by member

    def likeness(self, places: Ints) -> float:
        """The codons that a gene shares with a typical member over those of either, or else 0."""
        if not len(places) or places[0] > self.places[-1] or places[-1] < self.places[0]:
            return 0.0
        at = self.places.searchsorted(places).clip(max=len(self.places) - 1)
        shared = self.votes[at[self.places[at] == places]]
        usual, both = (votes.sum() / len(self.left_columns) for votes in (self.votes, shared))
        if len(shared) < LEAST_SHARED * min(len(places), usual):
            return 0.0
        return float(both / (len(places) + usual - both))

    def add(self, places: Ints, left_column: int) -> None:
        self.places, index = np.unique(np.append(self.places, places), return_inverse=True)
        self.votes = np.bincount(index, np.append(self.votes, np.ones_like(places))).astype(int)
        self.left_columns.append(left_column)


def linked(alignment: Alignment, annotations: list[Annotation]) -> list[Annotation]:
    """Give genes a `group` attribute, which they share if their codons are aligned.

    Each gene joins the group that it fits best, and a group takes one gene from each row. Groups
    are numbered along the alignment.
    """
    groups: list[Group] = []
    joined: list[list[Group]] = []  # [annotation, gene]
    for annotation in annotations:
        row = alignment.names.index(annotation.sequence.name)
        columns, strand = alignment.columns(row), alignment.layout(row).strand
        places = [
            np.sort(columns[own_codons(gene, len(columns))[::3]])
            + alignment.cells.shape[1] * (gene.strand != strand)
            for gene in annotation.genes
        ]
        chosen = _best_groups(places, [group for group in groups if len(group.places)])
        joined.append([chosen.get(index) or Group() for index in range(len(places))])
        groups += [group for group in joined[-1] if not group.left_columns]
        for gene, own, group in zip(annotation.genes, places, joined[-1], strict=True):
            left = gene.left if strand > 0 else (gene.right - 1) % len(columns)
            group.add(own, int(columns[left]))
    groups.sort(key=lambda group: float(np.median(group.left_columns)))
    names = {group: f"G{number}" for number, group in enumerate(groups, 1)}
    named = (
        tuple(gene.noting(group=names[group]) for gene, group in zip(a.genes, own, strict=True))
        for a, own in zip(annotations, joined, strict=True)
    )
    return [replace(a, genes=genes) for a, genes in zip(annotations, named, strict=True)]


def _best_groups(genes: list[Ints], groups: list[Group]) -> dict[int, Group]:
    """For the genes of one row, by their index. The best matches are made first."""
    matches = sorted(
        (-likeness, index, number)
        for index, places in enumerate(genes)
        for number, group in enumerate(groups)
        if (likeness := group.likeness(places))
    )
    chosen: dict[int, Group] = {}
    for _, index, number in matches:
        if index not in chosen and groups[number] not in chosen.values():
            chosen[index] = groups[number]
    return chosen
