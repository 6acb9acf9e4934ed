"""Circles on one origin, beside the same circles from random origins. MAFFT aligns both."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.datasets.virus_alignments import Case, aligned_by_mafft
from genesuite.genes.alignment import Alignment, Layout
from genesuite.genes.gene import Annotation
from genesuite.genes.sequence import Sequence
from genesuite.methods.ssa import phylo
from genesuite.methods.ssa.phylo.phylogeny import estimate
from genesuite.methods.ssa.phylo.turning import on_one_origin

WAYS = "one origin", "random origins", "and strands", "and the tree of that alignment"
MEASURES = "protein F1", "calls as on one origin, %", "changes per site compared"


def laid_out(sequence: Sequence, layout: Layout) -> Sequence:
    """A linear row, of which some alignments hold a few, keeps its ends."""
    strand = sequence if layout.strand > 0 else sequence.reverse_complement()
    first = layout.first * sequence.circular
    return replace(strand, letters=strand.cut(first, first + len(strand)))


def proteins(annotations: Iterable[Annotation]) -> set[tuple[str, str]]:
    return {(a.sequence.name, g.protein(a.sequence, a.code)) for a in annotations for g in a.genes}


def f1(first: set[tuple[str, str]], second: set[tuple[str, str]]) -> float:
    return 200 * len(first & second) / (len(first) + len(second))


def compare_origins(case: Case, model: phylo.Model, work: Path) -> list[list[float]]:
    """[way, measure]"""
    sequences, rng = case.alignment.sequences, np.random.default_rng(5)
    firsts = [int(rng.integers(len(own))) for own in sequences]
    layouts = (
        map(on_one_origin(case.alignment)[0].layout, range(len(sequences))),
        (Layout(1, first) for first in firsts),
        (Layout(int(rng.choice([1, -1])), first) for first in firsts),
    )
    alignments: list[Alignment] = [
        aligned_by_mafft(list(map(laid_out, sequences, own)), work / f"turned{n}_{case.name}.fasta")
        for n, own in enumerate(layouts)
    ]
    inputs = [(own, None) for own in alignments]
    targets = [reference.sequence.name for reference in case.references]
    outcomes = [
        phylo.annotate(alignment, tree, targets=targets, model=model).rows
        for alignment, tree in [
            *inputs,
            (alignments[-1], estimate(alignments[-1].cells, None).tree),
        ]
    ]
    found = [proteins(row.annotation for row in rows) for rows in outcomes]
    return [
        [
            f1(own, proteins(case.references)),
            f1(own, found[0]),
            float(np.mean([row.changes_per_site for row in rows])),
        ]
        for own, rows in zip(found, outcomes, strict=True)
    ]
