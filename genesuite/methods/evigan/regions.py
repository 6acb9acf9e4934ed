"""The genome cut into regions that no evidence chain crosses, and these gathered into batches.

A region is a whole sequence, unless that is long. Small regions are decoded many at a time, but
none affects another.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genesuite.arrays import Bools, Ints
from genesuite.errors import InputError
from genesuite.genes.evidence import Source
from genesuite.genes.sequence import Sequence
from genesuite.intervals import Part, batches, columns, runs, spread, starts_of
from genesuite.methods.evigan.records import ChainRecords, SignalRecords

SIZE = 1_000_000  # a long sequence's regions have one to two times this many bases
BATCH_BASES = 1_500_000  # enough that the steps of a batch take longer than their set-up
TRAINING_RECORDS = 60_000  # enough to rate the sources: some thousands of genes
FEWEST_TRAINING_BASES = 6_000_000  # deep alignments give many records for few genes
MOST_TRAINING_BASES = 40_000_000  # the sample is held in memory
SHORTEST_MASK = 100  # bases: shorter runs of lower case are mostly simple repeats, as in genes


@dataclass(frozen=True, eq=False)
class Region:
    number: int  # among all, along the genome
    sequence: Sequence
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start


@dataclass(frozen=True, eq=False)
class Batch:
    """Some regions with their records, whose `place` is the number of a region in this list."""

    regions: list[Region]
    chains: ChainRecords
    signals: SignalRecords
    repeats: Ints  # [place, left or right, repeat]: soft-masked, or what a source calls a repeat


class Evidence:
    """The records of the sources that vote, sorted into the regions that have any.

    The cuts of a sequence depend on its own evidence alone.
    """

    def __init__(
        self,
        sequences: list[Sequence],
        sources: list[Source],
        repeats: Iterable[Source] = (),
        soft_masked: bool = True,
    ) -> None:
        self.sequences, self.sources = sequences, sources
        self._repeats, self._soft_masked = list(repeats), soft_masked
        numbers = {sequence.name: number for number, sequence in enumerate(sequences)}
        sizes = np.array([len(sequence) for sequence in sequences], dtype=np.int64)
        self.offsets = starts_of(sizes)  # of the sequences, if they are laid end to end
        self.chains = chains = ChainRecords.of(sources, numbers)
        self.signals = signals = SignalRecords.of(sources, numbers)
        # Both kinds of record in one list, chains first.
        place = np.concatenate([chains.place, signals.place])
        left = np.concatenate([chains.blocks.begin, signals.start])
        right = np.concatenate([chains.blocks.end, signals.end])
        self._check_ends(place, (left < 0) | (right > sizes[place]))
        left, right = left + self.offsets[place], right + self.offsets[place]
        is_counted = np.concatenate([~chains.is_read, np.ones(len(signals), dtype=bool)])
        is_chain = np.arange(len(place)) < len(chains)
        gaps = [_gaps(left[own], right[own]) for own in (is_counted, is_counted & is_chain)]
        everywhere = list(self._cut(gaps))
        starts, ends = columns([(at + own.start, at + own.end) for at, own in everywhere], 2)
        region = starts.searchsorted(left, "right") - 1
        region[right > ends[region]] = len(everywhere)  # stray long introns and reads are lost
        # The records in the order of their regions, and where those of each region begin.
        self._order = region.argsort(kind="stable")
        self._firsts = region[self._order].searchsorted(np.arange(len(everywhere) + 1))
        # The source and region of each record. Long reads only add to their introns.
        self._counted = (
            np.concatenate([chains.source, signals.source])[is_counted],
            region[is_counted],
        )
        self._records = np.bincount(region[is_counted], minlength=len(everywhere))
        self.regions = [own for _, own in everywhere if self._records[own.number]]

    def _check_ends(self, place: Ints, is_beyond: Bools) -> None:
        if is_beyond.any():
            name = self.sequences[place[is_beyond.argmax()]].name
            raise InputError(f"evidence lies past the end of {name}; give the assembly it is for")

    def _cut(self, gaps: list[tuple[Ints, Ints]]) -> Iterable[tuple[int, Region]]:
        """Every region, with the offset of its sequence."""
        numbers = itertools.count()
        for sequence, offset in zip(self.sequences, self.offsets.tolist(), strict=True):
            for start, end in itertools.pairwise(_cuts(len(sequence), offset, gaps)):
                yield offset, Region(next(numbers), sequence, start, end)

    def batch(self, regions: list[Region]) -> Batch:
        numbers = np.array([region.number for region in regions])
        place, at = spread(self._firsts[numbers], self._firsts[numbers + 1])
        rows = self._order[at]
        is_chain = rows < len(self.chains)
        chains, signals = (
            self.chains[rows[is_chain]],
            self.signals[rows[~is_chain] - len(self.chains)],
        )
        repeats = [(n, *part) for n, own in enumerate(regions) for part in self._repeats_in(own)]
        return Batch(
            regions,
            replace(chains, place=place[is_chain]),
            replace(signals, place=place[~is_chain]),
            columns(repeats, 3),
        )

    def _repeats_in(self, region: Region) -> Iterable[Part]:
        sequence, start, end = region.sequence, region.start, region.end
        if self._soft_masked and sequence.soft_mask:
            left, right = runs(sequence.masked(start, end))
            yield from (np.stack([left, right], 1)[right - left >= SHORTEST_MASK] + start).tolist()
        if sequence.name in self._stated_repeats:
            parts = self._stated_repeats[sequence.name]
            yield from parts[:, (parts[0] < end) & (parts[1] > start)].clip(start, end).T.tolist()

    @cached_property
    def _stated_repeats(self) -> dict[str, Ints]:
        parts: dict[str, list[Part]] = defaultdict(list)
        for source in self._repeats:
            for name, copies in source.chains.items():
                parts[name] += [block for copy in copies for block in copy.blocks]
        return {name: columns(own, 2) for name, own in parts.items()}

    def training_sample(self) -> list[Region]:
        """Regions spread over the genome, with some thousands of genes; on a small one, all.

        Each source adds its fullest region, so that even one with little evidence is rated.
        """
        bases = sum(map(len, self.regions))
        least, most = bases / MOST_TRAINING_BASES, bases / FEWEST_TRAINING_BASES
        step = math.ceil(max(min(self._records.sum() / TRAINING_RECORDS, most), least))
        ordered = sorted(self.regions, key=lambda region: (region.sequence.name, region.start))
        if step <= 1:
            return ordered
        numbers, (source, region) = np.array([own.number for own in ordered]), self._counted
        chosen = np.arange(len(ordered)) % step == 0
        for index in range(len(self.sources)):
            records = np.bincount(region[source == index], minlength=len(self._records))[numbers]
            chosen[records.argmax()] |= not records[chosen].any()
        return list(itertools.compress(ordered, chosen.tolist()))


def in_batches(regions: list[Region]) -> list[list[Region]]:
    """Whole sequences share batches. A part of a sequence has one to itself."""
    whole = [region for region in regions if len(region) == len(region.sequence)]
    parts = [[region] for region in regions if len(region) < len(region.sequence)]
    return parts + batches(whole, map(len, whole), BATCH_BASES)


def _gaps(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """The starts and ends of what these stretches leave free. Some end before they start."""
    return np.append(0, np.sort(right)), np.append(np.sort(left), np.iinfo(np.int64).max)


def _cuts(size: int, offset: int, gaps: list[tuple[Ints, Ints]]) -> list[int]:
    """One cut in every third half-size, in the middle of its widest gap in the evidence.

    Stray long introns may leave no gap, and then only the chains count.
    """
    if size < 2 * SIZE:
        return [0, size]
    cuts = [0]
    for low in range(offset + SIZE, offset + size - 3 * SIZE // 4, 3 * SIZE // 2):
        high = low + SIZE // 2
        for starts, ends in gaps:
            near = slice(ends.searchsorted(low), starts.searchsorted(high))
            left, right = starts[near].clip(low), ends[near].clip(max=high)
            if (right > left).any():
                widest = (right - left).argmax()
                cuts.append(int(left[widest] + right[widest]) // 2 - offset)
                break
    return [*cuts, size]
