"""What is worked out once for an alignment, whichever rows are then annotated."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.alignment import Alignment
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.tree import Tree
from genesuite.methods.ssa.phylo import history, phylogeny, turning
from genesuite.methods.ssa.phylo.history import History
from genesuite.methods.ssa.phylo.relatives import Relatives, Signals, signals_of


@dataclass(frozen=True, eq=False)
class Comparison:
    history: History
    code: GeneticCode
    signals: dict[int, Signals]  # for the columns read forwards (1) and backwards (-1)
    displaced: list[str]  # the rows for whose origin or strand all were aligned afresh

    def columns(self, row: int, sign: int) -> tuple[int, Ints]:
        """The way in which this strand of a row reads the columns, and its bases' in that way."""
        alignment = self.history.alignment
        way, columns = sign * alignment.layout(row).strand, alignment.columns(row)[::sign]
        return way, columns if way > 0 else alignment.cells.shape[1] - 1 - columns

    def relatives(self, row: int, sign: int, weights: Floats) -> Relatives:
        """As seen from this strand of the row's own sequence."""
        way, columns = self.columns(row, sign)
        first = self.history.alignment.layout(row).read_along(way).first
        return Relatives(self.signals[way], row, columns, first, weights)


def compare(
    alignment: Alignment,
    tree: Tree | None,
    code: GeneticCode,
    announce: Callable[[str], None] = lambda stage: None,
) -> Comparison:
    alignment, displaced = turning.on_one_origin(alignment)
    if displaced and tree:  # its lengths may come from the alignment as it was
        tree = tree.with_lengths(tree.length * np.nan)
    announce("fitting the tree")
    estimated = phylogeny.estimate(alignment.cells, tree)
    announce("tracing the changes on each branch")
    past = history.infer(alignment, estimated)
    announce("finding each row's starts, stops and splice sites")
    signals = {sign: signals_of(past, sign, code) for sign in (1, -1)}
    return Comparison(past, code, signals, displaced)
