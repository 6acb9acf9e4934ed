"""Doubts that the relatives cast on a called gene: that its stop is this row's own, or that a
piece of it is missing. One sequence shows none of that.
"""

import numpy as np

from genesuite.genes.gene import Gene
from genesuite.methods.ssa.phylo.evidence import CodonEvidence
from genesuite.methods.ssa.phylo.relatives import NEAR, Relatives

EARLY = 90  # bases that the relatives must read beyond a stop
LATE = 450  # bases that they must read before a start
LONG_GAP = 200  # bases that they must have where this row has none
ASTRAY = 450  # a shifted frame seldom runs this far without a stop
MOST_STOPPING = 0.1  # the share of relatives that may stop there too


def with_doubts(gene: Gene, evidence: CodonEvidence) -> Gene:
    """The gene, along the evidence's strand, with a flag for each doubt."""
    if gene.known:
        return gene
    return gene.flagged(*(flag for flag, applies in DOUBTS.items() if applies(gene, evidence)))


def _stops_early(gene: Gene, evidence: CodonEvidence) -> bool:
    """Whether the relatives read well beyond this stop.

    Their frame is taken near the stop, and further back in case this row has since lost it.
    """
    stop, room = gene.right - 3, (gene.right - gene.parts[-1][0] - 3) // 3 * 3
    if gene.partial_end or stop + EARLY >= len(evidence.changes):
        return False
    anchors = (stop - min(back, room) for back in (3 * NEAR, ASTRAY))
    return any(_only_others_read(evidence.relatives, at, at, stop + EARLY) for at in anchors)


def _starts_late(gene: Gene, evidence: CodonEvidence) -> bool:
    """Whether the relatives read into this gene from far before it, as this row cannot."""
    start = gene.left + gene.phase + evidence.lineages.size * (evidence.lineages.copies > 1)
    return start >= LATE and _only_others_read(evidence.relatives, start, start - LATE, start)


def _only_others_read(relatives: Relatives, codon: int, begin: int, end: int) -> bool:
    """Whether this row has a stop in the stretch, and of two or more others nearly none has."""
    stopping = relatives.stopping(codon, begin, end)
    present = relatives.witnesses(np.array([begin, codon, end])).all(axis=0)
    return bool(
        stopping[relatives.row] and present.sum() >= 2 and stopping[present].mean() <= MOST_STOPPING
    )


def _spans_long_gap(gene: Gene, evidence: CodonEvidence) -> bool:
    """Whether most relatives have a long stretch within the gene that this row lacks.

    That may be a deletion, or bases that were never read and so hide stops and frames.
    """
    relatives = evidence.relatives
    trusted = relatives.signals.trusted
    for start, end in gene.parts:
        columns = relatives.columns.take(np.arange(start, end), mode="wrap")
        steps = np.diff(columns) % len(trusted)  # a circle's gap may lie over the alignment's ends
        for at in np.flatnonzero(steps > LONG_GAP):
            there = trusted[(columns[at] + np.arange(steps[at] + 1)) % len(trusted)]
            others = there.any(axis=0) & (np.arange(there.shape[1]) != relatives.row)
            if 2 * (there.sum(axis=0) > LONG_GAP).sum() > others.sum():
                return True
    return False


DOUBTS = {
    "stop_not_in_relatives": _stops_early,
    "begins_earlier_in_relatives": _starts_late,
    "spans_long_gap": _spans_long_gap,
}
