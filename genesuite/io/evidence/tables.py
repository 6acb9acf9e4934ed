"""Evidence in tables: SNAP's ZFF, PSL, BED, STAR's junctions and BLAST hits."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from typing import TypeVar

from genesuite.errors import InputError
from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Chain, Signal, Source
from genesuite.genes.gene import Part
from genesuite.io.blast import Hit, Side, parse_hits

Record = TypeVar("Record")
ZFF_LABELS = "Einit", "Exon", "Eterm", "Esngl"
HEADINGS = "#", "track ", "browser ", "psLayout", "match\t", "     \tmatch", "-----"
_STRANDS = {"+": 1, "-": -1, ".": 0, "?": 0}


def cells(line: str) -> list[str]:
    """A spreadsheet quotes the cells that hold commas."""
    return [cell.strip(' "') for cell in line.strip().split("\t" if "\t" in line else None)]


def is_data(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip('\ufeff"').startswith(HEADINGS)


def _records(
    lines: Iterable[str], source: str, form: str, parse: Callable[[list[str]], Record]
) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if is_data(line):
            try:
                yield parse(cells(line))
            except (ValueError, IndexError, KeyError):
                raise InputError(
                    f"{source}, line {number}: is not a whole {form} row like those before it; "
                    "mend or remove it"
                ) from None


def _part(start: int, end: int) -> Part:
    if not 0 <= start < end:
        raise ValueError
    return start, end


def _blocks(starts: str, sizes: str, offset: int = 0, unit: int = 1) -> list[Part]:
    pairs = zip(starts.rstrip(",").split(","), sizes.rstrip(",").split(","), strict=True)
    return [_part(offset + int(at), offset + int(at) + unit * int(size)) for at, size in pairs]


def parse_zff(lines: Iterable[str], source: str) -> list[Source]:
    genes: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    minus = set()
    seqid = ""

    def add(row: list[str]) -> None:
        nonlocal seqid
        if row[0].startswith(">"):
            seqid = " ".join(row)[1:].split()[0]
        elif row[0] in ZFF_LABELS:
            first, last, key = int(row[1]), int(row[2]), (seqid, row[3:][-1])
            genes[key].append(_part(min(first, last) - 1, max(first, last)))
            if first > last or row[3] == "-":
                minus.add(key)
        else:
            _part(0, int(row[1]))  # another feature, such as an intron

    list(_records(lines, source, "ZFF", add))
    found = Source("", ev.PREDICTION)
    for key, parts in genes.items():
        found.chains[key[0]].append(Chain(-1 if key in minus else 1, ev.merged(parts), (), key[1]))
    return [found]


def parse_psl(lines: Iterable[str], source: str) -> list[Source]:
    found = {kind: Source("", kind) for kind in (ev.TRANSCRIPT, ev.PROTEIN)}
    for kind, seqid, chain in _records(lines, source, "PSL", _psl):
        found[kind].chains[seqid].append(chain)
    return list(found.values())


def _psl(row: list[str]) -> tuple[str, str, Chain]:
    row = row[row[8].isdecimal() :]  # UCSC's tables begin with a bin
    signs, size, span = row[8], int(row[14]), int(row[16]) - int(row[15])
    blocks = _blocks(row[20], row[18])
    is_protein = len(signs) == 2 and blocks[-1][1] - blocks[0][0] < span
    if is_protein:
        blocks = _blocks(row[20], row[18], unit=3)
    if signs[1:] == "-":
        blocks = [_part(size - end, size - start) for start, end in blocks]
    strand = _STRANDS[signs[0]] * _STRANDS[signs[1:] or "+"]
    chain = Chain(strand, ev.merged(blocks), (), row[9])
    return ev.PROTEIN if is_protein else ev.TRANSCRIPT, row[13], chain


def parse_bed(lines: Iterable[str], source: str, kind: str | None) -> list[Source]:
    """Genes if the thick parts are whole codons, else alignments or junctions."""
    rows = list(_records(lines, source, "BED", _bed))
    lengths = [sum(end - start for start, end in thick) for _, _, thick in rows if thick]
    named = all(chain.name.startswith("JUNC") for _, chain, _ in rows)
    whole = sum(length % 3 == 0 for length in lengths) > 0.75 * len(lengths) and not named
    coding = kind in (ev.PREDICTION, ev.PROTEIN) if kind else whole
    junctions = all(len(chain.blocks) == 2 for _, chain, _ in rows) and not coding
    found = Source("", ev.PREDICTION if coding else ev.TRANSCRIPT)
    for seqid, chain, thick in rows:
        if not chain.blocks[1:] and chain.fragment:
            found.signals[seqid].append(Signal(ev.INTRON, chain[0], *chain.blocks[0], chain.depth))
        elif junctions:
            (_, start), (end, _) = chain.blocks
            found.signals[seqid].append(Signal(ev.INTRON, chain.strand, start, end, chain.depth))
        elif thick or not coding:
            blocks = thick if coding else chain.blocks
            found.chains[seqid].append(Chain(chain.strand, blocks, (), chain.name))
    return [found]


def _bed(row: list[str]) -> tuple[str, Chain, tuple[Part, ...]]:
    """A row without blocks is an intron, and comes back as a fragment."""
    span, (name, score, strand) = _part(int(row[1]), int(row[2])), [*row, ".", ".", "."][3:6]
    depth = 1.0 if score == "." else max(1.0, float(score))
    if len(row) < 12:
        return row[0], Chain(_STRANDS[strand], (span,), (), name, depth, True), ()
    blocks = ev.merged(_blocks(row[11], row[10], span[0]))
    clipped = ((max(start, int(row[6])), min(end, int(row[7]))) for start, end in blocks)
    thick = tuple((start, end) for start, end in clipped if start < end)
    return row[0], Chain(_STRANDS[strand], blocks, (), name, depth), thick


def parse_star(lines: Iterable[str], source: str) -> list[Source]:
    """Only uniquely mapped reads count."""

    def junction(row: list[str]) -> tuple[str, Signal]:
        part = _part(int(row[1]) - 1, int(row[2]))
        return row[0], Signal(ev.INTRON, (0, 1, -1)[int(row[3])], *part, int(row[6]))

    found = Source("", ev.TRANSCRIPT)
    for seqid, signal in _records(lines, source, "junction", junction):
        if signal.depth > 0:
            found.signals[seqid].append(signal)
    return [found]


def parse_blast(lines: Iterable[str], source: str, genome: Container[str]) -> list[Source]:
    """Hits on the same stretch become one, with their number as its depth."""
    depths: dict[tuple[str, str, int, Part], int] = defaultdict(int)
    for hit in parse_hits(lines, source):
        side, kind = _on_genome(hit, genome)
        strand = side.strand if kind == ev.PROTEIN else hit.query.strand * hit.subject.strand
        depths[kind, side.name, strand, (side.start, side.end)] += 1
    found = {kind: Source("", kind) for kind in (ev.PROTEIN, ev.TRANSCRIPT)}
    for (kind, seqid, strand, part), depth in depths.items():
        phases = (0,) * (kind == ev.PROTEIN)
        found[kind].chains[seqid].append(Chain(strand, (part,), phases, "", depth, True))
    return list(found.values())


def _on_genome(hit: Hit, genome: Container[str]) -> tuple[Side, str]:
    """A translated side is longer than the alignment. If both or none are, the names decide."""
    translated = [side for side in (hit.query, hit.subject) if side.end - side.start > hit.columns]
    if len(translated) == 1:
        return translated[0], ev.PROTEIN
    side = hit.query if hit.query.name in genome else hit.subject
    return side, ev.PROTEIN if translated else ev.TRANSCRIPT
