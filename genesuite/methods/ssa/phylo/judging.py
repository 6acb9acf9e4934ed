"""What the relatives say about a called gene: that its stop is read through or is this row's own,
or that a piece of it is missing. One sequence shows none of that.
"""

from dataclasses import replace

import numpy as np

from genesuite.genes.gene import Gene
from genesuite.methods.ssa.phylo.evidence import CodonEvidence
from genesuite.methods.ssa.phylo.features import TELLING
from genesuite.methods.ssa.phylo.relatives import NEAR_STOP, STOP

MOST_LACKING = 0.2  # of the relatives may lack a stop that is read through
LIKELY, EARLY, LONG_GAP = 0.5, 90, 200


def judged_by_relatives(genes: list[Gene], evidence: CodonEvidence) -> list[Gene]:
    """Genes along the evidence's strand. An extension becomes the whole read-through protein."""
    size = evidence.lineages.size
    hosts = {gene.right % size: gene for gene in genes if _is_read_through(gene, evidence)}
    judged = []
    for gene in genes:
        host = hosts.get(gene.left % size)
        if host and gene.partial_start and len(gene.parts) == 1 and "known" not in gene.attributes:
            gene = _joined(host, gene, size)
        if "known" not in gene.attributes and _stops_early(gene, evidence):
            gene = _flagged(gene, "stop_not_in_relatives")
        if "known" not in gene.attributes and _spans_long_gap(gene, evidence):
            gene = _flagged(gene, "spans_long_gap")
        judged.append(gene)
    return judged


def _is_read_through(gene: Gene, evidence: CodonEvidence) -> bool:
    stop, relatives = np.array([gene.right - 3]), evidence.relatives
    return bool(
        float(gene.attributes.get("readthrough_probability", 0)) > LIKELY
        and relatives.witnesses(stop) @ relatives.weights >= TELLING
        and relatives.lacking(STOP, stop) <= MOST_LACKING
    )


def _joined(host: Gene, extension: Gene, size: int) -> Gene:
    (start, end), rest = host.parts[-1], extension.length
    if host.length + rest > size:
        return extension
    flags = set(extension.attributes.get("flag", "").split(","))
    flags -= {"", "possible_readthrough_extension"}
    return replace(
        host,
        parts=(*host.parts[:-1], (start, end + rest)),
        partial_end=extension.partial_end,
        probability=extension.probability,
    ).noting(flag=",".join(["inferred_readthrough", *sorted(flags)]))


def _stops_early(gene: Gene, evidence: CodonEvidence) -> bool:
    """Whether two or more relatives are there, and nearly all read well beyond this stop."""
    relatives, stop = evidence.relatives, gene.right - 3
    if gene.partial_end or stop + EARLY >= len(evidence.changes):
        return False
    beyond = np.arange(stop, stop + EARLY, 3)
    present = relatives.witnesses(beyond).all(axis=0)
    stopping = relatives.have(NEAR_STOP, beyond[:1])[0] | relatives.have(STOP, beyond).any(axis=0)
    return bool(present.sum() >= 2 and stopping[present].mean() <= 0.1)


def _spans_long_gap(gene: Gene, evidence: CodonEvidence) -> bool:
    """Whether most relatives have a long stretch within the gene that this row lacks.

    That may be a deletion, or bases that were never read and so hide stops and frames.
    """
    relatives = evidence.relatives
    for start, end in gene.parts:
        columns = relatives.columns.take(np.arange(start, end), mode="wrap")
        for at in np.flatnonzero(np.diff(columns) > LONG_GAP):
            there = relatives.signals.trusted[columns[at] : columns[at + 1] + 1]
            others = there.any(axis=0) & (np.arange(there.shape[1]) != relatives.row)
            if 2 * (there.sum(axis=0) > LONG_GAP).sum() > others.sum():
                return True
    return False


def _flagged(gene: Gene, flag: str) -> Gene:
    return gene.noting(flag=",".join(filter(None, [gene.attributes.get("flag"), flag])))
