"""From a strand's scored candidates to its genes, isoforms and doubtful loci."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats
from genesuite.genes.gene import Gene
from genesuite.hmm.weights import weigh
from genesuite.intervals import Cover, shared_length, starts_of
from genesuite.methods.evigan.element_features import Features
from genesuite.methods.evigan.pool import Pool
from genesuite.methods.evigan.results import SURE, Doubt, Locus, described
from genesuite.methods.evigan.scoring import NEGLIGIBLE, Scored

DOUBTFUL = 0.2  # the least mean posterior that the bases of a listed locus code
LEAST_PROBABILITY = 0.1  # of any gene that is written
LEAST_EXACT_EXONS = 0.4  # its probability times its exons: a long gene is useful even if flawed
ISOFORM = 0.25  # the least probability of a further transcript


@dataclass(frozen=True)
class Weights:
    """Fitted to annotated genomes, and the same for all."""

    score: Mapping[str, float]
    first: Mapping[str, float]  # log odds that a gene's first transcript is real
    further: Mapping[str, float]


def _probability(values: Features, weights: Mapping[str, float]) -> list[float]:
    chances: list[float] = (1 / (1 + np.exp(-weigh(values, weights)))).tolist()
    return chances


class _Group(NamedTuple):
    """A locus, with each transcript as its number in the pool and its probability."""

    written: list[tuple[int, float]]
    others: list[tuple[int, float]]
    doubt: Doubt = Doubt.NOT_CALLED


def call(
    scored: Scored, weights: Weights, names: Sequence[str], isoforms: bool
) -> Iterator[tuple[int, Locus]]:
    """A strand's genes, and the loci that are only listed, each with the number of its region."""
    pool, likely = scored.pool, scored.choose()  # first, as it settles the nested posteriors
    first = _probability(scored.as_first(), weights.first)
    least = _least_probabilities(scored).tolist()
    chosen = [index for index in likely if first[index] >= least[index]]
    groups = _genes(scored, weights, chosen, first, isoforms)
    groups += [_Group([], [(i, first[i])], Doubt.IMPROBABLE) for i in sorted({*likely} - {*chosen})]
    plausible = scored.posterior * (scored.exists(scored.posterior) > DOUBTFUL)
    predicted = scored.repeats * pool.chains.grade.any(axis=0) * (scored.posterior + NEGLIGIBLE)
    for index in scored.lattice.best(
        np.maximum(plausible, predicted) * (_taken(pool, likely) == 0)
    ):
        doubt = Doubt.REPEAT if scored.repeats[index] else Doubt.NOT_CALLED
        groups.append(_Group([], [(index, first[index])], doubt))
    calls = [(i, p) for own in groups for i, p in (*own.written, *own.others)]
    sizes = np.array([len(own.written) + len(own.others) for own in groups], dtype=np.int64)
    firsts = starts_of(sizes)
    transcripts = pool.transcripts[np.array([index for index, _ in calls], dtype=np.int64)]
    chances = [chance for _, chance in calls]
    genes = described(pool.support, names, transcripts, chances, firsts.repeat(sizes).tolist())
    regions = pool.strand.region_of(transcripts.exons.begin[firsts]).tolist()
    for region, at, (written, others, doubt) in zip(regions, firsts.tolist(), groups, strict=True):
        own = tuple(genes[at : at + len(written) + len(others)])
        yield region, Locus(own[: len(written)], own[len(written) :], doubt)


def _least_probabilities(scored: Scored) -> Floats:
    if_flawed = LEAST_EXACT_EXONS / scored.pool.transcripts.exons.sizes
    least: Floats = np.maximum(LEAST_PROBABILITY, if_flawed * ~scored.standing) * scored.screens
    return least


def _genes(
    scored: Scored, weights: Weights, chosen: list[int], first: list[float], isoforms: bool
) -> list[_Group]:
    """Each chosen gene with its isoforms and, if it is uncertain, its best other rival."""
    pool = scored.pool
    pairs = scored.rivals([index for index in chosen if isoforms or first[index] < SURE])
    further = _probability(scored.as_further(*pairs), weights.further)
    rivals: dict[int, list[tuple[int, float]]] = {index: [] for index in chosen}
    ranking = zip(further, pairs[0].tolist(), pairs[1].tolist(), strict=True)
    for chance, other, index in sorted(ranking, reverse=True):
        rivals[index].append((other, chance))
    groups, taken = [], _taken(pool, chosen)
    parts = pool.transcripts.exons.parts() if isoforms else []
    for index, ranked in rivals.items():
        probable = [(i, chance) for i, chance in ranked if isoforms and chance >= ISOFORM]
        # All the called bases that an isoform covers must belong to this one gene.
        written = [(i, p) for i, p in probable if shared_length(parts[i], parts[index]) == taken[i]]
        others = [pair for pair in ranked[: len(written) + 1] if pair not in written]
        groups.append(_Group([(index, first[index]), *written], others[: first[index] < SURE]))
    return groups


def _taken(pool: Pool, chosen: list[int]) -> Floats:
    """For each transcript, its bases that lie in the exons of these."""
    exons = pool.exons
    used = exons.of_users(np.array(chosen, dtype=int))
    return exons.per_transcript(Cover(exons.left[used], exons.right[used])(exons.left, exons.right))


def without_antisense(loci: list[Locus]) -> list[Locus]:
    """Strands are decoded apart. Of two genes that largely code opposite each other, one stays."""
    called = sorted((x for x in loci if x.transcripts), key=lambda locus: locus.first.left)
    lost: set[int] = set()
    near: list[Gene] = []
    for locus in called:
        gene = locus.first
        near = [other for other in near if other.right > gene.left]
        for other in near:
            if 2 * shared_length(gene.parts, other.parts) > min(gene.length, other.length):
                lost.add(id(min(gene, other, key=lambda g: g.probability or 0)))
        near.append(gene)
    return [Locus((), (x.first,)) if id(x.first) in lost else x for x in loci]
