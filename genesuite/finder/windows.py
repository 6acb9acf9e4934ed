"""The bases around starts and stops, and chains that have a table for each position there."""

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.finder.assembly import BREAK, Assembly
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel

BEFORE = 44  # bases that are looked at before a codon; an archaeal promoter lies within
AFTER = 33  # and from its first base on
POSITIONS = BEFORE + AFTER
KINDS = N + 1  # of base, with the unknown one
NEGLIGIBLE = 1e-3  # a weight that is not worth counting
_ROW = 80  # bytes that hold a window: a multiple of 16 is copied fastest


def windows_at(assembly: Assembly, codons: Ints) -> Bases:
    """[codon, position + 1]: column 0 has the base before the first position.

    Beyond a break, bases are unknown.
    """
    windows = np.empty((len(codons), _ROW), dtype=np.uint8)
    _fill(assembly.bases, np.ascontiguousarray(codons), windows)
    return windows


def count_context(windows: Bases, weights: Floats) -> Floats:
    """[position, base before, base]"""
    counts = np.zeros((POSITIONS, KINDS, KINDS))
    _count(windows, weights, counts.ravel())
    return counts[:, :N, :N]


def context_scores(windows: Bases, table: Floats, first: int, end: int) -> Floats:
    """For each window, the sum of table[position, base before, base] over these positions."""
    padded, scores = np.zeros((POSITIONS, KINDS, KINDS)), np.empty(len(windows))
    padded[:, :N, :N] = table
    _sum(windows, padded.ravel(), first, end, scores)
    return scores


@kernel("void(u1[::1], i8[::1], u1[:, ::1])")
def _fill(bases: Bases, codons: Ints, windows: Bases) -> None:
    for i in range(len(codons)):
        left = codons[i] - BEFORE - 1
        if left >= 0 and left + _ROW <= len(bases):
            around, window, highest = bases[left:], windows[i], np.uint8(0)
            for column in range(_ROW):
                window[column] = around[column]
                highest = max(highest, around[column])
            if highest != BREAK:
                continue
        first = end = codons[i]
        while first > left and bases[first - 1] != BREAK:
            first -= 1
        while end < left + _ROW and bases[end] != BREAK:
            end += 1
        windows[i] = N
        for at in range(first, end):
            windows[i, at - left] = bases[at]


def _cell(window: Bases, position: int) -> np.uint64:
    """The index into a flat table [position, base before, base]."""
    before, base = window[np.uint64(position)], window[np.uint64(position + 1)]
    return np.uint64(KINDS * (KINDS * position + before) + base)


@kernel("void(u1[:, ::1], f8[::1], i8, i8, f8[::1])")
def _sum(windows: Bases, table: Floats, first: int, end: int, scores: Floats) -> None:
    for i in range(len(windows)):
        window, total = windows[i], 0.0
        for position in range(first, end):
            total += table[_cell(window, position)]
        scores[i] = total


@kernel("void(u1[:, ::1], f8[::1], f8[::1])")
def _count(windows: Bases, weights: Floats, counts: Floats) -> None:
    for i in range(len(windows)):
        window, weight = windows[i], weights[i]
        if weight > NEGLIGIBLE:
            for position in range(POSITIONS):
                counts[_cell(window, position)] += weight
