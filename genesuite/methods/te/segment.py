"""Cutting a genome into transposons, genes and intergenic DNA."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.errors import warn
from genesuite.genes.sequence import Sequence
from genesuite.intervals import Cover, Track
from genesuite.methods.mapping import Mapper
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
from genesuite.methods.te.windows import Group, grouped_windows
from genesuite.parameters import packaged

TAUGHT_GROUPS = 4  # of windows, spread over the genome, from which its composition is learnt
_NO_LABEL = -1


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
_Decoder = Callable[[int, Group], Decoded]  # takes a group with its number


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
    windows = grouped_windows(sequences)

    def group(number: int) -> Group:
        return Group.of(windows[number], sequences, hits)

    if isinstance(model, PaperModel):
        decode = _paper_decoder(model)
    else:
        scout = Scout.of(shipped_profiles(), families or [], model.genetic_code if model else table)
        decode = _default_decoder(scout, model, group, len(windows), mapper)

    def work(number: int) -> list[_Segmented]:
        own = group(number)
        return _segments(own, decode(number, own), tracks)

    parts: list[list[_Segmented]] = [[] for _ in sequences]
    done = itertools.chain(*mapper(work, list(range(len(windows)))))
    for window, part in zip(itertools.chain(*windows), done, strict=True):
        parts[window.sequence].append(part)
    return [_joined(sequence, own) for sequence, own in zip(sequences, parts, strict=True)]


def _default_decoder(
    scout: Scout,
    model: Model | None,
    group: Callable[[int], Group],
    n_groups: int,
    mapper: Mapper,
) -> _Decoder:
    """Learns the genome's composition from some groups, whose evidence it keeps for their turn."""

    def teach(number: int) -> tuple[Evidence, Counts]:
        own = group(number)
        seen = scout.evidence(own.bases, own.matches)
        return seen, seen.counts(scout.table)

    taught = list(range(0, n_groups, max(math.ceil(n_groups / TAUGHT_GROUPS), 1)))
    lessons = list(mapper(teach, taught))
    evidence = {number: seen for number, (seen, _) in zip(taught, lessons, strict=True)}
    bank, heeded = scout.bank([counts for _, counts in lessons], model)
    if model and not heeded:
        warn("the model seems to be for another species, so it is not used")
    stored = packaged("genesuite.methods.te", "segment.json")
    layer = Layer(np.array(stored["model" if heeded else "alone"]), np.array(stored["hits"]))

    def decode(number: int, own: Group) -> Decoded:
        steps = Steps.of(bank, evidence.get(number) or scout.evidence(own.bases, own.matches))
        return Decoded(steps.edges, Masking.of(steps).weighed(layer), steps.matched)

    return decode


def _paper_decoder(model: PaperModel) -> _Decoder:
    composite, labels = paper_composite(model)
    of_label = np.eye(len(SEGMENT_LABELS))[labels]

    def decode(_: int, own: Group) -> Decoded:
        size = len(own.bases)
        chances = np.zeros((size, len(SEGMENT_LABELS)))
        for start, end in own.pieces.tolist():
            chances[start:end] = composite.posteriors(own.bases[start:end], of_label)
        return Decoded(np.arange(size + 1), chances, np.zeros(size, dtype=bool))

    return decode


def _labels(posteriors: Floats) -> Ints:
    """Transposon or not comes first, so that doubt about the class does not hide an element."""
    gene, class1, class2, intergenic = posteriors.T
    return np.where(
        class1 + class2 > 0.5,
        np.where(class1 >= class2, CLASS1, CLASS2),
        np.where(gene > intergenic, GENE, INTERGENIC),
    )


def _segments(group: Group, decoded: Decoded, tracks: bool) -> list[_Segmented]:
    """Of each window. A gap, and all that lies between two windows, is in no segment."""
    gap_starts, gap_ends = group.gaps()
    edges = np.union1d(decoded.edges, np.concatenate([gap_starts, gap_ends, group.cores.ravel()]))
    firsts, sizes = edges[:-1], np.diff(edges)
    steps = decoded.edges.searchsorted(firsts, side="right") - 1
    posteriors, matched = decoded.chances[steps], decoded.matched[steps]
    is_blank = Cover(gap_starts, gap_ends).holds(firsts) | ~Cover(*group.cores.T).holds(firsts)
    posteriors[is_blank] = 0
    labels, transposon = _labels(posteriors), posteriors[:, CLASS1] + posteriors[:, CLASS2]
    own = posteriors[np.arange(len(labels)), labels]
    labels[is_blank] = _NO_LABEL
    changes = np.flatnonzero(np.diff(labels, prepend=_NO_LABEL - 1))
    starts, ends = firsts[changes], np.append(firsts[changes[1:]], edges[-1])
    means = (np.add.reduceat(x * sizes, changes) / (ends - starts) for x in (own, transposon))
    windows = group.cores[:, 0].searchsorted(starts, side="right") - 1
    starts, ends = starts + group.shifts[windows], ends + group.shifts[windows]
    hit_bases = np.add.reduceat(matched * sizes, changes)
    columns = windows, starts, ends, labels[changes], *means, hit_bases
    segments: list[list[Segment]] = [[] for _ in group.cores]
    for window, start, end, label, *rest in zip(*(x.tolist() for x in columns), strict=True):
        if label != _NO_LABEL:
            segments[window].append(Segment(start, end, SEGMENT_LABELS[label], *rest))
    if not tracks:
        return [(found, None) for found in segments]
    each = zip(segments, edges.searchsorted(group.cores).tolist(), group.shifts, strict=True)
    return [
        (found, Track(edges[first : last + 1] + shift, transposon[first:last]).rounded(2))
        for found, (first, last), shift in each
    ]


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
