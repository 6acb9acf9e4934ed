"""Exported genes as GFF3 and GTF, and as the GFF3 that Roary and Panaroo read."""

from collections.abc import Iterator
from dataclasses import replace

from genesuite.errors import some, warn
from genesuite.genes.events import EventKind
from genesuite.genes.feature import Attributes, Feature
from genesuite.genes.gene import Gene
from genesuite.io.export.records import Locus, Record, Transcript
from genesuite.io.formats import gff3, gtf
from genesuite.io.formats.fasta import wrapped
from genesuite.io.formats.gene_features import locus_feature
from genesuite.io.text import to_bytes

OLD_ID = "original_id"
PANAROO_SHORTEST = 34  # bases of a CDS


def format_gff3(records: list[Record], with_fasta: bool) -> bytes:
    rows = gff3.format_features((own.sequence, map(_tree, own.loci)) for own in records)
    return rows + _fasta_section(records) if with_fasta else rows


def _fasta_section(records: list[Record]) -> bytes:
    lines = (
        x for own in records for x in (f">{own.sequence.name}", *wrapped(own.sequence.letters))
    )
    return to_bytes(["##FASTA", *lines])


def _names(locus: Locus) -> dict[str, tuple[str, ...]]:
    stated = {"locus_tag": locus.tag, "gene": locus.symbol}
    return {key: (text,) for key, text in stated.items() if text}


def _old_id(own: Locus | Transcript) -> Attributes:
    """An ID that an earlier export replaced stays, unless this one replaces another."""
    notes = own.notes if isinstance(own, Locus) else own.gene.notes
    old = own.old_id if own.name != own.old_id else notes.get(OLD_ID)
    return {OLD_ID: (old,)} if old else {}


def _described(locus: Locus, transcript: Transcript) -> dict[str, tuple[str, ...]]:
    stated = {**_names(locus), **_old_id(transcript), "product": (transcript.product,)}
    if transcript.inference:
        stated["inference"] = (transcript.inference,)
    if transcript.defect:
        stated |= {"pseudo": ("true",), "Note": (transcript.defect_note,)}
    return stated


def _state(feature: Feature, attributes: Attributes) -> None:
    """These come last, also if an earlier export had stated them."""
    others = {key: values for key, values in feature.attributes.items() if key not in attributes}
    feature.attributes = {**others, **attributes}


def _tree(locus: Locus) -> Feature:
    if locus.feature:
        top = replace(locus.feature, name=locus.name)
    else:
        first = locus.transcripts[0]
        genes = [(own.name, own.gene) for own in locus.transcripts]
        top = locus_feature(locus.name, genes, first.code.table, first.program)
        if not first.gene.locus:
            _describe_transcript(top, locus, first)
            return top
        for feature, own in zip(top.children, locus.transcripts, strict=True):
            _describe_transcript(feature, locus, own)
    _state(top, {**_names(locus), **_old_id(locus)})
    return top


def _describe_transcript(feature: Feature, locus: Locus, transcript: Transcript) -> None:
    """The transcript's row and its CDS both state the names, since readers differ in which."""
    stated, cds = _described(locus, transcript), feature.children[-1]
    cds.children = tuple(
        replace(peptide, name=f"{transcript.name}.peptide{number}")
        for number, peptide in enumerate(transcript.peptides, 1)
    )
    _state(feature, stated)
    _state(cds, stated)


def format_gtf(records: list[Record]) -> bytes:
    """The genes that make proteins."""
    return b"".join(gtf.format_transcripts(own.sequence, _for_gtf(own)) for own in records)


def _for_gtf(record: Record) -> Iterator[gtf.Stated]:
    for locus, own in record.proteins():
        ids = {"gene_id": (locus.name,), "transcript_id": (own.name,)}
        yield gtf.Stated(own.gene, own.program, ids | _described(locus, own) | _cautions(own))


def _cautions(transcript: Transcript) -> dict[str, tuple[str, ...]]:
    gene = transcript.gene
    stated = {
        "transl_table": str(transcript.code.table),
        "frameshift": gene.frameshift,
        "transl_except": gene.attributes.get("transl_except"),
        "flag": ",".join(gene.flags),
    }
    return {key: (text,) for key, text in stated.items() if text}


def format_pangenome(records: list[Record]) -> bytes:
    """As Prokka writes it: a CDS is one row of whole codons, and the sequences follow.

    Panaroo stops at any other CDS, and Roary would translate each of its rows alone.
    """
    left_out: list[str] = []
    rows = gff3.format_features([(r.sequence, list(_plain_rows(r, left_out))) for r in records])
    if left_out:
        warn(
            f"--pangenome lacks {len(left_out):,} CDS that are not one open frame of "
            f"{PANAROO_SHORTEST} bases or more: {some(left_out)}"
        )
    return rows + _fasta_section(records)


def _plain_rows(record: Record, left_out: list[str]) -> Iterator[Feature]:
    for locus, transcript in record.proteins():
        gene = transcript.gene
        start, end = whole_codons(gene)
        reads_stop = any(x.residue != "M" for x in gene.events_of(EventKind.READTHROUGH))
        is_one_stretch = len(gene.parts) == 1 and end <= len(record.sequence)
        if not is_one_stretch or reads_stop or end - start < PANAROO_SHORTEST:
            left_out.append(transcript.name)
            continue
        yield Feature(
            "CDS",
            transcript.name,
            gene.strand,
            ((start, end),),
            score=gene.probability,
            program=transcript.program,
            phases=(0,),
            attributes=_described(locus, transcript) | _cautions(transcript),
        )


def whole_codons(gene: Gene) -> tuple[int, int]:
    """The gene's span, without the bases of a cut codon at either end."""
    left, right = (gene.phase, (gene.length - gene.phase) % 3)[:: gene.strand]
    return gene.left + left, gene.right - right
