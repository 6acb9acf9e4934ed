"""Writing GFF3, sorted by position, with NCBI's attributes for partial ends.

Eukaryotic genes are gene > mRNA > exon and CDS, and all others gene > CDS.
"""

from collections.abc import Iterable, Iterator, Mapping

from genesuite.genes.gene import Annotation, Gene, Part
from genesuite.genes.sequence import Sequence
from genesuite.io.text import to_bytes

Row = tuple[int, str]  # its position, and columns 3 to 9
_EXCEPTIONS = {"ribosomal_slippage": "ribosomal slippage", "indel": "low-quality sequence region"}
_ESCAPES = {code: f"%{code:02X}" for code in (*range(32), 127, *b"%;=&,")}


def format_gff3(annotations: Iterable[Annotation], source: str) -> bytes:
    lines = ["##gff-version 3"]
    for annotation in annotations:
        lines += sequence_lines(annotation.sequence, source)
        table = annotation.code.table
        rows = [own for locus in annotation.named_loci() for own in gene_rows(*locus, table)]
        rows.sort(key=lambda own: own[0])  # stable, so parents stay before their children
        lines += [f"{annotation.sequence.name}\t{source}\t{text}" for _, text in rows]
    return to_bytes(lines)


def sequence_lines(sequence: Sequence, source: str) -> Iterator[str]:
    yield f"##sequence-region {sequence.name} 1 {len(sequence)}"
    if sequence.circular:
        tags = f"ID={escaped(sequence.name)}_region;Is_circular=true"
        yield f"{sequence.name}\t{source}\tregion\t1\t{len(sequence)}\t.\t.\t.\t{tags}"


def gene_rows(name: str, transcripts: list[tuple[str, Gene]], table: int | None) -> Iterator[Row]:
    name, first = escaped(name), transcripts[0][1]
    if first.locus:
        left, right = zip(*(_span(gene) for _, gene in transcripts), strict=True)
        tags = f"ID={name}" + ";partial=true" * bool(first.partial)
        yield row("gene", (min(left), max(right)), first.strand, first.probability, ".", tags)
    for own, gene in transcripts:
        own, shared, notes = escaped(own), _tags(gene), format_attributes(gene.attributes)
        common = gene.strand, gene.probability
        kind, ids = ("mRNA", f"ID={own};Parent={name}") if gene.locus else ("gene", f"ID={own}")
        yield row(kind, _span(gene), *common, ".", ids + shared + notes)
        exons = (gene.exons[:: gene.strand] or gene.parts) if gene.locus else ()
        for number, part in enumerate(exons, 1):
            yield row("exon", part, *common, ".", f"ID={own}.exon{number};Parent={own}")
        # Repeated on every exon, a transcript's notes would swell the file.
        tags = f"ID={own}.cds;Parent={own}{shared}" + notes * (not gene.locus)
        tags += f";transl_table={table}" if table else ""
        if gene.frameshift in _EXCEPTIONS:
            tags += f";exception={_EXCEPTIONS[gene.frameshift]}"
        for part, phase in zip(gene.parts, gene.phases(), strict=True):
            yield row("CDS", part, *common, str(phase), tags)


def row(kind: str, part: Part, strand: int, score: float | None, phase: str, tags: str) -> Row:
    text = "." if score is None else f"{score:.3f}"
    return part[0], f"{kind}\t{part[0] + 1}\t{part[1]}\t{text}\t{'.+-'[strand]}\t{phase}\t{tags}"


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def format_attributes(attributes: Mapping[str, str]) -> str:
    """A comma in these separates values."""
    return "".join(f";{k}={escaped(text).replace('%2C', ',')}" for k, text in attributes.items())


def _span(gene: Gene) -> Part:
    return (gene.exons[0][0], gene.exons[-1][1]) if gene.exons else (gene.left, gene.right)


def _tags(gene: Gene) -> str:
    tags = f";Name={escaped(gene.name)}" if gene.name else ""
    if gene.partial_start or gene.partial_end:
        open_left, open_right = (gene.partial_start, gene.partial_end)[:: gene.strand]
        tags += ";partial=true" + f";start_range=.,{gene.left + 1}" * open_left
        tags += f";end_range={gene.right},." * open_right
    return tags + (f";frameshift={escaped(gene.frameshift)}" if gene.frameshift else "")
