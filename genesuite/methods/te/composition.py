"""The default's counted models: host genes from their labels, transposons from their ORFs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.methods.te import scan
from genesuite.methods.te.examples import CLASS1, GENE, Example, other_strand
from genesuite.methods.te.scan import INTRON, OUTSIDE, Bank
from genesuite.methods.te.words import (
    codon_positions,
    count_words,
    interpolated,
    mirror,
    open_frames,
)

WORD = 6  # chains of order 5
STRENGTH = 80  # counts at which a context is trusted as much as the next shorter one
LEAN = 0.05  # the share of its class's counts that each kind of transposon is given
ORF, STRAND_ORF = 360, 240  # the shortest open frames that count as coding, and that tell strand

KINDS = ("host", "LTR", "non-LTR", "DNA", "RC")  # what is counted apart
# The models of a bank: the three classes, the same without coding states, and the four kinds.
HOST, POOLED1, POOLED2, HOST_PLAIN, PLAIN1, PLAIN2, LTR, NON_LTR, DNA, RC = range(10)
OF_CLASS = (HOST,), (POOLED1, LTR, NON_LTR), (POOLED2, DNA, RC)

# In the order of the rows in `scan`. Exons and introns average about 200 bases;
# transposons have no introns.
GENE_MOVES = 1e-3, 5e-4, 1e-6, 4e-3, 5e-3, 0.5, 0.35
TRANSPOSON_MOVES = 7e-4, 5e-4, 2e-4, 0.0, 0.0, 0.5, 0.0
DECAY = 0.01  # the share of a transposon's coding bases that are random, so that stops may occur
SPLICE_PLACES = scan.DONOR_WIDTH + scan.ACCEPTOR_BEFORE + scan.ACCEPTOR_AFTER


@dataclass(frozen=True, eq=False)
class Counts:
    words: Floats  # [kind, row of emissions, word]
    splicing: Floats  # [place, base]

    def __post_init__(self) -> None:
        shapes = (len(KINDS), 5, 4**WORD), (SPLICE_PLACES, 4)
        if (self.words.shape, self.splicing.shape) != shapes:
            raise ValueError("its counts have the wrong shape")
        if not (self.words.min() >= 0 and self.splicing.min() >= 0):
            raise ValueError("its counts are negative")

    @classmethod
    def of(cls, examples: list[Example], stops: Bools) -> Self:
        words, splicing = np.zeros((len(KINDS), 5, 4**WORD)), np.zeros((SPLICE_PLACES, 5))
        for example in examples:
            if example.label == GENE:
                bases, states = example.bases, _gene_states(example)
                _count_splice_sites(example, splicing)
            else:
                bases, states = _transposon_states(example.bases, stops)
            words[_kind(example)] += count_words(bases, states, 5, WORD)
        return cls(words, splicing[:, :4])

    def combined(self, other: Self, sign: int = 1) -> Self:
        return type(self)(self.words + sign * other.words, self.splicing + sign * other.splicing)

    def of_class(self, label: int) -> Floats:
        """[row, word]."""
        total: Floats = self.words[[[0], [1, 2], [3, 4]][label]].sum(axis=0)
        return total

    def bank(self) -> Bank:
        host = self.words[0]
        gene = interpolated(host, STRENGTH)
        plain = gene.copy()
        plain[OUTSIDE] = interpolated(_both_strands(host[INTRON] + host[OUTSIDE]), STRENGTH)
        pooled = [self.of_class(1), self.of_class(2)]
        kinds = [self.words[k] + LEAN * pooled[k > 2] for k in range(1, 5)]
        transposons = [transposon_chains(counts, DECAY) for counts in pooled + kinds]
        models = np.array([gene, *transposons[:2], plain, *transposons])
        moves = [GENE_MOVES, *[TRANSPOSON_MOVES] * 2, *[(0.0,) * 7] * 3, *[TRANSPOSON_MOVES] * 4]
        emissions = np.ones((4**WORD + 1, 5, len(models)))
        emissions[:-1] = 4 * models.T
        background = host[INTRON].reshape(-1, 4).sum(axis=0) + 1
        sites = (self.splicing + 1) / (self.splicing + 1).sum(axis=1, keepdims=True)
        splicing = np.ones((SPLICE_PLACES, 5))
        splicing[:, :4] = sites / (background / background.sum())
        return Bank(emissions, np.array(moves).T.copy(), splicing)


def transposon_chains(counts: Floats, decay: float) -> Floats:
    """[row, word]. Families without ORFs may lie either way round, so the rest is symmetric."""
    counts = counts.copy()
    counts[OUTSIDE] = _both_strands(counts[OUTSIDE])
    chains = interpolated(counts, STRENGTH)
    chains[:3] += decay * (0.25 - chains[:3])
    return chains


def _both_strands(counts: Floats) -> Floats:
    return (counts + counts[mirror(WORD)]) / 2


def _kind(example: Example) -> int:
    if example.label == GENE:
        return 0
    if example.label == CLASS1:
        return 1 if example.order == "LTR" else 2
    return 4 if example.order == "RC" else 3


def _gene_states(gene: Example) -> Ints:
    states = codon_positions(len(gene.bases), gene.exons)
    states[states < 0] = INTRON
    states[: gene.exons[0][0]] = states[gene.exons[-1][1] :] = OUTSIDE
    return states


def _count_splice_sites(gene: Example, counts: Floats) -> None:
    for (_, start), (end, _) in zip(gene.exons, gene.exons[1:], strict=False):
        if start >= scan.DONOR_BEFORE and end - start >= scan.DONOR_AFTER + scan.ACCEPTOR_BEFORE:
            donor = gene.bases[start - scan.DONOR_BEFORE : start + scan.DONOR_AFTER]
            acceptor = gene.bases[end - scan.ACCEPTOR_BEFORE : end + scan.ACCEPTOR_AFTER]
            counts[np.arange(SPLICE_PLACES), np.concatenate([donor, acceptor])] += 1


def _transposon_states(bases: Bases, stops: Bools) -> tuple[Bases, Ints]:
    """The strand with the longer open frames, and those of them that no longer one covers."""
    strands = [(b, open_frames(b, stops, STRAND_ORF)) for b in (bases, other_strand(bases))]
    bases, frames = max(strands, key=lambda s: (sum((b - a) ** 2 for a, b in s[1]), bytes(s[0])))
    states = np.full(len(bases), OUTSIDE)
    for start, end in frames:
        free = states[start:end] == OUTSIDE
        if end - start >= ORF and free.mean() > 0.5:
            states[start:end][free] = (np.arange(end - start) % 3)[free]
    return bases, states
