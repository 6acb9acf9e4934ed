"""What the shipped classifier sees of a sequence. All is the same for its other strand."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.methods.te import ends, structure
from genesuite.methods.te.domains import Domains, covered_shares
from genesuite.methods.te.examples import joined
from genesuite.methods.te.features import Shape
from genesuite.methods.te.network import Inputs
from genesuite.methods.te.peptides import Frames, stop_chance
from genesuite.methods.te.taxonomy import (
    FIRST_ORDER,
    IN_ORDER,
    KINDS,
    LEAVES,
    ORDER_OF_LEAF,
)
from genesuite.methods.te.words import mirror, shortened, stop_words

# The shipped networks were fitted to the features as these numbers shape them.
ALIGNMENT_COST = 20.0  # bits that each further alignment with the same profile must earn
USUAL_LENGTH = 500  # bases; a longer sequence reaches higher scores by chance
CHANCE_BITS = 20.0  # that such a sequence often reaches
SURE_BITS = 30.0  # and that it hardly ever does
BIT_RAMPS = 4, 12, 40, 200  # bits above chance, at which each feature of a score levels off
RHYTHM_GAIN = 10  # times the rhythm for each base, which so levels off at that of clear coding
OPEN_FRAME = 40  # residues of the shortest that is looked at
CLEAR_STRAND = 4.0  # log odds by which the open frames of one strand must lead


@dataclass(frozen=True, eq=False)
class Clues:
    shape: Shape
    gc: Floats
    simple: Floats  # the share of simple repeats
    frames: Floats  # [sequence, feature] of the open frames, and of a rhythm of three bases
    termini: Floats  # [sequence, feature]
    signals: Floats  # [sequence, feature]
    bits: Floats  # [sequence, leaf]: the score of its best profile
    strand: Ints  # of the best sure alignment or else of a long open frame; 0 without either
    covered: Floats  # [sequence, order]: the share that sure alignments cover

    @classmethod
    def of(cls, sequences: list[Bases], frames: Frames, domains: Domains, table: int) -> Self:
        """From the sequences, their `plain_frames` and the domains in those."""
        bases, cuts = joined(sequences)
        sizes, stops = np.maximum(np.diff(cuts), 1), stop_words(table)
        shape = Shape(*structure.measure(bases, cuts, stops))
        plain, gc = frames.bases, _gc(shape)
        simple = np.diff(np.flatnonzero(plain != bases).searchsorted(cuts)) / sizes
        read = ends.read_ends(sequences)
        sure = domains[domains["bits"] >= SURE_BITS]
        covered = [covered_shares(sure[members[sure["leaf"]]], cuts) for members in IN_ORDER]
        openness, strand = _open_frames(frames, gc)
        sure = sure[sure["bits"].argsort(kind="stable")]
        strand[sure["query"]] = sure["strand"]
        return cls(
            shape=shape,
            gc=gc,
            strand=strand,
            simple=simple,
            frames=np.column_stack([openness, _rhythm(plain, cuts)]),
            termini=ends.termini(read),
            signals=ends.signals(read),
            bits=_best_bits(domains, sizes),
            covered=np.column_stack(covered),
        )

    def by_order(self) -> Floats:
        result: Floats = (self.bits[:, None] * IN_ORDER).max(axis=2)
        return result

    def for_kinds(self) -> Inputs:
        bits = self.by_order()
        own = np.dstack([_ramps(bits), _lead(bits), np.sqrt(self.covered)])
        common = [
            self.shape.layout(),
            np.column_stack([np.sqrt(self.simple), self.shape.has_ltrs()]),
            self.frames,
            self.termini,
            self.signals,
            _ramps(bits.max(axis=1)),
            np.sqrt(self.covered.max(axis=1, keepdims=True)),
            np.tanh(np.maximum(bits - CHANCE_BITS, 0) / BIT_RAMPS[1]),
        ]
        own = np.pad(own, ((0, 0), (FIRST_ORDER, 0), (0, 0)))
        return Inputs(np.hstack(common), own, np.ones((len(bits), len(KINDS)), dtype=bool))

    def for_leaves(self, known: Bools) -> Inputs:
        """Leaves compete only within their order. `known` are those that can be named."""
        best = self.by_order()[:, ORDER_OF_LEAF]
        rivals = np.zeros(self.bits.shape)
        for members in IN_ORDER:
            rivals[:, members] = _rivals(self.bits[:, members])
        is_rest = np.array(["/" not in leaf for leaf in LEAVES])
        own = np.dstack(
            [_ramps(self.bits), _lead(self.bits, rivals), _ramps(best) * is_rest[:, None]]
        )
        common = [self.termini, self.signals, self.shape.layout()]
        return Inputs(np.hstack(common), own, np.tile(known, (len(own), 1)))


def _gc(shape: Shape) -> Floats:
    single = shortened(shape.words + shape.words[:, mirror(4)], 1) + 1
    result: Floats = single[:, 1:3].sum(axis=1) / single.sum(axis=1)
    return result


def _best_bits(domains: Domains, sizes: Ints) -> Floats:
    """Alignments with further columns of one profile add up, as after a frameshift."""
    domains = domains[np.lexsort([domains[key] for key in ("first", "strand", "profile", "query")])]
    keys = np.column_stack([domains[key] for key in ("query", "profile", "strand")])
    group = np.diff(keys, axis=0, prepend=-2).any(axis=1).cumsum() - 1
    # The groups' columns lie far apart, so that one running maximum serves them all.
    first, last = (domains[key] + (group << 32) for key in ("first", "last"))
    reached = np.append(0, np.maximum.accumulate(last))[:-1]
    new = np.maximum(last - np.maximum(first, reached), 0) / (last - first)
    totals = np.bincount(group, new * (domains["bits"] - ALIGNMENT_COST))[group] + ALIGNMENT_COST
    totals = np.maximum(totals, domains["bits"]) - np.log2(sizes / USUAL_LENGTH)[domains["query"]]
    best = np.zeros((len(sizes), len(LEAVES)))
    np.maximum.at(best, (domains["query"], domains["leaf"]), totals)
    return best


def _ramps(bits: Floats) -> Floats:
    result: Floats = np.tanh(np.maximum(bits - CHANCE_BITS, 0)[..., None] / BIT_RAMPS)
    return result


def _rivals(bits: Floats) -> Floats:
    """For each column, the highest of the others."""
    second, first = np.sort(np.pad(bits, ((0, 0), (1, 0))), axis=1)[:, -2:].T
    result: Floats = np.where(bits == first[:, None], second[:, None], first[:, None])
    return result


def _lead(bits: Floats, rivals: Floats | None = None) -> Floats:
    """How far each score is ahead of the others, in bits and as a ratio."""
    own, other = (
        np.maximum(x, CHANCE_BITS) for x in (bits, _rivals(bits) if rivals is None else rivals)
    )
    return np.dstack([np.tanh((own - other) / BIT_RAMPS[1]), np.tanh(2 * np.log(own / other))])


def _open_frames(frames: Frames, gc: Floats) -> tuple[Floats, Ints]:
    """How unlikely the open frames are at this GC share, and the strand of the unlikely ones."""
    first, end = frames.open_frames(OPEN_FRAME)
    (sequence, _, _, strands), lengths, count = frames.places(first, end), end - first, len(gc)
    stop = stop_chance(gc)
    surprise = lengths * stop[sequence] - np.log(2 * stop * np.maximum(frames.sizes, 1))[sequence]
    excess, most = np.bincount(sequence, np.maximum(surprise, 0), count), np.zeros(count)
    np.maximum.at(most, sequence, surprise)
    lead = np.bincount(sequence, strands * np.maximum(surprise, 0), count)
    strand = np.sign(lead).astype(np.int64) * (abs(lead) > CLEAR_STRAND)
    return np.log1p(np.column_stack([most, excess])), strand


def _rhythm(bases: Bases, cuts: Ints) -> Floats:
    excess = structure.rhythm(bases, cuts, apart=True)
    sizes = np.maximum(np.diff(cuts), 1)
    sureness, strength = excess / np.sqrt(sizes), RHYTHM_GAIN * excess / sizes
    return np.column_stack([np.arcsinh(sureness), np.tanh(strength)])
