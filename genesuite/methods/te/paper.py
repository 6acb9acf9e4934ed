"""Andrieu et al. (2004): three HMMs, and the class whose HMM gives the highest likelihood."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from genesuite import hmm
from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.sequence import other_strand
from genesuite.methods.mapping import Mapper
from genesuite.methods.te import calls
from genesuite.methods.te.chains import ChainHmm
from genesuite.methods.te.examples import Example, known_bases
from genesuite.methods.te.logistic import softmax
from genesuite.methods.te.taxonomy import ALL_ORDERS, CLASS1, GENE, LABELS
from genesuite.methods.te.words import add_words, codon_positions, conditional, cycle_frequencies

E1, E2, E3, I, T = range(5)  # noqa: E741 (the paper's names). In a gene, 3 to 5 are introns.
THICK = 0.995  # a thick arrow of Figure 2; a state's thin arrows share the rest
STARTS = 10  # random models from which Baum-Welch runs, as in the paper
START_RANGE = 0.5, 1.5  # of their emissions, before these are scaled to sum to one
MOST_ROUNDS = 200
PSEUDOCOUNT = 1e-3  # keeps every word and arrow possible
GENE_STATES = 6  # the codon positions, and an intron after each
TOLERANCE = 1e-5  # gain in log-likelihood for each base, below which Baum-Welch stops


@dataclass(frozen=True)
class Settings:
    te_order: int = 2
    gene_order: int = 3
    terminal_state: bool = False  # Figure 2b for class I


@dataclass(frozen=True, eq=False)
class PaperModel:
    genetic_code: int
    hmms: tuple[ChainHmm, ...]  # by class
    host_cutoff = 0.99  # likelihood ratios are far too sure

    def __post_init__(self) -> None:
        if len(self.hmms) != len(LABELS):
            raise ValueError("it needs three HMMs")

    def classify(self, sequences: list[Bases]) -> calls.Calls:
        scores = np.array(
            [
                [[model.log_odds(strand) for model in self.hmms] for strand in (b, other_strand(b))]
                for b in sequences
            ]
        )
        sizes = np.array([known_bases(bases) for bases in sequences])
        blind = sizes < max(model.word for model in self.hmms)
        return calls.Calls.of_composition(
            probabilities=softmax(np.logaddexp(scores[:, 0], scores[:, 1])),
            log_odds=scores,
            doubts=np.select(
                [blind, sizes > calls.LONGEST], [calls.TOO_SHORT, calls.TOO_LONG], calls.NONE
            ),
            orders=np.zeros((len(sequences), len(ALL_ORDERS))),
            codes_like_host=np.ones(len(sequences), dtype=bool),
        )


def structure(figure: str) -> Floats:
    """The starting transitions of Figure 2a, 2b or 2c."""
    size = {"a": 4, "b": 5, "c": 6}[figure]
    thick, thin = np.eye(size), np.zeros((size, size))
    for state in E1, E2, E3:
        following, before = (state + 1) % 3, (state - 1) % 3
        intron = 3 + state if figure == "c" else I
        thick[state] = np.eye(size)[following]
        thin[state, [state, before, intron]] = 1  # the first two are the frameshifts
        thin[intron, following] = 1
        if figure == "b":
            thin[state, T] = thin[T, state] = 1
    result: Floats = THICK * thick + (1 - THICK) * thin / thin.sum(axis=1, keepdims=True)
    return result


def train_class(
    examples: list[Example],
    label: int,
    settings: Settings,
    stops: Bools,
    seed: int,
    start: ChainHmm | None = None,
    mapper: Mapper = map,
) -> ChainHmm:
    """Train one class. Baum-Welch goes on from `start`, or else from ten random models."""
    own = [example for example in examples if example.label == label]
    if label == GENE:
        return _count_genes(own, settings.gene_order + 1)
    starts = [start] if start else _random_starts(label, settings, seed)
    fits = mapper(partial(baum_welch, sequences=[example.bases for example in own]), starts)
    return _in_frame(max(fits, key=lambda fit: fit.log_likelihoods[-1]).parameters, stops)


def _count_genes(genes: list[Example], word: int) -> ChainHmm:
    """One pseudocount for each word and each arrow. The three intron states share a chain."""
    emitted, moved = np.ones((GENE_STATES, 4**word)), (structure("c") > 0).astype(float)
    for gene in genes:
        states = _gene_states(gene)
        add_words(emitted, gene.bases, states)
        pairs = GENE_STATES * states[:-1] + states[1:]
        moved += np.bincount(pairs, minlength=moved.size).reshape(moved.shape)
    moved *= structure("c") > 0
    emitted[3:] = emitted[3:].sum(axis=0) - 2
    transitions = moved / moved.sum(axis=1, keepdims=True)
    ends = np.ones(GENE_STATES)
    return ChainHmm(transitions, conditional(emitted), ends / GENE_STATES, ends)


def _gene_states(gene: Example) -> Ints:
    """Non-coding bases remember the last codon position; the flanks count as after a codon."""
    places = codon_positions(len(gene.bases), gene.exons)
    last = np.maximum.accumulate(np.where(places >= 0, np.arange(len(places)), -1))
    return np.where(places >= 0, places, 3 + np.where(last >= 0, places[last], E3))


def _random_starts(label: int, settings: Settings, seed: int) -> list[ChainHmm]:
    rng = np.random.default_rng([seed, label])
    terminal = settings.terminal_state and label == CLASS1
    transitions = structure("b" if terminal else "a")
    size = len(transitions)
    ends = np.eye(size)[T] if terminal else np.ones(size)
    shape = size, 4 ** (settings.te_order + 1)
    return [
        ChainHmm(
            transitions, conditional(rng.uniform(*START_RANGE, shape)), ends / ends.sum(), ends
        )
        for _ in range(STARTS)
    ]


def baum_welch(start: ChainHmm, sequences: list[Bases]) -> hmm.Training[ChainHmm]:
    graph = start.graph
    into = np.eye(graph.n_states)[graph.target]

    def maximise(counts: Floats) -> ChainHmm:
        counts = counts + PSEUDOCOUNT
        moved = np.zeros_like(start.transitions)
        moved[graph.source, graph.target] = counts.sum(axis=0)
        transitions = moved / moved.sum(axis=1, keepdims=True)
        return replace(
            start, transitions=transitions, emissions=conditional((counts[:-1] @ into).T)
        )

    return hmm.baum_welch(
        graph,
        [start.codes(bases) for bases in sequences],
        start,
        lambda model: model.weights,
        maximise,
        tolerance=TOLERANCE * sum(map(len, sequences)),
        max_rounds=MOST_ROUNDS,
        exact=False,  # for the pseudocounts
    )


def _in_frame(model: ChainHmm, stops: Bools) -> ChainHmm:
    """Unlabelled training leaves the frame open: name E1 to E3 so that stop codons are rarest."""

    shares = cycle_frequencies(model.emissions[:3], 3)
    last = int((shares @ stops).argmin())
    order = [(last + 1) % 3, (last + 2) % 3, last, *range(3, len(model.initial))]
    return replace(
        model, transitions=model.transitions[np.ix_(order, order)], emissions=model.emissions[order]
    )
