"""Hits as evidence: they shift a sequence's log odds, and never overrule them outright."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Floats, Ints
from genesuite.intervals import Cover, Part
from genesuite.methods.te.calls import HIT, LEAST_PROBABILITY, NONE, UNLIKE, Calls
from genesuite.methods.te.taxonomy import CLASSES, GENE, LABELS
from genesuite.parameters import packaged

MOST_EVALUE = 1e-5  # weaker hits are ignored
LONGEST_BRIDGE = 2000  # bases between two hits that follow on
BRIDGE_LOOKBACK = 8  # earlier hits of the same subject that are tried
BRIDGE_STRETCH = 1.3  # times what the subject skips, a bridge may be long
BRIDGE_SLACK = 30  # and so many bases more
SHORTEST_SHARE = 30  # bases of a genome's hit that must lie in a candidate
# The usual rule for a copy of a family. Folds keep such pairs together, so this cannot be fitted.
COPY_IDENTITY = 80  # percent
COPY_SHARE = 0.8  # of the sequence
COPY_ODDS = 4.0  # log odds for the class of a copy
KNOWN_SHARE = 0.3  # a sequence with this much matched is not unlike every class

# Where an input is like a subject of known class. Searches give millions, so they are one array.
MATCH = np.dtype(
    [
        ("query", "i8"),  # the number of the input
        ("start", "i8"),
        ("end", "i8"),
        ("label", "i1"),
        ("bits", "f8"),
        ("translated", "?"),
        ("subject", "O"),
        ("identity", "f4"),  # percent
        ("first", "i8"),  # the ends on the subject, in bases, negated on the reverse strand
        ("last", "i8"),
    ],
    align=True,
)
Matches = NDArray[np.void]
NO_MATCHES: Matches = np.zeros(0, MATCH)


def by_query(matches: Matches, count: int) -> list[Matches]:
    """Each input's matches, from left to right."""
    matches = matches[np.lexsort((matches["end"], matches["start"], matches["query"]))]
    return np.split(matches, matches["query"].searchsorted(np.arange(1, count)))


def on_places(matches: Matches, places: list[tuple[int, tuple[Part, ...]]]) -> Matches:
    """The share of each match that lies in each place, which is an input and its parts in order.

    The places become the queries, with their parts joined.
    """
    groups = by_query(matches, 1 + max((query for query, _ in places), default=0))
    starts = [own["start"].copy() for own in groups]
    reached = [np.maximum.accumulate(own["end"]) for own in groups]
    found = [NO_MATCHES]
    for number, (query, parts) in enumerate(places):
        lefts, rights = np.array(parts).T
        near = slice(reached[query].searchsorted(lefts[0]), starts[query].searchsorted(max(rights)))
        own = groups[query][near]
        start, end = (
            (own[x][:, None].clip(lefts, rights) - lefts).sum(axis=1) for x in ("start", "end")
        )
        share = (end - start) / (own["end"] - own["start"])
        if (kept := (end - start >= SHORTEST_SHARE) | (share == 1)).any():
            found.append(own := own[kept])
            own["query"], own["start"], own["end"] = number, start[kept], end[kept]
            own["bits"] *= share[kept]
    return np.concatenate(found)


def bridges(matches: Matches) -> tuple[Ints, Ints, Ints]:
    """Start, end and class of the stretches between hits that follow on along one subject."""
    numbers = {subject: n for n, subject in enumerate(dict.fromkeys(matches["subject"]))}
    line = np.array([numbers[x] for x in matches["subject"]]) * 2 + (matches["first"] < 0)
    order = np.lexsort((matches["end"], matches["start"], line))
    start, end, label, first, last = (
        matches[x][order].astype(np.int64) for x in ("start", "end", "label", "first", "last")
    )
    line, found = line[order], []
    for lag in range(1, BRIDGE_LOOKBACK + 1):
        gap, skipped = start[lag:] - end[:-lag], first[lag:] - last[:-lag]
        follows = (gap > 0) & (
            gap < np.minimum(LONGEST_BRIDGE, BRIDGE_STRETCH * skipped + BRIDGE_SLACK)
        )
        follows &= line[lag:] == line[:-lag]
        found.append([end[:-lag][follows], start[lag:][follows], label[lag:][follows]])
    starts, ends, labels = np.hstack(found)
    return starts, ends, labels


@dataclass(frozen=True, eq=False)
class HitEvidence:
    matches: Matches
    sizes: list[int]  # of the queries

    def coverage(self, identity: float = 0) -> Floats:
        """[query, nucleotide or translated search, class]: the share of it that hits cover."""
        own, kept = self.matches, self.matches["identity"] >= identity
        shape = len(self.sizes), 2, len(LABELS)
        cell = np.ravel_multi_index((own["query"], own["translated"], own["label"]), shape)[kept]
        longest = max(self.sizes, default=0)  # the cells are laid end to end, each so long
        cover = Cover(*(cell * longest + own[x][kept] for x in ("start", "end")))
        firsts = np.arange(math.prod(shape)).reshape(shape) * longest
        covered = cover(firsts, firsts + longest)
        shares: Floats = covered / np.maximum(self.sizes, 1)[:, None, None]
        return shares

    def best(self) -> dict[int, tuple[str, float]]:
        """The subject and bits of each query's strongest hit, the first of equals."""
        order = np.lexsort((-self.matches["bits"], self.matches["query"]))
        top = self.matches[order[np.diff(self.matches["query"][order], prepend=-1) > 0]]
        return {query: (x, bits) for query, x, bits in top[["query", "subject", "bits"]].tolist()}

    def terms(self) -> Floats:
        """[query, class, term], to be weighed and added to the log probabilities.

        A gene may hold a transposon in an intron, so hits count by how much they cover. A new
        family has none, so their absence counts for nothing.
        """
        extent, is_gene = np.sqrt(self.coverage()), np.equal(CLASSES, GENE)
        terms = extent[:, 0] * ~is_gene, extent[:, 1] * ~is_gene, extent.max(axis=1) * is_gene
        return np.stack(terms, axis=-1)

    def weigh(self, calls: Calls, weights: Floats | None = None) -> Calls:
        if weights is None:
            weights = np.array(packaged("genesuite.methods.te", "hits.json")["weights"])
        is_copy = self.coverage(COPY_IDENTITY).max(axis=1) >= COPY_SHARE
        shift = self.terms() @ weights + COPY_ODDS * is_copy
        covered = self.coverage().max(axis=1)
        known = covered >= KNOWN_SHARE
        odds = np.maximum(calls.probabilities, LEAST_PROBABILITY) * np.exp(shift)
        # Hits of any class speak against the host's non-coding DNA.
        rest = (1 - calls.noncoding) * odds.sum(axis=1)
        return replace(
            calls.supported(HIT, covered > 0),
            probabilities=odds / odds.sum(axis=1, keepdims=True),
            noncoding=calls.noncoding / (calls.noncoding + rest),
            doubts=np.where(known.any(axis=1) & (calls.doubts == UNLIKE), NONE, calls.doubts),
            codes_like_host=calls.codes_like_host | known[:, GENE],
        )
