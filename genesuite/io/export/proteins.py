"""Exported proteins and CDS as FASTA, and proteins and GFF in Prodigal's layout."""

from collections.abc import Iterator

import numpy as np

from genesuite import __version__
from genesuite.genes.feature import Feature
from genesuite.genes.sequence import Sequence
from genesuite.io.export.gff import whole_codons
from genesuite.io.export.products import plain_text
from genesuite.io.export.records import Record, Transcript
from genesuite.io.formats import gff3
from genesuite.io.formats.fasta import wrapped
from genesuite.io.text import to_bytes


def format_fasta(records: list[Record], translated: bool) -> bytes:
    """Headers are an ID and a product, as Prokka's, and then any frameshift and flags."""
    lines = []
    for record in records:
        for _, own in record.proteins():
            marks = (f"[{key}={text}]" for key, text in _doubts(own).items())
            lines.append(" ".join([f">{own.name}", plain_text(own.product), *marks]))
            lines += wrapped(own.protein if translated else own.gene.nucleotides(record.sequence))
    return to_bytes(lines)


def _doubts(transcript: Transcript) -> dict[str, str]:
    stated = {"frameshift": transcript.gene.frameshift, "flag": ",".join(transcript.gene.flags)}
    return {key: text for key, text in stated.items() if text}


def format_prodigal_proteins(records: list[Record]) -> bytes:
    lines = []
    for seqnum, record in enumerate(records, 1):
        for number, (row, own) in enumerate(_prodigal_rows(record, seqnum), 1):
            tags = "".join(f";{key}={','.join(values)}" for key, values in row.attributes.items())
            name = f">{record.sequence.name}_{number}"
            lines.append(
                f"{name} # {row.left + 1} # {row.right} # {row.strand} # ID={row.name}{tags}"
            )
            lines += wrapped(own.protein + "*" * (not own.gene.partial_end))
    return to_bytes(lines)


def format_prodigal_gff(records: list[Record]) -> bytes:
    """One row a gene, since CheckM takes every row for one."""
    parts = [gff3.joined([])]
    for seqnum, record in enumerate(records, 1):
        sequence = record.sequence
        comments = [
            f'# Sequence Data: seqnum={seqnum};seqlen={len(sequence)};seqhdr="{sequence.name}"',
            f"# Model Data: version=genesuite.v{__version__};"
            f"gc_cont={100 * _gc(sequence.letters):.2f};transl_table={record.code.table}",
        ]
        rows = (row for row, _ in _prodigal_rows(record, seqnum))
        parts += [to_bytes(comments), gff3.format_rows(sequence, rows)]
    return b"".join(parts)


def _prodigal_rows(record: Record, seqnum: int) -> Iterator[tuple[Feature, Transcript]]:
    ordered = sorted((own for _, own in record.proteins()), key=lambda own: own.gene.left)
    for number, own in enumerate(ordered, 1):
        row = Feature(
            "CDS",
            f"{seqnum}_{number}",
            own.gene.strand,
            (whole_codons(own.gene),),
            score=own.gene.probability,
            program=own.program,
            phases=(0,),
            attributes={key: (text,) for key, text in _prodigal_tags(own, record.sequence).items()},
        )
        yield row, own


def _prodigal_tags(transcript: Transcript, sequence: Sequence) -> dict[str, str]:
    """Prodigal's own come first and in its order, since many scripts take them by position."""
    gene, letters = transcript.gene, transcript.gene.nucleotides(sequence)
    open_ends = (gene.partial_start, gene.partial_end)[:: gene.strand]
    return {
        "partial": "".join(str(int(is_open)) for is_open in open_ends),
        "start_type": "Edge" if gene.partial_start else letters[:3],
        "rbs_motif": "None",
        "rbs_spacer": "None",
        "gc_cont": f"{_gc(letters):.3f}",
        "gene_id": transcript.name,
        **_doubts(transcript),
    }


def _gc(letters: str) -> float:
    codes = np.frombuffer(letters.encode(), dtype=np.uint8)
    return int(np.count_nonzero((codes == ord("G")) | (codes == ord("C")))) / len(letters)
