"""Writing GFF3, sorted by position, with NCBI's attributes for partial ends.

Eukaryotic genes are gene > mRNA > exon and CDS, and all others gene > CDS.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from genesuite.genes.gene import Annotation, Gene, Part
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
        rows = [row for locus in annotation.named_loci() for row in _rows(*locus, table)]
        rows.sort(key=lambda row: row[0])  # stable, so parents stay before their children
        lines += [f"{seqid}\t{source}\t{text}" for _, text in rows]
    return to_bytes(lines)


def _rows(name: str, transcripts: list[tuple[str, Gene]], table: int) -> Iterator[tuple[int, str]]:
    """The position and columns 3 to 9 of each line."""
    name, first = name.translate(_ESCAPES), transcripts[0][1]
    if first.locus:
        genes = [gene for _, gene in transcripts]
        left, right = min(gene.left for gene in genes), max(gene.right for gene in genes)
        partial = ";partial=true" * bool(first.partial)
        yield _row("gene", (left, right), first, ".", f"ID={name}{partial}")
    for own, gene in transcripts:
        own, tags = own.translate(_ESCAPES), _tags(gene)
        head = ("mRNA", f"ID={own};Parent={name}") if gene.locus else ("gene", f"ID={own}")
        yield _row(head[0], (gene.left, gene.right), gene, ".", head[1] + tags)
        # Repeated on every exon, a transcript's notes would swell the file.
        tags = (
            _tags(replace(gene, attributes={})) if gene.locus else tags
        ) + f";transl_table={table}"
        if gene.frameshift in _EXCEPTIONS:
            tags += f";exception={_EXCEPTIONS[gene.frameshift]}"
        for number, (part, phase) in enumerate(zip(gene.parts, gene.phases(), strict=True), 1):
            if gene.locus:
                yield _row("exon", part, gene, ".", f"ID={own}.exon{number};Parent={own}")
            yield _row("CDS", part, gene, str(phase), f"ID={own}.cds;Parent={own}{tags}")


def _row(kind: str, part: Part, gene: Gene, phase: str, tags: str) -> tuple[int, str]:
    score = "." if gene.probability is None else f"{gene.probability:.3f}"
    strand = "+" if gene.strand > 0 else "-"
    return part[0], f"{kind}\t{part[0] + 1}\t{part[1]}\t{score}\t{strand}\t{phase}\t{tags}"


def _tags(gene: Gene) -> str:
    tags = f";Name={gene.name.translate(_ESCAPES)}" if gene.name else ""
    if gene.partial_start or gene.partial_end:
        open_left, open_right = (gene.partial_start, gene.partial_end)[:: gene.strand]
        tags += ";partial=true" + f";start_range=.,{gene.left + 1}" * open_left
        tags += f";end_range={gene.right},." * open_right
    if gene.frameshift:
        tags += f";frameshift={gene.frameshift.translate(_ESCAPES)}"
    for key, values in gene.attributes.items():  # a comma in these separates values
        tags += f";{key}={values.translate(_ESCAPES).replace('%2C', ',')}"
    return tags
