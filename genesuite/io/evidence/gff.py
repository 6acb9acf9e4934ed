"""Evidence in GFF3, GTF or GFF2: gene models, alignments, hints and splice sites.

What a row means depends on what else its program wrote. An `intron` row beside CDS rows only
repeats them, and on its own it is a hint. So rows are gathered by column 2 first.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable

from genesuite.errors import some, warn
from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Signal, Source, Structure
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence
from genesuite.intervals import Part, merged
from genesuite.io.evidence.repeats import RepeatRows, is_repeat
from genesuite.io.formats.gff import marks, terms
from genesuite.io.formats.gff.groups import groups
from genesuite.io.formats.gff.linking import Group
from genesuite.io.formats.gff.rows import Row, names_owner, parse_rows
from genesuite.io.names import by_own_name, pair_names
from genesuite.io.skipped import Skipped

_FINDERS = re.compile(
    "augustus|genemark|snap|glimmer|geneid|fgenesh|helixer|evm|pred_gff", re.IGNORECASE
)
_PROTEIN_ALIGNERS = re.compile("miniprot|protein2genome|genewise|prothint", re.IGNORECASE)
_LOCAL_ALIGNERS = re.compile("blast|diamond", re.IGNORECASE)
_ORF_FINDERS = re.compile("transdecoder|^TD2$", re.IGNORECASE)  # their genes are transcripts
_GMAP = ";matches="  # on the mRNA rows of its alignments, in which it has guessed a CDS
_MATCHES = {
    **dict.fromkeys(("protein_match", "nucleotide_to_protein_match"), ev.PROTEIN),
    **dict.fromkeys(("cDNA_match", "EST_match", "expressed_sequence_match"), ev.TRANSCRIPT),
    **dict.fromkeys(("translated_nucleotide_match", "nucleotide_match"), ev.TRANSCRIPT),
}
_SIGNALS = {
    name: kind
    for kind, names in {
        ev.INTRON: "intron",
        ev.START: "start start_codon",
        ev.STOP: "stop stop_codon",
        ev.DONOR: "donor dss splice5 splice_donor splice_donor_site five_prime_cis_splice_site",
        ev.ACCEPTOR: "acceptor ass splice3 splice_acceptor splice_acceptor_site "
        "three_prime_cis_splice_site",
    }.items()
    for name in names.split()
}
_COVERAGE_HINTS = {"CDS", "CDSpart", "cp", "exon", "exonpart", "ep"}
_HINT = re.compile(r"s(?:rc|ource)=([A-Z]{1,3}) *(?:;|$)")
SHORTEST_GAP_INTRON = 30  # bases; in an alignment's Gap attribute, less is a deletion
_TRANSCRIBED = {"exon", *terms.UTRS}
_NOT_CODING = re.compile("(?<!^m)RNA$|^pseudogenic")


class _Program:
    """All that a file holds under one name in column 2."""

    def __init__(self, label: str, stated_kind: str | None, needless: set[str]) -> None:
        self.label = label
        self._needless = needless
        self.stated_kind = stated_kind
        self.repeats = RepeatRows(label)
        self.transcribed = stated_kind == ev.TRANSCRIPT or (
            not stated_kind and bool(_ORF_FINDERS.search(label))
        )
        self._transcripts: set[tuple[str, Structure]] = set()
        self.kinds: dict[str, str | None] = {}  # each type of row, and the signal that it is
        self.aligned = bool(_PROTEIN_ALIGNERS.search(label))
        self._is_finder = bool(_FINDERS.search(label))
        self._has_local_hits = bool(_LOCAL_ALIGNERS.search(label))
        self.has_cds = False
        self.chains: list[tuple[str, str, Structure]] = []  # each with its kind and sequence
        self.signals: list[tuple[str, Signal, bool]] = []  # and whether it is part of a gene
        self.hints: dict[tuple[str, str, str, int, Part], dict[str, int]] = defaultdict(dict)

    def add_row(self, row: Row) -> bool:
        """Take in a hint or a signal. Return whether the row may be part of a chain."""
        if row.kind not in self.kinds:
            if self.stated_kind == ev.REPEATS or is_repeat(self.label, row.kind):
                self.repeats.add(row)
                return False
            self.kinds[row.kind] = _SIGNALS.get(row.kind.lower())
        if row.fault:
            return True
        signal = self.kinds[row.kind]
        may_be_hint = "src=" in row.text or "source=" in row.text
        if may_be_hint and (signal or row.kind in _COVERAGE_HINTS) and (hint := _hint(row)):
            self._add_hint(row, signal or "block", *hint)
            return False
        if row.kind == "CDS":
            self.has_cds = True
        elif row.kind in terms.TRANSCRIPTS:
            self.aligned |= "Target=" in row.text
            self.transcribed |= _GMAP in row.text and not self.stated_kind
        elif signal:
            owned = bool(names_owner(row.text) or row.bare_name)
            if not (owned and self.has_cds):
                found = Signal(signal, row.strand, *row.part, max(row.score or 1.0, 0.0))
                self.signals.append((row.seqid, found, owned))
            elif row.kind != "stop_codon":
                self._needless.add(f"{self.label}\t{row.kind}")
            return row.kind == "stop_codon"
        return True

    def _add_hint(self, row: Row, what: str, src: str, count: int) -> None:
        """ProtHint repeats a hint under several `src`, so each of those is counted apart."""
        kind = ev.PROTEIN if src in ("P", "C") or self.aligned else ev.TRANSCRIPT
        counts = self.hints[kind, row.seqid, what, row.strand, row.part]
        counts[src] = counts.get(src, 0) + count

    def add_group(self, group: Group) -> None:
        first = group.first
        name = group.gene or group.name or f"line {first.number}"
        if group.cds and self.transcribed:
            self._add_transcript(first.seqid, _coding_structure(group, name))
            return
        if group.cds:
            kind = ev.PROTEIN if self.aligned else ev.PREDICTION
            self.chains.append((kind, first.seqid, _coding_structure(group, name)))
            return
        if marks.is_pseudogene(group):
            rows = group.rows("exon", "pseudogenic_exon") or group.members or group.heads
            blocks = merged(row.part for row in rows)
            chain = Structure(first.strand, blocks, name=name, pseudogene=True)
            self.chains.append((ev.PREDICTION, first.seqid, chain))
            return
        rows = group.rows("match_part") or (group.heads if terms.is_match(first.kind) else [])
        rows = rows or ([] if self.has_cds else group.rows("exon"))
        if not rows or _NOT_CODING.search(first.kind):
            return
        usual = ev.PREDICTION if self._is_finder else ev.TRANSCRIPT
        kind = _MATCHES.get(first.kind) or (ev.PROTEIN if self.aligned else usual)
        if self._has_local_hits:  # the gaps between hits are no introns
            found = [Structure(row.strand, (row.part,), name=name, fragment=True) for row in rows]
        else:
            blocks = merged(block for row in rows for block in _aligned_blocks(row))
            found = [Structure(rows[0].strand, blocks, name=name)]
        self.chains += [(kind, first.seqid, chain) for chain in found]

    def _add_transcript(self, seqid: str, coding: Structure) -> None:
        """Its whole exons, once, however many reading frames were found in it."""
        chain = Structure(coding.strand, coding.exons or coding.blocks, name=coding.name)
        if (seqid, chain) not in self._transcripts:
            self._transcripts.add((seqid, chain))
            self.chains.append((ev.TRANSCRIPT, seqid, chain))

    def sources(self) -> list[Source]:
        found: dict[str, Source] = {}

        def source(kind: str) -> Source:
            if kind not in found:
                found[kind] = Source(self.label, kind)
            return found[kind]

        for kind, seqid, chain in self.chains:
            source(kind).chains[seqid].append(chain)
        loose = [
            (seqid, signal)
            for seqid, signal, owned in self.signals
            if not found or not (owned or signal.kind in (ev.START, ev.STOP))
        ]
        sites_only = all(signal.kind in (ev.DONOR, ev.ACCEPTOR) for _, signal in loose)
        kind = ev.SITES if sites_only else ev.PROTEIN if self.aligned else ev.TRANSCRIPT
        for seqid, signal in loose:
            source(kind).signals[seqid].append(signal)
        for (kind, seqid, what, strand, part), counts in self.hints.items():
            depth = max(counts.values())
            if what == "block":
                source(kind).chains[seqid].append(
                    Structure(strand, (part,), depth=depth, fragment=True)
                )
            else:
                source(kind).signals[seqid].append(Signal(what, strand, *part, depth))
        return [own for own in (*found.values(), self.repeats.source) if len(own)]


def _hint(row: Row) -> tuple[str, int] | None:
    """The `src` of an AUGUSTUS hint, and how many alignments it stands for."""
    mark = _HINT.search(row.text)
    if not mark or names_owner(row.text):
        return None
    count = row.tag("mult") or "1"
    return mark[1], int(count[:18]) if count.isdecimal() else 1


def _coding_structure(group: Group, name: str) -> Structure:
    strand = group.cds[0].strand
    coding, transcribed, phase_at = [], set(), {}
    for row in group.members:
        if row.kind == "CDS":
            coding.append(row.part)
            phase_at[row.part[strand < 0]] = row.phase
        elif row.kind == "stop_codon" and not row.fault:
            coding.append(row.part)
        elif row.kind in _TRANSCRIBED and not row.fault:
            transcribed.add(row.part)
    blocks = merged(coding)
    phases = tuple([phase_at.get(block[strand < 0], ev.UNKNOWN) for block in blocks])
    exons = merged(transcribed.union(blocks)) if transcribed.difference(blocks) else blocks
    return Structure(
        strand,
        blocks,
        phases,
        name,
        fragment=marks.is_broken(group),
        exons=() if exons == blocks else exons,
        pseudogene=marks.is_pseudogene(group),
    )


def _aligned_blocks(row: Row) -> list[Part]:
    """A row, less the introns in its Gap attribute if that counts bases."""
    if not (gap := row.tag("Gap")):
        return [row.part]
    steps = re.findall(r"([MDN])(\d{1,18})", gap)
    begin = at = row.part[0]
    blocks = []
    for operation, length in steps:
        if operation != "M" and int(length) >= SHORTEST_GAP_INTRON and begin < at:
            blocks.append((begin, at))
            begin = at + int(length)
        at += int(length)
    return [*blocks, (begin, at)] if begin < at == row.part[1] else [row.part]


def _stands_alone(head: Row) -> bool:
    """Whether it counts, or is to be warned of, though no row is its member."""
    return bool(head.fault) or head.kind == "pseudogene" or terms.is_match(head.kind)


def _passes_origin(group: Group, size: int) -> bool:
    parts = [row.part for row in group.members or group.heads]
    last = max(end for _, end in parts)
    return last > size or (len(parts) > 1 and (min(parts)[0], last) == (0, size))


def parse_gff(
    lines: Iterable[str], source: str, genome: list[Sequence], stated_kind: str | None
) -> list[Source]:
    needless: set[str] = set()
    rows = parse_rows(lines, source, bulk=True, needless=needless)
    return sources_in(rows, source, genome, stated_kind, needless=needless)


def sources_in(
    rows: Iterable[Row],
    source: str,
    genome: list[Sequence],
    stated_kind: str | None = None,
    circular: Container[str] = (),
    needless: set[str] | None = None,
) -> list[Source]:
    """One source for each name in column 2 and each kind of evidence.

    The sorts of row that only repeat a program's CDS rows are added to `needless` as they are met.
    """
    needless = set() if needless is None else needless
    programs: dict[str, _Program] = {}
    chained: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.label not in programs:
            programs[row.label] = _Program(row.label, stated_kind, needless)
        if programs[row.label].add_row(row):
            chained[row.seqid].append(row)
    homes, skipped = by_own_name(pair_names(list(chained), genome)[0], genome), Skipped(source)
    code = genetic_code(1)  # its stops only help to tell exons from whole proteins
    for seqid in list(chained):
        own, home = chained.pop(seqid), homes.get(seqid)
        is_circle = home and (home.circular or seqid in circular or marks.is_circular(own))
        for group in groups(own, home, code):
            if not (group.members or _stands_alone(group.heads[0])):
                continue
            if oddity := marks.oddity(group):
                skipped.add(group.describe(), oddity)
            elif is_circle and home and _passes_origin(group, len(home)):
                skipped.add(group.describe(), "passes the origin")
            else:
                programs[(group.cds or group.members or group.heads)[0].label].add_group(group)
    skipped.warn()
    sources, unused = [], []
    for label, program in programs.items():
        found = program.sources()
        sources += found
        if not found and program.kinds.keys() - terms.WHOLE_SEQUENCES - {"gene"}:
            unused.append(f"{label} ({some(sorted(program.kinds), 2)})")
    if unused:
        warn(f"{source}: passed over rows that are no evidence for coding genes: {some(unused)}")
    return sources
