"""Genes as a method finds them, in the assembly's array, and their places on the contigs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats
from genesuite.finder.assembly import BREAK, EDGE, Assembly
from genesuite.finder.candidates import Candidates
from genesuite.finder.links import DELETION, SUBSTITUTION
from genesuite.genes.events import ANY_RESIDUE, Event, EventKind
from genesuite.genes.feature import Feature
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import Sequence
from genesuite.signals.gaps import flag_unknown_bases

KINDS = "deletion", "insertion", "substitution"
NEGLIGIBLE = 1e-5  # a posterior that cannot change a call


class Indel(NamedTuple):
    kind: int
    site: int  # the base that is read twice or not at all, or the first of a false stop codon
    first_site: int  # the range in which it may lie
    last_site: int
    probability: float | None
    cause: EventKind = EventKind.INDEL  # unless the ribosome does it, and the sequence is right
    residue: str = ANY_RESIDUE  # that a stop codon gives


class GenePath(NamedTuple):
    begin: int  # of the first whole codon
    end: int
    open_start: bool
    open_end: bool
    probability: float
    indels: tuple[Indel, ...] = ()
    start_probability: float | None = None
    flags: tuple[str, ...] = ()
    notes: Mapping[str, str] = {}
    measures: Mapping[str, str] = {}


def plain_genes(candidates: Candidates, posterior: Floats, least: float) -> dict[int, GenePath]:
    """Each ORF that codes with over the `least` probability, from its likeliest start."""
    best, coding = candidates.likeliest(posterior, least)
    rows = zip(
        candidates.orf[best].tolist(),
        candidates.begin[best].tolist(),
        candidates.end[best].tolist(),
        (candidates.kind[best] == EDGE).tolist(),
        candidates.open_end[best].tolist(),
        np.minimum(coding, 1).tolist(),
        (posterior[best] / coding).tolist(),
        strict=True,
    )
    return {
        orf: GenePath(
            begin, end, open_start, open_end, probability, (), None if open_start else start
        )
        for orf, begin, end, open_start, open_end, probability, start in rows
    }


def _frames_of_reference(assembly: Assembly, positions: list[int]) -> list[tuple[int, int, int]]:
    """For each position: its contig, its strand, and where that contig's first base borders."""
    at = np.array(positions, dtype=np.int64)
    contig = assembly.contig_of(assembly.forward_span(at, at + 1)[0])
    reverse, offset = at >= assembly.half, assembly.offsets[contig]
    edge = np.where(reverse, len(assembly.bases) - offset, offset)
    return list(zip(contig.tolist(), (1 - 2 * reverse).tolist(), edge.tolist(), strict=True))


def _span(begin: int, end: int, strand: int, edge: int) -> tuple[int, int]:
    return (begin - edge, end - edge) if strand > 0 else (edge - end, edge - begin)


def place_genes(assembly: Assembly, paths: Iterable[GenePath], shortest: int) -> list[list[Gene]]:
    """The genes of each contig. A copy in a circle's margin is left out."""
    paths = [path for path in paths if path.end - path.begin >= shortest]
    genes: list[list[Gene]] = [[] for _ in assembly.sequences]
    frames = _frames_of_reference(assembly, [path.begin for path in paths])
    sizes = assembly.sizes.tolist()
    for path, (contig, strand, edge) in zip(paths, frames, strict=True):
        first, last = path.begin, path.end
        begin, end, size = first, last, sizes[contig]
        # A partial gene takes the broken codon between it and the break.
        while path.open_start and begin > first - 2 and assembly.bases[begin - 1] != BREAK:
            begin -= 1
        while path.open_end and end < last + 2 and assembly.bases[end] != BREAK:
            end += 1
        span = _span(begin, end, strand, edge)
        if not (0 <= span[0] < size and end - begin <= size):
            continue
        gene = Gene(
            strand,
            (span,),
            phase=first - begin,
            partial_start=path.open_start,
            partial_end=path.open_end,
            probability=path.probability,
            start_probability=path.start_probability,
            flags=path.flags,
            notes=path.notes,
            measures=path.measures,
        )
        if path.indels:
            gene = _shifted(gene, path.indels, begin, end, edge, size)
        genes[contig].append(gene)
    return [_with_doubts(*pair) for pair in zip(genes, assembly.sequences, strict=True)]


def _with_doubts(genes: list[Gene], sequence: Sequence) -> list[Gene]:
    """Flag the genes that a fault of the sequence may have joined, cut or shifted."""
    genes = flag_unknown_bases(genes, sequence)
    if sequence.ends_overlap():
        genes = [g.flagged("overlapping_ends") if g.right > len(sequence) else g for g in genes]
    return genes


def _shifted(
    gene: Gene, indels: tuple[Indel, ...], begin: int, end: int, edge: int, size: int
) -> Gene:
    """The gene in parts, read through its indels and stop codons."""

    def place(site: int, width: int) -> int:
        return _span(site, site + width, gene.strand, edge)[0] % size

    stops = tuple(
        Event(
            EventKind.READTHROUGH,
            position=place(x.site, width=3),
            probability=x.probability,
            residue=x.residue,
        )
        for x in indels
        if x.kind == SUBSTITUTION
    )
    indels = tuple(x for x in indels if x.kind != SUBSTITUTION)
    if any(stop.residue == ANY_RESIDUE for stop in stops):
        gene = gene.flagged("stop_repaired")
    begins = [begin, *(x.site + (x.kind != DELETION) for x in indels)]
    ends = [*(x.site + (x.kind == DELETION) for x in indels), end]
    parts = tuple(_span(a, b, gene.strand, edge) for a, b in zip(begins, ends, strict=True))
    events = tuple(
        Event(
            x.cause,
            position=place(x.site - (x.cause is EventKind.SLIPPAGE), width=1),
            probability=x.probability,
            skipped=-1 if x.kind == DELETION else 1,
        )
        for x in indels
    )
    return replace(gene, parts=parts, events=events + stops)


def place_sites(assembly: Assembly, indels: list[Indel]) -> list[list[Feature]]:
    sites: list[list[Feature]] = [[] for _ in assembly.sequences]
    frames = _frames_of_reference(assembly, [indel.site for indel in indels])
    for indel, (contig, strand, edge) in zip(indels, frames, strict=True):
        size, best = (
            len(assembly.sequences[contig]),
            _span(indel.site, indel.site + 1, strand, edge)[0],
        )
        first = indel.first_site
        while assembly.bases[first - 1] == assembly.bases[first]:  # take in its whole run
            first -= 1
        start, end = _span(first, indel.last_site + 1, strand, edge)
        if 0 <= best < size:
            site = Feature(
                kind=KINDS[indel.kind],
                name=KINDS[indel.kind],
                strand=strand,
                blocks=((max(start, 0), min(end, size)),),
                score=indel.probability,
                thick=(best, best + 1),
            )
            sites[contig].append(site)
    return [sorted(own, key=lambda site: site.left) for own in sites]
