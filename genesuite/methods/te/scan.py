"""The forward algorithm for a bank of small gene-like HMMs, side by side in one pass.

Each has the paper's three coding states with their frameshifts, three intron states that keep
the frame, and a state for all other DNA. Introns begin and end at splice sites.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import A, G, N, T, other_strand
from genesuite.hmm.jit import kernel

INTRON, OUTSIDE = 3, 4  # rows of emissions, after the three codon positions
N_ROWS = OUTSIDE + 1
OPEN, CLOSE, SHIFT, DONOR, ACCEPTOR, BEGIN_CODING, BEGIN_INTRON = range(7)  # the fields of Moves
# The splice-site windows, as bases before and after the junction.
DONOR_BEFORE = 3
DONOR_AFTER = 6
ACCEPTOR_BEFORE = 18
ACCEPTOR_AFTER = 1
DONOR_WIDTH = DONOR_BEFORE + DONOR_AFTER
ACCEPTOR_WIDTH = ACCEPTOR_BEFORE + ACCEPTOR_AFTER
RESCALE = 48  # bases between rescalings
LEAST_SHARE = 1e-100  # of a state; less counts as none, since subnormal numbers are slow


class Moves(NamedTuple):
    """A model's probabilities at each base. With none of them, it never codes."""

    open: float = 0.0  # a coding part begins
    close: float = 0.0
    shift: float = 0.0  # to each of the two other frames
    donor: float = 0.0  # an intron begins, before the odds of its site
    acceptor: float = 0.0
    begin_coding: float = 0.0  # the sequence begins within a coding part
    begin_intron: float = 0.0


@dataclass(frozen=True, eq=False)
class Bank:
    emissions: Floats  # [word, row, model], as odds against 1/4; the last word is the unknown one
    moves: Floats  # [field of Moves, model]
    splicing: Floats  # [place, base]: odds in the donor window, then in the acceptor window

    def only(self, models: Ints) -> "Bank":
        """Those models, in that order."""
        emissions, moves = (x.take(models, axis=-1) for x in (self.emissions, self.moves))
        return Bank(emissions, moves, self.splicing)

    def log_odds(self, bases: Bases, cuts: Ints, apart: bool) -> Floats:
        """[piece, strand, model] for the pieces between cuts, which span all the bases.

        Pieces are scored `apart`, or else each given all that its strand has read before it.
        """
        result = np.empty((2, len(cuts) - 1, self.moves.shape[1]))
        strands = (np.array(bases), cuts), (other_strand(bases), len(bases) - cuts[::-1])
        for (read, places), out in zip(strands, result, strict=True):
            scan(read, places, apart, self.emissions, self.moves, self.splicing, out)
        return np.stack([result[0], result[1, ::-1]], axis=1)


@kernel("void(u1[::1], i8[::1], i8, f8[:, :, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1])")
def scan(
    bases: Bases,
    cuts: Ints,
    apart: int,
    emissions: Floats,
    moves: Floats,
    splicing: Floats,
    out: Floats,
) -> None:
    n_models, unknown = moves.shape[1], len(emissions) - 1
    length = 0
    while 4**length < unknown:
        length += 1
    alpha = np.empty((7, n_models))  # codon positions, the intron after each, outside
    word = known = n_spliced = 0
    ons = np.empty(n_models)
    for m in range(n_models):
        ons[m] = 1 - 2 * moves[SHIFT, m] - moves[CLOSE, m] - moves[DONOR, m]
        if moves[DONOR, m] > 0 or moves[BEGIN_INTRON, m] > 0:
            n_spliced = m + 1  # later models never reach an intron, which saves half their work
    for piece in range(len(cuts) - 1):
        start, end = cuts[piece], cuts[piece + 1]
        low, high = (start, end) if apart else (0, len(bases))
        if apart or piece == 0:
            known = 0
            for m in range(n_models):
                for state in range(3):
                    alpha[state, m] = moves[BEGIN_CODING, m] / 3
                    alpha[3 + state, m] = moves[BEGIN_INTRON, m] / 3
                alpha[6, m] = 1 - moves[BEGIN_CODING, m] - moves[BEGIN_INTRON, m]
        for m in range(n_models):
            out[piece, m] = 0.0
        for block in range(start, end, RESCALE):
            for t in range(block, min(block + RESCALE, end)):
                known = 0 if bases[t] == N else known + 1
                word = (word << 2 | bases[t] & 3) & (unknown - 1)
                row = word if known >= length else unknown
                donor = acceptor = 0.0
                inside = low + DONOR_BEFORE <= t <= high - DONOR_AFTER
                if inside and (bases[t] == G) & (bases[t + 1] == T):
                    donor = 1.0
                    for i in range(DONOR_WIDTH):
                        donor *= splicing[i, bases[t - DONOR_BEFORE + i]]
                if t >= low + ACCEPTOR_BEFORE and word >> 2 & 15 == 4 * A + G and known > 2:
                    acceptor = 1.0
                    for i in range(ACCEPTOR_WIDTH):
                        acceptor *= splicing[DONOR_WIDTH + i, bases[t - ACCEPTOR_BEFORE + i]]
                for m in range(n_models):
                    c0, c1, c2, outside = alpha[0, m], alpha[1, m], alpha[2, m], alpha[6, m]
                    on, shift, opened = ons[m], moves[SHIFT, m], outside * moves[OPEN, m]
                    to0 = c2 * on + (c0 + c1) * shift + opened
                    to1 = c0 * on + (c1 + c2) * shift
                    to2 = c1 * on + (c2 + c0) * shift
                    outside += (c0 + c1 + c2) * moves[CLOSE, m] - opened
                    if m < n_spliced:
                        i0, i1, i2 = alpha[3, m], alpha[4, m], alpha[5, m]
                        enter, leave = donor * moves[DONOR, m], acceptor * moves[ACCEPTOR, m]
                        stay, intron = 1 - moves[ACCEPTOR, m], emissions[row, INTRON, m]
                        to0, to1, to2 = to0 + i2 * leave, to1 + i0 * leave, to2 + i1 * leave
                        alpha[3, m] = (i0 * stay + c0 * enter) * intron
                        alpha[4, m] = (i1 * stay + c1 * enter) * intron
                        alpha[5, m] = (i2 * stay + c2 * enter) * intron
                    alpha[0, m] = to0 * emissions[row, 0, m]
                    alpha[1, m] = to1 * emissions[row, 1, m]
                    alpha[2, m] = to2 * emissions[row, 2, m]
                    alpha[6, m] = outside * emissions[row, OUTSIDE, m]
            for m in range(n_models):
                total = 0.0
                for state in range(7):
                    total += alpha[state, m]
                out[piece, m] += np.log(total)
                for state in range(7):
                    share = alpha[state, m] / total
                    alpha[state, m] = share if share > LEAST_SHARE else 0.0
