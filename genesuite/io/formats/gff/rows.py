"""The rows of GFF3, GTF and GFF2 files, each read alone since files mix dialects.

gffutils parses annotation. Evidence may have millions of rows, so pysam splits its columns, the
attributes that tie rows together are looked up, and gffutils parses the others on demand.
"""

import itertools
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from sys import intern
from typing import Any

from genesuite.errors import InputError
from genesuite.genes.feature import Attributes
from genesuite.intervals import Part
from genesuite.io.formats.gff.attributes import in_plain_dicts, look_up, parse
from genesuite.io.formats.gff.terms import term
from genesuite.io.formats.rows import is_data, score

EXONERATE_TEXT = "Command line: [", "# --- END OF GFF DUMP"
NO_PHASE = -1

_COLUMNS = 9
_BLANK_COLUMNS = "\t".join("." * (_COLUMNS - 1))
_BATCH = 500  # rows that are parsed together; their cells stay in the processor's cache
_MOST_DIGITS = 18  # of a position, so that it fits 64 bits
_SIGNS = {"+": 1, "-": -1}
_PHASES = {".": NO_PHASE, "0": 0, "1": 1, "2": 2}
# Nine cells that need no tidying. The group is columns 2 and 3.
_CLEAN = re.compile(
    r"\w[^\t ]*+\t([^\t \"]*+\t\w++)\t\d{1,18}+\t\d{1,18}+\t[^\t \"]*+\t[-+.]\t[012.]"
    r"\t\w[^\t]*+(?<! )",
    re.ASCII,
)
_IS_ATTRIBUTE = re.compile(r'\w++(?:=| ")')


@dataclass(slots=True, eq=False)
class Row:
    number: int  # of its line
    seqid: str
    label: str  # column 2
    kind: str
    part: Part
    column_6: str
    strand: int  # 0 if it has none
    phase: int
    text: str  # column 9
    parsed: Attributes | None = None
    fault: str | None = None  # why it cannot be used, as in "has no strand"

    @property
    def score(self) -> float | None:
        return None if self.column_6 == "." else score(self.column_6)

    @property
    def attributes(self) -> Attributes:
        if self.parsed is None:
            self.parsed = parse(_BLANK_COLUMNS, self.text)[1]
        return self.parsed

    @property
    def bare_name(self) -> str | None:
        """Column 9, if it is only a name, as SNAP, geneid and AUGUSTUS write it."""
        text = self.text
        is_name = not self.parsed
        return text if is_name and "=" not in text and " " not in text and text != "." else None

    @property
    def parents(self) -> tuple[str, ...]:
        return self.values("Parent")

    @property
    def is_trans_spliced(self) -> bool:
        stated = "splicing" in self.text or "exception" in self.text
        return stated and (
            "trans-splicing" in self.values("exception") or bool(self.tag("trans_splicing"))
        )

    @property
    def is_part(self) -> bool:
        """Whether it says that it is one of several rows of a feature."""
        return bool(self.tag("part")) or self.is_trans_spliced

    def values(self, key: str) -> tuple[str, ...]:
        if self.parsed is not None:
            return self.parsed.get(key, ())
        if key not in self.text:
            return ()
        found = look_up(key)(self.text)
        if not found:
            return ()
        if plain := found[1] or found[2]:
            return (plain,)
        return self.attributes.get(key, ())

    def tag(self, *keys: str) -> str | None:
        """The first value of the first of these attributes that the row has."""
        parsed = self.parsed
        for key in keys:
            if values := parsed.get(key) if parsed else key in self.text and self.values(key):
                return values[0]
        return None


def names_owner(text: str) -> bool:
    """Whether column 9 makes its row a part of a gene."""
    return "transcript_id" in text or "Parent=" in text or "gene_id" in text or "intron_id" in text


def parse_rows(
    lines: Iterable[str],
    source: str,
    bulk: bool = False,
    fasta: list[str] | None = None,
    needless: Container[str] = (),
) -> Iterator[Row]:
    """Without the text between exonerate's GFF dumps. Lines of sequences are added to `fasta`.

    Rows may follow sequences, since files get joined. Parts of genes may be left out if their
    columns 2 and 3, with the tab between them, are `needless`. The caller may add to those.
    """
    numbered = _row_lines(lines, source, [] if fasta is None else fasta, needless)
    batches = iter(lambda: dict(itertools.islice(numbered, _BATCH)), {})
    return itertools.chain.from_iterable(map(_split_rows if bulk else _parsed_rows, batches))


def _row_lines(
    lines: Iterable[str], source: str, fasta: list[str], needless: Container[str]
) -> Iterator[tuple[int, str]]:
    """The lines that are rows, with their numbers. Each has nine tidy cells."""
    in_text = in_fasta = False
    for number, line in enumerate(lines, 1):
        if not in_text and (clean := _CLEAN.fullmatch(line)):
            in_fasta = False
            if not (clean[1] in needless and names_owner(line.rpartition("\t")[2])):
                yield number, line
        elif line.startswith(EXONERATE_TEXT):
            in_text = True
        elif line.startswith("# --- START OF GFF DUMP"):
            in_text = False
        elif in_text or not is_data(line):
            continue
        elif line.startswith(">") or (in_fasta and line.count("\t") < _COLUMNS - 2):
            in_fasta = True
            fasta.append(line)
        else:
            in_fasta = False
            yield number, _tidied(line, number, source)


def _split_rows(lines: dict[int, str]) -> list[Row]:
    """Rows whose attributes are not parsed yet, from lines by their numbers."""
    import pysam

    text = "\t".join(lines.values())
    if not text.isascii() or "\0" in text:  # pysam cannot pass on just any byte
        return _parsed_rows(lines)
    split: Any = pysam.asTuple()  # its stubs say that it takes text, but it takes bytes
    cells = list(split(text.encode(), len(text)))
    return list(map(_row, lines, *(cells[column::_COLUMNS] for column in range(_COLUMNS))))


def _parsed_rows(lines: dict[int, str]) -> list[Row]:
    rows: list[Row] = []
    with in_plain_dicts():
        for number, line in lines.items():
            columns, _, text = line.rpartition("\t")
            repeats = bool(rows) and text == rows[-1].text  # as the rows of a transcript in GTF do
            own, attributes = parse(columns, "" if repeats else text)
            place = own.seqid, own.source, own.featuretype, own.start, own.end
            row = _row(number, *place, own.score, own.strand, own.frame, text)
            row.parsed = rows[-1].parsed if repeats else attributes
            rows.append(row)
    return rows


def _tidied(line: str, number: int, source: str) -> str:
    cells = list(map(str.strip, line.rstrip("\t ").split("\t")))
    if len(cells) == _COLUMNS - 1:  # SNAP's converter leaves out the phase, others the attributes
        cells.insert(7 if "=" in cells[7] else 8, ".")
    if len(cells) > _COLUMNS and not _holds_a_second_row(cells):
        more = [cell for cell in cells[_COLUMNS:] if _IS_ATTRIBUTE.match(cell)]
        cells[_COLUMNS - 1 :] = [";".join([cells[_COLUMNS - 1], *more])]
    if len(cells) != _COLUMNS:
        raise InputError(
            f"{source}, line {number}: GFF3 and GTF need 9 tab-separated columns, not "
            f"{len(cells)}; mend or remove this line"
        )
    for n, text in enumerate(cells):
        if n == 0 and " " not in text and not cells[2].startswith('"'):
            continue  # the quotes may be part of the name
        if len(text) > 1 and text[0] == text[-1] == '"':  # as a spreadsheet saves it
            cells[n] = text[1:-1].replace('""', '"').strip()
    cells[0] = (cells[0].lstrip("\ufeff").split() or [""])[0]
    if not all(text.isdecimal() and len(text) <= _MOST_DIGITS for text in cells[3:5]):
        raise InputError(
            f"{source}, line {number}: {cells[3][:20]!r} to {cells[4][:20]!r} is no range; use "
            "plain whole numbers, with 1 <= start <= end"
        )
    return "\t".join([cell or "." for cell in cells])


def _holds_a_second_row(cells: list[str]) -> bool:
    """As when a file without its last line end was joined to another."""
    return len(cells) == 2 * _COLUMNS - 1 and cells[11].isdecimal() and cells[12].isdecimal()


def _row(
    number: int,
    seqid: str,
    label: str,
    kind: str,
    first: str | int,
    last: str | int,
    column_6: str,
    strand: str,
    phase: str,
    text: str,
) -> Row:
    start, end = int(first) - 1, int(last)
    row = Row(
        number,
        intern(seqid),
        intern(label),
        term(kind),
        (start, end),
        column_6,
        _SIGNS.get(strand, 0),
        _PHASES.get(phase, NO_PHASE),
        text,
    )
    if kind == "Exon" and row.bare_name:  # SNAP's
        row.kind = "CDS"
    if not 0 <= start < end:
        row.fault, row.part = f"has no range, at line {number}", (max(start, 0), max(start, 0))
    elif row.kind == "CDS" and (strand not in _SIGNS or phase not in _PHASES):
        row.fault = f"needs strand + or - and phase 0, 1, 2 or a dot, at line {number}"
    return row
