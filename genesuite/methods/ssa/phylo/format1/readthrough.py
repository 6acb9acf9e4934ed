"""How a model of format 1 joins read-through. For later models the chain does that."""

from dataclasses import replace

import numpy as np

from genesuite.genes.events import Event, EventKind
from genesuite.genes.gene import Gene
from genesuite.methods.ssa.phylo.evidence import TELLING, CodonEvidence
from genesuite.methods.ssa.phylo.relatives import STOP

JOINED = 0.5  # the probability of read-through from which the two genes are one
MOST_WITHOUT_STOP = 0.2  # of the relatives may lack a stop that is read through


def read_through_joined(genes: list[Gene], evidence: CodonEvidence) -> list[Gene]:
    """Genes along the evidence's strand. An extension becomes the whole read-through protein."""
    size = evidence.lineages.size
    hosts = {gene.right % size: gene for gene in genes if _is_read_through(gene, evidence)}
    return [
        _joined(host, gene, size)
        if (host := hosts.get(gene.left % size))
        and gene.partial_start
        and len(gene.parts) == 1
        and not gene.known
        else gene
        for gene in genes
    ]


def _is_read_through(gene: Gene, evidence: CodonEvidence) -> bool:
    stop, relatives = np.array([gene.right - 3]), evidence.relatives
    return bool(
        (gene.readthrough_probability or 0) > JOINED
        and relatives.witnesses(stop) @ relatives.weights >= TELLING
        and relatives.lacking(STOP, stop) <= MOST_WITHOUT_STOP
    )


def _joined(host: Gene, extension: Gene, size: int) -> Gene:
    (start, end), rest = host.parts[-1], extension.length
    if host.length + rest > size:
        return extension
    flags = set(extension.flags) - {"possible_readthrough_extension"}
    event = Event(EventKind.READTHROUGH, (end - 3) % size, host.readthrough_probability)
    return replace(
        host,
        parts=(*host.parts[:-1], (start, end + rest)),
        partial_end=extension.partial_end,
        probability=extension.probability,
        readthrough_probability=None,
        events=(*host.events, event),
        flags=("inferred_readthrough", *sorted(flags)),
    )
