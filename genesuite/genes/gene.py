"""The gene record, and the annotation of one sequence."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from genesuite.arrays import Ints
from genesuite.genes.events import (
    ANY_RESIDUE,
    FRAMESHIFTS,
    Event,
    EventKind,
    frameshift_attributes,
    joint_probability,
    transl_except,
)
from genesuite.genes.genetic_code import GeneticCode, genetic_code
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.genes.verdict import Verdict
from genesuite.intervals import Part, Track

if TYPE_CHECKING:
    from genesuite.genes.feature import Feature


@dataclass(frozen=True)
class Peptide:
    """A mature peptide: the residues of its gene's protein from `start` to before `end`."""

    product: str
    start: int
    end: int
    partial_start: bool = False
    partial_end: bool = False


@dataclass(frozen=True)
class Gene:
    """One CDS, with its stop codon.

    On a circular sequence the leftmost part begins before the origin, and coordinates count on
    beyond the sequence length. A base that a -1 frameshift reads twice lies in both parts.
    """

    strand: int  # 1 or -1
    parts: tuple[Part, ...]  # in reading order
    _: KW_ONLY
    phase: int = 0  # bases before the first whole codon
    partial_start: bool = False
    partial_end: bool = False
    probability: float | None = None
    measures: Mapping[str, str] = field(default_factory=dict, hash=False)  # a method's own scores
    start_probability: float | None = None  # of this start, given the gene
    readthrough_probability: float | None = None  # that ribosomes go on past its stop
    events: tuple[Event, ...] = ()
    flags: tuple[str, ...] = ()  # reasons for doubt, or for a second look
    table: int | None = None  # its genetic code, if that is not its sequence's
    known: bool = False  # the user gave it as certain
    name: str | None = None  # what an input file called it
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)  # only to be written
    locus: str | None = None  # shared by the transcripts of one eukaryotic gene
    exons: tuple[Part, ...] = ()  # with their UTRs, from left to right, if it has any
    peptides: tuple[Peptide, ...] = ()

    @property
    def frameshift(self) -> str | None:
        """What shifts its frame, if anything does."""
        for event in self.events:
            if event.kind in FRAMESHIFTS:
                return event.kind.value
        return None

    @property
    def attributes(self) -> dict[str, str]:
        """Its probabilities, events, flags and notes as text, by the names that outputs use."""
        own = dict(self.measures)
        if self.start_probability is not None:
            own["start_probability"] = f"{self.start_probability:.3f}"
        if self.events:
            own |= frameshift_attributes(self.events)
        if self.flags:
            own["flag"] = ",".join(self.flags)
        if self.readthrough_probability is not None:
            own["readthrough_probability"] = f"{self.readthrough_probability:.3f}"
        if self.known:
            own["known"] = "true"
        if not self.events:
            return {**own, **self.notes}
        read_through = self.events_of(EventKind.READTHROUGH)
        own |= joint_probability("intron_probability", self.events_of(EventKind.INTRON))
        own |= joint_probability("readthrough_probability", read_through)
        own = {key: text for key, text in own.items() if key not in self.notes} | dict(self.notes)
        if read_through:
            own["transl_except"] = ",".join(transl_except(x, self.strand) for x in read_through)
        return own

    def events_of(self, kind: EventKind) -> list[Event]:
        return [event for event in self.events if event.kind is kind]

    @property
    def left(self) -> int:
        return self.parts[0][0] if len(self.parts) == 1 else min(self.parts)[0]

    @property
    def right(self) -> int:
        return self.parts[0][1] if len(self.parts) == 1 else max([end for _, end in self.parts])

    @property
    def length(self) -> int:
        return sum([end - start for start, end in self.parts])

    @property
    def partial(self) -> str:
        """The ends that are missing, as outputs name them; empty for a whole gene."""
        return ",".join(["5prime"] * self.partial_start + ["3prime"] * self.partial_end)

    def phases(self) -> list[int]:
        """For each part, the bases before its first whole codon."""
        phases = [self.phase % 3]
        for start, end in self.parts[:-1]:
            phases.append((phases[-1] - (end - start)) % 3)
        return phases

    def positions(self, size: int) -> Ints:
        """The bases in reading order, from the first whole codon, on a sequence of this size."""
        parts = [np.arange(start, end)[:: self.strand] for start, end in self.parts]
        return np.concatenate(parts)[self.phase :] % size

    def parts_of(self, peptide: Peptide) -> tuple[Part, ...]:
        """Where one of its peptides is encoded, in reading order."""
        first, after, parts = self.phase + 3 * peptide.start, self.phase + 3 * peptide.end, []
        for start, end in self.parts:
            begin, finish = max(first, 0), min(after, end - start)
            if begin < finish:
                forward = start + begin, start + finish
                parts.append(forward if self.strand > 0 else (end - finish, end - begin))
            first, after = first - (end - start), after - (end - start)
        return tuple(parts)

    def stop(self, size: int) -> tuple[int, int]:
        """The strand and the last base read, which all starts of one gene share."""
        start, end = self.parts[-1]
        return self.strand, (end - 1 if self.strand > 0 else start) % size

    def nucleotides(self, sequence: Sequence) -> str:
        """The CDS from its first whole codon."""
        parts = [sequence.cut(start, end) for start, end in self.parts]
        return "".join(parts if self.strand > 0 else map(reverse_complement, parts))[self.phase :]

    def protein(self, sequence: Sequence, code: GeneticCode) -> str:
        """The translation without its last stop, and with a residue for each that is read through.

        ATG, or a start one base from it, is methionine.
        """
        letters = self.nucleotides(sequence)
        residues = (genetic_code(self.table) if self.table else code).translate(letters)
        is_start = sum(map(str.__eq__, letters[:3], "ATG")) >= 2 and not self.partial_start
        if is_start and residues:
            residues = "M" + residues[1:]
        for event in self.events_of(EventKind.READTHROUGH):
            middles = self.positions(len(sequence))[1 : 3 * len(residues) : 3]
            for codon in np.flatnonzero(middles == (event.position + 1) % len(sequence)):
                if residues[codon] == "*" or event.residue != ANY_RESIDUE:
                    residues = residues[:codon] + event.residue + residues[codon + 1 :]
        return residues.removesuffix("*")

    def mirrored(self, size: int) -> Self:
        """The same gene on the reverse complement of a sequence of this size."""
        return replace(
            self,
            strand=-self.strand,
            parts=tuple((size - end, size - start) for start, end in self.parts),
            exons=tuple((size - end, size - start) for start, end in reversed(self.exons)),
            events=tuple(event.mirrored(size) for event in self.events),
        ).wrapped(size)

    def wrapped(self, size: int) -> Self:
        """Moved by whole turns of a circle, so that it begins in the first."""
        if self.left >= 0 and self.right <= size:
            return self
        shift = self.left // size * size
        return replace(
            self,
            parts=tuple((start - shift, end - shift) for start, end in self.parts),
            exons=tuple((start - shift, end - shift) for start, end in self.exons),
            events=tuple(event.wrapped(size) for event in self.events),
        )

    def flagged(self, *flags: str) -> Self:
        """With these flags too, each once."""
        return replace(self, flags=tuple(dict.fromkeys([*self.flags, *flags])))

    def noting(self, **notes: str) -> Self:
        return replace(self, notes={**self.notes, **notes})


@dataclass(frozen=True)
class FrameRegion:
    """A stretch over which the set of coding frames stays the same."""

    start: int
    end: int
    frames: tuple[int, ...]  # 1 to 3 on the forward strand, -1 to -3 on the reverse
    mean_posterior: float  # of exactly these frames coding


@dataclass(frozen=True, eq=False)
class Annotation:
    sequence: Sequence
    code: GeneticCode
    genes: tuple[Gene, ...]
    candidates: tuple[Gene, ...] = ()  # considered, but not called
    coding: Track | None = None  # the probability that a base codes in any frame
    frames: Mapping[int, Track] = field(default_factory=dict)  # the same for each frame
    regions: tuple[FrameRegion, ...] = ()
    details: Mapping[str, object] = field(default_factory=dict)  # for the summary
    sites: tuple["Feature", ...] = ()  # suspected frameshifts; the likeliest base is thick
    verdict: Verdict | None = None  # if references were given

    def named_genes(self) -> Iterator[tuple[str, Gene]]:
        """Each gene with the ID that all outputs give it.

        A frameshift is part of the ID, the only text that reaches BED files and BLAST results.
        """
        for _, transcripts in self.named_loci():
            yield from transcripts

    def named_loci(self) -> Iterator[tuple[str, list[tuple[str, Gene]]]]:
        """The same by gene. A eukaryotic gene has transcripts below it, with IDs of their own."""
        loci: dict[str | int, list[Gene]] = {}
        for index, gene in enumerate(self.genes):
            loci.setdefault(gene.locus or index, []).append(gene)
        for number, genes in enumerate(loci.values(), 1):
            name = f"{self.sequence.name}_g{number}"
            if not genes[0].locus:
                name += "_frameshift" * bool(genes[0].frameshift)
                yield name, [(name, genes[0])]
                continue
            ids = [
                f"{name}.t{n}" + "_frameshift" * bool(gene.frameshift)
                for n, gene in enumerate(genes, 1)
            ]
            yield name, list(zip(ids, genes, strict=True))


def in_order(genes: Iterable[Gene]) -> tuple[Gene, ...]:
    return tuple(sorted(genes, key=lambda gene: (gene.left, gene.right, -gene.strand)))


def along(genes: Iterable[Gene], strand: int, size: int) -> list[Gene]:
    """The genes of one strand, in that strand's own coordinates."""
    return [g if strand > 0 else g.mirrored(size) for g in genes if g.strand == strand]


def reading_frame(strand: int, codon_left: int) -> int:
    """Number a frame by its strand and by where its codons' leftmost bases lie."""
    return strand * (codon_left % 3 + 1)
