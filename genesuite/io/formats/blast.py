"""Tables of BLAST, DIAMOND and MMseqs2 hits.

Columns are read by their names in a header. Without one, they are the standard 12, with any
others after them, or in the order of Galaxy's DIAMOND wrapper.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import MISSING, dataclass, fields, replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.errors import InputError, some

SAMPLE_ROWS = 100  # from which the order of the columns and the unit of identity are told
BATCH_ROWS = 2000  # that are turned into numbers together

# Each column's names in BLAST's options and comments, DIAMOND's comments, and MMseqs2.
_NAMES = {
    "qseqid": "qaccver, qacc, query, query id, query acc., query acc.ver, query seq - id",
    "sseqid": "saccver, sacc, target, subject, subject id, subject acc., subject acc.ver, "
    "subject seq - id",
    "pident": "fident, approx_pident, identity, % identity, percentage of identical matches",
    "length": "alnlen, alignment length",
    "qstart": "q. start, start of alignment in query",
    "qend": "q. end, end of alignment in query",
    "sstart": "tstart, s. start, start of alignment in subject",
    "send": "tend, s. end, end of alignment in subject",
    "evalue": "e-value, expect value, expected value",
    "bitscore": "bits, bit score",
    "slen": "tlen, subject length",
    "stitle": "salltitles, theader, subject title, subject titles",
}
_COLUMNS = {name: own for own, names in _NAMES.items() for name in (own, *names.split(", "))}
_STANDARD = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
_GALAXY_DIAMOND = "qseqid sseqid qstart qend sstart send evalue bitscore length pident"
_CSV = re.compile(r"(?!#)(?:[^\s,]{1,999},){9}")
_GALAXY_BLAST_WIDTH = 25  # columns, of which the last two are slen and salltitles


@dataclass(slots=True)
class HitSpan:
    """Where a hit lies on its query or its subject, in that sequence's own units."""

    name: str
    start: int
    end: int
    strand: int  # -1 if the table gives the ends in falling order


@dataclass(slots=True)
class Hit:
    line: int
    query: HitSpan
    subject: HitSpan
    identity: float  # percent
    columns: int  # of the alignment: residues if either side is translated, else bases
    evalue: float
    bits: float
    title: str = ""  # of the subject
    subject_length: int | None = None


class HitSpans(NamedTuple):
    """The fields of `HitSpan`, for many hits."""

    names: list[str]
    start: Ints
    end: Ints
    strand: Ints

    def one_by_one(self) -> Iterator[HitSpan]:
        return map(
            HitSpan, self.names, self.start.tolist(), self.end.tolist(), self.strand.tolist()
        )


@dataclass(slots=True)
class Hits:
    """The fields of `Hit`, for many hits."""

    lines: tuple[int, ...]
    query: HitSpans
    subject: HitSpans
    identity: Floats
    columns: Ints
    evalue: Floats
    bits: Floats
    titles: list[str]
    subject_lengths: list[int | None]

    def one_by_one(self) -> Iterator[Hit]:
        spans = self.query.one_by_one(), self.subject.one_by_one()
        numbers = (own.tolist() for own in (self.identity, self.columns, self.evalue, self.bits))
        return map(Hit, self.lines, *spans, *numbers, self.titles, self.subject_lengths)


@dataclass(slots=True, frozen=True)
class _Layout:
    """The index of each column."""

    qseqid: int
    sseqid: int
    qstart: int
    qend: int
    sstart: int
    send: int
    pident: int
    evalue: int
    bitscore: int
    length: int | None = None
    slen: int | None = None
    stitle: int | None = None


_NEEDED = [column.name for column in fields(_Layout) if column.default is MISSING]
_Cells = tuple[int, list[str], _Layout | None]  # a line's number, its cells, and its header's say


def is_header(line: str) -> bool:
    return {"qseqid", "sseqid"} <= _named_columns(line).keys()


def is_csv(line: str) -> bool:
    """As -outfmt 10 and NCBI's web page write hits."""
    return "\t" not in line and bool(_CSV.match(line))


def split(line: str) -> list[str]:
    return line.split("\t" if "\t" in line or not is_csv(line) else ",")


def parse_hits(lines: Iterable[str], source: str) -> Iterator[Hit]:
    """Comments and empty rows are passed over."""
    return itertools.chain.from_iterable(own.one_by_one() for own in parse_batches(lines, source))


def parse_batches(lines: Iterable[str], source: str) -> Iterator[Hits]:
    """The same in columns, for tables of millions of rows."""
    rows = _rows(lines, source)
    sample = list(itertools.islice(rows, SAMPLE_ROWS))
    usual = _unnamed_layout([cells for _, cells, layout in sample if not layout])
    in_fractions = all(hits.identity.max() <= 1 for hits in _batches(sample, usual, source))
    for hits in _batches(itertools.chain(sample, rows), usual, source):
        if in_fractions:  # as MMseqs2 writes
            hits.identity[hits.identity <= 1] *= 100
        yield hits


def _batches(rows: Iterable[_Cells], usual: _Layout, source: str) -> Iterator[Hits]:
    for stated, alike in itertools.groupby(rows, key=itemgetter(2)):
        layout = stated or usual
        while batch := list(itertools.islice(alike, BATCH_ROWS)):
            numbers, cells, _ = zip(*batch, strict=True)
            if not (hits := _hits(numbers, cells, layout)):
                odd = next(number for number, own, _ in batch if not _hit(own, layout))
                raise InputError(
                    f"{source}, line {odd}: is no BLAST hit; give a tab-separated table that "
                    "begins with the 12 standard columns (-outfmt 6), or has a header with its "
                    "columns' names"
                )
            yield hits


def _rows(lines: Iterable[str], source: str) -> Iterator[_Cells]:
    layout = None
    for number, line in enumerate(lines, 1):
        cells = split(line)
        if '"' in line or " " in line or not line.isascii():  # as a spreadsheet may leave it
            cells = [cell.strip('\ufeff "') for cell in cells]
        is_comment = cells[0].startswith("#")
        if (is_comment or not any(map(str.isdecimal, cells))) and is_header(line):
            named = _named_columns(line)
            if missing := [name for name in _NEEDED if name not in named]:
                raise InputError(
                    f"{source}, line {number}: the table lacks the column(s) {some(missing, 9)}; "
                    "search again with those among the output fields"
                )
            layout = _Layout(**named)
        elif any(cells) and not is_comment:
            yield number, cells, layout


def _named_columns(line: str) -> dict[str, int]:
    text = line.lstrip('\ufeff"# ').lower()
    is_list = text.startswith("fields:") or is_csv(text)
    names = text.removeprefix("fields:").split("," if is_list else "\t" if "\t" in text else None)
    found: dict[str, int] = {}
    for index, name in enumerate(names):
        if column := _COLUMNS.get(name.strip('" \t')):
            found.setdefault(column, index)
    return found


def _unnamed_layout(sample: list[list[str]]) -> _Layout:
    """The standard order, unless only Galaxy's fits the first row."""
    standard, galaxy = (_Layout(**_named_columns(x)) for x in (_STANDARD, _GALAXY_DIAMOND))
    if not sample:
        return standard
    first = sample[0]
    if not _hit(first, standard) and (hit := _hit(first, galaxy)):
        spans = [side.end - side.start for side in (hit.query, hit.subject)]
        if min(spans) / 3 <= hit.columns <= sum(spans):
            return galaxy
    if len(first) == _GALAXY_BLAST_WIDTH:
        return replace(standard, slen=len(first) - 2, stitle=len(first) - 1)
    extra = range(len(_STANDARD.split()), len(first))
    prose = [n for n in extra if any(" " in "".join(cells[n : n + 1]) for cells in sample)]
    return replace(standard, stitle=prose[-1]) if prose else standard


def _hit(cells: list[str], layout: _Layout) -> Hit | None:
    hits = _hits((0,), [cells], layout)
    return next(hits.one_by_one()) if hits else None


def _hits(lines: tuple[int, ...], rows: Sequence[list[str]], at: _Layout) -> Hits | None:
    """None if any of the rows is no hit."""

    def integers(column: int) -> Ints:
        return np.fromiter(map(int, map(itemgetter(column), rows)), np.int64, len(rows))

    def decimals(column: int) -> Floats:
        return np.fromiter(map(float, map(itemgetter(column), rows)), np.float64, len(rows))

    try:
        query = _spans([row[at.qseqid] for row in rows], integers(at.qstart), integers(at.qend))
        subject = _spans([row[at.sseqid] for row in rows], integers(at.sstart), integers(at.send))
        lengths = query.end - query.start, subject.end - subject.start
        shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
        columns = shorter if at.length is None else integers(at.length)
        identity, evalue, bits = map(decimals, (at.pident, at.evalue, at.bitscore))
    except (ValueError, IndexError, OverflowError):
        return None
    is_hit = (columns > 0) & (identity >= 0) & (identity <= 100) & (evalue >= 0) & np.isfinite(bits)
    if not is_hit.all():
        return None
    in_bases = (columns >= longer) & (longer > 2 * shorter)  # as MMseqs2 counts a translated hit
    return Hits(
        lines,
        query,
        subject,
        identity=identity,
        columns=np.where(in_bases, (columns + 2) // 3, columns),
        evalue=evalue,
        bits=bits,
        titles=_optional(rows, at.stitle),
        subject_lengths=[int(x[:18]) if x.isdecimal() else None for x in _optional(rows, at.slen)],
    )


def _optional(rows: Sequence[list[str]], column: int | None) -> list[str]:
    if column is None:
        return [""] * len(rows)
    return [row[column] if column < len(row) else "" for row in rows]


def _spans(names: list[str], first: Ints, last: Ints) -> HitSpans:
    start, end = np.minimum(first, last) - 1, np.maximum(first, last)
    if not all(names) or min(first.min(), last.min()) < 1:
        raise ValueError
    return HitSpans(names, start, end, strand=np.where(first <= last, 1, -1))
