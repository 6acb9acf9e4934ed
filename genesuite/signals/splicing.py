"""Splice sites as position weight matrices. Each method brings its own counts and background."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel
from genesuite.signals.strand import base_at


@dataclass(frozen=True, eq=False)
class SiteProfile:
    """Log odds for each base at each offset from a site.

    A donor's position is the first base of its intron, and an acceptor's the first base after it.
    """

    first_offset: int
    log_odds: Floats  # [offset, base]: for A, C, G, T and an unknown base

    @staticmethod
    def count(
        bases: Bases, sites: Ints, first_offset: int, width: int, weights: Floats | None = None
    ) -> Floats:
        """[offset, base]: how often A, C, G and T stand there. A site counts by its weight."""
        counts, bases = np.zeros((width, N + 1)), np.require(bases, requirements=["C", "W"])
        weights = np.ones(len(sites)) if weights is None else np.array(weights, dtype=float)
        _count(bases, np.array(sites, dtype=np.int64) + first_offset, weights, counts)
        return counts[:, :N].copy()

    @classmethod
    def of_known_bases(cls, first_offset: int, log_odds: Floats, unknown: float = 0.0) -> Self:
        """From log odds [offset, base] for A, C, G and T, and those of any other letter."""
        return cls(first_offset, np.pad(log_odds, ((0, 0), (0, 1)), constant_values=unknown))

    def score(self, bases: Bases, sites: Ints) -> Floats:
        """The summed log odds around each site. Bases beyond either end are unknown."""
        log_odds = np.array(self.log_odds, dtype=float, order="C")
        bases = np.require(bases, requirements=["C", "W"])
        return _scores(log_odds, self.first_offset, bases, np.array(sites, dtype=np.int64))


def site_score(log_odds: Floats, first_offset: int, bases: Bases, site: int) -> float:
    """`SiteProfile.score` of one site, for kernels."""
    total = 0.0
    for offset in range(len(log_odds)):
        total += log_odds[offset, base_at(bases, site + first_offset + offset)]
    return total


@kernel("f8[::1](f8[:, ::1], i8, u1[::1], i8[::1])")
def _scores(log_odds: Floats, first_offset: int, bases: Bases, sites: Ints) -> Floats:
    return np.array([site_score(log_odds, first_offset, bases, site) for site in sites])


@kernel("void(u1[::1], i8[::1], f8[::1], f8[:, ::1])")
def _count(bases: Bases, firsts: Ints, weights: Floats, counts: Floats) -> None:
    for site in range(len(firsts)):
        for offset in range(len(counts)):
            counts[offset, base_at(bases, firsts[site] + offset)] += weights[site]
