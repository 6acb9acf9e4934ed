"""The candidate transcripts of a strand, their elements, and what each source says of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.hmm.jit import kernel
from genesuite.methods.evigan.chains import Transcripts, distinct_pairs
from genesuite.methods.evigan.claims import NO_TRANSCRIPTS
from genesuite.methods.evigan.strands import NOWHERE
from genesuite.methods.evigan.support import Support, beside

CHAIN = "chain"
SIGNALS = ev.START, ev.STOP, ev.DONOR, ev.ACCEPTOR, ev.INTRON, CHAIN
DEPTHS = np.array([2.0, 4, 10])  # reads or alignments at which a higher grade begins
SHARES = np.array([0.1, 0.5])  # likewise, as a share of the deepest rival
GRADES = 1 + (len(DEPTHS) + 1) * (len(SHARES) + 1)  # 0 is silence
DOMINANT = GRADES - len(DEPTHS) - 1  # from this grade, nothing at the place is twice as deep
NEAR = 15  # bases: signals this close are rivals


@dataclass(frozen=True, eq=False)
class Elements:
    """The distinct starts, exons or other elements of one sort."""

    left: Ints
    right: Ints
    # Each use of an element by a transcript:
    user: Ints
    used: Ints
    transcripts: int

    def per_transcript(self, values: Floats | Ints | Bools) -> Floats:
        """The sum over each transcript's elements: [..., element] to [..., transcript]."""
        sums = np.zeros((*values.shape[:-1], self.transcripts))
        rows = np.ascontiguousarray(np.atleast_2d(values), dtype=float)
        _add_to_users(self.user, self.used, rows, np.atleast_2d(sums))
        return sums

    def weakest(self, values: Floats, otherwise: float) -> Floats:
        least = np.full(self.transcripts, np.inf)
        np.minimum.at(least, self.user, values[self.used])
        return np.where(least < np.inf, least, otherwise)

    def of_users(self, transcripts: Ints) -> Ints:
        """The elements that these transcripts use."""
        among = np.zeros(self.transcripts, dtype=bool)
        among[transcripts] = True
        return self.used[among[self.user]]

    def posterior(self, of_transcripts: Floats) -> Floats:
        return np.bincount(self.used, of_transcripts[self.user], len(self.left)).astype(float)


@dataclass(frozen=True, eq=False)
class GradedElements(Elements):
    grade: Ints  # [source, element]

    @cached_property
    def proposed(self) -> Floats:
        """[source, element]: 1 or 0."""
        return (self.grade > 0).astype(float)


class Pool:
    """The sources' models, the hints that were made of their records, and any `more`."""

    def __init__(self, support: Support, more: Transcripts = NO_TRANSCRIPTS) -> None:
        self.support, self.strand, models = support, support.strand, support.claims.models
        proposed = Transcripts.joined([models.transcripts, support.claims.hints, more])
        distinct, numbers = proposed.distinct()
        self.transcripts = transcripts = proposed[distinct]
        self.size, exons = len(transcripts), transcripts.exons
        self.open_ends = transcripts.open_start.astype(int) + transcripts.open_end
        self.lengths: Floats = exons.lengths.astype(float)  # the coding bases of each transcript
        each, (user, donors, acceptors) = np.arange(self.size), exons.introns
        starts, stops = each[~transcripts.open_start], each[~transcripts.open_end]
        self.elements = {
            kind: self._graded(kind, users, *beside(kind, positions))
            for kind, users, positions in (
                (ev.START, starts, exons.begin[starts]),
                (ev.STOP, stops, exons.end[stops]),
                (ev.DONOR, user, donors),
                (ev.ACCEPTOR, user, acceptors),
            )
        }
        self.elements[ev.INTRON] = self._graded(ev.INTRON, user, donors, acceptors)
        depth = self._depths(models.source, numbers[: len(models)], models.depth, self.size)
        spans = exons.begin, exons.end
        self.chains = GradedElements(*spans, each, each, self.size, _grades(depth, *spans))
        self.elements[CHAIN] = self.chains

        at, used = distinct_pairs(exons.left, 3 * (exons.right - exons.left) + transcripts.frames)
        self.exons = Elements(exons.left[at], exons.right[at], exons.owner, used, self.size)
        self.frames = transcripts.frames[at]
        self.coding = support.coding(self.exons.left, self.exons.right, self.frames)

    @cached_property
    def extents(self) -> tuple[Ints, Ints]:
        """Where each transcript lies. A partial one takes up the way to its sequence end or gap."""
        left, right = self.chains.left, self.chains.right
        before, after = self.strand.known_from(left).clip(0), self.strand.known_until(right)
        runs_on = self.transcripts.open_end & (after != NOWHERE)
        return np.where(self.transcripts.open_start, before, left), np.where(runs_on, after, right)

    @cached_property
    def masked(self) -> Floats:
        """The bases of each exon that lie in repeats."""
        return self.strand.repeats(self.exons.left, self.exons.right)

    @cached_property
    def antisense(self) -> Floats:
        """[source, exon]: the bases that it covers on the other strand."""
        return self.support.antisense(self.exons.left, self.exons.right)

    def per_base(self, of_exons: Floats) -> Floats:
        """For each transcript, the sum over its exons divided by its length."""
        return self.exons.per_transcript(of_exons) / self.lengths

    def sites(self, kind: str) -> Ints:
        """Where each start, stop or splice site cuts the sequence."""
        own = self.elements[kind]
        return own.left if kind in (ev.START, ev.ACCEPTOR) else own.right

    def _depths(self, source: Ints, element: Ints, depth: Floats, count: int) -> Floats:
        """[source, element], summed."""
        sources = self.support.claims.sources
        sums = np.bincount(source * count + element, depth, sources * count)
        return sums.astype(float, copy=False).reshape(sources, count)

    def _graded(self, kind: str, user: Ints, left: Ints, right: Ints) -> GradedElements:
        """Those that the transcripts use, and any others that a source proposes."""
        theirs = self.support.signals(kind)
        left, right = np.concatenate([left, theirs.left]), np.concatenate([right, theirs.right])
        at, number = distinct_pairs(left, right - left)
        left, right, near = left[at], right[at], NEAR * (kind != ev.INTRON)
        depth = self._depths(theirs.source, number[len(user) :], theirs.depth, len(at))
        grade = _grades(depth, left - near, right + near)
        return GradedElements(left, right, user, number[: len(user)], self.size, grade)


def _grades(depth: Floats, left: Ints, right: Ints) -> Ints:
    """By a signal's depth, and its share of the source's deepest that overlaps it."""
    rival, grade = depth.copy(), np.zeros(depth.shape, dtype=np.int64)
    greatest_overlapping(left, right, depth, rival)
    stated = np.nonzero(depth)
    share = SHARES.searchsorted(depth[stated] / rival[stated], "right")
    grade[stated] = 1 + DEPTHS.searchsorted(depth[stated], "right") + (len(DEPTHS) + 1) * share
    return grade


@kernel("void(i8[::1], i8[::1], f8[:, ::1], f8[:, ::1])")
def _add_to_users(user: Ints, used: Ints, values: Floats, sums: Floats) -> None:
    for row in range(len(values)):
        for use in range(len(user)):
            sums[row, user[use]] += values[row, used[use]]


@kernel("void(i8[::1], i8[::1], f8[:, ::1], f8[:, ::1])")
def greatest_overlapping(left: Ints, right: Ints, depth: Floats, rival: Floats) -> None:
    """Raise rival[source, i] to the depth of the signals that overlap i. `left` is sorted."""
    for source in range(len(depth)):
        for i in range(len(left)):
            if depth[source, i] > 0:
                for j in range(i + 1, len(left)):
                    if left[j] >= right[i]:
                        break
                    if depth[source, j] > 0:
                        rival[source, i] = max(rival[source, i], depth[source, j])
                        rival[source, j] = max(rival[source, j], depth[source, i])
