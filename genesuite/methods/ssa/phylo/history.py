"""What happened on each branch of the tree, worked out once for all rows.

A change is kept with the five bases around it, before and after, which fix its effect in all six
frames. So it is judged in the lineage where it happened, and counts once however many rows
inherit it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.alignment import GAP, Alignment
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.phylo.phylogeny import Phylogeny
from genesuite.methods.ssa.phylo.pruning import reconstruct

Places = NDArray[np.int32]
Words = NDArray[np.uint16]

WORD = 5  # bases
N_WORDS = 4**WORD
MIDDLE_BITS = 0b11 << 4  # of a word
# A stretch of a branch is misaligned if its ends differ this much more than they do overall.
WINDOW = 41  # bases
EXCESS, TIMES_OVERALL = 0.3, 1.5  # the share of them that may differ, beyond so many times that
HOPELESS = 0.56  # and at most; unrelated sequence, once aligned, differs by about this
SET_ASIDE = WINDOW // 3  # bases on each side of the middle of such a window
SHORT_GAP = 60  # bases; a longer one is missing data rather than a deletion
BRANCHES = 512  # whose words are held at once
BLOCK = 32  # columns whose table of words fits the processor's cache


@dataclass(frozen=True, eq=False)
class Changes:
    """A large alignment has millions, so their numbers are narrow."""

    at: Places  # the column, or the position in a row
    branch: Places  # named by the node below it
    before: Words  # five bases, as a number in base 4; the middle one changes
    after: Words


@dataclass(frozen=True, eq=False)
class Chances:
    """For how long each word stood in each column, in changes that an average site would have."""

    key: Ints  # column * N_WORDS + word, rising
    time: Floats


@dataclass(frozen=True, eq=False)
class History:
    alignment: Alignment
    phylogeny: Phylogeny
    changes: Changes
    chances: Chances
    trusted: Bools  # [row, column]: false where the row is missing or misaligned
    misaligned: Floats  # [row]: that share of its bases


def infer(alignment: Alignment, phylogeny: Phylogeny) -> History:
    tree, cells = phylogeny.tree, alignment.cells
    branches, width = tree.branches(), cells.shape[1]
    nodes = [*cells, *reconstruct(tree, cells, np.ones(width), phylogeny.branches())[0]]
    found, trusted = [np.zeros((4, 0), dtype=np.int32)], _covered(cells)
    chances = Chances(np.zeros(0, dtype=np.int64), np.zeros(0))
    misaligned = np.zeros(len(cells))
    wrong = np.empty(width, dtype=bool)
    for first in range(0, len(branches), BRANCHES):
        batch = branches[first : first + BRANCHES]
        words, times = np.empty((len(batch), 2, width), dtype=np.uint16), np.zeros(len(batch))
        for number, (above, node, _) in enumerate(batch):
            before, after = words[number]
            compared = _read_branch(nodes[above], nodes[node], wrong, before, after)
            for row in (n for n in (above, node) if n < len(cells) and wrong.any()):
                known = cells[row] < N
                trusted[row] &= ~(wrong & known)
                misaligned[row] = (wrong & known).sum() / max(known.sum(), 1)
            changed = np.flatnonzero((before ^ after) & MIDDLE_BITS > 0)
            times[number] = len(changed) / max(compared, 1)
            nodes_below = np.full(len(changed), node)
            found.append(
                np.array([changed, nodes_below, before[changed], after[changed]], dtype=np.int32)
            )
        chances = _with_branches(chances, words, times)
    at, branch, before, after = (np.concatenate(parts) for parts in zip(*found, strict=True))
    changes = Changes(at, branch, before.astype(np.uint16), after.astype(np.uint16))
    return History(alignment, phylogeny, changes, chances, trusted, misaligned)


@kernel("i8(u1[::1], u1[::1], b1[::1], u2[::1], u2[::1])")
def _read_branch(above: Bases, below: Bases, wrong: Bools, before: Words, after: Words) -> int:
    """From the bases at a branch's two ends: for each column, whether it is misaligned, and the
    word at either end, or N_WORDS unless all five bases are known. Returns how many have words."""
    # The columns where either end has a base, and the running counts of their pairs.
    at = np.empty(len(above), dtype=np.uint32)
    compared, differing = np.zeros((2, len(above) + 1), dtype=np.int32)
    size = n_compared = n_differing = 0
    for column in range(len(above)):
        first, second = above[column], below[column]
        if min(first, second) < N:
            n_compared += max(first, second) < N
            n_differing += (max(first, second) < N) & (first != second)
            at[size], compared[size + 1], differing[size + 1] = column, n_compared, n_differing
            size += 1
    wrong[:], before[:], after[:] = False, N_WORDS, N_WORDS
    limit = min(HOPELESS, EXCESS + TIMES_OVERALL * n_differing / max(n_compared, 1))
    for place in range(size):
        left, right = max(place - WINDOW // 2, 0), min(place + WINDOW // 2 + 1, size)
        enough = max(compared[right] - compared[left], WINDOW // 2)
        if differing[right] - differing[left] > limit * enough:
            for column in at[max(place - SET_ASIDE, 0) : min(place + SET_ASIDE + 1, size)]:
                wrong[column] = True
    older = newer = known = n_words = 0
    last = middle = at[0]
    for column in at[:size]:
        first, second = above[column], below[column]
        known = known + 1 if max(first, second) < N and not wrong[column] else 0
        older = (4 * older + (first & 3)) & (N_WORDS - 1)
        newer = (4 * newer + (second & 3)) & (N_WORDS - 1)
        if known >= WORD:
            before[middle], after[middle] = older, newer
            n_words += 1
        last, middle = column, last
    return n_words


def _with_branches(chances: Chances, words: Words, times: Floats) -> Chances:
    """Add the words [branch, end, column]. Each end of a branch stands for half of its time."""
    room = len(chances.key) + words.size  # of which only what is filled takes up memory
    key, time = np.empty(room, dtype=np.int64), np.empty(room)
    count = _add_words(chances.key, chances.time, words, times, key, time)
    return Chances(key[:count], time[:count])


@kernel("i8(i8[::1], f8[::1], u2[:, :, ::1], f8[::1], i8[::1], f8[::1])")
def _add_words(
    old_key: Ints, old_time: Floats, words: Words, times: Floats, key: Ints, time: Floats
) -> int:
    totals = np.zeros((BLOCK, N_WORDS + 1))
    old = count = 0
    for first in range(0, words.shape[2], BLOCK):
        for branch in range(len(words)):
            half = times[branch] / 2
            for end in range(2):
                for offset, word in enumerate(words[branch, end, first : first + BLOCK]):
                    totals[offset, word] += half
        while old < len(old_key) and old_key[old] < (first + BLOCK) * N_WORDS:
            totals[old_key[old] // N_WORDS - first, old_key[old] % N_WORDS] += old_time[old]
            old += 1
        for offset in range(BLOCK):
            for word in range(N_WORDS):
                if totals[offset, word] > 0:
                    key[count], time[count] = (
                        (first + offset) * N_WORDS + word,
                        totals[offset, word],
                    )
                    totals[offset, word] = 0
                    count += 1
    return count


@kernel("b1[:, ::1](u1[:, ::1])")
def _covered(cells: Bases) -> Bools:
    """From each row's first base to its last, but for unknown bases and long gaps."""
    covered = cells < N
    for row in range(len(cells)):
        last = -SHORT_GAP - 1  # the column of the base before
        for column, base in enumerate(cells[row]):
            if base != GAP:
                if 1 < column - last <= SHORT_GAP and covered[row, last] and base < N:
                    covered[row, last:column] = True
                last = column
    return covered
