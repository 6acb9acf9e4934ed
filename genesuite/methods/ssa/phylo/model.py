"""The fitted parameters of the default method. training/phylo.py makes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

from genesuite.methods.ssa import model as single
from genesuite.methods.ssa.model import Weights
from genesuite.parameters import named_weights, number, packaged

FORMAT_VERSION = 2  # format 1 had one prior for introns in place of products

# docs/methods/phylo-annotate.md says what each of these measures.
REQUIRED_WEIGHTS = (
    *("protein_kept", "synonymous_surely", "gene_in_relatives"),
    *("best_start", "start_in_relatives", "unknown_start", "near_cognate"),
)
FORMAT1_WEIGHTS = (
    *("divergence", "unknown_start"),
    *("amino_acids", "open_frame", "synonymous", "best_start", "start_lost", "stop_kept"),
)


@dataclass(frozen=True, eq=False)
class Model:
    single: single.Model  # ssa-annotate's, to whose scores these add
    weights: Weights  # of the entries of the chain
    products: Mapping[str, Weights] = field(default_factory=dict)  # by kind of proposal
    intron: float | None = None  # format 1: the prior log odds of one pair of splice sites

    @property
    def is_format1(self) -> bool:
        return self.intron is not None

    def to_json(self) -> dict[str, object]:
        return {
            "weights": single.rounded(self.weights),
            "products": {kind: single.rounded(own) for kind, own in self.products.items()},
            **({} if self.intron is None else {"intron": round(self.intron, 4)}),
            "single_sequence": self.single.to_json(),
        }

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> Self:
        """Raises KeyError, TypeError or ValueError if the content is damaged."""
        if content.get("products"):
            weights = single.checked_weights(content["weights"], REQUIRED_WEIGHTS)
            products = {kind: named_weights(own) for kind, own in dict(content["products"]).items()}
            return cls(single.Model.from_json(content["single_sequence"]), weights, products)
        # A model of format 1 left out ssa-annotate's parameters if they were that release's.
        base = content.get("single_sequence") or packaged(__package__, "format1_ssa.json")
        weights = single.checked_weights(content["weights"], FORMAT1_WEIGHTS)
        intron = number(content["intron"], name="intron")
        return cls(single.Model.from_json(base), weights, intron=intron)


@cache
def shipped_model() -> Model:
    return Model.from_json(packaged(__package__, "model.json"))
