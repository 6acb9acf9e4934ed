"""The fitted parameters of the default method. training/ssa.py makes them."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Self

import numpy as np

from genesuite.arrays import Floats
from genesuite.genes.sequence import word_code
from genesuite.parameters import LARGEST_WEIGHT, array, named_weights, number, packaged

FORMAT_VERSION = 2  # format 1 had no products, and called genes from a probability of 0.5
TYPICAL_GC = 0.45
LEAST_CALLED = 0.01  # a lower threshold would call what is not even listed

# The weights that every model has had. docs/methods/ssa-annotate.md says what each measures.
REQUIRED_WEIGHTS = (
    *("aug", "edge", "slip", "readthrough", "unknown", "edge_of_piece", "without_aug"),
    *("length", "short", "coding", "membrane"),
    *("minor_strand", "antisense", "nested", "fully_nested", "nested_by_genome_size"),
    *("kozak_3", "kozak_4", "not_first", "earlier_augs", "augs_before", "leaky_scanning"),
    *("after_gene", "upstream_motif", "signal_peptide"),
    *("slip_ends_in_g", "slip_stem", "readthrough_context"),
    *("covered", "overlap", "own_codons", "junctions"),
)

Weights = Mapping[str, float]


@dataclass(frozen=True, eq=False)
class CodonTables:
    """What small viruses' genes have in common. Indexed by `word_code`; 0 for words with N."""

    in_frame: Floats  # frequencies of codons
    any_frame: Floats  # and of triplets in all three frames of the same genes
    contrast: Floats  # the log ratio of those two, in a genome of typical GC content
    contrast_per_gc: Floats  # its change with GC content
    junction: Floats  # [4-mer]: what the base before a codon adds to the log ratio


@dataclass(frozen=True, eq=False)
class Model:
    codons: CodonTables
    weights: Weights  # of the entries and states of the chain
    called: float = 0.5  # the probability above which a gene is called
    # By kind of proposal. Without any, genes are left as the chain gives them.
    products: Mapping[str, Weights] = field(default_factory=dict)
    # The share of genes from an AUG that really begin at another codon, or in another exon.
    other_starts: float = 0.0

    def to_json(self) -> dict[str, object]:
        tables = {
            name: {word: round(getattr(self.codons, name)[word_code(word)], 6) for word in words}
            for name, words in _table_words().items()
        }
        return {
            "weights": rounded(self.weights),
            "called": self.called,
            "other_starts": round(self.other_starts, 4),
            "products": {kind: rounded(weights) for kind, weights in self.products.items()},
            **tables,
        }

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> Self:
        """Raises KeyError, TypeError or ValueError if the content is damaged."""
        tables = {}
        for name, words in _table_words().items():
            tables[name] = np.zeros(5 ** len(words[0]))
            low = 0 if name in ("in_frame", "any_frame") else -LARGEST_WEIGHT
            stored = [content[name][word] for word in words]
            tables[name][list(map(word_code, words))] = array(
                stored, (len(words),), low=low, name=name
            )
        return cls(
            CodonTables(**tables),
            checked_weights(content["weights"], REQUIRED_WEIGHTS),
            called=number(
                content.get("called", cls.called), low=LEAST_CALLED, high=1, name="called"
            ),
            other_starts=number(
                content.get("other_starts", cls.other_starts), low=0, high=1, name="other_starts"
            ),
            products={
                kind: named_weights(weights)
                for kind, weights in dict(content.get("products", {})).items()
            },
        )


def rounded(weights: Weights) -> dict[str, float]:
    return {name: round(weight, 4) for name, weight in weights.items()}


def checked_weights(stored: Mapping[str, object], required: Iterable[str]) -> Weights:
    """Raises KeyError if a required weight is missing."""
    return named_weights({name: stored[name] for name in required} | dict(stored))


def _table_words() -> dict[str, list[str]]:
    lengths = {table.name: 4 if table.name == "junction" else 3 for table in fields(CodonTables)}
    return {k: list(map("".join, itertools.product("ACGT", repeat=n))) for k, n in lengths.items()}


@cache
def shipped_model() -> Model:
    return Model.from_json(packaged(__package__, "model.json"))
