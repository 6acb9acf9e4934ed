"""Writing GFF3, sorted by position. gffutils formats and escapes every row."""

import itertools
import re
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter

from genesuite.genes.feature import Feature
from genesuite.genes.gene import Annotation
from genesuite.genes.sequence import Sequence
from genesuite.io.formats.gene_features import gene_features
from genesuite.io.text import to_bytes

_VERSION_LINE = b"##gff-version 3\n"
_HEADER_LINES = re.compile(rb"(\n#.*)")
_LEAST_IN_DECIMALS = 0.0005
_NEEDS_NO_ESCAPE = re.compile(r"[\w .:|+-]*+", re.ASCII)


def format_gff3(annotations: Iterable[Annotation], source: str) -> bytes:
    return joined([format_part(annotations, source)])


def format_features(genome: Iterable[tuple[Sequence, Iterable[Feature]]]) -> bytes:
    return joined([_format_part(genome, ".")])


def format_part(annotations: Iterable[Annotation], source: str) -> bytes:
    """The part of a file that is about these sequences, to be `joined`."""
    return _format_part(((a.sequence, gene_features(a, source)) for a in annotations), source)


def joined(parts: Iterable[bytes]) -> bytes:
    """A whole file from parts without a version line, with all their header lines at the top.

    Among the rows, a header line hides the sequences after it from older versions of tabix.
    """
    headers, rows = [_VERSION_LINE], []
    for part in parts:
        pieces = _HEADER_LINES.split(b"\n" + part)
        headers += [lines[1:] + b"\n" for lines in pieces[1::2]]
        rows.append(b"".join(pieces[::2])[1:])
    return b"".join(headers + rows)


def _format_part(genome: Iterable[tuple[Sequence, Iterable[Feature]]], source: str) -> bytes:
    formatter, headers, rows = _Formatter(), [], []
    for sequence, features in genome:
        circle = [_circle(sequence, source)] if sequence.circular else []
        headers.append(f"##sequence-region {sequence.name} 1 {len(sequence)}")
        rows.append(formatter.rows(sequence, itertools.chain(circle, features)))
    return b"".join([to_bytes(headers), *rows])


def format_rows(sequence: Sequence, features: Iterable[Feature]) -> bytes:
    """The rows of these features and their children, and no other line."""
    return _Formatter().rows(sequence, features)


class _Formatter:
    """Fills one row of gffutils in again and again, since making one takes longer than printing."""

    def __init__(self) -> None:
        import gffutils

        self.row = gffutils.Feature()
        self.escaping = self.row.dialect
        self.verbatim = {**self.escaping, "fmt": "verbatim"}  # it escapes only GFF3, and slowly

    def rows(self, sequence: Sequence, features: Iterable[Feature]) -> bytes:
        self.row.seqid = sequence.name
        by_start: list[tuple[int, str]] = []
        for feature in features:
            self._add(feature, "", by_start)
        by_start.sort(key=itemgetter(0))  # stable, so parents stay before their children
        return to_bytes(map(itemgetter(1), by_start))

    def _add(self, feature: Feature, parent: str, by_start: list[tuple[int, str]]) -> None:
        row, name = self.row, feature.name
        attributes: dict[str, tuple[str, ...]] = {"ID": (name,)} if name else {}
        if parent:
            attributes["Parent"] = (parent,)
        text = name + parent
        for key, values in feature.attributes.items():
            attributes[key] = values
            text += "".join(values)
        row.attributes = attributes
        row.dialect = self.verbatim if _NEEDS_NO_ESCAPE.fullmatch(text) else self.escaping
        row.source, row.featuretype = feature.program, feature.kind
        row.score, row.strand, row.frame = _score(feature.score), ".+-"[feature.strand], "."
        for number, (start, end) in enumerate(feature.blocks):
            row.start, row.end = start + 1, end
            if feature.phases:
                row.frame = str(feature.phases[number])
            by_start.append((start, str(row)))
        for child in feature.children:
            self._add(child, name, by_start)


@lru_cache(maxsize=2048)  # most are probabilities of three decimals
def _score(score: float | None) -> str:
    """Three decimals, unless an E-value would come out as 0. Adding 0 drops the sign of -0."""
    if score is None:
        return "."
    return f"{score:.3g}" if 0 < abs(score) < _LEAST_IN_DECIMALS else f"{score + 0.0:.3f}"


def circle_id(sequence: Sequence) -> str:
    return f"{sequence.name}_region"


def _circle(sequence: Sequence, source: str) -> Feature:
    return Feature(
        "region",
        circle_id(sequence),
        strand=0,
        blocks=((0, len(sequence)),),
        program=source,
        attributes={"Is_circular": ("true",)},
    )
