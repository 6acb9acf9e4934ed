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
from genesuite.methods.te.logistic import softmax

PACKAGE = Path(te.__file__).parent
SEARCHES = ("blastn",), ("diamond",), ("blastn", "diamond"), ("blastn", "diamond", "genes")
BLOCK = 100_000  # the regions' two folds take turns at this length
GRIDS = {
    False: {
        "bias": (0.001, 0.002, 0.003, 0.004, 0.006),
        "repeat": (0.03, 0.05, 0.08),
        "switch": (1e-3, 1e-2, 3e-2),
    },
    True: {
        "unmatched": (0.0, 0.005, 0.01, 0.015, 0.02, 0.03),
        "covered": (0.0, 0.05, 0.1, 0.2, 0.3),
        "bridge": (0.0, 0.03, 0.06, 0.1, 0.2),
        "fringe": (0.0, 0.02, 0.04, 0.08),
        "searched_switch": (1e-5, 1e-4, 1e-3, 1e-2),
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
            parts += [(prior, own.evidence(length, s).terms(), truth, balance[truth]) for s in SEARCHES]
    prior, terms, truth, weights = map(np.concatenate, zip(*parts, strict=True))

    def loss(values: Floats) -> float:
        right = softmax(prior + terms @ values)[np.arange(len(truth)), truth]
        return float(-weights @ np.log(right) + 0.05 * values @ values)

    size = terms.shape[-1]
    return minimize(loss, np.ones(size), bounds=[(0, None)] * size).x.round(3)


@cache
def _steps(species: Species, searched: bool) -> Steps:
    model = te.shipped(species.name)
    hits = species.region_hits if searched else []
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
    """Without hits, the best product of F1. With them, the best gain on the least improved."""

    def scores(weights: Weights | None, searched: bool) -> Floats:
        return np.array([f1(region_counts(s, weights, searched)[folds].sum(0)) for s in species])

    def gain(weights: Weights) -> float:
        gains = 1 - (1 - scores(weights, True)) / (1 - scores(None, True))
        return float(gains.min() + 0.1 * gains.mean())

    alone = _climb(Weights(), GRIDS[False], lambda weights: scores(weights, False).prod())
    return _climb(alone, GRIDS[True], gain)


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
