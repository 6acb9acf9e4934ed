"""Refusing evidence that was made from another assembly, or with another genetic code.

What little of it fits by chance would give genes that look right. A gene finder's models nearly
all fit its own assembly. Many of an aligner's may not, but by chance only a few in a hundred do.
"""

from collections import Counter

from genesuite.errors import InputError, warn
from genesuite.genes.evidence import PREDICTION

ENOUGH = 10  # records, to refuse a source


def judge(name: str, kind: str, counts: Counter[str], table: int, place: str = "") -> None:
    """Refuse a source if too few of its records fit, in the genome or at one place in it."""
    limit = 0.5 if kind == PREDICTION else 0.85
    if counts["misfit"] >= ENOUGH and counts["misfit"] > limit * counts["tested"]:
        raise InputError(f"{_fault(name, counts, table, place)}, or leave this source out")


def warn_of_faults(name: str, kind: str, counts: Counter[str], table: int) -> None:
    if counts["wrong_phases"]:
        warn(f"{name}: ignored wrong phases in {counts['wrong_phases']} model(s)")
    if counts["misfit"] > (0.2 if kind == PREDICTION else 0.5) * counts["tested"]:
        warn(_fault(name, counts, table, ""))


def _fault(name: str, counts: Counter[str], table: int, place: str) -> str:
    return (
        f"{name}: {counts['misfit']} of {counts['tested']} records{place} do not fit the sequence; "
        f"check that they were made from this very assembly and with genetic code {table}"
    )
