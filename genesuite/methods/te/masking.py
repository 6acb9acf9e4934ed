"""The last word on each step of a genome: a layer that weighs the HMM against the evidence.

Composition alone takes the genes of heterochromatin, and all of an unfamiliar genome, for
transposons. Repetition alone takes gene families.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Bools, Floats
from genesuite.intervals import runs, spread, window_sums
from genesuite.methods.te.calls import LEAST_PROBABILITY
from genesuite.methods.te.composite import Steps
from genesuite.methods.te.evidence import ECHOES
from genesuite.methods.te.logistic import scores_of, softmax
from genesuite.methods.te.taxonomy import CLASS1, GENE, SEGMENT_LABELS, TRANSPOSON_CLASSES

# The shipped layers were fitted to the features as these numbers shape them.
REACHES = 5, 25, 150  # steps on either side, over which the surroundings are averaged
WIDE_REACH = 2000  # and over which it is judged how much of the genome is repeat
SMOOTHING = 2  # and over which the layer's log odds are averaged
ODDS_SCALE = 4.0  # log odds of the HMMs at which a feature levels off
ECHO_BITS = 100.0  # and bits of an alignment with another place
PRIOR_STEPS = 200  # of unmatched repeat, taken as seen so that a short input judges no library
PRIOR_SHARE = 0.05  # added to both matched shares, so that a library of little says little
# An open frame is a host exon, and is never called, if no domain or hit is near it and ...
LONE_REACH = 50  # steps on either side
LONG_FRAME = 1.5  # it has so many times the least length of an unlikely one
LONG_LEAD = -0.8  # and the log odds for the host's genes are above this,
SHORT_LEAD = 3.5  # or else they are above this.
BARRED = 0.25  # the highest probability there, and in a stretch that holds no evidence
NEAR_CLASS = 3.0  # log odds for the class of a domain or hit within that reach, against the other
IS_TRANSPOSON = np.isin(range(len(SEGMENT_LABELS)), TRANSPOSON_CLASSES)


def _around(values: Floats, reach: int) -> Floats:
    result: Floats = window_sums(values, reach) / window_sums(np.ones((len(values), 1)), reach)
    return result


def _of_hits(steps: Steps) -> Floats:
    """The more of the plain transposons a library matches, the more its silence means.

    If it matches far less of the other repeats, most of those are no transposons.
    """
    plain, repeats = steps.domains.max(axis=1) > 0, steps.echoes > 1
    known, of_repeats = (
        (x & steps.matched).sum() / (x.sum() + PRIOR_STEPS) for x in (plain, repeats)
    )
    rest = min((of_repeats + PRIOR_SHARE) / (known + PRIOR_SHARE), 1)
    silence = np.tile(np.log([1 - known, rest]), (len(plain), 1))
    near = (
        np.sqrt(_around(steps.matched[:, None].astype(float), reach).clip(0))
        for reach in REACHES[:2]
    )
    return np.column_stack([silence, *near, steps.bridged[:, CLASS1:].max(axis=1)])


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # [1 + feature, (host, transposon)]
    of_hits: Floats


@dataclass(frozen=True, eq=False)
class Masking:
    steps: Steps
    chances: Floats  # [step, label], by the HMM
    features: Floats  # [step, feature]
    of_hits: Floats  # [step, feature]; all are zero without hits
    exons: Bools

    @classmethod
    def of(cls, steps: Steps) -> Self:
        chances = np.maximum(steps.posteriors(), LEAST_PROBABILITY)
        odds = np.log((chances @ IS_TRANSPOSON) / (chances @ ~IS_TRANSPOSON))
        by_hmm, domain = np.tanh(odds / ODDS_SCALE)[:, None], steps.domains.max(axis=1) > 0
        echoes = steps.echoes[:, None] > np.arange(ECHOES)
        strength = np.tanh(steps.echo_bits / ECHO_BITS)[:, None]
        evidence = np.column_stack([echoes, strength, steps.copied, domain, by_hmm])
        lone = steps.framed * (window_sums(steps.matched | domain, LONE_REACH) == 0)
        blank = steps.blank / np.diff(steps.edges)
        tracks = np.column_stack([evidence, blank, lone > 0, lone >= LONG_FRAME])
        # How much better than non-coding DNA the host's genes and the transposons explain a step.
        by_state = window_sums(steps.log_odds, REACHES[0])
        host, other = (
            by_state[:, x].max(axis=1) - by_state[:, -1] for x in (slice(2), slice(2, -1))
        )
        coding = np.column_stack(
            [
                np.tanh(np.column_stack([host, other, host.clip(0) / ODDS_SCALE]) / ODDS_SCALE),
                *(np.tanh(_around(steps.rhythm[:, None], x)) for x in (SMOOTHING, *REACHES[:2])),
            ]
        )
        wide = _around(np.column_stack([echoes[:, 0], by_hmm]), WIDE_REACH)
        features = [
            tracks,
            *(_around(tracks, reach) for reach in REACHES),
            coding,
            coding * domain[:, None],
            coding * strength * (lone > 0)[:, None],
            wide,
            wide * by_hmm.clip(0),
            chances[:, GENE],
        ]
        exons = (lone > 0) & (host > np.where(lone >= LONG_FRAME, LONG_LEAD, SHORT_LEAD))
        return cls(steps, chances, np.column_stack(features), _of_hits(steps), exons)

    def weighed(self, layer: Layer) -> Floats:
        """The final chances[step, label]. A hit decides its own bases."""
        steps, before = self.steps, self.chances @ IS_TRANSPOSON / self.chances.sum(axis=1)
        scores = scores_of(self.features, layer.weights)
        scores[:, 1] += self.of_hits @ layer.of_hits
        after = softmax(_around(scores, SMOOTHING))[:, 1]
        after = np.where(self.exons | steps.unknown, np.minimum(after, BARRED), after)
        after = np.where(steps.bits.max(axis=1) > 0, before, after)
        starts, ends = runs(after > 0.5)
        anchors = np.append(0, steps.anchored.cumsum())
        bare = anchors[ends] == anchors[starts]
        after[spread(starts[bare], ends[bare])[1]] = BARRED
        near = window_sums(np.maximum(steps.domains, steps.bits)[:, CLASS1:], LONE_REACH) > 0
        chances = self.chances.copy()
        chances[:, IS_TRANSPOSON] *= np.exp(NEAR_CLASS * near)
        sides = chances @ np.equal.outer(IS_TRANSPOSON, IS_TRANSPOSON)
        result: Floats = (
            chances / sides * np.where(IS_TRANSPOSON, after[:, None], 1 - after[:, None])
        )
        return result
