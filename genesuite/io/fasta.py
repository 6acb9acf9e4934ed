"""FASTA: genomes in, proteins and coding sequences out."""

import re
from collections.abc import Callable, Iterable, Iterator

from genesuite.errors import InputError
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.sequence import Sequence
from genesuite.io.letters import clean_letters
from genesuite.io.text import to_bytes

WIDTH = 60
_CIRCULAR = re.compile(r"\[topology=circular\]|\bcircular=true\b", re.IGNORECASE)


def parse_fasta(lines: list[str], source: str) -> Iterator[Sequence]:
    # Files that were joined end to end keep their byte-order marks.
    headers = [n for n, x in enumerate(lines) if ">" in x and x.lstrip("\ufeff \t")[0] == ">"]
    for start, end in zip(headers, [*headers[1:], len(lines)], strict=True):
        words = lines[start].partition(">")[2].split()
        if not words:
            raise InputError(f"{source}, line {start + 1}: the header is empty; add an id after >")
        place = f"{source}: record {words[0]} (line {start + 1})"
        letters = clean_letters("".join(lines[start + 1 : end]), place)
        yield Sequence(words[0], letters, circular=bool(_CIRCULAR.search(lines[start])))


def format_sequences(annotations: Iterable[Annotation]) -> bytes:
    return to_bytes(
        line
        for own in (annotation.sequence for annotation in annotations)
        for line in (f">{own.name}" + " [topology=circular]" * own.circular, *_wrapped(own.letters))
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
                "transl_table": annotation.code.table,
                "partial": gene.partial,
                "frameshift": gene.frameshift,
                **gene.attributes,
            }
            yield " ".join([f">{name}", *(f"[{k}={v}]" for k, v in tags.items() if v)])
            yield from _wrapped(letters_of(annotation, gene))


def _wrapped(letters: str) -> Iterator[str]:
    return (letters[i : i + WIDTH] for i in range(0, len(letters), WIDTH))
