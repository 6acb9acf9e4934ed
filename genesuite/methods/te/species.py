"""Joining a species' model to the shipped classifier, as far as the input shows it to be right."""

import math
from dataclasses import replace

import numpy as np

from genesuite.arrays import Bools
from genesuite.methods.te.calls import COMPOSITION, LEAST_PROBABILITY, NONE, PROFILE, UNLIKE, Calls
from genesuite.methods.te.taxonomy import (
    CLASS1,
    CLASS2,
    CLASS_OF_KIND,
    CLASSES,
    FIRST_ORDER,
    GENE,
    IN_CLASS,
    NONCODING,
)

# How often a model of the right species, and one of another, does these two things:
UNLIKE_RATES = 0.03, 0.15  # finds a sequence unlike all its classes
DISSENT_RATES = 0.13, 0.3  # contradicts a call that is beyond doubt without it
BEYOND_DOUBT = 0.95
MOST_OF_CLASS = 30  # such calls that count, so that each class has its say
PRIOR_TRUST = 2.0  # log odds that the user gave the right model
TRUST_RANGE = 0.3, 0.7  # over which its say grows from none to full
GENE_ODDS = 1.9  # log odds, since the shipped classifier expects a library, with few genes
SURE_ODDS = 2.0  # the model's log odds from these to twice these count double: it is too modest
CODING_ODDS = 3.0  # against non-coding DNA, where the model finds the host's exons


def trust(shipped: Calls, of_species: Calls) -> float:
    """The probability that the model is for the species of these sequences."""

    def odds(events: Bools, rates: tuple[float, float]) -> float:
        right, wrong = rates
        count, rest = int(events.sum()), int((~events).sum())
        return count * math.log(right / wrong) + rest * math.log((1 - right) / (1 - wrong))

    judged = np.isin(of_species.doubts, (NONE, UNLIKE))
    unlike = odds(of_species.doubts[judged] == UNLIKE, UNLIKE_RATES)
    sure = judged & (shipped.probabilities.max(axis=1) * (1 - shipped.noncoding) >= BEYOND_DOUBT)
    sure &= (shipped.best == GENE) | shipped.support[:, PROFILE].any(axis=1)
    dissents = [of_species.best[sure & (shipped.best == x)] != x for x in CLASSES]
    dissent = sum(odds(x, DISSENT_RATES) * min(1, MOST_OF_CLASS / max(len(x), 1)) for x in dissents)
    # Either test may fail it, however well it passes the other.
    return float(np.prod([(1 + np.tanh((PRIOR_TRUST + x) / 2)) / 2 for x in (unlike, dissent)]))


def with_species(shipped: Calls, of_species: Calls, trusted: float) -> Calls:
    """`trusted` is the model's `trust`. It has no say on a sequence that is unlike its own."""
    say = np.where(of_species.doubts == NONE, np.interp(trusted, TRUST_RANGE, (0, 1)), 0.0)[:, None]

    own, other = (
        np.log(np.maximum(x.probabilities, LEAST_PROBABILITY)) for x in (shipped, of_species)
    )
    against = np.log(np.maximum(1 - of_species.probabilities, LEAST_PROBABILITY))
    shift = other + np.clip(other - against - SURE_ODDS, 0, SURE_ODDS)
    # A lead for gene rests on open frames, of which the model is the better judge.
    lead = np.maximum(own[:, GENE] - np.logaddexp(own[:, CLASS1], own[:, CLASS2]), 0)
    shift[:, GENE] += GENE_ODDS - lead
    shift *= say
    factors = np.exp(shift) / (shipped.probabilities * np.exp(shift)).sum(axis=1, keepdims=True)
    # An order that the model has not learnt gets an even share of its class.
    orders = np.where(of_species.orders > 0, of_species.orders, 1 / (IN_CLASS.sum(1) @ IN_CLASS))
    odds = shipped.kinds()
    odds[:, FIRST_ORDER:] *= orders**say
    totals = shipped.kinds()[:, FIRST_ORDER:] @ IN_CLASS.T / (odds[:, FIRST_ORDER:] @ IN_CLASS.T)
    odds[:, FIRST_ORDER:] *= totals @ IN_CLASS
    by_kind = factors[:, CLASS_OF_KIND]
    # The model has no class for non-coding DNA, and takes about half of it for transposons.
    by_kind[:, NONCODING] = np.sqrt(factors[:, GENE])
    coding = of_species.codes_like_host & (of_species.best == GENE)
    by_kind[:, NONCODING] *= np.exp(-CODING_ODDS * say[:, 0] * coding)
    heard = say[:, 0] > 0.5
    joined = replace(
        shipped.with_kinds(odds * by_kind),
        doubts=np.where(heard & (shipped.doubts == UNLIKE), NONE, shipped.doubts),
        strand=np.where(heard & (of_species.strand != 0), of_species.strand, shipped.strand),
        log_odds=of_species.log_odds,
        codes_like_host=~heard | of_species.codes_like_host,
    )
    return joined.supported(COMPOSITION, heard[:, None] & np.equal.outer(of_species.best, CLASSES))
