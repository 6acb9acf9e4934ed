"""A softmax over labels with one hidden layer, and its fit."""

from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from genesuite.arrays import Bools, Floats

FARTHEST = 5.0  # standard deviations; a feature beyond all training is not extrapolated
IMPOSSIBLE = -60.0  # the score of a label that is not possible


class Inputs(NamedTuple):
    common: Floats  # [row, feature]
    own: Floats  # [row, label, feature]: each label's own evidence, which all labels weigh alike
    possible: Bools  # [row, label]

    def take(self, rows: np.ndarray) -> "Inputs":
        return Inputs(self.common[rows], self.own[rows], self.possible[rows])


@dataclass(frozen=True, eq=False)
class Network:
    """Labels with few examples work too, since they share the weights of their own evidence."""

    mean: Floats  # of each common feature
    scale: Floats
    hidden: Floats  # [1 + feature, unit]
    output: Floats  # [1 + feature + unit, label]
    shared: Floats  # [own feature]

    def layers(self, inputs: Inputs) -> tuple[Floats, Floats]:
        """What the output weighs, and the score of each label."""
        scaled = np.clip((inputs.common - self.mean) * self.scale, -FARTHEST, FARTHEST)
        scaled = np.column_stack([np.ones(len(scaled), scaled.dtype), scaled])
        seen = np.hstack([scaled, np.maximum(scaled @ self.hidden, 0)])
        scores = seen @ self.output + inputs.own @ self.shared
        return seen, np.where(inputs.possible, scores, IMPOSSIBLE)

    def scores(self, inputs: Inputs) -> Floats:
        return self.layers(inputs)[1]

    @classmethod
    def averaged(cls, networks: list[Self]) -> Self:
        """One network whose scores are the mean of theirs. They must share their scaling."""
        first, direct = networks[0], len(networks[0].hidden)
        outputs = [sum(own.output[:direct] for own in networks)]
        outputs += [own.output[direct:] for own in networks]
        return cls(
            mean=first.mean,
            scale=first.scale,
            hidden=np.hstack([own.hidden for own in networks]),
            output=np.vstack(outputs) / len(networks),
            shared=np.mean([own.shared for own in networks], axis=0),
        )

    def arrays(self) -> dict[str, Floats]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
