"""Whole proteins from the chain's genes: through editing, frameshifts and introns.

Each kind of event makes proposals, and a scoring function gives their log odds. A probable one
becomes a gene and replaces its pieces. A less probable one is listed, and casts doubt on them.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats
from genesuite.genes.events import EventKind
from genesuite.genes.gene import Gene
from genesuite.methods.ssa.candidates import Kind
from genesuite.methods.ssa.model import Model
from genesuite.methods.ssa.products import indels, observed, shifts, splicing
from genesuite.methods.ssa.products.observed import Junction
from genesuite.methods.ssa.products.pieces import DOUBTED, settled
from genesuite.methods.ssa.products.proposals import (
    INDEL,
    INTRON,
    OBSERVED_INTRON,
    SHIFT,
    Proposals,
    Scorer,
    normalised,
)
from genesuite.methods.ssa.strand_calls import StrandCalls

LISTED = 0.01  # the probability from which a product is a candidate
FLAGS = {
    EventKind.INTRON: "inferred_intron",
    EventKind.EDITING: "inferred_editing",
    EventKind.SLIPPAGE: "inferred_frameshift",
}
SHORT_EXON = 450  # bases; a longer frame that reaches a donor is seldom on that mRNA
# The fit sets the prior so that few intact genomes pass 0.5. Late slips add some, hence the margin.
INDEL_FLAGGED = 0.525


def scorer(model: Model) -> Scorer:
    """The scoring function of one sequence alone."""
    return lambda found: found.features.weigh(model.products[found.kind]) + found.offsets


def complete(
    calls: StrandCalls, score: Scorer, junctions: Collection[Junction], with_candidates: bool
) -> tuple[StrandCalls, list[Gene], list[Gene]]:
    """The calls without frameshifts that are likelier indels, the genes, and the candidates."""
    kinds = calls.model.products if calls.may_code or junctions else {}
    broken = _broken_frames(calls, score) if INDEL in kinds else []
    size, slipped = calls.strand.size, {g.right for g in calls.genes if g.frameshift}
    if broken:
        entries, second_ends = calls.lattice.entries, [end for _, end in broken]
        into_second = np.isin(calls.lattice.orfs.end[entries.orf], second_ends)
        calls = calls.without(np.flatnonzero(into_second & (entries.kind == Kind.SLIP)))
    proposed = (
        SHIFT in kinds and shifts.propose(calls),
        OBSERVED_INTRON in kinds and junctions and observed.propose(calls, junctions),
        INTRON in kinds and splicing.propose(calls),
    )
    listed = [
        x for found in proposed if isinstance(found, Proposals) for x in _listed(found, score)
    ]
    # Products that together cannot even cast doubt on a gene are only candidates.
    if not with_candidates and sum(x.probability for x in listed) < min(
        DOUBTED, calls.model.called
    ):
        listed = []
    products = list(_proteins(listed))
    # An ORF that has just lost its frameshift looks like a last exon, but is none.
    orphans = {end % size for _, end in broken} & {end % size for end in slipped}
    products = [
        x
        for x in products
        if x.right % size not in orphans or FLAGS[EventKind.INTRON] not in x.flags
    ]
    products += [gene for x in products for gene in _in_other_frames(x, calls, score)]
    calls = _without_explained_starts(calls, products)
    genes, unlikely = settled(calls, products)
    candidates = calls.caller.candidates() + unlikely if with_candidates else []
    return calls, _flag_indels(genes, broken, size), candidates


def _probabilities(proposals: Proposals, score: Scorer) -> Floats:
    return normalised(score(proposals), proposals.group)


class Listed(NamedTuple):
    proposals: Proposals
    number: int
    own: float  # the probability of this very proposal
    probability: float  # the best of a group stands for all, as a gene's likeliest start does


def _listed(proposals: Proposals, score: Scorer) -> Iterator[Listed]:
    probabilities, seen = _probabilities(proposals, score), set()
    of_group = np.bincount(proposals.group, probabilities)[proposals.group]
    numbers = (of_group >= LISTED).nonzero()[0]
    numbers = numbers[np.argsort(-probabilities[numbers], kind="stable")]
    for number, own, group in zip(
        numbers.tolist(),
        probabilities[numbers].tolist(),
        proposals.group[numbers].tolist(),
        strict=True,
    ):
        if group not in seen:
            seen.add(group)
            yield Listed(proposals, number, own, probability=float(of_group[number]))
        elif proposals.kind == INTRON and own >= LISTED:
            yield Listed(proposals, number, own, probability=own)


def _proteins(listed: Iterable[Listed]) -> Iterator[Gene]:
    """Each with its probability and the flag that says how it was joined."""
    for proposals, number, own, probability in listed:
        for gene in proposals.genes(number):
            *earlier, event = gene.events
            if proposals.kind == OBSERVED_INTRON:  # the group is one gene, from any start
                gene = replace(gene, probability=probability, start_probability=own / probability)
            else:
                events = *earlier, replace(event, probability=own)
                flags = *gene.flags, FLAGS[event.kind]
                gene = replace(gene, probability=probability, events=events, flags=flags)
            yield gene.wrapped(proposals.calls.strand.size)


def _in_other_frames(gene: Gene, calls: StrandCalls, score: Scorer) -> Iterator[Gene]:
    """The further genes that a probable intron gives, as rev's gives tat."""
    intron, size = gene.events[-1], calls.strand.size
    probability = intron.probability or 0
    if FLAGS[EventKind.INTRON] not in gene.flags or probability <= calls.model.called:
        return
    forward = gene if calls.strand.sign > 0 else gene.mirrored(size)
    (_, start), (end, _) = sorted(forward.parts)
    if found := observed.propose(calls, [Junction(start, end, observed.FULL_DEPTH)]):
        for other in _proteins(_listed(found, score)):
            first_exon = other.parts[0][1] - other.parts[0][0]
            if (
                other.right != gene.right
                and first_exon <= SHORT_EXON
                and other.length >= splicing.SHORTEST_PROTEIN
            ):
                whole = probability * (other.probability or 0)
                yield replace(other, probability=whole, events=gene.events, flags=gene.flags)


def _without_explained_starts(calls: StrandCalls, products: list[Gene]) -> StrandCalls:
    """Once an intron explains an ORF's unknown start, ask again whether it has an AUG as well."""
    size, entries = calls.strand.size, calls.lattice.entries
    spliced = {
        gene.right % size
        for gene in products
        if gene.events[-1].kind is EventKind.INTRON and (gene.probability or 0) > calls.model.called
    }
    ends = [
        g.right % size
        for g in calls.genes
        if "start_unknown" in g.flags and g.right % size in spliced
    ]
    if not ends:
        return calls
    explained = np.isin(calls.lattice.orfs.end[entries.orf] % size, ends)
    return calls.without(np.flatnonzero(explained & (entries.kind == Kind.UNKNOWN)))


def _broken_frames(calls: StrandCalls, score: Scorer) -> list[tuple[int, int]]:
    """The ends of the two ORFs on either side of each probable indel."""
    if not (pairs := indels.propose(calls)):
        return []
    likely = (_probabilities(pairs, score) > INDEL_FLAGGED) | indels.are_late_slips(pairs)
    return list(zip(pairs.leave[likely].tolist(), pairs.end[likely].tolist(), strict=True))


def _flag_indels(genes: list[Gene], broken: list[tuple[int, int]], size: int) -> list[Gene]:
    """Flag both pieces, unless an event has joined them."""
    joined = {gene.right % size for gene in genes if gene.events}
    ends = {end % size for pair in broken if pair[1] % size not in joined for end in pair}
    return [g.flagged("possible_indel") if g.right % size in ends else g for g in genes]
