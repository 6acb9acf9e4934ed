"""Whole genomes: the share of each window that features cover, in a line or round a circle."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.intervals import Track, summed
from genesuite.io.reports.digest import Digest
from genesuite.io.reports.maps.common import LEFT
from genesuite.io.reports.maps.scales import Circle, lines_of
from genesuite.io.reports.sheet import FAINT_INK, INK, RULE, Look, Sheet

WINDOWS = 300  # along a line, and twice as many round a circle
BAND = 22  # points; the height of a window that is all covered
RADIUS = 130  # points
MOST_LINES, LEAST_PER_LINE = 4, 1000  # the latter counts features
MOST_BORDERS = 300  # between sequences; more would be one grey bar

FORWARD = Look(fill="#0072b2", meaning="in a gene on the + strand")
REVERSE = Look(fill="#56b4e9", meaning="in a gene on the - strand")
FLAGGED = Look(fill="#e69f00", layer=2, meaning="in a flagged gene")
BORDER = Look(edge=INK, line_width=0.3, layer=3, meaning="end of a sequence")


class Layer(NamedTuple):
    look: Look
    side: int  # 1 is above the line or outside the circle, and -1 the other side
    left: Ints
    right: Ints


class Coverage(NamedTuple):
    ends: Ints  # of the sequences, laid end to end
    layers: list[Layer]

    @property
    def size(self) -> int:
        return int(self.ends[-1])


def of_genes(digest: Digest, index: int | None = None) -> Coverage:
    """Of one sequence, or of all. A gene over an origin counts on both sides of it."""
    genes, lengths = digest.genes, np.array([row.length for row in digest.sequences])
    owner = np.repeat(np.arange(len(lengths)), [row.transcripts for row in digest.sequences])
    if index is not None:
        lengths = lengths * (np.arange(len(lengths)) == index)
    offset, size = (lengths.cumsum() - lengths)[owner], lengths[owner]
    layers = []
    for strand, look in (1, FORWARD), (-1, REVERSE):
        on_strand = (genes.strand == strand) & (size > 0)
        for own_look, own in (look, on_strand), (FLAGGED, on_strand & (genes.is_flagged > 0)):
            within = np.minimum(genes.right, size)[own]
            beyond = np.minimum(genes.right[own] - within, size[own])
            left = np.concatenate([genes.left[own] + offset[own], offset[own]])
            right = np.concatenate([within + offset[own], beyond + offset[own]])
            layers.append(Layer(own_look, strand, left, right))
    return Coverage(lengths.cumsum()[lengths > 0], layers)


def covered(coverage: Coverage) -> Iterator[tuple[Layer, Track]]:
    """Each layer that has anything, with a track that is 1 wherever it has."""
    for layer in coverage.layers:
        if len(layer.left):
            depth = summed(layer.left, layer.right, np.ones(len(layer.left)), coverage.size)
            yield layer, Track(depth.edges, depth.values.clip(0, 1))


def shares(track: Track, start: int, end: int, windows: int) -> tuple[Ints, Floats]:
    """The windows' edges, and the mean in each."""
    edges = np.unique(np.linspace(start, end, windows + 1).astype(np.int64))
    return edges, np.diff(track.area_before(edges)) / np.diff(edges)


def _outline(track: Track, start: int, end: int, windows: int) -> tuple[Ints, Floats]:
    """The corners of a bar for each window, from the floor and back to it."""
    edges, levels = shares(track, start, end, windows)
    return edges.repeat(2), np.concatenate([[0], levels.repeat(2), [0]])


def draw_lines(sheet: Sheet, coverage: Coverage) -> None:
    tracks = list(covered(coverage))
    features = sum(len(layer.left) for layer in coverage.layers)
    for line in lines_of(coverage.size, int(np.clip(features // LEAST_PER_LINE, 1, MOST_LINES))):
        y = sheet.top + BAND + 4
        for level, text in (-1, "100%"), (0, "0"), (1, "100%"):
            sheet.draw(RULE, line.x([line.start, line.end]), [y + level * BAND] * 2)
            sheet.write(LEFT - 4, y + level * BAND, text, "right", size=6, colour=FAINT_INK)
        for layer, track in tracks:
            places, levels = _outline(track, line.start, line.end, WINDOWS)
            sheet.draw(layer.look, line.x(places), y - layer.side * BAND * levels)
        for end in coverage.ends[:-1] if len(coverage.ends) <= MOST_BORDERS else ():
            if line.start < end <= line.end:
                sheet.draw(BORDER, line.x([end, end]), [y - BAND - 4, y - BAND - 1])
        sheet.top = y + BAND + 4
        line.draw_ruler(sheet)
    sheet.top += 4


def draw_ring(sheet: Sheet, coverage: Coverage) -> None:
    circle = Circle(middle=sheet.top + RADIUS + BAND + 2, radius=RADIUS, size=coverage.size)
    turn = coverage.size * circle.points_per_base
    for height in -BAND, 0, BAND:
        circle.draw(sheet, RULE, [0, turn], [height, height])
    for layer, track in covered(coverage):
        places, levels = _outline(track, 0, coverage.size, 2 * WINDOWS)
        along = np.append(places * circle.points_per_base, 0)
        circle.draw(sheet, layer.look, along, np.append(layer.side * BAND * levels, 0))
    circle.draw_ruler(sheet, height=-BAND - 4)
    window = coverage.size // (2 * WINDOWS)
    for offset, text in (-5, "Bars: the share of each"), (5, f"{window:,} nt that is covered"):
        sheet.write(
            float(circle.point(0, 0)[0]), circle.middle + offset, text, "center", colour=FAINT_INK
        )
    sheet.top = circle.middle + RADIUS + BAND + 10
