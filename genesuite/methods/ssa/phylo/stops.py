"""What the relatives say about a gene's stop codon: that it is read through, or is this row's own.

In one sequence, read-through and a nonsense mutation look the same.
"""

from dataclasses import replace

import numpy as np

from genesuite.genes.gene import Gene
from genesuite.methods.ssa.phylo.evidence import CodonEvidence
from genesuite.methods.ssa.phylo.features import TELLING
from genesuite.methods.ssa.phylo.relatives import NEAR_STOP, STOP

MOST_LACKING = 0.2  # of the relatives may lack a stop that is read through
LIKELY, EARLY = 0.5, 90


def with_stops_judged(genes: list[Gene], evidence: CodonEvidence) -> list[Gene]:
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


def _flagged(gene: Gene, flag: str) -> Gene:
    return gene.noting(flag=",".join(filter(None, [gene.attributes.get("flag"), flag])))
