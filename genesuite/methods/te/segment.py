"""Cutting a genome into transposons, genes and intergenic DNA."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.errors import warn
from genesuite.genes.sequence import N, Sequence, encode
from genesuite.intervals import Cover, Track, batches
from genesuite.methods.mapping import Mapper
from genesuite.methods.te.chains import ChainHmm
from genesuite.methods.te.composite import Steps
from genesuite.methods.te.composition import Counts
from genesuite.methods.te.default import Model
from genesuite.methods.te.domains import shipped_profiles
from genesuite.methods.te.evidence import Evidence, Scout
from genesuite.methods.te.examples import Example
from genesuite.methods.te.homology import NO_MATCHES, Matches, by_query
from genesuite.methods.te.masking import Layer, Masking
from genesuite.methods.te.paper import PaperModel
from genesuite.methods.te.paper_composite import paper_composite
from genesuite.methods.te.taxonomy import CLASS1, CLASS2, GENE, INTERGENIC, SEGMENT_LABELS
from genesuite.parameters import packaged
from genesuite.signals.gaps import gaps

WINDOW = 2_500_000  # bases; the most that is decoded at once
MARGIN = 20_000  # bases of context on each side of a window
SPACER = 100  # unknown bases between sequences that are decoded together; no alignment spans it
TAUGHT_GROUPS = 4  # of windows, spread over the genome, from which its composition is learnt

Window = tuple[Bases, Matches]  # a window with its margins


class Decoded(NamedTuple):
    edges: Ints  # of the steps
    chances: Floats  # [step, label]
    matched: Bools  # whether a hit to the library covers the step


class Segment(NamedTuple):
    start: int
    end: int
    label: str
    probability: float  # the mean posterior of its label
    transposon: float  # and of either class
    matched: int  # bases that a hit to the library covers


_Segmented = tuple[list[Segment], Track | None]  # of one window


@dataclass(frozen=True, eq=False)
class Segmentation:
    sequence: Sequence
    segments: list[Segment]  # they tile the sequence, apart from its assembly gaps
    transposon: Track | None  # the posterior of either class


def segment(
    model: Model | PaperModel | None,
    sequences: list[Sequence],
    matches: Matches = NO_MATCHES,
    mapper: Mapper = map,
    *,
    families: list[Example] | None = None,
    table: int = 1,
    tracks: bool = True,
) -> list[Segmentation]:
    """The sequences are one genome, and the queries of `matches`. Copies of `families` are sought.

    The paper's method takes neither. `table` is the genetic code if there is no model. The
    `tracks` of the posterior take more memory than the segments.
    """
    hits = by_query(matches, len(sequences))
    windows = [(n, *span) for n, sequence in enumerate(sequences) for span in _spans(len(sequence))]
    # Short sequences go together, so that they show each other's repeats. Two windows of one
    # sequence never do, since their margins would pass for repeats.
    groups = batches(windows, [end - start + SPACER for _, start, end in windows], WINDOW // 2)

    def pieces(group: int) -> list[Window]:
        return [_piece(sequences[n], start, end, hits[n]) for n, start, end in groups[group]]

    if isinstance(model, PaperModel):
        composite = paper_composite(model)

        def decode(group: int, own: list[Window]) -> Iterable[Decoded]:
            return _decode_paper(*composite, own)
    else:
        scout = Scout.of(shipped_profiles(), families or [], model.genetic_code if model else table)
        taught = range(len(groups))[:: 1 + (len(groups) - 1) // TAUGHT_GROUPS] if groups else []

        def teach(group: int) -> tuple[Evidence, Counts]:
            seen = scout.evidence(*_together(pieces(group)))
            return seen, seen.counts(scout.table)

        lessons = list(mapper(teach, list(taught)))
        evidence = {group: seen for group, (seen, _) in zip(taught, lessons, strict=True)}
        bank, heeded = scout.bank([counts for _, counts in lessons], model)
        layer = _shipped_layer(model if heeded else None)
        if model and not heeded:
            warn("the model seems to be for another species, so it is not used")

        def decode(group: int, own: list[Window]) -> Iterable[Decoded]:
            seen = evidence.get(group) or scout.evidence(*_together(own))
            masking = Masking.of(Steps.of(bank, seen))
            return _apart(
                own, Decoded(masking.steps.edges, masking.weighed(layer), masking.steps.matched)
            )

    def work(group: int) -> list[_Segmented]:
        own = pieces(group)
        each = zip(groups[group], own, decode(group, own), strict=True)
        results = (_segments(*window[1:], piece[0], found) for window, piece, found in each)
        return [(segments, track if tracks else None) for segments, track in results]

    parts: list[list[_Segmented]] = [[] for _ in sequences]
    done = itertools.chain(*mapper(work, list(range(len(groups)))))
    for (n, _, _), part in zip(windows, done, strict=True):
        parts[n].append(part)
    return [_joined(sequence, own) for sequence, own in zip(sequences, parts, strict=True)]


def _shipped_layer(model: Model | None) -> Layer:
    stored = packaged("genesuite.methods.te", "segment.json")
    return Layer(np.array(stored["model" if model else "alone"]), np.array(stored["hits"]))


def _spans(size: int) -> list[tuple[int, int]]:
    count = -(-size // WINDOW)
    return [(size * n // count, size * (n + 1) // count) for n in range(count)]


def _offsets(pieces: list[Window]) -> Ints:
    return np.cumsum([0, *(len(bases) + SPACER for bases, _ in pieces)])


def _together(pieces: list[Window]) -> Window:
    """As one, with unknown bases between them."""
    matches = np.concatenate([own for _, own in pieces])
    shift = np.repeat(_offsets(pieces)[:-1], [len(own) for _, own in pieces])
    matches["start"] += shift
    matches["end"] += shift
    spacer = np.full(SPACER, N, dtype=np.uint8)
    return np.concatenate([part for bases, _ in pieces for part in (bases, spacer)]), matches


def _apart(pieces: list[Window], whole: Decoded) -> Iterator[Decoded]:
    for (bases, _), start in zip(pieces, _offsets(pieces), strict=False):
        first, last = whole.edges.searchsorted([start + 1, start + len(bases)])
        edges, own = whole.edges[first - 1 : last + 1] - start, slice(first - 1, last)
        yield Decoded(edges, whole.chances[own], whole.matched[own])


def _decode_paper(model: ChainHmm, labels: Ints, pieces: list[Window]) -> Iterator[Decoded]:
    for bases, _ in pieces:
        chances = model.posteriors(bases, np.eye(len(SEGMENT_LABELS))[labels])
        yield Decoded(np.arange(len(bases) + 1), chances, np.zeros(len(bases), dtype=bool))


def _piece(sequence: Sequence, start: int, end: int, matches: Matches) -> Window:
    low, high = max(0, start - MARGIN), min(len(sequence), end + MARGIN)
    near = matches[(matches["start"] < high) & (matches["end"] > low)]
    for side in "start", "end":
        near[side] = near[side].clip(low, high) - low
    return encode(sequence.letters[low:high]), near


def _segments(start: int, end: int, bases: Bases, decoded: Decoded) -> tuple[list[Segment], Track]:
    low = max(0, start - MARGIN)
    gap_starts, gap_ends = gaps(bases)
    edges = np.unique(
        np.clip(np.concatenate([decoded.edges, gap_starts, gap_ends]), start - low, end - low)
    )
    firsts, sizes = edges[:-1], np.diff(edges)
    steps = decoded.edges.searchsorted(firsts, side="right") - 1
    posteriors, matched = decoded.chances[steps], decoded.matched[steps]
    in_gap = Cover(gap_starts, gap_ends).holds(firsts)
    posteriors[in_gap] = 0
    # Transposon or not comes first, so that doubt about the class does not hide an element.
    transposon = posteriors[:, CLASS1] + posteriors[:, CLASS2]
    labels = np.where(
        transposon > 0.5,
        np.where(posteriors[:, CLASS1] >= posteriors[:, CLASS2], CLASS1, CLASS2),
        np.where(posteriors[:, GENE] > posteriors[:, -1], GENE, INTERGENIC),
    )
    own = posteriors[np.arange(len(labels)), labels]
    labels[in_gap] = -1
    changes = np.flatnonzero(np.diff(labels, prepend=-2))
    bounds = np.append(firsts[changes], edges[-1]).tolist()
    means = [np.add.reduceat(x * sizes, changes) / np.diff(bounds) for x in (own, transposon)]
    columns = labels[changes], *means, np.add.reduceat(matched * sizes, changes)
    rows = zip(bounds, bounds[1:], *(column.tolist() for column in columns), strict=False)
    segments = [
        Segment(low + a, low + b, SEGMENT_LABELS[label], *rest)
        for a, b, label, *rest in rows
        if label >= 0
    ]
    return segments, Track(low + edges, transposon).rounded(2)


def _joined(sequence: Sequence, parts: list[_Segmented]) -> Segmentation:
    segments: list[Segment] = []
    for one in (one for own, _ in parts for one in own):
        if segments and (segments[-1].end, segments[-1].label) == (one.start, one.label):
            last = segments.pop()
            share = (last.end - last.start) / (one.end - last.start)
            one = one._replace(
                start=last.start,
                probability=share * last.probability + (1 - share) * one.probability,
                transposon=share * last.transposon + (1 - share) * one.transposon,
                matched=last.matched + one.matched,
            )
        segments.append(one)
    if not (tracks := [track for _, track in parts if track]):
        return Segmentation(sequence, segments, None)
    edges = np.concatenate([*(track.edges[:-1] for track in tracks), [len(sequence)]])
    return Segmentation(
        sequence, segments, Track(edges, np.concatenate([x.values for x in tracks]))
    )
