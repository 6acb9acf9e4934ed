"""Aligning an isolate to a reference: Biopython aligns what lies between the anchors."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from genesuite.arrays import Bases, Ints
from genesuite.genes.sequence import N
from genesuite.signals.anchors import Anchors

UNALIGNED = -1
MATCH, MISMATCH, GAP_OPEN, GAP_EXTEND = 2.0, -2.0, -12.0, -0.7  # suits 60% identity and up
WITH_UNKNOWN = 0.2  # N fits anything, a little better than a gap does
ANCHOR_MARGIN = 8  # bases at each end of an anchor, which may have overshot a gap
END_SLACK = 300  # bases by which one genome's end may be longer and still be aligned
MOST_CELLS = 40_000_000  # 80 MB; a larger stretch without any anchor is left unaligned


def align(reference: Bases, isolate: Bases, chain: Anchors, free_ends: bool = True) -> Ints:
    """For each base of the reference, its partner in the isolate, or UNALIGNED."""
    partners = np.full(len(reference), UNALIGNED)
    margin = np.minimum(ANCHOR_MARGIN, (chain.length - 1) // 2)
    kept = zip(
        (chain.reference + margin).tolist(),
        (chain.isolate + margin).tolist(),
        (chain.length - 2 * margin).tolist(),
        strict=True,
    )
    done = own_done = 0  # in the reference and in the isolate
    for number, (start, own_start, length) in enumerate([*kept, (len(reference), len(isolate), 0)]):
        free_left, free_right = free_ends and number == 0, free_ends and length == 0
        end, own_end = start, own_start
        reach = min(end - done, own_end - own_done) + END_SLACK
        if free_left:
            done, own_done = max(done, end - reach), max(own_done, own_end - reach)
        elif free_right:
            end, own_end = min(end, done + reach), min(own_end, own_done + reach)
        found = _align_stretch(
            reference[done:end], isolate[own_done:own_end], free_left, free_right
        )
        partners[done:end] = np.where(found == UNALIGNED, UNALIGNED, found + own_done)
        done, own_done = start + length, own_start + length
        partners[start:done] = np.arange(own_start, own_done)
    return partners


def counted_on(position: int, aligned: Ints, partners: Ints) -> int:
    """A position's partner, counted on from the nearest of the `aligned` positions."""
    index = int(aligned.searchsorted(position))
    around = aligned[max(index - 1, 0) : index + 1]
    nearest = around[np.abs(around - position).argmin()]
    return int(partners[nearest] + position - nearest)


def _align_stretch(reference: Bases, isolate: Bases, free_left: bool, free_right: bool) -> Ints:
    if len(reference) == len(isolate):
        differing = np.count_nonzero((reference != isolate) & (isolate != N))
        if differing * (MATCH - MISMATCH) <= -2 * GAP_OPEN:  # then two gaps cannot pay
            return np.arange(len(reference))
    partners = np.full(len(reference), UNALIGNED)
    if 0 < len(reference) * len(isolate) <= MOST_CELLS:
        letters = (bases.tobytes().translate(_LETTERS).decode() for bases in (reference, isolate))
        corners = _aligner(free_left, free_right).align(*letters)[0].coordinates.T.tolist()
        for (start, own_start), (end, own_end) in pairwise(corners):
            if end > start and own_end > own_start:
                partners[start:end] = np.arange(own_start, own_end)
    return partners


_LETTERS = bytes.maketrans(bytes(range(N + 1)), b"ACGTN")


@cache
def _aligner(free_left: bool, free_right: bool) -> Any:
    from Bio.Align import PairwiseAligner, substitution_matrices

    scores = np.where(np.eye(N + 1), MATCH, MISMATCH)
    scores[N, :] = scores[:, N] = WITH_UNKNOWN
    aligner = PairwiseAligner(
        substitution_matrix=substitution_matrices.Array("ACGTN", dims=2, data=scores),
        open_gap_score=GAP_OPEN,
        extend_gap_score=GAP_EXTEND,
    )
    if free_left:
        aligner.left_gap_score = 0
    if free_right:
        aligner.right_gap_score = 0
    return aligner
