"""Laying a strand's candidates out as a chain of events."""

import itertools
from dataclasses import dataclass
from functools import cache

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.gene import Gene
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa import chain
from genesuite.methods.ssa.candidates import Entries, Kind
from genesuite.signals.strand import Orfs, Strand, orf_holding


@dataclass(frozen=True, eq=False)
class Lattice:
    strand: Strand
    orfs: Orfs
    entries: Entries
    chain: chain.Chain
    bounds: Ints  # step i covers the bases from bounds[i] to bounds[i + 1], then has its event
    known: Ints  # [step]: the frames in which known genes code
    entry_step: Ints  # [entry]
    end_step: Ints  # [orf]

    def by_step(self, values: Floats, otherwise: float) -> Floats:
        """From [entry] to [step]."""
        spread = np.full(len(self.known), float(otherwise))
        spread[self.entry_step] = values
        return spread


def known_frames(genes: list[Gene], size: int) -> Ints:
    """For each base, the set of frames in which these forward-strand genes code."""
    frames = np.zeros(size, dtype=np.int64)
    for gene in genes:
        for (start, end), phase in zip(gene.parts, gene.phases(), strict=True):
            first = start + gene.phase * ((start, end) == gene.parts[0])
            for turn in range(first // size * size, end, size):
                frames[max(first - turn, 0) : end - turn] |= 1 << (start + phase - turn) % 3
    return frames


def clear_of(known: Ints, strand: Strand, orfs: Orfs, entries: Entries) -> Entries:
    """The entries whose genes would share no codon with a known gene."""
    position = np.arange(len(strand.bases))
    taken = np.flatnonzero(np.tile(known, strand.copies) >> position % strand.size % 3 & 1)
    keep = np.ones(len(entries), dtype=bool)
    for frame in range(3):
        codons = taken[taken % 3 == frame]
        before = codons.searchsorted([entries.position, orfs.end[entries.orf]])
        keep &= (entries.position % 3 != frame) | (before[0] == before[1])
    return entries[keep]


def lay_out(strand: Strand, orfs: Orfs, entries: Entries, known: Ints) -> Lattice:
    """`known` holds the frames in which known genes code, for each base of one turn."""
    entry_step, end_step = np.empty(len(entries), np.int64), np.empty(len(orfs), np.int64)
    position, kind = entries.position, entries.kind
    steps = _steps(
        orfs.begin, orfs.end, position, kind, known, strand.circular, entry_step, end_step
    )
    ends = chain.NO_GENE_CROSSES
    if strand.circular:
        crossing = position[position < strand.size + (kind == Kind.READTHROUGH)]
        ends = _ends_of_circle(frozenset((crossing % 3).tolist()), strand.size % 3)
    events = chain.Chain(event=steps[1, :-1], frame=steps[0, 1:] % 3, ends=ends)
    return Lattice(strand, orfs, entries, events, steps[0], steps[2, :-1], entry_step, end_step)


@cache
def _ends_of_circle(crossing: frozenset[int], spare_bases: int) -> Ints:
    """`Chain.ends`, if genes may cross the origin in these frames.

    Frames are counted from the origin, so they turn there unless the length divides by 3.
    """
    return np.array(
        [
            (sum(1 << (f - spare_bases) % 3 for f in frames), sum(1 << f for f in frames))
            for count in range(len(crossing) + 1)
            for frames in itertools.combinations(sorted(crossing), count)
        ]
    )


@kernel("i8[:, ::1](i8[::1], i8[::1], i8[::1], i8[::1], i8[::1], b1, i8[::1], i8[::1])")
def _steps(
    begin: Ints,
    end: Ints,
    position: Ints,
    kind: Ints,
    known: Ints,
    circular: bool,
    entry_step: Ints,
    end_step: Ints,
) -> Ints:
    """[bounds or event or known frames, step]. Also fills in the steps of entries and ends."""
    size, through = len(known), []
    # Each has its place, its event, and the number of its ORF or entry.
    events = [((end[orf] - 1) % size + 1, chain.END, orf) for orf in range(len(end))]
    for entry in range(len(position)):
        at, stop = position[entry] % size, (position[entry] - 3) % size
        # A known gene is sure to bring the ribosome to its slippery site or its stop codon.
        if kind[entry] == Kind.READTHROUGH and not known[stop] >> stop % 3 & 1:
            through.append(entry)
        elif kind[entry] == Kind.SLIP and not known[at] >> (at + 1) % 3 & 1:
            events.append((at, chain.SLIP_IN, entry))
        else:
            events.append((at, chain.ENTER, entry))
    for at in range(1, size + 1):
        if at == size or known[at] != known[at - 1]:
            events.append((at, chain.NOTHING, 0))

    steps = np.zeros((3, len(events) + 1), dtype=np.int64)
    # The sort is stable, so that at one place ends come first.
    order = np.argsort(np.array([event[0] for event in events]), kind="mergesort")
    for step in range(len(events)):
        at, event, number = events[order[step]]
        steps[0, step + 1], steps[1, step] = at, event
        steps[2, step] = known[min(steps[0, step], size - 1)]
        if event != chain.NOTHING:
            (end_step if event == chain.END else entry_step)[number] = step
    for entry in through:  # it shares the step of the stop that it reads
        host, _ = orf_holding(begin, end, size * circular, position[entry] - 3)
        entry_step[entry] = end_step[host]
    return steps
