"""From a parse to genes, as paths through the assembly's array."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bools, Ints
from genesuite.finder.assembly import EDGE
from genesuite.finder.paths import NEGLIGIBLE, GenePath, Indel, plain_genes
from genesuite.finder.training import Parsed
from genesuite.methods.ecoli import pseudogenes
from genesuite.methods.ecoli.default import Result
from genesuite.methods.ecoli.programmed import join_programmed

CALLED = 0.42  # an ORF is a gene from this probability, near where F1 is highest
CALLED_IN_FORMAT_1 = 0.3  # whose weights understate it
LINKED = 0.3  # or it is in a gene from this, if it has links
UNLIKELY = 0.1  # but not by a way under this, as when a better gene has taken its link
FLAGGED = {"join_probability": 0.5, "pseudogene_probability": 0.3}  # from which a gene is
SUSPECT = 0.2  # a link is listed from this probability


class _Way(NamedTuple):
    """One way into an ORF and out of it, from the likeliest start if it has several."""

    probability: float
    orf: int
    link_in: int
    link_out: int
    begin: int
    end: int
    open_start: bool
    open_end: bool
    start_probability: float


def suspect_sites(parsed: Parsed) -> list[Indel]:
    likely = np.flatnonzero(parsed.link_posterior > SUSPECT)
    return [_indel(parsed, link) for link in likely.tolist()]


def _indel(parsed: Parsed, link: int) -> Indel:
    links = parsed.candidates.links
    kind, site, first, last = (
        int(x[link]) for x in (links.kind, links.site, links.first_site, links.last_site)
    )
    return Indel(kind, site, first, last, min(float(parsed.link_posterior[link]), 1.0))


def _ways(parsed: Parsed, chosen: Bools) -> dict[int, list[_Way]]:
    """Those of the chosen candidates by ORF, the likeliest first."""
    candidates, some = parsed.candidates, np.flatnonzero(chosen & (parsed.posterior > NEGLIGIBLE))
    posterior, n_links = parsed.posterior[some], len(candidates.links) + 1
    keys = (
        candidates.orf[some] * n_links + candidates.link_in[some] + 1
    ) * n_links + candidates.link_out[some]
    order = np.lexsort((-posterior, keys))
    first = np.flatnonzero(np.diff(keys[order], prepend=-2))
    total, best = np.add.reduceat(posterior[order], first), some[order[first]]
    _, start = np.unique(candidates.begin[some], return_inverse=True)
    columns = (
        candidates.orf,
        candidates.link_in,
        candidates.link_out,
        candidates.begin,
        candidates.end,
    )
    ends = candidates.kind == EDGE, candidates.open_end
    rows = (
        total,
        *(x[best] for x in columns + ends),
        np.bincount(start, posterior)[start[order[first]]],
    )
    ways = defaultdict(list)
    likeliest_first = np.argsort(-total, kind="stable")
    for way in map(_Way._make, zip(*(x[likeliest_first].tolist() for x in rows), strict=True)):
        ways[way.orf].append(way)
    return ways


def call_genes(result: Result) -> Iterable[GenePath]:
    parsed, candidates, links = result.genes, result.genes.candidates, result.genes.candidates.links
    possible = parsed.link_posterior > NEGLIGIBLE
    linked = np.isin(candidates.orf, np.append(links.source[possible], links.target[possible]))
    least = CALLED_IN_FORMAT_1 if result.trainer.shipped.is_of_format_1 else CALLED
    genes = plain_genes(candidates, parsed.posterior * ~linked, least)
    if linked.any():
        genes.update(_linked_genes(parsed, linked))
    if not result.indels.repaired:
        called = np.sort(candidates.likeliest(parsed.posterior, least).candidate)
        genes.update(_flagged(result, genes, called))
    return join_programmed(parsed.assembly, genes).values()


def _flagged(result: Result, genes: dict[int, GenePath], calls: Ints) -> dict[int, GenePath]:
    """Those of the genes that may be pieces of pseudogenes. `calls` are their candidates."""
    orfs = result.genes.candidates.orf[calls]
    joins = pseudogenes.best_joins(result)[orfs]
    signs = {"join_probability": joins}
    if not result.trainer.shipped.is_of_format_1:
        features = pseudogenes.piece_features(result, calls)
        signs["pseudogene_probability"] = pseudogenes.piece_probability(
            features, result.trainer.weights
        )
    doubted = np.any([values > FLAGGED[name] for name, values in signs.items()], axis=0)
    return {
        orf: genes[orf]._replace(
            flags=("possible_pseudogene",),
            notes={name: f"{values[n]:.3f}" for name, values in signs.items()},
        )
        for n in np.flatnonzero(doubted)
        if (orf := int(orfs[n])) in genes
    }


def _linked_genes(parsed: Parsed, chosen: Bools) -> Iterator[tuple[int, GenePath]]:
    """Grow a gene from each ORF that probably codes, the longest first, along the likeliest ways.

    A gene whose end is in doubt is thus still called, with the probability of the likeliest end.
    """
    candidates, links = parsed.candidates, parsed.candidates.links
    ways, source, target = _ways(parsed, chosen), links.source.tolist(), links.target.tolist()
    coding = np.bincount(candidates.orf, parsed.posterior * chosen)
    extent = np.bincount(candidates.orf, parsed.posterior * (candidates.end - candidates.begin))
    seeds = np.flatnonzero(coding > LINKED)
    used: set[int] = set()

    def choose(orf: int, link_in: int | None = None, link_out: int | None = None) -> _Way | None:
        """The likeliest way that has the given link and leads into no other gene."""
        for way in ways[orf]:
            if link_in in (None, way.link_in) and link_out in (None, way.link_out):
                before_free = way.link_in < 0 or source[way.link_in] not in used
                if before_free and (way.link_out < 0 or target[way.link_out] not in used):
                    return way
        return None

    for seed in seeds[np.argsort(-extent[seeds], kind="stable")].tolist():
        if seed in used:
            continue
        first = last = choose(seed)
        if not first or first.probability < UNLIKELY:
            continue
        chain = [first]
        while first and first.link_in >= 0:
            first = choose(source[first.link_in], link_out=first.link_in)
            chain = [first, *chain] if first else chain
        while last and last.link_out >= 0:
            last = choose(target[last.link_out], link_in=last.link_out)
            chain += [last] if last else []
        if not (first and last):
            continue
        used.update(way.orf for way in chain)
        ends_here = sum([way.probability for way in ways[last.orf] if way.link_out < 0])
        given_gene = first.start_probability / max(coding[seed], coding[first.orf])
        found = tuple([_indel(parsed, way.link_out) for way in chain[:-1]])
        path = GenePath(
            begin=first.begin,
            end=last.end,
            open_start=first.open_start,
            open_end=last.open_end,
            probability=min(ends_here, 1.0),
            indels=found,
            start_probability=None if first.open_start else float(given_gene),
        )
        yield seed, path
