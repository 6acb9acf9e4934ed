"""Refit what te-classify ships: profiles, networks, species' models, and layers."""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.datasets.transposons import (
    Species,
    command_line,
    three_species,
)
from genesuite.arrays import Floats
from genesuite.cli import te_classify
from genesuite.methods.te.calls import LEAST_PROBABILITY
from genesuite.methods.te.logistic import softmax
from training.te_segments import fit_layers
from training.te_universal import fit_networks
from training.te_views import Study

SEARCHES = ("blastn",), ("diamond",), ("blastn", "diamond"), ("blastn", "diamond", "genes")
HIT_PENALTY = 0.05  # on the squares of the weights of hits


def fit_hit_weights(species: list[Species]) -> Floats:
    """By held-out likelihood, over whole sequences and fragments and each choice of searches."""
    parts = []
    for own in species:
        balance = np.bincount(own.truth) ** -0.5
        for length in 0, 500:
            truth = own.truth[own.long_enough(length)]
            prior = np.log(np.maximum(own.calls(length).probabilities, LEAST_PROBABILITY))
            parts += [
                (prior, own.evidence(length, s).terms(), truth, balance[truth]) for s in SEARCHES
            ]
    prior, terms, truth, weights = map(np.concatenate, zip(*parts, strict=True))

    def loss(values: Floats) -> float:
        right = softmax(prior + terms @ values)[np.arange(len(truth)), truth]
        return float(-weights @ np.log(right) + HIT_PENALTY * values @ values)

    size = terms.shape[-1]
    return minimize(loss, np.ones(size), bounds=[(0, None)] * size).x.round(3)


def _save(path: Path, parameters: dict[str, object]) -> None:
    path.write_text(json.dumps({"parameters": parameters}, separators=(",", ":")) + "\n")


def main() -> None:
    parser = command_line(__doc__, "profiles", "networks", "models", "hits", "segment")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder for the files")
    args = parser.parse_args()
    species, wanted = three_species(args), args.only
    study = Study(args.data, args.work)
    if "profiles" in wanted:
        np.savez_compressed(args.output / "profiles.npz", **study.stored_profiles(None))
    if "networks" in wanted:
        _save(args.output / "universal.json", fit_networks(study, None))
    for own in species if "models" in wanted else []:
        for method in "default", "paper":
            inputs = [f"--{option}={path}" for option, path in own.inputs.items()]
            output = str(args.output / f"{own.name}_{method}.json")
            if te_classify.main(["train", *inputs, "--method", method, "-o", output]):
                raise SystemExit(1)
    if "hits" in wanted:
        _save(args.output / "hits.json", {"weights": fit_hit_weights(species).tolist()})
    if "segment" in wanted:
        _save(
            args.output / "segment.json",
            {name: layer.round(5).tolist() for name, layer in fit_layers(study).items()},
        )


if __name__ == "__main__":
    main()
