"""Writing GFF3: gene > CDS, sorted by position, with NCBI's attributes for partial ends."""

from collections.abc import Iterable, Iterator, Mapping

from genesuite.genes.gene import Annotation, Gene, Part
from genesuite.io.text import to_bytes


def format_gff3(annotations: Iterable[Annotation], source: str) -> bytes:
    lines = ["##gff-version 3"]
    for annotation in annotations:
        name, size = annotation.sequence.name, len(annotation.sequence)
        lines.append(f"##sequence-region {name} 1 {size}")
        rows = [row for named in annotation.named_genes() for row in _rows(annotation, *named)]
        if annotation.sequence.circular:
            tags = {"ID": f"{name}_region", "Is_circular": "true"}
            rows.insert(0, ("region", (0, size), None, ".", ".", tags))
        rows.sort(key=lambda row: row[1][0])  # stable, so parents stay before their children
        lines += [_line(name, source, *row) for row in rows]
    return to_bytes(lines)


def _rows(
    annotation: Annotation, name: str, gene: Gene
) -> Iterator[tuple[str, Part, float | None, str, str, Mapping[str, str]]]:
    strand = "+" if gene.strand > 0 else "-"
    open_left, open_right = (gene.partial_start, gene.partial_end)[:: gene.strand]
    shared = {
        "Name": gene.name,
        "partial": "true" if gene.partial else None,
        "start_range": f".,{gene.left + 1}" if open_left else None,
        "end_range": f"{gene.right},." if open_right else None,
        "frameshift": gene.frameshift,
        **gene.attributes,
    }
    tags = {key: value for key, value in shared.items() if value}
    yield "gene", (gene.left, gene.right), gene.probability, strand, ".", {"ID": name} | tags
    tags = {"ID": f"{name}.cds", "Parent": name, **tags, "transl_table": str(annotation.code.table)}
    if gene.frameshift == "ribosomal_slippage":
        tags["exception"] = "ribosomal slippage"
    for part, phase in zip(gene.parts, gene.phases(), strict=True):
        yield "CDS", part, gene.probability, strand, str(phase), tags


def _line(
    seqid: str,
    source: str,
    kind: str,
    part: Part,
    probability: float | None,
    strand: str,
    phase: str,
    tags: Mapping[str, str],
) -> str:
    from gffutils.feature import Feature

    score = "." if probability is None else f"{probability:.3f}"
    names = ("ID", "Parent", "Name")  # text from the input: a comma in it is no separator
    values = {key: [value] if key in names else value.split(",") for key, value in tags.items()}
    start, end = part
    return str(
        Feature(seqid, source, kind, start + 1, end, score, strand, phase, values, keep_order=False)
    )
