"""Writing BED12. The score is the probability times 1000."""

from collections.abc import Iterable, Iterator

from genesuite.genes.gene import Annotation, Gene, Part
from genesuite.io.text import to_bytes


def format_bed(annotations: Iterable[Annotation]) -> bytes:
    lines = []
    for annotation in annotations:
        rows = [
            (blocks, name, gene)
            for name, gene in annotation.named_genes()
            for blocks in _blocks(gene, len(annotation.sequence))
        ]
        for blocks, name, gene in sorted(rows, key=lambda row: row[0][0][0]):
            left, right = blocks[0][0], blocks[-1][1]
            score = round(1000 * (gene.probability or 0))
            strand = "+" if gene.strand > 0 else "-"
            sizes = ",".join(str(end - start) for start, end in blocks)
            offsets = ",".join(str(start - left) for start, _ in blocks)
            fields = annotation.sequence.name, left, right, name, score, strand, left, right, 0
            lines.append("\t".join(map(str, (*fields, len(blocks), sizes, offsets))))
    return to_bytes(lines)


def _blocks(gene: Gene, size: int) -> Iterator[list[Part]]:
    """BED blocks may neither overlap nor pass the end, so a gene over the origin takes two rows."""
    for turn in range(0, gene.right, size):
        blocks, reached = [], 0
        for start, end in sorted(gene.parts):
            start, end = max(start - turn, reached), min(end - turn, size)
            if start < end:
                blocks.append((start, end))
                reached = end
        if blocks:
            yield blocks


def format_sites(annotations: Iterable[Annotation]) -> bytes:
    """BED8: the stretch in which a frameshift lies, with its likeliest base as the thick part."""
    lines = []
    for annotation in annotations:
        for site in annotation.sites:
            score, strand = round(1000 * (site.probability or 0)), "+" if site.strand > 0 else "-"
            fields = site.start, site.end, site.kind, score, strand, site.best, site.best + 1
            lines.append("\t".join(map(str, (annotation.sequence.name, *fields))))
    return to_bytes(lines)
