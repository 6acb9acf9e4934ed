"""How well predicted genes match a reference."""

from genesuite.methods.evaluate.overlaps import compare, scores

__all__ = ["compare", "scores"]
