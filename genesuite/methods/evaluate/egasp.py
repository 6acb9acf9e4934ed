"""Exons, transcripts and genes, each right only if exact (Guigó et al. 2006)."""

from collections import Counter, defaultdict

from genesuite.genes.gene import Annotation
from genesuite.intervals import Part, merged

Structure = tuple[int, tuple[Part, ...]]


def egasp_counts(reference: Annotation, predicted: Annotation) -> Counter[str]:
    """A gene is right if one of its transcripts is. Calling it twice earns nothing."""
    known_genes, called_genes = _genes(reference), _genes(predicted)
    known, called = (set[Structure]().union(*genes) for genes in (known_genes, called_genes))
    exons, called_exons = ({(s, p) for s, parts in own for p in parts} for own in (known, called))
    found = sum(bool(gene & called) for gene in known_genes)
    return Counter(
        exons=len(exons),
        exons_called=len(called_exons),
        exons_right=len(exons & called_exons),
        transcripts=len(known),
        transcripts_called=len(called),
        transcripts_right=len(known & called),
        loci=len(known_genes),
        loci_called=len(called_genes),
        loci_found=found,
        loci_right=min(found, sum(bool(gene & known) for gene in called_genes)),
    )


def _genes(annotation: Annotation) -> list[set[Structure]]:
    genes: dict[object, set[Structure]] = defaultdict(set)
    for number, gene in enumerate(annotation.genes):
        parts = merged(gene.parts) if len(gene.parts) > 1 else gene.parts
        genes[gene.locus or number].add((gene.strand, parts))
    return list(genes.values())
