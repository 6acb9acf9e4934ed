"""The default method's parameters: those we ship, and those that an assembly trains."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Self

import numpy as np

from genesuite.arrays import Floats
from genesuite.genes.genetic_code import genetic_code
from genesuite.methods.ecoli import starts
from genesuite.methods.ecoli.coding import GenericCoding
from genesuite.methods.ecoli.starts import StartModel
from genesuite.methods.packaged import packaged

FORMAT_VERSION = 1

_MOTIFS = len(starts.NEAREST)
_SHAPES: dict[type, tuple[tuple[int, ...], ...]] = {
    GenericCoding: ((3, 64), (64, 64), (64, 64)),
    StartModel: (
        *((_MOTIFS + 1,), (_MOTIFS + 1, 3), (_MOTIFS, starts.PLACES)),
        *((_MOTIFS, starts.WIDTH, 4, 4), (4, 4), *[(starts.BEFORE + starts.AFTER, 4, 4)] * 2),
    ),
}


@dataclass(frozen=True, eq=False)
class Shipped:
    """benchmarks/fit_ecoli.py makes these."""

    coding: GenericCoding
    starts: StartModel
    weights: Mapping[str, float]  # by feature

    def to_json(self) -> dict[str, object]:
        return {
            "weights": self.weights,
            "coding": _lists(self.coding),
            "starts": _lists(self.starts),
        }

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> Self:
        weights = {
            name: float(array(value, ())) for name, value in dict(content["weights"]).items()
        }
        coding = GenericCoding(*_arrays(GenericCoding, content["coding"]))
        return cls(coding, _start_model(content["starts"]), weights)


@dataclass(frozen=True, eq=False)
class Model:
    """All that annotating needs, including the shipped parameters that it was trained from."""

    genetic_code: int
    gc: float
    table: Floats  # [codon before, codon]: coding scores at that GC content
    starts: StartModel
    shipped: Shipped

    def to_json(self) -> dict[str, object]:
        own = {"gc": self.gc, "table": self.table.tolist(), "starts": _lists(self.starts)}
        head = {"method": "default", "genetic_code": self.genetic_code}
        return {**head, **own, "shipped": self.shipped.to_json()}

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> Self:
        """Raises KeyError, TypeError or ValueError if the content is damaged."""
        shipped = Shipped.from_json(content["shipped"])
        if missing := shipped_parameters().weights.keys() - shipped.weights.keys():
            raise KeyError(min(missing))
        own = (
            float(array(content["gc"], ())),
            array(content["table"], (64, 64)),
            _start_model(content["starts"]),
        )
        return cls(genetic_code(content["genetic_code"]).table, *own, shipped)


def array(values: Any, shape: tuple[int, ...]) -> Floats:
    """Kernels check no bounds, so a stored array must have its shape."""
    result = np.array(values, dtype=float)
    if result.shape != shape or not (abs(result) < 1000).all():
        raise ValueError("a table has the wrong size, or a number out of range")
    return result


def _lists(parameters: GenericCoding | StartModel) -> dict[str, object]:
    return {field.name: getattr(parameters, field.name).tolist() for field in fields(parameters)}


def _arrays(kind: type, content: Mapping[str, Any]) -> list[Floats]:
    return [
        array(content[f.name], shape) for f, shape in zip(fields(kind), _SHAPES[kind], strict=True)
    ]


def _start_model(content: Mapping[str, Any]) -> StartModel:
    tables = _arrays(StartModel, content)
    if min(table.min() for table in tables[:-2]) <= 0:  # the last two are log ratios
        raise ValueError("a probability is not positive")
    return StartModel(*tables)


@cache
def shipped_parameters() -> Shipped:
    return Shipped.from_json(packaged(__package__, "shipped.json"))
