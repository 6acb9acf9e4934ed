"""Partial gene sets that would only spoil the finders' genes.

A partial set counts like aligned proteins, so its models tend to prevail. That suits curated
genes, but not a poor finder's. Where two sources differ, the sequence tells which is the better.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from genesuite.arrays import Bools
from genesuite.hmm.weights import weigh
from genesuite.methods.evigan import features
from genesuite.methods.evigan.element_features import of_elements
from genesuite.methods.evigan.pool import CHAIN, SIGNALS, Pool
from genesuite.methods.evigan.ratings import Ratings

# A set is weak if it often differs from the best finder, and then seldom wins.
OFTEN = 0.4  # of its models that overlap one of that finder's
LEAST_WON = 0.45  # of those disputes; curated genes mostly win 0.6 to 0.85
PRIOR_DISPUTES = 6  # are added, half of them won, so that a few losses prove nothing
_OF_THE_SEQUENCE = (  # the features in which no source has a say
    *("start_sequence", "start_inner", "start_after_atg", "site_sequence", "intron"),
    *("intron_length", "tiny_exons", "frame", "one_exon", "codon_usage"),
)


def weak_sets(pools: Sequence[Pool], ratings: Ratings, weights: Mapping[str, float]) -> Bools:
    """For each source. One to which the user has given more weight is never weak."""
    judged = ratings.partial & (ratings.priors <= 1)
    best = (ratings.agreement[:, SIGNALS.index(CHAIN)] * ratings.finders).argmax()
    won, disputes, agreed = np.zeros((3, len(judged)))
    for pool in pools if judged.any() else ():
        values = features.of_transcripts(pool, ratings, of_elements(pool, ratings))
        scores = weigh({name: values[name] for name in _OF_THE_SEQUENCE}, weights)
        left, right, has = pool.chains.left, pool.chains.right, pool.chains.grade > 0
        if not len(theirs := np.flatnonzero(has[best])):
            continue
        # The best finder's last model that begins before each transcript ends.
        rival = theirs[(left[theirs].searchsorted(right) - 1).clip(0)]
        overlaps = (left[rival] < right) & (left < right[rival])
        disputed = has & ~has[:, rival] & ~has[best] & overlaps
        won += (disputed & (scores > scores[rival])).sum(axis=1)
        disputes += disputed.sum(axis=1)
        agreed += (has & has[best]).sum(axis=1)
    loses = won + PRIOR_DISPUTES / 2 < LEAST_WON * (disputes + PRIOR_DISPUTES)
    weak: Bools = judged & loses & (disputes >= OFTEN * (disputes + agreed))
    return weak
