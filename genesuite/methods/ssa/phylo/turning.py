"""Bringing circles to one origin and one strand.

An aligner takes its rows for straight. Given circles that begin at different places, it leaves
long ends unmatched or forces unrelated stretches together, also in the rows that agree. So all
rows are then aligned afresh. Each keeps its own sequence, and so its own coordinates.
"""

import math
from dataclasses import replace
from typing import TypeVar

import numpy as np

from genesuite.arrays import Bases, Ints
from genesuite.genes.alignment import GAP, Alignment, Layout
from genesuite.genes.sequence import encode, other_strand
from genesuite.methods.ssa.phylo.profile import Profile, merged_columns
from genesuite.signals.anchors import NO_WORD, IndexedBases, seed_words
from genesuite.signals.origins import SAME_PLACE, is_displaced

Item = TypeVar("Item")

PROFILE_ROWS = 40  # circles from which the profile is built; more hardly change it
# Of rows that are not marked as circles, so many of up to so many bases are tried as such.
TRIED_ROWS, LONGEST_TRIED = 12, 20_000
GAIN_ROUND_ORIGIN = 100.0  # in the score of the anchors: about as many bases that match


def on_one_origin(alignment: Alignment) -> tuple[Alignment, list[str]]:
    """The alignment, made anew if it has circles and any row is out of place; and those rows."""
    circles = [row for row, sequence in enumerate(alignment.sequences) if sequence.circular]
    if not circles:
        return alignment, []
    rows = [encode(sequence.letters) for sequence in alignment.sequences]
    models = _typical_first([rows[row] for row in _spaced(circles, PROFILE_ROWS)])
    template = IndexedBases(models[0])
    displaced = [
        name for name, row in zip(alignment.names, rows, strict=True) if is_displaced(row, template)
    ]
    return (_realigned(alignment, models) if displaced else alignment), displaced


def unmarked_circles(alignment: Alignment) -> list[str]:
    """If no row is a circle: some that match another far better by going round its origin.

    They are not turned, since a provirus with one of its two terminal repeats looks the same.
    """
    linear = [own for own in alignment.sequences if len(own) <= LONGEST_TRIED]
    if len(linear) < 2 or any(own.circular for own in alignment.sequences):
        return []
    rows = {own.name: encode(own.letters) for own in _spaced(linear, TRIED_ROWS)}
    template = IndexedBases(_typical_first(list(rows.values()))[0])
    return [name for name, bases in rows.items() if _goes_round_once(seed_words(bases), template)]


def _goes_round_once(words: Ints, template: IndexedBases) -> bool:
    """A row with two terminal repeats goes round more than once."""
    chain, score = template.chain(words, around=True)
    if score <= template.chain(words, around=False)[1] + GAIN_ROUND_ORIGIN:
        return False
    span = chain.reference[-1] + chain.length[-1] - chain.reference[0]
    return bool(span <= len(template.bases) + SAME_PLACE)


def _spaced(items: list[Item], most: int) -> list[Item]:
    return items[:: math.ceil(len(items) / most)]


def _realigned(alignment: Alignment, models: list[Bases]) -> Alignment:
    """Build a profile from the model circles in their order, and align every row to it."""
    profile = Profile.of(models[0])
    for bases in models[1:]:
        profile = profile.with_row(profile.place(bases, circular=True))
    placed = [profile.place(encode(own.letters), own.circular) for own in alignment.sequences]
    columns, _, width = merged_columns(placed, len(profile.counts))
    cells = np.full((len(placed), width), GAP, dtype=np.uint8)
    for line, own, row in zip(cells, columns, placed, strict=True):
        line[own] = row.bases
    kept = np.flatnonzero(cells.min(axis=0) < GAP)
    return replace(
        alignment,
        cells=cells.take(kept, axis=1),
        given_columns=np.arange(len(kept)),
        layouts={number: Layout(row.strand, row.first) for number, row in enumerate(placed)},
    )


def _typical_first(rows: list[Bases]) -> list[Bases]:
    """In the order of how many words each shares with the others, on either strand."""
    words = [np.setdiff1d(seed_words(bases), NO_WORD) for bases in rows]
    backwards = [np.setdiff1d(seed_words(other_strand(bases)), NO_WORD) for bases in rows]
    distinct, count = np.unique(np.concatenate(words + backwards), return_counts=True)
    shared = [int((count[distinct.searchsorted(own)] - 1).sum()) for own in words]
    return [rows[row] for row in np.argsort(np.negative(shared), kind="stable")]
