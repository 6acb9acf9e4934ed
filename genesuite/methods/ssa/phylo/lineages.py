"""The history of one row's bases, and sums over it in which a lineage may lose a gene."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.tree import Tree
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.phylo.history import N_WORDS, Chances, Changes, History, Places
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
    chances: Chances  # by column, as the history has them
    position: Ints  # [column]; -1 where the root has no base, or a misaligned one
    word: Ints  # each word of the columns, as this strand reads it

    def by_codon(self, values: Floats) -> Floats:
        """From [change, codon position] to the sum for the codon that begins at each position."""
        return np.tile(_by_codon(self.changes.at, values, self.size), self.copies)

    def by_branch(self, values: Floats, begin: Ints, end: Ints) -> Floats:
        """[node, stretch]: the same, summed over the codons from each begin to its end."""
        span = self.size * self.copies + 3
        by_frame = np.arange(span) % 3 * span + np.arange(span)
        cuts, cut = np.unique(by_frame[np.append(begin, end)], return_inverse=True)
        piece = cuts.searchsorted(by_frame[:-3], side="right").reshape(self.copies, self.size)
        prefix = np.zeros((len(self.tree), len(cuts) + 1))
        _accumulate_pieces(self.changes.at, self.changes.branch, values, piece, prefix)
        sums: Floats = prefix.take(cut[len(begin) :], axis=1) - prefix.take(cut[: len(begin)], 1)
        return sums


@kernel("f8[::1](i4[::1], f8[:, ::1], i8)")
def _by_codon(at: Places, values: Floats, size: int) -> Floats:
    sums = np.zeros(size)
    for change in range(len(at)):
        for place in range(3):
            sums[at[change] - place] += values[change, place]  # from the end, if negative
    return sums


@kernel("void(i4[::1], i4[::1], f8[:, ::1], i8[:, ::1], f8[:, ::1])")
def _accumulate_pieces(
    at: Places, branch: Places, values: Floats, piece: Ints, prefix: Floats
) -> None:
    """[node, piece]: the sum up to that piece. `piece` is that of each [copy, codon]."""
    for change in range(len(at)):
        for copy in range(len(piece)):
            for place in range(3):
                prefix[branch[change], piece[copy, at[change] - place]] += values[change, place]
    for line in prefix:
        for number in range(1, len(line)):
            line[number] += line[number - 1]


def lineages_of(history: History, tree: Tree, sign: int) -> Lineages:
    """`tree` is the history's, rooted at the row."""
    columns = history.alignment.columns(tree.root)[::sign]
    position = np.full(history.alignment.cells.shape[1], -1)
    position[columns] = np.arange(len(columns))
    position[~history.trusted[tree.root]] = -1  # there, the columns are about other bases
    word = np.arange(N_WORDS) if sign == history.alignment.layout(tree.root).strand else REVERSED
    changes = history.changes
    mine = position[changes.at] >= 0
    node, before, after = changes.branch[mine], changes.before[mine], changes.after[mine]
    above = history.phylogeny.tree.parent[node]
    turned = tree.parent[node] != above
    return Lineages(
        tree,
        len(columns),
        3 if history.alignment.sequences[tree.root].circular else 1,
        Changes(
            at=position.astype(np.int32)[changes.at[mine]],
            branch=np.where(turned, above, node).astype(np.int32),
            before=word.astype(np.uint16)[np.where(turned, after, before)],
            after=word.astype(np.uint16)[np.where(turned, before, after)],
        ),
        history.chances,
        position,
        word,
    )


def allowing_loss(tree: Tree, log_ratios: Floats) -> Floats:
    """The log likelihood ratio of genes that the root has, from that of each [node, gene].

    This is pruning with two states. A lineage that has lost the gene evolves as if there had
    been none, so it costs one loss, however many stops it holds.
    """
    return _prune_with_loss(tree.order, tree.parent, tree.length, log_ratios)


@kernel("f8[::1](i8[::1], i8[::1], f8[::1], f8[:, ::1])")
def _prune_with_loss(order: Ints, parent: Ints, length: Floats, log_ratios: Floats) -> Floats:
    below = np.zeros(log_ratios.shape)
    for node in order[:0:-1]:
        log_kept = -LOSS_RATE * length[node] - LEAST_LOSS
        log_lost = np.log(-np.expm1(log_kept))
        for gene in range(log_ratios.shape[1]):
            ratio = log_ratios[node, gene] + below[node, gene]
            if ratio != 0:  # else keeping and losing it add up to one
                below[parent[node], gene] += np.logaddexp(log_kept + ratio, log_lost)
    total: Floats = below[order[0]].copy()
    return total
