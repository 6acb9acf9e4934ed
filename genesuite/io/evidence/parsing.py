"""The sources in one file, whatever its format."""

from collections.abc import Iterable

from genesuite.genes.evidence import Source
from genesuite.genes.sequence import Sequence
from genesuite.io.evidence import gff, tables
from genesuite.io.formats import detection, junctions, paf, psl, repeatmasker, sam, zff
from genesuite.io.formats.genbank_features import GenbankFile
from genesuite.io.names import SequenceNames
from genesuite.io.text import label


def parse_sources(
    form: str, lines: Iterable[str], path: str, genome: list[Sequence], kind: str | None = None
) -> list[Source]:
    """Each is named by its label in the file, and has the file's sequence names."""
    source, lengths = label(path), {sequence.name: len(sequence) for sequence in genome}
    match form:
        case detection.BAM:
            return sam.read_bam(path, lengths)
        case detection.SAM:
            return sam.parse_sam(lines, source, lengths)
        case detection.ZFF:
            return zff.parse_zff(lines, source)
        case detection.PSL:
            return psl.parse_psl(lines, source)
        case detection.PAF:
            return paf.parse_paf(lines, source)
        case detection.BLAST:
            return tables.parse_blast(lines, source, SequenceNames(lengths))
        case detection.STAR:
            return junctions.parse_star(lines, source)
        case detection.JUNCTIONS:
            return junctions.parse_list(lines, source, {own.name: own for own in genome})
        case detection.REPEATMASKER:
            return repeatmasker.parse_out(lines, source)
        case detection.BED:
            return tables.parse_bed(lines, source, kind)
        case detection.GENBANK:
            file = GenbankFile(list(lines), source)
            rows = (row for own in file.sequences() for row in file.rows(own.name, own))
            return gff.sources_in(rows, source, genome, kind, file.circular)
    return gff.parse_gff(lines, source, genome, kind)
