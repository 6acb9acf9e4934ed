"""The default's HMM over a genome: the classes on both strands, and intergenic DNA between them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.sequence import N
from genesuite.hmm import switching
from genesuite.intervals import Cover, raise_to, window_sums
from genesuite.methods.te import composition as models
from genesuite.methods.te.evidence import Evidence
from genesuite.methods.te.homology import Matches, bridges
from genesuite.methods.te.scan import Bank
from genesuite.methods.te.structure import rhythm
from genesuite.methods.te.taxonomy import (
    CLASS1,
    CLASS2,
    CLASS_OF_KIND,
    CLASSES,
    FIRST_ORDER,
    GENE,
    INTERGENIC,
    LABELS,
    ORDER_OF_LEAF,
    SEGMENT_LABELS,
    TRANSPOSON_CLASSES,
)

STEP = 20  # bases that the default gives one label
TEMPER = 0.6  # multiplies the chains' log odds, which are too sure
HIT = 0.5  # log odds for each base of a hit, for its class
DOMAIN = 0.2  # and of an alignment with a profile
BRIDGE = 0.015  # and between two hits that follow on
REPEAT = 0.08  # for transposons, where words recur in the window
BIAS = 0.005  # against them, wherever there is no hit
SWITCH = 0.03  # the odds of a change of state at each step
BLANK = 0.01  # and for each unknown or tandem base, for intergenic DNA
GENE_COST = 0.004  # against a gene, whose model would otherwise take intergenic DNA too
NEARBY_STEPS = 10  # on either side, over which a step's surroundings are summed
HOST_LEAD = 4.0  # log odds for a host gene in those steps, from which recurrence counts nothing
# A duplication of the host is a long stretch in which many words have few other copies.
FEW_COPIES = 2
DUPLICATE_REACH = 100  # steps on either side
DUPLICATE_SHARE = 0.4  # of the words

# The default's states: a model of the bank on each strand, and last the intergenic one.
_MODELS = np.array([models.HOST, models.LTR, models.NON_LTR, models.DNA, models.RC])
_LABELS = np.append(np.repeat([GENE, CLASS1, CLASS1, CLASS2, CLASS2], 2), INTERGENIC)
_IS_TE = np.isin(_LABELS, TRANSPOSON_CLASSES)
_ENDS = np.where(_LABELS == INTERGENIC, 1, np.where(_IS_TE, 0.1, 0.3))  # decides tiny contigs
_SIDES = np.where(_IS_TE, _IS_TE.sum(), (~_IS_TE).sum())


@dataclass(frozen=True, eq=False)
class Steps:
    """What the default knows of each step of a window."""

    edges: Ints
    log_odds: Floats  # [step, state]
    repeated: Floats  # bases, each counted by how surely it is a scattered repeat
    blank: Floats  # bases that are unknown or in tandem repeats
    unknown: Bools  # whether all are unknown
    bits: Floats  # [step, class]: of the best hit
    bridged: Floats  # [step, class]: 1 between hits that follow on
    domains: Floats  # [step, class]: the bits of the best profile
    echoes: Floats  # alignments with other places of the window
    echo_bits: Floats  # of the best of them
    anchored: Bools  # whether any evidence of a transposon lies there
    copied: Floats  # the share of bases in stretches that recur scattered
    framed: Floats  # the length of the longest unlikely open frame there, against the least such
    rhythm: Floats  # how much more often its bases recur at multiples of three

    @classmethod
    def of(cls, bank: Bank, evidence: Evidence) -> Self:
        bases, found, echoes = evidence.bases, evidence.domains, evidence.echoes
        edges, bits, bridged = _hit_tracks(len(bases), evidence.matches)
        bank = bank.only(np.append(_MODELS, models.HOST_PLAIN))
        scores = bank.log_odds(bases, edges, apart=False)
        by_state = scores[..., :-1].transpose(0, 2, 1).reshape(len(scores), -1)
        log_odds = np.column_stack([by_state, scores[..., -1].mean(axis=1)])
        starts, ends, sizes = edges[:-1], edges[1:], np.diff(edges)
        shares = _scattered(evidence.copies, edges) / sizes
        # Gene families recur too, but there the host's model leads.
        around = window_sums(log_odds, NEARBY_STEPS)
        lead = around[:, :2].max(axis=1) - around[:, 2:].max(axis=1)
        classes = CLASS_OF_KIND[FIRST_ORDER + ORDER_OF_LEAF[found["leaf"]]]
        left, right = evidence.frames.T[:2]
        return cls(
            edges=edges,
            log_odds=log_odds,
            repeated=sizes * np.minimum(shares, 1) * np.clip(2 - 2 * lead / HOST_LEAD, 0, 1),
            blank=np.add.reduceat(evidence.blank, starts, dtype=float),
            unknown=np.logical_and.reduceat(bases == N, starts),
            bits=bits,
            bridged=bridged,
            domains=_by_class(edges, found["start"], found["end"], found["bits"], classes),
            echoes=evidence.echo_depth.at(starts),
            echo_bits=_highest(edges, echoes["start"], echoes["end"], echoes["bits"]),
            anchored=Cover(*evidence.anchors)(starts, ends) > 0,
            copied=Cover(*evidence.repeats)(starts, ends) / sizes,
            rhythm=rhythm(np.where(evidence.blank, N, bases).astype(np.uint8), edges, apart=False),
            framed=_highest(edges, left, right, (right - left) / evidence.shortest_frame),
        )

    def posteriors(self) -> Floats:
        """[step, label]."""
        sizes, unmatched = np.diff(self.edges), ~self.matched
        scores = self.log_odds * (TEMPER * (1 - self.blank / sizes))[:, None]
        support = HIT * _strongest(self.bits) + DOMAIN * _strongest(self.domains)
        support += BRIDGE * self.bridged * unmatched[:, None]
        extra = np.column_stack([support * sizes[:, None], BLANK * self.blank])
        extra[:, GENE] -= GENE_COST * sizes
        recurring = (REPEAT * self.repeated - BIAS * sizes) * unmatched
        extra[:, TRANSPOSON_CLASSES] += recurring[:, None]
        by_state = switching.posteriors(scores + extra[:, _LABELS], SWITCH / _SIDES, _ENDS)
        by_label: Floats = by_state @ np.eye(len(SEGMENT_LABELS))[_LABELS]
        return by_label

    @property
    def matched(self) -> Bools:
        result: Bools = (self.bits[:, CLASS1] > 0) | (self.bits[:, CLASS2] > 0)
        return result


def _hit_tracks(size: int, matches: Matches) -> tuple[Ints, Floats, Floats]:
    """The edges of the steps, which the best hits cut further; then `bits` and `bridged`."""
    edges = np.append(np.arange(0, size, STEP), size)
    if not len(matches):
        none = np.zeros((len(edges) - 1, len(LABELS)))
        return edges, none, none
    edges = np.unique(np.concatenate([edges, matches["start"], matches["end"]]))

    starts, ends, labels = bridges(matches)
    bridged = _by_class(edges, starts, ends, np.ones(len(labels)), labels)
    bits = _by_class(edges, matches["start"], matches["end"], matches["bits"], matches["label"])
    needed = np.diff(bits, axis=0, prepend=0).any(axis=1) | (edges[:-1] % STEP == 0)
    return np.append(edges[:-1][needed], size), bits[needed], bridged[needed]


def _highest(edges: Ints, starts: Ints, ends: Ints, values: Floats) -> Floats:
    """For each step, the highest value of the intervals in which it begins."""
    track = np.zeros(len(edges) - 1)
    raise_to(track, edges.searchsorted(starts), edges.searchsorted(ends), values)
    return track


def _by_class(edges: Ints, starts: Ints, ends: Ints, values: Floats, labels: Ints) -> Floats:
    """[step, class]: the same among the intervals of each class."""
    members = (labels == label for label in CLASSES)
    return np.array([_highest(edges, starts[x], ends[x], values[x]) for x in members]).T


def _strongest(bits: Floats) -> Floats:
    """[step, class]: 1 for the class with most bits, and much less for the others."""
    result: Floats = (bits / np.maximum(bits.max(axis=1), 1)[:, None]) ** 2
    return result


def _scattered(copies: Floats, edges: Ints) -> Floats:
    """Each step's recurring words. A long stretch with few copies is a duplication of the host."""
    few = (copies > 0) & (copies <= FEW_COPIES)
    seen = np.minimum(copies, 2)
    every, rare, dense = (
        np.add.reduceat(x, edges[:-1], dtype=float) for x in (seen, seen * few, few)
    )
    density = window_sums(dense, DUPLICATE_REACH) / (2 * DUPLICATE_REACH * STEP)
    result: Floats = every - rare * np.clip(2 * density / DUPLICATE_SHARE - 1, 0, 1)
    return result
