"""What each method finds in a batch, and how regions become annotations."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.genes.events import EventKind, joins
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import Sequence as Contig
from genesuite.intervals import Track, summed
from genesuite.methods.evigan.chains import Chains, Transcripts
from genesuite.methods.evigan.checking import Checked
from genesuite.methods.evigan.support import Support
from genesuite.signals.gaps import flag_unknown_bases

SURE = 0.7  # the probability from which a gene needs no curator
Stretches = tuple[Ints, Ints, Floats]  # left, right and a probability of coding


class Doubt(StrEnum):
    """Why a locus is not called."""

    NOT_CALLED = "not_called"  # its bases are more likely not coding
    IMPROBABLE = "improbable"  # they may be, but hardly in this structure
    REPEAT = "repeat"
    PSEUDOGENE = "pseudogene"


class Locus(NamedTuple):
    """A gene, or a place where one may be."""

    transcripts: tuple[Gene, ...]  # to be written, the likeliest first; none if it is not called
    others: tuple[Gene, ...]  # the likeliest of those that are not written
    doubt: Doubt = Doubt.NOT_CALLED  # if it has no transcripts

    @property
    def first(self) -> Gene:
        return (self.transcripts or self.others)[0]


class RegionCalls(NamedTuple):
    sequence: str
    start: int
    loci: list[Locus]
    coding: Track  # from the region's start


class BatchCalls(NamedTuple):
    regions: list[RegionCalls]
    counts: list[Counter[str]]  # by source


@dataclass(frozen=True, eq=False)
class Consensus:
    annotations: list[Annotation]
    loci: list[tuple[str, str | None, Locus]]  # with their sequence, and their ID if called
    counts: dict[str, Counter[str]]  # by source: records read, repaired, rejected and set aside


def described(
    support: Support,
    names: Sequence[str],
    transcripts: Transcripts,
    probabilities: Sequence[float | None],
    firsts: Sequence[int],
) -> list[Gene]:
    """Genes with the sources that support them. `firsts` has each one's locus, by its first row."""
    strand, exons = support.strand, transcripts.exons
    parts = Chains(*strand.unplace(exons.left, exons.right), exons.sizes).parts()
    whole = support.has_models(transcripts)
    partly = _share_something(support, transcripts) & ~whole

    @cache
    def notes(*has: bool) -> dict[str, str]:
        listed = itertools.compress(names, has), itertools.compress(names, has[len(names) :])
        texts = zip(("support", "partial_support"), map(",".join, listed), strict=True)
        return {key: text for key, text in texts if text}

    rows = zip(
        parts,
        *(
            own.tolist()
            for own in (transcripts.phase, transcripts.open_start, transcripts.open_end)
        ),
        probabilities,
        np.vstack([whole, partly]).T.tolist(),
        firsts,
        strict=True,
    )
    return [
        Gene(
            strand.sign,
            own,
            phase=phase,
            partial_start=open_start,
            partial_end=open_end,
            probability=probability,
            notes=notes(*has),
            events=joins(EventKind.INTRON, strand.sign, own),
            locus=f"{strand.sign * (parts[first][0][0] + 1):+}",  # no other locus begins there
        )
        for own, phase, open_start, open_end, probability, has, first in rows
    ]


def _share_something(support: Support, transcripts: Transcripts) -> Bools:
    """[source, transcript]: a start, a stop, an intron, a lone splice site or half of its bases."""
    exons = transcripts.exons
    coding = support.coding(exons.left, exons.right, transcripts.frames)
    shares: Bools = 2 * np.add.reduceat(coding, exons.first, axis=1) >= exons.lengths
    shares |= support.has_signals(ev.START, exons.begin, exons.begin)
    shares |= support.has_signals(ev.STOP, exons.end, exons.end)
    owner, donors, acceptors = exons.introns
    source, intron = np.nonzero(
        support.has_signals(ev.INTRON, donors, acceptors)
        | support.has_signals(ev.DONOR, donors, donors)
        | support.has_signals(ev.ACCEPTOR, acceptors, acceptors)
    )
    shares[source, owner[intron]] = True
    return shares


def batch_calls(checked: Checked, loci: list[list[Locus]], coding: list[Stretches]) -> BatchCalls:
    """From the loci of each region, and stretches in the positions of the forward strand."""
    forward = checked.strands[0]
    track = coding_track(coding, forward.size)
    places = zip(checked.batch.regions, forward.lefts.tolist(), loci, strict=True)
    regions = [
        RegionCalls(region.sequence.name, region.start, own, track.between(at, at + len(region)))
        for region, at, own in places
    ]
    return BatchCalls(regions, checked.counts())


def annotation(
    sequence: Contig, code: GeneticCode, loci: list[Locus], regions: list[RegionCalls]
) -> tuple[Annotation, list[tuple[str, str | None, Locus]]]:
    """The genes of a sequence; and all its loci in order, as `Consensus` lists them."""
    genes: list[Gene] = []
    listed: list[tuple[str, str | None, Locus]] = []
    number = 0
    for locus in sorted(loci, key=lambda own: (own.first.left, own.first.right, -own.first.strand)):
        number += bool(locus.transcripts)
        genes += locus.transcripts
        gene_id = f"{sequence.name}_g{number}" if locus.transcripts else None
        listed.append((sequence.name, gene_id, locus))
    flagged = tuple(flag_unknown_bases(genes, sequence))
    return Annotation(sequence, code, flagged, coding=_whole_track(regions, len(sequence))), listed


def _whole_track(regions: list[RegionCalls], size: int) -> Track:
    """It is zero where no region has evidence."""
    if not regions:
        return Track(np.array([0, size]), np.zeros(1))
    if regions[0].coding.edges[-1] == size:
        return regions[0].coding
    stretches = [
        (own.coding.edges[:-1] + own.start, own.coding.edges[1:] + own.start, own.coding.values)
        for own in regions
    ]
    return coding_track(stretches, size)


def coding_track(stretches: list[Stretches], size: int) -> Track:
    """The probability of coding, summed over the stretches."""
    none = np.zeros(0, dtype=int), np.zeros(0, dtype=int), np.zeros(0)
    left, right, values = map(np.concatenate, zip(none, *stretches, strict=True))
    return summed(left, right, values, size).as_probability()
