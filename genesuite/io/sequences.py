"""Sequence input: FASTA, GenBank, EMBL, GFA, GFF3 with ##FASTA or 2bit, told apart by content."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from genesuite.errors import InputError, some, warn
from genesuite.genes.sequence import Sequence
from genesuite.io.formats.fasta import fasta_records, fasta_sequence
from genesuite.io.formats.letters import Watch, no_limit
from genesuite.io.formats.twobit import TWO_BIT
from genesuite.io.text import beginning, first_line, first_lines, label, lines_of, stream_text

# Given a record's id, its bases so far and the file's, raises if they are too many.
SizeCheck = Callable[[str, int, int], None]


def read_sequences(
    path: str, circular: bool = False, check_size: SizeCheck | None = None
) -> list[Sequence]:
    """Read every record; `circular` marks them all as circular.

    `check_size` is called while reading, so that a huge file can be refused before it is held.
    """
    source, sequences, total = label(path), [], 0

    def watch(name: str, size: int) -> None:
        if check_size:
            check_size(name, size, total + size)

    for sequence in parse_sequences(stream_sequence_text(path), source, watch):
        watch(sequence.name, len(sequence))
        sequences.append(replace(sequence, circular=True) if circular else sequence)
        total += len(sequence)
    return checked(sequences, source)


def warn_of_overlapping_ends(sequences: list[Sequence]) -> None:
    if names := [sequence.name for sequence in sequences if sequence.ends_overlap()]:
        warn(
            f"{some(names)}: circular, but the end repeats the beginning, which breaks a gene over "
            "the origin; cut off one copy of the repeat"
        )


def stream_sequence_text(path: str) -> Iterator[str]:
    """The chunks for `parse_sequences`. A 2bit file gives FASTA."""
    return stream_text(path, binary=TWO_BIT)


def parse_sequences(
    chunks: Iterator[str], source: str, watch: Watch = no_limit
) -> Iterable[Sequence]:
    """Every record, also those that are empty or share an id."""
    lines, chunks = first_lines(chunks)
    first = first_line(lines)
    if not first:
        raise InputError(f"{source}: the file is empty; give sequences as FASTA or GenBank")
    if first.startswith(">"):
        return (fasta_sequence(record, source, watch) for record in fasta_records(chunks, source))
    return _parse_other_format(lines, chunks, source, watch)


def _parse_other_format(
    lines: list[str], chunks: Iterator[str], source: str, watch: Watch
) -> Iterable[Sequence]:
    """Most runs read FASTA, and start sooner without these readers."""
    from genesuite.io.formats.embedded_fasta import is_gff, parse_embedded
    from genesuite.io.formats.genbank import is_genbank, parse_genbank
    from genesuite.io.formats.gfa import is_gfa, parse_gfa

    first = first_line(lines)
    if is_genbank(lines):
        whole_lines = lines_of(chunks, lambda _, size: watch("one line", size))
        return (record.sequence for record in parse_genbank(whole_lines, source, watch))
    if is_gfa(lines):
        return parse_gfa(chunks, source, watch)
    if is_gff(first):
        return parse_embedded(chunks, source, watch)
    if first.startswith("@"):
        raise InputError(f"{source}: this looks like FASTQ reads; assemble them and give FASTA")
    raise InputError(
        f"{source}: {beginning(first)}, not with a FASTA header (>id) or a GenBank LOCUS line; "
        "give FASTA, GenBank, EMBL, GFA, GFF3 with ##FASTA or 2bit"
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
