"""The paper's view of a region: one chain of segments, and the sources' symbols in each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from genesuite import hmm
from genesuite.arrays import Ints
from genesuite.genes import evidence as ev
from genesuite.genes.genetic_code import GeneticCode
from genesuite.hmm.kernels import Edges
from genesuite.intervals import Cover
from genesuite.methods.evigan import network as nw
from genesuite.methods.evigan.chains import Transcripts
from genesuite.methods.evigan.checking import Checked
from genesuite.methods.evigan.claims import Claims
from genesuite.methods.evigan.regions import Batch

CLASSES = 9  # the consensus is intergenic or, on each strand, an exon of some frame or an intron
SYMBOLS = 11  # a source may also show an exon of unknown frame, on each strand
INTRON = 4  # the class and symbol on the forward strand, after its three frames
ANY_EXON = 9  # the symbol on the forward strand
CONSISTENT = np.eye(CLASSES, SYMBOLS, dtype=bool)
CONSISTENT[1:4, ANY_EXON] = CONSISTENT[5:8, ANY_EXON + 1] = True


def single_models(batch: Batch) -> Batch:
    """A source may show one thing at a place: its longest chain or its deepest intron."""
    [region], chains, signals = batch.regions, batch.chains[~batch.chains.is_read], batch.signals
    introns = np.flatnonzero(signals.are(ev.INTRON))
    by_length = np.argsort(-chains.blocks.lengths, kind="stable")
    by_depth = introns[np.argsort(-signals.depth[introns], kind="stable")]
    ranked = np.hstack(
        [
            np.array([chains.source, chains.blocks.begin, chains.blocks.end])[:, by_length],
            np.array([signals.source, signals.start, signals.end])[:, by_depth],
        ]
    )
    kept = np.zeros(ranked.shape[1], dtype=bool)
    for source in set(ranked[0].tolist()):
        rows, taken = np.flatnonzero(ranked[0] == source), bytearray(len(region))
        for row, start, end in np.vstack([rows, ranked[1:, rows] - region.start]).T.tolist():
            if taken.find(1, start, end) < 0:
                taken[start:end], kept[row] = b"\1" * (end - start), True
    lost = by_depth[~kept[len(chains) :]]
    return replace(
        batch,
        chains=chains[by_length[kept[: len(chains)]]],
        signals=signals[np.delete(np.arange(len(signals)), lost)],
    )


@dataclass(frozen=True, eq=False)
class _Joint:
    """One network for each strand, joined at the intergenic state. The second runs backwards."""

    graph: hmm.Graph
    classes: Ints  # of each state
    move: Ints  # of each edge
    split: int  # edges of the forward strand


@cache
def _joint(code: GeneticCode) -> _Joint:
    net = nw.network(code)
    size, (source, target) = net.graph.n_states, (net.graph.source, net.graph.target)
    shifted = np.append(0, np.arange(size, 2 * size - 1))
    edges = [*zip(source, target, strict=True)]
    edges += zip(shifted[target[1:]], shifted[source[1:]], strict=True)
    classes = np.minimum(np.arange(size), INTRON)
    ends = np.arange(2 * size - 1) == 0
    return _Joint(
        hmm.Graph.of(edges, ends, ends),
        np.append(classes, classes[1:] + INTRON),
        np.append(net.move, net.move[1:]),
        net.graph.n_edges,
    )


class Passage(NamedTuple):
    """The stretch of a path from one intergenic segment to the next, which is one gene."""

    first: int  # the number of its first boundary
    edges: Edges


class Problem:
    """One region's segments: the moves allowed into each, and what the sources show in it."""

    def __init__(self, checked: Checked, kinds: Sequence[str]) -> None:
        self.checked = checked
        plus, minus = checked.strands
        self.joint = joint = _joint(plus.code)
        proposed = [
            nw.proposals(*pair) for pair in zip(checked.strands, checked.claims, strict=True)
        ]
        own = nw.boundaries_of(proposed[0]), plus.size - nw.boundaries_of(proposed[1])
        self.boundaries = forward = np.unique(np.concatenate([[0], *own]))
        backward = plus.size - forward[::-1]
        moves = [
            nw.move_scores(plus, proposed[0], forward),
            nw.move_scores(minus, proposed[1], backward)[::-1, 1:],
        ]
        states = nw.open_states(plus, forward), nw.open_states(minus, backward)[::-1, 1:]
        self.allowed = np.isfinite(np.hstack(moves)) & np.hstack(states)[1:, joint.graph.target]
        shown = [
            (
                _symbols(checked.claims[0], source, kind, forward, plus.size),
                _symbols(checked.claims[1], source, kind, backward, plus.size)[::-1],
            )
            for source, kind in enumerate(kinds)
        ]
        mirror = np.array([0, 5, 6, 7, 8, 0, 0, 0, 0, ANY_EXON + 1])
        symbols = np.array([np.where(a > 0, a, mirror[b]) for a, b in shown])
        self.before, self.symbols = symbols[:, :-1], symbols[:, 1:]  # [source, segment]
        votes = CONSISTENT.T[self.symbols]
        self.votes = votes[[kind != ev.SITES for kind in kinds]].sum(axis=0)  # [segment, class]
        # A state is entered only where some source supports it.
        supported = votes.any(axis=0)[:, joint.classes[joint.graph.target]]
        self.allowed &= supported | (joint.move == nw.STAY)
        leaves = np.eye(joint.graph.n_states)[joint.graph.source]
        # [move, boundary, state]: how many such moves the state could make there.
        self.offers = np.array(
            [self.allowed[:, joint.move == m] @ leaves[joint.move == m] for m in range(nw.MOVES)],
            "u1",
        )
        self.offers[nw.STAY] = 0
        self.codes = np.arange(len(forward), dtype=np.uint32)

    def genes(self, passages: Sequence[Passage], strand: int) -> tuple[Ints, Transcripts]:
        """The numbers of the passages that are valid genes of strand 0 or 1, and these genes."""
        split, own = self.joint.split, self.checked.strands[strand]
        numbers = np.flatnonzero([(edges[0] >= split) == strand for _, edges in passages])
        here = [passages[number] for number in numbers.tolist()]
        rows = [first + np.arange(len(edges)) for first, edges in here]
        positions = self.boundaries[np.concatenate([numbers[:0], *rows])]
        edges = np.concatenate([np.zeros(0, np.uint16), *(edges for _, edges in here)])
        if strand:
            numbers, positions = numbers[::-1], own.size - positions[::-1]
            edges = edges[::-1] - np.uint16(split - 1)
        found = nw.genes_of(own, positions, edges)
        valid = own.is_valid(found)
        return numbers[valid], found[valid]

    def passages(self, path: Edges, first: int = 0) -> list[Passage]:
        """Those of a path that begins at this boundary."""
        source, target = self.joint.graph.source[path], self.joint.graph.target[path]
        begins = np.flatnonzero((source == nw.INTERGENIC) & (target != nw.INTERGENIC)).tolist()
        ends = np.flatnonzero((source != nw.INTERGENIC) & (target == nw.INTERGENIC)).tolist()
        return [Passage(first + a, path[a : b + 1]) for a, b in zip(begins, ends, strict=True)]


def _symbols(claims: Claims, source: int, kind: str, boundaries: Ints, size: int) -> Ints:
    """What a source shows on one strand, over most of each segment."""
    left, right = np.append(0, boundaries), np.append(boundaries, size)
    symbols = np.zeros(len(left), dtype=int)
    if kind == ev.SITES:
        for signal, symbol in (ev.DONOR, INTRON), (ev.ACCEPTOR, ANY_EXON):
            sites = claims.signals[signal]
            symbols[np.isin(left, sites.left[sites.source == source])] = symbol
        return symbols
    introns, blocks = claims.signals[ev.INTRON], claims.blocks[claims.blocks.source == source]
    introns = introns[introns.source == source]
    symbols[2 * Cover(introns.left, introns.right)(left, right) > right - left] = INTRON
    for frame, symbol in (ev.UNKNOWN, ANY_EXON), (0, 1), (1, 2), (2, 3):
        cover = Cover(blocks.left[blocks.frame == frame], blocks.right[blocks.frame == frame])
        symbols[2 * cover(left, right) > right - left] = symbol
    return symbols
