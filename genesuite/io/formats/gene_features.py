"""Genes as the features that GFF3 shows, with NCBI's attributes for partial ends and events.

Eukaryotic genes are gene > mRNA > exon, UTR and CDS, and all others gene > CDS.
"""

from collections.abc import Iterator

from genesuite.genes.feature import Feature
from genesuite.genes.gene import Annotation, Gene
from genesuite.io.formats.gff.terms import MATURE_PEPTIDES
from genesuite.io.formats.qualifiers import QUALIFIERS, attribute_values


def gene_features(annotation: Annotation, program: str) -> Iterator[Feature]:
    for name, transcripts in annotation.named_loci():
        locus = locus_feature(name, transcripts, annotation.code.table, program)
        for child in locus.children:
            if child.cds and child.cds.exons:
                *exons, cds = child.children
                child.children = (*exons, *_utr_features(child, child.cds), cds)
        yield locus


def _utr_features(transcript: Feature, gene: Gene) -> Iterator[Feature]:
    """One for each exon's part outside the CDS, in reading order."""
    left, right = gene.left, gene.right
    before = [(start, min(end, left)) for start, end in gene.exons if start < left]
    after = [(max(start, right), end) for start, end in gene.exons if end > right]
    for prime, word, parts in zip(
        (5, 3), ("five", "three"), (before, after)[:: gene.strand], strict=True
    ):
        for number, part in enumerate(parts[:: gene.strand], 1):
            yield Feature(
                f"{word}_prime_UTR",
                f"{transcript.name}.utr{prime}p{number}",
                gene.strand,
                (part,),
                program=transcript.program,
            )


def locus_feature(
    name: str, transcripts: list[tuple[str, Gene]], table: int | None, program: str
) -> Feature:
    """The `gene` feature of these transcripts, which are given with their IDs."""
    own_name, first = transcripts[0]
    if not first.locus:
        return transcript_feature(own_name, first, table, program)
    children = tuple([transcript_feature(own, gene, table, program) for own, gene in transcripts])
    return Feature(
        "gene",
        name,
        first.strand,
        ((min(child.left for child in children), max(child.right for child in children)),),
        score=children[0].score,
        program=program,
        attributes={"partial": ("true",)} if first.partial else {},
        children=children,
    )


def transcript_feature(name: str, gene: Gene, table: int | None, program: str) -> Feature:
    """An mRNA with its exons and, last, its CDS; or a `gene` with its CDS, if it has no locus."""
    strand, score = gene.strand, None if gene.probability is None else round(gene.probability, 3)
    marks = _marks(gene)
    noted = marks.copy()
    for key, text in gene.attributes.items():
        noted[key] = attribute_values(key, text)
    table = gene.table or table
    # A eukaryotic CDS has a row for each exon, on which a transcript's notes would swell the file.
    of_cds = (marks if gene.locus else noted) | _translation(gene, table)
    if "transl_except" in noted:
        of_cds["transl_except"] = noted["transl_except"]
    cds = Feature(
        "CDS",
        f"{name}.cds",
        strand,
        gene.parts,
        score=score,
        program=program,
        phases=tuple(gene.phases()),
        attributes=of_cds,
        children=peptide_features(name, gene, program) if gene.peptides else (),
    )
    return Feature(
        "mRNA" if gene.locus else "gene",
        name,
        strand,
        ((gene.exons[0][0], gene.exons[-1][1]) if gene.exons else (gene.left, gene.right),),
        score=score,
        program=program,
        attributes=noted,
        children=(*_exon_features(name, gene, score, program), cds) if gene.locus else (cds,),
        cds=gene,
        table=table,
    )


def _exon_features(name: str, gene: Gene, score: float | None, program: str) -> list[Feature]:
    return [
        Feature("exon", f"{name}.exon{number}", gene.strand, (exon,), score=score, program=program)
        for number, exon in enumerate(gene.exons[:: gene.strand] or gene.parts, 1)
    ]


def peptide_features(name: str, gene: Gene, program: str) -> tuple[Feature, ...]:
    features = []
    for number, peptide in enumerate(gene.peptides, 1):
        own = Gene(
            gene.strand,
            gene.parts_of(peptide),
            partial_start=peptide.partial_start,
            partial_end=peptide.partial_end,
        )
        product = {"product": (peptide.product,)} if peptide.product else {}
        features.append(
            Feature(
                MATURE_PEPTIDES[0],
                f"{name}.peptide{number}",
                gene.strand,
                own.parts,
                program=program,
                attributes=_marks(own) | product,
            )
        )
    return tuple(features)


def _marks(gene: Gene) -> dict[str, tuple[str, ...]]:
    """Its name, open ends and frameshift, which both a transcript and its CDS state."""
    marks: dict[str, tuple[str, ...]] = {"Name": (gene.name,)} if gene.name else {}
    if gene.partial_start or gene.partial_end:
        open_left, open_right = (gene.partial_start, gene.partial_end)[:: gene.strand]
        marks["partial"] = ("true",)
        if open_left:
            marks["start_range"] = ".", str(gene.left + 1)
        if open_right:
            marks["end_range"] = str(gene.right), "."
    if gene.frameshift:
        marks["frameshift"] = (gene.frameshift,)
    return marks


def _translation(gene: Gene, table: int | None) -> dict[str, tuple[str, ...]]:
    """What a reader needs to translate the CDS."""
    stated: dict[str, tuple[str, ...]] = {"transl_table": (str(table),)} if table else {}
    if gene.events:
        exceptions = [own.exception for kind, own in QUALIFIERS.items() if gene.events_of(kind)]
        if exceptions:
            stated["exception"] = tuple(exceptions)
    return stated
