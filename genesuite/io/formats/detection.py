"""Telling the format of an annotation or evidence file from its first row."""

import itertools
import re
from collections.abc import Iterable, Iterator

from genesuite.errors import InputError
from genesuite.io.formats import blast, repeatmasker
from genesuite.io.formats.genbank import is_genbank
from genesuite.io.formats.gff.rows import EXONERATE_TEXT
from genesuite.io.formats.rows import cells, is_data

EMPTY = "empty"
GFF = "GFF"
EXONERATE = "exonerate's GFF2"
GENBANK = "GenBank"
BED = "BED"
ZFF = "ZFF"
PSL = "PSL"
PAF = "PAF"
BLAST = "a BLAST table"
STAR = "a STAR junction table"
JUNCTIONS = "a list of junctions"
REPEATMASKER = "RepeatMasker's table"
BAM = "BAM"
SAM = "SAM"

# A row's shape has one letter for each cell: n for a whole number, d for digits with a point or
# separators, s for a strand, and t for any other text.
_SHAPES = {
    "n{8,9}s": PSL,
    "...n{7}..": BLAST,
    ".n{8}$": STAR,
    "..n{4}..n.": BLAST,  # in the order of Galaxy's DIAMOND
    ".nnn[st].n{6}": PAF,
    ".n.nn..n.t": "is SAM without its header; give the BAM file, or use samtools view -h",
    "..tnn.[st]": GFF,
    ".nns$": JUNCTIONS,
    ".nn": BED,
}
# These are tried only on a row of no such shape, since a sequence's name may begin in any way.
_BEGINNINGS = {
    **dict.fromkeys(("@HD\t", "@SQ\t", "@RG\t", "@PG\t", "@CO\t"), SAM),
    **dict.fromkeys(EXONERATE_TEXT, EXONERATE),
    "CRAM": "is CRAM; convert it to BAM",
    "<?xml": "is XML; give BLAST hits as a table (-outfmt 6)",
    "@": "is FASTQ; align the reads to the genome and give the BAM file",
}


def detect(lines: Iterable[str], source: str) -> tuple[str, Iterator[str]]:
    """The format, and all the lines again, so that a pipe is read only once."""
    stream = iter(lines)
    first, head = list(itertools.islice(stream, 50)), []
    stream = itertools.chain(first, stream)
    if first and first[0].startswith("BAM\x01"):
        return BAM, stream
    if is_genbank(first):
        return GENBANK, stream
    for line in stream:
        head.append(line)
        if line.startswith("##FASTA"):
            return GFF, itertools.chain(head, stream)
        if blast.is_header(line):
            return BLAST, itertools.chain(head, stream)
        if repeatmasker.HEADING.match(line) or repeatmasker.ROW.match(line):
            return REPEATMASKER, itertools.chain(head, stream)
        if is_data(line) and not line.lstrip('"').startswith(">"):
            return _format(head, source), itertools.chain(head, stream)
    return EMPTY, (line for line in head if line.startswith("#"))


def _format(head: list[str], source: str) -> str:
    line = head[-1]
    shape = "".join(map(_letter, blast.split(line) if blast.is_csv(line) else cells(line)))
    if any(text.startswith(">") for text in head):
        if shape.startswith("tnn"):
            return ZFF
        raise InputError(
            f"{source}: holds sequences, not their places on a genome; align them first, "
            "with miniprot or minimap2, say"
        )
    found = [form for pattern, form in _SHAPES.items() if re.match(pattern, shape)]
    found += [form for mark, form in _BEGINNINGS.items() if line.startswith(mark)]
    if not found:
        raise InputError(
            f"{source}, line {len(head)}: {line[:30]!r} is in no known format; give GFF3, GTF, "
            "ZFF, PSL, PAF, BED, BAM or a BLAST table, as tab-separated UTF-8 text "
            "with positions as plain whole numbers"
        )
    if found[0].startswith("is "):
        raise InputError(f"{source}: {found[0]}")
    is_exonerate = found[0] == GFF and "\texonerate:" in line and "ID=" not in line
    return EXONERATE if is_exonerate else found[0]


def _letter(cell: str) -> str:
    if cell.isdecimal():
        return "n"
    if re.fullmatch(r"\d[\d.,\s]*", cell):
        return "d"
    return "s" if re.fullmatch("[-+]+", cell) else "t"
