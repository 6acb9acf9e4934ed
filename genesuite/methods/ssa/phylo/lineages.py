"""The history of one row's bases, and sums over it in which a lineage may lose a gene."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.tree import Tree
from genesuite.methods.ssa.phylo.history import N_WORDS, Chances, Changes, History
from genesuite.methods.ssa.phylo.selection import REVERSED

LOSS_RATE, LEAST_LOSS = 1.0, 1e-4  # of a gene: per change per site, and on any branch


@dataclass(frozen=True, eq=False)
class Lineages:
    """Positions count along one strand of the tree's root, and time runs away from it.

    As in `Strand`, a circle is written out three times.
    """

    tree: Tree
    size: int
    copies: int
    changes: Changes
    chances: Chances

    @cached_property
    def codons(self) -> Ints:
        """[change, codon position]: where the codon begins that holds the change there."""
        return (self.changes.at[:, None] - np.arange(3)) % self.size

    def by_codon(self, values: Floats) -> Floats:
        """From [change, codon position] to the sum for the codon that begins at each position."""
        sums = np.bincount(self.codons.ravel(), values.ravel(), self.size)
        return np.tile(sums.astype(float), self.copies)

    def by_branch(self, values: Floats, begin: Ints, end: Ints) -> Floats:
        """[node, stretch]: the same, summed over the codons from each begin to its end."""
        span = self.size * self.copies + 3
        by_frame = np.arange(span) % 3 * span + np.arange(span)
        cuts, cut = np.unique(by_frame[np.append(begin, end)], return_inverse=True)
        piece, width = cuts.searchsorted(by_frame, side="right"), len(cuts) + 1
        totals = np.zeros(len(self.tree) * width)
        for copy in range(self.copies):
            cells = piece[self.codons + copy * self.size] + width * self.changes.branch[:, None]
            np.add.at(totals, cells.ravel(), values.ravel())
        prefix = totals.reshape(-1, width).cumsum(axis=1)
        sums: Floats = prefix[:, cut[len(begin) :]] - prefix[:, cut[: len(begin)]]
        return sums


def lineages_of(history: History, tree: Tree, sign: int) -> Lineages:
    """`tree` is the history's, rooted at the row."""
    columns = history.alignment.columns(tree.root)[::sign]
    position = np.full(history.alignment.cells.shape[1], -1)
    position[columns] = np.arange(len(columns))
    position[~history.trusted[tree.root]] = -1  # there, the columns are about other bases
    word = np.arange(N_WORDS) if sign == history.alignment.layout(tree.root).strand else REVERSED
    changes, chances = history.changes, history.chances
    mine, had = position[changes.at] >= 0, position[chances.at] >= 0
    node, before, after = changes.branch[mine], changes.before[mine], changes.after[mine]
    above = history.phylogeny.tree.parent[node]
    turned = tree.parent[node] != above
    return Lineages(
        tree,
        len(columns),
        3 if history.alignment.sequences[tree.root].circular else 1,
        Changes(
            position[changes.at[mine]],
            np.where(turned, above, node),
            word[np.where(turned, after, before)],
            word[np.where(turned, before, after)],
        ),
        Chances(position[chances.at[had]], word[chances.word[had]], chances.time[had]),
    )


def allowing_loss(tree: Tree, log_ratios: Floats) -> Floats:
    """The log likelihood ratio of genes that the root has, from that of each [node, gene].

    This is pruning with two states. A lineage that has lost the gene evolves as if there had
    been none, so it costs one loss, however many stops it holds.
    """
    below = np.zeros(log_ratios.shape)
    for above, node, length in reversed(tree.branches()):
        log_kept = -LOSS_RATE * length - LEAST_LOSS
        log_lost = np.log(-np.expm1(log_kept))
        below[above] += np.logaddexp(log_kept + log_ratios[node] + below[node], log_lost)
    total: Floats = below[tree.root]
    return total
