"""How well predicted genes match a reference."""

from genesuite.methods.evaluate.scoring import compare, scores

__all__ = ["compare", "scores"]
