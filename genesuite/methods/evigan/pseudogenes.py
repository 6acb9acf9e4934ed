"""Keeping out of the gene set what a source has marked as a pseudogene."""

from collections import defaultdict
from collections.abc import Iterable

from genesuite.genes.evidence import Source, Structure
from genesuite.genes.gene import Gene
from genesuite.intervals import Cover, columns
from genesuite.methods.evigan.results import Doubt, Locus

WITHIN = 0.5  # the share of a CDS on a pseudogene's exons from which it is that pseudogene


def marked_by(sources: Iterable[Source]) -> dict[str, list[Structure]]:
    """By sequence, for those that have any."""
    found: dict[str, list[Structure]] = defaultdict(list)
    for source in sources:
        for name, chains in source.chains.items():
            if own := [chain for chain in chains if chain.pseudogene]:
                found[name] += own
    return found


def replaced(loci: list[Locus], marked: Iterable[Structure]) -> list[Locus]:
    """The loci of a sequence, with the pseudogenes in place of those that lie on them."""
    distinct = sorted({(own.strand, own.blocks) for own in marked})
    covers = {
        sign: Cover.of([part for strand, own in distinct if strand != -sign for part in own])
        for sign in (1, -1)
    }

    def is_marked(gene: Gene) -> bool:
        left, right = columns(gene.parts, 2)
        return bool(covers[gene.strand](left, right).sum() >= WITHIN * gene.length)

    pseudogenes = (Gene(strand or 1, blocks[:: strand or 1]) for strand, blocks in distinct)
    listed = [Locus((), (gene,), Doubt.PSEUDOGENE) for gene in pseudogenes]
    return [locus for locus in loci if not is_marked(locus.first)] + listed
