"""How often an assembly has indels, and where.

The chance of one depends on its kind and on the length of the run of equal bases that it falls in.
In nanopore reads it also depends on the bases around that run, most of all in methylated motifs.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.finder.assembly import Assembly
from genesuite.finder.coding import Cores
from genesuite.finder.links import DELETION, INSERTION, LONGEST_RUN, Links
from genesuite.hmm.jit import kernel
from genesuite.parameters import array, number

RUNS = np.arange(1, LONGEST_RUN + 1)
STRONG = 9.0  # the coding score from which a stretch plainly codes
FLANK = 3  # bases beside a run that bear on its errors
WORDS = 4 ** (FLANK + 1)  # a run's base with one flank; the left one is read on the other strand
PLAIN_CONTEXTS = np.ones((2, WORDS))
CONTEXT_PRIOR = 6  # indels by which the factor of a word leans on that of its beginning
BIASES = np.arange(1, 6, 0.1)  # that are tried: the factor on a rate for each further base
USUAL_BIAS = 2  # give or take 1
CURVE_PRIOR = 20  # indels by which the rate of each run length leans on the smooth curve
LOWEST_RATE, HIGHEST_RATE = 1e-12, 0.3  # for each run
_AT_ONCE = 224  # bases whose runs are counted in one byte, which is quickest


class Estimate(NamedTuple):
    """Indels per coding base."""

    events: float
    bases: float

    @property
    def rate(self) -> float:
        return self.events / self.bases

    @property
    def bounds(self) -> tuple[float, float]:
        """A 95% interval for the count alone; the model's own errors come on top."""
        root = self.events**0.5
        return max(root - 1, 0) ** 2 / self.bases, (root + 1) ** 2 / self.bases


class Indels(NamedTuple):
    """What one organism's contigs have shown of their errors."""

    estimate: Estimate
    repaired: bool
    rates: Floats  # [kind, run length - 1], at which links are weighed
    contexts: Floats = PLAIN_CONTEXTS  # [kind, word]: a factor on those, for each flank

    def to_json(self) -> dict[str, object]:
        tables = {"rates": self.rates.tolist(), "contexts": self.contexts.tolist()}
        return {**self.estimate._asdict(), "repaired": self.repaired, **tables}

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> Self:
        estimate = Estimate(
            events=number(content["events"], low=0, high=1e12, name="the count of indels"),
            bases=number(content["bases"], low=1e-6, high=1e12, name="the count of bases"),
        )
        return cls(
            estimate,
            repaired=bool(content["repaired"]),
            rates=array(content["rates"], (2, LONGEST_RUN), low=LOWEST_RATE, high=1, name="a rate"),
            contexts=array(content["contexts"], (2, WORDS), low=1e-6, name="a context"),
        )


def runs_in_genes(assembly: Assembly, cores: Cores) -> Floats:
    """[run length - 1]: counts in the stretches that plainly code. Never quite zero."""
    longer = np.zeros(LONGEST_RUN + 1, dtype=np.int64)
    _count_runs(assembly.bases, *_plain_stretches(assembly, cores), longer)
    runs: Floats = -np.diff(longer) + 0.25**RUNS
    return runs


def _plain_stretches(assembly: Assembly, cores: Cores) -> tuple[Ints, Ints]:
    chosen = (cores.score > STRONG) & assembly.is_home(cores.begin)
    return cores.begin[chosen], cores.end[chosen]


def count_events(assembly: Assembly, links: Links, posterior: Floats, rates: Floats) -> Floats:
    """[kind, run length - 1]: the expected indels."""
    events = links.weighted(rates)
    events *= (posterior * assembly.is_home(links.site) / events.sum(axis=1))[:, None]
    return np.array([events[links.kind == kind].sum(axis=0) for kind in (DELETION, INSERTION)])


def estimate_contexts(assembly: Assembly, cores: Cores, links: Links, posterior: Floats) -> Floats:
    """[kind, word]: how much likelier an indel is in a run with this flank than in others."""
    begin, end = _plain_stretches(assembly, cores)
    everywhere = np.zeros((LONGEST_RUN, WORDS))
    _count_words(assembly.bases, begin, end, np.ones(len(begin)), everywhere)
    shares = (everywhere + 1 / WORDS) / (everywhere.sum(axis=1, keepdims=True) + 1)
    contexts = PLAIN_CONTEXTS.copy()
    for kind in DELETION, INSERTION:
        sites, seen = links.site[links.kind == kind], np.zeros((LONGEST_RUN, WORDS))
        _count_words(assembly.bases, sites, sites + 1, posterior[links.kind == kind], seen)
        expected = seen.sum(axis=1) @ shares
        for depth in range(1, FLANK + 2):
            found, usual = (
                counts.reshape(4**depth, -1).sum(axis=1)
                for counts in (seen.sum(axis=0), expected * contexts[kind])
            )
            factors = (found + CONTEXT_PRIOR) / (usual + CONTEXT_PRIOR)
            # Both flanks hold the run's own base, so each takes half of its factor.
            contexts[kind] *= np.repeat(factors, WORDS // len(factors))
            if depth == 1:
                of_base = contexts[kind].copy()
        contexts[kind] /= np.sqrt(of_base)
    return contexts


def rates_of(per_base: float, bias: float, runs: Floats) -> Floats:
    """[kind, run length - 1]: each further base makes an indel `bias` times as likely."""
    shape = RUNS * bias ** (RUNS - 1.0)
    rates: Floats = np.tile(shape * per_base * (runs @ RUNS) / (runs @ shape) / 2, (2, 1))
    return rates.clip(LOWEST_RATE, HIGHEST_RATE)


def per_base(rates: Floats) -> float:
    """Indels per base, in a sequence whose runs are as long as chance makes them."""
    return float(rates.sum(axis=0) @ (0.75**2 * 0.25 ** (RUNS - 1.0)))


def estimate_rates(events: Floats, runs: Floats) -> Floats:
    """From expected events[kind, run length - 1]. Sparse counts lean on the best smooth curve."""
    shapes = RUNS * BIASES[:, None] ** (RUNS - 1.0)
    fits = np.log(shapes / (shapes @ runs)[:, None]) @ events.sum(axis=0)
    shape = shapes[(fits - (BIASES - USUAL_BIAS) ** 2 / 2).argmax()]
    smooth = (events.sum(axis=1, keepdims=True) + 0.5) * shape / (shape @ runs)
    rates: Floats = (events + CURVE_PRIOR) / (runs + CURVE_PRIOR / smooth)
    return rates.clip(LOWEST_RATE, HIGHEST_RATE)


@kernel("void(u1[::1], i8[::1], i8[::1], i8[::1])")
def _count_runs(bases: Bases, begin: Ints, end: Ints, longer: Ints) -> None:
    """Add the runs that end within the stretches to longer[n] if they are longer than n."""
    is_longer = np.empty(_AT_ONCE, dtype=np.uint8)
    for stretch in range(len(begin)):
        for first in range(max(begin[stretch], LONGEST_RUN), end[stretch], _AT_ONCE):
            own = bases[first : min(first + _AT_ONCE, end[stretch])]
            after = bases[first + 1 :]
            for i in range(len(own)):
                is_longer[i] = own[i] != after[i]
            for n in range(LONGEST_RUN):
                before, count = bases[first - n - 1 :], np.uint8(0)
                for i in range(len(own)):
                    count = np.uint8(count + is_longer[i])
                    is_longer[i] &= own[i] == before[i]
                longer[n] += count


@kernel("void(u1[::1], i8[::1], i8[::1], f8[::1], f8[:, ::1])")
def _count_words(bases: Bases, begin: Ints, end: Ints, weights: Floats, counts: Floats) -> None:
    """Add both flanks of each run that ends within a stretch to counts[run length - 1, word]."""
    for i in range(len(begin)):
        for site in range(begin[i], end[i]):
            if bases[site + 1] != bases[site]:
                run = run_ending_at(bases, site)
                for word in flank_words(bases, site, run):
                    counts[run - 1, word] += weights[i]


def run_ending_at(bases: Bases, site: int) -> int:
    """Its length, up to LONGEST_RUN. For kernels, like the next."""
    run = 1
    while run < LONGEST_RUN and bases[site - run] == bases[site]:
        run += 1
    return run


def flank_words(bases: Bases, site: int, run: int) -> tuple[int, int]:
    """The run's base with the flank after it; and the same on the other strand."""
    right, left = bases[site] & 3, ~bases[site] & 3
    for k in range(FLANK):
        right = 4 * right + (bases[site + 1 + k] & 3)
        left = 4 * left + (~bases[site - run - k] & 3)
    return right, left
