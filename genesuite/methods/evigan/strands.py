"""One strand of a batch: its regions side by side, each turned so that genes read rightwards."""

from functools import cached_property

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import N
from genesuite.intervals import Cover, columns, spread, starts_of
from genesuite.methods.evigan import letters as lt
from genesuite.methods.evigan.chains import Chains, Transcripts
from genesuite.methods.evigan.regions import Batch
from genesuite.signals import repeats
from genesuite.signals.gaps import gaps

OPEN_INTRON = 10_000  # bases: the most of an intron between a partial gene and an end or gap
SHORTEST_CDS = 6  # bases: one codon and a stop
SHORTEST_INTRON = 15  # bases: shorter gaps are indels or patched frameshifts
MOTIFS = "GTAG", "GCAG", "ATAC"  # the first and last two bases of an intron
NOWHERE = -1
# Between two regions. It is wider than any feature looks, and holds a stop in each frame.
_HALF_SPACER = bytes([lt.BLANK]) * (repeats.REACH // 2)
_SPACER = _HALF_SPACER + bytes([lt.WALL]) * 5 + _HALF_SPACER


class Strand:
    """The letters, starts, stops and gaps of one strand, and tests of transcripts against them.

    Each region begins at a multiple of 3, the same on both strands.
    """

    def __init__(self, batch: Batch, sign: int, code: GeneticCode) -> None:
        self.batch, self.sign, self.code = batch, sign, code
        regions = batch.regions
        own = [lt.as_numbers(r.sequence.letters[r.start : r.end], sign) for r in regions]
        padded = [part + _SPACER[: -(len(part) + len(_SPACER)) % 3] for part in own[:-1]]
        text = bytearray(_SPACER).join([*padded, own[-1]])
        self.size, self.letters = len(text), np.frombuffer(text, dtype=np.uint8)
        self.bases = np.minimum(self.letters, N)
        start, end, whole = columns([(r.start, r.end, len(r.sequence)) for r in regions], 3)
        widths = (end - start + len(_SPACER) + 2) // 3 * 3
        self.lefts = starts_of(widths)  # of the regions
        self.rights = self.lefts + end - start
        self.origins = self.lefts - start if sign > 0 else self.lefts + end  # of their sequences
        self.gap_starts, self.gap_ends = gaps(self.bases * (self.letters < lt.BLANK))
        # Where known sequence begins, and where it ends. A cut between regions is neither.
        begins, ends = (start == 0, end == whole)[::sign]
        self._begins = np.sort(np.concatenate([self.lefts[begins], self.gap_ends]))
        self._ends = np.sort(np.concatenate([self.rights[ends], self.gap_starts]))
        self.stops = lt.stop_table(code)
        # Each frame's codons have a lane of their own, with a mark at both ends.
        self._lane = self.size + 4  # so that a mark at size + 1 lies before the next at -1
        atgs, stops = lt.starts_and_stops(self.letters, self.stops, self._lane)
        self._atgs, self._stops = self._in_lanes(atgs, NOWHERE), self._in_lanes(stops, 0)

    def _in_lanes(self, keys: Ints, first: int) -> Ints:
        marks = (self._lane * np.arange(3)[:, None] + [first, self.size + 1]).ravel()
        return np.insert(keys, keys.searchsorted(marks), marks)

    def place(self, region: Ints, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Stretches of these regions' sequences, in this strand's positions."""
        origin = self.origins[region]
        return (origin + start, origin + end) if self.sign > 0 else (origin - end, origin - start)

    def place_chains(self, region: Ints, chains: Chains) -> Chains:
        """Their exons come in reading order."""
        left, right = self.place(region[chains.owner], chains.left, chains.right)
        if self.sign < 0:
            turned = (chains.first + chains.last)[chains.owner] - np.arange(len(left))
            left, right = left[turned], right[turned]
        return Chains(left, right, chains.sizes)

    def region_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.lefts, positions, "right") - 1

    def unplace(self, left: Ints, right: Ints) -> tuple[Ints, Ints]:
        """Stretches of this strand, in the positions of their sequences."""
        origin = self.origins[self.region_of(left)]
        return (left - origin, right - origin) if self.sign > 0 else (origin - right, origin - left)

    def mirrored(self, left: Ints, right: Ints) -> tuple[Ints, Ints]:
        """The same stretches on the other strand."""
        axis = (self.lefts + self.rights)[self.region_of(left)]
        return axis - right, axis - left

    @cached_property
    def repeats(self) -> Cover:
        return Cover(*self.place(*self.batch.repeats))

    def in_simple_repeats(self, left: Ints, right: Ints) -> Floats:
        """The bases of each stretch that are. Only the stretches' surroundings are searched."""
        reach, blank = repeats.SHORTEST_SATELLITE, np.full(repeats.REACH, N, dtype=np.uint8)
        starts, ends = Cover((left - reach).clip(0), (right + reach).clip(max=self.size)).parts()
        pairs = zip(starts.tolist(), ends.tolist(), strict=True)
        bases = np.concatenate([blank, *(x for a, b in pairs for x in (self.bases[a:b], blank))])
        moves = (ends - starts + len(blank)).cumsum() - ends
        moved = moves[starts.searchsorted(left, "right") - 1]
        return repeats.SimpleRepeats(bases).covered(left + moved, right + moved)

    def base_at(self, positions: Ints) -> Ints:
        return np.minimum(lt.words_at(self.letters, positions, 1), N)

    def spells(self, positions: Ints, *words: str) -> Bools:
        """Whether any of these words, which are of one length, begins at each position."""
        return _is_among(lt.words_at(self.letters, positions, len(words[0])), words)

    def is_stop(self, starts: Ints) -> Bools:
        return self.stops[lt.words_at(self.letters, starts, 3)] > 0

    def is_intron(self, start: Ints, end: Ints) -> Bools:
        first, last = (lt.words_at(self.letters, at, 2) for at in (start, end - 2))
        return _is_among(first * lt.RADIX**2 + last, MOTIFS)

    def count_atgs(self, left: Ints, right: Ints) -> Ints:
        """Those that begin in each stretch, in any frame."""
        lanes = self._lane * np.arange(3)[:, None]
        first, after = (self._atgs.searchsorted(lanes + own.clip(0)) for own in (left, right))
        count: Ints = (after - first).sum(axis=0)
        return count

    def last_atg(self, codons: Ints) -> Ints:
        """Where the last one begins that is in frame with each codon, and not after it."""
        lanes = codons % 3 * self._lane
        return self._atgs[self._atgs.searchsorted(lanes + codons, "right") - 1] - lanes

    def next_atg(self, positions: Ints, frames: Ints) -> Ints:
        """The first from each position on; else past the end of the strand."""
        lanes = frames * self._lane
        return self._atgs[self._atgs.searchsorted(lanes + positions)] - lanes

    def stops_around(self, positions: Ints, frames: Ints) -> tuple[Ints, Ints]:
        """Where the last stop ends that does so by each position, and where the next one ends.

        What is missing lies at 0, or past the end of the region.
        """
        lanes = frames * self._lane
        after = self._stops.searchsorted(lanes + positions.clip(0, self.size), "right")
        return self._stops[after - 1] - lanes, self._stops[after] - lanes

    def open_frames(self, positions: Ints, frames: Ints) -> tuple[Ints, Ints]:
        """The first ATG of the open frame at each position, and the end of its stop codon.

        The ATG may lie past that stop.
        """
        before, after = self.stops_around(positions + 2, frames)
        return self.next_atg(before, frames), after

    def gaps_in(self, left: Ints, right: Ints) -> tuple[Ints, Ints]:
        """For each stretch, the range of the numbers of the gaps that it touches."""
        return self.gap_ends.searchsorted(left, "right"), self.gap_starts.searchsorted(right)

    def crosses_gap(self, chains: Chains) -> Bools:
        """Whether an exon does. An intron may."""
        first, after = self.gaps_in(chains.left, chains.right)
        return chains.total(first != after) > 0

    def between_gaps(self, chains: Chains) -> tuple[Ints, Chains]:
        """The pieces that the gaps in their exons leave of the chains, and the chain of each."""
        first, after = self.gaps_in(chains.left, chains.right)
        exon, next_gap = spread(first, after + 1)
        follows_gap = next_gap > first[exon]
        left = np.where(follows_gap, np.append(0, self.gap_ends)[next_gap], chains.left[exon])
        right = np.minimum(np.append(self.gap_starts, self.size)[next_gap], chains.right[exon])
        piece, kept = chains.owner[exon] + follows_gap.cumsum(), left < right
        _, firsts, sizes = np.unique(piece[kept], return_index=True, return_counts=True)
        return chains.owner[exon[kept][firsts]], Chains(left[kept], right[kept], sizes)

    def known_from(self, positions: Ints) -> Ints:
        """The nearest sequence end or gap at or before each position; else NOWHERE."""
        return np.append(NOWHERE, self._begins)[self._begins.searchsorted(positions, "right")]

    def known_until(self, positions: Ints) -> Ints:
        return np.append(self._ends, NOWHERE)[self._ends.searchsorted(positions)]

    def is_valid(self, transcripts: Transcripts) -> Bools:
        """Whether each translates cleanly, and is partial only at a sequence end or gap."""
        exons, phase = transcripts.exons, transcripts.phase
        stops, has_start = lt.first_stops(self.letters, self.stops, exons)
        stop, begin, end = stops[np.arange(len(exons)), phase], exons.begin, exons.end
        # An open end, or the intron beyond it, must be able to run off the known sequence.
        before, after = self.known_from(begin), self.known_until(end)
        may_begin_open = begin - before < np.where(self.spells(begin - 2, "AG"), OPEN_INTRON, 3)
        may_end_open = after - end < np.where(self.spells(end, "GT", "GC"), OPEN_INTRON, 3)
        valid: Bools = (
            (exons.lengths - phase >= SHORTEST_CDS)
            & (stop == np.where(transcripts.open_end, 0, exons.lengths))
            & np.where(transcripts.open_start, may_begin_open & (before != NOWHERE), has_start)
            & (~transcripts.open_end | (may_end_open & (after != NOWHERE)))
            & ~self.crosses_gap(exons)
        )
        return valid


def _is_among(codes: Ints, words: tuple[str, ...]) -> Bools:
    found: Bools = np.logical_or.reduce([codes == lt.code_of(word) for word in words])
    return found
