"""Which stretches of a side each source covers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.genes.gene import Part
from genesuite.methods.evigan.claims import Checked, Claims
from genesuite.methods.evigan.side import Side


class Cover:
    """How many bases of any stretch a set of intervals covers."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.edges = np.array([(-2, -1), *ev.merged(parts)]).ravel()
        inside = np.diff(self.edges, prepend=-2) * (np.arange(len(self.edges)) % 2)
        self.before = inside.cumsum()

    def __call__(self, left: Ints, right: Ints) -> Floats:
        ends = np.interp(np.stack([left, right]), self.edges, self.before)
        bases: Floats = ends[1] - ends[0]
        return bases


@dataclass(frozen=True, eq=False)
class Support:
    """A side with its claims, and those on the other strand. Results are [source, stretch]."""

    side: Side
    claims: list[Claims]
    opposite: list[Claims]

    @cached_property
    def spans(self) -> list[Cover]:
        return [Cover([*own.spans, *own.signals[ev.INTRON]]) for own in self.claims]

    @cached_property
    def _blocks(self) -> list[list[Cover]]:
        return [
            [Cover(b[:2] for b in own.blocks if b[2] in (frame, ev.UNKNOWN)) for own in self.claims]
            for frame in range(3)
        ]

    @cached_property
    def _opposite_blocks(self) -> list[Cover]:
        return [Cover(block[:2] for block in own.blocks) for own in self.opposite]

    def coding(self, left: Ints, right: Ints, frames: Ints) -> Floats:
        """The bases that lie in a block of this frame, or of an unknown one."""
        found = np.zeros((len(self.claims), len(left)))
        for frame, covers in enumerate(self._blocks):
            own = frames == frame
            found[:, own] = [cover(left[own], right[own]) for cover in covers]
        return found

    def antisense(self, left: Ints, right: Ints) -> Floats:
        size = self.side.size
        return np.array([cover(size - right, size - left) for cover in self._opposite_blocks])


def supports(checked: Checked) -> list[Support]:
    return [Support(checked.sides[n], checked.claims[n], checked.claims[1 - n]) for n in (0, 1)]
