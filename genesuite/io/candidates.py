"""Places on a genome that are to be classified, from BED, GFF3 or GTF, told apart by content."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from genesuite.errors import InputError, some, warn
from genesuite.genes.gene import Part
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import Sequence
from genesuite.io.gff_reader import GffFile
from genesuite.io.text import label, read_lines

_WHOLE_SEQUENCES = "region", "chromosome", "contig", "supercontig", "scaffold", "source"


class Candidate(NamedTuple):
    name: str
    sequence: Sequence
    parts: tuple[Part, ...]  # from left to right, whatever the strand

    @property
    def span(self) -> Part:
        return self.parts[0][0], max(end for _, end in self.parts)

    def offset(self, place: int) -> int:
        """How many of its bases lie left of a place on the genome."""
        return sum(max(0, min(end, place) - start) for start, end in self.parts)

    def letters(self) -> str:
        return "".join(self.sequence.cut(start, end) for start, end in self.parts)


def read_candidates(
    path: str, genome: list[Sequence], code: GeneticCode, feature: str | None = None
) -> list[Candidate]:
    """BED rows; or else the GFF rows of one type, or each spliced CDS, or all without a parent."""
    lines, source = read_lines(path), label(path)
    by_name = {sequence.name: sequence for sequence in genome}

    def locate(name: str) -> Sequence:
        if (sequence := by_name.get(name) or by_name.get(unquote(name))) is None:
            raise InputError(
                f"{source}: names the sequence {name}, which the genome lacks (it has "
                f"{some(list(by_name), 2)}); use the same names in both"
            )
        return sequence

    rows = [(n, fields) for n, line in enumerate(lines, 1) if (fields := _bed_fields(line))]
    if any(len(f) >= 3 and f[1].isdecimal() and f[2].isdecimal() for _, f in rows[:2]):
        if feature:
            raise InputError(f"{source}: is BED, which has no feature types; leave out --feature")
        rows = rows[rows[0][1][1:2] in (["start"], ["Start"], ["chromStart"]) :]
        places = [_bed_place(fields, f"{source}, line {n}") for n, fields in rows]
        found = [Candidate(name, locate(seqid), parts) for name, seqid, parts in places]
    else:
        file = GffFile(lines, source)
        if file.names() and feature in (None, "CDS"):
            found = [
                Candidate(gene.name or "", locate(seqid), tuple(sorted(gene.parts)))
                for seqid in file.names()
                for gene in file.genes(seqid, locate(seqid), code)
            ]
        else:
            features = _features(file, feature)
            found = [Candidate(name, locate(seqid), parts) for name, seqid, parts in features]
    if not found:
        warn(f"{source}: holds no candidates")
    return _named(found, source)


def _bed_fields(line: str) -> list[str]:
    line = line.lstrip("\ufeff").strip()
    fields = [field.strip(' "') for field in line.split("\t" if "\t" in line else None)]
    skipped = not line or fields[0].startswith("#") or line.split()[0] in ("track", "browser")
    return [] if skipped else fields


def _bed_place(fields: list[str], place: str) -> tuple[str, str, tuple[Part, ...]]:
    if len(fields) < 3 or not (fields[1].isdecimal() and fields[2].isdecimal()):
        raise InputError(f"{place}: BED needs a sequence name, then two whole numbers")
    start, end = int(fields[1]), int(fields[2])
    if start >= end:
        raise InputError(f"{place}: {start} to {end} is no range; use start < end")
    parts = [(start, end)]
    if len(fields) >= 12:
        sizes, offsets = (field.strip(",").split(",") for field in fields[10:12])
        # Other tools put columns of their own here.
        if fields[9] == str(len(sizes)) == str(len(offsets)) and offsets[0] == "0":
            if not all(map(str.isdecimal, sizes + offsets)):
                raise InputError(f"{place}: block sizes and starts must be whole numbers")
            pairs = zip(map(int, offsets), map(int, sizes), strict=True)
            parts = sorted((start + offset, start + offset + size) for offset, size in pairs)
    return fields[3] if len(fields) > 3 and fields[3] != "." else "", fields[0], tuple(parts)


def _features(file: GffFile, feature: str | None) -> Iterator[tuple[str, str, tuple[Part, ...]]]:
    kinds = sorted({row.kind for row in file.rows})
    if feature and kinds and feature not in kinds:
        raise InputError(f"{file.source}: has no {feature} rows; its types are {some(kinds, 8)}")
    for row in file.rows:
        top = not row.tag("Parent") and row.kind not in _WHOLE_SEQUENCES
        if row.kind == feature if feature else top:
            yield row.tag("ID", "Name", "transcript_id", "gene_id") or "", row.seqid, (row.part,)


def _named(candidates: list[Candidate], source: str) -> list[Candidate]:
    """A name that is missing or shared gives way to one with the place."""
    uses, result = Counter(c.name.partition("#")[0] for c in candidates), []
    seen: Counter[str] = Counter()
    for candidate in candidates:
        name, sequence, (start, end) = (
            candidate.name.partition("#")[0],
            candidate[1],
            candidate.span,
        )
        place = f"{sequence.name}:{start + 1}-{end}"
        if end > len(sequence) * (1 + sequence.circular):
            raise InputError(
                f"{source}: {place} runs past the end of a {len(sequence)}-base sequence; "
                "check that the files belong together"
            )
        if not name or uses[name] > 1:
            name = f"{name}@{place}" if name else place
            seen[name] += 1
            name += f".{seen[name]}" * (seen[name] > 1)
        result.append(candidate._replace(name=name))
    return result
