"""The candidate transcripts of a side, their elements, and what each source says of each."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.genes.gene import Part
from genesuite.hmm.jit import kernel
from genesuite.methods.evigan.cover import Support
from genesuite.methods.evigan.side import Transcript

EXON, CHAIN = "exon", "chain"
SIGNALS = ev.START, ev.STOP, ev.DONOR, ev.ACCEPTOR, ev.INTRON, CHAIN
DEPTHS, SHARES = (2, 4, 10), (0.1, 0.5)  # where an alignment source's grades begin
GRADES = 1 + (len(DEPTHS) + 1) * (len(SHARES) + 1)  # 0 is silence
DOMINANT = GRADES - len(DEPTHS) - 1  # from this grade, nothing at the place is twice as deep
NEAR = 15  # signals this close are rivals


@dataclass(frozen=True, eq=False)
class Elements:
    """The starts, introns or other elements of one sort. Tables are [source, element]."""

    keys: list[Any]
    left: Ints
    right: Ints
    grade: Ints
    covered: Bools  # the source has a gene or an alignment here, whether or not it agrees
    # Each use of an element by a transcript:
    user: Ints
    used: Ints
    transcripts: int

    def per_transcript(self, values: Floats) -> Floats:
        """The sum over each transcript's elements."""
        return np.bincount(self.user, values[self.used], self.transcripts).astype(float)

    def weakest(self, values: Floats, otherwise: float) -> Floats:
        least = np.full(self.transcripts, np.inf)
        np.minimum.at(least, self.user, values[self.used])
        return np.where(least < np.inf, least, otherwise)

    def posterior(self, of_transcripts: Floats) -> Floats:
        return np.bincount(self.used, of_transcripts[self.user], len(self.keys)).astype(float)


class Pool:
    def __init__(self, support: Support, transcripts: Iterable[Transcript]) -> None:
        self.support, self.side, self.claims = support, support.side, support.claims
        self.transcripts = sorted(set(transcripts))
        self.size = len(self.transcripts)
        uses: dict[str, list[list[Any]]] = {kind: [] for kind in (*SIGNALS, EXON)}
        for t in self.transcripts:
            introns, (begin, *_, end) = t.introns, t.cuts
            uses[ev.START].append([(begin, begin % 3)] * (not t.open_start))
            uses[ev.STOP].append([(end, end % 3)] * (not t.open_end))
            uses[ev.INTRON].append(introns)
            uses[ev.DONOR].append([(donor, donor) for donor, _ in introns])
            uses[ev.ACCEPTOR].append([(acceptor, acceptor) for _, acceptor in introns])
            uses[EXON].append([(*e, f) for e, f in zip(t.exons, t.frames(), strict=True)])
            uses[CHAIN].append([t])
        self.elements = {kind: self._elements(kind, own) for kind, own in uses.items()}
        self.chains, self.exons = self.elements[CHAIN], self.elements[EXON]
        self.open_ends = np.array([t.open_start + t.open_end for t in self.transcripts], dtype=int)
        exons = self.exons
        self.frames = np.array([key[2] for key in exons.keys], dtype=int)
        self.coding = support.coding(exons.left, exons.right, self.frames)

    @classmethod
    def of_sources(cls, support: Support) -> "Pool":
        return cls(support, (t for own in support.claims for t in (*own.models, *own.hints)))

    def _depths(self, kind: str) -> list[dict[Any, float]]:
        if kind in (ev.DONOR, ev.ACCEPTOR):
            found = [dict(own.signals[kind]) for own in self.claims]
            for depths, own in zip(found, self.claims, strict=True):
                for intron, depth in own.signals[ev.INTRON].items():
                    key = (intron[kind == ev.ACCEPTOR],) * 2
                    depths[key] = depths.get(key, 0) + depth
            return found
        return [own.models if kind == CHAIN else own.signals[kind] for own in self.claims]

    def _elements(self, kind: str, uses: list[list[Hashable]]) -> Elements:
        depths = self._depths(kind)
        claimed = () if kind == CHAIN else depths
        keys: list[Any] = sorted(set[Any]().union(*uses, *claimed))
        index = {key: number for number, key in enumerate(keys)}
        left, right = np.array([_extent(kind, key) for key in keys], dtype=int).reshape(-1, 2).T
        depth = np.zeros((len(depths), len(keys)))
        for row, own in zip(depth, depths, strict=True):
            row[[index[key] for key in own]] = list(own.values())
        rival = self._rivals(kind, depth, left, right)
        share = np.digitize(depth / np.maximum(rival, 1e-9), SHARES)
        grade = (depth > 0) * (1 + np.digitize(depth, DEPTHS) + (len(DEPTHS) + 1) * share)
        covered = np.array([cover(left, right) > 0 for cover in self.support.spans]) | (depth > 0)
        user = np.repeat(np.arange(len(uses)), [len(own) for own in uses])
        used = np.array([index[key] for own in uses for key in own], dtype=int)
        return Elements(keys, left, right, grade, covered, user, used, len(uses))

    def _rivals(self, kind: str, depth: Floats, left: Ints, right: Ints) -> Floats:
        """The greatest depth that each source has for an element that overlaps this one."""
        if kind not in (ev.INTRON, CHAIN):
            left, right = left - NEAR, right + NEAR
        rival = depth.copy()
        order = np.argsort(left, kind="stable")
        greatest_overlapping(left[order], right[order], order, np.ascontiguousarray(depth), rival)
        return rival


def _extent(kind: str, key: Any) -> Part:
    if kind == CHAIN:
        return key.cuts[0], key.cuts[-1]
    if kind in (ev.INTRON, EXON):
        return key[0], key[1]
    return (key[0], key[0] + 1) if kind in (ev.START, ev.ACCEPTOR) else (key[0] - 1, key[0])


@kernel("void(i8[::1], i8[::1], i8[::1], f8[:, ::1], f8[:, ::1])")
def greatest_overlapping(
    left: Ints, right: Ints, order: Ints, depth: Floats, rival: Floats
) -> None:
    """Raise rival[source, order[i]] to the depth of whatever overlaps i. `left` is sorted."""
    for i in range(len(left)):
        for j in range(i + 1, len(left)):
            if left[j] >= right[i]:
                break
            a, b = order[i], order[j]
            for source in range(len(depth)):
                rival[source, a] = max(rival[source, a], depth[source, b])
                rival[source, b] = max(rival[source, b], depth[source, a])
