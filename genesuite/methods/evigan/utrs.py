"""Untranslated regions, from the aligned transcripts that agree with a CDS.

Positions are those of the sequence, negated on the reverse strand, so that they rise along a gene.
"""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genesuite.genes.evidence import PREDICTION
from genesuite.genes.gene import Gene
from genesuite.intervals import Part, merged
from genesuite.methods.evigan.chains import Chains, Cuts
from genesuite.methods.evigan.checking import Checked
from genesuite.methods.evigan.results import Locus

FIVE_PRIME, THREE_PRIME = -1, 1
# Beyond these numbers, a UTR is rather the rest of a longer CDS, or another gene.
MOST_INTRONS = {FIVE_PRIME: 4, THREE_PRIME: 2}
TAIL_OVERLAP = 30  # bases by which an unspliced read must overlap a 3' UTR to carry it on
TAIL_READS = 2  # that must do so, since one may be genomic
# The share of transcripts that end within the UTR. Many are cut short, most of all at the 3' end.
REACH = {FIVE_PRIME: 0.75, THREE_PRIME: 0.9}


class Utr(NamedTuple):
    """Positions rise away from the CDS, so those of a 5' UTR are negated."""

    introns: Cuts
    end: int
    depth: float


class _Evidence(NamedTuple):
    cuts: Cuts
    depth: float
    is_predicted: bool


Aligned = dict[int, list[_Evidence]]  # by strand, in the order of their cuts


def transcripts_by_region(checked: Checked, kinds: Sequence[str]) -> dict[int, Aligned]:
    """The distinct ones, for the regions that have any."""
    found: dict[int, Aligned] = defaultdict(lambda: defaultdict(list))
    for strand, claims in zip(checked.strands, checked.claims, strict=True):
        models = claims.transcribed
        is_predicted = np.isin(kinds, PREDICTION)[models.source]
        at, numbers = replace(models.transcripts, phase=is_predicted.astype(np.int64)).distinct()
        exons = models.transcripts.exons[at]
        # A predicted UTR may pass a cut between regions, and then there is only one.
        regions = strand.region_of(exons.begin).clip(0)
        origins = strand.origins[regions][exons.owner]
        cuts = Chains(exons.left - origins, exons.right - origins, exons.sizes).cuts()
        depths = np.bincount(numbers, models.depth).tolist()
        distinct = map(_Evidence, cuts, depths, is_predicted[at].tolist())
        for region, transcript in zip(regions.tolist(), distinct, strict=True):
            found[region][strand.sign].append(transcript)
    return found


def with_utrs(loci: list[Locus], aligned: Aligned) -> list[Locus]:
    """The same loci of a region, with the exons of each called transcript."""
    called = [locus for locus in loci if locus.transcripts]
    strands = {sign: _Transcribed(sign, own, called) for sign, own in aligned.items()}
    return [
        locus._replace(transcripts=tuple([own.extended(gene, locus) for gene in locus.transcripts]))
        if locus.transcripts and (own := strands.get(locus.first.strand))
        else locus
        for locus in loci
    ]


class _Transcribed:
    """The transcripts on one strand, and the called genes that they must not run into."""

    def __init__(self, sign: int, transcripts: list[_Evidence], called: Sequence[Locus]) -> None:
        self.sign, self.transcripts = sign, transcripts
        self.begins = [own.cuts[0] for own in transcripts]
        self.reach = list(itertools.accumulate([own.cuts[-1] for own in transcripts], max))
        exons = [
            (left, right, locus.first.strand, locus)
            for locus in called
            for left, right in _exons(_cuts(locus.first, sign))
        ]
        self.coding = sorted(exons, key=lambda exon: exon[0])
        self.coding_reach = list(itertools.accumulate([exon[1] for exon in self.coding], max))

    def extended(self, gene: Gene, locus: Locus) -> Gene:
        cds = _cuts(gene, self.sign)
        agreeing = [
            own
            for own in self._over(cds[0], cds[-1])
            if (own.cuts[0] < cds[0] or own.cuts[-1] > cds[-1]) and _agrees(own.cuts, cds)
        ]
        if not agreeing:
            return gene
        before: Cuts = ()
        after: Cuts = ()
        if not gene.partial_start:
            before = _likeliest(self._utrs(cds, agreeing, locus, FIVE_PRIME), REACH[FIVE_PRIME])
        if not gene.partial_end:
            after = _likeliest(self._utrs(cds, agreeing, locus, THREE_PRIME), REACH[THREE_PRIME])
        if after:
            after = *after[:-1], self._tail((*cds[:-1], *after), cds[-1], locus)
        cuts = (*(_outwards(before, FIVE_PRIME) or cds[:1]), *cds[1:-1], *(after or cds[-1:]))
        exons = merged(_exons(_outwards(cuts, self.sign)))
        return gene if cuts == cds else replace(gene, exons=exons)

    def _over(self, left: int, right: int) -> list[_Evidence]:
        near = slice(bisect.bisect_right(self.reach, left), bisect.bisect_left(self.begins, right))
        return [own for own in self.transcripts[near] if own.cuts[-1] > left]

    def _utrs(self, cds: Cuts, agreeing: list[_Evidence], locus: Locus, side: int) -> list[Utr]:
        """A gene finder's own UTR is only a guess, and serves where no alignment does."""
        edge = _outwards(cds, side)[-1]
        aligned: list[Utr] = []
        guessed: list[Utr] = []
        for cuts, depth, is_predicted in agreeing:
            outwards = _outwards(cuts, side)
            beyond = outwards[bisect.bisect_left(outwards, edge) :]
            fits = len(beyond) % 2 and edge < beyond[-1] and len(beyond) // 2 <= MOST_INTRONS[side]
            if fits and not self._runs_into_neighbour(_outwards((edge, *beyond), side), locus):
                (guessed if is_predicted else aligned).append(Utr(beyond[:-1], beyond[-1], depth))
        return aligned or guessed

    def _tail(self, cuts: Cuts, stop: int, locus: Locus) -> int:
        """Where the last exon ends, once the unspliced reads that begin in it are counted.

        Reads that are primed at the poly(A) tail often fall short of the CDS of a long 3' UTR.
        """
        begin, end = cuts[-2:]
        while True:
            further = sorted(
                (own.cuts[1], own.depth)
                for own in self._over(end - TAIL_OVERLAP, end - TAIL_OVERLAP + 1)
                if len(own.cuts) == 2 and own.cuts[0] >= max(begin, stop) and own.cuts[1] > end
                if not own.is_predicted and not self._runs_into_neighbour(own.cuts, locus)
            )
            if sum(depth for _, depth in further) < TAIL_READS:
                return end
            end = _usual_end(further, REACH[THREE_PRIME])

    def _runs_into_neighbour(self, utr: Cuts, locus: Locus) -> bool:
        """Whether it covers another gene's coding exon, or passes over one on its own strand."""
        first = bisect.bisect_right(self.coding_reach, utr[0])
        for index in range(first, len(self.coding)):
            left, right, sign, owner = self.coding[index]
            if left >= utr[-1]:
                break
            stretches = [(utr[0], utr[-1])] if sign == self.sign else _exons(utr)
            if owner is not locus and any(a < right and left < b for a, b in stretches):
                return True
        return False


def _cuts(gene: Gene, sign: int) -> Cuts:
    """Its CDS as the strand of this sign counts."""
    return _outwards(tuple(itertools.chain.from_iterable(gene.parts[:: gene.strand])), sign)


def _exons(cuts: Cuts) -> list[Part]:
    return list(zip(cuts[::2], cuts[1::2], strict=True))


def _outwards(cuts: Cuts, sign: int) -> Cuts:
    """Mirrored for the 5' end, so that one rule serves both. Mirroring twice undoes it."""
    return cuts if sign > 0 else tuple([-cut for cut in reversed(cuts)])


def _agrees(transcript: Cuts, cds: Cuts) -> bool:
    """Whether both have the same exons where they overlap."""
    low, high = max(transcript[0], cds[0]), min(transcript[-1], cds[-1])
    shared = []
    for cuts in transcript, cds:
        first, last = bisect.bisect_right(cuts, low), bisect.bisect_left(cuts, high)
        if not first % 2 or not last % 2:  # the overlap begins or ends within an intron
            return False
        shared.append(cuts[first:last])
    return shared[0] == shared[1]


def _likeliest(utrs: list[Utr], share: float) -> Cuts:
    """The introns that most transcripts allow, and an end that few of them pass."""
    groups: dict[Cuts, list[Utr]] = defaultdict(list)
    for utr in utrs:
        groups[utr.introns].append(utr)

    def support(introns: Cuts) -> tuple[float, Cuts]:
        """Its own transcripts, and those that end before they could differ."""
        cut_short = (
            utr
            for utr in utrs
            if len(utr.introns) < len(introns)
            and introns[: len(utr.introns)] == utr.introns
            and utr.end <= introns[len(utr.introns)]
        )
        return sum(utr.depth for utr in (*groups[introns], *cut_short)), introns

    if not groups:
        return ()
    best = max(groups, key=support)
    return *best, _usual_end(sorted((utr.end, utr.depth) for utr in groups[best]), share)


def _usual_end(ends: list[tuple[int, float]], share: float) -> int:
    """From rising ends, each with its depth."""
    reached = list(itertools.accumulate(depth for _, depth in ends))
    return ends[bisect.bisect_left(reached, share * reached[-1])][0]
