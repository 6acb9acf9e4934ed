"""Evidence for eukaryotic genes, as its sources gave it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from genesuite.intervals import Part

KINDS = "prediction", "protein", "transcript", "sites", "repeats"
PREDICTION, PROTEIN, TRANSCRIPT, SITES, REPEATS = KINDS
START, STOP, DONOR, ACCEPTOR, INTRON = "start", "stop", "donor", "acceptor", "intron"
MOST_WEIGHT = 1000  # that a user may give a source, beside the usual 1
UNKNOWN = -1  # a phase or a frame


class Structure(NamedTuple):
    """The CDS of a predicted gene, or the blocks of one alignment or repeat."""

    strand: int  # 0 if unknown
    blocks: tuple[Part, ...]  # from left to right
    phases: tuple[int, ...] = ()  # as stated for each block
    name: str = ""  # of the gene, which its transcripts share, or of the aligned sequence
    depth: float = 1.0
    fragment: bool = False  # a local hit or a broken model, whose ends mean nothing
    exons: tuple[Part, ...] = ()  # of a gene, with their UTRs, if the file gives those
    pseudogene: bool = False  # as the file marks it


class Signal(NamedTuple):
    """An intron, a start or stop codon, or a stretch that touches a splice site."""

    kind: str
    strand: int  # 0 if unknown
    start: int
    end: int
    depth: float = 1.0


class Origin(NamedTuple):
    """What one program wrote into one file. A saved model knows its sources by these."""

    file: str  # without folder and extension, or as the user named it
    label: str  # column 2 of a GFF file
    kind: str


@dataclass(eq=False)
class Source:
    name: str
    kind: str
    weight: float = 1.0  # the user's prior belief in it
    origins: tuple[Origin, ...] = ()
    # Each of these is by sequence.
    chains: dict[str, list[Structure]] = field(default_factory=lambda: defaultdict(list))
    signals: dict[str, list[Signal]] = field(default_factory=lambda: defaultdict(list))
    # Whole long reads and ESTs from SAM, whose introns are among the signals too.
    reads: dict[str, list[Structure]] = field(default_factory=lambda: defaultdict(list))

    @property
    def tables(self) -> tuple[dict[str, list[Any]], ...]:
        return self.chains, self.signals, self.reads

    def __len__(self) -> int:
        """Its records. Whole reads only add to their introns, and do not count."""
        return sum(len(own) for table in (self.chains, self.signals) for own in table.values())

    def sequence_names(self) -> list[str]:
        return list(dict.fromkeys(name for table in self.tables for name in table))
