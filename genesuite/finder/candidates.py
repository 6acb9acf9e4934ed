"""The candidates that a parse chooses among.

Each lies within one ORF. It runs from a start or a link to a stop or a link.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.finder.assembly import EDGE, Assembly
from genesuite.finder.entries import AFTER_LINK, Entries
from genesuite.finder.links import Links
from genesuite.hmm.jit import kernel
from genesuite.hmm.lattice import NO_LINK, Lattice
from genesuite.signals.repeats import SimpleRepeats

FAR = 120  # bases; from this distance on, neighbours say nothing about each other


class Likeliest(NamedTuple):
    """For each of some ORFs."""

    candidate: Ints  # its likeliest
    probability: Floats  # of all its candidates together


@dataclass(frozen=True, eq=False)
class Candidates:
    """Arrays by candidate, in the order of the lattice. Positions are the assembly's."""

    lattice: Lattice
    links: Links
    orf: Ints
    begin: Ints
    last: Ints  # where its stop codon, a damaged codon or a break begins
    end: Ints  # the same, but past a stop codon
    kind: Ints  # of start, or AFTER_LINK
    link_in: Ints  # or NO_LINK
    link_out: Ints
    open_end: Bools
    earlier: Ints  # starts in the same ORF
    drop: Floats  # how much more the best of those scores
    own_score: Floats  # coding score by the assembly's own chain, without the start codon
    generic_score: Floats  # and by the shipped one
    stops: Ints  # of the ORFs
    stop_index: Ints  # into those; any for a candidate without a stop

    @cached_property
    def whole(self) -> Bools:
        whole: Bools = (self.link_in == NO_LINK) & (self.link_out == NO_LINK)
        return whole

    @cached_property
    def linked(self) -> Ints:
        """The candidates that begin or end at a link."""
        return np.flatnonzero(~self.whole)

    @cached_property
    def with_codon(self) -> Bools:
        """Whether each begins with a start codon."""
        begins: Bools = (self.kind != AFTER_LINK) & (self.kind != EDGE)
        return begins

    @cached_property
    def log_length(self) -> Floats:
        """Infinite for a part of a gene with an indel."""
        log_length: Floats = np.log(np.maximum(self.end - self.begin, 1))
        log_length[self.linked] = np.inf
        return log_length

    def likeliest(self, posterior: Floats, least: float) -> Likeliest:
        """In the ORFs that code with over the `least` probability, by ORF."""
        totals = np.zeros(self.orf.max(initial=0) + 1)
        best = np.empty(len(totals), dtype=np.int64)
        _sum_by_orf(self.orf, posterior, totals, best)
        orfs = np.flatnonzero(totals > least)
        return Likeliest(best[orfs], totals[orfs])


def lay_out(
    assembly: Assembly, entries: Entries, links: Links, repeats: SimpleRepeats
) -> Candidates:
    """Give the entries their ends and their order. Those that are mostly repeat are left out."""
    last, end, left, right, stop_index, stops = np.empty((6, len(entries.orf)), dtype=np.int64)
    n_stops = _find_ends(
        len(assembly.bases),
        assembly.orfs.is_open,
        assembly.orfs.stop,
        links.leave,
        entries.orf,
        entries.begin,
        entries.link_out,
        last,
        end,
        left,
        right,
        stop_index,
        stops,
    )
    order = np.argsort(right, kind="stable")
    order = order[~repeats.rule_out(left, right)[order]]
    found = Entries._make(column[order] for column in entries)
    last, end, left = last[order], end[order], left[order]
    left += FAR * assembly.break_starts.searchsorted(left)  # contigs are no neighbours
    reverse = found.begin >= assembly.half
    return Candidates(
        **found._asdict(),
        lattice=Lattice(
            left=left,
            right=left + end - found.begin,
            reverse=reverse.astype(np.int64),
            left_link=np.where(reverse, found.link_out, found.link_in),
            right_link=np.where(reverse, found.link_in, found.link_out),
        ),
        links=links,
        last=last,
        end=end,
        open_end=(last == end) & (found.link_out == NO_LINK),
        stops=stops[:n_stops].copy(),
        stop_index=stop_index[order],
    )


@kernel(f"i8(i8, b1[::1], {', '.join(['i8[::1]'] * 11)})")
def _find_ends(
    size: int,
    is_open: Bools,
    orf_stops: Ints,
    leave: Ints,
    orf: Ints,
    begin: Ints,
    link_out: Ints,
    last: Ints,
    end: Ints,
    left: Ints,
    right: Ints,
    stop_index: Ints,
    stops: Ints,
) -> int:
    """Fill the last six, of which left and right are on the forward strand; count the stops."""
    n_stops = 0
    for i in range(len(orf)):
        stop = orf_stops[orf[i]]
        if link_out[i] == NO_LINK:
            last[i], end[i] = stop, stop + 3 * (not is_open[orf[i]])
        else:
            last[i] = end[i] = leave[link_out[i]]
        is_forward = 2 * begin[i] < size
        left[i], right[i] = (begin[i], end[i]) if is_forward else (size - end[i], size - begin[i])
        n_stops += i == 0 or orf[i] != orf[i - 1]
        stops[n_stops - 1], stop_index[i] = stop, n_stops - 1
    return n_stops


@kernel("void(i8[::1], f8[::1], f8[::1], i8[::1])")
def _sum_by_orf(orf: Ints, posterior: Floats, totals: Floats, best: Ints) -> None:
    for i in range(len(orf)):
        own = orf[i]
        if totals[own] == 0 or posterior[i] > posterior[best[own]]:
            best[own] = i
        totals[own] += posterior[i]
