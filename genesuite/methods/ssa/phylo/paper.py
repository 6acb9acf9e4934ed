"""The phylo-HMM of McCauley & Hein (2006), section 2.3.

The annotated row is the root of the tree. Each state emits that row's base as in the
single-sequence model, and then the rest of the column by Kimura's model, slowed by a selection
factor that depends on the frames in which a change would alter the root's proteins (Hein &
Støvlbæk 1995).
"""

import itertools
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.alignment import Alignment
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import encode, word_codes
from genesuite.genes.tree import Tree
from genesuite.methods.ssa.paper import Problem
from genesuite.methods.ssa.phylo.phylogeny import patterns, sampling_step
from genesuite.methods.ssa.phylo.pruning import kimura, log_likelihoods
from genesuite.methods.ssa.phylo.selection import DIGITS, MIDDLE, effects_of

# A kind of site: in how many frames its transition changes the amino acid (two stands for three
# as well) and whether it loses a stop codon; then the same for its transversions.
KINDS = np.array(list(itertools.product(range(3), range(2), repeat=2))).reshape(-1, 2, 2)
LOWEST, HIGHEST = np.log(1e-3), np.log([100.0, 100.0, 1.0, 1.0, 0.1])  # the last is stringent
FAINTEST = -100.0  # the log weight of a state beside the best; none may become impossible
RARE_PAIR = 1e-3  # a pair that is expected less often is left out of the fit
PROBE, MOST_STEPS = 1e-3, 50  # of Newton's method; the first is its step in a log parameter
LEAST_CURVATURE, LEAST_MOVE, LEAST_GAIN = 1e-2, 1e-4, 0.01  # the last is in log likelihood


@dataclass(frozen=True)
class Evolution:
    """Rates are changes per site without selection, for each unit of branch length."""

    transition_rate: float = 1.0
    transversion_rate: float = 0.5  # of both transversions together
    one_frame: float = 0.3  # the selection factor on a change of amino acid in one frame
    more_frames: float = 0.1  # and in two or three at once
    stop: float = 0.05  # a further factor, where a stop codon is lost

    def branches(self, tree: Tree) -> Floats:
        """[kind, node, 3]"""
        factors = np.array([1, self.one_frame, self.more_frames])[KINDS[..., 0]]
        factors *= self.stop ** KINDS[..., 1]
        rates = factors * [self.transition_rate, self.transversion_rate]
        return kimura(np.outer(rates[:, 0], tree.length), np.outer(rates[:, 1], tree.length))


@cache
def kinds_of(code: GeneticCode) -> Ints:
    """[five bases in base 5, state]: the kind of the middle one. Beside an N it evolves freely.

    As in Hein and Støvlbæk's classes, transversions are silent only if both are.
    """
    effects, words = effects_of(code), np.arange(len(MIDDLE))
    in_state = np.arange(8) >> np.arange(3)[:, None] & 1  # [codon position, state]
    kind = np.zeros((len(words), 8), dtype=np.int64)
    for changes in (2,), (1, 3):
        alters = effects.alters[words[:, None], MIDDLE[:, None] ^ changes, :3].any(axis=1)
        loses_stop = (alters & effects.is_stop[:, :3]) @ in_state > 0
        kind = 6 * kind + 2 * (alters @ in_state).clip(max=2) + loses_stop
    table = np.zeros((5**5, 8), dtype=np.int64)
    table[DIGITS @ 5 ** np.arange(4, -1, -1)] = kind
    return table


@dataclass(frozen=True, eq=False)
class Sites:
    """The distinct pairs of a column and a kind that one row's bases and states need."""

    tree: Tree  # rooted at the row
    columns: Bases  # [pattern, row]
    pattern: Ints  # [pair]
    kind: Ints
    pair: Ints  # [position, state]

    @classmethod
    def of(cls, alignment: Alignment, tree: Tree, row: int, code: GeneticCode) -> Self:
        cells = alignment.cells[:, alignment.columns(row)]
        columns, pattern = patterns(cells)  # the other strand's are as likely
        kinds = kinds_of(code)[word_codes(encode(alignment.sequences[row].letters), 5, first=-2)]
        keys, pair = np.unique(pattern[:, None] * len(KINDS) + kinds, return_inverse=True)
        return cls(tree.rooted_at(row), columns, *np.divmod(keys, len(KINDS)), pair.reshape(-1, 8))

    def log_likelihoods(self, evolution: Evolution) -> Floats:
        """[pair]"""
        branches = evolution.branches(self.tree)
        return log_likelihoods(self.tree, self.columns, self.pattern, self.kind, branches)

    def factors(self, evolution: Evolution) -> tuple[Floats, float]:
        """[position, state] over each position's largest, and the log of what that took out."""
        logs = self.log_likelihoods(evolution)[self.pair]
        top = logs.max(axis=1, keepdims=True)
        return np.exp((logs - top).clip(FAINTEST)), float(top.sum())


def annotate(
    alignment: Alignment,
    tree: Tree,
    row: int,
    code: GeneticCode,
    known: tuple[Gene, ...],
    evolution: Evolution,
) -> Annotation:
    factors, taken_out = Sites.of(alignment, tree, row, code).factors(evolution)
    found = Problem.of(alignment.sequences[row], code, known).annotate(factors)
    total = round(float(str(found.details["log_likelihood"])) + taken_out, 2)
    return replace(found, details={**found.details, "log_likelihood": total})


def fit(alignment: Alignment, tree: Tree, row: int, code: GeneticCode) -> Evolution:
    """Maximum likelihood, with one row's states as the single-sequence model has them.

    As in the paper, the parameters are then fixed. Left free to move the states too, the fit
    turns "non-coding" into a class for whatever evolves fast.
    """
    sites = Sites.of(alignment, tree, row, code)
    problem = Problem.of(alignment.sequences[row], code, ())
    stride = sampling_step(len(sites.pair) * len(tree))
    posterior = problem.posterior(problem.train().parameters)[::stride]
    weights = np.bincount(sites.pair[::stride].ravel(), posterior.ravel(), len(sites.kind))
    return most_likely(sites, weights.astype(float))


def most_likely(sites: Sites, weights: Floats) -> Evolution:
    """The parameters, given how often each pair is expected."""
    used = weights > RARE_PAIR
    sites, weights = (
        replace(sites, pattern=sites.pattern[used], kind=sites.kind[used]),
        weights[used],
    )

    def log_likelihood(logs: Floats) -> float:
        return float(weights @ sites.log_likelihoods(Evolution(*np.exp(logs))))

    return Evolution(*np.exp(_climb(log_likelihood, np.log(astuple(Evolution())))).tolist())


def _climb(height: Callable[[Floats], float], point: Floats) -> Floats:
    """Newton's method by finite differences, within the bounds."""
    steps, level = PROBE * np.eye(len(point)), height(point)
    for _ in range(MOST_STEPS):
        up, down = (np.array([height(point + sign * s) for s in steps]) for sign in (1, -1))
        slope, curvature = (up - down) / (2 * PROBE), np.diag(2 * level - up - down)
        for i, j in itertools.combinations(range(len(point)), 2):
            both = height(point + steps[i] + steps[j])
            curvature[i, j] = curvature[j, i] = up[i] + up[j] - both - level
        free = np.where(slope > 0, point < HIGHEST - 1e-9, point > LOWEST + 1e-9)
        values, vectors = np.linalg.eigh(curvature * np.outer(free, free) / PROBE**2)
        move = vectors @ (vectors.T @ (slope * free) / abs(values).clip(LEAST_CURVATURE))
        move /= max(1, abs(move).max())
        while abs(move).max() > LEAST_MOVE:
            trial = np.clip(point + move, LOWEST, HIGHEST)
            if (reached := height(trial)) > level:
                break
            move /= 2
        else:
            break
        point, level, gain = trial, reached, reached - level
        if gain < LEAST_GAIN:
            break
    return point
