"""The kernels against enumeration of all paths."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest

from genesuite import hmm


def random_problem(seed, n_states=3, length=6):
    """A sparse graph with parallel edges and forbidden moves, on which some path survives."""
    rng = np.random.default_rng(seed)
    chain = [(state, state + 1) for state in range(seed % 3, n_states - 1)]
    edges = [*chain, (0, 0), *map(tuple, rng.integers(n_states, size=(n_states * 2 - 1, 2)))]
    weights = rng.random((4, len(edges))) * (rng.random((4, len(edges))) > 0.25)
    weights[:, len(chain)] += 0.01
    weights *= 10.0 ** rng.integers(-30, 30, size=(4, 1))  # forces rescaling both ways
    initial, final = rng.random((2, n_states)) * (rng.random((2, n_states)) > 0.3)
    initial[0] = final[0] = 0.5
    return hmm.Graph.of(edges, initial, final), weights, rng.integers(4, size=length)


def weight_of(path, graph, weights, codes):
    if any(graph.target[a] != graph.source[b] for a, b in itertools.pairwise(path)):
        return 0.0
    ends = graph.initial[graph.source[path[0]]] * graph.final[graph.target[path[-1]]]
    return ends * math.prod(weights[c, e] for c, e in zip(codes, path, strict=True))


def all_paths(graph, weights, codes):
    edges = range(graph.n_edges)
    paths = [[e] for e in edges]
    for _ in codes[1:]:
        paths = [[*p, e] for p in paths for e in edges if graph.source[e] == graph.target[p[-1]]]
    return [(p, weight_of(p, graph, weights, codes)) for p in paths]


@pytest.mark.parametrize("seed", range(40))
def test_viterbi_finds_the_best_of_all_paths(seed):
    graph, weights, codes = random_problem(seed)
    best = max(weight for _, weight in all_paths(graph, weights, codes))
    found = hmm.viterbi(graph, hmm.log(weights), codes, block=1 + seed % 7)
    assert found.log_score == pytest.approx(math.log(best))
    assert weight_of(found.edges, graph, weights, codes) / best == pytest.approx(1)


@pytest.mark.parametrize("seed", range(40))
def test_likelihood_posteriors_and_counts_are_sums_over_all_paths(seed):
    graph, weights, codes = problem = random_problem(seed)
    paths = all_paths(*problem)
    total = sum(weight for _, weight in paths)
    counts, states = np.zeros(weights.shape), np.zeros((len(codes), graph.n_states))
    for path, weight in paths:
        for t, edge in enumerate(path):
            counts[codes[t], edge] += weight / total
            states[t, graph.target[edge]] += weight / total
    block = 1 + seed % 7
    assert hmm.log_likelihood(*problem, block) == pytest.approx(math.log(total))
    assert hmm.expected_counts(*problem, block).counts == pytest.approx(counts)
    assert hmm.posteriors(*problem, block) == pytest.approx(states)
    for state in range(graph.n_states):
        assert hmm.state_posteriors(*problem, state) == pytest.approx(states[:, state])


def test_one_state_has_its_posterior_over_a_long_run_and_none_without_a_path():
    graph, weights, codes = random_problem(5, n_states=4, length=5000)
    weights /= 1000 * weights.max(axis=1, keepdims=True)
    expected = hmm.posteriors(graph, weights, codes)[:, 0]
    assert hmm.state_posteriors(graph, weights, codes, 0) == pytest.approx(expected)
    codes[4321], weights = 4, np.vstack([weights, 0 * weights[0]])
    with pytest.raises(hmm.NoPathError, match="position 4321"):
        hmm.state_posteriors(graph, weights, codes, 0)


def test_a_long_chain_gives_the_same_whether_it_is_listed_first_or_not():
    graph, weights, codes = random_problem(3, n_states=23, length=500)
    order = np.arange(graph.n_edges)[::-1]
    other = hmm.Graph(graph.source[order], graph.target[order], graph.initial, graph.final)
    assert (graph.chained, other.chained) == (22, 0)
    expected = hmm.posteriors(other, weights[:, order], codes)
    assert hmm.posteriors(graph, weights, codes) == pytest.approx(expected)
    assert hmm.state_posteriors(graph, weights, codes, 7) == pytest.approx(expected[:, 7])
    best = hmm.viterbi(other, hmm.log(weights[:, order]), codes).log_score
    assert hmm.viterbi(graph, hmm.log(weights), codes, 63).log_score == pytest.approx(best)


@pytest.mark.parametrize("seed", range(40))
def test_n_best_lists_the_best_of_all_paths(seed):
    graph, weights, codes = problem = random_problem(seed, length=2 + seed % 5)
    n = 1 + seed % 13
    best = sorted((weight for _, weight in all_paths(*problem) if weight), reverse=True)[:n]
    found = hmm.n_best(graph, hmm.log(weights), codes, n)
    assert [path.log_score for path in found] == pytest.approx(np.log(best))
    assert np.log([weight_of(p.edges, *problem) for p in found]) == pytest.approx(np.log(best))
    assert len({path.edges.tobytes() for path in found}) == len(found)


def test_the_healthy_or_fever_textbook_example():
    transition = np.array([[0.7, 0.3], [0.4, 0.6], [0.6, 0.4]])  # the last row begins
    emission = np.array([[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]])
    graph = hmm.Graph.of(itertools.product(range(3), range(2)), [0, 0, 1], [1, 1, 0])
    weights = transition[graph.source, graph.target] * emission[graph.target].T
    found = hmm.viterbi(graph, hmm.log(weights), np.arange(3))
    assert graph.target[found.edges].tolist() == [0, 0, 1]
    assert math.exp(found.log_score) == pytest.approx(0.01512)
    assert math.exp(hmm.log_likelihood(graph, weights, np.arange(3))) == pytest.approx(0.03628)


@pytest.mark.parametrize("block", [1, 97, 1000])
def test_block_size_changes_no_bit(block):
    graph, weights, codes = problem = random_problem(1, n_states=6, length=3000)
    assert np.array_equal(hmm.posteriors(*problem, block), hmm.posteriors(*problem))
    blocked, whole = hmm.expected_counts(*problem, block), hmm.expected_counts(*problem)
    assert np.array_equal(blocked.counts, whole.counts)
    assert blocked.log_likelihood == whole.log_likelihood
    paths = [hmm.viterbi(graph, hmm.log(weights), codes, b).edges for b in (block, 3000)]
    assert np.array_equal(*paths)


def test_an_unreachable_state_with_large_weights_leaves_counts_finite():
    graph = hmm.Graph.of([(0, 0), (1, 1), (1, 0)], [1, 0], [1, 1])
    found = hmm.expected_counts(graph, np.array([[0.01, 1.0, 1.0]]), np.zeros(5000, dtype=int))
    assert found.counts[0] == pytest.approx([5000, 0, 0])
    assert found.log_likelihood == pytest.approx(5000 * math.log(0.01))


def test_memory_does_not_grow_with_length_times_states():
    graph, weights, codes = random_problem(2, n_states=30, length=300_000)
    codes = codes.astype(np.uint32)
    tracemalloc.start()
    hmm.expected_counts(graph, weights, codes, block=1000)
    hmm.viterbi(graph, hmm.log(weights), codes, block=1000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * len(codes)  # the path takes 2 bytes a position, whole tables 300


def test_ties_go_to_the_first_edge_also_beyond_256_edges():
    graph = hmm.Graph.of([(0, 0)] * 300, [1], [1])
    log_weights = np.zeros((2, 300))
    log_weights[1, 280:] = 1
    assert hmm.viterbi(graph, log_weights, np.array([0, 1])).edges.tolist() == [0, 280]


@pytest.mark.parametrize(("codes", "position"), [([0, 0, 0, 1, 0], 3), ([0, 2], 2)])
def test_no_path_names_the_position(codes, position):
    graph = hmm.Graph.of([(0, 0), (0, 1)], [1, 0], [1, 0])
    weights = np.array([[1.0, 0], [0, 0], [0, 1]])
    for decode, table in (hmm.viterbi, hmm.log(weights)), (hmm.posteriors, weights):
        with pytest.raises(hmm.NoPathError) as error:
            decode(graph, table, np.array(codes), block=2)
        assert error.value.position == position


def test_an_empty_sequence_has_the_weight_of_its_ends():
    graph = hmm.Graph.of([(0, 1)], [0.5, 0.5], [0.2, 0.6])
    problem = graph, np.ones((1, 1)), np.array([], dtype=int)
    assert hmm.log_likelihood(*problem) == pytest.approx(math.log(0.4))
    assert hmm.viterbi(*problem).log_score == pytest.approx(math.log(0.3))


@pytest.mark.parametrize(
    ("weights", "codes", "cause"),
    [
        ([[1, 1]], [0], "shape"),
        ([[1]], [1], "codes"),
        ([[1]], [-1], "codes"),
        ([[-1]], [0], "weights"),
        ([[np.nan]], [0], "weights"),
        ([[np.inf]], [0], "weights"),
    ],
)
def test_what_a_kernel_would_misread_is_refused(weights, codes, cause):
    with pytest.raises(ValueError, match=cause):
        hmm.posteriors(hmm.Graph.of([(0, 0)], [1], [1]), np.array(weights), np.array(codes))


def test_an_edge_to_a_missing_state_is_refused():
    with pytest.raises(ValueError, match="lacks"):
        hmm.Graph.of([(0, 1)], [1], [1])
