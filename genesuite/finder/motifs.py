"""The motifs before a start codon, each summed over the places where it may lie.

A motif is a first-order chain. Its odds at one place are the product of two that are looked up,
one for each half.
"""

from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.finder.windows import BEFORE, KINDS, NEGLIGIBLE
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel

WIDTH = 8  # bases in each motif
PLACES = 14  # distances at which each may lie
NEAREST = np.array([1, 1, 18])  # [motif]: the fewest bases between it and the start codon
MOTIFS = len(NEAREST)
_HALF = WIDTH // 2
_WORDS = KINDS ** (_HALF + 1)  # a half with the base before it
_COLUMNS = 48  # of a window, at which words are read; past the last motif, and a multiple of 16


class Expected(NamedTuple):
    """What some starts are expected to hold. The class after the motifs has none."""

    codons: Floats  # [class, start codon]
    distances: Floats  # [motif, place]
    motifs: Floats  # [motif, column, base before, base]


def motif_odds(windows: Bases, ratios: Floats, distances: Floats) -> Floats:
    """[motif, window]: its odds against plain leader.

    `ratios` are those of each [motif, column, base before, base].
    """
    odds = np.empty((MOTIFS, len(windows)))
    _weigh(windows, _halves(ratios), distances, odds)
    return odds


def expected_counts(
    windows: Bases, kinds: Ints, weights: Floats, ratios: Floats, distances: Floats, priors: Floats
) -> Expected:
    """The E step, for starts of these kinds and weights. `priors` are [class, start codon]."""
    codons, places = np.zeros(priors.shape), np.zeros(distances.shape)
    pairs = np.zeros((MOTIFS, WIDTH, KINDS, KINDS))
    _count(windows, kinds, weights, _halves(ratios), distances, priors, codons, places, pairs)
    return Expected(codons, places, pairs[..., :N, :N])


def _halves(ratios: Floats) -> Floats:
    """[motif, half, word]. A pair with an unknown base has odds of 1."""
    padded, halves = np.ones((MOTIFS, WIDTH, KINDS, KINDS)), np.empty((MOTIFS, 2, _WORDS))
    padded[..., :N, :N] = ratios
    _multiply_out(padded.reshape(-1, _HALF, KINDS**2), halves.reshape(-1, KINDS**2, KINDS**3))
    return halves


@kernel("void(f8[:, :, ::1], f8[:, :, ::1])")
def _multiply_out(ratios: Floats, halves: Floats) -> None:
    """From [half, column, pair] to [half, its first two bases, the other three]."""
    rest = np.empty((KINDS, KINDS**3))  # [second base, the other three]
    for half in range(len(ratios)):
        for word in range(KINDS**4):
            product = 1.0
            for column in range(1, _HALF):
                product *= ratios[half, column, word // KINDS ** (_HALF - 1 - column) % KINDS**2]
            rest[word // KINDS**3, word % KINDS**3] = product
        for pair in range(KINDS**2):
            first, others, row = ratios[half, 0, pair], rest[pair % KINDS], halves[half, pair]
            for word in range(KINDS**3):
                row[word] = first * others[word]


def _read_words(window: Bases, words: np.ndarray) -> None:
    for column in range(_COLUMNS):
        word = np.uint16(0)
        for k in range(_HALF + 1):
            word = np.uint16(KINDS * word + window[column + k])
        words[column] = word


def _first_column(motif: int, place: int) -> int:
    """Of a window: the base before the motif."""
    return int(BEFORE - NEAREST[motif] - place - WIDTH)


def _odds_at(words: np.ndarray, halves: Floats, motif: int, place: int) -> float:
    column = _first_column(motif, place)
    first, second = words[np.uint64(column)], words[np.uint64(column + _HALF)]
    return float(halves[motif, 0, first] * halves[motif, 1, second])


@kernel("void(u1[:, ::1], f8[:, :, ::1], f8[:, ::1], f8[:, ::1])")
def _weigh(windows: Bases, halves: Floats, distances: Floats, odds: Floats) -> None:
    words = np.empty(_COLUMNS, dtype=np.uint16)
    for i in range(len(windows)):
        _read_words(windows[i], words)
        for motif in range(MOTIFS):
            total = 0.0
            for place in range(PLACES):
                total += distances[motif, place] * _odds_at(words, halves, motif, place)
            odds[motif, i] = total


@kernel(f"void(u1[:, ::1], i8[::1], f8[::1], f8[:, :, ::1], {'f8[:, ::1], ' * 4}f8[:, :, :, ::1])")
def _count(
    windows: Bases,
    kinds: Ints,
    weights: Floats,
    halves: Floats,
    distances: Floats,
    priors: Floats,
    codons: Floats,
    places: Floats,
    pairs: Floats,
) -> None:
    words, joint = np.empty(_COLUMNS, dtype=np.uint16), np.empty((MOTIFS, PLACES))
    for i in range(len(windows)):
        window, kind = windows[i], kinds[i]
        _read_words(window, words)
        total = priors[MOTIFS, kind]
        for motif in range(MOTIFS):
            for place in range(PLACES):
                prior = priors[motif, kind] * distances[motif, place]
                joint[motif, place] = prior * _odds_at(words, halves, motif, place)
                total += joint[motif, place]
        scale = weights[i] / total
        codons[MOTIFS, kind] += scale * priors[MOTIFS, kind]
        for motif in range(MOTIFS):
            of_motif = 0.0
            for place in range(PLACES):
                share = scale * joint[motif, place]
                of_motif += share
                places[motif, place] += share
                if share > NEGLIGIBLE:
                    first = _first_column(motif, place)
                    for column in range(WIDTH):
                        at = np.uint64(first + column)
                        pairs[motif, column, window[at], window[at + np.uint64(1)]] += share
            codons[motif, kind] += of_motif
