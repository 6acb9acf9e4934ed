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
WEAK_BITS, STRONG_BITS = 35.0, 100.0
LONGEST_BRIDGE = 2000
ABSENCE = slice(0, 2)  # the terms for a search that found nothing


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

    def best_bits(self) -> Floats:
        """[query, nucleotide or translated search, class]."""
        bits = np.zeros((len(self.matches), 2, 3))
        for own, matches in zip(bits, self.matches, strict=True):
            for match in matches:
                place = int(match.translated), match.label
                own[place] = max(own[place], match.bits)
        return bits

    def coverage(self) -> Floats:
        """The same for the share of the query that the hits cover."""
        covered = np.zeros((len(self.matches), 2, 3))
        for own, matches in zip(covered, self.matches, strict=True):
            reached = np.zeros((2, 3))
            for match in sorted(matches):
                place = int(match.translated), match.label
                own[place] += max(0, match.end - max(match.start, reached[place]))
                reached[place] = max(reached[place], match.end)
        shares: Floats = covered / np.maximum(self.sizes, 1)[:, None, None]
        return shares

    def terms(self) -> Floats:
        """[query, class, term], to be weighed and added to the log probabilities."""
        bits, is_gene = self.best_bits(), np.arange(3) == GENE
        # A gene may hold a transposon in an intron, so a hit counts by how much it covers.
        extent = np.sqrt(self.coverage())
        strength = extent * np.log1p(np.clip(bits - WEAK_BITS, 0, 1000) / 15)
        searched = bits[..., 1:].sum(axis=(0, 2)) > 0  # a kind of search that has a hit was run
        unmatched = bits[..., 1:].sum(axis=(1, 2)) == 0
        terms = [np.outer(unmatched & searched[kind], is_gene) for kind in range(2)]
        terms += [x[:, kind] * ~is_gene for kind in range(2) for x in (extent, strength)]
        return np.stack([*terms, strength.max(axis=1) * is_gene], axis=-1)

    def weigh(self, calls: Calls, absence: bool = True, weights: Floats | None = None) -> Calls:
        """With `absence`, a sequence that the library does not match is likelier to be a gene."""
        if weights is None:
            weights = np.array(packaged("genesuite.methods.te", "hits.json")["weights"])
        terms = self.terms()
        terms[..., ABSENCE] *= absence
        shifted = softmax(np.log(np.maximum(calls.probabilities, 1e-6)) + terms @ weights)
        known = (self.best_bits() >= STRONG_BITS) & (self.coverage() >= 0.2)
        return replace(
            calls,
            probabilities=shifted,
            doubts=np.where(
                (known.sum(axis=(1, 2)) > 0) & (calls.doubts == UNLIKE), NONE, calls.doubts
            ),
            codes_like_host=calls.codes_like_host | known[:, 0, GENE] | known[:, 1, GENE],
        )
