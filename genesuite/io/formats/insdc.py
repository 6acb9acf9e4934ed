"""The features of the INSDC, which GenBank, EMBL and NCBI's feature table spell differently."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from genesuite.genes.events import RESIDUE_NAMES, Event, EventKind
from genesuite.genes.gene import Gene
from genesuite.intervals import Part, merged
from genesuite.io.formats.qualifiers import QUALIFIERS

Qualifier = tuple[str, str | None]  # a name, and its value if it takes one


class Location(NamedTuple):
    strand: int
    parts: tuple[Part, ...]  # from left to right; over the origin they count on, as in `Gene`
    open_left: bool = False
    open_right: bool = False

    @classmethod
    def of(cls, gene: Gene) -> Self:
        open_left, open_right = (gene.partial_start, gene.partial_end)[:: gene.strand]
        return cls(gene.strand, gene.parts[:: gene.strand], open_left, open_right)

    def on_circle(self, size: int) -> list[Part]:
        """The parts, cut at the origin and brought into the first turn."""
        if max([end for _, end in self.parts]) <= size:
            return list(self.parts)
        return [
            (max(start - turn, 0), min(end - turn, size))
            for start, end in self.parts
            for turn in range(start // size * size, end, size)
        ]


class InsdcFeature(NamedTuple):
    key: str
    location: Location
    qualifiers: list[Qualifier]


def event_qualifiers(gene: Gene, size: int) -> Iterator[Qualifier]:
    """What a flat file says of a gene's frameshifts and read-through codons."""
    if not gene.events:
        return
    yield from (row.genbank for kind, row in QUALIFIERS.items() if gene.events_of(kind))
    for event in gene.events_of(EventKind.READTHROUGH):
        if place := _codon(gene, event, size):
            yield "transl_except", f"(pos:{place},aa:{RESIDUE_NAMES[event.residue]})"


def _codon(gene: Gene, event: Event, size: int) -> str | None:
    """Where a read-through codon lies, which an intron or the origin may split."""
    codons = gene.positions(size)[: (gene.length - gene.phase) // 3 * 3].reshape(-1, 3)
    for bases in codons[np.flatnonzero(codons[:, 1] == (event.position + 1) % size)].tolist():
        first = bases[:: gene.strand][0]
        unwrapped = [base + size * (base < first) for base in bases]
        parts = Location(gene.strand, merged([(b, b + 1) for b in unwrapped])).on_circle(size)
        place = ",".join(
            f"{start + 1}..{end}" if end - start > 1 else str(end) for start, end in parts
        )
        place = f"join({place})" if len(parts) > 1 else place
        return place if gene.strand > 0 else f"complement({place})"
    return None
