"""Host genes to train on where there is no annotation: exons that are found in the genome."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from genesuite.arrays import Bases, Ints
from genesuite.genes.sequence import Sequence, encode, other_strand
from genesuite.intervals import batches
from genesuite.methods.mapping import Mapper
from genesuite.methods.te.calls import PROFILE
from genesuite.methods.te.classifying import in_parts
from genesuite.methods.te.copy_number import REPEATED_SHARE, word_shares
from genesuite.methods.te.examples import Example, chosen, joined
from genesuite.methods.te.library_search import LibrarySearch
from genesuite.methods.te.peptides import ANY, PROTEIN_ODDS, Frames, coding_frames
from genesuite.methods.te.taxonomy import CODING, GENE
from genesuite.methods.te.universal import shipped_universal

PIECE = 250_000  # bases of the genome that are read at a time, in a random order
ENOUGH = 1200  # candidates, after which no more pieces are read
FLANK = 500  # bases on each side of an exon, which stand for introns and UTRs
PEPTIDE = 10  # residues that an exon must share with a protein at a stretch
SHORTEST_MATCHED = 40  # residues from its first such stretch to its last
LEAST_GENE = 0.5  # the shipped classifier's probability of a gene, without a protein


class _Exon(NamedTuple):
    sequence: Sequence
    start: int
    end: int
    strand: int
    protein: int  # its number, or -1

    def example(self) -> Example:
        left, right = max(self.start - FLANK, 0), min(self.end + FLANK, len(self.sequence))
        bases = encode(self.sequence.letters[left:right])
        before = self.start - left if self.strand > 0 else right - self.end
        return Example(
            f"{self.sequence.name}:{self.start + 1}-{self.end}",
            GENE,
            bases if self.strand > 0 else other_strand(bases),
            exons=((before, before + self.end - self.start),),
        )


def _peptides(residues: Bases) -> Ints:
    """The stretch that begins at each place as a number, or -1 if it holds no plain residues."""
    windows = sliding_window_view(np.pad(residues, (0, PEPTIDE - 1), constant_values=ANY), PEPTIDE)
    numbers = np.zeros(len(residues), dtype=np.int64)
    plain = np.ones(len(residues), dtype=bool)
    for column in windows.T:
        numbers, plain = numbers * ANY + column, plain & (column < ANY)
    return np.where(plain, numbers, -1)


class _Proteins:
    def __init__(self, proteins: list[Bases]) -> None:
        residues, cuts = joined([np.append(own, np.uint8(ANY)) for own in proteins])
        self.peptides, first = np.unique(_peptides(residues), return_index=True)
        self.owners = cuts.searchsorted(first, side="right") - 1

    def matched(self, frames: Frames) -> tuple[Ints, Ints, Ints]:
        """First residue, end and protein of the part of each open frame that proteins hold."""
        own = _peptides(frames.residues)
        places = np.flatnonzero(own >= 0)
        entries = self.peptides.searchsorted(own[places]).clip(max=len(self.peptides) - 1)
        same = self.peptides[entries] == own[places]
        places, entries = places[same], entries[same]
        frame = (frames.residues >= ANY).cumsum()[places]
        _, first, count = np.unique(frame, return_index=True, return_counts=True)
        start, end = places[first], places[first + count - 1] + PEPTIDE
        kept = np.flatnonzero((end - start >= SHORTEST_MATCHED) & (2 * count >= end - start))
        kept = kept[(start - end)[kept].argsort(kind="stable")]
        return start[kept], end[kept], self.owners[entries[first[kept]]]


def _exons(
    genome: list[Sequence], proteins: _Proteins | None, table: int, seed: int, least: float
) -> Iterator[_Exon]:
    """Within each run of pieces, the best first; none overlaps another."""
    pieces = [(own, start) for own in genome for start in range(0, len(own), PIECE)]
    pieces = [pieces[n] for n in np.random.default_rng(seed).permutation(len(pieces))]
    for run in batches(pieces, (min(len(own) - start, PIECE) for own, start in pieces), PIECE):
        bases, cuts = joined([encode(own.letters[start : start + PIECE]) for own, start in run])
        if proteins:
            frames = Frames.of(bases, cuts, table)
            first, end, owners = proteins.matched(frames)
        else:
            frames, first, end = coding_frames(bases, cuts, table, least)
            owners = np.full(len(first), -1)
        taken = np.zeros(len(bases), dtype=bool)
        rows = np.column_stack([*frames.places(first, end), owners])
        for n, left, right, strand, owner in rows.tolist():
            if not (span := taken[cuts[n] + left : cuts[n] + right]).any():
                span[:] = True
                yield _Exon(run[n][0], run[n][1] + left, run[n][1] + right, strand, owner)


def host_exons(
    genome: list[Sequence],
    families: list[Bases],
    proteins: list[Bases] | None = None,
    table: int = 1,
    seed: int = 0,
    mapper: Mapper = map,
) -> tuple[list[Example], set[int]]:
    """Exons with their flanks, and the numbers of the proteins that were found.

    They are the open frames that the proteins match or, without any, the long ones that look like
    genes. Those with many copies, or like a family or a transposon's protein, are left out.
    """
    found: dict[int, _Exon] = {}
    # A genome of less than one piece has too few frames to be choosy.
    least = PROTEIN_ODDS if sum(map(len, genome)) >= PIECE else -math.inf
    for exon in _exons(genome, _Proteins(proteins) if proteins else None, table, seed, least):
        found.setdefault(exon.protein if proteins else len(found), exon)
        if len(found) == ENOUGH:
            break
    examples = [exon.example() for exon in found.values()]
    if not examples:
        return [], set()
    coding = [example.spliced() for example in examples]
    shipped_universal().profiles.prepare()
    calls = in_parts(partial(shipped_universal().classify, table=table), coding, mapper)
    host = ~calls.support[:, PROFILE].any(axis=1) & (calls.doubts == 0)
    host &= word_shares(coding, genome, mapper)[0] < REPEATED_SHARE
    library = LibrarySearch.of(families, np.zeros(len(families), dtype=np.int64))
    host[library.search(*joined(coding))["query"]] = False
    if not proteins:
        host &= calls.kinds()[:, CODING] >= LEAST_GENE
    return chosen(examples, host), {exon.protein for exon in found.values()}
