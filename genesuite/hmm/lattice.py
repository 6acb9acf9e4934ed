"""Sums over rows of scored intervals, and the best such row.

In a row, each interval begins and ends after the one before. Its log weight is the sum of its
intervals' scores. Without `Neighbours`, intervals in a row may not overlap. With them, two that
follow each other closely add a log weight for their directions and their distance, which is
negative for an overlap. An interval may also end at a link. The next must then begin at that
link, at no cost.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.hmm.jit import kernel

TANDEM, CONVERGENT, DIVERGENT = ORIENTATIONS = range(3)
NO_LINK = -1
FAINT_POSTERIOR = 1e-12  # an interval under this passes nothing on to those before it
# A weight is factor * exp(level). Levels change so seldom that most sums need no exp or log.
Weight = tuple[float, float]
LEVEL_STEP = 256.0
HUGE, TINY = float(np.exp(LEVEL_STEP / 2)), 1e-300
MOST_FOR_NEIGHBOURS = 100.0  # log weight; more could overflow a factor
# The columns of the kernel's tables, two for each weight.
BEGINNING = 0  # of the rows that an interval may be added to
ENDING = 2  # of the rows that end with it, or at a link
CLOSED = 4  # of the whole rows before it
FLOW = 6  # the probability that a row goes on from those without a neighbour, or from a link


@dataclass(frozen=True, eq=False)
class Neighbours:
    log_weights: Floats  # [orientation, distance + deepest_overlap]
    deepest_overlap: int  # longer overlaps are weighed like this one

    def __post_init__(self) -> None:
        if len(self.log_weights) != len(ORIENTATIONS) or not self.deepest_overlap >= 0:
            raise ValueError("neighbours need a row for each orientation, and a depth from 0")

    @property
    def reach(self) -> int:
        """From this distance on, intervals say nothing about each other."""
        return int(self.log_weights.shape[1]) - self.deepest_overlap

    @cached_property
    def weights(self) -> Floats:
        return np.exp(np.minimum(self.log_weights, MOST_FOR_NEIGHBOURS))


@dataclass(frozen=True, eq=False)
class Sums:
    log_weight: float  # of all rows together, the empty one included
    posterior: Floats  # [interval]: the probability that the row holds it
    neighbour_counts: Floats  # expected pairs, shaped like the neighbours' log weights


class Lattice:
    """Half-open intervals, in any order; that of their right ends saves a sort.

    `reverse` is 1 for an interval that points left. Links are numbered from 0, and an end
    without one has NO_LINK.
    """

    def __init__(
        self,
        left: Ints,
        right: Ints,
        reverse: Ints | None = None,
        left_link: Ints | None = None,
        right_link: Ints | None = None,
    ) -> None:
        def column(values: Ints | None, default: int) -> Ints:
            if values is None:
                return np.full(len(left), default, dtype=np.int64)
            if values.shape != left.shape:
                raise ValueError("a lattice needs arrays of one length")
            return np.ascontiguousarray(values, dtype=np.int64)

        self.left, self.right, self.reverse = column(left, 0), column(right, 0), column(reverse, 0)
        self.left_link, self.right_link = column(left_link, NO_LINK), column(right_link, NO_LINK)
        self.n_links = 1 + int(
            max(self.left_link.max(initial=NO_LINK), self.right_link.max(initial=NO_LINK))
        )
        self._is_sorted = bool((self.right[1:] >= self.right[:-1]).all())
        self._ended_by_reach: dict[int, Ints] = {}

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, which: Ints) -> "Lattice":
        return Lattice(
            left=self.left[which],
            right=self.right[which],
            reverse=self.reverse[which],
            left_link=self.left_link[which],
            right_link=self.right_link[which],
        )

    def sum(self, scores: Floats, neighbours: Neighbours | None = None) -> Sums:
        """Forward-backward over all rows, given each interval's log weight."""
        if scores.shape != self.left.shape:
            raise ValueError("each interval needs one score")
        if not self._is_sorted:
            order = np.argsort(self.right, kind="stable")
            found = self[order].sum(scores[order], neighbours)
            posterior = np.empty(len(self))
            posterior[order] = found.posterior
            return replace(found, posterior=posterior)
        near = neighbours or Neighbours(np.zeros((len(ORIENTATIONS), 0)), deepest_overlap=0)
        ways, links = np.zeros((len(self) + 1, FLOW + 1)), np.zeros((self.n_links, FLOW + 1))
        posterior, counts = np.zeros(len(self)), np.zeros(near.log_weights.shape)
        log_weight = _forward_backward(
            self.left,
            self.right,
            self.reverse,
            self.left_link,
            self.right_link,
            self._ended(near.reach),
            near.deepest_overlap,
            scores,
            near.weights,
            ways,
            links,
            posterior,
            counts,
        )
        return Sums(log_weight, posterior, counts)

    def best(self, scores: Floats) -> list[int]:
        """From left to right, the intervals without overlap whose scores have the greatest sum.

        Links are not followed. Of equally good rows, the one that ends first wins.
        """
        useful = np.flatnonzero(scores > 0)
        order = useful[np.argsort(self.right[useful], kind="stable")]
        earlier = self.right[order].searchsorted(self.left[order], "right").tolist()
        best = [0.0]  # [n]: among the first n
        for before, score in zip(earlier, scores[order].tolist(), strict=True):
            best.append(max(best[-1], best[before] + score))
        chosen, n = [], len(order)
        while n:
            if best[n] > best[n - 1]:
                chosen.append(int(order[n - 1]))
                n = earlier[n - 1]
            else:
                n -= 1
        return chosen[::-1]

    def _ended(self, reach: int) -> Ints:
        """For each interval, how many end too far before it to be its neighbour."""
        if reach not in self._ended_by_reach:
            ended = self.right.searchsorted(self.left - reach, side="right")
            self._ended_by_reach[reach] = np.minimum(ended, np.arange(len(self)))
        return self._ended_by_reach[reach]


@kernel(
    f"f8({'i8[::1], ' * 6}i8, f8[::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[:, ::1])"
)
def _forward_backward(
    left: Ints,
    right: Ints,
    reverse: Ints,
    left_link: Ints,
    right_link: Ints,
    far: Ints,
    deepest: int,
    scores: Floats,
    neighbours: Floats,
    ways: Floats,
    links: Floats,
    posterior: Floats,
    counts: Floats,
) -> float:
    """Weights going forward. Going back, probability flows from each interval to those before it.

    Returns the log weight of all rows.
    """
    size, has_neighbours = len(scores), neighbours.shape[1] > 0
    _store(ways, 0, CLOSED, (1.0, 0.0))
    for i in range(size):
        if left_link[i] >= 0:
            total = _stored(links, left_link[i], ENDING)
        else:
            total = _stored(ways, far[i], CLOSED)
            for j in range(np.uint64(far[i]), np.uint64(i if has_neighbours else 0)):
                may_follow = (right_link[j] < 0) & (left[j] < left[i]) & (right[j] < right[i])
                turn = np.uint64((reverse[i] != reverse[j]) * (CONVERGENT + reverse[j]))
                distance = np.uint64(max(left[i] - right[j] + deepest, 0))
                factor, level = _stored(ways, j, ENDING)
                total = _added(total, (factor * neighbours[turn, distance] * may_follow, level))
        ending, closed = _raised(total, scores[i]), _stored(ways, i, CLOSED)
        if right_link[i] >= 0:
            link = right_link[i]
            _store(links, link, ENDING, _added(_stored(links, link, ENDING), ending))
        else:
            closed = _added(closed, ending)
        _store(ways, i, BEGINNING, total)
        _store(ways, i, ENDING, ending)
        _store(ways, i + 1, CLOSED, closed)

    ways[size, FLOW] = 1.0
    for i in range(size - 1, -1, -1):
        ending, later = _stored(ways, i, ENDING), _stored(ways, i + 1, CLOSED)
        if right_link[i] < 0:
            posterior[i] += ways[i + 1, FLOW] * _ratio(ending, later)
        else:
            link = right_link[i]
            posterior[i] = links[link, FLOW] * _ratio(ending, _stored(links, link, ENDING))
        ways[i, FLOW] += ways[i + 1, FLOW] * _ratio(_stored(ways, i, CLOSED), later)
        if posterior[i] < FAINT_POSTERIOR:
            continue
        if left_link[i] >= 0:
            links[left_link[i], FLOW] += posterior[i]
            continue
        total, own = _stored(ways, i, BEGINNING), posterior[i]
        ways[far[i], FLOW] += own * _ratio(_stored(ways, far[i], CLOSED), total)
        for j in range(np.uint64(far[i]), np.uint64(i if has_neighbours else 0)):
            may_follow = (right_link[j] < 0) & (left[j] < left[i]) & (right[j] < right[i])
            turn = np.uint64((reverse[i] != reverse[j]) * (CONVERGENT + reverse[j]))
            distance = np.uint64(max(left[i] - right[j] + deepest, 0))
            factor, level = _stored(ways, j, ENDING)
            share = own * _ratio((factor * neighbours[turn, distance] * may_follow, level), total)
            posterior[j] += share
            counts[turn, distance] += share
    factor, level = _stored(ways, size, CLOSED)
    return float(np.log(factor) + level)


def _stored(table: Floats, row: int, column: int) -> Weight:
    return table[row, column], table[row, column + 1]


def _store(table: Floats, row: int, column: int, weight: Weight) -> None:
    table[row, column], table[row, column + 1] = weight


def _added(first: Weight, second: Weight) -> Weight:
    (factor, level), (other, other_level) = first, second
    if level == other_level:
        return factor + other, level
    if other == 0:
        return first
    if factor == 0 or other_level > level:
        return _ratio(first, (1.0, other_level)) + other, other_level
    return factor + _ratio(second, (1.0, level)), level


def _ratio(part: Weight, whole: Weight) -> float:
    """0 if both are."""
    (factor, level), (other, other_level) = part, whole
    if level == other_level:
        return factor / max(other, TINY)
    return factor / other * np.exp(level - other_level) if factor else 0.0


def _raised(weight: Weight, score: float) -> Weight:
    """Times exp(score), on a level at which the factor is neither huge nor tiny."""
    factor, level = weight
    product = factor * np.exp(score)
    if 1 / HUGE < product < HUGE:
        return product, level
    log_factor = np.log(factor) + score
    if log_factor == -np.inf:
        return 0.0, level
    rise = LEVEL_STEP * np.floor(log_factor / LEVEL_STEP + 0.5)
    return np.exp(log_factor - rise), level + rise
