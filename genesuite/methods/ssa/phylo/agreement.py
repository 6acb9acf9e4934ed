"""Agreement between rows: what ssa-annotate makes of the same ORF and start in the relatives.

One row's odds for an ORF are noisy, as they rest on its own length, codons and start context.
Those of its relatives are further draws for the same gene.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.hmm.weights import Columns
from genesuite.methods.ssa import default as single
from genesuite.methods.ssa.candidates import Kind
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.model import Model
from genesuite.methods.ssa.phylo.comparison import Comparison
from genesuite.methods.ssa.phylo.history import History
from genesuite.methods.ssa.phylo.relatives import Relatives
from genesuite.signals.strand import FrameSums

PANEL_ROWS = 10  # each costs a run of ssa-annotate
# Probabilities are kept this far from 0 and 1, so that a row's certainty is no veto.
GENE_DOUBT, START_DOUBT = 0.01, 0.05
CODING, STARTING = range(2)


@dataclass(frozen=True, eq=False)
class Panel:
    """A few diverse rows, each annotated from its sequence alone."""

    rows: Ints
    votes: dict[int, Floats]  # as `Comparison.signals`: [CODING or STARTING, column, panel row]

    @classmethod
    def of(cls, comparison: Comparison, model: Model) -> Self:
        alignment, rows = comparison.history.alignment, diverse_rows(comparison.history)
        votes = {way: np.zeros((2, alignment.cells.shape[1], len(rows))) for way in (1, -1)}
        for number, row in enumerate(rows):
            sequence = alignment.sequences[row]
            for strand in single.gather(
                sequence, comparison.code, (), model.codons, skip_idle=True
            ):
                lattice = strand.lattice
                taken = strand.posterior(model.weights).entries[lattice.entry_step]
                way, columns = comparison.columns(row, lattice.strand.sign)
                votes[way][:, columns, number] = _votes(lattice, taken)
        return cls(np.array(rows), votes)

    def weighted_votes(self, relatives: Relatives) -> tuple[Floats, Floats]:
        """The witnesses' summed votes [CODING or STARTING, position], and their summed weights."""
        weights = relatives.witnesses_among(self.rows) * relatives.weights[self.rows]
        votes = self.votes[relatives.signals.sign].take(relatives.columns, axis=1)
        return np.einsum("vpr,pr->vp", votes, weights), weights.sum(axis=1)


def diverse_rows(history: History) -> list[int]:
    """Again and again the row farthest from those chosen, times the bases that it can witness."""
    tree = history.phylogeny.tree
    if tree.n_rows <= PANEL_ROWS:
        return list(range(tree.n_rows))
    usable = np.array([np.count_nonzero(row) for row in history.trusted])
    chosen, nearest = list[int](), np.full(tree.n_rows, np.inf)
    row = int(usable.argmax())
    while len(chosen) < PANEL_ROWS and row not in chosen:
        chosen.append(row)
        nearest = np.minimum(nearest, tree.distances_from(row))
        row = int((nearest * usable).argmax())
    return sorted(chosen)


def _votes(lattice: Lattice, taken: Floats) -> Floats:
    """By position: that a gene's codon begins there; and that it is entered there, given that."""
    entries, size = lattice.entries, lattice.strand.size
    span = size * lattice.strand.copies
    ends = lattice.orfs.end[entries.orf]
    steps = np.bincount(entries.position, taken, span + 1) - np.bincount(ends, taken, span + 1)
    coding = FrameSums(steps.astype(float)).prefix[3 : 3 + span].reshape(-1, size).sum(axis=0)
    return np.array(
        [coding, np.bincount(entries.position % size, _within_orf(lattice, taken), size)]
    )


def _within_orf(lattice: Lattice, taken: Floats) -> Floats:
    """The probability of each entry, given that its ORF is a gene."""
    orf = lattice.entries.orf
    share: Floats = taken / np.maximum(np.bincount(orf, taken)[orf], np.finfo(float).tiny)
    return share


def agreement_features(
    panel: Panel, relatives: Relatives, lattice: Lattice, taken: Floats, say: Floats
) -> Columns:
    """How much likelier each entry's gene and start are in the relatives than in this row.

    `taken` is each entry's probability from this row alone, and `say` how much the alignment
    has changed over its gene. Genes are compared from their likeliest entries.
    """
    entries, strand = lattice.entries, lattice.strand
    order = np.lexsort((-taken, entries.orf))
    best = order[entries.orf.searchsorted(entries.orf)]
    begin, end = entries.position[best], lattice.orfs.end[entries.orf]
    votes, weight = panel.weighted_votes(relatives)

    def summed(rows: Iterable[Floats]) -> list[Floats]:
        return [FrameSums(np.tile(values, strand.copies))(begin, end) for values in rows]

    own, theirs, witnessed = summed((_votes(lattice, taken)[CODING], votes[CODING], weight))
    own /= (end - begin) / 3
    theirs = np.divide(theirs, witnessed, out=own.copy(), where=witnessed > 0)
    at, own_start = entries.position % strand.size, _within_orf(lattice, taken)
    their_start = np.divide(votes[STARTING, at], weight[at], out=0 * taken, where=weight[at] > 0)
    start_gain = np.log((their_start + START_DOUBT) / (own_start + START_DOUBT))
    return {
        "gene_in_relatives": say[best] * (_log_odds(theirs) - _log_odds(own)),
        # That the relatives prefer another AUG told nothing on left-out families.
        "start_in_relatives": say[best] * (entries.kind == Kind.AUG) * np.maximum(start_gain, 0),
    }


def _log_odds(probability: Floats) -> Floats:
    probability = probability.clip(0, 1)
    return np.log((probability + GENE_DOUBT) / (1 - probability + GENE_DOUBT))
