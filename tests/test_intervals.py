"""Each interval routine against a count at every position."""

import numpy as np
import pytest

from genesuite import intervals

SIZE = 40
pytestmark = pytest.mark.parametrize("seed", range(25))


def drawn(seed):
    """Intervals with values, and [interval, position]: whether it holds the position."""
    rng = np.random.default_rng(seed)
    left = rng.integers(0, SIZE - 1, seed % 7)
    right = np.minimum(left + rng.integers(1, 15, len(left)), SIZE)
    places = np.arange(SIZE)
    return left, right, rng.random(len(left)), (left[:, None] <= places) & (places < right[:, None])


def test_merged_intervals_are_the_runs_of_covered_positions(seed):
    left, right, _, inside = drawn(seed)
    expected = tuple(zip(*intervals.runs(inside.any(axis=0)), strict=True))
    assert intervals.merged(zip(left, right, strict=True)) == expected


def test_a_cover_counts_each_position_once(seed):
    left, right, _, inside = drawn(seed)
    cover, covered = intervals.Cover(left, right), inside.any(axis=0)
    begin, end = np.triu_indices(SIZE + 1)
    assert list(cover(begin, end)) == [covered[a:b].sum() for a, b in zip(begin, end, strict=True)]
    assert list(cover.holds(np.arange(SIZE))) == list(covered)


def test_a_sum_of_intervals_has_their_values_and_area(seed):
    left, right, values, inside = drawn(seed)
    track, expected = intervals.summed(left, right, values, SIZE), values @ inside
    assert track.at(np.arange(SIZE)) == pytest.approx(expected)
    assert track.area_before(np.arange(1, SIZE + 1)) == pytest.approx(expected.cumsum())
    assert track.between(seed, 30).at(np.arange(30 - seed)) == pytest.approx(expected[seed:30])


def test_raising_keeps_the_highest_level(seed):
    left, right, levels, inside = drawn(seed)
    values = np.full(SIZE, 0.3)
    intervals.raise_to(values, left, right, levels)
    assert values == pytest.approx((levels[:, None] * inside).max(axis=0, initial=0.3))


def test_windows_end_with_the_array(seed):
    values = np.random.default_rng(seed).normal(size=(12, 2))
    expected = [values[max(at - seed, 0) : at + seed + 1].sum(axis=0) for at in range(12)]
    assert intervals.window_sums(values, seed) == pytest.approx(np.array(expected))


def test_batches_keep_the_order_and_end_when_full(seed):
    sizes = np.random.default_rng(seed).integers(1, 15, 20).tolist()
    found = intervals.batches(sizes, sizes, 10)
    assert [size for batch in found for size in batch] == sizes
    assert all(sum(batch[:-1]) < 10 for batch in found)
    assert all(sum(batch) >= 10 for batch in found[:-1])


def test_sorted_sets_hold_each_number_once(seed):
    left, right, _, _ = drawn(seed)
    assert intervals.sorted_set(left).tolist() == sorted(set(left.tolist()))
    assert intervals.is_among(right, np.sort(left)).tolist() == [end in left for end in right]


def test_a_cover_takes_stretches_in_any_order(seed):
    left, right, _, inside = drawn(seed)
    ends = np.sort(np.random.default_rng(seed).integers(-5, SIZE + 5, size=(2, 200)), axis=0)
    expected = [inside.any(axis=0)[a:b].sum() for a, b in ends.clip(0).T]
    assert intervals.Cover(left, right)(*ends).tolist() == expected
