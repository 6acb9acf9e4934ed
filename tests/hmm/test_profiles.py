"""The search with profile HMMs, against slow and obvious code."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from genesuite.hmm import lanes, profile_seeds
from genesuite.hmm.jit import kernel
from genesuite.hmm.lanes import falling_max
from genesuite.hmm.profile_seeds import Seeding, WordIndex
from genesuite.hmm.profiles import Profiles, Searcher, Settings

LETTERS = BORDER = 6
SEEDING = Seeding(
    pattern="101",
    classes=np.array([*range(LETTERS), -1]),
    background=np.array([1 / LETTERS] * LETTERS + [0]),
    bits=2.0,
    most_columns=1000,
)
EXHAUSTIVE = Settings(
    flank_matches=0,
    gapless_drop=10.0,
    gapless_bits=10.0,
    gapped_drop=50.0,
    gap_extension=2,
    least_bits=15.0,
    depth=1,
)


def random_profile(rng, length):
    """Its consensus, scores and gap costs."""
    consensus, scores = rng.integers(LETTERS, size=length), rng.integers(-9, -3, (length, LETTERS))
    scores[np.arange(length), consensus] = rng.integers(5, 8, length)
    return consensus, scores.astype(np.int8), rng.integers(6, 15, length).astype(np.uint8)


def searcher(parts, groups):
    _, scores, costs = (np.concatenate(x) for x in zip(*parts, strict=True))
    lengths = np.array([len(part[0]) for part in parts])
    return Searcher.of(Profiles.of(scores.T, costs, lengths, np.array(groups)), SEEDING)


def text_of(*sequences):
    parts = [[BORDER], *(x for own in sequences for x in (own, [BORDER]))]
    return np.concatenate(parts).astype(np.uint8)


def best_local_score(letters, scores, cost, extension):
    """Smith and Waterman's, with Gotoh's affine gaps."""
    match, insert, delete = np.full((3, len(letters) + 1, len(scores) + 1), -1e9)
    for i, j in itertools.product(range(1, len(letters) + 1), range(1, len(scores) + 1)):
        before = max(0, *(x[i - 1, j - 1] for x in (match, insert, delete)))
        match[i, j] = before + scores[j - 1, letters[i - 1]]
        insert[i, j] = max(insert[i - 1, j], match[i - 1, j] - cost) - extension
        delete[i, j] = max(delete[i, j - 1], match[i, j - 1] - cost) - extension
    return match.max()


@pytest.mark.parametrize("seed", range(20))
def test_a_copy_with_indels_gets_the_best_local_score(seed):
    rng = np.random.default_rng(seed)
    consensus, scores, _ = random_profile(rng, 90)
    copy = np.where(rng.random(90) < 0.1, rng.integers(LETTERS, size=90), consensus)
    noise = [rng.integers(LETTERS, size=size) for size in (15, rng.integers(1, 5), 15)]
    letters = np.concatenate([noise[0], copy[:25], noise[1], copy[25:62], copy[65:], noise[2]])
    own = consensus, scores, np.full(90, 9, np.uint8)
    found = searcher([random_profile(rng, 20), own], [0, 1]).search(text_of(letters), EXHAUSTIVE)
    best = found[found["bits"].argmax()]
    odds = (2 ** (scores[best["first"] : best["last"]] / 3)).mean(axis=0)
    bias = np.log2(odds[letters[best["start"] - 1 : best["end"] - 1]]).clip(-1).sum() - 3
    assert best["profile"] == 1
    assert 3 * (best["bits"] + np.logaddexp2(0, bias)) == pytest.approx(
        best_local_score(letters, scores, 9, 2)
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_index_holds_the_words_that_score_enough(seed, monkeypatch):
    monkeypatch.setattr(profile_seeds, "CHUNK", 7)
    parts = [random_profile(np.random.default_rng(seed + n), 12) for n in range(2)]
    scores = searcher(parts, [0, 0]).profiles.scores
    index, scores = WordIndex.of(scores, replace(SEEDING, bits=0.4)), scores.astype(int)
    for word, (first, last) in enumerate(itertools.product(range(LETTERS), repeat=2), 1):
        expected = np.flatnonzero(scores[first, :-2] + scores[last, 2:] >= 1)
        assert list(index.entries[index.slots[word] : index.slots[word + 1]]) == list(expected)


@pytest.mark.parametrize(("seed", "matches", "apart"), [(0, 0, 0), (1, 3, 0), (2, 5, 20)])
def test_the_seeds_are_the_indexed_words_whose_flanks_match(seed, matches, apart, monkeypatch):
    monkeypatch.setattr(profile_seeds, "CHUNK", 50)
    rng = np.random.default_rng(seed)
    scores = searcher([random_profile(rng, 150)], [0]).profiles.scores
    text, best = text_of(rng.integers(LETTERS, size=200)), scores[:LETTERS].argmax(axis=0)
    index = WordIndex.of(scores, SEEDING)
    found = [
        pair for chunk in index.seeds(text, matches, apart) for pair in zip(*chunk, strict=True)
    ]
    flanks = [*range(-8, 0), *range(3, 11)]
    expected = [
        (column, t)
        for column, t in itertools.product(range(scores.shape[1] - 2), range(len(text) - 2))
        if int(scores[text[t], column]) + int(scores[text[t + 2], column + 2]) >= 6
        and abs(column - t) >= apart
        and sum(0 <= t + k < len(text) and text[t + k] == best[column + k] for k in flanks)
        >= matches
    ]
    assert expected
    assert sorted(found) == expected


@pytest.mark.parametrize("gap", [-25, -3, 3, 25])
@pytest.mark.parametrize("flanks", [(150, 90), (90, 150)])
def test_the_band_follows_long_gaps_in_both_directions(gap, flanks):
    """Three gaps lead further from the first diagonal than the band is wide."""
    rng, sizes = np.random.default_rng(0), [flanks[0], 90, 90, flanks[1]]
    consensus, scores, costs = random_profile(rng, sum(sizes) + 3 * max(-gap, 0))
    firsts = np.cumsum([0, *sizes[:-1]]) + np.arange(4) * max(-gap, 0)
    parts = [consensus[first : first + size] for first, size in zip(firsts, sizes, strict=True)]
    inserted = [rng.integers(LETTERS, size=max(gap, 0)) for _ in range(3)]
    letters = np.concatenate([parts[0], *itertools.chain(*zip(inserted, parts[1:], strict=True))])
    found = searcher([(consensus, scores, costs)], [0]).search(text_of(letters), EXHAUSTIVE)
    whole = 1, len(letters) + 1, 0, len(consensus)
    assert found[["start", "end", "first", "last"]].tolist() == [whole]


@kernel("void(u1[::1], u1[::1], i8, i8[:, ::1])")
def _summarise_lanes(first, second, slope, out):
    """The highest value of each operation's result, and where that first lies."""
    one, other = lanes.load(first, 3), lanes.load(second, 0)
    results = (
        lanes.minus(one, other),
        lanes.lowered(one, other),
        lanes.larger(lanes.backwards(one), other),
        lanes.moved(one, 5),
        lanes.moved(one, -20),
        lanes.lowered(falling_max(one, slope), other),
    )
    for n, own in enumerate(results):
        out[n, 0] = lanes.highest(own)
        out[n, 1] = lanes.first_equal(own, lanes.filled(out[n, 0]))


@pytest.mark.parametrize("seed", range(20))
def test_lanes_do_what_numpy_does(seed):
    rng, width, slope = np.random.default_rng(seed), lanes.WIDTH, seed % 8
    first, second = rng.integers(256, size=(2, width + 3), dtype=np.uint8)
    one, other = first[3:].astype(int), second[:width].astype(int)
    ramp = slope * np.arange(width)
    expected = [
        (one - other) % 256,
        (one - other).clip(0),
        np.maximum(one[::-1], other),
        np.pad(one, (5, 0))[:width],
        np.pad(one, (0, 20))[20:],
        (np.maximum.accumulate(one + ramp) - ramp - other).clip(0),
    ]
    found = np.zeros((len(expected), 2), dtype=np.int64)
    _summarise_lanes(first, second, slope, found)
    assert found.tolist() == [[own.max(), own.argmax()] for own in expected]


def test_no_alignment_crosses_a_border_or_joins_two_profiles():
    first, second = (random_profile(np.random.default_rng(n), 40) for n in range(2))
    text = text_of(first[0][:20], np.append(first[0][20:], second[0]))
    found = np.sort(searcher([first, second], [0, 1]).search(text, EXHAUSTIVE), order="start")
    places = found[["profile", "start", "end", "first", "last"]].tolist()
    assert places == [(0, 1, 21, 0, 20), (0, 22, 42, 20, 40), (1, 42, 82, 0, 40)]


@pytest.mark.parametrize(
    ("groups", "depth", "count"), [("000", 1, 1), ("000", 2, 2), ("012", 1, 3)]
)
def test_profiles_compete_within_their_group(groups, depth, count, monkeypatch):
    monkeypatch.setattr(profile_seeds, "CHUNK", 1)
    own = random_profile(np.random.default_rng(0), 50)
    each = searcher([own] * 3, list(map(int, groups)))
    assert len(each.search(text_of(own[0]), replace(EXHAUSTIVE, depth=depth))) == count


def test_a_match_of_composition_alone_scores_nothing():
    scores = np.tile(np.array([6, -6, -6, -6, -6, -6], np.int8), (50, 1))
    own = searcher([(np.zeros(50), scores, np.full(50, 9, np.uint8))], [0])
    assert len(own.search(text_of([0] * 50), EXHAUSTIVE)) == 0


@pytest.mark.parametrize(("matches", "found"), [(8, True), (9, False)])
def test_a_seed_needs_matching_flanks(matches, found):
    own = random_profile(np.random.default_rng(0), 60)
    letters = (own[0] + 1) % LETTERS
    letters[20:31] = own[0][20:31]  # the word, and eight letters beside it
    settings = replace(EXHAUSTIVE, flank_matches=matches, least_bits=12.0)
    assert (len(searcher([own], [0]).search(text_of(letters), settings)) > 0) == found
