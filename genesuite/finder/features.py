"""What speaks for or against each candidate and each pair of neighbours. The model weighs these."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from genesuite.arrays import Bases, Bools, Floats
from genesuite.finder.assembly import BLOCK_BITS, EDGE, Assembly
from genesuite.finder.candidates import FAR, Candidates
from genesuite.finder.coding import GC_LEVELS, GC_STEP
from genesuite.finder.entries import ATYPICAL, NO_BIAS_COST
from genesuite.finder.starts import StartModel, score_starts, score_stops
from genesuite.finder.windows import windows_at
from genesuite.hmm.lattice import CONVERGENT, DIVERGENT, TANDEM, Neighbours
from genesuite.hmm.weights import Columns

DEEPEST = 3000  # bases; longer overlaps are weighed like this one
DISTANCES = np.arange(-DEEPEST, FAR)
# Coding score and length count piecewise linearly, with bends at these values.
WEAK = 20  # coding score
VERY_WEAK = 8
LONG = 1500  # bases
SHORT = 600
VERY_SHORT = 250
LONG_OVERLAP = 100  # bases; beyond it, an overlap costs in proportion to its length
USUAL_DENSITY, LOWEST_DENSITY = 0.85, 0.4  # the share of a genome that plainly codes
LITTLE_BIAS_GAIN = 0.015  # coding score for each codon, that makes its weaker chain sum to one
LITTLE_BIAS_COST = 8  # coding score, since such genes are rare


def atypical_score(candidates: Candidates, levels: Bases) -> Floats:
    """The coding score of a gene with little codon bias, or with none, that just lacks stops."""
    codons = (candidates.end - candidates.begin) / 3
    little = ATYPICAL * candidates.generic_score + LITTLE_BIAS_GAIN * codons - LITTLE_BIAS_COST
    score: Floats = codons * _stop_chance(candidates, levels) + little.clip(-NO_BIAS_COST)
    return score


def coding_features(candidates: Candidates, coding: Floats, density: float) -> Columns:
    """All that does not depend on the signals. docs/methods/ecoli-hmm.md has the groups."""
    at_edge = candidates.kind == EDGE
    cut, very_short = candidates.open_end | at_edge, _shortness(candidates, VERY_SHORT)
    density = min(max(density, LOWEST_DENSITY), USUAL_DENSITY)
    # A gene with an indel counts as long and plainly coding.
    whole = candidates.whole
    short = _shortness(candidates, SHORT)
    return {
        "start": candidates.with_codon,
        "gtg": candidates.kind == 1,
        "ttg": candidates.kind == 2,
        "edge": at_edge,
        "open_end": candidates.open_end,
        "coding": coding,
        "weak": (coding - WEAK).clip(max=0) * whole,
        "very_weak": (coding - VERY_WEAK).clip(max=0) * whole,
        "not_long": _shortness(candidates, LONG),
        "short": short,
        "very_short": very_short,
        "cut_short": short * cut,
        "cut_very_short": very_short * cut,
        "edge_short": short * at_edge,
        "cut_twice": candidates.open_end & at_edge,
        "coding_if_short": short * coding.clip(-WEAK / 2, WEAK) / 10,
        "sparse": whole * np.log(density / (1 - density) * (1 - USUAL_DENSITY) / USUAL_DENSITY),
        "drop": candidates.drop,
        "earlier_starts": np.log1p(candidates.earlier),
    }


def _stop_chance(candidates: Candidates, levels: Bases) -> Floats:
    """That a random codon of each candidate's GC content is TAA, TAG or TGA."""
    totals = np.append(0, levels.cumsum(dtype=np.int64))
    first, end = candidates.begin >> BLOCK_BITS, (candidates.end >> BLOCK_BITS) + 1
    gc = GC_LEVELS[0] + GC_STEP * (totals[end] - totals[first]) / (end - first)
    chance: Floats = (1 - gc) ** 2 * (1 + gc) / 8
    return chance


def _shortness(candidates: Candidates, long: int) -> Floats:
    shortness: Floats = np.minimum(candidates.log_length - np.log(long), 0)
    return shortness


def end_features(assembly: Assembly, candidates: Candidates, model: StartModel) -> Columns:
    """The signals at each candidate's start and stop. Short genes depend on them more."""
    with_codon = candidates.with_codon
    of_start = score_starts(
        model, windows_at(assembly, candidates.begin), candidates.kind * with_codon
    )
    without_codon = np.flatnonzero(~with_codon)
    for values in of_start.values():
        values[without_codon] = 0
    # A candidate without a stop takes a zero, which is put after the scores of the stops.
    stop = np.where(candidates.last == candidates.end, -1, candidates.stop_index)
    of_stop = score_stops(model, windows_at(assembly, candidates.stops))
    very_short = _shortness(candidates, VERY_SHORT)
    return {
        **of_start,
        **{name: np.append(values, 0)[stop] for name, values in of_stop.items()},
        "motif_if_short": of_start["motif"] * very_short,
        "before_if_short": of_start["before"] * very_short,
    }


def _neighbour_features() -> dict[str, Floats]:
    """Each is [orientation, distance]."""
    overlap = (-DISTANCES).clip(0)

    def of(orientation: int, values: Floats | Bools) -> Floats:
        return np.outer(np.arange(3) == orientation, values).astype(float)

    def between(first: int, end: int) -> Bools:
        return (first <= DISTANCES) & (end > DISTANCES)

    features = {
        "tandem_0": of(TANDEM, between(0, 6)),
        "tandem_6": of(TANDEM, between(6, 20)),
        "tandem_20": of(TANDEM, between(20, 60)),
        "convergent_0": of(CONVERGENT, between(0, 60)),
        "divergent_0": of(DIVERGENT, between(0, 60)),
        "long_overlap": np.tile((overlap - LONG_OVERLAP).clip(0) / LONG_OVERLAP, (3, 1)),
    }
    for name, orientation in (
        ("tandem", TANDEM),
        ("convergent", CONVERGENT),
        ("divergent", DIVERGENT),
    ):
        features[f"{name}_overlap"] = of(orientation, overlap > 0)
        features[f"{name}_log_overlap"] = of(orientation, np.log1p(overlap / 10))
    return features


NEIGHBOURS = _neighbour_features()


def neighbour_weights(weights: Mapping[str, float]) -> Neighbours:
    return _neighbours(tuple([weights[name] for name in NEIGHBOURS]))


@lru_cache(maxsize=4)
def _neighbours(weights: tuple[float, ...]) -> Neighbours:
    table = np.tensordot(weights, list(NEIGHBOURS.values()), 1)
    return Neighbours(table, deepest_overlap=DEEPEST)
