"""Refit what te-classify ships: the species' models, and the weights of hits and of segments."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.transposons import CLASS1_BIT, CLASS2_BIT, Species, from_command_line
from genesuite.arrays import Floats
from genesuite.cli import te_classify
from genesuite.genes.sequence import encode
from genesuite.methods import te
from genesuite.methods.te.composite import Steps, Weights
from genesuite.methods.te.homology import NO_MATCHES
from genesuite.methods.te.logistic import softmax

PACKAGE = Path(te.__file__).parent
SEARCHES = ("blastn",), ("diamond",), ("blastn", "diamond"), ("blastn", "diamond", "genes")
BLOCK = 100_000  # the regions' two folds take turns at this length
AIMS = {"fly": (0.74, 0.94), "arabidopsis": (0.72, 0.74), "worm": (0.30, 0.70)}  # alone, with hits
GRIDS = {
    False: {
        "bias": (0.001, 0.002, 0.003, 0.004, 0.005),
        "repeat": (0.03, 0.05, 0.08),
        "switch": (1e-3, 1e-2, 3e-2),
    },
    True: {
        "sparse": (0.001, 0.0015, 0.002, 0.003, 0.004),
        "covered": (0.0, 0.025, 0.05, 0.075, 0.1, 0.15),
        "bridge": (0.0, 0.06, 0.12),
        "searched_switch": (1e-3, 1e-2, 3e-2, 0.1),
    },
}


def fit_hit_weights(species: list[Species]) -> Floats:
    """By held-out likelihood, over whole sequences and fragments and each choice of searches."""
    parts = []
    for own in species:
        balance = np.bincount(own.truth) ** -0.5
        for length in 0, 500:
            truth = own.truth[own.long_enough(length)]
            prior = np.log(np.maximum(own.calls(length).probabilities, 1e-6))
            parts += [
                (prior, own.evidence(length, s).terms(), truth, balance[truth]) for s in SEARCHES
            ]
    prior, terms, truth, weights = map(np.concatenate, zip(*parts, strict=True))

    def loss(values: Floats) -> float:
        right = softmax(prior + terms @ values)[np.arange(len(truth)), truth]
        return float(-weights @ np.log(right) + 0.05 * values @ values)

    size = terms.shape[-1]
    return minimize(loss, np.ones(size), bounds=[(0, None)] * size).x.round(3)


@cache
def _steps(species: Species, searched: bool) -> Steps:
    model = te.shipped(species.name)
    hits = species.region_hits if searched else NO_MATCHES
    return Steps.of(model.bank, encode(species.region.letters), hits)


@cache
def region_counts(species: Species, weights: Weights | None, searched: bool) -> Floats:
    """[fold of the region, (true calls, false calls, transposon bases)]; None is the hits alone."""
    steps, truth = _steps(species, searched), species.region_truth
    real, other = (
        np.add.reduceat(mask, steps.edges[:-1], dtype=float)
        for mask in (truth & (CLASS1_BIT | CLASS2_BIT) > 0, truth == 0)
    )
    called = steps.bits.any(axis=1)
    if weights:
        called = steps.posteriors(weights, searched)[:, 1:3].sum(axis=1) > 0.5
    fold = steps.edges[:-1] // BLOCK % 2
    return np.array([np.bincount(fold, x) for x in (real * called, other * called, real)]).T


def f1(counts: Floats) -> float:
    return float(2 * counts[0] / counts.sum())


def fit_segment_weights(species: list[Species], folds: list[int]) -> Weights:
    """The least shortfall from the F1 that is aimed at, and then the best mean."""

    def value(weights: Weights, searched: bool) -> float:
        found = np.array([f1(region_counts(s, weights, searched)[folds].sum(0)) for s in species])
        aims = [AIMS[s.name][searched] for s in species]
        return float(np.minimum(found - aims, 0).sum() + 0.1 * found.mean())

    alone = _climb(Weights(), GRIDS[False], lambda weights: value(weights, False))
    return _climb(alone, GRIDS[True], lambda weights: value(weights, True))


def _climb(
    best: Weights, grid: dict[str, tuple[float, ...]], value: Callable[[Weights], float]
) -> Weights:
    """Step to the best neighbour on the grid until none is better."""
    while True:
        near = [best]
        for name, options in grid.items():
            at = options.index(getattr(best, name))
            near += [replace(best, **{name: x}) for x in options[max(at - 1, 0) : at + 2]]
        if (found := max(near, key=value)) == best:
            return best
        best = found


def _save(name: str, parameters: dict[str, object]) -> None:
    (PACKAGE / name).write_text(json.dumps({"parameters": parameters}, indent=1) + "\n")


def main() -> None:
    species, wanted = from_command_line(__doc__, "models", "hits", "segment")
    for own in species if "models" in wanted else []:
        for method in "default", "paper":
            inputs = [f"--{option}={path}" for option, path in own.inputs.items()]
            output = str(PACKAGE / f"{own.name}_{method}.json")
            if te_classify.main(["train", *inputs, "--method", method, "-o", output]):
                raise SystemExit(1)
    if "hits" in wanted:
        _save("hits.json", {"weights": fit_hit_weights(species).tolist()})
    if "segment" in wanted:
        _save("segment.json", asdict(fit_segment_weights(species, [0, 1])))


if __name__ == "__main__":
    main()
