"""Writing GTF 2.2, in which the stop codon lies outside the CDS. gffutils formats every row."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genesuite.genes.feature import Attributes
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import Sequence
from genesuite.intervals import Part, merged
from genesuite.io.text import to_bytes

_DIALECT = {
    "fmt": "gtf",
    "field separator": "; ",
    "keyval separator": " ",
    "multival separator": ",",
    "quoted GFF2 values": True,
    "repeated keys": True,
    "leading semicolon": False,
    "trailing semicolon": True,
    "semicolon in quotes": False,
    "order": [],
}
_CONTROL = re.compile(r"[\x00-\x1f]")
_IDS = "gene_id", "transcript_id"


class Stated(NamedTuple):
    gene: Gene
    program: str
    attributes: Attributes  # first gene_id and transcript_id, which all rows repeat


def format_transcripts(sequence: Sequence, transcripts: Iterable[Stated]) -> bytes:
    import gffutils

    lines = []
    row = gffutils.Feature(seqid=sequence.name, dialect=_DIALECT)  # filled in again for each row
    for gene, program, stated in transcripts:
        attributes = {key: list(map(_safe, values)) for key, values in stated.items()}
        ids = {key: attributes[key] for key in _IDS}
        row.source, row.strand = program, ".+-"[gene.strand]
        row.score = "." if gene.probability is None else f"{gene.probability:.3f}"
        for kind, (start, end), phase in _rows(gene):
            row.featuretype, row.start, row.end, row.frame = kind, start + 1, end, phase
            row.attributes = attributes if kind in ("transcript", "CDS") else ids
            lines.append(str(row))
    return to_bytes(lines)


def _safe(text: str) -> str:
    """GTF has no escapes, and most readers split at every semicolon."""
    return _CONTROL.sub(" ", text).replace('"', "'").replace(";", ",")


def _rows(gene: Gene) -> Iterator[tuple[str, Part, str]]:
    exons = gene.exons or merged(gene.parts)
    yield "transcript", (exons[0][0], exons[-1][1]), "."
    for exon in exons[:: gene.strand]:
        yield "exon", exon, "."
    coding = gene.length - 3 * (not gene.partial_end)
    yield from _stretch(gene, "CDS", 0, coding)
    yield from _stretch(gene, "start_codon", 0, 3 * (not gene.partial_start))
    yield from _stretch(gene, "stop_codon", coding, gene.length)


def _stretch(gene: Gene, kind: str, first: int, last: int) -> Iterator[tuple[str, Part, str]]:
    """The rows of the CDS's bases from `first` up to `last`, counted as they are read."""
    read = 0
    for start, end in gene.parts:
        begin, finish = max(first - read, 0), min(last - read, end - start)
        if begin < finish:
            part = (
                (start + begin, start + finish) if gene.strand > 0 else (end - finish, end - begin)
            )
            yield kind, part, str((gene.phase - read - begin) % 3)
        read += end - start
