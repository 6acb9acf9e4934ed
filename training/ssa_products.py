"""Fit the weights of the proposals that are made from the chain's genes.

Shifts and introns are fitted on the genomes as they are. Observed introns are fitted on the
reference's, among false ones; and indels on genomes that have lost or gained a base.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.datasets.virus_damage import Indel, false_junctions, true_junctions, with_indel
from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.gene import Annotation, Gene, along
from genesuite.hmm.weights import Columns, weigh
from genesuite.methods.ssa import default
from genesuite.methods.ssa.chain import LIMIT
from genesuite.methods.ssa.model import Model, Weights
from genesuite.methods.ssa.products import indels, observed, shifts, splicing
from genesuite.methods.ssa.products.proposals import (
    INDEL,
    INTRON,
    OBSERVED_INTRON,
    SHIFT,
    Proposals,
)
from genesuite.methods.ssa.strand_calls import StrandCalls
from training import crf
from training.ssa_chain import stacked

# Of the Gaussian priors. Few families have introns, so their weights are held closer to zero.
PRECISIONS = {SHIFT: 1.0, INTRON: 4.0, OBSERVED_INTRON: 2.0, INDEL: 1.0}
BIAS_PRECISION = 0.02
FALSE_PER_TRUE = 2  # junctions that are made up, for each of the reference
LOST = 0.8  # the share of indels that are lost bases, as in nanopore assemblies
RUNS = 1, 4, 5, 5  # the shortest run of one letter in which an indel is placed
INTACT = "intact"  # marks the proposals of an indel in a genome that has none
DAMAGED_SHARE = 0.1  # of a genome with an indel, as an example of what is no shift
FALSE_ALARMS = 0.038  # the share of intact genomes that may be flagged for an indel
INDEL_SLACK = 6  # bases over which an indel may be placed anywhere
# Log odds from a signal's rarity at which a record that lacks the product has just left it out.
NO_ACCIDENT = 3.5
MISPLACED = 9  # bases by which a record's spliced CDS may be too long or short
SAME_SITE = 30  # bases by which a record may misplace a shift
HOPELESS = 3e-5  # a wrong proposal of lower probability adds nothing to the fit but time


@dataclass(frozen=True, eq=False)
class Judged:
    """Proposals with their truth. Arrays are by proposal."""

    share: float
    features: Columns
    offsets: Floats
    group: Ints
    right: Bools

    @classmethod
    def of(cls, proposals: Proposals, right: Bools, share: float) -> "Judged":
        offsets = np.zeros(len(proposals)) + proposals.offsets
        return cls(share, dict(proposals.features), offsets, proposals.group, right)

    def without_hopeless(self, rough: Weights) -> "Judged":
        scores = weigh(self.features, rough) + self.offsets
        return self[self.right | (scores > np.log(HOPELESS))]

    def __getitem__(self, kept: Bools) -> "Judged":
        features = {name: values[kept] for name, values in self.features.items()}
        group = np.unique(self.group[kept], return_inverse=True)[1]
        return Judged(self.share, features, self.offsets[kept], group, self.right[kept])


def example(sets: list[Judged]) -> crf.Example:
    """All in one. Each group has one of its right proposals, or else none."""
    sizes = [int(judged.group.max(initial=-1)) + 1 for judged in sets]
    firsts = np.cumsum([0, *sizes])
    group = np.concatenate([x.group + first for x, first in zip(sets, firsts, strict=False)])
    share = np.repeat([judged.share for judged in sets], sizes)
    right = np.concatenate([judged.right for judged in sets])
    has_none = np.bincount(group, right) == 0

    def over(allowed: Bools | bool, or_none: Bools | bool) -> crf.Sum:
        def total(scores: list[Floats]) -> tuple[float, list[Floats]]:
            odds = np.exp(scores[0].clip(-LIMIT, LIMIT)) * allowed
            totals = np.bincount(group, odds) + or_none
            return float(share @ np.log(totals)), [odds * (share / totals)[group]]

        return total

    return crf.Example(
        free=over(allowed=True, or_none=True),
        held=over(allowed=right, or_none=has_none),
        features=[stacked([judged.features for judged in sets])],
        offsets=[np.concatenate([judged.offsets for judged in sets])],
    )


def fit_weights(sets: list[Judged], start: Weights, precision: float) -> Weights:
    """Without a true proposal, a kind keeps the weights from which the search would begin."""
    if not any(judged.right.any() for judged in sets):
        return start
    names = sets[0].features
    prior = {name: BIAS_PRECISION if name == "bias" else precision for name in names}
    return crf.fit([example(sets)], {name: start.get(name, 0.0) for name in names}, prior)


def are_right(proposals: Proposals, reference: Annotation) -> Bools:
    """Whether a protein of each proposal is in the reference; for a shift, from any start."""
    strand = proposals.calls.strand
    size, right = strand.size, np.zeros(len(proposals), dtype=bool)
    for true in (g for g in along(reference.genes, strand.sign, size) if len(g.parts) > 1):
        near = abs((proposals.leave - true.parts[0][1] + size // 2) % size - size // 2) < SAME_SITE
        for number in np.flatnonzero(near).tolist():
            right[number] |= any(
                _is_same(gene, true, size, any_start=proposals.kind == SHIFT)
                for gene in proposals.genes(number)
            )
    return right


def _is_same(gene: Gene, true: Gene, size: int, any_start: bool) -> bool:
    slack = MISPLACED * any(event.skipped > SAME_SITE for event in true.events)
    same_start = (gene.left - true.left) % size == 0 and abs(gene.length - true.length) <= slack
    return (gene.right - true.right) % size == 0 and (any_start or same_start)


def are_the_indel(pairs: Proposals, indel: Indel) -> Bools:
    size = len(indel.sequence)
    within = (
        indel.place - pairs.resume + INDEL_SLACK
    ) % size <= pairs.leave - pairs.resume + 2 * INDEL_SLACK
    right: Bools = within & ((pairs.end - indel.end) % size == 0)
    return right


def calls_of(reference: Annotation, model: Model) -> list[StrandCalls]:
    strands = default.gather(reference.sequence, reference.code, (), model.codons)
    return [StrandCalls(strand, [], model) for strand in strands]


def judged_proposals(
    reference: Annotation, strands: list[StrandCalls], share: float, rng: np.random.Generator
) -> Iterator[tuple[str, Judged]]:
    """Of every kind, from the calls on one genome and from a damaged copy of it."""
    model, junctions = strands[0].model, true_junctions(reference)
    junctions += false_junctions(reference.sequence, rng, count=FALSE_PER_TRUE * len(junctions))
    for calls in strands:
        proposed = [observed.propose(calls, junctions)]
        if calls.may_code:
            proposed += shifts.propose(calls), splicing.propose(calls)
            if pairs := indels.propose(calls):
                yield INTACT, Judged.of(pairs, np.zeros(len(pairs), dtype=bool), share)
        for found in filter(None, proposed):
            judged = Judged.of(found, are_right(found, reference), share)
            if found.kind == SHIFT:
                judged = judged[judged.right | (judged.offsets < NO_ACCIDENT)]
            rough = model.products[INTRON]
            yield found.kind, judged.without_hopeless(rough) if found.kind == INTRON else judged
    yield from _judged_after_indel(reference, model, share, rng)


def _judged_after_indel(
    reference: Annotation, model: Model, share: float, rng: np.random.Generator
) -> Iterator[tuple[str, Judged]]:
    damage = with_indel(reference, rng, shortest_run=rng.choice(RUNS), lose=rng.random() < LOST)
    if not damage:
        return
    size = len(damage.sequence)
    for calls in calls_of(replace(reference, sequence=damage.sequence), model):
        if calls.strand.sign == damage.sign and calls.may_code:
            if pairs := indels.propose(calls):
                yield INDEL, Judged.of(pairs, are_the_indel(pairs, damage), share)
            if sites := shifts.propose(calls):
                made = abs(sites.leave % size - damage.place) < SAME_SITE
                judged = Judged.of(sites, np.zeros(len(sites), dtype=bool), share * DAMAGED_SHARE)
                yield SHIFT, replace(judged, offsets=np.where(made, judged.offsets, -np.inf))


def fit_products(
    judged: Iterable[tuple[str, Judged]], start: Mapping[str, Weights], n_genomes: int
) -> dict[str, Weights]:
    by_kind: dict[str, list[Judged]] = {kind: [] for kind in PRECISIONS}
    intact = []
    for kind, one in judged:
        if len(one.group):
            by_kind[INDEL if kind == INTACT else kind].append(one)
            intact += [one] * (kind == INTACT)
    fitted = {
        kind: fit_weights(sets, start.get(kind, {}), PRECISIONS[kind])
        for kind, sets in by_kind.items()
    }
    highest = sorted(weigh(one.features, fitted[INDEL]).max() for one in intact)
    if allowed := min(int(FALSE_ALARMS * n_genomes), len(highest)):
        fitted[INDEL] = {**fitted[INDEL], "bias": fitted[INDEL]["bias"] - highest[-allowed]}
    return fitted
