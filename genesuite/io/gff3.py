"""Writing GFF3: gene > CDS, sorted by position, with NCBI's attributes for partial ends."""

from collections.abc import Iterable, Iterator

from genesuite.genes.gene import Annotation, Gene
from genesuite.io.text import to_bytes

_EXCEPTIONS = {"ribosomal_slippage": "ribosomal slippage", "indel": "low-quality sequence region"}
_ESCAPES = {code: f"%{code:02X}" for code in (*range(32), 127, *b"%;=&,")}


def format_gff3(annotations: Iterable[Annotation], source: str) -> bytes:
    lines = ["##gff-version 3"]
    for annotation in annotations:
        seqid, size = annotation.sequence.name, len(annotation.sequence)
        lines.append(f"##sequence-region {seqid} 1 {size}")
        if annotation.sequence.circular:
            tags = f"ID={seqid.translate(_ESCAPES)}_region;Is_circular=true"
            lines.append(f"{seqid}\t{source}\tregion\t1\t{size}\t.\t.\t.\t{tags}")
        table = annotation.code.table
        rows = [row for name, gene in annotation.named_genes() for row in _rows(name, gene, table)]
        rows.sort(key=lambda row: row[0])  # stable, so parents stay before their children
        lines += [f"{seqid}\t{source}\t{text}" for _, text in rows]
    return to_bytes(lines)


def _rows(name: str, gene: Gene, table: int) -> Iterator[tuple[int, str]]:
    """The position and columns 3 to 9 of each line."""
    name, left, right = name.translate(_ESCAPES), gene.left, gene.right
    score = "." if gene.probability is None else f"{gene.probability:.3f}"
    middle = f"{score}\t{'+' if gene.strand > 0 else '-'}"
    tags = f";Name={gene.name.translate(_ESCAPES)}" if gene.name else ""
    if gene.partial_start or gene.partial_end:
        open_left, open_right = (gene.partial_start, gene.partial_end)[:: gene.strand]
        tags += ";partial=true" + f";start_range=.,{left + 1}" * open_left
        tags += f";end_range={right},." * open_right
    if gene.frameshift:
        tags += f";frameshift={gene.frameshift.translate(_ESCAPES)}"
    for key, values in gene.attributes.items():  # a comma in these separates values
        tags += f";{key}={values.translate(_ESCAPES).replace('%2C', ',')}"
    yield left, f"gene\t{left + 1}\t{right}\t{middle}\t.\tID={name}{tags}"
    tags += f";transl_table={table}"
    if gene.frameshift in _EXCEPTIONS:
        tags += f";exception={_EXCEPTIONS[gene.frameshift]}"
    for (start, end), phase in zip(gene.parts, gene.phases(), strict=True):
        yield (
            start,
            f"CDS\t{start + 1}\t{end}\t{middle}\t{phase}\tID={name}.cds;Parent={name}{tags}",
        )
