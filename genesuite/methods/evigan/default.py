"""The default method: rating the sources, then mixing and rescoring their transcripts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from genesuite.errors import InputError
from genesuite.genes import evidence as ev
from genesuite.methods.evigan import mixing
from genesuite.methods.evigan.calls import Weights, call, without_antisense
from genesuite.methods.evigan.checking import Checked
from genesuite.methods.evigan.learning import learn
from genesuite.methods.evigan.pool import CHAIN, SIGNALS, Pool
from genesuite.methods.evigan.ratings import Ratings
from genesuite.methods.evigan.regions import Evidence
from genesuite.methods.evigan.results import BatchCalls, Locus, Stretches, batch_calls, coding_track
from genesuite.methods.evigan.scoring import Scored
from genesuite.methods.evigan.support import supports
from genesuite.methods.evigan.utrs import transcripts_by_region, with_utrs
from genesuite.methods.evigan.weak_sets import weak_sets
from genesuite.parameters import packaged

_POOLS: WeakKeyDictionary[Checked, list[Pool]] = WeakKeyDictionary()


@cache
def shipped_weights() -> Weights:
    return Weights(**packaged(__package__, "weights.json"))


@dataclass(frozen=True, eq=False)
class Default:
    ratings: Ratings
    weights: Weights
    # Models of format 1 were rated without long reads, and know no repeats, pseudogenes or
    # standing models. They give the calls that they always gave.
    screens: bool = True

    def decode(self, checked: Checked, names: Sequence[str], transcripts: int) -> BatchCalls:
        loci: list[list[Locus]] = [[] for _ in checked.batch.regions]
        coding: list[Stretches] = []
        for own in pools_of(checked):
            if not (pool := self.widened(own)).size:
                continue
            scored = Scored(pool, self.ratings, self.weights.score, self.screens)
            for region, locus in call(scored, self.weights, names, transcripts > 1):
                loci[region].append(locus)
            left, right, values = scored.coding(scored.posterior)
            forward = (left, right) if pool.strand.sign > 0 else pool.strand.mirrored(left, right)
            coding.append((*forward, values))
        loci = list(map(without_antisense, loci))
        for region, aligned in transcripts_by_region(checked, self.ratings.kinds).items():
            loci[region] = with_utrs(loci[region], aligned)
        return batch_calls(checked, loci, coding)

    def widened(self, pool: Pool) -> Pool:
        if self.screens and self.ratings.has_lone_finder and self.ratings.finders.all():
            return pool
        more = mixing.mixed(pool, self.ratings, self.weights.score)
        return Pool(pool.support, more) if more else pool


def pools_of(checked: Checked) -> list[Pool]:
    """Of the strands with evidence. They are kept, for a batch may be decoded after training."""
    if checked not in _POOLS:
        _POOLS[checked] = [Pool(support) for support in supports(checked) if support.claims]
    return _POOLS[checked]


def harmful_sources(sample: Sequence[Checked], model: Default) -> list[bool]:
    pools = [pool for checked in sample for pool in pools_of(checked)]
    return list(map(bool, weak_sets(pools, model.ratings, model.weights.score)))


def train(
    sample: Sequence[Checked], evidence: Evidence, weights: Weights
) -> tuple[Default, list[float | None]]:
    """The model, and each source's quality."""
    pools = [pool for checked in sample for pool in pools_of(checked)]
    if not pools:
        raise InputError(
            "none of the evidence fits the sequence; check that it is for this assembly"
        )
    ratings, posteriors = learn(pools, evidence, weights.score)
    sources = len(evidence.sources)
    held, made = np.zeros((2, 2, sources))
    for pool, posterior in zip(pools, posteriors, strict=True):
        for kind in ev.START, ev.STOP, ev.DONOR, ev.ACCEPTOR:
            proposed = pool.elements[kind].grade > 0
            held[0] += proposed @ pool.elements[kind].posterior(posterior)
            made[0] += proposed.sum(axis=1)
        exons = pool.exons.left, pool.exons.right, pool.exons.posterior(posterior)
        coding = coding_track([exons], pool.strand.size)
        blocks = pool.support.claims.blocks
        held[1] += np.bincount(blocks.source, coding.at((blocks.left + blocks.right) // 2), sources)
        made[1] += np.bincount(blocks.source, minlength=sources)
    qualities: list[float | None] = []
    for index in range(sources):
        row = int(made[0, index] == 0)  # local hits have only blocks
        if not made[row, index]:
            qualities.append(None)
        elif ratings.finders[index]:
            qualities.append(float(ratings.agreement[index, SIGNALS.index(CHAIN)]))
        else:
            qualities.append(float(held[row, index] / made[row, index]))
    return Default(ratings, weights), qualities
