"""Sequence input: FASTA or GenBank, told apart by content."""

from dataclasses import replace

from genesuite.errors import InputError, some, warn
from genesuite.genes.sequence import Sequence
from genesuite.io.fasta import parse_fasta
from genesuite.io.genbank import GenbankFile, is_genbank
from genesuite.io.text import first_line, label, read_lines


def read_sequences(path: str, circular: bool = False) -> list[Sequence]:
    """Read every record; `circular` marks them all as circular."""
    source = label(path)
    sequences = checked(parse_sequences(read_lines(path), source), source)
    return [replace(s, circular=True) if circular else s for s in sequences]


def parse_sequences(lines: list[str], source: str) -> list[Sequence]:
    """Every record, also those that are empty or share an id."""
    first = first_line(lines)
    if not first:
        raise InputError(f"{source}: the file is empty; give sequences as FASTA or GenBank")
    if first.startswith(">"):
        return list(parse_fasta(lines, source))
    if is_genbank(lines):
        return GenbankFile(lines, source).sequences()
    if first.startswith("@"):
        raise InputError(f"{source}: this looks like FASTQ reads; assemble them and give FASTA")
    raise InputError(
        f"{source}: begins with {first[:20]!r}, not with a FASTA header (>id) or a GenBank "
        "LOCUS line; save the sequences in one of those formats, as plain UTF-8 text"
    )


def checked(sequences: list[Sequence], source: str) -> list[Sequence]:
    """Refuse ids that outputs could not keep apart, and pass over empty records."""
    seen = set()
    for sequence in sequences:
        if sequence.name in seen:
            raise InputError(
                f"{source}: duplicate id {sequence.name}; "
                "give each record its own id, which ends at the first space"
            )
        if sequence.name.startswith(("#", ">")):
            raise InputError(
                f"{source}: the id {sequence.name} begins with {sequence.name[0]}, "
                "which GFF3 readers would skip; rename it"
            )
        seen.add(sequence.name)
    empty = [sequence.name for sequence in sequences if not len(sequence)]
    if len(empty) == len(sequences):
        raise InputError(f"{source}: every record is empty; put the bases below each header line")
    if empty:
        warn(f"{source}: skipped empty records: {some(empty)}")
    return [sequence for sequence in sequences if len(sequence)]
