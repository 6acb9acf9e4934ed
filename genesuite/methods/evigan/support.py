"""Which stretches of a strand each source covers, and which signals it has."""

from functools import cached_property

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.intervals import Cover
from genesuite.methods.evigan.chains import Transcripts, distinct_pairs
from genesuite.methods.evigan.checking import Checked
from genesuite.methods.evigan.claims import Claims, Signals
from genesuite.methods.evigan.strands import Strand

ALL = slice(None)


class Support:
    """A strand with the claims about it, and about the other strand. Results are [source, item].

    One `Cover` serves all sources, each moved into a lane of its own.
    """

    def __init__(self, strand: Strand, claims: Claims, opposite: Claims) -> None:
        self.strand, self.claims, self.opposite = strand, claims, opposite
        self._lanes = np.arange(claims.sources) * 3 * strand.size  # with room for three frames

    def _cover(self, source: Ints, left: Ints, right: Ints) -> Cover:
        return Cover(left + self._lanes[source], right + self._lanes[source])

    def _bases(self, cover: Cover, left: Ints, right: Ints, lanes: Ints) -> Floats:
        return cover(left + lanes[:, None], right + lanes[:, None])

    @cached_property
    def _spans(self) -> Cover:
        spans, introns = self.claims.spans, self.claims.signals[ev.INTRON]
        return self._cover(
            np.concatenate([spans.source, introns.source]),
            np.concatenate([spans.left, introns.left]),
            np.concatenate([spans.right, introns.right]),
        )

    @cached_property
    def _blocks(self) -> Cover:
        own = self.claims.blocks
        frames, at = np.nonzero((own.frame == np.arange(3)[:, None]) | (own.frame == ev.UNKNOWN))
        shift = frames * self.strand.size
        return self._cover(own.source[at], own.left[at] + shift, own.right[at] + shift)

    @cached_property
    def _opposite_blocks(self) -> Cover:
        own = self.opposite.blocks
        return self._cover(own.source, *self.strand.mirrored(own.left, own.right))

    def signals(self, kind: str) -> Signals:
        """Introns, or the exon's base at each signal of another kind. An intron has two sites."""
        own, introns = self.claims.signals[kind], self.claims.signals[ev.INTRON]
        if kind in (ev.DONOR, ev.ACCEPTOR):
            at = introns.left if kind == ev.DONOR else introns.right
            own = Signals.joined([own, Signals(introns.source, at, at, introns.depth)])
        return own if kind == ev.INTRON else Signals(own.source, *beside(kind, own.left), own.depth)

    def spanned(self, left: Ints, right: Ints, sources: Bools | slice = ALL) -> Floats:
        """The bases that lie within a gene, an alignment or an intron.

        A stretch may pass the strand's ends, but must not reach into another source's lane.
        """
        left, right = left.clip(0, self.strand.size), right.clip(0, self.strand.size)
        return self._bases(self._spans, left, right, self._lanes[sources])

    def coding(self, left: Ints, right: Ints, frames: Ints, sources: Bools | slice = ALL) -> Floats:
        """The bases that lie in a block of this frame, or of an unknown one."""
        shift = frames * self.strand.size
        return self._bases(self._blocks, left + shift, right + shift, self._lanes[sources])

    def antisense(self, left: Ints, right: Ints) -> Floats:
        return self._bases(self._opposite_blocks, left, right, self._lanes)

    def has_signals(self, kind: str, left: Ints, right: Ints) -> Bools:
        own = self.claims.signals[kind]
        left, right = np.concatenate([own.left, left]), np.concatenate([own.right, right])
        return self._has(own.source, distinct_pairs(left, right - left)[1])

    def has_models(self, transcripts: Transcripts) -> Bools:
        own = self.claims.models
        both = Transcripts.joined([own.transcripts, transcripts])
        return self._has(own.source, both.distinct()[1])

    def _has(self, source: Ints, numbers: Ints) -> Bools:
        """From the numbers of the sources' items, followed by those of the items in question."""
        has = np.zeros((self.claims.sources, numbers.max(initial=0) + 1), dtype=bool)
        has[source, numbers[: len(source)]] = True
        return has[:, numbers[len(source) :]]


def beside(kind: str, positions: Ints) -> tuple[Ints, Ints]:
    """The exon's base at each signal."""
    opens = kind in (ev.START, ev.ACCEPTOR)
    return (positions, positions + 1) if opens else (positions - 1, positions)


def supports(checked: Checked) -> list[Support]:
    return [Support(checked.strands[n], checked.claims[n], checked.claims[1 - n]) for n in (0, 1)]
