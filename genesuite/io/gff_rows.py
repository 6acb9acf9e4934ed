"""The rows of GFF3, GTF and GFF2 files, each read alone since files mix dialects."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from genesuite.errors import InputError
from genesuite.genes.gene import Part

_NAMED_BY_PLACE = {"First", "Internal", "Terminal", "Single", "Einit", "Eterm", "Esngl"}
_PHASES = {".": -1, "0": 0, "1": 1, "2": 2}
EXONERATE_TEXT = "Command line: [", "# --- END OF GFF DUMP"


@dataclass(slots=True)
class Row:
    number: int
    seqid: str
    label: str  # column 2
    kind: str
    part: Part
    column_6: str
    strand: int  # 0 if it has none
    phase: int  # -1 if it has none
    attributes: str

    @property
    def score(self) -> float | None:
        try:
            return float(self.column_6)
        except ValueError:
            return None

    def values(self, key: str) -> list[str]:
        """Only the attribute that is asked for is parsed, as whole rows take ten times as long."""
        if key in self.attributes and (match := _finder(key).match(self.attributes)):
            return _values(match[1].rstrip())
        return [self.attributes] if key == "transcript_id" and _bare(self.attributes) else []

    def tag(self, *keys: str) -> str | None:
        """The first value of the first of these attributes that the row has."""
        for key in keys:
            if values := self.values(key):
                return values[0]
        return None


def parse_rows(lines: Iterable[str], source: str) -> Iterator[Row]:
    """Up to any sequences at the end, and without the text between exonerate's GFF dumps."""
    in_text = False
    for number, line in enumerate(lines, 1):
        if line.startswith(("##FASTA", ">")) and not in_text:
            return
        if line.startswith(EXONERATE_TEXT):
            in_text = True
        elif line.startswith("# --- START OF GFF DUMP"):
            in_text = False
        elif not in_text and line.lstrip('\ufeff" \t')[:1] not in ("", "#"):
            yield _row(line, number, source)


def _row(line: str, number: int, source: str) -> Row:
    fields = list(map(str.strip, line.rstrip("\t ").split("\t")))
    if len(fields) == 8:  # SNAP's converter leaves out the phase, and others the attributes
        fields.insert(7 if "=" in fields[7] else 8, ".")
    if len(fields) != 9:
        raise InputError(
            f"{source}, line {number}: GFF3 and GTF need 9 tab-separated columns, not "
            f"{len(fields)}; give annotation as GFF3, GTF or GenBank"
        )
    seqid, label, kind, start, end, score, strand, phase, attributes = fields
    if not (start.isdecimal() and end.isdecimal() and 1 <= int(start) <= int(end)):
        raise InputError(
            f"{source}, line {number}: {start!r} to {end!r} is no range; use 1 <= start <= end"
        )
    if attributes.startswith('"'):  # as a spreadsheet saves it
        attributes = next(csv.reader([attributes], delimiter="\t"))[0]
    if kind in _NAMED_BY_PLACE or kind.upper() == "CDS" or (kind == "Exon" and _bare(attributes)):
        kind = "CDS"
        if strand not in ("+", "-") or phase not in _PHASES:
            raise InputError(
                f"{source}, line {number}: a CDS needs strand + or - and phase 0, 1, 2 or a dot"
            )
    name = (seqid.lstrip("\ufeff").split() or [""])[0]
    part, sign = (int(start) - 1, int(end)), (strand == "+") - (strand == "-")
    return Row(number, name, label, kind, part, score, sign, _PHASES.get(phase, -1), attributes)


def _bare(attributes: str) -> bool:
    """Whether column 9 is only a name, as SNAP and geneid write it."""
    return attributes not in ("", ".") and "=" not in attributes and " " not in attributes


@cache
def _finder(key: str) -> re.Pattern[str]:
    """A semicolon between the quotes of a GTF value ends nothing."""
    value = r'(?:\w+ +"[^"]*")?+[^;]*+'
    return re.compile(rf" *(?:{value}; *)*?(?={key}[= ])({value})")


@lru_cache(maxsize=1024)  # the rows of one transcript repeat its name
def _values(attribute: str) -> list[str]:
    from gffutils.feature import feature_from_line

    parsed = feature_from_line(".\t" * 8 + attribute).attributes
    return [value for key in parsed for value in parsed[key] if value]
