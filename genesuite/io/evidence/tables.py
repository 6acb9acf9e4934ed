"""What the rows of BED and BLAST tables mean as evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Signal, Source, Structure
from genesuite.intervals import Part
from genesuite.io.evidence import repeats
from genesuite.io.formats import bed
from genesuite.io.formats.blast import Hits, parse_batches
from genesuite.io.names import SequenceNames
from genesuite.io.skipped import Skipped

# Share of a BED file's rows. With more that lack a CDS it holds transcripts, as FLAIR's does.
MOST_WITHOUT_CDS = 0.1
_Track = tuple[bool, str, int]  # whether a hit is translated, and its sequence and strand


def parse_bed(lines: Iterable[str], source: str, kind: str | None) -> list[Source]:
    """Repeats, genes if the thick parts are whole codons, else alignments, junctions or introns."""
    given = bed.parse_bed(lines, source)
    if kind == ev.REPEATS or (not kind and repeats.are_repeats(given)):
        return [repeats.from_bed(given)]
    without_cds = sum(not bed.thick_blocks(row) for _, row in given)
    plain = without_cds == len(given) and all(len(row.blocks) == 1 for _, row in given)
    has_cds = bed.are_genes(given)
    if kind in (ev.PREDICTION, ev.PROTEIN):
        return _genes(given, source, whole_rows=without_cds == len(given))
    if has_cds and not kind and without_cds <= MOST_WITHOUT_CDS * len(given):
        return _genes(given, source, whole_rows=False)
    junctions = all(len(row.blocks) == 2 for _, row in given) and not has_cds
    found = Source("", ev.TRANSCRIPT)
    for seqid, row in given:
        if junctions or plain:
            start, end = row.blocks[0] if plain else (row.blocks[0][1], row.blocks[1][0])
            depth = max(row.score or 1, 1)
            found.signals[seqid].append(Signal(ev.INTRON, row.strand, start, end, depth))
        else:
            found.chains[seqid].append(Structure(row.strand, row.blocks, name=row.name))
    return [found]


def _genes(given: list[bed.Placed], source: str, whole_rows: bool) -> list[Source]:
    """The CDS is a row's thick part or, with `whole_rows`, all its blocks."""
    found, skipped = Source("", ev.PREDICTION), Skipped(source)
    for seqid, row in given:
        if cds := row.blocks if whole_rows else bed.thick_blocks(row):
            exons = () if cds == row.blocks else row.blocks
            found.chains[seqid].append(Structure(row.strand, cds, name=row.name, exons=exons))
        else:
            skipped.add(row.name or f"{seqid}:{row.left + 1}", "has no CDS")
    skipped.warn()
    return [found]


def parse_blast(lines: Iterable[str], source: str, genome: SequenceNames) -> list[Source]:
    """Hits on the same stretch become one, with their number as its depth."""
    places: dict[_Track, list[Part]] = defaultdict(list)
    for hits in parse_batches(lines, source):
        for track, part in _on_genome(hits, genome):
            places[track].append(part)
    found = {True: Source("", ev.PROTEIN), False: Source("", ev.TRANSCRIPT)}
    for track in list(places):
        is_protein, seqid, strand = track
        phases = (0,) if is_protein else ()
        found[is_protein].chains[seqid] += [
            Structure(strand, (part,), phases, "", depth, fragment=True)
            for part, depth in Counter(places.pop(track)).items()
        ]
    return list(found.values())


def _on_genome(hits: Hits, genome: SequenceNames) -> Iterator[tuple[_Track, Part]]:
    """A translated side is longer than the alignment. If both or none are, the names decide."""
    query, subject = hits.query, hits.subject
    on_query = query.end - query.start > hits.columns
    on_subject = subject.end - subject.start > hits.columns
    is_protein = on_query | on_subject
    for hit in np.flatnonzero(on_query == on_subject).tolist():
        on_query[hit] = genome.find(query.names[hit]) is not None
    names = np.where(on_query, np.array(query.names, object), np.array(subject.names, object))
    start = np.where(on_query, query.start, subject.start)
    end = np.where(on_query, query.end, subject.end)
    strand = np.where(on_query, query.strand, subject.strand)
    strand = np.where(is_protein, strand, query.strand * subject.strand)
    tracks = zip(is_protein.tolist(), names.tolist(), strand.tolist(), strict=True)
    return zip(tracks, zip(start.tolist(), end.tolist(), strict=True), strict=True)
