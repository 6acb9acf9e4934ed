"""What the sure calls of an input teach about its other sequences: relatives, and composition."""

from dataclasses import replace

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.genetic_code import genetic_code
from genesuite.intervals import Cover
from genesuite.methods.mapping import Mapper
from genesuite.methods.te import composition as models
from genesuite.methods.te.calls import COMPOSITION, RELATIVE, THRESHOLD, TINY, Calls, within
from genesuite.methods.te.domains import Domains, covered_shares
from genesuite.methods.te.examples import Example, in_batches, joined
from genesuite.methods.te.library_search import LibrarySearch
from genesuite.methods.te.taxonomy import (
    ALL_ORDERS,
    CLASS_OF_KIND,
    CLASSES,
    CODING,
    FIRST_ORDER,
    GENE,
    IN_ORDER,
    KINDS,
    LEAVES,
    NONCODING,
    ORDER_OF_LEAF,
)

SURE = 0.85  # the probability of a kind from which a call teaches
MOST_TAUGHT = 3_000_000  # bases of sure calls that are learnt from; more add little but time
# Relatives. The log odds grow with the root of the share that they cover.
RELATIVE_ODDS = 4.0  # for their order
RELATIVE_LEAF_ODDS = 4.0  # and for their superfamily
LEAF_FLOOR = 0.1  # added to each superfamily that a relative has, so that it can be raised
CONTESTED_SHARE = 0.25  # of an alignment; if other orders have more, it names no order
# Composition.
FEWEST_TAUGHT = 10  # sequences from which a kind is learnt
COMPOSITION_WEIGHT = 0.7  # of the squashed log likelihood ratios
RATIO_SCALE = 3.0  # log odds up to which such a ratio counts in full
NAMED_SHIFT = 0.5  # log odds for a class from which either is named as a basis
_CHAINS = {"LTR": models.LTR, "non-LTR": models.NON_LTR, "DNA": models.DNA, "RC": models.RC}
_MODEL_OF_KIND = np.array(
    [models.HOST, models.HOST_PLAIN, *(_CHAINS[order.chain_set] for order in ALL_ORDERS.values())]
)


def _teachers(calls: Calls, sequences: list[Bases], wanted: Bools) -> Ints:
    """The sure calls among those wanted; if they are many, an even sample of them."""
    sure = np.flatnonzero((calls.kinds().max(axis=1) >= SURE) & (calls.doubts == 0) & wanted)
    return sure[:: 1 + sum(len(sequences[n]) for n in sure) // MOST_TAUGHT]


def _shifted(calls: Calls, shift: Floats, basis: int) -> Calls:
    """With shift[sequence, kind] added to the log odds."""
    after = calls.with_kinds(calls.kinds() * np.exp(shift))
    gain = shift - shift.mean(axis=1, keepdims=True) > NAMED_SHIFT
    gain[:, NONCODING] = False
    gain[:, CODING] &= basis != RELATIVE
    return after.supported(basis, gain @ np.equal.outer(CLASS_OF_KIND, CLASSES))


def _contested(found: Domains, cuts: Ints) -> Bools:
    """The alignments of a stretch that also aligns with a transposon of another order.

    It lies nested in one of them or in both, as the fly's DINE-1 does in many a raw consensus.
    """
    start, end = (cuts[found["query"]] + found[side] for side in ("start", "end"))
    orders, shared = ORDER_OF_LEAF[found["leaf"]], np.zeros(len(found))
    for order in np.unique(orders):
        own = orders == order
        shared[own] = Cover(start[~own], end[~own])(start[own], end[own])
    contested: Bools = shared > CONTESTED_SHARE * (end - start)
    return contested


def with_relatives(calls: Calls, sequences: list[Bases], mapper: Mapper = map) -> Calls:
    """A sequence that aligns with a sure transposon gains for its order and superfamily.

    Solo LTRs, fragments and non-autonomous elements are named so.
    """
    names = calls.classifications(THRESHOLD)
    teachers = _teachers(calls, sequences, np.isin(names, LEAVES))
    pupils = np.flatnonzero(["/" not in name for name in names] & (calls.doubts == 0))
    if not (len(teachers) and len(pupils)):
        return calls
    leaves = np.array([LEAVES.index(names[n]) for n in teachers])
    library = LibrarySearch.of([sequences[n] for n in teachers], leaves)

    def shares(batch: list[int]) -> Floats:
        """[pupil, leaf], and last the share that relatives of any order cover."""
        bases, cuts = joined([sequences[n] for n in batch])
        found, covered = library.search(bases, cuts), np.zeros((len(batch), len(LEAVES) + 1))
        found = found[teachers[found["profile"]] != np.take(batch, found["query"])]
        covered[:, -1] = covered_shares(found, cuts)
        found = found[~_contested(found, cuts)]
        for leaf in np.unique(found["leaf"]):
            covered[:, leaf] = covered_shares(found[found["leaf"] == leaf], cuts)
        return covered

    roots = np.zeros((len(sequences), len(LEAVES) + 1))
    roots[pupils] = np.sqrt(np.concatenate(list(mapper(shares, in_batches(pupils, sequences)))))
    extent, widest = roots[:, :-1], roots[:, -1]
    shift = np.zeros((len(sequences), len(KINDS)))
    for order, members in enumerate(IN_ORDER, FIRST_ORDER):
        shift[:, order] = RELATIVE_ODDS * extent[:, members].max(axis=1)
    # Contested alignments still say that it is a transposon.
    shift[:, FIRST_ORDER:] += RELATIVE_ODDS * (widest - extent.max(axis=1))[:, None]
    # A gene may hold a transposon in an intron, so only wide cover counts against it.
    shift[:, CODING] = RELATIVE_ODDS * (widest - widest**4)
    extent[:, np.isin(LEAVES, list(ALL_ORDERS))] = 0
    odds = (calls.leaves + LEAF_FLOOR * (extent > 0)) * np.exp(RELATIVE_LEAF_ODDS * extent)
    return replace(_shifted(calls, shift, RELATIVE), leaves=within(odds, IN_ORDER))


def with_own_composition(
    calls: Calls, sequences: list[Bases], table: int, mapper: Mapper = map
) -> Calls:
    """The paper's HMMs are counted from the sure calls, and score the others.

    They only move probability among the kinds of which there were enough.
    """
    kinds, code = calls.kinds(), genetic_code(table)
    teachers, best = _teachers(calls, sequences, calls.doubts == 0), kinds.argmax(axis=1)
    taught = np.bincount(_MODEL_OF_KIND[best[teachers]], minlength=models.RC + 1)
    learnt = taught[_MODEL_OF_KIND] >= FEWEST_TAUGHT
    pupils = np.flatnonzero((kinds.max(axis=1) < SURE) & (calls.doubts == 0))
    if len(set(_MODEL_OF_KIND[learnt])) < 2 or not len(pupils):
        return calls

    def example(n: int) -> Example:
        if best[n] == CODING:
            return models.as_gene("", sequences[n], code)
        order = KINDS[best[n]] if CLASS_OF_KIND[best[n]] != GENE else None
        return Example("", CLASS_OF_KIND[best[n]], sequences[n], order)

    bank = models.Counts.of([example(n) for n in teachers], code).bank()
    bank = bank.only(_MODEL_OF_KIND[learnt])

    def log_odds(batch: list[int]) -> Floats:
        found = bank.log_odds(*joined([sequences[n] for n in batch]), apart=True)
        result: Floats = np.logaddexp(found[:, 0], found[:, 1])
        return result

    scores = np.concatenate(list(mapper(log_odds, in_batches(pupils, sequences))))
    gain = COMPOSITION_WEIGHT * np.arcsinh((scores - scores.max(axis=1)[:, None]) / RATIO_SCALE)
    prior = kinds[np.ix_(pupils, learnt)] + TINY
    gain -= np.log((prior * np.exp(gain)).sum(axis=1) / prior.sum(axis=1))[:, None]
    shift = np.zeros(kinds.shape)
    shift[np.ix_(pupils, learnt)] = gain
    return _shifted(calls, shift, COMPOSITION)
