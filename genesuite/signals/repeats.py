"""The one rule for simple repeats: telomeres, satellites and poly(A) tails are no genes.

They lack stops and look coding to any chain of codons. Real genes hold repeats too (EBNA-1,
PE-PGRS), but beside a domain of their own. So a gene that is mostly repeat needs such a domain.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import N, Sequence, encode
from genesuite.hmm.jit import kernel
from genesuite.intervals import Cover, Part
from genesuite.signals.strand import as_columns

Distances = NDArray[np.uint16]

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
        self._arrays = _repeats(recurrences(bases, WORD))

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


@kernel("i8[:, ::1](u2[::1])")
def _repeats(distances: Distances) -> Ints:
    """[left or right, array]: the microsatellites, and the units of the satellites."""
    # By base, whether a copy of a recurring word ends there: of any unit, and of a short one.
    in_any, in_short = np.zeros(len(distances), np.bool_), np.zeros(len(distances), np.bool_)
    for at in range(len(distances)):
        if distances[at]:
            in_any[at] = in_any[at - distances[at]] = True
            if distances[at] <= SHORT_UNIT:
                in_short[at] = in_short[at - distances[at]] = True
    found = _arrays(in_short, 0, len(distances), SHORTEST_MICROSATELLITE, HOLE)
    for left, right in _arrays(in_any, 0, len(distances), SHORTEST_SATELLITE, SATELLITE_HOLE):
        found.extend(_arrays(in_any, left, right, WORD, HOLE))
    return as_columns(found, 2)


def _arrays(ends_word: Bools, begin: int, end: int, shortest: int, hole: int) -> list[Part]:
    """The stretches that those words fill which end from `begin` to before `end`."""
    found, left, right = [], -REACH, -REACH
    for at in range(begin, end):
        if ends_word[at]:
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


def recurrences(bases: Bases, word: int) -> Distances:
    """For the word that ends at each base, how far back it last ended; 0 if not within REACH.

    A number above N, which stands between contigs, parts all words before it from those after.
    """
    distances = np.zeros(len(bases), dtype=np.uint16)
    latest, ring = np.full(1 << _SLOT_BITS, -REACH, np.int32), np.empty((2, _RING), np.int32)
    _find_recurrences(np.require(bases, requirements=["C", "W"]), word, latest, ring, distances)
    return distances


@kernel("void(u1[::1], i8, i4[::1], i4[:, ::1], u2[::1])")
def _find_recurrences(
    bases: Bases, length: int, latest: np.ndarray, ring: np.ndarray, distances: Distances
) -> None:
    """`latest` is where a slot's last word ended. `ring` holds, for each recent position, its
    word and where the one before it in that slot ended."""
    word = known = contig_start = 0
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
                distances[at] = at - before
        elif bases[at] > N:
            contig_start = at
