"""The single-sequence annotation (SSA) of McCauley & Hein (2006), sections 2.1 and 2.2.

The code of a position is a 4-mer: the three bases before it gate starts and stops, and the
last is emitted. docs/methods/ssa-annotate.md lists our choices where the paper is silent.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite import hmm
from genesuite.arrays import Codes, Floats, Ints
from genesuite.genes.gene import Annotation, Gene, in_order
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import N, Sequence, word_codes
from genesuite.intervals import Track, runs
from genesuite.methods.ssa.candidates import ATG
from genesuite.methods.ssa.frames import StrandPosterior, annotation_of
from genesuite.signals.strand import Strand

# Section 2.1.1. A state is the set of codon positions that a base holds, one bit each.
NC, S1, S2, S3 = 0, 1, 2, 4
D12, D23, D31, T123 = S1 | S2, S2 | S3, S3 | S1, S1 | S2 | S3

# Section 2.1.2, T1 to T16. Each state has its usual way out, then one that a codon opens.
TRANSITIONS = (
    *((NC, NC), (NC, S1)),
    *((S1, S2), (S1, D12)),
    *((S2, S3), (S2, D31)),
    *((S3, S1), (S3, NC)),
    *((D12, D23), (D12, T123)),
    *((D23, D31), (D23, S3)),
    *((D31, D12), (D31, S2)),
    *((T123, T123), (T123, D23)),
)
GRAPH = hmm.Graph.of(TRANSITIONS, initial=np.arange(8) == NC, final=np.ones(8))
STARTING = np.array([1, 3, 5, 9])  # T2, T4, T6 and T10 follow an AUG with probability tau
STOPPING = np.array([7, 11, 13, 15])  # T8, T12, T14 and T16 always follow a stop codon

SEED_LENGTH = 200  # bases; longer ORFs are the paper's first annotation
PSEUDOCOUNT = 0.5  # for each emission and for tau, so that nothing unseen is impossible
N_CODES = 5**4


@dataclass(frozen=True, eq=False)
class Parameters:
    """Emissions of section 2.1.3, indexed by the earlier bases of the codon and then the base."""

    noncoding: Floats  # [4]
    first: Floats  # [4]
    second: Floats  # [4, 4]
    third: Floats  # [4, 4, 4]
    tau: float


def weights_of(parameters: Parameters, code: GeneticCode) -> Floats:
    """[4-mer, transition]: the transition's probability times its target's emission."""
    single = {
        state: np.broadcast_to(_with_unknown(table), (5, 5, 5, 5)).ravel()
        for state, table in (
            (NC, parameters.noncoding),
            (S1, parameters.first),
            (S2, parameters.second),
            (S3, parameters.third),
        )
    }
    # Section 2.2: an overlap emits by the arithmetic average of its codon positions.
    emission = np.column_stack(
        [
            np.mean([single[bit] for bit in (S1, S2, S3) if state & bit] or [single[NC]], axis=0)
            for state in range(8)
        ]
    )
    before = np.arange(N_CODES) // 5
    transition = np.zeros((N_CODES, len(TRANSITIONS)))
    transition[:, STARTING] = parameters.tau * (before == ATG)[:, None]
    transition[:, STOPPING] = code.is_stop[before][:, None]
    transition[:, 0::2] = 1 - transition[:, 1::2]
    transition *= emission[:, GRAPH.target]
    return transition


def _with_unknown(table: Floats) -> Floats:
    """Add N to each axis: as context it gives the mean, and it is emitted with probability 1."""
    for axis in range(table.ndim - 1):
        table = np.concatenate([table, table.mean(axis=axis, keepdims=True)], axis=axis)
    return np.concatenate([table, np.ones((*table.shape[:-1], 1))], axis=-1)


def maximise(counts: Floats) -> Parameters:
    """The M-step. Only non-coding and singly coding bases train emissions."""

    def emission(state: int, order: int) -> Floats:
        emitted = counts[:, GRAPH.target == state].sum(axis=1).reshape(-1, *[5] * (order + 1))
        known: Floats = emitted.sum(axis=0)[(slice(N),) * (order + 1)] + PSEUDOCOUNT
        known /= known.sum(axis=-1, keepdims=True)
        return known

    after_atg = counts[5 * ATG : 5 * ATG + 5].sum(axis=0)
    taken, passed = after_atg[STARTING].sum(), after_atg[STARTING - 1].sum()
    tau = (taken + PSEUDOCOUNT) / (taken + passed + 2 * PSEUDOCOUNT)
    return Parameters(emission(NC, 0), emission(S1, 0), emission(S2, 1), emission(S3, 2), tau)


def seed_counts(strand: Strand, codes: Codes) -> Floats:
    """Counts along the seed annotation: every ORF of over 200 bases, from its first AUG."""
    starts = np.flatnonzero(strand.codons == ATG)
    genes = []
    orfs = strand.orfs(SEED_LENGTH)
    for begin, end in zip(orfs.begin.tolist(), orfs.end.tolist(), strict=True):
        inside = starts[starts.searchsorted(begin) : starts.searchsorted(end - SEED_LENGTH)]
        genes += [(start, end) for start in inside[(end - inside) % 3 == 0][:1].tolist()]
    states = _states(genes, strand.size)
    edge_of = np.full((8, 8), -1)
    edge_of[GRAPH.source, GRAPH.target] = np.arange(GRAPH.n_edges)
    edges = edge_of[np.append(NC, states[:-1]), states]
    counts = np.zeros((N_CODES, GRAPH.n_edges))
    np.add.at(counts, (codes[edges >= 0], edges[edges >= 0]), 1)  # none where a gap ends a gene
    return counts


def _states(genes: list[tuple[int, int]], size: int) -> Ints:
    """The state of each base. A gene's AUG is emitted before the gene is entered."""
    states = np.zeros(size, dtype=np.int64)
    for start, end in genes:
        states[start + 3 : end] |= 1 << np.arange(end - start - 3) % 3
    return states


def can_force(gene: Gene, sequence: Sequence, code: GeneticCode) -> bool:
    """Whether the sixteen transitions have a path for this gene."""
    letters = gene.nucleotides(sequence)
    return (
        (gene.strand, len(gene.parts), gene.phase, gene.length % 3) == (1, 1, 0, 0)
        and gene.right <= len(sequence)
        and letters.startswith("ATG")
        and code.translate(letters).find("*") == gene.length // 3 - 1
        and not Strand(Sequence("", letters), 1, code).in_gap.any()
    )


def _constraints(known: list[Gene], size: int) -> tuple[Ints, Floats]:
    """Number the sets of edges that known genes allow; return each base's, and [set, edge]."""
    needed = _states([gene.parts[0] for gene in known], size)
    barred = np.zeros(size, dtype=np.int64)
    barred[[gene.left + 2 for gene in known]] = S3  # the frame is not coding before its start
    kinds, kind = np.unique(needed * 8 + (barred & ~needed), return_inverse=True)
    needed, barred = np.divmod(kinds[:, None], 8)
    return kind, ((GRAPH.target & needed == needed) & (GRAPH.target & barred == 0)).astype(float)


@dataclass(frozen=True, eq=False)
class Problem:
    """One sequence, ready to be trained on and decoded.

    `factors[position, state]`, where given, multiply the emissions: that is the phylo-HMM.
    """

    sequence: Sequence
    strand: Strand
    known: tuple[Gene, ...]
    words: Codes
    codes: Codes  # the word, and which edges the known genes allow
    allowed: Floats

    @classmethod
    def of(cls, sequence: Sequence, code: GeneticCode, known: tuple[Gene, ...]) -> Self:
        strand = Strand(Sequence(sequence.name, sequence.letters), 1, code)
        words = word_codes(strand.bases, 4, first=-3)
        after_stop = np.flatnonzero(strand.is_stop[:-3] & ~code.is_stop[strand.codons[:-3]]) + 3
        words[after_stop] = 5 * code.is_stop.argmax() + strand.bases[after_stop]  # as after TAR
        forced = [gene for gene in known if can_force(gene, sequence, code)]
        kind, allowed = _constraints(forced, strand.size)
        codes = (words + N_CODES * kind).astype(np.uint32)
        return cls(sequence, strand, known, words, codes, allowed)

    def pieces(self, factors: Floats | None) -> list[tuple[slice, Codes]]:
        """The stretches between gaps, and their rows of the weights."""
        codes = self.codes if factors is None else np.arange(len(factors), dtype=np.uint32)
        spans = map(slice, *runs(~self.strand.in_gap))
        return [(span, codes[span]) for span in spans]

    def weights(self, parameters: Parameters, factors: Floats | None) -> Floats:
        table = self.allowed[:, None] * weights_of(parameters, self.strand.code)
        table = table.reshape(-1, GRAPH.n_edges)
        return table if factors is None else table[self.codes] * factors[:, GRAPH.target]

    def train(self, factors: Floats | None = None) -> hmm.Training[Parameters]:
        def by_word(counts: Floats) -> Floats:
            if factors is not None:
                return np.column_stack([np.bincount(self.words, c, N_CODES) for c in counts.T])
            summed: Floats = counts.reshape(-1, N_CODES, GRAPH.n_edges).sum(axis=0)
            return summed

        return hmm.baum_welch(
            GRAPH,
            [codes for _, codes in self.pieces(factors)],
            maximise(seed_counts(self.strand, self.words)),
            lambda parameters: self.weights(parameters, factors),
            lambda counts: maximise(by_word(counts)),
            exact=False,  # averaged overlap emissions are not a true M-step
        )

    def posterior(self, parameters: Parameters, factors: Floats | None = None) -> Floats:
        weights = self.weights(parameters, factors)
        posterior = np.tile(GRAPH.initial, (self.strand.size, 1))
        for span, codes in self.pieces(factors):
            posterior[span] = hmm.posteriors(GRAPH, weights, codes)
        return posterior

    def annotate(self, factors: Floats | None = None) -> Annotation:
        training, strand = self.train(factors), self.strand
        log_weights = hmm.log(self.weights(training.parameters, factors))
        path = np.zeros(strand.size, dtype=np.int64)
        for span, codes in self.pieces(factors):
            path[span] = GRAPH.target[hmm.viterbi(GRAPH, log_weights, codes).edges]
        genes, by_frames = _decode(strand, path, self.posterior(training.parameters, factors))
        taken = np.zeros(strand.size, dtype=bool)  # where the codons of known genes begin
        for gene in self.known:
            taken[gene.positions(strand.size)[::3]] |= gene.strand > 0
        details = {
            "tau": round(training.parameters.tau, 4),
            "log_likelihood": round(training.log_likelihoods[-1], 2),
            "rounds": len(training.log_likelihoods),
            "converged": training.converged,
        }
        genes = [*self.known, *(g for g in genes if not taken[g.left : g.right : 3].any())]
        return annotation_of(
            self.sequence, strand.code, in_order(genes), (), {1: by_frames}, details
        )


def annotate(sequence: Sequence, code: GeneticCode, known: tuple[Gene, ...]) -> Annotation:
    """Seed, train by Baum-Welch, and decode the given strand, as a linear sequence."""
    return Problem.of(sequence, code, known).annotate()


def _decode(strand: Strand, path: Ints, posterior: Floats) -> tuple[list[Gene], StrandPosterior]:
    """Turn codon positions into reading frames, and read the genes off the path."""
    position = np.arange(strand.size)
    # [position % 3, state]: the same state as a set of frames.
    as_frames = np.array(
        [
            [sum(1 << (at - k) % 3 for k in range(3) if state >> k & 1) for state in range(8)]
            for at in range(3)
        ]
    )
    by_frames = np.empty(posterior.shape)
    by_frames[position[:, None], as_frames[position % 3]] = posterior
    frames = as_frames[position % 3, path]
    genes = []
    for frame in range(3):
        coding = by_frames[:, np.arange(8) >> frame & 1 == 1].sum(axis=1)
        for start, end in zip(*runs(frames >> frame & 1 == 1), strict=True):
            whole = (end - start) % 3 == 0 and strand.is_stop[end - 3]
            mean = min(float(coding[start:end].mean()), 1.0)  # sums of posteriors round upwards
            genes.append(
                Gene(1, ((int(start) - 3, int(end)),), partial_end=not whole, probability=mean)
            )
    return genes, StrandPosterior(Track(np.arange(strand.size + 1), by_frames), frames)
