"""Hits as evidence: they shift a sequence's log odds, and never overrule them outright."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats
from genesuite.methods.packaged import packaged
from genesuite.methods.te.calls import NONE, UNLIKE, Calls
from genesuite.methods.te.examples import GENE
from genesuite.methods.te.logistic import softmax

MOST_EVALUE = 1e-5
LONGEST_BRIDGE = 2000
# The usual rule for a copy of a family. Folds keep such pairs together, so this cannot be fitted.
COPY_IDENTITY, COPY_SHARE, COPY_ODDS = 80, 0.8, 4.0
KNOWN_SHARE = 0.3  # a sequence with this much matched is not unlike every class


class Match(NamedTuple):
    """Where a query is like a sequence of known class."""

    start: int
    end: int
    label: int
    bits: float
    translated: bool
    subject: str
    identity: float  # percent
    strand: int
    along: tuple[int, int]  # its ends on the subject, in bases, negated on the reverse strand


def bridges(matches: list[Match]) -> list[tuple[int, int, int]]:
    """(start, end, class) of the stretches between hits that follow on along one subject."""
    found = []
    earlier: dict[tuple[str, int], list[Match]] = {}
    for match in sorted(matches):
        own = earlier.setdefault((match.subject, match.strand), [])
        for before in own[-8:]:
            gap, skipped = match.start - before.end, match.along[0] - before.along[1]
            if 0 < gap < min(LONGEST_BRIDGE, 1.3 * skipped + 30):
                found.append((before.end, match.start, match.label))
        own.append(match)
    return found


@dataclass(frozen=True, eq=False)
class Evidence:
    matches: list[list[Match]]  # by query
    sizes: list[int]

    def coverage(self, identity: float = 0) -> Floats:
        """[query, nucleotide or translated search, class]: the share of it that hits cover."""
        covered = np.zeros((len(self.matches), 2, 3))
        for own, matches in zip(covered, self.matches, strict=True):
            reached = np.zeros((2, 3))
            for match in sorted(match for match in matches if match.identity >= identity):
                place = int(match.translated), match.label
                own[place] += max(0, match.end - max(match.start, reached[place]))
                reached[place] = max(reached[place], match.end)
        shares: Floats = covered / np.maximum(self.sizes, 1)[:, None, None]
        return shares

    def terms(self) -> Floats:
        """[query, class, term], to be weighed and added to the log probabilities.

        A gene may hold a transposon in an intron, so hits count by how much they cover. A new
        family has none, so their absence counts for nothing.
        """
        extent, is_gene = np.sqrt(self.coverage()), np.arange(3) == GENE
        terms = extent[:, 0] * ~is_gene, extent[:, 1] * ~is_gene, extent.max(axis=1) * is_gene
        return np.stack(terms, axis=-1)

    def weigh(self, calls: Calls, weights: Floats | None = None) -> Calls:
        if weights is None:
            weights = np.array(packaged("genesuite.methods.te", "hits.json")["weights"])
        is_copy = self.coverage(COPY_IDENTITY).max(axis=1) >= COPY_SHARE
        shift = self.terms() @ weights + COPY_ODDS * is_copy
        known = self.coverage().max(axis=1) >= KNOWN_SHARE
        return replace(
            calls,
            probabilities=softmax(np.log(np.maximum(calls.probabilities, 1e-6)) + shift),
            doubts=np.where(known.any(axis=1) & (calls.doubts == UNLIKE), NONE, calls.doubts),
            codes_like_host=calls.codes_like_host | known[:, GENE],
        )
