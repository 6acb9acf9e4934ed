"""Parting rows that name one transcript, but are several proteins or come from several runs."""

import itertools
from bisect import bisect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from operator import attrgetter

from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import reverse_complement
from genesuite.io.formats.gff.linking import NEARBY
from genesuite.io.formats.gff.rows import Row
from genesuite.io.formats.locations import overlapping

STARTS = "ATG", "GTG", "TTG"
_INTRON_ENDS = "GTAG", "GCAG", "ATAC"


@dataclass(frozen=True)
class Splitter:
    letters: str  # of the sequence; empty or N where they are not known
    code: GeneticCode

    def runs(self, rows: list[Row], restarts: list[int]) -> list[list[Row]]:
        """Part the blocks of a transcript without a head where the file starts afresh.

        Joined runs look so, but also a file that is out of order. There, introns join the pieces.
        """
        if not rows or bisect(restarts, rows[0].number) == bisect(restarts, rows[-1].number):
            return [rows]
        pieces = _partition(rows, lambda row: bisect(restarts, row.number))
        if _overlap(rows):
            return pieces
        ends = self._intron_ends(rows, between=lambda row: bisect(restarts, row.number))
        if all(map(_is_known, ends)):
            return [rows] if any(pair in _INTRON_ENDS for pair in ends) else pieces
        return pieces if all(map(_whole_codons, pieces)) else [rows]

    def spliced(self, rows: list[Row]) -> list[list[Row]]:
        """Part rows wherever neither a phase nor splice sites show an intron."""
        first, *others = _in_reading_order(rows)
        pieces = [[first]]
        for row in others:
            before = pieces[-1][-1]
            has_ended = row.kind == "CDS" and self._ends_in_stop(pieces[-1])
            ends = self._at(before, 1, 0, 2) + self._at(row, 0, -2, 0)
            if (row.phase > 0 or ends in _INTRON_ENDS) and not has_ended:
                pieces[-1].append(row)
            else:
                pieces.append([row])
        return pieces

    def _ends_in_stop(self, chain: list[Row]) -> bool:
        length = sum(row.part[1] - row.part[0] for row in chain) - max(chain[0].phase, 0)
        return length % 3 == 0 and self.code.translate(self._at(chain[-1], 1, -3, 0)) == "*"

    def proteins(self, cds: list[Row], has_head: bool, bare_gene: bool) -> list[list[Row]]:
        """Part CDS rows into proteins. `bare_gene` is a parent that is a gene without exon rows."""
        if len(cds) < 2:
            return [cds]
        for key in "protein_id", "proteinId", "Derives_from":
            if cds[0].tag(key) and len(pieces := _by_attribute(cds, key)) > 1:
                return [p for own in pieces for p in self.proteins(own, has_head, bare_gene)]
        if _overlap(cds):
            return self._overlapping(cds)
        if not (bare_gene or self._stops_within(cds)) or self._reaches_both_ends(cds):
            return [cds]
        by_id = _by_attribute(cds, "ID")
        if len(by_id) > 1 and bare_gene and not self._is_spliced(cds):
            return by_id
        is_stated_whole = cds[0].tag("protein_id") or (has_head and cds[0].tag("ID"))
        if len(by_id) == 1 and is_stated_whole:
            return [cds]
        chain, cuts = _in_reading_order(cds), self._stops_within(cds)
        return [chain[a:b] for a, b in itertools.pairwise([0, *cuts, len(chain)])]

    def _overlapping(self, cds: list[Row]) -> list[list[Row]]:
        """By program, by ID, or else by the order of the file, if that gives whole codons."""
        if len(pieces := _partition(cds, lambda row: row.label)) > 1:
            return pieces
        pieces = _by_attribute(cds, "ID")
        if len(pieces) > 1 and (len(pieces) < len(cds) or all(map(_whole_codons, pieces))):
            return pieces
        pieces = [[]]
        for row in cds:
            if any(overlapping([row.part, other.part]) for other in pieces[-1]):
                pieces.append([])
            pieces[-1].append(row)
        return pieces if all(map(_whole_codons, pieces)) else [cds]

    def _stops_within(self, cds: list[Row]) -> list[int]:
        """The rows, in reading order, that begin with a start codon after an in-frame stop."""
        cuts: list[int] = []
        chain = _in_reading_order(cds)
        length = -max(chain[0].phase, 0)
        for number, (row, after) in enumerate(itertools.pairwise(chain), 1):
            length += row.part[1] - row.part[0]
            if length % 3 or self._at(after, 0, 0, 3) not in STARTS or row.part == after.part:
                continue
            # The stop codon may lie just outside the CDS.
            if "*" in self.code.translate(self._at(row, 1, -3, 3)):
                cuts.append(number)
        return cuts

    def _reaches_both_ends(self, cds: list[Row]) -> bool:
        """As a gene does that is cut at the origin of a circle, if its rows share an ID."""
        ends = min(row.part[0] for row in cds), max(row.part[1] for row in cds)
        return ends == (0, len(self.letters)) and len(_by_attribute(cds, "ID")) == 1

    def _is_spliced(self, cds: list[Row]) -> bool:
        goes_on = any(row.phase > 0 for row in _in_reading_order(cds)[1:])
        return goes_on or all(pair in _INTRON_ENDS for pair in self._intron_ends(cds, between=id))

    def _intron_ends(self, rows: list[Row], between: Callable[[Row], int]) -> list[str]:
        """The first and last two bases of each space between rows that differ in `between`."""
        return [
            self._at(row, 1, 0, 2) + self._at(after, 0, -2, 0)
            for row, after in itertools.pairwise(_in_reading_order(rows))
            if between(row) != between(after) and row.part != after.part
        ]

    def _at(self, row: Row, end: int, first: int, last: int) -> str:
        """The bases from offset `first` to `last` of a row's 5' end (0) or 3' end (1)."""
        if row.strand >= 0:
            return self.letters[max(row.part[end] + first, 0) : row.part[end] + last]
        at = row.part[1 - end]
        return reverse_complement(self.letters[max(at - last, 0) : at - first])


def share_out(members: list[Row], pieces: list[list[Row]], one_transcript: bool) -> list[list[Row]]:
    """Each piece with the other members that go with it. One transcript's exons go with all."""
    shares = [list(piece) for piece in pieces]
    taken = {row for piece in pieces for row in piece}
    spans = [(min(r.part[0] for r in own), max(r.part[1] for r in own)) for own in pieces]
    from_the_left = sorted(range(len(pieces)), key=spans.__getitem__)

    def distance(row: Row, piece: int) -> tuple[int, ...]:
        (start, end), (left, right) = row.part, spans[piece]
        if row.kind == "stop_codon":  # which may lie within the CDS or just beyond it
            return (abs(left - start if row.strand < 0 else right - end) // 4,)
        if one_transcript and row.kind == "exon" and len(pieces) <= NEARBY:
            return (0,)
        in_lines = min(abs(own.number - row.number) for own in pieces[piece])
        return max(left - end, start - right, 0), in_lines

    for row in members:
        if row not in taken:
            at = bisect(from_the_left, row.part, key=spans.__getitem__)
            near = from_the_left[max(at - NEARBY, 0) : at + NEARBY]
            distances = {piece: distance(row, piece) for piece in near}
            nearest = min(distances.values())
            for piece in near:
                if distances[piece] == nearest:
                    shares[piece].append(row)
    return [sorted(share, key=attrgetter("number")) for share in shares]


def _partition(rows: list[Row], key: Callable[[Row], Hashable]) -> list[list[Row]]:
    pieces: dict[Hashable, list[Row]] = {}
    for row in rows:
        pieces.setdefault(key(row), []).append(row)
    return list(pieces.values())


def _by_attribute(rows: list[Row], key: str) -> list[list[Row]]:
    """A row without the attribute goes with the first."""
    usual = rows[0].tag(key)
    return _partition(rows, lambda row: row.tag(key) or usual)


def _in_reading_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=attrgetter("part"), reverse=rows[0].strand < 0)


def _overlap(rows: list[Row]) -> bool:
    return overlapping({row.part for row in rows})


def _whole_codons(rows: list[Row]) -> bool:
    return sum(end - start for start, end in {row.part for row in rows}) % 3 == 0


def _is_known(intron_ends: str) -> bool:
    return len(intron_ends) == len(_INTRON_ENDS[0]) and "N" not in intron_ends
