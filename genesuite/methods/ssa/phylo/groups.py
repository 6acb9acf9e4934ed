"""Linking the same gene across rows."""

from dataclasses import replace

import numpy as np

from genesuite.genes.alignment import Alignment
from genesuite.genes.gene import Annotation
from genesuite.methods.ssa.phylo.overlaps import own_codons

SHARED = (
    0.25  # of the shorter gene's codons; alignments of overlapping genes slip in and out of frame
)


def linked(alignment: Alignment, annotations: list[Annotation]) -> list[Annotation]:
    """Give genes a `group` attribute, which they share if their codons are aligned.

    Each gene joins the group that it fits best, and a group takes one gene from each row. Groups
    are numbered along the alignment.
    """
    width = alignment.cells.shape[1]
    # For each group: how many members begin a codon at each strand and column, and the members.
    votes: list[dict[int, int]] = []
    members: list[list[tuple[int, int, int, int]]] = []
    holders: dict[int, set[int]] = {}
    for number, annotation in enumerate(annotations):
        row = alignment.names.index(annotation.sequence.name)
        columns, strand = alignment.columns(row), alignment.layout(row).strand
        keys = [
            (
                columns[own_codons(gene, len(columns))[::3]] + width * (gene.strand != strand)
            ).tolist()
            for gene in annotation.genes
        ]
        fits = []
        for index, own in enumerate(keys):
            for group in set().union(*(holders.get(key, ()) for key in own)):
                shared = [votes[group].get(key, 0) for key in own]
                usual = sum(length for *_, length in members[group]) / len(members[group])
                if np.count_nonzero(shared) >= SHARED * min(len(own), usual):
                    both = sum(shared) / len(members[group])
                    fits.append((-both / (len(own) + usual - both), index, group))
        chosen: dict[int, int] = {}
        for _, index, group in sorted(fits):
            if index not in chosen and group not in chosen.values():
                chosen[index] = group
        for index, (gene, own) in enumerate(zip(annotation.genes, keys, strict=True)):
            if (group := chosen.get(index, len(votes))) == len(votes):
                votes.append({})
                members.append([])
            members[group].append((number, index, int(columns[gene.left]), len(own)))
            for key in own:
                votes[group][key] = votes[group].get(key, 0) + 1
                holders.setdefault(key, set()).add(group)
    members.sort(key=lambda group: float(np.median([left for _, _, left, _ in group])))
    names = {member[:2]: f"G{n}" for n, group in enumerate(members, 1) for member in group}
    return [
        replace(a, genes=tuple(g.noting(group=names[n, i]) for i, g in enumerate(a.genes)))
        for n, a in enumerate(annotations)
    ]
