"""The parameters that a finder ships with, and their form in JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Any, Self

from genesuite.arrays import Floats
from genesuite.finder.coding import GenericCoding
from genesuite.finder.motifs import MOTIFS, PLACES, WIDTH
from genesuite.finder.starts import StartModel
from genesuite.finder.windows import POSITIONS
from genesuite.parameters import array, named_weights, packaged

REPAIR = "repair_"  # before the names of a second set of weights
_CODING_SHAPES = {"codon": (3, 64), "pair_in_frame": (64, 64), "pair_any_frame": (64, 64)}
_START_PROBABILITIES = {
    "classes": (MOTIFS + 1,),
    "codons": (MOTIFS + 1, 3),
    "distances": (MOTIFS, PLACES),
    "motifs": (MOTIFS, WIDTH, 4, 4),
    "leader": (4, 4),
}
_LEAST_PROBABILITY = 1e-20  # no fit comes near it, and dividing by less may overflow
_START_LOG_RATIOS = dict.fromkeys(("context", "stops"), (POSITIONS, 4, 4))


@dataclass(frozen=True, eq=False)
class Shipped:
    """What training starts from and leans on."""

    coding: GenericCoding
    starts: StartModel
    weights: Mapping[str, float]  # by feature

    @property
    def is_of_format_1(self) -> bool:
        """Such weights know no false stops, contexts of indels or atypical genes: none is tried."""
        return f"{REPAIR}link" not in self.weights

    @cached_property
    def repair_weights(self) -> Mapping[str, float]:
        """For a parse that may take links. There a short or weak ORF is more often a fragment."""
        own = {name: x for name, x in self.weights.items() if name.startswith(REPAIR)}
        return {name.removeprefix(REPAIR): x for name, x in own.items()} or self.weights

    def to_json(self) -> dict[str, object]:
        return {
            "weights": self.weights,
            "coding": as_lists(self.coding),
            "starts": as_lists(self.starts),
        }

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> Self:
        weights = named_weights(content["weights"])
        coding = GenericCoding(**_arrays(_CODING_SHAPES, content["coding"]))
        return cls(coding, start_model(content["starts"]), weights)


def as_lists(parameters: GenericCoding | StartModel) -> dict[str, object]:
    return {field.name: getattr(parameters, field.name).tolist() for field in fields(parameters)}


def _arrays(shapes: Mapping[str, tuple[int, ...]], content: Mapping[str, Any]) -> dict[str, Floats]:
    return {name: array(content[name], shape, name=name) for name, shape in shapes.items()}


def start_model(content: Mapping[str, Any]) -> StartModel:
    probabilities = _arrays(_START_PROBABILITIES, content)
    if min(table.min() for table in probabilities.values()) < _LEAST_PROBABILITY:
        raise ValueError("a probability is not positive, or nearly 0")
    return StartModel(**probabilities, **_arrays(_START_LOG_RATIOS, content))


@cache
def shipped_parameters() -> Shipped:
    """From 28 bacteria and archaea; training/ecoli.py makes them."""
    return Shipped.from_json(packaged(__package__, "bacteria.json"))
