"""The sources in one file, whatever its format."""

from collections.abc import Iterable, Mapping

from genesuite.errors import InputError
from genesuite.genes.evidence import Source
from genesuite.io import formats
from genesuite.io.evidence import tables
from genesuite.io.evidence.bam import read_bam
from genesuite.io.evidence.gff import parse_gff
from genesuite.io.text import label


def parse_sources(
    form: str, lines: Iterable[str], path: str, lengths: Mapping[str, int], kind: str | None = None
) -> list[Source]:
    """Each is named by its label in the file. `lengths` are the genome's."""
    source = label(path)
    match form:
        case formats.BAM:
            return read_bam(path, lengths)
        case formats.ZFF:
            return tables.parse_zff(lines, source)
        case formats.PSL:
            return tables.parse_psl(lines, source)
        case formats.BLAST:
            return tables.parse_blast(lines, source, lengths)
        case formats.STAR:
            return tables.parse_star(lines, source)
        case formats.BED:
            return tables.parse_bed(lines, source, kind)
        case formats.GENBANK:
            raise InputError(f"{source}: is GenBank; convert it to GFF3 with genesuite tracks")
    return parse_gff(lines, source)
