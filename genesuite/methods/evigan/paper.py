"""Evigan as published (Liu et al. 2008, section 4), and the majority vote that it starts from.

Both strands share one chain of consensus states. In each segment, each source shows a symbol
that depends on the consensus there and on its own symbol in the segment before.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from genesuite import hmm
from genesuite.arrays import Floats
from genesuite.genes.gene import Gene
from genesuite.intervals import columns, shared_length
from genesuite.methods.evigan import network as nw
from genesuite.methods.evigan.checking import Checked
from genesuite.methods.evigan.ratings import TINY
from genesuite.methods.evigan.results import BatchCalls, Locus, batch_calls, described
from genesuite.methods.evigan.segments import CLASSES, CONSISTENT, INTRON, SYMBOLS, Passage, Problem
from genesuite.methods.evigan.support import supports

PSEUDOCOUNT = 0.1  # segments added to each count, so that no symbol is impossible
TOLERANCE = 1e-4  # the relative gain in log-likelihood at which EM ends
MAX_ROUNDS = 100  # of EM, should it not settle
FAINTEST = -100  # log weight, beside a segment's greatest: no allowed edge underflows to zero
IN_USE = 0.5  # expected segments from which a consensus state counts towards a quality


@dataclass(frozen=True, eq=False)
class Paper:
    kinds: Sequence[str]
    shown: Floats  # [source, consensus, its symbol before, its symbol]: a probability
    taken: Floats  # by move: the probability of following a signal that is offered

    def log_weights(self, problem: Problem) -> Floats:
        graph, move = problem.joint.graph, problem.joint.move
        evidence = np.zeros((len(problem.codes), CLASSES))
        for table, before, now in zip(self.shown, problem.before, problem.symbols, strict=True):
            evidence += np.log(table)[:, before, now].T
        declined = np.tensordot(np.log1p(-self.taken), problem.offers, 1)
        odds = np.where(move == nw.STAY, 0, np.log(self.taken / (1 - self.taken))[move])
        weights = evidence[:, problem.joint.classes[graph.target]] + odds
        return np.where(problem.allowed, weights + declined[:, graph.source], -np.inf)

    def decode(self, checked: Checked, names: Sequence[str], transcripts: int) -> BatchCalls:
        problem = Problem(checked, self.kinds)
        graph, weights = problem.joint.graph, self.log_weights(problem)
        edges = _expect(problem, weights).counts
        states = edges @ (graph.target[:, None] == np.arange(graph.n_states))
        path = hmm.viterbi(graph, weights, problem.codes).edges
        # The chance of each edge, given the state that it leaves.
        onward = edges / np.vstack([graph.initial, states[:-1]])[:, graph.source].clip(TINY)
        passages: list[Passage] = []
        groups = []  # the numbers of each locus's passages, first the one on the best path
        cuts = nw.locus_cuts(graph, path, states[:, nw.INTERGENIC])
        for first, after in itertools.pairwise(cuts):
            best = problem.passages(path[first:after], first)
            codes = problem.codes[: after - first]
            paths = hmm.n_best(graph, weights[first:after], codes, transcripts + 1)
            own = best + [one for found in paths for one in problem.passages(found.edges, first)]
            if best:
                groups.append(range(len(passages), len(passages) + len(own)))
                passages += own

        def chance(passage: Passage) -> float:
            rows, own = passage.first + np.arange(len(passage.edges)), passage.edges
            return min(float(edges[rows[0], own[0]] * onward[rows[1:], own[1:]].prod()), 1.0)

        loci = _loci(problem, names, passages, list(map(chance, passages)), groups, transcripts)
        exonic = np.isin(problem.joint.classes, (0, INTRON, 2 * INTRON), invert=True)
        coding = problem.boundaries[:-1], problem.boundaries[1:], states[:-1] @ exonic
        return batch_calls(checked, [loci], [coding])


def _loci(
    problem: Problem,
    names: Sequence[str],
    passages: Sequence[Passage],
    chances: Sequence[float | None],
    groups: Sequence[range],
    transcripts: int,
) -> list[Locus]:
    """Each group's first passage is called if it is valid, with the others that overlap it."""
    genes: dict[int, Gene] = {}
    group_of = [group.start for group in groups for _ in group]
    for strand, support in enumerate(supports(problem.checked)):
        numbers, found = problem.genes(passages, strand)
        place = {number: row for row, number in enumerate(numbers.tolist())}
        firsts = [place.get(group_of[number], row) for number, row in place.items()]
        own = described(support, names, found, [chances[number] for number in place], firsts)
        genes.update(zip(place, own, strict=True))
    loci = []
    for group in (group for group in groups if group.start in genes):
        distinct: dict[object, Gene] = {}
        for gene in (genes[number] for number in group if number in genes):
            distinct.setdefault((gene.strand, gene.parts, gene.phase, gene.partial), gene)
        first, *rest = distinct.values()
        same = [g for g in rest if g.strand == first.strand and shared_length(g.parts, first.parts)]
        written = same[: transcripts - 1]
        loci.append(Locus((first, *written), tuple(g for g in rest if g not in written)[:1]))
    return loci


def _expect(problem: Problem, log_weights: Floats) -> hmm.Expectation:
    """Many sources make tiny weights, so each row is scaled by its greatest."""
    greatest = log_weights.max(axis=1, keepdims=True)
    weights = np.where(problem.allowed, np.exp((log_weights - greatest).clip(FAINTEST)), 0)
    found = hmm.expected_counts(problem.joint.graph, weights, problem.codes)
    return replace(found, log_likelihood=found.log_likelihood + float(greatest.sum()))


def train(
    sample: Sequence[Checked], kinds: Sequence[str], seed: int
) -> tuple[Paper, list[float | None], list[float]]:
    """EM from the majority vote. Also each source's quality, and each round's log-likelihood."""
    problems, rng = [Problem(checked, kinds) for checked in sample], np.random.default_rng(seed)
    votes = [problem.votes + rng.random(problem.votes.shape) for problem in problems]
    consensus = [np.eye(CLASSES)[own.argmax(axis=1)] for own in votes]
    taken, history = np.full(nw.MOVES, 0.5), list[float]()
    while True:
        counts = np.zeros((len(kinds), CLASSES, SYMBOLS * SYMBOLS))
        for problem, classes in zip(problems, consensus, strict=True):
            for table, pairs in zip(
                counts, problem.before * SYMBOLS + problem.symbols, strict=True
            ):
                table += [np.bincount(pairs, column, SYMBOLS * SYMBOLS) for column in classes.T]
        tables = counts.reshape(len(kinds), CLASSES, SYMBOLS, SYMBOLS)
        smoothed = tables + PSEUDOCOUNT
        model = Paper(kinds, smoothed / smoothed.sum(axis=3, keepdims=True), taken)
        settled = len(history) > 1 and history[-1] - history[-2] <= TOLERANCE * abs(history[-1])
        if settled or len(history) == MAX_ROUNDS:
            return model, [_quality(table) for table in tables], history
        followed, offered, consensus = np.ones(nw.MOVES), np.full(nw.MOVES, 2.0), []
        history.append(0.0)
        for problem in problems:
            joint, found = problem.joint, _expect(problem, model.log_weights(problem))
            history[-1] += found.log_likelihood
            consensus.append(found.counts @ np.eye(CLASSES)[joint.classes[joint.graph.target]])
            leaving = found.counts @ np.eye(joint.graph.n_states)[joint.graph.source]
            for move in range(nw.BEGIN, nw.MOVES):
                followed[move] += found.counts[:, joint.move == move].sum()
                offered[move] += (leaving * problem.offers[move]).sum()
        taken = followed / offered


def _quality(counts: Floats) -> float | None:
    """The mean, over the consensus states in use, of the chance that the source is consistent."""
    by_class = counts.sum(axis=1)
    used = by_class.sum(axis=1) >= IN_USE
    if not by_class[:, 1:].any():
        return None
    return float(np.mean((by_class * CONSISTENT).sum(axis=1)[used] / by_class.sum(axis=1)[used]))


@dataclass(frozen=True)
class Vote:
    """The valid gene structure that agrees with the most sources, summed over segments."""

    kinds: Sequence[str]

    def decode(self, checked: Checked, names: Sequence[str], transcripts: int) -> BatchCalls:
        problem = Problem(checked, self.kinds)
        joint = problem.joint
        votes = problem.votes[:, joint.classes[joint.graph.target]]
        path = hmm.viterbi(joint.graph, np.where(problem.allowed, votes, -np.inf), problem.codes)
        passages = problem.passages(path.edges)
        alone = [range(number, number + 1) for number in range(len(passages))]
        loci = _loci(problem, names, passages, [None] * len(passages), alone, transcripts=1)
        exons = columns([part for locus in loci for part in locus.first.parts], 2)
        left, right = exons - checked.batch.regions[0].start
        return batch_calls(checked, [loci], [(left, right, np.ones(len(left)))])
