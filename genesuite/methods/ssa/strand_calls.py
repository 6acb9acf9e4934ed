"""One strand before and after the chain is summed: its candidates, and the genes that it calls."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.gene import Gene
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa import backbone
from genesuite.methods.ssa.calls import Caller
from genesuite.methods.ssa.candidates import Kind
from genesuite.methods.ssa.chain import Posterior
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.model import Model, Weights
from genesuite.methods.ssa.table import FeatureTable
from genesuite.signals.strand import FrameSums

FAINT = 0.1  # the probability of its best ORF below which a strand is not searched further
NO_STOP = -1  # the end of a frame that runs into a gap, or off the sequence


@dataclass(frozen=True, eq=False)
class Described:
    """The candidates of one strand with their features, ready to be weighed."""

    lattice: Lattice
    context: backbone.Context
    entry_features: FeatureTable  # [entry]
    state_features: FeatureTable  # [step, state]
    is_idle: bool = False  # the other strand's genes leave no room for one here

    def posterior(self, weights: Weights, added: Floats | float = 0.0) -> Posterior:
        """`added` is a further log weight for each entry, from other evidence."""
        entry_scores = self.lattice.by_step(self.entry_features.weigh(weights) + added, -np.inf)
        return self.lattice.chain.posterior(entry_scores, self.state_features.weigh(weights))


class StrandCalls:
    """The chain's genes, and look-ups by position for what is built from them.

    Positions count along the strand. On a circle they may lie in any of its three copies.
    """

    def __init__(
        self, described: Described, known: list[Gene], model: Model, added: Floats | float = 0.0
    ) -> None:
        self.described, self.known, self.model, self.added = described, known, model, added
        self.lattice, self.context = described.lattice, described.context
        self.strand = self.lattice.strand
        self.posterior = described.posterior(model.weights, added)
        self.taken = self.posterior.entries[self.lattice.entry_step]
        self.caller = Caller(self.lattice, self.taken, known, model)
        self.genes = self.caller.called()

    @property
    def may_code(self) -> bool:
        return bool(self.known) or self.caller.probability.max(initial=0) > FAINT

    def without(self, entries: Ints) -> Self:
        """The calls if these entries are ruled out."""
        added = np.zeros(len(self.taken)) + self.added
        added[entries] = -np.inf
        return type(self)(self.described, self.known, self.model, added)

    @cached_property
    def open_frames(self) -> Ints:
        """[first or end, position]: the open frame of the codon that begins there.

        Its end lies past its stop codon, or is NO_STOP. Three more positions follow the last base.
        """
        return _open_frames(self.strand.is_stop, self.strand.in_gap)

    @cached_property
    def coded(self) -> FrameSums:
        """Counts the codons that belong to a called or known gene."""
        size = self.strand.size
        first_bases = np.zeros((self.strand.copies, size), dtype=bool)
        for gene in self.genes + self.known:
            for (start, end), phase in zip(gene.parts, gene.phases(), strict=True):
                for turn in range(start // size * size, end, size):
                    first = start + phase - turn
                    first_bases[:, max(first, first % 3) : end - turn : 3] = True
        return FrameSums(first_bases.ravel())

    @cached_property
    def coding(self) -> FrameSums:
        """Sums the codon scores."""
        return FrameSums(self.context.shipped + self.context.own.take(self.strand.codons))

    def start_probability(self, positions: Ints) -> Floats:
        """That a gene begins at each AUG."""
        return self.starts[positions % self.strand.size]

    @cached_property
    def starts(self) -> Floats:
        """[position in one turn]: the probability that a gene begins at an AUG there."""
        size, entries = self.strand.size, self.lattice.entries
        starts = np.bincount(entries.position % size, self.taken * (entries.kind == Kind.AUG), size)
        for gene in self.known:
            starts[gene.left % size] = 1
        return starts.astype(float, copy=False)

    @cached_property
    def ends(self) -> Floats:
        """[position in one turn]: the probability that a gene ends just before it."""
        size = self.strand.size
        ends = np.zeros(size)
        ends[self.lattice.orfs.end % size] = self.caller.probability
        for gene in self.known:
            ends[gene.right % size] = 1
        return ends


@kernel("i8[:, ::1](b1[::1], b1[::1])")
def _open_frames(is_stop: Bools, in_gap: Bools) -> Ints:
    size = len(is_stop)
    frames = np.empty((2, size + 3), dtype=np.int64)
    for at in range(size + 3):
        closed = at < 3 or is_stop[at - 3] | in_gap[at - 3] | in_gap[min(at, size) - 1]
        frames[0, at] = at if closed else frames[0, at - 3]
    for at in range(size + 2, -1, -1):
        if at + 3 > size or in_gap[at] | in_gap[at + 2]:
            frames[1, at] = NO_STOP
        else:
            frames[1, at] = at + 3 if is_stop[at] else frames[1, at + 3]
    return frames
