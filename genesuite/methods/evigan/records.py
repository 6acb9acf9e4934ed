"""The records of all sources as tables. Positions are those of each record's own sequence."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Source
from genesuite.methods.evigan.chains import Chains, Table

Record = TypeVar("Record")
Small = NDArray[np.int8]
SIGNAL_KINDS = ev.INTRON, ev.START, ev.STOP, ev.DONOR, ev.ACCEPTOR


@dataclass(frozen=True, eq=False)
class ChainRecords(Table):
    """Gene models, alignments and long reads, as in `Structure`, without pseudogenes."""

    source: Ints
    place: Ints  # the number of its sequence or, in a batch, of its region
    strand: Small
    depth: Floats
    fragment: Bools
    is_read: Bools
    has_phases: Bools
    phase: Small  # as stated for the block that is read first
    implied_phases: Small  # bit n is set if some block's phase implies that the first has phase n
    exons: Chains  # empty without UTRs
    blocks: Chains

    @classmethod
    def of(cls, sources: Sequence[Source], numbers: Mapping[str, int]) -> Self:
        """Those on the sequences that have a number."""
        tables = [table for source in sources for table in (source.chains, source.reads)]
        chains, table, place = _gathered(tables, numbers)
        kept = ~_column(chains, "pseudogene", bool)
        chains, table = list(itertools.compress(chains, kept.tolist())), table[kept]
        blocks = Chains.of([chain.blocks for chain in chains])
        strand, stated = _column(chains, "strand", np.int8), [chain.phases for chain in chains]
        has_phases = np.fromiter(map(bool, stated), bool, len(stated))
        phases = np.full(len(blocks.left), ev.UNKNOWN, dtype=np.int8)
        phases[has_phases[blocks.owner]] = np.fromiter(itertools.chain.from_iterable(stated), int)
        return cls(
            source=table // 2,
            place=place[kept],
            strand=strand,
            depth=_column(chains, "depth", float),
            fragment=_column(chains, "fragment", bool),
            is_read=table % 2 == 1,
            has_phases=has_phases,
            phase=phases[np.where(strand < 0, blocks.last, blocks.first)],
            implied_phases=_implied_phases(blocks, strand, phases),
            exons=Chains.of([chain.exons for chain in chains]),
            blocks=Chains(blocks.left, blocks.right, blocks.sizes),  # without what it has cached
        )


def _implied_phases(blocks: Chains, strand: Small, phases: Small) -> Small:
    from_the_left = blocks.read_before
    from_the_right = blocks.lengths[blocks.owner] - from_the_left - (blocks.right - blocks.left)
    read = np.where(strand[blocks.owner] < 0, from_the_right, from_the_left)
    bits = np.where(phases == ev.UNKNOWN, 0, 1 << (phases + read) % 3).astype(np.int8)
    implied: Small = np.bitwise_or.reduceat(bits, blocks.first)
    return implied


@dataclass(frozen=True, eq=False)
class SignalRecords(Table):
    source: Ints
    place: Ints
    kind: Small  # its number in SIGNAL_KINDS
    strand: Small
    start: Ints
    end: Ints
    depth: Floats

    @classmethod
    def of(cls, sources: Sequence[Source], numbers: Mapping[str, int]) -> Self:
        signals, source, place = _gathered([source.signals for source in sources], numbers)
        return cls(
            source,
            place,
            kind=np.array([SIGNAL_KINDS.index(signal.kind) for signal in signals], dtype=np.int8),
            strand=_column(signals, "strand", np.int8),
            start=_column(signals, "start", np.int64),
            end=_column(signals, "end", np.int64),
            depth=_column(signals, "depth", float),
        )

    def are(self, kind: str) -> Bools:
        found: Bools = self.kind == SIGNAL_KINDS.index(kind)
        return found


def _gathered(
    tables: Iterable[Mapping[str, list[Record]]], numbers: Mapping[str, int]
) -> tuple[list[Record], Ints, Ints]:
    """The records, and the number of each one's table and of its sequence."""
    records: list[Record] = []
    runs = []
    for index, table in enumerate(tables):
        for name, own in table.items():
            if name in numbers:
                records += own
                runs.append((index, numbers[name], len(own)))
    table_numbers, places, counts = np.array(runs, dtype=np.int64).reshape(-1, 3).T
    return records, table_numbers.repeat(counts), places.repeat(counts)


def _column(records: Sequence[object], field: str, dtype: type) -> NDArray[Any]:
    return np.fromiter(map(attrgetter(field), records), dtype, len(records))
