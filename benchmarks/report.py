"""Printing results as Markdown tables."""

from collections.abc import Iterable

import numpy as np


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    def cell(value: object) -> str:
        return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)

    header = list(header)
    print(f"\n## {title}\n")
    for row in header, ["---"] * len(header), *rows:
        print("|", " | ".join(map(cell, row)), "|", flush=True)


def calibration(pairs: list[tuple[float, bool]], edges: list[float]) -> list[tuple[object, ...]]:
    """For each range of stated probability: how many, their mean, and the share that is right."""
    stated, right = np.array(pairs, dtype=float).T
    bins = np.digitize(stated, edges[1:-1])
    return [
        (f"{edges[b]} to {edges[b + 1]}", int(own.sum()), stated[own].mean(), right[own].mean())
        for b in range(len(edges) - 1)
        if (own := bins == b).any()
    ]
