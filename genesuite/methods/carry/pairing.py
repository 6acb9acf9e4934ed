"""A reference and an isolate laid side by side as two straight strands, whatever their shapes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Bools, Ints
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import N, Sequence, encode, other_strand
from genesuite.methods.carry.aligning import UNALIGNED, align, counted_on
from genesuite.signals.anchors import (
    Anchors,
    IndexedBases,
    anchors_of,
    best_chain,
    seed_words,
)

TURNS = 4  # of a circle that are laid out, so that a gene in the second has room on both sides
# An unmarked isolate of a circular virus is a whole circle if its ends meet in the reference,
# give or take this many bases for each 100 that differ.
CLOSING_SLACK = 1.0


@dataclass(frozen=True, eq=False)
class Pairing:
    reference: Bases
    isolate: Bases
    partners: Ints  # for each base of the reference, its base in the isolate, or UNALIGNED
    strand: int  # of the isolate as it was given, that `isolate` reads
    circular: bool = False  # whether the isolate is

    @cached_property
    def aligned(self) -> Ints:
        """The bases of the reference that have a partner."""
        return np.flatnonzero(self.partners != UNALIGNED)

    @cached_property
    def compared(self) -> Bools:
        """Whether each base of the reference has a partner that is not N."""
        return np.asarray((self.partners != UNALIGNED) & (self.isolate[self.partners] != N))

    @cached_property
    def same(self) -> Bools:
        return np.asarray(self.compared & (self.isolate[self.partners] == self.reference))

    @property
    def identity(self) -> float:
        return float(self.same.sum() / max(self.compared.sum(), 1))

    def near(self, position: int) -> int:
        """The partner of a base of the reference; if it has none, counted on from the nearest."""
        return counted_on(position, self.aligned, self.partners)

    @cached_property
    def mirrored(self) -> Self:
        """The other strand of both."""
        backwards = self.partners[::-1]
        return replace(
            self,
            reference=other_strand(self.reference),
            isolate=other_strand(self.isolate),
            partners=np.where(backwards == UNALIGNED, UNALIGNED, len(self.isolate) - 1 - backwards),
            strand=-self.strand,
        )

    def as_given(self, gene: Gene, size: int) -> Gene:
        """A gene of `isolate`, on the sequence of this size that was laid out."""
        return (gene if self.strand > 0 else gene.mirrored(len(self.isolate))).wrapped(size)


class Template(IndexedBases):
    """A reference's sequence, ready for isolates to be aligned to it."""

    def __init__(self, sequence: Sequence) -> None:
        super().__init__(bases_of(sequence))
        self.circular = sequence.circular

    def pair(self, isolate: Bases, strand: int, circular: bool, chain: Anchors) -> Pairing:
        """`isolate` is that strand's bases, and `chain` is not empty."""
        if not (self.circular or circular):
            return Pairing(self.bases, isolate, align(self.bases, isolate, chain), strand)
        size = len(self.bases)
        chain = chain._replace(reference=chain.reference + size * (chain.reference[0] < size))
        if not circular:
            turns = np.tile(self.bases, TURNS)
            straight = Pairing(turns, isolate, align(turns, isolate, chain), strand)
            span = straight.aligned[[0, -1]]
            left_over = straight.partners[span[0]] + len(isolate) - 1 - straight.partners[span[1]]
            misfit = abs(span[1] + 1 - span[0] + left_over - size)
            if misfit > CLOSING_SLACK * 100 * (1 - straight.identity):
                return straight
        return self._pair_circles(isolate, strand, chain)

    def _pair_circles(self, isolate: Bases, strand: int, chain: Anchors) -> Pairing:
        """Cut both circles within the longest anchor, and align them from end to end."""
        size, own_size, longest = len(self.bases), len(isolate), chain.length.argmax()
        cut = int(chain.reference[longest] + chain.length[longest] // 2) % size
        own_cut = int(chain.isolate[longest] + chain.length[longest] // 2)
        turned = np.roll(isolate, -own_cut)
        in_isolate, in_reference = self._index.find(seed_words(turned))
        anchors = anchors_of((in_reference - cut) % size, in_isolate)
        fits = anchors.reference + anchors.length <= size
        chain, _ = best_chain(Anchors(*(column[fits] for column in anchors)))
        one_turn = align(np.roll(self.bases, -cut), turned, chain, free_ends=False)
        turn, within = np.divmod(np.arange(TURNS * size) - cut, size)
        partners = one_turn[within] + own_cut + (turn + 1) * own_size
        partners[one_turn[within] == UNALIGNED] = UNALIGNED
        laid_out = np.tile(self.bases, TURNS), np.tile(isolate, TURNS + 2)
        return Pairing(*laid_out, partners, strand, circular=True)


def bases_of(sequence: Sequence) -> Bases:
    """Its bases, among which an ambiguous codon that is a stop however it is read stays one."""
    letters = sequence.letters
    # C and G, so that no stop arises in another frame.
    for ambiguous, plain in ("TAR", "TAG"), ("TRA", "TGA"), ("YTA", "CTA"), ("TYA", "TCA"):
        letters = letters.replace(ambiguous, plain)
    return encode(letters)
