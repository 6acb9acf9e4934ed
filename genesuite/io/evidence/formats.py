"""Telling the format of an evidence file from its first row."""

import itertools
import re
from collections.abc import Mapping

from genesuite.errors import InputError
from genesuite.genes.evidence import Source
from genesuite.io.evidence import tables
from genesuite.io.evidence.bam import read_bam
from genesuite.io.evidence.gff import parse_gff
from genesuite.io.gff_rows import EXONERATE_TEXT
from genesuite.io.text import label, stream_lines

_OTHER_FORMATS = {
    "CRAM": "is CRAM; convert it to BAM",
    "LOCUS": "is GenBank; give its genes as GFF3",
    "<?xml": "is XML; give BLAST hits as a table (-outfmt 6)",
    "@": "looks like FASTQ reads; align them to the genome and give the BAM file",
}


def read_file(path: str, lengths: Mapping[str, int], kind: str | None) -> list[Source]:
    """The sources in one file, named by their label in it. `lengths` are the genome's."""
    stream, source = stream_lines(path), label(path)
    head: list[str] = []
    for line in stream:
        head.append(line)
        if tables.is_data(line) and not line.startswith((">", "qseqid", "qaccver")):
            break
    else:
        return []
    lines, row = itertools.chain(head, stream), tables.cells(line)
    # One letter for each cell: a whole number, a strand, or anything else.
    shape = "".join("n" if x.isdecimal() else "s" if re.match(r"[-+]+$", x) else "t" for x in row)
    if re.match("BAM\x01|@(HD|SQ|RG|PG|CO)\t", line):
        return read_bam(path, lengths)
    if any(text.startswith(">") for text in head):
        if not re.match("tnn", shape):
            raise InputError(
                f"{source}: holds sequences, not evidence; align them to the genome first, "
                "with miniprot or minimap2, say"
            )
        return tables.parse_zff(lines, source)
    if re.match("n{8,9}s", shape):
        return tables.parse_psl(lines, source)
    if re.match("...n{7}..", shape):
        return tables.parse_blast(lines, source, lengths)
    if re.fullmatch(".n{8}", shape):
        return tables.parse_star(lines, source)
    if re.match(".nnns.n{5}", shape):
        raise InputError(f"{source}: is PAF; give the aligner's GFF3, SAM or BAM output")
    if re.match(".nn", shape):
        return tables.parse_bed(lines, source, kind)
    if re.match("..tnn", shape) or line.startswith(EXONERATE_TEXT):
        return parse_gff(lines, source)
    cause = next((text for mark, text in _OTHER_FORMATS.items() if line.startswith(mark)), None)
    raise InputError(
        f"{source}: {cause}"
        if cause
        else f"{source}, line {len(head)}: {line[:30]!r} is in no known format; give GFF3, GTF, "
        "ZFF, PSL, BED, BAM or the 12 standard BLAST columns, as tab-separated UTF-8 text"
    )
