"""The default's counted models: host genes from their labels, transposons from their ORFs."""

import itertools
from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Codes, Floats, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import A, G, N, T, other_strand
from genesuite.hmm.jit import kernel
from genesuite.intervals import Part, columns
from genesuite.methods.te import scan
from genesuite.methods.te.examples import SHORTEST, Example, joined
from genesuite.methods.te.scan import INTRON, N_ROWS, OUTSIDE, Bank, Moves
from genesuite.methods.te.taxonomy import (
    ALL_ORDERS,
    CLASS1,
    CLASS2,
    GENE,
    LABELS,
    ORDERS,
    TRANSPOSON_CLASSES,
)
from genesuite.methods.te.words import (
    add_words,
    codon_positions,
    interpolated,
    mirror,
    stop_words,
    words,
)
from genesuite.signals.splicing import SiteProfile

WORD = 6  # chains of order 5
STRENGTH = 80  # counts at which a context is trusted as much as the next shorter one
LEAN = 0.05  # the share of its class's counts that each kind of transposon is given
ORF = 360  # bases in the shortest open frame that counts as coding
STRAND_ORF = 240  # and in the shortest that helps to tell the strand

# What is counted apart, with its class. A family of no known order takes the usual set.
CHAIN_SETS = {"host": GENE} | {order.chain_set: order.label for order in ORDERS.values()}
USUAL_SET = {GENE: "host", CLASS1: "non-LTR", CLASS2: "DNA"}
# The models of a bank: the classes, the same without coding states, and the transposons' sets.
HOST, POOLED1, POOLED2, HOST_PLAIN, PLAIN1, PLAIN2, LTR, NON_LTR, DNA, RC = range(10)
OF_CLASS = (HOST,), (POOLED1, LTR, NON_LTR), (POOLED2, DNA, RC)

# Exons and introns average about 200 bases; transposons have no introns.
GENE_MOVES = Moves(
    open=1e-3,
    close=5e-4,
    shift=1e-6,
    donor=4e-3,
    acceptor=5e-3,
    begin_coding=0.5,
    begin_intron=0.35,
)
TRANSPOSON_MOVES = Moves(open=7e-4, close=5e-4, shift=2e-4, begin_coding=0.5)
DECAY = 0.01  # the share of a transposon's coding bases that are random, so that stops may occur
SPLICE_PLACES = scan.DONOR_WIDTH + scan.ACCEPTOR_WIDTH
# The places among them of an intron's first two bases and its last two.
INTRON_ENDS = np.add.outer(
    [scan.DONOR_BEFORE, scan.DONOR_WIDTH + scan.ACCEPTOR_BEFORE - 2], [0, 1]
).ravel()
ASSUMED_INTRONS = 10  # where none is annotated


@dataclass(frozen=True, eq=False)
class Counts:
    words: Floats  # [chain set, row of emissions, word]
    splicing: Floats  # [place, base]

    def __post_init__(self) -> None:
        shapes = (len(CHAIN_SETS), N_ROWS, 4**WORD), (SPLICE_PLACES, 4)
        if (self.words.shape, self.splicing.shape) != shapes:
            raise ValueError("its counts have the wrong shape")
        if not (self.words.min() >= 0 and self.splicing.min() >= 0):
            raise ValueError("its counts are negative")

    @classmethod
    def of(cls, examples: list[Example], code: GeneticCode) -> Self:
        words = np.zeros((len(CHAIN_SETS), N_ROWS, 4**WORD))
        for example in examples:
            if example.label == GENE:
                bases, states = example.bases, _gene_states(example)
            else:
                bases, states = _transposon_states(example.bases, code)
            add_words(words[_chain_set(example)], bases, states)
        splicing = _count_splice_sites(examples)
        if words[0].any() and not words[0, INTRON].any():
            # Other non-coding DNA, from GT to AG, stands in for introns.
            words[0, INTRON] = words[0, OUTSIDE]
            splicing[INTRON_ENDS, [G, T, A, G]] = ASSUMED_INTRONS
        return cls(words, splicing)

    def combined(self, other: Self, sign: int = 1) -> Self:
        return type(self)(self.words + sign * other.words, self.splicing + sign * other.splicing)

    def of_class(self, label: int) -> Floats:
        """[row, word]."""
        total: Floats = self.words[np.equal(list(CHAIN_SETS.values()), label)].sum(axis=0)
        return total

    def bank(self) -> Bank:
        host = self.words[0]
        gene = interpolated(host, STRENGTH)
        plain = gene.copy()
        plain[OUTSIDE] = interpolated(_both_strands(host[INTRON] + host[OUTSIDE]), STRENGTH)
        pooled = {label: self.of_class(label) for label in TRANSPOSON_CLASSES}
        sets = [
            counts + LEAN * pooled[label]
            for counts, label in zip(self.words, CHAIN_SETS.values(), strict=True)
            if label != GENE
        ]
        classes = [transposon_chains(counts, DECAY) for counts in pooled.values()]
        models = np.array(
            [gene, *classes, plain, *classes, *(transposon_chains(x, DECAY) for x in sets)]
        )
        moves = [GENE_MOVES, *[TRANSPOSON_MOVES] * len(classes)]
        moves += [Moves()] * len(LABELS) + [TRANSPOSON_MOVES] * len(sets)
        emissions = np.ones((4**WORD + 1, N_ROWS, len(models)))
        emissions[:-1] = 4 * models.T
        background = host[INTRON].reshape(-1, 4).sum(axis=0) + 1
        sites = (self.splicing + 1) / (self.splicing + 1).sum(axis=1, keepdims=True)
        splicing = np.ones((SPLICE_PLACES, N + 1))
        splicing[:, :N] = sites / (background / background.sum())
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


def _chain_set(example: Example) -> int:
    name = ALL_ORDERS[example.order].chain_set if example.order else USUAL_SET[example.label]
    return list(CHAIN_SETS).index(name)


def _gene_states(gene: Example) -> Ints:
    if not gene.exons:  # the host's non-coding DNA
        return np.full(len(gene.bases), OUTSIDE)
    states = codon_positions(len(gene.bases), gene.exons)
    states[states < 0] = INTRON
    states[: gene.exons[0][0]] = states[gene.exons[-1][1] :] = OUTSIDE
    return states


def _count_splice_sites(examples: list[Example]) -> Floats:
    """[place, base]: the donor's window, and then the acceptor's."""
    bases, cuts = joined([example.bases for example in examples])
    introns = [
        (offset + start, offset + end)
        for example, offset in zip(examples, cuts, strict=False)
        for (_, start), (end, _) in itertools.pairwise(example.exons)
        if start >= scan.DONOR_BEFORE and end - start >= scan.DONOR_AFTER + scan.ACCEPTOR_BEFORE
    ]
    donors, acceptors = columns(introns, 2)
    return np.vstack(
        [
            SiteProfile.count(bases, donors, -scan.DONOR_BEFORE, scan.DONOR_WIDTH),
            SiteProfile.count(bases, acceptors, -scan.ACCEPTOR_BEFORE, scan.ACCEPTOR_WIDTH),
        ]
    )


def known_orfs(bases: Bases, code: GeneticCode, shortest: int) -> list[Part]:
    """The ORFs of this strand, longest first. An unknown base ends one, as a stop codon does.

    Each holds its last codon. Of equally long ones, that in the lowest frame comes first.
    """
    ends_frame = np.append(stop_words(code.table), True).astype(np.uint8)
    found = np.empty((3 * len(bases) // shortest + 1, 2), dtype=np.int64)
    count = list_frames(words(bases, 3), ends_frame, shortest, found)
    parts = [(start, end) for start, end in found[:count].tolist()]
    return sorted(parts, key=lambda part: part[0] - part[1])


@kernel("i8(u4[::1], u1[::1], i8, i8[:, ::1])")
def list_frames(codons: Codes, ends_frame: Bases, shortest: int, out: Ints) -> int:
    """Fill out with the starts and ends of open frames, given the codon that ends at each base."""
    count = 0
    for frame in range(3):
        start = frame
        for end in range(frame + 3, len(codons) + 1, 3):
            if ends_frame[codons[end - 1]] or end + 3 > len(codons):
                out[count, 0], out[count, 1] = start, end
                count, start = count + (end - start >= shortest), end
    return count


def as_gene(name: str, bases: Bases, code: GeneticCode) -> Example:
    """A host gene that has no annotation: its longest open frame counts as its only exon."""
    strands = [(b, known_orfs(b, code, SHORTEST)[:1]) for b in (bases, other_strand(bases))]
    bases, exons = max(strands, key=lambda s: (sum(b - a for a, b in s[1]), bytes(s[0])))
    return Example(name, GENE, bases, exons=tuple(exons))


def _transposon_states(bases: Bases, code: GeneticCode) -> tuple[Bases, Ints]:
    """The strand with the longer open frames, and those of them that no longer one covers."""
    strands = [(b, known_orfs(b, code, STRAND_ORF)) for b in (bases, other_strand(bases))]
    bases, frames = max(strands, key=lambda s: (sum((b - a) ** 2 for a, b in s[1]), bytes(s[0])))
    states = np.full(len(bases), OUTSIDE)
    for start, end in frames:
        free = states[start:end] == OUTSIDE
        if end - start >= ORF and 2 * np.count_nonzero(free) > len(free):
            states[start:end][free] = (np.arange(end - start) % 3)[free]
    return bases, states
