"""Extending seeds into alignments. Unsigned indices spare numba its check for negative ones."""

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Floats, Ints
from genesuite.hmm.jit import kernel
from genesuite.hmm.lanes import (
    WIDTH,
    backwards,
    falling_max,
    filled,
    first_equal,
    highest,
    larger,
    load,
    lowered,
    minus,
    moved,
)

Scores = NDArray[np.int8]
Places = NDArray[np.int32]

PER_BIT = 3  # units of score
BARRIER = -128  # the score of the border letter, and of every letter between two profiles
START, END, FIRST, LAST, SCORE = range(5)  # a segment's letters, columns and score
N_FIELDS = 5
# A seed is extended only if its nearest letters almost reach the score of a segment. Unlike an
# extension, that test has no branch to mispredict. It costs one in 200 of the weakest alignments.
NEAR_BEFORE, NEAR_AFTER = 12, 20  # letters before the seed's place, and from there on
NEAR_SLACK = 2 * PER_BIT
DIAGONALS = 1 << 13  # that are remembered, so that no stretch is extended twice
CELL = 8  # letters that count as one place when alignments compete
BIAS_PRIOR = 3.0  # bits against the hypothesis that a stretch is biased
LEAST_BIAS = -1.0  # bits for one letter, since a stop says nothing about bias
ODDS = 2.0 ** (np.arange(256).astype(np.int8) / PER_BIT)  # by a score's byte

# A gapped alignment keeps to a band of WIDTH diagonals, one for each lane.
CENTRE = WIDTH // 2
# Its cells are bytes, and hold scores against the best so far. None falls below zero.
HIGHEST_GAIN = 27  # that a profile may give one letter
BEST = 255 - HIGHEST_GAIN  # what a cell with the best score holds
_ORIGIN = (BEST * (np.arange(WIDTH) == CENTRE)).astype(np.uint8)
_WALL = np.repeat([0, 255], WIDTH).astype(np.uint8)  # bars the columns past a profile's end


@kernel("i8(u1[::1], i1[:, ::1], i4[::1], i4[::1], i8, i8, i4[:, ::1], i8[:, ::1])")
def extend_gapless(
    text: Bases,
    scores: Scores,
    columns: Places,
    places: Places,
    drop: int,
    least: int,
    done: Places,
    out: Ints,
) -> int:
    """Extend each seed both ways, and fill out with the segments that score `least`.

    `done` holds, for some diagonals, which it is and where its last segment ended.
    """
    count = 0
    for n in range(len(columns)):
        t, shift = places[n], columns[n] - places[n]
        diagonal = np.uint64(shift & (DIAGONALS - 1))
        if done[diagonal, 0] == shift and done[diagonal, 1] > t:
            continue
        if NEAR_BEFORE <= t < len(text) - NEAR_AFTER:
            best = total = 0
            for k in range(NEAR_AFTER):
                total += scores[text[np.uint64(t + k)], np.uint64(t + k + shift)]
                best = max(best, total)
            total = best
            for k in range(1, NEAR_BEFORE + 1):
                total += scores[text[np.uint64(t - k)], np.uint64(t - k + shift)]
                best = max(best, total)
            if best < least - NEAR_SLACK:
                continue
        best = total = 0
        at = end = t
        while total > best - drop:
            total += scores[text[np.uint64(at)], np.uint64(at + shift)]
            at += 1
            end = at if total > best else end
            best = max(best, total)
        total, at, start = best, t, t
        while total > best - drop:
            at -= 1
            total += scores[text[np.uint64(at)], np.uint64(at + shift)]
            start = at if total > best else start
            best = max(best, total)
        done[diagonal, 0], done[diagonal, 1] = shift, end
        if best >= least:
            out[count, START], out[count, END], out[count, SCORE] = start, end, best
            out[count, FIRST], out[count, LAST] = start + shift, end + shift
            count += 1
    return count


def _align_away(
    text: Bases,
    scores: Scores,
    gap_costs: Bases,
    start: int,
    origin: int,
    step: int,
    n_columns: int,
    drop: int,
    extension: int,
) -> tuple[int, int, int]:
    """The score, letters and columns of the best alignment that begins with this letter and column.

    It runs forwards or backwards by `step`, over at most `n_columns`, until a whole row is `drop`
    below the best. The band follows the best cell, and reaches CENTRE diagonals to either side.
    """
    border, row_length = len(scores) - 1, scores.shape[1]
    cells, inserts = load(_ORIGIN, 0), filled(0)
    best = best_letters = best_columns = letters = 0
    centre, best_lane = 0, CENTRE  # the central lane's column, counted from the origin
    top, inside = BEST, WIDTH  # the last row's highest cell, and its lanes within the profile
    while top > BEST - drop and inside > 1:
        letter = text[np.uint64(start + step * letters)]
        if letter == border:
            break
        left = origin + centre - CENTRE if step > 0 else origin - centre - CENTRE + 1
        gains, costs = load(scores, letter * row_length + left), load(gap_costs, left)
        if step < 0:
            gains, costs = backwards(gains), backwards(costs)
        inside = min(n_columns - centre + CENTRE, WIDTH)
        # Bytes have no sign, so each cell gets the highest gain, less what its own falls short.
        raised, losses = minus(cells, filled(-HIGHEST_GAIN)), minus(filled(HIGHEST_GAIN), gains)
        matches = lowered(raised, larger(losses, load(_WALL, WIDTH - inside)))
        opened = lowered(matches, costs)
        deletes = falling_max(lowered(moved(opened, 1), filled(extension)), extension)
        cells = larger(larger(matches, inserts), deletes)
        inserts = lowered(moved(larger(inserts, opened), -1), filled(extension))
        top, letters = highest(cells), letters + 1
        if top > BEST:
            best, best_lane = best + top - BEST, first_equal(cells, filled(top))
            best_letters, best_columns = letters, centre + best_lane - CENTRE + 1
            gain = filled(top - BEST)
            cells, inserts = lowered(cells, gain), lowered(inserts, gain)
        centre += 1
        if best_lane > CENTRE:
            cells, inserts = moved(cells, -1), moved(inserts, -1)
            centre, best_lane = centre + 1, best_lane - 1
        elif best_lane < CENTRE:
            cells, inserts = moved(cells, 1), moved(inserts, 1)
            centre, best_lane = centre - 1, best_lane + 1
    return best, best_letters, best_columns


@kernel("void(u1[::1], i1[:, ::1], u1[::1], i8[::1], i8[::1], i8[::1], i8, i8, i8, i8[:, ::1])")
def extend_gapped(
    text: Bases,
    scores: Scores,
    gap_costs: Bases,
    starts: Ints,
    groups: Ints,
    owners: Ints,
    drop: int,
    extension: int,
    depth: int,
    segments: Ints,
) -> None:
    """Replace each segment by the Viterbi alignment through its middle, or zero its score.

    They come by group, the best first. One is skipped if its middle already lies in `depth`
    alignments of its group, or in one of its profile.
    """
    taken = np.full((len(text) // CELL + 1, depth), -1, dtype=np.int32)
    for n in range(len(segments)):
        owner, half = owners[n], (segments[n, END] - segments[n, START]) // 2
        middle, column = segments[n, START] + half, segments[n, FIRST] + half
        rivals = segments[n, SCORE] = 0
        for other in taken[middle // CELL]:
            rivals += depth if other == owner else other >= 0 and groups[other] == groups[owner]
        if rivals >= depth:
            continue
        for step in (1, -1):
            start, origin = (middle, column) if step > 0 else (middle - 1, column - 1)
            room = starts[owner + 1] - 1 - column if step > 0 else column - starts[owner]
            score, letters, columns = _align_away(
                text, scores, gap_costs, start, origin, step, room, drop, extension
            )
            segments[n, END if step > 0 else START] = middle + step * letters
            segments[n, LAST if step > 0 else FIRST] = column + step * columns
            segments[n, SCORE] += score
        for cell in range(segments[n, START] // CELL, segments[n, END] // CELL + 1):
            for slot in range(depth):
                if taken[cell, slot] < 0 or groups[taken[cell, slot]] != groups[owner]:
                    taken[cell, slot] = owner
                    break


@kernel("void(u1[::1], i1[:, ::1], i8[:, ::1], f8[::1])")
def composition_bias(text: Bases, scores: Scores, segments: Ints, out: Floats) -> None:
    """The bits that each alignment's letters earn from the mean composition of its columns."""
    earned = np.empty(len(scores))
    for n in range(len(segments)):
        first, last = segments[n, FIRST], segments[n, LAST]
        earned[:] = 0
        for column in range(first, last):
            for letter in range(len(scores)):
                earned[letter] += ODDS[np.uint8(scores[letter, np.uint64(column)])]
        for letter in range(len(scores)):
            earned[letter] = max(np.log2(earned[letter] / (last - first)), LEAST_BIAS)
        bits = -BIAS_PRIOR
        for t in range(segments[n, START], segments[n, END]):
            bits += earned[text[np.uint64(t)]]
        out[n] = np.logaddexp2(0.0, bits)
