"""What speaks for or against each set of coding frames, over the bases of each step."""

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.backbone import Context
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.table import Block, FeatureTable

NAMES = "covered", "overlap", "own_codons", "junctions"
COVERED, OVERLAP, OWN_CODONS, JUNCTIONS = range(len(NAMES))
STATE_BASES = 100  # bases in one unit of the first two


def state_features(lattice: Lattice, context: Context) -> FeatureTable:
    """Columns of shape [step, state]. Codon scores count only where a single frame codes."""
    strand = lattice.strand
    matrix = _describe(
        strand.bases,
        strand.codons,
        strand.turn.start,
        context.own,
        context.junction,
        lattice.bounds,
        lattice.known,
    )
    return FeatureTable(Block(NAMES, matrix))


@kernel("f8[:, :, ::1](u1[::1], i8[::1], i8, f8[::1], f8[::1], i8[::1], i8[::1])")
def _describe(
    bases: Bases, codons: Ints, turn: int, own: Floats, junction: Floats, bounds: Ints, known: Ints
) -> Floats:
    matrix = np.zeros((len(NAMES), len(known), 8))
    own_sums, junction_sums = np.empty(3), np.empty(3)  # by frame
    for step in range(len(known)):
        begin, end = bounds[step], bounds[step + 1]
        for first in range(begin, begin + 3):
            own_sum = junction_sum = 0.0
            for at in range(turn + first, turn + end, 3):
                own_sum += own[codons[at]]
                junction_sum += junction[125 * (bases[at - 1] if at else N) + codons[at]]
            own_sums[first % 3], junction_sums[first % 3] = own_sum, junction_sum
        for state in range(8):
            frames = state | known[step]
            if frames:
                matrix[COVERED, step, state] = (end - begin) / STATE_BASES
            if frames & (frames - 1):  # more than one
                matrix[OVERLAP, step, state] = (end - begin) / STATE_BASES
            elif frames:
                frame = frames // 2  # 0, 1 or 2 for the states 1, 2 and 4
                matrix[OWN_CODONS, step, state] = own_sums[frame]
                matrix[JUNCTIONS, step, state] = junction_sums[frame]
    return matrix
