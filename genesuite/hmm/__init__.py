"""Hidden Markov models on sparse graphs. Knows nothing about DNA.

A model is a `Graph` and a table `weights[code, edge]` of transition times emission. The data
are one code for each position, naming the row that applies there. A path takes one edge at
each position.

A `Lattice` serves models whose candidates are whole intervals, scored by `weigh`.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genesuite.hmm.decoding import (
        Decoding,
        Expectation,
        NoPathError,
        expected_counts,
        log_likelihood,
        n_best,
        posterior_blocks,
        posteriors,
        state_posteriors,
        viterbi,
    )
    from genesuite.hmm.graph import Graph, log
    from genesuite.hmm.lattice import Lattice, Neighbours
    from genesuite.hmm.training import Training, baum_welch
    from genesuite.hmm.weights import weigh

__all__ = [
    "Decoding",
    "Expectation",
    "Graph",
    "Lattice",
    "Neighbours",
    "NoPathError",
    "Training",
    "baum_welch",
    "expected_counts",
    "log",
    "log_likelihood",
    "n_best",
    "posterior_blocks",
    "posteriors",
    "state_posteriors",
    "viterbi",
    "weigh",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import these when one is first used, since every command needs `jit` from here."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        for module in "decoding", "graph", "lattice", "training", "weights":
            defined = vars(importlib.import_module(f"{__name__}.{module}"))
            globals().update({own: defined[own] for own in __all__ if own in defined})
        return globals()[name]
