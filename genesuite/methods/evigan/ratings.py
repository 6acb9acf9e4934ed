"""What is known of one genome: how far to trust each source, and what its genes look like."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.methods.evigan.pool import CHAIN, SIGNALS, Pool
from genesuite.signals.splicing import SiteProfile

# The offsets from each kind of site that its profile covers.
WINDOWS = {ev.DONOR: range(-3, 7), ev.ACCEPTOR: range(-24, 3), ev.START: range(-6, 6)}
LOG_LENGTHS = np.arange(2.5, 13, 0.125)  # of introns, in log bases
SHARPNESS = 1.5  # a gene finder's weight is its odds of being right, to this power
BEST_SHARPNESS = 4  # the same power, so high that it picks out the best finder
PRIOR_WEIGHT = 0.3  # of an absent finder, beside the best one's 1: few finders prove little
EQUAL_PRIOR_WEIGHT = 0.5  # the same in the vote that counts finders alike
MARGIN = 0.02  # keeps the odds of an agreement finite
LEAST_REACH = 0.25  # of alignments that can judge a finder
SUREST_ALIGNMENT = 0.98  # no one alignment source is believed more
TINY = 1e-300  # keeps a divisor from zero


@dataclass(frozen=True, eq=False)
class Ratings:
    """With `heard` as [jury, source], all that depends on the finders gains that first axis."""

    kinds: Sequence[str]  # by source, like the first axis of the next six
    priors: Floats  # the user's weights
    partial: Bools  # a gene set that is silent in places, and so counts like aligned proteins
    agreement: Floats  # [source, signal]: F1 against what the other evidence says
    recall: Floats  # its share of the transcripts that the other evidence is sure of
    precision: Floats  # [source, signal, grade]: how often such a signal holds
    share: Floats  # 1 for a source that errs alone, 1/n for each of n that err alike
    sites: Mapping[str, SiteProfile]  # by kind: log odds, 0 for a typical site
    intron_lengths: Floats  # likewise, at LOG_LENGTHS
    codons: Floats  # [codon]: log odds that it is read in frame
    reach: float  # the share of the finders' transcripts that alignments touch
    forgiveness: float = 1.0  # of a long intron's length, if alignments confirm it
    heard: Floats | float = 1.0  # how much of each finder's vote counts

    @cached_property
    def finders(self) -> Bools:
        return np.isin(self.kinds, ev.PREDICTION) & ~self.partial

    @cached_property
    def proteins(self) -> Bools:
        return np.isin(self.kinds, ev.PROTEIN) | self.partial

    @cached_property
    def transcripts(self) -> Bools:
        return np.isin(self.kinds, ev.TRANSCRIPT)

    @cached_property
    def votes(self) -> dict[str, Floats]:
        """Each source's weight in the vote on each kind of signal. They sum to less than 1."""
        odds = (self.agreement / (1 + MARGIN - self.agreement)).T ** SHARPNESS
        # A splice-site predictor has agreement, and so a vote, on splice sites alone.
        weights = odds * self.priors * (self.finders | np.isin(self.kinds, ev.SITES))
        return {
            kind: self._vote(own, PRIOR_WEIGHT) for kind, own in zip(SIGNALS, weights, strict=True)
        }

    @cached_property
    def has_lone_finder(self) -> bool:
        """One finder, or copies of it, and too little other evidence to judge it by."""
        return bool(0 < self.share @ self.finders < 1 + MARGIN and self.reach < LEAST_REACH)

    @cached_property
    def missed(self) -> Floats:
        return 1 + MARGIN - self.recall

    @cached_property
    def trust(self) -> Floats:
        """[..., source]: from 0 to 1, how seldom a finder misses a gene that is sure."""
        trust: Floats = np.log(self.missed).clip(max=0) / np.log(MARGIN) * self.finders * self.heard
        return trust

    @cached_property
    def equal_votes(self) -> Floats:
        return self._vote(self.finders * self.priors, EQUAL_PRIOR_WEIGHT)

    @cached_property
    def best_finder(self) -> Floats:
        """[..., 1]: the log odds that a gene of the best finder is right; 0 without finders."""
        right = self.agreement[:, SIGNALS.index(CHAIN)]
        odds = (right + MARGIN) / (1 + MARGIN - right)
        weights = self._vote(odds**BEST_SHARPNESS * self.priors * self.finders, TINY)
        log_odds: Floats = (weights * np.log(odds)).sum(axis=-1, keepdims=True)
        return log_odds

    def _vote(self, weights: Floats, absent: float) -> Floats:
        weights = weights * self.heard
        weights *= self.share / weights.max(axis=-1, initial=TINY, keepdims=True)
        votes: Floats = weights / (weights.sum(axis=-1, keepdims=True) + absent)
        return votes

    def outside(self, kind: str, grade: Ints) -> Floats:
        """The chance that some alignment source is right about each element."""
        log_wrong = np.log1p(-self.precision[:, SIGNALS.index(kind)].clip(max=SUREST_ALIGNMENT))
        weights, all_wrong = self.share * self.priors, np.zeros(grade.shape[1])
        for source in np.flatnonzero(~self.finders):
            all_wrong += (weights[source] * log_wrong[source])[grade[source]]
        return 1 - np.exp(all_wrong)


def log_lengths(pool: Pool) -> Floats:
    introns = pool.elements[ev.INTRON]
    return np.log((introns.right - introns.left).astype(np.float64))
