"""Half-open intervals on a line: merging them, what they cover, and step functions."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.hmm.jit import kernel

Part = tuple[int, int]
Item = TypeVar("Item")


def merged(parts: Iterable[Part], within: int = 0) -> tuple[Part, ...]:
    """From left to right, with those joined that lie no more than `within` apart."""
    result: list[Part] = []
    for part in sorted(parts):
        if result and part[0] <= result[-1][1] + within:
            result[-1] = result[-1][0], max(part[1], result[-1][1])
        else:
            result.append(part)
    return tuple(result)


def shared_length(first: Iterable[Part], second: Collection[Part]) -> int:
    """The summed overlap of every pair. For a few intervals; `Cover` serves many."""
    return sum(max(0, min(b, d) - max(a, c)) for a, b in first for c, d in second)


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """The starts and ends of the stretches where mask is true."""
    padded = np.concatenate([[False], mask, [False]])
    changes = np.flatnonzero(padded[1:] != padded[:-1])
    return changes[::2], changes[1::2]


def starts_of(sizes: Ints) -> Ints:
    """Where each of these stretches begins, if they are laid end to end."""
    starts: Ints = sizes.cumsum() - sizes
    return starts


def sorted_set(numbers: Ints) -> Ints:
    """Several times faster than `np.unique`, which hashes."""
    ordered = np.sort(numbers)
    is_new = np.ones(len(ordered), dtype=bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return ordered.compress(is_new)


def is_among(numbers: Ints, ordered: Ints) -> Bools:
    """`np.isin`, where the second array is sorted."""
    found: Bools = ordered.searchsorted(numbers, "right") > ordered.searchsorted(numbers)
    return found


def spread(first: Ints, end: Ints) -> tuple[Ints, Ints]:
    """For every number in every range: the index of its range, and the number."""
    sizes = (end - first).clip(0)
    which = np.repeat(np.arange(len(sizes)), sizes)
    return which, np.arange(len(which)) + (first - starts_of(sizes))[which]


def columns(rows: Collection[tuple[int, ...]], width: int) -> Ints:
    """[column, row], from tuples of this width."""
    flat = np.fromiter(itertools.chain.from_iterable(rows), np.int64, width * len(rows))
    return flat.reshape(-1, width).T


class Cover:
    """How much of any stretch a set of intervals covers. What several cover counts once."""

    def __init__(self, left: Ints, right: Ints) -> None:
        # The nth start and the nth end, sorted apart, leave the same gaps as the intervals do.
        edges = np.empty(2 * len(left) + 2, dtype=np.int64)
        edges[:2], edges[2::2], edges[3::2] = -1, np.sort(left), np.sort(right)
        self.edges = np.maximum.accumulate(edges)
        self._through = (self.edges[1::2] - self.edges[::2]).cumsum()  # bases, to each one's end

    @classmethod
    def of(cls, parts: Collection[Part]) -> Self:
        return cls(*columns(parts, 2))

    def __call__(self, left: Ints, right: Ints) -> Floats:
        left, right = np.broadcast_arrays(left, right)
        flat = (np.array(own, dtype=np.int64, order="C").ravel() for own in (left, right))
        return _covered(self.edges, self._through, *flat).reshape(left.shape)

    def parts(self) -> tuple[Ints, Ints]:
        """The starts and ends of the covered stretches, of which no two touch."""
        starts, ends = self.edges[2::2], self.edges[3::2]
        apart = np.flatnonzero(starts[1:] > ends[:-1])
        return np.append(starts[:1], starts[apart + 1]), np.append(ends[apart], ends[-1:])

    def holds(self, positions: Ints) -> Bools:
        return self(positions, positions + 1) > 0


def _last_begun(edges: Ints, position: int, guess: int) -> int:
    """The last of a cover's intervals that begins by a position, searched for from a guess."""
    low, high, step, count = guess, guess + 1, 1, len(edges) // 2
    while low > 0 and edges[2 * low] > position:
        low, high, step = max(low - step, 0), low, 2 * step
    while high < count and edges[2 * high] <= position:
        low, high, step = high, min(high + step, count), 2 * step
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if edges[2 * middle] <= position else (low, middle)
    return low


@kernel("f8[::1](i8[::1], i8[::1], i8[::1], i8[::1])")
def _covered(edges: Ints, through: Ints, left: Ints, right: Ints) -> Floats:
    """Stretches mostly come in order, so each search begins where the one before it ended."""
    lengths, first = np.empty(len(left)), 0
    for n in range(len(left)):
        start, end = max(left[n], -1), max(right[n], -1)
        first = _last_begun(edges, start, first)
        last = _last_begun(edges, end, first)
        before_end = through[last] - max(edges[2 * last + 1] - end, 0)
        lengths[n] = before_end - through[first] + max(edges[2 * first + 1] - start, 0)
    return lengths


@dataclass(frozen=True, eq=False)
class Track:
    """A step function over a whole sequence: values[i] holds from edges[i] to edges[i + 1]."""

    edges: Ints
    values: Floats

    def step_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.edges, positions, side="right") - 1

    def at(self, positions: Ints) -> Floats:
        return self.values[self.step_at(positions)]

    def area_before(self, positions: Ints) -> Floats:
        """The sum of the values at all places before each position."""
        at_edges = np.append(0, (self.values * np.diff(self.edges)).cumsum())
        area: Floats = np.interp(positions, self.edges, at_edges)
        return area

    def between(self, start: int, end: int) -> "Track":
        """That stretch alone, counted from its start."""
        first, last = self.edges.searchsorted([start + 1, end])
        edges = np.concatenate([[0], self.edges[first:last] - start, [end - start]])
        return Track(edges, self.values[first - 1 : last])

    def as_probability(self) -> "Track":
        """Without what rounding errors have put outside 0 to 1."""
        return Track(self.edges, self.values.clip(0, 1))

    def rounded(self, digits: int) -> "Track":
        """Steps that round to the same value become one."""
        values = self.values.round(digits)
        first = np.flatnonzero(np.diff(values, prepend=-1))
        return Track(np.append(self.edges[first], self.edges[-1]), values[first])

    def mirrored(self) -> "Track":
        return Track(self.edges[-1] - self.edges[::-1], self.values[::-1])


def summed(left: Ints, right: Ints, values: Floats, size: int) -> Track:
    """At each place from 0 to size, the sum of the values of the intervals over it."""
    edges, index = np.unique(np.concatenate([left, right, [0, size]]), return_inverse=True)
    changes = np.bincount(index, np.concatenate([values, -values, [0, 0]]))
    return Track(edges, changes.cumsum()[:-1])


def raise_to(values: Floats, left: Ints, right: Ints, levels: Floats) -> None:
    """Raise the values within each interval to at least its level, in place."""
    left, right = (x.astype(np.int64).clip(0, len(values)) for x in (left, right))
    _raise_to(values, left, right, np.ascontiguousarray(levels, dtype=float))


@kernel("void(f8[::1], i8[::1], i8[::1], f8[::1])")
def _raise_to(values: Floats, left: Ints, right: Ints, levels: Floats) -> None:
    for i in range(len(levels)):
        for at in range(left[i], right[i]):
            values[at] = max(values[at], levels[i])


def window_sums(values: Floats | Bools, reach: int) -> Floats:
    """Along the first axis, the sum from `reach` before each place to `reach` after it."""
    width = 2 * reach + 1
    totals = np.zeros((len(values) + width, *values.shape[1:]))
    totals[reach + 1 : reach + 1 + len(values)] = values
    totals.cumsum(axis=0, out=totals)
    return totals[width:] - totals[:-width]


def batches(items: Iterable[Item], sizes: Iterable[int], full: int) -> list[list[Item]]:
    """Runs of items. A run ends as soon as its sizes add up to `full`."""
    found: list[list[Item]] = []
    filled = full
    for item, size in zip(items, sizes, strict=True):
        if filled >= full:
            found.append([])
            filled = 0
        found[-1].append(item)
        filled += size
    return found
