"""The one rule for simple repeats: telomeres, satellites and poly(A) tails are no genes.

They lack stops and look coding to any chain of codons. Real genes hold repeats too (EBNA-1,
PE-PGRS), but beside a domain of their own. So a gene that is mostly repeat needs such a domain.
"""

from functools import cached_property

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import N, Sequence, encode
from genesuite.hmm.jit import kernel
from genesuite.intervals import Cover, Part
from genesuite.signals.strand import as_columns

WORD = 12  # bases; a word this long seldom recurs nearby by chance
REACH = 400  # bases within which it must recur: over two units of most satellites
SHORT_UNIT = 8  # bases in the unit of a poly(A) tail, a microsatellite or most telomeres
SHORTEST_MICROSATELLITE = 24  # bases; shorter ones are common in any gene
SHORTEST_SATELLITE = 1000  # bases, for longer units; small proteins hold a few copies of theirs
HOLE = 12  # bases between recurring words that count as repeat, since copies differ
SATELLITE_HOLE = 80  # bases that do not count, but do not end a satellite either
MOSTLY = 0.5  # the share of repeat from which a gene needs a domain of its own
DOMAIN = 240  # bases outside repeats; one random frame in fifty stays open for so long
DOMAIN_SHARE = 0.05  # of the gene at least, since a long satellite has a few odd units
_SLOT_BITS = 14  # of the hash table, which fits the cache
_SCATTER = 0x9E3779B1  # Knuth's multiplier, which spreads words over the slots at any GC content
_RING = 1 << 9  # recent positions that are remembered; above REACH


class SimpleRepeats:
    """The tandem repeats among some bases. The other strand has the same ones, mirrored."""

    def __init__(self, bases: Bases) -> None:
        copies = recurrences(bases, WORD)
        near = copies[copies[:, 1] - copies[:, 0] <= SHORT_UNIT]
        self._arrays = _repeats(np.sort(copies, axis=None), np.sort(near, axis=None))

    def __bool__(self) -> bool:
        """Whether there are any."""
        return bool(self._arrays.size)

    @cached_property
    def covered(self) -> Cover:
        """Counts a stretch's bases in repeats."""
        return Cover(*self._arrays)

    def rule_out(self, begin: Ints, end: Ints) -> Bools:
        """For each stretch, whether it is too much repeat to be a gene."""
        return too_repetitive(end - begin, self.covered(begin, end))


@kernel("i8[:, ::1](i8[::1], i8[::1])")
def _repeats(ends: Ints, with_short_unit: Ints) -> Ints:
    """[left or right, array]: the microsatellites, and the units of the satellites.

    Given, in order, where the copies of recurring words end.
    """
    found = _arrays(with_short_unit, SHORTEST_MICROSATELLITE, HOLE)
    for left, right in _arrays(ends, SHORTEST_SATELLITE, SATELLITE_HOLE):
        within = ends[np.searchsorted(ends, left) : np.searchsorted(ends, right)]
        found.extend(_arrays(within, WORD, HOLE))
    return as_columns(found, 2)


def _arrays(last_bases: Ints, shortest: int, hole: int) -> list[Part]:
    """The stretches that the words with these last bases fill."""
    found, left, right = [], -REACH, -REACH
    for at in last_bases:
        if at + 1 - right > WORD + hole:
            if right - left >= shortest:
                found.append((left, right))
            left = at + 1 - WORD
        right = at + 1
    if right - left >= shortest:
        found.append((left, right))
    return found


def too_repetitive(length: Ints, repeated: Floats) -> Bools:
    """For CDS of these lengths, with this many of their bases in repeats."""
    domain = np.maximum(DOMAIN, DOMAIN_SHARE * length)
    ruled_out: Bools = (repeated > MOSTLY * length) & (length - repeated < domain)
    return ruled_out


def is_repeat(gene: Gene, sequence: Sequence) -> bool:
    """The same rule for one finished gene, which may be spliced. Only its surroundings are read."""
    repeated = np.zeros(1)
    for start, end in gene.parts:
        first = max(start - SHORTEST_SATELLITE, 0)
        around = sequence.cut(first, max(end, min(end + SHORTEST_SATELLITE, len(sequence))))
        repeats = SimpleRepeats(encode(around))
        repeated += repeats.covered(np.array([start - first]), np.array([end - first]))
    return bool(too_repetitive(np.array([gene.length]), repeated)[0])


def recurrences(bases: Bases, word: int) -> Ints:
    """[recurrence, earlier or later]: the last bases of each word that recurs within REACH.

    They are in the order of the later copies. A number above N, which stands between contigs,
    parts all words before it from those after.
    """
    return _find_recurrences(np.require(bases, requirements=["C", "W"]), word)


@kernel("i8[:, ::1](u1[::1], i8)")
def _find_recurrences(bases: Bases, length: int) -> Ints:
    latest = np.full(1 << _SLOT_BITS, -REACH, dtype=np.int32)  # where a slot's last word ended
    # For each recent position: its word, and where the one before it in that slot ended.
    ring = np.empty((2, _RING), dtype=np.int32)
    copies = np.empty((len(bases), 2), dtype=np.int32)  # what is never written costs no memory
    word = known = contig_start = count = 0
    mask = (1 << 2 * length) - 1
    for at in range(len(bases)):
        word = (4 * word + (bases[at] & 3)) & mask
        known = known + 1 if bases[at] < N else 0
        if known >= length:
            slot = np.uint64((word * _SCATTER & 0xFFFFFFFF) >> 32 - _SLOT_BITS)
            place = np.uint64(at & (_RING - 1))
            before, horizon = latest[slot], max(at - REACH, contig_start)
            ring[0, place], ring[1, place], latest[slot] = word, before, at
            while before > horizon and ring[0, before & (_RING - 1)] != word:
                before = ring[1, before & (_RING - 1)]
            if before > horizon:
                copies[count, 0], copies[count, 1] = before, at
                count += 1
        elif bases[at] > N:
            contig_start = at
    return copies[:count].astype(np.int64)
