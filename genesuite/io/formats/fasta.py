"""FASTA: genomes in, proteins and coding sequences out."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from genesuite.errors import InputError
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.sequence import Sequence, lower_case_bits
from genesuite.io.formats.letters import Watch, clean_letters, without_layout
from genesuite.io.formats.records import TextRecord, split_records
from genesuite.io.formats.topology import is_circular
from genesuite.io.text import to_bytes

WIDTH = 60  # letters in a line that we write


def fasta_records(chunks: Iterable[str], source: str) -> Iterator[TextRecord]:
    """The records, for every reader of FASTA. Text before the first header is passed over."""
    return named_records(split_records(chunks, source, mark=">", indent=" \t"), source)


def named_records(records: Iterable[TextRecord], source: str) -> Iterator[TextRecord]:
    for record in records:
        if record.header.strip():
            yield record
        elif record.line:
            raise InputError(
                f"{source}, line {record.line}: the header is empty; add an id after >"
            )


def fasta_sequence(record: TextRecord, source: str, watch: Watch | None = None) -> Sequence:
    name, pieces, size = record.header.split()[0], [], 0
    for text in record.body:
        pieces.append(without_layout(text) if " " in text else text.replace("\n", ""))
        size += len(pieces[-1])
        if watch:
            watch(name, size)
    letters = "".join(pieces)
    del pieces
    clean = clean_letters(letters, f"{source}: record {name} (line {record.line})")
    if len(clean) != len(letters):
        letters = without_layout(letters)
    mask = b"" if clean is letters else lower_case_bits(letters)
    return Sequence.of_checked(name, clean, is_circular(record.header), mask)


def parse_fasta(lines: Iterable[str], source: str) -> Iterator[Sequence]:
    """The sequences in lines that lack their ends."""
    records = fasta_records((f"{line}\n" for line in lines), source)
    return (fasta_sequence(record, source) for record in records)


def format_masked(sequence: Sequence) -> bytes:
    """One record, with its topology and its lower case."""
    letters = np.frombuffer(sequence.letters.encode(), dtype=np.uint8)
    lowered = letters | sequence.masked(0, len(sequence)) * np.uint8(ord("a") - ord("A"))
    return to_bytes([_header(sequence), *wrapped(lowered.tobytes().decode())])


def _header(sequence: Sequence) -> str:
    return f">{sequence.name}" + " [topology=circular]" * sequence.circular


def format_sequences(annotations: Iterable[Annotation]) -> bytes:
    return to_bytes(
        line
        for own in (annotation.sequence for annotation in annotations)
        for line in (_header(own), *wrapped(own.letters))
    )


def format_proteins(annotations: Iterable[Annotation]) -> bytes:
    return to_bytes(_records(annotations, lambda a, gene: gene.protein(a.sequence, a.code)))


def format_cds(annotations: Iterable[Annotation]) -> bytes:
    return to_bytes(_records(annotations, lambda a, gene: gene.nucleotides(a.sequence)))


def _records(
    annotations: Iterable[Annotation], letters_of: Callable[[Annotation, Gene], str]
) -> Iterator[str]:
    for annotation in annotations:
        for name, gene in annotation.named_genes():
            tags = {
                "location": f"{annotation.sequence.name}:{gene.left + 1}-{gene.right}",
                "strand": "+" if gene.strand > 0 else "-",
                "probability": "" if gene.probability is None else f"{gene.probability:.3f}",
                "transl_table": gene.table or annotation.code.table,
                "partial": gene.partial,
                "frameshift": gene.frameshift,
                **gene.attributes,
            }
            yield " ".join([f">{name}", *(f"[{k}={v}]" for k, v in tags.items() if v)])
            yield from wrapped(letters_of(annotation, gene))


def wrapped(letters: str) -> list[str]:
    return [letters[i : i + WIDTH] for i in range(0, len(letters), WIDTH)]
