"""Overlapping genes from an alignment and its tree, after McCauley & Hein (2006, section 2.3)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal

import numpy as np

from genesuite.genes.alignment import Alignment
from genesuite.genes.gene import Gene
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.overlap import Compared
from genesuite.genes.sequence import N
from genesuite.genes.tree import Tree
from genesuite.methods.ssa import as_known
from genesuite.methods.ssa.phylo import default, groups, overlaps, paper
from genesuite.methods.ssa.phylo.agreement import Panel
from genesuite.methods.ssa.phylo.comparison import compare
from genesuite.methods.ssa.phylo.lineages import lineages_of
from genesuite.methods.ssa.phylo.model import Model, shipped_model

__all__ = ["Model", "Outcome", "annotate"]

Mapper = Callable[[Callable[[int], Compared], Sequence[int]], Iterable[Compared]]


@dataclass(frozen=True, eq=False)
class Outcome:
    rows: list[Compared]  # the targets, in the alignment's order
    tree: Tree  # as it was used, in changes per site
    misaligned: dict[str, float]  # for every row, the share of its bases that was set aside
    evolution: dict[str, object]  # the paper method's fitted parameters
    displaced: list[str]  # the rows for whose origin or strand all were aligned afresh


def annotate(
    alignment: Alignment,
    tree: Tree | None = None,
    *,
    targets: Iterable[str] | None = None,
    method: Literal["default", "paper"] = "default",
    table: int = 1,
    known: Mapping[str, Iterable[Gene]] | None = None,
    model: Model | None = None,
    map_rows: Mapper = map,
    announce: Callable[[str], None] = lambda stage: None,
) -> Outcome:
    """Find the genes of the target rows, or of all, each in its own ungapped coordinates.

    A missing tree, or missing branch lengths, are estimated. Known genes, by row name, are taken
    as certain. A row's genes do not depend on which other rows are targets. `announce` is told
    of each stage that comes before the rows.
    """
    if method not in ("default", "paper"):
        raise ValueError(f"unknown method {method!r}")
    if tree and tree.n_rows != len(alignment):
        raise ValueError(f"the tree has {tree.n_rows} tips for {len(alignment)} rows")
    chosen = sorted(
        set(map(alignment.names.index, alignment.names if targets is None else targets))
    )
    code, fitted = genetic_code(table), model or shipped_model()
    comparison = compare(alignment, tree, code, announce)
    past = comparison.history
    alignment, used = past.alignment, past.phylogeny.tree
    report: dict[str, object] = {}
    if method == "paper":
        announce("fitting the rates of change")
        fullest = int(np.argmax([np.count_nonzero(row < N) for row in alignment.cells]))
        evolution = paper.fit(alignment, used, fullest, code)
        report = {name: round(value, 4) for name, value in asdict(evolution).items()}
        report |= {"fitted_on": alignment.names[fullest]}
    else:
        panel = Panel.of(comparison, fitted.single)

    def annotate_row(row: int) -> Compared:
        given = as_known((known or {}).get(alignment.names[row], ()))
        if method == "paper":
            found = paper.annotate(alignment, used, row, code, given, evolution)
            rooted = used.rooted_at(row)
            lineages, weights = lineages_of(past, rooted, 1), rooted.row_weights()
        else:
            weighed = default.Row.of(comparison, panel, row, given, fitted.single)
            found, forward = default.annotate(weighed, given, fitted), weighed.evidence[1]
            lineages, weights = forward.lineages, forward.relatives.weights
        silent = overlaps.silent_changes(found, lineages)
        relatives = {sign: comparison.relatives(row, sign, weights) for sign in (1, -1)}
        nested = overlaps.overlaps_of(found, silent, relatives)
        return Compared(found, silent.track(), nested, len(lineages.changes.at) / lineages.size)

    rows = list(map_rows(annotate_row, chosen))
    linked = groups.linked(alignment, [row.annotation for row in rows])
    return Outcome(
        [replace(row, annotation=a) for row, a in zip(rows, linked, strict=True)],
        used,
        dict(zip(alignment.names, past.misaligned.tolist(), strict=True)),
        report,
        comparison.displaced,
    )
