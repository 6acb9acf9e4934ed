"""Refusing evidence that was made from another assembly, or with another genetic code.

What little of it fits by chance would give genes that look right. A gene finder's models nearly
all fit its own assembly. Many of an aligner's may not, but by chance only a few in a hundred do.
"""

from collections import Counter

import numpy as np

from genesuite.errors import InputError, some, warn
from genesuite.genes.evidence import PREDICTION
from genesuite.methods.evigan.chains import distinct_pairs
from genesuite.methods.evigan.checking import MISFIT, Checked

ENOUGH = 10  # records that must fail before a source is refused
# Shares of the tested records that do not fit:
FINDER_REFUSED = 0.5
FINDER_WARNED = 0.2
ALIGNER_REFUSED = 0.75
ALIGNER_WARNED = 0.5
OTHER_CODE_REFUSED = 0.05  # of genes that end at a stop of the standard code only
NEIGHBOURS_REFUSED = 0.9  # of genes in a row, over all finders


def judge(name: str, kind: str, counts: Counter[str], table: int, place: str = "") -> None:
    """Refuse a source if too few of its records fit, in the genome or at one place in it."""
    limit = FINDER_REFUSED if kind == PREDICTION else ALIGNER_REFUSED
    if counts["other_code"] >= max(ENOUGH, OTHER_CODE_REFUSED * counts["tested"]):
        raise InputError(
            f"{name}: {counts['other_code']} of {counts['tested']} genes{place} end at a codon "
            f"that is no stop in genetic code {table}; give the code that they were predicted with"
        )
    if counts["misfit"] >= ENOUGH and counts["misfit"] > limit * counts["tested"]:
        raise InputError(f"{_fault(name, counts, table, place)}, or leave this source out")


def judge_regions(checked: Checked, names: list[str], kinds: list[str], table: int) -> None:
    """Only a part of an assembly may have changed, as past a base that polishing has inserted."""
    chains = checked.batch.chains
    predicted = np.isin(kinds, PREDICTION)[chains.source] & ~chains.is_read
    misfit = checked.chain_fates & MISFIT > 0
    suspects = np.bincount(chains.place[predicted & misfit]) >= NEIGHBOURS_REFUSED * ENOUGH
    for number in np.flatnonzero(suspects).tolist():
        region, finders = checked.batch.regions[number], []
        place = f" in {region.sequence.name}:{region.start + 1}-{region.end}"
        for name, kind, counts in zip(names, kinds, checked.counts(number), strict=True):
            if kind == PREDICTION and counts["tested"]:
                judge(name, PREDICTION, counts, table, place)
                finders.append(name)
        rows = np.flatnonzero(predicted & (chains.place == number))
        begin, end = chains.blocks.begin[rows], chains.blocks.end[rows]
        # From left to right. A finder's transcripts with the same ends count as one gene.
        genes, _ = distinct_pairs(begin, (end - begin) * len(names) + chains.source[rows])
        begin, fails, size = begin[genes], misfit[rows[genes]], ENOUGH * len(finders)
        in_a_row = np.convolve(fails, np.ones(size), "valid")
        if size <= len(genes) and in_a_row.max() >= NEIGHBOURS_REFUSED * size:
            first = in_a_row.argmax()
            raise InputError(
                f"{some(finders)}: from about {region.sequence.name}:"
                f"{begin[first + fails[first:].argmax()] + 1} on, gene after gene does not fit the "
                "sequence; if the assembly was changed after they were predicted, predict them "
                "again"
            )


def warn_of_faults(name: str, kind: str, counts: Counter[str], table: int) -> None:
    if counts["wrong_phases"]:
        warn(f"{name}: ignored wrong phases in {counts['wrong_phases']} model(s)")
    limit = FINDER_WARNED if kind == PREDICTION else ALIGNER_WARNED
    if counts["misfit"] > limit * counts["tested"]:
        warn(_fault(name, counts, table, ""))


def _fault(name: str, counts: Counter[str], table: int, place: str) -> str:
    return (
        f"{name}: {counts['misfit']} of {counts['tested']} records{place} do not fit the sequence; "
        f"check that they were made from this very assembly and with genetic code {table}"
    )
